//! The generators of `clang-tblgen`, one folder a topic.

//! What holds across topics.

mod memos;
mod provenance;

//! Which files belong together: includes, roots and the compilation database.

mod program;

pub(crate) use self::program::Program;

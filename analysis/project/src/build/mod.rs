//! What a project's build does with TableGen. Each kind of build file is read into one [`Build`].

mod bazel;
mod cmake;
mod command;
mod command_line;
mod database;
#[cfg(test)]
mod fixture;
mod join;
mod ninja;
mod note;

use std::path::PathBuf;

use records::Diagnostic;

pub(crate) use self::command::{Command, Evidence};
pub use self::join::build_notes;
pub(crate) use self::join::{BuildId, model};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Build {
    /// In the order in which the build files give them.
    pub(crate) commands: Vec<Command>,
    /// The `.td` files that the build writes, as paths below its build folder.
    pub(crate) generated: Vec<PathBuf>,
    /// For each build file that could not be read, or not to its end.
    pub(crate) notes: Vec<Diagnostic>,
}

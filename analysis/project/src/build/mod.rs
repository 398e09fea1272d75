//! What a project's build does with TableGen. Each kind of build file is read into one [`Build`].

mod bazel;
mod cmake;
mod command;
mod database;
#[cfg(test)]
mod fixture;
mod ninja;
mod note;

use std::path::PathBuf;

use backends::BuildFacts;
use records::Diagnostic;

pub(crate) use self::command::{Command, Evidence};
use crate::db::{Db, File, user_settings};
use crate::root::Root;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Build {
    /// In the order in which the build files give them.
    pub(crate) commands: Vec<Command>,
    /// The `.td` files that the build writes, as paths below its build folder.
    pub(crate) generated: Vec<PathBuf>,
    /// For each build file that could not be read, or not to its end.
    pub(crate) notes: Vec<Diagnostic>,
}

/// What the flags say of a root, or else its build.
pub fn build_facts(db: &dyn Db, root: &Root) -> BuildFacts {
    let settings = user_settings(db);
    let listed = || crate::cmake::steps(db, db.file(root.path())).map(<[_]>::to_vec);
    let steps = settings.steps.clone().or_else(listed);
    BuildFacts {
        knows_all_steps: steps.is_some(),
        steps: steps.unwrap_or_default(),
        release: settings.release.or_else(|| crate::release::of_headers(db, &root.include_dirs)),
    }
}

/// The notes of the build files that were read for `files`, each once.
pub fn build_notes(_db: &dyn Db, _files: impl IntoIterator<Item = File>) -> Vec<Diagnostic> {
    Vec::new()
}

//! Evaluates a project's CMake lists, as far as TableGen needs, and runs nothing.
//!
//! No configuration is given, so a value can be unknown in whole or in part, and every arm of a
//! condition that depends on the configuration is run.

mod calls;
mod condition;
mod directories;
mod effects;
mod expansion;
mod interpreter;
mod lists;
mod outputs;
mod parser;
mod paths;
mod scopes;
mod steps;
mod strings;
#[cfg(test)]
mod tests;
mod text;
mod variables;

use std::path::PathBuf;

use self::interpreter::Interpreter;
use super::Build;
use crate::db::Db;

/// `top` is the outermost folder with a `CMakeLists.txt`, or else the repository's top. With
/// `toward`, only the lists on the way to that folder, and in it, are run.
#[salsa::tracked]
pub(crate) fn read(db: &dyn Db, top: PathBuf, toward: Option<PathBuf>) -> Build {
    let toward = toward.as_deref().map(text::from_path);
    Interpreter::new(db, text::from_path(&top), toward).run_project()
}

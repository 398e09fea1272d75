//! A root with everything that it includes: the evaluator's whole input.

mod codes;
mod dated_syntax;
mod loader;
mod misplaced;
mod parsed_file;
mod splice;
mod split;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub use self::codes::{IncludeCode, SyntaxCode};
pub use self::dated_syntax::DatedSyntax;
pub use self::loader::{Files, load};
pub use self::parsed_file::ParsedFile;
use crate::diagnostics::{Diagnostic, Location};
use crate::hir;

/// A root's [`Program`], and beside it everything that has a position.
pub struct LoadedProgram {
    pub program: Arc<Program>,
    /// One for each of [`Program::inclusions`].
    pub parsed_files: Vec<Arc<ParsedFile>>,
    pub include_errors: Vec<Diagnostic>,
    /// In the order in which they take effect.
    pub macros: Vec<MacroDefinition>,
}

/// An active `#define`, or a `-D` of the build.
pub struct MacroDefinition {
    pub name: SmolStr,
    /// `None` for a `-D`.
    pub location: Option<Location>,
}

impl LoadedProgram {
    /// A file comes once for each time that it is included.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &ParsedFile)> {
        let paths = self.program.inclusions.iter().map(|inclusion| &*inclusion.path);
        paths.zip(self.parsed_files.iter().map(Arc::as_ref))
    }
}

/// Gives the path and the statements of an included file, the first time that it is included.
pub type Opener<'a> = dyn FnMut(&str) -> Option<(PathBuf, Arc<hir::File>)> + 'a;

#[derive(Debug, PartialEq, Eq)]
pub struct Program {
    /// In the order in which they are entered, so the root is first.
    pub inclusions: Vec<Inclusion>,
}

/// A file at one `include`. A file that is included twice has two, whose active text may differ.
#[derive(Debug, PartialEq, Eq)]
pub struct Inclusion {
    pub path: PathBuf,
    pub hir: Arc<hir::File>,
    /// Where each include statement leads, by its path and occurrence, as an index into
    /// [`Program::inclusions`]. One that failed is absent.
    pub includes: FxHashMap<(SmolStr, u32), usize>,
}

//! A root: a file that a build compiles, with its include folders and macros.

use std::path::{Path, PathBuf};

use backends::BuildFacts;

/// The arguments of one run of `llvm-tblgen`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Root {
    pub(crate) path: PathBuf,
    /// In the order of search.
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) defines: Vec<String>,
    pub(crate) build: BuildFacts,
}

impl Root {
    /// The root of `llvm-tblgen PATH -I… -D…`, which looks in the current folder first.
    pub fn new(path: impl Into<PathBuf>, include_dirs: Vec<PathBuf>, defines: Vec<String>) -> Root {
        let include_dirs = [vec![".".into()], include_dirs].concat();
        Root { path: path.into(), include_dirs, defines, build: BuildFacts::default() }
    }

    pub fn build(&self) -> &BuildFacts {
        &self.build
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// A [`Root`] as the key of queries.
#[salsa::interned(debug)]
pub struct RootId<'db> {
    pub root: Root,
}

//! A root: a file that a build compiles, with its include folders and macros.

use std::path::{Path, PathBuf};

use backends::BuildFacts;

/// A file, and what the runs of TableGen on it have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Root {
    pub(crate) path: PathBuf,
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) defines: Vec<String>,
    pub(crate) build: BuildFacts,
    pub(crate) source: RootSource,
    pub(crate) guessed_headers: Option<PathBuf>,
}

impl Root {
    /// The root of `llvm-tblgen PATH -I… -D…`, which looks in the current folder first.
    pub fn new(path: impl Into<PathBuf>, include_dirs: Vec<PathBuf>, defines: Vec<String>) -> Root {
        Root {
            path: path.into(),
            include_dirs: [vec![".".into()], include_dirs].concat(),
            defines,
            build: BuildFacts::default(),
            source: RootSource::Flags,
            guessed_headers: None,
        }
    }

    /// The same root, as a build with other macros would compile it.
    pub fn with_defines(&self, defines: Vec<String>) -> Root {
        Root { defines, ..self.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// In the order of search.
    pub fn include_dirs(&self) -> &[PathBuf] {
        &self.include_dirs
    }

    pub fn defines(&self) -> &[String] {
        &self.defines
    }

    pub fn build(&self) -> &BuildFacts {
        &self.build
    }

    pub fn source(&self) -> &RootSource {
        &self.source
    }

    /// The include folder of an installation on this machine that nothing in the project names.
    /// The project may be written for another release.
    pub fn guessed_headers(&self) -> Option<&Path> {
        self.guessed_headers.as_deref()
    }

    pub fn has_guessed_headers(&self) -> bool {
        self.guessed_headers.is_some()
    }
}

/// What says that a file is a root.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RootSource {
    Flags,
    Settings,
    Ninja(PathBuf),
    Cmake(PathBuf),
    Bazel(PathBuf),
    Database(PathBuf),
    Inference,
}

impl RootSource {
    pub fn name(&self) -> &'static str {
        match self {
            RootSource::Flags => "flags",
            RootSource::Settings => "settings",
            RootSource::Ninja(_) => "ninja",
            RootSource::Cmake(_) => "cmake",
            RootSource::Bazel(_) => "bazel",
            RootSource::Database(_) => "database",
            RootSource::Inference => "inferred",
        }
    }

    pub fn build_file(&self) -> Option<&Path> {
        match self {
            RootSource::Ninja(file)
            | RootSource::Cmake(file)
            | RootSource::Bazel(file)
            | RootSource::Database(file) => Some(file),
            RootSource::Flags | RootSource::Settings | RootSource::Inference => None,
        }
    }
}

/// A [`Root`] as the key of queries.
#[salsa::interned(debug)]
pub struct RootId<'db> {
    pub root: Root,
}

//! A top-level statement that may be dead.

use std::path::Path;
use std::sync::Arc;

use backends::lookups::PassiveKind;
use project::UnusedCode;
use records::{Diagnostic, Location};
use syntax::TextRange;

/// The name in a declaration, which is the same in each root that reads it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) path: Arc<Path>,
    pub(super) range: TextRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Class,
    Multiclass,
    Variable,
    Record(PassiveKind),
}

pub(super) struct Declaration {
    pub(super) key: Key,
    pub(super) name: String,
    pub(super) kind: Kind,
    /// The classes by which a generator could find the records that it makes.
    pub(super) classes: Vec<String>,
    /// What is used if this is.
    pub(super) uses: Vec<Key>,
}

impl Declaration {
    /// The identifiers that generators derive from it.
    pub(super) fn cpp_names(&self) -> Vec<String> {
        if let Kind::Record(kind) = self.kind { kind.cpp_names(&self.name) } else { Vec::new() }
    }

    /// `is_named` if other dead code uses it.
    pub(super) fn diagnostic(&self, is_named: bool, caveat: &str) -> Diagnostic {
        let (code, noun) = match self.kind {
            Kind::Class => (UnusedCode::UnusedClass, "class"),
            Kind::Multiclass => (UnusedCode::UnusedClass, "multiclass"),
            Kind::Variable => (UnusedCode::UnusedGlobalVariable, "variable"),
            Kind::Record(kind) => (UnusedCode::UnusedRecord, kind.noun()),
        };
        let users = if is_named { "only dead code" } else { "nothing" };
        let location = Location { path: self.key.path.to_path_buf(), range: self.key.range };
        Diagnostic::new(code, location, format!("{users} uses the {noun} `{}`{caveat}", self.name))
    }
}

//! A file's preprocessor directives, and the macros that other files define for it.

use std::collections::{BTreeMap, BTreeSet};

use rowan::TextRange;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Directive {
    Include(Include),
    Define {
        name: String,
        /// The range of the name.
        range: TextRange,
    },
    /// `#ifdef` or `#ifndef`.
    Test {
        name: String,
        /// Counts the file's earlier active tests of the same name.
        occurrence: u32,
        /// Whether the macro counted as defined.
        defined: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Include {
    pub path: String,
    /// Counts the file's earlier active includes of the same path.
    pub occurrence: u32,
    /// The range of the string, with its quotes.
    pub range: TextRange,
    pub keyword: TextRange,
}

/// The macro tests of a file that succeed because of a definition elsewhere.
///
/// A set of names is not enough: an include between two tests of one macro may define it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ExternalMacros {
    tests: BTreeMap<String, BTreeSet<u32>>,
}

impl ExternalMacros {
    /// Makes `name` count as defined at the test with this [`Directive::Test::occurrence`].
    pub fn insert(&mut self, name: &str, occurrence: u32) {
        self.tests.entry(name.to_owned()).or_default().insert(occurrence);
    }

    pub fn contains(&self, name: &str, occurrence: u32) -> bool {
        self.tests.get(name).is_some_and(|tests| tests.contains(&occurrence))
    }
}

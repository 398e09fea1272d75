//! What a project's C++ uses: the identifiers that are generated for a record, and the names that a
//! generator has in its strings.

use std::path::Path;

use backends::lookups::{OPERAND_TYPES, PassiveKind};
use cpp::Sources;
use project::{Db, File};
use rustc_hash::FxHashSet;

use super::declaration::{Declaration, Key, Kind};

/// The source of a generator has one of these words.
const GENERATOR_WORDS: [&str; 5] =
    ["RecordKeeper", "isSubClassOf", "getValueAsDef", "getValueAsString", "tblgen"];

pub(super) struct CppSearch {
    all: Sources,
    generators: Sources,
}

impl CppSearch {
    pub(super) fn new(db: &dyn Db, near: File) -> CppSearch {
        let all = project::cpp_sources(db, near.path(db));
        CppSearch { generators: files_with_any(&all, &GENERATOR_WORDS), all }
    }

    pub(super) fn has_generators(&self) -> bool {
        !self.generators.is_empty()
    }

    /// The end of each message.
    pub(super) fn caveat(&self) -> &'static str {
        match (self.all.is_complete(), self.all.is_empty()) {
            (false, _) => " (some of the project's C++ could not be searched)",
            (true, true) => " (no C++ was found to search)",
            (true, false) => "",
        }
    }

    pub(super) fn named<'a>(&self, declarations: &[&'a Declaration]) -> Vec<&'a Key> {
        // An operand's identifier is its plain name, which means something else in most files.
        let (operands, others): (Vec<_>, Vec<_>) = declarations
            .iter()
            .copied()
            .partition(|it| it.kind == Kind::Record(PassiveKind::Operand));
        let identifiers = |sources: &Sources, names: &[&str]| {
            let found = sources.occurring(names).into_iter().chain(sources.pasted(names));
            found.map(String::from).collect()
        };
        let strings = |it: &Declaration| [&it.classes[..], std::slice::from_ref(&it.name)].concat();
        let with_operands = files_with_any(&self.all, &[OPERAND_TYPES]);
        [
            matching(&operands, Declaration::cpp_names, |it| identifiers(&with_operands, it)),
            matching(&others, Declaration::cpp_names, |it| identifiers(&self.all, it)),
            matching(declarations, strings, |names| {
                self.generators.occurring_in_strings(names).into_iter().map(String::from).collect()
            }),
        ]
        .concat()
    }
}

/// Those for which `search` finds one of their names.
fn matching<'a>(
    declarations: &[&'a Declaration],
    names_of: impl Fn(&Declaration) -> Vec<String>,
    search: impl FnOnce(&[&str]) -> FxHashSet<String>,
) -> Vec<&'a Key> {
    let names = Vec::from_iter(declarations.iter().map(|it| names_of(it)));
    let found = search(&Vec::from_iter(names.iter().flatten().map(String::as_str)));
    let named =
        declarations.iter().zip(&names).filter(|it| it.1.iter().any(|it| found.contains(it)));
    named.map(|(declaration, _)| &declaration.key).collect()
}

fn files_with_any(sources: &Sources, words: &[&str]) -> Sources {
    let paths = FxHashSet::<&Path>::from_iter(words.iter().flat_map(|it| sources.files_with(it)));
    sources.filter(|path| paths.contains(path))
}

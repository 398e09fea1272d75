//! Finds the C++ that may depend on a renamed name, where the table of names has none.

use std::iter;
use std::path::{Path, PathBuf};

use backends::{cpp_names, td};
use cpp::{Occurrence, Role, Sources};
use project::Db;
use records::Location;
use rustc_hash::FxHashSet;

use super::Doubt;
use super::comparison::defs;
use super::plan::Change;
use crate::Replacement;
use crate::semantics::RootView;

pub(super) struct Guess {
    old: String,
    new: String,
    reach: Reach,
    /// The file of the record.
    pub(super) source: PathBuf,
}

/// Which occurrences of a word count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    All,
    /// All but members and variables, as an unknown generator may rely on a hand-written name.
    Free,
    /// As `Free`, and none if C++ defines the name itself.
    Undefined,
}

/// For two roots with the same records. `is_opaque` if we do not know what its generators write.
pub(super) fn collect(
    [old, new]: [&RootView<'_>; 2],
    change: &Change,
    is_opaque: bool,
) -> Vec<Guess> {
    let pairs = iter::zip(defs(old), defs(new))
        .map(|(was, is)| (old.records().record(was), new.records().record(is)))
        .filter(|(was, is)| !was.is_anonymous() && was.given_name() != is.given_name());
    let pairs = Vec::from_iter(pairs);
    let names = cpp_names::of_records(old.records(), pairs.iter().map(|it| it.0));
    let in_table = FxHashSet::from_iter(names.iter().map(|it| it.record));

    let mut guesses = Vec::new();
    let mut add = |record, was: &str, is: &str, reach| {
        let Some(site) = old.outermost_site(record) else { return };
        let source = old.location(site).path;
        guesses.push(Guess { old: was.to_owned(), new: is.to_owned(), reach, source });
    };
    for (was, is) in pairs {
        for (from, to) in iter::zip(cpp_names::guesses(was), cpp_names::guesses(is)) {
            add(was.id(), &from, &to, Reach::All);
        }
        if !in_table.contains(&was.id()) {
            let reach = if is_opaque { Reach::Free } else { Reach::Undefined };
            add(was.id(), was.given_name(), is.given_name(), reach);
        }
    }
    // The search of a table reads its key from a hand-written struct.
    let keys = [td::GenericTable::PrimaryKey.name().0, td::SearchIndex::Key.name().0];
    let tables = change.strings.iter().filter(|(_, field)| keys.contains(&field.as_str()));
    for table in tables.filter_map(|(name, _)| old.records().def(name)) {
        add(table.id(), &change.old, &change.new, Reach::All);
    }
    guesses
}

/// One place may come more than once.
pub(super) fn doubts(db: &dyn Db, sources: &Sources, guesses: &[Guess]) -> Vec<Doubt> {
    let files = sources.occurrences(&Vec::from_iter(guesses.iter().map(|it| it.old.as_str())));
    let mut doubts = Vec::new();
    for guess in guesses {
        let mut found = Vec::new();
        for file in &files {
            db.cancellation_check()();
            let counted = guess.counted(&file.occurrences);
            if !counted.is_empty() && can_see(db, &file.path, &guess.source) {
                found.extend(counted.into_iter().map(|it| (&file.path, it)));
            }
        }
        let is_defined = found.iter().any(|(_, it)| it.role == Role::Definition);
        if guess.reach == Reach::Undefined && is_defined {
            continue;
        }
        doubts.extend(found.into_iter().map(|(path, it)| {
            let location = Location { path: path.clone(), range: it.range };
            Doubt {
                replacement: Replacement { location, text: guess.new.clone() },
                reason: format!("`{}` may be a name that generated code has", guess.old),
            }
        }));
    }
    doubts
}

impl Guess {
    /// Among the occurrences in one file.
    fn counted<'o>(&self, occurrences: &'o [Occurrence]) -> Vec<&'o Occurrence> {
        let mut all = Vec::from_iter(occurrences.iter().filter(|it| it.name == self.old));
        if self.reach != Reach::All {
            let has_variable = all.iter().any(|it| it.is_variable);
            all.retain(|it| !(it.is_member_access || has_variable && it.qualifier.is_empty()));
        }
        all
    }
}

/// Whether a C++ file may include code that is generated from `source`.
fn can_see(db: &dyn Db, path: &Path, source: &Path) -> bool {
    let suppliers = || project::suppliers(db, db.file(path)).iter();
    source.parent().is_some_and(|folder| path.starts_with(folder))
        || suppliers().any(|it| it.sources(db).contains(&db.file(source)))
}

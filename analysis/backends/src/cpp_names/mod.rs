//! The C++ names that the generators give to records.
//!
//! A record has its names whether or not its root runs the generator, since another root may.

mod clang;
mod guesses;
mod kind;
mod llvm;
mod mlir;
mod spelling;
#[cfg(test)]
mod tests;

use std::fmt;

use records::{ClassName, Record, RecordId, Records};
use smol_str::SmolStr;

pub use self::guesses::guesses;
pub use self::kind::{CppKind, CppLookup};
pub use self::spelling::{kind_by_spelling, stems};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CppName {
    pub record: RecordId,
    pub kind: CppKind,
    /// Its namespace or class, less an outer `llvm` or `clang`. Empty if hand-written C++ decides.
    pub scope: SmolStr,
    pub identifier: SmolStr,
    /// The `$name` of the record, or the nameless case of an enum, that it is made from.
    pub part: Option<SmolStr>,
}

/// The names of all records, in an order that does not depend on what they are called.
pub fn all(records: Records<'_>) -> Vec<CppName> {
    let mut names = Names::new(records);
    for (class, add) in rules() {
        for record in records.derived_unordered(*class) {
            add(&mut names, record);
        }
    }
    names.found
}

/// The main name of each record comes first.
pub fn of_records<'w>(
    records: Records<'w>,
    wanted: impl IntoIterator<Item = Record<'w>>,
) -> Vec<CppName> {
    let mut names = Names::new(records);
    let rules =
        Vec::from_iter(rules().filter_map(|(class, add)| Some((records.class(*class)?, add))));
    for record in wanted {
        let applying = rules.iter().filter(|(class, _)| record.derives_from(*class));
        applying.for_each(|(_, add)| add(&mut names, record));
    }
    names.found
}

impl fmt::Display for CppName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scope.as_str() {
            "" => f.write_str(&self.identifier),
            scope => write!(f, "{scope}::{}", self.identifier),
        }
    }
}

/// Adds the names of one record of a class.
type Rule = (ClassName<'static>, for<'w> fn(&mut Names<'w>, Record<'w>));

fn rules() -> impl Iterator<Item = &'static Rule> {
    [llvm::RULES, clang::RULES, mlir::RULES].into_iter().flatten()
}

struct Names<'w> {
    records: Records<'w>,
    target: llvm::TargetNames<'w>,
    found: Vec<CppName>,
}

impl<'w> Names<'w> {
    fn new(records: Records<'w>) -> Names<'w> {
        Names { records, target: llvm::TargetNames::default(), found: Vec::new() }
    }

    /// Adds `stem` between the two affixes, unless that is no identifier.
    fn add(&mut self, record: Record<'_>, kind: CppKind, scope: &str, parts: [&str; 3]) {
        self.add_for_part(record, None, kind, scope, parts);
    }

    fn add_for_part(
        &mut self,
        record: Record<'_>,
        part: Option<&str>,
        kind: CppKind,
        scope: &str,
        parts @ [_, stem, _]: [&str; 3],
    ) {
        if stem.is_empty() || !stem.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') {
            return;
        }
        self.found.push(CppName {
            record: record.id(),
            kind,
            scope: scope.trim_start_matches("::").into(),
            identifier: SmolStr::from_iter(parts),
            part: part.map(SmolStr::new),
        });
    }

    /// Adds the record's own name, with each of the suffixes.
    fn add_own(&mut self, record: Record<'_>, kind: CppKind, scope: &str, suffixes: &[&str]) {
        suffixes.iter().for_each(|it| self.add(record, kind, scope, ["", record.given_name(), it]));
    }
}

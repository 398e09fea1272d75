//! The C++ names of a root's records.

use std::path::PathBuf;

use backends::cpp_names::{self, CppKind, CppName};
use project::{Db, RootId};
use records::store::RecordId;
use rustc_hash::FxHashSet;

use crate::semantics::dependents::records_under;
use crate::semantics::{Cursor, Definition, RootView, definition_at, operands, records_defined_at};
use crate::{latest, queries};

/// In order of identifier.
pub(crate) struct NameTable(Vec<CppName>);

/// Only a request asks for it, so a keystroke pays nothing.
pub(crate) fn table<'db>(db: &'db dyn Db, root: RootId<'db>) -> &'db NameTable {
    latest::require_exact();
    exact_table(db, root)
}

#[salsa::tracked(no_eq)]
fn exact_table<'db>(db: &'db dyn Db, root: RootId<'db>) -> NameTable {
    let mut names = cpp_names::all(queries::records(db, root).read().records());
    // Thousands of instructions share each of these.
    let mut seen = FxHashSet::default();
    names.retain(|it| it.kind != CppKind::NamedOperand || seen.insert(it.identifier.clone()));
    names.sort_by(|a, b| a.identifier.cmp(&b.identifier));
    NameTable(names)
}

impl NameTable {
    pub(crate) fn all(&self) -> &[CppName] {
        &self.0
    }

    pub(crate) fn named(&self, identifier: &str) -> &[CppName] {
        let rest = &self.0[self.0.partition_point(|it| it.identifier.as_str() < identifier)..];
        &rest[..rest.partition_point(|it| it.identifier == identifier)]
    }
}

/// A name, with the file that its record comes from.
#[derive(Clone)]
pub(crate) struct Declared {
    pub(crate) name: CppName,
    pub(crate) path: PathBuf,
}

pub(crate) fn declared(view: &RootView<'_>, name: &CppName) -> Option<Declared> {
    let path = view.location(view.outermost_site(name.record)?).path;
    Some(Declared { name: name.clone(), path })
}

/// The names of the record, the `defm` or the `$operand` at the cursor.
pub(crate) fn names_at(cursor: &Cursor<'_>) -> Vec<Declared> {
    let records = cursor.read(|view| match definition_at(view, cursor) {
        Some((Definition::Record(record), _)) => FxHashSet::from_iter([record]),
        Some((Definition::DefSite(name), _)) => {
            records_defined_at(view, name).into_iter().map(|it| it.id()).collect()
        }
        _ => FxHashSet::<RecordId>::default(),
    });
    if records.is_empty() {
        return cursor.read(|view| of_operand(view, cursor)).unwrap_or_default();
    }
    let names = table(cursor.db, cursor.root).all().iter();
    let names = names.filter(|it| it.part.is_none() && records.contains(&it.record));
    cursor.read(|view| names.filter_map(|it| declared(view, it)).collect())
}

fn of_operand(view: &RootView<'_>, cursor: &Cursor<'_>) -> Option<Vec<Declared>> {
    let token = operands::token_at(view, cursor)?;
    let (operand, records) = (token.name(view), view.records());
    let listed = operands::declarations(&operands::occurrences(view, token.site, operand));
    let owners = records_under(view, &Vec::from_iter(listed.iter().map(|it| it.site)));
    let names =
        cpp_names::of_records(records, owners.iter().flatten().map(|&it| records.record(it)));
    let mut seen = FxHashSet::default();
    let names = names.iter().filter(|it| {
        it.part.as_deref() == Some(operand) && seen.insert((&it.scope, &it.identifier))
    });
    Some(names.filter_map(|it| declared(view, it)).collect())
}

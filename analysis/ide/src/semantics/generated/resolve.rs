//! From a generated name to its record.

use std::path::Path;

use backends::cpp_names::{CppKind, CppName, kind_by_spelling};
use cpp::Occurrence;
use project::{Db, File, RootId, Supplier};
use rustc_hash::FxHashSet;
use syntax::{TextRange, TextSize};

use super::literals::Literal;
use super::mention::{Certainty, Code, is_made_by};
use super::names::{declared, table};
use super::words::{spells_namespace, spells_stem};
use crate::queries;
use crate::recent_roots::RecentRoots;
use crate::semantics::Cursor;

/// So much is in these that they tell no root from another.
const OUTER_NAMESPACES: [&str; 4] = ["clang", "llvm", "mlir", "std"];

pub(crate) struct Resolved<'db> {
    /// At the start of the root that has the records.
    pub(crate) cursor: Cursor<'db>,
    /// Never empty. Several features may share a getter, and several nodes an opcode.
    pub(crate) names: Vec<&'db CppName>,
    /// In the file that was asked about.
    pub(crate) range: TextRange,
}

/// In a C++ file, or in a string or code block of a `.td` file.
pub(crate) fn resolve<'db>(
    db: &'db dyn Db,
    recent: &RecentRoots,
    path: &Path,
    offset: TextSize,
) -> Option<Resolved<'db>> {
    let file = db.file(path);
    if cpp::is_source(path) {
        let found = cpp::occurrence_at(file.text(db), offset)?;
        return in_suppliers(db, recent, file, &Code::new(file.text(db)), &found);
    }
    let cursor = Cursor::new(db, path, offset)?;
    let mut literal = Literal::at(file.path(db), cursor.parsed_file(), offset)?;
    let (text, start) = (literal.text, literal.range.start());
    let found = cpp::occurrence_at(text, offset - start)?;
    let resolved = in_own_root(cursor, &mut literal, &found).or_else(|| {
        // Clang's attributes name its diagnostics, which are of another root.
        let is_foreign = kind_by_spelling(found.qualifier.last()?, &found.name).is_some();
        is_foreign.then(|| in_suppliers(db, recent, file, &Code::new(text), &found))?
    })?;
    Some(Resolved { range: found.range + start, ..resolved })
}

fn in_own_root<'db>(
    cursor: Cursor<'db>,
    literal: &mut Literal<'_>,
    found: &Occurrence,
) -> Option<Resolved<'db>> {
    let mut names = Vec::from_iter(table(cursor.db, cursor.root).named(&found.name));
    // Such a string is where the name comes from.
    let is_whole = literal.text.rsplit("::").next() == Some(&found.name);
    names.retain(|it| !(it.kind == CppKind::Node && is_whole));
    cursor.read(|view| {
        if names.iter().any(|it| it.kind == CppKind::Accessor) {
            literal.find_owners(view, cursor.site(view)?);
        }
        let certainty = |name| literal.certainty(found, &declared(view, name)?);
        names.retain(|name| certainty(name).is_some_and(Certainty::is_likely));
        (!names.is_empty()).then_some(Resolved { cursor, names, range: found.range })
    })
}

fn in_suppliers<'db>(
    db: &'db dyn Db,
    recent: &RecentRoots,
    file: File,
    code: &Code<'_>,
    found: &Occurrence,
) -> Option<Resolved<'db>> {
    let suppliers = project::suppliers(db, file);
    let mut seen = FxHashSet::default();
    let mut tops = candidates(db, suppliers, code, found).filter(|&it| seen.insert(it));
    tops.find_map(|top| {
        let root = project::root_of(db, top)?;
        let names = table(db, root).named(&found.name).iter().filter(|name| {
            suppliers.iter().any(|&it| it.root == top && is_made_by(name.kind, it))
                && code.certainty(found, name).is_some_and(Certainty::is_likely)
        });
        let names = Vec::from_iter(names);
        note(db, recent, root, file);
        let cursor = Cursor::in_inclusion(db, root, 0, TextSize::default());
        (!names.is_empty()).then_some(Resolved { cursor, names, range: found.range })
    })
}

fn note(db: &dyn Db, recent: &RecentRoots, root: RootId<'_>, user: File) {
    let records = queries::records(db, root).read().all_records().len();
    recent.note(root.root(db), records, user.path(db));
}

/// The roots that are worth evaluating: first those that spell the name, then those that may
/// compute it.
fn candidates<'a>(
    db: &'a dyn Db,
    suppliers: &'a [Supplier],
    code: &Code<'_>,
    found: &'a Occurrence,
) -> impl Iterator<Item = File> + use<'a> {
    let making = move |kinds: &'static [CppKind]| {
        let makes = move |it: &Supplier| kinds.iter().any(|&kind| is_made_by(kind, *it));
        let mut seen = FxHashSet::default();
        suppliers.iter().copied().filter(move |it| makes(it) && seen.insert(it.root))
    };
    let own_kinds = if found.is_member_access { &[CppKind::FeatureMember] } else { CppKind::ALL };
    let by_name = making(own_kinds).filter(move |&it| spells_stem(db, it, &found.name));

    let is_accessor = ["get", "set", "remove"].iter().any(|it| found.name.starts_with(it));
    let class = is_accessor.then(|| code.class_of(found)).flatten();
    let by_class = making(&[CppKind::Accessor])
        .filter(move |&it| class.as_ref().is_some_and(|class| spells_stem(db, it, &class.name)));

    let (kinds, namespaces): (&[_], Vec<_>) = match found.qualifier.last() {
        _ if found.is_member_access => (&[], Vec::new()),
        Some(namespace) => (CppKind::ALL, vec![namespace]),
        // Few other names are both computed and written without their namespace.
        None => {
            let used = found.scope.using_namespaces.iter().filter_map(|it| it.last());
            (
                &[CppKind::Instruction, CppKind::Register],
                used.chain(&found.scope.enclosing).collect(),
            )
        }
    };
    let innermost = found.qualifier.last().map_or("", |it| it.as_str());
    let kind = kind_by_spelling(innermost, &found.name).filter(|_| !found.is_member_access);
    let by_kind =
        suppliers.iter().copied().filter(move |&it| kind.is_some_and(|kind| is_made_by(kind, it)));
    let by_namespace = making(kinds).filter(move |&supplier| {
        let mut inner = namespaces.iter().filter(|it| !OUTER_NAMESPACES.contains(&it.as_str()));
        kind.is_none() && inner.any(|it| spells_namespace(db, supplier, it))
    });
    let by_name = by_name.filter(move |it| {
        kind.is_none_or(|kind| {
            suppliers.iter().any(|&other| other.root == it.root && is_made_by(kind, other))
        })
    });
    by_name.chain(by_class).chain(by_kind).chain(by_namespace).map(|it| it.root)
}

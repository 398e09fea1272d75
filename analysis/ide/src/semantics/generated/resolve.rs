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
    if db.as_database().is_cpp(path) {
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
    candidates(db, suppliers, code, found).into_iter().find_map(|top| {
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
fn candidates(
    db: &dyn Db,
    suppliers: &[Supplier],
    code: &Code<'_>,
    found: &Occurrence,
) -> Vec<File> {
    let mut roots = Vec::new();
    let mut add = |kinds: &[CppKind], is_promising: &dyn Fn(Supplier) -> bool| {
        let mut seen = FxHashSet::from_iter(roots.iter().copied());
        for &supplier in suppliers {
            let makes = kinds.iter().any(|&kind| is_made_by(kind, supplier));
            if makes && seen.insert(supplier.root) && is_promising(supplier) {
                roots.push(supplier.root);
            }
        }
    };
    let spells_name = |supplier| spells_stem(db, supplier, &found.name);
    let innermost = found.qualifier.last().map_or("", |it| it.as_str());
    if found.is_member_access {
        add(&[CppKind::FeatureMember], &spells_name);
    } else if let Some(kind) = kind_by_spelling(innermost, &found.name) {
        add(&[kind], &spells_name);
        add(&[kind], &|_| true);
    } else {
        add(CppKind::ALL, &spells_name);
        // Few other names are both computed and written without their namespace.
        let bare_kinds: &[CppKind] = &[CppKind::Instruction, CppKind::Register];
        let kinds = if innermost.is_empty() { bare_kinds } else { CppKind::ALL };
        for namespace in namespaces(found) {
            add(kinds, &|supplier| spells_namespace(db, supplier, namespace));
        }
    }
    let is_accessor = ["get", "set", "remove"].iter().any(|&it| found.name.starts_with(it));
    if is_accessor && let Some(class) = code.class_of(found) {
        add(&[CppKind::Accessor], &|supplier| spells_stem(db, supplier, &class.name));
    }
    roots
}

/// The innermost of each namespace that a name may be in.
fn namespaces(found: &Occurrence) -> Vec<&str> {
    let used = found.scope.using_namespaces.iter().filter_map(|it| it.last());
    let all = match found.qualifier.last() {
        Some(written) => vec![written],
        None => used.chain(&found.scope.enclosing).collect(),
    };
    all.into_iter().map(|it| it.as_str()).filter(|it| !OUTER_NAMESPACES.contains(it)).collect()
}

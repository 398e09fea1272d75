//! Find references, and highlight them in one file.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use records::Location;
use records::hir::StatementKind;
use records::store::{RecordId, Referent, Site};
use rustc_hash::FxHashSet;
use syntax::TextSize;

use super::field_uses::field_uses;
use super::operands::{Spelling, Token};
use super::scan::open_roots;
use super::subject::{Subject, records_made_at, subject_at};
use super::{Cursor, View, computed, operands, origins};
use crate::{Analysis, Cancellable};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    pub location: Location,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    Declaration,
    /// A field in a `let`.
    Setting,
    Use,
    /// An expression that comes to the name, and does not spell it.
    Computed,
}

impl Analysis {
    /// In the file's root, and in those roots of the `open` files that have the same declaration.
    pub fn references(
        &self,
        path: &Path,
        offset: TextSize,
        open: &[PathBuf],
    ) -> Cancellable<Vec<Reference>> {
        self.run(|db| {
            let Some(cursor) = Cursor::new(db, path, offset) else { return Vec::new() };
            let mut found = references(&cursor, None);
            let declaration = found.iter().find(|it| it.role == Role::Declaration).cloned();
            if let Some(Location { path: home, range }) = declaration.map(|it| it.location)
                && cursor.read(|view| is_declared_alone(view, &cursor))
            {
                let own = project::root_of(db, db.file(path));
                let others = open_roots(db, open).into_iter().filter(|&root| Some(root) != own);
                let cursors = others.filter_map(|it| Cursor::in_root(db, it, &home, range.start()));
                found.extend(cursors.flat_map(|cursor| references(&cursor, None)));
            }
            in_order(found)
        })
    }

    /// The references in the file itself.
    pub fn highlights(&self, path: &Path, offset: TextSize) -> Cancellable<Vec<Reference>> {
        self.run(|db| {
            let Some(cursor) = Cursor::new(db, path, offset) else { return Vec::new() };
            let mut found = references(&cursor, Some(cursor.inclusion));
            found.retain(|it| it.location.path == *db.file(path).path(db));
            in_order(found)
        })
    }
}

/// False for a generated record, whose `defm` or `def` declares others too.
fn is_declared_alone(view: &View<'_>, cursor: &Cursor<'_>) -> bool {
    let Some((subject, _)) = subject_at(view, cursor) else { return false };
    let Subject::Record(record) = subject else { return true };
    let written = view.store.body(record).map(|body| view.store.written_site(body.lineage));
    written.is_some_and(|name| view.text(name) == view.store.record_name(record))
}

/// One for each place, in the first of its roles.
fn in_order(mut found: Vec<Reference>) -> Vec<Reference> {
    found.sort_unstable_by(|a, b| {
        let key = |it: &Reference| (it.location.range.start(), it.role, it.location.range.end());
        a.location.path.as_os_str().cmp(b.location.path.as_os_str()).then(key(a).cmp(&key(b)))
    });
    found.dedup_by(|a, b| a.location == b.location);
    found
}

/// `within` is an inclusion outside which some may be left out.
fn references(cursor: &Cursor<'_>, within: Option<usize>) -> Vec<Reference> {
    if let Some(token) = cursor.read(|view| operands::token_at(view, cursor)) {
        return cursor.read(|view| {
            of_operand(view, &operands::neighbours(view, token.site, token.name(view)))
        });
    }
    match cursor.read(|view| subject_at(view, cursor)).map(|(subject, _)| subject) {
        Some(Subject::Maker(name)) => of_maker(cursor, name, within),
        Some(Subject::Record(record)) => of_records(cursor, &[record], within),
        Some(subject) => cursor.read(|view| of_written(view, &subject, within)),
        None => of_records(cursor, &computed::records_at(cursor), within),
    }
}

fn of_operand(view: &View<'_>, tokens: &[Token]) -> Vec<Reference> {
    let declarations = operands::declarations(tokens);
    let declarations: FxHashSet<Site> = declarations.iter().map(|token| token.site).collect();
    let reference = |token: &Token| Reference {
        location: view.location_in(token.site, token.range),
        role: if declarations.contains(&token.site) { Role::Declaration } else { Role::Use },
    };
    tokens.iter().map(reference).collect()
}

/// Of whatever is never named by a computed string.
pub(super) fn of_written(
    view: &View<'_>,
    subject: &Subject,
    within: Option<usize>,
) -> Vec<Reference> {
    match *subject {
        Subject::Class(class) => uses(view, within, |it| it == Referent::Class(class)),
        Subject::Multiclass(name) => uses(view, within, |it| it == Referent::Multiclass(name)),
        Subject::Variable { name: own, .. } => {
            let is_own = |it| matches!(it, Referent::Declaration { name, .. } if name == own);
            let mut found = uses(view, within, is_own);
            found.push(reference(view, own, Role::Declaration));
            found
        }
        Subject::Field { declaration, .. } => {
            let tokens = field_uses(view, &[declaration]).into_iter();
            let mut found: Vec<_> = tokens.map(|(it, role)| reference(view, it, role)).collect();
            if operands::may_be_encoded(view, declaration) {
                let encoded = operands::neighbours(view, declaration, view.text(declaration));
                let encoded = encoded.into_iter().filter(|it| it.spelling != Spelling::Field);
                let locations = encoded.map(|it| view.location_in(it.site, it.range));
                found.extend(locations.map(|location| Reference { location, role: Role::Use }));
            }
            found
        }
        _ => Vec::new(),
    }
}

/// Those of a `defm` are the uses of all its records.
fn of_maker(cursor: &Cursor<'_>, name: Site, within: Option<usize>) -> Vec<Reference> {
    let (made, declaration) = cursor.read(|view| {
        let named = records_made_at(view, name).into_iter().filter(|it| !it.is_anonymous());
        (named.map(|it| it.id()).collect::<Vec<_>>(), reference(view, name, Role::Declaration))
    });
    let mut found = uses_of_records(cursor, &made, within);
    found.push(declaration);
    found
}

fn of_records(cursor: &Cursor<'_>, records: &[RecordId], within: Option<usize>) -> Vec<Reference> {
    let mut found = uses_of_records(cursor, records, within);
    cursor.read(|view| {
        let lineages = records.iter().filter_map(|&it| Some(view.store.body(it)?.lineage));
        let makers = lineages.flat_map(|lineage| origins::sites(view.store, lineage));
        found.extend(makers.map(|name| reference(view, name, Role::Declaration)));
    });
    found
}

pub(super) fn uses_of_records(
    cursor: &Cursor<'_>,
    records: &[RecordId],
    within: Option<usize>,
) -> Vec<Reference> {
    if records.is_empty() {
        return Vec::new();
    }
    let lookups = computed::lookups(cursor, records, within);
    let records: FxHashSet<RecordId> = records.iter().copied().collect();
    cursor.read(|view| {
        let mut found =
            uses(view, within, |it| matches!(it, Referent::Record(it) if records.contains(&it)));
        let role =
            |site| if view.plain_string(site).is_some() { Role::Use } else { Role::Computed };
        found.extend(lookups.into_iter().map(|site| reference(view, site, role(site))));
        found
    })
}

fn uses(
    view: &View<'_>,
    within: Option<usize>,
    is_wanted: impl Fn(Referent) -> bool,
) -> Vec<Reference> {
    let mut found = Vec::new();
    for item in view.items(within) {
        let known = &view.store.items[item];
        for &(node, _) in known.referents.iter().filter(|&&(_, referent)| is_wanted(referent)) {
            let role = match &known.hir.statement.kind {
                StatementKind::Class { name, .. } | StatementKind::Multiclass { name, .. }
                    if name.node == node =>
                {
                    Role::Declaration
                }
                _ => Role::Use,
            };
            found.push(reference(view, Site { item, node }, role));
        }
    }
    found
}

fn reference(view: &View<'_>, site: Site, role: Role) -> Reference {
    let range = view.plain_string(site);
    Reference { location: view.location_in(site, range.unwrap_or_else(|| view.range(site))), role }
}

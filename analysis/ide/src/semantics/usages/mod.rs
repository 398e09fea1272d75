//! The places that refer to a definition or to an operand.

mod fields;

use records::Location;
use records::hir::StatementKind;
use records::store::{RecordId, Referent, Site};
use rustc_hash::FxHashSet;

pub(crate) use self::fields::field_uses;
use super::{
    Cursor, Definition, RootView, computed_names, definition_at, operands, origins, substitutions,
};
use crate::semantics::operands::Spelling;
use crate::semantics::origins::records_defined_at;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    pub location: Location,
    pub kind: ReferenceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ReferenceKind {
    Declaration,
    /// A field in a `let`.
    Assignment,
    Use,
    /// An expression that evaluates to the name, and does not spell it.
    Computed,
    /// C++ that spells a name which is generated from it.
    Generated,
}

/// The references to the name at the cursor. Any outside the inclusion `within` may be left out.
pub(crate) fn at(cursor: &Cursor<'_>, within: Option<usize>) -> Vec<Reference> {
    if let Some(found) = cursor.read(|view| of_operand(view, cursor)) {
        return found;
    }
    match cursor.read(|view| definition_at(view, cursor)).map(|(definition, _)| definition) {
        Some(Definition::DefSite(name)) => of_def_site(cursor, name, within),
        Some(Definition::Record(record)) => of_records(cursor, &[record], within),
        Some(definition) => cursor.read(|view| of_written(view, &definition, within)),
        None => of_records(cursor, &computed_names::records_at(cursor), within),
    }
}

fn of_operand(view: &RootView<'_>, cursor: &Cursor<'_>) -> Option<Vec<Reference>> {
    let token = operands::token_at(view, cursor)?;
    let tokens = operands::occurrences(view, token.site, token.name(view));
    let declared: FxHashSet<_> = operands::declarations(&tokens).iter().map(|it| it.site).collect();
    let kind = |site| {
        if declared.contains(&site) { ReferenceKind::Declaration } else { ReferenceKind::Use }
    };
    let found =
        tokens.iter().map(|it| Reference { location: it.location(view), kind: kind(it.site) });
    Some(found.collect())
}

/// The references to a class, a multiclass, a variable or a field, which no string can name.
pub(crate) fn of_written(
    view: &RootView<'_>,
    definition: &Definition,
    within: Option<usize>,
) -> Vec<Reference> {
    match *definition {
        Definition::Class(class) => uses(view, within, |it| it == Referent::Class(class)),
        Definition::Multiclass(name) => uses(view, within, |it| it == Referent::Multiclass(name)),
        Definition::Variable { name: own, .. } => {
            let is_own = |it| matches!(it, Referent::Declaration { name, .. } if name == own);
            let mut found = uses(view, within, is_own);
            found.push(reference(view, own, ReferenceKind::Declaration));
            found
        }
        Definition::Field { declaration, .. } => {
            let tokens = field_uses(view, &[declaration]).into_iter();
            let mut found: Vec<_> = tokens.map(|(it, kind)| reference(view, it, kind)).collect();
            if operands::may_be_encoded(view, declaration) {
                let encoded = operands::occurrences(view, declaration, view.text(declaration));
                let encoded = encoded.into_iter().filter(|it| it.spelling != Spelling::Field);
                let locations = encoded.map(|it| it.location(view));
                found.extend(
                    locations.map(|location| Reference { location, kind: ReferenceKind::Use }),
                );
            }
            found
        }
        _ => Vec::new(),
    }
}

/// The references to a `defm` are the uses of all its records.
fn of_def_site(cursor: &Cursor<'_>, name: Site, within: Option<usize>) -> Vec<Reference> {
    let (defined, declaration) = cursor.read(|view| {
        let named = records_defined_at(view, name).into_iter().filter(|it| !it.is_anonymous());
        (
            named.map(|it| it.id()).collect::<Vec<_>>(),
            reference(view, name, ReferenceKind::Declaration),
        )
    });
    let mut found = uses_of_records(cursor, &defined, within);
    found.push(declaration);
    found
}

fn of_records(cursor: &Cursor<'_>, records: &[RecordId], within: Option<usize>) -> Vec<Reference> {
    let mut found = uses_of_records(cursor, records, within);
    cursor.read(|view| {
        let derivations = records.iter().filter_map(|&it| view.derivation(it));
        let def_sites = derivations.flat_map(|derivation| origins::sites(view.store, derivation));
        found.extend(def_sites.map(|name| reference(view, name, ReferenceKind::Declaration)));
    });
    found
}

pub(crate) fn uses_of_records(
    cursor: &Cursor<'_>,
    records: &[RecordId],
    within: Option<usize>,
) -> Vec<Reference> {
    if records.is_empty() {
        return Vec::new();
    }
    let lookups = computed_names::lookups(cursor, records, within);
    let records: FxHashSet<RecordId> = records.iter().copied().collect();
    cursor.read(|view| {
        let mut found =
            uses(view, within, |it| matches!(it, Referent::Record(it) if records.contains(&it)));
        let kind = |site| {
            if view.plain_string(site).is_some() {
                ReferenceKind::Use
            } else {
                ReferenceKind::Computed
            }
        };
        found.extend(lookups.into_iter().map(|site| reference(view, site, kind(site))));
        let in_texts = substitutions::uses(view, &records, within).into_iter();
        found.extend(in_texts.map(|location| Reference { location, kind: ReferenceKind::Use }));
        found
    })
}

fn uses(
    view: &RootView<'_>,
    within: Option<usize>,
    is_wanted: impl Fn(Referent) -> bool,
) -> Vec<Reference> {
    let mut found = Vec::new();
    for item in view.items(within) {
        let known = &view.store.items[item];
        for &(node, _) in known.referents.iter().filter(|&&(_, referent)| is_wanted(referent)) {
            let declares = matches!(view.statement(item),
                StatementKind::Class { name, .. } | StatementKind::Multiclass { name, .. }
                    if name.node == node);
            let kind = if declares { ReferenceKind::Declaration } else { ReferenceKind::Use };
            found.push(reference(view, Site { item, node }, kind));
        }
    }
    found
}

fn reference(view: &RootView<'_>, site: Site, kind: ReferenceKind) -> Reference {
    Reference { location: view.name_location(site), kind }
}

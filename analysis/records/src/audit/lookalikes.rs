//! The new fields that were probably meant to set one of a generator's.

use rustc_hash::FxHashSet;

use super::Root;
use crate::diagnostics::Location;
use crate::grouping::grouped;
use crate::replay::Evaluation;
use crate::store::{AssignmentId, ItemKey, Referent, Site, Store, Symbol};
use crate::writes::{Fact, declaration_in, first_declaration};

/// A field that nothing reads, with the type of a generator's field and its name but for case.
pub struct Lookalike {
    pub field: String,
    pub location: Location,
    pub meant: String,
    pub meant_location: Location,
    /// Whether the body that declares it has the other field too, so that a `let` can set that.
    pub can_be_let: bool,
    /// Whether some `let` sets it, and so needs it.
    pub is_set_by_let: bool,
}

/// The declarations of each such field, and of the one that was meant.
pub(super) fn suspects(
    evaluation: &mut Evaluation,
    is_generator_class: &dyn Fn(&str) -> bool,
) -> Vec<[AssignmentId; 2]> {
    let pairs = evaluation.writes().filter_map(|(_, fact)| match *fact {
        Fact::Lookalikes(pair, record) => Some((pair, record)),
        _ => None,
    });
    let pairs = grouped(pairs, |&(pair, _)| pair);
    if pairs.is_empty() {
        return Vec::new();
    }
    let Evaluation { store, statements, .. } = evaluation;
    let classes = store.defined_classes().filter(|&it| is_generator_class(store.class_name(it)));
    let classes: Vec<_> = classes.filter_map(|it| store.class(it)).collect();
    let headers: FxHashSet<_> = classes.iter().map(|it| it.signature.site.item).collect();
    let fields = classes.iter().flat_map(|it| store.layouts.fields(it.draft.layout));
    let fields: FxHashSet<_> = fields.map(|field| field.name).collect();

    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for ([first, second], records) in pairs {
        for [field, meant] in [[first, second], [second, first]] {
            if !fields.contains(&meant) || store.may_read_field(statements, field) {
                continue;
            }
            let is_in_header = |id| headers.contains(&store.history.assignments[id].name.item);
            let declarations = records.iter().filter_map(|&(_, record)| {
                Some([declaration_in(store, record, field)?, declaration_in(store, record, meant)?])
            });
            found.extend(declarations.filter(|&[field, meant]| {
                !is_in_header(field) && is_in_header(meant) && seen.insert(field)
            }));
        }
    }
    found
}

pub(super) fn locate(
    root: &Root<'_>,
    statements: &[ItemKey],
    suspects: Vec<[AssignmentId; 2]>,
) -> Vec<Lookalike> {
    if suspects.is_empty() {
        return Vec::new();
    }
    let (store, assignments) = (root.store, &root.store.history.assignments);
    // The store also holds the assignments of statements that are gone.
    let current = FxHashSet::from_iter(statements);
    let all = assignments.ids().map(|id| &assignments[id]);
    let lets = all.filter(|it| !it.declares && current.contains(&it.name.item));
    let set_by_let: FxHashSet<_> = lets.map(|it| it.field).collect();
    let describe = |pair: [AssignmentId; 2]| {
        let [field, meant] = pair.map(|id| &assignments[id]);
        Some(Lookalike {
            location: root.reportable(field.name)?,
            field: store.symbols[field.field].to_owned(),
            meant: store.symbols[meant.field].to_owned(),
            meant_location: root.location(meant.name),
            can_be_let: field.value.is_some() && inherits(store, field.name, meant.field),
            is_set_by_let: set_by_let.contains(&field.field),
        })
    };
    suspects.into_iter().filter_map(describe).collect()
}

/// Whether the body that holds a declaration has a field.
fn inherits(store: &Store, declaration: Site, field: Symbol) -> bool {
    matches!(store.items.referent(declaration),
        Some(Referent::OwnField(recipe)) if first_declaration(store, recipe, field).is_some())
}

//! The writes that are lost in every record of a root.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Root;
use crate::diagnostics::Location;
use crate::grouping::grouped;
use crate::hir::{Expr, StatementKind};
use crate::replay::Evaluation;
use crate::store::{Action, ItemKey, Kind, Referent, Site, Store, ValueId};
use crate::writes::{Fact, Loss};

/// A `let`, or a parent that only sets a list, of which no record keeps all.
pub struct Overwrite {
    pub field: String,
    pub setter: Setter,
    pub location: Location,
    /// Never empty. The values that follow are those of the first one's first record.
    pub winners: Vec<Winner>,
    /// What the record has instead.
    pub actual: String,
    /// The elements of a list that are lost.
    pub missing: Vec<String>,
    /// The list as written, if it is the same for all records and holds only records' names.
    pub names: Option<Vec<String>>,
    /// The multiclasses that bring it, if only their uses replace it. Another use could keep it.
    pub multiclasses: Vec<String>,
}

pub struct Winner {
    pub setter: Setter,
    pub location: Location,
    /// Whether it meets the loser at one `class`, `def` or `defm`, and not at a use of a multiclass.
    pub is_direct: bool,
    /// Its value, if that is written as a list of records' names.
    pub list: Option<(Location, Vec<String>)>,
}

#[derive(PartialEq, Eq)]
pub enum Setter {
    /// `let … in`
    EnclosingLet,
    MemberLet,
    Declaration,
    Parent(String),
}

pub(super) fn in_every_record(root: &Root<'_>, evaluation: &Evaluation) -> Vec<Overwrite> {
    let (mut losses, mut used, mut shared) =
        (Vec::new(), FxHashSet::default(), FxHashSet::default());
    let file = |item: ItemKey| root.store.items[item].file;
    for (item, fact) in evaluation.writes() {
        match *fact {
            Fact::Lost(ref loss) => losses.push(&**loss),
            Fact::Expands(multiclass) => {
                used.insert(multiclass);
                shared.extend((file(multiclass) != file(item)).then_some(multiclass));
            }
            _ => {}
        }
    }
    // Other roots may use a header's multiclass, and a statement that failed may have used any.
    let has_unseen_uses = |item| {
        let site = Site { item, node: root.store.items[item].hir.statement.keyword };
        !root.is_error_free
            || !used.contains(&item)
            || shared.contains(&item) && root.sources.file(root.store, site).has_include_guard()
    };
    let mut lost: FxHashSet<_> = losses.iter().map(|loss| loss.write).collect();
    let lost_at_a_use: FxHashSet<_> =
        losses.iter().filter(|loss| !loss.is_direct).map(|loss| loss.write).collect();
    let mut holders = FxHashMap::<Action, FxHashSet<ItemKey>>::default();
    for (item, fact) in evaluation.writes() {
        match fact {
            Fact::Kept(write) => _ = lost.remove(write),
            // If no use replaces it, it holds for a `def` in a branch that no use takes.
            Fact::Pending(write) if lost.contains(write) => {
                if !lost_at_a_use.contains(write) || has_unseen_uses(item) {
                    lost.remove(write);
                } else {
                    holders.entry(*write).or_default().insert(item);
                }
            }
            _ => {}
        }
    }
    losses.retain(|loss| lost.contains(&loss.write));
    let groups = grouped(losses, |loss| loss.write).into_iter();
    let describe = |(write, losses)| {
        let multiclasses = holders.get(&write).map(|it| with_wrappers(evaluation, it));
        describe(root, losses, multiclasses.unwrap_or_default())
    };
    groups.filter_map(describe).collect()
}

/// The names of these multiclasses, and of those that use one, directly or not.
fn with_wrappers(evaluation: &Evaluation, multiclasses: &FxHashSet<ItemKey>) -> Vec<String> {
    let (store, mut found) = (&evaluation.store, FxHashSet::default());
    // A multiclass comes after all that it uses.
    for &item in &evaluation.statements {
        let StatementKind::Multiclass { name, .. } = &store.items[item].hir.statement.kind else {
            continue;
        };
        let mut referents = store.items[item].referents.iter();
        if multiclasses.contains(&item)
            || referents
                .any(|it| matches!(it.1, Referent::Multiclass(used) if found.contains(&used)))
        {
            found.extend(store.symbols.find(&name.text));
        }
    }
    found.into_iter().map(|name| store.symbols[name].to_owned()).collect()
}

fn describe(
    root: &Root<'_>,
    mut losses: Vec<&Loss>,
    multiclasses: Vec<String>,
) -> Option<Overwrite> {
    let (store, first, mut seen) = (root.store, losses[0], FxHashSet::default());
    losses.retain(|loss| seen.insert(loss.winner));
    // A stray or missing brace changes what a `let` covers.
    let mut actions = losses.iter().map(|loss| loss.winner).chain([first.write]);
    if actions.any(|it| root.sources.file(store, store.action_site(it)).has_syntax_errors()) {
        return None;
    }
    let winner = |loss: &&Loss| Winner {
        setter: setter(store, loss.winner),
        location: root.location(store.action_site(loss.winner)),
        is_direct: loss.is_direct,
        list: literal_list(root, loss.winner),
    };
    Some(Overwrite {
        multiclasses,
        location: root.unconditional(store.action_site(first.write))?,
        field: store.symbols[first.field].to_owned(),
        setter: setter(store, first.write),
        winners: losses.iter().map(winner).collect(),
        actual: store.excerpt_of_length(first.actual, 60),
        missing: first
            .missing(store)
            .into_iter()
            .map(|it| store.excerpt_of_length(it, 60))
            .collect(),
        names: record_names(store, first.written).filter(|_| first.is_constant(store)),
    })
}

fn setter(store: &Store, action: Action) -> Setter {
    match action {
        Action::Inherit(call) => {
            let name = store.called_class(call).map(|it| &store.symbols[it.signature.name]);
            Setter::Parent(name.unwrap_or_default().to_owned())
        }
        Action::Assign(id) if store.history.assignments[id].declares => Setter::Declaration,
        Action::Assign(id) if store.history.assignments[id].is_in_body => Setter::MemberLet,
        Action::Assign(_) => Setter::EnclosingLet,
    }
}

fn literal_list(root: &Root<'_>, action: Action) -> Option<(Location, Vec<String>)> {
    let Action::Assign(id) = action else { return None };
    let site = root.store.history.assignments[id].value_site()?;
    let Expr::List { .. } = root.store.items[site.item].hir[site.node] else { return None };
    Some((root.location(site), record_names(root.store, root.store.items.meaning(site))?))
}

fn record_names(store: &Store, list: ValueId) -> Option<Vec<String>> {
    let name = |&element: &ValueId| {
        let Kind::Record(record) = store.values.kind(element) else { return None };
        Some(store.symbols[store.records[record].name?].to_owned())
    };
    store.values.parts_of(Kind::List, list)?.iter().map(name).collect()
}

//! The records that refer to a record, to any depth.

use std::collections::VecDeque;

use backends::td;
use records::store::Kind;
use records::{Record, RecordId, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::RootView;
use super::feature_checks::{FeatureCheck, FeatureChecks};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Record(RecordId),
    /// A list, a dag or a reference. Equal values are shared, so each is read once.
    Value(ValueId),
    /// A call in the C++ of a predicate.
    Check(FeatureCheck),
}

/// Those of `candidates` that use `used`, each with the next record on a shortest way to it.
///
/// A record that only rules another out uses it, but its own users do not: a processor does not
/// have the `UnsupportedFeatures` of its model.
pub(crate) fn record_users<'w>(
    view: &RootView<'w>,
    used: Record<'w>,
    candidates: &[Record<'w>],
) -> Vec<(Record<'w>, Record<'w>)> {
    let holders = holders(view, candidates);
    let mut through = FxHashMap::default();
    // With each node goes the last record before it, and whether it is negated on the way.
    let mut pending = VecDeque::from([(Node::Record(used.id()), used.id(), false)]);
    let mut seen = FxHashSet::default();
    while let Some((node, last, is_negated)) = pending.pop_front() {
        for &holder in holders.get(&node).into_iter().flatten() {
            let next = match (holder, node) {
                (Node::Record(id), Node::Value(value)) => {
                    through.entry(id).or_insert(last);
                    if !passes_on(view.records().record(id), value, is_negated) {
                        continue;
                    }
                    (holder, id, false)
                }
                (Node::Record(id), Node::Check(check)) => {
                    through.entry(id).or_insert(last);
                    if check.is_negated {
                        continue;
                    }
                    (holder, id, false)
                }
                _ => (holder, last, is_negated != is_negation(view, holder)),
            };
            if seen.insert((holder, next.2)) {
                pending.push_back(next);
            }
        }
    }
    let users = candidates.iter().filter(|&&it| it != used);
    users.filter_map(|&it| Some((it, view.records().record(*through.get(&it.id())?)))).collect()
}

/// For each node that the records reach, the nodes that hold it.
fn holders(view: &RootView<'_>, records: &[Record<'_>]) -> FxHashMap<Node, Vec<Node>> {
    let (store, values) = (view.store, &view.store.values);
    let checks = FeatureChecks::new(view.records());
    let mut pending = Vec::from_iter(records.iter().map(|it| Node::Record(it.id())));
    let mut holders: FxHashMap<_, _> = pending.iter().map(|&node| (node, Vec::new())).collect();
    while let Some(holder) = pending.pop() {
        let (parts, record): (&[ValueId], _) = match holder {
            Node::Record(id) => (store.body(id).map_or(&[][..], |body| &body.values[..]), None),
            Node::Value(value) => match values.kind(value) {
                Kind::Record(id) => (&[][..], Some(Node::Record(id))),
                _ => (values.parts(value), None),
            },
            Node::Check(check) => (&[][..], Some(Node::Record(check.feature))),
        };
        let checks = if let Node::Record(id) = holder { checks.of(id) } else { &[] };
        let others = checks.iter().copied().map(Node::Check).chain(record);
        let may_refer =
            |&it: &ValueId| matches!(values.kind(it), Kind::Record(_) | Kind::List | Kind::Dag);
        for node in parts.iter().copied().filter(may_refer).map(Node::Value).chain(others) {
            let first_seen = || {
                pending.push(node);
                Vec::new()
            };
            holders.entry(node).or_insert_with(first_seen).push(holder);
        }
    }
    holders
}

/// Whether the users of a record also use what this value of it refers to.
fn passes_on(record: Record<'_>, value: ValueId, is_negated: bool) -> bool {
    let is_ruled_out = record.value_id(td::SchedMachineModel::UnsupportedFeatures) == Some(value)
        || is_negated && record.value_id(td::Predicate::AssemblerCondDag) == Some(value);
    // A type or a register class exists in every mode, whichever predicates select one.
    !is_ruled_out && !record.is_a(td::HwMode)
}

fn is_negation(view: &RootView<'_>, node: Node) -> bool {
    let (Node::Value(value), values) = (node, &view.store.values) else { return false };
    let operator = values.parts_of(Kind::Dag, value).map(|parts| values.kind(parts[0]));
    matches!(operator, Some(Kind::Record(id)) if view.records().def("not").is_some_and(|it| it.id() == id))
}

//! Fragments, each inlined and typed once, as far as it can be without its operands.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Selection;
use super::forest::{Forest, Head, NodeId};
use super::inference::{Fallible, Inference, Stop};
use super::operators::required;
use super::read::{Side, records_in};
use super::spot::Field;
use super::terms::Role;
use crate::diagnostics::codes::FragmentCode;
use crate::diagnostics::{Finding, Place};
use crate::records::{Record, RecordId, Value};

#[derive(Default)]
pub(super) struct Fragments<'w> {
    sound: FxHashMap<RecordId, Fragment<'w>>,
    /// The fragments that each one's body names.
    uses: FxHashMap<RecordId, Vec<Record<'w>>>,
    faults: Vec<Finding>,
}

pub(super) struct Fragment<'w> {
    pub(super) parameters: Vec<&'w str>,
    pub(super) body: Forest<'w>,
    pub(super) roots: Vec<NodeId>,
    pub(super) results: usize,
    pub(super) has_predicate: bool,
}

/// The root of an alternative, with the C++ class that a predicate sees it as.
pub(crate) struct RootClass<'w> {
    pub(crate) place: Place,
    pub(crate) operator: String,
    pub(crate) class: &'w str,
}

impl Fragment<'_> {
    /// Some value has no type in any mode, which is an error only if the fragment is used.
    pub(super) fn is_contradictory(&self) -> bool {
        let mut slots = self.roots.iter().flat_map(|&root| self.body.slots_under(root));
        slots.any(|slot| self.body.is_impossible(slot))
    }
}

impl<'w> Selection<'_, 'w> {
    pub(super) fn fragment(&self, id: RecordId) -> Fallible<&Fragment<'w>> {
        self.fragments.sound.get(&id).ok_or(Stop::Silent)
    }

    /// What is wrong with fragments' operand lists and bodies.
    pub(crate) fn fragment_faults(&self) -> &[Finding] {
        &self.fragments.faults
    }

    /// The sound fragments among these records, and those that they use in turn.
    pub(crate) fn fragments_behind(
        &self,
        records: impl Iterator<Item = RecordId>,
    ) -> Vec<Record<'w>> {
        let mut seen = FxHashSet::default();
        let mut is_new = |id: RecordId| self.fragments.sound.contains_key(&id) && seen.insert(id);
        let mut found: Vec<_> =
            records.filter(|&id| is_new(id)).map(|id| self.records.record(id)).collect();
        let mut next = 0;
        while let Some(fragment) = found.get(next) {
            found.extend(self.fragments.uses[&fragment.id()].iter().filter(|it| is_new(it.id())));
            next += 1;
        }
        found
    }

    pub(crate) fn has_predicate(&self, fragment: Record<'w>) -> bool {
        self.fragment(fragment.id()).is_ok_and(|fragment| fragment.has_predicate)
    }

    /// One for each alternative.
    pub(crate) fn root_classes(&self, fragment: Record<'w>) -> Vec<RootClass<'w>> {
        let Ok(Fragment { body, roots, .. }) = self.fragment(fragment.id()) else { return vec![] };
        let root_class = |&root: &NodeId| {
            let record = body[root].head.record().map(|record| self.records.record(record));
            RootClass {
                place: body[root].written().token(self.records),
                operator: self.head_text(body[root].head),
                class: record.and_then(|node| node.str("SDClass")).unwrap_or("SDNode"),
            }
        };
        roots.iter().map(root_class).collect()
    }

    pub(super) fn summarise_fragments(&mut self, check_cancelled: &dyn Fn()) {
        let mut by_name = self.records.derived_from("PatFrags");
        by_name.sort_by_key(|fragment| fragment.is_a("OutPatFrag"));
        for &fragment in &by_name {
            let named = fragment.get("Fragments").into_iter().flat_map(records_in);
            let uses = named.filter(|record| record.is_a("PatFrags")).collect();
            self.fragments.uses.insert(fragment.id(), uses);
        }
        let by_dependence = self.order_fragments(&by_name);

        let mut faults = FxHashMap::default();
        for &record in &by_dependence {
            check_cancelled();
            match self.read_fragment(record) {
                Ok(fragment) => drop(self.fragments.sound.insert(record.id(), fragment)),
                Err(stop) => drop(faults.insert(record.id(), self.finding(record, stop))),
            }
        }
        // By name, as in the reference: a fragment learns the inferred types of one that sorts
        // before it, and only the casts of one that sorts after it.
        for &record in &by_name {
            check_cancelled();
            match self.settle_fragment(record) {
                Ok(fragment) => drop(self.fragments.sound.insert(record.id(), fragment)),
                Err(Stop::Silent) => drop(self.fragments.sound.remove(&record.id())),
                Err(stop) => {
                    faults.insert(record.id(), self.finding(record, stop));
                    self.fragments.sound.remove(&record.id());
                }
            }
        }
        let Fragments { sound, uses, faults: findings } = &mut self.fragments;
        for record in by_dependence {
            if uses[&record.id()].iter().all(|used| sound.contains_key(&used.id())) {
                findings.extend(faults.remove(&record.id()).flatten());
            } else {
                sound.remove(&record.id());
            }
        }
    }

    /// Each fragment after those that it uses. Reports cycles, whose members stay unsound.
    fn order_fragments(&mut self, fragments: &[Record<'w>]) -> Vec<Record<'w>> {
        let Fragments { uses, faults, .. } = &mut self.fragments;
        let mut order = Vec::new();
        let mut is_finished = FxHashMap::default();
        for &start in fragments {
            if is_finished.contains_key(&start) {
                continue;
            }
            is_finished.insert(start, false);
            let mut path = vec![(start, uses[&start.id()].iter())];
            let mut has_cycle = false;
            while let Some((fragment, remaining)) = path.last_mut() {
                let Some(&used) = remaining.next() else {
                    is_finished.insert(*fragment, true);
                    order.push(*fragment);
                    path.pop();
                    continue;
                };
                match is_finished.get(&used) {
                    None => {
                        is_finished.insert(used, false);
                        path.push((used, uses[&used.id()].iter()));
                    }
                    Some(false) if !std::mem::replace(&mut has_cycle, true) => {
                        let cycle = path.iter().map(|step| step.0).skip_while(|&it| it != used);
                        faults.push(recursion(&cycle.collect::<Vec<_>>()));
                    }
                    Some(_) => {}
                }
            }
        }
        order
    }

    fn read_fragment(&self, record: Record<'w>) -> Fallible<Fragment<'w>> {
        let mut inference = Inference::new(self, record);
        inference.is_lenient = self.drops_conflicts();
        let roots = inference.read_fragment()?;
        let parameters = inference.parameters()?;
        let body = inference.forest;
        let results = roots.iter().map(|&root| body.slots(root).len()).max().unwrap_or(0);
        Ok(Fragment { parameters, body, roots, results, has_predicate: has_predicate(record) })
    }

    fn settle_fragment(&self, record: Record<'w>) -> Fallible<Fragment<'w>> {
        let fragment = self.fragment(record.id())?;
        let mut inference = Inference::new(self, record);
        inference.is_lenient = self.drops_conflicts();
        inference.forest = fragment.body.clone();
        let roots = inference.settle_fragment(&fragment.roots).map_err(|mut stop| {
            if let Stop::Fault(finding) = &mut stop {
                finding.causes.extend(inference.suspects.drain(..).map(|suspect| suspect.place));
            }
            stop
        })?;
        let parameters = fragment.parameters.clone();
        Ok(Fragment { parameters, body: inference.forest, roots, ..*fragment })
    }
}

impl<'w> Inference<'_, 'w> {
    pub(super) fn read_fragment(&mut self) -> Fallible<Vec<NodeId>> {
        let record = self.record;
        required(record, "Fragments", Value::as_list)?;
        let side = if record.is_a("OutPatFrag") { Side::Result } else { Side::Source };
        let roots = self.read_field(Field::Alternatives, side)?;
        let transform = required(record, "OperandTransform", Value::as_record)?;
        if !required(transform, "XFormFunction", Value::as_str)?.is_empty() {
            for &root in &roots {
                self.forest[root].transform = Some(transform.id());
            }
        }
        Ok(roots)
    }

    pub(super) fn settle_fragment(&mut self, roots: &[NodeId]) -> Fallible<Vec<NodeId>> {
        let mut alternatives = Vec::new();
        for &root in roots {
            alternatives.extend(self.inline(root)?);
        }
        self.is_lenient = true;
        let mut trees = self.trees(alternatives, None)?;
        self.solve(&mut trees)?;
        Ok(trees.roots)
    }

    /// The names in the operand list, which must be just those that the body uses.
    fn parameters(&self) -> Fallible<Vec<&'w str>> {
        let record = self.record;
        let list = required(record, "Operands", Value::as_dag)?;
        let at = record.place().field("Operands");
        let invalid =
            |place, message| Finding::new(FragmentCode::FragmentOperandList, place, message);
        if !["ops", "ins", "outs"].contains(&&*list.operator().to_string()) {
            let message =
                format!("a fragment's operand list starts with `ops`, not `{}`", list.operator());
            return Err(invalid(at.operator(), message).into());
        }
        let mut parameters = Vec::new();
        for (index, entry) in list.arguments().enumerate() {
            let is_node = entry.value.as_record().is_some_and(|record| record.name() == "node");
            let message = match entry.name {
                Some(name) if !is_node => {
                    format!("a fragment's operands have no class or type; write `node:${name}`")
                }
                Some(name) if parameters.contains(&name) => format!("`${name}` is listed twice"),
                Some(name) => {
                    parameters.push(name);
                    continue;
                }
                None => "each operand of a fragment is written `node:$name`".to_owned(),
            };
            return Err(invalid(at.named_argument(index), message).into());
        }

        let is_parameter = |&id: &NodeId| {
            self.forest[id].head == Head::Unset
                || self.leaf(id).is_some_and(|leaf| leaf.role == Role::Parameter)
        };
        let used: Vec<_> = (self.forest.ids().filter(is_parameter))
            .filter_map(|id| Some((self.forest[id].name?, id)))
            .collect();
        let unused = parameters.iter().position(|name| used.iter().all(|used| used.0 != *name));
        let undeclared = used.iter().find(|(name, _)| !parameters.contains(name));
        Err(match (undeclared, unused) {
            (None, None) => return Ok(parameters),
            (Some(&(name, id)), _) => {
                let message = format!("`${name}` is not in the operand list of `{record}`");
                let finding = invalid(self.forest[id].spot.name(self.cx.records), message);
                match unused {
                    Some(index) => finding.with_note(
                        at.argument_name(index),
                        format!("the list has `${}`, which the body never uses", parameters[index]),
                    ),
                    None => finding.with_note(at, format!("add `node:${name}` here")),
                }
            }
            (None, Some(index)) => {
                let message =
                    format!("the body of `{record}` never uses `node:${}`", parameters[index]);
                invalid(at.named_argument(index), message)
            }
        }
        .into())
    }
}

/// Without one of these, a fragment's other tests are never read.
fn has_predicate(fragment: Record<'_>) -> bool {
    let is_set = |field| fragment.flag(field) == Some(true);
    let has_code = |field| fragment.get(field).is_some_and(|code| code.as_str() != Some(""));
    ["IsLoad", "IsStore", "IsAtomic", "HasNoUse", "HasOneUse"].into_iter().any(is_set)
        || ["PredicateCode", "ImmediateCode"].into_iter().any(has_code)
}

/// Each fragment of `cycle` uses the next, and the last uses the first.
fn recursion(cycle: &[Record<'_>]) -> Finding {
    let body = |fragment: Record<'_>| fragment.place().field("Fragments").element(0);
    let message = match cycle {
        [first, second, ..] => format!("`{first}` contains itself, by way of `{second}`"),
        _ => format!("`{}` contains itself", cycle[0]),
    };
    let steps = cycle.iter().zip(cycle.iter().cycle().skip(1)).skip(1).take(8);
    let notes = steps.map(|(&from, to)| (body(from), format!("`{from}` uses `{to}`"))).collect();
    Finding { notes, ..Finding::new(FragmentCode::RecursiveFragment, body(cycle[0]), message) }
}

//! Fragments, each inlined and typed once, as far as it can be without its operands.

mod codes;
pub(crate) mod rules;
#[cfg(test)]
mod tests;

use records::{Finding, LazyMap, Place, Record, RecordId, Records, Value};

pub use self::codes::FragmentCode;
use super::Selection;
use super::forest::{Forest, Head, NodeId};
use super::inference::{Fallible, Inference, Stop};
use super::nesting::Nestings;
use super::operators::required;
use super::read::Side;
use super::spot::Field;
use super::terms::Role;

pub(super) struct Fragments<'w> {
    pub(super) nestings: Nestings<'w>,
    /// As written.
    drafts: LazyMap<Outcome<'w>>,
    /// With other fragments inlined, and typed.
    settled: LazyMap<Settled<'w>>,
    sound_uses: LazyMap<bool>,
}

/// Or else the fault, unless it is another record's.
type Outcome<'w> = Result<Fragment<'w>, Option<Box<Finding>>>;

/// A type of its own tells these views from the drafts.
struct Settled<'w>(Outcome<'w>);

impl<'w> Fragments<'w> {
    pub(super) fn new(records: Records<'w>) -> Fragments<'w> {
        let (drafts, settled) = (LazyMap::new(records), LazyMap::new(records));
        Fragments {
            nestings: Nestings::new(records),
            drafts,
            settled,
            sound_uses: LazyMap::new(records),
        }
    }
}

pub(super) struct Fragment<'w> {
    pub(super) parameters: Vec<&'w str>,
    pub(super) body: Forest<'w>,
    pub(super) roots: Vec<NodeId>,
    pub(super) results: usize,
    pub(super) has_predicate: bool,
}

/// The root of an alternative, with the C++ class that a predicate sees it as.
pub struct RootClass<'w> {
    pub place: Place,
    pub operator: String,
    pub class: &'w str,
}

impl Fragment<'_> {
    /// Some value has no type in any mode, which is an error only if the fragment is used.
    pub(super) fn is_contradictory(&self) -> bool {
        let mut slots = self.roots.iter().flat_map(|&root| self.body.slots_under(root));
        slots.any(|slot| self.body.is_impossible(slot))
    }
}

impl<'w> Selection<'_, 'w> {
    /// A fragment as patterns see it: sound, with all that it uses.
    pub(super) fn fragment(&self, id: RecordId) -> Fallible<&Fragment<'w>> {
        let record = self.records.record(id);
        let is_error_free = record.is_a("PatFrags") && self.has_sound_uses(record);
        is_error_free.then(|| self.settled(record).as_ref().ok()).flatten().ok_or(Stop::Silent)
    }

    pub fn is_sound_fragment(&self, fragment: Record<'w>) -> bool {
        self.fragment(fragment.id()).is_ok()
    }

    /// What is wrong with a fragment's operand list or body.
    pub fn fragment_fault(&self, fragment: Record<'w>) -> Option<Finding> {
        match self.fragments.nestings.fault(fragment) {
            Some(fault) => Some(fault),
            None if self.has_sound_uses(fragment) => {
                self.settled(fragment).as_ref().err()?.as_deref().cloned()
            }
            None => None,
        }
    }

    /// The fragments that a fragment's body names.
    pub fn fragments_in(&self, fragment: Record<'w>) -> &[Record<'w>] {
        self.fragments.nestings.uses(fragment)
    }

    pub fn has_predicate(&self, fragment: Record<'w>) -> bool {
        self.fragment(fragment.id()).is_ok_and(|fragment| fragment.has_predicate)
    }

    /// One for each alternative.
    pub fn root_classes(&self, fragment: Record<'w>) -> Vec<RootClass<'w>> {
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

    fn has_sound_uses(&self, fragment: Record<'w>) -> bool {
        *self.fragments.sound_uses.get(fragment.id(), || {
            self.fragments.nestings.is_bounded(fragment)
                && self.fragments_in(fragment).iter().all(|&used| self.is_sound_fragment(used))
        })
    }

    fn draft(&self, record: Record<'w>) -> &Outcome<'w> {
        self.fragments.drafts.get(record.id(), || {
            self.target.check_cancelled();
            if !self.fragments.nestings.is_bounded(record) {
                return Err(None);
            }
            self.read_fragment(record).map_err(|stop| self.finding(record, stop))
        })
    }

    fn settled(&self, record: Record<'w>) -> &Outcome<'w> {
        let settle = || {
            let draft = self.draft(record).as_ref().map_err(Clone::clone)?;
            self.settle_fragment(record, draft).map_err(|stop| self.finding(record, stop))
        };
        &self.fragments.settled.get(record.id(), || Settled(settle())).0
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

    fn settle_fragment(
        &self,
        record: Record<'w>,
        fragment: &Fragment<'w>,
    ) -> Fallible<Fragment<'w>> {
        let mut inference = Inference::new(self, record);
        inference.is_lenient = self.drops_conflicts();
        inference.forest = fragment.body.clone();
        let roots = inference.settle_fragment(&fragment.roots).map_err(|mut stop| {
            if let Stop::ReadError(finding) = &mut stop {
                finding.causes.extend(inference.suspects.drain(..).map(|suspect| suspect.place));
            }
            stop
        })?;
        let parameters = fragment.parameters.clone();
        Ok(Fragment { parameters, body: inference.forest, roots, ..*fragment })
    }
}

impl<'s, 'w> Inference<'s, 'w> {
    /// The reference settles fragments by name, so one learns the inferred types of a fragment that
    /// sorts before it, and only the casts of one that sorts after it.
    pub(super) fn fragment(&self, id: RecordId) -> Fallible<&'s Fragment<'w>> {
        let (cx, used) = (self.cx, self.cx.records.record(id));
        if !self.record.is_a("PatFrags") || !used.is_a("PatFrags") {
            return cx.fragment(id);
        }
        let is_earlier = cx.fragments.nestings.precedes(used, self.record);
        let fragment = if is_earlier { cx.settled(used) } else { cx.draft(used) };
        fragment.as_ref().or(Err(Stop::Silent))
    }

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
            let is_node =
                entry.value.as_record().is_some_and(|record| record.given_name() == "node");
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
    let has_code = |field| fragment.value(field).is_some_and(|code| code.as_str() != Some(""));
    ["IsLoad", "IsStore", "IsAtomic", "HasNoUse", "HasOneUse"].into_iter().any(is_set)
        || ["PredicateCode", "ImmediateCode"].into_iter().any(has_code)
}

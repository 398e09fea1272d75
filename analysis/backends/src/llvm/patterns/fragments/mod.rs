//! Fragments, each inlined and typed once, as far as it can be without its operands.

mod codes;
mod nesting;
mod predicate;
pub(super) mod rules;
#[cfg(test)]
mod tests;

use records::{Finding, LazyMap, Record, RecordId, Records};

pub(super) use self::codes::FragmentCode;
use self::nesting::NestingGraph;
pub(super) use self::predicate::{Access, Extension, Predicate};
use super::arena::NodeArena;
use super::error::require;
use super::{DagField, Fallible, InferError, Inference, NodeId, Selection};
use crate::td;

pub(super) struct Fragments<'w> {
    nesting: NestingGraph<'w>,
    /// As written.
    untyped: LazyMap<FragmentResult<'w>>,
    /// With other fragments inlined, and typed.
    typed: LazyMap<TypedFragment<'w>>,
    uses_are_valid: LazyMap<bool>,
    predicates: LazyMap<Predicate<'w>>,
}

/// The error is `None` if it is another record's.
type FragmentResult<'w> = Result<Fragment<'w>, Option<Box<Finding>>>;

/// Lazy values are tracked by their type, so the two maps must differ in it.
struct TypedFragment<'w>(FragmentResult<'w>);

impl<'w> Fragments<'w> {
    pub(super) fn new(records: Records<'w>) -> Fragments<'w> {
        Fragments {
            nesting: NestingGraph::new(records),
            untyped: LazyMap::new(records),
            typed: LazyMap::new(records),
            uses_are_valid: LazyMap::new(records),
            predicates: LazyMap::new(records),
        }
    }
}

pub(super) struct Fragment<'w> {
    pub(super) parameters: Vec<&'w str>,
    pub(super) body: NodeArena<'w>,
    pub(super) roots: Vec<NodeId>,
    pub(super) results: usize,
    pub(super) has_predicate: bool,
}

impl Fragment<'_> {
    /// Some value has no type in any mode, which is an error only if the fragment is used.
    pub(super) fn is_contradictory(&self) -> bool {
        let mut vars = self.roots.iter().flat_map(|&root| self.body.vars_under(root));
        vars.any(|var| self.body.is_impossible(var))
    }
}

impl<'w> Selection<'_, 'w> {
    /// A fragment as patterns see it. Fails if it, or any fragment that it uses, has an error.
    pub(super) fn fragment(&self, id: RecordId) -> Fallible<&Fragment<'w>> {
        let record = self.records.record(id);
        if !record.is_a(td::PatFrags) || !self.uses_are_valid(record) {
            return Err(InferError::Inherited);
        }
        self.typed(record).as_ref().or(Err(InferError::Inherited))
    }

    pub(super) fn predicate(&self, fragment: RecordId) -> &Predicate<'w> {
        self.fragments.predicates.get(fragment, || Predicate::new(self.records.record(fragment)))
    }

    /// What is wrong with a fragment's operand list or body.
    fn fragment_error(&self, fragment: Record<'w>) -> Option<Finding> {
        self.fragments.nesting.error(fragment).or_else(|| {
            let typed = self.uses_are_valid(fragment).then(|| self.typed(fragment))?;
            typed.as_ref().err()?.as_deref().cloned()
        })
    }

    fn uses_are_valid(&self, fragment: Record<'w>) -> bool {
        *self.fragments.uses_are_valid.get(fragment.id(), || {
            let nesting = &self.fragments.nesting;
            nesting.is_bounded(fragment)
                && nesting.uses(fragment).iter().all(|used| self.fragment(used.id()).is_ok())
        })
    }

    fn untyped(&self, record: Record<'w>) -> &FragmentResult<'w> {
        self.fragments.untyped.get(record.id(), || {
            self.target.check_cancelled();
            if !self.fragments.nesting.is_bounded(record) {
                return Err(None);
            }
            self.read_fragment(record).map_err(|error| self.finding(record, error))
        })
    }

    fn typed(&self, record: Record<'w>) -> &FragmentResult<'w> {
        let infer = || {
            let untyped = self.untyped(record).as_ref().map_err(Clone::clone)?;
            self.infer_fragment(record, untyped).map_err(|error| self.finding(record, error))
        };
        &self.fragments.typed.get(record.id(), || TypedFragment(infer())).0
    }

    fn finding(&self, record: Record<'w>, error: InferError) -> Option<Box<Finding>> {
        match error {
            InferError::Inherited => None,
            InferError::Own(finding) => Some(finding),
            InferError::Conflict => self.explain_conflict(record).map(|it| Box::new(it.finding)),
        }
    }

    fn read_fragment(&self, record: Record<'w>) -> Fallible<Fragment<'w>> {
        let mut inference = Inference::like_the_build(self, record);
        let roots = inference.read_fragment()?;
        let parameters = inference.parameters()?;
        // A clone has no spare room.
        let body = inference.arena.clone();
        let results = roots.iter().map(|&root| body.vars(root).len()).max().unwrap_or(0);
        let has_predicate = rules::has_predicate(record);
        Ok(Fragment { parameters, body, roots, results, has_predicate })
    }

    fn infer_fragment(&self, record: Record<'w>, untyped: &Fragment<'w>) -> Fallible<Fragment<'w>> {
        let mut inference = Inference::like_the_build(self, record);
        inference.arena = untyped.body.clone();
        let roots = inference.infer_fragment(&untyped.roots).map_err(|mut error| {
            if let InferError::Own(finding) = &mut error {
                finding.causes.extend(inference.causes.drain(..).map(|cause| cause.place));
            }
            error
        })?;
        let parameters = untyped.parameters.clone();
        Ok(Fragment { parameters, body: inference.arena.clone(), roots, ..*untyped })
    }
}

impl<'s, 'w> Inference<'s, 'w> {
    /// `llvm-tblgen` infers fragments in the order of their names, so one sees the inferred types
    /// of an earlier fragment, and only the casts of a later one.
    pub(super) fn fragment(&self, id: RecordId) -> Fallible<&'s Fragment<'w>> {
        let (cx, used) = (self.cx, self.cx.records.record(id));
        if !self.record.is_a(td::PatFrags) || !used.is_a(td::PatFrags) {
            return cx.fragment(id);
        }
        let is_earlier = cx.fragments.nesting.precedes(used, self.record);
        let fragment = if is_earlier { cx.typed(used) } else { cx.untyped(used) };
        fragment.as_ref().or(Err(InferError::Inherited))
    }

    pub(super) fn read_fragment(&mut self) -> Fallible<Vec<NodeId>> {
        let record = self.record;
        require(record, td::PatFrags::Fragments)?;
        let roots = self.read_field(DagField::Alternatives)?;
        let transform = require(record, td::PatFrags::OperandTransform)?;
        if !require(transform, td::SDNodeXForm::XFormFunction)?.is_empty() {
            for &root in &roots {
                self.arena[root].transform = Some(transform.id());
            }
        }
        Ok(roots)
    }

    pub(super) fn infer_fragment(&mut self, roots: &[NodeId]) -> Fallible<Vec<NodeId>> {
        let mut alternatives = Vec::new();
        for &root in roots {
            alternatives.extend(self.inline(root)?);
        }
        self.is_lenient = true;
        self.solve_alone(alternatives)
    }

    /// The names in the operand list, which must be just those that the body uses.
    fn parameters(&self) -> Fallible<Vec<&'w str>> {
        let record = self.record;
        let list = require(record, td::PatFrags::Operands)?;
        let at = record.place().field(td::PatFrags::Operands);
        let invalid =
            |place, message| Finding::new(FragmentCode::FragmentOperandList, place, message);
        if !["ops", "ins", "outs"].contains(&&*list.operator().to_string()) {
            let message =
                format!("a fragment's operand list starts with `ops`, not `{}`", list.operator());
            return Err(invalid(at.operator(), message).into());
        }
        let mut parameters = Vec::new();
        for (index, entry) in list.arguments().enumerate() {
            let is_node = entry.value.as_record().is_some_and(|it| it.given_name() == "node");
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

        let used = self.arena.ids().filter(|&id| self.is_parameter(self.arena[id].head));
        let used: Vec<_> = used.filter_map(|id| Some((self.arena[id].name?, id))).collect();
        let unused = parameters.iter().position(|name| used.iter().all(|used| used.0 != *name));
        let undeclared = used.iter().find(|(name, _)| !parameters.contains(name));
        let finding = match (undeclared, unused.map(|index| (index, parameters[index]))) {
            (None, None) => return Ok(parameters),
            (Some(&(name, id)), unused) => {
                let message = format!("`${name}` is not in the operand list of `{record}`");
                let finding = invalid(self.arena[id].site.name(self.cx.records), message);
                match unused {
                    Some((index, other)) => finding.with_note(
                        at.argument_name(index),
                        format!("the list has `${other}`, which the body never uses"),
                    ),
                    None => finding.with_note(at, format!("add `node:${name}` here")),
                }
            }
            (None, Some((index, name))) => {
                let message = format!("the body of `{record}` never uses `node:${name}`");
                invalid(at.named_argument(index), message)
            }
        };
        Err(finding.into())
    }
}

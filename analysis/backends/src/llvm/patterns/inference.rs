//! One run of inference on one record.

use records::{Code, Finding, Place, Record, Value};

use super::Selection;
use super::demand::Demand;
use super::forest::{Forest, Head, Node, NodeId, Slot};
use super::operators::required;
use super::read::{Side, mentions_null_frag};
use super::spot::{Field, Spot};
use super::terms::{Operator, Term};
use super::typing::{Reason, Rule};
use super::verdict::Suspect;
use crate::llvm::patterns::PatternCode;

/// The most nodes that a record may come to, with all its alternatives.
pub(super) const MAX_NODES: usize = 100_000;
pub(super) const MAX_DEPTH: usize = 500;

/// Why a run ends early.
pub(super) enum Stop {
    /// The record uses something that has its own error.
    Silent,
    ReadError(Box<Finding>),
    /// No type is left for some value.
    Conflict,
}

pub(super) type Fallible<T = ()> = Result<T, Stop>;

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Stop {
        Stop::ReadError(Box::new(finding))
    }
}

pub(super) struct Inference<'s, 'w> {
    pub(super) cx: &'s Selection<'s, 'w>,
    pub(super) record: Record<'w>,
    pub(super) forest: Forest<'w>,
    /// Carry on when a value has no type left.
    pub(super) is_lenient: bool,
    /// Every rule so far, kept only in a run that is to be explained.
    pub(super) trace: Option<Vec<Rule<'s>>>,
    /// The definitions that may be the true cause of this record's fault.
    pub(super) suspects: Vec<Suspect>,
}

/// A pattern with its types.
pub(super) struct Typed {
    pub(super) alternatives: Vec<NodeId>,
    pub(super) result: NodeId,
}

impl<'s, 'w> Inference<'s, 'w> {
    pub(super) fn new(cx: &'s Selection<'s, 'w>, record: Record<'w>) -> Self {
        let forest = Forest::new(cx.universe.modes.len());
        Inference { cx, record, forest, is_lenient: false, trace: None, suspects: Vec::new() }
    }

    pub(super) fn lenient(self) -> Self {
        Inference { is_lenient: true, ..self }
    }

    pub(super) fn traced(self) -> Self {
        Inference { trace: Some(Vec::new()), ..self.lenient() }
    }

    /// `None` if the record selects nothing.
    pub(super) fn run(&mut self) -> Fallible<Option<Typed>> {
        match self.record {
            record if record.is_broken() => Err(Stop::Silent),
            record if record.is_a("Pattern") => self.run_pattern(),
            record if record.is_a("Instruction") => self.run_instruction(),
            record if record.is_a("PatFrags") => self.run_fragment().map(|()| None),
            record if record.is_a("OperandWithDefaultOps") => self.run_defaults().map(|()| None),
            _ => Ok(None),
        }
    }

    fn run_pattern(&mut self) -> Fallible<Option<Typed>> {
        let record = self.record;
        if mentions_null_frag(Value::Dag(required(record, "PatternToMatch", Value::as_dag)?)) {
            return Ok(None);
        }
        let source = self.read_field(Field::Source, Side::Source)?[0];
        required(record, "ResultInstrs", Value::as_list)?;
        let result = match self.read_field(Field::Results, Side::Result)?[..] {
            [] => return Ok(None),
            [result] => result,
            [_, second, ..] => {
                let message = "a pattern has one result; to emit several instructions, nest them";
                return Err(self.fault(PatternCode::SeveralResultTrees, second, message).into());
            }
        };
        self.bind_source(source)?;
        self.infer(source, result, &[]).map(Some)
    }

    fn run_instruction(&mut self) -> Fallible<Option<Typed>> {
        let Some(forms) = self.record.list("Pattern") else { return Ok(None) };
        if forms.is_empty() || forms.iter().any(mentions_null_frag) {
            return Ok(None);
        }
        self.usable(self.record)?;
        let forms = self.read_field(Field::Pattern, Side::Source)?;
        let implied = self.bind_instruction(&forms)?;
        self.infer(implied.source, implied.result, &implied.outputs).map(Some)
    }

    fn run_fragment(&mut self) -> Fallible {
        let roots = self.read_fragment()?;
        self.settle_fragment(&roots).map(drop)
    }

    /// Each default stands alone, so it needs a type of its own.
    fn run_defaults(&mut self) -> Fallible {
        required(self.record, "DefaultOps", Value::as_dag)?;
        for default in self.read_field(Field::Defaults, Side::Result)? {
            let mut trees = self.trees(vec![default], None)?;
            self.solve(&mut trees)?;
            self.require_closed(&trees.roots)?;
        }
        Ok(())
    }

    /// `ties` are further rules between the two sides.
    fn infer(&mut self, source: NodeId, result: NodeId, ties: &[Rule<'s>]) -> Fallible<Typed> {
        for field in ["Predicates", "AddedComplexity"] {
            if self.record.value(field).is_some() {
                required(self.record, field, |value| (!value.is_unset()).then_some(()))?;
            }
        }
        let alternatives = self.inline(source)?.into_vec();
        let result = self.inline_result(result)?;
        let mut source = self.trees(alternatives, None)?;
        let mut result = self.trees(vec![result], Some(&source))?;
        loop {
            self.solve(&mut source)?;
            self.solve(&mut result)?;
            let result = result.roots[0];
            let mut changed = false;
            for &root in &source.roots {
                for (matched, made) in self.forest.slots(root).zip(self.forest.slots(result)) {
                    let rule = Rule::between(Demand::Same, matched, made, result, Reason::Root);
                    changed |= self.impose(rule)?;
                }
            }
            if !changed && (self.first_open(&source.roots).is_some() || !self.pick_type(result)) {
                break;
            }
        }
        for &tie in ties {
            self.impose(tie)?;
        }
        self.require_closed(&source.roots)?;
        self.require_closed(&result.roots)?;

        let mut result = result.roots[0];
        if self.forest.walk(result).any(|id| self.forest[id].transform.is_some()) {
            let root = self.spell_out_transforms(result);
            let mut trees = self.trees(vec![root], None)?;
            self.solve(&mut trees)?;
            result = trees.roots[0];
        }
        Ok(Typed { alternatives: source.roots, result })
    }

    /// Between two instructions only the register class matters, so any of its types will do.
    /// Settles the innermost such value, if there is one.
    fn pick_type(&mut self, id: NodeId) -> bool {
        for index in 0..self.forest.children(id).len() {
            if self.pick_type(self.forest.children(id)[index]) {
                return true;
            }
        }
        if !matches!(self.operator(id), Some(Operator::Instruction(_))) {
            return false;
        }
        let Some(slot) = self.forest.slots(id).find(|&slot| self.forest.is_open(slot)) else {
            return false;
        };
        for set in self.forest.types_mut(slot).iter_mut().flatten() {
            *set = set.iter().take(1).collect();
        }
        true
    }

    pub(super) fn first_open(&self, roots: &[NodeId]) -> Option<Slot> {
        let mut slots = roots.iter().flat_map(|&root| self.forest.slots_under(root));
        slots.find(|&slot| self.forest.is_open(slot))
    }

    fn require_closed(&self, roots: &[NodeId]) -> Fallible {
        match self.first_open(roots) {
            Some(slot) => Err(self.explain_open(roots, slot).into()),
            None => Ok(()),
        }
    }

    fn spell_out_transforms(&mut self, id: NodeId) -> NodeId {
        for index in 0..self.forest.children(id).len() {
            let child = self.spell_out_transforms(self.forest.children(id)[index]);
            self.forest.set_child(id, index, child);
        }
        self.spell_out_transform(id)
    }

    /// Puts a node under the transform that its fragment gave it.
    pub(super) fn spell_out_transform(&mut self, id: NodeId) -> NodeId {
        let Some(transform) = self.forest[id].transform.take() else { return id };
        let spot = Spot { field: Field::Implied, ..self.forest[id].written() };
        let node =
            Node { via: self.forest[id].via, ..Node::new(Head::Apply(transform), None, spot) };
        self.forest.push(node, &[id], self.forest.slots(id).len())
    }

    pub(super) fn usable(&self, record: Record<'w>) -> Fallible<&'s Term<'w>> {
        Some(self.cx.term(record.id())).filter(|term| term.is_usable).ok_or(Stop::Silent)
    }

    pub(super) fn term(&self, id: NodeId) -> Option<&'s Term<'w>> {
        self.forest[id].head.record().map(|record| self.cx.term(record))
    }

    pub(super) fn leaf(&self, id: NodeId) -> Option<&'s Term<'w>> {
        let Head::Leaf(record) = self.forest[id].head else { return None };
        Some(self.cx.term(record))
    }

    pub(super) fn operator(&self, id: NodeId) -> Option<&'s Operator<'w>> {
        let Head::Apply(record) = self.forest[id].head else { return None };
        self.cx.term(record).operator.as_ref()
    }

    /// What the author of this record wrote to get a node.
    pub(super) fn token(&self, id: NodeId) -> Place {
        self.forest[id].written().token(self.cx.records)
    }

    /// A finding on a node, with a note if the node comes from a fragment.
    pub(super) fn fault(
        &self,
        code: impl Into<Code>,
        id: NodeId,
        message: impl Into<String>,
    ) -> Finding {
        let mut finding = Finding::new(code, self.token(id), message);
        finding.notes.extend(self.expansion_note(id));
        finding
    }

    /// As [`Inference::fault`], but on the node's `$name`.
    pub(super) fn name_fault(&self, code: PatternCode, id: NodeId, message: String) -> Finding {
        let place = self.forest[id].written().name(self.cx.records);
        Finding { place, ..self.fault(code, id, message) }
    }

    pub(super) fn suspect(&mut self, record: Record<'w>, place: Place) {
        self.suspects.push(Suspect { record: record.id(), place });
    }

    pub(super) fn too_large(&self, spot: Spot) -> Stop {
        let message = format!(
            "with its fragments' alternatives written out, this has over {MAX_NODES} nodes or \
             {MAX_DEPTH} levels"
        );
        Finding::new(PatternCode::PatternSizeLimit, spot.token(self.cx.records), message).into()
    }
}

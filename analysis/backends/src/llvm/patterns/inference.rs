//! One run of inference on one record.

use records::{Code, Finding, Place, Record, Value};

use super::arena::{MAX_DEPTH, MAX_NODES, NodeArena};
use super::error::{PossibleCause, require, require_if_present};
use super::scan::{enabled_pattern, mentions_null_frag};
use super::{
    Builtin, Constraint, DagField, Fallible, Head, InferError, Leaf, Node, NodeId, NodeSite,
    Operator, PatternCode, Reason, Selection, Term, TypeRule, TypeVar,
};
use crate::td;

pub(super) struct Inference<'s, 'w> {
    pub(super) cx: &'s Selection<'s, 'w>,
    pub(super) record: Record<'w>,
    pub(super) arena: NodeArena<'w>,
    /// The buffer of [`Inference::tree_rules`].
    pub(super) generated: Vec<TypeRule<'s>>,
    /// Carry on when a value has no type left.
    pub(super) is_lenient: bool,
    /// Every rule so far, kept only in a run that is to be explained.
    pub(super) trace: Option<Vec<TypeRule<'s>>>,
    /// The definitions that may be the true cause of this record's error.
    pub(super) causes: Vec<PossibleCause>,
}

/// A `Pat`, or the one that an instruction's own pattern is short for.
pub(super) struct BoundPattern<'s> {
    pub(super) source: NodeId,
    pub(super) result: NodeId,
    /// They tie the destinations of a `set` to the result.
    pub(super) outputs: Vec<TypeRule<'s>>,
}

/// A pattern with its types.
pub(super) struct TypedPattern {
    pub(super) alternatives: Vec<NodeId>,
    pub(super) result: NodeId,
}

impl<'s, 'w> Inference<'s, 'w> {
    pub(super) fn new(cx: &'s Selection<'s, 'w>, record: Record<'w>) -> Self {
        let arena = NodeArena::new(cx.table.modes.len());
        let (generated, causes) = Default::default();
        Inference { cx, record, arena, generated, is_lenient: false, trace: None, causes }
    }

    /// Carries on after a conflict in the releases whose build does.
    pub(super) fn like_the_build(cx: &'s Selection<'s, 'w>, record: Record<'w>) -> Self {
        Inference { is_lenient: cx.drops_conflicts(), ..Inference::new(cx, record) }
    }

    /// `None` if the record selects nothing.
    pub(super) fn run(&mut self) -> Fallible<Option<TypedPattern>> {
        match self.record {
            record if record.is_broken() => Err(InferError::Inherited),
            record if record.is_a(td::Pattern) => self.run_pattern(),
            record if record.is_a(td::Instruction) => self.run_instruction(),
            record if record.is_a(td::PatFrags) => {
                let roots = self.read_fragment()?;
                self.infer_fragment(&roots).map(|_| None)
            }
            record if record.is_a(td::OperandWithDefaultOps) => self.run_defaults().map(|()| None),
            _ => Ok(None),
        }
    }

    fn run_pattern(&mut self) -> Fallible<Option<TypedPattern>> {
        let record = self.record;
        if mentions_null_frag(Value::Dag(require(record, td::Pattern::PatternToMatch)?)) {
            return Ok(None);
        }
        let source = self.read_field(DagField::Source)?[0];
        require(record, td::Pattern::ResultInstrs)?;
        let result = match self.read_field(DagField::Results)?[..] {
            [] => return Ok(None),
            [result] => result,
            [_, second, ..] => {
                let message = "a pattern has one result; to emit several instructions, nest them";
                return self.fail(PatternCode::SeveralResultTrees, second, message.into());
            }
        };
        self.bind_source(source)?;
        self.infer(BoundPattern { source, result, outputs: Vec::new() }).map(Some)
    }

    fn run_instruction(&mut self) -> Fallible<Option<TypedPattern>> {
        if enabled_pattern(self.record).is_none() {
            return Ok(None);
        }
        self.usable(self.record)?;
        let dags = self.read_field(DagField::Pattern)?;
        let pattern = self.bind_instruction(&dags)?;
        self.infer(pattern).map(Some)
    }

    /// Each default stands alone, so it needs a type of its own.
    fn run_defaults(&mut self) -> Fallible {
        require(self.record, td::OperandWithDefaultOps::DefaultOps)?;
        for default in self.read_field(DagField::Defaults)? {
            if let Some(id) = self.arena.walk(default).find(|&id| self.is_instruction(id)) {
                let message = format!(
                    "a default cannot use an instruction such as `{}`; expected a register or a number",
                    self.head_text(id)
                );
                return self.fail(PatternCode::InvalidPatternOperator, id, message);
            }
            let roots = self.solve_alone(vec![default])?;
            self.require_unambiguous(&roots)?;
        }
        Ok(())
    }

    fn infer(&mut self, pattern: BoundPattern<'s>) -> Fallible<TypedPattern> {
        require_if_present(self.record, td::Pattern::Predicates)?;
        require_if_present(self.record, td::Pattern::AddedComplexity)?;
        require_if_present(self.record, td::Pattern::GISelShouldIgnore)?;
        let alternatives = self.inline(pattern.source)?.into_vec();
        let result = self.inline_result(pattern.result)?;
        let mut source = self.trees(alternatives, None)?;
        let mut result = self.trees(vec![result], Some(&source))?;
        loop {
            self.solve(&mut source)?;
            self.solve(&mut result)?;
            let result = result.roots[0];
            let mut changed = false;
            for &root in &source.roots {
                for (matched, made) in self.arena.vars(root).zip(self.arena.vars(result)) {
                    let rule = Constraint::Same.between([matched, made], result, Reason::Root);
                    changed |= self.impose(rule)?;
                }
            }
            if !changed && (self.ambiguity(&source.roots).is_some() || !self.pick_type(result)) {
                break;
            }
        }
        for tie in pattern.outputs {
            self.impose(tie)?;
        }
        self.require_unambiguous(&source.roots)?;
        self.require_unambiguous(&result.roots)?;

        let mut result = result.roots[0];
        if self.arena.walk(result).any(|id| self.arena[id].transform.is_some()) {
            let root = self.expand_transforms(result);
            result = self.solve_alone(vec![root])?[0];
        }
        Ok(TypedPattern { alternatives: source.roots, result })
    }

    /// Between two instructions only the register class matters, so any of its types will do.
    /// Picks one for the innermost such value, if there is any.
    fn pick_type(&mut self, id: NodeId) -> bool {
        for index in 0..self.arena.children(id).len() {
            if self.pick_type(self.arena.children(id)[index]) {
                return true;
            }
        }
        if !self.is_instruction(id) {
            return false;
        }
        let Some(var) = self.arena.vars(id).find(|&var| self.arena.is_ambiguous(var)) else {
            return false;
        };
        for set in self.arena.types_mut(var).iter_mut().flatten() {
            *set = set.iter().take(1).collect();
        }
        true
    }

    /// The first value in these trees that has several types left.
    pub(super) fn ambiguity(&self, roots: &[NodeId]) -> Option<TypeVar> {
        let arena = &self.arena;
        roots.iter().find_map(|&root| arena.vars_under(root).find(|&var| arena.is_ambiguous(var)))
    }

    fn expand_transforms(&mut self, id: NodeId) -> NodeId {
        for index in 0..self.arena.children(id).len() {
            let child = self.expand_transforms(self.arena.children(id)[index]);
            self.arena.set_child(id, index, child);
        }
        self.expand_transform(id)
    }

    /// Puts a node under the transform that its fragment gave it.
    pub(super) fn expand_transform(&mut self, id: NodeId) -> NodeId {
        let Some(transform) = self.arena[id].transform.take() else { return id };
        let site = NodeSite { field: DagField::Implied, ..self.arena[id].written() };
        let node =
            Node { via: self.arena[id].via, ..Node::new(Head::Apply(transform), None, site) };
        self.arena.push(node, &[id], self.arena.vars(id).len())
    }

    pub(super) fn usable(&self, record: Record<'w>) -> Fallible<&'s Term<'w>> {
        Some(self.cx.term(record.id())).filter(|term| term.is_usable).ok_or(InferError::Inherited)
    }

    pub(super) fn term(&self, id: NodeId) -> Option<&'s Term<'w>> {
        self.arena[id].head.record().map(|record| self.cx.term(record))
    }

    pub(super) fn leaf(&self, id: NodeId) -> Option<&'s Term<'w>> {
        let Head::Leaf(record) = self.arena[id].head else { return None };
        Some(self.cx.term(record))
    }

    pub(super) fn operator(&self, id: NodeId) -> Option<&'s Operator<'w>> {
        let Head::Apply(record) = self.arena[id].head else { return None };
        self.cx.term(record).operator.as_ref()
    }

    pub(super) fn builtin(&self, id: NodeId) -> Builtin {
        self.term(id).map_or(Builtin::None, |term| term.builtin)
    }

    /// Whether a node is a leaf of this kind without a name.
    pub(super) fn is_bare(&self, id: NodeId, leaf: Leaf) -> bool {
        self.arena[id].name.is_none() && self.leaf(id).is_some_and(|term| term.leaf == leaf)
    }

    pub(super) fn is_instruction(&self, id: NodeId) -> bool {
        matches!(self.operator(id), Some(Operator::Instruction(_)))
    }

    /// Where this record writes a node, or the fragment that expands to it.
    pub(super) fn token(&self, id: NodeId) -> Place {
        self.arena[id].written().token(self.cx.records)
    }

    /// A finding on a node, with a note if the node comes from a fragment.
    pub(super) fn error(&self, code: impl Into<Code>, id: NodeId, message: String) -> Finding {
        let mut finding = Finding::new(code, self.token(id), message);
        finding.notes.extend(self.expansion_note(id));
        finding
    }

    pub(super) fn fail<T>(&self, code: PatternCode, id: NodeId, message: String) -> Fallible<T> {
        Err(self.error(code, id, message).into())
    }

    /// As [`Inference::error`], but on the node's `$name`.
    pub(super) fn name_error(&self, code: PatternCode, id: NodeId, message: String) -> Finding {
        let place = self.arena[id].written().name(self.cx.records);
        Finding { place, ..self.error(code, id, message) }
    }

    pub(super) fn add_cause(&mut self, record: Record<'w>, place: Place) {
        self.causes.push(PossibleCause { record: record.id(), place });
    }

    pub(super) fn too_large(&self, site: NodeSite) -> InferError {
        let message = format!(
            "with its fragments' alternatives written out, this has over {MAX_NODES} nodes or \
             {MAX_DEPTH} levels"
        );
        Finding::new(PatternCode::PatternSizeLimit, site.token(self.cx.records), message).into()
    }
}

//! The forms that a record's pattern takes, and the order in which the matcher tries them.

use std::cmp::Reverse;

use records::{Record, in_parallel};

use super::type_set::varies;
use super::{Builtin, Head, Inference, NodeId, Operator, Selection, Term, TypeSet};
use crate::{release, td};

/// One alternative of a pattern, in one hardware mode.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub(super) source: NodeId,
    pub(super) result: NodeId,
    pub(super) mode: usize,
    /// If false, it stands for every mode.
    pub(super) depends_on_mode: bool,
}

/// The least is tried first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Priority {
    is_vector: bool,
    is_float: bool,
    /// About 3 for each node that it covers, and `AddedComplexity`.
    pub(super) complexity: Reverse<i64>,
    /// 1 for each instruction of the result, or 11 for one with a custom inserter.
    pub(super) cost: i64,
    /// The `CodeSize` of those instructions.
    pub(super) size: i64,
}

impl<'w> Selection<'_, 'w> {
    /// Reads each form of these records, in the matcher's order. They must come as in
    /// [`Selection::patterns`].
    pub(super) fn in_matcher_order<T: Send>(
        &self,
        records: &[Record<'w>],
        read: impl Fn(&Inference<'_, 'w>, Form, Priority) -> T + Sync,
    ) -> Vec<T> {
        let copies_by_mode = self.target.release().has(release::MATCHER_COPIES_PATTERNS_BY_MODE);
        let forms = in_parallel(records, |&record| {
            self.target.check_cancelled();
            let mut inference = Inference::like_the_build(self, record);
            let forms = inference.forms().into_iter().map(|form| {
                let is_copy = form.depends_on_mode && copies_by_mode;
                let age = if is_copy { usize::MAX } else { self.records.rank(record) };
                let priority = inference.priority(form);
                ((priority, age), read(&inference, form, priority))
            });
            Vec::from_iter(forms)
        });
        let mut forms = Vec::from_iter(forms.into_iter().flatten());
        forms.sort_by_key(|it| it.0);
        forms.into_iter().map(|it| it.1).collect()
    }
}

impl Inference<'_, '_> {
    /// None for a record with an error.
    pub(super) fn forms(&mut self) -> Vec<Form> {
        let matches = self.select().unwrap_or_default().matches.into_iter();
        matches.flat_map(|(source, result)| self.forms_of(source, result)).collect()
    }

    /// Those of one alternative. The default mode comes last.
    pub(super) fn forms_of(&self, source: NodeId, result: NodeId) -> Vec<Form> {
        let mut vars = self.arena.vars_under(source).chain(self.arena.vars_under(result));
        let mut nodes = self.arena.walk(source).chain(self.arena.walk(result));
        let depends_on_mode = vars.any(|var| varies(self.arena.types(var)))
            || self.cx.table.modes.len() > 1 && nodes.any(|id| self.has_class_by_mode(id));
        let mut modes = Vec::from_iter(self.modes_of(source, result));
        modes.truncate(if depends_on_mode { usize::MAX } else { 1 });
        modes.sort_by_key(|&mode| mode == 0);
        modes.into_iter().map(|mode| Form { source, result, mode, depends_on_mode }).collect()
    }

    /// Such a node makes a form depend on the mode, even if its type turns out the same in all.
    fn has_class_by_mode(&self, id: NodeId) -> bool {
        let Some(term) = self.term(id) else { return false };
        if !self.is_instruction(id) {
            return self.arena[id].name.is_some() && term.types.as_deref().is_some_and(varies);
        }
        let mut operands =
            self.instruction(term.record).into_iter().flat_map(|it| it.operands.iter());
        operands.any(|it| self.cx.term(it.record.id()).operand_types.as_deref().is_some_and(varies))
    }

    /// The types that each result of a node has in a mode.
    pub(super) fn types_in(&self, id: NodeId, mode: usize) -> impl Iterator<Item = TypeSet> {
        self.arena.vars(id).map(move |var| self.arena.types(var)[mode].unwrap_or_default())
    }

    pub(super) fn priority(&self, Form { source, result, mode, .. }: Form) -> Priority {
        let ty = self.types_in(source, mode).next().unwrap_or_default();
        let added = self.record.get(td::Pattern::AddedComplexity).unwrap_or(0);
        let (mut cost, mut size) = (0, 0_i64);
        let instructions = self.arena.walk(result).filter(|&id| self.is_instruction(id));
        for Term { record, .. } in instructions.filter_map(|id| self.term(id)) {
            cost +=
                if record.get(td::Instruction::usesCustomInserter) == Some(true) { 11 } else { 1 };
            size = size.saturating_add(record.get(td::Instruction::CodeSize).unwrap_or(0));
        }
        Priority {
            is_vector: ty.overlaps(self.cx.table.vectors),
            is_float: ty.overlaps(self.cx.table.floats),
            complexity: Reverse(self.complexity(source, mode).saturating_add(added)),
            cost,
            size,
        }
    }

    /// Of a node that counts as one: the root, a complex pattern, or an operator with a value.
    fn complexity(&self, id: NodeId, mode: usize) -> i64 {
        const NODE: i64 = 3;
        const NUMBER: i64 = NODE + 2;
        if let Some(Term { record, complex: Some(complex), .. }) = self.term(id) {
            let stated = record.get(td::ComplexPattern::Complexity).filter(|&it| it != -1);
            return stated
                .unwrap_or((complex.parts as i64).saturating_mul(NODE))
                .saturating_add(NODE);
        }
        let tested = |id| i64::from(!self.arena.predicates(id).is_empty());
        let own = match (self.arena[id].head, self.operator(id)) {
            (Head::Integer(_), _) => NUMBER,
            (_, Some(Operator::Intrinsic(_))) => NODE + NUMBER,
            _ => NODE,
        };
        let operand = |&child: &NodeId| match self.arena[child].head {
            Head::Integer(_) => NUMBER,
            Head::Apply(_) if self.types_in(child, mode).next() == Some(self.cx.table.other) => 0,
            Head::Apply(_) => self.complexity(child, mode),
            _ if self.term(child).is_some_and(|it| it.complex.is_some()) => {
                self.complexity(child, mode)
            }
            _ if self.builtin(child) == Builtin::ConstantVector => NODE + 1,
            _ => tested(child),
        };
        self.arena.children(id).iter().map(operand).fold(own + tested(id), i64::saturating_add)
    }
}

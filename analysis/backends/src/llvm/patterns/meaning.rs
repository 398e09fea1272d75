//! What a pattern does, apart from how it is written: its names, and classes that only give types.

use records::RecordId;

use super::forest::{Head, NodeId};
use super::inference::Inference;
use super::terms::{Leaf, Operator, Role, Term};
use super::type_set::varies;

pub(super) struct Meaning<'w> {
    /// The nodes and types that it matches, and its priority. Patterns with one shape compete.
    pub(super) shape: Vec<Step<'w>>,
    /// What else it tests, and what it builds.
    pub(super) action: Vec<Step<'w>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Step<'w> {
    Priority(Option<i64>),
    /// Of one instruction of the result. The cheaper of two patterns is tried first.
    Cost {
        size: Option<i64>,
        is_expanded_later: bool,
    },
    /// Any `ComplexPattern`, as no two rule each other out.
    Complex,
    Mode(usize),
    Opcode(&'w str),
    Head(Head),
    Operands(usize),
    Type(usize),
    /// A node's predicate, or one of the pattern's `Predicates`.
    Test(RecordId),
    /// The value at this position of the source.
    Bound(usize),
}

impl<'w> Inference<'_, 'w> {
    /// `None` if the result is no instruction.
    pub(super) fn meaning(
        &self,
        source: NodeId,
        result: NodeId,
        mode: usize,
    ) -> Option<Meaning<'w>> {
        let forest = &self.forest;
        let is_instruction =
            |&id: &NodeId| matches!(self.operator(id), Some(Operator::Instruction(_)));
        Some(result).filter(is_instruction)?;
        let types =
            |id| forest.slots(id).filter_map(|it| forest.types(it)[mode]?.only()).map(Step::Type);
        let bound = |id: NodeId| {
            let name = forest[id].name?;
            forest.walk(source).position(|other| forest[other].name == Some(name))
        };

        let mut shape = vec![Step::Priority(self.record.int("AddedComplexity"))];
        let instructions =
            forest.walk(result).filter(is_instruction).filter_map(|id| self.term(id));
        shape.extend(instructions.map(|Term { record, .. }| Step::Cost {
            size: record.int("CodeSize"),
            is_expanded_later: record.flag("usesCustomInserter") == Some(true),
        }));
        let mut slots = forest.slots_under(source).chain(forest.slots_under(result));
        if slots.any(|slot| varies(forest.types(slot))) {
            shape.push(Step::Mode(mode));
        }
        let conditions =
            self.record.records("Predicates").filter(|it| it.str("CondString") != Some(""));
        let mut conditions: Vec<_> = conditions.map(|it| it.id()).collect();
        conditions.sort_unstable();
        conditions.dedup();
        let mut action: Vec<_> = conditions.into_iter().map(Step::Test).collect();

        for (position, id) in forest.walk(source).enumerate() {
            let (node, term) = (&forest[id], self.term(id));
            if !term.is_some_and(|it| {
                it.is_register_class() || (it.leaf == Leaf::Type && node.name.is_some())
            }) {
                shape.push(match term {
                    Some(Term { complex: Some(_), .. }) => Step::Complex,
                    Some(term) if let Some(opcode) = term.record.str("Opcode") => {
                        Step::Opcode(opcode)
                    }
                    _ => Step::Head(node.head),
                });
                action.push(Step::Head(node.head));
            }
            shape.extend(types(id).chain([Step::Operands(forest.children(id).len())]));
            action.extend(node.predicate.map(Step::Test));
            action.push(Step::Bound(bound(id).unwrap_or(position)));
        }
        for id in forest.walk(result) {
            action.extend(bound(id).map(Step::Bound));
            // A named `imm` makes the matched constant a target constant.
            if bound(id).is_none() || self.term(id).is_some_and(|term| term.role == Role::Immediate)
            {
                action.extend(types(id).chain([
                    Step::Head(forest[id].head),
                    Step::Operands(forest.children(id).len()),
                ]));
            }
        }
        Some(Meaning { shape, action })
    }
}

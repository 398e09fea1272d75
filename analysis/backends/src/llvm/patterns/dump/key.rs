//! A key that is equal for patterns that differ only in names, or in classes that only give types.

use records::RecordId;

use crate::llvm::patterns::type_set::varies;
use crate::llvm::patterns::{Builtin, Head, Inference, Leaf, NodeId, Term};
use crate::td;

pub(super) struct MatcherKey<'w> {
    /// The nodes and types that it matches, and its priority. Patterns with one shape compete.
    pub(super) shape: Vec<KeyPart<'w>>,
    /// What else it tests, and what it builds.
    pub(super) action: Vec<KeyPart<'w>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum KeyPart<'w> {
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
    Predicate(RecordId),
    /// The value at this position of the source.
    Bound(usize),
}

impl<'w> Inference<'_, 'w> {
    /// `None` if the result is no instruction.
    pub(super) fn matcher_key(
        &self,
        source: NodeId,
        result: NodeId,
        mode: usize,
    ) -> Option<MatcherKey<'w>> {
        let arena = &self.arena;
        let is_instruction = |&id: &NodeId| self.is_instruction(id);
        Some(result).filter(is_instruction)?;
        let types =
            |id| arena.vars(id).filter_map(|it| arena.types(it)[mode]?.only()).map(KeyPart::Type);
        let bound = |id: NodeId| {
            let name = arena[id].name?;
            arena.walk(source).position(|other| arena[other].name == Some(name))
        };

        let mut shape = vec![KeyPart::Priority(self.record.get(td::Pattern::AddedComplexity))];
        let instructions = arena.walk(result).filter(is_instruction).filter_map(|id| self.term(id));
        shape.extend(instructions.map(|Term { record, .. }| KeyPart::Cost {
            size: record.get(td::Instruction::CodeSize),
            is_expanded_later: record.get(td::Instruction::usesCustomInserter) == Some(true),
        }));
        let mut vars = arena.vars_under(source).chain(arena.vars_under(result));
        if vars.any(|var| varies(arena.types(var))) {
            shape.push(KeyPart::Mode(mode));
        }
        let conditions = self.record.records(td::Pattern::Predicates);
        let conditions = conditions.filter(|it| it.get(td::Predicate::CondString) != Some(""));
        let mut conditions: Vec<_> = conditions.map(|it| it.id()).collect();
        conditions.sort_unstable();
        conditions.dedup();
        let mut action: Vec<_> = conditions.into_iter().map(KeyPart::Predicate).collect();

        for (position, id) in arena.walk(source).enumerate() {
            let (node, term) = (&arena[id], self.term(id));
            let is_typed_name = node.name.is_some() && term.is_some_and(|it| it.leaf == Leaf::Type);
            if !is_typed_name && !term.is_some_and(Term::is_register_class) {
                shape.push(match term {
                    Some(Term { complex: Some(_), .. }) => KeyPart::Complex,
                    Some(term) if let Some(opcode) = term.record.get(td::SDNode::Opcode) => {
                        KeyPart::Opcode(opcode)
                    }
                    _ => KeyPart::Head(node.head),
                });
                action.push(KeyPart::Head(node.head));
            }
            shape.extend(types(id).chain([KeyPart::Operands(arena.children(id).len())]));
            action.extend(node.predicate.map(KeyPart::Predicate));
            action.push(KeyPart::Bound(bound(id).unwrap_or(position)));
        }
        for id in arena.walk(result) {
            action.extend(bound(id).map(KeyPart::Bound));
            // A named `imm` makes the matched constant a target constant.
            if bound(id).is_none() || self.builtin(id) == Builtin::Immediate {
                action.extend(types(id));
                action.push(KeyPart::Head(arena[id].head));
                action.push(KeyPart::Operands(arena.children(id).len()));
            }
        }
        Some(MatcherKey { shape, action })
    }
}

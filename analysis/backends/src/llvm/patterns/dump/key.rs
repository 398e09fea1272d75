//! A key that is equal for patterns that differ only in names, or in classes that only give types.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use records::RecordId;

use crate::llvm::patterns::forms::Priority;
use crate::llvm::patterns::{Builtin, Form, Head, Inference, Leaf, NodeId, Term};
use crate::td;

/// Hashed, as there is one for each of 100,000 forms.
#[derive(Clone, Copy)]
pub(super) struct MatcherKey {
    /// The nodes and types that it matches, and its priority. Patterns with one shape compete.
    pub(super) shape: u64,
    /// What else it tests, and what it builds.
    pub(super) action: u64,
}

#[derive(Hash)]
enum KeyPart<'w> {
    Priority(Priority),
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

impl Inference<'_, '_> {
    /// `None` if the result is no instruction.
    pub(super) fn matcher_key(&self, form: Form, priority: Priority) -> Option<MatcherKey> {
        let (arena, Form { source, result, mode, depends_on_mode }) = (&self.arena, form);
        Some(result).filter(|&it| self.is_instruction(it))?;
        let types =
            |id| arena.vars(id).filter_map(|it| arena.types(it)[mode]?.only()).map(KeyPart::Type);
        let bound = |id: NodeId| {
            let name = arena[id].name?;
            arena.walk(source).position(|other| arena[other].name == Some(name))
        };

        let mut shape = vec![KeyPart::Priority(priority)];
        shape.extend(depends_on_mode.then_some(KeyPart::Mode(mode)));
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
            action.extend(arena.predicates(id).iter().copied().map(KeyPart::Predicate));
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
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        Some(MatcherKey { shape: hasher.hash_one(shape), action: hasher.hash_one(action) })
    }
}

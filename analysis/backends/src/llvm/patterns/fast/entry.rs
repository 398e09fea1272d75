//! Which patterns are simple enough for FastISel, and what it files them under.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use records::{Record, RecordId};

use crate::llvm::Target;
use crate::llvm::patterns::{Builtin, Form, Inference, Leaf, NodeId, Operator, TypeSet};
use crate::{release, td};

/// One alternative of a pattern. Its parts are hashed, as each keystroke compares thousands.
pub(in crate::llvm::patterns) struct FastEntry {
    pub(super) record: RecordId,
    /// The opcode, the types, and the kinds of operands.
    pub(super) key: u64,
    /// The C++ of its predicates, if it has any.
    pub(super) condition: Option<u64>,
    pub(super) complexity: i64,
}

#[derive(Clone, Copy, Hash)]
enum OperandKind {
    Register,
    /// With the `ImmLeaf` that tests it.
    Integer(Option<RecordId>),
    Float,
}

impl<'w> Inference<'_, 'w> {
    /// `None` for a pattern that FastISel skips, and for one that we cannot be sure of.
    pub(in crate::llvm::patterns) fn fast_entry(
        &self,
        source: NodeId,
        result: NodeId,
    ) -> Option<FastEntry> {
        let arena = &self.arena;
        let is_simple = matches!(self.operator(source), Some(Operator::Node(_)))
            && arena.predicates(source).is_empty()
            && arena.vars(source).len() <= 1
            && self.is_instruction(result)
            && !arena.children(result).iter().any(|&it| self.is_instruction(it));
        is_simple.then_some(())?;
        let kinds = self.operand_kinds(source, result)?;
        let form = self.forms_of(source, result).pop().filter(|it| !it.depends_on_mode)?;
        let type_of = |id| self.types_in(id, form.mode).next().and_then(TypeSet::only);
        let operands = arena.children(source);
        let operand_type = type_of(operands.first().copied().unwrap_or(source));
        let mut typed = operands.iter().zip(&kinds);
        if typed
            .any(|(&id, kind)| matches!(kind, OperandKind::Register) && type_of(id) != operand_type)
        {
            return None;
        }
        let opcode = self.term(source)?.record.get(td::SDNode::Opcode)?;
        Some(self.entry(form, hash((opcode, kinds, operand_type, type_of(source)))))
    }

    fn entry(&self, form: Form, key: u64) -> FastEntry {
        let mut predicates =
            self.cx.records.sort_by_name(self.record.records(td::Pattern::Predicates));
        if self.cx.target.release().has(release::DROPS_REPEATED_PREDICATES) {
            predicates.dedup();
        }
        let tests = predicates.into_iter().map(|it| it.get(td::Predicate::CondString));
        let tests = Vec::from_iter(tests.filter(|&it| it != Some("")));
        let condition = (!tests.is_empty()).then(|| hash(tests));
        FastEntry {
            record: self.record.id(),
            key,
            condition,
            complexity: self.priority(form).complexity.0,
        }
    }

    /// `None` unless the node's operands go to the instruction as they are, and in order.
    fn operand_kinds(&self, source: NodeId, result: NodeId) -> Option<Vec<OperandKind>> {
        use OperandKind::*;
        let (operands, passed) = (self.arena.children(source), self.arena.children(result));
        let instruction = self.term(result)?.record;
        instruction.get(td::Instruction::FastISelShouldIgnore).filter(|&ignores| !ignores)?;
        let is_extraction = instruction.given_name() == "EXTRACT_SUBREG";
        let output = match is_extraction {
            true => self.leaf(*passed.get(1)?).map(|_| None)?,
            false => Some(class_of(self.instruction(instruction).ok()?.operands.first()?.record)?),
        };
        if let Some(constant) = self.constant_kind(source) {
            return Some(vec![constant]);
        }
        let names = |ids: &[NodeId]| Vec::from_iter(ids.iter().map(|&id| self.arena[id].name));
        let passed = if is_extraction { passed.get(..operands.len())? } else { passed };
        (operands.len() <= 2 && names(operands) == names(passed)).then_some(())?;

        let mut first_class = None;
        let kinds = operands.iter().map(|&id| {
            self.constant_kind(id).or_else(|| {
                let leaf = self.leaf(id).filter(|_| self.arena.predicates(id).is_empty())?;
                let class = if leaf.leaf == Leaf::Type { output } else { class_of(leaf.record) }?;
                includes(self.cx.target, *first_class.get_or_insert(class), class)
                    .then_some(Register)
            })
        });
        let kinds: Vec<_> = kinds.collect::<Option<_>>()?;
        matches!(kinds[..], [] | [_] | [Register, Register | Integer(_)]).then_some(kinds)
    }

    fn constant_kind(&self, id: NodeId) -> Option<OperandKind> {
        self.operator(id)?;
        match (self.builtin(id), self.arena.predicates(id)) {
            (Builtin::Immediate, []) => Some(OperandKind::Integer(None)),
            (Builtin::Immediate, &[test]) => {
                let fragment = self.cx.records.record(test);
                let is_plain = !fragment.get(td::PatFrags::ImmediateCode)?.is_empty()
                    && fragment.get(td::PatFrags::PredicateCodeUsesOperands) != Some(true)
                    && fragment.get(td::ImmLeaf::FastIselShouldIgnore) != Some(true);
                is_plain.then_some(OperandKind::Integer(Some(test)))
            }
            (_, []) if self.term(id)?.record.given_name() == "fpimm" => Some(OperandKind::Float),
            _ => None,
        }
    }
}

/// The `RegisterClass` that an operand's type is, or wraps.
fn class_of(operand: Record<'_>) -> Option<Record<'_>> {
    let class =
        operand.get(td::RegisterOperand::RegClass).filter(|_| operand.is_a(td::RegisterOperand));
    Some(class.unwrap_or(operand)).filter(|it| it.is_a(td::RegisterClass))
}

/// Whether `inner` is surely a subclass of `outer`.
fn includes<'w>(target: &Target<'w>, outer: Record<'w>, inner: Record<'w>) -> bool {
    fn subclasses(target: &Target<'_>, outer: Record<'_>) -> Vec<RecordId> {
        let registers = target.registers();
        let Some(outer) = registers.class(outer) else { return Vec::new() };
        let classes = registers.classes().iter().filter(|class| {
            class.sizes == outer.sizes && class.members.iter().all(|&it| outer.contains(it))
        });
        classes.map(|it| it.record.id()).collect()
    }
    outer == inner || target.stable(outer, subclasses).contains(&inner.id())
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

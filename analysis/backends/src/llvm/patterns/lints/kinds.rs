//! Registers, constants and target constants have the same types, so inference cannot tell them
//! apart.

use records::{Finding, Fix};

use crate::llvm::patterns::PatternLint::{ImmForImmarg, WrongOperandKind};
use crate::llvm::patterns::arena::{Named, node_named};
use crate::llvm::patterns::terms::OperandKind::{self, Immediate, Register};
use crate::llvm::patterns::{Builtin, Head, Inference, Leaf, NodeId, Operator};
use crate::td;

impl Inference<'_, '_> {
    /// An intrinsic's `ImmArg` reaches selection as a target constant.
    pub(super) fn unmatched_immediate(&self, source: NodeId) -> Option<Finding> {
        self.arena.walk(source).find_map(|id| {
            let Some(Operator::Intrinsic(intrinsic)) = self.operator(id) else { return None };
            let (position, child) = intrinsic.immediates.iter().find_map(|&position| {
                let child = *self.arena.children(id).get(position)?;
                let is_wrong = self.builtin(child) == Builtin::Immediate || self.is_register(child);
                is_wrong.then_some((position, child))
            })?;
            let (record, written) = (intrinsic.record, self.written_head(child));
            let problem = match self.is_register(child) {
                true => "takes it for a register",
                false => "never matches it",
            };
            let message = format!(
                "argument {position} of `{record}` is an `ImmArg`, so it is a target constant, and \
                 `{written}` {problem}; use `timm` or a `TImmLeaf`"
            );
            let properties = record.place().field(td::Intrinsic::IntrProperties);
            let finding = self.error(ImmForImmarg, child, message);
            let fixes = Fix::renames("imm", (written == "imm").then_some("timm"));
            Some(finding.with_note(properties, "the `ImmArg` is declared here").with_fixes(fixes))
        })
    }

    /// A constant in a register operand of an instruction, or a register in an immediate one.
    pub(super) fn wrong_kind(&self, source: NodeId, result: NodeId) -> Option<Finding> {
        let named = self.arena.walk(source).filter_map(|id| Some((self.arena[id].name?, id)));
        let bound = &Named::from_iter(named);
        self.arena.walk(result).find_map(|id| {
            let Some(Operator::Instruction(signature)) = self.operator(id) else { return None };
            let instruction = self.instruction(self.term(id)?.record).ok()?;
            let wanted = self.wanted_inputs(id, instruction, signature).ok()?;
            wanted.into_iter().zip(self.arena.children(id)).find_map(|((index, ty), &child)| {
                // A predicate operand often declares all its parts as immediates, even its flags.
                let is_part = ty.record != instruction.operands[index].record;
                let holds_flags = is_part && self.is_bare(child, Leaf::Register);
                let wanted = ty.operand_kind.filter(|_| !holds_flags)?;
                let (given, wanted) = match self.kind_of(child, bound).filter(|&it| it != wanted)? {
                    Register => ("a register", "an immediate"),
                    Immediate => ("an immediate", "a register"),
                };
                let (record, name) = (instruction.record, instruction.operands[index].name);
                let message = format!(
                    "{} is {given}, but `{record}` takes {wanted} for `${name}`, so the selected \
                     instruction is malformed",
                    self.subject(child),
                );
                let note = format!("`${name}` is declared here, with `{}`", ty.record);
                let finding = Finding::new(WrongOperandKind, self.token(child), message);
                Some(finding.with_note(instruction.place_of(index), note))
            })
        })
    }

    /// What a value of the result becomes. `None` if C++ decides, or it could be either.
    fn kind_of(&self, id: NodeId, bound: &Named<'_>) -> Option<OperandKind> {
        let Some(name) = self.arena[id].name else {
            let is_number = matches!(self.arena[id].head, Head::Integer(_));
            let is_register = self.is_instruction(id) || self.is_bare(id, Leaf::Register);
            return is_number.then_some(Immediate).or(is_register.then_some(Register));
        };
        let matched = node_named(bound, name)?;
        if self.is_register(matched) {
            return Some(Register);
        }
        // A plain constant stays one only if the result says so. If not, it goes into a register.
        let is_constant = self.is_target_constant(matched)
            || self.builtin(matched) == Builtin::Immediate
                && (self.builtin(id) == Builtin::Immediate || self.is_target_constant(id));
        is_constant.then_some(Immediate)
    }

    fn is_register(&self, id: NodeId) -> bool {
        self.leaf(id).is_some_and(|leaf| leaf.operand_kind == Some(Register))
    }

    fn is_target_constant(&self, id: NodeId) -> bool {
        self.term(id).is_some_and(|term| term.record.given_name() == "timm")
    }
}

//! The type constraints of an instruction in a result: which value goes to which operand.

use records::Record;
use records::wording::count;
use smallvec::SmallVec;

use super::PatternCode::*;
use super::operators::Signature;
use super::{
    Builtin, Constraint, Fallible, InferError, Inference, Leaf, NodeId, Reason, Term, TypeRule,
    TypeVar,
};
use crate::llvm::operands::{Instruction, Operand};
use crate::td;

impl<'s, 'w> Inference<'s, 'w> {
    pub(super) fn add_instruction_rules(
        &mut self,
        id: NodeId,
        term: &'s Term<'w>,
        signature: &'s Signature,
    ) -> Fallible {
        let instruction = self.instruction(term.record)?;
        let outputs = &instruction.operands[..instruction.output_count.min(signature.first_input)];
        let mut results = self.arena.vars(id);
        for ((index, output), var) in outputs.iter().enumerate().zip(&mut results) {
            self.generated.extend(self.operand_rule(
                id,
                index,
                self.usable(output.record)?,
                || Ok(var),
            )?);
        }
        if let Some((types, var)) = signature.implicit_result.as_ref().zip(results.next()) {
            self.generated.push(Constraint::Is(types).on(var, id, Reason::ImplicitResult));
        }
        match (term.builtin, self.arena.children(id).first()) {
            (Builtin::InsertSubregister, Some(&whole)) => {
                let (result, whole) = (self.value(id)?, self.value(whole)?);
                let reason = Reason::InsertSubregister;
                self.generated.push(Constraint::Same.between([result, whole], id, reason));
            }
            (Builtin::RegisterSequence, _) => self.check_register_sequence(id)?,
            _ => {}
        }

        let wanted = self.wanted_inputs(id, instruction, signature)?;
        for (position, &(index, piece)) in wanted.iter().enumerate() {
            let Some(&child) = self.arena.children(id).get(position) else {
                return Err(self.wrong_instruction_count(id, instruction, signature));
            };
            self.generated.extend(self.operand_rule(id, index, piece, || self.value(child))?);
        }
        if wanted.len() < self.arena.children(id).len() && !instruction.is_variadic {
            return Err(self.wrong_instruction_count(id, instruction, signature));
        }
        Ok(())
    }

    /// What each child of a node must fill: an operand's index, with its type or that of a part.
    pub(super) fn wanted_inputs(
        &self,
        id: NodeId,
        instruction: &'s Instruction<'w>,
        signature: &Signature,
    ) -> Fallible<SmallVec<[(usize, &'s Term<'w>); 12]>> {
        let mut wanted = SmallVec::new();
        for index in self.inputs(instruction, signature)? {
            let operand = &instruction.operands[index];
            let whole = self.cx.term(operand.record.id());
            // One child fills all the parts of an operand, or each part takes its own.
            match self.arena.children(id).get(wanted.len()) {
                None if whole.has_default => {}
                Some(&child) if self.parts_filled(child) < whole.parts => {
                    for part in &operand.parts {
                        wanted.push((index, self.usable(part.record)?));
                    }
                }
                _ => wanted.push((index, whole)),
            }
        }
        Ok(wanted)
    }

    fn operand_rule(
        &self,
        id: NodeId,
        index: usize,
        operand: &'s Term<'w>,
        var: impl Fn() -> Fallible<TypeVar>,
    ) -> Fallible<Option<TypeRule<'s>>> {
        self.require_registers(id, operand)?;
        let Some(types) = &operand.operand_types else { return Ok(None) };
        let reason = Reason::Operand(index as u32, operand.record.id());
        Ok(Some(Constraint::Is(types).on(var()?, id, reason)))
    }

    pub(super) fn instruction(&self, record: Record<'w>) -> Fallible<&'s Instruction<'w>> {
        self.cx.target.instructions().get(record).ok_or(InferError::Inherited)
    }

    /// The operands that a dag can supply. Those with a default count only at the end of the list.
    pub(super) fn inputs(
        &self,
        instruction: &'s Instruction<'w>,
        signature: &Signature,
    ) -> Fallible<impl Iterator<Item = usize> + use<'s, 'w>> {
        let (cx, inputs) = (self.cx, signature.first_input..instruction.operands.len());
        let term = move |index: usize| cx.term(instruction.operands[index].record.id());
        if !inputs.clone().all(|index| term(index).is_usable) {
            return Err(InferError::Inherited);
        }
        let last_required = inputs.clone().rfind(|&index| !term(index).has_default);
        Ok(inputs.filter(move |&index| Some(index) > last_required || !term(index).has_default))
    }

    /// How many machine operands a value becomes.
    pub(super) fn parts_filled(&self, id: NodeId) -> usize {
        match self.term(id) {
            Some(Term { complex: Some(complex), .. }) => complex.parts,
            _ => self.leaf(id).map_or(1, |leaf| leaf.parts.max(1)),
        }
    }

    fn wrong_instruction_count(
        &mut self,
        id: NodeId,
        instruction: &'s Instruction<'w>,
        signature: &Signature,
    ) -> InferError {
        let Ok(inputs) = self.inputs(instruction, signature) else { return InferError::Inherited };
        let (record, children) = (instruction.record, self.arena.children(id));
        let (mut names, mut least, mut most) = (Vec::new(), 0, 0);
        for operand in inputs.map(|index| &instruction.operands[index]) {
            let (whole, next) = (self.cx.term(operand.record.id()), children.get(most));
            let is_split = next.map_or(1, |&child| self.parts_filled(child)) < whole.parts;
            if let Some(&child) = next.filter(|_| is_split && self.arena[id].is_implied()) {
                return self.parts_left_empty(child, operand);
            }
            most += if is_split { whole.parts } else { 1 };
            least = if whole.has_default { least } else { most };
            let optional = if whole.has_default { "optionally " } else { "" };
            let parts =
                if is_split { format!("the {} parts of ", whole.parts) } else { String::new() };
            names.push(format!("{optional}{parts}`${}`", operand.name));
        }
        let most = if instruction.is_variadic { usize::MAX } else { most };
        let message = self.count_message(id, least..=most, &names);
        self.wrong_count(id, record.place().field(td::Instruction::InOperandList), message)
    }

    /// In an instruction's own pattern, one value must fill the whole operand of its name.
    fn parts_left_empty(&mut self, value: NodeId, operand: &Operand<'w>) -> InferError {
        let Operand { record, name, parts, .. } = operand;
        let message = format!(
            "`{record}:${name}` has {}, but {} fills {}; match it with a `ComplexPattern` that \
             fills all",
            count(parts.len(), "part"),
            self.spelling(value),
            self.parts_filled(value),
        );
        let parts = record.place().field(td::Operand::MIOperandInfo);
        self.add_cause(*record, parts.clone());
        if let Some(Term { complex: Some(_), record, .. }) = self.term(value) {
            self.add_cause(*record, record.place().field(td::ComplexPattern::NumOperands));
        }
        let finding = self.error(PatternOperandCount, value, message);
        finding.with_note(parts, format!("the parts of `{record}`")).into()
    }

    fn check_register_sequence(&self, id: NodeId) -> Fallible {
        let children = self.arena.children(id);
        let is = |child: NodeId, leaf: Leaf| self.term(child).is_some_and(|term| term.leaf == leaf);
        let mut indices = children.iter().copied().skip(2).step_by(2);
        let (at, found) = match children {
            &[class, ..] if !is(class, Leaf::Class) => {
                (class, format!("{} is no register class", self.spelling(class)))
            }
            _ if let Some(index) = indices.find(|&index| !is(index, Leaf::SubregisterIndex)) => {
                (index, format!("{} is no subregister index", self.spelling(index)))
            }
            [] | [_] => (id, "this one has no value".to_owned()),
            &[.., last] if children.len().is_multiple_of(2) => {
                (last, format!("{} has no index after it", self.spelling(last)))
            }
            _ => return Ok(()),
        };
        let message = format!(
            "`REG_SEQUENCE` takes a register class, then each value with its subregister index, \
             but {found}"
        );
        self.fail(InvalidRegSequence, at, message)
    }
}

//! Results from LLVM 22 on, in which the parts of an operand stand in a dag of their own.

use records::{Dag, Record, Value};

use super::{Argument, Content, Fit, Mismatch, ResultReader, class_of, is_zero_register};
use crate::{Checked, td};

impl<'w> ResultReader<'_, 'w> {
    pub(super) fn fill_nested(&mut self, argument: Argument<'w>) -> Checked<()> {
        let has_parts =
            !self.alias.instruction.operands[argument.destination.operand].parts.is_empty();
        match argument.value {
            Value::Dag(parts) if has_parts => self.fill_parts(argument, parts),
            Value::Record(given) if given.is_a(td::Operand) => self.fill_leaf(argument),
            _ if has_parts => Err(self.mismatch(argument, Mismatch::Kind)),
            _ => self.fill_leaf(argument),
        }
    }

    fn fill_parts(&mut self, outer: Argument<'w>, parts: Dag<'w>) -> Checked<()> {
        let operand = &self.alias.instruction.operands[outer.destination.operand];
        if parts.operator().as_record() != Some(operand.record) {
            return Err(self.wrong_operator(outer, parts).into());
        }
        if parts.len() != operand.parts.len() {
            return Err(self.wrong_part_count(outer, parts).into());
        }
        parts.arguments().enumerate().try_for_each(|(part, given)| {
            let argument = Argument::new(given, outer.position, outer.destination)?;
            self.fill_leaf(Argument { inner: Some(part), ..argument.at_part(part) })
        })
    }

    fn fill_leaf(&mut self, argument: Argument<'w>) -> Checked<()> {
        let content = self.nested_content(argument, self.alias.type_of(argument.destination));
        let content = content.map_err(|why| self.mismatch(argument, why))?;
        match (&content, argument.name) {
            (Content::Parsed { .. }, None) => return Err(self.alias.missing_name(argument).into()),
            (Content::Number(_) | Content::Register, Some(_)) => {
                return Err(self.needless_name(argument).into());
            }
            _ => self.add(argument, content),
        }
        Ok(())
    }

    fn nested_content(&self, argument: Argument<'w>, wanted: Record<'w>) -> Fit<'w> {
        match (argument.value, class_of(wanted)) {
            (Value::Record(given), Some(class)) => self.register_content(argument, given, class),
            _ if !wanted.is_a(td::Operand) => Err(Mismatch::Kind),
            (Value::Record(given), _) if given.is_a(td::Operand) => Ok(argument.parsed_as(given)),
            (Value::Bits(bits), _) => bits.as_int().map(Content::Number).ok_or(Mismatch::OpenBits),
            (value, _) => value.as_int().map(Content::Number).ok_or(Mismatch::Kind),
        }
    }

    fn register_content(
        &self,
        argument: Argument<'w>,
        given: Record<'w>,
        wanted: Record<'w>,
    ) -> Fit<'w> {
        let class = class_of(given);
        let content = match class {
            _ if given.is_a(td::RegisterByHwMode) => return Ok(Content::RegisterByMode),
            Some(class) if class.is_a(td::RegClassByHwMode) => return Ok(argument.parsed_as(given)),
            None if is_zero_register(given) => return Ok(Content::Register),
            None if !given.is_a(td::Register) => return Err(Mismatch::Kind),
            Some(_) => argument.parsed_as(given),
            None => Content::Register,
        };
        match (wanted.is_a(td::RegClassByHwMode), class) {
            (true, _) => return Err(Mismatch::DependsOnMode(wanted)),
            (false, Some(class)) => self.subclass_fits(class, wanted)?,
            (false, None) => self.register_fits(given, wanted)?,
        }
        Ok(content)
    }
}

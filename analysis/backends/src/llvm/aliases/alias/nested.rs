//! Results from LLVM 22 on, in which the parts of an operand stand in a dag of their own.

use records::{Dag, Record, Value};

use super::{Argument, Content, Destination, Misfit, Reader, class_of, is_zero_register};
use crate::{Checked, Version};

impl<'w> Reader<'_, 'w> {
    pub(super) fn fill_nested(
        &mut self,
        whole: Destination,
        argument: Argument<'w>,
    ) -> Checked<()> {
        let has_parts = !self.alias.instruction.operands[whole.operand].parts.is_empty();
        match argument.value {
            Value::Dag(parts) if has_parts => self.fill_parts(whole, argument, parts),
            Value::Record(given) if given.is_a("Operand") => self.fill_leaf(whole, argument),
            _ if has_parts => Err(self.mismatch(argument, whole, Misfit::Kind)),
            _ => self.fill_leaf(whole, argument),
        }
    }

    fn fill_parts(
        &mut self,
        whole: Destination,
        outer: Argument<'w>,
        parts: Dag<'w>,
    ) -> Checked<()> {
        let operand = &self.alias.instruction.operands[whole.operand];
        if parts.operator().as_record() != Some(operand.record) {
            return Err(self.wrong_operator(outer, whole, parts).into());
        }
        if parts.len() != operand.parts.len() {
            return Err(self.wrong_part_count(outer, whole, parts).into());
        }
        parts.arguments().enumerate().try_for_each(|(part, given)| {
            let argument = Argument { inner: Some(part), ..Argument::new(given, outer.position)? };
            self.fill_leaf(Destination { part: Some(part), ..whole }, argument)
        })
    }

    fn fill_leaf(&mut self, destination: Destination, argument: Argument<'w>) -> Checked<()> {
        let content = self.nested_content(argument, self.alias.type_of(destination));
        let content = content.map_err(|misfit| self.mismatch(argument, destination, misfit))?;
        match (matches!(content, Content::Parsed { .. }), argument.name) {
            (true, None) => return Err(self.alias.missing_name(argument, destination).into()),
            (false, Some(_)) => return Err(self.needless_name(argument).into()),
            _ => self.add(destination, argument, content),
        }
        Ok(())
    }

    fn nested_content(
        &self,
        argument: Argument<'w>,
        wanted: Record<'w>,
    ) -> Result<Content<'w>, Misfit<'w>> {
        match (argument.value, class_of(wanted)) {
            (Value::Record(given), Some(class)) => self.register_content(argument, given, class),
            _ if !wanted.is_a("Operand") => Err(Misfit::Kind),
            (Value::Record(given), _) if given.is_a("Operand") => Ok(argument.parsed_as(given)),
            (Value::Bits(_), _) => {
                argument.value.as_int().map(Content::Number).ok_or(Misfit::OpenBits)
            }
            (value, _) => value.as_int().map(Content::Number).ok_or(Misfit::Kind),
        }
    }

    fn register_content(
        &self,
        argument: Argument<'w>,
        given: Record<'w>,
        wanted: Record<'w>,
    ) -> Result<Content<'w>, Misfit<'w>> {
        let class = class_of(given);
        let content = match class {
            Some(class) if class.is_a("RegClassByHwMode") => return Ok(argument.parsed_as(given)),
            None if is_zero_register(given) || given.is_a("RegisterByHwMode") => {
                return Ok(Content::Register);
            }
            None if !given.is_a("Register") => return Err(Misfit::Kind),
            Some(_) => argument.parsed_as(given),
            None => Content::Register,
        };
        match (wanted.is_a("RegClassByHwMode"), class) {
            (true, _) if self.target.version() > Version::Llvm22 => {}
            (true, _) => return Err(Misfit::DependsOnMode(wanted)),
            (false, Some(class)) => self.subclass_fits(class, wanted)?,
            (false, None) => self.register_fits(given, wanted)?,
        }
        Ok(content)
    }
}

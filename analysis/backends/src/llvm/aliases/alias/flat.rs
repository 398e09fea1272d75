//! Results up to LLVM 21, in which the parts of an operand follow each other like operands.

use records::{Record, Value};

use super::{Argument, Content, Destination, Misfit, Reader, class_of, is_zero_register};
use crate::Checked;
use crate::llvm::aliases::is_parsed_in_parts;

impl<'w> Reader<'_, 'w> {
    pub(super) fn fill_flat(&mut self, whole: Destination, first: Argument<'w>) -> Checked<()> {
        let operand = &self.alias.instruction.operands[whole.operand];
        let part_count = operand.parts.len();
        let fills_the_whole = || {
            first.value.as_record().is_some() && self.flat_content(first, operand.record).is_ok()
        };
        if part_count > 1 && !fills_the_whole() {
            (0..part_count).try_for_each(|part| {
                let destination = Destination { part: Some(part), ..whole };
                let argument = if part == 0 { first } else { self.take(destination)? };
                self.fill_one(destination, argument)
            })
        } else if is_parsed_in_parts(operand) {
            self.fill_with_dotted_names(whole, first)
        } else {
            self.fill_one(whole, first)
        }
    }

    fn fill_one(&mut self, destination: Destination, argument: Argument<'w>) -> Checked<()> {
        let wanted = self.alias.type_of(destination);
        let content = self.flat_content(argument, wanted);
        let content = content.map_err(|misfit| self.mismatch(argument, destination, misfit))?;
        match (argument.value, argument.name) {
            (Value::Record(given), None) if given == wanted => {
                return Err(self.alias.missing_name(argument, destination).into());
            }
            (Value::Record(given), Some(_)) if given.is_a("Register") => {
                return Err(self.needless_name(argument).into());
            }
            (Value::Int(_), Some(_)) => return Err(self.needless_name(argument).into()),
            _ => self.add(destination, argument, content),
        }
        Ok(())
    }

    /// `mem:$a` stands for `$a.base` and `$a.offset`.
    fn fill_with_dotted_names(
        &mut self,
        whole: Destination,
        argument: Argument<'w>,
    ) -> Checked<()> {
        let Some(name) = argument.name else {
            return Err(match argument.value.as_record() {
                Some(given) if given.is_a("Operand") => {
                    self.alias.missing_name(argument, whole).into()
                }
                _ => self.mismatch(argument, whole, Misfit::TakenForTheWhole),
            });
        };
        for (index, part) in self.alias.instruction.operands[whole.operand].parts.iter().enumerate()
        {
            let destination = Destination { part: Some(index), ..whole };
            let own =
                part.declared_name.ok_or_else(|| self.unnamed_part(argument, whole, index))?;
            let content = Content::Parsed { name: format!("{name}.{own}").into(), ty: part.record };
            self.add(destination, argument, content);
        }
        Ok(())
    }

    fn flat_content(
        &self,
        argument: Argument<'w>,
        wanted: Record<'w>,
    ) -> Result<Content<'w>, Misfit<'w>> {
        let given = match argument.value {
            Value::Record(given) => given,
            Value::Int(_) | Value::Bits(_) if wanted.is_a("Operand") => {
                return argument.value.as_int().map(Content::Number).ok_or(Misfit::OpenBits);
            }
            Value::Bit(_) if wanted.is_a("Operand") => return Err(Misfit::SingleBit),
            _ => return Err(Misfit::Kind),
        };
        if given == wanted {
            Ok(argument.parsed_as(given))
        } else if let Some(class) = class_of(given) {
            self.subclass_fits(class, class_of(wanted).ok_or(Misfit::Kind)?)?;
            Ok(argument.parsed_as(given))
        } else if given.is_a("Register") {
            let class = class_of(wanted).or_else(|| optionally_defined_class(wanted));
            self.register_fits(given, class.ok_or(Misfit::Kind)?)?;
            Ok(Content::Register)
        } else if is_zero_register(given) {
            Ok(Content::Register)
        } else if !(given.is_a("Operand") && wanted.is_a("Operand")) {
            Err(Misfit::Kind)
        } else if given.value_id("Type") == wanted.value_id("Type") {
            Ok(argument.parsed_as(given))
        } else {
            Err(Misfit::ValueType { given, wanted })
        }
    }
}

fn optionally_defined_class(operand: Record<'_>) -> Option<Record<'_>> {
    let class = operand.dag("MIOperandInfo")?.argument(0)?.value.as_record()?;
    (operand.is_a("OptionalDefOperand") && class.is_a("RegisterClass")).then_some(class)
}

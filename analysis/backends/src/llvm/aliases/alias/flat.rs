//! Results up to LLVM 21, in which the parts of an operand follow each other like operands.

use records::{Record, Value};

use super::{Argument, Content, Fit, Mismatch, ResultReader, class_of, is_zero_register};
use crate::llvm::aliases::is_parsed_in_parts;
use crate::{Checked, td};

impl<'w> ResultReader<'_, 'w> {
    pub(super) fn fill_flat(&mut self, first: Argument<'w>) -> Checked<()> {
        let operand = &self.alias.instruction.operands[first.destination.operand];
        let part_count = operand.parts.len();
        let fills_the_whole = || {
            first.value.as_record().is_some() && self.flat_content(first, operand.record).is_ok()
        };
        if part_count > 1 && !fills_the_whole() {
            self.fill_one(first.at_part(0))?;
            (1..part_count).try_for_each(|part| {
                let argument = self.take(first.at_part(part).destination)?;
                self.fill_one(argument)
            })
        } else if is_parsed_in_parts(operand) {
            self.fill_with_dotted_names(first)
        } else {
            self.fill_one(first)
        }
    }

    fn fill_one(&mut self, argument: Argument<'w>) -> Checked<()> {
        let wanted = self.alias.type_of(argument.destination);
        let content = self.flat_content(argument, wanted);
        let content = content.map_err(|why| self.mismatch(argument, why))?;
        let is_fixed = matches!(argument.value, Value::Int(_))
            || argument.value.as_record().is_some_and(|given| given.is_a(td::Register));
        match (argument.value, argument.name) {
            (Value::Record(given), None) if given == wanted => {
                return Err(self.alias.missing_name(argument).into());
            }
            (_, Some(_)) if is_fixed => return Err(self.needless_name(argument).into()),
            _ => self.add(argument, content),
        }
        Ok(())
    }

    /// `mem:$a` stands for `$a.base` and `$a.offset`.
    fn fill_with_dotted_names(&mut self, argument: Argument<'w>) -> Checked<()> {
        let Some(name) = argument.name else {
            return Err(match argument.value.as_record() {
                Some(given) if given.is_a(td::Operand) => self.alias.missing_name(argument).into(),
                _ => self.mismatch(argument, Mismatch::TakenForTheWhole),
            });
        };
        let parts = &self.alias.instruction.operands[argument.destination.operand].parts;
        for (index, part) in parts.iter().enumerate() {
            let own = part.declared_name.ok_or_else(|| self.unnamed_part(argument, index))?;
            let content = Content::Parsed { name: format!("{name}.{own}").into(), ty: part.record };
            self.add(argument.at_part(index), content);
        }
        Ok(())
    }

    fn flat_content(&self, argument: Argument<'w>, wanted: Record<'w>) -> Fit<'w> {
        let given = match argument.value {
            Value::Record(given) => given,
            Value::Int(_) | Value::Bits(_) if wanted.is_a(td::Operand) => {
                return argument.value.as_int().map(Content::Number).ok_or(Mismatch::OpenBits);
            }
            Value::Bit(_) if wanted.is_a(td::Operand) => return Err(Mismatch::SingleBit),
            _ => return Err(Mismatch::Kind),
        };
        if given == wanted {
            Ok(argument.parsed_as(given))
        } else if let Some(class) = class_of(given) {
            self.subclass_fits(class, class_of(wanted).ok_or(Mismatch::Kind)?)?;
            Ok(argument.parsed_as(given))
        } else if given.is_a(td::Register) {
            let class = class_of(wanted).or_else(|| optionally_defined_class(wanted));
            self.register_fits(given, class.ok_or(Mismatch::Kind)?)?;
            Ok(Content::Register)
        } else if is_zero_register(given) {
            Ok(Content::Register)
        } else if !(given.is_a(td::Operand) && wanted.is_a(td::Operand)) {
            Err(Mismatch::Kind)
        } else if given.value_id(td::Operand::Type) == wanted.value_id(td::Operand::Type) {
            Ok(argument.parsed_as(given))
        } else {
            Err(Mismatch::ValueType(given, wanted))
        }
    }
}

fn optionally_defined_class(operand: Record<'_>) -> Option<Record<'_>> {
    let class = operand.get(td::Operand::MIOperandInfo)?.argument(0)?.value.as_record()?;
    (operand.is_a(td::OptionalDefOperand) && class.is_a(td::RegisterClass)).then_some(class)
}

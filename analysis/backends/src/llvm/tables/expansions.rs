//! `PseudoInstExpansion`, which lowers a pseudo to one real instruction.

use records::{Dag, DagArgument, Finding, Place, Record, Value, wording};

use super::{faults, require_values};
use crate::llvm::Target;
use crate::llvm::operands::{Instruction, Operand};
use crate::llvm::tables::TableCode;
use crate::{Checked, ReadError, Version, error_free};

pub(super) fn check(cx: &Target<'_>) -> Vec<Finding> {
    let pseudos = cx.records.error_free_members("PseudoInstExpansion").into_iter();
    let pseudos = pseudos.filter_map(|record| cx.instructions().get(record));
    faults(pseudos.map(|pseudo| check_expansion(cx, pseudo)))
}

fn check_expansion<'w>(cx: &Target<'w>, pseudo: &Instruction<'w>) -> Checked<()> {
    require_values(pseudo.record, &["ResultInst"])?;
    let dag = pseudo.record.dag("ResultInst").ok_or(ReadError::Inherited)?;
    let place = pseudo.record.place().field("ResultInst");
    let real = real_instruction(cx, pseudo.record, dag.operator(), place.operator())?;
    if dag.len() != real.operands.len() {
        let operands = real.operands.iter().map(|operand| format!("${}", operand.name));
        let message = format!(
            "`{}` has {}, but the expansion of `{}` gives it {}",
            real.record,
            wording::counted_list(operands, "operand"),
            pseudo.record,
            dag.len(),
        );
        let finding = Finding::new(TableCode::ExpansionOperandCount, place, message);
        return Err(finding.with_note(real.record.place(), "it is defined here").into());
    }
    let expansion = Expansion { pseudo, real, version: cx.version() };
    dag.arguments().enumerate().try_for_each(|(index, argument)| {
        let operand = &real.operands[index];
        match argument.value {
            Value::Dag(parts) => expansion.check_parts(parts, operand, place.argument(index)),
            _ => {
                let wanted = Wanted { operand, ty: operand.record, slots: operand.slot_count() };
                expansion.check_argument(argument, wanted, &place, index)
            }
        }
    })
}

fn real_instruction<'c, 'w>(
    cx: &'c Target<'w>,
    pseudo: Record<'w>,
    operator: Value<'w>,
    place: Place,
) -> Checked<&'c Instruction<'w>> {
    let problem = match operator.as_record().map(error_free).transpose()? {
        Some(record) if record.is_a("Instruction") => {
            let real = cx.instructions().get(record).ok_or(ReadError::Inherited)?;
            match ["isPseudo", "isCodeGenOnly"].into_iter().find(|f| record.flag(f) == Some(true)) {
                Some(flag) => format!("has `{flag}` set; expected a real instruction"),
                None => return Ok(real),
            }
        }
        _ => "is not an instruction".to_owned(),
    };
    let message = format!("`{pseudo}` cannot expand to `{operator}`, which {problem}");
    Err(Finding::new(TableCode::InvalidExpansionResult, place, message).into())
}

struct Expansion<'a, 'w> {
    pseudo: &'a Instruction<'w>,
    real: &'a Instruction<'w>,
    version: Version,
}

/// An operand of the real instruction, or one of its parts.
#[derive(Clone, Copy)]
struct Wanted<'a, 'w> {
    operand: &'a Operand<'w>,
    ty: Record<'w>,
    slots: usize,
}

impl<'w> Expansion<'_, 'w> {
    fn check_parts(&self, parts: Dag<'w>, operand: &Operand<'w>, place: Place) -> Checked<()> {
        // The older backends flatten a nested dag without comparing it with anything.
        if self.version < Version::Llvm21 {
            return Ok(());
        }
        if operand.parts.is_empty() || parts.len() != operand.parts.len() {
            let problem = match operand.parts.len() {
                0 => "no parts; write its value without parentheses".to_owned(),
                count => format!("{}, not {}", wording::count(count, "part"), parts.len()),
            };
            let message =
                format!("operand `${}` of `{}` has {problem}", operand.name, self.real.record);
            return Err(Finding::new(TableCode::ExpansionOperandCount, place, message).into());
        }
        parts.arguments().zip(&operand.parts).enumerate().try_for_each(|(index, (given, part))| {
            self.check_argument(given, Wanted { operand, ty: part.record, slots: 1 }, &place, index)
        })
    }

    fn check_argument(
        &self,
        argument: DagArgument<'w>,
        wanted: Wanted<'_, 'w>,
        dag: &Place,
        index: usize,
    ) -> Checked<()> {
        let given = match argument.value {
            Value::Int(_) => return Ok(()),
            Value::Bits(_) if argument.value.as_int().is_some() => return Ok(()),
            Value::Record(record) => error_free(record)?,
            _ => return Err(self.unreadable(argument, wanted, dag.named_argument(index)).into()),
        };
        if given.is_a("Register")
            || given.is_a("RegisterByHwMode")
            || given.given_name() == "zero_reg"
        {
            return Ok(());
        }
        if given != wanted.ty {
            let message = format!(
                "`{}` takes `{}` for `${}`, but the expansion of `{}` gives it `{given}`",
                self.real.record, wanted.ty, wanted.operand.name, self.pseudo.record,
            );
            let finding =
                Finding::new(TableCode::ExpansionOperandMismatch, dag.argument(index), message);
            let declared = self.real.operand_named(wanted.operand.name).unwrap_or_default();
            return Err(finding
                .with_note(self.real.place_of(declared), "it is declared here")
                .into());
        }
        let Some(source) = argument.name.and_then(|name| self.pseudo.operand_named(name)) else {
            return Err(self.unknown_operand(argument, dag, index).into());
        };
        let source = &self.pseudo.operands[source];
        if self.version >= Version::Llvm21 && source.slot_count() != wanted.slots {
            let message = format!(
                "`${}` of `{}` is a `{}` and has {}, but `{given}` has {}",
                source.name,
                self.pseudo.record,
                source.record,
                wording::count(source.slot_count(), "part"),
                wanted.slots,
            );
            let place = dag.named_argument(index);
            return Err(Finding::new(TableCode::ExpansionOperandMismatch, place, message).into());
        }
        Ok(())
    }

    fn unreadable(&self, given: DagArgument<'w>, wanted: Wanted<'_, 'w>, place: Place) -> Finding {
        // From LLVM 21 on, a release build takes whatever it finds in memory for an immediate.
        let is_passed = match given.value {
            Value::Unset | Value::Bits(_) => self.version >= Version::Llvm21,
            Value::Str(_) | Value::Dag(_) => self.version >= Version::Llvm22,
            _ => false,
        };
        let code =
            if is_passed { TableCode::MisreadOperand } else { TableCode::ExpansionOperandMismatch };
        let message = format!(
            "the expansion of `{}` has no usable value for `${}`; expected `{}:${}`, a register \
             or a number",
            self.pseudo.record,
            wanted.operand.name,
            wanted.ty,
            given.name.unwrap_or("name"),
        );
        Finding::new(code, place, message)
    }

    fn unknown_operand(&self, given: DagArgument<'w>, dag: &Place, index: usize) -> Finding {
        let pseudo = self.pseudo.record;
        let (problem, place) = match given.name {
            Some(name) => {
                (format!("`{pseudo}` has no operand `${name}`"), dag.argument_name(index))
            }
            None => (
                format!("`{}` must name an operand of `{pseudo}`", given.value),
                dag.argument(index),
            ),
        };
        let names = self.pseudo.operands.iter().map(|operand| format!("${}", operand.name));
        let message = format!("{problem}; it has {}", wording::counted_list(names, "operand"));
        let inputs = pseudo.place().field("InOperandList");
        Finding::new(TableCode::UnknownExpansionOperand, place, message)
            .with_note(inputs, "its inputs are named here")
    }
}

//! `PseudoInstExpansion`, which lowers a pseudo to one real instruction.

use records::{Dag, DagArgument, Finding, Place, Record, Value, wording};

use super::is_register;
use crate::llvm::Target;
use crate::llvm::operands::{Instruction, Operand};
use crate::llvm::tables::TableCode::*;
use crate::td::Instruction::{InOperandList, isCodeGenOnly, isPseudo};
use crate::td::PseudoInstExpansion::ResultInst;
use crate::{Checked, ReadError, Release, error_free, findings_of, release, required, td};

pub(super) fn check(target: &Target<'_>) -> Vec<Finding> {
    let pseudos = target.records.error_free_members(td::PseudoInstExpansion).into_iter();
    let pseudos = pseudos.filter_map(|record| target.instructions().get(record));
    findings_of(pseudos.map(|pseudo| check_expansion(target, pseudo)))
}

fn check_expansion<'w>(target: &Target<'w>, pseudo: &Instruction<'w>) -> Checked<()> {
    let dag = required(pseudo.record, ResultInst, UnsetTableField)?;
    let (operator, place) = (dag.operator(), pseudo.record.place().field(ResultInst));
    let invalid = |problem: &str| {
        let message = format!("`{}` cannot expand to `{operator}`, which {problem}", pseudo.record);
        Err(Finding::new(InvalidExpansionResult, place.operator(), message).into())
    };
    let record = operator.as_record().map(error_free).transpose()?;
    let Some(record) = record.filter(|it| it.is_a(td::Instruction)) else {
        return invalid("is not an instruction");
    };
    let real = target.instructions().get(record).ok_or(ReadError::Inherited)?;
    let flag = [isPseudo, isCodeGenOnly].into_iter().find(|&it| record.get(it) == Some(true));
    if let Some(flag) = flag {
        return invalid(&format!("has `{flag}` set; expected a real instruction"));
    }
    if dag.len() != real.operands.len() {
        let (expected, name, given) = (operand_list(real), pseudo.record, dag.len());
        let message =
            format!("`{record}` has {expected}, but the expansion of `{name}` gives it {given}");
        let finding = Finding::new(ExpansionOperandCount, place, message);
        return Err(finding.with_note(record.place(), "it is defined here").into());
    }
    for (index, (argument, operand)) in dag.arguments().zip(&*real.operands).enumerate() {
        let (release, ty, slots) = (target.release(), operand.record, operand.slot_count());
        let expected = ExpectedOperand { pseudo, real, release, operand, ty, slots };
        match argument.value {
            Value::Dag(parts) => expected.check_parts(parts, place.argument(index))?,
            _ => expected.check(argument, &place, index)?,
        }
    }
    Ok(())
}

/// An operand of the real instruction, or one of its parts.
struct ExpectedOperand<'a, 'w> {
    pseudo: &'a Instruction<'w>,
    real: &'a Instruction<'w>,
    release: Release,
    operand: &'a Operand<'w>,
    ty: Record<'w>,
    slots: usize,
}

impl<'w> ExpectedOperand<'_, 'w> {
    fn check_parts(&self, dag: Dag<'w>, place: Place) -> Checked<()> {
        if !self.release.has(release::EXPANSIONS_CHECK_NESTED_PARTS) {
            return Ok(());
        }
        let Operand { name, parts, .. } = self.operand;
        if parts.is_empty() || dag.len() != parts.len() {
            let problem = match parts.len() {
                0 => "no parts; write its value without parentheses".to_owned(),
                count => format!("{}, not {}", wording::count(count, "part"), dag.len()),
            };
            let message = format!("operand `${name}` of `{}` has {problem}", self.real.record);
            return Err(Finding::new(ExpansionOperandCount, place, message).into());
        }
        dag.arguments().zip(parts).enumerate().try_for_each(|(index, (argument, part))| {
            ExpectedOperand { ty: part.record, slots: 1, ..*self }.check(argument, &place, index)
        })
    }

    fn check(&self, argument: DagArgument<'w>, dag: &Place, index: usize) -> Checked<()> {
        let given = match argument.value {
            Value::Int(_) => return Ok(()),
            Value::Bits(_) if argument.value.as_int().is_some() => return Ok(()),
            Value::Record(record) => error_free(record)?,
            _ => return Err(self.unreadable(argument, dag.named_argument(index)).into()),
        };
        if is_register(given) || given.given_name() == "zero_reg" {
            return Ok(());
        }
        let &ExpectedOperand { real, operand, ty, slots, .. } = self;
        let pseudo = self.pseudo.record;
        if given != ty {
            let message = format!(
                "`{}` takes `{ty}` for `${}`, but the expansion of `{pseudo}` gives it `{given}`",
                real.record, operand.name,
            );
            let declared = real.place_of(real.operand_named(operand.name).unwrap_or_default());
            let finding = Finding::new(ExpansionOperandMismatch, dag.argument(index), message);
            return Err(finding.with_note(declared, "it is declared here").into());
        }
        let Some(source) = argument.name.and_then(|name| self.pseudo.operand_named(name)) else {
            return Err(self.unknown_operand(argument, dag, index).into());
        };
        let source @ Operand { name, record, .. } = &self.pseudo.operands[source];
        let count = source.slot_count();
        if count != slots && self.release.has(release::EXPANSIONS_COMPARE_PART_COUNTS) {
            let parts = wording::count(count, "part");
            let message = format!(
                "`${name}` of `{pseudo}` is a `{record}` and has {parts}, but `{given}` has {slots}"
            );
            let place = dag.named_argument(index);
            return Err(Finding::new(ExpansionOperandMismatch, place, message).into());
        }
        Ok(())
    }

    fn unreadable(&self, given: DagArgument<'w>, place: Place) -> Finding {
        let has = |difference| self.release.has(difference);
        let is_misread = match given.value {
            Value::Unset | Value::Bits(_) => has(release::EXPANSIONS_MISREAD_UNSET_VALUES),
            Value::Str(_) | Value::Dag(_) => has(release::EXPANSIONS_MISREAD_STRINGS_AND_DAGS),
            _ => false,
        };
        let code = if is_misread { MisreadOperand } else { ExpansionOperandMismatch };
        let (pseudo, operand) = (self.pseudo.record, self.operand.name);
        let (ty, name) = (self.ty, given.name.unwrap_or("name"));
        let message = format!(
            "the expansion of `{pseudo}` has no usable value for `${operand}`; \
             expected `{ty}:${name}`, a register or a number"
        );
        Finding::new(code, place, message)
    }

    fn unknown_operand(&self, given: DagArgument<'w>, dag: &Place, index: usize) -> Finding {
        let pseudo = self.pseudo.record;
        let problem = match given.name {
            Some(name) => format!("`{pseudo}` has no operand `${name}`"),
            None => format!("`{}` must name an operand of `{pseudo}`", given.value),
        };
        let place = given.name.map_or_else(|| dag.argument(index), |_| dag.argument_name(index));
        let message = format!("{problem}; it has {}", operand_list(self.pseudo));
        Finding::new(UnknownExpansionOperand, place, message)
            .with_note(pseudo.place().field(InOperandList), "its inputs are named here")
    }
}

fn operand_list(instruction: &Instruction<'_>) -> String {
    let names = instruction.operands.iter().map(|operand| format!("${}", operand.name));
    wording::counted_list(names, "operand")
}

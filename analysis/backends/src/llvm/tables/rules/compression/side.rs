//! One of the two dags of a compression pattern, checked against the instruction that it names.

use records::kind::dag;
use records::{Dag, Field, Finding, Place, Record, Value, wording};

use crate::llvm::Target;
use crate::llvm::operands::{Instruction, Operand};
use crate::llvm::registers::ByMode;
use crate::llvm::tables::TableCode::*;
use crate::llvm::tables::rules::is_register;
use crate::release::{self, Difference};
use crate::td::CompressPat::Output;
use crate::{Checked, ReadError, Release, error_free, required, td};

pub(super) struct Side<'c, 'w> {
    target: &'c Target<'w>,
    /// It is the `Output`, and not the `Input` with the full instruction.
    is_compressed: bool,
    dag: Dag<'w>,
    pub(super) place: Place,
    pub(super) instruction: &'c Instruction<'w>,
    /// What the arguments stand for, in order. Tied inputs have none.
    pub(super) slots: Vec<Slot<'c, 'w>>,
}

/// An operand, or one part of it.
pub(super) struct Slot<'c, 'w> {
    pub(super) operand: &'c Operand<'w>,
    ty: Record<'w>,
}

#[derive(Clone, Copy)]
pub(super) struct Argument<'w> {
    pub(super) index: usize,
    pub(super) value: Value<'w>,
    pub(super) name: Option<&'w str>,
}

impl Argument<'_> {
    /// It gives a type, and not a fixed register or number.
    pub(super) fn is_variable(self) -> bool {
        self.value.as_record().is_some_and(|record| !is_register(record))
    }
}

impl<'c, 'w> Side<'c, 'w> {
    pub(super) fn read(target: &'c Target<'w>, of: Record<'w>, field: Field<dag>) -> Checked<Self> {
        let dag = required(of, field, UnsetTableField)?;
        let place = of.place().field(field);
        let operator = dag.operator().as_record().map(error_free).transpose()?;
        let Some(record) = operator.filter(|record| record.is_a(td::Instruction)) else {
            let message = format!("`{}` is not an instruction", dag.operator());
            return Err(Finding::new(InvalidCompressionPair, place.operator(), message).into());
        };
        let instruction = target.instructions().get(record).ok_or(ReadError::Inherited)?;
        let (slots, is_compressed) = (slots(instruction, target.release())?, field == Output);
        let side = Side { target, is_compressed, dag, place, instruction, slots };
        side.check_count()?;
        Ok(side)
    }

    fn has(&self, difference: Difference) -> bool {
        self.target.release().has(difference)
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = Argument<'w>> + use<'w> {
        let arguments = self.dag.arguments().enumerate();
        arguments.map(|(index, given)| Argument { index, value: given.value, name: given.name })
    }

    /// The last argument that gives `name` a meaning. Each release lets fewer kinds do so.
    pub(super) fn binding(&self, name: &str) -> Option<Argument<'w>> {
        let binds = |it: &Argument<'w>| {
            if self.has(release::COMPRESSION_IGNORES_NAMES_OF_CONSTANTS) {
                return it.is_variable();
            }
            !self.has(release::COMPRESSION_IGNORES_NAMES_OF_REGISTERS)
                || it.index < self.slots.len() && !it.value.as_record().is_some_and(is_register)
        };
        self.arguments().filter(|argument| argument.name == Some(name)).filter(binds).last()
    }

    fn check_count(&self) -> Checked<()> {
        let (record, ties) = (self.instruction.record, self.instruction.ties.len());
        let may_omit_tied = self.has(release::COMPRESSION_SOURCE_MAY_OMIT_TIED_OPERAND);
        let max_ties = if self.is_compressed { usize::MAX } else { may_omit_tied.into() };
        let may_list_tied = self.has(release::COMPRESSION_MAY_LIST_TIED_OPERANDS);
        let (given, slots) = (self.dag.len(), self.slots.len());
        if (given == slots && ties <= max_ties) || (given == slots + ties && may_list_tied) {
            return Ok(());
        }
        let message = if ties > max_ties {
            let tied = wording::count(ties, "tied operand");
            format!(
                "`{record}` has {tied}, but at most {max_ties} can be left out when compressing"
            )
        } else {
            let slots = self.slots.iter().map(|slot| format!("{}:${}", slot.ty, slot.operand.name));
            let besides = if ties == 0 { "" } else { " besides what is tied" };
            let expected = wording::counted_list(slots, "operand");
            format!("`{record}` has {expected}{besides}, but the pattern gives it {given}")
        };
        let finding = Finding::new(CompressionOperandCount, self.place.clone(), message);
        Err(finding.with_note(record.place(), "it is defined here").into())
    }

    pub(super) fn check_operands(&self) -> Checked<()> {
        for (argument, slot) in self.arguments().zip(&self.slots) {
            let problem = match argument.value {
                Value::Record(given) if is_register(given) => {
                    self.register_problem(error_free(given)?, slot.ty)?
                }
                Value::Record(given) => self.type_problem(error_free(given)?, slot.ty)?,
                Value::Int(number) => {
                    (!self.takes_number(slot.ty)).then(|| format!("`{number}` is not a register"))
                }
                _ => return Err(self.unreadable(argument, slot).into()),
            };
            let Some(problem) = problem else { continue };
            let (record, name) = (self.instruction.record, slot.operand.name);
            let message = format!("`{record}` takes `{}` for `${name}`, and {problem}", slot.ty);
            let place = self.place.argument(argument.index);
            let declared = self.instruction.operand_named(name).unwrap_or_default();
            let finding = Finding::new(CompressionOperandMismatch, place, message)
                .with_note(self.instruction.place_of(declared), "it is declared here");
            return Err(finding.into());
        }
        Ok(())
    }

    fn register_problem(&self, given: Record<'w>, expected: Record<'w>) -> Checked<Option<String>> {
        let registers = self.target.registers();
        if !expected.is_a(td::RegisterClass) && !expected.is_a(td::RegClassByHwMode) {
            return Ok(Some("only a register class can be given a fixed register".into()));
        }
        if given.is_a(td::RegisterByHwMode) || expected.is_a(td::RegClassByHwMode) {
            return self.problem_in_some_mode(given, expected);
        }
        let Some(id) = registers.id(given) else { return Ok(None) };
        if !registers.class(expected).ok_or(ReadError::Inherited)?.contains(id) {
            return Ok(Some(format!("`{given}` is not in that class")));
        }
        let name = given.given_name().to_lowercase();
        let is_found = !self.has(release::COMPRESSION_FINDS_REGISTERS_BY_ASM_NAME)
            || registers.iter().any(|(_, register)| register.asm_name() == name);
        Ok((!is_found).then(|| format!("`{given}` can be fixed only if its `AsmName` is `{name}`")))
    }

    fn problem_in_some_mode(
        &self,
        given: Record<'w>,
        expected: Record<'w>,
    ) -> Checked<Option<String>> {
        let (registers, modes) = (self.target.registers(), self.target.modes());
        let by_mode = |record: Record<'w>| match record.is_a(td::HwModeSelect) {
            true => modes.select(record).ok_or(ReadError::Inherited),
            false => Ok(ByMode::always(record)),
        };
        let (given, classes) = (by_mode(given)?, by_mode(expected)?);
        let deciding = if expected.is_a(td::RegClassByHwMode) { &classes } else { &given };
        Ok(deciding.entries().iter().find_map(|&(mode, _)| {
            let (&register, &class) = (given.get(mode)?, classes.get(mode)?);
            let fits = registers.class(class)?.contains(registers.id(register)?);
            (!fits)
                .then(|| format!("in {}, `{register}` is not in `{class}`", modes.describe(mode)))
        }))
    }

    fn type_problem(&self, given: Record<'w>, expected: Record<'w>) -> Checked<Option<String>> {
        if given == expected {
            return Ok(None);
        }
        if self.is_compressed && !self.has(release::COMPRESSION_RESULT_MAY_NARROW_TYPES) {
            return Ok(Some(format!("a compressed instruction cannot be given `{given}` instead")));
        }
        let class = |record| self.target.registers().class(record).ok_or(ReadError::Inherited);
        Ok(match (given.is_a(td::RegisterClass), expected.is_a(td::RegisterClass)) {
            (true, true) => (!class(expected)?.has_subclass(class(given)?))
                .then(|| format!("`{given}` is not a subclass of it")),
            (true, false) => Some(format!("the register class `{given}` cannot stand for it")),
            (false, true) => Some(format!("`{given}` is not a register class")),
            // Two kinds of immediate are compared when the generated code runs.
            (false, false) => None,
        })
    }

    fn takes_number(&self, ty: Record<'_>) -> bool {
        let needs_operand = self.has(release::COMPRESSION_NUMBERS_NEED_OPERAND_TYPE);
        if needs_operand { ty.is_a(td::Operand) } else { !ty.is_a(td::RegisterClass) }
    }

    fn unreadable(&self, given: Argument<'w>, slot: &Slot<'_, 'w>) -> Finding {
        let is_misread =
            self.has(release::COMPRESSION_MISREADS_IMMEDIATES) && self.takes_number(slot.ty);
        let code = if is_misread { MisreadOperand } else { CompressionOperandMismatch };
        let (operand, record) = (slot.operand.name, self.instruction.record);
        let (ty, name) = (slot.ty, given.name.unwrap_or("name"));
        let message = format!(
            "the pattern has no usable value for `${operand}` of `{record}`; \
             expected `{ty}:${name}`, a register or an `int`"
        );
        Finding::new(code, self.place.named_argument(given.index), message)
    }

    /// The generated code asks each immediate's type whether the value fits.
    pub(super) fn check_immediate_tests(&self) -> Checked<()> {
        let tests_written_types = self.has(release::COMPRESSION_TESTS_WRITTEN_TYPES);
        for (argument, slot) in self.arguments().zip(&self.slots) {
            let written = argument.value.as_record();
            if written.is_some_and(|written| is_register(written) || holds_register(written)) {
                continue;
            }
            for ty in written.filter(|_| tests_written_types).into_iter().chain([slot.ty]) {
                let advice = if ty.get(td::Operand::MCOperandPredicate).is_none() {
                    "set its `MCOperandPredicate`"
                } else if self.is_compressed && ty.get(td::PatFrags::ImmediateCode).is_none() {
                    "derive it from `ImmLeaf`"
                } else {
                    continue;
                };
                let message = format!(
                    "`{}` has no test of whether an immediate fits, which compressing needs; {advice}",
                    error_free(ty)?,
                );
                let finding = Finding::new(MissingImmediateTest, ty.place(), message);
                let used = self.place.argument(argument.index);
                return Err(finding.with_note(used, "this operand needs the test").into());
            }
        }
        Ok(())
    }
}

fn slots<'c, 'w>(instruction: &'c Instruction<'w>, release: Release) -> Checked<Vec<Slot<'c, 'w>>> {
    let flattens = release.has(release::COMPRESSION_FLATTENS_OPERAND_PARTS);
    let mut slots = Vec::new();
    for (index, operand) in instruction.operands.iter().enumerate() {
        let is_tied = instruction.ties.iter().any(|tie| tie.input.operand == index);
        let slot = |ty| Slot { operand, ty };
        match (is_tied, flattens && operand.parts.len() > 1) {
            (false, false) => slots.push(slot(operand.record)),
            (false, true) => slots.extend(operand.parts.iter().map(|part| slot(part.record))),
            (true, false) => {}
            // The releases disagree on how many arguments this takes.
            (true, true) => return Err(ReadError::Inherited),
        }
    }
    Ok(slots)
}

pub(super) fn holds_register(ty: Record<'_>) -> bool {
    ty.is_a(td::RegisterClass) || ty.is_a(td::RegisterOperand) || ty.is_a(td::RegClassByHwMode)
}

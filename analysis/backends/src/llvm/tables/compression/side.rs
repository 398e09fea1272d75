//! One of the two dags of a compression pattern, against the instruction that it names.

use records::{Dag, Finding, Place, Record, Value, wording};

use crate::llvm::Target;
use crate::llvm::operands::{Instruction, Operand};
use crate::llvm::tables::{TableCode, require_values};
use crate::{Checked, ReadError, Version, error_free};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Full,
    Compressed,
}

pub(super) struct Side<'c, 'w> {
    role: Role,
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
    pub(super) fn read(cx: &'c Target<'w>, pattern: Record<'w>, role: Role) -> Checked<Self> {
        let field = if role == Role::Full { "Input" } else { "Output" };
        require_values(pattern, &[field])?;
        let dag = pattern.dag(field).ok_or(ReadError::Inherited)?;
        let place = pattern.place().field(field);
        let operator = dag.operator().as_record().map(error_free).transpose()?;
        let Some(record) = operator.filter(|record| record.is_a("Instruction")) else {
            let message = format!("`{}` is not an instruction", dag.operator());
            let code = TableCode::InvalidCompressionPair;
            return Err(Finding::new(code, place.operator(), message).into());
        };
        let instruction = cx.instructions().get(record).ok_or(ReadError::Inherited)?;
        let slots = slots(instruction, cx.version())?;
        let side = Side { role, dag, place, instruction, slots };
        side.check_count(cx.version())?;
        Ok(side)
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = Argument<'w>> + use<'w> {
        let arguments = self.dag.arguments().enumerate();
        arguments.map(|(index, given)| Argument { index, value: given.value, name: given.name })
    }

    /// The last argument that gives `name` a meaning. Each release lets fewer kinds do so.
    pub(super) fn binding(&self, name: &str, version: Version) -> Option<Argument<'w>> {
        let binds = |argument: &Argument<'w>| match version {
            Version::Llvm16 | Version::Llvm19 => true,
            Version::Llvm21 => {
                argument.index < self.slots.len()
                    && !argument.value.as_record().is_some_and(is_register)
            }
            Version::Llvm22 | Version::Llvm23 => argument.is_variable(),
        };
        self.arguments().filter(|argument| argument.name == Some(name)).filter(binds).last()
    }

    fn check_count(&self, version: Version) -> Checked<()> {
        let (record, ties) = (self.instruction.record, self.instruction.ties.len());
        let most_ties = match (self.role, version) {
            (Role::Compressed, _) => usize::MAX,
            (Role::Full, Version::Llvm16 | Version::Llvm19) => 0,
            (Role::Full, _) => 1,
        };
        let may_list_tied = version <= Version::Llvm21;
        if self.dag.len() == self.slots.len() && ties <= most_ties
            || self.dag.len() == self.slots.len() + ties && may_list_tied
        {
            return Ok(());
        }
        let message = if ties > most_ties {
            let tied = wording::count(ties, "tied operand");
            format!(
                "`{record}` has {tied}, but at most {most_ties} can be left out when compressing"
            )
        } else {
            let slots = self.slots.iter().map(|slot| format!("{}:${}", slot.ty, slot.operand.name));
            let besides = if ties == 0 { "" } else { " besides what is tied" };
            let expected = wording::counted_list(slots, "operand");
            format!(
                "`{record}` has {expected}{besides}, but the pattern gives it {}",
                self.dag.len()
            )
        };
        let finding = Finding::new(TableCode::CompressionOperandCount, self.place.clone(), message);
        Err(finding.with_note(record.place(), "it is defined here").into())
    }

    pub(super) fn check_operands(&self, cx: &Target<'w>) -> Checked<()> {
        for (argument, slot) in self.arguments().zip(&self.slots) {
            let version = cx.version();
            let problem = match argument.value {
                Value::Record(given) if is_register(given) => {
                    register_problem(cx, error_free(given)?, slot.ty)?
                }
                Value::Record(given) => self.type_problem(cx, error_free(given)?, slot.ty)?,
                Value::Int(number) => (!takes_number(slot.ty, version))
                    .then(|| format!("`{number}` is not a register")),
                _ => return Err(self.unreadable(argument, slot, version).into()),
            };
            if let Some(problem) = problem {
                let (record, name) = (self.instruction.record, slot.operand.name);
                let message =
                    format!("`{record}` takes `{}` for `${name}`, and {problem}", slot.ty);
                let place = self.place.argument(argument.index);
                let declared = self.instruction.operand_named(name).unwrap_or_default();
                let finding = Finding::new(TableCode::CompressionOperandMismatch, place, message)
                    .with_note(self.instruction.place_of(declared), "it is declared here");
                return Err(finding.into());
            }
        }
        Ok(())
    }

    fn type_problem(
        &self,
        cx: &Target<'w>,
        given: Record<'w>,
        wanted: Record<'w>,
    ) -> Checked<Option<String>> {
        if given == wanted {
            return Ok(None);
        }
        if self.role == Role::Compressed && cx.version() < Version::Llvm21 {
            return Ok(Some(format!("a compressed instruction cannot be given `{given}` instead")));
        }
        let class = |record| cx.registers().class(record).ok_or(ReadError::Inherited);
        Ok(match (given.is_a("RegisterClass"), wanted.is_a("RegisterClass")) {
            (true, true) => (!class(wanted)?.has_subclass(class(given)?))
                .then(|| format!("`{given}` is not a subclass of it")),
            (true, false) => Some(format!("the register class `{given}` cannot stand for it")),
            (false, true) => Some(format!("`{given}` is not a register class")),
            // Two kinds of immediate are compared when the generated code runs.
            (false, false) => None,
        })
    }

    fn unreadable(&self, given: Argument<'w>, slot: &Slot<'_, 'w>, version: Version) -> Finding {
        // From LLVM 21 on, a release build takes whatever it finds in memory for an immediate.
        let code = if version >= Version::Llvm21 && takes_number(slot.ty, version) {
            TableCode::MisreadOperand
        } else {
            TableCode::CompressionOperandMismatch
        };
        let message = format!(
            "the pattern has no usable value for `${}` of `{}`; expected `{}:${}`, a register or \
             an `int`",
            slot.operand.name,
            self.instruction.record,
            slot.ty,
            given.name.unwrap_or("name"),
        );
        Finding::new(code, self.place.named_argument(given.index), message)
    }

    /// The generated code asks each immediate's type whether the value fits.
    pub(super) fn check_immediate_tests(&self, version: Version) -> Checked<()> {
        for (argument, slot) in self.arguments().zip(&self.slots) {
            let written = argument.value.as_record();
            if written.is_some_and(|written| is_register(written) || holds_register(written)) {
                continue;
            }
            for ty in written.filter(|_| version >= Version::Llvm22).into_iter().chain([slot.ty]) {
                let advice = if ty.str("MCOperandPredicate").is_none() {
                    "set its `MCOperandPredicate`"
                } else if self.role == Role::Compressed && ty.str("ImmediateCode").is_none() {
                    "derive it from `ImmLeaf`"
                } else {
                    continue;
                };
                let message = format!(
                    "`{}` has no test of whether an immediate fits, which compressing needs; {advice}",
                    error_free(ty)?,
                );
                let finding = Finding::new(TableCode::MissingImmediateTest, ty.place(), message);
                let used = self.place.argument(argument.index);
                return Err(finding.with_note(used, "this operand needs the test").into());
            }
        }
        Ok(())
    }
}

fn slots<'c, 'w>(instruction: &'c Instruction<'w>, version: Version) -> Checked<Vec<Slot<'c, 'w>>> {
    let mut slots = Vec::new();
    for (index, operand) in instruction.operands.iter().enumerate() {
        let is_tied = instruction.ties.iter().any(|tie| tie.input.operand == index);
        match (is_tied, operand.parts.len() > 1 && version >= Version::Llvm21) {
            (false, false) => slots.push(Slot { operand, ty: operand.record }),
            (false, true) => {
                slots.extend(operand.parts.iter().map(|p| Slot { operand, ty: p.record }))
            }
            (true, false) => {}
            // The releases disagree on how many arguments this takes.
            (true, true) => return Err(ReadError::Inherited),
        }
    }
    Ok(slots)
}

fn register_problem<'w>(
    cx: &Target<'w>,
    given: Record<'w>,
    wanted: Record<'w>,
) -> Checked<Option<String>> {
    let (registers, version) = (cx.registers(), cx.version());
    if !wanted.is_a("RegisterClass") {
        let is_unsure =
            wanted.is_a("RegClassByHwMode") || version > Version::Llvm22 && holds_register(wanted);
        return Ok(
            (!is_unsure).then(|| "only a register class can be given a fixed register".into())
        );
    }
    let Some(id) = registers.id(given) else { return Ok(None) };
    if !registers.class(wanted).ok_or(ReadError::Inherited)?.contains(id) {
        return Ok(Some(format!("`{given}` is not in that class")));
    }
    let spelling = given.given_name().to_lowercase();
    let is_found = version >= Version::Llvm22
        || registers.iter().any(|(_, register)| register.asm_name() == spelling);
    Ok((!is_found).then(|| format!("`{given}` can be fixed only if its `AsmName` is `{spelling}`")))
}

fn takes_number(ty: Record<'_>, version: Version) -> bool {
    if version >= Version::Llvm22 { ty.is_a("Operand") } else { !ty.is_a("RegisterClass") }
}

fn is_register(record: Record<'_>) -> bool {
    record.is_a("Register") || record.is_a("RegisterByHwMode")
}

pub(super) fn holds_register(ty: Record<'_>) -> bool {
    ["RegisterClass", "RegisterOperand", "RegClassByHwMode"].iter().any(|class| ty.is_a(class))
}

//! Reads the result of an `InstAlias`: what goes into each operand of its instruction.

mod errors;
mod flat;
mod nested;

use std::borrow::Cow;

use records::{Dag, DagArgument, Place, Record, Value};
use rustc_hash::FxHashMap;

use self::errors::{Fit, Mismatch};
use super::AliasCode;
use crate::llvm::Target;
use crate::llvm::operands::Instruction;
use crate::{Checked, ReadError, error_free, release, required, td};

pub(super) struct Alias<'t, 'w> {
    pub(super) record: Record<'w>,
    pub(super) text: &'w str,
    pub(super) instruction: &'t Instruction<'w>,
    /// In the order of the operands. An input that repeats its tied output has none.
    pub(super) bindings: Vec<Binding<'w>>,
}

/// What the result puts into one operand or part.
pub(super) struct Binding<'w> {
    pub(super) destination: Destination,
    pub(super) content: Content<'w>,
    argument: Argument<'w>,
}

/// An operand of the instruction, or one of its parts.
#[derive(Clone, Copy)]
pub(super) struct Destination {
    pub(super) operand: usize,
    pub(super) part: Option<usize>,
}

pub(super) enum Content<'w> {
    /// Comes from the text. The name is empty where the result gives none.
    Parsed {
        name: Cow<'w, str>,
        ty: Record<'w>,
    },
    Number(i64),
    Register,
    /// A `RegisterByHwMode`.
    RegisterByMode,
}

#[derive(Clone, Copy)]
struct Argument<'w> {
    value: Value<'w>,
    name: Option<&'w str>,
    position: usize,
    /// Its position in the dag at `position`, if it is inside one.
    inner: Option<usize>,
    destination: Destination,
}

impl<'w> Argument<'w> {
    fn new(given: DagArgument<'w>, position: usize, destination: Destination) -> Checked<Self> {
        let DagArgument { value, name } = given;
        match value {
            Value::Record(record) if record.is_broken() => Err(ReadError::Inherited),
            Value::Open(_) | Value::Poison => Err(ReadError::Inherited),
            _ => Ok(Argument { value, name, position, inner: None, destination }),
        }
    }

    fn at_part(self, part: usize) -> Self {
        Argument { destination: Destination { part: Some(part), ..self.destination }, ..self }
    }

    fn parsed_as(self, ty: Record<'w>) -> Content<'w> {
        Content::Parsed { name: self.name.unwrap_or_default().into(), ty }
    }
}

impl<'t, 'w> Alias<'t, 'w> {
    pub(super) fn read(target: &'t Target<'w>, record: Record<'w>) -> Checked<Alias<'t, 'w>> {
        let code = AliasCode::UnsetAssemblyField;
        let result = required(error_free(record)?, td::InstAlias::ResultInst, code)?;
        let operator = result.operator().as_record().map(error_free).transpose()?;
        let Some(operator) = operator.filter(|operator| operator.is_a(td::Instruction)) else {
            let place = record.place().field(td::InstAlias::ResultInst).operator();
            return Err(errors::not_an_instruction(target.records, place, result.operator()).into());
        };
        let alias = Alias {
            record,
            text: required(record, td::InstAlias::AsmString, code)?,
            instruction: target.instructions().get(operator).ok_or(ReadError::Inherited)?,
            bindings: Vec::with_capacity(result.len()),
        };
        ResultReader { target, alias, result, taken: 0 }.read()
    }

    /// The output that an operand is tied to, as a position among the machine operands.
    pub(super) fn tied_slot(&self, operand: usize) -> Option<usize> {
        let output = self.instruction.tied_output(operand)?;
        Some(self.instruction.operands[output.operand].first_slot + output.part)
    }

    /// Whether an input is left out of the result, being tied to an output of the same type.
    pub(super) fn is_implied(&self, operand: usize) -> bool {
        // The backends look the output up as if no operand had parts.
        let operands = &self.instruction.operands;
        self.tied_slot(operand).is_some_and(|slot| {
            operands.get(slot).is_none_or(|output| output.record == operands[operand].record)
        })
    }

    pub(super) fn result_place(&self) -> Place {
        self.record.place().field(td::InstAlias::ResultInst)
    }

    pub(super) fn value_place(&self, binding: &Binding<'_>) -> Place {
        self.place(binding.argument, Place::argument)
    }

    pub(super) fn name_place(&self, binding: &Binding<'_>) -> Place {
        self.place(binding.argument, Place::argument_name)
    }

    /// For messages: `` `$rd` of `ADD` ``.
    pub(super) fn describe(&self, Destination { operand, part }: Destination) -> String {
        let (record, name) = (self.instruction.record, self.instruction.operands[operand].name);
        match part {
            Some(part) => format!("part {} of `${name}` in `{record}`", part + 1),
            None => format!("`${name}` of `{record}`"),
        }
    }

    fn place(&self, argument: Argument<'_>, piece: fn(&Place, usize) -> Place) -> Place {
        match argument.inner {
            Some(inner) => piece(&self.result_place().argument(argument.position), inner),
            None => piece(&self.result_place(), argument.position),
        }
    }

    fn type_of(&self, Destination { operand, part }: Destination) -> Record<'w> {
        let operand = &self.instruction.operands[operand];
        part.map_or(operand.record, |part| operand.parts[part].record)
    }
}

struct ResultReader<'t, 'w> {
    target: &'t Target<'w>,
    alias: Alias<'t, 'w>,
    result: Dag<'w>,
    /// How many of the result's arguments have been used.
    taken: usize,
}

impl<'t, 'w> ResultReader<'t, 'w> {
    fn read(mut self) -> Checked<Alias<'t, 'w>> {
        for operand in 0..self.alias.instruction.operands.len() {
            if self.alias.is_implied(operand) {
                continue;
            }
            let argument = self.take(Destination { operand, part: None })?;
            if self.nests_parts() { self.fill_nested(argument) } else { self.fill_flat(argument) }?;
        }
        if self.taken < self.result.len() {
            return Err(self.too_many_arguments().into());
        }
        self.check_types_of_names()?;
        Ok(self.alias)
    }

    fn nests_parts(&self) -> bool {
        self.target.release().has(release::ALIASES_NEST_OPERAND_PARTS)
    }

    fn take(&mut self, destination: Destination) -> Checked<Argument<'w>> {
        let position = self.taken;
        self.taken += 1;
        let Some(argument) = self.result.argument(position) else {
            // A wrong type may have been taken for the first of several parts.
            self.check_types_of_names()?;
            return Err(self.missing_argument(destination).into());
        };
        Argument::new(argument, position, destination)
    }

    fn add(&mut self, argument: Argument<'w>, content: Content<'w>) {
        self.alias.bindings.push(Binding { destination: argument.destination, content, argument });
    }

    /// Names inside a nested dag are exempt.
    fn check_types_of_names(&self) -> Checked<()> {
        let mut firsts = FxHashMap::default();
        for (position, argument) in self.result.arguments().enumerate() {
            let (Some(name), Value::Record(ty)) = (argument.name, argument.value) else { continue };
            let first = *firsts.entry(name).or_insert((position, ty));
            if first.1 != ty {
                return Err(self.name_with_two_types(name, first, (position, ty)).into());
            }
        }
        Ok(())
    }

    fn subclass_fits(&self, given: Record<'w>, wanted: Record<'w>) -> Fit<'w, ()> {
        let class = |record| match self.target.registers().class(record) {
            Some(class) if class.is_artificial => Err(Mismatch::EmptyClass(record)),
            class => class.ok_or(Mismatch::Unknown),
        };
        let fits = class(wanted)?.has_subclass(class(given)?);
        fits.then_some(()).ok_or(Mismatch::NotASubclass(given, wanted))
    }

    fn register_fits(&self, register: Record<'w>, wanted: Record<'w>) -> Fit<'w, ()> {
        let registers = self.target.registers();
        let (class, id) =
            registers.class(wanted).zip(registers.id(register)).ok_or(Mismatch::Unknown)?;
        class.contains(id).then_some(()).ok_or(Mismatch::NotAMember(wanted))
    }
}

/// The `RegisterClass` or `RegClassByHwMode` that a record is or wraps.
fn class_of(record: Record<'_>) -> Option<Record<'_>> {
    if record.is_a(td::RegisterOperand) {
        // Without a `RegClass` it stands for itself, which counts as an unknown class.
        Some(record.get(td::RegisterOperand::RegClass).unwrap_or(record))
    } else {
        (record.is_a(td::RegisterClass) || record.is_a(td::RegClassByHwMode)).then_some(record)
    }
}

fn is_zero_register(record: Record<'_>) -> bool {
    record.given_name() == "zero_reg"
}

//! Reads the result of an `InstAlias`: what goes into each operand of its instruction.

mod faults;
mod flat;
mod nested;

use std::borrow::Cow;

use records::{Dag, DagArgument, Place, Record, Value};
use rustc_hash::FxHashMap;

use self::faults::Misfit;
use super::required_text;
use crate::llvm::Target;
use crate::llvm::aliases::AliasCode;
use crate::llvm::operands::Instruction;
use crate::{Checked, ReadError, Version, error_free, required_str};

pub struct Alias<'t, 'w> {
    pub record: Record<'w>,
    pub text: &'w str,
    pub instruction: &'t Instruction<'w>,
    /// In the order of the operands. An input that repeats its tied output has none.
    pub fillers: Vec<Filler<'w>>,
}

pub struct Filler<'w> {
    pub destination: Destination,
    pub content: Content<'w>,
    argument: Argument<'w>,
}

/// An operand of the instruction, or one of its parts.
#[derive(Clone, Copy)]
pub struct Destination {
    pub operand: usize,
    pub part: Option<usize>,
}

pub enum Content<'w> {
    /// Comes from the text. The name is empty where the result gives none.
    Parsed {
        name: Cow<'w, str>,
        ty: Record<'w>,
    },
    Number(i64),
    Register,
}

#[derive(Clone, Copy)]
struct Argument<'w> {
    value: Value<'w>,
    name: Option<&'w str>,
    position: usize,
    /// Its position in the dag at `position`, if it is inside one.
    inner: Option<usize>,
}

impl<'w> Argument<'w> {
    fn new(DagArgument { value, name }: DagArgument<'w>, position: usize) -> Checked<Argument<'w>> {
        match value {
            Value::Record(record) if record.is_broken() => Err(ReadError::Inherited),
            Value::Open(_) | Value::Poison => Err(ReadError::Inherited),
            _ => Ok(Argument { value, name, position, inner: None }),
        }
    }

    fn parsed_as(self, ty: Record<'w>) -> Content<'w> {
        Content::Parsed { name: self.name.unwrap_or_default().into(), ty }
    }
}

impl<'t, 'w> Alias<'t, 'w> {
    pub fn read(target: &'t Target<'w>, record: Record<'w>) -> Checked<Alias<'t, 'w>> {
        let code = AliasCode::UnsetAssemblyField;
        let result = required_str(error_free(record)?, "ResultInst", code, Value::as_dag)?;
        let operator = result.operator().as_record().map(error_free).transpose()?;
        let Some(operator) = operator.filter(|operator| operator.is_a("Instruction")) else {
            return Err(faults::not_an_instruction(target, record, result.operator()).into());
        };
        let alias = Alias {
            record,
            text: required_text(record, "AsmString")?,
            instruction: target.instructions().get(operator).ok_or(ReadError::Inherited)?,
            fillers: Vec::with_capacity(result.len()),
        };
        Reader { target, alias, result, taken: 0 }.read()
    }

    /// The output that an operand is tied to, as a position among the machine operands.
    pub fn tied_slot(&self, operand: usize) -> Option<usize> {
        let Instruction { operands, ties, .. } = self.instruction;
        let tie = ties.iter().find(|tie| tie.input.operand == operand)?;
        let slot = operands[tie.output.operand].first_slot + tie.output.part;
        (operands[operand].slot_count() == 1).then_some(slot)
    }

    /// Whether an input is left out of the result, being tied to an output of the same type.
    pub fn is_implied(&self, operand: usize) -> bool {
        // The backends look the output up as if no operand had parts.
        let operands = &self.instruction.operands;
        self.tied_slot(operand).is_some_and(|slot| {
            operands.get(slot).is_none_or(|output| output.record == operands[operand].record)
        })
    }

    pub fn result_place(&self) -> Place {
        self.record.place().field("ResultInst")
    }

    pub fn value_place(&self, filler: &Filler<'_>) -> Place {
        self.place(filler.argument, Place::argument)
    }

    pub fn name_place(&self, filler: &Filler<'_>) -> Place {
        self.place(filler.argument, Place::argument_name)
    }

    /// For messages: `` `$rd` of `ADD` ``.
    pub fn describe(&self, Destination { operand, part }: Destination) -> String {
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

struct Reader<'t, 'w> {
    target: &'t Target<'w>,
    alias: Alias<'t, 'w>,
    result: Dag<'w>,
    /// How many of the result's arguments have been used.
    taken: usize,
}

impl<'t, 'w> Reader<'t, 'w> {
    fn read(mut self) -> Checked<Alias<'t, 'w>> {
        for operand in 0..self.alias.instruction.operands.len() {
            if self.alias.is_implied(operand) {
                continue;
            }
            let whole = Destination { operand, part: None };
            let argument = self.take(whole)?;
            if self.nests_parts() {
                self.fill_nested(whole, argument)?;
            } else {
                self.fill_flat(whole, argument)?;
            }
        }
        if self.taken < self.result.len() {
            return Err(self.too_many_arguments().into());
        }
        self.check_types_of_names()?;
        Ok(self.alias)
    }

    fn nests_parts(&self) -> bool {
        self.target.version() >= Version::Llvm22
    }

    fn take(&mut self, destination: Destination) -> Checked<Argument<'w>> {
        let position = self.taken;
        self.taken += 1;
        let Some(argument) = self.result.argument(position) else {
            // A wrong type may have been taken for the first of several parts.
            self.check_types_of_names()?;
            return Err(self.missing_argument(destination).into());
        };
        Argument::new(argument, position)
    }

    fn add(&mut self, destination: Destination, argument: Argument<'w>, content: Content<'w>) {
        self.alias.fillers.push(Filler { destination, content, argument });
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

    fn subclass_fits(&self, given: Record<'w>, wanted: Record<'w>) -> Result<(), Misfit<'w>> {
        let class = |record| match self.target.registers().class(record) {
            Some(class) if class.is_artificial => Err(Misfit::EmptyClass(record)),
            class => class.ok_or(Misfit::Unknown),
        };
        let fits = class(wanted)?.has_subclass(class(given)?);
        fits.then_some(()).ok_or(Misfit::NotASubclass { given, wanted })
    }

    fn register_fits(&self, register: Record<'w>, wanted: Record<'w>) -> Result<(), Misfit<'w>> {
        let registers = self.target.registers();
        let (class, id) =
            registers.class(wanted).zip(registers.id(register)).ok_or(Misfit::Unknown)?;
        class.contains(id).then_some(()).ok_or(Misfit::NotAMember(wanted))
    }
}

/// The `RegisterClass` or `RegClassByHwMode` that a record is or wraps.
fn class_of(record: Record<'_>) -> Option<Record<'_>> {
    if record.is_a("RegisterOperand") {
        // A wrapper of nothing stands for itself, and so for a class that is not known.
        Some(record.record("RegClass").unwrap_or(record))
    } else {
        (record.is_a("RegisterClass") || record.is_a("RegClassByHwMode")).then_some(record)
    }
}

fn is_zero_register(record: Record<'_>) -> bool {
    record.given_name() == "zero_reg"
}

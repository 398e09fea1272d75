//! Reads `OutOperandList` and `InOperandList`.

use std::sync::Arc;

use records::{Dag, DagArgument, Finding, Place, Record, Value, wording};
use rustc_hash::FxHashMap;

use crate::llvm::operands::OperandCode;
use crate::{Checked, ReadError, Version, error_free, required_str};

#[derive(Debug)]
pub struct Operand<'w> {
    /// Its type: an `Operand`, a register class, a `RegisterOperand`, `ptr_rc` or `unknown`.
    pub record: Record<'w>,
    pub name: &'w str,
    /// Where it starts among the machine instruction's operands, in which each part counts.
    pub first_slot: usize,
    /// One for each entry of its `MIOperandInfo`.
    pub parts: Box<[Part<'w>]>,
    /// Its index among the arguments of its list.
    pub(super) position: usize,
}

impl Operand<'_> {
    pub fn slot_count(&self) -> usize {
        self.parts.len().max(1)
    }
}

#[derive(Debug)]
pub struct Part<'w> {
    pub record: Record<'w>,
    /// The name that the instruction gives it, as in `(mem $rb, $off):$address`.
    pub name: Option<&'w str>,
    /// Its name in `MIOperandInfo`, as in `$address.base`.
    pub declared_name: Option<&'w str>,
}

/// In one list. Operands are looked up by name, one after the other.
const MAX_OPERANDS: usize = 5_000;

/// The classes of an operand's type, the commonest first.
const OPERAND_CLASSES: [&str; 6] = [
    "Operand",
    "RegisterClass",
    "RegisterOperand",
    "RegClassByHwMode",
    "PointerLikeRegClass",
    "unknown_class",
];

/// What a pair of operand lists says. Many instructions have the same pair.
#[derive(Clone)]
pub(super) struct Signature<'w> {
    pub(super) operands: Arc<[Operand<'w>]>,
    pub(super) output_count: usize,
    pub(super) is_variadic: bool,
}

pub(super) fn read(record: Record<'_>, version: Version) -> Checked<Signature<'_>> {
    let outputs = list(record, "OutOperandList", "outs", "outputs")?;
    let inputs = list(record, "InOperandList", "ins", "inputs")?;
    let names = FxHashMap::default();
    let mut reader = Reader { record, version, operands: Vec::new(), is_variadic: false, names };
    reader.add_all("OutOperandList", outputs)?;
    let output_count = reader.operands.len();
    reader.add_all("InOperandList", inputs)?;
    Ok(Signature {
        operands: reader.operands.into(),
        output_count,
        is_variadic: reader.is_variadic,
    })
}

fn list<'w>(record: Record<'w>, field: &str, operator: &str, what: &str) -> Checked<Dag<'w>> {
    let dag = required_str(record, field, OperandCode::UnsetInstructionField, Value::as_dag)?;
    if dag.arguments().len() > MAX_OPERANDS {
        let message = format!(
            "`{record}` has more than {MAX_OPERANDS} {what}, which is past tablegen-analyzer's limit"
        );
        let place = record.place().field(field).operator();
        return Err(Finding::new(OperandCode::OperandLimit, place, message).into());
    }
    let given = dag.operator();
    if given.as_record().is_some_and(|given| given.given_name() == operator) {
        return Ok(dag);
    }
    let message =
        format!("the {what} of `{record}` must be listed with `{operator}`, not `{given}`");
    let place = record.place().field(field).operator();
    Err(Finding::new(OperandCode::OperandListOperator, place, message).into())
}

/// Where an operand, or one of its parts, is written. Few ever need a [`Place`].
#[derive(Clone, Copy)]
struct Spot {
    field: &'static str,
    position: usize,
    part: Option<usize>,
}

struct Reader<'w> {
    record: Record<'w>,
    version: Version,
    operands: Vec<Operand<'w>>,
    is_variadic: bool,
    names: FxHashMap<&'w str, Spot>,
}

impl<'w> Reader<'w> {
    fn add_all(&mut self, field: &'static str, list: Dag<'w>) -> Checked<()> {
        let mut arguments = list.arguments().enumerate();
        arguments.try_for_each(|(position, argument)| {
            self.add(argument, Spot { field, position, part: None })
        })
    }

    fn add(&mut self, argument: DagArgument<'w>, spot: Spot) -> Checked<()> {
        let part_names = argument.value.as_dag();
        let Value::Record(record) = part_names.map_or(argument.value, Dag::operator) else {
            return Err(self.missing_type(argument, spot).into());
        };
        let mut parts = match OPERAND_CLASSES.iter().find(|class| record.is_a(class)) {
            Some(&"Operand") => self.parts_of(error_free(record)?)?,
            Some(_) => error_free(record).map(|_| Box::default())?,
            None if record.given_name() == "variable_ops" => {
                self.is_variadic = true;
                return Ok(());
            }
            None => return Err(self.wrong_type(error_free(record)?, spot).into()),
        };
        let name = argument.name.ok_or_else(|| self.unnamed(argument, spot))?;
        self.claim(name, spot)?;
        if let Some(names) = part_names {
            self.name_parts(record, &mut parts, names, spot)?;
        }
        let operands = &mut self.operands;
        let first_slot = operands.last().map_or(0, |last| last.first_slot + last.slot_count());
        operands.push(Operand { record, name, first_slot, parts, position: spot.position });
        Ok(())
    }

    fn parts_of(&self, operand: Record<'w>) -> Checked<Box<[Part<'w>]>> {
        let parts = list(operand, "MIOperandInfo", "ops", "parts")?.arguments().enumerate();
        let parts = parts.map(|(index, part)| {
            let value = match part.value {
                // The older backends read past a nested dag without a complaint.
                Value::Dag(nested) if self.version < Version::Llvm22 => nested.operator(),
                value => value,
            };
            let Value::Record(record) = value else {
                let message = format!(
                    "part {} of `{operand}` has no type; expected a record, as in `GPR:${}`",
                    index + 1,
                    part.name.unwrap_or("name"),
                );
                let place = operand.place().field("MIOperandInfo").named_argument(index);
                return Err(Finding::new(OperandCode::InvalidOperandType, place, message).into());
            };
            Ok(Part { record: error_free(record)?, name: None, declared_name: part.name })
        });
        parts.collect()
    }

    fn name_parts(
        &mut self,
        operand: Record<'w>,
        parts: &mut [Part<'w>],
        names: Dag<'w>,
        spot: Spot,
    ) -> Checked<()> {
        let invalid = |place, message| {
            ReadError::from(Finding::new(OperandCode::InvalidPartNames, place, message))
        };
        if parts.is_empty() {
            let message = format!("`{operand}` has no parts to name; write it without parentheses");
            return Err(invalid(self.place(spot), message));
        }
        if parts.len() != names.len() {
            let message = format!(
                "`{operand}` has {}, but `{}` gives it {}",
                wording::count(parts.len(), "part"),
                self.record,
                wording::count(names.len(), "name"),
            );
            let declared = operand.place().field("MIOperandInfo");
            let finding = Finding::new(OperandCode::InvalidPartNames, self.place(spot), message);
            return Err(finding.with_note(declared, "the parts are declared here").into());
        }
        for (index, (part, given)) in parts.iter_mut().zip(names.arguments()).enumerate() {
            let (Value::Unset, Some(name)) = (given.value, given.name) else {
                let example = given.name.or(part.declared_name).unwrap_or("name");
                let message = format!(
                    "part {} of `{operand}` takes a bare name such as `${example}`, not `{}`",
                    index + 1,
                    given.value,
                );
                return Err(invalid(self.place(spot).argument(index), message));
            };
            self.claim(name, Spot { part: Some(index), ..spot })?;
            part.name = Some(name);
        }
        Ok(())
    }

    fn claim(&mut self, name: &'w str, spot: Spot) -> Checked<()> {
        let Some(first) = self.names.insert(name, spot) else { return Ok(()) };
        let advice = if first.field == spot.field {
            "each needs a name of its own"
        } else {
            "to make an input and an output one register, name them apart and tie them in `Constraints`"
        };
        let record = self.record;
        let message = format!("`{record}` has two operands named `${name}`; {advice}");
        let finding =
            Finding::new(OperandCode::DuplicateOperandName, self.name_place(spot), message);
        Err(finding.with_note(self.name_place(first), "the first is here").into())
    }

    fn missing_type(&self, argument: DagArgument<'w>, spot: Spot) -> Finding {
        let (record, name) = (self.record, argument.name.unwrap_or("name"));
        let problem = match argument.value {
            Value::Unset => format!("operand `${name}` of `{record}` has no type"),
            value => format!("`{value}` cannot be the type of an operand of `{record}`"),
        };
        let message =
            format!("{problem}; expected a register class or an `Operand`, as in `i32imm:${name}`");
        let place = self.list(spot).named_argument(spot.position);
        Finding::new(OperandCode::InvalidOperandType, place, message)
    }

    fn wrong_type(&self, given: Record<'w>, spot: Spot) -> Finding {
        let advice = if given.is_a("ValueType") {
            format!("it is a value type, so use a register class or an `Operand<{given}>`")
        } else if given.is_a("Register") {
            "it is a register, so use a class that holds it, or list it in `Uses` or `Defs`"
                .to_owned()
        } else {
            "expected a register class, a `RegisterOperand` or an `Operand`".to_owned()
        };
        let record = self.record;
        let message = format!("`{given}` cannot be the type of an operand of `{record}`; {advice}");
        Finding::new(OperandCode::InvalidOperandType, self.place(spot), message)
    }

    fn unnamed(&self, argument: DagArgument<'w>, spot: Spot) -> Finding {
        let given = match argument.value {
            Value::Dag(parts) => format!("({} …)", parts.operator()),
            value => value.to_string(),
        };
        let message = format!("an operand of `{}` has no name; write `{given}:$name`", self.record);
        Finding::new(OperandCode::UnnamedOperand, self.place(spot), message)
    }

    fn list(&self, spot: Spot) -> Place {
        self.record.place().field(spot.field)
    }

    /// The whole operand's type.
    fn place(&self, spot: Spot) -> Place {
        self.list(spot).argument(spot.position)
    }

    fn name_place(&self, spot: Spot) -> Place {
        match spot.part {
            Some(part) => self.place(spot).argument_name(part),
            None => self.list(spot).argument_name(spot.position),
        }
    }
}

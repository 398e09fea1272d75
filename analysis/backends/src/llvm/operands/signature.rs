//! Reads `OutOperandList` and `InOperandList`.

use std::sync::Arc;

use records::{ClassName, Dag, DagArgument, Field, Finding, Place, Record, Value, kind, wording};
use rustc_hash::FxHashMap;

use super::OperandCode::*;
use crate::Generator::{AsmMatcher, InstrDocs, InstrInfo};
use crate::td::Instruction::{InOperandList, OutOperandList};
use crate::td::Operand::MIOperandInfo;
use crate::{Checked, Config, error_free, required, td};

#[derive(Debug)]
pub(crate) struct Operand<'w> {
    /// Its type: an `Operand`, a register class, a `RegisterOperand`, `ptr_rc` or `unknown`.
    pub(crate) record: Record<'w>,
    pub(crate) name: &'w str,
    /// Where it starts among the machine instruction's operands, in which each part counts.
    pub(crate) first_slot: usize,
    /// One for each entry of its `MIOperandInfo`.
    pub(crate) parts: Box<[Part<'w>]>,
    /// Its index among the arguments of its list.
    pub(super) position: usize,
}

impl Operand<'_> {
    pub(crate) fn slot_count(&self) -> usize {
        self.parts.len().max(1)
    }

    /// A part in the `MIOperandInfo` of its type.
    pub(crate) fn place_of_part(&self, part: usize) -> Place {
        self.record.place().field(MIOperandInfo).argument(part)
    }
}

#[derive(Debug)]
pub(crate) struct Part<'w> {
    pub(crate) record: Record<'w>,
    /// The name that the instruction gives it, as in `(mem $rb, $off):$address`.
    pub(crate) name: Option<&'w str>,
    /// Its name in `MIOperandInfo`, as in `$address.base`.
    pub(crate) declared_name: Option<&'w str>,
}

/// The limit for one list, as operands are looked up by a linear search.
const MAX_OPERANDS: usize = 5_000;

/// The classes of an operand's type, the commonest first.
const OPERAND_CLASSES: [ClassName<'_>; 6] = [
    td::Operand,
    td::RegisterClass,
    td::RegisterOperand,
    td::RegClassByHwMode,
    td::PointerLikeRegClass,
    td::unknown_class,
];

/// The operands of a pair of lists. Many instructions have the same pair.
#[derive(Clone)]
pub(super) struct Signature<'w> {
    pub(super) operands: Arc<[Operand<'w>]>,
    pub(super) output_count: usize,
    pub(super) is_variadic: bool,
}

pub(super) fn read<'w>(record: Record<'w>, config: &'w Config) -> Checked<Signature<'w>> {
    let outputs = list(record, OutOperandList, "outs", "outputs")?;
    let inputs = list(record, InOperandList, "ins", "inputs")?;
    let (operands, names) = Default::default();
    let mut reader = SignatureReader { record, config, operands, is_variadic: false, names };
    reader.add_all(OutOperandList, outputs)?;
    let output_count = reader.operands.len();
    reader.add_all(InOperandList, inputs)?;
    let SignatureReader { operands, is_variadic, .. } = reader;
    Ok(Signature { operands: operands.into(), output_count, is_variadic })
}

type DagField = Field<kind::dag>;

fn list<'w>(record: Record<'w>, field: DagField, operator: &str, what: &str) -> Checked<Dag<'w>> {
    let dag = required(record, field, UnsetInstructionField)?;
    if dag.len() > MAX_OPERANDS {
        let message = format!(
            "`{record}` has more than {MAX_OPERANDS} {what}, which is past tablegen-analyzer's limit"
        );
        let place = record.place().field(field).operator();
        return Err(Finding::new(OperandLimit, place, message).into());
    }
    let given = dag.operator();
    if given.as_record().is_some_and(|given| given.given_name() == operator) {
        return Ok(dag);
    }
    let message =
        format!("the {what} of `{record}` must be listed with `{operator}`, not `{given}`");
    let place = record.place().field(field).operator();
    Err(Finding::new(OperandListOperator, place, message).into())
}

/// Where an operand, or one of its parts, is written. Few ever need a [`Place`].
#[derive(Clone, Copy)]
struct OperandSite {
    field: DagField,
    position: usize,
    part: Option<usize>,
}

struct SignatureReader<'w> {
    record: Record<'w>,
    config: &'w Config,
    operands: Vec<Operand<'w>>,
    is_variadic: bool,
    names: FxHashMap<&'w str, OperandSite>,
}

impl<'w> SignatureReader<'w> {
    fn add_all(&mut self, field: DagField, list: Dag<'w>) -> Checked<()> {
        let site = |position| OperandSite { field, position, part: None };
        list.arguments().enumerate().try_for_each(|(at, argument)| self.add(argument, site(at)))
    }

    fn add(&mut self, argument: DagArgument<'w>, site: OperandSite) -> Checked<()> {
        let part_names = argument.value.as_dag();
        let Value::Record(record) = part_names.map_or(argument.value, Dag::operator) else {
            return Err(self.missing_type(argument, site).into());
        };
        let mut parts = match OPERAND_CLASSES.into_iter().find(|&class| record.is_a(class)) {
            Some(td::Operand) => self.parts_of(error_free(record)?)?,
            Some(_) => error_free(record).map(|_| Box::default())?,
            None if record.given_name() == "variable_ops" => {
                self.is_variadic = true;
                return Ok(());
            }
            None => return Err(self.wrong_type(error_free(record)?, site).into()),
        };
        let name = argument.name.ok_or_else(|| self.unnamed(argument, site))?;
        self.declare(name, site)?;
        if let Some(names) = part_names {
            self.name_parts(record, &mut parts, names, site)?;
        }
        let operands = &mut self.operands;
        let first_slot = operands.last().map_or(0, |last| last.first_slot + last.slot_count());
        operands.push(Operand { record, name, first_slot, parts, position: site.position });
        Ok(())
    }

    fn parts_of(&self, operand: Record<'w>) -> Checked<Box<[Part<'w>]>> {
        let parts = list(operand, MIOperandInfo, "ops", "parts")?.arguments().enumerate();
        let parts = parts.map(|(index, part)| {
            // Other generators only count the parts, so the whole can stand in for one.
            let stand_in =
                || (!self.config.runs_any(&[InstrInfo, InstrDocs, AsmMatcher])).then_some(operand);
            let Some(record) = part.value.as_record().or_else(stand_in) else {
                let message = format!(
                    "part {} of `{operand}` has no type; expected a record, as in `GPR:${}`",
                    index + 1,
                    part.name.unwrap_or("name"),
                );
                let place = operand.place().field(MIOperandInfo).named_argument(index);
                return Err(Finding::new(InvalidOperandType, place, message).into());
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
        site: OperandSite,
    ) -> Checked<()> {
        let invalid = |place, message| Finding::new(InvalidPartNames, place, message);
        if parts.is_empty() {
            let message = format!("`{operand}` has no parts to name; write it without parentheses");
            return Err(invalid(self.place(site), message).into());
        }
        if parts.len() != names.len() {
            let message = format!(
                "`{operand}` has {}, but `{}` gives it {}",
                wording::count(parts.len(), "part"),
                self.record,
                wording::count(names.len(), "name"),
            );
            let declared = operand.place().field(MIOperandInfo);
            let finding = invalid(self.place(site), message);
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
                return Err(invalid(self.place(site).argument(index), message).into());
            };
            self.declare(name, OperandSite { part: Some(index), ..site })?;
            part.name = Some(name);
        }
        Ok(())
    }

    fn declare(&mut self, name: &'w str, site: OperandSite) -> Checked<()> {
        let Some(first) = self.names.insert(name, site) else { return Ok(()) };
        let advice = if first.field == site.field {
            "each needs a name of its own"
        } else {
            "to make an input and an output one register, name them apart and tie them in `Constraints`"
        };
        let record = self.record;
        let message = format!("`{record}` has two operands named `${name}`; {advice}");
        let finding = Finding::new(DuplicateOperandName, self.name_place(site), message);
        Err(finding.with_note(self.name_place(first), "the first is here").into())
    }

    fn missing_type(&self, argument: DagArgument<'w>, site: OperandSite) -> Finding {
        let (record, name) = (self.record, argument.name.unwrap_or("name"));
        let problem = match argument.value {
            Value::Unset => format!("operand `${name}` of `{record}` has no type"),
            value => format!("`{value}` cannot be the type of an operand of `{record}`"),
        };
        let message =
            format!("{problem}; expected a register class or an `Operand`, as in `i32imm:${name}`");
        let place = self.list(site).named_argument(site.position);
        Finding::new(InvalidOperandType, place, message)
    }

    fn wrong_type(&self, given: Record<'w>, site: OperandSite) -> Finding {
        let advice = if given.is_a(td::ValueType) {
            format!("it is a value type, so use a register class or an `Operand<{given}>`")
        } else if given.is_a(td::Register) {
            "it is a register, so use a class that holds it, or list it in `Uses` or `Defs`"
                .to_owned()
        } else {
            "expected a register class, a `RegisterOperand` or an `Operand`".to_owned()
        };
        let record = self.record;
        let message = format!("`{given}` cannot be the type of an operand of `{record}`; {advice}");
        Finding::new(InvalidOperandType, self.place(site), message)
    }

    fn unnamed(&self, argument: DagArgument<'w>, site: OperandSite) -> Finding {
        let given = match argument.value {
            Value::Dag(parts) => format!("({} …)", parts.operator()),
            value => value.to_string(),
        };
        let message = format!("an operand of `{}` has no name; write `{given}:$name`", self.record);
        Finding::new(UnnamedOperand, self.place(site), message)
    }

    fn list(&self, site: OperandSite) -> Place {
        self.record.place().field(site.field)
    }

    /// The whole operand's type.
    fn place(&self, site: OperandSite) -> Place {
        self.list(site).argument(site.position)
    }

    fn name_place(&self, site: OperandSite) -> Place {
        match site.part {
            Some(part) => self.place(site).argument_name(part),
            None => self.list(site).argument_name(site.position),
        }
    }
}

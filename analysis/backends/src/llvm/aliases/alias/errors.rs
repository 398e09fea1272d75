//! The messages for errors in the result of an alias.

use records::{Dag, Finding, Fix, Place, Record, Records, Value, wording};

use super::{Alias, Argument, Binding, Content, Destination, ResultReader, class_of};
use crate::llvm::aliases::AliasCode::*;
use crate::llvm::aliases::with_cause;
use crate::llvm::operands::Operand;
use crate::{ReadError, td};

pub(super) type Fit<'w, T = Content<'w>> = Result<T, Mismatch<'w>>;

/// Why an argument cannot fill an operand.
#[derive(Clone, Copy)]
pub(super) enum Mismatch<'w> {
    /// Such as a number for a register.
    Kind,
    /// The class that is given, and the one that is wanted.
    NotASubclass(Record<'w>, Record<'w>),
    NotAMember(Record<'w>),
    EmptyClass(Record<'w>),
    DependsOnMode(Record<'w>),
    /// The `Operand` that is given, and the one that is wanted.
    ValueType(Record<'w>, Record<'w>),
    OpenBits,
    SingleBit,
    /// A fixed register that fits a whole operand, although that is read in parts.
    TakenForTheWhole,
    /// A class has an error of its own.
    Unknown,
}

pub(super) fn not_an_instruction(records: Records<'_>, place: Place, given: Value<'_>) -> Finding {
    let capitals = given.as_record().map(|given| given.given_name().to_uppercase());
    let namesake = capitals.and_then(|name| records.def(&name));
    let namesake = namesake.filter(|namesake| namesake.is_a(td::Instruction));
    let advice = match namesake {
        Some(namesake) => format!("did you mean `{namesake}`?"),
        None => "the result of an alias must be one".to_owned(),
    };
    let message = format!("`{given}` is not an instruction; {advice}");
    let fix = namesake.map(|it| Fix::Rename { wrong: given.to_string(), right: it.label() });
    Finding::new(AliasResultNotInstruction, place, message).with_fixes(fix)
}

impl Alias<'_, '_> {
    pub(in crate::llvm::aliases) fn unnamed(&self, binding: &Binding<'_>) -> Finding {
        self.missing_name(binding.argument)
    }

    pub(super) fn missing_name(&self, argument: Argument<'_>) -> Finding {
        let (given, name) = (argument.value, self.name_of(argument.destination));
        let message = format!(
            "`{given}` needs the name that it has in the alias's text, as in `{given}:${name}`"
        );
        Finding::new(AliasArgumentName, self.place(argument, Place::argument), message)
    }

    /// The mistake may instead be in the instruction, so its operand is linked.
    fn with_declaration(&self, mut finding: Finding, destination: Destination) -> Finding {
        let operand = &self.instruction.operands[destination.operand];
        let declared = self.instruction.place_of(destination.operand);
        let note = format!("`${}` is declared here, as `{}`", operand.name, operand.record);
        finding = with_cause(finding, declared, note);
        if let Some(part) = destination.part {
            let declared = operand.place_of_part(part);
            finding = with_cause(finding, declared, format!("part {} is declared here", part + 1));
        }
        finding
    }

    fn name_of(&self, Destination { operand, part }: Destination) -> &str {
        let operand = &self.instruction.operands[operand];
        let part = part.map(|part| &operand.parts[part]);
        part.and_then(|part| part.name.or(part.declared_name)).unwrap_or(operand.name)
    }
}

impl<'w> ResultReader<'_, 'w> {
    pub(super) fn mismatch(&self, argument: Argument<'w>, mismatch: Mismatch<'w>) -> ReadError {
        let destination = argument.destination;
        let value_type = |ty: Record<'w>| ty.value(td::Operand::Type).unwrap_or(Value::Unset);
        let reason = match mismatch {
            Mismatch::Unknown => return ReadError::Inherited,
            Mismatch::Kind => self.expectation(argument),
            Mismatch::NotASubclass(given, wanted) => self.no_subclass(given, wanted),
            Mismatch::NotAMember(class) => format!("it is not a member of `{class}`"),
            Mismatch::EmptyClass(class) => format!("`{class}` holds no real register"),
            Mismatch::DependsOnMode(class) => format!(
                "`{class}` depends on the hardware mode, so only another `RegClassByHwMode` can"
            ),
            Mismatch::ValueType(given, wanted) => format!(
                "its value type is `{}`, and that of `{wanted}` is `{}`",
                value_type(given),
                value_type(wanted),
            ),
            Mismatch::OpenBits => "every bit needs a value".to_owned(),
            Mismatch::SingleBit => "it is a `bit`; convert it with `!cast<int>`".to_owned(),
            Mismatch::TakenForTheWhole => format!(
                "it is taken for all parts at once, and `{}` has no `ParserMatchClass` of its own",
                self.alias.type_of(destination),
            ),
        };
        let (given, place) = match (argument.value, argument.name) {
            (Value::Unset, Some(name)) => (format!("a bare `${name}`"), Place::named_argument as _),
            (value, _) => (format!("`{value}`"), Place::argument as _),
        };
        let message = format!("{given} cannot fill {}; {reason}", self.alias.describe(destination));
        let place = self.alias.place(argument, place);
        let finding = Finding::new(AliasArgumentMismatch, place, message);
        self.alias.with_declaration(finding, destination).into()
    }

    fn no_subclass(&self, given: Record<'w>, wanted: Record<'w>) -> String {
        let registers = self.target.registers();
        let classes = registers.class(given).zip(registers.class(wanted));
        let extra = classes.and_then(|(a, b)| a.members.iter().find(|&&it| !b.contains(it)));
        match extra.map(|&extra| registers.label(extra)) {
            Some(extra) => format!("it holds `{extra}`, which is not in `{wanted}`"),
            None => format!("`{given}` is smaller or less aligned than `{wanted}`"),
        }
    }

    fn expectation(&self, Argument { value, name, destination, .. }: Argument<'w>) -> String {
        let operand = &self.alias.instruction.operands[destination.operand];
        let wanted = self.alias.type_of(destination);
        let name = name.unwrap_or_else(|| self.alias.name_of(destination));
        let has_parts = !operand.parts.is_empty();
        if has_parts && self.nests_parts() && destination.part.is_none() {
            let parts = part_examples(operand);
            return format!("expected `{wanted}:${name}`, or its parts as `({wanted} {parts})`");
        }
        if has_parts && !self.nests_parts() && value.as_dag().is_some() {
            return "before LLVM 22 the parts of an operand go without parentheses".to_owned();
        }
        let alone = match class_of(wanted) {
            Some(class) => Some(format!("`{wanted}:${name}` or a register of `{class}`")),
            None => wanted.is_a(td::Operand).then(|| format!("`{wanted}:${name}` or a number")),
        };
        let whole = (destination.part == Some(0) && !self.nests_parts())
            .then(|| format!("`{}:${}` for all parts", operand.record, operand.name));
        match (alone, whole) {
            (Some(alone), Some(whole)) => format!("expected {alone}, or {whole}"),
            (Some(only), None) | (None, Some(only)) => format!("expected {only}"),
            (None, None) => format!("an alias cannot give a value to `{wanted}`"),
        }
    }

    pub(super) fn missing_argument(&self, destination: Destination) -> Finding {
        let alias = &self.alias;
        let mut message = format!(
            "the result gives no value for {}; expected one more argument, of type `{}`",
            alias.describe(destination),
            alias.type_of(destination),
        );
        if destination.part.is_some() {
            let Operand { record, name, .. } = alias.instruction.operands[destination.operand];
            message += &format!(", or `{record}:${name}` for all parts");
        } else if alias.tied_slot(destination.operand).is_some() {
            message += ", since a tied input is left out only if it has its output's type";
        }
        let finding = Finding::new(AliasArgumentCount, alias.result_place(), message);
        alias.with_declaration(finding, destination)
    }

    pub(super) fn too_many_arguments(&self) -> Finding {
        let (alias, instruction) = (&self.alias, self.alias.instruction);
        let mut message = format!(
            "`{}` takes {}, but the result gives {}",
            instruction.record,
            wording::count(self.taken, "argument"),
            self.result.len(),
        );
        let operands = 0..instruction.operands.len();
        let implied: Vec<_> = operands.filter(|&operand| alias.is_implied(operand)).collect();
        let mut position = self.taken;
        if implied.len() == self.result.len() - self.taken {
            let name = instruction.operands[implied[0]].name;
            message += &format!("; `${name}` is tied to an output, so it is left out");
            let later = alias.bindings.iter().find(|it| it.destination.operand > implied[0]);
            position = later.map_or(position, |binding| binding.argument.position);
        } else if instruction.is_variadic {
            message += "; an alias cannot fill `variable_ops`";
        }
        let place = alias.result_place().named_argument(position);
        let inputs = instruction.record.place().field(td::Instruction::InOperandList);
        let note = format!("the inputs of `{}` are listed here", instruction.record);
        with_cause(Finding::new(AliasArgumentCount, place, message), inputs, note)
    }

    pub(super) fn wrong_operator(&self, argument: Argument<'w>, parts: Dag<'w>) -> Finding {
        let whole = argument.destination;
        let message = format!(
            "the parts of {} are listed with its type `{}`, not with `{}`",
            self.alias.describe(whole),
            self.alias.type_of(whole),
            parts.operator(),
        );
        let place = self.alias.place(argument, Place::argument).operator();
        self.alias.with_declaration(Finding::new(AliasArgumentMismatch, place, message), whole)
    }

    pub(super) fn wrong_part_count(&self, argument: Argument<'w>, parts: Dag<'w>) -> Finding {
        let whole = argument.destination;
        let operand = &self.alias.instruction.operands[whole.operand];
        let message = format!(
            "{} has {}, but the result gives {}; expected `({} {})`",
            self.alias.describe(whole),
            wording::count(operand.parts.len(), "part"),
            parts.len(),
            operand.record,
            part_examples(operand),
        );
        let place = self.alias.place(argument, Place::argument);
        self.alias.with_declaration(Finding::new(AliasArgumentCount, place, message), whole)
    }

    pub(super) fn needless_name(&self, argument: Argument<'w>) -> Finding {
        let (given, name) = (argument.value, argument.name.unwrap_or_default());
        let message = format!("`{given}` is a fixed value and takes no name; remove `:${name}`");
        let place = self.alias.place(argument, Place::argument_name);
        Finding::new(AliasArgumentName, place, message)
    }

    pub(super) fn name_with_two_types(
        &self,
        name: &str,
        (first_position, first): (usize, Record<'w>),
        (position, second): (usize, Record<'w>),
    ) -> Finding {
        let message = format!(
            "`${name}` is `{second}` here and `{first}` before; a name has one type throughout the result"
        );
        let result = self.alias.result_place();
        Finding::new(AliasNameConflict, result.argument(position), message)
            .with_note(result.argument(first_position), format!("`${name}` is `{first}` here"))
    }

    pub(super) fn unnamed_part(&self, argument: Argument<'w>, part: usize) -> Finding {
        let whole = argument.destination;
        let ty = self.alias.type_of(whole);
        let message = format!(
            "part {} of `{ty}` has no name, so an alias cannot pass {} whole; name the parts in \
             `MIOperandInfo`, or give `{ty}` a `ParserMatchClass` of its own",
            part + 1,
            self.alias.describe(whole),
        );
        let place = self.alias.place(argument, Place::argument);
        let finding = Finding::new(UnnamedOperandParts, place, message);
        self.alias.with_declaration(finding, argument.at_part(part).destination)
    }
}

/// `GPR:$base, simm12:$offset`.
fn part_examples(operand: &Operand<'_>) -> String {
    let examples = operand.parts.iter().enumerate().map(|(index, part)| {
        match part.name.or(part.declared_name) {
            Some(name) => format!("{}:${name}", part.record),
            None => format!("{}:$part{}", part.record, index + 1),
        }
    });
    examples.collect::<Vec<_>>().join(", ")
}

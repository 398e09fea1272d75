//! An operand of a pattern: `$a`, `i32:$a`, `0`, `(i32 0)`, or a number with a name.

use std::fmt;

use records::{Dag, DagArgument, Place, Record, Value};

use super::codes::CombinerCode::*;
use super::report::fail;
use crate::{Checked, ReadError, error_free, required, td};

/// Where an argument of a dag is written.
#[derive(Clone)]
pub(super) struct Position {
    dag: Place,
    index: usize,
}

impl Position {
    pub(super) fn list(&self) -> &Place {
        &self.dag
    }

    pub(super) fn value(&self) -> Place {
        self.dag.argument(self.index)
    }

    pub(super) fn name(&self) -> Place {
        self.dag.argument_name(self.index)
    }

    pub(super) fn whole(&self) -> Place {
        self.dag.named_argument(self.index)
    }
}

pub(super) fn arguments<'w>(
    dag: Dag<'w>,
    place: &Place,
) -> impl Iterator<Item = (DagArgument<'w>, Position)> {
    let position = |index| Position { dag: place.clone(), index };
    dag.arguments().enumerate().map(move |(index, argument)| (argument, position(index)))
}

/// The generator knows words such as `root` and `match` by the names of their records.
pub(super) fn keyword(value: Value<'_>) -> &str {
    value.as_record().map_or("", Record::given_name)
}

pub(super) struct Operand<'w> {
    pub(super) name: Option<&'w str>,
    pub(super) is_immediate: bool,
    /// As it is written here. A name has one type throughout its scope.
    pub(super) ty: Option<Type<'w>>,
    pub(super) at: Position,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type<'w> {
    Value(Record<'w>),
    /// That of the matched operand with this name.
    Of(&'w str),
    /// The operand stands for all the remaining ones.
    Pack {
        fewest: i64,
        most: i64,
    },
}

impl<'w> Operand<'w> {
    pub(super) fn read(argument: DagArgument<'w>, at: Position) -> Checked<Operand<'w>> {
        let DagArgument { value, name } = argument;
        let (is_immediate, ty) = match (value, name) {
            (Value::Int(_), _) => (true, None),
            (Value::Dag(dag), _) => (true, Some(immediate_type(dag, &at)?)),
            (Value::Unset, Some(_)) => (false, None),
            (Value::Record(ty), Some(_)) => (false, Some(Type::read(ty, at.value())?)),
            (Value::Poison, _) => return Err(ReadError::Inherited),
            (Value::Record(record), None) => {
                let advice = match error_free(record)?.is_a(td::MIFlagEnum) {
                    true => format!("a flag goes into a list, as in `(MIFlags {record})`"),
                    false => "expected `$name`, `i32:$name` or a number".to_owned(),
                };
                let message = format!("`{record}` is no operand by itself; {advice}");
                return fail(InvalidCombineOperand, at.value(), message);
            }
            _ => {
                let message = format!(
                    "`{value}` cannot be an operand; expected `$name`, `i32:$name` or an `int`"
                );
                return fail(InvalidCombineOperand, at.value(), message);
            }
        };
        Ok(Operand { name, is_immediate, ty, at })
    }

    /// Ignores what stands before the name.
    pub(super) fn read_name(argument: DagArgument<'w>, at: Position) -> Checked<Operand<'w>> {
        match argument.name {
            None => {
                fail(InvalidCombineOperand, at.value(), "in LLVM 17, each operand needs a `$name`")
            }
            name => Ok(Operand { name, is_immediate: false, ty: None, at }),
        }
    }

    /// Its name, unless it is a number.
    pub(super) fn register(&self) -> Option<&'w str> {
        self.name.filter(|_| !self.is_immediate)
    }

    /// Its type, if one is written here, and otherwise the operand itself.
    pub(super) fn type_place(&self) -> Place {
        let is_nested = self.is_immediate && self.ty.is_some();
        if is_nested { self.at.value().operator() } else { self.at.value() }
    }
}

fn immediate_type<'w>(dag: Dag<'w>, at: &Position) -> Checked<Type<'w>> {
    let operator = dag.operator().as_record().map(error_free).transpose()?;
    let is_pattern = |it: Record<'_>| {
        [td::Instruction, td::Intrinsic, td::GICombinePatFrag].into_iter().any(|c| it.is_a(c))
    };
    let message = match (operator, dag.argument(0).map(|it| it.value)) {
        (Some(operator), _) if is_pattern(operator) => format!(
            "patterns do not nest; list `{operator}` as a pattern of its own, and use the name of \
             its result here"
        ),
        (_, None) if keyword(dag.operator()) == "MIFlags" => {
            "`MIFlags` needs at least one flag".to_owned()
        }
        (Some(ty), Some(Value::Int(_))) if dag.len() == 1 => {
            return Type::read(ty, at.value().operator());
        }
        _ => format!(
            "`{}` is no typed immediate; expected a type and one `int`, as in `(i32 0)`",
            Value::Dag(dag)
        ),
    };
    fail(InvalidCombineOperand, at.value(), message)
}

impl<'w> Type<'w> {
    fn read(record: Record<'w>, place: Place) -> Checked<Type<'w>> {
        let message = if error_free(record)?.is_a(td::ValueType) {
            return Ok(Type::Value(record));
        } else if record.is_a(td::GITypeOf) {
            let written = required(record, td::GITypeOf::OpName, UnsetCombineField)?;
            match written.strip_prefix('$') {
                Some(name) => return Ok(Type::Of(name)),
                None => format!("`GITypeOf` takes a name with its `$`; write `\"${written}\"`"),
            }
        } else if record.is_a(td::GIVariadic) {
            let fewest = required(record, td::GIVariadic::MinArgs, UnsetCombineField)?;
            let most = required(record, td::GIVariadic::MaxArgs, UnsetCombineField)?;
            if fewest == 0 {
                "`GIVariadic` stands for at least one operand, so its minimum cannot be 0"
                    .to_owned()
            } else if most != 0 && most <= fewest {
                format!(
                    "the maximum of `GIVariadic` is {most}; it must be above the minimum of \
                     {fewest}, or 0 for no limit"
                )
            } else {
                return Ok(Type::Pack { fewest, most });
            }
        } else {
            format!(
                "`{record}` is no type of a combine operand; expected a `ValueType` such as `i32`"
            )
        };
        fail(InvalidCombineType, place, message)
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Value(record) => write!(f, "{record}"),
            Type::Of(name) => write!(f, "GITypeOf<\"${name}\">"),
            Type::Pack { fewest, most } => write!(f, "GIVariadic<{fewest}, {most}>"),
        }
    }
}

//! Views of a field's value.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::Record;
use crate::names::{FieldName, kind};
use crate::store::{Kind, Store, ValueId};

#[derive(Clone, Copy)]
pub enum Value<'w> {
    Unset,
    Bit(bool),
    Int(i64),
    /// A string or code.
    Str(&'w str),
    Bits(Bits<'w>),
    List(List<'w>),
    Dag(Dag<'w>),
    Record(Record<'w>),
    /// An expression that never resolved, which `field` and anonymous `Class<…>` records may keep.
    Open(Open<'w>),
    /// The result of an error that has been reported.
    Poison,
}

impl<'w> Value<'w> {
    #[inline]
    pub(super) fn new(store: &'w Store, id: ValueId) -> Value<'w> {
        match store.values.kind(id) {
            Kind::Unset => Value::Unset,
            Kind::Poison => Value::Poison,
            Kind::Bit(set) => Value::Bit(set),
            Kind::Int => Value::Int(store.values.number(id)),
            Kind::Text(text) => Value::Str(&store.symbols[text]),
            Kind::Bits => Value::Bits(Bits { store, id }),
            Kind::List => Value::List(List { store, id }),
            Kind::Dag => Value::Dag(Dag { store, id }),
            Kind::Record(record) => Record::new(store, record).map_or(Value::Poison, Value::Record),
            _ => Value::Open(Open { store, id }),
        }
    }

    /// Whether a value is `?`, unresolved, or a list with a `?` in it.
    pub(super) fn is_lacking(store: &Store, id: ValueId) -> bool {
        match store.values.kind(id) {
            Kind::Bit(_) | Kind::Int | Kind::Text(_) | Kind::Record(_) => false,
            Kind::Bits | Kind::Dag | Kind::Poison => false,
            Kind::List => store.values.parts(id).contains(&ValueId::UNSET),
            _ => true,
        }
    }

    /// Whether the record of this name is the value, or among its first `limit` parts at any depth.
    pub fn mentions(self, name: &'static str, limit: usize) -> bool {
        let (Value::List(List { store, id }) | Value::Dag(Dag { store, id })) = self else {
            return self.as_record().is_some_and(|it| it.given_name() == name);
        };
        let Some(name) = store.constant_symbol(name) else { return false };
        let (mut pending, mut left): (SmallVec<[ValueId; 16]>, _) = (smallvec![id], limit);
        while let Some(parts) = pending.pop().map(|it| store.values.parts(it)) {
            for &part in parts.iter().take(left) {
                match store.values.kind(part) {
                    Kind::Record(id) if store.records[id].name == Some(name) => return true,
                    Kind::List | Kind::Dag => pending.push(part),
                    _ => {}
                }
            }
            left = left.saturating_sub(parts.len());
        }
        false
    }

    pub fn is_unset(self) -> bool {
        matches!(self, Value::Unset)
    }

    /// Also of a bit, and of bits that are all known.
    pub fn as_int(self) -> Option<i64> {
        match self {
            Value::Int(number) => Some(number),
            Value::Bit(set) => Some(set.into()),
            Value::Bits(bits) => bits.as_int(),
            _ => None,
        }
    }

    /// Whether a number is other than 0.
    pub fn as_flag(self) -> Option<bool> {
        self.as_int().map(|number| number != 0)
    }

    pub fn as_str(self) -> Option<&'w str> {
        if let Value::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_bits(self) -> Option<Bits<'w>> {
        if let Value::Bits(bits) = self { Some(bits) } else { None }
    }

    pub fn as_list(self) -> Option<List<'w>> {
        if let Value::List(list) = self { Some(list) } else { None }
    }

    pub fn as_dag(self) -> Option<Dag<'w>> {
        if let Value::Dag(dag) = self { Some(dag) } else { None }
    }

    pub fn as_record(self) -> Option<Record<'w>> {
        if let Value::Record(record) = self { Some(record) } else { None }
    }
}

/// What a field of each [`kind`] is read as.
pub trait FieldKind: Copy {
    type Value<'w>;

    fn read(value: Value<'_>) -> Option<Self::Value<'_>>;
}

macro_rules! field_kinds {
    ($($kind:ident: $value:ty = $read:expr;)*) => {
        $(impl FieldKind for kind::$kind {
            type Value<'w> = $value;

            fn read(value: Value<'_>) -> Option<Self::Value<'_>> {
                $read(value)
            }
        })*
    };
}

field_kinds! {
    bit: bool = Value::as_flag;
    int: i64 = Value::as_int;
    bits: Bits<'w> = Value::as_bits;
    string: &'w str = Value::as_str;
    list: List<'w> = Value::as_list;
    dag: Dag<'w> = Value::as_dag;
    record: Record<'w> = Value::as_record;
    any: Value<'w> = Some;
}

/// One short line, fit for a message.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::Unset | Value::Poison => f.write_str("?"),
            Value::Bit(set) => write!(f, "{}", u8::from(set)),
            Value::Int(number) => write!(f, "{number}"),
            Value::Str(text) => write!(f, "{text:?}"),
            Value::Record(record) => write!(f, "{record}"),
            Value::Bits(Bits { store, id })
            | Value::List(List { store, id })
            | Value::Dag(Dag { store, id })
            | Value::Open(Open { store, id }) => f.write_str(&store.excerpt(id)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Open<'w> {
    store: &'w Store,
    id: ValueId,
}

#[derive(Clone, Copy)]
pub struct Bits<'w> {
    store: &'w Store,
    id: ValueId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bit<'w> {
    Known(bool),
    Unset,
    /// A bit of another field of the record, which is itself unset. A `bit` field has index 0.
    Field {
        name: &'w str,
        index: u32,
    },
    /// Any other expression that never resolved.
    Open,
}

impl Bit<'_> {
    pub fn known(self) -> Option<bool> {
        if let Bit::Known(set) = self { Some(set) } else { None }
    }
}

#[expect(clippy::len_without_is_empty, reason = "no rule asks")]
impl<'w> Bits<'w> {
    pub fn len(self) -> usize {
        self.store.values.parts(self.id).len()
    }

    /// `None` unless all are known.
    pub fn as_int(self) -> Option<i64> {
        self.store.values.to_int(self.id)
    }

    /// The lowest first.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Bit<'w>> + ExactSizeIterator {
        let values = &self.store.values;
        let field = move |value, index| match values.kind(value) {
            Kind::Variable(name) => Bit::Field { name: &self.store.symbols[name], index },
            _ => Bit::Open,
        };
        let open = move |bit| match values.kind(bit) {
            Kind::BitOf(index) => field(values.parts(bit)[0], index),
            _ => field(bit, 0),
        };
        values.parts(self.id).iter().map(move |&bit| match bit {
            ValueId::UNSET => Bit::Unset,
            _ => known(bit).map_or_else(|| open(bit), Bit::Known),
        })
    }

    /// Whether any is a [`Bit::Field`] of this field.
    pub fn has_bit_of(self, FieldName(name): FieldName<'_>) -> bool {
        let (values, Some(name)) = (&self.store.values, self.store.symbols.find(name)) else {
            return false;
        };
        values.parts(self.id).iter().filter(|bit| bit.is_open()).any(|&bit| {
            let is_part = matches!(values.kind(bit), Kind::BitOf(_));
            values.kind(if is_part { values.parts(bit)[0] } else { bit }) == Kind::Variable(name)
        })
    }

    /// As [`Bits::iter`] with [`Bit::known`], without the cost of naming the others.
    pub fn known(self) -> impl DoubleEndedIterator<Item = Option<bool>> + ExactSizeIterator {
        self.store.values.parts(self.id).iter().copied().map(known)
    }
}

#[inline]
fn known(bit: ValueId) -> Option<bool> {
    [false, true].into_iter().find(|&set| bit == ValueId::bit(set))
}

#[derive(Clone, Copy)]
pub struct List<'w> {
    store: &'w Store,
    id: ValueId,
}

impl<'w> List<'w> {
    pub fn len(self) -> usize {
        self.store.values.parts(self.id).len()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn get(self, index: usize) -> Option<Value<'w>> {
        self.store.values.parts(self.id).get(index).map(|&id| Value::new(self.store, id))
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value<'w>> + ExactSizeIterator {
        self.store.values.parts(self.id).iter().map(move |&id| Value::new(self.store, id))
    }
}

#[derive(Clone, Copy)]
pub struct Dag<'w> {
    store: &'w Store,
    id: ValueId,
}

#[derive(Clone, Copy)]
pub struct DagArgument<'w> {
    pub value: Value<'w>,
    /// Without the `$`.
    pub name: Option<&'w str>,
}

impl<'w> Dag<'w> {
    /// Equal for equal dags, so it can key a cache.
    pub fn id(self) -> ValueId {
        self.id
    }

    pub fn operator(self) -> Value<'w> {
        self.pair(self.store.values.parts(self.id)).value
    }

    /// The `name` of `(operator:$name …)`.
    pub fn operator_name(self) -> Option<&'w str> {
        self.pair(self.store.values.parts(self.id)).name
    }

    /// The number of arguments.
    pub fn len(self) -> usize {
        self.arguments().len()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn argument(self, index: usize) -> Option<DagArgument<'w>> {
        self.store.values.parts(self.id).chunks(2).nth(index + 1).map(|pair| self.pair(pair))
    }

    pub fn arguments(self) -> impl DoubleEndedIterator<Item = DagArgument<'w>> + ExactSizeIterator {
        self.store.values.parts(self.id)[2..].chunks(2).map(move |pair| self.pair(pair))
    }

    #[inline]
    fn pair(self, pair: &[ValueId]) -> DagArgument<'w> {
        let name = pair[1].symbol().map(|name| &self.store.symbols[name]);
        DagArgument { value: Value::new(self.store, pair[0]), name }
    }
}

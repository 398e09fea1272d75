//! The value types that a tree's own `ValueTypes.td` defines.

use std::ops::Index;

use records::{Record, RecordId, Records, Value};
use rustc_hash::FxHashMap;

use super::{ByMode, Modes};
use crate::td;
use crate::td::ValueType::*;

/// Dense, and in the order of LLVM's `MVT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);

impl TypeId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub struct ValueType<'w> {
    /// As the backends print it: `Other` for `OtherVT`.
    pub name: String,
    /// The first record that stands for it.
    pub(crate) record: Record<'w>,
    /// The smallest size, if it is scalable.
    pub(crate) bits: u32,
    /// Also of a vector of integers.
    pub(crate) is_integer: bool,
    /// Also of a vector of floats.
    pub(crate) is_float: bool,
    /// It stands for several types, as `iAny` does. `iPTR` is not counted.
    pub(crate) is_overloaded: bool,
    pub(crate) vector: Option<Vector>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vector {
    pub(crate) lanes: u32,
    pub(crate) element: TypeId,
    pub(crate) is_scalable: bool,
}

#[derive(Default)]
pub struct Types<'w> {
    types: Vec<ValueType<'w>>,
    by_name: FxHashMap<String, TypeId>,
    plain: FxHashMap<RecordId, TypeId>,
    selections: FxHashMap<RecordId, ByMode<TypeId>>,
}

/// What makes two records the same type: `Value` until LLVM 22 dropped it, then `LLVMName`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'w> {
    Number(i64),
    Name(&'w str),
}

impl<'w> Types<'w> {
    pub(crate) fn new(records: Records<'w>, modes: &Modes<'w>) -> Types<'w> {
        // Each edit of a pattern comes here, and the sorted lists outlast it.
        let mut defined = records.derived_from(td::ValueType);
        defined.retain(|record| !record.is_broken());
        defined.sort_by_key(|&record| records.rank(record));
        let (selections, mut plain): (Vec<_>, Vec<_>) =
            defined.into_iter().partition(|record| record.is_a(td::HwModeSelect));
        plain.sort_by_cached_key(|record| record.get(td::ValueType::Value));

        let mut types = Types::default();
        let mut ids = FxHashMap::default();
        for record in plain {
            let number = record.get(td::ValueType::Value).map(Identity::Number);
            let Some(identity) = number.or(record.get(LLVMName).map(Identity::Name)) else {
                continue;
            };
            let id = *ids.entry(identity).or_insert_with(|| types.add(record));
            types.plain.insert(record.id(), id);
        }
        for record in selections {
            // After LLVM 22 a selection may choose an earlier selection.
            let resolve = |mode, &chosen: &Record<'w>| types.by_mode(chosen)?.get(mode).copied();
            if let Some(selected) = modes.select(record).and_then(|all| all.try_map(resolve)) {
                types.selections.insert(record.id(), selected);
            }
        }
        types
    }

    pub(crate) fn len(&self) -> usize {
        self.types.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (TypeId, &ValueType<'w>)> {
        (0..).map(TypeId).zip(&self.types)
    }

    /// By the name that the backends print.
    pub(crate) fn named(&self, name: &str) -> Option<TypeId> {
        self.by_name.get(name).copied()
    }

    /// Of a `ValueType` that does not depend on the mode.
    pub(crate) fn id(&self, record: Record<'_>) -> Option<TypeId> {
        self.plain.get(&record.id()).copied()
    }

    /// Of any valid `ValueType`.
    pub(crate) fn by_mode(&self, record: Record<'_>) -> Option<ByMode<TypeId>> {
        self.id(record).map(ByMode::always).or_else(|| self.selections.get(&record.id()).cloned())
    }

    fn add(&mut self, record: Record<'w>) -> TypeId {
        let id = TypeId(self.types.len() as u32);
        let value_type = match record.value(isVector) {
            Some(_) => self.described_by_fields(record),
            None => self.described_by_name(record),
        };
        self.by_name.entry(value_type.name.clone()).or_insert(id);
        self.types.push(value_type);
        id
    }

    fn described_by_fields(&self, record: Record<'w>) -> ValueType<'w> {
        let flag = |field| record.get(field).and_then(Value::as_flag) == Some(true);
        let element = record.get(ElementType).and_then(|element| self.id(element));
        ValueType {
            name: record.get(LLVMName).map_or_else(|| record.label(), str::to_owned),
            record,
            bits: record.get(Size).unwrap_or(0) as u32,
            is_integer: flag(isInteger),
            is_float: flag(isFP),
            is_overloaded: flag(isOverloaded),
            vector: element.filter(|_| flag(isVector)).map(|element| Vector {
                lanes: record.get(nElem).unwrap_or(1) as u32,
                element,
                is_scalable: flag(isScalable),
            }),
        }
    }

    /// LLVM 16 keeps a type's shape in C++, so we derive it from the name.
    fn described_by_name(&self, record: Record<'w>) -> ValueType<'w> {
        let label = record.label();
        let name = match label.as_str() {
            "OtherVT" => "Other",
            "FlagVT" => "Glue",
            "MetadataVT" => "Metadata",
            "untyped" => "Untyped",
            name => name,
        };
        let vector = self.vector_named(name);
        let scalar = vector.map_or(name, |vector| &self[vector.element].name);
        let family = scalar.trim_end_matches(|c: char| c.is_ascii_digit());
        let size = record.get(Size).unwrap_or(0) as u32;
        ValueType {
            name: name.to_owned(),
            record,
            bits: vector
                .map_or(size, |vector| vector.lanes.saturating_mul(self[vector.element].bits)),
            is_integer: family == "i",
            is_float: matches!(family, "f" | "bf" | "ppcf"),
            is_overloaded: name.ends_with("Any"),
            vector,
        }
    }

    fn vector_named(&self, name: &str) -> Option<Vector> {
        let shape = name.strip_prefix("nxv").or(name.strip_prefix('v'))?;
        let (lanes, element) = shape.split_at(shape.find(|c: char| !c.is_ascii_digit())?);
        let is_scalable = name.starts_with("nx");
        Some(Vector { lanes: lanes.parse().ok()?, element: self.named(element)?, is_scalable })
    }
}

impl<'w> Index<TypeId> for Types<'w> {
    type Output = ValueType<'w>;

    fn index(&self, id: TypeId) -> &ValueType<'w> {
        &self.types[id.index()]
    }
}

//! The types and hardware modes of one target, in the form that inference works on.

use std::collections::BTreeSet;

use records::Record;

use super::{Candidates, TypeSet};
use crate::llvm::Target;
use crate::llvm::registers::{ByMode, Mode, TypeId};
use crate::td;

/// A set of types for each of [`TypeTable::modes`].
pub(super) type ModeTypes = Box<[Candidates]>;

#[derive(PartialEq)]
pub(super) struct TypeTable {
    /// The default mode, and each mode that some type depends on.
    pub(super) modes: Vec<Mode>,
    pub(super) info: Vec<TypeInfo>,
    /// The types that some register class holds. The default for a value without a type.
    pub(super) legal: TypeSet,
    /// Includes vectors of integers, and `iPTR`.
    pub(super) integers: TypeSet,
    pub(super) floats: TypeSet,
    pub(super) vectors: TypeSet,
    pub(super) all: TypeSet,
    /// `OtherVT`
    pub(super) other: TypeSet,
    /// What a pointer operand may be: `iPTR`, and `cPTR` on a target with capabilities.
    pub(super) pointers: TypeSet,
    /// Each pointer type, with the types that it stands for.
    pub(super) wildcards: Vec<(TypeSet, TypeSet)>,
    pub(super) any_wildcard: TypeSet,
    overloads: Vec<(usize, TypeSet)>,
}

#[derive(PartialEq)]
pub(super) struct TypeInfo {
    /// As `llvm-tblgen` prints it.
    pub(super) name: String,
    /// As it is written in a pattern.
    pub(super) spelling: String,
    pub(super) bits: u64,
    /// 0 for a scalar, which is its own element.
    pub(super) lanes: u64,
    pub(super) element: usize,
    pub(super) is_scalable: bool,
}

impl TypeTable {
    /// `None` if there are more types than a [`TypeSet`] holds.
    pub(super) fn of<'w>(target: &Target<'w>) -> Option<&'w TypeTable> {
        target.stable(target.record(), |target, _| TypeTable::new(target)).as_ref()
    }

    fn new(target: &Target<'_>) -> Option<TypeTable> {
        let (records, types) = (target.records, target.types());
        if types.len() > TypeSet::CAPACITY {
            return None;
        }
        let named = |name| types.named(name).map(TypeId::index).into_iter().collect::<TypeSet>();
        let (mut integers, mut floats, mut vectors, mut capabilities) = Default::default();
        let mut info = Vec::new();
        for (id, ty) in types.iter() {
            let join = |set: &mut TypeSet, is_member: bool| {
                *set = *set | is_member.then_some(id.index()).into_iter().collect();
            };
            join(&mut integers, ty.is_integer);
            join(&mut floats, ty.is_float);
            join(&mut vectors, ty.vector.is_some());
            join(&mut capabilities, ty.record.get(td::ValueType::isCheriCapability) == Some(true));
            info.push(TypeInfo {
                name: ty.name.to_string(),
                spelling: ty.record.label(),
                bits: ty.bits.into(),
                lanes: ty.vector.map_or(0, |vector| vector.lanes.into()),
                element: ty.vector.map_or(id, |vector| vector.element).index(),
                is_scalable: ty.vector.is_some_and(|vector| vector.is_scalable),
            });
        }

        // A class with invalid members still says which types are legal.
        let classes = records.derived_from(td::RegisterClass);
        let legal: TypeSet =
            (classes.iter().flat_map(|class| class.records(td::RegisterClass::RegTypes)))
                .filter_map(|ty| types.by_mode(ty))
                .flat_map(|ty| ty.entries().iter().map(|(_, id)| id.index()).collect::<Vec<_>>())
                .collect();

        let mut modes = BTreeSet::from([Mode::DEFAULT]);
        for class in [td::ValueTypeByHwMode, td::RegClassByHwMode] {
            let selections = records.derived_from(class).into_iter();
            for selection in selections.filter_map(|record| target.modes().select(record)) {
                modes.extend(selection.entries().iter().map(|(mode, _)| *mode));
            }
        }

        let (address, capability) = (named("iPTR"), named("cPTR"));
        let pointers = if legal.overlaps(capabilities) { address | capability } else { address };
        let overloads = [
            ("pAny", pointers),
            ("iPTRAny", pointers),
            ("iAny", legal & integers),
            ("fAny", legal & floats),
            ("vAny", legal & vectors),
            ("Any", legal),
        ];
        Some(TypeTable {
            modes: modes.into_iter().collect(),
            legal,
            integers: integers | address,
            floats,
            vectors,
            all: (0..info.len()).collect(),
            other: named("Other"),
            pointers,
            wildcards: vec![(address, integers - vectors), (capability, capabilities)],
            any_wildcard: address | capability,
            overloads: (overloads.into_iter())
                .filter_map(|(name, members)| Some((named(name).only()?, members)))
                .collect(),
            info,
        })
    }

    pub(super) fn in_every_mode(&self, set: TypeSet) -> ModeTypes {
        vec![Some(set); self.modes.len()].into()
    }

    /// The built-in type of this name, if the tree has it.
    pub(super) fn named(&self, name: &str) -> Option<ModeTypes> {
        let index = self.info.iter().position(|info| info.name == name)?;
        Some(self.in_every_mode(TypeSet::single(index)))
    }

    /// What a `ValueType` record stands for.
    pub(super) fn of_record<'w>(
        &self,
        target: &Target<'w>,
        record: Record<'w>,
    ) -> Option<ModeTypes> {
        Some(self.of_list(std::slice::from_ref(target.type_by_mode(record)?)))
    }

    /// Any of a list of types, as in a register class. In `llvm-tblgen`, a mode takes only the
    /// entries from the first that mentions it onwards.
    pub(super) fn of_list(&self, list: &[ByMode<TypeId>]) -> ModeTypes {
        let first_with = |mode: Mode| {
            list.iter().position(|ty| ty.entries().iter().any(|&(other, _)| other == mode))
        };
        let in_mode = |&mode: &Mode| {
            let (from, mode) = first_with(mode).map_or((0, Mode::DEFAULT), |from| (from, mode));
            let members = list[from..].iter().filter_map(|ty| ty.get(mode));
            Some(self.without_overloads(members.map(|id| id.index()).collect()))
        };
        self.modes.iter().map(in_mode).collect()
    }

    pub(super) fn without_overloads(&self, set: TypeSet) -> TypeSet {
        let overload = self.overloads.iter().find(|&&(overload, _)| set.contains(overload));
        overload.map_or(set, |&(overload, members)| (set - TypeSet::single(overload)) | members)
    }
}

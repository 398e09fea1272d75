//! Which register classes have a sub-register index, as the importer needs to know to constrain
//! the operands of `EXTRACT_SUBREG` and its kin.

use records::{Record, RecordId};

use crate::llvm::Target;
use crate::llvm::registers::{RegisterClass, RegisterId, TypeId};
use crate::{Model, td};

/// The classes in which some register has one index, the largest first.
pub(crate) struct IndexSupport(Vec<ClassSupport>);

pub(crate) struct ClassSupport {
    class: RecordId,
    /// Those of its types that do not depend on the mode, if it is allocatable.
    types: Vec<TypeId>,
    /// A class for the parts that the index selects: the smallest with all of them, or else with any.
    pub(crate) part_class: Option<RecordId>,
    /// Whether every register has the index, and `part_class` holds all the parts.
    pub(crate) is_total: bool,
}

impl IndexSupport {
    /// `None` while the registers have an error. Memoized, so that an edit need not read them again.
    pub(crate) fn of<'w>(target: &Target<'w>, index: Record<'w>) -> Option<&'w IndexSupport> {
        target.of_record(index, IndexSupport::new).as_ref()
    }

    fn new<'w>(target: &Target<'w>, index: Record<'w>) -> Option<IndexSupport> {
        let registers = Some(target.registers()).filter(|it| !it.has_invalid_class)?;
        let selected = target.subregisters().selected_by(registers, index)?;
        let mut classes = Vec::from_iter(registers.classes().iter().filter(|it| !it.is_artificial));
        classes.sort_by_key(|class| class.members.len());
        let support = |class: &&RegisterClass<'w>| {
            let parts: Vec<RegisterId> =
                class.members.iter().filter_map(|it| selected.get(it)).copied().collect();
            parts.first()?;
            let with_all = classes.iter().find(|other| parts.iter().all(|&it| other.contains(it)));
            let with_any =
                || classes.iter().find(|other| parts.iter().any(|&it| other.contains(it)));
            let is_allocatable = class.record.get(td::RegisterClass::isAllocatable) != Some(false);
            let types = class.types.iter().filter_map(|ty| ty.single()).filter(|_| is_allocatable);
            Some(ClassSupport {
                class: class.record.id(),
                types: types.copied().collect(),
                part_class: with_all.or_else(with_any).map(|it| it.record.id()),
                is_total: with_all.is_some() && parts.len() == class.members.len(),
            })
        };
        Some(IndexSupport(classes.iter().rev().filter_map(support).collect()))
    }

    /// `None` if no register of the class has the index.
    pub(crate) fn in_class(&self, class: RecordId) -> Option<&ClassSupport> {
        self.0.iter().find(|it| it.class == class)
    }

    /// The largest allocatable class that has the index and the type with this number.
    pub(crate) fn class_for_type(&self, ty: usize) -> Option<RecordId> {
        self.0.iter().find(|it| it.types.iter().any(|id| id.index() == ty)).map(|it| it.class)
    }
}

//! The models that processors use, with the records that belong to each.

use std::ops::Index;

use records::{ClassName, Finding, Record, RecordId};
use rustc_hash::FxHashMap;

use super::{FieldErrors, SchedModel};
use crate::{Context, Model, td};

/// The classes of the lists of a [`MachineModel`].
static PARTS: [ClassName<'_>; 4] =
    [td::ProcWriteResources, td::ProcReadAdvance, td::ProcResourceUnits, td::ProcResGroup];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct ModelId(u32);

impl ModelId {
    /// `NoSchedModel`, for which no variant is ever resolved.
    pub(super) const NONE: ModelId = ModelId(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the `SchedModel` field of a record says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Unset,
    Model(ModelId),
    /// A model that no processor uses.
    Unused,
}

impl Owner {
    pub(super) fn applies_to(self, model: ModelId) -> bool {
        self == Owner::Unset || self == Owner::Model(model)
    }

    pub(super) fn model(self) -> Option<ModelId> {
        if let Owner::Model(model) = self { Some(model) } else { None }
    }
}

/// Its lists are in the order of their definitions.
pub(super) struct MachineModel<'w> {
    /// A `SchedMachineModel`, or the `ProcessorItineraries` of a processor that has only those.
    pub(super) record: Record<'w>,
    /// `None` if they are empty.
    pub(super) itineraries: Option<Record<'w>>,
    /// `WriteRes` and `SchedWriteRes`.
    pub(super) writes: Vec<Record<'w>>,
    /// `ReadAdvance` and `SchedReadAdvance`.
    pub(super) reads: Vec<Record<'w>>,
    pub(super) units: Vec<Record<'w>>,
    pub(super) groups: Vec<Record<'w>>,
}

pub(super) struct MachineModels<'w> {
    models: Vec<MachineModel<'w>>,
    ids: FxHashMap<RecordId, ModelId>,
    /// False if some processor's model could not be read.
    pub(super) are_all_known: bool,
    /// Why not.
    pub(super) errors: Vec<Finding>,
}

impl<'w> MachineModels<'w> {
    pub(super) fn new(cx: &Context<'w>) -> Option<Self> {
        let (records, mut errors) = (cx.records, FieldErrors::default());
        let none = records.def("NoSchedModel")?;
        let processors = records.derived_unordered(td::Processor);
        let mut used: Vec<_> =
            processors.iter().filter_map(|&it| model_of(it, &mut errors)).collect();
        let are_all_known = used.len() == processors.len();
        used.insert(0, (none, None));
        used.sort_by_key(|&(model, _)| (model != none, records.rank(model)));
        used.dedup_by_key(|(model, _)| *model);

        let members = PARTS.each_ref().map(|class| cx.once_with(class, by_model));
        let models = used.iter().map(|&(record, itineraries)| {
            let [writes, reads, units, groups] = members.map(|it| {
                it.get(&record.id()).into_iter().flatten().map(|&id| records.record(id)).collect()
            });
            MachineModel { record, itineraries, writes, reads, units, groups }
        });
        let ids = used.iter().zip(0..).map(|((model, _), id)| (model.id(), ModelId(id))).collect();
        Some(MachineModels { models: models.collect(), ids, are_all_known, errors: errors.0 })
    }

    pub(super) fn len(&self) -> usize {
        self.models.len()
    }

    /// In the order of their definitions.
    pub(super) fn iter(&self) -> impl Iterator<Item = (ModelId, &MachineModel<'w>)> {
        (0..).map(ModelId).zip(&self.models)
    }

    pub(super) fn owner(&self, record: Record<'w>) -> Owner {
        let Some(model) = record.get(SchedModel) else { return Owner::Unset };
        self.ids.get(&model.id()).map_or(Owner::Unused, |&id| Owner::Model(id))
    }
}

impl<'w> Index<ModelId> for MachineModels<'w> {
    type Output = MachineModel<'w>;

    fn index(&self, id: ModelId) -> &MachineModel<'w> {
        &self.models[id.index()]
    }
}

/// The records of a class that each model has.
fn by_model(cx: &Context<'_>, &class: &ClassName<'_>) -> FxHashMap<RecordId, Vec<RecordId>> {
    let mut members = FxHashMap::<_, Vec<_>>::default();
    for record in cx.records.error_free_members(class) {
        if let Some(model) = record.get(SchedModel) {
            members.entry(model.id()).or_default().push(record.id());
        }
    }
    members
}

/// The model and its itineraries. A processor's own itineraries take the place of its model.
fn model_of<'w>(
    processor: Record<'w>,
    errors: &mut FieldErrors,
) -> Option<(Record<'w>, Option<Record<'w>>)> {
    let model = errors.record(processor, SchedModel)?;
    let own = errors.record(processor, td::Processor::ProcItin)?;
    if !errors.records(own, td::ProcessorItineraries::IID)?.is_empty() {
        return Some((own, Some(own)));
    }
    let itineraries = errors.record(model, td::SchedMachineModel::Itineraries)?;
    let has_entries = !errors.records(itineraries, td::ProcessorItineraries::IID)?.is_empty();
    Some((model, has_entries.then_some(itineraries)))
}

//! The models that processors use, with the records that belong to each.

use std::ops::Index;

use records::{Record, RecordId, Records};
use rustc_hash::FxHashMap;

use super::Faults;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModelId(u32);

impl ModelId {
    /// `NoSchedModel`, for which no variant is ever resolved.
    pub const NONE: ModelId = ModelId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the `SchedModel` field of a record says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Unset,
    Model(ModelId),
    /// A model that no processor uses.
    Unused,
}

impl Owner {
    pub fn admits(self, model: ModelId) -> bool {
        self == Owner::Unset || self == Owner::Model(model)
    }

    pub fn model(self) -> Option<ModelId> {
        if let Owner::Model(model) = self { Some(model) } else { None }
    }
}

/// Its lists are in the order of their definitions.
pub struct Model<'w> {
    /// A `SchedMachineModel`, or the `ProcessorItineraries` of a processor that has only those.
    pub record: Record<'w>,
    /// `None` if they are empty.
    pub itineraries: Option<Record<'w>>,
    /// `WriteRes` and `SchedWriteRes`.
    pub writes: Vec<Record<'w>>,
    /// `ReadAdvance` and `SchedReadAdvance`.
    pub reads: Vec<Record<'w>>,
    pub units: Vec<Record<'w>>,
    pub groups: Vec<Record<'w>>,
}

pub struct Models<'w> {
    models: Vec<Model<'w>>,
    ids: FxHashMap<RecordId, ModelId>,
    /// False if some processor's model could not be read.
    pub are_all_known: bool,
}

impl<'w> Models<'w> {
    pub(super) fn new(records: Records<'w>, faults: &mut Faults) -> Option<Models<'w>> {
        let mut all = Models { models: Vec::new(), ids: FxHashMap::default(), are_all_known: true };
        all.add(records.def("NoSchedModel")?, None);
        let mut used = Vec::new();
        for processor in records.derived_unordered("Processor") {
            let model = model_of(processor, faults);
            all.are_all_known &= model.is_some();
            used.extend(model);
        }
        used.sort_by_key(|&(model, _)| records.rank(model));
        used.into_iter().for_each(|(model, itineraries)| all.add(model, itineraries));

        all.distribute(records, "ProcWriteResources", |model| &mut model.writes);
        all.distribute(records, "ProcReadAdvance", |model| &mut model.reads);
        all.distribute(records, "ProcResourceUnits", |model| &mut model.units);
        all.distribute(records, "ProcResGroup", |model| &mut model.groups);
        Some(all)
    }

    pub fn len(&self) -> usize {
        self.models.len()
    }

    /// In the order of their definitions.
    pub fn iter(&self) -> impl Iterator<Item = (ModelId, &Model<'w>)> {
        (0..).map(ModelId).zip(&self.models)
    }

    pub fn owner(&self, record: Record<'w>) -> Owner {
        let Some(model) = record.record("SchedModel") else { return Owner::Unset };
        self.ids.get(&model.id()).map_or(Owner::Unused, |&id| Owner::Model(id))
    }

    fn add(&mut self, record: Record<'w>, itineraries: Option<Record<'w>>) {
        self.ids.entry(record.id()).or_insert_with(|| {
            let [writes, reads, units, groups] = Default::default();
            self.models.push(Model { record, itineraries, writes, reads, units, groups });
            ModelId(self.models.len() as u32 - 1)
        });
    }

    fn distribute(
        &mut self,
        records: Records<'w>,
        class: &str,
        list: for<'m> fn(&'m mut Model<'w>) -> &'m mut Vec<Record<'w>>,
    ) {
        let mut members = records.derived_unordered(class);
        members.sort_by_key(|&record| records.rank(record));
        for record in members.into_iter().filter(|record| !record.is_broken()) {
            if let Owner::Model(id) = self.owner(record) {
                list(&mut self.models[id.index()]).push(record);
            }
        }
    }
}

impl<'w> Index<ModelId> for Models<'w> {
    type Output = Model<'w>;

    fn index(&self, id: ModelId) -> &Model<'w> {
        &self.models[id.index()]
    }
}

/// With its itineraries. A processor's own itineraries take the place of its model.
fn model_of<'w>(
    processor: Record<'w>,
    faults: &mut Faults,
) -> Option<(Record<'w>, Option<Record<'w>>)> {
    let (model, own) =
        (faults.record(processor, "SchedModel")?, faults.record(processor, "ProcItin")?);
    if !faults.records(own, "IID")?.is_empty() {
        return Some((own, Some(own)));
    }
    let itineraries = faults.record(model, "Itineraries")?;
    let has_entries = !faults.records(itineraries, "IID")?.is_empty();
    Some((model, has_entries.then_some(itineraries)))
}

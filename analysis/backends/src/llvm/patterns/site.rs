//! Where a node was written. Twelve bytes, which become a [`Place`] only for a message.

use records::{FieldName, PathStep, Place, Record, RecordId, Records, Value};

use crate::td;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeSite {
    pub(super) record: RecordId,
    pub(super) field: DagField,
    /// Counts the field's value, the elements of a list and the arguments of dags, in pre-order.
    pub(super) ordinal: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum DagField {
    /// A node that is not written, such as the result of an instruction's own pattern.
    Implied,
    Pattern,
    Source,
    Results,
    Alternatives,
    Defaults,
}

impl DagField {
    pub(super) fn name(self) -> FieldName<'static> {
        match self {
            DagField::Implied | DagField::Pattern => td::Instruction::Pattern.name(),
            DagField::Source => td::Pattern::PatternToMatch.name(),
            DagField::Results => td::Pattern::ResultInstrs.name(),
            DagField::Alternatives => td::PatFrags::Fragments.name(),
            DagField::Defaults => td::OperandWithDefaultOps::DefaultOps.name(),
        }
    }
}

impl NodeSite {
    /// The operator of a dag, or a leaf with its name.
    pub(super) fn token(self, records: Records<'_>) -> Place {
        match self.find(records) {
            (place, Some(Value::Dag(_))) => place.operator(),
            (place, _) => with_last_step(place, PathStep::NamedArgument),
        }
    }

    /// A whole dag, or a leaf without its name.
    pub(super) fn value(self, records: Records<'_>) -> Place {
        self.find(records).0
    }

    pub(super) fn name(self, records: Records<'_>) -> Place {
        match self.find(records) {
            (place, Some(Value::Dag(dag))) if dag.operator_name().is_some() => place.operator(),
            (place, _) => with_last_step(place, PathStep::ArgumentName),
        }
    }

    fn find(self, records: Records<'_>) -> (Place, Option<Value<'_>>) {
        let record = records.record(self.record);
        let mut place = record.place().field(self.field.name());
        let mut skipped = self.ordinal;
        let value = record.value(self.field.name());
        let found = value.and_then(|value| descend(value, &mut skipped, &mut place));
        (place, found)
    }
}

/// Of a `Pattern`, or of an instruction's own pattern.
pub(super) fn place_of_source(record: Record<'_>) -> Place {
    match record.is_a(td::Instruction) {
        true => record.place().field(td::Instruction::Pattern).element(0),
        false => record.place().field(td::Pattern::PatternToMatch),
    }
}

fn descend<'w>(value: Value<'w>, skipped: &mut u32, place: &mut Place) -> Option<Value<'w>> {
    let Some(remaining) = skipped.checked_sub(1) else { return Some(value) };
    *skipped = remaining;
    let mut visit = |step: PathStep, part: Value<'w>| {
        place.path.push(step);
        descend(part, skipped, place).or_else(|| place.path.pop().and(None))
    };
    match value {
        Value::List(list) => {
            (0..).zip(list.iter()).find_map(|(i, v)| visit(PathStep::Element(i), v))
        }
        Value::Dag(dag) => {
            (0..).zip(dag.arguments()).find_map(|(i, a)| visit(PathStep::Argument(i), a.value))
        }
        _ => None,
    }
}

fn with_last_step(mut place: Place, step: fn(u32) -> PathStep) -> Place {
    if let Some(last) = place.path.last_mut()
        && let PathStep::Argument(index) = *last
    {
        *last = step(index);
    }
    place
}

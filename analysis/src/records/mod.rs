//! Read-only views of evaluated records: all that a check sees of evaluation.
//!
//! Each look is noted, so that an edit outdates just the checks that could tell the difference.

mod changes;
mod index;
mod value;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use self::changes::Changes;
pub(crate) use self::index::RecordIndex;
pub(crate) use self::value::{Bit, Bits, Dag, DagArgument, List, Value};
use crate::diagnostics::Place;
use crate::reuse::{Input, NameHash, note};
use crate::store::{Body, ClassId, Health, Store};
pub(crate) use crate::store::{RecordId, ValueId};

/// The records of one root.
#[derive(Clone, Copy)]
pub(crate) struct Records<'w> {
    store: &'w Store,
    index: &'w RecordIndex,
}

impl<'w> Records<'w> {
    pub(crate) fn new(store: &'w Store, index: &'w RecordIndex) -> Records<'w> {
        Records { store, index }
    }

    pub(crate) fn def(self, name: &str) -> Option<Record<'w>> {
        note(Input::Name(NameHash::of(name)));
        if name.contains(crate::store::ANONYMOUS_PREFIX) {
            note(Input::AnonymousNumbers);
        }
        Record::new(self.store, self.store.find_record(name)?)
    }

    /// The record behind an id that came from these records.
    pub(crate) fn record(self, id: RecordId) -> Record<'w> {
        Record::new(self.store, id).expect("the id of a defined record")
    }

    pub(crate) fn class(self, name: &str) -> Option<Class<'w>> {
        note(Input::Name(NameHash::of(name)));
        Some(Class { store: self.store, id: self.store.find_class(name)? })
    }

    /// In the order of their definitions. Not for checks, as this is not noted.
    pub(crate) fn all(self) -> impl ExactSizeIterator<Item = Record<'w>> {
        self.index.defined.iter().map(move |&(id, _)| self.record(id))
    }

    /// In the order of their names, as backends see them. Empty if there is no such class.
    pub(crate) fn derived_from(self, class: &str) -> Vec<Record<'w>> {
        self.member_ids(class).iter().map(|&id| self.record(id)).collect()
    }

    /// As [`Records::derived_from`]. The list outlasts edits, so it is the cheapest to ask for again.
    pub(crate) fn member_ids(self, class: &str) -> Arc<[RecordId]> {
        self.listed(class).map_or_else(Arc::default, |it| self.index.sorted_members(self.store, it))
    }

    /// As [`Records::derived_from`], without the cost of sorting.
    pub(crate) fn derived_unordered(self, class: &str) -> Vec<Record<'w>> {
        let Some(class) = self.listed(class) else { return Vec::new() };
        self.index.members(self.store, class).map(|id| self.record(id)).collect()
    }

    /// The records of a class that no error has touched, in the order of their definitions.
    pub(crate) fn sound_members(self, class: &str) -> Vec<Record<'w>> {
        let mut records = self.derived_unordered(class);
        records.retain(|record| !record.is_broken());
        records.sort_by_cached_key(|&record| self.rank(record));
        records
    }

    /// The position of a record's definition among all, which tells the newer of two.
    pub(crate) fn rank(self, record: Record<'_>) -> usize {
        note(Input::Record(record.id));
        self.index.rank(record.id)
    }

    /// As in [`Records::derived_from`].
    pub(crate) fn compare_names(self, left: Record<'_>, right: Record<'_>) -> Ordering {
        note(Input::Record(left.id));
        note(Input::Record(right.id));
        self.store.compare_names(left.id, right.id)
    }

    /// False if an error has lost or spoilt any record, so that nothing is known to be missing.
    /// This changes with many a keystroke, so ask only when the answer decides on a finding.
    pub(crate) fn is_complete(self) -> bool {
        note(Input::Completeness);
        self.index.is_complete
    }

    /// Above every [`RecordId`].
    pub(crate) fn id_count(self) -> usize {
        self.store.records.len()
    }

    /// Not for checks, as looks at it are not noted.
    pub(crate) fn store(self) -> &'w Store {
        self.store
    }

    fn listed(self, class: &str) -> Option<ClassId> {
        let found = self.store.find_class(class);
        note(found.map_or_else(|| Input::Name(NameHash::of(class)), Input::Members));
        found
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Class<'w> {
    store: &'w Store,
    id: ClassId,
}

impl<'w> Class<'w> {
    pub(crate) fn name(self) -> &'w str {
        self.store.class_name(self.id)
    }

    /// The direct parents, as written.
    pub(crate) fn parents(self) -> impl Iterator<Item = Class<'w>> {
        let parents = self.definition().map(|class| &self.store.parents[class.draft.parents]);
        let classes = parents.into_iter().flat_map(|parents| parents.classes.iter());
        classes.map(move |&id| Class { store: self.store, id })
    }

    pub(crate) fn has_field(self, name: &str) -> bool {
        let (class, name) = (self.definition(), self.store.symbols.find(name));
        class
            .zip(name)
            .is_some_and(|(c, name)| self.store.layouts.slot(c.draft.layout, name).is_some())
    }

    fn definition(self) -> Option<&'w crate::store::Class> {
        note(Input::Name(NameHash::of(self.name())));
        self.store.class(self.id)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Record<'w> {
    store: &'w Store,
    id: RecordId,
    body: &'w Body,
}

impl<'w> Record<'w> {
    fn new(store: &'w Store, id: RecordId) -> Option<Record<'w>> {
        Some(Record { store, id, body: store.body(id)? })
    }

    fn body(self) -> &'w Body {
        note(Input::Record(self.id));
        self.body
    }

    pub(crate) fn id(self) -> RecordId {
        self.id
    }

    /// The name that backends see. Messages use [`Record::label`].
    pub(crate) fn name(self) -> Cow<'w, str> {
        if self.store.records[self.id].name.is_none() {
            note(Input::AnonymousNumbers);
        }
        self.store.record_name(self.id)
    }

    /// Empty for a nameless record, whose number changes with each one that is added above it.
    pub(crate) fn given_name(self) -> &'w str {
        self.store.records[self.id].name.map_or("", |name| &self.store.symbols[name])
    }

    /// The name, or `Class<…>` for a nameless record.
    pub(crate) fn label(self) -> String {
        note(Input::Record(self.id));
        self.store.record_label(self.id)
    }

    pub(crate) fn is_anonymous(self) -> bool {
        self.body().is_anonymous
    }

    /// An error has been reported that touches this record. Any field may be poison or missing.
    pub(crate) fn is_broken(self) -> bool {
        self.body().health != Health::Sound
    }

    pub(crate) fn place(self) -> Place {
        Place::new(self.id)
    }

    pub(crate) fn is_a(self, class: &str) -> bool {
        let parents = self.body().parents;
        self.store.find_class(class).is_some_and(|id| self.store.derives(parents, id))
    }

    /// As [`Record::is_a`], without looking the class up.
    pub(crate) fn derives_from(self, class: Class<'_>) -> bool {
        self.store.derives(self.body().parents, class.id)
    }

    /// The direct parents, as written.
    pub(crate) fn parents(self) -> impl DoubleEndedIterator<Item = Class<'w>> {
        let classes = &self.store.parents[self.body().parents].classes;
        classes.iter().map(move |&id| Class { store: self.store, id })
    }

    /// Each base before its child.
    pub(crate) fn superclasses(self) -> impl DoubleEndedIterator<Item = Class<'w>> {
        let mut classes = Vec::new();
        self.store.superclasses(self.body().parents, &mut classes);
        classes.into_iter().map(move |id| Class { store: self.store, id })
    }

    /// In the order of their declarations.
    pub(crate) fn fields(self) -> impl Iterator<Item = (&'w str, Value<'w>)> {
        note(Input::AllFields);
        let store = self.store;
        let fields = store.layouts.fields(self.body().layout).iter().zip(&self.body().values);
        fields.map(move |(field, &value)| (&store.symbols[field.name], Value::new(store, value)))
    }

    /// The fields that are `?`, unresolved, or a list with a `?` in it.
    pub(crate) fn lacking_fields(self) -> impl Iterator<Item = (&'w str, Value<'w>)> {
        note(Input::UnsetFields);
        let (store, body) = (self.store, self.body());
        let fields = store.layouts.fields(body.layout).iter().zip(&body.values);
        let fields = fields.filter(move |&(_, &value)| Value::is_lacking(store, value));
        fields.map(move |(field, &value)| (&store.symbols[field.name], Value::new(store, value)))
    }

    /// A field's declared type, as it is written.
    pub(crate) fn field_type(self, name: &str) -> Option<String> {
        let field = self.store.layouts.field(self.body().layout, self.store.symbols.find(name)?)?;
        Some(self.store.type_text(field.ty))
    }

    /// Whether it has this field, declared without the `field` keyword.
    pub(crate) fn has_plain_field(self, name: &str) -> bool {
        let (layout, name) = (self.body().layout, self.store.symbols.find(name));
        let field = name.and_then(|name| self.store.layouts.field(layout, name));
        field.is_some_and(|field| !field.may_stay_open)
    }

    /// Equal for equal values of any records, so it can key a cache.
    pub(crate) fn value_id(self, field: &str) -> Option<ValueId> {
        let (body, field) = (self.body(), self.store.symbols.find(field)?);
        let slot = self.store.layouts.slot(body.layout, field)?;
        note(Input::Field(field));
        Some(body.values[slot])
    }

    pub(crate) fn get(self, field: &str) -> Option<Value<'w>> {
        Some(Value::new(self.store, self.value_id(field)?))
    }

    // Each of these is `None` for a field that is absent, unset or of another type.

    pub(crate) fn flag(self, field: &str) -> Option<bool> {
        self.int(field).map(|number| number != 0)
    }

    pub(crate) fn int(self, field: &str) -> Option<i64> {
        self.store.values.to_int(self.value_id(field)?)
    }

    pub(crate) fn str(self, field: &str) -> Option<&'w str> {
        self.get(field)?.as_str()
    }

    pub(crate) fn bits(self, field: &str) -> Option<Bits<'w>> {
        self.get(field)?.as_bits()
    }

    pub(crate) fn list(self, field: &str) -> Option<List<'w>> {
        self.get(field)?.as_list()
    }

    pub(crate) fn dag(self, field: &str) -> Option<Dag<'w>> {
        self.get(field)?.as_dag()
    }

    pub(crate) fn record(self, field: &str) -> Option<Record<'w>> {
        self.get(field)?.as_record()
    }

    /// The records in a list field. Other elements are left out, so positions may shift.
    pub(crate) fn records(self, field: &str) -> impl Iterator<Item = Record<'w>> + use<'w> {
        self.list(field).into_iter().flat_map(List::iter).filter_map(Value::as_record)
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Record<'_> {}

impl Hash for Record<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// The label.
impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label())
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}

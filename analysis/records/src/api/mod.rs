//! Read-only views of evaluated records: all that a rule sees of an evaluation.
//!
//! Each read is tracked, so that an edit reruns only the rules whose result it could change.

mod difference;
mod index;
mod layout_change;
mod value;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use self::index::RecordIndex;
pub use self::value::{Bit, Bits, Dag, DagArgument, FieldKind, List, Value};
use crate::diagnostics::Place;
use crate::names::{AnyField, ClassName, Field, FieldName, kind};
use crate::store::{Body, ClassId, Health, Store, Symbol, Ty};
pub use crate::store::{RecordId, ValueId};
use crate::tracker::{Dependency, NameHash, track};

/// The records of one root.
#[derive(Clone, Copy)]
pub struct Records<'w> {
    store: &'w Store,
    index: &'w RecordIndex,
}

impl<'w> Records<'w> {
    #[inline]
    pub(crate) fn new(store: &'w Store, index: &'w RecordIndex) -> Records<'w> {
        Records { store, index }
    }

    pub fn def(self, name: &str) -> Option<Record<'w>> {
        track(Dependency::Name(NameHash::of(name)));
        if name.contains(crate::store::ANONYMOUS_PREFIX) {
            track(Dependency::AnonymousNumbers);
        }
        Record::new(self.store, self.store.find_record(name)?)
    }

    /// The record behind an id that came from these records.
    pub fn record(self, id: RecordId) -> Record<'w> {
        self.find(id).expect("the id of a defined record")
    }

    /// The read is not tracked.
    pub(crate) fn find(self, id: RecordId) -> Option<Record<'w>> {
        Record::new(self.store, id)
    }

    pub fn class(self, ClassName(name): ClassName<'_>) -> Option<Class<'w>> {
        track(Dependency::Name(NameHash::of(name)));
        Some(Class { store: self.store, id: self.store.find_class(name)? })
    }

    /// The classes that derive from one, directly or not, in the order of their names.
    pub fn subclasses(self, base: ClassName<'_>) -> Vec<Class<'w>> {
        let Some(Class { store, id: base }) = self.class(base) else { return Vec::new() };
        track(Dependency::Hierarchy);
        let derives = |&id: &ClassId| {
            store.class(id).is_some_and(|class| store.derives(class.draft.parents, base))
        };
        let mut classes =
            Vec::from_iter(store.classes.ids().filter(derives).map(|id| Class { store, id }));
        classes.sort_by_key(|class| class.name());
        classes
    }

    /// In the order of their names, as backends see them. Empty if there is no such class.
    pub fn derived_from(self, class: ClassName<'_>) -> Vec<Record<'w>> {
        self.member_ids(class).iter().map(|&id| self.record(id)).collect()
    }

    /// As [`Records::derived_from`]. The list outlasts edits, so it is the cheapest to ask for again.
    pub fn member_ids(self, class: ClassName<'_>) -> Arc<[RecordId]> {
        self.listed(class).map_or_else(Arc::default, |it| self.index.sorted_members(self.store, it))
    }

    /// As [`Records::derived_from`], without the cost of sorting.
    pub fn derived_unordered(self, class: ClassName<'_>) -> Vec<Record<'w>> {
        self.iter_derived(class).collect()
    }

    /// As [`Records::derived_unordered`], for a search that may end early.
    pub fn iter_derived(self, class: ClassName<'_>) -> impl Iterator<Item = Record<'w>> + use<'w> {
        let members = self.listed(class).map(|class| self.index.members(self.store, class));
        members.into_iter().flatten().map(move |id| self.record(id))
    }

    /// The records of a class that no error has touched, in the order of their definitions.
    pub fn error_free_members(self, class: ClassName<'_>) -> Vec<Record<'w>> {
        let mut records = self.derived_unordered(class);
        records.retain(|record| !record.is_broken());
        records.sort_by_key(|record| self.index.rank(record.id));
        records
    }

    /// The position of a record's definition among all, which tells the newer of two.
    pub fn rank(self, record: Record<'_>) -> usize {
        track(Dependency::Record(record.id));
        self.index.rank(record.id)
    }

    /// As in [`Records::derived_from`].
    pub fn compare_names(self, left: Record<'_>, right: Record<'_>) -> Ordering {
        track(Dependency::Record(left.id));
        track(Dependency::Record(right.id));
        self.store.compare_names(left.id, right.id)
    }

    /// In the order of [`Records::derived_from`].
    pub fn sort_by_name(self, records: impl Iterator<Item = Record<'w>>) -> Vec<Record<'w>> {
        let ids = records.map(Record::id).inspect(|&id| track(Dependency::Record(id)));
        self.store.sort_by_name(ids).into_iter().map(|id| self.record(id)).collect()
    }

    /// False if an error has lost or broken any record, so that no rule may say that one is missing.
    /// This changes with many keystrokes, so ask only when the answer decides on a finding.
    pub fn is_complete(self) -> bool {
        track(Dependency::Completeness);
        self.index.is_complete
    }

    /// Above every [`RecordId`].
    pub(crate) fn id_count(self) -> usize {
        self.store.records.len()
    }

    fn listed(self, ClassName(class): ClassName<'_>) -> Option<ClassId> {
        let found = self.store.find_class(class);
        track(found.map_or_else(|| Dependency::Name(NameHash::of(class)), Dependency::Members));
        found
    }
}

#[derive(Clone, Copy)]
pub struct Class<'w> {
    store: &'w Store,
    id: ClassId,
}

impl<'w> Class<'w> {
    pub fn name(self) -> &'w str {
        self.store.class_name(self.id)
    }

    /// The direct parents, as written.
    pub fn parents(self) -> impl Iterator<Item = Class<'w>> {
        let parents = self.definition().map(|class| &self.store.parents[class.draft.parents]);
        let classes = parents.into_iter().flat_map(|parents| parents.classes.iter());
        classes.map(move |&id| Class { store: self.store, id })
    }

    pub fn has_field<'n>(self, name: impl Into<FieldName<'n>>) -> bool {
        self.declared_type(name.into()).is_some()
    }

    /// As it is written.
    pub fn field_type<'n>(self, name: impl Into<FieldName<'n>>) -> Option<String> {
        Some(self.store.type_text(self.declared_type(name.into())?))
    }

    fn declared_type(self, FieldName(name): FieldName<'_>) -> Option<Ty> {
        let layout = self.definition()?.draft.layout;
        Some(self.store.layouts.field(layout, self.store.symbols.find(name)?)?.ty)
    }

    fn definition(self) -> Option<&'w crate::store::Class> {
        track(Dependency::Name(NameHash::of(self.name())));
        self.store.class(self.id)
    }
}

#[derive(Clone, Copy)]
pub struct Record<'w> {
    store: &'w Store,
    id: RecordId,
    body: &'w Body,
}

impl<'w> Record<'w> {
    #[inline]
    fn new(store: &'w Store, id: RecordId) -> Option<Record<'w>> {
        Some(Record { store, id, body: store.body(id)? })
    }

    #[inline]
    fn body(self) -> &'w Body {
        track(Dependency::Record(self.id));
        self.body
    }

    pub fn id(self) -> RecordId {
        self.id
    }

    /// The name that backends see. Messages use [`Record::label`].
    pub fn name(self) -> Cow<'w, str> {
        if self.store.records[self.id].name.is_none() {
            track(Dependency::AnonymousNumbers);
        }
        self.store.record_name(self.id)
    }

    /// Empty for an anonymous record, whose number changes with each one that is added above it.
    pub fn given_name(self) -> &'w str {
        self.store.records[self.id].name.map_or("", |name| &self.store.symbols[name])
    }

    /// The name, or `Class<…>` for an anonymous record.
    pub fn label(self) -> String {
        track(Dependency::Record(self.id));
        self.store.record_label(self.id)
    }

    pub fn is_anonymous(self) -> bool {
        self.body().is_anonymous
    }

    /// An error has been reported that touches this record. Any field may be poison or missing.
    pub fn is_broken(self) -> bool {
        self.body().health != Health::ErrorFree
    }

    pub fn place(self) -> Place {
        Place::new(self.id)
    }

    pub fn is_a(self, ClassName(class): ClassName<'static>) -> bool {
        let parents = self.body().parents;
        self.store.constant_class(class).is_some_and(|id| self.store.derives(parents, id))
    }

    /// As [`Record::is_a`], for a name that is no constant.
    pub fn is_a_named(self, ClassName(class): ClassName<'_>) -> bool {
        let parents = self.body().parents;
        self.store.find_class(class).is_some_and(|id| self.store.derives(parents, id))
    }

    /// As [`Record::is_a`], without looking the class up.
    pub fn derives_from(self, class: Class<'_>) -> bool {
        self.store.derives(self.body().parents, class.id)
    }

    /// The direct parents, as written.
    pub fn parents(self) -> impl DoubleEndedIterator<Item = Class<'w>> {
        let classes = &self.store.parents[self.body().parents].classes;
        classes.iter().map(move |&id| Class { store: self.store, id })
    }

    /// Each base before its child.
    pub fn superclasses(self) -> impl DoubleEndedIterator<Item = Class<'w>> {
        let mut classes = Vec::new();
        self.store.superclasses(self.body().parents, &mut classes);
        classes.into_iter().map(move |id| Class { store: self.store, id })
    }

    /// In the order of their declarations.
    pub fn fields(self) -> impl Iterator<Item = (&'w str, Value<'w>)> {
        track(Dependency::AllFields);
        let store = self.store;
        let fields = store.layouts.fields(self.body().layout).iter().zip(&self.body().values);
        fields.map(move |(field, &value)| (&store.symbols[field.name], Value::new(store, value)))
    }

    /// The fields that are `?`, unresolved, or a list with a `?` in it.
    pub fn lacking_fields(self) -> impl Iterator<Item = (&'w str, Value<'w>)> {
        track(Dependency::UnsetFields);
        let (store, body) = (self.store, self.body());
        let fields = store.layouts.fields(body.layout).iter().zip(&body.values);
        let fields = fields.filter(move |&(_, &value)| Value::is_lacking(store, value));
        fields.map(move |(field, &value)| (&store.symbols[field.name], Value::new(store, value)))
    }

    /// A field's declared type, as it is written.
    pub fn field_type<'n>(self, name: impl AnyField<'n>) -> Option<String> {
        let field = self.store.layouts.field(self.body().layout, self.symbol(name)?)?;
        Some(self.store.type_text(field.ty))
    }

    /// Whether it has this field, declared without the `field` keyword.
    pub fn has_plain_field<'n>(self, name: impl AnyField<'n>) -> bool {
        let layout = self.body().layout;
        let field = self.symbol(name).and_then(|name| self.store.layouts.field(layout, name));
        field.is_some_and(|field| !field.may_stay_open)
    }

    /// Equal for equal values of any records, so it can key a cache.
    pub fn value_id<'n>(self, field: impl AnyField<'n>) -> Option<ValueId> {
        let body = self.body();
        Some(body.values[self.store.layouts.slot(body.layout, self.symbol(field)?)?])
    }

    /// The read counts even if the field is absent, as an edit may add it.
    fn symbol<'n>(self, field: impl AnyField<'n>) -> Option<Symbol> {
        let FieldName(name) = field.into();
        let symbol = match field.constant() {
            Some(name) => self.store.constant_symbol(name),
            None => self.store.symbols.find(name),
        };
        track(
            symbol.map_or_else(|| Dependency::UnknownField(NameHash::of(name)), Dependency::Field),
        );
        symbol
    }

    /// `None` for a field that is absent, unset or of another type.
    pub fn get<K: FieldKind>(self, field: Field<K>) -> Option<K::Value<'w>> {
        K::read(self.value(field)?)
    }

    /// `None` for a field that is absent.
    pub fn value<'n>(self, field: impl AnyField<'n>) -> Option<Value<'w>> {
        Some(Value::new(self.store, self.value_id(field)?))
    }

    /// The records in a list field. Other elements are left out, so positions may shift.
    pub fn records(self, field: Field<kind::list>) -> impl Iterator<Item = Record<'w>> {
        self.get(field).into_iter().flat_map(List::iter).filter_map(Value::as_record)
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

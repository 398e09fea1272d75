//! Copies values to a scratch store. A record comes without its fields, which follow as they are read.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::{Evaluator, Parts};
use crate::hir::Operator::{Exists, Instances, Repr};
use crate::store::{ClassId, Kind, RecordId, RecordKey, Store, Symbol, Ty, Type, ValueId};

/// The finished store behind a scratch store, and what has been copied from it.
pub(in crate::eval) struct Origin<'a> {
    store: &'a Store,
    values: FxHashMap<ValueId, ValueId>,
    classes: FxHashMap<ClassId, ClassId>,
    /// The classes whose `Class<…>` values are all known.
    instantiated: FxHashSet<ClassId>,
    /// From a copy to its original.
    pub(super) records: FxHashMap<RecordId, RecordId>,
    pub(super) repeats_lookups: bool,
}

impl<'a> Origin<'a> {
    pub(super) fn new(store: &'a Store) -> Origin<'a> {
        let (values, classes, instantiated, records) = Default::default();
        Origin { store, values, classes, instantiated, records, repeats_lookups: false }
    }
}

impl<'a> Evaluator<'a> {
    /// `None` unless this is a scratch store whose origin has the record.
    pub(in crate::eval) fn original_record(&mut self, name: Symbol) -> Option<ValueId> {
        let from = self.origin.as_ref()?.store;
        let record = from.find_record(self.name(name))?;
        Some(self.copy(from, from.reference_to(record)?))
    }

    /// `None` for a field that is absent or open.
    pub(in crate::eval) fn original_field(
        &mut self,
        record: RecordId,
        name: Symbol,
    ) -> Option<ValueId> {
        let origin = self.origin.as_ref()?;
        let (from, body) = (origin.store, origin.store.body(*origin.records.get(&record)?)?);
        let slot = from.layouts.slot(body.layout, from.symbols.find(self.name(name))?)?;
        (!body.values[slot].is_open()).then(|| self.copy(from, body.values[slot]))
    }

    pub(super) fn copy(&mut self, from: &Store, value: ValueId) -> ValueId {
        if let Some(&known) = self.origin().values.get(&value) {
            return known;
        }
        let copy = self.nested(|this| this.copy_unknown(from, value));
        self.origin().values.insert(value, copy);
        copy
    }

    fn copy_unknown(&mut self, from: &Store, value: ValueId) -> ValueId {
        let ty = self.copy_type(from, from.values.ty(value));
        let kind = match from.values.kind(value) {
            Kind::Unset | Kind::Poison | Kind::Bit(_) => return value,
            Kind::Int => return self.store.values.int(from.values.number(value)),
            Kind::Text(text) => {
                return ValueId::text(self.symbol(&from.symbols[text]), value.is_code());
            }
            Kind::AnonymousName(record) => return self.string(&from.record_name(record)),
            Kind::Variable(name) => {
                let name = self.symbol(&from.symbols[name]);
                return self.store.values.variable(name, false, ty);
            }
            // What these gave depends on how far evaluation had come.
            Kind::Operation(Exists | Instances | Repr, _) if !self.origin().repeats_lookups => {
                return ValueId::POISON;
            }
            Kind::Operation(operator, ty) => Kind::Operation(operator, self.copy_type(from, ty)),
            Kind::Record(record) => Kind::Record(self.copy_record(from, record)),
            Kind::Field(name) => Kind::Field(self.symbol(&from.symbols[name])),
            Kind::Instance(class) => {
                self.copy_instances(from, class);
                let instance = self.copy_instance(from, class, value);
                return self.instantiate_if_ready(instance, self.site);
            }
            other => other,
        };
        let parts = self.copy_parts(from, value);
        // An anonymous name has become text, so no variable may be left to set off the folding.
        match value.is_open() && !parts.iter().any(|part| part.is_open()) {
            true => self.apply(kind, ty, &parts),
            false => self.make(kind, ty, &parts),
        }
    }

    fn copy_parts(&mut self, from: &Store, value: ValueId) -> Parts {
        from.values.parts(value).iter().map(|&part| self.copy(from, part)).collect()
    }

    fn copy_record(&mut self, from: &Store, record: RecordId) -> RecordId {
        let name = self.symbol(&from.record_name(record));
        let copy = self.store.record_id(RecordKey::Named(name));
        self.origin().records.insert(copy, record);
        copy
    }

    /// Lets each `Class<…>` of a class find the record that it made.
    fn copy_instances(&mut self, from: &Store, class: ClassId) {
        if !self.origin().instantiated.insert(class) {
            return;
        }
        for (instance, record) in from.instances_of(class) {
            let Some(reference) = from.reference_to(record) else { continue };
            let key = RecordKey::Instance(self.copy_instance(from, class, instance));
            let (copy, reference) = (self.store.record_id(key), self.copy(from, reference));
            self.store.environment.write(copy.reference(), reference);
        }
    }

    fn copy_instance(&mut self, from: &Store, class: ClassId, instance: ValueId) -> ValueId {
        let (class, parts) = (self.copy_class(from, class), self.copy_parts(from, instance));
        self.make(Kind::Instance(class), self.store.classes[class].ty, &parts)
    }

    fn copy_type(&mut self, from: &Store, ty: Ty) -> Ty {
        match &from.types[ty] {
            &Type::Bits(width) => self.store.types.bits(width as usize),
            &Type::List(element) => {
                let element = self.copy_type(from, element);
                self.store.types.list(element)
            }
            Type::Record(classes) => {
                let classes = classes.iter().map(|&it| self.copy_class(from, it)).collect();
                self.store.types.record(classes)
            }
            Type::Unknown | Type::Bit | Type::Int | Type::String | Type::Dag => ty,
        }
    }

    /// With its ancestors, and nothing else.
    fn copy_class(&mut self, from: &Store, class: ClassId) -> ClassId {
        if let Some(&known) = self.origin().classes.get(&class) {
            return known;
        }
        let name = self.symbol(from.class_name(class));
        let copy = self.store.class_id(name);
        self.origin().classes.insert(class, copy);
        let parents = from.class(class).map(|it| &from.parents[it.draft.parents].classes);
        for &parent in parents.into_iter().flatten() {
            let parent = self.copy_class(from, parent);
            self.add_ancestor(copy, parent);
        }
        copy
    }

    pub(super) fn origin(&mut self) -> &mut Origin<'a> {
        self.origin.as_mut().expect("only a scratch store copies")
    }
}

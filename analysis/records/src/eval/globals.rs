//! Every lookup of what earlier statements have defined. Each goes through the environment,
//! which logs it, misses included.

use std::sync::Arc;

use super::Evaluator;
use crate::store::{
    AncestryId, AnonymousNumber, BodyId, Class, ClassDefinitionId, ClassId, Global, Id, Multiclass,
    MulticlassId, RecordId, RecordKey, Site, SiteId, Symbol, Triggers, ValueId, Variable,
    VariableId, may_spell_a_number,
};

impl Evaluator<'_> {
    /// The record that a name stands for, and a reference to it if it is defined.
    pub(super) fn lookup_record(&mut self, name: Symbol) -> (RecordId, Option<ValueId>) {
        let named = self.store.record_id(RecordKey::Named(name));
        let reference = self.reference(named);
        if reference.is_none() && may_spell_a_number(self.name(name)) {
            self.store.environment.mark_volatile();
            let mut numbered = self.store.numbered_records(self.name(name));
            let found = numbered.find_map(|record| Some((record, Some(self.reference(record)?))));
            return found.or_else(|| self.own_numbered(name)).unwrap_or((named, None));
        }
        (named, reference)
    }

    /// A record can be looked up while it is being completed.
    fn own_numbered(&self, name: Symbol) -> Option<(RecordId, Option<ValueId>)> {
        let own = self.owning_completion()?.record?;
        self.store.numbered_records(self.name(name)).any(|it| it == own).then_some((own, None))
    }

    /// The record of a name that holds anonymous names, found without reading their numbers.
    pub(super) fn record_by_template(&mut self, name: ValueId) -> Option<RecordId> {
        if !self.store.values.triggers(name).meets(Triggers::ANONYMOUS_NAME) {
            return None;
        }
        let own = self.owning_completion();
        let holder = |drawn| own.and_then(|own| own.renamed(drawn)).unwrap_or(drawn);
        let template = self.store.template_of(name, holder)?;
        let key = RecordKey::Numbered(self.symbol(&template));
        Some(self.store.record_id(key))
    }

    /// Poison for a record that may lack parents.
    pub(super) fn reference(&mut self, record: RecordId) -> Option<ValueId> {
        self.store.environment.read(record.reference())
    }

    pub(super) fn body(&mut self, record: RecordId) -> Option<BodyId> {
        self.store.environment.read(record.body())
    }

    /// A record's name as text, which for an anonymous one makes its number matter.
    pub(super) fn record_name(&mut self, record: RecordId) -> ValueId {
        let identity = self.store.records[record];
        if let Some(name) = identity.name {
            return ValueId::text(name, false);
        }
        for holder in self.store.number_holders(record) {
            let cell = holder.number();
            if self.store.environment.read_number::<AnonymousNumber>(cell).is_none() {
                return ValueId::POISON;
            }
        }
        let name = self.store.record_name(record).into_owned();
        self.string(&name)
    }

    /// Takes the next anonymous number for an anonymous `def` or `defm`.
    pub(super) fn draw_name(&mut self) -> RecordId {
        let record = self.store.record_id(RecordKey::Drawn(self.site.item, self.draws));
        self.draws += 1;
        self.store.environment.draw(record.number());
        record
    }

    pub(super) fn note_spelt_number(&mut self) {
        self.write_global(Global::HasSpeltNumber, ValueId::bit(true));
    }

    /// The def that has spelt out the name of this numbered record. Few programs have one, and in
    /// all others the number stays unread, so that a change to it outdates nothing.
    pub(super) fn namesake(&mut self, record: RecordId) -> Option<RecordId> {
        self.read_global::<ValueId>(Global::HasSpeltNumber)?;
        let name = self.record_name(record).symbol()?;
        let named = self.store.record_id(RecordKey::Named(name));
        self.reference(named).map(|_| named)
    }

    /// The class that is being defined is taken as far as it has been read.
    pub(super) fn lookup_class(&mut self, class: ClassId) -> Option<Arc<Class>> {
        if let (Some((open, signature)), Some((draft, recipe))) = (&self.class, &self.record)
            && *open == class
        {
            let (signature, draft) = (signature.clone(), draft.clone());
            return Some(Arc::new(Class { signature, recipe: *recipe, draft }));
        }
        let id: ClassDefinitionId =
            self.store.environment.read(self.store.classes[class].definition)?;
        Some(self.store.class_definitions[id].clone())
    }

    pub(super) fn define_class(&mut self, class: ClassId, definition: Class) {
        let id = self.store.class_definitions.push(Arc::new(definition));
        self.store.environment.write(self.store.classes[class].definition, id);
    }

    /// Whether `class` is `ancestor` or derives from it.
    #[inline]
    pub(super) fn descends(&mut self, class: ClassId, ancestor: ClassId) -> bool {
        class == ancestor
            || self.ancestry(class).is_some_and(|id| self.store.ancestries[id].contains(ancestor))
    }

    #[inline]
    pub(super) fn ancestry(&mut self, class: ClassId) -> Option<AncestryId> {
        self.store.environment.read(self.store.classes[class].ancestry)
    }

    /// The multiclass that is being defined is taken as far as it has been read.
    pub(super) fn lookup_multiclass(&mut self, name: Symbol) -> Option<Arc<Multiclass>> {
        if let Some(open) = self.multiclass.as_ref().filter(|open| open.signature.name == name) {
            return Some(Arc::new(open.clone()));
        }
        let id: MulticlassId = self.read_global(Global::Multiclass(name))?;
        Some(self.store.multiclasses[id].clone())
    }

    pub(super) fn define_multiclass(&mut self, multiclass: Multiclass) {
        let global = Global::Multiclass(multiclass.signature.name);
        let id = self.store.multiclasses.push(Arc::new(multiclass));
        self.write_global(global, id);
    }

    /// A top-level variable, a `defset` or a type alias.
    pub(super) fn lookup_variable(&mut self, global: Global) -> Option<Variable> {
        let id: VariableId = self.read_global(global)?;
        Some(self.store.variables[id])
    }

    pub(super) fn define_variable(&mut self, global: Global, variable: Variable) {
        let id = self.store.variables.intern(variable);
        self.write_global(global, id);
    }

    /// Where an open `Class<…>` was first written, which is where its records count as defined.
    pub(super) fn instance_site(&mut self, instance: ValueId, otherwise: Site) -> Site {
        let global = Global::InstanceSite(instance);
        if let Some(id) = self.read_global::<SiteId>(global) {
            return self.store.sites[id];
        }
        if self.input.is_some() {
            let id = self.store.sites.intern(otherwise);
            self.write_global(global, id);
        }
        otherwise
    }

    pub(super) fn has_early_subclass(&mut self, class: ClassId) -> bool {
        self.read_global::<ClassId>(Global::HasEarlySubclass(class)).is_some()
    }

    pub(super) fn note_early_subclass(&mut self, class: ClassId) {
        self.write_global(Global::HasEarlySubclass(class), class);
    }

    fn read_global<T: Id>(&mut self, global: Global) -> Option<T> {
        let cell = self.store.global_cell(global);
        self.store.environment.read(cell)
    }

    fn write_global(&mut self, global: Global, content: impl Id) {
        let cell = self.store.global_cell(global);
        self.store.environment.write(cell, content);
    }
}

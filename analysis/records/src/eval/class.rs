//! Classes and types: defining them, and finding them by name.

use std::sync::Arc;

use super::EvaluationCode::*;
use super::limits::BIT_WIDTH;
use super::{Cause, Evaluator, Namespace};
use crate::hir::{self, TypeKind};
use crate::store::{Ancestry, Class, ClassId, Global, Health, ParentsId, Referent, Ty, Variable};

impl Evaluator<'_> {
    pub(super) fn class_statement(
        &mut self,
        name: &hir::Name,
        parameters: &[hir::Parameter],
        body: &hir::RecordBody,
        is_broken: bool,
    ) {
        let signature = self.signature(name, ":", is_broken);
        let id = self.store.class_id(signature.name);
        let earlier = self.lookup_class(id);
        let alias = self.lookup_variable(Global::TypeAlias(signature.name));
        let taken =
            earlier.as_ref().filter(|it| !it.can_be_redefined()).map(|class| class.signature.site);
        if let Some(site) = taken.or(alias.map(|alias| alias.name)) {
            return self.report_duplicate(name, site);
        }
        self.note_referent(name.node, Referent::Class(id));
        // A parent's `NAME` becomes this class's, to be bound by whoever derives from it.
        let own_name = self.store.values.variable(signature.own_name, true, Ty::STRING);
        let site = signature.site;
        self.class = Some((id, signature));
        let (draft, recipe) = self.read_record((own_name, site), is_broken, body, |this| {
            this.declare_parameters(parameters)
        });
        let (_, signature) = self.class.take().expect("the class was opened above");
        let has_parents = draft.parents != ParentsId::NONE;
        self.define_class(id, Class { signature, recipe, draft });
        if earlier.is_some() && has_parents && self.has_early_subclass(id) {
            self.pass_ancestry_down(id);
        }
    }

    /// Reports a parent that would make the open class derive from itself.
    pub(super) fn is_no_cycle(&mut self, parent: ClassId, reference: &hir::ClassRef) -> bool {
        let Some(own) = self.class.as_ref().map(|&(own, _)| own) else { return true };
        let is_cycle = self.descends(parent, own);
        if is_cycle {
            let message = format!("`{}` would derive from itself", self.store.class_name(own));
            self.fail_at(reference.name.node, SelfReference, message);
        }
        !is_cycle
    }

    pub(super) fn extend_ancestry(&mut self, parent: ClassId) {
        if let Some((own, _)) = self.class {
            self.add_ancestor(own, parent);
            if self.lookup_class(parent).is_some_and(|parent| parent.can_be_redefined()) {
                self.note_early_subclass(parent);
            }
        }
    }

    pub(super) fn add_ancestor(&mut self, class: ClassId, ancestor: ClassId) {
        let [mut own, inherited]: [Ancestry; 2] = [class, ancestor].map(|class| {
            self.ancestry(class).map(|id| self.store.ancestries[id].clone()).unwrap_or_default()
        });
        own.add(ancestor, &inherited);
        self.spend(own.bytes() / 2);
        let id = self.store.ancestries.intern(own);
        self.store.environment.write(self.store.classes[class].ancestry, id);
    }

    /// Classes that derived from a forward declaration now have its parents too.
    fn pass_ancestry_down(&mut self, declared: ClassId) {
        self.store.environment.mark_volatile();
        self.instance_indices.clear();
        for class in self.store.defined_classes().collect::<Vec<_>>() {
            if class != declared && self.descends(class, declared) {
                self.add_ancestor(class, declared);
            }
        }
    }

    pub(super) fn class_named(&mut self, name: &hir::Name) -> Option<(ClassId, Arc<Class>)> {
        let symbol = self.symbol(&name.text);
        let id = self.store.class_id(symbol);
        let Some(class) = self.lookup_class(id) else {
            let message = format!("there is no class `{}`", name.text);
            let error = self.error_at(name.node, UnknownClass, message);
            self.report(error.caused_by(Cause::Undefined(Namespace::Classes, symbol)));
            return None;
        };
        self.note_referent(name.node, Referent::Class(id));
        Some((id, class))
    }

    /// Unknown for a type that has an error, or whose class may lack parents.
    pub(super) fn resolve_type(&mut self, ty: &hir::Type) -> Ty {
        match &ty.kind {
            TypeKind::Missing => Ty::UNKNOWN,
            TypeKind::Bit => Ty::BIT,
            TypeKind::Int => Ty::INT,
            TypeKind::String | TypeKind::Code => Ty::STRING,
            TypeKind::Dag => Ty::DAG,
            &TypeKind::Bits(width) if (0..=BIT_WIDTH as i64).contains(&width) => {
                self.store.types.bits(width as usize)
            }
            TypeKind::Bits(width) => {
                let message = format!(
                    "a width must be from 0 to tablegen-analyzer's limit of {BIT_WIDTH}, not {width}"
                );
                self.fail_at(ty.node, LimitExceeded, message);
                Ty::UNKNOWN
            }
            TypeKind::List(element) => {
                let element = self.resolve_type(element);
                self.store.types.list(element)
            }
            TypeKind::Named(text) => {
                let symbol = self.symbol(text);
                if let Some(alias) = self.lookup_variable(Global::TypeAlias(symbol)) {
                    self.note_referent(ty.node, Referent::declared_at(alias.name));
                    return self.ty(alias.value);
                }
                match self.class_named(&hir::Name { text: text.clone(), node: ty.node }) {
                    Some((id, class)) if class.draft.health != Health::Incomplete => {
                        self.store.classes[id].ty
                    }
                    _ => Ty::UNKNOWN,
                }
            }
        }
    }

    pub(super) fn deftype(&mut self, name: &hir::Name, written: &hir::Type) {
        let symbol = self.symbol(&name.text);
        let class = self.store.class_id(symbol);
        let earlier = self.lookup_variable(Global::TypeAlias(symbol)).map(|alias| alias.name);
        if let Some(site) = earlier.or_else(|| Some(self.lookup_class(class)?.signature.site)) {
            return self.report_duplicate(name, site);
        }
        let mut ty = self.resolve_type(written);
        if self.store.types.classes(ty).is_some() {
            let message =
                "a type alias cannot stand for a class, only for a list of one".to_owned();
            self.fail_at(written.node, TypeMismatch, message);
            ty = Ty::UNKNOWN;
        }
        let value = self.store.values.variable(symbol, false, ty);
        let alias = Variable { value, name: self.site_of(name.node), written: None };
        self.define_variable(Global::TypeAlias(symbol), alias);
    }
}

impl Class {
    /// An empty class is a forward declaration, which a definition may follow.
    fn can_be_redefined(&self) -> bool {
        let Class { signature, draft, .. } = self;
        let has_members = !signature.parameters.is_empty() || !draft.values.is_empty();
        (!has_members && draft.parents == ParentsId::NONE) || draft.health == Health::Incomplete
    }
}

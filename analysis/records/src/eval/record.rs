//! Builds a class or a def from its parents, the enclosing lets and its body, in that order.

use std::sync::Arc;

use smallvec::SmallVec;

use super::EvaluationCode::*;
use super::arguments::Conversion;
use super::assign::Let;
use super::limits::PARENTS;
use super::scope::ScopeKind;
use super::substitute::Substitution;
use super::{Evaluator, Owner};
use crate::hir::{self, AssignmentMode, MemberKind, NodeId};
use crate::store::{
    Action, Assignment, CallId, Callee, Class, ClassId, Classes, Derivation, Draft, Field, Health,
    Layout, ParentsId, Recipe, RecipeId, Referent, Site, Ty, ValueId,
};

/// An evaluated use of a class as a parent.
pub(super) struct Parent {
    pub(super) id: ClassId,
    pub(super) class: Arc<Class>,
    pub(super) call: CallId,
    /// The arguments did not fit, so another class may have been meant.
    is_uncertain: bool,
}

impl Evaluator<'_> {
    /// Reads a class or a def. `header` runs first, with the record in scope.
    pub(super) fn read_record(
        &mut self,
        (name, site): (ValueId, Site),
        is_broken: bool,
        body: &hir::RecordBody,
        header: impl FnOnce(&mut Self),
    ) -> (Draft, RecipeId) {
        let actions = SmallVec::with_capacity(
            body.parents.len() + self.enclosing.lets.len() + body.members.len(),
        );
        let recipe = self.store.history.recipes.push(Recipe { site, actions });
        let draft = Draft {
            name,
            is_anonymous: false,
            health: if is_broken { Health::Incomplete } else { Health::ErrorFree },
            parents: ParentsId::NONE,
            layout: Layout::EMPTY,
            values: Vec::new(),
            checks: Vec::new(),
            derivation: self.store.history.derivations.push(Derivation::Written(recipe)),
        };
        self.record = Some((draft, recipe));
        self.owner = Owner::Draft;
        self.scoped(ScopeKind::Record, |this| {
            header(this);
            body.parents.iter().for_each(|reference| this.read_parent(reference));
            for index in 0..this.enclosing.lets.len() {
                this.apply_let(this.enclosing.lets[index]);
            }
            for member in &body.members {
                this.muted_if(member.broken, |this| this.read_member(member));
            }
        });
        self.owner = Owner::None;
        self.record.take().expect("the record was opened above")
    }

    #[inline]
    fn with_draft(&mut self, change: impl FnOnce(&mut Self, &mut Draft, RecipeId)) {
        if let Some((mut draft, recipe)) = self.record.take() {
            change(self, &mut draft, recipe);
            self.record = Some((draft, recipe));
        }
    }

    fn degrade(&mut self, health: Health) {
        self.with_draft(|_, draft, _| draft.health = draft.health.max(health));
    }

    fn read_parent(&mut self, reference: &hir::ClassRef) {
        let parent = self.parent(reference).filter(|it| self.is_no_cycle(it.id, reference));
        let Some(parent) = parent else { return self.degrade(Health::Incomplete) };
        self.with_draft(|this, draft, recipe| {
            this.store.history.recipes[recipe].actions.push(Action::Inherit(parent.call));
            this.inherit(draft, &parent);
        });
        self.extend_ancestry(parent.id);
    }

    pub(super) fn parent(&mut self, reference: &hir::ClassRef) -> Option<Parent> {
        let Some((id, class)) = self.class_named(&reference.name) else {
            self.check_arguments_alone(reference);
            return None;
        };
        let arguments = self.arguments(&class.signature, reference, Conversion::Cast);
        let (site, is_uncertain) = (self.site_of(reference.name.node), arguments.is_none());
        let arguments = arguments.unwrap_or_else(|| class.signature.poisoned(site));
        let bindings = class.signature.bind(&arguments, None);
        let call = self.store.history.call(site, Callee::Class(id, class.recipe), bindings);
        Some(Parent { id, class, call, is_uncertain })
    }

    pub(super) fn inherit(&mut self, draft: &mut Draft, parent: &Parent) {
        let Class { signature, draft: template, .. } = &*parent.class;
        self.site = self.store.history.calls[parent.call].site;
        if parent.is_uncertain {
            draft.health = Health::Incomplete;
        }
        let classes = Classes::from_slice(&self.store.parents[draft.parents].classes);
        if !self.allow_count(classes.len() + 1, PARENTS, "parents") {
            draft.health = Health::Incomplete;
            return;
        }
        if classes.iter().any(|&class| self.descends(class, parent.id)) {
            let message =
                format!("this record already derives from `{}`", self.name(signature.name));
            self.muted_if(draft.health == Health::Incomplete, |this| {
                this.fail(RepeatedParent, message)
            });
            draft.health = draft.health.max(Health::Broken);
            return;
        }
        self.merge_fields(draft, template);
        draft.checks.extend_from_slice(&template.checks);
        draft.health = draft.health.max(template.health);

        let arguments = &self.store.history.calls[parent.call].bindings;
        let mut substitution = Substitution::of_arguments(&mut self.store.values, arguments);
        substitution.bind(signature.own_name, true, draft.name);
        self.muted_if(draft.health == Health::Incomplete, |this| {
            this.substitute_draft(draft, &mut substitution);
        });

        draft.parents = self.store.with_parent(draft.parents, parent.id);
    }

    /// A field that the record has already takes the parent's value, but keeps its type.
    fn merge_fields(&mut self, draft: &mut Draft, parent: &Draft) {
        if draft.values.is_empty() {
            (draft.layout, draft.values) = (parent.layout, parent.values.clone());
            return;
        }
        let merged = self.store.layouts.merge(draft.layout, parent.layout);
        draft.layout = merged.layout;
        let count = self.store.layouts.fields(merged.layout).len();
        // A finished record keeps no spare room.
        draft.values.reserve_exact(count - draft.values.len());
        draft.values.resize(count, ValueId::UNSET);
        for (&(slot, differs), &value) in merged.slots.iter().zip(&parent.values) {
            let slot = slot as usize;
            draft.values[slot] =
                if differs { self.refit(value, draft.layout, slot) } else { value };
        }
    }

    fn refit(&mut self, value: ValueId, layout: Layout, slot: usize) -> ValueId {
        let field = self.store.layouts.fields(layout)[slot];
        self.fit(value, field.ty).unwrap_or_else(|| {
            let (name, ty, found) =
                (self.name(field.name), self.describe_type(field.ty), self.describe(value));
            let message = format!("`{name}` is {ty} in an earlier parent, but in this one {found}");
            self.fail(TypeMismatch, message)
        })
    }

    fn read_member(&mut self, member: &hir::Member) {
        match &member.kind {
            MemberKind::Field { may_stay_open, ty, name, value } => {
                let (symbol, ty) = (self.symbol(&name.text), self.resolve_type(ty));
                let field = Field { name: symbol, ty, may_stay_open: *may_stay_open };
                self.declare_field(field, name, *value);
            }
            MemberKind::Let(assignment) => {
                let name = self.symbol(&assignment.field.text);
                let layout = self.record.as_ref().map_or(Layout::EMPTY, |(draft, _)| draft.layout);
                let ty = self.store.layouts.field(layout, name).map_or(Ty::UNKNOWN, |it| it.ty);
                let assignment = self.read_let(assignment, Some(ty));
                self.apply_let(assignment);
            }
            MemberKind::Defvar(defvar) => {
                if let Some((name, variable)) = self.defvar(defvar) {
                    self.declare_local(name, variable);
                }
            }
            MemberKind::Assert(assert) => self.add_check(Some(assert.condition), assert.message),
            MemberKind::Dump(message) => self.dump_or_field(*message),
            MemberKind::Error => {}
        }
        match member.kind {
            _ if !member.broken => {}
            MemberKind::Let(_) | MemberKind::Assert(_) | MemberKind::Dump(_) => {
                self.degrade(Health::Broken)
            }
            _ => self.degrade(Health::Incomplete),
        }
    }

    /// Up to LLVM 17, `dump x;` declares a field, whose class is named `dump`.
    fn dump_or_field(&mut self, node: NodeId) {
        if let hir::Expr::Name(text) = &self.current_item().0[node] {
            let class = self.symbol("dump");
            let class = self.store.class_id(class);
            if self.lookup_class(class).is_some() {
                let ty = self.store.types.record([class].into_iter().collect());
                let field = Field { name: self.symbol(text), ty, may_stay_open: false };
                return self.declare_field(field, &hir::Name { text: text.clone(), node }, None);
            }
            let message = format!("this declares `{text}`, but there is no class `dump`");
            self.fail_outside(18..=u8::MAX, (node, UnknownClass), message);
        }
        self.add_check(None, node);
    }

    fn add_check(&mut self, condition: Option<NodeId>, message: NodeId) {
        let check = self.read_check(condition, message);
        if !self.is_muted {
            self.with_draft(|_, draft, _| draft.checks.push(check));
        }
    }

    /// Declaring a field again resets it, but leaves its type.
    fn declare_field(&mut self, field: Field, name: &hir::Name, value: Option<NodeId>) {
        if !self.is_not_reserved(name) || !self.is_free_locally(name) {
            return self.degrade(Health::Broken);
        }
        let Some(blank) = self.blank_value(field, name) else {
            return self.degrade(Health::Broken);
        };
        self.with_draft(|this, draft, _| {
            let slot = this.store.layouts.slot(draft.layout, field.name).unwrap_or_else(|| {
                draft.layout = this.store.layouts.extend(draft.layout, field);
                draft.values.push(ValueId::UNSET);
                draft.values.len() - 1
            });
            draft.values[slot] = match this.store.layouts.fields(draft.layout)[slot].ty {
                Ty::UNKNOWN => ValueId::POISON,
                ty => this.fit(ValueId::UNSET, ty).unwrap_or(ValueId::UNSET),
            };
        });
        let assignment = self.store.history.assignments.push(Assignment {
            field: field.name,
            name: self.site_of(name.node),
            value,
            bits: Box::default(),
            mode: AssignmentMode::Replace,
            declares: true,
            is_in_body: true,
        });
        let value = value.map_or(blank, |node| self.initial_value(node, field.ty));
        let value = if field.ty == Ty::UNKNOWN { ValueId::POISON } else { value };
        self.apply_let(Let { assignment, value, is_broken: false });
    }

    /// What a declaration holds until it is set. For `bits` that has a width, which must fit an
    /// earlier declaration of the field.
    fn blank_value(&mut self, field: Field, name: &hir::Name) -> Option<ValueId> {
        let (draft, _) = self.record.as_ref()?;
        let earlier = self.store.layouts.field(draft.layout, field.name);
        let Some(earlier) = earlier.filter(|earlier| earlier.ty != field.ty) else {
            return Some(ValueId::UNSET);
        };
        let blank = self.fit(ValueId::UNSET, field.ty)?;
        if self.cast(blank, earlier.ty).is_some() {
            return Some(blank);
        }
        let (old, new) = (self.describe_type(earlier.ty), self.describe_type(field.ty));
        let message =
            format!("`{}` is {old} already, so it cannot be declared as {new}", name.text);
        self.fail_at(name.node, TypeMismatch, message);
        None
    }

    fn apply_let(&mut self, assignment: Let) {
        self.with_draft(|this, draft, recipe| {
            this.store.history.recipes[recipe].actions.push(Action::Assign(assignment.assignment));
            let name = this.store.history.assignments[assignment.assignment].name;
            if name.item == this.site.item {
                this.note_referent(name.node, Referent::OwnField(recipe));
            }
            this.assign(draft, assignment);
        });
    }
}

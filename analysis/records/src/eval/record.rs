//! Builds a class or a def from its parents, the enclosing lets and its body, in that order.

use std::sync::Arc;

use super::arguments::Passing;
use super::assign::Let;
use super::limits::PARENTS;
use super::scope::ScopeKind;
use super::substitute::Substitution;
use super::{Evaluator, Owner};
use crate::eval::EvaluationCode;
use crate::hir;
use crate::hir::{AssignmentMode, MemberKind, NodeId};
use crate::store::{
    Action, Assignment, Call, CallId, Callee, Check, Class, ClassId, Draft, Field, Health, Layout,
    Lineage, Parents, ParentsId, Recipe, RecipeId, Referent, Site, Ty, ValueId,
};

/// An evaluated use of a class as a parent.
pub(super) struct Parent {
    pub(super) id: ClassId,
    pub(super) class: Arc<Class>,
    pub(super) call: CallId,
    /// The arguments did not fit, so another class may have been meant.
    is_doubtful: bool,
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
        let recipe = self.store.history.recipes.push(Recipe { site, actions: Vec::new() });
        let draft = Draft {
            name,
            is_anonymous: false,
            health: if is_broken { Health::Incomplete } else { Health::ErrorFree },
            parents: ParentsId::NONE,
            layout: Layout::EMPTY,
            values: Vec::new(),
            checks: Vec::new(),
            lineage: self.store.history.lineages.push(Lineage::Written(recipe)),
        };
        self.record = Some((draft, recipe));
        self.owner = Owner::Draft;
        self.scoped(ScopeKind::Record, |this| {
            header(this);
            body.parents.iter().for_each(|reference| this.read_parent(reference));
            for index in 0..this.surroundings.lets.len() {
                this.perform(this.surroundings.lets[index]);
            }
            for member in &body.members {
                this.muted_if(member.broken, |this| this.read_member(member));
            }
        });
        self.owner = Owner::None;
        self.record.take().expect("the record was opened above")
    }

    fn with_draft(&mut self, change: impl FnOnce(&mut Self, &mut Draft, RecipeId)) {
        if let Some((mut draft, recipe)) = self.record.take() {
            change(self, &mut draft, recipe);
            self.record = Some((draft, recipe));
        }
    }

    fn impair(&mut self, health: Health) {
        self.with_draft(|_, draft, _| draft.health = draft.health.max(health));
    }

    fn read_parent(&mut self, reference: &hir::ClassRef) {
        let Some(parent) =
            self.parent(reference).filter(|parent| self.is_no_cycle(parent.id, reference))
        else {
            return self.impair(Health::Incomplete);
        };
        self.with_draft(|this, draft, recipe| {
            this.store.history.recipes[recipe].actions.push(Action::Inherit(parent.call));
            this.inherit(draft, &parent);
        });
        self.extend_ancestry(parent.id);
    }

    pub(super) fn parent(&mut self, reference: &hir::ClassRef) -> Option<Parent> {
        let Some((id, class)) = self.class_named(&reference.name) else {
            self.stray_arguments(reference);
            return None;
        };
        let arguments = self.arguments(&class.signature, reference, Passing::Cast);
        let (site, is_doubtful) = (self.site_of(reference.name.node), arguments.is_none());
        let arguments = arguments.unwrap_or_else(|| class.signature.poisoned(site));
        let call = self.store.history.calls.push(Call {
            site,
            callee: Callee::Class(id, class.recipe),
            bindings: class.signature.bind(&arguments).into(),
            outer: None,
        });
        Some(Parent { id, class, call, is_doubtful })
    }

    pub(super) fn inherit(&mut self, draft: &mut Draft, parent: &Parent) {
        let Class { signature, draft: template, .. } = &*parent.class;
        self.site = self.store.history.calls[parent.call].site;
        if parent.is_doubtful {
            draft.health = Health::Incomplete;
        }
        let mut classes = self.store.parents[draft.parents].classes.clone();
        if !self.allow_count(classes.len() + 1, PARENTS, "parents") {
            draft.health = Health::Incomplete;
            return;
        }
        if classes.iter().any(|&class| self.descends(class, parent.id)) {
            let message =
                format!("this record already derives from `{}`", self.name(signature.name));
            self.muted_if(parent.is_doubtful, |this| {
                this.fail(EvaluationCode::RepeatedParent, message)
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

        classes.push(parent.id);
        let ty = self.store.types.record(classes.clone());
        draft.parents = self.store.parents.intern(Parents { classes, ty });
    }

    /// A field that the record has already takes the parent's value, but keeps its type.
    fn merge_fields(&mut self, draft: &mut Draft, parent: &Draft) {
        if draft.values.is_empty() {
            (draft.layout, draft.values) = (parent.layout, parent.values.clone());
            return;
        }
        let merger = self.store.layouts.merge(draft.layout, parent.layout);
        draft.layout = merger.layout;
        draft.values.resize(self.store.layouts.fields(merger.layout).len(), ValueId::UNSET);
        for (&(slot, differs), &value) in merger.slots.iter().zip(&parent.values) {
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
            self.fail(EvaluationCode::TypeMismatch, message)
        })
    }

    fn read_member(&mut self, member: &hir::Member) {
        match &member.kind {
            MemberKind::Field { may_stay_open, ty, name, value } => {
                let field = Field {
                    name: self.symbol(&name.text),
                    ty: self.resolve_type(ty),
                    may_stay_open: *may_stay_open,
                };
                self.declare_field(field, name, *value);
            }
            MemberKind::Let(assignment) => {
                let name = self.symbol(&assignment.field.text);
                let layout = self.record.as_ref().map_or(Layout::EMPTY, |(draft, _)| draft.layout);
                let ty =
                    self.store.layouts.field(layout, name).map_or(Ty::UNKNOWN, |field| field.ty);
                let assignment = self.read_let(assignment, Some(ty));
                self.perform(assignment);
            }
            MemberKind::Defvar(defvar) => {
                if let Some((name, variable)) = self.defvar(defvar) {
                    self.declare_local(name, variable);
                }
            }
            MemberKind::Assert(assert) => self.add_check(Some(assert.condition), assert.message),
            MemberKind::Dump(message) => self.add_check(None, *message),
            MemberKind::Error => {}
        }
        match member.kind {
            _ if !member.broken => {}
            MemberKind::Let(_) | MemberKind::Assert(_) | MemberKind::Dump(_) => {
                self.impair(Health::Broken)
            }
            _ => self.impair(Health::Incomplete),
        }
    }

    fn add_check(&mut self, condition: Option<NodeId>, message: NodeId) {
        let check: Check = self.read_check(condition, message);
        if !self.is_muted {
            self.with_draft(|_, draft, _| draft.checks.push(check));
        }
    }

    /// Declaring a field again resets it, but leaves its type.
    fn declare_field(&mut self, field: Field, name: &hir::Name, value: Option<NodeId>) {
        if !self.is_not_reserved(name) || !self.is_free_locally(name) {
            return self.impair(Health::Broken);
        }
        let Some(blank) = self.blank_value(field, name) else { return self.impair(Health::Broken) };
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
        });
        let value = value.map_or(blank, |node| self.initial_value(node, field.ty));
        let value = if field.ty == Ty::UNKNOWN { ValueId::POISON } else { value };
        self.perform(Let { assignment, value });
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
        self.error(name.node, EvaluationCode::TypeMismatch, message);
        None
    }

    fn perform(&mut self, assignment: Let) {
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

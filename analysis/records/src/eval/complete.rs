//! Finishes a record: resolves its fields against each other, checks it and defines it.

use smallvec::SmallVec;

use super::substitute::Substitution;
use super::{Evaluator, Owner};
use crate::eval::EvaluationCode;
use crate::store::{
    ANONYMOUS_PREFIX, Body, Draft, Focus, Health, Kind, RecordId, RecordKey, Symbol, ValueId,
};

pub(super) struct Completion {
    /// Absent until the name is known.
    pub(super) record: Option<RecordId>,
    /// The name under which a further copy of a nameless def was written.
    former_name: Option<RecordId>,
    pub(super) draft: Draft,
    /// The fields whose values are being resolved, which a cycle meets again.
    resolving: SmallVec<[Symbol; 8]>,
}

impl Completion {
    pub(super) fn new(
        record: Option<RecordId>,
        former_name: Option<RecordId>,
        draft: Draft,
    ) -> Completion {
        Completion { record, former_name, draft, resolving: SmallVec::new() }
    }

    /// This record, if it was written under that name.
    pub(super) fn renamed(&self, name: RecordId) -> Option<RecordId> {
        self.record.filter(|_| self.former_name == Some(name))
    }
}

impl Evaluator<'_> {
    pub(super) fn define(&mut self, draft: Draft) {
        let focus = Focus { lineage: draft.lineage, field: None };
        self.muted_if(draft.health == Health::Incomplete, |this| {
            this.focused(focus, Owner::Completing, |this| {
                let Some(completion) = this.claim_name(draft) else {
                    this.outcome.side_effects.is_damaged = true;
                    return;
                };
                if let Some((record, draft)) = this.complete(completion, true) {
                    let reference = this.commit(record, draft);
                    this.join_defsets(reference);
                }
            });
        });
    }

    fn claim_name(&mut self, draft: Draft) -> Option<Completion> {
        let record = match self.store.values.kind(draft.name) {
            Kind::AnonymousName(first) if draft.is_anonymous => {
                return Some(match self.reference(first) {
                    None => Completion::new(Some(first), None, draft),
                    Some(_) => Completion::new(Some(self.draw_name()), Some(first), draft),
                });
            }
            Kind::AnonymousName(_) => self.record_by_template(draft.name)?,
            Kind::Text(name) => self.record_to_define(name),
            _ => return Some(Completion::new(None, None, draft)),
        };
        let Some(earlier) = self.body(record) else {
            return Some(Completion::new(Some(record), None, draft));
        };
        let Body { health, lineage, .. } = self.store.bodies[earlier];
        let message = format!("`{}` is already defined", self.store.record_name(record));
        let fault = self.fault(EvaluationCode::DuplicateDefinition, message);
        let fault = fault.with_note(self.store.outermost_site(lineage), "first defined here");
        self.muted_if(health == Health::Incomplete, |this| this.report(fault));
        None
    }

    /// A class value is never checked for fields that stay open.
    pub(super) fn complete(
        &mut self,
        completion: Completion,
        must_resolve: bool,
    ) -> Option<(RecordId, Draft)> {
        let errors = self.errors;
        self.completions.push(completion);
        let mut fields = Substitution::of_fields(&mut self.store.values);
        let record = self.own().record.or_else(|| self.settle_name(&mut fields));
        self.own().record = record;
        let has_open_fields = self.resolve_fields(&mut fields);
        let mut checks = std::mem::take(&mut self.own().draft.checks);
        checks.iter_mut().for_each(|check| self.substitute_check(check, &mut fields));
        let mut draft = self.completions.pop()?.draft;

        // After a `let` has gone astray, what is unset or untrue may follow from that.
        self.muted_if(draft.health != Health::ErrorFree, |this| {
            if must_resolve && has_open_fields {
                this.refuse_open_fields(&mut draft);
            }
            checks.iter().for_each(|check| this.run_check(check));
        });
        if self.errors > errors || draft.values.contains(&ValueId::POISON) {
            draft.health = draft.health.max(Health::Broken);
        }
        Some((record?, draft))
    }

    fn own(&mut self) -> &mut Completion {
        self.completions.last_mut().expect("a record is being completed")
    }

    /// The record on whose behalf values fold, if that is being completed.
    pub(super) fn owning_completion(&self) -> Option<&Completion> {
        self.completions.last().filter(|_| self.owner == Owner::Completing)
    }

    /// The reference does not check a name that settles this late, and keeps the first record.
    fn settle_name(&mut self, fields: &mut Substitution) -> Option<RecordId> {
        let written = self.own().draft.name;
        if let Some(record) = self.record_by_template(written) {
            return self.reference(record).is_none().then_some(record);
        }
        let name = self.substitute(written, fields);
        let Some(name) = name.symbol() else {
            if !name.is_poison() {
                let message = format!(
                    "a record's name must be a string, but this stays `{}`",
                    self.excerpt(name)
                );
                self.fail(EvaluationCode::UnresolvedValue, message);
            }
            self.lose_names_like(written);
            return None;
        };
        let record = self.record_to_define(name);
        self.reference(record).is_none().then_some(record)
    }

    /// A name that spells out a number may be that of a record which is not known by name.
    fn record_to_define(&mut self, name: Symbol) -> RecordId {
        match self.name(name).contains(ANONYMOUS_PREFIX) {
            true => self.lookup_record(name).0,
            false => self.store.record_id(RecordKey::Named(name)),
        }
    }

    /// Says whether any field is still open.
    fn resolve_fields(&mut self, fields: &mut Substitution) -> bool {
        let Draft { lineage, layout, ref values, .. } = self.own().draft;
        let open: SmallVec<[usize; 32]> =
            (0..values.len()).filter(|&slot| values[slot].is_open()).collect();
        let mut has_open_fields = false;
        for slot in open {
            let (field, value) =
                (self.store.layouts.fields(layout)[slot], self.own().draft.values[slot]);
            self.focus = Some(Focus { lineage, field: Some(field.name) });
            let value = self.substitute_field(value, field.ty, fields);
            self.own().draft.values[slot] = value;
            has_open_fields |= value.is_open() && !field.may_stay_open;
        }
        self.focus = Some(Focus { lineage, field: None });
        has_open_fields
    }

    /// Resolves a field of the record that is being completed, unless it is unset or in a cycle.
    pub(super) fn with_field(
        &mut self,
        name: Symbol,
        resolve: impl FnOnce(&mut Self, ValueId) -> ValueId,
    ) -> Option<ValueId> {
        let own = self.completions.last_mut()?;
        let value = own.draft.values[self.store.layouts.slot(own.draft.layout, name)?];
        if !value.is_open() {
            return (value != ValueId::UNSET).then_some(value);
        }
        if own.resolving.contains(&name) {
            return None;
        }
        own.resolving.push(name);
        // An error in there is that field's, whoever reads it first.
        let outer = self.focus;
        self.focus = outer.map(|focus| Focus { field: Some(name), ..focus });
        let value = resolve(self, value);
        self.focus = outer;
        self.own().resolving.pop();
        Some(value)
    }

    /// What an anonymous name becomes within the record that is being completed.
    pub(super) fn settled_name(&mut self, name: RecordId, settles: bool) -> Option<ValueId> {
        let own = self.completions.last()?;
        let record =
            if own.former_name == Some(name) { own.record } else { settles.then_some(name) };
        Some(self.record_name(record?))
    }

    /// Gives a reference to the record, which is poison if it may lack parents.
    pub(super) fn commit(&mut self, record: RecordId, draft: Draft) -> ValueId {
        let Draft { is_anonymous, health, parents, layout, values, lineage, .. } = draft;
        let reference = match health {
            Health::Incomplete => ValueId::POISON,
            _ => self.make(Kind::Record(record), self.store.parents[parents].ty, &[]),
        };
        let (values, item) = (values.into(), self.site.item);
        let body = self.store.bodies.push(Body {
            is_anonymous,
            health,
            parents,
            layout,
            values,
            lineage,
            item,
        });
        let identity = self.store.records[record];
        self.store.environment.write(identity.reference(), reference);
        self.store.environment.write(identity.body(), body);
        self.outcome.records.push((record, body));
        self.outcome.side_effects.is_damaged |= health != Health::ErrorFree;
        self.spend(RECORD_WORK);
        reference
    }

    fn join_defsets(&mut self, record: ValueId) {
        if self.surroundings.defsets.is_empty() {
            return;
        }
        let defsets = self.surroundings.defsets.clone();
        let misfit = defsets
            .iter()
            .rfind(|(defset, _)| !self.is_convertible(self.ty(record), defset.element));
        let member = misfit.map_or(record, |&(defset, _)| {
            let (wanted, found) = (self.describe_type(defset.element), self.describe(record));
            let message =
                format!("each def in `{}` must be {wanted}, but {found}", self.name(defset.name));
            let fault = self.fault(EvaluationCode::TypeMismatch, message);
            self.report(fault.with_note(defset.site, "the `defset` starts here"))
        });
        self.outcome.side_effects.members.push(member);
    }
}

/// What a record takes beyond its fields.
const RECORD_WORK: usize = 24;

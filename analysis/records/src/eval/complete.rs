//! Finishes a record: resolves its fields against each other, checks it and defines it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::EvaluationCode::*;
use super::substitute::Substitution;
use super::{Evaluator, Owner};
use crate::store::{
    Body, Draft, Focus, Health, Kind, Positions, RecordId, RecordKey, Symbol, ValueId,
    may_spell_a_number,
};

/// The cost of a record, beyond its fields.
const RECORD_WORK: usize = 24;

/// A record whose fields are being resolved.
pub(super) struct Completion {
    /// Absent until the name is known.
    pub(super) record: Option<RecordId>,
    /// The name under which a further copy of an anonymous def was written.
    former_name: Option<RecordId>,
    pub(super) draft: Draft,
    /// The fields whose values are being resolved, which a cycle meets again.
    resolving: SmallVec<[Symbol; 8]>,
    /// The results that a cycle has cut short. `llvm-tblgen` keeps the first one of each field.
    cut_short: FxHashMap<Symbol, ValueId>,
}

impl Completion {
    pub(super) fn new(record: Option<RecordId>, draft: Draft) -> Completion {
        let (former_name, resolving, cut_short) = Default::default();
        Completion { record, former_name, draft, resolving, cut_short }
    }

    /// This record, if it was written under that name.
    pub(super) fn renamed(&self, name: RecordId) -> Option<RecordId> {
        self.record.filter(|_| self.former_name == Some(name))
    }
}

impl Evaluator<'_> {
    pub(super) fn define(&mut self, draft: Draft) {
        let focus = Focus { derivation: draft.derivation, field: None };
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
        let record = match self.kind(draft.name) {
            Kind::AnonymousName(first) if draft.is_anonymous => {
                if self.is_vacant(first) {
                    return Some(Completion::new(Some(first), draft));
                }
                // `llvm-tblgen` draws only once more, and drops the def if that name is taken too.
                let record = Some(self.draw_name()).filter(|&it| self.namesake(it).is_none())?;
                let former_name = Some(first);
                return Some(Completion { former_name, ..Completion::new(Some(record), draft) });
            }
            Kind::AnonymousName(_) => {
                let record = self.record_by_template(draft.name)?;
                self.namesake(record).unwrap_or(record)
            }
            Kind::Text(name) => self.record_to_define(name),
            _ => return Some(Completion::new(None, draft)),
        };
        let Some(earlier) = self.body(record) else {
            return Some(Completion::new(Some(record), draft));
        };
        let Body { health, derivation, .. } = self.store.bodies[earlier];
        let message = format!("`{}` is already defined", self.store.record_name(record));
        let error = self.fold_error(DuplicateDefinition, message);
        let error = error.with_note(self.store.outermost_site(derivation), "first defined here");
        self.muted_if(health == Health::Incomplete, |this| this.report(error));
        None
    }

    /// Whether no def has the name of this numbered record.
    fn is_vacant(&mut self, record: RecordId) -> bool {
        self.reference(record).is_none() && self.namesake(record).is_none()
    }

    /// A class value is never checked for fields that stay open.
    pub(super) fn complete(
        &mut self,
        completion: Completion,
        must_resolve: bool,
    ) -> Option<(RecordId, Draft)> {
        let errors = self.error_count;
        self.completions.push(completion);
        let mut fields = Substitution::of_fields(&mut self.store.values);
        let record = self.own().record.or_else(|| self.resolve_name(&mut fields));
        self.own().record = record;
        let has_open_fields = self.resolve_fields(&mut fields);
        let mut checks = std::mem::take(&mut self.own().draft.checks);
        checks.iter_mut().for_each(|check| self.substitute_check(check, &mut fields));
        let mut draft = self.completions.pop()?.draft;

        // After a failed `let`, an unset field or a failed assertion may be a mere consequence.
        self.muted_if(draft.health != Health::ErrorFree, |this| {
            if must_resolve && has_open_fields {
                this.report_open_fields(&mut draft);
            }
            checks.iter().for_each(|check| this.run_check(check));
        });
        if self.error_count > errors || draft.values.contains(&ValueId::POISON) {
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

    /// `llvm-tblgen` does not check a name that is resolved this late, and keeps the first record.
    fn resolve_name(&mut self, fields: &mut Substitution) -> Option<RecordId> {
        let written = self.own().draft.name;
        if let Some(record) = self.record_by_template(written) {
            return self.is_vacant(record).then_some(record);
        }
        let name = self.substitute(written, fields);
        let Some(name) = name.symbol() else {
            if !name.is_poison() {
                let text = self.excerpt(name);
                let message = format!("a record's name must be a string, but this stays `{text}`");
                self.fail(UnresolvedValue, message);
            }
            self.lose_names_like(written);
            return None;
        };
        let record = self.record_to_define(name);
        self.reference(record).is_none().then_some(record)
    }

    /// A name that spells out a number may be that of a record which is not known by name.
    fn record_to_define(&mut self, name: Symbol) -> RecordId {
        if !may_spell_a_number(self.name(name)) {
            return self.store.record_id(RecordKey::Named(name));
        }
        if self.store.may_be_drawn(self.name(name)) {
            self.note_spelt_number();
        }
        self.lookup_record(name).0
    }

    /// Says whether any field is still open.
    fn resolve_fields(&mut self, fields: &mut Substitution) -> bool {
        let Draft { derivation, layout, ref values, .. } = self.own().draft;
        let mut has_open_fields = false;
        for start in (0..values.len()).step_by(Positions::COUNT) {
            let open = Positions::of(&self.own().draft.values[start..], ValueId::is_open);
            for slot in open.map(|it| start + it) {
                let (field, value) =
                    (self.store.layouts.fields(layout)[slot], self.own().draft.values[slot]);
                self.focus = Some(Focus { derivation, field: Some(field.name) });
                let value = self.substitute_field(value, field.ty, fields);
                self.own().draft.values[slot] = value;
                has_open_fields |= value.is_open() && !field.may_stay_open;
            }
        }
        self.focus = Some(Focus { derivation, field: None });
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
        if let Some(&known) = own.cut_short.get(&name) {
            return Some(known);
        }
        if own.resolving.contains(&name) {
            self.cycles_met += 1;
            return None;
        }
        own.resolving.push(name);
        // An error in there belongs to that field, whichever field reads it first.
        let (outer, cycles) = (self.focus, self.cycles_met);
        self.focus = outer.map(|focus| Focus { field: Some(name), ..focus });
        let value = resolve(self, value);
        self.focus = outer;
        self.own().resolving.pop();
        if self.cycles_met > cycles && !self.is_in_dead_arm {
            self.own().cut_short.insert(name, value);
        }
        Some(value)
    }

    /// What an anonymous name becomes within the record that is being completed.
    pub(super) fn final_name(&mut self, name: RecordId, is_final: bool) -> Option<ValueId> {
        let own = self.completions.last()?;
        let record =
            if own.former_name == Some(name) { own.record } else { is_final.then_some(name) };
        Some(self.record_name(record?))
    }

    /// Gives a reference to the record, which is poison if it may lack parents.
    pub(super) fn commit(&mut self, record: RecordId, draft: Draft) -> ValueId {
        let Draft { is_anonymous, health, parents, layout, values, derivation, .. } = draft;
        let reference = match health {
            Health::Incomplete => ValueId::POISON,
            _ => self.make(Kind::Record(record), self.store.parents[parents].ty, &[]),
        };
        let (values, item) = (values.into(), self.site.item);
        let body = Body { is_anonymous, health, parents, layout, values, derivation, item };
        let body = self.store.bodies.push(body);
        self.store.environment.write(record.reference(), reference);
        self.store.environment.write(record.body(), body);
        self.outcome.records.push((record, body));
        self.outcome.side_effects.is_damaged |= health != Health::ErrorFree;
        self.spend(RECORD_WORK);
        reference
    }

    fn join_defsets(&mut self, record: ValueId) {
        if self.enclosing.defsets.is_empty() {
            return;
        }
        let defsets = self.enclosing.defsets.clone();
        let ty = self.ty(record);
        let unfit = defsets.iter().rfind(|(defset, _)| !self.is_convertible(ty, defset.element));
        let member = unfit.map_or(record, |&(defset, _)| {
            let mismatch = self.mismatch(defset.element, record);
            let message = format!("each def in `{}` must be {mismatch}", self.name(defset.name));
            let error = self.fold_error(TypeMismatch, message);
            self.report(error.with_note(defset.site, "the `defset` starts here"))
        });
        self.outcome.side_effects.members.push(member);
    }
}

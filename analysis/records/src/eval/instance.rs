//! `Class<…>` as a value: an anonymous record, shared by all uses with equal arguments.

use super::EvaluationCode::*;
use super::arguments::{Argument, Arguments};
use super::complete::Completion;
use super::substitute::Substitution;
use super::{EvalError, Evaluator, Owner};
use crate::hir::Expr;
use crate::store::{
    Callee, Class, ClassId, Derivation, Draft, Focus, Health, Kind, ParentsId, RecordId, RecordKey,
    Site, ValueId,
};

impl Evaluator<'_> {
    /// `Class<…>` becomes a record as soon as its arguments mention no variable. Equal arguments
    /// give the same record.
    pub(super) fn instantiate_if_ready(&mut self, instance: ValueId, site: Site) -> ValueId {
        let Kind::Instance(id) = self.kind(instance) else { return instance };
        if self.has_free_variables(instance, &mut Vec::new()) {
            self.instance_site(instance, site);
            return instance;
        }
        let record = self.store.record_id(RecordKey::Instance(instance));
        if let Some(known) = self.reference(record) {
            return known;
        }
        // Recursion that only a `!cond` ends is valid where dead arms are not evaluated.
        let is_skipped =
            self.input.is_none() || (self.is_in_dead_arm && self.instantiating.contains(&id));
        let Some(class) = self.lookup_class(id).filter(|_| !is_skipped) else {
            return ValueId::POISON;
        };
        self.instantiating.push(id);
        let reference =
            self.nested(|this| this.instantiate((record, instance), (id, &class), site));
        self.instantiating.pop();
        reference
    }

    fn instantiate(
        &mut self,
        (record, instance): (RecordId, ValueId),
        (id, class): (ClassId, &Class),
        site: Site,
    ) -> ValueId {
        self.store.environment.draw(record.number());
        if let Some(taken) = self.namesake(record).and_then(|it| self.body(it)) {
            let message = "a def has taken the numbered name that this record gets, and \
                           `llvm-tblgen` crashes; rename the def";
            let error = EvalError::new(DuplicateDefinition, site, message.to_owned());
            let def = self.store.outermost_site(self.store.bodies[taken].derivation);
            return self.report(error.with_note(def, "the def"));
        }
        let bindings = class.signature.bind(&self.instance_arguments(instance, class, site), None);
        let mut arguments = Substitution::of_arguments(&mut self.store.values, &bindings);
        let call = self.store.history.call(site, Callee::Class(id, class.recipe), bindings);
        let derivation =
            self.store.history.derivations.push(Derivation::Instance { call, creator: self.focus });
        let parents = self.store.with_parent(ParentsId::NONE, id);
        let (name, template) = (ValueId::UNSET, class.draft.clone());
        let mut draft = Draft { name, is_anonymous: true, parents, derivation, ..template };
        self.substitute_draft(&mut draft, &mut arguments);
        let completion = Completion::new(Some(record), draft);
        let focus = Focus { derivation, field: None };
        match self.focused(focus, Owner::Completing, |this| this.complete(completion, false)) {
            // The errors of a dead arm were dropped, and a live use must meet them again.
            Some((_, draft))
                if draft.health == Health::ErrorFree
                    || !(self.is_in_dead_arm || self.is_exhausted) =>
            {
                self.commit(record, draft)
            }
            _ => ValueId::POISON,
        }
    }

    fn instance_arguments(&self, instance: ValueId, class: &Class, site: Site) -> Arguments {
        let written = match &self.store.items[site.item].hir[site.node] {
            Expr::Instance(reference) => &reference.arguments[..],
            _ => &[],
        };
        let parameters = &class.signature.parameters;
        let pairs = self.store.values.parts(instance).chunks(2).enumerate();
        let argument = |(position, pair): (usize, &[ValueId])| {
            let name = pair[0].symbol();
            let parameter = match name {
                Some(name) => parameters.iter().position(|it| it.qualified == name)?,
                None => Some(position).filter(|&position| position < parameters.len())?,
            };
            let written = written.get(position).map_or(site, |it| site.sibling(it.value));
            Some(Argument { parameter, is_named: name.is_some(), value: pair[1], written })
        };
        pairs.filter_map(argument).collect()
    }
}

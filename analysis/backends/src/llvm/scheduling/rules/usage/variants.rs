//! Unfolds sequences and variants into the reads and writes that they can select.

use records::{Finding, Record};

use super::{Outcome, Walk};
use crate::llvm::scheduling::{
    AccessId, Alias, Alternative, Form, Mention, ModelId, Owner, SchedulingCode,
};

/// What takes the place of a read or write when its list is unfolded.
enum Unfolding<'s, 'w> {
    Itself,
    Steps(&'s [Mention]),
    Alternatives(AccessId, &'s [Alternative<'w>]),
    Faulty,
}

impl<'s, 'w> Walk<'s, 'w> {
    /// False, with nothing looked up, for a list that is the same whatever the predicates say.
    pub(super) fn unfold_if_varying(&mut self, list: &[Mention]) -> bool {
        let varies = self.usage.model != ModelId::NONE && self.any_varies(list);
        if varies {
            self.each_operand(list, Self::unfold);
        }
        varies
    }

    /// Visits them all, for the faults on the way.
    fn any_varies(&mut self, list: &[Mention]) -> bool {
        list.iter().filter(|&&mention| self.varies(mention)).count() > 0
    }

    fn varies(&mut self, mention: Mention) -> bool {
        let work = |walk: &mut Self| match walk.unfolding(mention.access) {
            Unfolding::Itself => false,
            Unfolding::Steps(steps) => walk.any_varies(steps),
            Unfolding::Alternatives(..) | Unfolding::Faulty => true,
        };
        self.once(mention, |walk| &mut walk.varies, work).unwrap_or(true)
    }

    fn unfold(&mut self, mention: Mention) -> Outcome {
        let mut is_variant = false;
        let work = |walk: &mut Self| match walk.unfolding(mention.access) {
            Unfolding::Itself => {
                walk.usage.adopted.push(mention.access);
                walk.look_up(mention)
            }
            Unfolding::Steps(steps) => walk.in_turn(steps, Self::unfold),
            Unfolding::Alternatives(variant, alternatives) => {
                is_variant = true;
                walk.choose_each(variant, alternatives)
            }
            Unfolding::Faulty => Outcome::Unsupported,
        };
        let outcome = self.once(mention, |walk| &mut walk.unfolded, work);
        // Under other assumptions other alternatives are open.
        if is_variant {
            self.unfolded[mention.access.index()] = super::Progress::Untouched;
        }
        outcome.unwrap_or(Outcome::Unsupported)
    }

    fn choose_each(&mut self, variant: AccessId, alternatives: &[Alternative<'w>]) -> Outcome {
        let mut outcome = Outcome::Unsupported;
        for alternative in alternatives {
            if self.is_ruled_out(alternative.predicate, alternatives) {
                continue;
            }
            let key = (variant, alternative.record);
            if !self.chosen.contains_key(&key) {
                self.assumptions.push((variant, alternative.predicate));
                let result = self.choose(variant, alternative);
                self.assumptions.pop();
                self.chosen.insert(key, result);
            }
            outcome = outcome.min(self.chosen[&key]);
        }
        outcome
    }

    fn choose(&mut self, variant: AccessId, alternative: &Alternative<'w>) -> Outcome {
        self.usage.alternatives.push(alternative.record);
        let is_variadic = self.accesses[variant].record.flag("Variadic") == Some(true);
        if let Some(finding) = self.misselection(variant, alternative, is_variadic) {
            return self.fail(finding);
        }
        if is_variadic {
            self.each_operand(&alternative.selected, Self::unfold);
            // Which operand the rest of a sequence joins is not followed.
            return Outcome::Unsupported;
        }
        self.in_turn(&alternative.selected, Self::unfold)
    }

    /// Two predicates exclude each other if an enclosing variant and this one both offer both.
    fn is_ruled_out(&self, predicate: Record<'w>, siblings: &[Alternative<'w>]) -> bool {
        let offers = |all: &[Alternative<'w>], it| all.iter().any(|one| one.predicate == it);
        let mut others = self.assumptions.iter().take_while(|&&(_, assumed)| assumed != predicate);
        others.any(|&(outer, assumed)| {
            matches!(&self.accesses[outer].form, Form::Variant(all) if offers(all, predicate))
                && offers(siblings, assumed)
        })
    }

    fn misselection(
        &self,
        variant: AccessId,
        alternative: &Alternative<'w>,
        is_variadic: bool,
    ) -> Option<Finding> {
        let (variant, selected) = (&self.accesses[variant], &alternative.selected[..]);
        let (name, noun) = (variant.record, variant.noun());
        let invalid = |message: String| {
            let place = alternative.record.place().field("Selected");
            Some(Finding::new(SchedulingCode::InvalidVariant, place, message))
        };
        if is_variadic && selected.is_empty() {
            return invalid(format!(
                "an alternative of the variadic `{name}` selects nothing; expected a {noun}"
            ));
        }
        if !self.has_tables {
            return None;
        }
        let mut strangers = selected.iter().map(|&it| (it, &self.accesses[it.access]));
        if let Some((mention, it)) = strangers.find(|(_, it)| it.is_write != variant.is_write) {
            let message = format!(
                "the {noun} variant `{name}` selects the {} `{}`; expected a {noun}",
                it.noun(),
                it.record
            );
            return Some(Finding::new(SchedulingCode::ReadWriteMismatch, mention.place(), message));
        }
        if !variant.is_write && !is_variadic && selected.len() > 1 {
            return invalid(format!(
                "`{name}` selects several reads for one operand; select one, or set `Variadic = true`"
            ));
        }
        None
    }

    /// A sequence unfolds before its aliases are considered, and an alias counts only if it leads to
    /// a sequence or a variant.
    fn unfolding(&mut self, id: AccessId) -> Unfolding<'s, 'w> {
        let (accesses, model) = (self.accesses, self.usage.model);
        let is_shared = |owner| matches!(owner, Owner::Unset | Owner::Model(ModelId::NONE));
        let applies = |owner| is_shared(owner) || owner == Owner::Model(model);
        let alternatives = |id, all: &'s [Alternative<'w>]| match all {
            [] => Unfolding::Itself,
            _ => Unfolding::Alternatives(id, all),
        };
        let access = &accesses[id];
        let mut unfolding = match &access.form {
            Form::Faulty => return Unfolding::Faulty,
            Form::Sequence(steps) => return Unfolding::Steps(steps),
            Form::Variant(all) if applies(access.owner) => alternatives(id, all),
            _ => Unfolding::Itself,
        };
        let mut previous = None;
        for alias in access.aliases.iter().filter(|alias| applies(alias.owner)) {
            if !matches!(unfolding, Unfolding::Itself) {
                self.fail(match previous {
                    Some(previous) => self.aliased_twice(id, [previous, alias]),
                    None => aliased_variant(access.record, alias, self.model),
                });
                return Unfolding::Faulty;
            }
            unfolding = match &accesses[alias.target.access].form {
                Form::Faulty => return Unfolding::Faulty,
                Form::Sequence(_) => Unfolding::Steps(std::slice::from_ref(&alias.target)),
                Form::Variant(all) => alternatives(alias.target.access, all),
                Form::Plain | Form::Described => Unfolding::Itself,
            };
            previous = Some(alias);
        }
        if let Unfolding::Itself = unfolding {
            if let Some(alias) = access.aliases.iter().find(|alias| is_shared(alias.owner)) {
                self.fail(shared_alias(access.record, alias));
                return Unfolding::Faulty;
            }
            if matches!(access.form, Form::Variant(_)) && is_shared(access.owner) {
                self.fail(empty_variant(access.record));
                return Unfolding::Faulty;
            }
        }
        unfolding
    }
}

fn aliased_variant(variant: Record<'_>, alias: &Alias<'_>, model: Record<'_>) -> Finding {
    let message =
        format!("`{variant}` has alternatives of its own in `{model}`, so it cannot have an alias");
    let place = alias.record.place().field("MatchRW");
    Finding::new(SchedulingCode::DuplicateSchedAlias, place, message)
}

fn shared_alias(subject: Record<'_>, alias: &Alias<'_>) -> Finding {
    let message = format!(
        "this alias of `{subject}` belongs to no model, which only an alias to a variant or a \
         sequence may; define it under `let SchedModel = … in`"
    );
    Finding::new(SchedulingCode::MissingSchedModel, alias.record.place(), message)
}

pub(super) fn empty_variant(variant: Record<'_>) -> Finding {
    let message = format!("`{variant}` has no alternatives; expected at least one `SchedVar`");
    Finding::new(SchedulingCode::InvalidVariant, variant.place().field("Variants"), message)
}

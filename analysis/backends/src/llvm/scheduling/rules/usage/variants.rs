//! Unfolds sequences and variants into the reads and writes that they can select.

use records::{Finding, Record};

use super::{Resolved, Resolver};
use crate::llvm::scheduling::SchedulingCode::*;
use crate::llvm::scheduling::accesses::{
    AccessAlias, AccessId, AccessKind, AccessRef, Alternative,
};
use crate::llvm::scheduling::{ModelId, Owner};
use crate::td::{SchedVar, SchedVariant};

/// What takes the place of a read or write when its list is unfolded.
enum Unfolding<'s, 'w> {
    Itself,
    Steps(&'s [AccessRef]),
    Alternatives(AccessId, &'s [Alternative<'w>]),
    Invalid,
}

impl<'s, 'w> Resolver<'s, 'w> {
    /// False, with nothing looked up, for a list that is the same whatever the predicates say.
    pub(super) fn unfold_if_varying(&mut self, list: &[AccessRef]) -> bool {
        let varies = self.usage.model != ModelId::NONE && self.any_varies(list);
        if varies {
            self.each_operand(list, Self::unfold);
        }
        varies
    }

    /// Visits them all, to report the errors in each.
    fn any_varies(&mut self, list: &[AccessRef]) -> bool {
        list.iter().filter(|&&reference| self.varies(reference)).count() > 0
    }

    fn varies(&mut self, reference: AccessRef) -> bool {
        let visit = |this: &mut Self| match this.unfolding(reference.access) {
            Unfolding::Itself => false,
            Unfolding::Steps(steps) => this.any_varies(steps),
            Unfolding::Alternatives(..) | Unfolding::Invalid => true,
        };
        self.once(reference, |this| &mut this.varies, visit).unwrap_or(true)
    }

    fn unfold(&mut self, reference: AccessRef) -> Resolved {
        let mut is_variant = false;
        let visit = |this: &mut Self| match this.unfolding(reference.access) {
            Unfolding::Itself => {
                this.usage.adopted.push(reference.access);
                this.look_up(reference)
            }
            Unfolding::Steps(steps) => this.in_turn(steps, Self::unfold),
            Unfolding::Alternatives(variant, alternatives) => {
                is_variant = true;
                this.choose_each(variant, alternatives)
            }
            Unfolding::Invalid => Resolved::Unsupported,
        };
        let resolved = self.once(reference, |this| &mut this.unfolded, visit);
        // A variant is not memoized, as other assumptions rule out other alternatives.
        if is_variant {
            self.unfolded[reference.access.index()] = super::VisitState::Unvisited;
        }
        resolved.unwrap_or(Resolved::Unsupported)
    }

    fn choose_each(&mut self, variant: AccessId, alternatives: &[Alternative<'w>]) -> Resolved {
        let mut resolved = Resolved::Unsupported;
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
            resolved = resolved.min(self.chosen[&key]);
        }
        resolved
    }

    fn choose(&mut self, variant: AccessId, alternative: &Alternative<'w>) -> Resolved {
        self.usage.alternatives.push(alternative.record);
        if let Some(finding) = self.invalid_selection(variant, alternative) {
            return self.fail(finding);
        }
        if self.accesses[variant].is_variadic() {
            self.each_operand(&alternative.selected, Self::unfold);
            // Which operand the rest of a sequence joins is not followed.
            return Resolved::Unsupported;
        }
        self.in_turn(&alternative.selected, Self::unfold)
    }

    /// Two predicates exclude each other if an enclosing variant and this one both offer both.
    fn is_ruled_out(&self, predicate: Record<'w>, siblings: &[Alternative<'w>]) -> bool {
        let offers = |all: &[Alternative<'w>], it| all.iter().any(|one| one.predicate == it);
        let mut others = self.assumptions.iter().take_while(|&&(_, assumed)| assumed != predicate);
        others.any(|&(outer, assumed)| {
            matches!(&self.accesses[outer].kind, AccessKind::Variant(all) if offers(all, predicate))
                && offers(siblings, assumed)
        })
    }

    fn invalid_selection(&self, id: AccessId, alternative: &Alternative<'w>) -> Option<Finding> {
        let (variant, selected) = (&self.accesses[id], &alternative.selected[..]);
        let (name, noun, is_variadic) = (variant.record, variant.noun(), variant.is_variadic());
        let place = || alternative.record.place().field(SchedVar::Selected);
        let invalid = |message: String| Some(Finding::new(InvalidVariant, place(), message));
        if is_variadic && selected.is_empty() {
            return invalid(format!(
                "an alternative of the variadic `{name}` selects nothing; expected a {noun}"
            ));
        }
        if !self.has_tables {
            return None;
        }
        let mut accesses = selected.iter().map(|&it| (it, &self.accesses[it.access]));
        if let Some((reference, it)) = accesses.find(|(_, it)| it.is_write != variant.is_write) {
            let message = format!("the {noun} variant `{name}` selects {it}; expected a {noun}");
            return Some(Finding::new(ReadWriteMismatch, reference.place(), message));
        }
        if !variant.is_write && !is_variadic && selected.len() > 1 {
            return invalid(format!(
                "`{name}` selects several reads for one operand; select one, or set `Variadic = true`"
            ));
        }
        None
    }

    /// A sequence unfolds before its aliases are considered, and an alias counts only if it leads
    /// to a sequence or a variant.
    fn unfolding(&mut self, id: AccessId) -> Unfolding<'s, 'w> {
        let (accesses, model) = (self.accesses, self.usage.model);
        let is_shared = |owner| matches!(owner, Owner::Unset | Owner::Model(ModelId::NONE));
        let applies = |owner| is_shared(owner) || owner == Owner::Model(model);
        let alternatives = |id, all: &'s [Alternative<'w>]| match all {
            [] => Unfolding::Itself,
            _ => Unfolding::Alternatives(id, all),
        };
        let access = &accesses[id];
        let mut unfolding = match &access.kind {
            AccessKind::Invalid => return Unfolding::Invalid,
            AccessKind::Sequence(steps) => return Unfolding::Steps(steps),
            AccessKind::Variant(all) if applies(access.owner) => alternatives(id, all),
            _ => Unfolding::Itself,
        };
        let mut previous = None;
        for alias in access.aliases.iter().filter(|alias| applies(alias.owner)) {
            if !matches!(unfolding, Unfolding::Itself) {
                self.fail(match previous {
                    Some(previous) => self.aliased_twice(id, [previous, alias]),
                    None => aliased_variant(access.record, alias, self.model),
                });
                return Unfolding::Invalid;
            }
            unfolding = match &accesses[alias.target.access].kind {
                AccessKind::Invalid => return Unfolding::Invalid,
                AccessKind::Sequence(_) => Unfolding::Steps(std::slice::from_ref(&alias.target)),
                AccessKind::Variant(all) => alternatives(alias.target.access, all),
                AccessKind::Plain | AccessKind::Described => Unfolding::Itself,
            };
            previous = Some(alias);
        }
        if let Unfolding::Itself = unfolding {
            if let Some(alias) = access.aliases.iter().find(|alias| is_shared(alias.owner)) {
                self.fail(shared_alias(access.record, alias));
                return Unfolding::Invalid;
            }
            if matches!(access.kind, AccessKind::Variant(_)) && is_shared(access.owner) {
                self.fail(empty_variant(access.record));
                return Unfolding::Invalid;
            }
        }
        unfolding
    }
}

fn aliased_variant(variant: Record<'_>, alias: &AccessAlias<'_>, model: Record<'_>) -> Finding {
    let message =
        format!("`{variant}` has alternatives of its own in `{model}`, so it cannot have an alias");
    Finding::new(DuplicateSchedAlias, alias.place(), message)
}

fn shared_alias(subject: Record<'_>, alias: &AccessAlias<'_>) -> Finding {
    let message = format!(
        "this alias of `{subject}` belongs to no model, which only an alias to a variant or a \
         sequence may; define it under `let SchedModel = … in`"
    );
    Finding::new(MissingSchedModel, alias.record.place(), message)
}

pub(super) fn empty_variant(variant: Record<'_>) -> Finding {
    let message = format!("`{variant}` has no alternatives; expected at least one `SchedVar`");
    Finding::new(InvalidVariant, variant.place().field(SchedVariant::Variants), message)
}

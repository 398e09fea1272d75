//! The rules of a finished run, as a graph that can be solved again in one mode.

use rustc_hash::FxHashSet;

use crate::llvm::patterns::demand::Demand;
use crate::llvm::patterns::forest::Slot;
use crate::llvm::patterns::inference::Inference;
use crate::llvm::patterns::type_set::{Candidates, TypeSet};
use crate::llvm::patterns::typing::{Reason, Rule};
use crate::llvm::patterns::universe::Universe;

pub(super) struct Replay<'r, 's, 'w> {
    pub(super) inference: &'r Inference<'s, 'w>,
    pub(super) universe: &'s Universe,
    pub(super) mode: usize,
    pub(super) rules: Vec<&'r Rule<'s>>,
    /// For each slot.
    touching: Vec<Vec<&'r Rule<'s>>>,
}

/// A slot that has the same type as the one where a search began.
pub(super) struct Reached<'r, 's> {
    pub(super) slot: Slot,
    /// The link that led here, and the index of the slot before it.
    from: Option<(&'r Rule<'s>, usize)>,
}

impl<'r, 's, 'w> Replay<'r, 's, 'w> {
    pub(super) fn new(
        inference: &'r Inference<'s, 'w>,
        rules: &'r [Rule<'s>],
        mode: usize,
    ) -> Self {
        let universe = &inference.cx.universe;
        // What a fragment's inner nodes were inferred to be depends on the legal types.
        let is_reliable = |rule: &&Rule<'s>| {
            rule.reason != Reason::Fragment
                || inference.forest.children(rule.node).is_empty()
                || inference.cx.target.knows_all_classes()
        };
        let rules: Vec<_> = rules.iter().filter(is_reliable).collect();
        let mut touching = vec![Vec::new(); inference.forest.slot_count()];
        for &rule in &rules {
            touching[rule.first.index()].push(rule);
            if rule.second != rule.first {
                touching[rule.second.index()].push(rule);
            }
        }
        Replay { inference, universe, mode, rules, touching }
    }

    /// Every type, legal or not. From there the order of the rules makes no difference.
    pub(super) fn anything(&self) -> TypeSet {
        self.universe.all - self.universe.any_wildcard
    }

    /// The types at the end, or just before the rule that left none.
    pub(super) fn solve(
        &self,
        start: Candidates,
        is_muted: impl Fn(&Rule<'s>) -> bool,
    ) -> (Vec<Candidates>, Option<&'r Rule<'s>>) {
        let rules: Vec<_> = self.rules.iter().copied().filter(|rule| !is_muted(rule)).collect();
        let mut types = vec![start; self.touching.len()];
        let clash = self.universe.solve_in_mode(&rules, self.mode, &mut types);
        (types, clash)
    }

    /// The types that a rule about one value allows.
    pub(super) fn allowed(&self, rule: &Rule<'s>) -> Option<TypeSet> {
        let anything = Some(self.anything());
        match rule.demand {
            Demand::Is(types) => types[self.mode],
            demand if demand.is_about_one() => {
                self.universe.narrow(demand, self.mode, (anything, anything)).ok()?.0
            }
            _ => None,
        }
    }

    pub(super) fn touching(
        &self,
        slot: Slot,
    ) -> impl Iterator<Item = &'r Rule<'s>> + use<'_, 'r, 's> {
        self.touching[slot.index()].iter().copied()
    }

    /// The slots that can be reached over such links, the nearest first.
    pub(super) fn reach(
        &self,
        start: Slot,
        is_link: impl Fn(&Rule<'s>) -> bool,
    ) -> Vec<Reached<'r, 's>> {
        let mut reached = vec![Reached { slot: start, from: None }];
        let mut seen = FxHashSet::from_iter([start]);
        let mut next = 0;
        while let Some(&Reached { slot, .. }) = reached.get(next) {
            for link in self.touching(slot).filter(|rule| is_link(rule)) {
                let other = if link.first == slot { link.second } else { link.first };
                if seen.insert(other) {
                    reached.push(Reached { slot: other, from: Some((link, next)) });
                }
            }
            next += 1;
        }
        reached
    }

    pub(super) fn equals(&self, slot: Slot) -> Vec<Reached<'r, 's>> {
        self.reach(slot, |rule| rule.demand.is_equality())
    }

    /// The rules about one value that bear on a slot, the nearest first.
    pub(super) fn facts(&self, slot: Slot) -> Vec<(&'r Rule<'s>, TypeSet)> {
        let rules = self.equals(slot).into_iter().flat_map(|reached| self.touching(reached.slot));
        rules.filter_map(|rule| Some((rule, self.allowed(rule)?))).collect()
    }
}

/// The links from the start of a search to one of its finds, but for mere copies.
pub(super) fn path<'r, 's>(reached: &[Reached<'r, 's>], end: usize) -> Vec<&'r Rule<'s>> {
    let steps = std::iter::successors(reached[end].from, |&(_, before)| reached[before].from);
    let mut links: Vec<_> =
        steps.map(|step| step.0).filter(|it| it.reason != Reason::Copy).collect();
    links.reverse();
    links
}

//! The rules of a finished run, as a graph that can be solved again in one mode.

use rustc_hash::FxHashSet;

use crate::llvm::patterns::{
    Candidates, Constraint, Inference, Reason, TypeRule, TypeSet, TypeTable, TypeVar,
};

pub(super) struct Replay<'r, 's, 'w> {
    pub(super) inference: &'r Inference<'s, 'w>,
    pub(super) table: &'s TypeTable,
    pub(super) mode: usize,
    pub(super) rules: Vec<&'r TypeRule<'s>>,
    /// The rules on each variable.
    touching: Vec<Vec<&'r TypeRule<'s>>>,
}

/// A rule about one value, with the types that it allows.
#[derive(Clone, Copy)]
pub(super) struct Fact<'r, 's> {
    pub(super) rule: &'r TypeRule<'s>,
    pub(super) types: TypeSet,
}

/// A variable that a search has reached.
pub(super) struct Reached<'r, 's> {
    pub(super) var: TypeVar,
    /// The link that led here, and the index of the variable before it.
    from: Option<(&'r TypeRule<'s>, usize)>,
}

impl<'r, 's, 'w> Replay<'r, 's, 'w> {
    pub(super) fn new(
        inference: &'r Inference<'s, 'w>,
        rules: &'r [TypeRule<'s>],
        mode: usize,
    ) -> Self {
        let table = &inference.cx.table;
        // What a fragment's inner nodes were inferred to be depends on the legal types.
        let is_reliable = |rule: &&TypeRule<'s>| {
            rule.reason != Reason::Fragment
                || inference.arena.children(rule.node).is_empty()
                || inference.cx.target.knows_all_classes()
        };
        let rules: Vec<_> = rules.iter().filter(is_reliable).collect();
        let mut touching = vec![Vec::new(); inference.arena.var_count()];
        for &rule in &rules {
            touching[rule.first.index()].push(rule);
            if rule.second != rule.first {
                touching[rule.second.index()].push(rule);
            }
        }
        Replay { inference, table, mode, rules, touching }
    }

    /// Every type, legal or not. From there the order of the rules makes no difference.
    pub(super) fn anything(&self) -> TypeSet {
        self.table.all - self.table.any_wildcard
    }

    /// The types at the end, or just before the rule that left none.
    pub(super) fn solve(
        &self,
        start: Candidates,
        is_ignored: impl Fn(&TypeRule<'s>) -> bool,
    ) -> (Vec<Candidates>, Option<&'r TypeRule<'s>>) {
        let rules: Vec<_> = self.rules.iter().copied().filter(|rule| !is_ignored(rule)).collect();
        let mut types = vec![start; self.touching.len()];
        let conflict = self.table.solve_in_mode(&rules, self.mode, &mut types);
        (types, conflict)
    }

    /// The types that a rule about one value allows.
    pub(super) fn allowed(&self, rule: &TypeRule<'s>) -> Option<TypeSet> {
        let anything = Some(self.anything());
        match rule.constraint {
            Constraint::Is(types) => types[self.mode],
            constraint if constraint.is_unary() => {
                self.table.narrow(constraint, self.mode, (anything, anything)).ok()?.0
            }
            _ => None,
        }
    }

    pub(super) fn touching(&self, var: TypeVar) -> impl Iterator<Item = &'r TypeRule<'s>> {
        self.touching[var.index()].iter().copied()
    }

    /// The variables that can be reached over such links, the nearest first.
    pub(super) fn reach(
        &self,
        start: TypeVar,
        is_link: impl Fn(&TypeRule<'s>) -> bool,
    ) -> Vec<Reached<'r, 's>> {
        let mut reached = vec![Reached { var: start, from: None }];
        let mut seen = FxHashSet::from_iter([start]);
        let mut next = 0;
        while let Some(&Reached { var, .. }) = reached.get(next) {
            for link in self.touching(var).filter(|rule| is_link(rule)) {
                let other = if link.first == var { link.second } else { link.first };
                if seen.insert(other) {
                    reached.push(Reached { var: other, from: Some((link, next)) });
                }
            }
            next += 1;
        }
        reached
    }

    pub(super) fn equals(&self, var: TypeVar) -> Vec<Reached<'r, 's>> {
        self.reach(var, |rule| rule.constraint.is_equality())
    }

    pub(super) fn fact(&self, rule: &'r TypeRule<'s>) -> Option<Fact<'r, 's>> {
        Some(Fact { rule, types: self.allowed(rule)? })
    }

    /// The rules about one value that apply to a variable or its equals, the nearest first.
    pub(super) fn facts(&self, var: TypeVar) -> Vec<Fact<'r, 's>> {
        let rules = self.equals(var).into_iter().flat_map(|reached| self.touching(reached.var));
        rules.filter_map(|rule| self.fact(rule)).collect()
    }
}

/// The links from the start of a search to `reached[end]`, without those between copies.
pub(super) fn path<'r, 's>(reached: &[Reached<'r, 's>], end: usize) -> Vec<&'r TypeRule<'s>> {
    let steps = std::iter::successors(reached[end].from, |&(_, before)| reached[before].from);
    let mut links: Vec<_> =
        steps.map(|step| step.0).filter(|it| it.reason != Reason::Copy).collect();
    links.reverse();
    links
}

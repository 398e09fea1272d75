//! Applies rules until no type changes.

use records::wording::nearest;
use records::{Finding, Fix};
use smallvec::SmallVec;

use super::demand::{Demand, Incomparable};
use super::forest::{NodeId, Slot};
use super::inference::{Fallible, Inference, Stop};
use super::terms::{Leaf, Role};
use super::type_set::{Candidates, TypeSet};
use super::typing::{Reason, Rule};
use super::universe::Universe;
use super::words::suggestion;
use crate::Version;
use crate::llvm::patterns::PatternCode;

/// Trees that are solved together: the alternatives of a source, or a result.
pub(super) struct Trees<'s, 'w> {
    pub(super) roots: Vec<NodeId>,
    rules: Vec<Rule<'s>>,
    name_rules: Vec<Rule<'s>>,
    /// The first node of each name.
    names: SmallVec<[(&'w str, NodeId); 8]>,
    has_bitconvert: bool,
}

impl Universe {
    /// Solves rules over `types`, one entry a slot. Returns the first rule that would leave no type.
    pub(super) fn solve_in_mode<'r, 's>(
        &self,
        rules: &[&'r Rule<'s>],
        mode: usize,
        types: &mut [Candidates],
    ) -> Option<&'r Rule<'s>> {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &rule in rules {
                let (first, second) = (rule.first.index(), rule.second.index());
                let before = (types[first], types[second]);
                let Some(after) = self.satisfy(rule.demand, mode, before) else {
                    return Some(rule);
                };
                (types[second], types[first]) = (after.1, after.0);
                changed |= (types[first], types[second]) != before;
            }
        }
        None
    }
}

impl<'s, 'w> Inference<'s, 'w> {
    /// The names of a result take their types from its `source`.
    pub(super) fn trees(
        &mut self,
        roots: Vec<NodeId>,
        source: Option<&Trees<'s, 'w>>,
    ) -> Fallible<Trees<'s, 'w>> {
        let rules = self.tree_rules(&roots)?;
        let (mut names, mut name_rules) = (SmallVec::<[(&str, NodeId); 8]>::new(), Vec::new());
        let mut has_bitconvert = false;
        for id in roots.iter().flat_map(|&root| self.forest.walk(root)) {
            has_bitconvert |= self.term(id).is_some_and(|term| term.role == Role::Bitconvert);
            let Some(name) = self.forest[id].name else { continue };
            let mut tie = |demand, other| -> Fallible {
                let (slot, other) = (self.value(id)?, self.value(other)?);
                name_rules.push(Rule::between(demand, slot, other, id, Reason::Name));
                Ok(())
            };
            if let Some(source) = source {
                let Some(&(_, bound)) = source.names.iter().find(|bound| bound.0 == name) else {
                    return Err(self.unbound_name(id, name, source, roots[0]).into());
                };
                // A result that is just a register may reinterpret it as any type of its class.
                let is_class = |leaf| matches!(leaf, Leaf::Class | Leaf::RegisterOperand);
                if id != roots[0] || !self.leaf(id).is_some_and(|term| is_class(term.leaf)) {
                    tie(Demand::Follows, bound)?;
                }
            }
            match names.iter().find(|first| first.0 == name) {
                Some(&(_, first)) if first != id => tie(Demand::Same, first)?,
                Some(_) => {}
                None => names.push((name, id)),
            }
        }
        self.record_rules(&rules);
        self.record_rules(&name_rules);
        Ok(Trees { roots, rules, name_rules, names, has_bitconvert })
    }

    fn unbound_name(
        &self,
        id: NodeId,
        name: &str,
        source: &Trees<'s, 'w>,
        result: NodeId,
    ) -> Finding {
        let is_used = |name| self.forest.walk(result).any(|id| self.forest[id].name == Some(name));
        let unused: Vec<_> = source.names.iter().filter(|(name, _)| !is_used(*name)).collect();
        let message = match unused[..] {
            [(other, _)] => format!(
                "the source binds no `${name}`; it binds `${other}`, which the result never uses"
            ),
            _ => {
                let bound: Vec<_> = source.names.iter().map(|bound| bound.0).collect();
                format!("the source binds no `${name}`{}", suggestion("it binds", &bound))
            }
        };
        let mut finding = self.name_fault(PatternCode::UnboundPatternName, id, message);
        finding.fixes = match unused[..] {
            [&(other, _)] => Fix::respellings(name, [other]),
            _ => Fix::respellings(name, nearest(name, source.names.iter().map(|it| it.0))),
        };
        match unused[..] {
            [&(other, at)] => {
                finding.notes.push((self.token(at), format!("`${other}` is bound here")))
            }
            _ => finding
                .notes
                .extend(source.roots.first().map(|&root| (self.token(root), "the source".into()))),
        }
        finding
    }

    pub(super) fn solve(&mut self, trees: &mut Trees<'s, 'w>) -> Fallible {
        loop {
            let mut changed = self.sweep(&trees.rules)?;
            if trees.has_bitconvert && self.drop_idle_bitconverts(&mut trees.roots)? {
                trees.rules = self.tree_rules(&trees.roots)?;
                changed = true;
            }
            if !(self.sweep(&trees.name_rules)? | changed) {
                return Ok(());
            }
        }
    }

    fn sweep(&mut self, rules: &[Rule<'s>]) -> Fallible<bool> {
        rules.iter().try_fold(false, |changed, rule| Ok(self.apply(rule)? | changed))
    }

    /// Applies a rule once. Says whether that changed a type.
    pub(super) fn impose(&mut self, rule: Rule<'s>) -> Fallible<bool> {
        self.record_rules(&[rule]);
        self.apply(&rule)
    }

    pub(super) fn record_rules(&mut self, rules: &[Rule<'s>]) {
        if let Some(trace) = &mut self.trace {
            trace.extend_from_slice(rules);
        }
    }

    fn apply(&mut self, rule: &Rule<'s>) -> Fallible<bool> {
        let Rule { demand, first, second, .. } = *rule;
        let (universe, forest) = (&self.cx.universe, &mut self.forest);
        let mut changed = false;
        for mode in 0..universe.modes.len() {
            let before = (forest.types(first)[mode], forest.types(second)[mode]);
            let after = match universe.narrow(demand, mode, before) {
                Ok(after) => after,
                Err(Incomparable) if self.trace.is_some() => before,
                Err(Incomparable) => return Err(Stop::Conflict),
            };
            if after.0 != before.0 {
                forest.types_mut(first)[mode] = after.0;
                changed = true;
            }
            if first != second && after.1 != before.1 {
                forest.types_mut(second)[mode] = after.1;
                changed = true;
            }
        }
        // Failing in some modes only takes the pattern out of them.
        if !self.is_lenient && (forest.is_impossible(first) || forest.is_impossible(second)) {
            return Err(Stop::Conflict);
        }
        if let Demand::Holds(number) = demand
            && self.trace.is_none()
            && self.forest.is_settled(first)
        {
            self.check_range(number, first)?;
        }
        Ok(changed)
    }

    /// A constant may be read as signed or as unsigned.
    fn check_range(&self, number: i64, slot: Slot) -> Fallible {
        let unchecked_from = if self.cx.target.version() <= Version::Llvm19 { 32 } else { 64 };
        for (mode, set) in self.forest.types(slot).iter().enumerate() {
            let Some(shape) = set.and_then(TypeSet::only).map(|ty| &self.cx.universe.shapes[ty])
            else {
                continue;
            };
            if !(1..unchecked_from).contains(&shape.bits) {
                continue;
            }
            let (least, most) = (-1_i64 << (shape.bits - 1), !(-1_i64 << shape.bits));
            if !(least..=most).contains(&number) {
                let message = format!(
                    "{number} does not fit {}, its type here{}, which holds {least} to {most}",
                    shape.spelling,
                    self.mode_suffix(slot, mode),
                );
                let constant = self.forest.owner(slot);
                return Err(self.fault(PatternCode::ConstantOutOfRange, constant, message).into());
            }
        }
        Ok(())
    }

    /// A `bitconvert` to the type that its operand already has would never occur, so it is left out.
    fn drop_idle_bitconverts(&mut self, roots: &mut [NodeId]) -> Fallible<bool> {
        let mut changed = false;
        for root in roots {
            *root = self.without_idle_bitconverts(*root, &mut changed)?;
        }
        Ok(changed)
    }

    fn without_idle_bitconverts(&mut self, id: NodeId, changed: &mut bool) -> Fallible<NodeId> {
        let (node, forest) = (&self.forest[id], &self.forest);
        if let &[operand] = forest.children(id)
            && node.name.is_none()
            && self.term(id).is_some_and(|term| term.role == Role::Bitconvert)
            && let Some((to, from)) = forest.slots(id).zip(forest.slots(operand)).next()
            && forest.is_settled(to)
            && forest.types(to) == forest.types(from)
        {
            if let Some(fragment) = node.predicate
                && self.cx.target.version() > Version::Llvm16
            {
                let message = format!(
                    "this `bitconvert` from {0} to {0} is left out, and the predicate of `{1}` \
                     would be lost with it",
                    self.cx.types_in_words(forest.types(to)),
                    self.cx.records.record(fragment),
                );
                return Err(self.fault(PatternCode::LostPredicate, id, message).into());
            }
            *changed = true;
            return self.without_idle_bitconverts(operand, changed);
        }
        for index in 0..forest.children(id).len() {
            let child = self.without_idle_bitconverts(self.forest.children(id)[index], changed)?;
            self.forest.set_child(id, index, child);
        }
        Ok(id)
    }
}

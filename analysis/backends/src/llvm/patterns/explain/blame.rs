//! Finds the token at fault, and the rule that it contradicts.

use std::cmp::Reverse;

use records::{Place, RecordId};

use super::replay::{Replay, path};
use super::sentences::Fact;
use super::{Certainty, Explanation};
use crate::llvm::patterns::demand::Demand;
use crate::llvm::patterns::forest::{NodeId, Slot};
use crate::llvm::patterns::spot::{Field, Spot};
use crate::llvm::patterns::terms::Leaf;
use crate::llvm::patterns::type_set::{Candidates, TypeSet};
use crate::llvm::patterns::typing::{Reason, Rule};

/// Each suspect costs a run of the rules, and a slip in a class can fail thousands of patterns.
const MOST_SUSPECTS: usize = 32;

/// One thing that the author may have got wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Culprit<'w> {
    Cast(Spot),
    /// A leaf, or an operator without operands.
    Value(Spot),
    /// A value that was copied along with its name.
    Name(&'w str),
    /// What is passed to one operand of an instruction or intrinsic, or that operand itself.
    Operand(Slot, Reason),
    Operator(Spot),
    /// A class or type that recurs, as a template's argument does.
    Record(RecordId),
}

impl Culprit<'_> {
    /// The smaller change first, and of equals the later token.
    fn precedence(self) -> (u8, Reverse<Option<(Field, u32)>>) {
        let (rank, spot) = match self {
            Culprit::Cast(spot) => (0, Some(spot)),
            Culprit::Value(spot) => (1, Some(spot)),
            Culprit::Name(_) => (2, None),
            Culprit::Operand(..) => (3, None),
            Culprit::Operator(spot) => (4, Some(spot)),
            Culprit::Record(_) => (5, None),
        };
        (rank, Reverse(spot.map(|spot| (spot.field, spot.ordinal))))
    }
}

impl<'r, 's, 'w> Replay<'r, 's, 'w> {
    /// `None` if the pattern has types in this mode.
    pub(super) fn explain(&self) -> Option<Explanation> {
        if let Some(rule) = self.rules.iter().find(|rule| self.is_absent(rule)) {
            return Some(self.absent(rule));
        }
        let start = Some(self.anything());
        let (types, Some(clash)) = self.solve(start, |_| false) else {
            return self.explain_illegal();
        };
        let mut involved = None;
        for culprit in self.culprits_near(clash) {
            let (types, remaining) = self.solve(start, |rule| self.is_due_to(rule, culprit));
            if remaining.is_some() && involved.is_some() {
                continue;
            }
            match (self.case_against(culprit, &types), remaining) {
                (Some(found), None) => {
                    return Some(Explanation { certainty: Certainty::Sufficient, ..found });
                }
                (found, _) => involved = involved.or(found),
            }
        }
        involved.or_else(|| Some(self.unfit(clash, types[clash.first.index()]?)))
    }

    fn is_absent(&self, rule: &Rule<'s>) -> bool {
        matches!(
            rule.reason,
            Reason::Leaf | Reason::Cast(..) | Reason::Fragment | Reason::Operand(..)
        ) && self.allowed(rule).is_some_and(TypeSet::is_empty)
    }

    fn explain_illegal(&self) -> Option<Explanation> {
        let clash = self.solve(None, |_| false).1?;
        let (wanted, _) = self.solve(Some(self.anything()), |_| false);
        let is_illegal = |slot: &Slot| {
            wanted[slot.index()]
                .is_some_and(|set| self.universe.common(set, self.universe.legal).is_empty())
        };
        let near = self.reach(clash.first, |_| true).into_iter().map(|reached| reached.slot);
        let slot = [clash.first, clash.second].into_iter().chain(near).find(is_illegal);
        let slot = slot.unwrap_or(clash.first);
        Some(self.illegal(slot, wanted[slot.index()]?))
    }

    fn culprits_near(&self, clash: &Rule<'s>) -> Vec<Culprit<'w>> {
        let near = self.reach(clash.first, |_| true);
        let rules = near.iter().flat_map(|reached| self.touching(reached.slot));
        let mut culprits = Vec::new();
        for culprit in rules.flat_map(|rule| self.culprits(rule)) {
            if culprits.len() == MOST_SUSPECTS {
                break;
            } else if !culprits.contains(&culprit) {
                culprits.push(culprit);
            }
        }
        culprits.sort_by_key(|culprit| culprit.precedence());
        culprits
    }

    fn is_due_to(&self, rule: &Rule<'s>, culprit: Culprit<'w>) -> bool {
        self.culprits(rule).any(|other| other == culprit)
    }

    fn culprits(&self, rule: &Rule<'s>) -> impl Iterator<Item = Culprit<'w>> + use<'w> {
        let inference = self.inference;
        let node = &inference.forest[rule.node];
        let (spot, operand) = (node.written(), Some(Culprit::Operand(rule.first, rule.reason)));
        let is_input = inference.forest.slots(rule.node).all(|slot| slot != rule.first);
        let culprits = match rule.reason {
            Reason::Name | Reason::Root | Reason::Copy => [None; 3],
            Reason::Cast(spot, ty) => [Some(Culprit::Cast(spot)), Some(Culprit::Record(ty)), None],
            Reason::Operand(index, class) if spot.field == Field::Implied => {
                let instruction = inference.instruction(inference.record).ok();
                let name = instruction.map(|it| Culprit::Name(it.operands[index as usize].name));
                [name, operand, Some(Culprit::Record(class))]
            }
            _ if spot.field == Field::Implied => [operand, None, None],
            _ if let Some(ty) = self.named_type(rule) => [
                Some(Culprit::Value(inference.forest[ty].written())),
                Some(Culprit::Operator(spot)),
                None,
            ],
            Reason::Operand(_, class) => [
                operand.filter(|_| is_input),
                Some(Culprit::Operator(spot)),
                Some(Culprit::Record(class)),
            ],
            Reason::Intrinsic(_) if is_input => [operand, Some(Culprit::Operator(spot)), None],
            _ if inference.has_written_operands(rule.node) => {
                [Some(Culprit::Operator(spot)), None, None]
            }
            _ => {
                let record = node.via.map(|via| via.fragment).or(node.head.record());
                [
                    Some(Culprit::Value(spot)),
                    node.name.map(Culprit::Name),
                    record.map(Culprit::Record),
                ]
            }
        };
        culprits.into_iter().flatten()
    }

    /// The `i8` of `(sext_inreg $x, i8)`.
    fn named_type(&self, rule: &Rule<'s>) -> Option<NodeId> {
        let (inference, Demand::WiderThan(_)) = (self.inference, rule.demand) else { return None };
        let is_type = |&id: &NodeId| {
            inference.forest[id].name.is_none()
                && inference.leaf(id).is_some_and(|it| it.leaf == Leaf::Type)
        };
        inference.forest.children(rule.node).iter().copied().find(is_type)
    }

    /// `types` are what the other rules come to.
    fn case_against(&self, culprit: Culprit<'w>, types: &[Candidates]) -> Option<Explanation> {
        let is_own = |rule: &Rule<'s>| self.is_due_to(rule, culprit);
        let own = self.rules.iter().copied().filter(|rule| is_own(rule));
        let facts: Vec<_> =
            own.clone().filter_map(|rule| self.fact(rule)).take(MOST_SUSPECTS).collect();

        let contradictions = facts.iter().filter_map(|&fact| {
            let (other, links) = self.nearest_contradiction(fact, is_own)?;
            Some((fact, other, links))
        });
        // Of a name's uses, blame one in the pattern itself.
        let nearest = contradictions.min_by_key(|(fact, _, links)| {
            let is_implied = self.inference.forest[fact.rule.node].spot.field == Field::Implied;
            (is_implied, links.len(), self.vagueness(*fact))
        });
        if let Some((fact, other, links)) = nearest {
            return Some(self.contradiction(self.place(culprit, fact.rule), fact, other, &links));
        }

        let around = facts.iter().flat_map(|fact| {
            let rules =
                self.equals(fact.rule.first).into_iter().flat_map(|it| self.touching(it.slot));
            rules.map(|relation| (fact.rule, relation))
        });
        for (blamed, relation) in own.map(|rule| (rule, rule)).chain(around) {
            if relation.demand.is_about_one() || relation.demand.is_equality() {
                continue;
            }
            let sides = (
                self.side(relation.first, types, is_own)?,
                self.side(relation.second, types, is_own)?,
            );
            if self.clashes(relation, sides) {
                return Some(self.broken_relation(self.place(culprit, blamed), relation, sides));
            }
        }

        facts.into_iter().find_map(|fact| {
            let rest = self.types_of_equals(fact.rule.first, types);
            let place = || self.place(culprit, fact.rule);
            let is_outvoted = !rest.is_empty() && self.universe.common(fact.types, rest).is_empty();
            is_outvoted.then(|| self.outvoted(place(), fact, rest))
        })
    }

    pub(super) fn fact(&self, rule: &'r Rule<'s>) -> Option<Fact<'r, 's>> {
        Some(Fact { rule, types: self.allowed(rule)? })
    }

    fn nearest_contradiction(
        &self,
        fact: Fact<'r, 's>,
        is_own: impl Fn(&Rule<'s>) -> bool,
    ) -> Option<(Fact<'r, 's>, Vec<&'r Rule<'s>>)> {
        let equals = self.equals(fact.rule.first);
        let others = equals.iter().enumerate().flat_map(|(index, reached)| {
            let rules = self.touching(reached.slot).filter(|rule| !is_own(rule));
            rules.filter_map(move |rule| Some((self.fact(rule)?, index)))
        });
        others
            .filter(|&(other, _)| self.rules_out(fact, other) || self.rules_out(other, fact))
            .take(MOST_SUSPECTS)
            .map(|(other, index)| (other, path(&equals, index)))
            .min_by_key(|&(other, ref links)| {
                (links.len(), self.field(other) != self.field(fact), self.vagueness(other))
            })
    }

    fn rules_out(&self, fact: Fact<'r, 's>, other: Fact<'r, 's>) -> bool {
        self.clashes(fact.rule, (other.types, other.types))
    }

    fn clashes(&self, rule: &Rule<'s>, (first, second): (TypeSet, TypeSet)) -> bool {
        self.universe.satisfy(rule.demand, self.mode, (Some(first), Some(second))).is_none()
    }

    /// A value is best told by its exact type, and an operator by its rule, not by what the
    /// legal types made of that in a fragment.
    fn vagueness(&self, fact: Fact<'r, 's>) -> (bool, usize) {
        let is_operator = self.inference.has_written_operands(fact.rule.node);
        (is_operator && fact.rule.reason == Reason::Fragment, fact.types.len())
    }

    /// One side of a relation: what is said of it, or else what the other rules made of it.
    fn side(
        &self,
        slot: Slot,
        types: &[Candidates],
        is_own: impl Fn(&Rule<'s>) -> bool,
    ) -> Option<TypeSet> {
        let facts = self.facts(slot);
        if !facts.iter().any(|(rule, _)| is_own(rule)) {
            return types[slot.index()];
        }
        facts.into_iter().map(|(_, set)| set).reduce(|a, b| self.universe.common(a, b))
    }

    fn types_of_equals(&self, slot: Slot, types: &[Candidates]) -> TypeSet {
        let sets = self.equals(slot).into_iter().filter_map(|reached| types[reached.slot.index()]);
        sets.fold(self.anything(), |a, b| self.universe.common(a, b))
    }

    fn place(&self, culprit: Culprit<'w>, rule: &Rule<'s>) -> Place {
        let (inference, forest) = (self.inference, &self.inference.forest);
        match culprit {
            Culprit::Operand(slot, _) if forest[rule.node].spot.field != Field::Implied => {
                inference.token(forest.owner(slot))
            }
            Culprit::Value(_) if let Some(ty) = self.named_type(rule) => inference.token(ty),
            _ => self.token(rule),
        }
    }
}

//! Finds the token to blame, and the rule that it contradicts.

use std::cmp::Reverse;

use records::{Place, RecordId};

use super::replay::{Fact, Replay, path};
use super::{Certainty, Explanation};
use crate::llvm::patterns::{
    Candidates, Constraint, DagField, Leaf, NodeId, NodeSite, Reason, TypeRule, TypeSet, TypeVar,
};

/// Each culprit costs a run of the rules, and a mistake in a class can fail thousands of patterns.
const MAX_CULPRITS: usize = 32;

/// A part of the pattern that may be the mistake.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Culprit<'w> {
    Cast(NodeSite),
    /// A leaf, or an operator without operands.
    Value(NodeSite),
    /// A value that was copied along with its name.
    Name(&'w str),
    /// What is passed to one operand of an instruction or intrinsic, or that operand itself.
    Operand(TypeVar, Reason),
    Operator(NodeSite),
    /// A class or type that recurs, as a template's argument does.
    Record(RecordId),
}

impl Culprit<'_> {
    /// The smaller change first, and of equals the later token.
    fn precedence(self) -> (u8, Reverse<Option<(DagField, u32)>>) {
        let (rank, site) = match self {
            Culprit::Cast(site) => (0, Some(site)),
            Culprit::Value(site) => (1, Some(site)),
            Culprit::Name(_) => (2, None),
            Culprit::Operand(..) => (3, None),
            Culprit::Operator(site) => (4, Some(site)),
            Culprit::Record(_) => (5, None),
        };
        (rank, Reverse(site.map(|site| (site.field, site.ordinal))))
    }
}

impl<'r, 's, 'w> Replay<'r, 's, 'w> {
    /// `None` if the pattern has types in this mode.
    pub(super) fn explain(&self) -> Option<Explanation> {
        if let Some(rule) = self.rules.iter().find(|rule| self.is_absent(rule)) {
            return Some(self.absent(rule));
        }
        let start = Some(self.anything());
        let (types, Some(conflict)) = self.solve(start, |_| false) else {
            return self.explain_illegal();
        };
        let mut involved = None;
        for culprit in self.culprits_near(conflict) {
            let (types, remaining) = self.solve(start, |rule| self.is_due_to(rule, culprit));
            if remaining.is_some() && involved.is_some() {
                continue;
            }
            match (self.explain_culprit(culprit, &types), remaining) {
                (Some(found), None) => {
                    return Some(Explanation { certainty: Certainty::Sufficient, ..found });
                }
                (found, _) => involved = involved.or(found),
            }
        }
        involved.or_else(|| Some(self.unsatisfiable(conflict, types[conflict.first.index()]?)))
    }

    fn is_absent(&self, rule: &TypeRule<'s>) -> bool {
        use Reason::*;
        matches!(rule.reason, Leaf | Cast(..) | Fragment | Operand(..))
            && self.allowed(rule).is_some_and(TypeSet::is_empty)
    }

    fn explain_illegal(&self) -> Option<Explanation> {
        let conflict = self.solve(None, |_| false).1?;
        let (wanted, _) = self.solve(Some(self.anything()), |_| false);
        let lacks_legal = |set| self.table.common(set, self.table.legal).is_empty();
        let is_illegal = |var: &TypeVar| wanted[var.index()].is_some_and(lacks_legal);
        let near = self.reach(conflict.first, |_| true).into_iter().map(|reached| reached.var);
        let var = [conflict.first, conflict.second].into_iter().chain(near).find(is_illegal);
        let var = var.unwrap_or(conflict.first);
        Some(self.illegal(var, wanted[var.index()]?))
    }

    fn culprits_near(&self, conflict: &TypeRule<'s>) -> Vec<Culprit<'w>> {
        let near = self.reach(conflict.first, |_| true);
        let rules = near.iter().flat_map(|reached| self.touching(reached.var));
        let mut culprits = Vec::new();
        for culprit in rules.flat_map(|rule| self.culprits(rule)) {
            if culprits.len() == MAX_CULPRITS {
                break;
            } else if !culprits.contains(&culprit) {
                culprits.push(culprit);
            }
        }
        culprits.sort_by_key(|culprit| culprit.precedence());
        culprits
    }

    fn is_due_to(&self, rule: &TypeRule<'s>, culprit: Culprit<'w>) -> bool {
        self.culprits(rule).any(|other| other == culprit)
    }

    fn culprits(&self, rule: &TypeRule<'s>) -> impl Iterator<Item = Culprit<'w>> + use<'w> {
        let inference = self.inference;
        let node = &inference.arena[rule.node];
        let (site, operand) = (node.written(), Some(Culprit::Operand(rule.first, rule.reason)));
        let is_input = inference.arena.vars(rule.node).all(|var| var != rule.first);
        let operator = Some(Culprit::Operator(site));
        let culprits = match rule.reason {
            Reason::Name | Reason::Root | Reason::Copy => [None; 3],
            Reason::Cast(site, ty) => [Some(Culprit::Cast(site)), Some(Culprit::Record(ty)), None],
            Reason::Operand(index, class) if site.field == DagField::Implied => {
                let instruction = inference.instruction(inference.record).ok();
                let name = instruction.map(|it| Culprit::Name(it.operands[index as usize].name));
                [name, operand, Some(Culprit::Record(class))]
            }
            _ if site.field == DagField::Implied => [operand, None, None],
            _ if let Some(ty) = self.named_type(rule) => {
                [Some(Culprit::Value(inference.arena[ty].written())), operator, None]
            }
            Reason::Operand(_, class) => {
                [operand.filter(|_| is_input), operator, Some(Culprit::Record(class))]
            }
            Reason::Intrinsic(_) if is_input => [operand, operator, None],
            _ if inference.has_written_operands(rule.node) => [operator, None, None],
            _ => {
                let record = node.via.map(|via| via.fragment).or(node.head.record());
                let name = node.name.map(Culprit::Name);
                [Some(Culprit::Value(site)), name, record.map(Culprit::Record)]
            }
        };
        culprits.into_iter().flatten()
    }

    /// The `i8` of `(sext_inreg $x, i8)`.
    fn named_type(&self, rule: &TypeRule<'s>) -> Option<NodeId> {
        let Constraint::WiderThan(_) = rule.constraint else { return None };
        let mut operands = self.inference.arena.children(rule.node).iter().copied();
        operands.find(|&id| self.inference.is_bare(id, Leaf::Type))
    }

    /// `types` are the solution of the other rules.
    fn explain_culprit(&self, culprit: Culprit<'w>, types: &[Candidates]) -> Option<Explanation> {
        let is_own = |rule: &TypeRule<'s>| self.is_due_to(rule, culprit);
        let own = self.rules.iter().copied().filter(|rule| is_own(rule));
        let facts: Vec<_> =
            own.clone().filter_map(|rule| self.fact(rule)).take(MAX_CULPRITS).collect();

        let contradictions = facts.iter().filter_map(|&fact| {
            let (other, links) = self.nearest_contradiction(fact, is_own)?;
            Some((fact, other, links))
        });
        // Of a name's uses, blame one in the pattern itself.
        let nearest = contradictions.min_by_key(|(fact, _, links)| {
            let is_implied = self.inference.arena[fact.rule.node].is_implied();
            (is_implied, links.len(), self.vagueness(*fact))
        });
        if let Some((fact, other, links)) = nearest {
            return Some(self.contradiction(self.place(culprit, fact.rule), fact, other, &links));
        }

        let around = facts.iter().flat_map(|fact| {
            let rules =
                self.equals(fact.rule.first).into_iter().flat_map(|it| self.touching(it.var));
            rules.map(|relation| (fact.rule, relation))
        });
        for (blamed, relation) in own.map(|rule| (rule, rule)).chain(around) {
            if relation.constraint.is_unary() || relation.constraint.is_equality() {
                continue;
            }
            let side = |var| self.side(var, types, is_own);
            let sides = (side(relation.first)?, side(relation.second)?);
            if self.violates(relation, sides) {
                return Some(self.broken_relation(self.place(culprit, blamed), relation, sides));
            }
        }

        facts.into_iter().find_map(|fact| {
            let rest = self.types_of_equals(fact.rule.first, types);
            let place = || self.place(culprit, fact.rule);
            let is_excluded = !rest.is_empty() && self.table.common(fact.types, rest).is_empty();
            is_excluded.then(|| self.joint_contradiction(place(), fact, rest))
        })
    }

    fn nearest_contradiction(
        &self,
        fact: Fact<'r, 's>,
        is_own: impl Fn(&TypeRule<'s>) -> bool,
    ) -> Option<(Fact<'r, 's>, Vec<&'r TypeRule<'s>>)> {
        let equals = self.equals(fact.rule.first);
        let others = equals.iter().enumerate().flat_map(|(index, reached)| {
            let rules = self.touching(reached.var).filter(|rule| !is_own(rule));
            rules.filter_map(move |rule| Some((self.fact(rule)?, index)))
        });
        others
            .filter(|&(other, _)| self.rules_out(fact, other) || self.rules_out(other, fact))
            .take(MAX_CULPRITS)
            .map(|(other, index)| (other, path(&equals, index)))
            .min_by_key(|&(other, ref links)| {
                (links.len(), self.field(other) != self.field(fact), self.vagueness(other))
            })
    }

    fn rules_out(&self, fact: Fact<'r, 's>, other: Fact<'r, 's>) -> bool {
        self.violates(fact.rule, (other.types, other.types))
    }

    fn violates(&self, rule: &TypeRule<'s>, (first, second): (TypeSet, TypeSet)) -> bool {
        self.table.satisfy(rule.constraint, self.mode, (Some(first), Some(second))).is_none()
    }

    /// Lower is clearer in a message: few types, and an operator's own constraint rather than the
    /// legal types that a fragment inferred from it.
    fn vagueness(&self, fact: Fact<'r, 's>) -> (bool, usize) {
        let is_operator = self.inference.has_written_operands(fact.rule.node);
        (is_operator && fact.rule.reason == Reason::Fragment, fact.types.len())
    }

    /// One side of a relation: its facts if the culprit is among them, or else its solved types.
    fn side(
        &self,
        var: TypeVar,
        types: &[Candidates],
        is_own: impl Fn(&TypeRule<'s>) -> bool,
    ) -> Option<TypeSet> {
        let facts = self.facts(var);
        if !facts.iter().any(|fact| is_own(fact.rule)) {
            return types[var.index()];
        }
        facts.into_iter().map(|fact| fact.types).reduce(|a, b| self.table.common(a, b))
    }

    fn types_of_equals(&self, var: TypeVar, types: &[Candidates]) -> TypeSet {
        let sets = self.equals(var).into_iter().filter_map(|reached| types[reached.var.index()]);
        sets.fold(self.anything(), |a, b| self.table.common(a, b))
    }

    fn place(&self, culprit: Culprit<'w>, rule: &TypeRule<'s>) -> Place {
        let (inference, arena) = (self.inference, &self.inference.arena);
        match culprit {
            Culprit::Operand(var, _) if !arena[rule.node].is_implied() => {
                inference.token(arena.owner(var))
            }
            Culprit::Value(_) if let Some(ty) = self.named_type(rule) => inference.token(ty),
            _ => self.token(rule),
        }
    }
}

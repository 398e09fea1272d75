//! What each node demands of its own types and its operands', and whether it has the right operands.

use records::wording::count;
use records::{Finding, Place, Record, RecordId};

use super::demand::Demand;
use super::forest::{Head, NodeId, Slot};
use super::inference::{Fallible, Inference, MAX_NODES, Stop};
use super::operators::{Intrinsic, Profile, Requirement};
use super::spot::Spot;
use super::terms::{Leaf, Operator, Term};
use super::words::operands_expected;
use crate::llvm::patterns::PatternCode;

#[derive(Clone, Copy)]
pub(super) struct Rule<'s> {
    pub(super) demand: Demand<'s>,
    pub(super) first: Slot,
    /// The first again, for a demand on one value.
    pub(super) second: Slot,
    /// The node that makes the demand.
    pub(super) node: NodeId,
    pub(super) reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// The class or type of a leaf, or its being a constant.
    Leaf,
    Cast(Spot, RecordId),
    /// What was inferred for this node in its fragment.
    Fragment,
    /// An entry of the node's type profile.
    Constraint(u32),
    /// An entry of an intrinsic's results and parameters.
    Intrinsic(u32),
    /// An entry of an instruction's `outs` and `ins`, and the record of it or of its part.
    Operand(u32, RecordId),
    ImplicitResult,
    InsertSubregister,
    /// Two nodes have one name.
    Name,
    /// The result replaces the source, or is what a `set` assigns.
    Root,
    /// Two nodes stand for one piece of the text.
    Copy,
}

impl<'s> Rule<'s> {
    pub(super) fn on(demand: Demand<'s>, slot: Slot, node: NodeId, reason: Reason) -> Self {
        Rule { demand, first: slot, second: slot, node, reason }
    }

    pub(super) fn between(
        demand: Demand<'s>,
        first: Slot,
        second: Slot,
        node: NodeId,
        reason: Reason,
    ) -> Self {
        Rule { demand, first, second, node, reason }
    }
}

impl<'s, 'w> Inference<'s, 'w> {
    /// The rules of whole trees, in the order in which they take effect.
    pub(super) fn tree_rules(&mut self, roots: &[NodeId]) -> Fallible<Vec<Rule<'s>>> {
        let mut rules = Vec::with_capacity(32);
        let mut nodes = 0;
        for &root in roots {
            nodes += self.forest.walk(root).count();
            if nodes > MAX_NODES {
                return Err(self.too_large(self.forest[root].written()));
            }
            self.add_rules(root, &mut rules)?;
        }
        Ok(rules)
    }

    pub(super) fn leaf_rule(&self, id: NodeId) -> Fallible<Option<Rule<'s>>> {
        let node = &self.forest[id];
        let demand = match (node.head, self.leaf(id)) {
            (Head::Integer(number), _) => Some(Demand::Holds(number)),
            (_, Some(term)) if term.leaf == Leaf::Foreign => {
                return Err(self.foreign_leaf(id, term));
            }
            (_, Some(term)) => {
                self.require_registers(id, term)?;
                let bare = term.bare_types.as_ref().filter(|_| node.name.is_none());
                bare.or(term.types.as_ref()).map(|types| Demand::Is(types))
            }
            (_, None) => None,
        };
        let slot = self.value(id)?;
        Ok(demand.map(|demand| Rule::on(demand, slot, id, Reason::Leaf)))
    }

    fn add_rules(&mut self, id: NodeId, rules: &mut Vec<Rule<'s>>) -> Fallible {
        let Head::Apply(record) = self.forest[id].head else {
            rules.extend(self.leaf_rule(id)?);
            return Ok(());
        };
        let term = self.cx.term(record);
        let (record, given) = (term.record, self.forest.children(id).len());
        match &term.operator {
            Some(Operator::Node(profile)) => {
                return self.add_node_rules(id, record, profile, rules);
            }
            Some(Operator::Intrinsic(intrinsic)) => {
                return self.add_intrinsic_rules(id, record, intrinsic, rules);
            }
            Some(Operator::Instruction(signature)) => {
                self.add_instruction_rules(id, term, signature, rules)?;
            }
            Some(Operator::Complex) => {
                if let Some(complex) = term.complex.as_ref().filter(|complex| !complex.is_untyped) {
                    rules.push(Rule::on(
                        Demand::Is(&complex.types),
                        self.value(id)?,
                        id,
                        Reason::Leaf,
                    ));
                }
            }
            Some(Operator::Set | Operator::Implicit) if given != 1 => {
                let message = format!("`{record}` belongs at the top of an instruction's pattern");
                return Err(self.fault(PatternCode::InvalidSet, id, message).into());
            }
            Some(Operator::Fragment) if given != 1 => {
                let message = format!("`{record}` is a fragment, which a default cannot use");
                return Err(self.fault(PatternCode::InvalidPatternOperator, id, message).into());
            }
            _ if given != 1 => {
                let message = operands_expected(record, 1..=1, Vec::new(), given);
                return Err(self.fault(PatternCode::PatternOperandCount, id, message).into());
            }
            _ => {}
        }
        self.add_operand_rules(id, rules)
    }

    fn add_operand_rules(&mut self, id: NodeId, rules: &mut Vec<Rule<'s>>) -> Fallible {
        (0..self.forest.children(id).len())
            .try_for_each(|at| self.add_rules(self.forest.children(id)[at], rules))
    }

    fn add_node_rules(
        &mut self,
        id: NodeId,
        record: Record<'w>,
        profile: &'s Profile<'w>,
        rules: &mut Vec<Rule<'s>>,
    ) -> Fallible {
        let given = self.forest.children(id).len();
        if let Some(expected) = profile.operands.filter(|&expected| expected != given) {
            let message = operands_expected(record, expected..=expected, Vec::new(), given);
            let declared = profile.record.place().field("NumOperands");
            return Err(self.wrong_count(id, record, declared, message));
        }
        self.add_operand_rules(id, rules)?;

        for (index, constraint) in profile.constraints.iter().enumerate() {
            let slot_of = |value: i64| {
                let mut results = self.forest.slots(id);
                let value = usize::try_from(value).unwrap_or(usize::MAX);
                let Some(operand) = value.checked_sub(results.len()) else {
                    return results.nth(value).ok_or(Stop::Silent);
                };
                match self.forest.children(id).get(operand) {
                    Some(&child) => self.value(child),
                    None => Err(self.constraint_out_of_range(id, record, profile, index).into()),
                }
            };
            let (mut first, second) = (slot_of(constraint.value)?, slot_of(constraint.other)?);
            let demand = match &constraint.requirement {
                Requirement::NamesNarrower => {
                    let operand = self.forest.owner(std::mem::replace(&mut first, second));
                    let Some(Term { leaf: Leaf::Type, types: Some(types), .. }) =
                        self.leaf(operand)
                    else {
                        let message = format!(
                            "`{record}` needs the name of a type here, such as `i8`, not {}",
                            self.subject(operand)
                        );
                        let code = PatternCode::InvalidPatternLeaf;
                        return Err(self.fault(code, operand, message).into());
                    };
                    Demand::WiderThan(types)
                }
                requirement => requirement.demand(),
            };
            rules.push(Rule::between(demand, first, second, id, Reason::Constraint(index as u32)));
        }
        Ok(())
    }

    fn constraint_out_of_range(
        &self,
        id: NodeId,
        record: Record<'w>,
        profile: &Profile<'w>,
        index: usize,
    ) -> Finding {
        let (constraint, given) = (&profile.constraints[index], self.forest.children(id).len());
        let place = profile.record.place().field("Constraints").element(index);
        let values = 0..(profile.results + given) as i64;
        let value =
            if values.contains(&constraint.value) { constraint.other } else { constraint.value };
        if profile.operands.is_none() && value >= 0 {
            let least = value as usize + 1 - profile.results;
            let message = operands_expected(record, least..=usize::MAX, Vec::new(), given);
            let finding = self.fault(PatternCode::PatternOperandCount, id, message);
            return finding.with_note(place, format!("this constraint is about operand {least}"));
        }
        let message = format!(
            "this constraint is about value {value}, but the profile has only {} and {}, \
             numbered together from 0",
            count(profile.results, "result"),
            count(given, "operand"),
        );
        Finding::new(PatternCode::InvalidTypeConstraint, place, message)
    }

    fn add_intrinsic_rules(
        &mut self,
        id: NodeId,
        record: Record<'w>,
        intrinsic: &'s Intrinsic,
        rules: &mut Vec<Rule<'s>>,
    ) -> Fallible {
        let (expected, given) = (intrinsic.parameters.len(), self.forest.children(id).len());
        if expected != given {
            let message = operands_expected(record, expected..=expected, Vec::new(), given);
            return Err(self.wrong_count(id, record, record.place().field("ParamTypes"), message));
        }
        let rule = |index: usize, types: &'s _, slot| {
            Rule::on(Demand::Is(types), slot, id, Reason::Intrinsic(index as u32))
        };
        let results = intrinsic.results.iter().zip(self.forest.slots(id)).enumerate();
        rules.extend(results.map(|(index, (types, slot))| rule(index, &**types, slot)));
        for (index, types) in intrinsic.parameters.iter().enumerate() {
            let child = self.forest.children(id)[index];
            self.add_rules(child, rules)?;
            rules.push(rule(intrinsic.results.len() + index, types, self.value(child)?));
        }
        Ok(())
    }

    pub(super) fn wrong_count(
        &mut self,
        id: NodeId,
        record: Record<'w>,
        declared: Place,
        message: String,
    ) -> Stop {
        self.suspect(record, declared.clone());
        let finding = self.fault(PatternCode::PatternOperandCount, id, message);
        finding.with_note(declared, format!("the operands of `{record}`")).into()
    }

    pub(super) fn require_registers(&self, id: NodeId, term: &Term<'w>) -> Fallible {
        let Some(class) = term.hollow_class else { return Ok(()) };
        let message = format!("`{class}` holds no real register, but a pattern needs one of it");
        let finding = Finding::new(
            PatternCode::InvalidPatternLeaf,
            class.place().field("MemberList"),
            message,
        );
        Err(finding.with_note(self.token(id), "it is needed here").into())
    }

    fn foreign_leaf(&self, id: NodeId, term: &Term<'w>) -> Stop {
        let record = term.record;
        let message = match term.operator {
            Some(Operator::Instruction(_) | Operator::Intrinsic(_) | Operator::Transform) => {
                format!("`{record}` is {}, so it must head a dag, as in `({record})`", term.kind())
            }
            _ => format!(
                "`{record}` cannot stand for a value; expected a register class, a type, a \
                 register, an operand or a node"
            ),
        };
        self.fault(PatternCode::InvalidPatternLeaf, id, message).into()
    }

    /// The result that a node passes to its parent.
    pub(super) fn value(&self, id: NodeId) -> Fallible<Slot> {
        self.forest.slots(id).next().ok_or_else(|| {
            let message = format!("{} has no result, so it cannot be an operand", self.subject(id));
            self.fault(PatternCode::VoidOperand, id, message).into()
        })
    }
}

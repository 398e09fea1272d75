//! Generates the type constraints of each node, and checks the number of its operands.

use records::wording::count;
use records::{Finding, Place};

use super::PatternCode::*;
use super::arena::MAX_NODES;
use super::operators::{Intrinsic, Profile, Requirement};
use super::{
    Constraint, Fallible, Head, InferError, Inference, Leaf, NodeId, Operator, Reason, Term,
    TypeRule, TypeVar,
};
use crate::td;

impl<'s, 'w> Inference<'s, 'w> {
    /// The rules of whole trees, in the order in which they take effect.
    pub(super) fn tree_rules(&mut self, roots: &[NodeId]) -> Fallible<Vec<TypeRule<'s>>> {
        self.generated = Vec::with_capacity(32);
        let mut node_count = 0;
        for &root in roots {
            node_count += self.arena.walk(root).count();
            if node_count > MAX_NODES {
                return Err(self.too_large(self.arena[root].written()));
            }
            self.add_rules(root)?;
        }
        Ok(std::mem::take(&mut self.generated))
    }

    pub(super) fn leaf_rule(&self, id: NodeId) -> Fallible<Option<TypeRule<'s>>> {
        let node = &self.arena[id];
        let constraint = match (node.head, self.leaf(id)) {
            (Head::Integer(number), _) => Some(Constraint::Holds(number)),
            (_, Some(term)) if term.leaf == Leaf::Invalid => {
                return Err(self.invalid_leaf(id, term));
            }
            (_, Some(term)) => {
                self.require_registers(id, term)?;
                let bare = term.bare_types.as_ref().filter(|_| node.name.is_none());
                bare.or(term.types.as_ref()).map(|types| Constraint::Is(types))
            }
            (_, None) => None,
        };
        let var = self.value(id)?;
        Ok(constraint.map(|constraint| constraint.on(var, id, Reason::Leaf)))
    }

    fn add_rules(&mut self, id: NodeId) -> Fallible {
        let Head::Apply(record) = self.arena[id].head else {
            self.generated.extend(self.leaf_rule(id)?);
            return Ok(());
        };
        let term = self.cx.term(record);
        let (record, given) = (term.record, self.arena.children(id).len());
        match &term.operator {
            Some(Operator::Node(it)) => return self.add_node_rules(id, it),
            Some(Operator::Intrinsic(it)) => {
                return self.add_intrinsic_rules(id, it);
            }
            Some(Operator::Instruction(it)) => self.add_instruction_rules(id, term, it)?,
            Some(Operator::Complex) => {
                if let Some(complex) = term.complex.as_ref().filter(|complex| !complex.is_untyped) {
                    let var = self.value(id)?;
                    self.generated.push(Constraint::Is(&complex.types).on(var, id, Reason::Leaf));
                }
            }
            Some(Operator::Set | Operator::Implicit) if given != 1 => {
                let message = format!("`{record}` belongs at the top of an instruction's pattern");
                return self.fail(InvalidSet, id, message);
            }
            Some(Operator::Fragment) if given != 1 => {
                let message = format!("`{record}` is a fragment, which a default cannot use");
                return self.fail(InvalidPatternOperator, id, message);
            }
            _ if given != 1 => {
                return self.fail(PatternOperandCount, id, self.count_message(id, 1..=1, &[]));
            }
            _ => {}
        }
        self.add_operand_rules(id)
    }

    fn add_operand_rules(&mut self, id: NodeId) -> Fallible {
        (0..self.arena.children(id).len())
            .try_for_each(|at| self.add_rules(self.arena.children(id)[at]))
    }

    fn add_node_rules(&mut self, id: NodeId, profile: &'s Profile<'w>) -> Fallible {
        if let Some(expected) = profile.operands.filter(|&it| it != self.arena.children(id).len()) {
            let message = self.count_message(id, expected..=expected, &[]);
            let declared = profile.record.place().field(td::SDTypeProfile::NumOperands);
            return Err(self.wrong_count(id, declared, message));
        }
        self.add_operand_rules(id)?;

        for (index, entry) in profile.constraints.iter().enumerate() {
            let var_of = |value: i64| {
                let mut results = self.arena.vars(id);
                let value = usize::try_from(value).unwrap_or(usize::MAX);
                let Some(operand) = value.checked_sub(results.len()) else {
                    return results.nth(value).ok_or(InferError::Inherited);
                };
                match self.arena.children(id).get(operand) {
                    Some(&child) => self.value(child),
                    None => Err(self.constraint_out_of_range(id, profile, index).into()),
                }
            };
            let (mut first, second) = (var_of(entry.value)?, var_of(entry.other)?);
            let constraint = match &entry.requirement {
                Requirement::NamesNarrower => {
                    let operand = self.arena.owner(std::mem::replace(&mut first, second));
                    let Some(Term { leaf: Leaf::Type, types: Some(types), .. }) =
                        self.leaf(operand)
                    else {
                        let message = format!(
                            "`{}` needs the name of a type here, such as `i8`, not {}",
                            self.head_text(id),
                            self.subject(operand)
                        );
                        return self.fail(InvalidPatternLeaf, operand, message);
                    };
                    Constraint::WiderThan(types)
                }
                requirement => requirement.constraint(),
            };
            let reason = Reason::Profile(index as u32);
            self.generated.push(constraint.between([first, second], id, reason));
        }
        Ok(())
    }

    fn constraint_out_of_range(&self, id: NodeId, profile: &Profile<'w>, index: usize) -> Finding {
        let (entry, given) = (&profile.constraints[index], self.arena.children(id).len());
        let place = profile.record.place().field(td::SDTypeProfile::Constraints).element(index);
        let values = 0..(profile.results + given) as i64;
        let value = if values.contains(&entry.value) { entry.other } else { entry.value };
        if profile.operands.is_none() && value >= 0 {
            let least = value as usize + 1 - profile.results;
            let message = self.count_message(id, least..=usize::MAX, &[]);
            let finding = self.error(PatternOperandCount, id, message);
            return finding.with_note(place, format!("this constraint is about operand {least}"));
        }
        let message = format!(
            "this constraint is about value {value}, but the profile has only {} and {}, \
             numbered together from 0",
            count(profile.results, "result"),
            count(given, "operand"),
        );
        Finding::new(InvalidTypeConstraint, place, message)
    }

    fn add_intrinsic_rules(&mut self, id: NodeId, intrinsic: &'s Intrinsic<'w>) -> Fallible {
        let expected = intrinsic.parameters.len();
        if expected != self.arena.children(id).len() {
            let message = self.count_message(id, expected..=expected, &[]);
            let declared = intrinsic.record.place().field(td::Intrinsic::ParamTypes);
            return Err(self.wrong_count(id, declared, message));
        }
        let rule = |index: usize, types: &'s _, var| {
            Constraint::Is(types).on(var, id, Reason::Intrinsic(index as u32))
        };
        let results = intrinsic.results.iter().zip(self.arena.vars(id)).enumerate();
        self.generated.extend(results.map(|(index, (types, var))| rule(index, &**types, var)));
        for (index, types) in intrinsic.parameters.iter().enumerate() {
            let child = self.arena.children(id)[index];
            self.add_rules(child)?;
            self.generated.push(rule(intrinsic.results.len() + index, types, self.value(child)?));
        }
        Ok(())
    }

    /// `list` is where the node's operator declares its operands.
    pub(super) fn wrong_count(&mut self, id: NodeId, list: Place, message: String) -> InferError {
        if let Some(operator) = self.term(id) {
            self.add_cause(operator.record, list.clone());
        }
        let note = format!("the operands of `{}`", self.head_text(id));
        self.error(PatternOperandCount, id, message).with_note(list, note).into()
    }

    pub(super) fn require_registers(&self, id: NodeId, term: &Term<'w>) -> Fallible {
        let Some(class) = term.artificial_class else { return Ok(()) };
        let message = format!("`{class}` holds no real register, but a pattern needs one of it");
        let members = class.place().field(td::RegisterClass::MemberList);
        let finding = Finding::new(InvalidPatternLeaf, members, message);
        Err(finding.with_note(self.token(id), "it is needed here").into())
    }

    fn invalid_leaf(&self, id: NodeId, term: &Term<'w>) -> InferError {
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
        self.error(InvalidPatternLeaf, id, message).into()
    }

    /// The result that a node passes to its parent.
    pub(super) fn value(&self, id: NodeId) -> Fallible<TypeVar> {
        self.arena.vars(id).next().ok_or_else(|| {
            let message = format!("{} has no result, so it cannot be an operand", self.subject(id));
            self.error(VoidOperand, id, message).into()
        })
    }
}

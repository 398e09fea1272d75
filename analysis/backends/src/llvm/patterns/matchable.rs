//! What a pattern with types must still get right to become a matcher.

use records::Finding;
use smallvec::SmallVec;

use super::forest::{Head, NodeId};
use super::inference::{Fallible, Inference};
use super::operators::{Effects, Signature};
use super::terms::{Leaf, Operator, Role, Term};
use super::type_set::TypeSet;
use super::typing::{Reason, Rule};
use crate::llvm::patterns::PatternCode;

impl<'s, 'w> Inference<'s, 'w> {
    /// Every value has a type in some mode. The reference drops other trees in silence.
    pub(super) fn is_possible(&self, root: NodeId) -> bool {
        let is_possible =
            |slot| self.forest.types(slot)[0].is_some() && !self.forest.is_impossible(slot);
        self.forest.slots_under(root).all(is_possible)
    }

    /// The modes in which every value of both trees has a type.
    pub(super) fn modes_of(&self, source: NodeId, result: NodeId) -> impl Iterator<Item = usize> {
        (0..self.cx.universe.modes.len()).filter(move |&mode| {
            let mut slots = self.forest.slots_under(source).chain(self.forest.slots_under(result));
            slots.all(|slot| self.forest.types(slot)[mode].is_some_and(|set| !set.is_empty()))
        })
    }

    /// Constants are moved to the right of a commutative node before selection.
    pub(super) fn misplaced_constant(&self, source: NodeId) -> Option<Finding> {
        let is_constant = |&id: &NodeId| {
            matches!(self.forest[id].head, Head::Integer(_))
                || self
                    .term(id)
                    .is_some_and(|it| matches!(it.role, Role::Immediate | Role::ConstantVector))
        };
        self.forest.walk(source).find_map(|id| {
            let is_commutative = match self.operator(id)? {
                Operator::Node(profile) => profile.is_commutative,
                Operator::Intrinsic(intrinsic) => intrinsic.is_commutative,
                _ => false,
            };
            let (last, others) = self.forest.children(id).split_last()?;
            let &constant = others.iter().find(|it| is_commutative && is_constant(it) && !is_constant(last))?;
            let message = format!(
                "this pattern never matches: `{}` is commutative, so a constant is always its last operand",
                self.head_text(id)
            );
            Some(self.fault(PatternCode::PatternNeverMatches, constant, message))
        })
    }

    /// Each name of the result is bound by this alternative, and each that it binds is of use.
    pub(super) fn check_names(&self, source: NodeId, result: NodeId) -> Fallible {
        let named = |root| -> SmallVec<[(&str, NodeId); 8]> {
            self.forest.walk(root).filter_map(|id| Some((self.forest[id].name?, id))).collect()
        };
        let (bound, used) = (named(source), named(result));
        let uses =
            |list: &[(&str, NodeId)], name| list.iter().filter(|it| it.0 == name).take(2).count();
        if let Some(&(name, id)) = used.iter().find(|it| uses(&bound, it.0) == 0) {
            let message = format!("an alternative of the source binds no `${name}`");
            let mut finding = self.name_fault(PatternCode::UnboundPatternName, id, message);
            finding.notes.extend(self.forest.walk(source).find_map(|id| self.expansion_note(id)));
            return Err(finding.into());
        }
        // A name that recurs in the source asks for equal values.
        if let Some(&(name, id)) =
            bound.iter().find(|it| uses(&bound, it.0) + uses(&used, it.0) == 1)
        {
            let message = format!(
                "the result never uses `${name}`; use it, or match the value without a name, as `srcvalue` does"
            );
            let finding = self.name_fault(PatternCode::UnusedPatternName, id, message);
            return Err(finding.with_note(self.token(result), "the result").into());
        }
        Ok(())
    }

    pub(super) fn check_root(&mut self, source: NodeId) -> Fallible {
        let Some(Term { complex: Some(complex), record, .. }) = self.term(source) else {
            return Ok(());
        };
        if complex.has_roots {
            return Ok(());
        }
        let message = format!(
            "`{record}` is the whole source here, so it must list the nodes that it can match"
        );
        let roots = record.place().field("RootNodes");
        self.suspect(*record, roots.clone());
        let finding = self.fault(PatternCode::ComplexPatternWithoutRoots, source, message);
        Err(finding.with_note(roots, "list them here, as in `[add, frameindex]`").into())
    }

    pub(super) fn effects(&self, source: NodeId) -> Effects {
        let effects = |id| match (self.operator(id), self.leaf(id)) {
            (Some(Operator::Node(profile)), _) => Some(profile.effects),
            (Some(Operator::Intrinsic(intrinsic)), _) => Some(intrinsic.effects),
            (_, leaf) => Some(leaf?.complex.as_ref()?.effects),
        };
        self.forest.walk(source).filter_map(effects).fold(Effects::default(), |all, one| all | one)
    }

    /// Whether each leaf is something that a matcher can test for.
    pub(super) fn check_leaves(&self, id: NodeId, seen: &mut SmallVec<[&'w str; 8]>) -> Fallible {
        let name = self.forest[id].name;
        if name.is_some_and(|name| seen.contains(&name)) {
            return Ok(());
        }
        seen.extend(name);
        if let Some(Operator::Complex) = self.operator(id) {
            return Ok(());
        }
        let Some(term) = self.leaf(id) else {
            return self
                .forest
                .children(id)
                .iter()
                .try_for_each(|&child| self.check_leaves(child, seen));
        };
        let (record, mut code) = (term.record, PatternCode::InvalidPatternLeaf);
        let message = match (term.leaf, term.role) {
            (Leaf::Complex, _) if name.is_none() => {
                code = PatternCode::MissingPatternName;
                format!(
                    "`{record}` needs a `$name`; write `({record})` if the result has no use for it"
                )
            }
            (Leaf::Operand, _) => format!(
                "`{record}` is a plain `Operand`, which matches nothing; use a node such as `imm`, \
                 or make it an `ImmLeaf` too"
            ),
            (_, Role::Parameter) => {
                "`node` stands only for an operand of a fragment; use a register class or a type"
                    .into()
            }
            (_, Role::NoRegister) => {
                format!("`{record}` belongs in a result, and cannot be matched")
            }
            _ => return Ok(()),
        };
        Err(self.fault(code, id, message).into())
    }

    /// How many machine operands a part of the result comes to.
    pub(super) fn check_emitted(&self, id: NodeId) -> Fallible<usize> {
        let Some(term) = self.term(id).filter(|_| self.forest[id].name.is_none()) else {
            return Ok(self.parts_filled(id));
        };
        match self.operator(id) {
            None => Ok(usize::from(
                term.role == Role::NoRegister
                    || matches!(
                        term.leaf,
                        Leaf::Register
                            | Leaf::Class
                            | Leaf::RegisterOperand
                            | Leaf::SubregisterIndex
                    ),
            )),
            Some(Operator::Instruction(signature)) => {
                self.check_operands_emitted(id, term, signature).map(|()| 1)
            }
            Some(Operator::Transform) => self
                .forest
                .children(id)
                .iter()
                .try_fold(1, |one, &child| self.check_emitted(child).map(|_| one)),
            Some(_) => Err(self.stands_for_nothing(id).into()),
        }
    }

    fn check_operands_emitted(
        &self,
        id: NodeId,
        term: &Term<'w>,
        signature: &Signature,
    ) -> Fallible {
        let instruction = self.instruction(term.record)?;
        let mut children = self.forest.children(id).iter().copied().peekable();
        let mut empty = None;
        for operand in
            self.inputs(instruction, signature)?.map(|index| &instruction.operands[index])
        {
            if children.peek().is_none() && self.cx.term(operand.record.id()).has_default {
                continue;
            }
            let mut filled = 0;
            while filled < operand.slot_count() {
                let Some(child) = children.next() else {
                    return empty
                        .map_or(Ok(()), |empty| Err(self.stands_for_nothing(empty).into()));
                };
                match self.check_emitted(child)? {
                    0 => empty = empty.or(Some(child)),
                    parts => filled += parts,
                }
            }
        }
        children
            .filter(|_| instruction.is_variadic)
            .try_for_each(|child| self.check_emitted(child).map(drop))
    }

    fn stands_for_nothing(&self, id: NodeId) -> Finding {
        let spelling = self.spelling(id);
        if self.forest[id].name.is_some() {
            let message =
                format!("{spelling} yields no operands, but the instruction needs one here");
            return self.fault(PatternCode::PatternOperandCount, id, message);
        }
        if self.has_written_operands(id) {
            let message =
                format!("{spelling} can only be matched; a result is built from instructions");
            return self.fault(PatternCode::InvalidPatternOperator, id, message);
        }
        let message = format!(
            "{spelling} has no value in a result unless it has the `$name` of something matched"
        );
        self.fault(PatternCode::MissingPatternName, id, message)
    }

    /// To leave out needless type tests, the matcher starts from the legal types and gives each
    /// node its own in turn. A type that no register class holds can then meet a contradiction.
    pub(super) fn check_legality(&mut self, source: NodeId, modes: &[usize]) -> Fallible {
        let universe = &self.cx.universe;
        let usual = universe.legal | universe.any_wildcard | universe.other;
        let unusual = |slot, mode: usize| {
            self.forest.types(slot)[mode].is_some_and(|set| !(set - usual).is_empty())
        };
        let slots = || self.forest.slots_under(source);
        let Some(&mode) = modes.first() else { return Ok(()) };
        let Some(culprit) = slots().find(|&slot| unusual(slot, mode)) else { return Ok(()) };

        let rules = self.tree_rules(&[source])?;
        let rules: Vec<_> = rules.iter().filter(|rule| !self.is_about_a_register(rule)).collect();
        let fails_in = |&mode: &usize| {
            let mut types = vec![None; self.forest.slot_count()];
            universe.solve_in_mode(&rules, mode, &mut types).is_some()
                || self.forest.slots_under(source).any(|slot| {
                    let own = self.forest.types(slot)[mode];
                    std::mem::replace(&mut types[slot.index()], own) != own
                        && universe.solve_in_mode(&rules, mode, &mut types).is_some()
                })
        };
        if !modes.iter().all(fails_in) || !self.cx.target.knows_all_classes() {
            return Ok(());
        }
        let id = self.forest.owner(culprit);
        let message = format!(
            "{} is {}, but no register class holds that type, so it cannot be matched",
            self.subject(id),
            universe.set_in_words(self.forest.types(culprit)[mode].unwrap_or(TypeSet::EMPTY)),
        );
        Err(self.fault(PatternCode::IllegalType, id, message).into())
    }

    /// The matcher does not take such a type on trust.
    fn is_about_a_register(&self, rule: &Rule<'s>) -> bool {
        let is_named = self.forest[rule.node].name.is_some();
        rule.reason == Reason::Leaf
            && self.term(rule.node).is_some_and(|term| match term.leaf {
                Leaf::Class | Leaf::Type => is_named,
                Leaf::RegisterOperand | Leaf::ClassByMode | Leaf::Register | Leaf::Complex => true,
                _ => false,
            })
    }
}

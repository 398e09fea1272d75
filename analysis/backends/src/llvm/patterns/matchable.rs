//! The checks that a typed pattern must pass to become a matcher.

use records::Finding;
use smallvec::SmallVec;

use super::PatternCode::*;
use super::arena::Named;
use super::operators::Signature;
use super::{
    Builtin, Constraint, Effects, Fallible, Head, Inference, Leaf, NodeId, Operator, Reason, Term,
    TypeRule,
};
use crate::td;

impl<'s, 'w> Inference<'s, 'w> {
    /// Every value has a type in some mode. `llvm-tblgen` silently drops other trees.
    pub(super) fn is_possible(&self, root: NodeId) -> bool {
        let is_possible =
            |var| self.arena.types(var)[0].is_some() && !self.arena.is_impossible(var);
        self.arena.vars_under(root).all(is_possible)
    }

    /// The modes in which every value of both trees has a type.
    pub(super) fn modes_of(&self, source: NodeId, result: NodeId) -> impl Iterator<Item = usize> {
        (0..self.cx.table.modes.len()).filter(move |&mode| {
            let has_type =
                |var| matches!(&self.arena.types(var)[mode], Some(set) if !set.is_empty());
            [source, result].iter().all(|&root| self.arena.vars_under(root).all(has_type))
        })
    }

    /// Constants are moved to the right of a commutative node before selection.
    pub(super) fn misplaced_constant(&self, source: NodeId) -> Option<Finding> {
        self.arena.walk(source).filter(|&id| self.is_commutative(id)).find_map(|id| {
            let (&last, others) = self.arena.children(id).split_last()?;
            let constant = others.iter().copied().find(|&it| self.is_constant(it));
            let constant = constant.filter(|_| !self.is_constant(last))?;
            let message = format!(
                "this pattern never matches: `{}` is commutative, so a constant is always its \
                 last operand",
                self.head_text(id)
            );
            Some(self.error(PatternNeverMatches, constant, message))
        })
    }

    /// Whether the matcher also tries a node with its first two operands swapped.
    pub(super) fn can_commute(&self, id: NodeId) -> bool {
        let [first, second, rest @ ..] = self.arena.children(id) else { return false };
        let is_register = |&it| self.leaf(it).is_some_and(|term| term.leaf == Leaf::Register);
        let moves_constant =
            rest.is_empty() && self.is_constant(*second) && !self.is_constant(*first);
        self.is_commutative(id) && !moves_constant && !is_register(first) && !is_register(second)
    }

    fn is_commutative(&self, id: NodeId) -> bool {
        self.operator(id).is_some_and(Operator::is_commutative)
    }

    fn is_constant(&self, id: NodeId) -> bool {
        matches!(self.arena[id].head, Head::Integer(_))
            || matches!(self.builtin(id), Builtin::Immediate | Builtin::ConstantVector)
    }

    /// Each name of the result is bound by this alternative, and each that it binds is used.
    pub(super) fn check_names(&self, source: NodeId, result: NodeId) -> Fallible {
        let named = |root| -> Named<'w> {
            self.arena.walk(root).filter_map(|id| Some((self.arena[id].name?, id))).collect()
        };
        let (bound, used) = (named(source), named(result));
        let uses =
            |list: &[(&str, NodeId)], name| list.iter().filter(|it| it.0 == name).take(2).count();
        if let Some(&(name, id)) = used.iter().find(|it| uses(&bound, it.0) == 0) {
            let message = format!("an alternative of the source binds no `${name}`");
            let mut finding = self.name_error(UnboundPatternName, id, message);
            finding.notes.extend(self.arena.walk(source).find_map(|id| self.expansion_note(id)));
            return Err(finding.into());
        }
        // A name that recurs in the source asks for equal values.
        if let Some(&(name, id)) =
            bound.iter().find(|it| uses(&bound, it.0) + uses(&used, it.0) == 1)
        {
            let message = format!(
                "the result never uses `${name}`; use it, or match the value without a name, as \
                 `srcvalue` does"
            );
            let finding = self.name_error(UnusedPatternName, id, message);
            return Err(finding.with_note(self.token(result), "the result").into());
        }
        Ok(())
    }

    pub(super) fn check_root(&mut self, source: NodeId) -> Fallible {
        let lacks_roots = |it: &&Term<'w>| it.complex.as_ref().is_some_and(|it| !it.has_roots);
        let Some(Term { record, .. }) = self.term(source).filter(lacks_roots) else {
            return Ok(());
        };
        let message = format!(
            "`{record}` is the whole source here, so it must list the nodes that it can match"
        );
        let roots = record.place().field(td::ComplexPattern::RootNodes);
        self.add_cause(*record, roots.clone());
        let finding = self.error(ComplexPatternWithoutRoots, source, message);
        Err(finding.with_note(roots, "list them here, as in `[add, frameindex]`").into())
    }

    pub(super) fn effects(&self, source: NodeId) -> Effects {
        let effects = |id| match (self.operator(id), self.leaf(id)) {
            (Some(Operator::Node(profile)), _) => Some(profile.effects),
            (Some(Operator::Intrinsic(intrinsic)), _) => Some(intrinsic.effects),
            (_, leaf) => Some(leaf?.complex.as_ref()?.effects),
        };
        self.arena.walk(source).filter_map(effects).fold(Effects::default(), |all, one| all | one)
    }

    /// Whether each leaf is something that a matcher can test for.
    pub(super) fn check_leaves(&self, id: NodeId, seen: &mut SmallVec<[&'w str; 8]>) -> Fallible {
        let name = self.arena[id].name;
        if name.is_some_and(|name| seen.contains(&name)) {
            return Ok(());
        }
        seen.extend(name);
        if let Some(Operator::Complex) = self.operator(id) {
            return Ok(());
        }
        let Some(term) = self.leaf(id) else {
            return self.arena.children(id).iter().try_for_each(|&it| self.check_leaves(it, seen));
        };
        let (record, mut code) = (term.record, InvalidPatternLeaf);
        let message = match (term.leaf, term.builtin) {
            (Leaf::Complex, _) if name.is_none() => {
                code = MissingPatternName;
                format!(
                    "`{record}` needs a `$name`; write `({record})` if the result has no use for it"
                )
            }
            (Leaf::Operand, _) => format!(
                "`{record}` is a plain `Operand`, which matches nothing; use a node such as `imm`, \
                 or make it an `ImmLeaf` too"
            ),
            (_, Builtin::Parameter) => {
                "`node` stands only for an operand of a fragment; use a register class or a type"
                    .into()
            }
            (_, Builtin::NoRegister) => {
                format!("`{record}` belongs in a result, and cannot be matched")
            }
            _ => return Ok(()),
        };
        self.fail(code, id, message)
    }

    /// How many machine operands a part of the result comes to.
    pub(super) fn check_emitted(&self, id: NodeId) -> Fallible<usize> {
        let Some(term) = self.term(id).filter(|_| self.arena[id].name.is_none()) else {
            return Ok(self.parts_filled(id));
        };
        match self.operator(id) {
            None => Ok(match term.leaf {
                Leaf::Register | Leaf::Class | Leaf::RegisterOperand | Leaf::SubregisterIndex => 1,
                _ => usize::from(term.builtin == Builtin::NoRegister),
            }),
            Some(Operator::Instruction(signature)) => {
                self.check_inputs_emitted(id, term, signature).map(|()| 1)
            }
            Some(Operator::Transform) => {
                let mut operands = self.arena.children(id).iter();
                operands.try_for_each(|&it| self.check_emitted(it).map(drop)).map(|()| 1)
            }
            Some(_) => Err(self.emits_nothing(id).into()),
        }
    }

    fn check_inputs_emitted(&self, id: NodeId, term: &Term<'w>, signature: &Signature) -> Fallible {
        let instruction = self.instruction(term.record)?;
        let mut children = self.arena.children(id).iter().copied().peekable();
        let mut empty = None;
        for index in self.inputs(instruction, signature)? {
            let operand = &instruction.operands[index];
            if children.peek().is_none() && self.cx.term(operand.record.id()).has_default {
                continue;
            }
            let mut filled = 0;
            while filled < operand.slot_count() {
                let Some(child) = children.next() else {
                    return empty.map_or(Ok(()), |it| Err(self.emits_nothing(it).into()));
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

    fn emits_nothing(&self, id: NodeId) -> Finding {
        let spelling = self.spelling(id);
        if self.arena[id].name.is_some() {
            let message =
                format!("{spelling} yields no operands, but the instruction needs one here");
            return self.error(PatternOperandCount, id, message);
        }
        if self.has_written_operands(id) {
            let message =
                format!("{spelling} can only be matched; a result is built from instructions");
            return self.error(InvalidPatternOperator, id, message);
        }
        let message = format!(
            "{spelling} has no value in a result unless it has the `$name` of something matched"
        );
        self.error(MissingPatternName, id, message)
    }

    /// To leave out needless type tests, the matcher starts from the legal types and gives each
    /// node its own in turn. A type that no register class holds can then meet a contradiction,
    /// and so can a pointer that must be wider or narrower than another value.
    pub(super) fn check_legality(&mut self, source: NodeId, modes: &[usize]) -> Fallible {
        let table = self.cx.table;
        let usual = table.legal | table.any_wildcard | table.other;
        let Some(&mode) = modes.first() else { return Ok(()) };
        let (mut unusual, mut pointers) = (None, SmallVec::<[_; 4]>::new());
        for var in self.arena.vars_under(source) {
            let Some(types) = &self.arena.types(var)[mode] else { continue };
            if unusual.is_none() && !(*types - usual).is_empty() {
                unusual = Some(var);
            }
            if types.overlaps(table.any_wildcard) {
                pointers.push(var);
            }
        }
        if unusual.is_none() && pointers.is_empty() {
            return Ok(());
        }

        let rules = self.tree_rules(&[source])?;
        let rules: Vec<_> = rules.iter().filter(|rule| !self.is_about_a_register(rule)).collect();
        let is_width =
            |it: Constraint<'_>| matches!(it, Constraint::Narrower | Constraint::WiderThan(_));
        let widths = || rules.iter().filter(|rule| is_width(rule.constraint));
        let is_resized = |var| widths().any(|rule| rule.first == var || rule.second == var);
        let pointer = || pointers.into_iter().find(|&it| is_resized(it));
        let Some(culprit) = unusual.or_else(pointer) else { return Ok(()) };
        let fails_in = |&mode: &usize| {
            let mut types = vec![None; self.arena.var_count()];
            table.solve_in_mode(&rules, mode, &mut types).is_some()
                || self.arena.vars_under(source).any(|var| {
                    let own = self.arena.types(var)[mode];
                    std::mem::replace(&mut types[var.index()], own) != own
                        && table.solve_in_mode(&rules, mode, &mut types).is_some()
                })
        };
        if !modes.iter().all(fails_in) || !self.cx.target.knows_all_classes() {
            return Ok(());
        }
        let id = self.arena.owner(culprit);
        let problem = match unusual {
            Some(_) => "no register class holds that type",
            None => "no register class holds an integer of the width that it needs here",
        };
        let message = format!(
            "{} is {}, but {problem}, so it cannot be matched",
            self.subject(id),
            table.display_set(self.arena.types(culprit)[mode].unwrap_or_default()),
        );
        self.fail(IllegalType, id, message)
    }

    /// The matcher tests such a type, and does not infer from it.
    fn is_about_a_register(&self, rule: &TypeRule<'s>) -> bool {
        let is_named = self.arena[rule.node].name.is_some();
        rule.reason == Reason::Leaf
            && self.term(rule.node).is_some_and(|term| match term.leaf {
                Leaf::Class | Leaf::Type => is_named,
                Leaf::RegisterOperand | Leaf::ClassByMode | Leaf::Register | Leaf::Complex => true,
                _ => false,
            })
    }
}

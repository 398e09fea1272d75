//! Applies rules until no type changes.

use std::mem::replace;

use records::wording::nearest;
use records::{Finding, Fix};

use super::PatternCode::*;
use super::arena::{Named, node_named};
use super::display::name_hint;
use super::narrow::Incomparable;
use super::{
    Builtin, Constraint, Fallible, InferError, Inference, Leaf, NodeId, Reason, TypeRule, TypeSet,
    TypeVar,
};
use crate::release;

/// Trees that are solved together: the alternatives of a source, or a result.
pub(super) struct Trees<'s, 'w> {
    pub(super) roots: Vec<NodeId>,
    rules: Vec<TypeRule<'s>>,
    name_rules: Vec<TypeRule<'s>>,
    /// The first node of each name.
    names: Named<'w>,
    has_bitconvert: bool,
}

impl<'s, 'w> Inference<'s, 'w> {
    /// The names of a result take their types from its `source`.
    pub(super) fn trees(
        &mut self,
        roots: Vec<NodeId>,
        source: Option<&Trees<'s, 'w>>,
    ) -> Fallible<Trees<'s, 'w>> {
        let rules = self.tree_rules(&roots)?;
        let (mut names, mut name_rules) = (Named::new(), Vec::with_capacity(8));
        let mut has_bitconvert = false;
        for id in roots.iter().flat_map(|&root| self.arena.walk(root)) {
            has_bitconvert |= self.builtin(id) == Builtin::Bitconvert;
            let Some(name) = self.arena[id].name else { continue };
            let mut tie = |constraint: Constraint<'s>, other| -> Fallible {
                let vars = [self.value(id)?, self.value(other)?];
                name_rules.push(constraint.between(vars, id, Reason::Name));
                Ok(())
            };
            if let Some(source) = source {
                let Some(bound) = node_named(&source.names, name) else {
                    return Err(self.unbound_name(id, source, roots[0]).into());
                };
                // A result that is just a register may reinterpret it as any type of its class.
                let is_class = |leaf| matches!(leaf, Leaf::Class | Leaf::RegisterOperand);
                if id != roots[0] || !self.leaf(id).is_some_and(|term| is_class(term.leaf)) {
                    tie(Constraint::Follows, bound)?;
                }
            }
            match node_named(&names, name) {
                Some(first) if first != id => tie(Constraint::Same, first)?,
                Some(_) => {}
                None => names.push((name, id)),
            }
        }
        self.record_rules(&rules);
        self.record_rules(&name_rules);
        Ok(Trees { roots, rules, name_rules, names, has_bitconvert })
    }

    fn unbound_name(&self, id: NodeId, source: &Trees<'s, 'w>, result: NodeId) -> Finding {
        let name = self.arena[id].name.unwrap_or_default();
        let is_used = |name| self.arena.walk(result).any(|id| self.arena[id].name == Some(name));
        let unused: Vec<_> = source.names.iter().filter(|(name, _)| !is_used(*name)).collect();
        let error = |message| self.name_error(UnboundPatternName, id, message);
        if let [&(other, at)] = unused[..] {
            let message = format!(
                "the source binds no `${name}`; it binds `${other}`, which the result never uses"
            );
            let finding = error(message).with_fixes(Fix::renames(name, [other]));
            return finding.with_note(self.token(at), format!("`${other}` is bound here"));
        }
        let bound: Vec<_> = source.names.iter().map(|bound| bound.0).collect();
        let message = format!("the source binds no `${name}`{}", name_hint("it binds", &bound));
        let mut finding = error(message).with_fixes(Fix::renames(name, nearest(name, bound)));
        finding.notes.extend(source.roots.first().map(|&it| (self.token(it), "the source".into())));
        finding
    }

    /// Solves trees that no other tree constrains. Returns their roots, which may have changed.
    pub(super) fn solve_alone(&mut self, roots: Vec<NodeId>) -> Fallible<Vec<NodeId>> {
        let mut trees = self.trees(roots, None)?;
        self.solve(&mut trees)?;
        Ok(trees.roots)
    }

    pub(super) fn solve(&mut self, trees: &mut Trees<'s, 'w>) -> Fallible {
        loop {
            let mut changed = self.sweep(&mut trees.rules)?;
            if trees.has_bitconvert && self.drop_trivial_bitconverts(&mut trees.roots)? {
                trees.rules = self.tree_rules(&trees.roots)?;
                changed = true;
            }
            if !(self.sweep(&mut trees.name_rules)? | changed) {
                return Ok(());
            }
        }
    }

    fn sweep(&mut self, rules: &mut [TypeRule<'s>]) -> Fallible<bool> {
        let mut changed = false;
        for rule in rules {
            if self.arena.has_changed([rule.first, rule.second], rule.applied_at) {
                rule.applied_at = self.arena.time();
                changed |= self.apply(rule)?;
            }
        }
        Ok(changed)
    }

    /// Applies a rule once. Returns whether that changed a type.
    pub(super) fn impose(&mut self, rule: TypeRule<'s>) -> Fallible<bool> {
        self.record_rules(&[rule]);
        self.apply(&rule)
    }

    pub(super) fn record_rules(&mut self, rules: &[TypeRule<'s>]) {
        if let Some(trace) = &mut self.trace {
            trace.extend_from_slice(rules);
        }
    }

    fn apply(&mut self, rule: &TypeRule<'s>) -> Fallible<bool> {
        let TypeRule { constraint, first, second, .. } = *rule;
        let (table, arena) = (self.cx.table, &mut self.arena);
        let mut changed = false;
        for mode in 0..table.modes.len() {
            let mut merge = |into, from| arena.merge(into, from, mode, table);
            // The commonest work in place, as a set of types is large.
            changed |= match constraint {
                Constraint::Follows => merge(first, second),
                Constraint::Same => merge(first, second) | merge(second, first),
                Constraint::Is(types) => {
                    arena.update(first, mode, |it| table.merge_into(it, &types[mode]))
                }
                _ => {
                    let before = (arena.types(first)[mode], arena.types(second)[mode]);
                    let after = match table.narrow(constraint, mode, before) {
                        Ok(after) => after,
                        Err(Incomparable) if self.trace.is_some() => continue,
                        Err(Incomparable) => return Err(InferError::Conflict),
                    };
                    let mut set =
                        |var, types| arena.update(var, mode, |it| replace(it, types) != types);
                    set(first, after.0) | (first != second && set(second, after.1))
                }
            };
        }
        // Failing in some modes only takes the pattern out of them.
        if !self.is_lenient && (arena.is_impossible(first) || arena.is_impossible(second)) {
            return Err(InferError::Conflict);
        }
        if let Constraint::Holds(number) = constraint
            && self.trace.is_none()
            && self.arena.is_resolved(first)
        {
            self.check_range(number, first)?;
        }
        Ok(changed)
    }

    /// A constant may be read as signed or as unsigned.
    fn check_range(&self, number: i64, var: TypeVar) -> Fallible {
        let checks_wide = self.cx.target.release().has(release::CHECKS_CONSTANTS_UP_TO_63_BITS);
        let unchecked_from = if checks_wide { 64 } else { 32 };
        for (mode, set) in self.arena.types(var).iter().enumerate() {
            let Some(ty) = set.and_then(TypeSet::only) else { continue };
            let info = &self.cx.table.info[ty];
            if !(1..unchecked_from).contains(&info.bits) {
                continue;
            }
            let (least, most) = (-1_i64 << (info.bits - 1), !(-1_i64 << info.bits));
            if !(least..=most).contains(&number) {
                let message = format!(
                    "{number} does not fit {}, its type here{}, which holds {least} to {most}",
                    info.spelling,
                    self.mode_suffix(var, mode),
                );
                return self.fail(ConstantOutOfRange, self.arena.owner(var), message);
            }
        }
        Ok(())
    }

    /// A `bitconvert` to its operand's own type would never occur, so it is left out.
    fn drop_trivial_bitconverts(&mut self, roots: &mut [NodeId]) -> Fallible<bool> {
        let mut changed = false;
        for root in roots {
            *root = self.skip_trivial_bitconverts(*root, &mut changed)?;
        }
        Ok(changed)
    }

    fn skip_trivial_bitconverts(&mut self, id: NodeId, changed: &mut bool) -> Fallible<NodeId> {
        let (node, arena) = (&self.arena[id], &self.arena);
        if let &[operand] = arena.children(id)
            && node.name.is_none()
            && self.builtin(id) == Builtin::Bitconvert
            && let Some((to, from)) = arena.vars(id).zip(arena.vars(operand)).next()
            && arena.is_resolved(to)
            && arena.types(to) == arena.types(from)
        {
            if let Some(&fragment) = arena.predicates(id).last()
                && self.cx.target.release().has(release::REJECTS_PREDICATE_ON_TRIVIAL_BITCONVERT)
            {
                let message = format!(
                    "this `bitconvert` from {0} to {0} is left out, and the predicate of `{1}` \
                     would be lost with it",
                    self.cx.display_types(arena.types(to)),
                    self.cx.records.record(fragment),
                );
                return self.fail(LostPredicate, id, message);
            }
            *changed = true;
            return self.skip_trivial_bitconverts(operand, changed);
        }
        for index in 0..arena.children(id).len() {
            let child = self.skip_trivial_bitconverts(self.arena.children(id)[index], changed)?;
            self.arena.set_child(id, index, child);
        }
        Ok(id)
    }
}

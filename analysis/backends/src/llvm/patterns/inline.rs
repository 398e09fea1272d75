//! Replaces each use of a fragment with its alternatives.

use records::Record;
use smallvec::{SmallVec, smallvec};

use super::demand::Demand;
use super::forest::{Head, Node, NodeId, Use};
use super::fragments::Fragment;
use super::inference::{Fallible, Inference, MAX_DEPTH, MAX_NODES};
use super::terms::{Operator, Role};
use super::typing::{Reason, Rule};
use super::words::operands_expected;
use crate::llvm::patterns::PatternCode;

pub(super) type Alternatives = SmallVec<[NodeId; 2]>;

impl<'s, 'w> Inference<'s, 'w> {
    /// Leaves the tree itself as it is. Its leaves are shared with the alternatives, and so are
    /// their types.
    pub(super) fn inline(&mut self, root: NodeId) -> Fallible<Alternatives> {
        self.inline_at(root, 0)
    }

    pub(super) fn inline_result(&mut self, root: NodeId) -> Fallible<NodeId> {
        if let [only] = self.inline(root)?[..] {
            return Ok(only);
        }
        let alternatives = |id: NodeId| {
            let fragment = self.fragment(self.forest[id].head.record()?).ok()?;
            (fragment.roots.len() != 1).then_some((id, fragment.roots.len()))
        };
        let (id, count) = self.forest.walk(root).find_map(alternatives).unwrap_or((root, 0));
        let message =
            format!("{} has {count} alternatives, but a result must be one tree", self.subject(id));
        Err(self.fault(PatternCode::SeveralResultTrees, id, message).into())
    }

    fn inline_at(&mut self, id: NodeId, depth: usize) -> Fallible<Alternatives> {
        let Head::Apply(record) = self.forest[id].head else { return Ok(smallvec![id]) };
        self.check_size(id, depth)?;
        let term = self.cx.term(record);
        if let Some(Operator::Fragment) = term.operator {
            return self.inline_use(id, term.record, depth);
        }
        let arity = self.forest.children(id).len();
        if arity == 0 {
            return Ok(smallvec![id]);
        }

        let choices = (0..arity).map(|at| self.inline_at(self.forest.children(id)[at], depth + 1));
        let choices = choices.collect::<Fallible<SmallVec<[Alternatives; 4]>>>()?;
        let combinations = choices.iter().map(SmallVec::len).fold(1, usize::saturating_mul);
        let mut alternatives = Alternatives::new();
        for combination in 0..combinations {
            self.check_size(id, depth)?;
            // The last operand varies fastest.
            let mut rest = combination;
            let mut children: SmallVec<[NodeId; 8]> = smallvec![id; arity];
            for (child, choice) in children.iter_mut().zip(&choices).rev() {
                *child = choice[rest % choice.len()];
                rest /= choice.len();
            }
            alternatives.push(self.copy(id, &children));
        }
        Ok(alternatives)
    }

    fn inline_use(
        &mut self,
        id: NodeId,
        record: Record<'w>,
        depth: usize,
    ) -> Fallible<Alternatives> {
        let (fragment, node) = (self.fragment(record.id())?, self.forest[id]);
        let (expected, given) = (fragment.parameters.len(), self.forest.children(id).len());
        if expected != given {
            let names = fragment.parameters.iter().map(|name| format!("`${name}`")).collect();
            let message = operands_expected(record, expected..=expected, names, given);
            let list = record.place().field("Operands");
            self.suspect(record, list.clone());
            let finding = self.fault(PatternCode::PatternOperandCount, id, message);
            return Err(finding.with_note(list, format!("the operands of `{record}`")).into());
        }

        let via = node.via.unwrap_or(Use { fragment: record.id(), spot: node.spot, is_root: true });
        let mut alternatives = Alternatives::new();
        for &body in &fragment.roots {
            let root = self.instantiate(fragment, body, id, via)?;
            let own = fragment.has_predicate.then_some(record.id());
            let copied = &mut self.forest[root];
            copied.name = node.name;
            copied.predicate = node.predicate.or(own).or(copied.predicate);
            for (inner, outer) in self.forest.slots(root).zip(self.forest.slots(id)) {
                self.impose(Rule::between(Demand::Follows, inner, outer, root, Reason::Copy))?;
            }
            alternatives.extend(self.inline_at(root, depth + 1)?);
        }
        Ok(alternatives)
    }

    /// Copies a node of a fragment's body, with the operands of `call` in place of the parameters.
    /// A parameter's own type is lost, as in the reference: only its neighbours remember a cast.
    fn instantiate(
        &mut self,
        fragment: &'s Fragment<'w>,
        id: NodeId,
        call: NodeId,
        via: Use,
    ) -> Fallible<NodeId> {
        let (cx, body) = (self.cx, &fragment.body);
        self.check_size(call, 0)?;
        let mut children = SmallVec::<[NodeId; 8]>::new();
        for &child in body.children(id) {
            let Node { head, name, .. } = body[child];
            let is_parameter = match head {
                Head::Leaf(record) => cx.term(record).role == Role::Parameter,
                head => head == Head::Unset,
            };
            let position = || fragment.parameters.iter().position(|&other| Some(other) == name);
            children.push(match is_parameter.then(position).flatten() {
                Some(position) => self.forest.children(call)[position],
                None => self.instantiate(fragment, child, call, Use { is_root: false, ..via })?,
            });
        }
        let node = Node { via: Some(via), ..body[id] };
        let copy = self.forest.push(node, &children, body.slots(id).len());
        for (slot, original) in self.forest.slots(copy).zip(body.slots(id)) {
            let types = body.types(original);
            if types[0].is_some() {
                self.forest.types_mut(slot).copy_from_slice(types);
                self.record_rules(&[Rule::on(Demand::Is(types), slot, copy, Reason::Fragment)]);
            }
        }
        Ok(copy)
    }

    /// A node with the types that it has so far, over other operands.
    pub(super) fn copy(&mut self, id: NodeId, children: &[NodeId]) -> NodeId {
        let copy = self.forest.push(self.forest[id], children, self.forest.slots(id).len());
        for (slot, original) in self.forest.slots(copy).zip(self.forest.slots(id)) {
            self.forest.copy_types(original, slot);
            self.record_rules(&[Rule::between(
                Demand::Follows,
                slot,
                original,
                copy,
                Reason::Copy,
            )]);
        }
        copy
    }

    pub(super) fn copy_tree(&mut self, id: NodeId) -> NodeId {
        let children: SmallVec<[NodeId; 4]> = (0..self.forest.children(id).len())
            .map(|at| self.copy_tree(self.forest.children(id)[at]))
            .collect();
        self.copy(id, &children)
    }

    fn check_size(&self, id: NodeId, depth: usize) -> Fallible {
        if depth > MAX_DEPTH || self.forest.size() > MAX_NODES {
            return Err(self.too_large(self.forest[id].written()));
        }
        Ok(())
    }
}

//! Replaces each use of a fragment with its alternatives.

use records::Record;
use smallvec::{SmallVec, smallvec};

use super::arena::{FragmentUse, MAX_DEPTH, MAX_NODES};
use super::fragments::Fragment;
use super::{
    Builtin, Constraint, Fallible, Head, Inference, Node, NodeId, Operator, PatternCode, Reason,
};
use crate::td;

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
            let fragment = self.fragment(self.arena[id].head.record()?).ok()?;
            (fragment.roots.len() != 1).then_some((id, fragment.roots.len()))
        };
        let (id, count) = self.arena.walk(root).find_map(alternatives).unwrap_or((root, 0));
        let message =
            format!("{} has {count} alternatives, but a result must be one tree", self.subject(id));
        self.fail(PatternCode::SeveralResultTrees, id, message)
    }

    fn inline_at(&mut self, id: NodeId, depth: usize) -> Fallible<Alternatives> {
        let Head::Apply(record) = self.arena[id].head else { return Ok(smallvec![id]) };
        self.check_size(id, depth)?;
        let term = self.cx.term(record);
        if let Some(Operator::Fragment) = term.operator {
            return self.inline_use(id, term.record, depth);
        }
        let arity = self.arena.children(id).len();
        if arity == 0 {
            return Ok(smallvec![id]);
        }

        let choices = (0..arity).map(|at| self.inline_at(self.arena.children(id)[at], depth + 1));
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

    fn inline_use(&mut self, id: NodeId, used: Record<'w>, depth: usize) -> Fallible<Alternatives> {
        let (fragment, node) = (self.fragment(used.id())?, self.arena[id]);
        let expected = fragment.parameters.len();
        if expected != self.arena.children(id).len() {
            let names: Vec<_> = fragment.parameters.iter().map(|it| format!("`${it}`")).collect();
            let message = self.count_message(id, expected..=expected, &names);
            let list = used.place().field(td::PatFrags::Operands);
            return Err(self.wrong_count(id, list, message));
        }

        let this_use = FragmentUse { fragment: used.id(), site: node.site, is_root: true };
        let via = node.via.unwrap_or(this_use);
        let mut alternatives = Alternatives::new();
        for &body in &fragment.roots {
            let root = self.instantiate(fragment, body, id, via)?;
            let mut predicates = SmallVec::<[_; 8]>::from_slice(self.arena.predicates(root));
            predicates.extend(fragment.has_predicate.then_some(used.id()));
            predicates.extend_from_slice(self.arena.predicates(id));
            self.arena.set_predicates(root, &predicates);
            self.arena[root].name = node.name;
            for (inner, outer) in self.arena.vars(root).zip(self.arena.vars(id)) {
                self.impose(Constraint::Follows.between([inner, outer], root, Reason::Copy))?;
            }
            alternatives.extend(self.inline_at(root, depth + 1)?);
        }
        Ok(alternatives)
    }

    /// Copies a node of a fragment's body, with the operands of `call` in place of the parameters.
    /// A parameter's own type is lost, as in `llvm-tblgen`: its cast acts only on its neighbours.
    fn instantiate(
        &mut self,
        fragment: &'s Fragment<'w>,
        id: NodeId,
        call: NodeId,
        via: FragmentUse,
    ) -> Fallible<NodeId> {
        let (body, inside) = (&fragment.body, FragmentUse { is_root: false, ..via });
        self.check_size(call, 0)?;
        let mut children = SmallVec::<[NodeId; 8]>::new();
        for &child in body.children(id) {
            let Node { head, name, .. } = body[child];
            let position = || fragment.parameters.iter().position(|&other| Some(other) == name);
            children.push(match self.is_parameter(head).then(position).flatten() {
                Some(position) => self.arena.children(call)[position],
                None => self.instantiate(fragment, child, call, inside)?,
            });
        }
        let node = Node { via: Some(via), ..body[id] };
        let copy = self.arena.push(node, &children, body.vars(id).len());
        self.arena.set_predicates(copy, body.predicates(id));
        for (var, original) in self.arena.vars(copy).zip(body.vars(id)) {
            let types = body.types(original);
            if types[0].is_some() {
                self.arena.types_mut(var).copy_from_slice(types);
                self.record_rules(&[Constraint::Is(types).on(var, copy, Reason::Fragment)]);
            }
        }
        Ok(copy)
    }

    /// A node with the types that it has so far, over other operands.
    fn copy(&mut self, id: NodeId, children: &[NodeId]) -> NodeId {
        let copy = self.arena.push(self.arena[id], children, self.arena.vars(id).len());
        for (var, original) in self.arena.vars(copy).zip(self.arena.vars(id)) {
            self.arena.copy_types(original, var);
            self.record_rules(&[Constraint::Follows.between([var, original], copy, Reason::Copy)]);
        }
        copy
    }

    pub(super) fn copy_tree(&mut self, id: NodeId) -> NodeId {
        let children: SmallVec<[NodeId; 4]> = (0..self.arena.children(id).len())
            .map(|at| self.copy_tree(self.arena.children(id)[at]))
            .collect();
        self.copy(id, &children)
    }

    /// Whether a node with this head stands for an operand of the fragment that it is in.
    pub(super) fn is_parameter(&self, head: Head) -> bool {
        match head {
            Head::Leaf(record) => self.cx.term(record).builtin == Builtin::Parameter,
            _ => head == Head::Unset,
        }
    }

    fn check_size(&self, id: NodeId, depth: usize) -> Fallible {
        if depth > MAX_DEPTH || self.arena.size() > MAX_NODES {
            return Err(self.too_large(self.arena[id].written()));
        }
        Ok(())
    }
}

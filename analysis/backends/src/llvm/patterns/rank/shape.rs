//! What a source tests, as far as it tells whether two patterns can match the same code.

use records::{Record, RecordId};
use smallvec::{SmallVec, smallvec};

use crate::llvm::patterns::arena::NodeArena;
use crate::llvm::patterns::{Builtin, Head, Leaf, NodeId, Operator, Selection, Term, TypeSet};
use crate::td;

/// What the matcher dispatches on. Several `SDNode`s may share an opcode.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Opcode<'w> {
    Node(&'w str),
    Intrinsic(RecordId),
}

pub(super) type Opcodes<'w> = SmallVec<[Opcode<'w>; 1]>;

const CONSTANT: Opcode<'_> = Opcode::Node("ISD::Constant");

pub(super) struct Shape<'w> {
    test: Test<'w>,
    /// Of its first result, if just one is possible.
    pub(super) ty: Option<usize>,
    predicates: SmallVec<[RecordId; 2]>,
    /// A constant stays the last operand.
    can_commute: bool,
    pub(super) operands: Vec<Shape<'w>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Test<'w> {
    /// A register, or whatever a `ComplexPattern` accepts.
    Any,
    Opcode(Opcode<'w>),
    Integer(i64),
    /// A condition, the name of a type, or a constant vector.
    Leaf(RecordId),
}

impl<'w> Selection<'_, 'w> {
    /// Those that a source can match, if this is its root.
    pub(super) fn opcodes(&self, head: Head) -> Opcodes<'w> {
        let of_node = |node: Record<'w>| node.get(td::SDNode::Opcode).map(Opcode::Node);
        match head.record().map(|id| self.term(id)) {
            None => smallvec![CONSTANT],
            Some(Term { record, complex: Some(_), .. }) => {
                record.records(td::ComplexPattern::RootNodes).filter_map(of_node).collect()
            }
            Some(Term { record, operator: Some(Operator::Intrinsic(_)), .. }) => {
                smallvec![Opcode::Intrinsic(record.id())]
            }
            Some(Term { builtin: Builtin::ConstantVector, .. }) => {
                smallvec![Opcode::Node("ISD::BUILD_VECTOR"), Opcode::Node("ISD::SPLAT_VECTOR")]
            }
            Some(term) => of_node(term.record).into_iter().collect(),
        }
    }

    pub(super) fn shape(&self, arena: &NodeArena<'w>, id: NodeId, mode: usize) -> Shape<'w> {
        let (head, is_bare) = (arena[id].head, arena[id].name.is_none());
        let term = head.record().map(|it| self.term(it));
        let operator = term.and_then(|it| it.operator.as_ref());
        let test = match (head, operator) {
            (Head::Integer(number), _) => Test::Integer(number),
            (_, Some(Operator::Node(_) | Operator::Intrinsic(_))) => {
                self.opcodes(head).first().map_or(Test::Any, |&it| Test::Opcode(it))
            }
            (Head::Leaf(record), _) if term.is_some_and(|it| is_tested_leaf(it, is_bare)) => {
                Test::Leaf(record)
            }
            _ => Test::Any,
        };
        let types = arena.vars(id).next().and_then(|var| arena.types(var)[mode]);
        let operands =
            Vec::from_iter(arena.children(id).iter().map(|&it| self.shape(arena, it, mode)));
        let is_constant =
            |it: &Shape<'_>| matches!(it.test, Test::Integer(_) | Test::Opcode(CONSTANT));
        Shape {
            test,
            ty: types.and_then(TypeSet::only),
            predicates: arena.predicates(id).into(),
            can_commute: operator.is_some_and(Operator::is_commutative)
                && !operands.last().is_some_and(is_constant),
            operands,
        }
    }

    /// Whether some code might match both. Any C++ test is taken to pass.
    pub(super) fn overlap(&self, left: &Shape<'w>, right: &Shape<'w>) -> bool {
        let excludes = |&ours: &RecordId| {
            right.predicates.iter().any(|&it| self.predicate(ours).excludes(self.predicate(it)))
        };
        if left.ty.zip(right.ty).is_some_and(|(a, b)| !self.may_be_one_type(a, b))
            || left.predicates.iter().any(excludes)
        {
            return false;
        }
        match (left.test, right.test) {
            (Test::Any, _) | (_, Test::Any) => true,
            (Test::Integer(_), Test::Opcode(it)) | (Test::Opcode(it), Test::Integer(_)) => {
                it == CONSTANT || it == Opcode::Node("ISD::TargetConstant")
            }
            (ours, theirs) => ours == theirs && self.operands_overlap(left, right),
        }
    }

    fn operands_overlap(&self, left: &Shape<'w>, right: &Shape<'w>) -> bool {
        let in_order = |order: fn(usize) -> usize| {
            let mut pairs = left.operands.iter().enumerate();
            pairs.all(|(at, ours)| {
                right.operands.get(order(at)).is_none_or(|it| self.overlap(ours, it))
            })
        };
        in_order(|at| at)
            || (left.can_commute || right.can_commute)
                && in_order(|at| if at < 2 { 1 - at } else { at })
    }

    fn may_be_one_type(&self, left: usize, right: usize) -> bool {
        let stands_for = |wildcard, ty| {
            self.table.wildcards.iter().any(|it| it.0.contains(wildcard) && it.1.contains(ty))
        };
        left == right || stands_for(left, right) || stands_for(right, left)
    }
}

impl Shape<'_> {
    pub(super) fn add_predicate(&mut self, fragment: RecordId) {
        self.predicates.push(fragment);
    }
}

fn is_tested_leaf(term: &Term<'_>, is_bare: bool) -> bool {
    term.leaf == Leaf::Condition
        || term.leaf == Leaf::Type && is_bare
        || term.builtin == Builtin::ConstantVector
}

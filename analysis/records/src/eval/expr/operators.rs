//! The operands that each bang operator takes, and the type that it gives.

use std::ops::RangeInclusive;

use self::OperandKind::*;
use crate::eval::EvaluationCode::*;
use crate::eval::limits::CHAINED_OPERANDS;
use crate::eval::{Evaluator, Parts};
use crate::hir::Operator::{self, *};
use crate::hir::{self, NodeId, TypeKind};
use crate::store::{Kind, Ty, ValueId};

#[derive(Clone, Copy)]
pub(super) struct Operation<'a> {
    pub(super) operator: Operator,
    pub(super) token: NodeId,
    pub(super) operands: &'a [NodeId],
    pub(super) expected: Option<Ty>,
}

/// What an operand must be.
#[derive(Clone, Copy)]
pub(super) enum OperandKind {
    Anything,
    /// Anything but `?`.
    Typed,
    /// A value that has a type in common with this one, which literals take as expected.
    Like(Ty),
    Exactly(Ty),
    ExactlyOrUnset(Ty),
    List,
    ListOrUnset,
    ListOrDag,
    Sized,
    Ordered,
    Comparable,
    /// A position in a dag, or a name.
    Key,
    /// A list of strings or of numbers.
    Joinable,
}

const MANY: usize = usize::MAX;

fn operand_counts(operator: Operator) -> RangeInclusive<usize> {
    match operator {
        Instances => 0..=1,
        Cast | Empty | Exists | GetDagOp | GetDagOpName | Head | Initialized | IsA
        | ListFlatten | LogTwo | Not | Repr | Size | Tail | ToLower | ToUpper => 1..=1,
        Range => 1..=3,
        Div | Eq | Ge | GetDagArg | GetDagName | Gt | Interleave | Le | ListRemove | ListSplat
        | Lt | Match | Ne | SetDagOp | SetDagOpName | Shl | Sra | Srl | Sub => 2..=2,
        Find | Substr => 2..=3,
        Add | And | Con | Cond | ListConcat | Mul | Or | StrConcat | Xor => 2..=MANY,
        Dag | Filter | Foreach | If | SetDagArg | SetDagName | Sort | Subst => 3..=3,
        Switch => 4..=MANY,
        Foldl => 5..=5,
    }
}

impl Evaluator<'_> {
    pub(super) fn operation(&mut self, op: Operation<'_>, written: Option<&hir::Type>) -> ValueId {
        let Some(written) = self.well_formed(op, written) else { return ValueId::POISON };
        let (int, string, dag) = (Like(Ty::INT), Like(Ty::STRING), Like(Ty::DAG));
        let (text, position) = (ExactlyOrUnset(Ty::STRING), ExactlyOrUnset(Ty::INT));
        let names = ExactlyOrUnset(Ty::STRING_LIST);
        match op.operator {
            Add | And | Div | Mul | Or | Shl | Sra | Srl | Sub | Xor => {
                self.checked(op, &[int], Ty::INT)
            }
            StrConcat => self.checked(op, &[string], Ty::STRING),
            Match => self.checked(op, &[string], Ty::BIT),
            Interleave => self.checked(op, &[Joinable, Exactly(Ty::STRING)], Ty::STRING),
            Substr => self.checked(op, &[text, position], Ty::STRING),
            Find => self.checked(op, &[text, text, position], Ty::INT),
            Con => self.checked(op, &[dag], Ty::DAG),
            GetDagName => self.checked(op, &[dag, int], Ty::STRING),
            SetDagOp => self.checked(op, &[dag, Like(Ty::ANY_RECORD)], Ty::DAG),
            SetDagOpName => self.checked(op, &[dag, string], Ty::DAG),
            GetDagArg => self.checked(op, &[dag, Ordered], written),
            Eq | Ne | Lt | Le | Gt | Ge => self.comparison(op),

            Not | LogTwo | Initialized => self.plain(op, &[Anything], Ty::INT),
            Size | Empty => self.plain(op, &[Sized], Ty::INT),
            Repr | ToLower | ToUpper | GetDagOpName => self.plain(op, &[Anything], Ty::STRING),
            GetDagOp => self.plain(op, &[Anything], written),
            SetDagArg => self.plain(op, &[Anything, Key, Anything], Ty::DAG),
            SetDagName => self.plain(op, &[Anything, Key, text], Ty::DAG),
            Dag => self.plain(op, &[Anything, ListOrUnset, names], Ty::DAG),

            Cast | IsA | Exists | Instances => self.with_written_type(op, written),
            Head | Tail | ListFlatten => self.list_part(op),
            ListConcat | ListRemove => self.list_combination(op),
            ListSplat => self.splat(op),
            Range => self.range(op),
            Subst => self.subst(op),
            If | Cond | Switch => self.choice(op),
            Foreach | Filter | Sort => self.mapping(op),
            Foldl => self.left_fold(op),
        }
    }

    /// Checks the number of operands and the type in angle brackets, and gives that type.
    fn well_formed(&mut self, op: Operation<'_>, written: Option<&hir::Type>) -> Option<Ty> {
        let (word, count) = (op.operator.word(), op.operands.len());
        let counts = operand_counts(op.operator);
        let needs_type = matches!(op.operator, Cast | IsA | Exists | Instances | GetDagArg);
        let problem = match written {
            _ if !counts.contains(&count) => match (op.operator, *counts.start(), *counts.end()) {
                (Cond | Switch, ..) => "needs at least one `test: value` arm".to_owned(),
                (_, 1, 1) => format!("takes one operand, not {count}"),
                (_, least, MANY) => format!("takes at least {least} operands, not {count}"),
                (_, least, most) if least == most => {
                    format!("takes {least} operands, not {count}")
                }
                (_, least, most) => format!("takes {least} to {most} operands, not {count}"),
            },
            None if needs_type => format!("needs a type, as in `!{word}<Type>(…)`"),
            None => return Some(Ty::ANY_RECORD),
            Some(_) if !needs_type && op.operator != GetDagOp => "takes no type".to_owned(),
            Some(hir::Type { kind: TypeKind::Code, .. }) => {
                "cannot take `code`; write `string`".to_owned()
            }
            Some(written) => match self.resolve_type(written) {
                ty if needs_type || ty == Ty::UNKNOWN || self.store.types.classes(ty).is_some() => {
                    return Some(ty);
                }
                _ => "takes only a class as its type".to_owned(),
            },
        };
        self.fail_at(op.token, MalformedOperation, format!("`!{word}` {problem}"));
        None
    }

    pub(super) fn operand(&mut self, op: Operation<'_>, nth: usize, need: OperandKind) -> ValueId {
        let node = op.operands[nth];
        let value = self.value(node, if let Like(ty) = need { Some(ty) } else { None });
        let allows_unset = matches!(need, Anything | ExactlyOrUnset(_) | ListOrUnset);
        if allows_unset && value == ValueId::UNSET {
            return value;
        }
        let expectation = |this: &Self| {
            format!("`!{}` needs {} here", op.operator.word(), this.describe_need(need))
        };
        self.require((value, node), |this, ty| this.meets(ty, need), expectation)
    }

    fn meets(&mut self, ty: Ty, need: OperandKind) -> bool {
        let types = &self.store.types;
        let is_list = types.element(ty).is_some();
        let is_ordered = types.is_numeric(ty) || ty == Ty::STRING;
        match need {
            Anything | Typed => true,
            Like(other) => self.common_type(other, ty).is_some(),
            Exactly(wanted) | ExactlyOrUnset(wanted) => ty == wanted,
            List | ListOrUnset => is_list,
            ListOrDag => is_list || ty == Ty::DAG,
            Sized => is_list || ty == Ty::DAG || ty == Ty::STRING,
            Ordered => is_ordered,
            Comparable => is_ordered || types.classes(ty).is_some(),
            Key => ty == Ty::INT || ty == Ty::STRING,
            Joinable => ty == Ty::STRING_LIST || self.is_convertible(ty, Ty::INT_LIST),
        }
    }

    fn describe_need(&self, need: OperandKind) -> String {
        match need {
            Like(Ty::INT) => "a number",
            Like(ty) if self.store.types.classes(ty).is_some() => "a record",
            Like(ty) | Exactly(ty) | ExactlyOrUnset(ty) if ty != Ty::UNKNOWN => {
                return self.describe_type(ty);
            }
            List | ListOrUnset => "a list",
            ListOrDag => "a list or a dag",
            Sized => "a string, a list or a dag",
            Ordered => "a number or a string",
            Comparable => "a number, a string or a record",
            Key => "an `int` or a name",
            Joinable => "a list of strings or of numbers",
            _ => "a value",
        }
        .to_owned()
    }

    /// The last of `needs` applies to all further operands.
    fn operands(&mut self, op: Operation<'_>, needs: &[OperandKind]) -> Parts {
        let need = |index: usize| needs[index.min(needs.len() - 1)];
        (0..op.operands.len()).map(|index| self.operand(op, index, need(index))).collect()
    }

    fn plain(&mut self, op: Operation<'_>, needs: &[OperandKind], ty: Ty) -> ValueId {
        let operands = self.operands(op, needs);
        self.operate(op.operator, ty, &operands)
    }

    /// As [`Evaluator::plain`], but also checks the result against the expected type.
    fn checked(&mut self, op: Operation<'_>, needs: &[OperandKind], ty: Ty) -> ValueId {
        let ty = self.as_expected(op, ty);
        let mut operands = self.operands(op, needs);
        match (op.operator, operands.len()) {
            (Substr, 2) => operands.push(self.store.values.int(i64::MAX)),
            (Find, 2) => operands.push(self.store.values.int(0)),
            (Substr | Find, _) => {}
            (GetDagArg, _) => {
                return self.apply(Kind::Operation(GetDagArg, ty), ty, &operands);
            }
            _ => return self.chain(op.operator, ty, &operands),
        }
        self.operate(op.operator, ty, &operands)
    }

    /// The type, or the unknown one if it is not what is expected.
    pub(super) fn as_expected(&mut self, op: Operation<'_>, ty: Ty) -> Ty {
        let Some(expected) = op.expected.filter(|&to| !self.is_convertible(ty, to)) else {
            return ty;
        };
        let (wanted, found) = (self.describe_type(expected), self.describe_type(ty));
        let word = op.operator.word();
        let message = format!("{wanted} is expected here, but `!{word}` gives {found}");
        self.fail_at(op.token, TypeMismatch, message);
        Ty::UNKNOWN
    }

    /// More than two operands group to the right.
    fn chain(&mut self, operator: Operator, ty: Ty, operands: &[ValueId]) -> ValueId {
        if !self.allow_count(operands.len(), CHAINED_OPERANDS, "operands") {
            return ValueId::POISON;
        }
        let join = |right: ValueId, left: ValueId| self.operate(operator, ty, &[left, right]);
        operands.iter().copied().rev().reduce(join).unwrap_or(ValueId::POISON)
    }

    fn comparison(&mut self, op: Operation<'_>) -> ValueId {
        let ty = self.as_expected(op, Ty::BIT);
        let is_equality = matches!(op.operator, Eq | Ne);
        let left = self.operand(op, 0, if is_equality { Comparable } else { Ordered });
        let right = self.operand(op, 1, Like(self.ty(left)));
        self.operate(op.operator, ty, &[left, right])
    }

    fn with_written_type(&mut self, op: Operation<'_>, written: Ty) -> ValueId {
        let (need, ty) = match op.operator {
            Cast => (Anything, written),
            IsA => (Anything, Ty::INT),
            Exists => (Exactly(Ty::STRING), Ty::INT),
            _ => (Exactly(Ty::STRING), self.store.types.list(written)),
        };
        let operand = self.operands(op, &[need]).pop().unwrap_or_else(|| self.string(".*"));
        let ty = if written == Ty::UNKNOWN { written } else { ty };
        self.apply(Kind::Operation(op.operator, written), ty, &[operand])
    }

    fn list_part(&mut self, op: Operation<'_>) -> ValueId {
        let list = self.operand(op, 0, List);
        let types = &self.store.types;
        let element = types.element(self.ty(list)).unwrap_or(Ty::UNKNOWN);
        let ty = match op.operator {
            Head => element,
            ListFlatten if types.element(element).is_some() => element,
            _ => self.ty(list),
        };
        let problem = match self.store.values.parts_of(Kind::List, list) {
            Some([]) => "gets an empty list",
            Some([ValueId::UNSET, ..]) => "gets a list that starts with `?`",
            _ => return self.operate(op.operator, ty, &[list]),
        };
        self.fail(InvalidOperand, format!("`!{}` {problem}", op.operator.word()))
    }

    fn list_combination(&mut self, op: Operation<'_>) -> ValueId {
        let element = op.expected.map(|ty| self.expected_element(ty, op.token));
        let mut ty = element.map(|element| self.store.types.list(element));
        let mut lists = Parts::new();
        for index in 0..op.operands.len() {
            let list = self.operand(op, index, ty.map_or(List, Like));
            ty = self.common_type(ty.unwrap_or(self.ty(list)), self.ty(list));
            lists.push(list);
        }
        self.chain(op.operator, ty.unwrap_or(Ty::UNKNOWN), &lists)
    }

    fn splat(&mut self, op: Operation<'_>) -> ValueId {
        let operands = self.operands(op, &[Typed, Exactly(Ty::INT)]);
        let ty = self.store.types.list(self.ty(operands[0]));
        let ty = self.as_expected(op, ty);
        self.operate(ListSplat, ty, &operands)
    }

    fn range(&mut self, op: Operation<'_>) -> ValueId {
        let (zero, one) = (self.store.values.int(0), self.store.values.int(1));
        let need = if op.operands.len() == 1 { Typed } else { Exactly(Ty::INT) };
        let bounds = match self.operands(op, &[need])[..] {
            [list] if self.element_type(list).is_some() => {
                [zero, self.operate(Size, Ty::INT, &[list]), one]
            }
            [end] => {
                let need = |_: &Self| "`!range` needs an `int` or a list here".to_owned();
                [zero, self.require((end, op.operands[0]), |_, ty| ty == Ty::INT, need), one]
            }
            [start, end] => [start, end, one],
            [start, end, step, ..] => [start, end, step],
            [] => return ValueId::POISON,
        };
        self.operate(Range, Ty::INT_LIST, &bounds)
    }

    fn subst(&mut self, op: Operation<'_>) -> ValueId {
        let &[from, to, within] = op.operands else { return ValueId::POISON };
        let (from, to) = (self.value(from, None), self.value(to, op.expected));
        let value = self.value(within, op.expected);
        let need = |_: &Self| "`!subst` needs a value here".to_owned();
        let value = self.require((value, within), |_, _| true, need);
        self.operate(Subst, self.ty(value), &[from, to, value])
    }
}

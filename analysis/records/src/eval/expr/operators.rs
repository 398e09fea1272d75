//! The operands that each bang operator takes, and the type that it gives.

use std::ops::RangeInclusive;

use crate::eval::limits::CHAINED_OPERANDS;
use crate::eval::{EvaluationCode, Evaluator, Parts};
use crate::hir;
use crate::hir::{NodeId, Operator, TypeKind};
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
pub(super) enum Need {
    Anything,
    /// Anything but `?`.
    Typed,
    /// A value that has a type in common with this, which its literals are told.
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
    Printables,
}

const MANY: usize = usize::MAX;

fn operand_counts(operator: Operator) -> RangeInclusive<usize> {
    use Operator::*;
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
    pub(super) fn operation(
        &mut self,
        operation: Operation<'_>,
        written: Option<&hir::Type>,
    ) -> ValueId {
        use Need::*;
        use Operator::*;
        let Some(written) = self.well_formed(operation, written) else { return ValueId::POISON };
        let (int, string, dag) = (Like(Ty::INT), Like(Ty::STRING), Like(Ty::DAG));
        let (text, position) = (ExactlyOrUnset(Ty::STRING), ExactlyOrUnset(Ty::INT));
        match operation.operator {
            Add | And | Div | Mul | Or | Shl | Sra | Srl | Sub | Xor => {
                self.checked(operation, &[int], Ty::INT)
            }
            StrConcat => self.checked(operation, &[string], Ty::STRING),
            Match => self.checked(operation, &[string], Ty::BIT),
            Interleave => self.checked(operation, &[Printables, Exactly(Ty::STRING)], Ty::STRING),
            Substr => self.checked(operation, &[text, position], Ty::STRING),
            Find => self.checked(operation, &[text, text, position], Ty::INT),
            Con => self.checked(operation, &[dag], Ty::DAG),
            GetDagName => self.checked(operation, &[dag, int], Ty::STRING),
            SetDagOp => self.checked(operation, &[dag, Like(Ty::ANY_RECORD)], Ty::DAG),
            SetDagOpName => self.checked(operation, &[dag, string], Ty::DAG),
            GetDagArg => self.checked(operation, &[dag, Ordered], written),
            Eq | Ne | Lt | Le | Gt | Ge => self.comparison(operation),

            Not | LogTwo | Initialized => self.plain(operation, &[Anything], Ty::INT),
            Size | Empty => self.plain(operation, &[Sized], Ty::INT),
            Repr | ToLower | ToUpper | GetDagOpName => {
                self.plain(operation, &[Anything], Ty::STRING)
            }
            GetDagOp => self.plain(operation, &[Anything], written),
            SetDagArg => self.plain(operation, &[Anything, Key, Anything], Ty::DAG),
            SetDagName => self.plain(operation, &[Anything, Key, text], Ty::DAG),
            Dag => self.plain(
                operation,
                &[Anything, ListOrUnset, ExactlyOrUnset(Ty::STRING_LIST)],
                Ty::DAG,
            ),

            Cast | IsA | Exists | Instances => self.with_written_type(operation, written),
            Head | Tail | ListFlatten => self.list_part(operation),
            ListConcat | ListRemove => self.list_combination(operation),
            ListSplat => self.splat(operation),
            Range => self.range(operation),
            Subst => self.subst(operation),
            If | Cond | Switch => self.choice(operation),
            Foreach | Filter | Sort => self.mapping(operation),
            Foldl => self.left_fold(operation),
        }
    }

    /// Checks the number of operands and the type in angle brackets, and gives that type.
    fn well_formed(&mut self, operation: Operation<'_>, written: Option<&hir::Type>) -> Option<Ty> {
        use Operator::*;
        let (word, count) = (operation.operator.word(), operation.operands.len());
        let counts = operand_counts(operation.operator);
        let needs_type = matches!(operation.operator, Cast | IsA | Exists | Instances | GetDagArg);
        let problem = match written {
            _ if !counts.contains(&count) => {
                match (operation.operator, *counts.start(), *counts.end()) {
                    (Cond | Switch, ..) => "needs at least one `test: value` arm".to_owned(),
                    (_, 1, 1) => format!("takes one operand, not {count}"),
                    (_, least, MANY) => format!("takes at least {least} operands, not {count}"),
                    (_, least, most) if least == most => {
                        format!("takes {least} operands, not {count}")
                    }
                    (_, least, most) => format!("takes {least} to {most} operands, not {count}"),
                }
            }
            None if needs_type => format!("needs a type, as in `!{word}<Type>(…)`"),
            None => return Some(Ty::ANY_RECORD),
            Some(_) if !needs_type && operation.operator != GetDagOp => "takes no type".to_owned(),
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
        self.error(
            operation.token,
            EvaluationCode::MalformedOperation,
            format!("`!{word}` {problem}"),
        );
        None
    }

    pub(super) fn operand(
        &mut self,
        operation: Operation<'_>,
        index: usize,
        need: Need,
    ) -> ValueId {
        let node = operation.operands[index];
        let value = self.value(node, if let Need::Like(ty) = need { Some(ty) } else { None });
        let allows_unset =
            matches!(need, Need::Anything | Need::ExactlyOrUnset(_) | Need::ListOrUnset);
        if allows_unset && value == ValueId::UNSET {
            return value;
        }
        let complaint = |this: &Self| {
            format!("`!{}` needs {} here", operation.operator.word(), this.describe_need(need))
        };
        self.require((value, node), |this, ty| this.meets(ty, need), complaint)
    }

    fn meets(&mut self, ty: Ty, need: Need) -> bool {
        let types = &self.store.types;
        let is_list = types.element(ty).is_some();
        let is_ordered = types.is_numeric(ty) || ty == Ty::STRING;
        match need {
            Need::Anything | Need::Typed => true,
            Need::Like(other) => self.common_type(other, ty).is_some(),
            Need::Exactly(wanted) | Need::ExactlyOrUnset(wanted) => ty == wanted,
            Need::List | Need::ListOrUnset => is_list,
            Need::ListOrDag => is_list || ty == Ty::DAG,
            Need::Sized => is_list || ty == Ty::DAG || ty == Ty::STRING,
            Need::Ordered => is_ordered,
            Need::Comparable => is_ordered || types.classes(ty).is_some(),
            Need::Key => ty == Ty::INT || ty == Ty::STRING,
            Need::Printables => ty == Ty::STRING_LIST || self.is_convertible(ty, Ty::INT_LIST),
        }
    }

    fn describe_need(&self, need: Need) -> String {
        match need {
            Need::Like(Ty::INT) => "a number",
            Need::Like(ty) if self.store.types.classes(ty).is_some() => "a record",
            Need::Like(ty) | Need::Exactly(ty) | Need::ExactlyOrUnset(ty) if ty != Ty::UNKNOWN => {
                return self.describe_type(ty);
            }
            Need::List | Need::ListOrUnset => "a list",
            Need::ListOrDag => "a list or a dag",
            Need::Sized => "a string, a list or a dag",
            Need::Ordered => "a number or a string",
            Need::Comparable => "a number, a string or a record",
            Need::Key => "an `int` or a name",
            Need::Printables => "a list of strings or of numbers",
            _ => "a value",
        }
        .to_owned()
    }

    /// The last of `needs` goes for all further operands.
    fn operands(&mut self, operation: Operation<'_>, needs: &[Need]) -> Parts {
        let need = |index: usize| needs[index.min(needs.len() - 1)];
        (0..operation.operands.len())
            .map(|index| self.operand(operation, index, need(index)))
            .collect()
    }

    fn plain(&mut self, operation: Operation<'_>, needs: &[Need], ty: Ty) -> ValueId {
        let operands = self.operands(operation, needs);
        self.operate(operation.operator, ty, &operands)
    }

    /// As [`Evaluator::plain`], for the operators that hold their result against the expected type.
    fn checked(&mut self, operation: Operation<'_>, needs: &[Need], ty: Ty) -> ValueId {
        let ty = self.as_expected(operation, ty);
        let mut operands = self.operands(operation, needs);
        match (operation.operator, operands.len()) {
            (Operator::Substr, 2) => operands.push(self.store.values.int(i64::MAX)),
            (Operator::Find, 2) => operands.push(self.store.values.int(0)),
            (Operator::Substr | Operator::Find, _) => {}
            (Operator::GetDagArg, _) => {
                return self.apply(Kind::Operation(Operator::GetDagArg, ty), ty, &operands);
            }
            _ => return self.chain(operation.operator, ty, &operands),
        }
        self.operate(operation.operator, ty, &operands)
    }

    /// The type, or the unknown one if it is not what is expected.
    pub(super) fn as_expected(&mut self, operation: Operation<'_>, ty: Ty) -> Ty {
        let Some(expected) = operation.expected.filter(|&to| !self.is_convertible(ty, to)) else {
            return ty;
        };
        let (wanted, found) = (self.describe_type(expected), self.describe_type(ty));
        let message = format!(
            "{wanted} is expected here, but `!{}` gives {found}",
            operation.operator.word()
        );
        self.error(operation.token, EvaluationCode::TypeMismatch, message);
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

    fn comparison(&mut self, operation: Operation<'_>) -> ValueId {
        let ty = self.as_expected(operation, Ty::BIT);
        let is_equality = matches!(operation.operator, Operator::Eq | Operator::Ne);
        let left =
            self.operand(operation, 0, if is_equality { Need::Comparable } else { Need::Ordered });
        let right = self.operand(operation, 1, Need::Like(self.ty(left)));
        self.operate(operation.operator, ty, &[left, right])
    }

    fn with_written_type(&mut self, operation: Operation<'_>, written: Ty) -> ValueId {
        let (need, ty) = match operation.operator {
            Operator::Cast => (Need::Anything, written),
            Operator::IsA => (Need::Anything, Ty::INT),
            Operator::Exists => (Need::Exactly(Ty::STRING), Ty::INT),
            _ => (Need::Exactly(Ty::STRING), self.store.types.list(written)),
        };
        let operand = self.operands(operation, &[need]).pop().unwrap_or_else(|| self.string(".*"));
        let ty = if written == Ty::UNKNOWN { written } else { ty };
        self.apply(Kind::Operation(operation.operator, written), ty, &[operand])
    }

    fn list_part(&mut self, operation: Operation<'_>) -> ValueId {
        let list = self.operand(operation, 0, Need::List);
        let types = &self.store.types;
        let element = types.element(self.ty(list)).unwrap_or(Ty::UNKNOWN);
        let ty = match operation.operator {
            Operator::Head => element,
            Operator::ListFlatten if types.element(element).is_some() => element,
            _ => self.ty(list),
        };
        let problem = match self.store.values.parts_of(Kind::List, list) {
            Some([]) => "gets an empty list",
            Some([ValueId::UNSET, ..]) => "gets a list that starts with `?`",
            _ => return self.operate(operation.operator, ty, &[list]),
        };
        self.fail(
            EvaluationCode::InvalidOperand,
            format!("`!{}` {problem}", operation.operator.word()),
        )
    }

    fn list_combination(&mut self, operation: Operation<'_>) -> ValueId {
        let element = operation.expected.map(|ty| self.expected_element(ty, operation.token));
        let mut ty = element.map(|element| self.store.types.list(element));
        let mut lists = Parts::new();
        for index in 0..operation.operands.len() {
            let list = self.operand(operation, index, ty.map_or(Need::List, Need::Like));
            ty = self.common_type(ty.unwrap_or(self.ty(list)), self.ty(list));
            lists.push(list);
        }
        self.chain(operation.operator, ty.unwrap_or(Ty::UNKNOWN), &lists)
    }

    fn splat(&mut self, operation: Operation<'_>) -> ValueId {
        let operands = self.operands(operation, &[Need::Typed, Need::Exactly(Ty::INT)]);
        let ty = self.store.types.list(self.ty(operands[0]));
        let ty = self.as_expected(operation, ty);
        self.operate(Operator::ListSplat, ty, &operands)
    }

    fn range(&mut self, operation: Operation<'_>) -> ValueId {
        let (zero, one) = (self.store.values.int(0), self.store.values.int(1));
        let need = if operation.operands.len() == 1 { Need::Typed } else { Need::Exactly(Ty::INT) };
        let bounds = match self.operands(operation, &[need])[..] {
            [list] if self.store.types.element(self.ty(list)).is_some() => {
                [zero, self.operate(Operator::Size, Ty::INT, &[list]), one]
            }
            [end] => {
                let need = |_: &Self| "`!range` needs an `int` or a list here".to_owned();
                [zero, self.require((end, operation.operands[0]), |_, ty| ty == Ty::INT, need), one]
            }
            [start, end] => [start, end, one],
            [start, end, step, ..] => [start, end, step],
            [] => return ValueId::POISON,
        };
        self.operate(Operator::Range, Ty::INT_LIST, &bounds)
    }

    fn subst(&mut self, operation: Operation<'_>) -> ValueId {
        let &[from, to, within] = operation.operands else { return ValueId::POISON };
        let (from, to) = (self.value(from, None), self.value(to, operation.expected));
        let value = self.value(within, operation.expected);
        let value = self.require(
            (value, within),
            |_, _| true,
            |_| "`!subst` needs a value here".to_owned(),
        );
        self.operate(Operator::Subst, self.ty(value), &[from, to, value])
    }
}

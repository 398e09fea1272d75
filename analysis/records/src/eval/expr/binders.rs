//! The operators that bind variables: `!foreach`, `!filter`, `!sort` and `!foldl`.

use super::operators::{OperandKind, Operation};
use crate::eval::EvaluationCode::*;
use crate::eval::{Evaluator, Owner};
use crate::hir::{self, Expr, NodeId, Operator};
use crate::store::{Ty, ValueId};

impl Evaluator<'_> {
    pub(super) fn mapping(&mut self, op: Operation<'_>) -> ValueId {
        let Operation { operator, operands: &[variable, _, body], expected, token } = op else {
            return ValueId::POISON;
        };
        let need =
            if operator == Operator::Foreach { OperandKind::ListOrDag } else { OperandKind::List };
        let over = self.operand(op, 1, need);
        let element = self.element_type(over).unwrap_or(self.ty(over));
        let (mut ty, wanted) = match self.ty(over) {
            Ty::UNKNOWN => (Ty::UNKNOWN, Some(Ty::UNKNOWN)),
            Ty::DAG => (self.as_expected(op, Ty::DAG), None),
            list => match (operator, expected.map(|ty| self.expected_element(ty, token))) {
                (_, Some(Ty::UNKNOWN)) => (Ty::UNKNOWN, Some(Ty::UNKNOWN)),
                (Operator::Foreach, wanted) => (list, wanted),
                (Operator::Filter, wanted) => (list, wanted.map(|_| Ty::INT)),
                _ => (list, None),
            },
        };
        let ([variable], value) = self.with_variables(op, [(variable, element)], body, wanted);
        if operator == Operator::Foreach && !matches!(ty, Ty::DAG | Ty::UNKNOWN) {
            let need = |_: &Self| "`!foreach` needs a value for each element".to_owned();
            let value = self.require((value, body), |_, _| true, need);
            ty = self.store.types.list(self.ty(value));
        }
        self.operate(operator, ty, &[variable, over, value])
    }

    pub(super) fn left_fold(&mut self, op: Operation<'_>) -> ValueId {
        let &[_, _, sum, item, step] = op.operands else { return ValueId::POISON };
        let (start, list) =
            (self.operand(op, 0, OperandKind::Typed), self.operand(op, 1, OperandKind::List));
        let (ty, element) = (self.ty(start), self.element_type(list).unwrap_or(Ty::UNKNOWN));
        let ([sum, item], value) =
            self.with_variables(op, [(sum, ty), (item, element)], step, None);
        let need = |this: &Self| {
            let start = this.describe_type(ty);
            format!("each step of `!foldl` must give what it starts with, {start}")
        };
        let value = self.require((value, step), |_, found| found == ty || ty == Ty::UNKNOWN, need);
        self.operate(Operator::Foldl, ty, &[start, list, sum, item, value])
    }

    /// Evaluates `body` with variables in scope, and gives their names as strings.
    fn with_variables<const N: usize>(
        &mut self,
        op: Operation<'_>,
        variables: [(NodeId, Ty); N],
        body: NodeId,
        expected: Option<Ty>,
    ) -> ([ValueId; N], ValueId) {
        let outer = (self.binders.len(), self.owner);
        let names = variables.map(|(node, ty)| self.variable_name(op, node).map(|name| (name, ty)));
        if names.iter().any(Option::is_none) {
            return ([ValueId::POISON; N], ValueId::POISON);
        }
        let names = names.map(|named| {
            named.map_or(ValueId::POISON, |(name, ty)| {
                let (symbol, variable) = self.loop_variable(&name, ty);
                self.binders.push((symbol, variable));
                ValueId::text(symbol, false)
            })
        });
        // `llvm-tblgen` reads the body as part of a record, even where there is none.
        self.owner = Owner::Draft;
        let value = self.value(body, expected);
        self.binders.truncate(outer.0);
        self.owner = outer.1;
        (names, value)
    }

    fn variable_name(&mut self, op: Operation<'_>, node: NodeId) -> Option<hir::Name> {
        let Expr::Name(text) = &self.store.items[self.site.item].hir[node] else {
            let message =
                format!("`!{}` needs the name of a new variable here", op.operator.word());
            self.fail_at(node, MalformedOperation, message);
            return None;
        };
        let name = hir::Name { text: text.clone(), node };
        let symbol = self.symbol(&name.text);
        if let Some(&(_, outer)) = self.binders.iter().find(|&&(bound, _)| bound == symbol) {
            self.report_duplicate(&name, outer.name);
            return None;
        }
        self.is_no_field(&name).then_some(name)
    }
}

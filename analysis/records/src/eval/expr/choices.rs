//! The operators that choose among values.

use super::operators::{OperandKind, Operation};
use crate::eval::EvaluationCode::*;
use crate::eval::{Evaluator, Parts};
use crate::hir::{NodeId, Operator};
use crate::store::{Ty, ValueId};

impl Evaluator<'_> {
    /// `!if`, `!cond`, and `!switch`, which is a `!cond` over equalities.
    pub(super) fn choice(&mut self, op: Operation<'_>) -> ValueId {
        let Operation { operator, operands, expected, .. } = op;
        let key =
            (operator == Operator::Switch).then(|| self.operand(op, 0, OperandKind::Comparable));
        let (mut parts, mut results, mut result_nodes) = (Parts::new(), Parts::new(), Vec::new());
        for (index, &node) in operands.iter().enumerate().skip(usize::from(key.is_some())) {
            match key {
                Some(_) if index + 1 == operands.len() => parts.push(self.store.values.int(1)),
                Some(key) if index % 2 == 1 => {
                    let case = self.operand(op, index, OperandKind::Like(self.ty(key)));
                    parts.push(self.operate(Operator::Eq, Ty::BIT, &[key, case]));
                    continue;
                }
                None if index == 0 || (operator == Operator::Cond && index % 2 == 0) => {
                    parts.push(self.value(node, None));
                    continue;
                }
                _ => {}
            }
            let result = self.value(node, expected);
            parts.push(result);
            results.push(result);
            result_nodes.push(node);
        }
        let word = operator.word();
        let what = format_args!("the results of `!{word}`");
        let Some(ty) = self.shared_type(&results, &result_nodes, what) else {
            let message = format!("{what} are all `?`, so it has no type");
            return self.fail_at(op.token, UntypedValue, message);
        };
        match operator {
            Operator::If => self.operate(operator, ty, &parts),
            Operator::Cond if let Some(arm) = self.unconvertible_arm(&parts, ty) => {
                self.failed_cond((results[arm], result_nodes[arm]), ty)
            }
            _ if parts.len() % 2 == 0 => self.operate(Operator::Cond, ty, &parts),
            _ => ValueId::POISON,
        }
    }

    /// The arm that is already known to be chosen, if its result cannot take the type now.
    fn unconvertible_arm(&mut self, arms: &[ValueId], ty: Ty) -> Option<usize> {
        let (arms, _) = arms.as_chunks();
        let chosen = arms.iter().position(|&[test, _]| self.truth(test) != Some(false))?;
        let [test, result] = arms[chosen];
        (self.truth(test)? && self.convert(result, ty).is_none()).then_some(chosen)
    }

    /// `llvm-tblgen` gives up here silently. A declaration then goes on as if it had no value.
    fn failed_cond(&mut self, (result, node): (ValueId, NodeId), ty: Ty) -> ValueId {
        if self.initializer == Some(self.site) {
            return ValueId::UNSET;
        }
        let (result, ty) = (self.excerpt(result), self.describe_type(ty));
        let message = format!(
            "the results of this `!cond` make it {ty}, which `{result}` cannot become here; give \
             them all one type with `!cast`"
        );
        self.fail_at(node, TypeMismatch, message)
    }
}

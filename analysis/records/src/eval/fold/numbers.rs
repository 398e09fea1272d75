//! Arithmetic and comparisons.

use std::cmp::Ordering;

use super::Folded;
use crate::bytes;
use crate::eval::EvaluationCode::*;
use crate::eval::Evaluator;
use crate::hir::Operator::{self, *};
use crate::store::{Kind, RecordId, Symbol, ValueId};

/// A key that is equal for values that `!eq` finds equal.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Comparable {
    Number(i64),
    Text(Symbol),
    Record(RecordId),
}

impl Evaluator<'_> {
    pub(super) fn fold_arithmetic(
        &mut self,
        op: Operator,
        left: ValueId,
        right: ValueId,
    ) -> Folded {
        let (left, right) = (self.store.values.to_int(left)?, self.store.values.to_int(right)?);
        if matches!(op, Shl | Sra | Srl) && !(0..64).contains(&right) {
            let word = op.word();
            let message = format!("`!{word}` shifts by {right}; LLVM 22 accepts only 0 to 63");
            self.fail(ShiftOutOfRange, message);
        }
        let result = match op {
            Add => left.wrapping_add(right),
            Sub => left.wrapping_sub(right),
            Mul => left.wrapping_mul(right),
            Div if right == 0 => return self.invalid(format!("`!div` divides {left} by zero")),
            Div => match left.checked_div(right) {
                Some(quotient) => quotient,
                None => return self.invalid(format!("`!div({left}, -1)` does not fit in 64 bits")),
            },
            And => left & right,
            Or => left | right,
            Xor => left ^ right,
            Shl => left.wrapping_shl(right as u32),
            Sra => left.wrapping_shr(right as u32),
            _ => (left as u64).wrapping_shr(right as u32) as i64,
        };
        Some(self.store.values.int(result))
    }

    pub(super) fn fold_logarithm(&mut self, value: ValueId) -> Folded {
        let number = self.store.values.to_int(value)?;
        match number.checked_ilog2() {
            Some(logarithm) => Some(self.store.values.int(logarithm.into())),
            None => self.invalid(format!("`!logtwo` needs a positive number, but gets {number}")),
        }
    }

    pub(super) fn fold_comparison(&mut self, op: Operator, lhs: ValueId, rhs: ValueId) -> Folded {
        Some(ValueId::bit(match op {
            Eq => self.are_equal(lhs, rhs)?,
            Ne => !self.are_equal(lhs, rhs)?,
            Lt => self.order(lhs, rhs)?.is_lt(),
            Le => self.order(lhs, rhs)?.is_le(),
            Gt => self.order(lhs, rhs)?.is_gt(),
            _ => self.order(lhs, rhs)?.is_ge(),
        }))
    }

    fn are_equal(&self, left: ValueId, right: ValueId) -> Option<bool> {
        let (left, right) = (self.comparable(left)?, self.comparable(right)?);
        (std::mem::discriminant(&left) == std::mem::discriminant(&right)).then(|| left == right)
    }

    /// Lists and dags equal nothing.
    pub(super) fn comparable(&self, value: ValueId) -> Option<Comparable> {
        match self.kind(value) {
            Kind::Text(text) => Some(Comparable::Text(text)),
            Kind::Record(record) => Some(Comparable::Record(record)),
            _ => self.store.values.to_int(value).map(Comparable::Number),
        }
    }

    pub(super) fn order(&self, left: ValueId, right: ValueId) -> Option<Ordering> {
        match (self.comparable(left)?, self.comparable(right)?) {
            (Comparable::Number(left), Comparable::Number(right)) => Some(left.cmp(&right)),
            (Comparable::Text(left), Comparable::Text(right)) => {
                Some(bytes::of(self.name(left)).cmp(&bytes::of(self.name(right))))
            }
            _ => None,
        }
    }
}

//! Computes operators whose operands are known well enough.

mod dags;
mod lists;
mod numbers;
mod records;
mod strings;
mod undecodable;

use super::EvaluationCode::*;
use super::{Cause, EvalError, Evaluator};
use crate::bytes;
use crate::hir::Operator::{self, *};
use crate::store::{Kind, Ty, ValueId};

/// `None` if the operator must wait for its operands, and poison if it has reported an error.
type Folded = Option<ValueId>;

impl Evaluator<'_> {
    /// The result of an operation, or the operation itself if it must wait.
    pub(super) fn apply(&mut self, kind: Kind, ty: Ty, parts: &[ValueId]) -> ValueId {
        self.apply_with(kind, ty, parts, false)
    }

    pub(super) fn operate(&mut self, operator: Operator, ty: Ty, operands: &[ValueId]) -> ValueId {
        self.apply(Kind::Operation(operator, Ty::UNKNOWN), ty, operands)
    }

    pub(super) fn apply_with(
        &mut self,
        kind: Kind,
        ty: Ty,
        parts: &[ValueId],
        is_final: bool,
    ) -> ValueId {
        if ty == Ty::UNKNOWN || parts.contains(&ValueId::POISON) {
            return ValueId::POISON;
        }
        let folded = match kind {
            Kind::Field(name) => self.fold_field(parts[0], name),
            Kind::Element => self.fold_element(parts[0], parts[1]),
            Kind::Slice => self.fold_slice(parts[0], parts[1]),
            Kind::Span => self.fold_span(parts[0], parts[1]),
            Kind::Operation(Cast, to) => self.fold_cast(parts[0], to, is_final),
            Kind::Operation(Exists, class) => self.fold_exists(parts[0], class, is_final),
            Kind::Operation(Instances, class) => self.fold_instances(parts[0], class, is_final),
            Kind::Operation(IsA, class) => self.fold_isa(parts[0], class),
            Kind::Operation(operator, _) => self.fold_operation(operator, ty, parts),
            _ => None,
        };
        folded.unwrap_or_else(|| self.make(kind, ty, parts))
    }

    fn fold_operation(&mut self, operator: Operator, ty: Ty, parts: &[ValueId]) -> Folded {
        if self.needs_undecodable_bytes(operator, parts) == Some(true) {
            return Some(self.report_undecodable(operator));
        }
        match (operator, parts) {
            (Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl, &[left, right]) => {
                self.fold_arithmetic(operator, left, right)
            }
            (Eq | Ne | Lt | Le | Gt | Ge, &[left, right]) => {
                self.fold_comparison(operator, left, right)
            }
            (Not, &[value]) => self.truth(value).map(|truth| self.int_of(!truth)),
            (LogTwo, &[value]) => self.fold_logarithm(value),
            (If, &[test, then, otherwise]) => {
                Some(if self.truth(test)? { then } else { otherwise })
            }
            (Cond, arms) => self.fold_cond(ty, arms),
            (Initialized, &[value]) => {
                (!value.is_open()).then(|| self.int_of(value != ValueId::UNSET))
            }
            (Size, &[value]) => self.size(value).map(|size| self.store.values.int(size as i64)),
            (Empty, &[value]) => self.size(value).map(|size| self.int_of(size == 0)),
            (Repr, &[value]) => self.fold_repr(value),
            (Subst, &[from, to, value]) => self.fold_subst(ty, [from, to, value]),

            (StrConcat, &[left, right]) => self.fold_concatenation(left, right),
            (Interleave, &[list, separator]) => self.fold_interleave(list, separator),
            (ToLower, &[text]) => self.fold_case(text, str::to_ascii_lowercase),
            (ToUpper, &[text]) => self.fold_case(text, str::to_ascii_uppercase),
            (Substr, &[text, start, length]) => self.fold_substr(text, start, length),
            (Find, &[text, part, start]) => self.fold_find(text, part, start),
            (Match, &[text, pattern]) => self.fold_match(text, pattern),

            (Head | Tail, &[list]) => self.fold_end(operator, list),
            (ListConcat, &[left, _]) => self.join_lists(self.ty(left), parts),
            (ListFlatten, &[list]) => self.fold_flatten(list),
            (ListRemove, &[list, unwanted]) => self.fold_remove(list, unwanted),
            (ListSplat, &[value, count]) => self.fold_splat(value, count),
            (Range, &[start, end, step]) => self.fold_range(start, end, step),
            (Foreach, &[name, over, body]) => self.fold_foreach(ty, [name, over, body]),
            (Filter, &[name, list, test]) => self.fold_filter(ty, [name, list, test]),
            (Sort, &[name, list, key]) => self.fold_sort(ty, [name, list, key]),
            (Foldl, _) => self.fold_left(parts.try_into().ok()?),

            (Con, &[left, right]) => self.fold_con(left, right),
            (Dag, &[operator, values, names]) => self.fold_dag(operator, values, names),
            (GetDagOp | GetDagOpName | GetDagArg | GetDagName, _) => {
                self.fold_dag_get(operator, ty, parts)
            }
            (SetDagOp | SetDagOpName | SetDagArg | SetDagName, _) => {
                self.fold_dag_set(operator, parts)
            }
            _ => None,
        }
    }

    fn fold_cond(&mut self, ty: Ty, arms: &[ValueId]) -> Folded {
        for arm in arms.chunks(2) {
            if self.truth(arm[0])? {
                let result = arm[1];
                return self.convert(result, ty).or_else(|| Some(self.unconverted_arm(result, ty)));
            }
        }
        let message =
            "no condition of this `!cond` holds; a last arm `true: …` would be its default";
        Some(self.fail(NoTrueCondition, message))
    }

    /// `llvm-tblgen` is left with no value here, and crashes on taking the bits of that.
    #[cold]
    fn unconverted_arm(&mut self, result: ValueId, ty: Ty) -> ValueId {
        if self.store.types.width(ty).is_none() {
            return self.cast(result, ty).unwrap_or(result);
        }
        let (result, ty) = (self.excerpt(result), self.describe_type(ty));
        let message = format!(
            "a `!cond` picks `{result}`, which cannot become {ty} here, and `llvm-tblgen` \
             crashes; give all its results one type, or use `!if`"
        );
        // It takes a use to pick the arm, and the field's value would lead past the `!cond`.
        let cause = self.focus.and_then(|focus| focus.field).map(Cause::Field);
        self.report(EvalError { cause, ..EvalError::new(TypeMismatch, self.site, message) })
    }

    fn size(&self, value: ValueId) -> Option<usize> {
        let values = &self.store.values;
        match values.kind(value) {
            Kind::Text(text) => Some(bytes::of(self.name(text)).len()),
            Kind::List => Some(values.parts(value).len()),
            Kind::Dag => Some(values.parts(value).len() / 2 - 1),
            _ => None,
        }
    }

    pub(super) fn truth(&self, value: ValueId) -> Option<bool> {
        self.store.values.to_int(value).map(|number| number != 0)
    }

    fn int_of(&mut self, truth: bool) -> ValueId {
        self.store.values.int(truth.into())
    }

    fn invalid(&mut self, message: impl Into<String>) -> Folded {
        Some(self.fail(InvalidOperand, message))
    }
}

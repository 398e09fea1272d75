//! Operators on dags, whose parts are pairs of a value and a name, the operator's first.

use crate::eval::{EvaluationCode, Evaluator, Parts};
use crate::hir::Operator;
use crate::store::{Kind, Ty, ValueId};

impl Evaluator<'_> {
    fn dag_parts(&self, dag: ValueId) -> Option<Parts> {
        self.store.values.parts_of(Kind::Dag, dag).map(Parts::from_slice)
    }

    pub(super) fn fold_con(&mut self, left: ValueId, right: ValueId) -> Option<ValueId> {
        let (mut joined, right) = (self.dag_parts(left)?, self.dag_parts(right)?);
        let record = |operator: ValueId| match self.store.values.kind(operator) {
            Kind::Record(record) => Some(Some(record)),
            Kind::Unset => Some(None),
            _ => None,
        };
        if let (Some(first), Some(second)) = (record(joined[0])?, record(right[0])?)
            && first != second
        {
            let (first, second) = (self.excerpt(joined[0]), self.excerpt(right[0]));
            return self.invalid(format!(
                "`!con` joins dags with the same operator, but these have `{first}` and `{second}`"
            ));
        }
        for index in 0..2 {
            if joined[index] == ValueId::UNSET {
                joined[index] = right[index];
            }
        }
        joined.extend_from_slice(&right[2..]);
        Some(self.make(Kind::Dag, Ty::DAG, &joined))
    }

    pub(super) fn fold_dag(
        &mut self,
        operator: ValueId,
        values: ValueId,
        names: ValueId,
    ) -> Option<ValueId> {
        let unset = |like: &Parts| Parts::from_elem(ValueId::UNSET, like.len());
        let (values, names) = match (self.elements(values), self.elements(names)) {
            (Some(values), Some(names)) if values.len() == names.len() => (values, names),
            (Some(values), None) if names == ValueId::UNSET => (values.clone(), unset(&values)),
            (None, Some(names)) if values == ValueId::UNSET => (unset(&names), names),
            _ => return None,
        };
        let mut parts = Parts::from_slice(&[operator, ValueId::UNSET]);
        for (value, name) in values.into_iter().zip(names) {
            if name.is_open() {
                return None;
            }
            parts.extend([value, name]);
        }
        Some(self.make(Kind::Dag, Ty::DAG, &parts))
    }

    pub(super) fn fold_dag_get(
        &mut self,
        operator: Operator,
        ty: Ty,
        operands: &[ValueId],
    ) -> Option<ValueId> {
        let parts = self.dag_parts(operands[0])?;
        Some(match operator {
            Operator::GetDagOpName => parts[1],
            Operator::GetDagOp if parts[0] == ValueId::UNSET => parts[0],
            Operator::GetDagOp if self.is_subtype(self.ty(parts[0]), ty) => parts[0],
            Operator::GetDagOp => {
                let (wanted, found) = (self.describe_type(ty), self.describe(parts[0]));
                let message = format!("`!getdagop` asks for {wanted}, but {found}");
                self.fail(EvaluationCode::TypeMismatch, message)
            }
            _ => match self.dag_position(operator, operands[0], operands[1])? {
                None => ValueId::POISON,
                Some(position) if operator == Operator::GetDagName => parts[position + 1],
                Some(position) if self.is_convertible(self.ty(parts[position]), ty) => {
                    parts[position]
                }
                Some(_) => ValueId::UNSET,
            },
        })
    }

    pub(super) fn fold_dag_set(
        &mut self,
        operator: Operator,
        operands: &[ValueId],
    ) -> Option<ValueId> {
        let mut parts = self.dag_parts(operands[0])?;
        match (operator, self.store.values.kind(operands[1])) {
            (Operator::SetDagOp, Kind::Record(_)) => {
                (parts[0], parts[1]) = (operands[1], ValueId::UNSET)
            }
            (Operator::SetDagOpName, Kind::Text(_)) => parts[1] = operands[1],
            (Operator::SetDagOp | Operator::SetDagOpName, _) => return None,
            _ => match (self.dag_position(operator, operands[0], operands[1])?, operands[2]) {
                (None, _) => return Some(ValueId::POISON),
                (Some(position), value) if operator == Operator::SetDagArg => {
                    parts[position] = value
                }
                // A name that is not known yet is dropped, as the reference drops it.
                (Some(position), name) if name.is_open() => parts[position + 1] = ValueId::UNSET,
                (Some(position), name) => parts[position + 1] = name,
            },
        }
        Some(self.make(Kind::Dag, Ty::DAG, &parts))
    }

    /// Where in a dag's parts the argument with this index or name starts. The outer `None` waits;
    /// the inner one has been reported.
    fn dag_position(
        &mut self,
        operator: Operator,
        dag: ValueId,
        key: ValueId,
    ) -> Option<Option<usize>> {
        let mut arguments = self.store.values.parts(dag)[2..].chunks(2);
        let index = match self.store.values.kind(key) {
            Kind::Int(index) => {
                usize::try_from(index).ok().filter(|&index| index < arguments.len())
            }
            Kind::Text(name) => arguments.position(|pair| pair[1].symbol() == Some(name)),
            _ => return None,
        };
        if index.is_none() {
            let (word, key, dag) = (operator.word(), self.excerpt(key), self.excerpt(dag));
            let message = format!("`!{word}` asks for argument {key}, which `{dag}` does not have");
            self.fail(EvaluationCode::IndexOutOfRange, message);
        }
        Some(index.map(|index| 2 * index + 2))
    }

    /// `!foreach` visits a dag's operator and its leaves.
    pub(super) fn map_dag(&mut self, variable: ValueId, dag: ValueId, body: ValueId) -> ValueId {
        let mut parts = Parts::from_slice(self.store.values.parts(dag));
        for (index, part) in parts.iter_mut().enumerate().step_by(2) {
            *part = match index > 0 && self.store.values.kind(*part) == Kind::Dag {
                true => self.nested(|this| this.map_dag(variable, *part, body)),
                false => self.with_bound(&[variable], &[*part], body),
            };
        }
        self.make(Kind::Dag, Ty::DAG, &parts)
    }
}

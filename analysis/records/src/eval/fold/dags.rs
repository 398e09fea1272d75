//! Operators on dags, whose parts are pairs of a value and a name, the operator's first.

use super::Folded;
use crate::eval::EvaluationCode::*;
use crate::eval::{Evaluator, Parts};
use crate::hir::Operator::{self, *};
use crate::store::{Kind, Ty, ValueId};

impl Evaluator<'_> {
    fn dag_parts(&self, dag: ValueId) -> Option<Parts> {
        self.store.values.parts_of(Kind::Dag, dag).map(Parts::from_slice)
    }

    pub(super) fn fold_con(&mut self, left: ValueId, right: ValueId) -> Folded {
        let (mut joined, right) = (self.dag_parts(left)?, self.dag_parts(right)?);
        let record = |operator: ValueId| match self.kind(operator) {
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

    pub(super) fn fold_dag(&mut self, op: ValueId, values: ValueId, names: ValueId) -> Folded {
        let unset = |like: &Parts| Parts::from_elem(ValueId::UNSET, like.len());
        let (values, names) = match (self.elements(values), self.elements(names)) {
            (Some(values), Some(names)) if values.len() == names.len() => (values, names),
            (Some(values), None) if names == ValueId::UNSET => (values.clone(), unset(&values)),
            (None, Some(names)) if values == ValueId::UNSET => (unset(&names), names),
            _ => return None,
        };
        let mut parts = Parts::from_slice(&[op, ValueId::UNSET]);
        for (value, name) in values.into_iter().zip(names) {
            if name.is_open() {
                return None;
            }
            parts.extend([value, name]);
        }
        Some(self.make(Kind::Dag, Ty::DAG, &parts))
    }

    pub(super) fn fold_dag_get(&mut self, op: Operator, ty: Ty, operands: &[ValueId]) -> Folded {
        let parts = self.dag_parts(operands[0])?;
        Some(match op {
            GetDagOpName => parts[1],
            GetDagOp if parts[0] == ValueId::UNSET => parts[0],
            GetDagOp if self.is_subtype(self.ty(parts[0]), ty) => parts[0],
            GetDagOp => {
                let message = format!("`!getdagop` asks for {}", self.mismatch(ty, parts[0]));
                self.fail(TypeMismatch, message)
            }
            _ => match self.dag_position(op, operands[0], operands[1])? {
                None => ValueId::POISON,
                Some(position) if op == GetDagName => parts[position + 1],
                Some(position) if self.is_convertible(self.ty(parts[position]), ty) => {
                    parts[position]
                }
                Some(_) => ValueId::UNSET,
            },
        })
    }

    pub(super) fn fold_dag_set(&mut self, op: Operator, operands: &[ValueId]) -> Folded {
        let mut parts = self.dag_parts(operands[0])?;
        match (op, self.kind(operands[1])) {
            (SetDagOp, Kind::Record(_)) => (parts[0], parts[1]) = (operands[1], ValueId::UNSET),
            (SetDagOpName, Kind::Text(_)) => parts[1] = operands[1],
            (SetDagOp | SetDagOpName, _) => return None,
            _ => match (self.dag_position(op, operands[0], operands[1])?, operands[2]) {
                (None, _) => return Some(ValueId::POISON),
                (Some(position), value) if op == SetDagArg => parts[position] = value,
                // A name that is not known yet is dropped, as in `llvm-tblgen`.
                (Some(position), name) if name.is_open() => parts[position + 1] = ValueId::UNSET,
                (Some(position), name) => parts[position + 1] = name,
            },
        }
        Some(self.make(Kind::Dag, Ty::DAG, &parts))
    }

    /// Where in a dag's parts the argument with this index or name starts. `None` if the key is not
    /// known yet, and `Some(None)` after reporting that there is no such argument.
    fn dag_position(&mut self, op: Operator, dag: ValueId, key: ValueId) -> Option<Option<usize>> {
        let mut arguments = self.store.values.parts(dag)[2..].chunks(2);
        let index = match self.kind(key) {
            Kind::Int => usize::try_from(self.store.values.number(key))
                .ok()
                .filter(|&index| index < arguments.len()),
            Kind::Text(name) => arguments.position(|pair| pair[1].symbol() == Some(name)),
            _ => return None,
        };
        if index.is_none() {
            let (word, key, dag) = (op.word(), self.excerpt(key), self.excerpt(dag));
            let message = format!("`!{word}` asks for argument {key}, which `{dag}` does not have");
            self.fail(IndexOutOfRange, message);
        }
        Some(index.map(|index| 2 * index + 2))
    }

    /// `!foreach` visits a dag's operator and its leaves.
    pub(super) fn map_dag(&mut self, variable: ValueId, dag: ValueId, body: ValueId) -> ValueId {
        let mut parts = Parts::from_slice(self.store.values.parts(dag));
        for (index, part) in parts.iter_mut().enumerate().step_by(2) {
            *part = match index > 0 && self.kind(*part) == Kind::Dag {
                true => self.nested(|this| this.map_dag(variable, *part, body)),
                false => self.with_bound(&[variable], &[*part], body),
            };
        }
        self.make(Kind::Dag, Ty::DAG, &parts)
    }
}

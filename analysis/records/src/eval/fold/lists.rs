//! Operators on lists.

use std::cmp::Ordering::Equal;

use rustc_hash::FxHashSet;

use super::Folded;
use crate::eval::EvaluationCode::*;
use crate::eval::substitute::Substitution;
use crate::eval::{Evaluator, Parts};
use crate::hir::Operator;
use crate::store::{Kind, Ty, ValueId};

impl Evaluator<'_> {
    pub(in crate::eval) fn elements(&self, list: ValueId) -> Option<Parts> {
        self.store.values.parts_of(Kind::List, list).map(Parts::from_slice)
    }

    /// An index out of range never folds, which is an error only if a record keeps it.
    pub(super) fn fold_element(&self, list: ValueId, index: ValueId) -> Folded {
        let index = usize::try_from(self.store.values.exact_int(index)?).ok()?;
        self.store.values.parts_of(Kind::List, list)?.get(index).copied()
    }

    pub(super) fn fold_slice(&mut self, list: ValueId, indices: ValueId) -> Folded {
        self.store.values.parts_of(Kind::List, list)?;
        let indices = self.store.values.parts_of(Kind::List, indices)?.iter();
        let picked: Parts = indices.map(|&i| self.fold_element(list, i)).collect::<Option<_>>()?;
        Some(self.make(Kind::List, self.ty(list), &picked))
    }

    pub(super) fn fold_span(&mut self, first: ValueId, last: ValueId) -> Folded {
        let values = &self.store.values;
        let (first, last) = (values.exact_int(first)?, values.exact_int(last)?);
        let step = if first <= last { 1 } else { -1 };
        Some(self.sequence(first, step, u128::from(first.abs_diff(last)) + 1))
    }

    pub(super) fn fold_range(&mut self, start: ValueId, end: ValueId, step: ValueId) -> Folded {
        let values = &self.store.values;
        let (start, end) = (values.exact_int(start)?, values.exact_int(end)?);
        let step = values.exact_int(step)?;
        if step == 0 {
            return self.invalid("the step of `!range` cannot be 0");
        }
        let distance = if (start < end) == (step > 0) { start.abs_diff(end) } else { 0 };
        Some(self.sequence(start, step, distance.div_ceil(step.unsigned_abs()).into()))
    }

    fn sequence(&mut self, start: i64, step: i64, length: u128) -> ValueId {
        if !self.allow_list(length) {
            return ValueId::POISON;
        }
        let number =
            |index: i64| self.store.values.int(start.wrapping_add(index.wrapping_mul(step)));
        let numbers: Parts = (0..length as i64).map(number).collect();
        self.make(Kind::List, Ty::INT_LIST, &numbers)
    }

    pub(super) fn fold_end(&mut self, operator: Operator, list: ValueId) -> Folded {
        match self.store.values.parts_of(Kind::List, list)? {
            [] => self.invalid(format!("`!{}` gets an empty list", operator.word())),
            &[head, ..] if operator == Operator::Head => Some(head),
            [_, tail @ ..] => Some(self.make(Kind::List, self.ty(list), &Parts::from_slice(tail))),
        }
    }

    pub(super) fn fold_flatten(&mut self, list: ValueId) -> Folded {
        let (lists, types) = (self.elements(list)?, &self.store.types);
        match types.element(self.ty(list)).filter(|&inner| types.element(inner).is_some()) {
            Some(inner) => self.join_lists(inner, &lists),
            None => Some(list),
        }
    }

    pub(super) fn join_lists(&mut self, ty: Ty, lists: &[ValueId]) -> Folded {
        let length = |&list| Some(self.store.values.parts_of(Kind::List, list)?.len() as u128);
        if !self.allow_list(lists.iter().map(length).sum::<Option<u128>>()?) {
            return Some(ValueId::POISON);
        }
        let mut joined = Parts::new();
        lists.iter().for_each(|&list| joined.extend_from_slice(self.store.values.parts(list)));
        Some(self.make(Kind::List, ty, &joined))
    }

    pub(super) fn fold_remove(&mut self, list: ValueId, unwanted: ValueId) -> Folded {
        let (mut kept, unwanted) = (self.elements(list)?, self.elements(unwanted)?);
        self.spend(kept.len() + unwanted.len());
        let unwanted: FxHashSet<_> = unwanted.iter().filter_map(|&v| self.comparable(v)).collect();
        kept.retain(|element| self.comparable(*element).is_none_or(|key| !unwanted.contains(&key)));
        Some(self.make(Kind::List, self.ty(list), &kept))
    }

    pub(super) fn fold_splat(&mut self, value: ValueId, count: ValueId) -> Folded {
        let count = self.store.values.exact_int(count).filter(|_| value != ValueId::UNSET)?;
        match u128::try_from(count) {
            Ok(count) if self.allow_list(count) => {
                Some(self.make_list(self.ty(value), &vec![value; count as usize]))
            }
            Ok(_) => Some(ValueId::POISON),
            Err(_) => self.invalid(format!("`!listsplat` cannot make {count} copies")),
        }
    }

    /// `body`, with the variables that these strings name bound to `values`.
    pub(super) fn with_bound(
        &mut self,
        names: &[ValueId],
        values: &[ValueId],
        body: ValueId,
    ) -> ValueId {
        let mut substitution = Substitution::new(&mut self.store.values);
        for (name, &value) in names.iter().filter_map(|name| name.symbol()).zip(values) {
            substitution.bind(name, false, value);
        }
        self.substitute(body, &mut substitution)
    }

    pub(super) fn fold_foreach(&mut self, ty: Ty, [name, over, body]: [ValueId; 3]) -> Folded {
        if self.kind(over) == Kind::Dag {
            return Some(self.map_dag(name, over, body));
        }
        let mut elements = self.elements(over)?;
        for element in &mut elements {
            *element = self.with_bound(&[name], &[*element], body);
        }
        Some(self.make(Kind::List, ty, &elements))
    }

    pub(super) fn fold_filter(&mut self, ty: Ty, [name, list, test]: [ValueId; 3]) -> Folded {
        let mut kept = Parts::new();
        for element in self.elements(list)? {
            match self.with_bound(&[name], &[element], test) {
                ValueId::POISON => return Some(ValueId::POISON),
                result => kept.extend(self.truth(result)?.then_some(element)),
            }
        }
        self.spend(self.store.values.parts(list).len());
        Some(self.make(Kind::List, ty, &kept))
    }

    pub(super) fn fold_sort(&mut self, ty: Ty, [name, list, key]: [ValueId; 3]) -> Folded {
        let mut keyed: Vec<(ValueId, ValueId)> = Vec::new();
        for element in self.elements(list)? {
            let key = self.with_bound(&[name], &[element], key);
            if key.is_poison() || key.is_open() {
                return key.is_poison().then_some(key);
            }
            if self.order(keyed.first().map_or(key, |&(first, _)| first), key).is_none() {
                let found = self.describe(key);
                let message =
                    format!("`!sort` needs keys that are all numbers or all strings, but {found}");
                return Some(self.fail(TypeMismatch, message));
            }
            keyed.push((key, element));
        }
        keyed.sort_by(|left, right| self.order(left.0, right.0).unwrap_or(Equal));
        let sorted: Parts = keyed.into_iter().map(|(_, element)| element).collect();
        Some(self.make(Kind::List, ty, &sorted))
    }

    pub(super) fn fold_left(&mut self, [start, list, sum, item, step]: [ValueId; 5]) -> Folded {
        let elements = self.elements(list)?;
        self.spend(elements.len());
        let next = |so_far, &element| self.with_bound(&[sum, item], &[so_far, element], step);
        Some(elements.iter().fold(start, next))
    }
}

//! Explains why a def's field never got a value.

use super::Evaluator;
use crate::eval::EvaluationCode;
use crate::eval::EvaluationCode::{
    IndexOutOfRange, InvalidOperand, SelfReference, UnresolvedValue, ValueOutOfRange,
};
use crate::hir::Operator;
use crate::store::{Draft, Focus, Kind, Symbol, Ty, ValueId};

impl Evaluator<'_> {
    /// Poisons each open field. Fields that are stuck on the same thing give one error.
    pub(super) fn refuse_open_fields(&mut self, draft: &mut Draft) {
        let mut reported: Vec<Option<ValueId>> = Vec::new();
        let mut spoilt = Vec::new();
        for (slot, &value) in draft.values.iter().enumerate() {
            let field = self.store.layouts.fields(draft.layout)[slot];
            let Some(open) = self.open_part(draft, value).filter(|_| !field.may_stay_open) else {
                continue;
            };
            spoilt.push(slot);
            let obstacle = self.obstacle(open);
            let (code, problem) = self.explain(draft, obstacle);
            // Each field of a cycle is stuck on another.
            let key = (code != SelfReference).then_some(obstacle);
            if !reported.contains(&key) {
                reported.push(key);
                let message = format!("`{}` has no value: {problem}", self.name(field.name));
                let focus = Some(Focus { lineage: draft.lineage, field: Some(field.name) });
                self.report(super::EvalError { focus, ..self.fault(code, message) });
            }
        }
        spoilt.into_iter().for_each(|slot| draft.values[slot] = ValueId::POISON);
    }

    /// A bit may go on referring to a bit of another field.
    fn open_part(&self, draft: &Draft, value: ValueId) -> Option<ValueId> {
        let values = &self.store.values;
        let is_reference = |bit: ValueId| match values.kind(bit) {
            Kind::Variable(_) => true,
            Kind::BitOf(_) => matches!(
                values.kind(values.parts(bit)[0]),
                Kind::Variable(name) if self.store.layouts.slot(draft.layout, name).is_some()
            ),
            _ => false,
        };
        match values.kind(value) {
            _ if !value.is_open() => None,
            Kind::Bits => {
                values.parts(value).iter().copied().find(|&bit| bit.is_open() && !is_reference(bit))
            }
            _ => Some(value),
        }
    }

    /// The innermost part that keeps a value open.
    fn obstacle(&self, mut value: ValueId) -> ValueId {
        loop {
            let parts = self.store.values.parts(value);
            let waited_for = match self.store.values.kind(value) {
                Kind::Operation(Operator::If, _) => &parts[..1],
                Kind::Operation(
                    Operator::Foreach | Operator::Filter | Operator::Sort | Operator::Foldl,
                    _,
                ) => &parts[..2],
                _ => parts,
            };
            match waited_for.iter().find(|part| part.is_open()) {
                Some(&part) => value = part,
                None => return value,
            }
        }
    }

    fn explain(&self, draft: &Draft, obstacle: ValueId) -> (EvaluationCode, String) {
        let values = &self.store.values;
        let text = self.excerpt(obstacle);
        match (values.kind(obstacle), values.parts(obstacle)) {
            (Kind::Variable(name), _) => self.explain_variable(draft, name, &text),
            (_, parts) if parts.contains(&ValueId::UNSET) => {
                (UnresolvedValue, format!("`{text}` cannot be computed from `?`"))
            }
            (Kind::Operation(Operator::Cast, to), &[value]) => match values.exact_int(value) {
                Some(number) if to == Ty::BIT => {
                    (ValueOutOfRange, format!("a `bit` is 0 or 1, not {number}"))
                }
                Some(number) if let Some(width) = self.store.types.width(to) => {
                    (ValueOutOfRange, format!("{number} does not fit in {width} bits"))
                }
                _ => (
                    InvalidOperand,
                    format!("`{}` cannot become {}", self.excerpt(value), self.describe_type(to)),
                ),
            },
            (Kind::Element | Kind::Slice, &[list, index]) => {
                let (index, length) = (self.excerpt(index), values.parts(list).len());
                (IndexOutOfRange, format!("index {index} is outside a list of length {length}"))
            }
            (Kind::Operation(Operator::Dag, _), &[_, arguments, names]) => {
                let (arguments, names) = (values.parts(arguments).len(), values.parts(names).len());
                (
                    InvalidOperand,
                    format!("the lists of `!dag` differ in length, {arguments} against {names}"),
                )
            }
            (Kind::Field(_), _) => (UnresolvedValue, format!("`{text}` has no known value")),
            _ => (UnresolvedValue, format!("`{text}` cannot be computed")),
        }
    }

    fn explain_variable(
        &self,
        draft: &Draft,
        name: Symbol,
        text: &str,
    ) -> (EvaluationCode, String) {
        match self.store.layouts.slot(draft.layout, name).map(|slot| draft.values[slot]) {
            Some(value) if value.is_open() => (
                SelfReference,
                format!("`{text}` depends on itself, as a field always means its final value"),
            ),
            Some(_) => (UnresolvedValue, format!("it reads `{text}`, which is unset")),
            None => (UnresolvedValue, format!("nothing gives `{text}` a value here")),
        }
    }
}

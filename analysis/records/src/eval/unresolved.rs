//! Explains why a def's field never got a value.

use super::EvaluationCode::*;
use super::{EvalError, EvaluationCode, Evaluator};
use crate::hir::Operator::*;
use crate::store::{Draft, Focus, Kind, Ty, ValueId};

impl Evaluator<'_> {
    /// Poisons each open field. Fields that are stuck on the same thing give one error.
    pub(super) fn report_open_fields(&mut self, draft: &mut Draft) {
        let mut reported: Vec<Option<ValueId>> = Vec::new();
        let mut poisoned = Vec::new();
        for (slot, &value) in draft.values.iter().enumerate() {
            let field = self.store.layouts.fields(draft.layout)[slot];
            let Some(open) = self.open_part(draft, value).filter(|_| !field.may_stay_open) else {
                continue;
            };
            poisoned.push(slot);
            let blocker = self.blocker(open);
            let (code, problem) = self.explain(draft, blocker);
            // Each field of a cycle is stuck on another.
            let key = (code != SelfReference).then_some(blocker);
            if !reported.contains(&key) {
                reported.push(key);
                let message = format!("`{}` has no value: {problem}", self.name(field.name));
                let focus = Some(Focus { derivation: draft.derivation, field: Some(field.name) });
                self.report(EvalError { focus, ..self.fold_error(code, message) });
            }
        }
        poisoned.into_iter().for_each(|slot| draft.values[slot] = ValueId::POISON);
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
    fn blocker(&self, mut value: ValueId) -> ValueId {
        loop {
            let parts = self.store.values.parts(value);
            let waited_for = match self.kind(value) {
                Kind::Operation(If, _) => &parts[..1],
                Kind::Operation(Foreach | Filter | Sort | Foldl, _) => &parts[..2],
                _ => parts,
            };
            match waited_for.iter().find(|part| part.is_open()) {
                Some(&part) => value = part,
                None => return value,
            }
        }
    }

    fn explain(&self, draft: &Draft, blocker: ValueId) -> (EvaluationCode, String) {
        let values = &self.store.values;
        let text = self.excerpt(blocker);
        match (values.kind(blocker), values.parts(blocker)) {
            (Kind::Variable(name), _) => match self.store.layouts.slot(draft.layout, name) {
                Some(slot) if draft.values[slot].is_open() => (
                    SelfReference,
                    format!("`{text}` depends on itself, as a field always means its final value"),
                ),
                Some(_) => (UnresolvedValue, format!("it reads `{text}`, which is unset")),
                None => (UnresolvedValue, format!("nothing gives `{text}` a value here")),
            },
            (Kind::Instance(_), _) => (
                UnresolvedValue,
                format!(
                    "`{text}` never becomes a record, as an operator dropped an unknown from its \
                     arguments; test for that case with `!if`"
                ),
            ),
            (_, parts) if parts.contains(&ValueId::UNSET) => {
                (UnresolvedValue, format!("`{text}` cannot be computed from `?`"))
            }
            (Kind::Operation(Cast, to), &[value]) => match values.exact_int(value) {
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
            (Kind::Operation(Dag, _), &[_, arguments, names]) => {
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
}

//! `assert` and `dump`.

use super::Evaluator;
use super::substitute::Substitution;
use crate::eval::EvaluationCode::{AssertionFailed, DumpOutput, TypeMismatch};
use crate::hir::{NodeId, Operator};
use crate::store::{Check, Kind, Ty, ValueId};

impl Evaluator<'_> {
    /// Without a condition it is a `dump`.
    pub(super) fn read_check(&mut self, condition: Option<NodeId>, message: NodeId) -> Check {
        let site = self.site_of(condition.unwrap_or(message));
        let condition = condition.map(|node| self.value(node, None));
        let mut message = self.value(message, None);
        if condition.is_none() && matches!(self.store.values.kind(message), Kind::Record(_)) {
            message = self.operate(Operator::Repr, Ty::STRING, &[message]);
        }
        // Outside a record nothing would settle the names in a `dump` later.
        if condition.is_none() && self.record.is_none() {
            let mut nothing = Substitution::new(&mut self.store.values).settling();
            message = self.substitute(message, &mut nothing);
        }
        Check { site, condition, message, call: None }
    }

    pub(super) fn substitute_check(&mut self, check: &mut Check, with: &mut Substitution) {
        check.condition = check.condition.map(|value| self.substitute(value, with));
        check.message = self.substitute(check.message, with);
    }

    pub(super) fn run_check(&mut self, &Check { site, condition, message, call }: &Check) {
        let holds =
            condition.is_some_and(|value| value.is_poison() || self.truth(value) == Some(true));
        if holds || message == ValueId::POISON {
            return;
        }
        let line =
            self.text(message).map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        let (code, message) = match (condition, line) {
            (None, Some(line)) => (DumpOutput, line),
            (None, None) => {
                let found = self.describe(message);
                (
                    TypeMismatch,
                    format!("`dump` needs a string or a def, but {found}; `!repr` makes one"),
                )
            }
            (Some(condition), _) if self.truth(condition).is_none() => {
                let found = self.describe(condition);
                (
                    TypeMismatch,
                    format!("an assertion's condition must be a known number, but {found}"),
                )
            }
            (Some(_), Some(line)) => (AssertionFailed, format!("assertion failed: {line}")),
            (Some(_), None) => (AssertionFailed, "assertion failed".to_owned()),
        };
        self.report(super::EvalError { call, ..self.fault(code, message).written_at(site) });
    }
}

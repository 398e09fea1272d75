//! `assert` and `dump`.

use super::EvaluationCode::*;
use super::substitute::Substitution;
use super::{EvalError, Evaluator};
use crate::hir::{NodeId, Operator};
use crate::store::{Check, Kind, Ty, ValueId};

impl Evaluator<'_> {
    /// Without a condition it is a `dump`.
    pub(super) fn read_check(&mut self, condition: Option<NodeId>, message: NodeId) -> Check {
        let site = self.site_of(condition.unwrap_or(message));
        let condition = condition.map(|node| self.value(node, None));
        let mut message = self.value(message, None);
        if condition.is_none() && matches!(self.kind(message), Kind::Record(_)) {
            message = self.operate(Operator::Repr, Ty::STRING, &[message]);
        }
        // Outside a record nothing would resolve the names in a `dump` later.
        if condition.is_none() && self.record.is_none() {
            self.site = site;
            let mut nothing = Substitution::new(&mut self.store.values).finalizing();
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
        let error = match (condition, line) {
            (None, Some(line)) => self.fold_error(DumpOutput, line),
            (None, None) => {
                let found = self.describe(message);
                let text = format!("`dump` needs a string or a def, but {found}");
                self.fold_error(TypeMismatch, text + "; `!repr` makes one")
            }
            (Some(condition), _) if self.truth(condition).is_none() => {
                let found = self.describe(condition);
                let text = format!("an assertion's condition must be a known number, but {found}");
                self.fold_error(TypeMismatch, text)
            }
            (_, Some(line)) => {
                self.fold_error(AssertionFailed, format!("assertion failed: {line}"))
            }
            (_, None) => self.fold_error(AssertionFailed, "assertion failed"),
        };
        self.report(EvalError { call, ..error.written_at(site) });
    }
}

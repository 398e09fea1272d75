//! The additional constraints of a pattern, and its benefit.

use records::{Dag, Place, Record, Value};

use super::fail;
use super::symbols::Symbols;
use crate::mlir::{MlirCode, elements};
use crate::{Checked, ReadError, error_free, ods};

const MAX_NAMES: usize = 4;

pub(super) fn check(pattern: Record<'_>, symbols: &Symbols<'_>) -> Checked<()> {
    for (index, value) in elements(pattern, ods::Pattern::constraints).enumerate() {
        let dag = value.as_dag().ok_or(ReadError::Inherited)?;
        let place = pattern.place().field(ods::Pattern::constraints).element(index);
        check_shape(dag, &place)?;
        if let Some(name) = dag.operator_name() {
            symbols.resolve(name, &place.operator_name())?;
        }
        for (index, argument) in dag.arguments().enumerate() {
            let Some(name) = argument.name else {
                let message =
                    format!("a constraint applies to `$names`, not to `{}`", argument.value);
                return fail(MlirCode::RewriteConstraint, place.argument(index), message);
            };
            symbols.resolve(name, &place.argument_name(index))?;
        }
    }
    Ok(())
}

fn check_shape(dag: Dag<'_>, place: &Place) -> Checked<()> {
    let (operator, given) = (dag.operator(), dag.len());
    let record = operator.as_record().map(error_free).transpose()?;
    let is_a = |class| record.is_some_and(|record| record.is_a(class));
    let problem = if !is_a(ods::Constraint) {
        "is not a `Constraint`".to_owned()
    } else if is_a(ods::AttrConstraint) {
        "constrains an attribute, so it belongs on that attribute in the matched op".to_owned()
    } else if is_a(ods::TypeConstraint) && given != 1 {
        format!("constrains a type, so it takes 1 argument, not {given}")
    } else if given > MAX_NAMES {
        format!("is given {given} arguments, but a constraint takes at most {MAX_NAMES}")
    } else {
        return Ok(());
    };
    fail(MlirCode::RewriteConstraint, place.operator(), format!("`{operator}` {problem}"))
}

pub(super) fn check_benefit(pattern: Record<'_>) -> Checked<()> {
    let dag = pattern.get(ods::Pattern::benefitDelta).ok_or(ReadError::Inherited)?;
    if dag.len() == 1 && dag.arguments().all(|it| matches!(it.value, Value::Int(_))) {
        return Ok(());
    }
    let message = "a benefit is one integer, as in `(addBenefit 1)`";
    fail(MlirCode::RewriteDirective, pattern.place().field(ods::Pattern::benefitDelta), message)
}

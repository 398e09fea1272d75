//! The range checks on the constant arguments of NEON, SVE and SME.

use records::{Finding, Record, wording};

use super::codes::VectorCode::MisreadVectorField;
use crate::schema::clang::immediates::ImmCheck;
use crate::schema::clang::sve::Inst;

/// A warning for each check that names an argument which the builtin lacks.
pub(super) fn stray_checks(intrinsic: Record<'_>, arguments: usize) -> Vec<Finding> {
    let checks = intrinsic.records(Inst::ImmChecks).enumerate();
    let findings = checks.filter_map(|(position, check)| {
        let indices = [ImmCheck::ImmArgIdx, ImmCheck::TypeContextArgIdx].map(|it| check.get(it));
        let index = indices.into_iter().flatten().find(|&index| index >= arguments as i64)?;
        let message = format!(
            "this check names argument {index}, but the builtin has {}, counted from 0",
            wording::count(arguments, "argument")
        );
        let place = intrinsic.place().field(Inst::ImmChecks).element(position);
        Some(Finding::new(MisreadVectorField, place, message))
    });
    findings.collect()
}

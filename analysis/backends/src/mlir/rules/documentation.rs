//! What only a dialect's documentation reads.

use records::{Finding, Record, Severity};

use super::Dialects;
use crate::mlir::MlirCode;
use crate::{ods, requirements};

pub(super) fn check_group(dialects: &Dialects<'_>, op: Record<'_>) -> Vec<Finding> {
    let Some(group) = op.get(ods::Op::opDocGroup) else { return Vec::new() };
    let Some(step) = dialects.selection.dialect_documenter(op) else { return Vec::new() };
    let config = dialects.cx.config;
    let mut code = config.code_for(step, MlirCode::UnsetField);
    // A build that we cannot see may never write documentation.
    if !config.build.knows_all_steps {
        code = code.with_severity(Severity::Warning);
    }
    requirements::unset(group, ods::DOC_GROUP, code)
}

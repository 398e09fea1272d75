//! What only a dialect's documentation reads.

use records::{Finding, Record};

use super::Dialects;
use crate::mlir::MlirCode;
use crate::{ods, requirements};

pub(super) fn check_group(dialects: &Dialects<'_>, op: Record<'_>) -> Vec<Finding> {
    let Some(group) = op.get(ods::Op::opDocGroup) else { return Vec::new() };
    let Some(step) = dialects.selection.dialect_documenter(op) else { return Vec::new() };
    requirements::unset(
        group,
        ods::DOC_GROUP,
        dialects.cx.config.code_for(step, MlirCode::UnsetField),
    )
}

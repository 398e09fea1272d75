//! Constraints that become C++ functions.

use records::{Finding, Record};

use super::{Dialects, first_unset};
use crate::{fields, ods};

/// The generators pass over the constraints of included files.
pub(super) fn check(_: &Dialects<'_>, constraint: Record<'_>) -> Vec<Finding> {
    let name = constraint.get(ods::TypeConstraint::cppFunctionName).filter(|it| !it.is_empty());
    let found = name.and_then(|_| first_unset(constraint, fields![ods::Constraint: predicate]));
    Vec::from_iter(found.map(|finding| finding.if_in_root_file(constraint.id())))
}

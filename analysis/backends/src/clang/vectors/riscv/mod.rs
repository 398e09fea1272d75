//! RISC-V's vector builtins, and those of its vendors.

mod conflicts;
mod prototype;
mod types;
mod variants;

use records::{Finding, Record};

pub(super) use self::conflicts::{conflicting_declarations, conflicting_lowerings};
use self::variants::variants;
use crate::Context;

pub(super) fn check<'w>(cx: &Context<'w>, builtin: Record<'w>) -> Vec<Finding> {
    match variants(cx, builtin) {
        Ok(variants) => variants.warnings.clone(),
        Err(error) => Vec::from_iter(error.clone().into_finding()),
    }
}

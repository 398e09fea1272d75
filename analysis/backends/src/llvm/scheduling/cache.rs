//! What the queries about one target's scheduling share.

use std::sync::Arc;

use records::Lazy;

use super::instregex::InstregexMatcher;
use super::models::MachineModels;
use crate::llvm::Target;

#[derive(Default)]
pub(crate) struct SchedulingCache<'w> {
    models: Lazy<Option<Arc<MachineModels<'w>>>>,
    matcher: Lazy<InstregexMatcher<'w>>,
}

/// `None` if the headers have no scheduling classes.
pub(super) fn models<'t, 'w>(target: &'t Target<'w>) -> Option<&'t Arc<MachineModels<'w>>> {
    target.scheduling.models.get(|| MachineModels::new(target).map(Arc::new)).as_ref()
}

pub(super) fn matcher<'t, 'w>(target: &'t Target<'w>) -> &'t InstregexMatcher<'w> {
    target.scheduling.matcher.get(|| InstregexMatcher::of_target(target))
}

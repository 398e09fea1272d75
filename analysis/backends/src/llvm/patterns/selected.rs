//! Which alternatives of a typed pattern can match.

use records::Finding;
use smallvec::SmallVec;

use super::{Fallible, Inference, NodeId};
use crate::Generator;

/// What an error-free record selects.
#[derive(Default)]
pub(super) struct Selected {
    /// Each source that can match, with its result.
    pub(super) matches: SmallVec<[(NodeId, NodeId); 2]>,
    /// For each match, the modes in which it has types.
    pub(super) modes: SmallVec<[SmallVec<[usize; 4]>; 2]>,
    pub(super) warning: Option<Finding>,
}

impl Inference<'_, '_> {
    pub(super) fn select(&mut self) -> Fallible<Selected> {
        let mut selected = Selected::default();
        let Some(typed) = self.run()?.filter(|typed| self.is_possible(typed.result)) else {
            return Ok(selected);
        };
        let (result, builds_matcher) = (typed.result, self.cx.target.runs(Generator::DagIsel));
        for source in typed.alternatives {
            if !self.is_possible(source) {
                continue;
            }
            if let Some(warning) = self.misplaced_constant(source) {
                selected.warning = Some(warning);
                continue;
            }
            self.check_root(source)?;
            self.check_names(source, result)?;
            let modes: SmallVec<[usize; 4]> = self.modes_of(source, result).collect();
            if modes.is_empty() {
                continue;
            }
            if builds_matcher {
                self.check_leaves(source, &mut SmallVec::new())?;
                if !self.cx.drops_conflicts() {
                    self.check_legality(source, &modes)?;
                }
            }
            selected.matches.push((source, result));
            selected.modes.push(modes);
        }
        if builds_matcher && !selected.matches.is_empty() {
            self.check_emitted(result)?;
        }
        Ok(selected)
    }
}

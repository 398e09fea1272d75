//! Turns a failed run into a message on the token to change.
//!
//! Where inference stumbles says little about who is at fault. So the rules of the run are solved
//! again, a mode at a time, without those of one suspect token after another. The first token
//! without which all is well gets the error, set against the nearest rule that it contradicts.

mod blame;
mod open;
mod replay;
mod sentences;

use records::{Finding, Place, Record};

use self::replay::Replay;
use super::Selection;
use super::forest::NodeId;
use super::inference::Inference;
use super::typing::Rule;
use super::verdict::Suspect;
use crate::llvm::patterns::PatternCode;

pub(super) struct Explanation {
    pub(super) finding: Finding,
    pub(super) suspects: Vec<Suspect>,
    certainty: Certainty,
    /// A pattern that is meant for one mode has such a conflict in each of the others.
    involves_mode: bool,
}

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// Changing this one token mends the pattern.
    Sufficient,
    Involved,
    /// The rules agree, but on a type that no register class holds.
    Illegal,
    /// Something in the pattern does not exist in this mode.
    Absent,
}

impl<'w> Selection<'_, 'w> {
    /// `None` if the conflict may come of an error elsewhere.
    pub(super) fn explain_conflict(&self, record: Record<'w>) -> Option<Explanation> {
        let mut inference = Inference::new(self, record).traced();
        // The trace is of use however the run ends.
        _ = inference.run();
        let rules = inference.trace.take().unwrap_or_default();
        let explanation =
            inference.in_contradictory_fragment().or_else(|| inference.explain(&rules));
        let explanation = explanation.unwrap_or_else(|| inference.unexplained());
        (explanation.certainty < Certainty::Illegal || self.target.knows_all_classes())
            .then_some(explanation)
    }
}

impl<'s> Inference<'s, '_> {
    fn explain(&self, rules: &[Rule<'s>]) -> Option<Explanation> {
        let modes = self.cx.universe.modes.len();
        let mut by_mode: Vec<_> = (0..modes)
            .filter_map(|mode| Some((mode, Replay::new(self, rules, mode).explain()?)))
            .collect();
        by_mode.sort_by_key(|(_, explanation)| (explanation.certainty, explanation.involves_mode));
        let mut by_mode = by_mode.into_iter();
        let (mode, mut best) = by_mode.next()?;

        let is_alike =
            |(_, other): &(usize, Explanation)| other.finding.message == best.finding.message;
        if by_mode.len() + 1 < modes || !by_mode.as_slice().iter().all(is_alike) {
            best.finding.message =
                format!("in {}, {}", self.cx.mode_in_words(mode), best.finding.message);
            for (mode, Explanation { finding, .. }) in by_mode {
                let note = format!("in {}, {}", self.cx.mode_in_words(mode), finding.message);
                best.finding.notes.push((finding.place, note));
            }
        }
        Some(best)
    }

    /// A fragment that no operands could mend gets the error in place of its users.
    fn in_contradictory_fragment(&self) -> Option<Explanation> {
        let is_contradictory = |record: &Record<'_>| {
            self.fragment(record.id()).is_ok_and(|fragment| fragment.is_contradictory())
        };
        let written = self.forest.ids().filter(|&id| self.forest[id].via.is_none());
        let fragment =
            written.filter_map(|id| Some(self.term(id)?.record)).find(is_contradictory)?;
        self.cx.explain_conflict(fragment).filter(|found| found.certainty < Certainty::Illegal)
    }

    /// The conflict came of a type that was picked for an inner instruction.
    fn unexplained(&self) -> Explanation {
        let mut slots = self.forest.ids().flat_map(|id| self.forest.slots(id));
        let id = slots.find(|&slot| self.forest.is_impossible(slot));
        let id = id.map(|slot| self.forest.owner(slot));
        let code = PatternCode::TypeConflict;
        let finding = match id {
            Some(id) => {
                let message =
                    format!("no type fits {}; a cast says which is meant", self.subject(id));
                self.fault(code, id, message)
            }
            None => Finding::new(code, self.record.place(), "the types here contradict each other"),
        };
        Explanation {
            finding,
            suspects: Vec::new(),
            certainty: Certainty::Absent,
            involves_mode: false,
        }
    }

    /// Where in a fragment's body a node comes from.
    pub(super) fn expansion_note(&self, id: NodeId) -> Option<(Place, String)> {
        let node = &self.forest[id];
        let fragment = self.cx.records.record(node.via?.fragment);
        let note = format!("`{fragment}` expands to this `{}`", self.head_text(id));
        Some((node.spot.token(self.cx.records), note))
    }
}

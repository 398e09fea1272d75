//! Turns a failed run into a message on the token to change.
//!
//! Where inference fails says little about which token is wrong. So the rules of the run are solved
//! again, a mode at a time, leaving out those of one token after another. The first token without
//! which they agree gets the error, which names the nearest rule that it contradicts.

mod ambiguity;
mod blame;
mod messages;
mod replay;

use records::{Finding, Place, Record};

use self::replay::Replay;
use super::error::PossibleCause;
use super::{Inference, NodeId, PatternCode, Selection, TypeRule};

pub(super) struct Explanation {
    pub(super) finding: Finding,
    pub(super) causes: Vec<PossibleCause>,
    certainty: Certainty,
    /// A pattern that is meant for one mode has such a conflict in each of the others.
    involves_mode: bool,
}

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// Changing this one token fixes the pattern.
    Sufficient,
    Involved,
    /// The rules agree, but on a type that no register class holds.
    Illegal,
    /// Something in the pattern does not exist in this mode.
    Absent,
}

impl<'w> Selection<'_, 'w> {
    /// `None` if the conflict may come from an error elsewhere.
    pub(super) fn explain_conflict(&self, record: Record<'w>) -> Option<Explanation> {
        let mut inference = Inference::new(self, record);
        (inference.is_lenient, inference.trace) = (true, Some(Vec::new()));
        // The trace is useful however the run ends.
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
    fn explain(&self, rules: &[TypeRule<'s>]) -> Option<Explanation> {
        let modes = self.cx.table.modes.len();
        let mut by_mode: Vec<_> = (0..modes)
            .filter_map(|mode| Some((mode, Replay::new(self, rules, mode).explain()?)))
            .collect();
        by_mode.sort_by_key(|(_, explanation)| (explanation.certainty, explanation.involves_mode));
        let mut by_mode = by_mode.into_iter();
        let (mode, mut best) = by_mode.next()?;

        let is_alike =
            |(_, other): &(usize, Explanation)| other.finding.message == best.finding.message;
        if by_mode.len() + 1 < modes || !by_mode.as_slice().iter().all(is_alike) {
            let in_mode = |mode, message| format!("in {}, {message}", self.cx.display_mode(mode));
            best.finding.message = in_mode(mode, best.finding.message);
            for (mode, Explanation { finding, .. }) in by_mode {
                best.finding.notes.push((finding.place, in_mode(mode, finding.message)));
            }
        }
        Some(best)
    }

    /// A fragment that conflicts whatever its operands are gets the error, not its users.
    fn in_contradictory_fragment(&self) -> Option<Explanation> {
        let is_contradictory = |record: &Record<'_>| {
            self.fragment(record.id()).is_ok_and(|fragment| fragment.is_contradictory())
        };
        let written = self.arena.ids().filter(|&id| self.arena[id].via.is_none());
        let fragment =
            written.filter_map(|id| Some(self.term(id)?.record)).find(is_contradictory)?;
        self.cx.explain_conflict(fragment).filter(|found| found.certainty < Certainty::Illegal)
    }

    /// The conflict comes from a type that was picked for an inner instruction.
    fn unexplained(&self) -> Explanation {
        let mut vars = self.arena.ids().flat_map(|id| self.arena.vars(id));
        let id = vars.find(|&var| self.arena.is_impossible(var));
        let id = id.map(|var| self.arena.owner(var));
        let code = PatternCode::TypeConflict;
        let finding = match id {
            Some(id) => {
                let message =
                    format!("no type fits {}; a cast says which is meant", self.subject(id));
                self.error(code, id, message)
            }
            None => Finding::new(code, self.record.place(), "the types here contradict each other"),
        };
        Explanation::new(finding, Certainty::Absent)
    }

    /// Where in a fragment's body a node comes from.
    pub(super) fn expansion_note(&self, id: NodeId) -> Option<(Place, String)> {
        let node = &self.arena[id];
        let fragment = self.cx.records.record(node.via?.fragment);
        let note = format!("`{fragment}` expands to this `{}`", self.head_text(id));
        Some((node.site.token(self.cx.records), note))
    }
}

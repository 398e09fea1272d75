//! A value that could still have several types.

use records::{Finding, Fix};

use crate::llvm::patterns::PatternCode;
use crate::llvm::patterns::forest::{NodeId, Slot};
use crate::llvm::patterns::inference::Inference;

const MOST_CASTS: usize = 16;

impl Inference<'_, '_> {
    /// `first` is open. A value that the author can put a cast around takes its place.
    pub(in crate::llvm::patterns) fn explain_open(&self, roots: &[NodeId], first: Slot) -> Finding {
        let forest = &self.forest;
        let can_be_cast = |slot: Slot| forest[forest.owner(slot)].via.is_none_or(|via| via.is_root);
        let mut slots = roots.iter().flat_map(|&root| forest.slots_under(root));
        let slot = slots.find(|&slot| forest.is_open(slot) && can_be_cast(slot)).unwrap_or(first);
        let id = forest.owner(slot);

        let universe = &self.cx.universe;
        let candidates = |slot, mode: usize| forest.types(slot)[mode].unwrap_or_default();
        let mode =
            (0..universe.modes.len()).find(|&mode| candidates(slot, mode).len() > 1).unwrap_or(0);
        let example = |slot| {
            let first = candidates(slot, mode).iter().next();
            first.map_or("i32", |ty| universe.shapes[ty].spelling.as_str())
        };
        let cast_to = |choice: &str| {
            let types = forest.slots(id).map(|it| if it == slot { choice } else { example(it) });
            match types.collect::<Vec<_>>()[..] {
                [only] => only.to_owned(),
                ref several => format!("[{}]", several.join(", ")),
            }
        };
        let cast = cast_to(example(slot));
        let advice = match can_be_cast(slot) {
            true => format!("say which with a cast, such as `({cast} {})`", self.source_text(id)),
            false => format!("say which in the fragment, with a cast such as `({cast} …)`"),
        };
        let message = format!(
            "{} could be {}{}; {advice}",
            self.subject(id),
            universe.set_in_words(candidates(slot, mode)),
            self.mode_suffix(slot, mode),
        );
        let choices = candidates(slot, mode).iter().filter(|_| can_be_cast(slot));
        let casts = choices.map(|ty| Fix::Cast(cast_to(&universe.shapes[ty].spelling)));
        self.fault(PatternCode::AmbiguousType, id, message).with_fixes(casts.take(MOST_CASTS))
    }
}

//! Explains a value that could still have several types.

use records::Fix;

use crate::llvm::patterns::{Fallible, Inference, NodeId, PatternCode, TypeVar};

const MAX_CASTS: usize = 16;

impl Inference<'_, '_> {
    pub(in crate::llvm::patterns) fn require_unambiguous(&self, roots: &[NodeId]) -> Fallible {
        let Some(first) = self.ambiguity(roots) else { return Ok(()) };
        let arena = &self.arena;
        // Prefer a value that the user can put a cast around.
        let can_be_cast = |var: TypeVar| arena[arena.owner(var)].is_outermost();
        let mut vars = roots.iter().flat_map(|&root| arena.vars_under(root));
        let var = vars.find(|&var| arena.is_ambiguous(var) && can_be_cast(var)).unwrap_or(first);
        let id = arena.owner(var);

        let table = &self.cx.table;
        let candidates = |var, mode: usize| arena.types(var)[mode].unwrap_or_default();
        let mode =
            (0..table.modes.len()).find(|&mode| candidates(var, mode).len() > 1).unwrap_or(0);
        let example = |var| {
            let first = candidates(var, mode).iter().next();
            first.map_or("i32", |ty| table.info[ty].spelling.as_str())
        };
        let cast_to = |choice: &str| {
            let types = arena.vars(id).map(|it| if it == var { choice } else { example(it) });
            match types.collect::<Vec<_>>()[..] {
                [only] => only.to_owned(),
                ref several => format!("[{}]", several.join(", ")),
            }
        };
        let cast = cast_to(example(var));
        let advice = match can_be_cast(var) {
            true => format!("say which with a cast, such as `({cast} {})`", self.source_text(id)),
            false => format!("say which in the fragment, with a cast such as `({cast} …)`"),
        };
        let message = format!(
            "{} could be {}{}; {advice}",
            self.subject(id),
            table.display_set(candidates(var, mode)),
            self.mode_suffix(var, mode),
        );
        let choices = candidates(var, mode).iter().filter(|_| can_be_cast(var));
        let casts = choices.map(|ty| Fix::Cast(cast_to(&table.info[ty].spelling)));
        let finding = self.error(PatternCode::AmbiguousType, id, message);
        Err(finding.with_fixes(casts.take(MAX_CASTS)).into())
    }
}

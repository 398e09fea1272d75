//! Explains a value that could still have several types.

use records::{Fix, Record};

use crate::llvm::patterns::{Fallible, Inference, NodeId, PatternCode, TypeSet, TypeVar};
use crate::td;

const MAX_CASTS: usize = 16;

impl<'w> Inference<'_, 'w> {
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
        let example =
            |var| self.casts(var, mode).into_iter().next().unwrap_or_else(|| "i32".into());
        let cast_to = |choice: &str| {
            let types =
                arena.vars(id).map(|it| if it == var { choice.to_owned() } else { example(it) });
            match &types.collect::<Vec<_>>()[..] {
                [only] => only.clone(),
                several => format!("[{}]", several.join(", ")),
            }
        };
        let cast = cast_to(&example(var));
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
        let choices = self.casts(var, mode).into_iter().filter(|_| can_be_cast(var));
        let casts = choices.map(|ty| Fix::Cast(cast_to(&ty)));
        let finding = self.error(PatternCode::AmbiguousType, id, message);
        Err(finding.with_fixes(casts.take(MAX_CASTS)).into())
    }

    /// The types that settle `var` and suit every mode that it has a type in, since a cast that
    /// conflicts in one mode drops the pattern there. Failing those, the ones that suit `mode`.
    fn casts(&self, var: TypeVar, mode: usize) -> Vec<String> {
        let (table, candidates) = (&self.cx.table, self.arena.types(var));
        let in_modes = candidates.iter().enumerate();
        let live: Vec<_> = in_modes
            .filter_map(|(mode, set)| Some((mode, set.filter(|it| !it.is_empty())?)))
            .collect();
        let own = candidates[mode].unwrap_or_default();
        let shared = live.iter().fold(own, |shared, &(_, set)| shared & set);

        let settles = |record: &Record<'w>| {
            let Some(types) = table.of_record(self.cx.target, *record) else { return false };
            let chosen = |mode: usize| types[mode].and_then(TypeSet::only);
            live.iter().all(|&(mode, set)| chosen(mode).is_some_and(|ty| set.contains(ty)))
                && live.iter().any(|&(other, _)| chosen(other) != chosen(mode))
        };
        let by_mode = self.cx.records.derived_from(td::ValueTypeByHwMode).into_iter();
        let by_mode = by_mode.filter(|it| !it.is_anonymous()).filter(settles);
        let mut casts: Vec<_> = by_mode.map(Record::label).collect();
        let plain = if casts.is_empty() && shared.is_empty() { own } else { shared };
        casts.extend(plain.iter().map(|ty| table.info[ty].spelling.clone()));
        casts
    }
}

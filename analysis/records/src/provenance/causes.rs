//! One diagnostic for a mistake in a definition that shows only where the definition is used.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_REPEATS_SHOWN, Mark, groups, location, merge_repeats, related, trace};
use crate::diagnostics::{Diagnostic, Location, MAX_ERRORS, Place};
use crate::eval::Scratch;
use crate::replay::Sources;

/// Each diagnostic comes with the causes of its findings, and is merged with the others that share
/// its most common cause.
pub(super) fn merge_by_cause(
    scratch: &mut Scratch<'_>,
    sources: &Sources<'_>,
    diagnostics: Vec<(Diagnostic, Vec<&Place>)>,
) -> Vec<Diagnostic> {
    let (diagnostics, causes): (Vec<_>, Vec<_>) = diagnostics.into_iter().unzip();
    if diagnostics.len() <= MAX_ERRORS {
        return diagnostics;
    }
    let store = scratch.finished();
    let mut traced = FxHashMap::default();
    let mut shares = FxHashMap::<Mark, usize>::default();
    let mut marks_of = |places: Vec<_>| -> Vec<Mark> {
        let mut token = |place| Some(trace(scratch, place)?.marks.pop()?.0);
        let cached = |place| traced.entry(place).or_insert_with(|| token(place)).clone();
        let marks = places.into_iter().filter_map(cached);
        let mut seen = FxHashSet::default();
        let marks: Vec<_> = marks.filter(|mark| seen.insert(mark.clone())).collect();
        marks.iter().for_each(|mark| *shares.entry(mark.clone()).or_default() += 1);
        marks
    };
    let marks: Vec<_> = causes.into_iter().map(&mut marks_of).collect();

    let is_user_code = |mark: &Mark| sources.is_user_code(store, mark.site);
    let commonest = marks.iter().enumerate().map(|(index, marks)| {
        let common = marks.iter().filter(|&mark| shares[mark] > MAX_ERRORS);
        common.min_by_key(|&mark| (Reverse(shares[mark]), !is_user_code(mark))).ok_or(index)
    });
    let join = |group: Vec<(Result<&Mark, usize>, Diagnostic)>| {
        let cause = group[0].0.ok().filter(|&mark| group.len() > 1 && is_user_code(mark));
        let uses = group.into_iter().map(|(_, diagnostic)| diagnostic).collect();
        match cause {
            Some(mark) => at_definition(uses, location(store, sources, mark)),
            None => merge_repeats(uses, None),
        }
    };
    groups(commonest.zip(diagnostics), |(cause, _)| *cause).into_iter().map(join).collect()
}

fn at_definition(uses: Vec<Diagnostic>, location: Location) -> Diagnostic {
    let first = &uses[0];
    let message = format!("{} uses of this fail; the first: {}", uses.len(), first.message);
    let shown = uses.iter().take(MAX_REPEATS_SHOWN);
    let notes = first.related.iter().filter(|note| note.location != location).cloned();
    let related = shown.map(|it| related(it.location.clone(), &it.message)).chain(notes).collect();
    Diagnostic { related, ..Diagnostic::new(first.code, location, message) }
}

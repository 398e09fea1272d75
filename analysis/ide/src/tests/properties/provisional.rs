//! An evaluation that has paused anywhere answers requests, gives no false error, and ends exact.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use project::RootId;
use records::fixture::{Markup, PRELUDE};
use records::threads::on_deep_stack;
use records::{Location, Severity};

use super::live::{Files, edited, fresh_fixture, set_files};
use super::{assert_inside_its_file, rng_for, settings};
use crate::fixture::Fixture;
use crate::tests::reference;
use crate::{Cancellable, TextRange, TextSize, queries};

const SPARSENESS: usize = 5;
const POSITIONS: usize = 25;

#[test]
fn provisional_evaluations_are_sound() {
    let ((rounds, seed), pairs) = (settings(5), reference::example_pairs());
    let (all, mut pauses) = (pairs.concat(), 0);
    on_deep_stack(|| {
        for [_, example] in pairs.iter().skip(seed as usize % SPARSENESS).step_by(SPARSENESS) {
            let (rng, mut files) = (&mut rng_for(example, seed), Markup::parse(example).files);
            let mut live = fresh_fixture(&files);
            live.diagnostics();
            let root = live.root.path().to_owned();
            let header = example.strip_prefix("include \"").and_then(|it| it.split('"').next());
            let header = header.map(|name| Path::new(PRELUDE).join(name));
            let header = header.filter(|it| files.contains_key(it));
            let original = files.clone();
            for _ in 0..rounds {
                let path = header.as_ref().filter(|_| rng.bool()).unwrap_or(&root);
                let text = if rng.bool() { &files[path] } else { &original[path] };
                let mut changed = files.clone();
                changed.insert(path.clone(), edited(text, &all, rng).into());
                set_files(&mut live, &std::mem::replace(&mut files, changed.clone()), &changed);
                if pause(&live, rng.usize(1..8)) {
                    pauses += 1;
                    check_errors(&live, &files, path);
                    ask(&live, &root, rng).unwrap();
                    ask(&live, path, rng).unwrap();
                }
            }
            assert_eq!(live.render(), fresh_fixture(&files).render(), "after edits of:\n{example}");
        }
    });
    assert!(pauses > 20, "only {pauses} evaluations were provisional");
}

/// An update pauses before a statement that was cancelled. Returns whether it has.
fn pause(live: &Fixture, polls: usize) -> bool {
    let polls = AtomicUsize::new(polls);
    let cancel = || {
        if polls.fetch_sub(1, Ordering::Relaxed) == 0 {
            resume_unwind(Box::new(()));
        }
    };
    let (analysis, root) = (live.analysis(), &live.root);
    let cancelled = analysis.run(|db| {
        let program = queries::program(db, RootId::new(db, root.clone()));
        _ = catch_unwind(AssertUnwindSafe(|| db.evaluation(root).catch_up(program, &cancel)));
    });
    cancelled.and_then(|()| analysis.catch_up(root.path())).unwrap().is_provisional()
}

fn check_errors(live: &Fixture, files: &Files, path: &Path) {
    let errors = live.analysis().edited_statements(path).unwrap().errors;
    if errors.is_empty() {
        return;
    }
    let mut exact = fresh_fixture(files).diagnostics();
    exact.retain(|it| it.code.severity() == Severity::Error);
    for error in errors {
        // The whole check may merge it with an earlier one of the same cause.
        let is_found = exact.iter().any(|it| {
            let mut places = it.related.iter().map(|note| &note.location).chain([&it.location]);
            places.any(|it| *it == error.location)
                || it.code == error.code && it.message.contains(" more ")
        });
        assert!(is_found, "{error:?} is not among {exact:?}, in:\n{}", files[path]);
    }
}

fn ask(live: &Fixture, path: &Path, rng: &mut Rng) -> Cancellable<()> {
    let analysis = live.analysis();
    let text = analysis.text(path)?.unwrap();
    let offsets = (0..POSITIONS).map(|_| text.floor_char_boundary(rng.usize(..=text.len())));
    let offsets = Vec::from_iter(offsets.map(|it| TextSize::new(it as u32)));
    let whole = TextRange::up_to(TextSize::of(&*text));
    let here = |range| Location { path: path.to_owned(), range };
    let prompt = analysis.promptly(|| -> Cancellable<Vec<Location>> {
        let mut found = Vec::from_iter(analysis.lenses(path)?.iter().map(|it| here(it.range)));
        found.extend(analysis.semantic_tokens(path)?.iter().map(|it| here(it.range)));
        let hints = [analysis.argument_hints(path, whole)?, analysis.type_hints(path, whole)?];
        found.extend(hints.concat().iter().map(|it| here(TextRange::empty(it.offset))));
        Ok(found)
    });
    let mut found = prompt.answer?;
    // A request that needs the exact evaluation ends the provisional one for the rest.
    for &offset in &offsets {
        let prompt = analysis.promptly(|| -> Cancellable<Vec<Location>> {
            if text[..offset.into()].matches('"').count() % 2 == 1 {
                return Ok(Vec::from_iter(
                    analysis.completions(path, offset)?.map(|it| here(it.range)),
                ));
            }
            let mut found = analysis.definition(path, offset)?;
            found.extend(analysis.hover(path, offset)?.map(|it| here(it.range)));
            found.extend(analysis.completions(path, offset)?.map(|it| here(it.range)));
            found.extend(analysis.highlights(path, offset)?.into_iter().map(|it| it.location));
            analysis.signature_help(path, offset)?;
            Ok(found)
        });
        found.extend(prompt.answer?);
    }
    found.iter().for_each(|it| assert_inside_its_file(live, it));
    Ok(())
}

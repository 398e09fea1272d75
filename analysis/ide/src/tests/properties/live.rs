//! After any series of edits, the diagnostics are those of a fresh run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use records::fixture::{Markup, PRELUDE};
use records::threads::on_deep_stack;

use super::{mangle, rng_for, settings};
use crate::fixture::Fixture;
use crate::tests::reference;

pub(super) type Files = BTreeMap<PathBuf, Arc<str>>;

#[test]
fn live_diagnostics_equal_fresh_ones() {
    let ((seeds, first_seed), pairs) = (settings(3), reference::example_pairs());
    let (all, mut live, mut open) = (pairs.concat(), Fixture::new(""), Files::new());
    let root = live.root.path().to_owned();
    let mut edit = |files: &Files, cancel_after: Option<usize>| {
        set_files(&mut live, &std::mem::replace(&mut open, files.clone()), files);
        let Some(polls) = cancel_after else { return Some(live.render()) };
        live.check_at_most(polls);
        None
    };
    on_deep_stack(|| {
        for [faulty, fixed] in &pairs {
            let examples =
                [fixed, faulty].map(|text| Markup::parse(text).files).map(|it| (fresh(&it), it));
            for (expected, files) in &examples {
                assert_eq!(edit(files, None).as_ref(), Some(expected), "in:\n{}", files[&root]);
            }
            for seed in first_seed..first_seed + seeds {
                let rng = &mut rng_for(faulty, seed);
                let (expected, files) = &examples[rng.usize(..2)];
                let header = faulty.strip_prefix("include \"").and_then(|it| it.split('"').next());
                let header = header.map(|name| Path::new(PRELUDE).join(name));
                let path = header
                    .filter(|it| files.contains_key(it) && rng.u8(..3) == 0)
                    .unwrap_or(root.clone());
                let mut changed = files.clone();
                changed.insert(path.clone(), edited(&files[&path], &all, rng).into());
                let context =
                    format!("seed {seed}, in:\n{}\nwith:\n{}", files[&root], changed[&path]);
                if let Some(found) = edit(&changed, (rng.u8(..4) == 0).then(|| rng.usize(..30))) {
                    assert_eq!(found, fresh(&changed), "{context}");
                }
                assert_eq!(edit(files, None).as_ref(), Some(expected), "after undoing {context}");
            }
        }
    });
}

fn fresh(files: &Files) -> String {
    fresh_fixture(files).render()
}

pub(super) fn fresh_fixture(files: &Files) -> Fixture {
    let mut fixture = Fixture::new("");
    set_files(&mut fixture, &Files::new(), files);
    fixture
}

pub(super) fn set_files(fixture: &mut Fixture, old: &Files, new: &Files) {
    for path in old.keys().chain(new.keys()).filter(|&path| old.get(path) != new.get(path)) {
        fixture.host.set_unsaved_text(path, new.get(path).map(|text| text.to_string()));
    }
}

/// Inserts, deletes, moves, renames or breaks something.
pub(super) fn edited(text: &str, others: &[String], rng: &mut Rng) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let is_statement = |line: &&str| line.starts_with("def ") && line.ends_with([';', '}']);
    let (from, to) = (rng.usize(1..=lines.len()), rng.usize(1..=lines.len()));
    match rng.u8(..6) {
        0 => {
            let other = others[rng.usize(..others.len())].lines().filter(is_statement);
            lines.insert(to, rng.choice(other.collect::<Vec<_>>()).unwrap_or("def;"));
        }
        1 if from < lines.len() => _ = lines.remove(from),
        2 if from < lines.len() => {
            let line = lines.remove(from);
            lines.insert(to.min(lines.len()), line);
        }
        3 => {
            let words = text.split(|c: char| !c.is_alphanumeric());
            let names: Vec<_> = words.filter(|it| it.starts_with(char::is_uppercase)).collect();
            let name = rng.choice(names).unwrap_or("NAME");
            return text.replace(name, &format!("Z{name}"));
        }
        _ => return mangle::mangle(text, rng),
    }
    lines.join("\n") + "\n"
}

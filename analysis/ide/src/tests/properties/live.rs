//! After any series of edits, the diagnostics are those of a cold run.

use std::path::Path;

use fastrand::Rng;

use super::{mangle, settings};
use crate::fixture::{Fixture, PRELUDE};
use crate::tests::reference;

/// Files of the prelude that the examples build on.
const INCLUDED: [&str; 3] = ["tiny.td", "tiny-model.td", "tiny-encoded.td"];

struct Session {
    live: Fixture,
    /// The root, and then [`INCLUDED`].
    texts: Vec<String>,
}

impl Session {
    fn set(&mut self, file: usize, text: String) {
        self.texts[file] = text;
        self.tell_live(file);
    }

    fn tell_live(&mut self, file: usize) {
        let Session { live, texts } = self;
        tell(live, file, &texts[file]);
    }

    #[track_caller]
    fn compare(&self, before: &[String]) {
        let mut fresh = Fixture::new("");
        self.texts.iter().enumerate().for_each(|(file, text)| tell(&mut fresh, file, text));
        let changed = before.iter().zip(&self.texts).filter(|(before, after)| before != after);
        let edits: String = changed.map(|(old, new)| format!("{old}\n--- became\n{new}")).collect();
        assert_eq!(self.live.render(), fresh.render(), "after:\n{edits}\nin:\n{}", self.texts[0]);
    }
}

fn tell(fixture: &mut Fixture, file: usize, text: &str) {
    let included = file.checked_sub(1).map(|index| Path::new(PRELUDE).join(INCLUDED[index]));
    let path = included.unwrap_or_else(|| fixture.root.path().to_owned());
    fixture.host.set_unsaved_text(&project::canonical_path(&path), Some(text.to_owned()));
}

/// Inserts, deletes, moves, renames or breaks something.
fn edited(text: &str, others: &[String], rng: &mut Rng) -> String {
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

#[test]
fn live_diagnostics_equal_fresh_ones() {
    let (rounds, seed) = settings(1);
    let mut pairs = reference::example_pairs();
    pairs.retain(|[faulty, _]| faulty.starts_with("include") && !faulty.contains("//- /"));
    pairs.sort();
    let all = pairs.concat();
    let read = |name| {
        records::fixture::Markup::parse("").files[&Path::new(PRELUDE).join(name)].to_string()
    };
    let originals: Vec<_> = [String::new()].into_iter().chain(INCLUDED.map(read)).collect();
    let mut session = Session { live: Fixture::new(""), texts: originals.clone() };
    let sparseness = if rounds == 1 { 3 } else { 1 };
    for [faulty, mended] in pairs.iter().skip(seed as usize % sparseness).step_by(sparseness) {
        let rng = &mut super::rng_for(faulty, seed);
        let mut step = |file: usize, text: String, rng: &mut Rng| {
            let before = session.texts.clone();
            if rng.u8(..4) == 0 {
                session.set(file, edited(&text, &all, rng));
                session.live.check_at_most(rng.usize(..30));
            }
            session.set(file, text);
            session.compare(&before);
        };
        step(0, mended.clone(), rng);
        step(0, faulty.clone(), rng);
        for _ in 0..rounds {
            let own = INCLUDED.iter().position(|name| mended.contains(name)).map_or(0, |it| it + 1);
            let file = if rng.u8(..3) == 0 { own } else { 0 };
            let text =
                if file == 0 { rng.choice([faulty, mended]).unwrap() } else { &originals[file] };
            step(file, edited(text, &all, rng), rng);
            step(file, text.clone(), rng);
        }
    }
}

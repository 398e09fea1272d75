//! What must hold for any text, tried on mangled copies of the reference's examples.
//!
//! `FUZZ_ROUNDS` sets how many copies of each example are tried, and `FUZZ_SEED` picks other ones.

mod chains;
mod diagnostics;
mod live;
mod mangle;
mod provisional;
mod requests;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use records::Location;
use records::threads::on_deep_stack;

use crate::fixture::Fixture;
use crate::tests::reference;

/// Calls `property` after each of a series of edits, on one in `sparseness` of the examples.
fn for_mangled_examples(sparseness: usize, property: impl Fn(&Fixture, &mut Rng) + Sync) {
    // Otherwise each query would start a thread of its own.
    on_deep_stack(|| try_mangled_examples(sparseness, &property));
}

fn try_mangled_examples(sparseness: usize, property: impl Fn(&Fixture, &mut Rng)) {
    let (rounds, seed) = settings(4);
    let examples = reference::example_pairs().into_iter().map(|[_, fixed]| fixed);
    let mut fixture = Fixture::new("");
    let (path, mut runs, mut failures) = (fixture.root.path().to_owned(), 0, Vec::new());
    for example in examples.skip(seed as usize % sparseness).step_by(sparseness) {
        let rng = &mut rng_for(&example, seed);
        for _ in 0..rounds {
            let text = mangle::mangle(&example, rng);
            fixture.host.set_unsaved_text(&path, Some(text.clone()));
            if catch_unwind(AssertUnwindSafe(|| property(&fixture, rng))).is_err() {
                failures.push(text);
                fixture = Fixture::new("");
            }
            runs += 1;
        }
    }
    println!("{runs} texts");
    assert!(failures.is_empty(), "it fails on:\n{}", failures.join("\n----\n"));
}

/// The number of rounds, and the seed.
fn settings(usual_rounds: u64) -> (u64, u64) {
    let setting = |name| std::env::var(name).ok().map(|value| value.parse::<u64>().unwrap());
    (setting("FUZZ_ROUNDS").unwrap_or(usual_rounds), setting("FUZZ_SEED").unwrap_or(0))
}

/// Seeded by the example, so that a new one changes nothing for the others.
fn rng_for(example: &str, seed: u64) -> Rng {
    let mix = |seed: u64, byte: u8| seed.wrapping_mul(31).wrapping_add(byte.into());
    Rng::with_seed(example.bytes().fold(seed, mix))
}

#[track_caller]
fn assert_inside_its_file(fixture: &Fixture, location: &Location) {
    let text = fixture.analysis().text(&location.path).unwrap().unwrap();
    assert!(text.get(std::ops::Range::<usize>::from(location.range)).is_some(), "{location:?}");
}

//! Holds `docs/diagnostics` to the truth: every code has one entry, and every example is run.

use std::fs;

use project::{ProjectCode, Settings};
use records::{Code, Family};

use crate::fixture::Fixture;

struct Entry {
    code: String,
    examples: Vec<String>,
}

fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    let files = ignore::Walk::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
        .map(|it| it.unwrap().into_path());
    for page in files.filter(|path| path.ends_with("diagnostics.md")) {
        for section in fs::read_to_string(page).unwrap().split("\n## ").skip(1) {
            let (code, body) = section.split_once('\n').unwrap();
            let blocks = body.split("```tablegen\n").skip(1);
            let examples = blocks.map(|block| block.split("```").next().unwrap().to_owned());
            entries.push(Entry { code: code.to_owned(), examples: examples.collect() });
        }
    }
    entries
}

/// The second example of each entry, which has no error.
pub(crate) fn mended_examples() -> Vec<String> {
    entries().into_iter().filter_map(|entry| entry.examples.into_iter().nth(1)).collect()
}

/// The faulty and the mended example of each entry.
pub(crate) fn example_pairs() -> Vec<[String; 2]> {
    entries().into_iter().filter_map(|entry| entry.examples.try_into().ok()).collect()
}

fn codes_in(example: &str, is_root: bool) -> Vec<&'static str> {
    let mut fixture = Fixture::new(example);
    if !is_root {
        fixture.host.set_settings(Settings::default());
    }
    let diagnostics = fixture.analysis().check_file(fixture.root.path(), Family::ALL).unwrap();
    let mut codes: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.code.name()).collect();
    codes.dedup();
    codes
}

#[test]
fn every_code_has_one_entry() {
    let mut entries: Vec<String> = entries().into_iter().map(|entry| entry.code).collect();
    let mut undocumented = Vec::new();
    for code in crate::all_codes() {
        match entries.iter().position(|entry| entry == code.name()) {
            Some(index) => _ = entries.remove(index),
            None => undocumented.push(code.name()),
        }
    }
    assert!(
        undocumented.is_empty() && entries.is_empty(),
        "codes with no entry: {undocumented:?}\nentries with no code: {entries:?}"
    );
}

#[test]
fn examples_give_their_code_until_mended() {
    let mut failures = Vec::new();
    for Entry { code, examples } in entries() {
        // What passes a limit may be too long to print.
        if examples.is_empty() && code.contains("limit") {
            continue;
        }
        let is_root = code != Code::from(ProjectCode::NoRoot).name();
        let found: Vec<_> = examples.iter().map(|example| codes_in(example, is_root)).collect();
        if found != [vec![code.as_str()], vec![]] {
            failures.push(format!("the examples of {code} give {found:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

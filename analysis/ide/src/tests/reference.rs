//! Tests the reference of diagnostics. Each topic has a page, `diagnostics.md`, with an entry for
//! each code. `UPDATE_EXPECT=1` rewrites the snapshot beside each page, the index, and the
//! descriptions that the binary embeds.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;
use project::ProjectCode;
use regex::Regex;

use crate::dead_code::DEAD_CODES;
use crate::fixture::Fixture;
use crate::{Code, DeadCodeScope, Family, Settings, Severity, UsageCache, all_codes};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const INDEX_START: &str = "<!-- The rest is generated from the registry. -->\n";

struct Entry {
    code: String,
    page: PathBuf,
    /// The text before the first example.
    description: String,
    /// One with the error, and one without unless the error is that a limit is passed.
    examples: Vec<String>,
}

fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    let files = ignore::WalkBuilder::new(format!("{REPOSITORY}/analysis"))
        .sort_by_file_path(Path::cmp)
        .build();
    for page in files.map(|it| it.unwrap().into_path()).filter(|it| it.ends_with("diagnostics.md"))
    {
        for section in fs::read_to_string(&page).unwrap().split("\n## ").skip(1) {
            let (code, body) = section.split_once('\n').unwrap();
            let blocks =
                body.split("```tablegen\n").skip(1).map(|it| it.split("```").next().unwrap());
            let examples =
                blocks.map(|it| it.replace("[…]", &("[".repeat(4_001) + &"]".repeat(4_001))));
            entries.push(Entry {
                code: code.into(),
                page: page.clone(),
                description: body.split("```").next().unwrap().trim().into(),
                examples: examples.collect(),
            });
        }
    }
    entries
}

/// The faulty and the fixed example of each entry that has both.
pub(super) fn example_pairs() -> Vec<[String; 2]> {
    entries().into_iter().filter_map(|entry| entry.examples.try_into().ok()).collect()
}

#[test]
fn index() {
    let (mut entries, path) = (entries(), format!("{REPOSITORY}/docs/diagnostics/README.md"));
    let mut index =
        fs::read_to_string(&path).unwrap().split_inclusive(INDEX_START).next().unwrap().to_owned();
    for &family in Family::ALL {
        writeln!(index, "\n## {}\n", family.name()).unwrap();
        for code in all_codes().into_iter().filter(|code| code.family() == family) {
            let (name, severity) = (code.name(), code.severity());
            let found = entries.iter().position(|entry| entry.code == name);
            let page =
                entries.remove(found.unwrap_or_else(|| panic!("`{name}` has no entry"))).page;
            let page = page.strip_prefix(REPOSITORY).unwrap().to_str().unwrap().replace('\\', "/");
            let level = if backends::registry::is_off_by_default(code) {
                format!(" ({severity:?}, off by default)")
            } else if severity == Severity::Error {
                String::new()
            } else {
                format!(" ({severity:?})")
            };
            writeln!(index, "- [`{name}`](../../{page}#{name}){}", level.to_lowercase()).unwrap();
        }
    }
    let stray: Vec<_> = entries.iter().map(|entry| &entry.code).collect();
    assert!(stray.is_empty(), "no rule of the registry reports {stray:?}");
    expect_file![path].assert_eq(&index);
}

/// A packaged crate cannot read the pages of the others, so the binary has this digest of them.
#[test]
fn descriptions() {
    let link = Regex::new(r"\[([^\]]+)\]\([^)]*(\.md|#)[^)]*\)").unwrap();
    let unlinked = |it: Entry| (it.code, link.replace_all(&it.description, "$1").into_owned());
    let all: BTreeMap<_, _> = entries().into_iter().map(unlinked).collect();
    let text = serde_json::to_string_pretty(&all).unwrap() + "\n";
    expect_file![format!("{REPOSITORY}/server/src/cli/descriptions.json")].assert_eq(&text);
}

#[test]
fn examples() {
    for entries in entries().chunk_by(|a, b| a.page == b.page) {
        let mut snapshot = String::new();
        for Entry { code, examples, .. } in entries {
            let fewest = if code.contains("limit") { 1 } else { 2 };
            assert!(
                (fewest..=2).contains(&examples.len()),
                "`{code}` needs an example and its fix"
            );
            let (codes, text) = check(code, &examples[0]);
            assert!(codes == [code.as_str()], "the example of `{code}` gives:\n{text}");
            writeln!(snapshot, "{text}").unwrap();
            for fixed in &examples[1..] {
                assert_eq!(check(code, fixed).1, "", "the fixed example of `{code}`");
            }
        }
        expect_file![entries[0].page.with_extension("snap")].assert_eq(&snapshot);
    }
}

/// The codes that an example gives, and its diagnostics in full.
fn check(code: &str, example: &str) -> (Vec<&'static str>, String) {
    let mut fixture = Fixture::new(example);
    if code == Code::from(ProjectCode::NoRoot).name() {
        fixture.host.set_settings(Settings::default());
    }
    let mut found = fixture.analysis().check_file(fixture.root.path(), Family::ALL).unwrap();
    if DEAD_CODES.iter().any(|&it| Code::from(it).name() == code) {
        let (paths, cache) = ([fixture.root.path().to_owned()], &UsageCache::default());
        let dead = fixture.analysis().dead_code(&paths, DeadCodeScope::All, &[], cache);
        found.extend(dead.unwrap().found);
    }
    let mut codes: Vec<_> = found.iter().map(|diagnostic| diagnostic.code.name()).collect();
    codes.dedup();
    (codes, records::fixture::render(&found, |location| fixture.describe(location)))
}

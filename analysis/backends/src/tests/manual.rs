//! Holds the manual's table of generators against the registry. `UPDATE_EXPECT=1` rewrites it.

use std::fmt::Write;
use std::fs;

use expect_test::expect_file;
use records::{Family, grouped};

use crate::fixture::Fixture;
use crate::{BuildFacts, Config, Generator, registry};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/generators.md");
const TABLE_START: &str = "<!-- The rest is generated from the registry. -->\n";

#[test]
fn generators() {
    let fixture = Fixture::new("include \"tiny.td\"");
    let families = |&generator: &Generator| {
        let steps = vec![generator.into()];
        let build = BuildFacts { steps, knows_all_steps: true, ..BuildFacts::default() };
        let config = Config::new(fixture.evaluation.records(), &build);
        let enforced = registry::all_facts().filter(|facts| facts.has_enforcer_in(&config));
        let enforced = Vec::from_iter(enforced.flat_map(|it| it.codes()).map(|it| it.family()));
        let families = Family::ALL.iter().filter(|family| enforced.contains(family));
        Vec::from_iter(families.map(|family| format!("`{}`", family.name()))).join(", ")
    };
    let page = fs::read_to_string(PAGE).unwrap();
    let mut page = page.split_inclusive(TABLE_START).next().unwrap().to_owned();
    page += "\n| Families | Generators, without `-gen-` |\n| --- | --- |\n";
    for (families, generators) in grouped(Generator::ALL.iter().copied(), families) {
        let names =
            generators.iter().map(|it| format!("`{}`", it.name().trim_start_matches("gen-")));
        let families =
            if families.is_empty() { "None: see [Limits](limits.md)" } else { &families };
        writeln!(page, "| {families} | {} |", Vec::from_iter(names).join(", ")).unwrap();
    }
    expect_file![PAGE].assert_eq(&page);
}

//! Runs all rules on marked text. `records::fixture::Markup` describes the marks.
//!
//! A line such as `// RUN: -gen-emitter` gives a step of the build, which is otherwise inferred.
//! `// RELEASE: 18` or `// RELEASE: 19git` states the release, and `// ENABLE: code` turns on a
//! code that is off by default.

use expect_test::Expect;
pub(crate) use records::fixture::Fixture;
use records::threads::on_deep_stack;
use records::{Diagnostic, Family, Finding};

use crate::registry::{Request, check_records};
use crate::{BuildFacts, Config, Context, OwnedContext, Step, Version};

/// Asserts that the diagnostics are exactly the marked ones.
#[track_caller]
pub(crate) fn check(text: &str) {
    let mut fixture = Fixture::new(text);
    let diagnostics = fixture.diagnostics(&findings(&fixture, &|| ()));
    fixture.markup.assert_marks(&diagnostics);
}

/// Compares the diagnostics, with their messages and related places, with `expect`.
#[track_caller]
pub(crate) fn check_messages(text: &str, expect: Expect) {
    expect.assert_eq(&render(&mut Fixture::new(text)));
}

pub(crate) fn diagnostics(text: &str) -> Vec<Diagnostic> {
    let mut fixture = Fixture::new(text);
    fixture.diagnostics(&findings(&fixture, &|| ()))
}

pub(crate) fn render(fixture: &mut Fixture) -> String {
    fixture.render(&findings(fixture, &|| ()))
}

pub(crate) fn findings(fixture: &Fixture, cancellation: &(dyn Fn() + Sync)) -> Vec<Finding> {
    let (records, cache) = (fixture.evaluation.records(), &fixture.evaluation.memos);
    let lines = fixture.markup.files[&fixture.markup.root].lines();
    let commands = lines.filter_map(|line| line.strip_prefix("// RUN: "));
    let steps: Vec<_> =
        commands.map(|it| Step::parse(&Vec::from_iter(it.split(' '))).unwrap()).collect();
    let release = stated_release(&fixture.markup.files[&fixture.markup.root]);
    let knows_all_steps = !steps.is_empty();
    let build = BuildFacts { knows_all_steps, steps, release, ..BuildFacts::default() };
    let lines = fixture.markup.files[&fixture.markup.root].lines();
    let enabled = lines.filter_map(|line| line.strip_prefix("// ENABLE: ")).map(String::from);
    let config = &Config::new(records, &build).enabling(enabled.collect());
    let request = Request { records, config, cache, is_being_edited: true, cancellation };
    on_deep_stack(|| check_records(&request, Family::ALL))
}

fn stated_release(text: &str) -> Option<Version> {
    let stated = text.lines().find_map(|line| line.strip_prefix("// RELEASE: "))?;
    let major = stated.trim_end_matches("git").parse().unwrap();
    Some(Version { major, is_snapshot: stated.ends_with("git") })
}

pub(crate) fn with_context<T: Send>(text: &str, test: impl FnOnce(Context<'_>) -> T + Send) -> T {
    let fixture = Fixture::new(text);
    let records = fixture.evaluation.records();
    let config = &Config::new(records, &BuildFacts::default());
    on_deep_stack(|| test(OwnedContext::new(records, config, Box::new(|| ())).context()))
}

/// Asserts that a stand-in header declares all that the schema lists for it in this release.
#[track_caller]
pub(crate) fn assert_fits_schema(text: &str, major: u8) {
    let fixture = Fixture::new(text);
    let records = fixture.evaluation.records();
    let release = crate::Release::of(records, Some(major.into()));
    assert_eq!(release.schema_mismatches(records), [""; 0]);
}

use records::Diagnostic;

use super::{assert_inside_its_file, for_mangled_examples};
use crate::Dump;
use crate::fixture::Fixture;

#[test]
fn every_diagnostic_is_one_line_on_a_range_of_its_file() {
    for_mangled_examples(2, |fixture, _| {
        for Diagnostic { location, message, related, .. } in fixture.diagnostics() {
            let notes = related.into_iter().map(|note| (note.location, note.message));
            for (location, message) in notes.chain([(location, message)]) {
                assert_inside_its_file(fixture, &location);
                assert!(!message.contains(char::is_control), "{message:?}");
                assert!(!message.contains("anonymous_"), "{message}");
            }
        }
        fixture.dump(Dump::Patterns);
    });
}

#[test]
fn a_quoted_line_break_is_escaped() {
    assert!(Fixture::new(r#"include "a\nb.td""#).render().contains(r"`a\nb.td`"));
}

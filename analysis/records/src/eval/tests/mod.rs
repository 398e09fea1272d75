mod errors;
mod records;
mod recovery;
mod values;

use expect_test::Expect;

use crate::fixture::Fixture;

/// Compares the defs of a valid program with `expect`, one a line.
#[track_caller]
fn check_records(text: &str, expect: Expect) {
    let mut fixture = Fixture::new(text);
    assert_eq!(fixture.render(&[]), "");
    let records = fixture.print_records();
    expect.assert_eq(&records.replace("\t//", " :").replace("\n  ", " ").replace("\n}", " }"));
}

/// Asserts what each expression comes to, after the statements of `context`.
#[track_caller]
fn check_values(context: &str, cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        let mut fixture =
            Fixture::new(&format!("{context}\ndef Result {{ dag Value = (? 0, {expression}); }}"));
        assert_eq!(fixture.render(&[]), "", "{expression}");
        let records = fixture.print_records();
        let (_, value) = records.split_once("dag Value = (? 0, ").unwrap();
        assert_eq!(value.split_once(");\n").unwrap().0, *expected, "{expression}");
    }
}

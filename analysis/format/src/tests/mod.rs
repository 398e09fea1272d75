mod properties;
mod style;
mod typing;

use std::ops::Range;

use expect_test::Expect;

use crate::{DEFAULT_WIDTH, apply, format};

fn formatted_with(text: &str, width: u32, lines: Option<&[Range<u32>]>) -> String {
    let edits = format(text, width, lines).unwrap_or_else(|it| panic!("{it}:\n{text}")).edits;
    String::from_utf8(apply(text.as_bytes(), &edits)).unwrap()
}

fn formatted(text: &str) -> String {
    formatted_with(text, DEFAULT_WIDTH, None)
}

#[track_caller]
fn check(text: &str, expect: Expect) {
    let once = formatted(text);
    expect.assert_eq(&once);
    assert_eq!(formatted(&once), once);
}

/// The fixture starts with a line break.
#[track_caller]
fn check_unchanged(text: &str) {
    assert_eq!(formatted(&text[1..]), &text[1..]);
}

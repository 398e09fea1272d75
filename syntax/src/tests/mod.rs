mod errors;
mod invariants;
mod preprocessor;
mod trees;

use std::fmt::Write;

use expect_test::Expect;

use crate::{ExternalMacros, Parse};

#[track_caller]
fn parse(text: &str) -> Parse {
    let parse = crate::parse(text, &ExternalMacros::default());
    assert_eq!(parse.syntax().to_string(), text);
    parse
}

#[track_caller]
fn check_valid(text: &str) {
    assert_eq!(parse(text).errors(), [], "in {text:?}");
}

/// Lists, for each text in turn, the line, the token and the message of every error.
#[track_caller]
fn check_errors(texts: &[&str], expect: Expect) {
    let mut found = String::new();
    for text in texts {
        let parse = parse(text);
        assert!(!parse.errors().is_empty(), "no error in {text:?}");
        for error in parse.errors() {
            let line = text[..error.range.start().into()].matches('\n').count() + 1;
            writeln!(found, "{line} «{}» {}", text[error.range].escape_debug(), error.message)
                .unwrap();
        }
    }
    expect.assert_eq(&found);
}

//! Lexer, preprocessor and parser errors.

use rowan::{TextRange, TextSize};

const MAX_ERRORS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: ErrorKind,
    pub range: TextRange,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// A missing or unexpected token.
    Grammar,
    /// A malformed literal or comment, or a stray character.
    Token,
    Directive,
    /// A byte-order mark or a NUL.
    Encoding,
    UnknownOperator,
    /// A well-formed statement inside one that cannot hold it.
    Misplaced,
    TooDeep,
}

impl SyntaxError {
    pub(crate) fn new(kind: ErrorKind, range: TextRange, message: impl Into<String>) -> Self {
        SyntaxError { kind, range, message: message.into() }
    }
}

/// The cap keeps a file that is not TableGen at all from producing a flood of errors.
pub(crate) fn sort_and_cap(mut errors: Vec<SyntaxError>, text: &str) -> Vec<SyntaxError> {
    if errors.iter().any(|error| error.kind != ErrorKind::Encoding)
        && let Some(nul) = text.find('\0')
    {
        let range = TextRange::at(TextSize::new(nul as u32), TextSize::new(1));
        let message = "this file holds a NUL byte, so it is binary or UTF-16; expected UTF-8 text";
        return vec![SyntaxError::new(ErrorKind::Encoding, range, message)];
    }
    errors.sort_by_key(|error| error.range.start());
    if errors.len() > MAX_ERRORS {
        errors.truncate(MAX_ERRORS);
        errors[MAX_ERRORS - 1].message.push_str(" (later syntax errors are not shown)");
    }
    errors
}

/// Quotes the user's text for a message, on one short line.
pub(crate) fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let shown: String = text.chars().take_while(|c| !c.is_control()).take(MAX_CHARS).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("`{shown}{ellipsis}`")
}

//! Splits a format into tokens. It never fails.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token<'t> {
    pub(super) text: &'t str,
    start: usize,
}

impl<'t> Token<'t> {
    pub(super) fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// What stands between a pair of `quote`s.
    pub(super) fn quoted(self, quote: char) -> Option<&'t str> {
        self.text.strip_prefix(quote)?.strip_suffix(quote)
    }

    pub(super) fn variable(self) -> Option<&'t str> {
        self.text.strip_prefix('$').filter(|name| !name.is_empty())
    }

    pub(super) fn is_word(self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }
}

/// A quote that is never closed is a token by itself, like any other stray character.
pub(super) fn tokens(format: &str) -> impl Iterator<Item = Token<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let literal_or_code = r#"`[^`]*`|"(?:[^"\\]|\\+[^\\])*""#;
        let variable_or_word = r"(?-u:\$[A-Za-z_]\w*|[A-Za-z_][\w-]*)";
        Regex::new(&format!(r"{literal_or_code}|{variable_or_word}|[^ \t\r\n\x00]"))
            .expect("a valid regex")
    });
    TOKEN.find_iter(format).map(|found| Token { text: found.as_str(), start: found.start() })
}

/// Each `$name` with its range, `$` included, whether or not the format parses.
pub(crate) fn variables(format: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    tokens(format).filter_map(|token| Some((token.variable()?, token.range())))
}

//! A part of a string that remembers where it stands.

use std::fmt;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span<'t> {
    pub text: &'t str,
    pub start: usize,
}

impl<'t> Span<'t> {
    pub(crate) fn new(text: &'t str) -> Span<'t> {
        Span { text, start: 0 }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    pub(crate) fn split_at(self, length: usize) -> (Span<'t>, Span<'t>) {
        let (head, tail) = self.text.split_at(length);
        (Span { text: head, ..self }, Span { text: tail, start: self.start + length })
    }

    /// Splits before the first character that `is_end` accepts, or at the end.
    pub(crate) fn split_before(self, is_end: impl FnMut(char) -> bool) -> (Span<'t>, Span<'t>) {
        self.split_at(self.text.find(is_end).unwrap_or(self.text.len()))
    }

    pub(crate) fn split(self, separator: char) -> impl Iterator<Item = Span<'t>> {
        self.text.split(separator).scan(self.start, move |next, text| {
            let start = std::mem::replace(next, *next + text.len() + separator.len_utf8());
            Some(Span { text, start })
        })
    }

    pub(crate) fn strip_prefix(self, prefix: &str) -> Option<Span<'t>> {
        self.text.starts_with(prefix).then(|| self.split_at(prefix.len()).1)
    }

    pub(crate) fn strip_suffix(self, suffix: &str) -> Option<Span<'t>> {
        Some(Span { text: self.text.strip_suffix(suffix)?, ..self })
    }

    pub(crate) fn trim(self) -> Span<'t> {
        let rest = self.split_before(|it| !it.is_ascii_whitespace()).1;
        Span { text: rest.text.trim_ascii_end(), ..rest }
    }

    /// Its first character, if any.
    pub(crate) fn first(self) -> Span<'t> {
        self.split_at(self.text.chars().next().map_or(0, char::len_utf8)).0
    }

    /// Its last character, if any.
    pub(crate) fn last(self) -> Span<'t> {
        self.split_at(self.text.char_indices().next_back().map_or(0, |it| it.0)).1
    }

    /// What of it stands before `rest`, which is one of its parts.
    pub(crate) fn up_to(self, rest: Span<'t>) -> Span<'t> {
        self.split_at(rest.start - self.start).0
    }

    pub(crate) fn is_identifier(self) -> bool {
        self.text.starts_with(|it: char| !it.is_ascii_digit())
            && self.text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
    }
}

impl fmt::Display for Span<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}

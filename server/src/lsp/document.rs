//! A file that is open in the editor.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ide::{Diagnostic, Family, Location, TextRange, TextSize};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent as Change, Url};

use super::convert::{self, Encoding};

pub(super) type Documents = HashMap<PathBuf, Document>;
/// With the URI and the version of each.
pub(super) type CppDocuments = HashMap<PathBuf, (Url, i32)>;

/// The text that the client holds under one URI.
pub(super) struct Buffer {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) version: i32,
}

#[derive(Clone, Debug)]
pub(super) struct Document {
    /// Exactly as the client sent it.
    pub(super) uri: Url,
    pub(super) version: i32,
    /// Whether this version has been checked.
    pub(super) is_checked: bool,
    pub(super) shows_syntax_errors: bool,
    /// An edit has touched an error of the language, which the client still shows.
    pub(super) shows_edited_error: bool,
    /// The last check's other diagnostics, shifted by the edits since.
    pub(super) retained: Vec<Diagnostic>,
    /// The errors of the statements that were edited since that check, shifted likewise.
    pub(super) in_edited_statements: Vec<Diagnostic>,
    /// What only its other roots found in the last pause, shifted likewise.
    pub(super) in_other_roots: Vec<Diagnostic>,
    /// What the next check includes even with `backendChecks = "onSave"`.
    pub(super) due_families: &'static [Family],
    /// Also from the last pause.
    pub(super) dead_code: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edit {
    deleted: TextRange,
    inserted: TextSize,
}

impl Buffer {
    pub(super) fn apply(&mut self, change: &Change, encoding: Encoding) -> Edit {
        let Some(range) = change.range else { return self.replace(&change.text) };
        let index = ide::index_lines(&self.text);
        let [start, end] =
            [range.start, range.end].map(|at| convert::offset(&self.text, &index, encoding, at));
        let deleted = TextRange::new(start, end.max(start));
        self.text.replace_range(std::ops::Range::<usize>::from(deleted), &change.text);
        Edit { deleted, inserted: TextSize::of(&change.text) }
    }

    /// Some clients send the whole text on each keystroke, so this finds the range that changed.
    fn replace(&mut self, new: &str) -> Edit {
        let old = std::mem::replace(&mut self.text, new.to_owned());
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let before = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let ends = old[before..].iter().rev().zip(new[before..].iter().rev());
        let after = ends.take_while(|(a, b)| a == b).count();
        let size = |bytes: usize| TextSize::new(bytes as u32);
        let deleted = TextRange::new(size(before), size(old.len() - after));
        Edit { deleted, inserted: size(new.len() - after - before) }
    }
}

impl Document {
    /// Inherits the diagnostics that `others` found in this file, which the client already shows.
    pub(super) fn new(uri: Url, version: i32, path: &Path, others: &Documents) -> Document {
        let found_by = |other: &Document| -> Vec<Diagnostic> {
            other.retained.iter().filter(|it| it.location.path == path).cloned().collect()
        };
        let retained = others.values().map(found_by).find(|found| !found.is_empty());
        Document {
            uri,
            version,
            is_checked: false,
            shows_syntax_errors: false,
            shows_edited_error: false,
            retained: retained.unwrap_or_default(),
            in_edited_statements: Vec::new(),
            in_other_roots: Vec::new(),
            due_families: Family::ALL,
            dead_code: Vec::new(),
        }
    }

    /// Shifts the retained diagnostics past an edit, and drops those that it overlaps.
    pub(super) fn shift_diagnostics(&mut self, path: &Path, edit: Edit) {
        let survives = |location: &mut Location| {
            if location.path != path || location.range.end() <= edit.deleted.start() {
                return true;
            }
            let is_below = edit.deleted.end() <= location.range.start();
            if is_below {
                location.range = location.range - edit.deleted.len() + edit.inserted;
            }
            is_below
        };
        let is_touched = |it: &Diagnostic| {
            it.code.family() == Family::Language && !survives(&mut it.location.clone())
        };
        self.shows_edited_error |=
            self.retained.iter().chain(&self.in_edited_statements).any(is_touched);
        let Document { retained, in_edited_statements, in_other_roots, dead_code, .. } = self;
        for held in [retained, in_edited_statements, in_other_roots, dead_code] {
            held.retain_mut(|diagnostic| {
                diagnostic.related.retain_mut(|related| survives(&mut related.location));
                survives(&mut diagnostic.location)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp::lsp_types::{Position, Range};

    use super::*;

    fn edited(text: &str, encoding: Encoding, start: (u32, u32), end: (u32, u32)) -> String {
        let range = Range::new(Position::new(start.0, start.1), Position::new(end.0, end.1));
        let change = Change { range: Some(range), range_length: None, text: "_".into() };
        let mut buffer = Buffer { path: PathBuf::new(), text: text.to_owned(), version: 1 };
        buffer.apply(&change, encoding);
        buffer.text
    }

    #[test]
    fn columns_count_units_of_the_encoding() {
        assert_eq!(edited("é𝄞xy", Encoding::Utf16, (0, 3), (0, 4)), "é𝄞_y");
        assert_eq!(edited("é𝄞xy", Encoding::Utf8, (0, 6), (0, 7)), "é𝄞_y");
    }

    #[test]
    fn positions_out_of_bounds_are_clamped() {
        assert_eq!(edited("ab\r\ncd", Encoding::Utf16, (0, 1), (0, u32::MAX)), "a_\r\ncd");
        assert_eq!(edited("ab\n", Encoding::Utf16, (1, 0), (9, 9)), "ab\n_");
        assert_eq!(edited("ab", Encoding::Utf16, (0, 2), (0, 0)), "ab_");
        assert_eq!(edited("𝄞", Encoding::Utf8, (0, 1), (0, 1)), "_𝄞");
    }
}

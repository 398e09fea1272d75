//! A file that is open in the editor.

use std::path::Path;

use analysis::{Diagnostic, LineIndex, Location, TextRange, TextSize};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, Url};

use super::convert::{self, Encoding};

#[derive(Clone, Debug)]
pub(super) struct Document {
    /// As the client spells it.
    pub(super) uri: Url,
    pub(super) version: i32,
    /// Where backend checks wait for a save, what they last found. `None` while they are due.
    pub(super) held: Option<Vec<Diagnostic>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edit {
    deleted: TextRange,
    inserted: TextSize,
}

pub(super) fn apply(
    text: &mut String,
    change: &TextDocumentContentChangeEvent,
    encoding: Encoding,
) -> Edit {
    let deleted = change.range.map_or(TextRange::up_to(TextSize::of(&*text)), |range| {
        let index = LineIndex::new(text);
        let [start, end] =
            [range.start, range.end].map(|at| convert::offset(text, &index, encoding, at));
        TextRange::new(start, end.max(start))
    });
    text.replace_range(std::ops::Range::<usize>::from(deleted), &change.text);
    Edit { deleted, inserted: TextSize::of(&change.text) }
}

impl Document {
    /// Moves the held diagnostics with their text. One whose own text is edited goes.
    pub(super) fn follow(&mut self, path: &Path, edit: Edit) {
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
        if let Some(held) = &mut self.held {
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
        let change = TextDocumentContentChangeEvent {
            range: Some(range),
            range_length: None,
            text: "_".into(),
        };
        let mut text = text.to_owned();
        apply(&mut text, &change, encoding);
        text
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

//! Between the protocol's URIs and positions, and paths and byte offsets.

use std::path::PathBuf;
use std::sync::Arc;

use analysis::{LineCol, LineIndex, TextRange, TextSize, WideEncoding, WideLineCol};
use tower_lsp::lsp_types::{Position, Range, Url};

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// A document that is no file, such as an untitled one, gets a path at which there is none.
pub(super) fn path(uri: &Url) -> PathBuf {
    let file = (uri.scheme() == "file").then(|| uri.to_file_path().ok()).flatten();
    let stand_in = || PathBuf::from("/documents").join(uri.as_str().replace('/', "%2F"));
    analysis::canonical_path(&file.unwrap_or_else(stand_in))
}

pub(super) struct Lines {
    pub(super) text: Arc<str>,
    pub(super) index: Arc<LineIndex>,
    pub(super) encoding: Encoding,
}

impl Lines {
    pub(super) fn offset(&self, position: Position) -> TextSize {
        offset(&self.text, &self.index, self.encoding, position)
    }

    pub(super) fn range(&self, range: TextRange) -> Range {
        Range::new(self.position(range.start()), self.position(range.end()))
    }

    fn position(&self, offset: TextSize) -> Position {
        let offset = TextSize::new(self.text.floor_char_boundary(offset.into()) as u32);
        let at = self.index.line_col(offset);
        let wide = match self.encoding {
            Encoding::Utf8 => None,
            Encoding::Utf16 => self.index.to_wide(WideEncoding::Utf16, at),
        };
        Position::new(at.line, wide.map_or(at.col, |wide| wide.col))
    }
}

/// A position past the end of its line, or of the text, means that end.
pub(super) fn offset(text: &str, index: &LineIndex, encoding: Encoding, at: Position) -> TextSize {
    let Some(line) = index.line(at.line) else { return TextSize::of(text) };
    let content = text[line].trim_end_matches(['\n', '\r']);
    let col = at.character.min(content.len() as u32);
    let narrow = match encoding {
        Encoding::Utf8 => None,
        Encoding::Utf16 => index.to_utf8(WideEncoding::Utf16, WideLineCol { line: at.line, col }),
    };
    let col = narrow.map_or(col, |LineCol { col, .. }| col);
    line.start() + TextSize::new(content.floor_char_boundary(col as usize) as u32)
}

//! Converts LSP's URIs and positions to and from paths and byte offsets.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ide::{LineCol, LineIndex, TextRange, TextSize, WideEncoding, WideLineCol};
use tower_lsp::lsp_types::{Position, Range, Url};

/// The code unit in which columns are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// A document that is not a file, such as an untitled one, gets a synthetic path.
pub(super) fn path(uri: &Url) -> PathBuf {
    let synthetic = || PathBuf::from("/documents").join(uri.as_str().replace('/', "%2F"));
    ide::canonical_path(&file_path(uri).unwrap_or_else(synthetic))
}

fn file_path(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

/// The workspace folders, each as the client's path and as the canonical path.
#[derive(Clone, Default)]
pub(super) struct Folders(Arc<[(PathBuf, PathBuf)]>);

impl Folders {
    pub(super) fn update(&mut self, added: &[Url], removed: &[Url]) {
        let removed: Vec<PathBuf> = removed.iter().filter_map(file_path).collect();
        let kept = self.0.iter().filter(|(client_path, _)| !removed.contains(client_path)).cloned();
        let added = added.iter().filter_map(|uri| Some((file_path(uri)?, path(uri))));
        self.0 = kept.chain(added).collect();
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.0.iter().map(|(_, real)| real.clone()).collect()
    }

    /// Uses the client's path of the folder: behind a symlink, the real one opens a second buffer.
    pub(super) fn uri(&self, path: &Path) -> Option<Url> {
        let around = self.0.iter().filter_map(|it| Some((&it.0, path.strip_prefix(&it.1).ok()?)));
        let nearest = around.min_by_key(|(_, rest)| rest.as_os_str().len());
        let path = nearest.map_or(path.to_owned(), |(folder, rest)| folder.join(rest));
        Url::from_file_path(path).ok()
    }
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

    pub(super) fn text_range(&self, range: Range) -> TextRange {
        let start = self.offset(range.start);
        TextRange::new(start, self.offset(range.end).max(start))
    }

    pub(super) fn range(&self, range: TextRange) -> Range {
        Range::new(self.position(range.start()), self.position(range.end()))
    }

    pub(super) fn position(&self, offset: TextSize) -> Position {
        let offset = TextSize::new(self.text.floor_char_boundary(offset.into()) as u32);
        let at = self.index.line_col(offset);
        let wide = match self.encoding {
            Encoding::Utf8 => None,
            Encoding::Utf16 => self.index.to_wide(WideEncoding::Utf16, at),
        };
        Position::new(at.line, wide.map_or(at.col, |wide| wide.col))
    }
}

/// A position past the end of its line, or of the text, is clamped.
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

//! Where lines end.

use line_index::LineIndex;

/// Lines as editors count them: a carriage return alone ends one too.
pub fn index_lines(text: &str) -> LineIndex {
    if text.contains('\r') {
        LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n"))
    } else {
        LineIndex::new(text)
    }
}

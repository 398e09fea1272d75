//! From bytes of a string to the source text that spells them.

use std::ops::Range;

use syntax::{TextRange, TextSize};

/// `literal` is a code literal, or one or more quoted strings. The result is relative to it.
pub(super) fn spelling(literal: &str, bytes: Range<u32>) -> Option<TextRange> {
    let spellings = byte_spellings(literal);
    // What is missing at the end of a string is blamed on its last byte.
    let first = (bytes.start as usize).min(spellings.len().checked_sub(1)?);
    let last = (bytes.end as usize).clamp(first + 1, spellings.len()) - 1;
    let (start, end) = (
        literal.floor_char_boundary(spellings[first].start),
        literal.ceil_char_boundary(spellings[last].end),
    );
    Some(TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32)))
}

fn byte_spellings(literal: &str) -> Vec<Range<usize>> {
    if literal.starts_with("[{") {
        return (2..literal.len().saturating_sub(2)).map(|offset| offset..offset + 1).collect();
    }
    let (mut spellings, mut is_inside) = (Vec::new(), false);
    let mut bytes = literal.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => is_inside = !is_inside,
            b'\\' if is_inside => spellings.extend(bytes.next().map(|_| offset..offset + 2)),
            _ if is_inside => spellings.push(offset..offset + 1),
            _ => {}
        }
    }
    spellings
}

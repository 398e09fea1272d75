//! The smallest edits that turn one layout of some tokens into another.

use syntax::{TextRange, TextSize};

use crate::source::{Source, split_lines};

/// Replaces white space by white space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: TextRange,
    pub text: String,
}

impl Edit {
    /// Leaves out what both texts start with, so that a cursor in it stays where it is.
    pub(crate) fn minimal(start: TextSize, old: &str, new: &str) -> Option<Edit> {
        let same = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let range = TextRange::new(start + TextSize::of(&old[..same]), start + TextSize::of(old));
        (old != new).then(|| Edit { range, text: new[same..].to_owned() })
    }
}

/// Takes bytes, so that a file which is not UTF-8 loses none.
pub fn apply(text: &[u8], edits: &[Edit]) -> Vec<u8> {
    let (mut result, mut copied) = (Vec::with_capacity(text.len()), 0);
    for edit in edits {
        result.extend(&text[copied..edit.range.start().into()]);
        result.extend(edit.text.as_bytes());
        copied = edit.range.end().into();
    }
    result.extend(&text[copied..]);
    result
}

/// Only on the lines of `old` that are selected.
pub(crate) fn between(
    old: &Source<'_>,
    new: &Source<'_>,
    is_selected: impl Fn(u32) -> bool,
) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (id, token) in old.tokens.iter().enumerate() {
        let (before, after) = (&old.text[old.gap(id)], &new.text[new.gap(id)]);
        if before == after {
            continue;
        }
        let breaks = |gap| split_lines(gap).count() as u32 - 1;
        let (mut start, first_row) = (old.gap(id).start(), token.row - breaks(before));
        let mut rest = after;
        for (row, (blanks, end)) in (first_row..).zip(split_lines(before)) {
            let (new_blanks, new_end) = split_lines(rest).next().unwrap_or_default();
            let line = &old.text[TextRange::at(start, TextSize::of(blanks) + TextSize::of(end))];
            let edit = match (end, new_end) {
                ("", _) => Edit::minimal(start, blanks, rest),
                (_, "") => Edit::minimal(start, line, ""),
                _ => {
                    rest = &rest[new_blanks.len() + new_end.len()..];
                    Edit::minimal(start, blanks, new_blanks)
                }
            };
            edits.extend(edit.filter(|_| is_selected(row)));
            start += TextSize::of(line);
        }
    }
    edits
}

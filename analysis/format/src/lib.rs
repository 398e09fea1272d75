//! Formats TableGen in LLVM's style, and respects the author's line breaks.
//!
//! Only the gaps between tokens change. A *pass* reads the text as a [`Source`], gives each gap a
//! width in a [`Layout`], and prints that. Where upstream has several habits, the author's stays.
//!
//! Passes repeat until one changes nothing, so a result is stable whatever the rules are. Each
//! also checks that it reads the same tokens as the first.

mod comments;
mod edits;
mod indent;
mod layout;
mod source;
mod spacing;
mod tables;
#[cfg(test)]
mod tests;
mod typing;
mod wrapping;

use std::fmt;
use std::ops::Range;

use syntax::{SyntaxError, TextRange};

pub use self::edits::{Edit, apply};
use self::layout::Layout;
use self::source::Source;
pub use self::typing::indent_line;

pub const DEFAULT_WIDTH: u32 = 80;
/// Real files take at most four.
const MAX_PASSES: usize = 12;

#[derive(Debug)]
pub struct Formatted {
    /// In order, and each within one gap.
    pub edits: Vec<Edit>,
    /// The statements that hold them were left alone.
    pub errors: Vec<SyntaxError>,
    /// Branches of conditionals that were left alone, since they do not parse beside the others.
    pub skipped_branches: Vec<TextRange>,
    /// Its header says so. Its indentation and line breaks were left alone.
    pub is_generated: bool,
}

/// A fault of the formatter, for which it leaves the whole text alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    TokensChanged,
    Unstable,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Refusal::TokensChanged => "formatting would change more than white space",
            Refusal::Unstable => "its layout does not settle",
        })
    }
}

/// Formats all of `text`, or only `lines`, which are in order and count from 0.
///
/// It needs as deep a stack as [`syntax::parse`].
pub fn format(text: &str, width: u32, lines: Option<&[Range<u32>]>) -> Result<Formatted, Refusal> {
    let is_selected = |line: u32| {
        lines.is_none_or(|lines| {
            let next = lines.partition_point(|it| it.end <= line);
            lines.get(next).is_some_and(|it| it.contains(&line))
        })
    };
    let mut original = Source::read(text);
    let selection = Vec::from_iter(original.tokens.iter().map(|it| is_selected(it.row)));
    original.select(&selection);
    let compare = |last: &Source<'_>| edits::between(&original, last, is_selected);
    let edits = match settle(&original, width, &selection, compare) {
        // After an error, the parser's guesses can depend on the layout.
        Err(_) if !original.errors.is_empty() => Vec::new(),
        edits => edits?,
    };
    let (skipped_branches, is_generated) = (original.inactive(), original.is_generated());
    Ok(Formatted { edits, errors: original.errors, skipped_branches, is_generated })
}

/// Repeats passes until one changes nothing, and gives that text to `compare`.
fn settle(
    original: &Source<'_>,
    width: u32,
    selection: &[bool],
    compare: impl FnOnce(&Source<'_>) -> Vec<Edit>,
) -> Result<Vec<Edit>, Refusal> {
    let mut text = pass(original, width);
    if text == original.text {
        return Ok(Vec::new());
    }
    for _ in 1..MAX_PASSES {
        let mut source = Source::read(&text);
        if !source.has_tokens_of(original) {
            return Err(Refusal::TokensChanged);
        }
        source.select(selection);
        let next = pass(&source, width);
        if next == text {
            return Ok(compare(&source));
        }
        text = next;
    }
    Err(Refusal::Unstable)
}

fn pass(source: &Source<'_>, width: u32) -> String {
    let mut layout = Layout::new(source, width, spacing::spaces(source));
    indent::indent(&mut layout);
    comments::place(&mut layout);
    wrapping::wrap(&mut layout);
    layout.print()
}

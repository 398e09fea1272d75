//! What the strings of all these generators share: letters from a fixed list, and brackets.

use std::ops::Range;

use records::{Code, Field, FieldKind, Finding, Place, Record, Severity, kind};

use super::codes::VectorCode::{self, *};
use crate::clang::unlisted::unlisted;
use crate::release::Difference;
use crate::{Checked, Context, ReadError};

/// The letters that a generator's C++ knows in one kind of string.
pub(super) struct Alphabet {
    /// What a letter is, with its article.
    pub(super) noun: &'static str,
    pub(super) letters: &'static str,
    /// More letters, each group with the releases that lack it.
    pub(super) added: &'static [(&'static str, Difference)],
}

impl Alphabet {
    /// Fails on the first unknown letter in these bytes of the text.
    pub(super) fn check(
        &self,
        cx: &Context<'_>,
        text: &Text<'_>,
        bytes: Range<usize>,
    ) -> Checked<()> {
        let added = self.added.iter().filter(|it| !cx.release().surely_has(it.1)).map(|it| it.0);
        let known = [self.letters].into_iter().chain(added);
        let mut letters = text.value[bytes.clone()].char_indices();
        let Some((offset, letter)) = letters.find(|it| !known.clone().any(|s| s.contains(it.1)))
        else {
            return Ok(());
        };
        let (shown, noun, known) = (letter.escape_debug(), self.noun, String::from_iter(known));
        let message = format!("`{shown}` is not {noun}; expected one of `{known}`");
        let place = text.letter(bytes.start + offset);
        Err(Finding::new(unlisted(cx.release(), UnknownTypeLetter), place, message).into())
    }
}

/// A mistake that the generator lets through is a warning.
pub(super) fn error_if(is_rejected: bool, code: VectorCode) -> Code {
    Code::from(code).with_severity(if is_rejected { Severity::Error } else { Severity::Warning })
}

/// Reads a field that the schema requires, so that an unset one is reported already.
pub(super) fn field<K: FieldKind>(record: Record<'_>, field: Field<K>) -> Checked<K::Value<'_>> {
    record.get(field).ok_or(ReadError::Inherited)
}

/// A string field, with its place.
pub(super) struct Text<'w> {
    pub(super) value: &'w str,
    pub(super) place: Place,
}

impl<'w> Text<'w> {
    pub(super) fn of(record: Record<'w>, name: Field<kind::string>) -> Checked<Text<'w>> {
        Ok(Text { value: field(record, name)?, place: record.place().field(name) })
    }

    /// The character that starts at this byte.
    pub(super) fn letter(&self, start: usize) -> Place {
        let length = self.value[start..].chars().next().map_or(0, char::len_utf8);
        self.place.text(start..start + length)
    }

    /// Arm's lists of element types: each is some capitals and then one lower-case letter.
    pub(super) fn type_specs(
        &self,
        cx: &Context<'_>,
        alphabet: &Alphabet,
    ) -> Checked<Vec<Range<usize>>> {
        let ends = self.value.match_indices(|it: char| it.is_ascii_lowercase()).map(|it| it.0 + 1);
        let mut start = 0;
        let specs = Vec::from_iter(ends.map(|end| std::mem::replace(&mut start, end)..end));
        alphabet.check(cx, self, 0..start)?;
        Ok(specs)
    }

    /// What follows the last of [`Text::type_specs`].
    pub(super) fn dangling_prefix(&self) -> Option<Finding> {
        let start = self.value.trim_end_matches(|it: char| !it.is_ascii_lowercase()).len();
        let rest = Some(&self.value[start..]).filter(|it| !it.trim().is_empty())?;
        let message = format!("`{rest}` is ignored, as no lower-case type letter follows it");
        Some(Finding::new(MisreadVectorField, self.place.text(start..self.value.len()), message))
    }

    /// The offset of the first bracket that has no partner.
    pub(super) fn unpaired(&self, [open, close]: [char; 2]) -> Option<usize> {
        let mut opened = Vec::new();
        for (offset, letter) in self.value.char_indices() {
            if letter == open {
                opened.push(offset);
            } else if letter == close && opened.pop().is_none() {
                return Some(offset);
            }
        }
        opened.first().copied()
    }

    pub(super) fn unpaired_warning(&self, brackets: [char; 2]) -> Option<Finding> {
        let offset = self.unpaired(brackets)?;
        let [open, close] = brackets;
        let message = match self.value[offset..].starts_with(open) {
            true => format!("this `{open}` is never closed; expected a `{close}` after it"),
            false => format!("this `{close}` closes nothing; expected a `{open}` before it"),
        };
        Some(Finding::new(MisreadVectorField, self.letter(offset), message))
    }
}

/// Guards are copied into the compiler and its headers unread.
pub(super) fn unbalanced_guards(
    record: Record<'_>,
    guards: &[Field<kind::string>],
) -> Vec<Finding> {
    let texts = guards.iter().filter_map(|&guard| Text::of(record, guard).ok());
    texts.filter_map(|text| text.unpaired_warning(['(', ')'])).collect()
}

//! Parses a prototype such as `vPCe(Log2EEW:3)Uv`. Each type is an optional transformer in
//! parentheses, modifiers in capitals, and one base letter.

use std::ops::Range;

use records::{Finding, wording};

use crate::clang::vectors::codes::VectorCode::*;
use crate::clang::vectors::letters::{Alphabet, Text};
use crate::release::{LACKS_VECTOR_LETTERS_OF_22, LACKS_VECTOR_LETTERS_OF_24};
use crate::{Checked, Context, ReadError};

const LETTERS: Alphabet = Alphabet {
    noun: "a letter of a RISC-V vector prototype",
    letters: "evwqom0ztulfPCKUIFS",
    added: &[("Y", LACKS_VECTOR_LETTERS_OF_22), ("dA", LACKS_VECTOR_LETTERS_OF_24)],
};

pub(super) struct Descriptor<'w> {
    pub(super) transformer: Option<(Transformer, i32)>,
    pub(super) modifiers: &'w str,
    pub(super) base: u8,
    pub(super) bytes: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Transformer {
    Log2Eew,
    FixedSew,
    LargerLmul,
    SmallerLmul,
    SmallerOrEqualLmul,
    Tuple,
}

pub(super) const LOG2_LMULS: &[i32] = &[-3, -2, -1, 0, 1, 2, 3];

const TRANSFORMERS: [(&str, Transformer, &[i32]); 6] = [
    ("Log2EEW", Transformer::Log2Eew, &[3, 4, 5, 6]),
    ("FixedSEW", Transformer::FixedSew, &[8, 16, 32, 64]),
    ("LFixedLog2LMUL", Transformer::LargerLmul, LOG2_LMULS),
    ("SFixedLog2LMUL", Transformer::SmallerLmul, LOG2_LMULS),
    ("SEFixedLog2LMUL", Transformer::SmallerOrEqualLmul, LOG2_LMULS),
    ("Tuple", Transformer::Tuple, &[2, 3, 4, 5, 6, 7, 8]),
];

pub(super) fn parse<'w>(cx: &Context<'_>, text: &Text<'w>) -> Checked<Vec<Descriptor<'w>>> {
    let malformed =
        |offset, message| Finding::new(MalformedVectorPrototype, text.letter(offset), message);
    let (mut descriptors, mut start, mut doubt) = (Vec::new(), 0, None);
    while start < text.value.len() {
        let (mut letters, mut transformer) = (start, None);
        if text.value[start..].starts_with('(') {
            let length = text.value[start..].find(')');
            let close = start
                + length
                    .ok_or_else(|| malformed(start, "this `(` is never closed; expected `)`"))?;
            match parse_transformer(text, start + 1..close) {
                Ok(parsed) => transformer = Some(parsed),
                Err(warning) => doubt = doubt.or(Some(warning)),
            }
            letters = close + 1;
        }
        let rest = &text.value[letters..];
        let modifiers =
            &rest[..rest.find(|it: char| !it.is_ascii_uppercase()).unwrap_or(rest.len())];
        let last = letters + modifiers.len();
        let base = text.value[last..].chars().next();
        if base == Some('(') {
            return Err(malformed(
                last,
                "a type has at most one transformer, before its modifiers",
            )
            .into());
        }
        let end = last + base.map_or(0, char::len_utf8);
        LETTERS.check(cx, text, letters..end)?;
        let base = base.ok_or_else(|| {
            malformed(last - 1, "no type follows this; expected a letter such as `v` or `e`")
        })?;
        descriptors.push(Descriptor {
            transformer,
            modifiers,
            base: base as u8,
            bytes: start..end,
        });
        start = end;
    }
    doubt.map_or(Ok(descriptors), Err)
}

/// The generator takes a wrong one for some other, so it is only a warning.
fn parse_transformer(text: &Text<'_>, bytes: Range<usize>) -> Checked<(Transformer, i32)> {
    let written = &text.value[bytes.clone()];
    let (name, number) = written.split_once(':').unwrap_or((written, ""));
    let misread = |bytes, message| {
        ReadError::from(Finding::new(MisreadVectorField, text.place.text(bytes), message))
    };
    let Some(&(_, transformer, values)) = TRANSFORMERS.iter().find(|it| it.0 == name) else {
        let names = wording::quoted_list(TRANSFORMERS.map(|it| it.0), "or");
        let message = format!("`{name}` is not a transformer; expected {names}");
        return Err(misread(bytes.start..bytes.start + name.len(), message));
    };
    let value = number.parse().ok().filter(|it| values.contains(it)).ok_or_else(|| {
        let start = if number.is_empty() { bytes.start } else { bytes.end - number.len() };
        misread(start..bytes.end, format!("`{name}` takes {}", wording::quoted_list(values, "or")))
    })?;
    Ok((transformer, value))
}

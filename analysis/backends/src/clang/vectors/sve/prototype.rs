//! An SVE prototype: one character for the result and for each parameter, or `2.x` for a tuple.

use std::ops::Range;

use records::Finding;
use rustc_hash::FxHashSet;

use crate::clang::vectors::codes::VectorCode::*;
use crate::clang::vectors::letters::{Alphabet, Text, error_if};
use crate::release::{LACKS_VECTOR_LETTERS_OF_20, LACKS_VECTOR_LETTERS_OF_24};
use crate::{Checked, Context, Generator};

const MODIFIERS: Alphabet = Alphabet {
    noun: "a type of an SVE prototype",
    letters: "abcdefghijklmnopqrstuvwxzABCDEFGIJKLMNOPQRSTUWXY$%@[{}",
    added: &[("#>~!", LACKS_VECTOR_LETTERS_OF_20), ("y", LACKS_VECTOR_LETTERS_OF_24)],
};

const STRAY_DOT: &str = "a `.` stands only between the size of a tuple and its type, as in `2.u`";

pub(super) struct Prototype<'w> {
    pub(super) text: Text<'w>,
    /// The result and the parameters, each as the offset of the character that tells its type.
    types: Vec<usize>,
    /// Where the generator stops reading.
    end: usize,
}

impl<'w> Prototype<'w> {
    pub(super) fn parse(cx: &Context<'_>, text: Text<'w>) -> Checked<Prototype<'w>> {
        let malformed = |place, message| Finding::new(MalformedVectorPrototype, place, message);
        // The generator takes each `.` for a part of a tuple, and so may stop before a stray one.
        let count = text.value.len().saturating_sub(2 * text.value.matches('.').count());
        if count == 0 {
            return Err(match text.value.rfind('.') {
                Some(dot) => malformed(text.letter(dot), STRAY_DOT).into(),
                None => {
                    malformed(text.place, "a prototype starts with its result, or `v` for none")
                        .into()
                }
            });
        }
        let (mut types, mut end) = (Vec::new(), 0);
        while types.len() < count && end < text.value.len() {
            let is_tuple_of = matches!(text.value.as_bytes()[end..], [b'2'..=b'4', b'.', _, ..]);
            let start = if is_tuple_of { end + 2 } else { end };
            end = start + text.value[start..].chars().next().map_or(1, char::len_utf8);
            match &text.value[start..end] {
                "2" | "3" | "4" if !is_tuple_of => {}
                "." => return Err(malformed(text.letter(start), STRAY_DOT).into()),
                _ => MODIFIERS.check(cx, &text, start..end)?,
            }
            types.push(start);
        }
        Ok(Prototype { text, types, end })
    }

    /// Counts the result too.
    pub(super) fn len(&self) -> usize {
        self.types.len()
    }

    pub(super) fn stray_dot(&self) -> Option<Finding> {
        let dot = self.end + self.text.value[self.end..].find('.')?;
        let message = format!("{STRAY_DOT}; the end of this prototype is ignored");
        Some(Finding::new(MisreadVectorField, self.text.letter(dot), message))
    }

    /// Halving or widening an element can lead to one that no machine has.
    pub(super) fn check_widths(
        &self,
        cx: &Context<'_>,
        types: &Text<'_>,
        specs: &[Range<usize>],
    ) -> Checked<()> {
        let spells_types = cx.runs(Generator::SveBuiltins) || cx.runs(Generator::SmeBuiltins);
        let (mut seen, mut odd) = (FxHashSet::default(), Vec::new());
        for bytes in specs {
            let (spec, place) = (&types.value[bytes.clone()], types.place.text(bytes.clone()));
            let base = Element::of_spec(spec);
            if base == (Element { kind: Kind::Predicate, bits: 128 }) {
                let message = "a predicate has no 128-bit elements";
                return Err(Finding::new(ImpossibleVectorType, place, message).into());
            }
            let mut offsets = seen.insert(base).then_some(&self.types).into_iter().flatten();
            odd.extend(offsets.find_map(|&offset| {
                let element = base.modified(self.text.value.as_bytes()[offset]);
                (!element.exists()).then(|| (element, offset, spec, place.clone()))
            }));
        }
        let first = odd.into_iter().min_by_key(|it| it.0.kind != Kind::Integer);
        let Some((element, offset, spec, place)) = first else { return Ok(()) };
        let (modifier, bits) = (&self.text.value[offset..=offset], element.bits);
        let noun = if element.kind == Kind::Float { "floats" } else { "integers" };
        let message = format!("`{modifier}` makes {bits}-bit {noun} of `{spec}`, and SVE has none");
        let code = error_if(spells_types && element.kind == Kind::Integer, ImpossibleVectorType);
        Err(Finding::new(code, self.text.letter(offset), message)
            .with_note(place, "the element type")
            .into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Element {
    kind: Kind,
    bits: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Integer,
    Float,
    Predicate,
    /// A float whose name does not tell its width.
    Other,
}

impl Element {
    fn of_spec(spec: &str) -> Element {
        let prefixed = match spec.bytes().rfind(u8::is_ascii_uppercase) {
            Some(b'P' | b'Q') => Kind::Predicate,
            _ => Kind::Integer,
        };
        let (kind, bits) = match spec.bytes().last() {
            Some(b'c') => (prefixed, 8),
            Some(b's') => (prefixed, 16),
            Some(b'i') => (prefixed, 32),
            Some(b'l') => (prefixed, 64),
            Some(b'q') => (prefixed, 128),
            Some(b'h') => (Kind::Float, 16),
            Some(b'f') => (Kind::Float, 32),
            Some(b'd') => (Kind::Float, 64),
            Some(b'b') => (Kind::Other, 16),
            _ => (Kind::Other, 8),
        };
        Element { kind, bits }
    }

    /// Follows only the modifiers that scale it, as the others give a type that exists.
    fn modified(self, modifier: u8) -> Element {
        let kind = if b"eyb@".contains(&modifier) { Kind::Integer } else { self.kind };
        let bits = match modifier {
            b'h' | b'e' | b'y' | b'R' => self.bits / 2,
            b'q' | b'b' | b'r' | b'@' => self.bits / 4,
            b'o' => self.bits * 4,
            _ => self.bits,
        };
        Element { kind, bits }
    }

    fn exists(self) -> bool {
        match self.kind {
            Kind::Integer => (8..=128).contains(&self.bits),
            Kind::Float => (16..=64).contains(&self.bits),
            Kind::Predicate | Kind::Other => true,
        }
    }
}

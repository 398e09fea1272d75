//! The type that a descriptor gives for one element type and one LMUL, if there is any.

use super::prototype::{Descriptor, Transformer};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Signed,
    Unsigned,
    Float,
    BFloat,
    Float8,
    Mask,
    /// `void`, `size_t` and the like, by their letter.
    Plain(u8),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Type {
    pub(super) kind: Kind,
    /// The base 2 logarithms of an element's bits and, for a vector, of its least number of lanes.
    log2_bits: i32,
    log2_lanes: Option<i32>,
    /// The vectors of a tuple, or else 1.
    fields: i32,
}

/// An entry of `TypeRange` with one of `Log2LMUL`.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    kind: Kind,
    log2_bits: i32,
    pub(super) log2_lmul: i32,
}

pub(super) const ELEMENTS: &str = "csilxfdyab";

impl Shape {
    pub(super) fn new(element: char, log2_lmul: i32) -> Option<Shape> {
        let (kind, log2_bits) = match element {
            'c' => (Kind::Signed, 3),
            's' => (Kind::Signed, 4),
            'i' => (Kind::Signed, 5),
            'l' => (Kind::Signed, 6),
            'x' => (Kind::Float, 4),
            'f' => (Kind::Float, 5),
            'd' => (Kind::Float, 6),
            'y' => (Kind::BFloat, 4),
            'a' | 'b' => (Kind::Float8, 3),
            _ => return None,
        };
        Some(Shape { kind, log2_bits, log2_lmul })
    }

    pub(super) fn has_mask(self) -> bool {
        self.log2_lanes() >= 0
    }

    pub(super) fn apply(self, descriptor: &Descriptor<'_>) -> Option<Type> {
        let mut shape = match descriptor.base {
            b'f' => Shape { kind: Kind::Float, log2_bits: 5, ..self },
            base @ (b'0' | b'z' | b't' | b'u' | b'l') => Shape { kind: Kind::Plain(base), ..self },
            _ => self,
        };
        let mut is_vector = b"vwqodm".contains(&descriptor.base);
        let mut fields = 1;
        match (descriptor.transformer, descriptor.base) {
            (Some((Transformer::Tuple, count)), _) => fields = count,
            (Some((transformer, value)), _) => {
                (shape, is_vector) = (shape.transformed(transformer, value)?, true)
            }
            (None, b'w') => shape = shape.widened(1),
            (None, b'q') => shape = shape.widened(2),
            (None, b'o') => shape = shape.widened(3),
            (None, b'd') => shape.log2_lmul += 1,
            (None, b'm') => shape.kind = Kind::Mask,
            (None, _) => {}
        }
        let kinds =
            [('Y', Kind::BFloat), ('F', Kind::Float), ('I', Kind::Signed), ('U', Kind::Unsigned)];
        let is_mask = shape.kind == Kind::Mask;
        shape.kind = kinds
            .iter()
            .find(|it| descriptor.modifiers.contains(it.0))
            .map_or(shape.kind, |it| it.1);
        if descriptor.modifiers.contains('S') {
            (shape.log2_lmul, is_vector) = (0, true);
        }
        let log2_bits =
            if is_mask || matches!(shape.kind, Kind::Plain(_)) { 0 } else { shape.log2_bits };
        let log2_lanes = is_vector.then(|| shape.log2_lanes());
        (!is_vector || shape.is_register(fields)).then_some(Type {
            kind: shape.kind,
            log2_bits,
            log2_lanes,
            fields,
        })
    }

    fn transformed(self, transformer: Transformer, value: i32) -> Option<Shape> {
        let regrouped = |is_allowed: bool| is_allowed.then_some(Shape { log2_lmul: value, ..self });
        match transformer {
            Transformer::Log2Eew => {
                let log2_lmul = self.log2_lmul + value - self.log2_bits;
                Some(Shape { kind: Kind::Signed, log2_bits: value, log2_lmul })
            }
            Transformer::FixedSew => {
                let log2_bits = value.trailing_zeros() as i32;
                (log2_bits != self.log2_bits).then_some(Shape { log2_bits, ..self })
            }
            Transformer::LargerLmul => regrouped(value > self.log2_lmul),
            Transformer::SmallerLmul => regrouped(value < self.log2_lmul),
            Transformer::SmallerOrEqualLmul => regrouped(value <= self.log2_lmul),
            Transformer::Tuple => Some(self),
        }
    }

    fn widened(self, doublings: i32) -> Shape {
        let kind = match (self.kind, doublings) {
            (Kind::BFloat, 1) | (Kind::Float8, 2) => Kind::Float,
            (Kind::Float8, 1) => Kind::BFloat,
            (kind, _) => kind,
        };
        Shape { kind, log2_bits: self.log2_bits + doublings, log2_lmul: self.log2_lmul + doublings }
    }

    /// A register has at least 64 bits.
    fn log2_lanes(self) -> i32 {
        6 + self.log2_lmul - self.log2_bits
    }

    /// Whether so many vectors of this shape fit a group of eight registers.
    fn is_register(self, fields: i32) -> bool {
        let has_element = match self.kind {
            Kind::Float => (4..=6).contains(&self.log2_bits),
            Kind::BFloat => self.log2_bits == 4,
            _ => self.log2_bits <= 6,
        };
        has_element && self.log2_lanes() >= 0 && fields << self.log2_lmul.max(0) <= 8
    }
}

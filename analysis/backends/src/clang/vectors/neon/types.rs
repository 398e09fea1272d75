//! The C types of NEON, and the letters that spell them.

use std::fmt;

use crate::clang::vectors::letters::Alphabet;
use crate::release::LACKS_VECTOR_LETTERS_OF_20;

pub(super) const SPECS: Alphabet = Alphabet {
    noun: "a letter of a NEON type",
    letters: "QHSUPcsilkhfdb",
    added: &[("m", LACKS_VECTOR_LETTERS_OF_20)],
};

pub(super) const MODIFIERS: Alphabet = Alphabet {
    noun: "a modifier of a NEON prototype",
    letters: ".vSUFBPpI<>qQ1234*c!",
    added: &[("V", LACKS_VECTOR_LETTERS_OF_20)],
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Void,
    Signed,
    Unsigned,
    Poly,
    Float,
    BFloat,
    MFloat,
    /// The mode of 8-bit floats.
    Fpm,
}

/// Each kind of element, with its stem in a type's name and in an intrinsic's suffix.
const STEMS: [(Kind, &str, &str); 6] = [
    (Kind::Signed, "int", "s"),
    (Kind::Unsigned, "uint", "u"),
    (Kind::Poly, "poly", "p"),
    (Kind::Float, "float", "f"),
    (Kind::BFloat, "bfloat", "bf"),
    (Kind::MFloat, "mfloat", "mf"),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Type {
    pub(super) kind: Kind,
    /// Of one element.
    pub(super) bits: u32,
    /// Of the register. A scalar remembers that of the vector which it was made from.
    pub(super) width: u32,
    /// 0 for a scalar, and over 1 for a tuple.
    pub(super) vectors: u32,
    pub(super) is_pointer: bool,
    is_const: bool,
    pub(super) is_immediate: bool,
}

impl Type {
    /// The vector that an entry of `Types`, such as `QUi`, stands for.
    pub(super) fn of_spec(spec: &str) -> Type {
        let prefixed = match spec.bytes().rfind(|it| b"UP".contains(it)) {
            Some(b'U') => Kind::Unsigned,
            Some(_) => Kind::Poly,
            None => Kind::Signed,
        };
        let (kind, bits) = match spec.bytes().last() {
            Some(b'c') => (prefixed, 8),
            Some(b's') => (prefixed, 16),
            Some(b'i') => (prefixed, 32),
            Some(b'l') => (prefixed, 64),
            Some(b'h') => (Kind::Float, 16),
            Some(b'f') => (Kind::Float, 32),
            Some(b'd') => (Kind::Float, 64),
            Some(b'b') => (Kind::BFloat, 16),
            Some(b'm') => (Kind::MFloat, 8),
            _ => (prefixed, 128),
        };
        let width = if spec.contains(['Q', 'H']) { 128 } else { 64 };
        let vectors = u32::from((kind, bits) != (Kind::Poly, 128));
        Type { kind, bits, width, vectors, ..Type::default() }
    }

    /// After one letter of a prototype.
    pub(super) fn modified(self, modifier: u8) -> Type {
        let of_kind = |kind| Type { kind, ..self };
        match modifier {
            b'v' => of_kind(Kind::Void),
            b'S' => of_kind(Kind::Signed),
            b'U' => of_kind(Kind::Unsigned),
            b'F' => of_kind(Kind::Float),
            b'P' => of_kind(Kind::Poly),
            b'p' if self.kind == Kind::Poly => of_kind(Kind::Unsigned),
            b'B' => Type { kind: Kind::BFloat, bits: 16, ..self },
            b'V' => Type { kind: Kind::Fpm, bits: 64, width: 64, ..Type::default() },
            b'I' => Type {
                kind: Kind::Signed,
                bits: 32,
                width: 32,
                vectors: 0,
                is_immediate: true,
                ..self
            },
            b'>' => Type { bits: self.bits.wrapping_mul(2), ..self },
            b'<' => Type { bits: self.bits / 2, ..self },
            b'Q' => Type { width: 128, ..self },
            b'q' => Type { width: 64, ..self },
            b'1' => Type { vectors: 0, ..self },
            b'2'..=b'4' => Type { vectors: (modifier - b'0').into(), ..self },
            b'*' => Type { is_pointer: true, ..self },
            b'c' => Type { is_const: true, ..self },
            _ => self,
        }
    }

    /// Reads a name such as `uint8x8x2_t`.
    pub(super) fn named(name: &str) -> Option<Type> {
        let (kind, sizes) = STEMS.iter().find_map(|it| Some((it.0, name.strip_prefix(it.1)?)))?;
        let sizes =
            sizes.strip_suffix("_t")?.split('x').map(|it| it.parse::<u8>().ok().map(u32::from));
        let (bits, lanes, vectors) = match sizes.collect::<Option<Vec<_>>>()?[..] {
            [bits] => (bits, 1, 0),
            [bits, lanes] => (bits, lanes, 1),
            [bits, lanes, vectors] => (bits, lanes, vectors),
            _ => return None,
        };
        Some(Type { kind, bits, width: bits * lanes, vectors, ..Type::default() })
    }

    /// What the generator makes of a name that is no type's. It checks neither the stem nor the ending.
    pub(super) fn misnamed(name: &str) -> Type {
        let stem = STEMS.iter().map(|it| it.1).find(|stem| name.starts_with(stem));
        let stem = stem.unwrap_or(if name.starts_with('u') { "uint" } else { "int" });
        let rest = name.get(stem.len()..).unwrap_or_default();
        let sizes =
            rest.split(|it: char| !it.is_ascii_digit() && it != 'x').next().unwrap_or_default();
        let nothing = Type { kind: Kind::Signed, ..Type::default() };
        Type::named(&format!("{stem}{sizes}_t")).unwrap_or(nothing)
    }

    pub(super) fn is_scalar(self) -> bool {
        self.is_value() && self.vectors == 0
    }

    pub(super) fn is_vector(self) -> bool {
        self.is_value() && self.vectors > 0
    }

    fn is_value(self) -> bool {
        self.kind != Kind::Void && !self.is_pointer
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Signed | Kind::Unsigned | Kind::Poly)
    }

    pub(super) fn exists(self) -> bool {
        match self.kind {
            Kind::Void => true,
            Kind::Float => (16..=64).contains(&self.bits),
            _ => (8..=128).contains(&self.bits),
        }
    }

    pub(super) fn lanes(self) -> u32 {
        self.width.checked_div(self.bits).unwrap_or(0)
    }

    /// As in `vadd_s8`.
    pub(super) fn suffix(self) -> String {
        format!("{}{}", self.stems().1, self.bits)
    }

    fn stems(self) -> (&'static str, &'static str) {
        STEMS.iter().find(|it| it.0 == self.kind).map_or(("", ""), |it| (it.1, it.2))
    }
}

/// Types are equal if C spells them alike.
impl PartialEq for Type {
    fn eq(&self, other: &Type) -> bool {
        let spelling = |it: &Type| {
            let lanes = it.is_vector().then(|| it.lanes());
            (it.bits, lanes, it.vectors.max(1), it.is_const, it.is_pointer)
        };
        self.kind == other.kind
            && (matches!(self.kind, Kind::Void | Kind::Fpm) || spelling(self) == spelling(other))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Void => return f.write_str("void"),
            Kind::Fpm => return f.write_str("fpm_t"),
            _ => write!(f, "{}{}", self.stems().0, self.bits)?,
        }
        if self.is_vector() {
            write!(f, "x{}", self.lanes())?;
        }
        if self.vectors > 1 {
            write!(f, "x{}", self.vectors)?;
        }
        let constness = if self.is_const { " const" } else { "" };
        write!(f, "_t{constness}{}", if self.is_pointer { " *" } else { "" })
    }
}

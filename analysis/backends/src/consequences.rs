//! A lost assignment spoils the records that come of it, which other lints then notice too.

use records::AsCode;

use crate::assignments::AssignmentLint::{BitRangesOverlap, RedeclarationErases, RequiresLost};
use crate::llvm::encodings::EncodingLint::{
    NarrowRegisterField, OperandBitsLeftOut, OperandNotEncoded, UnsetEncodingBits,
};
use crate::llvm::patterns::PatternLint::ShadowedPattern;

/// Where they share a statement, a cause speaks for its effects.
pub struct Consequence {
    pub causes: &'static [&'static dyn AsCode],
    pub effects: &'static [&'static dyn AsCode],
}

pub static CONSEQUENCES: &[Consequence] = &[
    Consequence { causes: &[&RequiresLost], effects: &[&ShadowedPattern] },
    Consequence {
        causes: &[&BitRangesOverlap, &RedeclarationErases],
        effects: &[
            &OperandNotEncoded,
            &NarrowRegisterField,
            &OperandBitsLeftOut,
            &UnsetEncodingBits,
        ],
    },
];

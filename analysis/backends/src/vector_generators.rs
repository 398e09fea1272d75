//! The generators of Clang's vector intrinsics, grouped by what they read.

use crate::generator::Generator::{self, *};

pub(crate) const NEON: &[Generator] = &[Neon, NeonFp16, NeonBf16, NeonSema];
/// Those that expand operations.
pub(crate) const NEON_HEADERS: &[Generator] = &[Neon, NeonFp16, NeonBf16];

/// With those of SME.
#[rustfmt::skip]
pub(crate) const SVE: &[Generator] = &[
    SveHeader, SveBuiltins, SveBuiltinsJson, SveBuiltinCodegen, SveSemaRangechecks,
    SveStreamingAttrs, SmeHeader, SmeBuiltins, SmeBuiltinsJson, SmeBuiltinCodegen,
    SmeSemaRangechecks, SmeStreamingAttrs, SmeBuiltinZaState, SveTypeFlags, ImmCheckTypes,
];
/// Those that read more than the enumerations.
#[rustfmt::skip]
pub(crate) const SVE_INTRINSICS: &[Generator] = &[
    SveHeader, SveBuiltins, SveBuiltinsJson, SveBuiltinCodegen, SveSemaRangechecks,
    SveStreamingAttrs, SmeHeader, SmeBuiltins, SmeBuiltinsJson, SmeBuiltinCodegen,
    SmeSemaRangechecks, SmeStreamingAttrs, SmeBuiltinZaState,
];

/// With those of CDE.
#[rustfmt::skip]
pub(crate) const MVE: &[Generator] = &[
    MveHeader, MveBuiltinDef, MveBuiltinSema, MveBuiltinCodegen, MveBuiltinAliases, CdeHeader,
    CdeBuiltinDef, CdeBuiltinSema, CdeBuiltinCodegen, CdeBuiltinAliases,
];
#[rustfmt::skip]
pub(crate) const CDE: &[Generator] = &[
    CdeHeader, CdeBuiltinDef, CdeBuiltinSema, CdeBuiltinCodegen, CdeBuiltinAliases,
];

/// Those that read the builtins.
#[rustfmt::skip]
pub(crate) const RVV: &[Generator] = &[
    RvvBuiltins, SifiveBuiltins, AndesBuiltins, RvvBuiltinCodegen, SifiveBuiltinCodegen,
    AndesBuiltinCodegen, RvvBuiltinSema, SifiveBuiltinSema, AndesBuiltinSema,
];
pub(crate) const RVV_DECLARATIONS: &[Generator] = &[RvvBuiltins, SifiveBuiltins, AndesBuiltins];
#[rustfmt::skip]
pub(crate) const RVV_LOWERINGS: &[Generator] = &[
    RvvBuiltinCodegen, SifiveBuiltinCodegen, AndesBuiltinCodegen,
];

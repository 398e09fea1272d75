//! The generators of Clang's vector intrinsics, grouped by what they read.

use records::{ClassName, FieldName, Records};

use crate::generator::Generator::{self, *};
use crate::schema::clang::{mve, neon, rvv, sve};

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

/// A class called `Inst` or `Intrinsic` may be anybody's, but not with these fields.
const MARKS: &[(&[Generator], ClassName<'_>, FieldName<'_>)] = &[
    (NEON, neon::Inst, neon::Inst::CartesianProductWith.name()),
    (SVE, sve::Inst, sve::Inst::MergeSuffix.name()),
    (MVE, mve::Intrinsic, mve::Intrinsic::polymorphicOnly.name()),
    (RVV, rvv::RVVBuiltin, rvv::RVVBuiltin::TypeRange.name()),
];

/// Whether it is one of these generators, and the root lacks the headers that it is for.
pub(crate) fn lacks_headers(generator: Generator, records: Records<'_>) -> bool {
    let mark = MARKS.iter().find(|it| it.0.contains(&generator));
    mark.is_some_and(|&(_, class, field)| {
        !records.class(class).is_some_and(|it| it.has_field(field))
    })
}

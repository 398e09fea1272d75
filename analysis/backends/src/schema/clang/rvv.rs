//! `riscv_vector_common.td`.

use crate::schema::RequiredFields;
use crate::schema::clang::rvv;

schema! {
    class RVVBuiltin {
        string Name;
        string Suffix;
        string OverloadedName;
        string OverloadedSuffix;
        string Prototype;
        string TypeRange;
        list Log2LMUL;
        bit HasMasked;
        bit HasMaskedOffOperand;
        bit HasVL;
        record MaskedPolicyScheme;
        record UnMaskedPolicyScheme;
        bit HasTailPolicy;
        bit HasMaskPolicy;
        bit SupportOverloading;
        bit HasBuiltinAlias;
        string ManualCodegen;
        list IntrinsicTypes;
        list RequiredFeatures;
        string IRName;
        string MaskedIRName;
        int NF;
        bit IsTuple [17..];
        bit HasFRMRoundModeOp [17..];
        bit AltFmt [22..];
        int TWiden [22..];
        bit HasSegInstSEW [24..];
    }
    class PolicyScheme { int Value; }
    class RVVHeader { string HeaderCode; }
}

static SCHEME: RequiredFields = required_fields![rvv::PolicyScheme: Value];
pub(crate) static HEADER: RequiredFields = required_fields![rvv::RVVHeader: HeaderCode];
pub(crate) static BUILTIN: RequiredFields = required_fields![rvv::RVVBuiltin:
    Name, Suffix, OverloadedName, OverloadedSuffix, Prototype, TypeRange, Log2LMUL, HasMasked,
    HasMaskedOffOperand, HasVL, MaskedPolicyScheme => SCHEME, UnMaskedPolicyScheme => SCHEME,
    HasTailPolicy, HasMaskPolicy, SupportOverloading, HasBuiltinAlias, ManualCodegen,
    IntrinsicTypes, RequiredFeatures, IRName, MaskedIRName, NF, IsTuple, HasFRMRoundModeOp, AltFmt,
    TWiden, HasSegInstSEW,
];

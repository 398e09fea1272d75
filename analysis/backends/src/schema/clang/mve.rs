//! `arm_mve_defs.td`, which CDE uses too.

use crate::schema::RequiredFields;
use crate::schema::clang::mve;

schema! {
    class PolymorphicNameType { int NumTypeSuffixesToDiscard; }
    class Intrinsic {
        list params;
        record ret;
        dag args;
        dag codegen;
        record pnt;
        bit polymorphicOnly;
        bit nonEvaluating;
        bit headerOnly;
        string overrideKindLetter;
        string builtinExtension;
    }
    class NameOverride { string basename; }
    class FunctionMacro by_target {
        list params;
        string definition;
    }

    class Type {}
    class PrimitiveType {
        string kind;
        int size;
        string nameOverride;
    }
    class ComplexType { dag spec; }
    class ComplexTypeOp {}
    class CTO_Tuple { int n; }
    class CTO_Pointer {}
    class CTO_ScaleSize {
        int num;
        int denom;
    }
    class unpromoted { record underlying_type; }
    class Immediate {
        record r#type;
        record bounds;
    }
    class IB_ConstRange {
        int lo;
        int hi;
    }
    class IB_EltBit {
        int base;
        record r#type;
    }

    class IRBuilderBase {
        string prefix;
        list special_params;
    }
    class IRIntBase {
        string intname;
        list params;
        bit appendKind;
    }
    class strictFPAlt [22..] {
        record standard;
        record strictfp;
    }
    class CustomCodegen { string r#type; }
}

static SHORT_NAME: RequiredFields =
    required_fields![mve::PolymorphicNameType: NumTypeSuffixesToDiscard];
pub(crate) static INTRINSIC: RequiredFields = required_fields![mve::Intrinsic:
    params, ret, args, codegen, pnt => SHORT_NAME, polymorphicOnly, nonEvaluating, headerOnly,
    overrideKindLetter, builtinExtension,
];
pub(crate) static PRIMITIVE: RequiredFields =
    required_fields![mve::PrimitiveType: kind, size, nameOverride];
pub(crate) static MACRO: RequiredFields = required_fields![mve::FunctionMacro: params, definition];

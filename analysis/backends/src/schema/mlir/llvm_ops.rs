//! Ops that convert to and from LLVM IR.

use crate::schema::RequiredFields;

schema! {
    class LLVM_OpBase {
        string llvmBuilder;
        string mlirBuilder;
        list llvmArgIndices;
        string llvmInstName by_target;
    }
    class LLVM_IntrOpBase {
        string llvmEnumName;
    }
}

pub(crate) static INTRINSIC: RequiredFields = required_fields![self::LLVM_IntrOpBase: llvmEnumName];

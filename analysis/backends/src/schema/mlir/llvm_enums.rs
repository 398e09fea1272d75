//! Enums that convert to and from those of LLVM IR.

use crate::schema::RequiredFields;

schema! {
    class LLVM_EnumAttr {
        string llvmClassName;
        list enumerants;
    }
    class LLVM_CEnumAttr {}
    class LLVM_EnumAttrCase {
        string llvmEnumerant;
    }
}

pub(crate) static ENUM: RequiredFields =
    required_fields![self::LLVM_EnumAttr: llvmClassName, [enumerants] => CASE];
static CASE: RequiredFields = required_fields![self::LLVM_EnumAttrCase: llvmEnumerant];

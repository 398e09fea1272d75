//! The attributes of LLVM's IR.

use crate::schema::RequiredFields;
use crate::schema::llvm::attributes;

schema! {
    class CompatRule {
        string CompatFunc;
        string AttrName [18..];
    }
    class MergeRule {
        string MergeFunc;
    }
    class Attr {
        string AttrString;
        list Properties;
    }
    class EnumAttr {}
    class IntAttr {}
    class TypeAttr {}
    class ConstantRangeAttr [19..] {}
    class ConstantRangeListAttr [19..] {}
    class StrBoolAttr {}
    class ComplexStrAttr [18..] {}
}

pub(crate) static ENUMERATED: RequiredFields =
    required_fields![attributes::Attr: AttrString, Properties];
pub(crate) static STRING: RequiredFields = required_fields![attributes::Attr: AttrString];
pub(crate) static COMPATIBILITY: RequiredFields =
    required_fields![attributes::CompatRule: CompatFunc, AttrName];
pub(crate) static MERGE: RequiredFields = required_fields![attributes::MergeRule: MergeFunc];

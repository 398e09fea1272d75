//! The operations of DXIL.

use crate::schema::RequiredFields;
use crate::schema::llvm::dxil;

schema! {
    class DXILOp {
        int OpCode;
        string Doc;
        record OpClass;
        record result;
        list arguments;
        list overloads;
        list stages;
        list attributes;
        list intrinsics;
    }
    class Overloads {
        record dxil_version;
        list overload_types;
    }
    class Stages {
        record dxil_version;
        list shader_stages;
    }
    class Attributes {
        record dxil_version;
        list fn_attrs;
    }
    class IntrinSelect {
        list arg_selects;
    }
    class IntrinArgSelect {
        record r#type;
        int value;
    }
    class IntrinArgSelectType {}
}

pub(crate) static OPERATION: RequiredFields = required_fields![dxil::DXILOp:
    OpCode, Doc, OpClass, result, arguments, overloads => OVERLOADS, stages => STAGES,
    attributes => ATTRIBUTES, intrinsics => INTRINSIC,
];
static OVERLOADS: RequiredFields = required_fields![dxil::Overloads: dxil_version, overload_types];
static STAGES: RequiredFields = required_fields![dxil::Stages: dxil_version, shader_stages];
static ATTRIBUTES: RequiredFields = required_fields![dxil::Attributes: dxil_version, fn_attrs];
static INTRINSIC: RequiredFields = required_fields![dxil::IntrinSelect: arg_selects => ARGUMENT];
static ARGUMENT: RequiredFields = required_fields![dxil::IntrinArgSelect: r#type, value];

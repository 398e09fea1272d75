//! Clang's small tables, each with a root of its own.

pub mod commands {
    use super::commands;
    use crate::schema::RequiredFields;

    schema! {
        class VerbatimBlockCommand {}
        class Command {
            string Name;
            string EndCommandName;
            int NumArgs;
            bit IsInlineCommand;
            bit IsBlockCommand;
            bit IsBriefCommand;
            bit IsReturnsCommand;
            bit IsParamCommand;
            bit IsTParamCommand;
            bit IsThrowsCommand;
            bit IsDeprecatedCommand;
            bit IsHeaderfileCommand;
            bit IsParCommand [19..];
            bit IsEmptyParagraphAllowed;
            bit IsVerbatimBlockCommand;
            bit IsVerbatimBlockEndCommand;
            bit IsVerbatimLineCommand;
            bit IsDeclarationCommand;
            bit IsFunctionDeclarationCommand;
            bit IsRecordLikeDetailCommand;
            bit IsRecordLikeDeclarationCommand;
        }
    }

    pub(crate) static NAME: RequiredFields = required_fields![commands::Command: Name];
    pub(crate) static SHAPE: RequiredFields = required_fields![commands::Command:
        EndCommandName, NumArgs, IsInlineCommand, IsBlockCommand, IsBriefCommand, IsReturnsCommand,
        IsParamCommand, IsTParamCommand, IsThrowsCommand, IsDeprecatedCommand, IsHeaderfileCommand,
        IsEmptyParagraphAllowed, IsVerbatimBlockCommand, IsVerbatimBlockEndCommand,
        IsVerbatimLineCommand, IsDeclarationCommand, IsFunctionDeclarationCommand,
        IsRecordLikeDetailCommand, IsRecordLikeDeclarationCommand, IsParCommand];
}

pub mod tags {
    use super::tags;
    use crate::schema::RequiredFields;

    schema! { class Tag { string Spelling; bit EndTagOptional; bit EndTagForbidden; } }

    pub(crate) static SPELLING: RequiredFields = required_fields![tags::Tag: Spelling];
    pub(crate) static END_TAG: RequiredFields =
        required_fields![tags::Tag: EndTagOptional, EndTagForbidden];
}

pub mod characters {
    use super::characters;
    use crate::schema::RequiredFields;

    schema! { class NCR { string Spelling; int CodePoint; } }

    pub(crate) static REFERENCE: RequiredFields =
        required_fields![characters::NCR: Spelling, CodePoint];
}

pub mod opcodes {
    use super::opcodes;
    use crate::schema::RequiredFields;

    schema! {
        class AluOpcode {}
        class Opcode {
            list Types;
            list Args;
            string Name;
            bit CanReturn;
            bit ChangesPC [16..=22];
            bit HasCustomLink;
            bit HasCustomEval;
            bit HasGroup;
        }
        class TypeClass { list Types; }
        class ArgType { string Name; bit AsRef [21..]; }
    }

    pub(crate) static OPCODE: RequiredFields = required_fields![opcodes::Opcode:
        Name, Types => TYPE_CLASS, Args => ARGUMENT, CanReturn, ChangesPC, HasCustomLink,
        HasCustomEval, HasGroup];
    static TYPE_CLASS: RequiredFields = required_fields![opcodes::TypeClass: Types];
    static ARGUMENT: RequiredFields = required_fields![opcodes::ArgType: Name, AsRef];
}

pub mod syntax_tree {
    use super::syntax_tree;
    use crate::schema::RequiredFields;

    schema! {
        class Unconstrained {}
        class NodeType { record base; string documentation; }
        class External {}
        class Sequence { list children; }
        class Role { string role; record syntax; }
    }

    pub(crate) static DOCUMENTED: RequiredFields =
        required_fields![syntax_tree::NodeType: documentation];
    pub(crate) static SEQUENCE: RequiredFields =
        required_fields![syntax_tree::Sequence: children => ROLE];
    static ROLE: RequiredFields = required_fields![syntax_tree::Role: role, syntax];
}

pub mod cir {
    use super::cir;
    use crate::schema::RequiredFields;

    schema! {
        class CIR_Op {
            bit hasCXXABILowering [22..];
            bit hasLLVMLowering [22..];
            string llvmOp;
            record customLLVMLoweringConstructorDecl [24..];
        }
    }

    pub(crate) static OP: RequiredFields =
        required_fields![cir::CIR_Op: hasCXXABILowering, hasLLVMLowering];
}

pub mod opencl {
    use super::opencl;
    use crate::schema::RequiredFields;

    schema! {
        class FunctionExtension { string ExtName; }
        class Builtin {
            string Name;
            list Signature;
            bit IsPure;
            bit IsConst;
            bit IsConv;
            record Extension;
            record MinVersion;
            record MaxVersion;
        }
        class Type { string Name; int VecWidth; string AccessQualifier; string AddrSpace; }
        class GenericType { record TypeList; record VectorList; }
        class IntList { string Name; list List; }
    }

    pub(crate) static BUILTIN: RequiredFields = required_fields![opencl::Builtin:
        Name, Signature, IsPure, IsConst, IsConv, Extension, MinVersion, MaxVersion];
    pub(crate) static TYPE: RequiredFields =
        required_fields![opencl::Type: Name, VecWidth, AccessQualifier, AddrSpace];
    pub(crate) static GENERIC_TYPE: RequiredFields =
        required_fields![opencl::GenericType: TypeList => LIST, VectorList];
    pub(crate) static LIST: RequiredFields = required_fields![opencl::IntList: Name, List];
    pub(crate) static EXTENSION: RequiredFields =
        required_fields![opencl::FunctionExtension: ExtName];
}

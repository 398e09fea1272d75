//! Clang's small tables: the words of documentation comments, OpenCL's builtins, the constant
//! interpreter's opcodes, the syntax tree and the lowering of CIR.

mod codes;
mod comments;
mod opencl;
#[cfg(test)]
mod tests;

use records::{ClassName, Finding, Record};

use self::codes::ClangTableCode::*;
use crate::Generator::{self, *};
use crate::clang::links::root_of;
use crate::schema::RequiredFields;
use crate::schema::clang::tables::cir::{self, CIR_Op};
use crate::schema::clang::tables::opcodes::{self, Opcode};
use crate::schema::clang::tables::{characters, commands, opencl as cl, syntax_tree, tags};
use crate::{Context, RootRule, release, requirements};

pub(crate) static RULES: &[RootRule] = &[
    unset(commands::Command, &commands::NAME, &[CommentCommandInfo, CommentCommandList]),
    unset(commands::Command, &commands::SHAPE, &[CommentCommandInfo]),
    unset(tags::Tag, &tags::SPELLING, &[HtmlTags, HtmlTagProperties]),
    unset(tags::Tag, &tags::END_TAG, &[HtmlTagProperties]),
    unset(characters::NCR, &characters::REFERENCE, &[HtmlCharacters]),
    RootRule::root(comments::repeated_commands)
        .reports(&[&DuplicateCommentName])
        .enforced_by(&[CommentCommandInfo]),
    RootRule::root(comments::repeated_tags)
        .reports(&[&DuplicateCommentName])
        .enforced_by(&[HtmlTags, HtmlTagProperties]),
    RootRule::root(comments::repeated_characters)
        .reports(&[&DuplicateCommentName])
        .enforced_by(&[HtmlCharacters]),
    RootRule::each(characters::NCR, comments::invalid_code_point)
        .reports(&[&InvalidCodePoint])
        .enforced_by(&[HtmlCharacters]),
    unset(cl::Builtin, &cl::BUILTIN, &[OpenClBuiltins]),
    unset(cl::Type, &cl::TYPE, &[OpenClBuiltins]),
    unset(cl::GenericType, &cl::GENERIC_TYPE, &[OpenClBuiltins]),
    unset(cl::IntList, &cl::LIST, &[OpenClBuiltins]),
    unset(cl::FunctionExtension, &cl::EXTENSION, &[OpenClBuiltins]),
    RootRule::each(cl::Builtin, opencl::unequal_generic_types)
        .reports(&[&InvalidOpenclType])
        .enforced_by(&[OpenClBuiltins]),
    unset(Opcode, &opcodes::OPCODE, &[Opcodes]),
    RootRule::each(Opcode, untyped_group)
        .reports(&[&UntypedOpcodeGroup])
        .enforced_by(&[Opcodes])
        .only_if(release::GROUPED_OPCODES_NEED_TYPES),
    RootRule::each(syntax_tree::NodeType, unset_in_syntax_node)
        .reports(&[&UnsetClangField])
        .enforced_by(&[SyntaxNodeClasses]),
    unset(CIR_Op, &cir::OP, &[CirLowering]),
    RootRule::each(CIR_Op, two_lowerings)
        .reports(&[&ConflictingLowering])
        .enforced_by(&[CirLowering])
        .only_if(release::CIR_OPS_HAVE_ONE_LOWERING),
];

const fn unset(
    class: ClassName<'static>,
    fields: &'static RequiredFields,
    generators: &'static [Generator],
) -> RootRule {
    RootRule::requires(class, fields).reports(&[&UnsetClangField]).enforced_by(generators)
}

fn untyped_group<'w>(_: &Context<'w>, opcode: Record<'w>) -> Vec<Finding> {
    let is_untyped = opcode.get(Opcode::Types).is_some_and(|it| it.is_empty());
    Vec::from_iter((is_untyped && opcode.get(Opcode::HasGroup) == Some(true)).then(|| {
        let message =
            format!("a group picks an opcode by its types, but `{opcode}` has no `Types`");
        Finding::new(UntypedOpcodeGroup, opcode.place().field(Opcode::HasGroup), message)
    }))
}

/// A class is generated for each node below `Node` that is not written by hand.
fn unset_in_syntax_node<'w>(_: &Context<'w>, node: Record<'w>) -> Vec<Finding> {
    let root = root_of(node, syntax_tree::NodeType::base);
    if node.is_a(syntax_tree::External) || root.is_none_or(|it| it.given_name() != "Node") {
        return Vec::new();
    }
    let fields = [syntax_tree::DOCUMENTED, syntax_tree::SEQUENCE].into_iter();
    fields.flat_map(|it| requirements::unset(node, it, UnsetClangField.into())).collect()
}

fn two_lowerings<'w>(_: &Context<'w>, op: Record<'w>) -> Vec<Finding> {
    let has_both = op.get(CIR_Op::hasLLVMLowering) == Some(true)
        && op.get(CIR_Op::llvmOp).is_some_and(|it| !it.is_empty())
        && op.get(CIR_Op::customLLVMLoweringConstructorDecl).is_some();
    Vec::from_iter(has_both.then(|| {
        let message =
            format!("`{op}` is lowered to its `llvmOp`, so it cannot have its own constructor");
        let place = op.place().field(CIR_Op::customLLVMLoweringConstructorDecl);
        Finding::new(ConflictingLowering, place, message)
    }))
}

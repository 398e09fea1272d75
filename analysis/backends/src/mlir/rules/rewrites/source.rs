//! The source pattern: the ops to match.

use records::{ClassName, Record};

use super::argument_count;
use super::symbols::{BindingKind, Symbols, forbid_name};
use super::tree::{Argument, Leaf, Node, Operator};
use crate::mlir::MlirCode::*;
use crate::mlir::{Member, MemberKind, Operation, text};
use crate::{Checked, Release, ods, release};

/// Binds the names of `root`, and gives its op.
pub(super) fn check<'a>(root: &Node<'a>, symbols: &mut Symbols<'a>) -> Checked<&'a Operation<'a>> {
    let Operator::Op(op) = root.operator else {
        let message = format!("a pattern starts from an op, but `{}` is none", root.label);
        return root.fail(RewriteOperator, message);
    };
    match_op(root, op, symbols).map(|()| op)
}

fn match_node<'a>(node: &Node<'a>, symbols: &mut Symbols<'a>) -> Checked<()> {
    match node.operator {
        Operator::Op(op) => match_op(node, op, symbols),
        Operator::Native(call) => match_native(node, call, symbols),
        _ => unmatchable(node),
    }
}

fn unmatchable(node: &Node<'_>) -> Checked<()> {
    let message = format!("`{}` cannot be matched here", node.label);
    node.fail(RewriteDirective, message)
}

fn match_op<'a>(node: &Node<'a>, op: &Operation<'a>, symbols: &mut Symbols<'a>) -> Checked<()> {
    node.children().filter(|child| child.is_trailer()).try_for_each(unmatchable)?;
    let mut slots = Vec::new();
    for argument in &node.arguments {
        match argument.as_node().filter(|child| matches!(child.operator, Operator::Either)) {
            Some(either) if either.arguments.len() != 2 => {
                let message = format!("`either` takes 2 operands, not {}", either.arguments.len());
                return either.fail(RewriteDirective, message);
            }
            Some(either) => slots.extend(either.arguments.iter().map(|it| (it, true))),
            None => slots.push((argument, false)),
        }
    }
    argument_count(node, op, slots.len())?;
    symbols.bind_node(node, BindingKind::Results(op.count(MemberKind::OpResult)))?;
    for ((argument, is_either), member) in slots.into_iter().zip(op.arguments()) {
        let slot = format!("{member} of `{}`", op.record);
        let is_operand = member.kind == MemberKind::Operand;
        match argument {
            Argument::Leaf(leaf) if is_either && !is_operand => {
                let message = format!("`either` swaps operands, but this is {slot}");
                return leaf.fail(RewriteDirective, message);
            }
            Argument::Leaf(leaf) => match_leaf(leaf, member, &slot, symbols)?,
            Argument::Node(child) if is_either => match_node(child, symbols)?,
            Argument::Node(child) if matches!(child.operator, Operator::Variadic) => {
                match_variadic(child, member, &slot, symbols)?;
            }
            Argument::Node(child) if is_operand && member.may_be_absent() => {
                let advice = if member.is_variadic() { "; put it in `(variadic …)`" } else { "" };
                let message =
                    format!("`{}` is one value, but {slot} need not be{advice}", child.label);
                return child.fail(ArgumentKind, message);
            }
            Argument::Node(child) => match_node(child, symbols)?,
        }
    }
    Ok(())
}

/// The generator counts an `either` as one argument of the pattern and as two of the op, and then
/// looks up an attribute or a property in the pattern by its position in the op.
pub(super) fn misread_after_either(node: &Node<'_>, release: Release) -> Checked<()> {
    if let Operator::Op(op) = node.operator
        && release.has(release::EITHER_SHIFTS_ATTRIBUTES)
    {
        let mut position = 0;
        for argument in &node.arguments {
            if let Argument::Leaf(leaf) = argument
                && let Some(member) = op.arguments().get(position)
                && (member.kind == MemberKind::Attribute
                    || member.kind == MemberKind::Property
                        && release.has(release::REWRITES_KNOW_PROPERTIES))
                && !matches!(node.arguments.get(position), Some(Argument::Leaf(read))
                    if read.value.is_unset() || read.is_a(matcher_of(member).0))
            {
                let message = format!(
                    "`mlir-tblgen` cannot match {member} of `{}` after an `either`; write a \
                     pattern for each order",
                    op.record
                );
                return leaf.fail(RewriteDirective, message);
            }
            let is_either = |child: &Node<'_>| matches!(child.operator, Operator::Either);
            position += if argument.as_node().is_some_and(is_either) { 2 } else { 1 };
        }
    }
    node.children().try_for_each(|child| misread_after_either(child, release))
}

/// The class of the constraints that can match a member, what they constrain, and how they bind.
fn matcher_of(member: &Member<'_>) -> (ClassName<'static>, &'static str, BindingKind) {
    match member.kind {
        MemberKind::Operand => (ods::TypeConstraint, "a type", BindingKind::Operand),
        MemberKind::Attribute => (ods::AttrConstraint, "an attribute", BindingKind::Other),
        _ => (ods::PropConstraint, "a property", BindingKind::Other),
    }
}

fn match_leaf<'a>(
    leaf: &Leaf<'a>,
    member: &Member<'_>,
    slot: &str,
    symbols: &mut Symbols<'a>,
) -> Checked<()> {
    let (class, noun, kind) = matcher_of(member);
    let value = leaf.value;
    let adds_constraint = !value.is_unset() && value.as_record() != member.constraint;
    let problem = if adds_constraint && !leaf.is_a(class) {
        format!("expected {noun} constraint")
    } else if adds_constraint && member.kind == MemberKind::Operand && member.may_be_absent() {
        "a variadic or optional operand takes no further constraint".to_owned()
    } else {
        return symbols.bind_leaf(leaf, kind);
    };
    leaf.fail(ArgumentKind, format!("`{value}` cannot match {slot}; {problem}"))
}

fn match_variadic<'a>(
    node: &Node<'a>,
    member: &Member<'_>,
    slot: &str,
    symbols: &mut Symbols<'a>,
) -> Checked<()> {
    if !member.is_variadic() {
        let message = format!("`variadic` cannot match {slot}, which is not `Variadic`");
        return node.fail(ArgumentKind, message);
    }
    symbols.bind_node(node, BindingKind::Operand)?;
    node.arguments.iter().try_for_each(|argument| match argument {
        Argument::Leaf(leaf) => match_leaf(leaf, member, slot, symbols),
        Argument::Node(it) if let Operator::Op(op) = it.operator => match_op(it, op, symbols),
        Argument::Node(child) => unmatchable(child),
    })
}

fn match_native<'a>(node: &Node<'a>, call: Record<'_>, symbols: &mut Symbols<'a>) -> Checked<()> {
    forbid_name(node, "a native matcher")?;
    let code = call.get(ods::NativeCodeCall::expression).unwrap_or_default();
    if code.matches("$_self").count() != 1 {
        let message = format!("to match an op, the C++ of `{call}` must use `$_self` exactly once");
        return node.fail(NativeCall, message);
    }
    node.return_type().map_or(Ok(()), unmatchable)?;
    let is_constraint = |leaf: &Leaf<'_>| {
        let has_type = |it| text(it, ods::PropConstraint::interfaceType).is_some();
        leaf.is_a(ods::TypeConstraint)
            || leaf.is_a(ods::AttrConstraint)
            || leaf.is_a(ods::PropConstraint) && leaf.value.as_record().is_some_and(has_type)
    };
    node.inputs().iter().try_for_each(|argument| match argument {
        Argument::Leaf(leaf) if leaf.value.is_unset() || is_constraint(leaf) => {
            symbols.bind_leaf(leaf, BindingKind::Other)
        }
        Argument::Leaf(leaf) => {
            let expected = "a constraint on a type, an attribute or a property of a known type";
            let message =
                format!("`{}` cannot match what `{call}` gives; expected {expected}", leaf.value);
            leaf.fail(NativeCall, message)
        }
        Argument::Node(child) => {
            let message =
                format!("what `{call}` gives cannot be matched further; expected a `$name`");
            child.fail(NativeCall, message)
        }
    })
}

//! The side of a pattern that is matched.

use super::argument_count;
use super::symbols::{Meaning, Symbols, forbid_name};
use super::tree::{Argument, Leaf, Node, Operator};
use crate::Checked;
use crate::mlir::{Member, MlirCode, Operation, Role};

/// Binds the names of `root`, and gives its op.
pub(super) fn check<'a>(root: &Node<'a>, symbols: &mut Symbols<'a>) -> Checked<&'a Operation<'a>> {
    let Operator::Op(op) = root.operator else {
        let message = format!("a pattern starts from an op, but `{}` is none", root.label);
        return root.fail(MlirCode::RewriteOperator, message);
    };
    match_op(root, op, symbols).map(|()| op)
}

fn match_node<'a>(node: &Node<'a>, symbols: &mut Symbols<'a>) -> Checked<()> {
    match node.operator {
        Operator::Op(op) => match_op(node, op, symbols),
        Operator::Native(_) => match_native(node, symbols),
        _ => unmatchable(node),
    }
}

fn unmatchable(node: &Node<'_>) -> Checked<()> {
    let message = format!("`{}` cannot be matched here", node.label);
    node.fail(MlirCode::RewriteDirective, message)
}

fn match_op<'a>(node: &Node<'a>, op: &Operation<'a>, symbols: &mut Symbols<'a>) -> Checked<()> {
    node.children().filter(|child| child.is_trailer()).try_for_each(unmatchable)?;
    let mut slots = Vec::new();
    for argument in &node.arguments {
        match argument.as_node().filter(|child| matches!(child.operator, Operator::Either)) {
            Some(either) if either.arguments.len() != 2 => {
                let message = format!("`either` takes 2 operands, not {}", either.arguments.len());
                return either.fail(MlirCode::RewriteDirective, message);
            }
            Some(either) => slots.extend(either.arguments.iter().map(|it| (it, true))),
            None => slots.push((argument, false)),
        }
    }
    argument_count(node, op, slots.len())?;
    symbols.bind_node(node, Meaning::Results(op.count(Role::Result)))?;
    for ((argument, is_either), member) in slots.into_iter().zip(op.arguments()) {
        let slot = format!("{member} of `{}`", op.record);
        let is_operand = member.role == Role::Operand;
        match argument {
            Argument::Leaf(leaf) if is_either && !is_operand => {
                let message = format!("`either` swaps operands, but this is {slot}");
                return leaf.fail(MlirCode::RewriteDirective, message);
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
                return child.fail(MlirCode::ArgumentKind, message);
            }
            Argument::Node(child) => match_node(child, symbols)?,
        }
    }
    Ok(())
}

fn match_leaf<'a>(
    leaf: &Leaf<'a>,
    member: &Member<'_>,
    slot: &str,
    symbols: &mut Symbols<'a>,
) -> Checked<()> {
    let (class, kind, meaning) = match member.role {
        Role::Operand => ("TypeConstraint", "a type", Meaning::Operand),
        Role::Attribute => ("AttrConstraint", "an attribute", Meaning::Other),
        _ => ("PropConstraint", "a property", Meaning::Other),
    };
    let value = leaf.value;
    if value.is_unset() || value.as_record() == member.constraint {
        return symbols.bind_leaf(leaf, meaning);
    }
    let problem = if !leaf.is_a(class) {
        format!("expected {kind} constraint")
    } else if member.role == Role::Operand && member.may_be_absent() {
        "a variadic or optional operand takes no further constraint".to_owned()
    } else {
        return symbols.bind_leaf(leaf, meaning);
    };
    leaf.fail(MlirCode::ArgumentKind, format!("`{value}` cannot match {slot}; {problem}"))
}

fn match_variadic<'a>(
    node: &Node<'a>,
    member: &Member<'_>,
    slot: &str,
    symbols: &mut Symbols<'a>,
) -> Checked<()> {
    if !member.is_variadic() {
        let message = format!("`variadic` cannot match {slot}, which is not `Variadic`");
        return node.fail(MlirCode::ArgumentKind, message);
    }
    symbols.bind_node(node, Meaning::Operand)?;
    node.arguments.iter().try_for_each(|argument| match argument {
        Argument::Leaf(leaf) => match_leaf(leaf, member, slot, symbols),
        Argument::Node(child) => match child.operator {
            Operator::Op(op) => match_op(child, op, symbols),
            _ => unmatchable(child),
        },
    })
}

fn match_native<'a>(node: &Node<'a>, symbols: &mut Symbols<'a>) -> Checked<()> {
    forbid_name(node, "a native matcher")?;
    let call = node.label;
    let code = call.as_record().and_then(|it| it.str("expression")).unwrap_or_default();
    if code.matches("$_self").count() != 1 {
        let message = format!("to match an op, the C++ of `{call}` must use `$_self` exactly once");
        return node.fail(MlirCode::NativeCall, message);
    }
    node.trailers()
        .filter(|it| matches!(it.operator, Operator::ReturnType))
        .try_for_each(unmatchable)?;
    let is_constraint = |leaf: &Leaf<'_>| {
        let has_type = |it| crate::mlir::text(it, "interfaceType").is_some();
        leaf.is_a("TypeConstraint")
            || leaf.is_a("AttrConstraint")
            || leaf.is_a("PropConstraint") && leaf.value.as_record().is_some_and(has_type)
    };
    node.inputs().iter().try_for_each(|argument| match argument {
        Argument::Leaf(leaf) if leaf.value.is_unset() || is_constraint(leaf) => {
            symbols.bind_leaf(leaf, Meaning::Other)
        }
        Argument::Leaf(leaf) => {
            let expected = "a constraint on a type, an attribute or a property of a known type";
            let message =
                format!("`{}` cannot match what `{call}` gives; expected {expected}", leaf.value);
            leaf.fail(MlirCode::NativeCall, message)
        }
        Argument::Node(child) => {
            let message =
                format!("what `{call}` gives cannot be matched further; expected a `$name`");
            child.fail(MlirCode::NativeCall, message)
        }
    })
}

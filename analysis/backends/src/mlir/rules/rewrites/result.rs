//! The result patterns: the ops to build.

use records::wording::count;
use records::{Finding, Record};

use super::argument_count;
use super::symbols::{BindingKind, Symbols, forbid_name, split_index};
use super::tree::{Argument, Leaf, Node, Operator};
use crate::mlir::MlirCode::*;
use crate::mlir::{Member, MemberKind, Operation, text};
use crate::release::{REWRITES_KNOW_PROPERTIES, VARIADIC_OPERANDS_NEED_VARIADIC_DAG};
use crate::{Checked, Release, ods, repeats};

pub(super) fn check<'a>(
    pattern: Record<'a>,
    root: &Operation<'a>,
    results: &[Node<'a>],
    supplements: &[Node<'a>],
    symbols: &mut Symbols<'a>,
    release: Release,
) -> Checked<()> {
    // A name is known in all results, even in those before the one that binds it.
    results.iter().try_for_each(|node| bind(node, symbols))?;
    let first = first_replacement(pattern, root, results)?;
    let last_auxiliary = results[..first].iter().rposition(|node| value_count(node) > 0);
    let checker = ResultChecker { symbols, release };
    for (index, node) in results.iter().enumerate() {
        checker.build(node, index >= first)?;
        if index >= last_auxiliary.map_or(0, |last| last + 1) {
            forbid_return_type(node, "it replaces the matched op, and takes its result types")?;
        }
    }
    supplements.iter().try_for_each(|node| checker.build(node, false))
}

fn bind<'a>(node: &Node<'a>, symbols: &mut Symbols<'a>) -> Checked<()> {
    match node.operator {
        Operator::Op(op) => {
            symbols.bind_node(node, BindingKind::Results(op.count(MemberKind::OpResult)))?;
            node.children().try_for_each(|child| match child.operator {
                Operator::Variadic => bind_variadic(child, symbols),
                _ => bind(child, symbols),
            })
        }
        Operator::Native(_) => {
            symbols.bind_node(node, BindingKind::Other)?;
            node.children().try_for_each(|child| bind(child, symbols))
        }
        _ => forbid_name(node, &format!("`{}`", node.label)),
    }
}

/// The generator takes the names in an op's `variadic` for operands, as it does in the source.
fn bind_variadic<'a>(node: &Node<'a>, symbols: &mut Symbols<'a>) -> Checked<()> {
    symbols.bind_node(node, BindingKind::Operand)?;
    node.arguments.iter().try_for_each(|argument| match argument {
        Argument::Node(child) => bind(child, symbols),
        Argument::Leaf(leaf) => symbols.bind_leaf(leaf, BindingKind::Operand),
    })
}

fn value_count(node: &Node<'_>) -> usize {
    let picks_one = node.name.is_some_and(|name| split_index(name).1.is_some());
    match node.operator {
        Operator::Op(op) if !picks_one => op.count(MemberKind::OpResult),
        Operator::Native(call) => {
            call.get(ods::NativeCodeCall::numReturns).and_then(|it| it.try_into().ok()).unwrap_or(1)
        }
        _ => 1,
    }
}

/// The last values replace the matched op's results. What comes before them is auxiliary.
fn first_replacement(
    pattern: Record<'_>,
    root: &Operation<'_>,
    results: &[Node<'_>],
) -> Checked<usize> {
    let wanted = root.count(MemberKind::OpResult);
    let has = format!("`{}` has {}", root.record, count(wanted, "result"));
    let (mut first, mut missing) = (results.len(), wanted);
    while missing > 0 {
        let Some(node) = results[..first].last() else {
            let message =
                format!("{has}, but the pattern yields {}", count(wanted - missing, "value"));
            let place = pattern.place().field(ods::Pattern::resultPatterns);
            let place = if let [only] = results { only.place.operator() } else { place };
            let mut finding = Finding::new(ResultCount, place, message);
            finding.causes.push(root.record.place().field(ods::Op::results));
            return Err(finding.into());
        };
        let values = value_count(node);
        if values > missing {
            let message = format!(
                "{has}, so only {missing} of the {values} values of `{}` would be used; pick one \
                 with a name such as `:$op__0`",
                node.label
            );
            return node.fail(ResultCount, message);
        }
        (first, missing) = (first - 1, missing - values);
    }
    Ok(first)
}

fn forbid_return_type(node: &Node<'_>, reason: &str) -> Checked<()> {
    let Some(found) = node.return_type() else { return Ok(()) };
    let message = format!("`{}` takes no `returnType`: {reason}", node.label);
    found.fail(RewriteDirective, message)
}

struct ResultChecker<'s, 'a> {
    symbols: &'s Symbols<'a>,
    release: Release,
}

impl ResultChecker<'_, '_> {
    /// `is_used`: its value becomes an operand, or replaces a result.
    fn build(&self, node: &Node<'_>, is_used: bool) -> Checked<()> {
        let label = node.label;
        match (node.operator, node.arguments.as_slice()) {
            (Operator::Op(op), _) => self.build_op(node, op),
            (Operator::Native(_), _) if is_used && value_count(node) == 0 => {
                let message = format!("`{label}` returns nothing, but a value is needed here");
                node.fail(NativeCall, message)
            }
            (Operator::Native(_), _) => {
                forbid_return_type(node, "it is a native call")?;
                self.trailers(node)?;
                node.inputs().iter().try_for_each(|argument| self.pass(argument))
            }
            (Operator::Variadic, arguments) => arguments.iter().try_for_each(|it| self.pass(it)),
            (Operator::ReplaceWithValue, [_]) if !is_used => Ok(()),
            (Operator::ReplaceWithValue, [Argument::Leaf(leaf)]) => self.symbols.resolve_leaf(leaf),
            (Operator::ReplaceWithValue, _) => {
                node.fail(RewriteDirective, "`replaceWithValue` takes exactly one `$name`")
            }
            (Operator::Either, _) => {
                node.fail(RewriteDirective, "`either` is only for the side that is matched")
            }
            (Operator::Location | Operator::ReturnType, _) => {
                let message =
                    format!("`{label}` must come after the arguments of an op that is built");
                node.fail(RewriteDirective, message)
            }
        }
    }

    fn build_op(&self, node: &Node<'_>, op: &Operation<'_>) -> Checked<()> {
        let mut children = node.inputs().iter().filter_map(Argument::as_node);
        let misplaced =
            children.find(|it| it.is_trailer() || matches!(it.operator, Operator::Either));
        misplaced.map_or(Ok(()), |child| self.build(child, false))?;
        argument_count(node, op, node.inputs().len())?;
        if let Some(name) = node.name.filter(|name| self.symbols.is_bound(name)) {
            self.symbols.resolve(name, &node.place.operator_name())?;
        }
        self.trailers(node)?;
        let mut arguments = node.inputs().iter().zip(op.arguments());
        arguments.try_for_each(|(argument, member)| self.build_argument(argument, member, op))
    }

    fn build_argument(
        &self,
        argument: &Argument<'_>,
        member: &Member<'_>,
        op: &Operation<'_>,
    ) -> Checked<()> {
        let slot = format_args!("{member} of `{}`", op.record);
        match (argument, member.kind) {
            (Argument::Leaf(leaf), MemberKind::Operand) => {
                if leaf.name.is_none() && leaf.is_a(ods::AttrConstraint) {
                    let (value, advice) = (leaf.value, "build a constant op from it");
                    let message =
                        format!("`{value}` is an attribute, but {slot} needs a value; {advice}");
                    return leaf.fail(ArgumentKind, message);
                }
                self.symbols.resolve_leaf(leaf)
            }
            (Argument::Node(child @ Node { label, operator, .. }), MemberKind::Operand) => {
                let needs_dag = self.release.has(VARIADIC_OPERANDS_NEED_VARIADIC_DAG);
                if needs_dag && matches!(operator, Operator::Op(_)) && member.is_variadic() {
                    let message = format!("{slot} is variadic, so put `{label}` in `(variadic …)`");
                    return child.fail(ArgumentKind, message);
                }
                self.build(child, true)
            }
            (_, MemberKind::Property) if !self.release.has(REWRITES_KNOW_PROPERTIES) => Ok(()),
            (Argument::Node(child), _) if !matches!(child.operator, Operator::Native(_)) => {
                let message =
                    format!("`{}` cannot make {slot}; expected a `NativeCodeCall`", child.label);
                child.fail(ArgumentKind, message)
            }
            _ => self.pass(argument),
        }
    }

    /// An argument that is handed to C++ as it is.
    fn pass(&self, argument: &Argument<'_>) -> Checked<()> {
        let leaf = match argument {
            Argument::Node(child) => return self.build(child, false),
            Argument::Leaf(leaf) => leaf,
        };
        match leaf.value.as_record() {
            Some(constant) if constant.is_a(ods::ConstantAttr) => {
                buildable(leaf, constant.get(ods::ConstantAttr::attr))
            }
            Some(case) if case.is_a(ods::EnumCase) || case.is_a(ods::EnumAttrCaseInfo) => {
                buildable(leaf, Some(case))
            }
            Some(constant) if constant.is_a(ods::ConstantProp) => Ok(()),
            _ if leaf.value.is_unset()
                || leaf.is_a(ods::TypeConstraint)
                || leaf.is_a(ods::NativeCodeCall) =>
            {
                self.symbols.resolve_leaf(leaf)
            }
            _ => {
                let expected = "a `$name`, a `ConstantAttr`, an enum case or a native call";
                let message = format!("`{}` cannot be built; expected {expected}", leaf.value);
                leaf.fail(ArgumentKind, message)
            }
        }
    }

    fn trailers(&self, node: &Node<'_>) -> Checked<()> {
        let mut repeated = repeats(node.trailers(), |it| Some(it.label.to_string()));
        if let Some((_, second)) = repeated.next() {
            let message = format!("`{}` has a `{}` already", node.label, second.label);
            return second.fail(RewriteDirective, message);
        }
        node.trailers().try_for_each(|trailer| match trailer.operator {
            Operator::Location => self.location(trailer),
            _ => self.return_type(trailer),
        })
    }

    fn location(&self, node: &Node<'_>) -> Checked<()> {
        let leaves = node.arguments.iter().filter_map(|argument| match argument {
            Argument::Leaf(leaf) => Some(leaf),
            Argument::Node(_) => None,
        });
        let (labels, names): (Vec<_>, Vec<_>) = leaves.partition(|it| it.value.as_str().is_some());
        if node.arguments.is_empty() || labels.len() > 1 || node.children().next().is_some() {
            let message = "`location` takes `$names` and at most one string, and cannot be empty";
            return node.fail(RewriteDirective, message);
        }
        names.into_iter().try_for_each(|leaf| self.symbols.resolve_leaf(leaf))
    }

    fn return_type(&self, node: &Node<'_>) -> Checked<()> {
        node.arguments.iter().try_for_each(|argument| match argument {
            Argument::Leaf(leaf) if leaf.value.as_str().is_some() => Ok(()),
            Argument::Node(child) if !matches!(child.operator, Operator::Native(_)) => {
                let expected = "a `$name`, C++ in quotes or a native call";
                let message = format!("`{}` gives no type; expected {expected}", child.label);
                child.fail(RewriteDirective, message)
            }
            _ => self.pass(argument),
        })
    }
}

fn buildable(leaf: &Leaf<'_>, attribute: Option<Record<'_>>) -> Checked<()> {
    let unbuildable = attribute.filter(|&it| text(it, ods::Attr::constBuilderCall).is_none());
    let Some(attribute) = unbuildable else { return Ok(()) };
    let message = format!("`{attribute}` has no `constBuilderCall` to build a constant with");
    leaf.fail(UnbuildableAttribute, message)
}

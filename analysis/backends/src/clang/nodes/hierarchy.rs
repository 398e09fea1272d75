//! The tree that the nodes of one class form.

use records::{ClassName, Finding, Record};
use rustc_hash::FxHashSet;

use super::codes::NodeCode::*;
use crate::clang::links::root_of;
use crate::schema::clang::ast::{self, Abstract, Base, types};
use crate::{Context, Generator, requirements};

/// For a hierarchy in which each node stands for the range of the concrete nodes below it.
pub(super) fn with_ranges(cx: &Context<'_>, class: ClassName<'_>) -> Vec<Finding> {
    let mut findings = one_root(cx, class);
    // A node that has lost its base may be the child that another one lacks.
    let is_a_tree = findings.is_empty();
    let nodes = cx.records.error_free_members(class);
    let bases = FxHashSet::from_iter(nodes.iter().filter_map(|it| it.get(Base)));
    for node in nodes.into_iter().filter(|&it| root_of(it, Base).is_some()) {
        findings.extend(requirements::unset(node, ast::NODE, UnsetNodeField.into()));
        let is_empty = node.get(Abstract) == Some(true) && !bases.contains(&node);
        if is_empty && is_a_tree && cx.records.is_complete() {
            let message = format!("`{node}` is abstract, but no node derives from it");
            findings.push(Finding::new(InvalidNodeHierarchy, node.place(), message));
        }
    }
    findings
}

pub(super) fn one_root(cx: &Context<'_>, class: ClassName<'_>) -> Vec<Finding> {
    let nodes = cx.records.error_free_members(class);
    let mut roots = nodes.iter().filter(|it| it.value(Base).is_some_and(|base| base.is_unset()));
    let at_base = |node: &Record<'_>, message| {
        Finding::new(InvalidNodeHierarchy, node.place().field(Base), message)
    };
    let Some(root) = roots.next() else {
        let first = nodes.first().filter(|it| it.get(Base).is_some() && cx.records.is_complete());
        let message = || format!("one `{class}` must be the root, with `?` as its base");
        return Vec::from_iter(first.map(|node| at_base(node, message())));
    };
    let findings = roots.map(|node| {
        at_base(node, format!("`{node}` needs a base, as `{root}` is already the root"))
            .with_note(root.place(), "the root")
    });
    findings.collect()
}

pub(super) fn type_node<'w>(cx: &Context<'w>, node: Record<'w>) -> Vec<Finding> {
    if root_of(node, Base).is_none_or(|root| root == node) {
        return Vec::new();
    }
    let mut findings = requirements::unset(node, ast::NODE, UnsetNodeField.into());
    let (is_listed, is_abstract) =
        (cx.runs(Generator::TypeNodes), node.get(Abstract) == Some(true));
    if !node.given_name().ends_with("Type") && (is_listed || !is_abstract) {
        let message = format!("the name of a type node must end in `Type`, as in `{node}Type`");
        findings.push(Finding::new(InvalidTypeNode, node.place(), message));
    }
    let marks =
        [types::AlwaysDependent, types::NeverCanonical, types::NeverCanonicalUnlessDependent];
    let marks = marks.into_iter().filter(|&it| node.is_a(it)).map(|it| format!("`{it}`"));
    let kinds = Vec::from_iter(is_abstract.then(|| "abstract".to_owned()).into_iter().chain(marks));
    if is_listed && let [first, second, ..] = &kinds[..] {
        let message = format!("`{node}` cannot be both {first} and {second}");
        findings.push(Finding::new(InvalidTypeNode, node.place(), message));
    }
    findings
}

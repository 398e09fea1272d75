//! Uses of classes and multiclasses, read from the tree alone so that they can be half typed.

use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

use crate::store::{Signature, Store};

/// The name in a use, a declaration or an assignment.
pub(super) fn name_of(node: &SyntaxNode) -> Option<SyntaxToken> {
    let mut tokens = node.children_with_tokens().filter_map(|part| part.into_token());
    tokens.find(|token| token.kind() == SyntaxKind::Identifier)
}

pub(super) fn child(node: &SyntaxNode, kind: SyntaxKind) -> Option<SyntaxNode> {
    node.children().find(|child| child.kind() == kind)
}

/// Whether a `ClassRef` stands where a multiclass can.
pub(super) fn takes_multiclass(call: &SyntaxNode) -> bool {
    let owner = call.parent().filter(|it| it.kind() == SyntaxKind::ParentList);
    let owner = owner.and_then(|list| list.parent());
    owner.is_some_and(|it| matches!(it.kind(), SyntaxKind::Defm | SyntaxKind::Multiclass))
}

/// Of the class or multiclass that a `ClassRef` names.
pub(super) fn signature<'s>(store: &'s Store, call: &SyntaxNode) -> Option<&'s Signature> {
    let name = name_of(call)?;
    let multiclass = store.multiclass(store.symbols.find(name.text())?);
    match multiclass.filter(|_| takes_multiclass(call)) {
        Some(multiclass) => Some(&multiclass.signature),
        None => Some(&store.class(store.find_class(name.text())?)?.signature),
    }
}

/// The arguments of a `ClassRef`.
pub(super) fn arguments(call: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    let parts = child(call, SyntaxKind::ArgumentList).into_iter().flat_map(|list| list.children());
    parts.filter(|part| part.kind() != SyntaxKind::Error)
}

/// The `name` of `name = value`.
pub(super) fn argument_name(argument: &SyntaxNode) -> Option<String> {
    let name = argument.first_token().filter(|_| argument.kind() == SyntaxKind::NamedArgument)?;
    Some(name.text().trim_matches('"').to_owned())
}

/// Of a `class` or `multiclass` statement.
pub(super) fn declared_signature<'s>(
    store: &'s Store,
    statement: &SyntaxNode,
) -> Option<&'s Signature> {
    let name = || store.symbols.find(name_of(statement)?.text());
    match statement.kind() {
        SyntaxKind::Class => {
            Some(&store.class(store.find_class(&store.symbols[name()?])?)?.signature)
        }
        SyntaxKind::Multiclass => Some(&store.multiclass(name()?)?.signature),
        _ => None,
    }
}

//! Calls of classes, multiclasses and operators. They are read from the tree, so may be half typed.

use records::ClassName;
use records::store::{Draft, Entry, Parameter, Signature, Store};
use syntax::{Operator, SyntaxKind, SyntaxNode, SyntaxToken};

/// One multiclass can hold thousands of records, which differ little in their fields.
const MAX_DRAFTS: usize = 256;

/// The name in a call, a declaration or an assignment.
pub(crate) fn name_of(node: &SyntaxNode) -> Option<SyntaxToken> {
    let mut tokens = node.children_with_tokens().filter_map(|part| part.into_token());
    tokens.find(|token| token.kind() == SyntaxKind::Identifier)
}

pub(crate) fn child(node: &SyntaxNode, kind: SyntaxKind) -> Option<SyntaxNode> {
    node.children().find(|child| child.kind() == kind)
}

/// Whether a `ClassRef` stands where a multiclass can.
pub(crate) fn takes_multiclass(call: &SyntaxNode) -> bool {
    let owner = call.parent().filter(|it| it.kind() == SyntaxKind::ParentList);
    let owner = owner.and_then(|list| list.parent());
    owner.is_some_and(|it| matches!(it.kind(), SyntaxKind::Defm | SyntaxKind::Multiclass))
}

/// The signature of the class or multiclass that a `ClassRef` names.
pub(crate) fn signature<'s>(store: &'s Store, call: &SyntaxNode) -> Option<&'s Signature> {
    let name = name_of(call)?;
    let multiclass = store.multiclass(store.symbols.find(name.text())?);
    match multiclass.filter(|_| takes_multiclass(call)) {
        Some(multiclass) => Some(&multiclass.signature),
        None => Some(&store.class(store.find_class(name.text())?)?.signature),
    }
}

/// The arguments of a `ClassRef`.
pub(crate) fn arguments(call: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    let parts = child(call, SyntaxKind::ArgumentList).into_iter().flat_map(|list| list.children());
    parts.filter(|part| part.kind() != SyntaxKind::Error)
}

/// The `name` of `name = value`.
pub(crate) fn argument_name(argument: &SyntaxNode) -> Option<String> {
    let name = argument.first_token().filter(|_| argument.kind() == SyntaxKind::NamedArgument)?;
    Some(name.text().trim_matches('"').to_owned())
}

/// The signature of a `class` or `multiclass` statement.
pub(crate) fn declared_signature<'s>(
    store: &'s Store,
    statement: &SyntaxNode,
) -> Option<&'s Signature> {
    let name = name_of(statement)?;
    match statement.kind() {
        SyntaxKind::Class => Some(&store.class(store.find_class(name.text())?)?.signature),
        SyntaxKind::Multiclass => {
            Some(&store.multiclass(store.symbols.find(name.text())?)?.signature)
        }
        _ => None,
    }
}

/// The parameter that an argument at a position is for.
pub(crate) fn index_of(
    store: &Store,
    signature: &Signature,
    position: usize,
    argument: &SyntaxNode,
) -> Option<usize> {
    match argument_name(argument) {
        Some(name) => signature.parameters.iter().position(|it| store.symbols[it.name] == name),
        None => (position < signature.parameters.len()).then_some(position),
    }
}

pub(crate) fn parameter_of<'s>(store: &'s Store, argument: &SyntaxNode) -> Option<&'s Parameter> {
    let call = argument.parent()?.parent()?;
    let (signature, position) =
        (signature(store, &call)?, arguments(&call).position(|it| it == *argument)?);
    Some(&signature.parameters[index_of(store, signature, position, argument)?])
}

/// `bits<7> opcode`
pub(crate) fn declaration(store: &Store, parameter: &Parameter) -> String {
    format!("{} {}", store.type_text(parameter.ty), &store.symbols[parameter.name])
}

/// `None` for any node but an `Operation` that is known.
pub(crate) fn operator(node: &SyntaxNode) -> Option<Operator> {
    let word = node.first_token().filter(|_| node.kind() == SyntaxKind::Operation)?;
    Operator::from_name(word.text().strip_prefix('!')?)
}

/// The values directly in a node.
pub(crate) fn operands(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    node.children().filter(|it| !matches!(it.kind(), SyntaxKind::Type | SyntaxKind::Error))
}

/// The class that a `ClassRef` names, or the records of its multiclass.
pub(crate) fn drafts_of<'s>(store: &'s Store, call: &SyntaxNode) -> Vec<&'s Draft> {
    let Some(&Signature { name, .. }) = signature(store, call) else { return Vec::new() };
    let Some(multiclass) = store.multiclass(name).filter(|_| takes_multiclass(call)) else {
        let class = store.find_class(&store.symbols[name]).and_then(|class| store.class(class));
        return class.map(|class| &class.draft).into_iter().collect();
    };
    let (mut drafts, mut pending) = (Vec::new(), vec![&multiclass.entries]);
    while let Some(entries) = pending.pop().filter(|_| drafts.len() < MAX_DRAFTS) {
        for entry in entries.iter().take(MAX_DRAFTS) {
            match entry {
                Entry::Record(draft) => drafts.push(draft),
                Entry::Block(block) => pending.push(&block.entries),
                Entry::Check(_) => {}
            }
        }
    }
    drafts
}

/// Whether a draft is that of this class, or derives from it.
pub(crate) fn is_a(store: &Store, draft: &Draft, class: ClassName<'_>) -> bool {
    store.find_class(class.0).is_some_and(|class| {
        store.derives(draft.parents, class)
            || store.class(class).is_some_and(|it| std::ptr::eq(&it.draft, draft))
    })
}

/// Rowan's `prev_token` stops at an empty node, which half-typed code is full of.
pub(crate) fn previous_token(token: &SyntaxToken) -> Option<SyntaxToken> {
    let root = token.parent_ancestors().last()?;
    root.token_at_offset(token.text_range().start()).left_biased().filter(|it| it != token)
}

//! Uses of classes, multiclasses and operators, read from the tree alone so that they can be half typed.

use records::store::{Draft, Entry, Parameter, Signature, Store};
use syntax::{Operator, SyntaxKind, SyntaxNode, SyntaxToken};

/// One multiclass can hold thousands of records, which differ little in their fields.
const MOST_DRAFTS: usize = 256;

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

/// The parameter that an argument at a position is for.
pub(super) fn index_of(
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

pub(super) fn parameter_of<'s>(store: &'s Store, argument: &SyntaxNode) -> Option<&'s Parameter> {
    let call = argument.parent()?.parent()?;
    let (signature, position) =
        (signature(store, &call)?, arguments(&call).position(|it| it == *argument)?);
    Some(&signature.parameters[index_of(store, signature, position, argument)?])
}

/// `bits<7> opcode`
pub(super) fn declaration(store: &Store, parameter: &Parameter) -> String {
    format!("{} {}", store.type_text(parameter.ty), &store.symbols[parameter.name])
}

/// `None` for any node but an `Operation` that is known.
pub(super) fn operator(node: &SyntaxNode) -> Option<Operator> {
    let word = node.first_token().filter(|_| node.kind() == SyntaxKind::Operation)?;
    Operator::from_name(word.text().strip_prefix('!')?)
}

/// The values directly in a node.
pub(super) fn operands(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    node.children().filter(|it| !matches!(it.kind(), SyntaxKind::Type | SyntaxKind::Error))
}

/// Text for a label: short, and with single spaces for all that is blank or unprintable.
pub(super) fn one_line(text: &str, most_bytes: usize) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control());
    let mut line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if line.len() > most_bytes {
        line.truncate(line.floor_char_boundary(most_bytes));
        line.push('…');
    }
    line
}

/// The class that a `ClassRef` names, or the records of its multiclass.
pub(super) fn drafts_of<'s>(store: &'s Store, call: &SyntaxNode) -> Vec<&'s Draft> {
    let Some(&Signature { name, .. }) = signature(store, call) else { return Vec::new() };
    let Some(multiclass) = store.multiclass(name).filter(|_| takes_multiclass(call)) else {
        let class = store.find_class(&store.symbols[name]).and_then(|class| store.class(class));
        return class.map(|class| &class.draft).into_iter().collect();
    };
    let (mut drafts, mut pending) = (Vec::new(), vec![&multiclass.entries]);
    while let Some(entries) = pending.pop().filter(|_| drafts.len() < MOST_DRAFTS) {
        for entry in entries.iter().take(MOST_DRAFTS) {
            match entry {
                Entry::Record(draft) => drafts.push(draft),
                Entry::Block(block) => pending.push(&block.entries),
                Entry::Check(_) => {}
            }
        }
    }
    drafts
}

/// rowan's own stops at an empty node, which half-typed code is full of.
pub(super) fn previous_token(token: &SyntaxToken) -> Option<SyntaxToken> {
    let root = token.parent_ancestors().last()?;
    root.token_at_offset(token.text_range().start()).left_biased().filter(|it| it != token)
}

//! The statements of an item, and the names in them that evaluation does not resolve.

use records::hir::{Item, Member, MemberKind, Name, NodeId, Statement, StatementKind};

pub(crate) enum Declaration<'h> {
    /// A `def` or a `defm`. Without a name, both are the keyword.
    Records {
        keyword: NodeId,
        name: NodeId,
    },
    /// Also a template argument, a `defset` or a type alias.
    Variable(&'h Name, Option<NodeId>),
    Field(&'h Name),
    /// The field in a `let` statement.
    Assignment(&'h Name),
}

impl Declaration<'_> {
    pub(crate) fn node(&self) -> NodeId {
        match *self {
            Declaration::Records { name, .. } => name,
            Declaration::Assignment(name)
            | Declaration::Variable(name, _)
            | Declaration::Field(name) => name.node,
        }
    }
}

/// Those at any depth.
pub(crate) fn declarations(item: &Item) -> Vec<Declaration<'_>> {
    let mut found = Vec::new();
    for statement in statements(item) {
        let records = |name: Option<NodeId>| Declaration::Records {
            keyword: statement.keyword,
            name: name.unwrap_or(statement.keyword),
        };
        match &statement.kind {
            StatementKind::Class { parameters, body, .. } => {
                found.extend(parameters.iter().map(|it| Declaration::Variable(&it.name, None)));
                found.extend(body.members.iter().filter_map(member));
            }
            StatementKind::Def { name, body } => {
                found.push(records(*name));
                found.extend(body.members.iter().filter_map(member));
            }
            StatementKind::Multiclass { parameters, .. } => {
                found.extend(parameters.iter().map(|it| Declaration::Variable(&it.name, None)))
            }
            StatementKind::Defm { name, .. } => found.push(records(*name)),
            StatementKind::Defset { name, .. } | StatementKind::Deftype { name, .. } => {
                found.push(Declaration::Variable(name, None))
            }
            StatementKind::Foreach { variable, .. } => {
                found.push(Declaration::Variable(variable, None))
            }
            StatementKind::Defvar(it) => {
                found.push(Declaration::Variable(&it.name, Some(it.value)))
            }
            StatementKind::Let { assignments, .. } => {
                found.extend(assignments.iter().map(|it| Declaration::Assignment(&it.field)));
            }
            _ => {}
        }
    }
    found
}

fn member(member: &Member) -> Option<Declaration<'_>> {
    match &member.kind {
        MemberKind::Field { name, .. } => Some(Declaration::Field(name)),
        MemberKind::Defvar(it) => Some(Declaration::Variable(&it.name, Some(it.value))),
        _ => None,
    }
}

/// An item's statements at any depth, in the order of the text.
pub(crate) fn statements(item: &Item) -> Vec<&Statement> {
    let (mut found, mut pending) = (Vec::new(), vec![&item.statement]);
    while let Some(statement) = pending.pop() {
        found.push(statement);
        pending.extend(nested(statement).rev());
    }
    found
}

pub(crate) fn nested(statement: &Statement) -> impl DoubleEndedIterator<Item = &Statement> {
    let (first, second): (&[Statement], &[Statement]) = match &statement.kind {
        StatementKind::Multiclass { body, .. }
        | StatementKind::Defset { body, .. }
        | StatementKind::Let { body, .. }
        | StatementKind::Foreach { body, .. } => (body, &[]),
        StatementKind::If { then, otherwise, .. } => (then, otherwise.as_deref().unwrap_or(&[])),
        _ => (&[], &[]),
    };
    first.iter().chain(second)
}

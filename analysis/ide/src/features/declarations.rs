//! The names in a unit that evaluation does not resolve: mostly those that it declares.

use records::hir::{Member, MemberKind, Name, NodeId, Parameter, Statement, StatementKind};

pub(super) enum Declaration<'h> {
    /// A `def` or a `defm`. Without a name, both are the keyword.
    Records {
        keyword: NodeId,
        name: NodeId,
    },
    /// Also a template argument, a `defset` or a type alias.
    Variable(&'h Name, Option<NodeId>),
    Field(&'h Name),
    /// The field in a `let` statement.
    Setting(&'h Name),
}

impl Declaration<'_> {
    pub(super) fn node(&self) -> NodeId {
        match *self {
            Declaration::Records { name, .. } => name,
            Declaration::Setting(name)
            | Declaration::Variable(name, _)
            | Declaration::Field(name) => name.node,
        }
    }
}

/// At any depth.
pub(super) fn declarations(statement: &Statement) -> Vec<Declaration<'_>> {
    let mut found = Vec::new();
    let mut pending = vec![statement];
    while let Some(statement) = pending.pop() {
        let records = |name: Option<NodeId>| Declaration::Records {
            keyword: statement.keyword,
            name: name.unwrap_or(statement.keyword),
        };
        match &statement.kind {
            StatementKind::Class { parameters, body, .. } => {
                found.extend(parameters.iter().map(parameter));
                found.extend(body.members.iter().filter_map(member));
            }
            StatementKind::Def { name, body } => {
                found.push(records(*name));
                found.extend(body.members.iter().filter_map(member));
            }
            StatementKind::Multiclass { parameters, body, .. } => {
                found.extend(parameters.iter().map(parameter));
                pending.extend(body);
            }
            StatementKind::Defm { name, .. } => found.push(records(*name)),
            StatementKind::Defset { name, body, .. }
            | StatementKind::Foreach { variable: name, body, .. } => {
                found.push(Declaration::Variable(name, None));
                pending.extend(body);
            }
            StatementKind::Deftype { name, .. } => found.push(Declaration::Variable(name, None)),
            StatementKind::Defvar(it) => {
                found.push(Declaration::Variable(&it.name, Some(it.value)))
            }
            StatementKind::Let { assignments, body, .. } => {
                found.extend(assignments.iter().map(|it| Declaration::Setting(&it.field)));
                pending.extend(body);
            }
            StatementKind::If { then, otherwise, .. } => {
                pending.extend(then.iter().chain(otherwise.iter().flatten()));
            }
            StatementKind::Include { .. }
            | StatementKind::Assert(_)
            | StatementKind::Dump(_)
            | StatementKind::Error { .. } => {}
        }
    }
    found
}

fn parameter(parameter: &Parameter) -> Declaration<'_> {
    Declaration::Variable(&parameter.name, None)
}

fn member(member: &Member) -> Option<Declaration<'_>> {
    match &member.kind {
        MemberKind::Field { name, .. } => Some(Declaration::Field(name)),
        MemberKind::Defvar(it) => Some(Declaration::Variable(&it.name, Some(it.value))),
        _ => None,
    }
}

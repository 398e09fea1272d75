//! Statements without positions: what the evaluator runs.
//!
//! Nothing here holds an offset, so a [`Unit`] compares equal after an edit elsewhere in its file.
//! The source map turns a [`UnitId`] and a [`NodeId`] back into a range.

mod expr;
mod lower;
mod source_map;

use std::sync::Arc;

use smol_str::SmolStr;

pub(crate) use self::expr::{
    Argument, ClassRef, DagArgument, Expr, Operator, RangePiece, Type, TypeKind,
};
pub(crate) use self::lower::{Earlier, Lowered, lower};
pub(crate) use self::source_map::SourceMap;

/// The active text of one file.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct File {
    pub(crate) items: Vec<Item>,
}

/// A statement outside any loop, branch or multiclass.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub(crate) unit: Arc<Unit>,
    /// What a `let` or `defset` encloses. The unit's own body is then empty, so that an edit of
    /// one child leaves the others and the header unchanged.
    pub(crate) children: Vec<Item>,
}

/// The smallest piece of a file that is evaluated on its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Unit {
    pub(crate) id: UnitId,
    pub(crate) statement: Statement,
    /// Indexed by [`NodeId`].
    pub(crate) nodes: Box<[Expr]>,
}

/// A hash of a unit's contents and of how many equal units precede it in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UnitId(pub(crate) u64);

/// Something in a unit that has a range: an expression, or an [`Expr::Mark`] for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(pub(crate) u32);

impl std::ops::Index<NodeId> for Unit {
    type Output = Expr;

    fn index(&self, node: NodeId) -> &Expr {
        &self.nodes[node.0 as usize]
    }
}

impl Unit {
    /// The keyword of the `def` that has this name.
    pub(crate) fn keyword_of_def(&self, name: NodeId) -> Option<NodeId> {
        let mut rest = vec![&self.statement];
        while let Some(statement) = rest.pop() {
            match &statement.kind {
                StatementKind::Def { name: own, .. } if *own == Some(name) => {
                    return Some(statement.keyword);
                }
                StatementKind::Multiclass { body, .. }
                | StatementKind::Defset { body, .. }
                | StatementKind::Let { body, .. }
                | StatementKind::Foreach { body, .. } => rest.extend(body),
                StatementKind::If { then, otherwise, .. } => {
                    rest.extend(then.iter().chain(otherwise.iter().flatten()))
                }
                _ => {}
            }
        }
        None
    }
}

/// An identifier that is not a value. Empty where the author has not typed it yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    pub(crate) text: SmolStr,
    pub(crate) node: NodeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Statement {
    pub(crate) keyword: NodeId,
    /// Holds a syntax error outside its nested statements and members. It still declares what it
    /// can, but whatever else is wrong with it goes unreported.
    pub(crate) broken: bool,
    pub(crate) kind: StatementKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StatementKind {
    /// `occurrence` counts the file's earlier active includes of the same path.
    Include {
        path: Name,
        occurrence: u32,
    },
    Class {
        name: Name,
        parameters: Box<[Parameter]>,
        body: RecordBody,
    },
    Def {
        name: Option<NodeId>,
        body: RecordBody,
    },
    Multiclass {
        name: Name,
        parameters: Box<[Parameter]>,
        parents: Box<[ClassRef]>,
        body: Box<[Statement]>,
    },
    Defm {
        name: Option<NodeId>,
        parents: Box<[ClassRef]>,
    },
    Defset {
        ty: Type,
        name: Name,
        body: Box<[Statement]>,
    },
    Deftype {
        name: Name,
        ty: Type,
    },
    Defvar(Defvar),
    /// `braced` bodies are a scope for variables.
    Let {
        assignments: Box<[Assignment]>,
        braced: bool,
        body: Box<[Statement]>,
    },
    Foreach {
        variable: Name,
        domain: Domain,
        body: Box<[Statement]>,
    },
    If {
        condition: NodeId,
        then: Box<[Statement]>,
        otherwise: Option<Box<[Statement]>>,
    },
    Assert(Assert),
    Dump(NodeId),
    /// Text that is no statement, with the identifiers in it: it may have meant to declare one.
    Error {
        names: Box<[SmolStr]>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Parameter {
    pub(crate) ty: Type,
    pub(crate) name: Name,
    pub(crate) default: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RecordBody {
    pub(crate) parents: Box<[ClassRef]>,
    pub(crate) members: Box<[Member]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    /// As [`Statement::broken`].
    pub(crate) broken: bool,
    pub(crate) kind: MemberKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MemberKind {
    /// `may_stay_open` is the `field` keyword.
    Field {
        may_stay_open: bool,
        ty: Type,
        name: Name,
        value: Option<NodeId>,
    },
    Let(Assignment),
    Defvar(Defvar),
    Assert(Assert),
    Dump(NodeId),
    Error,
}

/// One item of a `let`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Assignment {
    pub(crate) mode: AssignmentMode,
    pub(crate) field: Name,
    /// As written, and empty for the whole field.
    pub(crate) bits: Box<[RangePiece]>,
    pub(crate) value: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AssignmentMode {
    Replace,
    Append,
    Prepend,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Defvar {
    pub(crate) name: Name,
    pub(crate) value: NodeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Assert {
    pub(crate) condition: NodeId,
    pub(crate) message: NodeId,
}

/// What a `foreach` runs over.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Domain {
    /// A list, or a single number.
    Value(NodeId),
    /// `0...3` or `{0, 4-7}`.
    Ranges(Box<[RangePiece]>),
}

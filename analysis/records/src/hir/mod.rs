//! Statements without positions: what the evaluator runs.
//!
//! Nothing here holds an offset, so an [`Item`] compares equal after an edit elsewhere in its file.
//! The source map turns an [`ItemId`] and a [`NodeId`] back into a range.

mod expr;
mod lower;
mod source_map;

use std::sync::Arc;

use smallvec::SmallVec;
use smol_str::SmolStr;

pub use self::expr::{Argument, ClassRef, DagArgument, Expr, Operator, RangePiece, Type, TypeKind};
pub(crate) use self::lower::{Lowered, OldParse, lower};
pub use self::source_map::SourceMap;

/// The active text of one file.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct File {
    pub items: Vec<ItemTree>,
}

/// A statement outside any loop, branch or multiclass.
#[derive(Debug, PartialEq, Eq)]
pub struct ItemTree {
    pub item: Arc<Item>,
    /// What a `let` or `defset` encloses. The item's own body is then empty, so that an edit of
    /// one child leaves the others and the header unchanged.
    pub children: Vec<ItemTree>,
}

/// The smallest piece of a file that is evaluated on its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub id: ItemId,
    pub statement: Statement,
    /// Indexed by [`NodeId`].
    pub nodes: Box<[Expr]>,
}

/// A hash of an item's contents and of how many equal items precede it in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(pub u64);

/// Something in an item that has a range: an expression, or an [`Expr::Mark`] for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

impl std::ops::Index<NodeId> for Item {
    type Output = Expr;

    fn index(&self, node: NodeId) -> &Expr {
        &self.nodes[node.0 as usize]
    }
}

impl Item {
    /// The text of a [`DagArgument::name`].
    pub fn label(&self, node: NodeId) -> &str {
        if let Expr::Label(text) = &self[node] { text } else { "" }
    }

    /// The keyword of the `def` that has this name.
    pub(crate) fn keyword_of_def(&self, name: NodeId) -> Option<NodeId> {
        let is_it = |it: &&Statement| matches!(it.kind, StatementKind::Def { name: own, .. } if own == Some(name));
        self.statements().find(is_it).map(|statement| statement.keyword)
    }

    /// Its own statement and those in it, in no order.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        let mut rest = SmallVec::<[&Statement; 8]>::from_slice(&[&self.statement]);
        std::iter::from_fn(move || {
            let statement = rest.pop()?;
            rest.extend(statement.body());
            Some(statement)
        })
    }
}

/// An identifier that is not a value. Empty where the user has not typed it yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub text: SmolStr,
    pub node: NodeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Statement {
    pub keyword: NodeId,
    /// Holds a syntax error outside its nested statements and members. It still declares what it
    /// can, but its other errors are not reported.
    pub(crate) broken: bool,
    pub kind: StatementKind,
}

impl Statement {
    /// The statements directly in it that are a part of its item.
    pub fn body(&self) -> impl DoubleEndedIterator<Item = &Statement> {
        let blocks: [&[Statement]; 2] = match &self.kind {
            StatementKind::Multiclass { body, .. }
            | StatementKind::Defset { body, .. }
            | StatementKind::Let { body, .. }
            | StatementKind::Foreach { body, .. } => [body, &[]],
            StatementKind::If { then, otherwise, .. } => {
                [then, otherwise.as_deref().unwrap_or_default()]
            }
            _ => [&[], &[]],
        };
        blocks.into_iter().flatten()
    }
}

/// The boxes keep the rare kinds from making every statement larger.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StatementKind {
    /// `occurrence` counts the file's earlier active includes of the same path.
    Include {
        path: Name,
        occurrence: u32,
    },
    Class {
        name: Box<Name>,
        parameters: Box<[Parameter]>,
        body: RecordBody,
    },
    Def {
        name: Option<NodeId>,
        body: RecordBody,
    },
    Multiclass {
        name: Box<Name>,
        parameters: Box<[Parameter]>,
        parents: Box<[ClassRef]>,
        body: Box<[Statement]>,
    },
    Defm {
        name: Option<NodeId>,
        parents: Box<[ClassRef]>,
    },
    Defset {
        ty: Box<Type>,
        name: Name,
        body: Box<[Statement]>,
    },
    Deftype {
        name: Name,
        ty: Box<Type>,
    },
    Defvar(Defvar),
    /// `braced` bodies are a scope for variables.
    Let {
        assignments: Box<[Assignment]>,
        braced: bool,
        /// A `}` is missing, so it may cover statements that it was not meant for.
        is_open_ended: bool,
        body: Box<[Statement]>,
    },
    Foreach {
        variable: Box<Name>,
        domain: SetDomain,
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
pub struct Parameter {
    pub ty: Type,
    pub name: Name,
    pub default: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RecordBody {
    pub parents: Box<[ClassRef]>,
    pub members: Box<[Member]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// As [`Statement::broken`].
    pub(crate) broken: bool,
    pub kind: MemberKind,
}

/// `may_stay_open` is the `field` keyword.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MemberKind {
    Field { may_stay_open: bool, ty: Type, name: Name, value: Option<NodeId> },
    Let(Assignment),
    Defvar(Defvar),
    Assert(Assert),
    Dump(NodeId),
    Error,
}

/// One assignment of a `let`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assignment {
    pub mode: AssignmentMode,
    pub field: Name,
    /// As written, and empty for the whole field.
    pub bits: Box<[RangePiece]>,
    pub value: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AssignmentMode {
    Replace,
    Append,
    Prepend,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Defvar {
    pub name: Name,
    pub value: NodeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assert {
    pub(crate) condition: NodeId,
    pub message: NodeId,
}

/// What a `foreach` runs over.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SetDomain {
    /// A list, or a single number.
    Value(NodeId),
    /// `0...3` or `{0, 4-7}`.
    Ranges(Box<[RangePiece]>),
}

//! Lowered values and types.

use smol_str::SmolStr;
pub use syntax::Operator;

use super::{Name, NodeId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// A place that is no value, such as a keyword or a declared name.
    Mark,
    /// A value that is absent or malformed. The parser has reported it.
    Missing,
    /// `?`
    Unset,
    /// Also `true` and `false`.
    Int(i64),
    /// The digits of `0b…`, as written.
    Binary(SmolStr),
    /// Unescaped, with adjacent literals joined.
    String(SmolStr),
    /// `[{text}]`
    Code(SmolStr),
    /// A variable, a field or a record.
    Name(SmolStr),
    /// The `$name` of a dag's argument, which is no value. The text has no `$`; the range has.
    Label(SmolStr),
    /// `Class<arguments>`
    Instance(Box<ClassRef>),
    /// `{a, b}`
    Bits(Box<[NodeId]>),
    /// `[a, b]<type>`
    List { elements: Box<[NodeId]>, element_type: Option<Box<Type>> },
    /// The first argument is the operator.
    Dag(Box<[DagArgument]>),
    /// The arms of `!cond` and `!switch` are flattened, each test before its value. The variables
    /// of `!foreach`, `!filter`, `!foldl` and `!sort` are operands too. Counts are unchecked.
    /// `token` is the operator's own word.
    Operation { operator: Operator, token: NodeId, ty: Option<Box<Type>>, operands: Box<[NodeId]> },
    /// `a # b # c`. A trailing `#` adds no operand.
    Paste { operands: Box<[NodeId]>, trailing: bool },
    /// `base.field`
    Field { base: NodeId, field: Box<Name> },
    /// `base{7...4, 0}`
    BitSelection { base: NodeId, pieces: Box<[RangePiece]> },
    /// `base[i]` or `base[a...b, c]`. With a trailing comma even one index gives a list.
    Subscript { base: NodeId, pieces: Box<[RangePiece]>, trailing_comma: bool },
}

impl Expr {
    /// The values that it is made of.
    pub fn parts(&self) -> Vec<NodeId> {
        match self {
            Expr::Bits(parts)
            | Expr::List { elements: parts, .. }
            | Expr::Operation { operands: parts, .. }
            | Expr::Paste { operands: parts, .. } => parts.to_vec(),
            Expr::Instance(reference) => {
                reference.arguments.iter().map(|argument| argument.value).collect()
            }
            Expr::Dag(arguments) => {
                arguments.iter().filter_map(|argument| argument.value).collect()
            }
            Expr::Field { base, .. }
            | Expr::BitSelection { base, .. }
            | Expr::Subscript { base, .. } => vec![*base],
            _ => Vec::new(),
        }
    }
}

/// A class or multiclass with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClassRef {
    pub name: Name,
    pub arguments: Box<[Argument]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub name: Option<Box<Name>>,
    pub value: NodeId,
}

/// `value:$name`, where either half may be absent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DagArgument {
    /// Covers both halves.
    pub node: NodeId,
    pub value: Option<NodeId>,
    /// An [`Expr::Label`].
    pub name: Option<NodeId>,
}

/// `a`, `a...b` or `a-b`. In `7-4` the end is `4`, although the lexer reads `-4`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RangePiece {
    pub start: NodeId,
    pub end: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub node: NodeId,
    pub kind: TypeKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Missing,
    Bit,
    Bits(i64),
    Int,
    String,
    Code,
    Dag,
    List(Box<Type>),
    /// A class or an alias.
    Named(SmolStr),
}

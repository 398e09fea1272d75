//! The syntax that the evaluator runs.

use smol_str::SmolStr;
use syntax::TextRange;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Module {
    pub(super) statements: Vec<Statement>,
    /// The first part that is left out, and why.
    pub(crate) error: Option<(TextRange, &'static str)>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Statement {
    Expr(Expr),
    Assign {
        target: Expr,
        value: Expr,
    },
    Update {
        target: Expr,
        operator: Operator,
        value: Expr,
    },
    /// The condition of `else` is `True`.
    If(Vec<(Expr, Vec<Statement>)>),
    For {
        target: Expr,
        items: Expr,
        body: Vec<Statement>,
    },
    Def(Function),
    Return(Expr),
    Break,
    Continue,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Function {
    pub(super) name: SmolStr,
    /// With their defaults.
    pub(super) parameters: Vec<(SmolStr, Expr)>,
    /// `*args`
    pub(super) more_positional: Option<SmolStr>,
    /// `**kwargs`
    pub(super) more_named: Option<SmolStr>,
    pub(super) body: Vec<Statement>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Expr {
    Unknown,
    None,
    Bool(bool),
    Int(i64),
    Str(SmolStr),
    Name(SmolStr),
    /// Or a tuple.
    List(Vec<Expr>),
    /// Of a list of pairs.
    Dict(Box<Expr>),
    Comprehension(Box<Expr>, Vec<Clause>),
    Attribute(Box<Expr>, SmolStr),
    /// The value, the start and the end.
    Slice(Box<[Expr; 3]>),
    Call(Box<Expr>, Vec<Argument>),
    Not(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// `then if condition else otherwise`, in that order.
    Conditional(Box<[Expr; 3]>),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Clause {
    For { target: Expr, items: Expr },
    If(Expr),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Argument {
    Positional(Expr),
    Named(SmolStr, Expr),
    /// `*list`
    AllPositional(Expr),
    /// `**dictionary`
    AllNamed(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Percent,
    Union,
    And,
    Or,
    Equal,
    Less,
    In,
    Index,
    Other,
}

//! Values and types.

use std::borrow::Cow;

use super::{AstNode, Node, Token};
use crate::{Operator, SyntaxKind, literal};

nodes! {
    /// A placeholder where a value was expected.
    Missing,
    Literal,
    NameRef,
    /// A class or multiclass with its arguments. As a value, it instantiates the class.
    ClassRef,
    Bits,
    List,
    Dag,
    Operation,
    Paste,
    FieldAccess,
    BitSelection,
    Subscript,
    ArgumentList,
    NamedArgument,
    /// `value:$name` or `$name`
    NamedDagArgument,
    RangeList,
    RangePiece,
    Type,
}

alternatives! {
    Value {
        Missing,
        Literal,
        NameRef,
        ClassRef,
        Bits,
        List,
        Dag,
        Operation,
        Paste,
        FieldAccess,
        BitSelection,
        Subscript,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LiteralValue<'a> {
    Unset,
    /// Also `true` and `false`.
    Int(i64),
    /// The digits after `0b`.
    Binary(&'a str),
    /// Unescaped, with adjacent literals joined.
    String(Cow<'a, str>),
    Code(&'a str),
}

/// An argument of a class or of a dag. `N` is the node of its named form.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'a, N> {
    Plain(Value<'a>),
    Named(N),
}

impl<'a, N: AstNode<'a>> AstNode<'a> for Argument<'a, N> {
    fn cast(node: Node<'a>) -> Option<Self> {
        N::cast(node).map(Argument::Named).or_else(|| Value::cast(node).map(Argument::Plain))
    }

    fn node(self) -> Node<'a> {
        match self {
            Argument::Plain(value) => value.node(),
            Argument::Named(named) => named.node(),
        }
    }
}

impl<'a> Literal<'a> {
    /// `None` for a number that does not fit.
    pub fn value(self) -> Option<LiteralValue<'a>> {
        let mut tokens = self.0.tokens();
        let first = tokens.next()?;
        Some(match first.kind() {
            SyntaxKind::Integer => LiteralValue::Int(literal::integer(first.text())?),
            SyntaxKind::TrueKw => LiteralValue::Int(1),
            SyntaxKind::FalseKw => LiteralValue::Int(0),
            SyntaxKind::Binary => LiteralValue::Binary(first.text().strip_prefix("0b")?),
            SyntaxKind::Code => LiteralValue::Code(literal::code(first.text())),
            SyntaxKind::Quoted => {
                LiteralValue::String(tokens.fold(literal::string(first.text()), |joined, next| {
                    joined + literal::string(next.text())
                }))
            }
            _ => LiteralValue::Unset,
        })
    }
}

impl<'a> NameRef<'a> {
    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }
}

impl<'a> ClassRef<'a> {
    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    pub fn arguments(self) -> Option<ArgumentList<'a>> {
        self.0.child()
    }
}

impl<'a> Bits<'a> {
    pub fn elements(self) -> impl Iterator<Item = Value<'a>> {
        self.0.children()
    }
}

impl<'a> List<'a> {
    pub fn elements(self) -> impl Iterator<Item = Value<'a>> {
        self.0.children()
    }

    pub fn element_type(self) -> Option<Type<'a>> {
        self.0.child()
    }
}

impl<'a> Dag<'a> {
    /// The operator comes first.
    pub fn arguments(self) -> impl Iterator<Item = Argument<'a, NamedDagArgument<'a>>> {
        self.0.children()
    }
}

impl<'a> Operation<'a> {
    pub fn word(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::BangName)
    }

    pub fn operator(self) -> Option<Operator> {
        Operator::from_name(self.word()?.text().strip_prefix('!')?)
    }

    pub fn ty(self) -> Option<Type<'a>> {
        self.0.child()
    }

    /// In `!cond` and `!switch`, each test comes before its value.
    pub fn operands(self) -> impl Iterator<Item = Value<'a>> {
        self.0.children()
    }
}

impl<'a> Paste<'a> {
    pub fn operands(self) -> impl Iterator<Item = Value<'a>> {
        self.0.children()
    }

    /// Whether it ends in `#`.
    pub fn is_trailing(self) -> bool {
        self.0
            .green
            .children()
            .next_back()
            .is_some_and(|last| last.kind() == SyntaxKind::Hash.raw())
    }
}

impl<'a> FieldAccess<'a> {
    pub fn base(self) -> Option<Value<'a>> {
        self.0.child()
    }

    pub fn field(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }
}

impl<'a> BitSelection<'a> {
    pub fn base(self) -> Option<Value<'a>> {
        self.0.child()
    }

    pub fn ranges(self) -> Option<RangeList<'a>> {
        self.0.child()
    }
}

impl<'a> Subscript<'a> {
    pub fn base(self) -> Option<Value<'a>> {
        self.0.child()
    }

    pub fn ranges(self) -> Option<RangeList<'a>> {
        self.0.child()
    }
}

impl<'a> ArgumentList<'a> {
    pub fn iter(self) -> impl Iterator<Item = Argument<'a, NamedArgument<'a>>> {
        self.0.children()
    }
}

impl<'a> NamedArgument<'a> {
    /// An identifier or a string.
    pub fn name_token(self) -> Option<Token<'a>> {
        self.0.tokens().next()
    }

    pub fn name(self) -> Option<Cow<'a, str>> {
        self.name_token().map(|token| literal::string(token.text()))
    }

    pub fn value(self) -> Option<Value<'a>> {
        self.0.child()
    }
}

impl<'a> NamedDagArgument<'a> {
    pub fn value(self) -> Option<Value<'a>> {
        self.0.child()
    }

    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::DollarName)
    }
}

impl<'a> RangeList<'a> {
    pub fn pieces(self) -> impl Iterator<Item = RangePiece<'a>> {
        self.0.children()
    }

    pub fn has_trailing_comma(self) -> bool {
        let commas = self.0.tokens().filter(|token| token.kind() == SyntaxKind::Comma);
        commas.count() == self.pieces().count()
    }
}

impl<'a> RangePiece<'a> {
    pub fn start(self) -> Option<Value<'a>> {
        self.0.child()
    }

    pub fn end(self) -> Option<Value<'a>> {
        self.0.children().nth(1)
    }

    /// Whether the dash was lexed as the sign of the end, as in `7-4`.
    pub fn end_holds_dash(self) -> bool {
        self.0.tokens().next().is_none() && self.end().is_some()
    }
}

impl<'a> Type<'a> {
    /// A keyword, or the name of a class or alias.
    pub fn word(self) -> Option<Token<'a>> {
        self.0.tokens().next()
    }

    /// The `N` of `bits<N>`.
    pub fn width(self) -> Option<i64> {
        literal::integer(self.0.token(SyntaxKind::Integer)?.text())
    }

    /// The `T` of `list<T>`.
    pub fn element(self) -> Option<Type<'a>> {
        self.0.child()
    }
}

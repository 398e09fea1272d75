//! Statements and their parts.

use std::borrow::Cow;

use rowan::{GreenNodeData, TextRange, TextSize};

use super::{AstNode, ClassRef, Node, RangeList, RangePiece, Token, Type, Value};
use crate::{SyntaxKind, literal};

nodes! {
    File,
    Include,
    Class,
    Def,
    Multiclass,
    Defm,
    Defset,
    Deftype,
    Defvar,
    Let,
    Foreach,
    If,
    Assert,
    Dump,
    /// Text that is neither a statement nor a member.
    Unparsed,
    /// Statements in braces, or a single one without.
    Block,
    Body,
    FieldDeclaration,
    FieldLet,
    /// One item of a `let`.
    Assignment,
    ParameterList,
    Parameter,
    ParentList,
}

alternatives! {
    Statement {
        Include,
        Class,
        Def,
        Multiclass,
        Defm,
        Defset,
        Deftype,
        Defvar,
        Let,
        Foreach,
        If,
        Assert,
        Dump,
        Unparsed,
    }
}

alternatives! {
    Member {
        FieldDeclaration,
        FieldLet,
        Defvar,
        Assert,
        Dump,
        Unparsed,
    }
}

impl<'a> File<'a> {
    pub(crate) fn new(green: &'a GreenNodeData) -> Self {
        File(Node { green, offset: TextSize::new(0) })
    }

    pub fn statements(self) -> impl Iterator<Item = Statement<'a>> {
        self.0.children()
    }
}

impl<'a> Include<'a> {
    pub fn path_token(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Quoted)
    }

    pub fn path(self) -> Option<Cow<'a, str>> {
        self.path_token().map(|token| literal::string(token.text()))
    }
}

impl<'a> Class<'a> {
    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    pub fn parameters(self) -> Option<ParameterList<'a>> {
        self.0.child()
    }

    pub fn parents(self) -> Option<ParentList<'a>> {
        self.0.child()
    }

    pub fn body(self) -> Option<Body<'a>> {
        self.0.child()
    }
}

impl<'a> Def<'a> {
    pub fn name(self) -> Option<Value<'a>> {
        self.0.child()
    }

    pub fn parents(self) -> Option<ParentList<'a>> {
        self.0.child()
    }

    pub fn body(self) -> Option<Body<'a>> {
        self.0.child()
    }
}

impl<'a> Multiclass<'a> {
    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    pub fn parameters(self) -> Option<ParameterList<'a>> {
        self.0.child()
    }

    pub fn parents(self) -> Option<ParentList<'a>> {
        self.0.child()
    }

    pub fn block(self) -> Option<Block<'a>> {
        self.0.child()
    }
}

impl<'a> Defm<'a> {
    pub fn name(self) -> Option<Value<'a>> {
        self.0.child()
    }

    pub fn parents(self) -> Option<ParentList<'a>> {
        self.0.child()
    }
}

impl<'a> Defset<'a> {
    pub fn ty(self) -> Option<Type<'a>> {
        self.0.child()
    }

    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    pub fn block(self) -> Option<Block<'a>> {
        self.0.child()
    }
}

impl<'a> Deftype<'a> {
    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    pub fn ty(self) -> Option<Type<'a>> {
        self.0.child()
    }
}

impl<'a> Defvar<'a> {
    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    pub fn value(self) -> Option<Value<'a>> {
        self.0.child()
    }
}

impl<'a> Let<'a> {
    pub fn assignments(self) -> impl Iterator<Item = Assignment<'a>> {
        self.0.children()
    }

    pub fn block(self) -> Option<Block<'a>> {
        self.0.child()
    }
}

impl<'a> Foreach<'a> {
    pub fn variable(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    /// The loop's range list, if it is in braces.
    pub fn ranges(self) -> Option<RangeList<'a>> {
        self.0.child()
    }

    /// The loop's range or list, if it has no braces.
    pub fn range_or_value(self) -> Option<RangePiece<'a>> {
        self.0.child()
    }

    pub fn block(self) -> Option<Block<'a>> {
        self.0.child()
    }
}

impl<'a> If<'a> {
    pub fn condition(self) -> Option<Value<'a>> {
        self.0.child()
    }

    pub fn then(self) -> Option<Block<'a>> {
        self.0.child()
    }

    pub fn otherwise(self) -> Option<Block<'a>> {
        self.0.children().nth(1)
    }
}

impl<'a> Assert<'a> {
    pub fn condition(self) -> Option<Value<'a>> {
        self.0.child()
    }

    pub fn message(self) -> Option<Value<'a>> {
        self.0.children().nth(1)
    }
}

impl<'a> Dump<'a> {
    pub fn value(self) -> Option<Value<'a>> {
        self.0.child()
    }
}

impl<'a> Block<'a> {
    pub fn is_braced(self) -> bool {
        self.0.token(SyntaxKind::LBrace).is_some()
    }

    /// Whether this is the block of a `let`, and a missing `}` leaves its end in doubt.
    pub fn is_open_ended(self) -> bool {
        self.0.is_broken()
    }

    pub fn statements(self) -> impl Iterator<Item = Statement<'a>> {
        self.0.children()
    }

    /// The statements of a block from a [`Reader`](crate::Reader), including skipped ones.
    pub fn pieces(self) -> impl Iterator<Item = Piece<'a>> {
        self.0.elements().filter_map(super::Element::into_node).filter_map(Piece::cast)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    Statement(Statement<'a>),
    /// An unchanged statement that was skipped, since the caller has it from an earlier parse.
    Known(TextRange),
}

impl<'a> Piece<'a> {
    pub(crate) fn of(green: &'a GreenNodeData, offset: TextSize) -> Option<Piece<'a>> {
        Piece::cast(Node { green, offset })
    }

    fn cast(node: Node<'a>) -> Option<Piece<'a>> {
        match node.kind() {
            SyntaxKind::Known => Some(Piece::Known(node.range())),
            _ => Statement::cast(node).map(Piece::Statement),
        }
    }
}

impl<'a> Body<'a> {
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        self.0.children()
    }
}

impl<'a> FieldDeclaration<'a> {
    pub fn has_field_keyword(self) -> bool {
        self.0.token(SyntaxKind::FieldKw).is_some()
    }

    pub fn ty(self) -> Option<Type<'a>> {
        self.0.child()
    }

    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    pub fn value(self) -> Option<Value<'a>> {
        self.0.child()
    }
}

impl<'a> FieldLet<'a> {
    pub fn assignment(self) -> Option<Assignment<'a>> {
        self.0.child()
    }
}

impl<'a> Assignment<'a> {
    pub fn appends(self) -> bool {
        self.0.token(SyntaxKind::AppendKw).is_some()
    }

    pub fn prepends(self) -> bool {
        self.0.token(SyntaxKind::PrependKw).is_some()
    }

    pub fn field(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    pub fn bits(self) -> Option<RangeList<'a>> {
        self.0.child()
    }

    pub fn value(self) -> Option<Value<'a>> {
        self.0.child()
    }
}

impl<'a> ParameterList<'a> {
    pub fn iter(self) -> impl Iterator<Item = Parameter<'a>> {
        self.0.children()
    }
}

impl<'a> Parameter<'a> {
    pub fn ty(self) -> Option<Type<'a>> {
        self.0.child()
    }

    pub fn name(self) -> Option<Token<'a>> {
        self.0.token(SyntaxKind::Identifier)
    }

    pub fn default(self) -> Option<Value<'a>> {
        self.0.child()
    }
}

impl<'a> ParentList<'a> {
    pub fn iter(self) -> impl Iterator<Item = ClassRef<'a>> {
        self.0.children()
    }
}

//! Typed views of the tree.
//!
//! They borrow the green tree and carry an offset, so walking them allocates nothing. A part
//! that is missing from the source is `None`.

/// Declares a typed wrapper for each node kind.
macro_rules! nodes {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a>(pub(super) Node<'a>);

        impl<'a> AstNode<'a> for $name<'a> {
            #[inline]
            fn cast(node: Node<'a>) -> Option<Self> {
                (node.kind() == SyntaxKind::$name).then_some($name(node))
            }

            fn node(self) -> Node<'a> {
                self.0
            }
        }
    )*};
}

/// Declares an enum of typed wrappers.
macro_rules! alternatives {
    ($name:ident { $($variant:ident,)* }) => {
        #[derive(Clone, Copy, Debug)]
        pub enum $name<'a> {
            $($variant($variant<'a>),)*
        }

        impl<'a> AstNode<'a> for $name<'a> {
            #[inline]
            fn cast(node: Node<'a>) -> Option<Self> {
                match node.kind() {
                    $(SyntaxKind::$variant => Some($name::$variant($variant(node))),)*
                    _ => None,
                }
            }

            fn node(self) -> Node<'a> {
                match self {
                    $($name::$variant(it) => it.0,)*
                }
            }
        }
    };
}

mod statements;
mod values;

use rowan::{GreenNodeData, GreenTokenData, NodeOrToken, TextRange, TextSize};

pub use self::statements::*;
pub use self::values::*;
use crate::SyntaxKind;

pub trait AstNode<'a>: Copy + 'a {
    fn cast(node: Node<'a>) -> Option<Self>;

    fn node(self) -> Node<'a>;

    fn range(self) -> TextRange {
        self.node().range()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    green: &'a GreenNodeData,
    offset: TextSize,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    green: &'a GreenTokenData,
    offset: TextSize,
}

type Element<'a> = NodeOrToken<Node<'a>, Token<'a>>;

impl<'a> Node<'a> {
    #[inline]
    pub fn kind(self) -> SyntaxKind {
        SyntaxKind::from_raw(self.green.kind())
    }

    #[inline]
    pub fn range(self) -> TextRange {
        TextRange::at(self.offset, self.green.text_len())
    }

    /// Whether this statement or member holds an error, outside the ones nested in it.
    pub fn is_broken(self) -> bool {
        self.green.children().next_back().is_some_and(|last| last.kind() == SyntaxKind::Error.raw())
    }

    /// The direct children that are tokens, without trivia.
    pub fn tokens(self) -> impl Iterator<Item = Token<'a>> {
        self.elements().filter_map(Element::into_token).filter(|token| !token.kind().is_trivia())
    }

    /// Visits the tokens at any depth, without trivia, but not those in the child `except`.
    pub fn visit_tokens(self, except: Option<SyntaxKind>, visit: &mut impl FnMut(Token<'a>)) {
        for element in self.elements() {
            match element {
                Element::Node(node) if Some(node.kind()) != except => {
                    node.visit_tokens(None, visit)
                }
                Element::Token(token) if !token.kind().is_trivia() => visit(token),
                _ => {}
            }
        }
    }

    #[inline]
    fn elements(self) -> impl Iterator<Item = Element<'a>> {
        let mut next_offset = self.offset;
        self.green.children().map(move |child| {
            let offset = next_offset;
            next_offset += child.text_len();
            match child {
                NodeOrToken::Node(green) => Element::Node(Node { green, offset }),
                NodeOrToken::Token(green) => Element::Token(Token { green, offset }),
            }
        })
    }

    fn children<N: AstNode<'a>>(self) -> impl Iterator<Item = N> {
        self.elements().filter_map(Element::into_node).filter_map(N::cast)
    }

    fn child<N: AstNode<'a>>(self) -> Option<N> {
        self.children().next()
    }

    #[inline]
    fn token(self, kind: SyntaxKind) -> Option<Token<'a>> {
        self.tokens().find(|token| token.kind() == kind)
    }
}

impl<'a> Token<'a> {
    #[inline]
    pub fn kind(self) -> SyntaxKind {
        SyntaxKind::from_raw(self.green.kind())
    }

    #[inline]
    pub fn range(self) -> TextRange {
        TextRange::at(self.offset, self.green.text_len())
    }

    #[inline]
    pub fn text(self) -> &'a str {
        self.green.text()
    }
}

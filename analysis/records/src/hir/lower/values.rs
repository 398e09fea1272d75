//! Lowers values and types.

use syntax::ast::{AstNode, LiteralValue, Node};
use syntax::{SyntaxKind, TextRange, TextSize, ast};

use super::{Lowering, boxed, gap_in};
use crate::hir::{Argument, ClassRef, DagArgument, Expr, Name, NodeId, RangePiece, Type, TypeKind};

impl Lowering {
    pub(super) fn required_value(&mut self, it: Option<ast::Value<'_>>, owner: Node<'_>) -> NodeId {
        match it {
            Some(value) => self.value(value),
            None => self.push(Expr::Missing, gap_in(owner)),
        }
    }

    pub(super) fn value(&mut self, value: ast::Value<'_>) -> NodeId {
        let expr = self.expr(value).unwrap_or(Expr::Missing);
        self.push(expr, value.range())
    }

    fn values<'a>(&mut self, values: impl Iterator<Item = ast::Value<'a>>) -> Box<[NodeId]> {
        boxed(values.map(|value| self.value(value)))
    }

    fn expr(&mut self, value: ast::Value<'_>) -> Option<Expr> {
        Some(match value {
            ast::Value::Missing(_) => return None,
            ast::Value::Literal(it) => match it.value()? {
                LiteralValue::Unset => Expr::Unset,
                LiteralValue::Int(number) => Expr::Int(number),
                LiteralValue::Binary(digits) => Expr::Binary(digits.into()),
                LiteralValue::String(text) => Expr::String(text.into()),
                LiteralValue::Code(text) => Expr::Code(text.into()),
            },
            ast::Value::NameRef(it) => Expr::Name(it.name()?.text().into()),
            ast::Value::ClassRef(it) => Expr::Instance(Box::new(self.class_ref(it))),
            ast::Value::Bits(it) => Expr::Bits(self.values(it.elements())),
            ast::Value::List(it) => Expr::List {
                elements: self.values(it.elements()),
                element_type: it.element_type().map(|ty| Box::new(self.ty(ty))),
            },
            ast::Value::Dag(it) => {
                Expr::Dag(boxed(it.arguments().map(|argument| self.dag_argument(argument))))
            }
            ast::Value::Operation(it) => Expr::Operation {
                operator: it.operator()?,
                token: self.mark(it.word()?.range()),
                ty: it.ty().map(|ty| Box::new(self.ty(ty))),
                operands: self.values(it.operands()),
            },
            ast::Value::Paste(it) => {
                Expr::Paste { operands: self.values(it.operands()), trailing: it.is_trailing() }
            }
            ast::Value::FieldAccess(it) => Expr::Field {
                base: self.value(it.base()?),
                field: Box::new(self.name(it.field(), it.node())),
            },
            ast::Value::BitSelection(it) => Expr::BitSelection {
                base: self.value(it.base()?),
                pieces: self.ranges(it.ranges()),
            },
            ast::Value::Subscript(it) => Expr::Subscript {
                base: self.value(it.base()?),
                pieces: self.ranges(it.ranges()),
                trailing_comma: it.ranges()?.has_trailing_comma(),
            },
        })
    }

    pub(super) fn class_ref(&mut self, it: ast::ClassRef<'_>) -> ClassRef {
        let arguments = it.arguments().into_iter().flat_map(ast::ArgumentList::iter);
        ClassRef {
            name: self.name(it.name(), it.node()),
            arguments: boxed(arguments.map(|argument| self.argument(argument))),
        }
    }

    fn argument<'a>(&mut self, argument: ast::Argument<'a, ast::NamedArgument<'a>>) -> Argument {
        match argument {
            ast::Argument::Plain(value) => Argument { name: None, value: self.value(value) },
            ast::Argument::Named(it) => Argument {
                name: it.name().zip(it.name_token()).map(|(text, token)| {
                    Box::new(Name { text: text.into(), node: self.mark(token.range()) })
                }),
                value: self.required_value(it.value(), it.node()),
            },
        }
    }

    fn dag_argument<'a>(
        &mut self,
        arg: ast::Argument<'a, ast::NamedDagArgument<'a>>,
    ) -> DagArgument {
        match arg {
            ast::Argument::Plain(value) => {
                let node = self.value(value);
                DagArgument { node, value: Some(node), name: None }
            }
            ast::Argument::Named(it) => DagArgument {
                value: it.value().map(|value| self.value(value)),
                name: it.name().map(|it| self.push(Expr::Label(it.text()[1..].into()), it.range())),
                node: self.mark(it.range()),
            },
        }
    }

    pub(super) fn ranges(&mut self, list: Option<ast::RangeList<'_>>) -> Box<[RangePiece]> {
        boxed(list.into_iter().flat_map(ast::RangeList::pieces).map(|it| self.range_piece(it)))
    }

    pub(super) fn range_piece(&mut self, piece: ast::RangePiece<'_>) -> RangePiece {
        let start = self.required_value(piece.start(), piece.node());
        let end = piece.end().map(|end| match self.expr(end) {
            Some(Expr::Int(negated)) if piece.end_holds_dash() => {
                let digits =
                    TextRange::new(end.range().start() + TextSize::of('-'), end.range().end());
                self.push(Expr::Int(negated.wrapping_neg()), digits)
            }
            expr => self.push(expr.unwrap_or(Expr::Missing), end.range()),
        });
        RangePiece { start, end }
    }

    pub(super) fn required_type(&mut self, ty: Option<ast::Type<'_>>, owner: Node<'_>) -> Type {
        match ty {
            Some(ty) => self.ty(ty),
            None => Type { node: self.mark(gap_in(owner)), kind: TypeKind::Missing },
        }
    }

    fn ty(&mut self, ty: ast::Type<'_>) -> Type {
        let kind = ty.word().map_or(TypeKind::Missing, |word| match word.kind() {
            SyntaxKind::BitKw => TypeKind::Bit,
            SyntaxKind::BitsKw => ty.width().map_or(TypeKind::Missing, TypeKind::Bits),
            SyntaxKind::IntKw => TypeKind::Int,
            SyntaxKind::StringKw => TypeKind::String,
            SyntaxKind::CodeKw => TypeKind::Code,
            SyntaxKind::DagKw => TypeKind::Dag,
            SyntaxKind::ListKw => {
                TypeKind::List(Box::new(self.required_type(ty.element(), ty.node())))
            }
            _ => TypeKind::Named(word.text().into()),
        });
        Type { node: self.mark(ty.range()), kind }
    }
}

//! Values and types.

use super::recovery::TrailingComma;
use super::{MAX_NESTING, Parser};
use crate::SyntaxKind::{self, *};
use crate::error::quote;
use crate::{ErrorKind, Operator};

/// What a `{` after an operand means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Brace {
    SelectsBits,
    Ends,
}

impl Parser<'_> {
    pub(super) fn value(&mut self) {
        self.postfix_value(Brace::SelectsBits, true);
    }

    /// The name of a `def` or `defm`, which a body may follow.
    pub(super) fn name_value(&mut self) {
        self.postfix_value(Brace::Ends, true);
    }

    pub(super) fn at_value(&self) -> bool {
        match self.kind() {
            Identifier => !(self.token(0).starts_line && self.at_field_declaration()),
            Integer | Binary | Quoted | Code | Question | TrueKw | FalseKw => true,
            LBrace | LBracket | LParen | BangName => true,
            _ => false,
        }
    }

    /// A simple value with its suffixes.
    fn postfix_value(&mut self, brace: Brace, takes_paste: bool) {
        if !self.at_value() {
            self.expected("a value");
            return self.empty_node(Missing);
        }
        if self.depth >= MAX_NESTING {
            self.skip_too_deep_value();
            return self.empty_node(Missing);
        }
        self.depth += 1;
        let deepest_sibling = std::mem::replace(&mut self.deepest, self.depth);
        let start = self.checkpoint();
        self.simple_value();
        loop {
            let kind = match self.kind() {
                LBrace if brace == Brace::SelectsBits && !self.at_body() => BitSelection,
                LBracket => Subscript,
                Dot => FieldAccess,
                Hash if takes_paste => Paste,
                _ => break,
            };
            // A suffix pushes everything before it one level down.
            if self.deepest >= MAX_NESTING {
                self.skip_too_deep_value();
                break;
            }
            self.deepest += 1;
            self.start_at(start, kind);
            self.suffix(kind);
            self.finish();
        }
        self.deepest = self.deepest.max(deepest_sibling);
        self.depth -= 1;
    }

    fn skip_too_deep_value(&mut self) {
        self.report_too_deep();
        self.skip_until(|_| false);
    }

    /// Distinguishes a block that lacks its `in`, `then` or `>` from a bit selection.
    fn at_body(&self) -> bool {
        let inside = self.token(1).kind;
        self.at(LBrace) && inside.is_keyword() && !matches!(inside, TrueKw | FalseKw)
    }

    fn suffix(&mut self, kind: SyntaxKind) {
        match kind {
            BitSelection => self.range_list(RBrace),
            Subscript => self.range_list(RBracket),
            FieldAccess => {
                self.bump();
                self.name("the name of a field");
            }
            _ => {
                while self.eat(Hash) && !matches!(self.kind(), Colon | Semicolon | LBrace) {
                    self.postfix_value(Brace::Ends, false);
                }
            }
        }
    }

    fn simple_value(&mut self) {
        match self.kind() {
            Identifier if self.token(1).kind == LAngle => self.class_ref(),
            Identifier => self.bump_leaf(NameRef),
            Quoted if self.token(1).kind == Quoted => {
                self.node(Literal, |p| while p.eat(Quoted) {})
            }
            LBrace => self.node(Bits, Self::bits),
            LBracket => self.node(List, Self::list),
            LParen => self.node(Dag, Self::dag),
            BangName => self.node(Operation, Self::operation),
            _ => self.bump_leaf(Literal),
        }
    }

    fn bits(&mut self) {
        self.bump();
        if !self.eat(RBrace) {
            self.separated(RBrace, TrailingComma::Forbidden, Self::value);
        }
    }

    fn list(&mut self) {
        self.bump();
        if !self.eat(RBracket) {
            self.separated(RBracket, TrailingComma::Allowed, Self::value);
        }
        self.type_argument();
    }

    fn dag(&mut self) {
        self.bump();
        let operator = self.token_text().strip_prefix('!').and_then(Operator::from_name);
        if !matches!(self.kind(), Identifier | Question | LBracket)
            && !matches!(operator, Some(Operator::Cast | Operator::GetDagOp))
        {
            self.expected("the operator of the dag (a name, `?`, `!cast` or `!getdagop`)");
        }
        if [0, 1, 2].map(|ahead| self.token(ahead).kind) == [Identifier, Colon, Identifier] {
            let [ty, node] = [0, 2].map(|ahead| &self.text[self.token(ahead).range]);
            let message =
                format!("expected `${node}`; to give a node a type, write `({ty} ({node} …))`");
            self.error(self.token(2).range, message);
        }
        self.dag_argument();
        if self.at(Comma) {
            self.error(self.token(0).range, "no `,` follows the operator of a dag; remove it");
            self.bump();
        }
        if !self.eat(RParen) {
            if !self.at_value() && !self.at(DollarName) {
                self.expected("an argument or `)`");
            }
            self.separated(RParen, TrailingComma::Forbidden, Self::dag_argument);
        }
    }

    fn dag_argument(&mut self) {
        if self.at(DollarName) {
            return self.bump_leaf(NamedDagArgument);
        }
        if !self.at_value() {
            return self.value();
        }
        let start = self.checkpoint();
        self.value();
        if self.at(Colon) {
            self.start_at(start, NamedDagArgument);
            self.bump();
            if !self.eat(DollarName) {
                self.expected("a name that starts with `$`");
            }
            self.finish();
        }
    }

    fn operation(&mut self) {
        let operator = Operator::from_name(&self.token_text()[1..]);
        if operator.is_none() {
            let message = format!("unknown operator {}", quote(self.token_text()));
            self.report(ErrorKind::UnknownOperator, self.token(0).range, message);
        }
        self.bump();
        self.type_argument();
        if !self.expect(LParen) || self.eat(RParen) {
            return;
        }
        match operator {
            Some(Operator::Cond) => self.separated(RParen, TrailingComma::Allowed, |p| {
                p.value();
                p.expect(Colon);
                p.value();
            }),
            Some(Operator::Switch) => self.switch_operands(),
            _ => self.separated(RParen, TrailingComma::Forbidden, Self::value),
        }
    }

    /// `key, case: value, …, default)`
    fn switch_operands(&mut self) {
        let mut is_key = true;
        self.separated(RParen, TrailingComma::Allowed, |p| {
            let at_end = |p: &Self| p.at(RParen) || p.at(Comma) && p.token(1).kind == RParen;
            p.value();
            if std::mem::take(&mut is_key) || at_end(p) {
                return;
            }
            p.expect(Colon);
            p.value();
            if at_end(p) {
                p.expected_after_previous("`,` and the default value of `!switch`");
            }
        });
    }

    pub(super) fn class_ref(&mut self) {
        self.start(ClassRef);
        self.bump();
        if self.at(LAngle) {
            self.node(ArgumentList, Self::arguments);
        }
        self.finish();
    }

    fn arguments(&mut self) {
        self.bump();
        if self.eat(RAngle) {
            return;
        }
        let mut follows_named = false;
        self.separated(RAngle, TrailingComma::Forbidden, |p| {
            if matches!(p.kind(), Identifier | Quoted) && p.token(1).kind == Equals {
                follows_named = true;
                p.start(NamedArgument);
                p.bump();
                p.bump();
                p.value();
                return p.finish();
            }
            if follows_named && p.at_value() {
                p.error(p.token(0).range, "an argument after a named one needs a name too");
            }
            p.value();
        });
    }

    /// Starts at the opening bracket.
    pub(super) fn range_list(&mut self, closer: SyntaxKind) {
        let trailing_comma =
            if closer == RBracket { TrailingComma::Allowed } else { TrailingComma::Forbidden };
        self.start(RangeList);
        self.bump();
        self.separated(closer, trailing_comma, Self::range_piece);
        self.finish();
    }

    pub(super) fn range_piece(&mut self) {
        if !self.at_value() {
            return self.expected("a value or a range");
        }
        self.start(RangePiece);
        self.value();
        if self.eat(Ellipsis) || self.eat(Minus) {
            self.value();
        } else if self.at(Integer) && self.token_text().starts_with('-') {
            self.bump_leaf(Literal);
        }
        self.finish();
    }

    pub(super) fn at_type(&self) -> bool {
        matches!(
            self.kind(),
            BitKw | BitsKw | CodeKw | DagKw | IntKw | ListKw | StringKw | Identifier
        )
    }

    pub(super) fn ty(&mut self) {
        if !self.at_type() {
            return self.expected("a type");
        }
        if self.depth >= MAX_NESTING {
            return self.skip_too_deep_value();
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        self.start(Type);
        let kind = self.kind();
        self.bump();
        if kind == BitsKw && self.expect(LAngle) {
            if self.token_text().starts_with('-') || !self.eat(Integer) {
                self.expected("the number of bits");
                self.skip_until(|kind| kind == RAngle);
            }
            self.expect(RAngle);
        } else if kind == ListKw && !self.type_argument() {
            self.expected("`<` and the type of the elements");
        }
        self.finish();
        self.depth -= 1;
    }

    /// An optional `<type>`.
    fn type_argument(&mut self) -> bool {
        let found = self.eat(LAngle);
        if found {
            self.ty();
            self.expect(RAngle);
        }
        found
    }
}

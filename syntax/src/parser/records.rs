//! The parts of classes and defs: names, parameters, parents and bodies.

use super::Parser;
use super::recovery::TrailingComma;
use crate::SyntaxKind::*;
use crate::{ErrorKind, SyntaxError};

impl Parser<'_> {
    pub(super) fn record_name(&mut self) {
        if !matches!(self.kind(), Colon | Semicolon | LBrace) {
            if !self.at_value() {
                self.expected("a name or `:`");
            }
            self.name_value();
        }
    }

    pub(super) fn parameters(&mut self) {
        if !self.at(LAngle) {
            return;
        }
        self.start(ParameterList);
        self.bump();
        self.separated(RAngle, TrailingComma::Forbidden, |p| {
            if !p.at_type() {
                return p.expected("the type of a parameter");
            }
            p.start(Parameter);
            p.ty();
            p.name("the name of the parameter");
            if p.eat(Equals) {
                p.value();
            }
            p.finish();
        });
        self.finish();
    }

    pub(super) fn parents(&mut self) -> bool {
        if !self.at(Colon) {
            return false;
        }
        self.start(ParentList);
        self.bump();
        loop {
            if self.at(Identifier) {
                self.class_ref();
            } else {
                self.expected("the name of a class");
            }
            if !self.eat(Comma) {
                break;
            }
        }
        self.finish();
        true
    }

    /// A body in braces, or `;`. `owner` is the statement's first token.
    pub(super) fn record_body(&mut self, owner: usize) {
        if !self.at(LBrace) && !self.at(Semicolon) {
            if self.at_statement() {
                self.expected_after_previous("`;` or `{`");
            } else {
                let after_name = self.at(Identifier) && self.previous().kind == Identifier;
                self.expected(if after_name { "`:`, `,`, `;` or `{`" } else { "`;` or `{`" });
                self.skip_until(|kind| kind == LBrace);
            }
        }
        if self.eat(Semicolon) {
            return;
        }
        if !self.at(LBrace) {
            if !self.at_member_only() {
                return;
            }
            self.braces.assume_opener();
        }
        self.start(Body);
        self.eat(LBrace);
        let brace = self.open_brace(owner);
        // Where the members are not indented, indentation shows nothing.
        let trusts_layout = !(self.may_be_unclosed(brace) && self.at_member_only());
        loop {
            let at_statement = self.braces.lacks_closer() && self.at_let_statement()
                || self.at_statement_only() && (self.broken || self.braces.lacks_closer());
            if at_statement || trusts_layout && self.is_dedented_from(brace) || self.at(EndOfFile) {
                self.report_unclosed(brace);
                break;
            }
            if self.eat(RBrace) {
                break;
            }
            self.member();
        }
        self.finish();
        self.semicolon_after_brace();
    }

    fn at_member_only(&self) -> bool {
        self.at_field_declaration() || self.at(LetKw) && !self.at_let_statement()
    }

    /// A `;` here is an error but changes no meaning, so the statement does not count as broken.
    pub(super) fn semicolon_after_brace(&mut self) {
        if self.at(Semicolon) {
            if !self.broken && !self.follows_member_error() {
                let message = "no `;` follows a closing `}`; remove it";
                let range = self.token(0).range;
                self.errors.push(SyntaxError::new(ErrorKind::Grammar, range, message));
            }
            self.bump();
        }
    }

    /// Whether the last member has an error on this line, so that the `}` may belong to it.
    fn follows_member_error(&self) -> bool {
        self.follows_error && !self.previous().starts_line
    }

    fn member(&mut self) {
        let keyword = self.leading_keyword();
        let (kind, rest): (_, fn(&mut Self)) = match keyword {
            LetKw => (FieldLet, Self::field_let),
            DefvarKw => (Defvar, Self::defvar),
            AssertKw => (Assert, Self::assert),
            // Up to LLVM 17, a class may have that name.
            DumpKw if self.token(2).kind != Equals => (Dump, Self::dump),
            IncludeKw => (Unparsed, Self::inner_include),
            Identifier if matches!(self.token(1).kind, Equals | LBrace) => {
                return self.item(Unparsed, Self::invalid_member);
            }
            _ if self.at(FieldKw) || self.at_type() => {
                return self.item(FieldDeclaration, Self::field_declaration);
            }
            _ => return self.item(Unparsed, Self::invalid_member),
        };
        self.item(kind, |p| {
            p.bump_keyword(keyword);
            rest(p);
        });
    }

    fn field_declaration(&mut self) {
        self.eat(FieldKw);
        self.ty();
        self.name("the name of the field");
        if self.eat(Equals) {
            self.value();
        } else if !self.at(Semicolon) && !self.token(0).starts_line {
            self.unexpected("`=` or `;`");
        }
        self.semicolon();
    }

    fn field_let(&mut self) {
        self.assignment(false);
        self.semicolon();
    }

    /// What holds this `include` is broken until the file is spliced in.
    pub(super) fn inner_include(&mut self) {
        self.include();
        self.broken = true;
    }

    fn invalid_member(&mut self) {
        let (range, word) = (self.token(0).range, self.token_text());
        if self.at_statement_only() {
            let message = format!("`{word}` cannot stand inside the body of a record; move it out");
            self.report(ErrorKind::Misplaced, range, message);
        } else {
            self.broken = self.at_leftovers();
            match self.kind() {
                Identifier => {
                    self.error(range, format!("expected `let` or a type before `{word}`"))
                }
                Semicolon => self.error(range, "this `;` ends nothing; remove it"),
                _ => self.unexpected("`let`, a field or `}`"),
            }
        }
        self.skip_invalid(Self::at_next_item);
    }

    /// One item of a `let`. Only a `let` statement may put its bit range in angle brackets.
    pub(super) fn assignment(&mut self, in_statement: bool) {
        if !self.at(Identifier) {
            return self.name("the name of a field");
        }
        self.start(Assignment);
        if self.token(1).kind == Identifier {
            match self.token_text() {
                "append" => self.bump_as(AppendKw),
                "prepend" => self.bump_as(PrependKw),
                _ => {}
            }
        }
        self.bump();
        match self.kind() {
            LBrace => self.range_list(RBrace),
            LAngle if in_statement => self.range_list(RAngle),
            _ => {}
        }
        self.expect(Equals);
        self.value();
        self.finish();
    }
}

//! Statements.

use super::{MAX_NESTING, Parser};
use crate::ErrorKind;
use crate::SyntaxKind::{self, *};

/// What encloses a statement.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The keyword of the innermost `multiclass`, `foreach` or `if`.
    expansion: Option<SyntaxKind>,
    in_multiclass: bool,
    directly_in_multiclass: bool,
}

impl Context {
    pub fn inside(self, keyword: SyntaxKind) -> Context {
        let expands = matches!(keyword, MulticlassKw | ForeachKw | IfKw);
        Context {
            expansion: if expands { Some(keyword) } else { self.expansion },
            in_multiclass: self.in_multiclass || keyword == MulticlassKw,
            directly_in_multiclass: keyword == MulticlassKw,
        }
    }

    pub fn in_expansion(self) -> bool {
        self.expansion.is_some()
    }

    /// The enclosing keyword, if any, inside which a `keyword` statement is not allowed.
    pub fn forbidden_by(self, keyword: SyntaxKind) -> Option<SyntaxKind> {
        match keyword {
            ClassKw | MulticlassKw => self.expansion,
            DefsetKw if self.in_multiclass => Some(MulticlassKw),
            DeftypeKw if self.directly_in_multiclass => Some(MulticlassKw),
            _ => None,
        }
    }
}

impl Parser<'_> {
    pub(super) fn file(&mut self) {
        while !self.at(EndOfFile) {
            self.statement(Context::default());
        }
    }

    pub(super) fn statement(&mut self, context: Context) {
        if self.depth >= MAX_NESTING {
            return self.item(Unparsed, Self::skip_too_deep_statement);
        }
        let keyword = self.leading_keyword();
        let (kind, rest): (SyntaxKind, fn(&mut Self, Context)) = match keyword {
            // The `if` may be in that file.
            IncludeKw if self.token(2).kind == ElseKw => (Unparsed, |p, _| p.inner_include()),
            IncludeKw => (Include, |p, _| p.include()),
            ClassKw => (Class, |p, _| p.class()),
            DefKw => (Def, |p, _| p.def()),
            MulticlassKw => (Multiclass, Self::multiclass),
            DefmKw => (Defm, |p, _| p.defm()),
            DefsetKw => (Defset, Self::defset),
            DeftypeKw => (Deftype, |p, _| p.deftype()),
            DefvarKw => (Defvar, |p, _| p.defvar()),
            LetKw => (Let, Self::let_statement),
            ForeachKw => (Foreach, Self::foreach),
            IfKw => (If, Self::if_statement),
            AssertKw => (Assert, |p, _| p.assert()),
            DumpKw => (Dump, |p, _| p.dump()),
            _ => return self.item(Unparsed, Self::invalid_statement),
        };
        self.depth += 1;
        self.item(kind, |p| {
            if let Some(outer) = context.forbidden_by(keyword) {
                let outer = outer.spelling().unwrap_or_default();
                let message =
                    format!("`{}` cannot stand inside `{outer}`; move it out", p.token_text());
                p.report(ErrorKind::Misplaced, p.token(0).range, message);
            }
            p.bump_keyword(keyword);
            rest(p, context.inside(keyword));
        });
        self.depth -= 1;
    }

    fn skip_too_deep_statement(&mut self) {
        self.report_too_deep();
        self.is_truncated = true;
        while !self.at(EndOfFile) {
            self.bump();
        }
    }

    fn invalid_statement(&mut self) {
        self.broken = self.at_leftovers();
        let range = self.token(0).range;
        match self.kind() {
            // Its `{` was skipped after an earlier error.
            RBrace if !self.braces.has_extra_closer() && !self.errors.is_empty() => {
                self.broken = true
            }
            RBrace => self.error(range, "this `}` closes nothing"),
            Semicolon => self.error(range, "this `;` ends nothing; remove it"),
            ElseKw => self.error(range, "this `else` follows no `if`"),
            Hash => self.error(
                range.cover(self.token(1).range),
                "expected `#define`, `#ifdef`, `#ifndef`, `#else` or `#endif` at the start of a \
                 line, or `include` without `#`",
            ),
            _ if self.at_field_declaration() => {
                self.error(range, "a field can only be declared in the body of a `class` or `def`");
            }
            _ => self.unexpected("a statement such as `def`, `class` or `let`"),
        }
        if matches!(self.kind(), RBrace | Semicolon | Hash) {
            return self.bump();
        }
        self.skip_invalid(Self::at_statement_only);
    }

    pub(super) fn include(&mut self) {
        if !self.eat(Quoted) {
            self.expected("a path in double quotes");
            self.skip_until(|_| false);
        }
    }

    fn class(&mut self) {
        let owner = self.position - 1;
        self.name("the name of the class");
        self.parameters();
        self.parents();
        self.record_body(owner);
    }

    fn def(&mut self) {
        let owner = self.position - 1;
        self.record_name();
        self.parents();
        self.record_body(owner);
    }

    fn defm(&mut self) {
        self.record_name();
        if !self.parents() {
            self.expected("`:` and a multiclass");
        }
        if self.at(LBrace) {
            self.error(self.token(0).range, "a `defm` has no body; put `let … in` before it");
            return self.node(Error, |p| p.record_body(p.position));
        }
        self.semicolon();
    }

    fn multiclass(&mut self, context: Context) {
        let owner = self.position - 1;
        self.name("the name of the multiclass");
        self.parameters();
        if self.parents() && self.eat(Semicolon) {
            return;
        }
        if self.at(LBrace) && self.token(1).kind == RBrace {
            let range = self.token(0).range.cover(self.token(1).range);
            self.error(range, "the body of a multiclass needs at least one statement");
        }
        self.braced_block(owner, context);
    }

    fn defset(&mut self, context: Context) {
        let owner = self.position - 1;
        self.ty();
        self.name("the name of the set");
        self.expect(Equals);
        self.braced_block(owner, context);
    }

    fn deftype(&mut self) {
        self.name("the name of the type");
        self.expect(Equals);
        self.ty();
        self.semicolon();
    }

    pub(super) fn defvar(&mut self) {
        self.name("the name of the variable");
        self.expect(Equals);
        self.value();
        self.semicolon();
    }

    pub(super) fn assert(&mut self) {
        self.value();
        if !self.eat(Comma) {
            self.expected("`,` and a message");
        }
        self.value();
        self.semicolon();
    }

    pub(super) fn dump(&mut self) {
        self.value();
        self.semicolon();
    }

    fn let_statement(&mut self, context: Context) {
        let owner = self.position - 1;
        let is_leftover = self.at_leftovers();
        self.assignment(true);
        while self.eat(Comma) {
            self.assignment(true);
        }
        if self.at(Semicolon) {
            // After an error, this is a member of a body that was cut short.
            self.broken |= is_leftover;
            self.unexpected("`in` after a `let` outside the body of a record");
            return self.bump();
        }
        self.end_header(InKw);
        self.block(owner, context);
    }

    fn foreach(&mut self, context: Context) {
        let owner = self.position - 1;
        self.name("the name of the loop's variable");
        self.expect(Equals);
        if self.at(LBrace) {
            self.range_list(RBrace);
        } else {
            self.range_piece();
        }
        self.end_header(InKw);
        self.block(owner, context);
    }

    fn if_statement(&mut self, context: Context) {
        let owner = self.position - 1;
        self.value();
        self.end_header(ThenKw);
        self.block(owner, context);
        if self.eat(ElseKw) {
            self.block(owner, context);
        }
    }

    /// Statements in braces, or one without.
    fn block(&mut self, owner: usize, context: Context) {
        // Recovery in the header may have skipped the `{`.
        if self.at(LBrace) || self.broken && self.braces.lacks_opener() {
            self.braced_block(owner, context);
        } else if self.at(RBrace)
            || self.at(EndOfFile)
            || self.broken && (!self.at_statement() || self.has_no_body_yet(owner))
        {
            self.expected("a statement or `{`");
            self.empty_node(Block);
        } else if self.at(IncludeKw) && !self.broken {
            // The body is only the first statement of that file.
            self.node(Block, |p| {
                p.item(Unparsed, |p| {
                    p.bump();
                    p.inner_include();
                });
            });
        } else {
            self.node(Block, |p| p.statement(context));
        }
    }

    fn braced_block(&mut self, owner: usize, context: Context) {
        if !self.at(LBrace) {
            self.expected("`{`");
            self.skip_until(|kind| kind == LBrace);
        }
        if !self.at(LBrace) {
            if !self.braces.lacks_opener() {
                self.eat(Semicolon);
                return;
            }
            self.braces.assume_opener();
        }
        self.start(Block);
        self.eat(LBrace);
        let (brace, has_broken_header) = (self.open_brace(owner), self.broken);
        let may_be_unclosed = self.may_be_unclosed(brace);
        if may_be_unclosed && self.has_no_body_yet(owner) && self.is_likely_unclosed(brace) {
            self.report_unclosed(brace);
            return self.finish();
        }
        self.block_owner = Some(owner);
        loop {
            let is_misplaced = context.forbidden_by(self.kind()).is_some();
            let has_ended =
                self.is_dedented_from(brace) || is_misplaced && self.braces.lacks_closer();
            if has_ended || self.at(EndOfFile) {
                self.report_unclosed(brace);
                break;
            }
            if self.eat(RBrace) {
                break;
            }
            self.block_statement(context);
        }
        self.block_owner = brace.outer_owner;
        // If its `}` was meant for a block around it, a `let` has covered too much.
        let may_cover_too_much = self.broken || may_be_unclosed && self.braces.lacks_closer();
        if may_cover_too_much && self.lexed.tokens[owner].kind == LetKw {
            self.empty_node(Error);
            self.barriers += 1;
            self.broken = has_broken_header;
        }
        self.finish();
        self.semicolon_after_brace();
    }
}

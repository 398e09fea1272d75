//! Splits text into tokens, and runs the preprocessor on the way.

mod preprocessor;
mod relex;

use rowan::{TextRange, TextSize};

use self::preprocessor::Preprocessor;
pub(crate) use self::preprocessor::Regions;
pub(crate) use self::relex::relex;
use crate::SyntaxKind::{self, *};
use crate::error::quote;
use crate::{Directive, ErrorKind, SyntaxError, literal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub(crate) kind: SyntaxKind,
    pub(crate) range: TextRange,
    /// Nothing but blanks and comments precedes it on its line.
    pub(crate) starts_line: bool,
    /// Has an entry in [`Lexed::token_errors`].
    pub(crate) malformed: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Lexed {
    /// Without trivia, and ending in [`SyntaxKind::EndOfFile`].
    pub(crate) tokens: Vec<Token>,
    pub(crate) trivia: Vec<(SyntaxKind, TextRange)>,
    /// By token index. The parser reports them, unless they follow from an earlier error.
    pub(crate) token_errors: Vec<(usize, SyntaxError)>,
    pub(crate) trivia_errors: Vec<SyntaxError>,
    pub(crate) directives: Vec<Directive>,
    pub(crate) runaway_code: Vec<TextRange>,
    /// An unclosed comment or conditional has swallowed the end of the text.
    pub(crate) is_truncated: bool,
}

/// Each costs a search to the end of the text.
const MAX_UNCLOSED_COMMENTS: usize = 8;
const ENDLESS_COMMENT: &str = "this comment never ends; expected `*/`, one for each `/*` in it";

pub(crate) fn lex(text: &str, regions: Regions<'_>) -> Lexed {
    lex_with_unclosed(text, regions, None)
}

/// Takes the code literal at `unclosed_code` for one that has no `}]`.
pub(crate) fn lex_with_unclosed(
    text: &str,
    regions: Regions<'_>,
    unclosed_code: Option<TextSize>,
) -> Lexed {
    let mut lexer = Lexer::new(text, regions);
    lexer.unclosed_code = unclosed_code.map(usize::from);
    // Few large files have more.
    lexer.lexed.tokens.reserve(text.len() / 4);
    lexer.lexed.trivia.reserve(text.len() / 8);
    lexer.byte_order_mark();
    lexer.run_to(text.len());
    lexer.end_conditionals();
    lexer.at_line_start = true;
    lexer.push_token(EndOfFile, text.len());
    lexer.lexed
}

/// In all branches. Most files have their includes at the top, and the rest is not read.
pub(crate) fn directives_to_last_include(text: &str) -> Vec<Directive> {
    let mut lexer = Lexer::new(text, Regions::All);
    lexer.byte_order_mark();
    lexer.run_to(memchr::memmem::rfind(text.as_bytes(), b"include").map_or(0, |at| at + 1));
    while lexer.position < text.len()
        && lexer.lexed.tokens.last().is_some_and(|it| it.kind == IncludeKw)
    {
        lexer.run_to(lexer.position + 1);
    }
    lexer.lexed.directives
}

struct Lexer<'a> {
    text: &'a str,
    position: usize,
    at_line_start: bool,
    /// False once a search for `}]` has failed, so that later `[{`s do not repeat it.
    may_have_code_end: bool,
    unclosed_code: Option<usize>,
    unclosed_comments: usize,
    preprocessor: Preprocessor<'a>,
    lexed: Lexed,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, regions: Regions<'a>) -> Lexer<'a> {
        Lexer {
            text,
            position: 0,
            at_line_start: true,
            may_have_code_end: true,
            unclosed_code: None,
            unclosed_comments: 0,
            preprocessor: Preprocessor::new(regions),
            lexed: Lexed::default(),
        }
    }

    /// The last token may reach past `end`.
    fn run_to(&mut self, end: usize) {
        while self.position < end {
            self.step();
        }
    }

    fn byte_order_mark(&mut self) {
        if self.text.starts_with('\u{feff}') {
            self.position = '\u{feff}'.len_utf8();
            self.push_trivia(Whitespace, 0);
            let message = "this file starts with a byte-order mark, which TableGen refuses; \
                           save it as plain UTF-8";
            let error = SyntaxError::new(ErrorKind::Encoding, self.range_from(0), message);
            self.lexed.trivia_errors.push(error);
        }
    }

    fn step(&mut self) {
        let start = self.position;
        let kind = match (self.peek(0), self.peek(1)) {
            (b' ' | b'\t' | b'\n' | b'\r', _) => return self.whitespace(),
            (b'/', b'*') if self.unclosed_comments < MAX_UNCLOSED_COMMENTS => {
                if self.skip_closed_comment() {
                    return self.push_trivia(Comment, start);
                }
                self.unclosed_comment(start)
            }
            (b'/', b'/' | b'*') => return self.comment(),
            (b'#', _) if self.at_line_start && self.at_directive() => return self.directive(),
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => self.word(),
            (b'0'..=b'9', _) if self.at_word_with_digits() => self.word(),
            (b'0'..=b'9', _) | (b'-' | b'+', b'0'..=b'9') => self.number(),
            (b'"', _) => self.string(),
            (b'[', b'{') => self.code(),
            (b'$', _) => self.dollar_name(),
            (b'!', b'a'..=b'z' | b'A'..=b'Z') => {
                self.position += 1;
                self.skip_while(is_word_byte);
                BangName
            }
            (b'.', b'.') => self.ellipsis(),
            (byte, _) => match punctuation(byte) {
                Some(kind) => {
                    self.position += 1;
                    kind
                }
                None => self.stray(),
            },
        };
        if kind == Quoted
            && let Some(&Token { kind: IncludeKw, range, .. }) = self.lexed.tokens.last()
        {
            self.include(range, start);
        }
        self.push_token(kind, start);
    }

    fn whitespace(&mut self) {
        let start = self.position;
        loop {
            match self.peek(0) {
                b' ' | b'\t' => {}
                b'\n' | b'\r' => self.at_line_start = true,
                _ => break,
            }
            self.position += 1;
        }
        self.push_trivia(Whitespace, start);
    }

    fn comment(&mut self) {
        let start = self.position;
        if self.peek(1) == b'/' {
            self.skip_line();
        } else {
            self.skip_block_comment();
        }
        self.push_trivia(Comment, start);
    }

    fn skip_block_comment(&mut self) {
        let start = self.position;
        if !self.skip_closed_comment() {
            let error =
                SyntaxError::new(ErrorKind::Token, range(start, start + 2), ENDLESS_COMMENT);
            self.lexed.trivia_errors.push(error);
            self.lexed.is_truncated = true;
        }
    }

    /// The `/*` becomes a token. The parser skips the prose after it, and reads the code below.
    fn unclosed_comment(&mut self, start: usize) -> SyntaxKind {
        self.unclosed_comments += 1;
        self.position = start + 2;
        self.token_error(self.range_from(start), ENDLESS_COMMENT);
        Stray
    }

    /// Returns false at the end of the text.
    fn skip_closed_comment(&mut self) -> bool {
        let start = self.position;
        let mut depth = 0_usize;
        while self.position < self.text.len() {
            match (self.peek(0), self.peek(1)) {
                (b'/', b'*') => depth += 1,
                (b'*', b'/') => depth -= 1,
                _ => {
                    self.position += 1;
                    continue;
                }
            }
            self.position += 2;
            if depth == 0 {
                self.reject_nul(start);
                return true;
            }
        }
        false
    }

    fn word(&mut self) -> SyntaxKind {
        SyntaxKind::from_keyword(self.skip_while(is_word_byte)).unwrap_or(Identifier)
    }

    /// `8bit` and `0xg` are names. Any digits followed by `x` and a hex digit, or by `b` and a
    /// binary digit, start a number.
    fn at_word_with_digits(&self) -> bool {
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        match (self.peek(digits), self.peek(digits + 1)) {
            (b'b', b'0' | b'1') => false,
            (b'x', next) if next.is_ascii_hexdigit() => false,
            (next, _) => is_word_byte(next),
        }
    }

    fn number(&mut self) -> SyntaxKind {
        let start = self.position;
        let (kind, fits) = if self.rest().starts_with("0b") {
            self.position += 2;
            let digits = self.skip_while(|byte| matches!(byte, b'0' | b'1'));
            (Binary, digits.trim_start_matches('0').len() <= 64)
        } else {
            if self.rest().starts_with("0x") {
                self.position += 2;
                self.skip_while(|byte| byte.is_ascii_hexdigit());
            } else {
                self.position += 1;
                self.skip_while(|byte| byte.is_ascii_digit());
            }
            (Integer, literal::integer(self.text_from(start)).is_some())
        };
        if !fits {
            let message = format!("{} does not fit in 64 bits", quote(self.text_from(start)));
            self.token_error(self.range_from(start), message);
        }
        kind
    }

    fn string(&mut self) -> SyntaxKind {
        let start = self.position;
        let mut bad_escape = None;
        self.position += 1;
        loop {
            self.skip_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n' | b'\r'));
            if self.peek(0) != b'\\' {
                break;
            }
            let backslash = self.position;
            self.position += 1;
            if let Some(escaped) = self.rest().chars().next().filter(|c| !matches!(c, '\n' | '\r'))
            {
                self.position += escaped.len_utf8();
                if literal::escape(escaped).is_none() {
                    bad_escape.get_or_insert(self.range_from(backslash));
                }
            }
        }
        if self.peek(0) != b'"' {
            let message = "this string does not end on its line; expected a closing `\"`";
            self.token_error(self.range_from(start), message);
            return Quoted;
        }
        self.position += 1;
        if let Some(range) = bad_escape {
            let escape = quote(&self.text[range]);
            let known = r#"`\\`, `\"`, `\'`, `\t` or `\n`"#;
            self.token_error(range, format!("unknown escape {escape}; expected {known}"));
        }
        Quoted
    }

    fn code(&mut self) -> SyntaxKind {
        let start = self.position;
        self.position += 2;
        let is_unclosed = self.unclosed_code == Some(start);
        if self.may_have_code_end
            && !is_unclosed
            && let Some(length) = code_length(self.rest())
        {
            self.position += length + 2;
            self.reject_nul(start);
            if runs_into_another(&self.text[..start + 2], self.text_from(start + 2)) {
                self.lexed.runaway_code.push(self.range_from(start));
            }
            return Code;
        }
        self.may_have_code_end &= is_unclosed;
        let message = "this code literal never ends; expected `}]`, with no space between the two";
        self.token_error(self.range_from(start), message);
        // What follows is probably C++, up to the next line that can only be TableGen.
        let resumes = ["def ", "defm ", "defvar ", "class ", "multiclass ", "let ", "include "];
        loop {
            self.skip_while(|byte| byte != b'\n');
            let Some(next_line) = self.rest().strip_prefix('\n') else { return Code };
            if resumes.iter().any(|word| next_line.starts_with(word)) {
                return Code;
            }
            self.position += 1;
        }
    }

    /// Only a string and a line comment may hold a NUL.
    fn reject_nul(&mut self, start: usize) {
        if let Some(offset) = self.text_from(start).find('\0') {
            let (nul, message) = (start + offset, "this is a NUL byte, which TableGen refuses");
            let error = SyntaxError::new(ErrorKind::Encoding, range(nul, nul + 1), message);
            self.lexed.trivia_errors.push(error);
        }
    }

    fn dollar_name(&mut self) -> SyntaxKind {
        let start = self.position;
        self.position += 1;
        if self.skip_while(is_word_byte).bytes().next().is_none_or(|byte| byte.is_ascii_digit()) {
            self.token_error(self.range_from(start), "expected a letter or `_` after `$`");
        }
        DollarName
    }

    fn ellipsis(&mut self) -> SyntaxKind {
        let start = self.position;
        if self.skip_while(|byte| byte == b'.').len() != 3 {
            self.token_error(self.range_from(start), "a range is written with three dots, `...`");
        }
        Ellipsis
    }

    fn stray(&mut self) -> SyntaxKind {
        let start = self.position;
        let character = self.rest().chars().next().unwrap_or_default();
        self.position += character.len_utf8();
        let message = match character {
            '!' => "expected the name of an operator directly after `!`".to_owned(),
            '\'' => "stray `'`; a string is written in double quotes".to_owned(),
            '`' => "stray backtick".to_owned(),
            '\u{a0}' => "this is a no-break space; expected a plain one".to_owned(),
            '\u{c}' => "this is a form feed, which TableGen refuses; remove it".to_owned(),
            '\u{fffd}' => "this byte is not UTF-8; expected ASCII outside comments".to_owned(),
            _ if character.is_ascii_graphic() => format!("stray `{character}`"),
            _ => format!(
                "the character U+{:04X} can only stand in a string or a comment",
                u32::from(character)
            ),
        };
        self.token_error(self.range_from(start), message);
        Stray
    }

    fn token_error(&mut self, range: TextRange, message: impl Into<String>) {
        let error = SyntaxError::new(ErrorKind::Token, range, message);
        self.lexed.token_errors.push((self.lexed.tokens.len(), error));
    }

    fn push_token(&mut self, kind: SyntaxKind, start: usize) {
        self.lexed.tokens.push(Token {
            kind,
            range: self.range_from(start),
            starts_line: self.at_line_start,
            malformed: self.token_is_malformed(),
        });
        self.at_line_start = false;
    }

    fn token_is_malformed(&self) -> bool {
        self.lexed.token_errors.last().is_some_and(|&(index, _)| index == self.lexed.tokens.len())
    }

    fn push_trivia(&mut self, kind: SyntaxKind, start: usize) {
        if start < self.position {
            self.lexed.trivia.push((kind, self.range_from(start)));
        }
    }

    /// Zero past the end.
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.position + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// `accepts` must treat all bytes beyond ASCII alike.
    #[inline(always)]
    fn skip_while(&mut self, accepts: impl Fn(u8) -> bool) -> &'a str {
        let start = self.position;
        let rest = &self.text.as_bytes()[start..];
        self.position += rest.iter().position(|&byte| !accepts(byte)).unwrap_or(rest.len());
        self.text_from(start)
    }

    fn skip_line(&mut self) {
        let rest = self.rest().as_bytes();
        self.position += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    fn text_from(&self, start: usize) -> &'a str {
        &self.text[start..self.position]
    }

    fn range_from(&self, start: usize) -> TextRange {
        range(start, self.position)
    }
}

fn range(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}

/// Up to its `}]`.
fn code_length(rest: &str) -> Option<usize> {
    let mut brackets = memchr::memchr_iter(b']', rest.as_bytes());
    brackets.find(|&at| rest[..at].ends_with('}')).map(|at| at - 1)
}

/// Whether a code literal ends in a later statement that opens one of its own. An example in a
/// description may do so too, but is indented further than the line that the literal starts on.
fn runs_into_another(before: &str, code: &str) -> bool {
    let mut brackets = memchr::memchr_iter(b'[', code.as_bytes());
    let Some(inner) = brackets.find(|&at| code[at + 1..].starts_with('{')) else { return false };
    let code = &code[..inner];
    let keywords = ["def ", "defm ", "defvar ", "class ", "multiclass ", "let ", "code "];
    let starts_statement =
        |line: &&str| keywords.iter().any(|it| line.trim_start().starts_with(it));
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let least = code.lines().skip(1).filter(starts_statement).map(indentation).min();
    least.is_some_and(|it| it <= before.lines().next_back().map_or(0, indentation))
}

fn is_word_byte(byte: u8) -> bool {
    // A table spares the branches, which words of mixed case defeat.
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

fn punctuation(byte: u8) -> Option<SyntaxKind> {
    Some(match byte {
        b'(' => LParen,
        b')' => RParen,
        b'[' => LBracket,
        b']' => RBracket,
        b'{' => LBrace,
        b'}' => RBrace,
        b'<' => LAngle,
        b'>' => RAngle,
        b':' => Colon,
        b';' => Semicolon,
        b',' => Comma,
        b'.' => Dot,
        b'=' => Equals,
        b'?' => Question,
        b'#' => Hash,
        b'-' => Minus,
        b'+' => Plus,
        _ => return None,
    })
}

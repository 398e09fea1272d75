//! Splits C++ into tokens. Any text will do: a literal that is not closed ends with its line.

use line_index::{TextRange, TextSize};
use memchr::{memchr, memchr3, memmem};

/// The standard's limit.
const MAX_RAW_DELIMITER: usize = 16;

/// Without whitespace and comments. Every branch of an `#if` is read.
pub fn tokenize(text: &str) -> impl Iterator<Item = Token> {
    let position = text.len() - text.trim_start_matches('\u{feff}').len();
    Lexer { bytes: text.as_bytes(), position, is_at_line_start: true, is_in_directive: false }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub range: TextRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Keywords too. `$` is a letter, so that a placeholder such as `$_self` is no name of C++.
    Identifier,
    Number,
    /// With its prefix and quotes.
    String,
    Char,
    /// One character, or one of `::`, `->`, `##`, `&&`, `||`, `==`, `!=`, `<=` and `>=`.
    Punct,
    /// `#` and the word after it.
    Directive,
    /// Empty, where the last line of a directive ends.
    DirectiveEnd,
}

impl Token {
    /// `define`, for a directive such as `#  define`.
    pub(crate) fn directive_name(self, text: &str) -> &str {
        text[self.range].trim_start_matches(['#', ' ', '\t'])
    }
}

/// The runs of letters and digits in a literal, with their offsets. An escape separates them.
pub(crate) fn words_in_literal(literal: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = literal.as_bytes();
    let mut end = memchr(b'"', bytes).unwrap_or(0);
    std::iter::from_fn(move || {
        while !is_word_byte(*bytes.get(end)?) || bytes[end] == b'$' {
            let is_escape = bytes[end] == b'\\' && bytes.get(end + 1).is_some_and(u8::is_ascii);
            end += 1 + usize::from(is_escape);
        }
        let start = end;
        end += bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        Some((start, &literal[start..end]))
    })
}

/// By convention, which is all that tells of a macro from another file.
pub(crate) fn looks_like_macro(name: &str) -> bool {
    name.len() > 2
        && name.starts_with(|it: char| it.is_ascii_uppercase() || it == '_')
        && !name.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

struct Lexer<'a> {
    bytes: &'a [u8],
    position: usize,
    is_at_line_start: bool,
    is_in_directive: bool,
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        self.skip_trivia();
        let start = self.position;
        let kind = match self.peek(0) {
            None | Some(b'\n') if self.is_in_directive => {
                self.is_in_directive = false;
                TokenKind::DirectiveEnd
            }
            None => return None,
            Some(b'0'..=b'9') => self.number(),
            Some(byte) if is_word_byte(byte) => self.word(),
            Some(quote @ (b'"' | b'\'')) => self.quoted(quote),
            Some(b'#') if self.is_at_line_start => self.directive(),
            Some(byte) => self.punct(byte),
        };
        self.is_at_line_start = false;
        let offset = |position| TextSize::new(position as u32);
        Some(Token { kind, range: TextRange::new(offset(start), offset(self.position)) })
    }
}

impl Lexer<'_> {
    fn peek(&self, ahead: usize) -> Option<u8> {
        self.bytes.get(self.position + ahead).copied()
    }

    fn rest(&self) -> &[u8] {
        &self.bytes[self.position..]
    }

    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) {
        self.position += self.rest().iter().take_while(|&&byte| is_skipped(byte)).count();
    }

    fn skip_past(&mut self, end: &[u8]) {
        let found = memmem::find(self.rest(), end);
        self.position = found.map_or(self.bytes.len(), |at| self.position + at + end.len());
    }

    /// Stops at the line break that ends a directive.
    #[inline]
    fn skip_trivia(&mut self) {
        loop {
            match *self.rest() {
                [b' ' | b'\t' | b'\r' | 0x0b | 0x0c, ..] => self.position += 1,
                [b'\n', ..] if !self.is_in_directive => {
                    self.is_at_line_start = true;
                    self.position += 1;
                }
                [b'\\', b'\n', ..] => self.position += 2,
                [b'\\', b'\r', b'\n', ..] => self.position += 3,
                [b'/', b'/', ..] => self.skip_line(),
                [b'/', b'*', ..] => {
                    self.position += 2;
                    self.skip_past(b"*/");
                }
                _ => return,
            }
        }
    }

    /// A backslash at its end continues the line.
    fn skip_line(&mut self) {
        while let Some(len) = memchr(b'\n', self.rest()) {
            let is_continued = matches!(self.rest()[..len], [.., b'\\'] | [.., b'\\', b'\r']);
            self.position += len + usize::from(is_continued);
            if !is_continued {
                return;
            }
        }
        self.position = self.bytes.len();
    }

    fn number(&mut self) -> TokenKind {
        loop {
            self.skip_while(|byte| is_word_byte(byte) || byte == b'.');
            match *self.rest() {
                // A separator of digits.
                [b'\'', next, ..] if next.is_ascii_alphanumeric() => self.position += 1,
                _ => return TokenKind::Number,
            }
        }
    }

    #[inline]
    fn word(&mut self) -> TokenKind {
        let start = self.position;
        self.skip_while(is_word_byte);
        let Some(quote @ (b'"' | b'\'')) = self.peek(0) else { return TokenKind::Identifier };
        match &self.bytes[start..self.position] {
            b"R" | b"LR" | b"uR" | b"UR" | b"u8R" if quote == b'"' => self.raw_string(),
            b"L" | b"u" | b"U" | b"u8" => self.quoted(quote),
            _ => TokenKind::Identifier,
        }
    }

    fn raw_string(&mut self) -> TokenKind {
        let mut head = self.rest().iter().take(MAX_RAW_DELIMITER + 2);
        let Some(open) = head.position(|&byte| byte == b'(') else { return self.quoted(b'"') };
        let end = [b")", &self.rest()[1..open], b"\""].concat();
        self.position += open;
        self.skip_past(&end);
        TokenKind::String
    }

    fn quoted(&mut self, quote: u8) -> TokenKind {
        self.position += 1;
        loop {
            self.position += memchr3(quote, b'\\', b'\n', self.rest()).unwrap_or(self.rest().len());
            match *self.rest() {
                [b'\\', b'\r', b'\n', ..] => self.position += 3,
                [b'\\', _, ..] => self.position += 2,
                [] | [b'\n', ..] => break,
                _ => {
                    self.position += 1;
                    break;
                }
            }
        }
        if quote == b'"' { TokenKind::String } else { TokenKind::Char }
    }

    fn directive(&mut self) -> TokenKind {
        self.position += 1;
        self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
        self.skip_while(is_word_byte);
        self.is_in_directive = true;
        TokenKind::Directive
    }

    fn punct(&mut self, first: u8) -> TokenKind {
        let is_pair = match self.peek(1) {
            Some(second @ (b':' | b'#' | b'&' | b'|')) => first == second,
            Some(b'>') => first == b'-',
            Some(b'=') => matches!(first, b'=' | b'!' | b'<' | b'>'),
            _ => false,
        };
        self.position += 1 + usize::from(is_pair);
        TokenKind::Punct
    }
}

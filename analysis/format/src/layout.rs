//! The new width of each gap, and the text that results.

use std::iter;

use syntax::SyntaxKind::EndOfFile;

use crate::source::{Source, TokenId, advance, split_lines};

const MAX_BLANK_LINES: usize = 2;
/// No line moves further right. Else the text could grow with the square of its nesting.
const MAX_INDENT: u32 = 200;

pub(crate) struct Layout<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) width: u32,
    /// Before each token. At the start of a line, that is its indentation.
    pub(crate) spaces: Vec<u32>,
    /// Of each token on the lines that have been placed.
    pub(crate) columns: Vec<u32>,
    /// The tokens that start a line from now on, in order.
    pub(crate) new_lines: Vec<TokenId>,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(source: &'a Source<'a>, width: u32, spaces: Vec<u32>) -> Layout<'a> {
        let columns = source.tokens.iter().map(|it| it.column).collect();
        Layout { source, width, spaces, columns, new_lines: Vec::new() }
    }

    /// Indents a line, unless it is pinned.
    pub(crate) fn place(&mut self, line: usize, indent: u32) {
        let tokens = self.source.lines[line].clone();
        let first = &self.source.tokens[tokens.start];
        self.spaces[tokens.start] = match first.is_pinned {
            true => first.column,
            false => indent.min(MAX_INDENT.max(first.column)),
        };
        let mut column = 0;
        for token in tokens {
            self.columns[token] = column + self.spaces[token];
            column = self.end(token);
        }
    }

    /// The new column after a token.
    pub(crate) fn end(&self, id: TokenId) -> u32 {
        let token = &self.source.tokens[id];
        if token.is_multiline { token.end } else { self.columns[id] + token.end - token.column }
    }

    /// Where `column` ends up if it moves along with a token.
    pub(crate) fn moved_with(&self, token: TokenId, column: u32) -> u32 {
        (column + self.columns[token]).saturating_sub(self.source.tokens[token].column)
    }

    /// The length of a line's code, without its indentation, up to any break within a token.
    pub(crate) fn length(&self, line: usize) -> u32 {
        let mut length = 0;
        for id in self.source.code(line) {
            let token = &self.source.tokens[id];
            length += if token.starts_line { 0 } else { self.spaces[id] };
            if token.is_multiline {
                let (first, _) = split_lines(self.source.token_text(id)).next().unwrap_or_default();
                return advance(length, first);
            }
            length += token.end - token.column;
        }
        length
    }

    pub(crate) fn print(&self) -> String {
        let source = self.source;
        let mut text = String::with_capacity(source.text.len());
        text += source.byte_order_mark();
        // A new line ends as the last one did.
        let first_end = split_lines(source.text).next().map(|it| it.1).filter(|it| !it.is_empty());
        let mut line_end = first_end.unwrap_or("\n");
        let mut new_lines = self.new_lines.iter().peekable();
        for (id, token) in source.tokens.iter().enumerate() {
            let gap = &source.text[source.gap(id)];
            if token.is_verbatim {
                text += gap;
                text += source.token_text(id);
                continue;
            }
            let most = match token.kind {
                _ if id == 0 => 0,
                EndOfFile => 1,
                _ => MAX_BLANK_LINES + 1,
            };
            let before = text.len();
            for end in split_lines(gap).map(|it| it.1).filter(|it| !it.is_empty()).take(most) {
                text += end;
                line_end = end;
            }
            if token.is_pinned {
                text += gap.rsplit(['\n', '\r']).next().unwrap_or_default();
            } else {
                let lacks_last_end = token.kind == EndOfFile && id > 0 && text.len() == before;
                if new_lines.next_if_eq(&&id).is_some() || lacks_last_end {
                    text += line_end;
                }
                text.extend(iter::repeat_n(' ', self.spaces[id] as usize));
            }
            text += source.token_text(id);
        }
        text
    }
}

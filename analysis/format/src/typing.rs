//! Indents one line of a text that is still being typed.

use syntax::SyntaxKind::*;
use syntax::TextSize;

use crate::edits::Edit;
use crate::layout::Layout;
use crate::source::{Source, Token};
use crate::{indent, spacing};

/// Indents the line of the cursor, even if it is empty or its statement is unfinished.
///
/// Only the text above decides. A word stands for what the line will hold, and all open brackets
/// are closed after it.
pub fn indent_line(text: &str, cursor: TextSize, width: u32) -> Option<Edit> {
    let above = &text[..=text[..cursor.into()].rfind(['\n', '\r'])?];
    let (start, rest) = (TextSize::of(above), &text[above.len()..]);
    let content = rest.trim_start_matches([' ', '\t']);
    let blanks = &rest[..rest.len() - content.len()];
    let whole = Source::read(text);
    let next = whole.tokens.partition_point(|it| it.range.start() < start);
    let is_in_token = whole.gap(next).start() > start;
    if is_in_token || whole.is_switched_off(start) || content.starts_with('#') {
        return None;
    }
    let first = &whole.tokens[next];
    // Between a comma and a bracket that the editor has closed, one more item will come.
    let follows_comma = whole.previous_code(next).is_some_and(|it| whole.tokens[it].kind == Comma);
    let awaits_item = follows_comma && cursor <= first.range.start();
    let decides = is_closer(first) && !awaits_item || matches!(first.kind, Colon | LBrace | ElseKw);
    let own = Some(next).filter(|_| decides && first.range.start() == start + TextSize::of(blanks));
    let word = own.map_or("x", |it| whole.token_text(it));
    let closers = closers(&whole.tokens[..own.map_or(next, |it| it + 1)]);
    let completed = format!("{above}{word}{closers};");

    let mut source = Source::read(&completed);
    for token in &mut source.tokens {
        token.is_pinned = token.range.start() != start;
    }
    let id = source.tokens.iter().position(|it| !it.is_pinned)?;
    let mut layout = Layout::new(&source, width, spacing::spaces(&source));
    indent::indent_afresh(&mut layout);
    Edit::minimal(start, blanks, &" ".repeat(layout.columns[id] as usize))
}

fn is_closer(token: &Token) -> bool {
    matches!(token.kind, RParen | RBracket | RBrace | RAngle)
}

/// For the brackets that are open after these tokens.
fn closers(tokens: &[Token]) -> String {
    let mut open = Vec::new();
    for token in tokens {
        match token.kind {
            LParen => open.push(')'),
            LBracket => open.push(']'),
            LBrace => open.push('}'),
            LAngle => open.push('>'),
            // An earlier statement may lack a closer.
            Semicolon => while open.pop_if(|it| *it != '}').is_some() {},
            _ if is_closer(token) => _ = open.pop(),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}

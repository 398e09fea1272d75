//! Finds the columns that were aligned on purpose.

use syntax::SyntaxKind::{self, *};

use crate::source::{GroupKind, Source, Token, TokenId};

/// How many lines apart two cells of a column may be. Long records stand between two names.
const MAX_DISTANCE: usize = 10;
const MAX_DISTANCE_OF_NAMES: usize = 30;

/// A row of a table keeps its spaces up to its last aligned cell, since any change would move that.
pub(crate) fn restore_columns(source: &Source<'_>, spaces: &mut [u32]) {
    let mut kept_until = Vec::from_iter(source.lines.iter().map(|line| line.start));
    for (id, &usual) in spaces.iter().enumerate() {
        for cell in column_of(source, id, usual) {
            let line = source.tokens[cell].line;
            // Among aligned values, the last ones should look like the others.
            let is_value = source.tokens[cell - 1].kind == Comma;
            let last = if is_value { source.lines[line].end - 1 } else { cell };
            kept_until[line] = kept_until[line].max(last);
        }
    }
    for (line, last) in source.lines.iter().zip(kept_until) {
        let tokens = &source.tokens[line.clone()];
        // A row with no space after any comma lacks them, and has not just filled its cells.
        let spaces_values = tokens.windows(2).any(|it| it[0].kind == Comma && it[1].space > 0);
        for (token, space) in tokens.iter().zip(&mut spaces[line.start..=last]).skip(1) {
            *space = if spaces_values { token.space } else { token.space.max(*space) };
        }
    }
}

/// The cells that a token is aligned with, and itself, if that explains an unusual space before it.
fn column_of(source: &Source<'_>, id: TokenId, usual: u32) -> Vec<TokenId> {
    let token = &source.tokens[id];
    let is_operand_name = token.parent == NamedDagArgument && token.space == 1;
    let follows_keyword = id > 0 && matches!(source.tokens[id - 1].kind, LetKw | ClassKw);
    let is_padded = token.space > usual && !is_operand_name && !follows_keyword;
    // As the `10` in `1, 9,10`.
    let fills_cell = token.space < usual && token.kind == Integer;
    if token.starts_line || !is_padded && !fills_cell {
        return Vec::new();
    }
    let mut cells = Vec::from_iter(neighbours(source, id));
    let has_other_space = cells.iter().any(|&it| source.tokens[it].space != token.space);
    // Two rows that are padded alike may just have the same stray space.
    let is_repeated = is_padded && cells.len() >= if token.kind == Colon { 1 } else { 2 };
    cells.push(id);
    if has_other_space || is_repeated { cells } else { Vec::new() }
}

/// The like tokens on the lines nearby that start or end where this one does.
fn neighbours<'a>(source: &'a Source<'_>, id: TokenId) -> impl Iterator<Item = TokenId> + 'a {
    let token = &source.tokens[id];
    let reach = if token.kind == Colon { MAX_DISTANCE_OF_NAMES } else { MAX_DISTANCE };
    let nearby = token.line.saturating_sub(reach)..source.lines.len().min(token.line + reach + 1);
    let indent = |token: TokenId| source.tokens[source.line_start(token)].column;
    nearby.filter(move |&line| line != token.line).filter_map(move |line| {
        let line = source.lines[line].clone();
        let tokens = &source.tokens[line.clone()];
        let find = |column: u32, edge: fn(&Token) -> u32| {
            let found = line.start + tokens.binary_search_by_key(&column, edge).ok()?;
            (found != line.start && Cell::of(source, found) == Cell::of(source, id))
                .then_some(found)
        };
        // A row that is indented wrongly is aligned once that is mended.
        let shifted = (token.column + indent(line.start)).saturating_sub(indent(id));
        (find(token.column, |it| it.column))
            .or_else(|| find(token.end, |it| it.end))
            .or_else(|| find(shifted, |it| it.column))
    })
}

/// What tokens must share to be in one column.
#[derive(PartialEq, Eq)]
enum Cell {
    Mark(SyntaxKind, GroupKind),
    /// With the mark before it, if any.
    Word(Option<SyntaxKind>, GroupKind),
}

impl Cell {
    fn of(source: &Source<'_>, id: TokenId) -> Cell {
        let (before, token) = (source.tokens[id - 1].kind, &source.tokens[id]);
        let group = match source.groups[token.group].kind {
            // A table may go on in a `let`.
            kind if kind.holds_statements() => GroupKind::Block(File),
            kind => kind,
        };
        match token.kind {
            Colon | Equals | Comma | Semicolon | Hash | Dot | InKw | LAngle | LBrace | RAngle
            | RBrace | RBracket | RParen => Cell::Mark(token.kind, group),
            LParen if token.parent == Operation => Cell::Mark(LParen, group),
            _ if matches!(before, Colon | Equals | Comma | LAngle | LParen | LBracket) => {
                Cell::Word(Some(before), group)
            }
            _ if matches!(before, DefKw | DefmKw) => Cell::Word(Some(DefKw), group),
            _ => Cell::Word(None, group),
        }
    }
}

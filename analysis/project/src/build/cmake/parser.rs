//! CMake's syntax: commands with arguments, and the blocks that some of them enclose.
//!
//! Tree-sitter's grammar is too slow here: one LLVM target needs half a megabyte of modules.

use smol_str::{SmolStr, StrExt};
use syntax::{TextRange, TextSize};
use winnow::combinator::{alt, delimited, opt, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, take_till, take_until, take_while};

use crate::db::{Db, File};

const MAX_NESTING: usize = 100;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Script {
    /// Those before the error, if there is one.
    pub(super) statements: Vec<Statement>,
    pub(super) error: Option<(TextRange, String)>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Statement {
    Call(Call),
    /// A loop, a definition or a scope has one block, and an `if` has one for each arm.
    Blocks(Vec<Block>),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Block {
    pub(super) head: Call,
    pub(super) body: Vec<Statement>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Call {
    /// In lower case.
    pub(super) name: SmolStr,
    /// Of the name.
    pub(super) range: TextRange,
    pub(super) arguments: Vec<Argument>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Argument {
    pub(super) text: SmolStr,
    pub(super) quoting: Quoting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quoting {
    None,
    Quotes,
    Brackets,
}

#[salsa::tracked]
pub(super) fn script(db: &dyn Db, file: File) -> Script {
    parse(file.text(db))
}

pub(super) fn parse(text: &str) -> Script {
    let mut tree = Tree::default();
    let error = tree.read(text).err().or_else(|| {
        let head = &tree.open.last()?.first()?.head;
        Some((head.range, format!("`{0}` has no `end{0}`", head.name)))
    });
    while !tree.open.is_empty() {
        tree.close();
    }
    Script { statements: tree.statements, error }
}

/// Calls `visit` on each command in `statements`, at any depth.
pub(super) fn for_each_call<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Call)) {
    for statement in statements {
        match statement {
            Statement::Call(call) => visit(call),
            Statement::Blocks(blocks) => {
                blocks.iter().for_each(|block| for_each_call(&block.body, visit));
            }
        }
    }
}

#[derive(Default)]
struct Tree {
    statements: Vec<Statement>,
    open: Vec<Vec<Block>>,
}

impl Tree {
    fn read(&mut self, text: &str) -> Result<(), (TextRange, String)> {
        let input = &mut text.trim_start_matches('\u{feff}');
        loop {
            _ = trivia(input);
            let Some(first) = input.chars().next() else { return Ok(()) };
            let start = TextSize::of(text) - TextSize::of(*input);
            let name = identifier(input).map_err(|_| {
                (TextRange::at(start, TextSize::of(first)), "expected a command".to_owned())
            })?;
            let range = TextRange::at(start, TextSize::of(name));
            let arguments = arguments(input)
                .map_err(|_| (range, format!("`{name}` lacks a parenthesis or a quote")))?;
            let call = Call { name: name.to_ascii_lowercase_smolstr(), range, arguments };
            self.add(call).map_err(|message| (range, message))?;
        }
    }

    fn add(&mut self, head: Call) -> Result<(), String> {
        let opener = match head.name.as_str() {
            "if" | "foreach" | "while" | "function" | "macro" | "block" => {
                if self.open.len() == MAX_NESTING {
                    return Err(format!("blocks are nested more than {MAX_NESTING} deep"));
                }
                self.open.push(vec![Block { head, body: Vec::new() }]);
                return Ok(());
            }
            "else" | "elseif" => "if",
            "endif" | "endforeach" | "endwhile" | "endfunction" | "endmacro" | "endblock" => {
                &head.name["end".len()..]
            }
            _ => {
                self.push(Statement::Call(head));
                return Ok(());
            }
        };
        match self.open.last_mut().filter(|blocks| blocks[0].head.name == opener) {
            None => return Err(format!("`{}` has no `{opener}`", head.name)),
            Some(_) if head.name.starts_with("end") => self.close(),
            Some(arms) => arms.push(Block { head, body: Vec::new() }),
        }
        Ok(())
    }

    fn close(&mut self) {
        if let Some(blocks) = self.open.pop() {
            self.push(Statement::Blocks(blocks));
        }
    }

    fn push(&mut self, statement: Statement) {
        let block = self.open.last_mut().and_then(|blocks| blocks.last_mut());
        block.map_or(&mut self.statements, |block| &mut block.body).push(statement);
    }
}

type Parsed<T> = Result<T, EmptyError>;

fn identifier<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    take_while(1.., |it: char| it.is_ascii_alphanumeric() || it == '_').parse_next(input)
}

/// Inner parentheses are arguments of their own.
fn arguments(input: &mut &str) -> Parsed<Vec<Argument>> {
    (trivia, '(').parse_next(input)?;
    let (mut arguments, mut depth) = (Vec::new(), 0);
    loop {
        trivia(input)?;
        let (text, quoting) = match input.as_bytes().first() {
            Some(b')') if depth == 0 => return ')'.parse_next(input).map(|_| arguments),
            Some(&parenthesis @ (b'(' | b')')) => {
                depth += if parenthesis == b'(' { 1 } else { -1 };
                (any.take().parse_next(input)?, Quoting::None)
            }
            Some(b'"') => (quoted(input)?, Quoting::Quotes),
            _ => match opt(bracketed).parse_next(input)? {
                Some(text) => (text, Quoting::Brackets),
                None => (unquoted(input)?, Quoting::None),
            },
        };
        arguments.push(Argument { text: text.into(), quoting });
    }
}

fn trivia(input: &mut &str) -> Parsed<()> {
    let comment = preceded('#', alt((bracketed, take_till(0.., '\n'))));
    let space = take_while(1.., |it: char| it.is_ascii_whitespace());
    repeat(0.., alt((space, comment))).parse_next(input)
}

fn bracketed<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let end = format!("]{}]", delimited('[', take_while(0.., '='), '[').parse_next(input)?);
    // One that is never closed takes the rest, so that no later one searches it again.
    let closed = terminated(take_until(0.., end.as_str()), end.as_str());
    alt((closed, winnow::token::rest)).parse_next(input)
}

fn quoted<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let part = alt((take_till(1.., ['"', '\\']), escape));
    delimited('"', repeat::<_, _, (), _, _>(0.., part).take(), '"').parse_next(input)
}

/// It can hold quotes, as in `-DNAME="a b"`.
fn unquoted<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let is_special = |it| matches!(it, ' ' | '\t' | '\r' | '\n' | '(' | ')' | '#' | '"' | '\\');
    let part = alt((take_till(1.., is_special), escape, quoted));
    repeat::<_, _, (), _, _>(1.., part).take().parse_next(input)
}

fn escape<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    ('\\', any).take().parse_next(input)
}

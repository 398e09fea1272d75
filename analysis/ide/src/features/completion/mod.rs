//! The text nearby is parsed again with a word at the cursor, so that even an empty place is a
//! token with a role in the tree. What surrounds it is read from that tree and looked up by name:
//! the evaluation of a half-typed statement is not relied on.

mod combines;
mod completer;
mod control;
mod dags;
mod expected;
mod keywords;
mod mlir;
mod operands;
mod paths;
mod scope;
mod shape;
mod substitutions;
#[cfg(test)]
mod tests;
mod values;
mod visibility;

use std::path::Path;

use project::Db;
use records::program::ParsedFile;
use records::replay::Evaluation;
use syntax::{SyntaxKind, SyntaxToken, TextRange, TextSize};

use self::completer::Completer;
use self::visibility::Visibility;
use crate::semantics::{RootView, calls, parsed_alone};
use crate::{Analysis, Cancellable};

/// Inserted at the cursor, so that a name stands there.
const MARKER: &str = "zz";
/// How many statements on each side of the cursor are parsed again.
const MARGIN: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// What is typed so far, which an item replaces.
    pub range: TextRange,
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// Typing on may bring items that are not among these.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// Plain text, which is also what is inserted.
    pub label: String,
    pub kind: CompletionKind,
    /// Plain text on one line, such as a type or the parents. It may be empty.
    pub detail: String,
    pub markdown: Option<String>,
    /// The names of the arguments that must follow in `<…>`, unless some do already.
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompletionKind {
    Record,
    Class,
    Multiclass,
    Field,
    Variable,
    /// A `$name`.
    Operand,
    Operator,
    Keyword,
    Folder,
    File,
}

impl Analysis {
    pub fn completions(&self, path: &Path, offset: TextSize) -> Cancellable<Option<Completions>> {
        self.run(|db| complete(db, path, offset))
    }
}

fn complete(db: &dyn Db, path: &Path, offset: TextSize) -> Option<Completions> {
    let file = db.file(path);
    let root = project::root_of(db, file).map(|root| (root, project::load(db, root)));
    let mut parsed_files = Vec::new();
    if let Some((_, loaded)) = root {
        let own = loaded.files().enumerate().filter(|(_, (path, _))| *path == file.path(db));
        parsed_files.extend(own.map(|(index, (_, parsed))| (Some(index), parsed)));
        parsed_files.dedup_by_key(|(_, parsed)| std::ptr::from_ref(*parsed));
    }
    if parsed_files.is_empty() {
        parsed_files.push((None, parsed_alone(db, path)));
    }
    let (inclusion, token, typed) = parsed_files.into_iter().find_map(|(inclusion, parsed)| {
        let (token, typed) = marked_token(parsed, offset)?;
        (token.kind() != SyntaxKind::Inactive).then_some((inclusion, token, typed))
    })?;

    if token.kind() == SyntaxKind::Quoted && token.parent()?.kind() == SyntaxKind::Include {
        let typed = typed.strip_prefix('"')?;
        return Some(paths::complete(db, file, typed, offset));
    }
    if token.kind() == SyntaxKind::Comment {
        return control::complete(typed, offset);
    }
    let complete_in = |evaluation: &Evaluation, visibility: Option<Visibility<'_>>| {
        let mut cx = Completer::new(evaluation, visibility.as_ref(), typed);
        add_candidates(&mut cx, &token, typed)?;
        Some(cx.finish(offset))
    };
    match root.zip(inclusion) {
        Some(((root, _), inclusion)) => RootView::read(db, root, |view| {
            complete_in(view.evaluation, Some(Visibility::new(view, inclusion, offset)))
        }),
        None => complete_in(&Evaluation::default(), None),
    }
}

/// The token at the cursor, and the part of it that is typed.
fn marked_token(parsed: &ParsedFile, offset: TextSize) -> Option<(SyntaxToken, &str)> {
    let (before, after) = parsed.text.split_at_checked(offset.into())?;
    let window = surroundings(parsed, offset);
    let before = &before[window.start().into()..];
    let after = &after[..(window.end() - offset).into()];
    let parse = parsed.parse_instead(&[before, MARKER, after].concat());
    let token = parse.syntax().token_at_offset(TextSize::of(before)).right_biased()?;
    let typed = &before[token.text_range().start().into()..];
    Some((token, typed))
}

/// A few statements on each side, if they read the same without the rest of the file.
fn surroundings(parsed: &ParsedFile, offset: TextSize) -> TextRange {
    let whole = TextRange::up_to(TextSize::of(&*parsed.text));
    let statements = parsed.source_map.outermost_statements();
    let next = statements.partition_point(|statement| statement.start() <= offset);
    let start = next.checked_sub(MARGIN).map_or(whole.start(), |first| statements[first].start());
    let end = statements.get(next + MARGIN).map_or(whole.end(), |last| last.end());
    let near = TextRange::new(start, end);
    let has_conditional =
        ["#if", "#else", "#endif"].iter().any(|it| parsed.text[near].contains(it));
    if has_conditional { whole } else { near }
}

fn add_candidates(cx: &mut Completer<'_>, token: &SyntaxToken, typed: &str) -> Option<()> {
    match token.kind() {
        SyntaxKind::Identifier if may_be_a_name(token, typed) => name(cx, token),
        SyntaxKind::BangName if !typed.is_empty() => keywords::operators(cx, token),
        SyntaxKind::DollarName if !typed.is_empty() => operands::in_dag(cx, token),
        SyntaxKind::Quoted | SyntaxKind::Code => combines::in_code(cx, token, typed)
            .or_else(|| substitutions::in_string(cx, typed))
            .or_else(|| operands::in_string(cx, token, typed))
            .or_else(|| mlir::in_string(cx, token, typed))
            .or_else(|| values::cast(cx, token, typed)),
        _ => None,
    }
}

/// Editors also ask in a number, and after any quote, dot or slash.
fn may_be_a_name(token: &SyntaxToken, typed: &str) -> bool {
    use SyntaxKind::{Binary, Comment, Ellipsis, Integer, Quoted, Stray};
    let previous = calls::previous_token(token).map(|it| it.kind());
    match typed.chars().next() {
        Some(first) => !first.is_ascii_digit(),
        None => !matches!(previous, Some(Binary | Comment | Ellipsis | Integer | Quoted | Stray)),
    }
}

fn name(cx: &mut Completer<'_>, token: &SyntaxToken) -> Option<()> {
    let node = token.parent()?;
    cx.unfinished = scope::unfinished_definitions(&node);
    match node.kind() {
        SyntaxKind::NameRef => {
            combines::add_likeliest(cx, &node);
            values::value(cx, &node)
        }
        SyntaxKind::ClassRef => values::template(cx, &node),
        SyntaxKind::Type => values::ty(cx, &node),
        SyntaxKind::Assignment => values::assigned_field(cx, &node),
        SyntaxKind::FieldAccess => values::accessed_field(cx, &node),
        SyntaxKind::NamedArgument => values::argument_name(cx, &node, ""),
        SyntaxKind::Unparsed | SyntaxKind::Error => keywords::in_error(cx, token),
        _ => None,
    }
}

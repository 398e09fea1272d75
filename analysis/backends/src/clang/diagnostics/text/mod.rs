//! The text of a diagnostic: prose with directives such as `%0` and `%select{row|column}1`.

mod parser;
#[cfg(test)]
mod tests;

use records::{Field, Place, Record, Records, kind};

pub use self::parser::parse;
use crate::clang::span::Span;
use crate::schema::clang::diagnostics::{Diagnostic, TextSubstitution};

#[derive(Debug)]
pub struct Text<'t> {
    pub pieces: Vec<Piece<'t>>,
    /// What the generator lets pass, though it cannot be what the author meant.
    pub(crate) oddities: Vec<(Span<'t>, &'static str)>,
}

#[derive(Debug)]
pub enum Piece<'t> {
    /// With its escapes, `%%`, `%|` and `%$`.
    Prose(&'t str),
    Directive(Directive<'t>),
}

#[derive(Debug)]
pub struct Directive<'t> {
    pub span: Span<'t>,
    pub modifier: Modifier,
    /// As it is written, without the `%`.
    pub keyword: Span<'t>,
    /// That of a substitution or an enumeration.
    pub name: Option<Span<'t>>,
    /// A `%diff` has four: three around its `$`s, and the text without them.
    pub branches: Vec<Branch<'t>>,
    pub arguments: Vec<Argument<'t>>,
}

#[derive(Debug)]
pub struct Branch<'t> {
    /// An enumerator, or the condition of a plural's form.
    pub label: Option<Span<'t>>,
    pub pieces: Vec<Piece<'t>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument<'t> {
    pub index: usize,
    pub span: Span<'t>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    /// It prints one argument, in some way.
    Print,
    Select,
    EnumSelect,
    Plural,
    Diff,
    Substitute,
}

pub(crate) const MODIFIERS: [(&str, Modifier); 13] = [
    ("", Modifier::Print),
    ("diff", Modifier::Diff),
    ("enum_select", Modifier::EnumSelect),
    ("human", Modifier::Print),
    ("objcclass", Modifier::Print),
    ("objcinstance", Modifier::Print),
    ("ordinal", Modifier::Print),
    ("plural", Modifier::Plural),
    ("q", Modifier::Print),
    ("quoted", Modifier::Print),
    ("s", Modifier::Print),
    ("select", Modifier::Select),
    ("sub", Modifier::Substitute),
];

#[derive(Debug)]
pub enum TextError<'t> {
    UnknownModifier(Span<'t>),
    Malformed(Span<'t>, String),
    /// Past our own limit, which the generator does not have.
    TooDeep(Span<'t>),
}

impl<'t> Text<'t> {
    /// Each before those inside it.
    pub fn directives(&self) -> Vec<&Directive<'t>> {
        self.directives_within(|_| true)
    }

    /// Looks inside only those that `is_entered` accepts.
    pub(crate) fn directives_within(
        &self,
        is_entered: fn(Modifier) -> bool,
    ) -> Vec<&Directive<'t>> {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(self.pieces.iter().rev()));
        while let Some(piece) = pending.pop() {
            let Piece::Directive(directive) = piece else { continue };
            found.push(directive);
            if is_entered(directive.modifier) {
                pending.extend(directive.branches.iter().flat_map(|it| &it.pieces).rev());
            }
        }
        found
    }
}

impl<'t> Directive<'t> {
    /// The name in a `%sub{…}`.
    pub fn substitution(&self) -> Option<Span<'t>> {
        self.name.filter(|_| self.modifier == Modifier::Substitute)
    }
}

/// The text of a diagnostic or of a substitution.
pub fn of(record: Record<'_>) -> Option<&str> {
    record.get(field(record))
}

pub(crate) fn place(record: Record<'_>, span: Span<'_>) -> Place {
    let whole = record.place().field(field(record));
    if span.is_empty() { whole } else { whole.text(span.range()) }
}

/// The record that `%sub{name}` stands for.
pub fn substitution<'w>(records: Records<'w>, name: &str) -> Option<Record<'w>> {
    records.def(name).filter(|it| it.is_a(TextSubstitution))
}

fn field(record: Record<'_>) -> Field<kind::string> {
    let fields = [TextSubstitution::Substitution, Diagnostic::Summary];
    fields.into_iter().find(|&it| record.value(it).is_some()).unwrap_or(Diagnostic::Text)
}

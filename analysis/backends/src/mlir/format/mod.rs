//! The language of `assemblyFormat`. All ranges are bytes of the evaluated string.

mod lexer;
mod parser;

use std::ops::Range;

pub(super) use self::lexer::variables;
pub(super) use self::parser::{FormatError, FormatProblem, MAX_DEPTH, MAX_TOKENS, parse};

#[derive(Debug)]
pub(super) struct Element<'t> {
    pub(super) kind: ElementKind<'t>,
    /// The range of its first token.
    pub(super) range: Range<usize>,
    /// The arguments of a directive, the branches of a group or the clauses of an `oilist`.
    pub(super) children: Vec<Element<'t>>,
    /// The `^` after it.
    pub(super) anchor: Option<Range<usize>>,
    /// The `qualified` around it, which changes only how it is printed.
    pub(super) qualifier: Option<Range<usize>>,
}

impl<'t> Element<'t> {
    pub(super) fn is(&self, directive: Directive) -> bool {
        self.kind == ElementKind::Directive(directive)
    }

    /// The elements of both branches of a group, or of all clauses of an `oilist`.
    pub(super) fn grandchildren(&self) -> impl Iterator<Item = &Element<'t>> {
        self.children.iter().flat_map(|sequence| &sequence.children)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ElementKind<'t> {
    /// Without its backticks.
    Literal(&'t str),
    /// A literal that only spaces the output.
    Space,
    /// C++ in quotes.
    Code,
    /// Without its `$`.
    Variable(&'t str),
    Directive(Directive),
    /// `(then) : (else)?`
    Group,
    /// A branch of a group, or a clause of an `oilist`. Never empty.
    Sequence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    AttrDict,
    AttrDictWithKeyword,
    PropDict,
    Operands,
    Results,
    Regions,
    Successors,
    Type,
    FunctionalType,
    OiList,
    Custom,
    Ref,
    Qualified,
    Params,
    Struct,
}

impl Directive {
    pub const ALL: [(&'static str, Directive); 15] = [
        ("attr-dict", Directive::AttrDict),
        ("attr-dict-with-keyword", Directive::AttrDictWithKeyword),
        ("prop-dict", Directive::PropDict),
        ("operands", Directive::Operands),
        ("results", Directive::Results),
        ("regions", Directive::Regions),
        ("successors", Directive::Successors),
        ("type", Directive::Type),
        ("functional-type", Directive::FunctionalType),
        ("oilist", Directive::OiList),
        ("custom", Directive::Custom),
        ("ref", Directive::Ref),
        ("qualified", Directive::Qualified),
        ("params", Directive::Params),
        ("struct", Directive::Struct),
    ];

    fn named(word: &str) -> Option<Directive> {
        Directive::ALL.iter().find(|(name, _)| *name == word).map(|&(_, directive)| directive)
    }

    /// Whether it is allowed in the format of an operation, or else of a type or an attribute.
    pub fn is_allowed(self, is_operation: bool) -> bool {
        match self {
            Directive::Custom | Directive::Ref | Directive::Qualified => true,
            Directive::Params | Directive::Struct => !is_operation,
            _ => is_operation,
        }
    }
}

/// Whether MLIR's parser reads `text` as one bare word.
pub(super) fn is_keyword(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "_$.".contains(it))
}

//! A file, parsed and lowered under one set of macros.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use syntax::{
    Directive, ExternalMacros, Include, Parse, ParseSummary, TextRange, TextSize, Tokens,
};

use super::{DatedSyntax, SyntaxCode, dated_syntax};
use crate::diagnostics::{Diagnostic, Location};
use crate::hir::{self, Lowered, OldParse, StatementKind};

/// Fewer invalid statements than this may be slips in a short file.
const MIN_FOREIGN_STATEMENTS: usize = 5;

pub struct ParsedFile {
    pub text: Arc<str>,
    pub hir: Arc<hir::File>,
    pub source_map: hir::SourceMap,
    pub(super) summary: ParseSummary,
    /// The includes that stand inside a statement, which is broken until they are spliced in.
    pub(super) inner_includes: Vec<Include>,
    /// The paths of those that have been.
    pub(super) spliced: Vec<String>,
    pub(super) external: ExternalMacros,
    tokens: Option<Tokens>,
    /// Built on demand: trees would be a fifth of a root's memory, and few are ever needed.
    tree: OnceLock<Parse>,
    pub(super) dated_syntax: OnceLock<dated_syntax::Search>,
    /// Whether an `include` stands in a loop, a branch or a multiclass.
    pub(super) expands_include: OnceLock<bool>,
}

impl ParsedFile {
    /// Reuses the statements of `earlier` that an edit has left alone.
    pub fn new(text: Arc<str>, external: ExternalMacros, earlier: Option<&ParsedFile>) -> Self {
        let searched = earlier.and_then(|it| Some((&*it.hir, it.dated_syntax.get()?)));
        let earlier = earlier.map(|it| OldParse {
            text: &it.text,
            map: &it.source_map,
            summary: &it.summary,
            tokens: it.tokens.as_ref(),
        });
        let Lowered { file, map: source_map, summary, inner_includes, tokens } =
            hir::lower(&text, &external, earlier);
        let search = searched.map(|_| dated_syntax::find(&text, &file, &source_map, searched));
        let dated_syntax = search.map_or_else(OnceLock::new, OnceLock::from);
        let (hir, (spliced, tree, expands_include)) = (Arc::new(file), Default::default());
        Self {
            text,
            hir,
            source_map,
            summary,
            inner_includes,
            spliced,
            external,
            tokens,
            tree,
            dated_syntax,
            expands_include,
        }
    }

    /// A file that is spliced into another, and so has no statements of its own.
    pub(super) fn piece(text: Arc<str>) -> Self {
        Self { text, ..Self::new(Arc::default(), ExternalMacros::default(), None) }
    }

    pub(super) fn is_inner(&self, include: &Include) -> bool {
        let start = |it: &Include| it.range.start();
        self.inner_includes.binary_search_by_key(&start(include), start).is_ok()
    }

    /// Whether this is plainly no TableGen, so that its errors would help nobody. A `.td` file is
    /// meant as TableGen, and its own errors name the cause.
    pub(super) fn is_foreign(&self, path: &Path) -> bool {
        if self.summary.errors.is_empty() || path.extension().is_some_and(|it| it == "td") {
            return false;
        }
        let (mut invalid, mut valid) = (0, 0);
        for tree in &self.hir.items {
            match tree.item.statement.kind {
                StatementKind::Error { .. } => invalid += 1,
                // It may be C++'s, after a `#`.
                StatementKind::Include { .. } => {}
                _ => valid += 1,
            }
        }
        is_cpp(path) || invalid >= MIN_FOREIGN_STATEMENTS && invalid > 2 * valid
    }

    pub fn parse(&self) -> &Parse {
        self.tree.get_or_init(|| syntax::parse(&self.text, &self.external))
    }

    /// Parses other text, under the same macros.
    pub fn parse_instead(&self, text: &str) -> Parse {
        syntax::parse(text, &self.external)
    }

    pub(crate) fn has_syntax_errors(&self) -> bool {
        !self.summary.errors.is_empty()
    }

    /// See [`ParseSummary::runaway_code`].
    pub(crate) fn runaway_code(&self) -> &[TextRange] {
        &self.summary.runaway_code
    }

    pub fn syntax_errors(&self, path: &Path) -> impl Iterator<Item = Diagnostic> {
        self.summary.errors.iter().map(|error| {
            let location = Location { path: path.to_owned(), range: error.range };
            Diagnostic::new(SyntaxCode::from(error.kind), location, error.message.clone())
        })
    }

    /// The syntax in it that some release lacks, in no order.
    pub fn dated_syntax(&self) -> &[DatedSyntax] {
        let find = || dated_syntax::find(&self.text, &self.hir, &self.source_map, None);
        &self.dated_syntax.get_or_init(find).found
    }

    /// Whether it is written to be included from many places.
    pub(crate) fn has_include_guard(&self) -> bool {
        matches!(
            &self.summary.directives[..],
            [Directive::Test { name: tested, .. }, Directive::Define { name, .. }, ..] if tested == name
        )
    }

    /// Whether macros may change the top-level statement around `offset`.
    pub(crate) fn has_macro_test_around(&self, offset: TextSize) -> bool {
        let statement = self.source_map.statement_around(offset);
        let text = statement.and_then(|it| self.text.get(it.start().into()..it.end().into()));
        let mut lines = text.unwrap_or_default().lines().map(str::trim_start);
        lines.any(|line| line.starts_with("#ifdef") || line.starts_with("#ifndef"))
    }

    pub fn includes(&self) -> impl Iterator<Item = &Include> {
        self.summary.directives.iter().filter_map(|directive| match directive {
            Directive::Include(include) => Some(include),
            Directive::Define { .. } | Directive::Test { .. } => None,
        })
    }
}

pub(super) fn is_cpp(path: &Path) -> bool {
    let extensions = ["h", "hh", "hpp", "hxx", "c", "cc", "cpp", "cxx"];
    path.extension().is_some_and(|own| extensions.iter().any(|it| own == *it))
}

//! A file, parsed and lowered under one set of macros.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use syntax::{Directive, ExternalMacros, Include, Parse, ParseSummary};

use super::{DatedSyntax, SyntaxCode, dated_syntax};
use crate::diagnostics::{Diagnostic, Location};
use crate::hir::{self, Lowered, OldParse};

pub struct ParsedFile {
    pub text: Arc<str>,
    pub hir: Arc<hir::File>,
    pub source_map: hir::SourceMap,
    pub(super) summary: ParseSummary,
    external: ExternalMacros,
    /// Built on demand: trees would be a fifth of a root's memory, and few are ever needed.
    tree: OnceLock<Parse>,
    dated_syntax: OnceLock<Box<[DatedSyntax]>>,
}

impl ParsedFile {
    /// Reuses the statements of `earlier` that an edit has left alone.
    pub fn new(text: Arc<str>, external: ExternalMacros, earlier: Option<&ParsedFile>) -> Self {
        let earlier = earlier.map(|it| OldParse {
            text: &it.text,
            map: &it.source_map,
            summary: &it.summary,
        });
        let Lowered { file, map: source_map, summary } = hir::lower(&text, &external, earlier);
        let (tree, dated_syntax) = Default::default();
        Self { text, hir: Arc::new(file), source_map, summary, external, tree, dated_syntax }
    }

    pub fn parse(&self) -> &Parse {
        self.tree.get_or_init(|| syntax::parse(&self.text, &self.external))
    }

    /// Parses other text, under the same macros.
    pub fn parse_instead(&self, text: &str) -> Parse {
        syntax::parse(text, &self.external)
    }

    pub fn syntax_errors(&self, path: &Path) -> impl Iterator<Item = Diagnostic> {
        self.summary.errors.iter().map(|error| {
            let location = Location { path: path.to_owned(), range: error.range };
            Diagnostic::new(SyntaxCode::from(error.kind), location, error.message.clone())
        })
    }

    /// The syntax in it that some release lacks, in no order.
    pub fn dated_syntax(&self) -> &[DatedSyntax] {
        self.dated_syntax.get_or_init(|| dated_syntax::find(self))
    }

    pub fn includes(&self) -> impl Iterator<Item = &Include> {
        self.summary.directives.iter().filter_map(|directive| match directive {
            Directive::Include(include) => Some(include),
            Directive::Define { .. } | Directive::Test { .. } => None,
        })
    }
}

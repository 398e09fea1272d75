//! A file, parsed and lowered under one set of macros.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use syntax::{Digest, Directive, Include, OutsideMacros, Parse};

use super::SyntaxCode;
use crate::diagnostics::{Diagnostic, Location};
use crate::hir;

pub struct ParsedFile {
    pub text: Arc<str>,
    pub hir: Arc<hir::File>,
    pub source_map: hir::SourceMap,
    pub(super) digest: Digest,
    outside: OutsideMacros,
    /// Trees would be a fifth of a root's memory, and few files are ever asked for theirs again.
    tree: OnceLock<Parse>,
}

impl ParsedFile {
    /// Reuses the statements of `earlier` that an edit has left alone.
    pub fn new(text: Arc<str>, outside: OutsideMacros, earlier: Option<&ParsedFile>) -> ParsedFile {
        let earlier = earlier.map(|it| hir::Earlier {
            text: &it.text,
            map: &it.source_map,
            digest: &it.digest,
        });
        let hir::Lowered { file, map: source_map, digest } = hir::lower(&text, &outside, earlier);
        ParsedFile { text, hir: Arc::new(file), source_map, digest, outside, tree: OnceLock::new() }
    }

    pub fn parse(&self) -> &Parse {
        self.tree.get_or_init(|| syntax::parse(&self.text, &self.outside))
    }

    /// Other text, under the same macros.
    pub fn parse_instead(&self, text: &str) -> Parse {
        syntax::parse(text, &self.outside)
    }

    pub fn syntax_errors(&self, path: &Path) -> impl Iterator<Item = Diagnostic> {
        self.digest.errors.iter().map(|error| {
            let location = Location { path: path.to_owned(), range: error.range };
            Diagnostic::new(SyntaxCode::from(error.kind), location, error.message.clone())
        })
    }

    pub fn includes(&self) -> impl Iterator<Item = &Include> {
        self.digest.directives.iter().filter_map(|directive| match directive {
            Directive::Include(include) => Some(include),
            Directive::Define { .. } | Directive::Test { .. } => None,
        })
    }
}

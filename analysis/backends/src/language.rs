//! The rules that hold for all TableGen text.

use std::path::Path;

use records::program::SyntaxCode::*;
use records::program::{DatedSyntax, ParsedFile};
use records::{Diagnostic, Location};

use crate::Release;
use crate::rule::SourceRule;

records::codes! {
    ReleaseCode in Language {
        UnavailableSyntax = "unavailable-syntax",
    }
}

pub(crate) static RULES: &[SourceRule] = &[
    SourceRule::source(|path, file, _| file.syntax_errors(path).collect()).reports(&[
        &SyntaxError,
        &InvalidToken,
        &InvalidDirective,
        &FileEncoding,
        &UnknownOperator,
        &MisplacedStatement,
        &NestingLimit,
    ]),
    SourceRule::source(unavailable_syntax).reports(&[&ReleaseCode::UnavailableSyntax]),
];

fn unavailable_syntax(path: &Path, file: &ParsedFile, release: Release) -> Vec<Diagnostic> {
    let Some((version, [oldest, newest])) = release.of_language() else { return Vec::new() };
    let check = |DatedSyntax { range, what, releases }: &DatedSyntax| {
        let history = match releases.clone().into_inner() {
            (first, _) if newest < first => format!("came after LLVM {}", first - 1),
            (_, last) if last < oldest => format!("was removed after LLVM {last}"),
            _ => return None,
        };
        let message = format!("{what} {history}, and this file is built with {version}");
        let location = Location { path: path.to_owned(), range: *range };
        Some(Diagnostic::new(ReleaseCode::UnavailableSyntax, location, message))
    };
    file.dated_syntax().iter().filter_map(check).collect()
}

//! The rules that hold for all TableGen text.

use std::path::Path;

use records::eval::EvaluationCode::{InvalidOperand, ShiftOutOfRange};
use records::program::SyntaxCode::*;
use records::program::{DatedSyntax, ParsedFile};
use records::{Diagnostic, Location};

use crate::rule::SourceRule;
use crate::{Release, release};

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

/// Evaluation knows no release, so it only warns of a shift that the later ones reject.
pub fn reject_wide_shifts(diagnostics: &mut [Diagnostic], release: Release) {
    if release.has(release::SHIFTS_STAY_BELOW_64) {
        let shifts = diagnostics.iter_mut().filter(|it| it.code == ShiftOutOfRange.into());
        shifts.for_each(|shift| shift.code = InvalidOperand.into());
    }
}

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

#[cfg(test)]
mod tests {
    #[test]
    fn wide_shift_is_an_error_from_22_on() {
        let mut fixture = records::fixture::Fixture::new("defvar mask = !shl(1, 64);");
        for (major, code) in [(21_u8, "shift-out-of-range"), (22, "invalid-operand")] {
            let mut found = fixture.diagnostics(&[]);
            let release = crate::Release::of(fixture.evaluation.records(), Some(major.into()));
            super::reject_wide_shifts(&mut found, release);
            assert_eq!(found[0].code.name(), code);
        }
    }
}

//! The rules that hold for all TableGen text.

use std::ops::RangeInclusive;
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

/// Evaluation knows no release, so it leaves what only some of them reject to this.
pub fn judge_by_release(
    diagnostics: &mut Vec<Diagnostic>,
    dated: Vec<(Diagnostic, RangeInclusive<u8>)>,
    release: Release,
) {
    if release.has(release::SHIFTS_STAY_BELOW_64) {
        let shifts = diagnostics.iter_mut().filter(|it| it.code == ShiftOutOfRange.into());
        shifts.for_each(|shift| shift.code = InvalidOperand.into());
    }
    diagnostics.extend(dated.into_iter().filter_map(|(error, releases)| {
        let history = history(&releases, release)?;
        let message = format!("{}; support for this {history}", error.message);
        Some(Diagnostic { message, ..error })
    }));
}

fn unavailable_syntax(path: &Path, file: &ParsedFile, release: Release) -> Vec<Diagnostic> {
    if release.of_language().is_none() {
        return Vec::new();
    }
    let check = |DatedSyntax { range, what, releases }: &DatedSyntax| {
        let message = format!("{what} {}", history(releases, release)?);
        let location = Location { path: path.to_owned(), range: *range };
        Some(Diagnostic::new(ReleaseCode::UnavailableSyntax, location, message))
    };
    file.dated_syntax().iter().filter_map(check).collect()
}

/// Why `release` lacks what `releases` have, if it surely does.
fn history(releases: &RangeInclusive<u8>, release: Release) -> Option<String> {
    let (version, [oldest, newest]) = release.of_language()?;
    let change = match releases.clone().into_inner() {
        (first, _) if newest < first => format!("came after LLVM {}", first - 1),
        (_, last) if last < oldest => format!("was removed after LLVM {last}"),
        _ => return None,
    };
    Some(format!("{change}, and this file is built with {version}"))
}

#[cfg(test)]
mod tests {
    use records::fixture::Fixture;
    use records::provenance::locate_dated;

    use super::*;

    /// The codes that the text gets in one release, and in the next.
    #[track_caller]
    fn check(text: &str, major: u8, expected: [&str; 2]) {
        let mut fixture = Fixture::new(text);
        let found = [major, major + 1].map(|major| {
            let mut found = fixture.diagnostics(&[]);
            let Fixture { evaluation, loaded, .. } = &fixture;
            let release = Release::of(evaluation.records(), Some(major.into()));
            judge_by_release(&mut found, locate_dated(evaluation, loaded), release);
            found.extend(loaded.files().flat_map(|it| unavailable_syntax(it.0, it.1, release)));
            Vec::from_iter(found.iter().map(|it| it.code.name())).join(" ")
        });
        assert_eq!(found, expected, "{text}");
    }

    #[test]
    fn wide_shift_is_an_error_from_22_on() {
        check("defvar mask = !shl(1, 64);", 21, ["shift-out-of-range", "invalid-operand"]);
    }

    #[test]
    fn index_is_a_constant_in_16() {
        check("class C<list<int> l, int i> { int N = l[i]; }", 16, ["not-constant", ""]);
        check("defvar l = [1]; defvar x = l[\"a\"];", 16, ["type-mismatch"; 2]);
        check("defvar l = [1]; defvar i = 0; def A { int N = l[i]; }", 16, ["", ""]);
    }

    #[test]
    fn parent_of_a_multiclass_checks_its_arguments_from_23_on() {
        let base = "multiclass Base<int n> { def x; }";
        check(&format!("{base} multiclass M : Base<\"a\">;"), 22, ["", "type-mismatch"]);
        check(&format!("{base} multiclass M<bit b> : Base<b>;"), 22, ["", ""]);
    }

    #[test]
    fn later_keywords_are_names_before() {
        let reserved = ["", "unavailable-syntax"];
        check("class dump; def A { dump d; dump e = ?; }", 17, reserved);
        check("def A { int dump = 1; let dump = 2; }", 17, reserved);
        check("class deftype; def A { deftype d; }", 18, reserved);
        check("class C<string s> { dump s; }", 17, ["unknown-class", ""]);
    }
}

//! A lint never fires because of an error, or of a mistake that another lint names. Rules skip broken
//! records; this covers the rest.

use std::cell::OnceCell;
use std::path::Path;

use backends::{CONSEQUENCES, Consequence};
use records::program::{LoadedProgram, ParsedFile};
use records::{AsCode, Diagnostic, Family, Location, Severity};
use rustc_hash::FxHashMap;
use syntax::{SyntaxKind, SyntaxNode, TextRange};

use crate::control::statements_around;
use crate::range_set::RangeSet;

/// Drops each lint that stands in a statement with an error, or links to one. A failed `include`
/// may have held anything, so it drops them all.
pub(crate) fn drop_caused_by_errors(loaded: &LoadedProgram, diagnostics: &mut Vec<Diagnostic>) {
    let is_error = |it: &Diagnostic| it.code.severity() == Severity::Error;
    // An option of a generator can make its warning fail the build.
    let is_lint = |it: &Diagnostic| it.code.family() == Family::Lints && !is_error(it);
    if loaded.include_errors.iter().any(is_error) {
        return diagnostics.retain(|it| !is_lint(it));
    }
    drop_beside(loaded, diagnostics, is_error, is_lint);
}

/// Drops each lint that shares a statement with one that explains it.
pub(crate) fn drop_consequences(loaded: &LoadedProgram, lints: &mut Vec<Diagnostic>) {
    let is_in = |codes: &'static [&'static dyn AsCode]| {
        move |it: &Diagnostic| codes.iter().any(|code| code.code() == it.code)
    };
    for &Consequence { causes, effects } in CONSEQUENCES {
        drop_beside(loaded, lints, is_in(causes), is_in(effects));
    }
}

fn drop_beside(
    loaded: &LoadedProgram,
    diagnostics: &mut Vec<Diagnostic>,
    is_cause: impl Fn(&Diagnostic) -> bool,
    is_effect: impl Fn(&Diagnostic) -> bool,
) {
    let mut faulty = FxHashMap::<&Path, FaultyFile<'_>>::default();
    for Diagnostic { location, .. } in diagnostics.iter().filter(|it| is_cause(it)) {
        if let Some((path, parsed)) = loaded.files().find(|(path, _)| *path == location.path) {
            let new = || FaultyFile { parsed, errors: Vec::new(), statements: OnceCell::new() };
            faulty.entry(path).or_insert_with(new).errors.push(location.range);
        }
    }
    let is_near_error = |Location { path, range }: &Location| {
        faulty.get(path.as_path()).is_some_and(|file| file.shares_statement(*range))
    };
    diagnostics.retain(|it| {
        let mut places = it.related.iter().map(|note| &note.location).chain([&it.location]);
        !(is_effect(it) && places.any(is_near_error))
    });
}

struct FaultyFile<'a> {
    parsed: &'a ParsedFile,
    errors: Vec<TextRange>,
    /// Found on demand, as that takes the file's tree.
    statements: OnceCell<RangeSet>,
}

impl FaultyFile<'_> {
    fn shares_statement(&self, range: TextRange) -> bool {
        let statements = || self.errors.iter().map(|&it| self.statement(it)).collect();
        self.statements.get_or_init(statements).overlaps(self.statement(range))
    }

    /// A member counts as its record, and a `defvar` as the statement that holds its uses.
    fn statement(&self, range: TextRange) -> TextRange {
        let is_whole = |node: &SyntaxNode| {
            node.parent().is_some_and(|parent| match parent.kind() {
                SyntaxKind::File => true,
                SyntaxKind::Body => false,
                _ => node.kind() != SyntaxKind::Defvar,
            })
        };
        statements_around(self.parsed, range).find(is_whole).map_or(range, |it| it.text_range())
    }
}

#[cfg(test)]
mod tests {
    use records::{Code, Family};
    use syntax::TextSize;

    use super::*;
    use crate::fixture::Fixture;

    /// Whether a lint on the word `linted` is shown.
    fn survives(text: &str) -> bool {
        survives_as(Severity::Warning, text)
    }

    fn survives_as(severity: Severity, text: &str) -> bool {
        let fixture = Fixture::new(text);
        let range = TextRange::at(TextSize::new(text.find("linted").unwrap() as u32), 6.into());
        let location = Location { path: fixture.root.path().to_owned(), range };
        let code = Code::new("some-lint", Family::Lints, severity);
        let mut found = fixture.diagnostics();
        assert!(found.iter().any(|it| it.code.severity() == Severity::Error));
        found.push(Diagnostic::new(code, location, String::new()));
        let guard = fixture.analysis().run(|db| {
            let root = project::RootId::new(db, fixture.root.clone());
            drop_caused_by_errors(project::load(db, root), &mut found);
        });
        guard.unwrap();
        found.iter().any(|it| it.code == code)
    }

    #[test]
    fn error_hides_the_lints_of_its_statement() {
        assert!(!survives("def A { int linted = 1; int b = absent; }"));
        assert!(!survives("def A { int linted = 1; int b = 2 }"));
        assert!(!survives("multiclass M<int linted> { def a : Absent; }"));
        assert!(!survives("foreach i = [1] in { defvar linted = 1; def A { int a = lintd; } }"));
        assert!(!survives("foreach i = absent in { def linted; }"));
    }

    #[test]
    fn lints_of_other_statements_stay() {
        assert!(survives("def linted;def B : Absent;"));
        assert!(survives("foreach i = [1] in { def linted; def B : Absent; }"));
    }

    #[test]
    fn overwritten_bits_explain_the_operand_that_they_held() {
        let fixture = Fixture::new("class Format { int a; int b; }\ndef Other;");
        let lint = |name, start: u32| {
            let range = TextRange::at(start.into(), 1.into());
            let location = Location { path: fixture.root.path().to_owned(), range };
            Diagnostic::new(Code::new(name, Family::Lints, Severity::Warning), location, "".into())
        };
        let kept = [lint("bit-ranges-overlap", 19), lint("operand-not-encoded", 35)];
        let mut found = [&kept[..], &[lint("operand-not-encoded", 26)]].concat();
        let guard = fixture.analysis().run(|db| {
            let root = project::RootId::new(db, fixture.root.clone());
            drop_consequences(project::load(db, root), &mut found);
        });
        guard.unwrap();
        assert_eq!(found, kept);
    }

    #[test]
    fn lint_that_fails_the_build_does_not_hide_itself() {
        assert!(survives_as(Severity::Error, "def linted;def B : Absent;"));
    }

    #[test]
    fn missing_include_hides_all_lints() {
        assert!(!survives("def linted;\ninclude \"absent.td\""));
    }
}

//! Drops the errors that an unclosed `let` or code literal causes, and keeps all others.

use std::path::Path;

use rustc_hash::FxHashSet;
use syntax::{TextRange, TextSize};

use crate::diagnostics::{Diagnostic, Family, Location, Related, Severity};
use crate::eval::EvaluationCode::{UnknownClass, UnknownField, UnknownMulticlass, UnknownName};
use crate::hir::StatementKind;
use crate::program::{LoadedProgram, ParsedFile, SyntaxCode};

const MAX_ERRORS_SHOWN: usize = 8;
/// In a root. Each costs a pass over its diagnostics.
const MAX_RUNAWAY_LITERALS: usize = 64;

pub fn blame_unclosed(loaded: &LoadedProgram, diagnostics: &mut Vec<Diagnostic>) {
    for (path, file) in loaded.files().filter(|(_, file)| file.has_syntax_errors()) {
        let (values, fields) = open_ended_assignments(file);
        let is_in_one = |it: &Location| {
            let next = values.partition_point(|value| value.end() < it.range.end());
            it.path == path && values.get(next).is_some_and(|v| v.contains_range(it.range))
        };
        // A rule may blame another record for what the `let` has set.
        let names_field = |it: &Diagnostic| {
            it.code.family() != Family::Language && quoted(it).any(|name| fields.contains(name))
        };
        diagnostics
            .retain(|it| is_syntax_error(it) || !(locations(it).any(is_in_one) || names_field(it)));
    }
    let literals = loaded.files().flat_map(|(path, file)| {
        file.runaway_code().iter().map(move |&literal| (path, file, literal))
    });
    for (path, file, literal) in literals.take(MAX_RUNAWAY_LITERALS) {
        blame_runaway_code(path, file, literal, diagnostics);
    }
}

/// A `[{` that is not closed yet takes the `}]` of the next literal, with all between them.
/// That is valid TableGen, so it only stands for the errors of its statement, and for the names
/// that it has swallowed.
fn blame_runaway_code(
    path: &Path,
    file: &ParsedFile,
    literal: TextRange,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let statement = file.source_map.statement_around(literal.start()).unwrap_or(literal);
    let swallowed = Swallowed::new(&file.text[literal]);
    let is_caused = |it: &mut Diagnostic| {
        let is_inside = |at: &Location| at.path == path && statement.contains_range(at.range);
        it.code.severity() == Severity::Error
            && !is_syntax_error(it)
            && (locations(it).any(is_inside) || swallowed.explains(it))
    };
    let errors = diagnostics.extract_if(.., is_caused);
    let mut related: Vec<Related> =
        errors.map(|it| Related { location: it.location, message: it.message }).collect();
    if related.is_empty() {
        return;
    }
    related.truncate(MAX_ERRORS_SHOWN);
    let opener = TextRange::at(literal.start(), TextSize::of("[{"));
    let location = Location { path: path.to_owned(), range: opener };
    let message = "this code literal runs on into the next one; expected `}]`".to_owned();
    let error = Diagnostic::new(SyntaxCode::InvalidToken, location, message);
    diagnostics.push(Diagnostic { related, ..error });
}

/// The words in a code literal.
struct Swallowed<'a> {
    words: FxHashSet<&'a str>,
    /// Those that follow `def` or the like, and so start a name.
    declared: Vec<&'a str>,
}

impl<'a> Swallowed<'a> {
    fn new(code: &'a str) -> Self {
        let words = code.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let declares = |word| matches!(word, "def" | "defm" | "defvar" | "class" | "multiclass");
        let declared = words.windows(2).filter(|it| declares(it[0])).map(|it| it[1]).collect();
        Swallowed { words: words.into_iter().collect(), declared }
    }

    fn explains(&self, error: &Diagnostic) -> bool {
        let mut names = quoted(error);
        if error.code == UnknownField.into() {
            return names.any(|name| self.words.contains(name));
        }
        [UnknownName, UnknownClass, UnknownMulticlass].map(Into::into).contains(&error.code)
            && names.any(|name| self.declared.iter().any(|it| name.starts_with(it)))
    }
}

/// In order, the assignments of the `let`s that may cover more than they were meant for, and the
/// fields that they set.
fn open_ended_assignments(file: &ParsedFile) -> (Vec<TextRange>, FxHashSet<&str>) {
    let (mut found, mut fields) = (Vec::new(), FxHashSet::default());
    let mut trees: Vec<_> = file.hir.items.iter().collect();
    while let Some(tree) = trees.pop() {
        trees.extend(&tree.children);
        let range = |node| file.source_map.range(tree.item.id, node);
        for statement in tree.item.statements() {
            if let StatementKind::Let { assignments, is_open_ended: true, .. } = &statement.kind {
                fields.extend(assignments.iter().map(|it| it.field.text.as_str()));
                found.extend(
                    assignments.iter().map(|it| range(it.field.node).cover(range(it.value))),
                );
            }
        }
    }
    found.sort_by_key(|range| range.start());
    (found, fields)
}

fn locations(diagnostic: &Diagnostic) -> impl Iterator<Item = &Location> {
    diagnostic.related.iter().map(|it| &it.location).chain([&diagnostic.location])
}

fn quoted(diagnostic: &Diagnostic) -> impl Iterator<Item = &str> {
    diagnostic.message.split('`').skip(1).step_by(2)
}

fn is_syntax_error(diagnostic: &Diagnostic) -> bool {
    SyntaxCode::ALL.contains(&diagnostic.code)
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn example_in_a_description_takes_no_blame() {
        check(
            r#"
def A { code C = [{
    let Example = [{ a }]; }
def B : Absent;
     // ^^^^^^ unknown-class
"#,
        );
    }

    #[test]
    fn is_an_error_only_if_it_causes_one() {
        let open = "def A { code C = [{ a }\n";
        let below = "def B { code C = [{ b }]; }\n";
        check(&format!("{open}{below}"));
        let mark = "              // ^^ invalid-token\n";
        check(&format!("{open}{mark}{below}def User {{ dag D = (B); }}\n"));
    }

    #[test]
    fn other_errors_stay() {
        check(
            r#"
def A { code C = [{ a }
              // ^^ invalid-token
def B { code C = [{ b }]; }
def User { dag D = (B); }
def Wrong : Absent;
         // ^^^^^^ unknown-class
"#,
        );
        check(
            r#"
def A { code C = [{
let Example = [{ a }]; }
def Wrong : Absent;
         // ^^^^^^ unknown-class
"#,
        );
    }

    #[test]
    fn value_of_an_unclosed_let_takes_no_blame() {
        check(
            r#"
class Named { string Size; }
let Size = 2 in {
             // ^ syntax-error
def A : Named;
"#,
        );
    }
}

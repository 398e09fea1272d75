//! Words that mean nothing in a format.

use records::wording::nearest;
use records::{Finding, Fix};

use super::{Format, Visit};
use crate::mlir::MlirCode;
use crate::mlir::format::{
    Directive, Kind, MAX_DEPTH, MAX_TOKENS, Problem, SyntaxError, variables,
};
use crate::mlir::rules::unknown_name;

pub(super) fn syntax_error(format: &Format<'_>, error: SyntaxError) -> Finding {
    let SyntaxError { problem, mut range } = error;
    let word = &format.text[range.clone()];
    let shown = word.trim_matches('`').escape_debug();
    let (code, problem) = match problem {
        Problem::Stray => {
            let (advice, right) = advice_for_stray(format, word);
            let finding =
                format.fault(MlirCode::FormatSyntax, &range, format!("`{shown}` {advice}"));
            return finding.with_fixes(Fix::respellings(word, right.as_deref()));
        }
        Problem::Expected(wanted) => {
            (MlirCode::FormatSyntax, format!("expected {wanted}, but found `{shown}`"))
        }
        Problem::Missing(wanted) => {
            (MlirCode::FormatSyntax, format!("expected {wanted} after `{shown}`"))
        }
        Problem::Unclosed => {
            let opener = if word == "(" { "parenthesis" } else { "quote" };
            (MlirCode::FormatSyntax, format!("this {opener} is never closed"))
        }
        Problem::InvalidLiteral if word.contains(char::is_whitespace) => {
            range.end = range.start + word.find('\n').unwrap_or(word.len());
            let advice = "give each token its own pair of backticks";
            (MlirCode::InvalidLiteral, format!("the literal `{shown}` is not one token; {advice}"))
        }
        Problem::InvalidLiteral => {
            let expected = "a keyword, `->`, `...` or one of `: , = < > ( ) [ ] { } ? + - *`";
            (MlirCode::InvalidLiteral, format!("`{shown}` is no literal; expected {expected}"))
        }
        Problem::TooLarge => {
            let limits = format!("{MAX_TOKENS} tokens or {MAX_DEPTH} levels");
            (MlirCode::Limit, format!("nothing is checked, as it has more than {limits}"))
        }
    };
    format.fault(code, &range, problem)
}

/// The rest of the sentence, and what to write instead.
fn advice_for_stray(format: &Format<'_>, word: &str) -> (String, Option<String>) {
    let directives = Directive::ALL.iter().filter(|(_, it)| it.suits(format.operation.is_some()));
    let meant = match format.members.named(word) {
        Some(_) => Some(format!("${word}")),
        None => nearest(word, directives.map(|&(name, _)| name)).first().map(|&it| it.to_owned()),
    };
    let advice = match (&meant, word) {
        (Some(meant), _) => {
            return (format!("is no directive; did you mean `{meant}`?"), Some(meant.clone()));
        }
        (None, "^") => "can only follow an element of an optional group",
        (None, "$") => "must be followed by a name",
        (None, ")") => "closes nothing; if it is to be printed, put it between backticks",
        (None, "?") => "ends no optional group; if it is to be printed, put it between backticks",
        (None, _) => {
            "is no variable or directive; if it is to be printed, put it between backticks"
        }
    };
    (advice.to_owned(), None)
}

pub(super) fn unknown_variable(format: &Format<'_>, visit: Visit<'_>) -> Option<Finding> {
    let Kind::Variable(name) = visit.element.kind else { return None };
    if format.members.named(name).is_some() {
        return None;
    }
    let kinds = match format.operation {
        Some(_) => "argument, result, region or successor",
        None => "parameter",
    };
    let problem = format!("`{}` has no {kinds} `${name}`", format.record);
    let place = format.place().text(visit.element.word.clone());
    let mut finding = unknown_name(
        MlirCode::UnknownVariable,
        place,
        problem,
        ("$", name),
        format.members.names(),
    );
    // A declaration that the format leaves out may be the misspelt one.
    let used: rustc_hash::FxHashSet<_> = variables(format.text).map(|(name, _)| name).collect();
    let unused = format.members.iter().filter(|it| it.name.is_some_and(|it| !used.contains(it)));
    finding.causes.extend(unused.map(|member| member.name_place()));
    Some(finding)
}

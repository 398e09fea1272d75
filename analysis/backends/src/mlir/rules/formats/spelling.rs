//! Syntax errors and unknown variables.

use std::ops::Range;

use records::wording::nearest;
use records::{Finding, Fix};
use rustc_hash::FxHashSet;

use super::{ElementUse, Format};
use crate::mlir::MlirCode::{self, FormatSyntax, InvalidLiteral};
use crate::mlir::format::{
    Directive, ElementKind, FormatError, FormatProblem, MAX_DEPTH, MAX_TOKENS, variables,
};
use crate::mlir::rules::with_suggestions;

pub(super) fn syntax_error(format: &Format<'_>, error: FormatError) -> Finding {
    let FormatError { problem, mut range } = error;
    let word = &format.text[range.clone()];
    let shown = word.trim_matches('`').escape_debug();
    let (code, problem) = match problem {
        FormatProblem::Stray => return stray_token(format, &range),
        FormatProblem::Expected(wanted) => {
            (FormatSyntax, format!("expected {wanted}, but found `{shown}`"))
        }
        FormatProblem::Missing(wanted) => {
            (FormatSyntax, format!("expected {wanted} after `{shown}`"))
        }
        FormatProblem::Unclosed => {
            let opener = if word == "(" { "parenthesis" } else { "quote" };
            (FormatSyntax, format!("this {opener} is never closed"))
        }
        FormatProblem::InvalidLiteral if word.contains(char::is_whitespace) => {
            range.end = range.start + word.find('\n').unwrap_or(word.len());
            let advice = "give each token its own pair of backticks";
            (InvalidLiteral, format!("the literal `{shown}` is not one token; {advice}"))
        }
        FormatProblem::InvalidLiteral => {
            let expected = "a keyword, `->`, `...` or one of `: , = < > ( ) [ ] { } ? + - *`";
            (InvalidLiteral, format!("`{shown}` is no literal; expected {expected}"))
        }
        FormatProblem::TooLarge => {
            let limits = format!("{MAX_TOKENS} tokens or {MAX_DEPTH} levels");
            (MlirCode::Limit, format!("nothing is checked, as it has more than {limits}"))
        }
    };
    format.error(code, &range, problem)
}

fn stray_token(format: &Format<'_>, range: &Range<usize>) -> Finding {
    let word = &format.text[range.clone()];
    let directives =
        Directive::ALL.iter().filter(|(_, it)| it.is_allowed(format.operation.is_some()));
    let meant = match format.members.named(word) {
        Some(_) => Some(format!("${word}")),
        None => nearest(word, directives.map(|&(name, _)| name)).first().map(|&it| it.to_owned()),
    };
    let advice = match word {
        _ if let Some(meant) = &meant => &format!("is no directive; did you mean `{meant}`?"),
        "^" => "can only follow an element of an optional group",
        "$" => "must be followed by a name",
        ")" => "closes nothing; if it is to be printed, put it between backticks",
        "?" => "ends no optional group; if it is to be printed, put it between backticks",
        _ => "is no variable or directive; if it is to be printed, put it between backticks",
    };
    let finding = format.error(FormatSyntax, range, format!("`{}` {advice}", word.escape_debug()));
    finding.with_fixes(Fix::renames(word, meant.as_deref()))
}

pub(super) fn unknown_variable(format: &Format<'_>, usage: ElementUse<'_>) -> Option<Finding> {
    let ElementKind::Variable(name) = usage.element.kind else { return None };
    if format.members.named(name).is_some() {
        return None;
    }
    let kinds = match format.operation {
        Some(_) => "argument, result, region or successor",
        None => "parameter",
    };
    let problem = format!("`{}` has no {kinds} `${name}`", format.record);
    let place = format.place().text(usage.element.range.clone());
    let mut finding = Finding::new(MlirCode::UnknownVariable, place, problem);
    // A declaration that the format leaves out may be the misspelt one.
    let used: FxHashSet<_> = variables(format.text).map(|(name, _)| name).collect();
    let unused = format.members.iter().filter(|it| it.name.is_some_and(|it| !used.contains(it)));
    finding.causes.extend(unused.map(|member| member.name_place()));
    Some(with_suggestions(finding, "$", name, &format.members.names()))
}

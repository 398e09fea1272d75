//! The directives in one text.

use std::sync::LazyLock;

use records::{Finding, Record};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::components::is_written;
use crate::Generator::ClangDiagsEnums;
use crate::clang::diagnostics::ClangDiagnosticCode::*;
use crate::clang::diagnostics::text::{self, MODIFIERS, Modifier, Text, TextError};
use crate::clang::span::Span;
use crate::clang::unlisted::{established, unlisted};
use crate::release::LACKS_NEWER_MODIFIERS;
use crate::schema::clang::diagnostics::Diagnostic;
use crate::suggestions::with_nearest;
use crate::{Context, Model};

const NEWER_MODIFIERS: [&str; 3] = ["enum_select", "human", "quoted"];
/// Clang reads one digit.
const MAX_ARGUMENT: usize = 9;

/// Numbers, ranges and remainders, or nothing.
static PLURAL_CONDITION: LazyLock<Regex> = LazyLock::new(|| {
    let test = r"(%[0-9]+=)?([0-9]+|\[[0-9]+,[0-9]+\])";
    Regex::new(&format!("^({test}(,{test})*)?$")).expect("the pattern is valid")
});

pub(super) fn of_diagnostic<'w>(cx: &Context<'w>, diagnostic: Record<'w>) -> Vec<Finding> {
    let is_read = cx.runs(ClangDiagsEnums) || is_written(cx, diagnostic);
    if is_read { check(cx, diagnostic) } else { Vec::new() }
}

pub(super) fn check<'w>(cx: &Context<'w>, record: Record<'w>) -> Vec<Finding> {
    let Some(source) = text::of(record) else { return Vec::new() };
    let place = |span| text::place(record, span);
    let unknown = |word: Span<'_>| {
        let (code, place) = (unlisted(cx.release(), UnknownModifier), text::place(record, word));
        let message = format!("this release of Clang has no modifier `%{word}`");
        with_nearest(Finding::new(code, place, message), "", word.text, MODIFIERS.map(|it| it.0))
    };
    let text = match text::parse(source) {
        Ok(text) => text,
        Err(TextError::UnknownModifier(word)) if new_modifiers(cx).contains(word.text) => {
            return Vec::new();
        }
        Err(TextError::UnknownModifier(word)) => return vec![unknown(word)],
        Err(TextError::Malformed(span, message)) => {
            return vec![Finding::new(InvalidText, place(span), message)];
        }
        Err(TextError::TooDeep(span)) => {
            let message = "the directives nest too deeply here, so this text is not checked";
            return vec![Finding::new(MisreadText, place(span), message)];
        }
    };
    if cx.release().surely_has(LACKS_NEWER_MODIFIERS) {
        let mut keywords = text.directives().into_iter().map(|it| it.keyword);
        if let Some(word) = keywords.find(|it| NEWER_MODIFIERS.contains(&it.text)) {
            return vec![unknown(word)];
        }
    }
    if source.is_empty() && record.is_a(Diagnostic) {
        let message = format!("`{record}` has an empty message");
        return vec![Finding::new(MisreadText, place(Span::new(source)), message)];
    }
    let oddity = first_oddity(&text, record.is_a(Diagnostic));
    Vec::from_iter(oddity.map(|(span, message)| Finding::new(MisreadText, place(span), message)))
}

fn new_modifiers<'w>(cx: &Context<'w>) -> &'w FxHashSet<String> {
    cx.once_with(&(), |cx, ()| {
        let texts = cx.records.error_free_members(Diagnostic).into_iter().filter_map(text::of);
        established(cx.release(), texts, |source| match text::parse(source) {
            Err(TextError::UnknownModifier(word)) => Some(word.text),
            _ => None,
        })
    })
}

/// What the generator passes on, and Clang or its C++ compiler then trips over.
fn first_oddity<'t>(text: &Text<'t>, is_diagnostic: bool) -> Option<(Span<'t>, &'static str)> {
    let in_directives = || {
        text.directives().into_iter().find_map(|directive| {
            let mut labels = directive.branches.iter().filter_map(|it| it.label);
            let label = match directive.modifier {
                Modifier::Plural => {
                    labels.find(|it| !PLURAL_CONDITION.is_match(it.text)).map(|it| {
                        (it, "a condition of `%plural` holds only numbers, ranges and remainders")
                    })
                }
                Modifier::EnumSelect => labels
                    .chain(directive.name)
                    .find(|it| !it.is_identifier())
                    .map(|it| (it, "this becomes a name in C++, but is no identifier")),
                _ => None,
            };
            let large =
                directive.arguments.iter().find(|it| is_diagnostic && it.index > MAX_ARGUMENT);
            label
                .or(large.map(|it| (it.span, "Clang reads only one digit of an argument's number")))
        })
    };
    text.oddities.first().copied().or_else(in_directives)
}

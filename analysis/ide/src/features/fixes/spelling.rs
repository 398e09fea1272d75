//! The nearest name for a misspelt one.

use records::Code;
use records::eval::Cause;
use records::wording::nearest;
use syntax::{Operator, SyntaxKind, TextRange, TextSize};

use super::{FileSpan, QuickFix, Replacement};
use crate::semantics::{RootView, calls, is_word, is_word_char};

pub(super) fn respell(primary: FileSpan<'_>, wrong: &str, right: &str) -> Option<QuickFix> {
    let replacement = replace_word(primary, wrong, right)?;
    let before = &primary.parsed.text[..replacement.location.range.start().into()];
    let sigil = before.strip_suffix('{').unwrap_or(before).chars().next_back();
    let sigil: String = sigil.filter(|sigil| matches!(sigil, '$' | '!')).into_iter().collect();
    Some(QuickFix { title: format!("Change to `{sigil}{right}`"), replacements: vec![replacement] })
}

/// All uses of an undefined name are one diagnostic.
pub(super) fn everywhere(
    view: &RootView<'_>,
    code: Code,
    wrong: &str,
    right: &str,
) -> Option<QuickFix> {
    let name = view.store.symbols.find(wrong)?;
    let uses = view.evaluation.errors().iter().filter(|(_, error)| {
        code == error.code.into()
            && matches!(error.cause, Some(Cause::Undefined(_, other)) if other == name)
    });
    let mut replacements: Vec<_> = uses
        .filter_map(|(_, error)| replace_word(FileSpan::of(view, error.site), wrong, right))
        .collect();
    replacements.sort_by_cached_key(|it| (it.location.path.clone(), it.location.range.start()));
    replacements.dedup();
    let title = format!("Change to `{right}` in all {} places", replacements.len());
    (replacements.len() > 1).then_some(QuickFix { title, replacements })
}

pub(super) fn operators(primary: FileSpan<'_>) -> Vec<QuickFix> {
    let wrong = primary.text().trim_start_matches('!');
    let near = nearest(wrong, Operator::ALL.iter().map(|operator| operator.word()));
    near.into_iter().filter_map(|right| respell(primary, wrong, right)).collect()
}

pub(super) fn argument_names(view: &RootView<'_>, primary: FileSpan<'_>) -> Option<Vec<QuickFix>> {
    let argument =
        primary.ancestors().next().filter(|it| it.kind() == SyntaxKind::NamedArgument)?;
    let wrong = calls::argument_name(&argument)?;
    let signature = calls::signature(view.store, &argument.parent()?.parent()?)?;
    let names = signature.parameters.iter().map(|parameter| &view.store.symbols[parameter.name]);
    let near = nearest(&wrong, names);
    Some(near.into_iter().filter_map(|right| respell(primary, &wrong, right)).collect())
}

/// The name may be all of the span, or part of a `$name`, a `${name}` or a string.
fn replace_word(span: FileSpan<'_>, wrong: &str, right: &str) -> Option<Replacement> {
    let text = span.text();
    let (start, _) = text.rmatch_indices(wrong).find(|&(start, _)| {
        !text[..start].ends_with(is_word_char)
            && !text[start + wrong.len()..].starts_with(is_word_char)
    })?;
    let start = span.range.start() + TextSize::of(&text[..start]);
    // A record can be called anything, but only a word or a `$name` can be written here.
    let word = right.strip_prefix('$').unwrap_or(right);
    is_word(word).then(|| span.replace(TextRange::at(start, TextSize::of(wrong)), right))
}

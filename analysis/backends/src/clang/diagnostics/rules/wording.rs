//! A message starts in lower case, and ends without a full stop.
//!
//! The generator judges the raw text. Of a `%select` at either end it takes every part between two
//! bars for a choice, whatever is nested there.

use records::{Finding, Record};
use rustc_hash::FxHashSet;

use super::components::is_defined;
use crate::clang::diagnostics::ClangDiagnosticCode::*;
use crate::clang::diagnostics::text;
use crate::clang::span::Span;
use crate::clang::unlisted::{established, unlisted};
use crate::release::{CHECKS_DIAGNOSTIC_WORDING, LACKS_CLANG_WORDS_OF_22, Release};
use crate::schema::clang::diagnostics::{CompatWarningId, Diagnostic};
use crate::{Context, Model};

const PROPER_NAMES: &str = "AddressSanitizer CFString Clang Fuchsia GNUstep IBOutletCollection \
    Microsoft Neon Objective OpenACC OpenCL OpenMP Pascal Swift Unicode Vulkan WebAssembly";

pub(super) fn check<'w>(cx: &Context<'w>, diagnostic: Record<'w>) -> Vec<Finding> {
    let release = cx.release();
    // Where nothing states the release, only a newer class shows that the rule is in force.
    let is_checked = release.surely_has(CHECKS_DIAGNOSTIC_WORDING)
        || cx.records.class(CompatWarningId).is_some();
    let source = text::of(diagnostic).filter(|_| is_checked && is_defined(cx, diagnostic));
    let Some(source) = source.filter(|it| text::parse(it).is_ok()).map(Span::new) else {
        return Vec::new();
    };
    let Some(openings) = openings(source) else { return Vec::new() };
    let is_wrong = |word: &str| !may_open(word, release) && !usual_openings(cx).contains(word);
    let capitals = openings.into_iter().filter(|word| is_wrong(word.text)).map(|word| {
        let message = format!(
            "a message starts in lower case, and `{word}` is neither an acronym nor a name that \
             Clang knows"
        );
        Finding::new(unlisted(release, CapitalizedText), text::place(diagnostic, word), message)
    });
    let marks =
        endings(source).into_iter().map(Span::last).filter(|it| matches!(it.text, "." | "!"));
    let stops = marks.map(|mark| {
        let message = format!("a message cannot end in `{mark}`");
        Finding::new(PunctuatedText, text::place(diagnostic, mark), message)
    });
    capitals.take(1).chain(stops.take(1)).collect()
}

fn usual_openings<'w>(cx: &Context<'w>) -> &'w FxHashSet<String> {
    cx.once_with(&(), |cx, ()| {
        let texts = cx.records.error_free_members(Diagnostic).into_iter().filter_map(text::of);
        established(cx.release(), texts, |source| {
            openings(Span::new(source)).into_iter().flatten().map(|it| it.text)
        })
    })
}

/// The words that a message can start with. `None` if the braces of its first `%select` do not pair.
fn openings(source: Span<'_>) -> Option<Vec<Span<'_>>> {
    let Some(inside) = source.strip_prefix("%select{") else {
        return Some(vec![first_word(source)]);
    };
    let (choices, rest) = inside.split_at(unpaired(inside.text.char_indices(), '{', '}')?);
    let after = rest.split_at(rest.text.ceil_char_boundary("}0".len())).1.trim();
    Some(choices.split('|').map(|it| first_word(if it.is_empty() { after } else { it })).collect())
}

fn first_word(text: Span<'_>) -> Span<'_> {
    text.split_before(|it| " -,}".contains(it)).0
}

fn endings(source: Span<'_>) -> Vec<Span<'_>> {
    let choices = || {
        let digit = Some(source.last()).filter(|it| it.text.parse::<u8>().is_ok())?;
        let inside = source.up_to(digit).strip_suffix("}")?;
        let (before, choices) =
            inside.split_at(unpaired(inside.text.char_indices().rev(), '}', '{')? + 1);
        before.text.ends_with("select{").then(|| choices.split('|').collect())
    };
    choices().unwrap_or_else(|| vec![source])
}

/// The position of the first `close` that no `open` is waiting for.
fn unpaired(
    mut text: impl Iterator<Item = (usize, char)>,
    open: char,
    close: char,
) -> Option<usize> {
    let mut depth = 0;
    let found = text.find(|&(_, it)| {
        depth += i64::from(it == open) - i64::from(it == close);
        depth < 0
    });
    found.map(|(position, _)| position)
}

fn may_open(word: &str, release: Release) -> bool {
    let is_capital = |it: char| it.is_ascii_uppercase() || it.is_ascii_digit();
    let is_acronym = word.len() > 1 && word.chars().all(|it| is_capital(it) || "+_".contains(it));
    !word.starts_with(is_capital)
        || is_acronym
        || word == "C"
        || word.starts_with("NSInvocation")
        || PROPER_NAMES.split(' ').any(|it| it == word)
        || (word == "Itanium" && !release.surely_has(LACKS_CLANG_WORDS_OF_22))
}

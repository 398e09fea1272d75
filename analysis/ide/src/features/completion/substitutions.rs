//! The name in a `%sub{…}` of one of Clang's diagnostics.

use backends::clang::diagnostics::text;
use backends::schema::clang::diagnostics::TextSubstitution;

use super::CompletionKind;
use super::completer::{Candidate, Completer, Rank};
use crate::semantics::is_word_char;
use crate::semantics::substitutions::is_opened;

/// The generator finds a substitution wherever it is defined, even below its use.
pub(super) fn in_string(cx: &mut Completer<'_>, typed: &str) -> Option<()> {
    let before = Some(typed.trim_end_matches(is_word_char)).filter(|it| is_opened(it))?;
    cx.typed = typed[before.len()..].to_owned();
    let known = cx.evaluation.records().derived_unordered(TextSubstitution);
    for record in known.into_iter().filter(|it| !it.is_anonymous()) {
        let detail = text::of(record).unwrap_or_default().to_owned();
        cx.add(record.given_name(), Rank::Global, Candidate::Plain(CompletionKind::Record, detail));
    }
    Some(())
}

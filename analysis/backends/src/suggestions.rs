//! What an unknown name may be a misspelling of.

use records::wording::nearest;
use records::{Finding, Fix};

/// Ends the message with the closest of `known`, written after `sigil`, and offers the close ones.
pub(crate) fn with_nearest<'a>(
    mut finding: Finding,
    sigil: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Finding {
    let similar = nearest(name, known);
    if let Some(closest) = similar.first() {
        finding.message += &format!("; did you mean `{sigil}{closest}`?");
    }
    finding.with_fixes(Fix::renames(name, similar))
}

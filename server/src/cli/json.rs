//! `--format json`

use ide::{Analysis, Diagnostic, Severity};
use serde::Serialize;

use super::span::Span;
use super::{CliError, CliResult};

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    at: Span,
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    related: Vec<RelatedEntry<'a>>,
}

#[derive(Serialize)]
struct RelatedEntry<'a> {
    #[serde(flatten)]
    at: Span,
    message: &'a str,
}

pub(super) fn render(analysis: &Analysis, diagnostics: &[Diagnostic]) -> CliResult<String> {
    let entries = diagnostics.iter().map(|diagnostic| entry(analysis, diagnostic));
    to_text(&entries.collect::<Result<Vec<_>, _>>()?)
}

fn entry<'a>(analysis: &Analysis, diagnostic: &'a Diagnostic) -> CliResult<Entry<'a>> {
    let related = diagnostic.related.iter().map(|related| {
        Ok(RelatedEntry { at: Span::of(analysis, &related.location)?, message: &related.message })
    });
    Ok(Entry {
        at: Span::of(analysis, &diagnostic.location)?,
        severity: severity(diagnostic),
        code: diagnostic.code.name(),
        message: &diagnostic.message,
        related: related.collect::<CliResult<_>>()?,
    })
}

pub(super) fn severity(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.code.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

/// Also escapes DEL and the C1 controls, which JSON allows and a terminal would interpret.
pub(super) fn to_text(value: &impl Serialize) -> CliResult<String> {
    let json = serde_json::to_string_pretty(value)
        .map_err(|cause| CliError(format!("cannot write JSON: {cause}")))?;
    let mut text = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        match c {
            '\u{7f}'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(c)),
            _ => text.push(c),
        }
    }
    Ok(text + "\n")
}

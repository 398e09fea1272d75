//! `--format json`

use std::borrow::Cow;

use analysis::{Analysis, Diagnostic, Location, Severity};
use serde::Serialize;

use super::Failure;
use super::span::Span;

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    related: Vec<RelatedEntry<'a>>,
}

#[derive(Serialize)]
struct RelatedEntry<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    message: &'a str,
}

#[derive(Serialize)]
struct Place<'a> {
    file: Cow<'a, str>,
    #[serde(flatten)]
    span: Span,
}

pub(super) fn render(analysis: &Analysis, diagnostics: &[Diagnostic]) -> Result<String, Failure> {
    let entries = diagnostics.iter().map(|diagnostic| entry(analysis, diagnostic));
    to_text(&entries.collect::<Result<Vec<_>, _>>()?)
}

fn entry<'a>(analysis: &Analysis, diagnostic: &'a Diagnostic) -> Result<Entry<'a>, Failure> {
    let related = diagnostic.related.iter().map(|related| {
        Ok(RelatedEntry { place: place(analysis, &related.location)?, message: &related.message })
    });
    Ok(Entry {
        place: place(analysis, &diagnostic.location)?,
        severity: match diagnostic.code.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        },
        code: diagnostic.code.name(),
        message: &diagnostic.message,
        related: related.collect::<Result<_, Failure>>()?,
    })
}

fn place<'a>(analysis: &Analysis, location: &'a Location) -> Result<Place<'a>, Failure> {
    Ok(Place { file: location.path.to_string_lossy(), span: Span::of(analysis, location)? })
}

/// JSON may hold the controls from DEL on as they are, and a terminal would obey them.
pub(super) fn to_text(value: &impl Serialize) -> Result<String, Failure> {
    let json = serde_json::to_string_pretty(value)
        .map_err(|cause| Failure(format!("cannot write JSON: {cause}")))?;
    let mut text = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        match c {
            '\u{7f}'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(c)),
            _ => text.push(c),
        }
    }
    Ok(text + "\n")
}

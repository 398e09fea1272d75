//! `--format json`

use std::borrow::Cow;

use analysis::{Analysis, Diagnostic, Location, Severity, TextSize, WideEncoding};
use serde::Serialize;

use super::Failure;

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    span: Span<'a>,
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    related: Vec<RelatedEntry<'a>>,
}

#[derive(Serialize)]
struct RelatedEntry<'a> {
    #[serde(flatten)]
    span: Span<'a>,
    message: &'a str,
}

/// Counted from 1, in characters. The end is exclusive.
#[derive(Serialize)]
struct Span<'a> {
    file: Cow<'a, str>,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

pub(super) fn render(analysis: &Analysis, diagnostics: &[Diagnostic]) -> Result<String, Failure> {
    let entries = diagnostics.iter().map(|diagnostic| entry(analysis, diagnostic));
    serde_json::to_string_pretty(&entries.collect::<Result<Vec<_>, _>>()?)
        .map_err(|cause| Failure(format!("cannot write JSON: {cause}")))
}

fn entry<'a>(analysis: &Analysis, diagnostic: &'a Diagnostic) -> Result<Entry<'a>, Failure> {
    let related = diagnostic.related.iter().map(|related| {
        Ok(RelatedEntry { span: span(analysis, &related.location)?, message: &related.message })
    });
    Ok(Entry {
        span: span(analysis, &diagnostic.location)?,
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

fn span<'a>(analysis: &Analysis, location: &'a Location) -> Result<Span<'a>, Failure> {
    let lines = analysis.line_index(&location.path)?;
    let position = |offset: TextSize| {
        let lines = lines.as_ref()?;
        let wide = lines.to_wide(WideEncoding::Utf32, lines.try_line_col(offset)?)?;
        Some((wide.line + 1, wide.col + 1))
    };
    let (line, column) = position(location.range.start()).unwrap_or((1, 1));
    let (end_line, end_column) = position(location.range.end()).unwrap_or((line, column));
    Ok(Span { file: location.path.to_string_lossy(), line, column, end_line, end_column })
}

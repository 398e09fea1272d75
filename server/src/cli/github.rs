//! `--format github`: workflow commands, which GitHub Actions shows as annotations.

use std::path::Path;

use ide::{Analysis, Diagnostic, Location, Severity};

use super::span::Span;
use super::{CliResult, terminal};

/// One line for each diagnostic. Paths are relative to `repository`.
pub(super) fn render(
    analysis: &Analysis,
    diagnostics: &[Diagnostic],
    repository: &Path,
) -> CliResult<String> {
    diagnostics.iter().map(|diagnostic| annotation(analysis, diagnostic, repository)).collect()
}

fn annotation(
    analysis: &Analysis,
    diagnostic: &Diagnostic,
    repository: &Path,
) -> CliResult<String> {
    let file = |location: &Location| {
        let path = location.path.strip_prefix(repository).unwrap_or(&location.path);
        terminal::line(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    };
    // The Actions log shows only the message, so it repeats the location.
    let located = |location: &Location, message: &str| -> CliResult<String> {
        let Span { line, column, .. } = Span::of(analysis, location)?;
        Ok(format!("{}:{line}:{column}: {}", file(location), terminal::line(message)))
    };
    let mut message = located(&diagnostic.location, &diagnostic.message)?;
    for note in &diagnostic.related {
        message += &format!("\nnote: {}", located(&note.location, &note.message)?);
    }

    let command = match diagnostic.code.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let Span { line, column, end_line, end_column, .. } = Span::of(analysis, &diagnostic.location)?;
    // GitHub takes columns only within one line.
    let columns = match line == end_line {
        true => format!(",col={column},endColumn={end_column}"),
        false => String::new(),
    };
    Ok(format!(
        "::{command} file={},line={line},endLine={end_line}{columns},title={}::{}\n",
        escape_property(&file(&diagnostic.location)),
        diagnostic.code.name(),
        escape_message(&message),
    ))
}

fn escape_message(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

//! `--format human`: excerpts of the source, in rustc's style.

use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use ide::{Analysis, Coverage, Diagnostic, Location, Severity};

use super::{CliResult, terminal};

/// The text is coloured; `anstream` strips that unless it goes to a terminal. Paths under `base`
/// are shown relative to it.
pub(super) fn render(
    analysis: &Analysis,
    diagnostics: &[Diagnostic],
    base: &Path,
) -> CliResult<String> {
    let mut report = String::new();
    for Diagnostic { code, location, message, related, .. } in diagnostics {
        let level = match code.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(terminal::line(message)).id(code.name());
        let mut groups = vec![title.element(excerpt(analysis, location, base)?)];
        for note in related {
            let title = Level::NOTE.primary_title(terminal::line(&note.message));
            groups.push(title.element(excerpt(analysis, &note.location, base)?));
        }
        report += &Renderer::styled().render(&groups);
        report += "\n\n";
    }
    Ok(report)
}

/// The last line of a report.
pub(super) fn summary(diagnostics: &[Diagnostic], coverage: &Coverage) -> String {
    let hint = match coverage.unchecked.is_empty() {
        true => "",
        false => " (`tablegen-analyzer roots` says why)",
    };
    format!("{}; {}{hint}\n", problem_counts(diagnostics), file_counts(coverage))
}

pub(super) fn problem_counts(diagnostics: &[Diagnostic]) -> String {
    let number = |severity| diagnostics.iter().filter(|it| it.code.severity() == severity).count();
    let errors = count(number(Severity::Error), "error");
    let notes = diagnostics.iter().filter(|it| it.code.severity() == Severity::Note);
    let unused = notes.filter(|it| ide::marks_unnecessary_code(it.code)).count();
    let others = [(number(Severity::Warning), "warning"), (unused, "unused name")];
    let others = others.into_iter().filter(|it| it.0 > 0);
    others.fold(errors, |counts, (number, noun)| format!("{counts}, {}", count(number, noun)))
}

/// Empty, or a note on the files whose dead code cannot be told.
pub(super) fn unsearched(coverage: &Coverage, base: &Path) -> String {
    let Some(first) = coverage.unsearched.first() else { return String::new() };
    let first = terminal::line(&first.strip_prefix(base).unwrap_or(first).to_string_lossy());
    let files = match coverage.unsearched.len() {
        1 => format!("`{first}` was not searched for dead code"),
        files => format!("{files} files were not searched for dead code, such as `{first}`"),
    };
    format!("note: {files}: a root has errors, or a generator whose source is not in the project\n")
}

pub(super) fn file_counts(coverage: &Coverage) -> String {
    let checked = count(coverage.checked, "file");
    match coverage.unchecked.len() {
        0 => format!("{checked} checked"),
        unchecked => format!("{checked} checked, {unchecked} not checked"),
    }
}

pub(super) fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

fn excerpt(analysis: &Analysis, location: &Location, base: &Path) -> CliResult<Element<'static>> {
    let Location { path, range } = location;
    let shown_path = terminal::line(&path.strip_prefix(base).unwrap_or(path).to_string_lossy());
    let (Some(text), Some(lines)) = (analysis.text(path)?, analysis.line_index(path)?) else {
        return Ok(Origin::path(shown_path).into());
    };
    // Pass only the marked lines: rendering takes time linear in the source it gets.
    let first = lines.line_col(range.start());
    let (start, end) = (usize::from(range.start()), usize::from(range.end()));
    let lines_start = start - first.col as usize;
    let lines_end = text[end..].find(['\r', '\n']).map_or(text.len(), |length| end + length);
    let [before, marked, after] =
        [lines_start..start, start..end, end..lines_end].map(|part| terminal::lines(&text[part]));
    let snippet: Snippet<'_, Annotation<'_>> = Snippet::source(format!("{before}{marked}{after}"))
        .path(shown_path)
        .line_start(first.line as usize + 1)
        .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
    Ok(snippet.into())
}

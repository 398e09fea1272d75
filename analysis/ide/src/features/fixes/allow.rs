//! Writes the comment that silences a warning.

use std::path::Path;

use records::{Code, Severity};
use syntax::{SyntaxKind, TextRange, TextSize};

use super::{FileSpan, QuickFix, Replacement};
use crate::control::{self, ALLOW, ALLOW_FILE, MARKER, statements_around, token_at};
use crate::semantics::parsed_alone;
use crate::{Analysis, Cancellable};

impl Analysis {
    /// The ways to silence a diagnostic with this code and range, or to fix the comment that
    /// was meant to. It evaluates nothing.
    pub fn allow(&self, path: &Path, range: TextRange, code: Code) -> Cancellable<Vec<QuickFix>> {
        self.run(|db| {
            let file = db.file(path);
            let (path, name) = (file.path(db), code.name());
            if code.severity() == Severity::Error || project::is_project_file(db, file) {
                return Vec::new();
            }
            let files =
                project::root_of(db, file).into_iter().flat_map(|it| project::load(db, it).files());
            let mut parses = files.filter(|(other, _)| *other == path).map(|(_, parsed)| parsed);
            let parsed = parses.next().unwrap_or_else(|| parsed_alone(db, path));
            let span = FileSpan { path, parsed, range };
            if code == project::CommentCode::InvalidControlComment.into() {
                return respell_code(span);
            }
            let comment = |keyword| format!("// {MARKER} {keyword}({name})");
            let fix = |place, replacement| QuickFix {
                title: format!("Allow `{name}` {place}"),
                replacements: vec![replacement],
            };
            let here = above_statement(span, &comment(ALLOW)).map(|it| fix("here", it));
            here.into_iter()
                .chain([fix("in this file", at_top(span, &comment(ALLOW_FILE)))])
                .collect()
        })
    }
}

fn respell_code(span: FileSpan<'_>) -> Vec<QuickFix> {
    let (_, problems) = control::read(span.parsed);
    let nearest =
        problems.into_iter().filter(|it| it.range == span.range).flat_map(|it| it.nearest);
    let respell = |code| QuickFix {
        title: format!("Change to `{code}`"),
        replacements: vec![span.replace(span.range, code)],
    };
    nearest.map(respell).collect()
}

/// `None` for a diagnostic about the whole file.
fn above_statement(span: FileSpan<'_>, comment: &str) -> Option<Replacement> {
    let token =
        token_at(span.parsed, span.range.start()).filter(|_| span.range.end() > 0.into())?;
    let before =
        |at: TextSize| span.parsed.text[..at.into()].rsplit('\n').next().unwrap_or_default();
    let line_start = |at: TextSize| at - TextSize::of(before(at));
    let above =
        |at: TextSize| span.insert(line_start(at), format!("{}{comment}\n", span.indentation(at)));
    if matches!(token.kind(), SyntaxKind::DirectiveWord | SyntaxKind::MacroName) {
        return Some(above(span.range.start()));
    }
    let starts = statements_around(span.parsed, span.range).map(|it| it.text_range().start());
    let starts = Vec::from_iter(starts);
    let innermost = *starts.first()?;
    let mut on_its_line = starts.into_iter().take_while(|&start| start >= line_start(innermost));
    if let Some(first) = on_its_line.find(|&start| before(start).trim().is_empty()) {
        return Some(above(first));
    }
    // A comment above would cover another statement, so this one gets a line of its own.
    let gap = TextRange::new(
        line_start(innermost) + TextSize::of(before(innermost).trim_end()),
        innermost,
    );
    let indentation = span.indentation(innermost);
    Some(span.replace(gap, format!("\n{indentation}{comment}\n{indentation}")))
}

/// Below the banner, which is a first paragraph of comments.
fn at_top(span: FileSpan<'_>, comment: &str) -> Replacement {
    let text = &*span.parsed.text;
    let banner = text.split_inclusive('\n').take_while(|line| line.starts_with("//"));
    let end: TextSize = banner.map(TextSize::of).sum();
    let next_line = text[end.into()..].lines().next();
    match end > 0.into() && next_line.is_some_and(|line| line.trim().is_empty()) {
        true => span.insert(end, format!("\n{comment}\n")),
        false => span.insert(0.into(), format!("{comment}\n\n")),
    }
}

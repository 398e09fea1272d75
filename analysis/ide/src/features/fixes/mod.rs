//! Quick fixes: from what a diagnostic suggests to edits.

mod allow;
mod arguments;
mod assignments;
mod casts;
mod equivalents;
mod flags;
mod removal;
mod scheduling;
mod spelling;
#[cfg(test)]
mod tests;

use std::path::Path;

use records::eval::EvaluationCode;
use records::program::{LoadedProgram, ParsedFile, SyntaxCode};
use records::store::Site;
use records::{Diagnostic, Family, Fix, Location};
use syntax::{SyntaxNode, TextRange, TextSize};

use crate::semantics::{RootView, inclusion_at};
use crate::{Analysis, Cancellable, queries, undefined_methods, unused};

/// One way to fix a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QuickFix {
    /// Plain text on one line.
    pub title: String,
    /// No two overlap.
    pub replacements: Vec<Replacement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub location: Location,
    pub text: String,
}

impl Analysis {
    /// The diagnostics that touch a range, each with its fixes, the likeliest first.
    pub fn fixes(
        &self,
        path: &Path,
        range: TextRange,
        families: &[Family],
    ) -> Cancellable<Vec<(Diagnostic, Vec<QuickFix>)>> {
        self.run(|db| {
            let file = db.file(path);
            let Some(root) = project::root_of(db, file) else { return Vec::new() };
            let mut diagnostics = queries::diagnostics(db, root, families.to_vec()).clone();
            diagnostics.extend(unused::locals(db, root, families));
            diagnostics.extend(undefined_methods::check(db, root, families));
            diagnostics.retain(|Diagnostic { location, .. }| {
                location.path == file.path(db) && location.range.intersect(range).is_some()
            });
            let with_fixes = |diagnostic| {
                let fixes = match removal::remove_unused(db, root, &diagnostic) {
                    Some(removal) => Some(vec![removal]),
                    None => RootView::read(db, root, |view| fixes_of(view, &diagnostic)),
                };
                (diagnostic, fixes.unwrap_or_default())
            };
            diagnostics.into_iter().map(with_fixes).collect()
        })
    }
}

fn fixes_of(view: &RootView<'_>, diagnostic: &Diagnostic) -> Option<Vec<QuickFix>> {
    let primary = FileSpan::at(view.loaded, &diagnostic.location)?;
    if diagnostic.code == EvaluationCode::MissingArgument.into() {
        return Some(vec![arguments::supply(view, primary)?]);
    } else if diagnostic.code == EvaluationCode::UnexpectedArgument.into() {
        return spelling::argument_names(view, primary);
    } else if diagnostic.code == SyntaxCode::UnknownOperator.into() {
        return Some(spelling::operators(primary));
    }
    let mut fixes = Vec::new();
    let mut in_all_places = Vec::new();
    for fix in &diagnostic.fixes {
        fixes.extend(match fix {
            Fix::Rename { wrong, right } => {
                in_all_places.extend(spelling::everywhere(view, diagnostic.code, wrong, right));
                spelling::respell(primary, wrong, right)
            }
            Fix::Cast(ty) => casts::cast(primary, ty),
            Fix::AddSchedInfo { models, accesses } => scheduling::describe(view, models, accesses),
            Fix::SetFlag { instructions, field, value } => {
                flags::set(view, primary, instructions, field, *value)
            }
            Fix::RemoveAssignment(field) => assignments::remove(primary, field),
            Fix::DeclarationToLet(field) => assignments::declaration_to_let(primary, field),
            Fix::ParentToLet { field, elements } => {
                assignments::parent_to_let(primary, field, elements)
            }
            Fix::ExtendLists(lists) => assignments::extend_lists(view, lists),
        });
    }
    fixes.extend(in_all_places.into_iter().take(1));
    fixes.dedup();
    Some(fixes)
}

/// A range of active text.
#[derive(Clone, Copy)]
struct FileSpan<'a> {
    path: &'a Path,
    parsed: &'a ParsedFile,
    range: TextRange,
}

impl<'a> FileSpan<'a> {
    fn at(loaded: &'a LoadedProgram, location: &Location) -> Option<FileSpan<'a>> {
        let inclusion = inclusion_at(loaded, &location.path, location.range.start())?;
        let (path, parsed) = loaded.files().nth(inclusion)?;
        Some(FileSpan { path, parsed, range: location.range })
    }

    fn of(view: &RootView<'a>, site: Site) -> FileSpan<'a> {
        let path = view.sources.path(view.sources.inclusion(view.store, site));
        FileSpan { path, parsed: view.parsed_file(site), range: view.range(site) }
    }

    fn text(self) -> &'a str {
        &self.parsed.text[self.range]
    }

    /// The nodes that cover it, the smallest first.
    fn ancestors(self) -> impl Iterator<Item = SyntaxNode> + use<> {
        self.parsed.parse().syntax().covering_element(self.range).ancestors()
    }

    fn replace(self, range: TextRange, text: impl Into<String>) -> Replacement {
        let is_crlf = self.parsed.text.split_once('\n').is_some_and(|it| it.0.ends_with('\r'));
        let text = text.into().replace('\n', if is_crlf { "\r\n" } else { "\n" });
        Replacement { location: Location { path: self.path.to_owned(), range }, text }
    }

    fn insert(self, offset: TextSize, text: impl Into<String>) -> Replacement {
        self.replace(TextRange::empty(offset), text)
    }

    /// The blanks at the start of the line that holds an offset.
    fn indentation(self, offset: TextSize) -> &'a str {
        let before = &self.parsed.text[..offset.into()];
        let line = before.rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Where a new line can follow what ends at `end`: past a comment beside it, if there is one.
    fn past_comment(self, end: TextSize) -> TextSize {
        let rest = self.parsed.text[end.into()..].lines().next().unwrap_or_default();
        if rest.trim_start().starts_with("//") { end + TextSize::of(rest) } else { end }
    }
}

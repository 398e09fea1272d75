//! Quick fixes: from a diagnostic's remedies to edits.

mod arguments;
mod casts;
mod descriptions;
mod flags;
mod spelling;
#[cfg(test)]
mod tests;

use std::path::Path;

use project::Db;
use records::eval::EvaluationCode;
use records::program::{ParsedFile, SyntaxCode};
use records::store::Site;
use records::{Diagnostic, Family, Fix, Location};
use syntax::{SyntaxNode, TextRange, TextSize};

use super::View;
use crate::{Analysis, Cancellable, queries};

/// One way to mend a diagnostic.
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
        self.run(|db| fixes_in(db, path, range, families).unwrap_or_default())
    }
}

fn fixes_in(
    db: &dyn Db,
    path: &Path,
    range: TextRange,
    families: &[Family],
) -> Option<Vec<(Diagnostic, Vec<QuickFix>)>> {
    let file = db.file(path);
    let root = project::root_of(db, file)?;
    let mut diagnostics = queries::diagnostics(db, root, families.to_vec()).clone();
    diagnostics.retain(|Diagnostic { location, .. }| {
        location.path == file.path(db) && location.range.intersect(range).is_some()
    });
    let evaluation = queries::records(db, root).read();
    let view = View::new(&evaluation, project::load(db, root));
    let with_fixes = |diagnostic| {
        let fixes = fixes_of(&view, &diagnostic).unwrap_or_default();
        (diagnostic, fixes)
    };
    Some(diagnostics.into_iter().map(with_fixes).collect())
}

fn fixes_of(view: &View<'_>, diagnostic: &Diagnostic) -> Option<Vec<QuickFix>> {
    let blamed = Spot::at(view, &diagnostic.location)?;
    if diagnostic.code == EvaluationCode::MissingArgument.into() {
        return Some(vec![arguments::supply(view, blamed)?]);
    } else if diagnostic.code == EvaluationCode::UnexpectedArgument.into() {
        return spelling::argument_names(view, blamed);
    } else if diagnostic.code == SyntaxCode::UnknownOperator.into() {
        return Some(spelling::operators(blamed));
    }
    let mut fixes = Vec::new();
    let mut in_all_places = Vec::new();
    for fix in &diagnostic.fixes {
        fixes.extend(match fix {
            Fix::Respell { wrong, right } => {
                in_all_places.extend(spelling::everywhere(view, diagnostic.code, wrong, right));
                spelling::respell(blamed, wrong, right)
            }
            Fix::Cast(ty) => casts::cast(blamed, ty),
            Fix::Describe { models, accesses } => descriptions::describe(view, models, accesses),
            Fix::SetFlag { instructions, field, value } => {
                flags::set(view, blamed, instructions, field, *value)
            }
        });
    }
    fixes.extend(in_all_places.into_iter().take(1));
    fixes.dedup();
    Some(fixes)
}

/// A range of active text.
#[derive(Clone, Copy)]
struct Spot<'a> {
    path: &'a Path,
    parsed: &'a ParsedFile,
    range: TextRange,
}

impl<'a> Spot<'a> {
    fn at(view: &View<'a>, location: &Location) -> Option<Spot<'a>> {
        let mut inclusions = view.loaded.program.inclusions.iter().zip(&view.loaded.parsed_files);
        let (inclusion, parsed) = inclusions.find(|(inclusion, parsed)| {
            inclusion.path == location.path
                && parsed.source_map.node_at(location.range.start()).is_some()
        })?;
        Some(Spot { path: &inclusion.path, parsed, range: location.range })
    }

    fn of(view: &View<'a>, site: Site) -> Spot<'a> {
        let path = view.sources.path(view.sources.inclusion(view.store, site));
        Spot { path, parsed: view.parsed_file(site), range: view.range(site) }
    }

    fn text(self) -> &'a str {
        &self.parsed.text[self.range]
    }

    /// The nodes that cover it, the smallest first.
    fn ancestors(self) -> impl Iterator<Item = SyntaxNode> + use<> {
        self.parsed.parse().syntax().covering_element(self.range).ancestors()
    }

    fn replace(self, range: TextRange, text: impl Into<String>) -> Replacement {
        let mut text = text.into();
        if self
            .parsed
            .text
            .lines()
            .next()
            .is_some_and(|first| self.parsed.text[first.len()..].starts_with("\r\n"))
        {
            text = text.replace('\n', "\r\n");
        }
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

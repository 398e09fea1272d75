//! The equivalent that GlobalISel lacks to import a pattern. It needs no diagnostic.

use std::path::Path;

use records::Location;
use records::program::LoadedProgram;
use syntax::{SyntaxKind, TextSize};

use super::{FileSpan, QuickFix, Replacement};
use crate::semantics::Cursor;
use crate::semantics::imports::{Addition, import_status, importing_root};
use crate::semantics::patterns::enclosing_patterns;
use crate::{Analysis, Cancellable};

impl Analysis {
    /// For the patterns of the statement at a position. It may evaluate another root.
    pub fn missing_equivalents(&self, path: &Path, offset: TextSize) -> Cancellable<Vec<QuickFix>> {
        self.run(|db| missing_equivalents(&Cursor::new(db, path, offset)?))
            .map(Option::unwrap_or_default)
    }
}

fn missing_equivalents(cursor: &Cursor<'_>) -> Option<Vec<QuickFix>> {
    let name = cursor.read(|view| enclosing_patterns(view, cursor))?;
    let root = importing_root(cursor, name)?;
    let status = import_status(cursor, root, name)?;
    let loaded = project::load(cursor.db, root);
    Some(status.additions.iter().filter_map(|it| fix(loaded, it)).collect())
}

fn fix(loaded: &LoadedProgram, Addition { title, statements }: &Addition) -> Option<QuickFix> {
    let mut replacements = Vec::<Replacement>::new();
    for (after, text) in statements {
        let next = insert_after(loaded, after, text)?;
        match replacements.last_mut().filter(|last| last.location == next.location) {
            Some(last) => last.text += &next.text,
            None => replacements.push(next),
        }
    }
    Some(QuickFix { title: format!("Add {title}"), replacements })
}

/// At the top level, so that no `let` or loop covers it.
fn insert_after(loaded: &LoadedProgram, after: &Location, text: &str) -> Option<Replacement> {
    let span = FileSpan::at(loaded, after)?;
    let mut statements =
        Vec::from_iter(span.ancestors().filter(|it| it.kind() != SyntaxKind::Block));
    statements.pop();
    let gap = if text.contains('\n') { "\n\n" } else { "\n" };
    Some(
        span.insert(
            span.past_comment(statements.last()?.text_range().end()),
            format!("{gap}{text}"),
        ),
    )
}

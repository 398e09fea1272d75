//! Narrows a report to what was changed since a git revision.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use project::{Changes, Db, GitError};
use records::program::ParsedFile;
use records::{Diagnostic, Location, Severity};
use syntax::{SyntaxKind, TextRange};

use crate::control::token_at;
use crate::semantics::parsed_alone;
use crate::{Analysis, Cancellable, queries};

impl Analysis {
    /// Every error, and each other diagnostic that stands on a changed line or links to one.
    pub fn on_changed_lines(
        &self,
        diagnostics: Vec<Diagnostic>,
        changes: Changes,
    ) -> Cancellable<Result<Vec<Diagnostic>, GitError>> {
        self.run(|db| {
            let (mut lines, mut kept) =
                (ChangedLines { db, changes, files: BTreeMap::new() }, vec![]);
            for diagnostic in diagnostics {
                let mut is_shown = diagnostic.code.severity() == Severity::Error;
                let related = diagnostic.related.iter().map(|note| &note.location);
                for location in [&diagnostic.location].into_iter().chain(related) {
                    is_shown = is_shown || lines.touch(location)?;
                }
                kept.extend(is_shown.then_some(diagnostic));
            }
            Ok(kept)
        })
    }
}

struct ChangedLines<'a> {
    db: &'a dyn Db,
    changes: Changes,
    files: BTreeMap<PathBuf, Vec<Range<u32>>>,
}

impl ChangedLines<'_> {
    fn touch(&mut self, Location { path, range }: &Location) -> Result<bool, GitError> {
        let file = self.db.file(path);
        if !self.files.contains_key(path) {
            self.files.insert(path.clone(), self.changes.lines(path, file.text(self.db))?);
        }
        let changed = &self.files[path];
        // An empty range at the start stands for the whole file.
        if range.end() == 0.into() || changed.is_empty() {
            return Ok(!changed.is_empty());
        }
        let range = with_value(parsed_alone(self.db, path), *range);
        let index = queries::lines(self.db, file);
        let [first, last] = [range.start(), range.end()].map(|at| index.line_col(at).line);
        let next = changed.get(changed.partition_point(|lines| lines.end <= first));
        Ok(next.is_some_and(|lines| lines.start <= last))
    }
}

/// The name of a field or a parent stands for its value or arguments too, which may take more lines.
fn with_value(parsed: &ParsedFile, name: TextRange) -> TextRange {
    let node = token_at(parsed, name.start()).and_then(|token| token.parent());
    node.filter(|it| matches!(it.kind(), SyntaxKind::Assignment | SyntaxKind::ClassRef))
        .map_or(name, |it| it.text_range().cover(name))
}

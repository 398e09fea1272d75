//! The errors of the statements that were just edited, ahead of all that depends on them.

use std::path::Path;

use backends::ReleaseCode::UnavailableSyntax;
use project::{Db, File, RootId};
use records::replay::{Sources, Stage};
use records::{Diagnostic, Family, Location, Severity, provenance};
use rustc_hash::FxHashSet;

use crate::checking::with_levels;
use crate::latest::{self, Latest};
use crate::{Analysis, Cancellable, guessed_headers};

/// What a check will find in the edited statements of one file, as far as the language goes.
#[derive(Debug, Default)]
pub struct EditedStatements {
    /// Those of evaluation, and so none of syntax.
    pub errors: Vec<Diagnostic>,
    places: Vec<Location>,
}

impl EditedStatements {
    /// Whether an earlier diagnostic is gone, unless it is among the errors. One that links to
    /// another statement may come from a use there, which has not been evaluated again.
    pub fn supersede(&self, earlier: &Diagnostic) -> bool {
        let related = earlier.related.iter().map(|note| &note.location);
        earlier.code.family() == Family::Language
            && earlier.code != UnavailableSyntax.into()
            && is_error(earlier)
            && related.chain([&earlier.location]).all(|it| self.contain(it))
    }

    pub fn contain(&self, Location { path, range }: &Location) -> bool {
        self.places.iter().any(|it| it.range.contains_range(*range) && it.path == *path)
    }
}

impl Analysis {
    /// Evaluates what was edited in a file's root, and its dependents if that is quick.
    pub fn catch_up(&self, path: &Path) -> Cancellable<Stage> {
        self.run(|db| match project::root_of(db, db.file(path)) {
            Some(root) => latest::catch_up(db, root),
            None => Stage::Exact,
        })
    }

    /// Empty for a root that was not evaluated before, or whose includes have changed.
    pub fn edited_statements(&self, path: &Path) -> Cancellable<EditedStatements> {
        let find = |db: &dyn Db| {
            let file = db.file(path);
            let root = project::root_of(db, file);
            let root = root.filter(|&root| latest::catch_up(db, root) != Stage::Outdated);
            root.map(|root| edited_statements(db, root, file)).unwrap_or_default()
        };
        self.promptly(|| self.run(find)).answer
    }
}

fn edited_statements(db: &dyn Db, root: RootId<'_>, file: File) -> EditedStatements {
    let (loaded, latest) = (project::load(db, root), Latest::of(db, root));
    let release = latest.config(db, root).release;
    let evaluation = latest.read();
    let (store, sources) = (&evaluation.store, Sources::new(&evaluation, loaded));
    let places = evaluation.edited_statements().iter().map(|&it| sources.extent(store, it));
    let places = places.filter(|it| it.path == file.path(db)).collect();
    let edited = FxHashSet::from_iter(evaluation.edited_statements());
    let has_failed = evaluation.errors().iter().any(|(item, _)| edited.contains(item));
    // With those of the other statements, as a mistake that they share is reported once.
    let mut errors =
        if has_failed { provenance::locate(&evaluation, &[], loaded) } else { Vec::new() };
    let dated = provenance::locate_dated(&evaluation, loaded);
    drop(evaluation);

    backends::judge_by_release(&mut errors, dated, release);
    provenance::blame_unclosed(loaded, &mut errors);
    guessed_headers::soften(db, root, &mut errors);
    let mut errors = with_levels(db, db.file(root.root(db).path()), errors);
    let found = EditedStatements { errors: Vec::new(), places };
    errors.retain(|it| is_error(it) && found.contain(&it.location));
    EditedStatements { errors, ..found }
}

/// A warning can wait, and a comment may allow it.
fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.code.severity() == Severity::Error
}

//! From a root to its records, and from those to its diagnostics.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use line_index::LineIndex;
use rustc_hash::FxHashSet;
use syntax::OutsideMacros;

use crate::db::{Db, File};
use crate::project::{self, RootId};
use crate::{Diagnostic, Dump, Family};

#[salsa::tracked]
pub(crate) fn lines(db: &dyn Db, file: File) -> Arc<LineIndex> {
    Arc::new(LineIndex::new(file.text(db)))
}

#[salsa::tracked]
fn diagnostics<'db>(db: &'db dyn Db, root: RootId<'db>, _families: Vec<Family>) -> Vec<Diagnostic> {
    merged(project::load(db, root).diagnostics.clone())
}

pub(crate) fn check_root(db: &dyn Db, root: RootId<'_>, families: &[Family]) -> Vec<Diagnostic> {
    diagnostics(db, root, families.to_vec()).clone()
}

pub(crate) fn check_file(db: &dyn Db, file: File, families: &[Family]) -> Vec<Diagnostic> {
    match project::root_of(db, file) {
        Some(root) => check_root(db, root, families),
        None => check_rootless(db, file),
    }
}

fn check_rootless(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let reading = project::reading(db, file, OutsideMacros::default());
    merged(reading.syntax_errors(file.path(db)).chain(project::no_root_note(db, file)).collect())
}

pub(crate) fn check_paths(db: &dyn Db, paths: &[PathBuf], families: &[Family]) -> Vec<Diagnostic> {
    let mut roots = Vec::new();
    let mut diagnostics = Vec::new();
    for file in paths.iter().flat_map(|path| project::files_at(db, path)) {
        match project::root_of(db, file) {
            Some(root) if roots.contains(&root) => {}
            Some(root) => roots.push(root),
            None => diagnostics.extend(check_rootless(db, file)),
        }
    }
    if let [root] = roots[..] {
        diagnostics.extend(check_root(db, root, families));
    } else {
        for root in roots {
            db.unwind_if_revision_cancelled();
            // All roots of a checkout would not fit in memory together.
            let scratch = db.handle().scratch();
            let root = RootId::new(&scratch, root.root(db).clone());
            diagnostics.extend(check_root(&scratch, root, families));
        }
    }
    merged(diagnostics)
}

/// In order of position, and one of each code on a token, however often that token is read.
fn merged(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert((diagnostic.code, diagnostic.location.clone())));
    diagnostics.sort_by(|a, b| {
        let (a, b) = (&a.location, &b.location);
        (&a.path, a.range.start()).cmp(&(&b.path, b.range.start()))
    });
    diagnostics
}

pub(crate) fn dump(_: &dyn Db, _: RootId<'_>, _: Dump, _: &mut dyn Write) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

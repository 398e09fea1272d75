//! From a root to its records, and from those to its diagnostics.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use line_index::LineIndex;
use parking_lot::RwLock;
use rustc_hash::FxHashSet;
use syntax::OutsideMacros;

use crate::db::{Db, File};
use crate::diagnostics::Finding;
use crate::project::{self, Root, RootId};
use crate::target::patterns;
use crate::world::{self, World};
use crate::{Diagnostic, Dump, Family, checks, provenance};

#[salsa::tracked]
pub(crate) fn lines(db: &dyn Db, file: File) -> Arc<LineIndex> {
    Arc::new(LineIndex::new(file.text(db)))
}

/// A root's records, and what the checks have found in them.
struct Evaluation {
    /// Behind a lock, as tracing a value to its token evaluates again.
    world: Arc<RwLock<World>>,
    /// No query of their own: they name records by id, so they must go when the world is let go.
    findings: DashMap<Checks, Arc<[Finding]>>,
}

/// The families, and the backends that the build runs.
type Checks = (Vec<Family>, Option<Vec<String>>);

pub(crate) fn records<'db>(db: &'db dyn Db, root: RootId<'db>) -> &'db RwLock<World> {
    &evaluation(db, root).world
}

/// Only the last few are kept.
#[salsa::tracked(no_eq, lru = 4)]
fn evaluation<'db>(db: &'db dyn Db, root: RootId<'db>) -> Evaluation {
    let (program, world) = (program(db, root), kept_world(db, root).clone());
    world.write().update(program, &db.cancellation_check());
    Evaluation { world, findings: DashMap::new() }
}

/// Reads nothing, so it outlives every edit and every cancelled update.
#[salsa::tracked(no_eq, lru = 4)]
fn kept_world<'db>(_db: &'db dyn Db, _root: RootId<'db>) -> Arc<RwLock<World>> {
    Arc::default()
}

/// Stays the same when only comments and spacing change, and the records stay with it.
#[salsa::tracked(returns(deref))]
fn program<'db>(db: &'db dyn Db, root: RootId<'db>) -> Arc<project::Program> {
    project::load(db, root).program.clone()
}

fn findings(db: &dyn Db, root: RootId<'_>, families: &[Family]) -> Arc<[Finding]> {
    let Evaluation { world, findings } = evaluation(db, root);
    let backends = project::backends(db, db.file(root.root(db).path()));
    let key = (families.to_vec(), backends.map(<[String]>::to_vec));
    if let Some(known) = findings.get(&key) {
        return known.clone();
    }
    let check_cancelled = db.cancellation_check();
    let request = checks::Request { families, backends, check_cancelled: &check_cancelled };
    let found: Arc<[Finding]> = checks::run(world.read().records(), &request).into();
    findings.insert(key, found.clone());
    found
}

#[salsa::tracked]
fn diagnostics<'db>(db: &'db dyn Db, root: RootId<'db>, families: Vec<Family>) -> Vec<Diagnostic> {
    let loaded = project::load(db, root);
    let findings = findings(db, root, &families);
    let mut diagnostics = loaded.diagnostics.clone();
    diagnostics.extend(provenance::locate(&mut records(db, root).write(), &findings, loaded));
    merged(diagnostics)
}

pub(crate) fn check_root(db: &dyn Db, root: RootId<'_>, families: &[Family]) -> Vec<Diagnostic> {
    diagnostics(db, root, families.to_vec()).clone()
}

pub(crate) fn check_file(db: &dyn Db, file: File, families: &[Family]) -> Vec<Diagnostic> {
    merged(match project::root_of(db, file) {
        Some(root) => check_through(db, root, &[file.path(db)], families),
        None => check_alone(db, file),
    })
}

pub(crate) fn check_paths(db: &dyn Db, paths: &[PathBuf], families: &[Family]) -> Vec<Diagnostic> {
    let mut files_by_root: BTreeMap<&Root, Vec<&Path>> = BTreeMap::new();
    let mut diagnostics = Vec::new();
    for file in paths.iter().flat_map(|path| project::files_at(db, path)) {
        match project::root_of(db, file) {
            Some(root) => files_by_root.entry(root.root(db)).or_default().push(file.path(db)),
            None => diagnostics.extend(check_alone(db, file)),
        }
    }
    for (&root, files) in &files_by_root {
        db.unwind_if_revision_cancelled();
        // All roots of a checkout would not fit in memory together.
        let scratch = (files_by_root.len() > 1).then(|| db.handle().scratch());
        let db = scratch.as_ref().map_or(db, |scratch| scratch);
        diagnostics.extend(check_through(db, RootId::new(db, root.clone()), files, families));
    }
    merged(diagnostics)
}

/// Of `files`, those that the root includes only behind a macro are checked alone.
fn check_through(
    db: &dyn Db,
    root: RootId<'_>,
    files: &[&Path],
    families: &[Family],
) -> Vec<Diagnostic> {
    let inclusions = &project::load(db, root).program.inclusions;
    let skipped = files.iter().filter(|&&path| inclusions.iter().all(|read| read.path != path));
    let mut diagnostics = check_root(db, root, families);
    diagnostics.extend(skipped.flat_map(|path| check_alone(db, db.file(path))));
    diagnostics
}

fn check_alone(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let reading = project::reading(db, file, OutsideMacros::default());
    reading.syntax_errors(file.path(db)).chain(project::no_root_note(db, file)).collect()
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

pub(crate) fn dump(
    db: &dyn Db,
    root: RootId<'_>,
    format: Dump,
    out: &mut dyn Write,
) -> io::Result<()> {
    let world = records(db, root).read();
    let sources = world::Sources::new(&world, project::load(db, root));
    match format {
        Dump::Records => crate::dump::records(world.records(), out),
        Dump::Json => crate::dump::json(world.records(), &sources, out),
        Dump::Patterns => patterns::dump(world.records(), out),
    }
}

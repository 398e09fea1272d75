//! From a root to its records, and from those to its diagnostics.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use dashmap::DashMap;
use line_index::LineIndex;
use parking_lot::RwLock;
use rustc_hash::FxHashSet;
use syntax::OutsideMacros;

use crate::db::{Db, File};
use crate::diagnostics::Finding;
use crate::project::{self, RootId};
use crate::target::patterns;
use crate::world::{self, World};
use crate::{Diagnostic, Dump, Family, checks, provenance};

#[salsa::tracked]
pub(crate) fn lines(db: &dyn Db, file: File) -> Arc<LineIndex> {
    Arc::new(crate::index_lines(file.text(db)))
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

#[salsa::tracked(no_eq)]
fn evaluation<'db>(db: &'db dyn Db, root: RootId<'db>) -> Evaluation {
    let (world, check_cancelled) = (db.world(root.root(db)), &db.cancellation_check());
    if world.read().is_new() {
        project::guess_at(db, root.root(db), |first, open| {
            world.write().run_ahead(first, open, check_cancelled);
        });
    }
    let program = program(db, root);
    world.write().update(program, check_cancelled);
    Evaluation { world, findings: DashMap::new() }
}

/// Stays the same when only comments and spacing change, and the records stay with it.
#[salsa::tracked(returns(deref))]
fn program<'db>(db: &'db dyn Db, root: RootId<'db>) -> Arc<project::Program> {
    project::load(db, root).program.clone()
}

fn findings(db: &dyn Db, root: RootId<'_>, families: &[Family]) -> Arc<[Finding]> {
    let Evaluation { world, findings } = evaluation(db, root);
    if families.iter().all(|&family| family == Family::Language) {
        return Arc::default();
    }
    let backends = project::backends(db, db.file(root.root(db).path()));
    let key = (families.to_vec(), backends.map(<[String]>::to_vec));
    if let Some(known) = findings.get(&key) {
        return known.clone();
    }
    let check_cancelled = db.cancellation_check();
    let request = checks::Request { families, backends, check_cancelled: &check_cancelled };
    let world = world.read();
    let memos = db.is_being_edited().then_some(&world.memos);
    let found: Arc<[Finding]> = checks::run(world.records(), memos, &request).into();
    findings.insert(key, found.clone());
    found
}

#[salsa::tracked]
fn diagnostics<'db>(db: &'db dyn Db, root: RootId<'db>, families: Vec<Family>) -> Vec<Diagnostic> {
    // In this order, so that the first evaluation overlaps with parsing.
    let (findings, loaded) = (findings(db, root, &families), project::load(db, root));
    let mut diagnostics = loaded.diagnostics.clone();
    diagnostics.extend(provenance::locate(&mut records(db, root).write(), &findings, loaded));
    merged(diagnostics)
}

pub(crate) fn check_root(db: &dyn Db, root: RootId<'_>, families: &[Family]) -> Vec<Diagnostic> {
    diagnostics(db, root, families.to_vec()).clone()
}

/// Of `files`, those that the root includes only behind a macro are checked alone.
pub(crate) fn check_through(
    db: &dyn Db,
    root: RootId<'_>,
    files: &[&Path],
    families: &[Family],
) -> Vec<Diagnostic> {
    let mut diagnostics = check_root(db, root, families);
    let inclusions = &project::load(db, root).program.inclusions;
    let skipped = files.iter().filter(|&&path| inclusions.iter().all(|read| read.path != path));
    diagnostics.extend(skipped.flat_map(|path| check_alone(db, db.file(path))));
    diagnostics
}

pub(crate) fn check_alone(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let reading = project::reading(db, file, OutsideMacros::default());
    reading.syntax_errors(file.path(db)).chain(project::no_root_note(db, file)).collect()
}

/// In order of position, and one of each code on a token, however often that token is read.
pub(crate) fn merged(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert((diagnostic.code, diagnostic.location.clone())));
    diagnostics.iter_mut().for_each(Diagnostic::escape_controls);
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

//! The salsa queries from a root to its diagnostics:
//!
//! [`records`] → [`findings`] of each family → [`diagnostics`]

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use ::records::audit::audit;
use ::records::program::Program;
use ::records::replay::{ReadGuard, SharedEvaluation};
use ::records::{Diagnostic, Family, Finding, merged, provenance};
use backends::Config;
use backends::llvm::methods::{self, Method};
use backends::registry::{self, Request};
use line_index::LineIndex;
use project::{Db, File, RootId};
use rustc_hash::FxBuildHasher;

use crate::{lint_guard, shared_multiclasses};

#[salsa::tracked]
pub(crate) fn lines(db: &dyn Db, file: File) -> Arc<LineIndex> {
    Arc::new(::records::index_lines(file.text(db)))
}

#[salsa::tracked(returns(copy))]
pub(crate) fn text_hash(db: &dyn Db, file: File) -> u64 {
    FxBuildHasher.hash_one(file.text(db))
}

/// False for a file that the root includes only behind an inactive `#ifdef`.
pub(crate) fn reads(db: &dyn Db, root: RootId<'_>, path: &Path) -> bool {
    project::load(db, root).files().any(|(read, _)| read == path)
}

/// Stays the same when only comments and spacing change, and the records stay with it.
#[salsa::tracked]
pub(crate) fn program<'db>(db: &'db dyn Db, root: RootId<'db>) -> Arc<Program> {
    let loaded = project::load(db, root);
    db.evaluation(root.root(db)).write().note(loaded);
    loaded.program.clone()
}

/// A query of its own, so that no other fact of the build outdates the records.
#[salsa::tracked(returns(copy))]
pub(crate) fn is_llvm_16<'db>(db: &'db dyn Db, root: RootId<'db>) -> bool {
    project::build_facts(db, root.root(db)).release.is_some_and(|it| it.major <= 16)
}

/// The exact evaluation.
#[salsa::tracked(no_eq, returns(deref))]
pub(crate) fn records<'db>(db: &'db dyn Db, root: RootId<'db>) -> Arc<SharedEvaluation> {
    let (evaluation, check_cancelled) = (db.evaluation(root.root(db)), &db.cancellation_check());
    choose_language(db, root, &evaluation);
    if evaluation.read().is_new() {
        project::walk_speculatively(db, root.root(db), |first, open| {
            evaluation.write().speculate(first, open, check_cancelled);
        });
    }
    evaluation.complete(program(db, root), check_cancelled);
    evaluation
}

pub(crate) fn choose_language(db: &dyn Db, root: RootId<'_>, evaluation: &SharedEvaluation) {
    let is_llvm_16 = is_llvm_16(db, root);
    if evaluation.read().is_llvm_16() != is_llvm_16 {
        evaluation.write().set_llvm_16(is_llvm_16);
    }
}

/// The steps and the release that decide which rules apply. Ask for it before locking the records.
#[salsa::tracked]
pub(crate) fn config<'db>(db: &'db dyn Db, root: RootId<'db>) -> Config {
    config_of(db, root, || records(db, root).read())
}

pub(crate) fn config_of<'e>(
    db: &dyn Db,
    root: RootId<'_>,
    evaluation: impl FnOnce() -> ReadGuard<'e>,
) -> Config {
    let build = project::build_facts(db, root.root(db));
    let levels = &project::settings_for(db, db.file(root.root(db).path())).levels;
    let enabled = levels.iter().filter(|(_, level)| level.is_some()).map(|(code, _)| code.clone());
    Config::new(evaluation().records(), &build).enabling(enabled.collect())
}

/// The C++ functions that a target's records name.
#[salsa::tracked]
pub(crate) fn named_methods<'db>(db: &'db dyn Db, root: RootId<'db>) -> Vec<Method> {
    methods::named(records(db, root).read().records())
}

#[salsa::tracked]
fn findings<'db>(db: &'db dyn Db, root: RootId<'db>, family: Family) -> Vec<Finding> {
    run_rules(db, root, &[family])
}

#[salsa::tracked]
pub(crate) fn diagnostics<'db>(
    db: &'db dyn Db,
    root: RootId<'db>,
    families: Vec<Family>,
) -> Vec<Diagnostic> {
    // Run together, the families share their models and all cores. Their queries then find each
    // rule's result memoized.
    run_rules(db, root, &families);
    let mut found = build_diagnostics(db, root, without_lints(&families)).clone();
    if families.contains(&Family::Lints) {
        found.extend(lints(db, root));
        lint_guard::drop_caused_by_errors(project::load(db, root), &mut found);
    } else {
        found.retain(|it| it.code.family() != Family::Lints);
    }
    merged(found)
}

/// The families that an error can come from.
pub fn without_lints(families: &[Family]) -> Vec<Family> {
    families.iter().copied().filter(|&family| family != Family::Lints).collect()
}

/// Apart from the lints, so that it neither waits for them nor changes with them.
#[salsa::tracked]
fn build_diagnostics<'db>(
    db: &'db dyn Db,
    root: RootId<'db>,
    families: Vec<Family>,
) -> Vec<Diagnostic> {
    // Each family once and in a fixed order, however the user listed them.
    let wanted = Family::ALL.iter().filter(|it| families.contains(it));
    let findings: Vec<_> = wanted.flat_map(|&it| findings(db, root, it)).cloned().collect();
    let loaded = project::load(db, root);
    let mut diagnostics = loaded.include_errors.clone();
    diagnostics.extend(registry::check_source(loaded, config(db, root), &families));
    if diagnostics.is_empty() {
        let (config, evaluation) = (config(db, root), records(db, root).read());
        let path = root.root(db).path();
        diagnostics = registry::check_steps(path, evaluation.records(), config, &families);
    }
    diagnostics.extend(provenance::locate(&records(db, root).read(), &findings, loaded));
    let dated = provenance::locate_dated(&records(db, root).read(), loaded);
    backends::judge_by_release(&mut diagnostics, dated, config(db, root).release);
    provenance::blame_unclosed(loaded, &mut diagnostics);
    diagnostics
}

fn lints(db: &dyn Db, root: RootId<'_>) -> Vec<Diagnostic> {
    let (loaded, config) = (project::load(db, root), config(db, root));
    let (findings, families) = (findings(db, root, Family::Lints), &[Family::Lints]);
    let mut found = registry::check_source(loaded, config, families);
    let path = root.root(db).path();
    found.extend(registry::check_steps(path, records(db, root).read().records(), config, families));
    if !findings.is_empty() {
        found.extend(provenance::locate(&records(db, root).read(), findings, loaded));
    }
    found.extend(assignment_lints(db, root));
    found.retain(|it| it.code.family() == Family::Lints);
    lint_guard::drop_consequences(loaded, &mut found);
    provenance::blame_unclosed(loaded, &mut found);
    found
}

fn assignment_lints(db: &dyn Db, root: RootId<'_>) -> Vec<Diagnostic> {
    let (loaded, config) = (project::load(db, root), config(db, root));
    let (evaluation, cancellation) = (records(db, root), &db.cancellation_check());
    evaluation.update_writes(cancellation);
    let mut audit =
        audit(&mut evaluation.write(), loaded, &backends::schema::has_class, cancellation);
    shared_multiclasses::drop_undecided(db, loaded, &mut audit.overwrites);
    registry::check_assignments(&audit, config)
}

fn run_rules(db: &dyn Db, root: RootId<'_>, families: &[Family]) -> Vec<Finding> {
    let (config, evaluation) = (config(db, root), records(db, root).read());
    let request = Request {
        records: evaluation.records(),
        config,
        cache: &evaluation.memos,
        is_being_edited: db.is_being_edited(),
        cancellation: &db.cancellation_check(),
    };
    registry::check_records(&request, families)
}

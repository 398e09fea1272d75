//! Classes, multiclasses, variables and passive defs that no root of the project uses.
//!
//! Each root is reduced to its [`Usage`], so that none need stay in memory. The usages of all roots
//! that read a file are then joined with what unread text and C++ name. In doubt, a name is used.

mod cpp;
mod declaration;
mod graph;
mod readers;
#[cfg(test)]
mod tests;
mod usage;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use project::UnusedCode::{UnusedClass, UnusedGlobalVariable, UnusedRecord};
use project::{Db, File, Root, RootId, UnusedCode};
use records::{Code, Diagnostic, merged};
use rustc_hash::FxHashSet;

use self::cpp::CppSearch;
use self::graph::Graph;
use self::readers::Readers;
use self::usage::Usage;
use crate::checking::with_levels;
use crate::other_roots::{RootInputs, in_scratch};
use crate::unused::unread::mentions;
use crate::{Analysis, Cancellable, control};

pub(crate) const DEAD_CODES: [UnusedCode; 3] = [UnusedClass, UnusedGlobalVariable, UnusedRecord];

#[derive(Debug, Default)]
pub struct DeadCode {
    pub found: Vec<Diagnostic>,
    /// The files whose uses cannot all be known: a root has errors, or an unknown generator.
    pub unsearched: BTreeSet<PathBuf>,
}

/// Which codes of dead code are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeadCodeScope {
    All,
    /// Those that the settings give a level.
    Enabled,
}

/// The usage of each root, as long as what it reads stays the same.
#[derive(Default)]
pub struct UsageCache {
    roots: Mutex<BTreeMap<Root, (RootInputs, Arc<Usage>)>>,
}

impl Analysis {
    /// The dead code in these files. A root that is neither `in_use` nor in the cache is evaluated
    /// apart and then dropped.
    pub fn dead_code(
        &self,
        paths: &[PathBuf],
        scope: DeadCodeScope,
        in_use: &[Root],
        cache: &UsageCache,
    ) -> Cancellable<DeadCode> {
        self.run(|db| {
            let files = Vec::from_iter(paths.iter().map(|path| db.file(path)));
            Search { db, scope, explicit: &[], in_use, cache }.run(&files)
        })
    }

    /// Spares [`Analysis::dead_code`] a second evaluation of a root that has just been checked.
    pub fn note_usage(&self, root: &Root, cache: &UsageCache) -> Cancellable<()> {
        self.run(|db| cache.note(db, root))
    }
}

impl UsageCache {
    pub(crate) fn note(&self, db: &dyn Db, root: &Root) {
        self.get(db, root, || Usage::of(db, RootId::new(db, root.clone())));
    }

    fn get(&self, db: &dyn Db, root: &Root, compute: impl FnOnce() -> Usage) -> Arc<Usage> {
        let inputs = RootInputs::of(db, root);
        if let Some((_, usage)) = self.roots.lock().get(root).filter(|it| it.0 == inputs) {
            return usage.clone();
        }
        let usage = Arc::new(compute());
        self.roots.lock().insert(root.clone(), (inputs, usage.clone()));
        usage
    }
}

impl DeadCodeScope {
    /// Whether any dead code is wanted in this file.
    pub(crate) fn covers(self, db: &dyn Db, file: File) -> bool {
        DEAD_CODES.into_iter().any(|code| self.includes(db, file, code.into()))
    }

    fn includes(self, db: &dyn Db, file: File, code: Code) -> bool {
        let level = project::settings_for(db, file).levels.get(code.name());
        level.map_or(self == DeadCodeScope::All, Option::is_some)
    }
}

pub(crate) struct Search<'a> {
    pub(crate) db: &'a dyn Db,
    pub(crate) scope: DeadCodeScope,
    /// Roots that the user has given with their flags.
    pub(crate) explicit: &'a [Root],
    /// Those that may be evaluated in `db`.
    pub(crate) in_use: &'a [Root],
    pub(crate) cache: &'a UsageCache,
}

impl Search<'_> {
    pub(crate) fn run(&self, files: &[File]) -> DeadCode {
        let db = self.db;
        let mut by_project = BTreeMap::<PathBuf, Vec<File>>::new();
        for &file in files.iter().filter(|&&file| self.scope.covers(db, file)) {
            by_project.entry(project::project_folder(db, file)).or_default().push(file);
        }
        let (mut dead, mut needed) = (DeadCode::default(), FxHashSet::default());
        for files in by_project.into_values() {
            let mut readers = Readers::new(db, self.explicit);
            let roots = BTreeSet::from_iter(files.iter().flat_map(|&it| readers.of(it).to_vec()));
            let usages = BTreeMap::from_iter(roots.iter().map(|&it| (it, self.usage(it))));
            self.in_project(&files, &mut readers, &usages, &mut dead);
            needed.extend(roots);
        }
        self.cache.roots.lock().retain(|root, _| needed.contains(root));
        DeadCode { found: merged(dead.found), ..dead }
    }

    fn usage(&self, root: &Root) -> Arc<Usage> {
        let compute = |db: &dyn Db| Usage::of(db, RootId::new(db, root.clone()));
        self.cache.get(self.db, root, || match self.in_use.contains(root) {
            true => compute(self.db),
            false => in_scratch(self.db, compute),
        })
    }

    fn in_project(
        &self,
        files: &[File],
        readers: &mut Readers<'_>,
        usages: &BTreeMap<&Root, Arc<Usage>>,
        dead: &mut DeadCode,
    ) {
        let db = self.db;
        let cpp = std::cell::LazyCell::new(|| CppSearch::new(db, files[0]));
        let is_known =
            |usage: &Usage| !usage.has_errors && (!usage.is_opaque || cpp.has_generators());
        let mut graph = Graph::new(usages.values().flat_map(|usage| &usage.unused));
        graph.mark_keys(usages.values().flat_map(|usage| &usage.used));

        // A file is judged only if all that reads it is at hand.
        let mut judged = FxHashSet::default();
        for file in graph.paths().into_iter().map(|it| db.file(it)).chain(files.iter().copied()) {
            let (path, roots) = (file.path(db), readers.of(file));
            let all: Option<Vec<_>> = roots.iter().map(|root| usages.get(root)).collect();
            match all.filter(|all| !all.is_empty()) {
                Some(all) if all.iter().all(|usage| is_known(usage)) => _ = judged.insert(path),
                Some(_) if files.contains(&file) => _ = dead.unsearched.insert(path.to_owned()),
                _ => {}
            }
        }
        graph.mark(|it| !judged.contains(&*it.key.path));

        // Each step reads more of the project, so it is taken only for a name that may be shown.
        let wanted = FxHashSet::from_iter(files.iter().map(|file| file.path(db)));
        let is_done = |graph: &Graph<'_>| !graph.unused().any(|it| wanted.contains(&*it.key.path));
        if is_done(&graph) {
            return;
        }
        let unread = unread_files(db, &graph.paths(), usages);
        graph.mark_named(unread.into_iter().flat_map(|file| {
            db.unwind_if_revision_cancelled();
            mentions(file.text(db))
        }));
        if is_done(&graph) {
            return;
        }
        graph.mark_keys(cpp.named(&Vec::from_iter(graph.unused())));

        let found = graph.diagnostics(cpp.caveat());
        let mut by_file = records::grouped(found, |it| db.file(&it.location.path));
        by_file.retain(|(file, _)| wanted.contains(file.path(db)));
        for (file, mut found) in by_file {
            found.retain(|it| self.scope.includes(db, file, it.code));
            self.allow(file, readers.of(file)[0], &mut found);
            dead.found.extend(with_levels(db, file, found));
        }
    }

    /// Applies the file's `allow` comments.
    fn allow(&self, file: File, root: &Root, found: &mut Vec<Diagnostic>) {
        let db = self.db;
        if control::has_marker(db, file) {
            let files = Vec::from_iter(project::load(db, RootId::new(db, root.clone())).files());
            control::apply(db, file, &files, false, found);
        }
    }
}

/// The files that none of the roots reads, and that may yet use what `paths` declare.
fn unread_files(
    db: &dyn Db,
    paths: &BTreeSet<&Path>,
    usages: &BTreeMap<&Root, Arc<Usage>>,
) -> FxHashSet<File> {
    let files = paths.iter().map(|path| db.file(path));
    let around =
        |it| project::unbuilt_files(db, it).chain(project::rootless_dependents(db, it, it));
    let mut unread = FxHashSet::from_iter(files.flat_map(around));
    for path in usages.values().flat_map(|usage| &usage.files) {
        unread.remove(&db.file(path));
    }
    unread
}

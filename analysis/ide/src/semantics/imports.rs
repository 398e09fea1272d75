//! What GlobalISel makes of a statement's patterns, in the root that runs `-gen-global-isel`.
//!
//! That is often another root than the file's chosen one, with the equivalents added at its end.

use std::path::Path;

use backends::Generator;
use backends::llvm::Target;
use backends::llvm::patterns::{Import, Selection, Skeleton, Skip};
use project::{Db, File, RootId};
use records::store::Site;
use records::{Location, Record};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::TextRange;

use super::origins::{def_sites, records_by_site};
use super::patterns::has_patterns;
use super::{Cursor, RootView};
use crate::latest::Latest;
use crate::other_roots::{MAX_ROOTS, in_scratch_thread};

/// The obstacles that are kept for one statement.
const MAX_OBSTACLES: usize = 8;

/// Counts the records of one `def` or `defm`.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct ImportStatus {
    pub(crate) imported: usize,
    /// Some of their alternatives, modes or commuted variants are skipped.
    pub(crate) partly_imported: usize,
    pub(crate) skipped: usize,
    pub(crate) ignored: usize,
    pub(crate) ignored_because: Option<&'static str>,
    /// The message of an error.
    pub(crate) failure: Option<String>,
    /// The first of the first record comes first.
    pub(crate) obstacles: Vec<Skip>,
    pub(crate) additions: Vec<Addition>,
}

/// Statements that would remove an obstacle.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Addition {
    pub(crate) title: String,
    /// Each with a place in the top-level statement that it must follow.
    pub(crate) statements: Vec<(Location, String)>,
}

/// The root that decides for a `def` or `defm`. Any but the chosen one takes time to ask.
pub(crate) fn importing_root<'db>(cursor: &Cursor<'db>, name: Site) -> Option<RootId<'db>> {
    let file = cursor.db.file(&cursor.read(|view| view.location(name)).path);
    let (config, own) = (cursor.config(), Some(cursor.root));
    own.filter(|_| config.runs(Generator::GlobalIsel))
        .or_else(|| selector_root(cursor.db, file))
        .or(own.filter(|_| config.may_run_global_isel()))
}

/// `name` is that of a `def` or `defm` at the cursor.
pub(crate) fn import_status<'db>(
    cursor: &Cursor<'db>,
    root: RootId<'db>,
    name: Site,
) -> Option<ImportStatus> {
    if root == cursor.root {
        return Some(statuses(cursor.db, root, |_| vec![name]).pop()?.1);
    }
    let location = cursor.read(|view| view.location(name));
    let statuses = statuses_elsewhere(cursor.db, root, cursor.db.file(&location.path));
    Some(statuses.iter().find(|it| it.0 == location.range)?.1.clone())
}

/// The first of a file's roots whose build runs the generator. A library's belong to many targets.
pub(crate) fn selector_root(db: &dyn Db, file: File) -> Option<RootId<'_>> {
    let roots = Some(project::roots_of(db, file)).filter(|it| it.len() <= MAX_ROOTS)?;
    roots.into_iter().find(|root| {
        let steps = project::build_facts(db, root.root(db)).steps;
        steps.iter().any(|step| step.generator() == Some(Generator::GlobalIsel))
    })
}

/// For a whole file, as the root is not kept, and to evaluate it again would delay each hover.
#[salsa::tracked]
fn statuses_elsewhere<'db>(
    db: &'db dyn Db,
    root: RootId<'db>,
    file: File,
) -> Vec<(TextRange, ImportStatus)> {
    // Salsa does not see what the scratch database reads.
    project::load(db, root);
    let (root, path) = (root.root(db), file.path(db));
    in_scratch_thread(db, |db| {
        statuses(db, RootId::new(db, root.clone()), |view| names_in(view, path))
    })
}

fn names_in(view: &RootView<'_>, path: &Path) -> Vec<Site> {
    let inclusions = view.loaded.files().enumerate().filter(|(_, it)| it.0 == path);
    inclusions.flat_map(|(inclusion, _)| def_sites(view, inclusion)).map(|it| it.name).collect()
}

fn statuses(
    db: &dyn Db,
    root: RootId<'_>,
    names: impl FnOnce(&RootView<'_>) -> Vec<Site>,
) -> Vec<(TextRange, ImportStatus)> {
    let config = Latest::of(db, root).config(db, root);
    let found = RootView::read(db, root, |view| {
        let mut defined = records_by_site(view, &names(view));
        defined.retain(|&(_, record)| has_patterns(record));
        defined.dedup();
        let records = Vec::from_iter(FxHashSet::from_iter(defined.iter().map(|it| it.1)));
        let owned = view.context(db, config);
        let target = Target::new(owned.context())?;
        let selection = Selection::new(&target)?;
        let imports: FxHashMap<_, _> = records.iter().zip(selection.import_all(&records)).collect();

        let mut by_site = FxHashMap::<Site, (Record<'_>, ImportStatus)>::default();
        for (name, record) in &defined {
            by_site
                .entry(*name)
                .or_insert((*record, ImportStatus::default()))
                .1
                .add(&imports[record]);
        }
        let folder = root.root(db).path().parent()?;
        let mut skeletons = FxHashMap::default();
        let statuses = by_site.into_iter().map(|(name, (pattern, mut status))| {
            for subject in status.obstacles.iter().filter_map(|it| it.unmapped) {
                let skeleton = skeletons
                    .entry(subject)
                    .or_insert_with(|| selection.skeleton(view.records().record(subject)));
                let addition = skeleton.as_ref().and_then(|it| addition(view, folder, it, pattern));
                status.additions.extend(addition);
            }
            (view.range(name), status)
        });
        Some(statuses.collect())
    });
    found.unwrap_or_default()
}

/// What would go into LLVM's headers goes after the pattern instead.
fn addition<'a>(
    view: &RootView<'a>,
    folder: &Path,
    skeleton: &Skeleton,
    pattern: Record<'a>,
) -> Option<Addition> {
    let rank = |record: &Record<'a>| view.records().rank(*record);
    let location = |record: Record<'a>| Some(view.location(view.outermost_site(record.id())?));
    let is_own = |record| location(record).is_some_and(|it| it.path.starts_with(folder));
    let (mut statements, mut previous) = (Vec::new(), None);
    for (after, text) in &skeleton.statements {
        // A statement may use the one before it.
        let after = previous.into_iter().chain([view.records().record(*after)]).max_by_key(rank)?;
        let after = if rank(&after) > rank(&pattern) || is_own(after) { after } else { pattern };
        statements.push((location(after)?, text.clone()));
        previous = Some(after);
    }
    Some(Addition { title: skeleton.title.clone(), statements })
}

impl ImportStatus {
    fn add(&mut self, import: &Import) {
        match (import.is_imported, import.skips.is_empty()) {
            (true, true) => self.imported += 1,
            (true, false) => self.partly_imported += 1,
            (false, false) => self.skipped += 1,
            (false, true) => self.ignored += usize::from(import.ignored_because.is_some()),
        }
        self.ignored_because = self.ignored_because.or(import.ignored_because);
        self.failure =
            self.failure.take().or_else(|| Some(import.failure.as_ref()?.message.clone()));
        for skip in &import.skips {
            if self.obstacles.len() < MAX_OBSTACLES
                && self.obstacles.iter().all(|it| it.key() != skip.key())
            {
                self.obstacles.push(skip.clone());
            }
        }
    }
}

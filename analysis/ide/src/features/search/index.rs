//! The names of a whole workspace, in a few dozen bytes each, so that no root need be kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use project::{Db, Root, RootId};
use records::Location;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{TextRange, TextSize};

use super::rank::{Rank, Ranker};
use super::target::{self, Named, NavigationTarget};
use crate::queries::text_hash;
use crate::semantics::RootView;
use crate::{Analysis, Cancellable, NameKind};

/// It can be searched while it is updated.
#[derive(Default)]
pub struct NameIndex {
    roots: Mutex<BTreeMap<Root, RootNames>>,
}

#[derive(Clone)]
struct RootNames {
    /// One for each file that it reads. Roots that find the same names in a file share them.
    files: Vec<Arc<FileNames>>,
    /// If so, a new file may change it.
    lacks_include: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct FileNames {
    path: PathBuf,
    text_hash: u64,
    /// The names and the details of the entries.
    strings: String,
    entries: Vec<Entry>,
}

#[derive(PartialEq, Eq, Hash)]
struct Entry {
    name: TextRange,
    detail: TextRange,
    kind: NameKind,
    range: TextRange,
}

impl Analysis {
    /// Evaluates, one at a time, those roots in `folders` that have changed since the last update.
    pub fn update_index(
        &self,
        index: &NameIndex,
        folders: &[PathBuf],
        progress: &(dyn Fn(&Path) + Sync),
    ) -> Cancellable<()> {
        self.run(|db| {
            let survey = project::survey(db, folders);
            let alone = survey.rootless.iter().map(|it| Root::new(it.path(db), vec![], vec![]));
            let roots = Vec::from_iter(survey.roots.into_keys().chain(alone));
            let wanted = FxHashSet::from_iter(&roots);
            index.roots.lock().retain(|root, _| wanted.contains(root));
            let known = index.roots.lock().clone();
            let mut shared = FxHashSet::from_iter(index.files());
            for root in roots {
                db.unwind_if_revision_cancelled();
                if !known.get(&root).is_some_and(|names| names.is_current(db)) {
                    progress(root.path());
                    let names = RootNames::new(&db.scratch(), &root, &mut shared);
                    index.roots.lock().insert(root, names);
                }
            }
        })
    }
}

impl NameIndex {
    /// The best matches outside the `searched` files. A file that has changed gives none.
    pub(super) fn search(
        &self,
        db: &dyn Db,
        ranker: &mut Ranker<'_>,
        searched: &FxHashSet<&Path>,
        limit: usize,
    ) -> Vec<(Rank, NavigationTarget)> {
        let (files, mut hits) = (self.files(), Vec::new());
        for file in files.iter().filter(|file| !searched.contains(&*file.path)) {
            db.unwind_if_revision_cancelled();
            let hit = |entry| Some((ranker.rank(file.name(entry))?, file, entry));
            hits.extend(file.entries.iter().filter_map(hit));
        }
        hits.sort_by_key(|&(rank, ..)| rank);
        let mut is_current = FxHashMap::default();
        let hits = hits.into_iter().filter(|(_, file, _)| {
            *is_current.entry(Arc::as_ptr(file)).or_insert_with(|| file.is_current(db))
        });
        // Roots that find different names in a file still share most, which must not use up `limit`.
        let mut seen = FxHashSet::default();
        let hits = hits.filter(|&(_, file, entry)| {
            seen.insert((file.path.as_path(), file.name(entry), entry.range))
        });
        hits.take(limit).map(|(rank, file, entry)| (rank, file.target(entry))).collect()
    }

    fn files(&self) -> Vec<Arc<FileNames>> {
        let (roots, mut seen) = (self.roots.lock(), FxHashSet::default());
        let files = roots.values().flat_map(|root| &root.files);
        files.filter(|file| seen.insert(Arc::as_ptr(file))).cloned().collect()
    }
}

impl RootNames {
    fn new(db: &dyn Db, root: &Root, shared: &mut FxHashSet<Arc<FileNames>>) -> RootNames {
        let root = RootId::new(db, root.clone());
        let loaded = project::load(db, root);
        let mut by_file = FxHashMap::from_iter(loaded.files().map(|(path, _)| (path, Vec::new())));
        let cpp_names = Vec::from_iter(target::cpp_names(db, root).map(Named::Cpp));
        RootView::read(db, root, |view| {
            let names = target::names(view).map(|(_, named)| named).chain(cpp_names);
            for target in names.filter_map(|named| named.locate(view)) {
                if let Some(targets) = by_file.get_mut(&*target.location.path) {
                    targets.push(target);
                }
            }
        });
        let files = by_file.into_iter().map(|(path, targets)| {
            let names = Arc::new(FileNames::new(db, path, &targets));
            let names = shared.get(&names).cloned().unwrap_or(names);
            shared.insert(names.clone());
            names
        });
        RootNames { files: files.collect(), lacks_include: !loaded.include_errors.is_empty() }
    }

    fn is_current(&self, db: &dyn Db) -> bool {
        !self.lacks_include && self.files.iter().all(|file| file.is_current(db))
    }
}

impl FileNames {
    fn new(db: &dyn Db, path: &Path, targets: &[NavigationTarget]) -> FileNames {
        let (mut strings, mut known) = (String::new(), FxHashMap::default());
        let mut intern = |text| {
            *known.entry(text).or_insert_with(|| {
                let start = TextSize::of(&strings);
                strings.push_str(text);
                TextRange::new(start, TextSize::of(&strings))
            })
        };
        let entries = Vec::from_iter(targets.iter().map(|target| Entry {
            name: intern(target.name.as_str()),
            detail: intern(target.detail.as_str()),
            kind: target.kind,
            range: target.location.range,
        }));
        strings.shrink_to_fit();
        FileNames {
            path: path.to_owned(),
            text_hash: text_hash(db, db.file(path)),
            strings,
            entries,
        }
    }

    fn is_current(&self, db: &dyn Db) -> bool {
        self.text_hash == text_hash(db, db.file(&self.path))
    }

    fn name(&self, entry: &Entry) -> &str {
        &self.strings[entry.name]
    }

    fn target(&self, entry: &Entry) -> NavigationTarget {
        NavigationTarget {
            name: self.name(entry).to_owned(),
            kind: entry.kind,
            detail: self.strings[entry.detail].to_owned(),
            location: Location { path: self.path.clone(), range: entry.range },
        }
    }
}

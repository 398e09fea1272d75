//! The roots whose uses of a file count.

use project::{Db, File, Root, RootId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::other_roots::MAX_ROOTS;

pub(super) struct Readers<'a> {
    db: &'a dyn Db,
    /// Each stands for the root that the build, or inference, makes of the same file.
    explicit: &'a [Root],
    known: FxHashMap<File, Vec<&'a Root>>,
}

impl<'a> Readers<'a> {
    pub(super) fn new(db: &'a dyn Db, explicit: &'a [Root]) -> Readers<'a> {
        Readers { db, explicit, known: FxHashMap::default() }
    }

    /// Empty for a library, which has no dead code.
    pub(super) fn of(&mut self, file: File) -> &[&'a Root] {
        let Readers { db, explicit, .. } = *self;
        self.known.entry(file).or_insert_with(|| {
            let top = |root: &Root| db.file(root.path());
            let includes_it = |root: &&Root| {
                project::included_files(db, RootId::new(db, Root::clone(root))).any(|it| it == file)
            };
            let is_replaced = |root: &Root| {
                explicit.iter().any(|it| top(it) == top(root) && it.defines() == root.defines())
            };
            let others = project_roots(db, file).iter().filter(|root| !is_replaced(root));
            let all = Vec::from_iter(explicit.iter().filter(includes_it).chain(others));
            let is_library = FxHashSet::from_iter(all.iter().map(|it| top(it))).len() > MAX_ROOTS
                || all.iter().any(|it| project::is_library_header(db, it, file));
            if is_library { Vec::new() } else { all }
        })
    }
}

#[salsa::tracked]
fn project_roots(db: &dyn Db, file: File) -> Vec<Root> {
    let mut seen = FxHashSet::default();
    let roots = project::dependent_roots(db, file, file).filter(|&root| seen.insert(root));
    roots.map(|root| root.root(db).clone()).collect()
}

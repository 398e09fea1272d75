//! Parses a root's files in parallel before it is loaded, assuming that no macro is defined.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use records::hir;
use records::program::Opener;
use rustc_hash::FxHashSet;
use syntax::ExternalMacros;

use crate::db::{Database, Db, File};
use crate::parsing::{find_include, parsed_file};
use crate::root::Root;

pub(crate) fn parse_all(db: &dyn Db, root: &Root) {
    parse_on_threads(rayon::current_num_threads(), db, root, || ());
}

/// Lets `follow` walk a root speculatively while the other cores parse it. It sees the real program
/// only if each file has an include guard and tests no other macro.
pub fn walk_speculatively(
    db: &dyn Db,
    root: &Root,
    follow: impl FnOnce((PathBuf, Arc<hir::File>), &mut Opener<'_>),
) {
    let mut seen = FxHashSet::default();
    let mut open = |file: File| {
        let hir = || parsed_file(db, file, ExternalMacros::default()).hir.clone();
        seen.insert(file).then(|| (file.path(db).to_owned(), hir()))
    };
    parse_on_threads(rayon::current_num_threads() - 1, db, root, || {
        let Some(first) = open(db.file(&root.path)) else { return };
        follow(first, &mut |path| open(find_include(db, &root.include_dirs, path)?));
    });
}

struct ParseQueue<'a> {
    include_dirs: &'a [PathBuf],
    seen: FxHashSet<File>,
    /// A stack, with the earliest include on top.
    waiting: Vec<File>,
    idle_threads: usize,
}

/// Returns when all is parsed. `meanwhile` runs on this thread.
fn parse_on_threads(idle_threads: usize, db: &dyn Db, root: &Root, meanwhile: impl FnOnce()) {
    let file = db.file(&root.path);
    let (include_dirs, seen) = (&root.include_dirs, FxHashSet::from_iter([file]));
    let queue = &Mutex::new(ParseQueue { include_dirs, seen, waiting: vec![file], idle_threads });
    rayon::in_place_scope(|scope| {
        start_threads(scope, &db.handle(), queue);
        meanwhile();
    });
}

fn start_threads<'s>(scope: &rayon::Scope<'s>, db: &Database, queue: &'s Mutex<ParseQueue<'_>>) {
    let mut locked = queue.lock();
    for _ in 0..locked.idle_threads.min(locked.waiting.len()) {
        locked.idle_threads -= 1;
        let db = db.clone();
        scope.spawn(move |scope| parse_waiting(scope, &db, queue));
    }
}

fn parse_waiting<'s>(scope: &rayon::Scope<'s>, db: &Database, queue: &'s Mutex<ParseQueue<'_>>) {
    loop {
        let mut locked = queue.lock();
        let Some(file) = locked.waiting.pop() else { return locked.idle_threads += 1 };
        let include_dirs = locked.include_dirs;
        drop(locked);
        let parsed = parsed_file(db, file, ExternalMacros::default());
        let mut found: Vec<_> =
            parsed.includes().filter_map(|it| find_include(db, include_dirs, &it.path)).collect();
        let mut locked = queue.lock();
        found.retain(|&file| locked.seen.insert(file));
        locked.waiting.extend(found.into_iter().rev());
        drop(locked);
        start_threads(scope, db, queue);
        // Every check needs it, and the file is in this core's cache now.
        parsed.dated_syntax();
    }
}

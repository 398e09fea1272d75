//! Groups roots that share most of their text, such as the dialects above one `OpBase.td`.
//!
//! The roots of a *chain* are checked one after the other in one database, and each takes over the
//! evaluation of the one before it. So what they share is parsed and evaluated once.

use std::cmp::Reverse;

use project::{Db, File, Root, RootId};
use rustc_hash::FxHashSet;

/// A chain keeps all its files and their records in memory. It may have this much text, or a
/// little more than its largest root.
const SMALL_CHAIN_BYTES: usize = 4 << 20;
const SPARE_PERCENT: usize = 15;
/// Each root pays a little for all that those before it have left in the store.
const MAX_ROOTS: usize = if cfg!(test) { 8 } else { 64 };

pub(super) struct Chain<'a> {
    pub(super) roots: Vec<&'a Root>,
    /// All that they include.
    pub(super) files: FxHashSet<File>,
    bytes: usize,
    largest_root: usize,
}

/// `roots` must be in order of path, as neighbours share the most. The chains with the largest
/// roots come first, so that no worker is left with one at the end.
pub(super) fn chained<'a>(db: &dyn Db, roots: impl Iterator<Item = &'a Root>) -> Vec<Chain<'a>> {
    let mut chains = Vec::<Chain<'_>>::new();
    for root in roots {
        let files = files_of(db, root);
        let size = bytes(db, &files);
        if let Some(chain) = chains.last_mut().filter(|it| it.roots.len() < MAX_ROOTS) {
            let total = chain.bytes + bytes(db, files.difference(&chain.files));
            let largest = chain.largest_root.max(size);
            if total <= SMALL_CHAIN_BYTES.max(largest + largest * SPARE_PERCENT / 100) {
                chain.roots.push(root);
                chain.files.extend(files);
                (chain.bytes, chain.largest_root) = (total, largest);
                continue;
            }
        }
        chains.push(Chain { roots: vec![root], files, bytes: size, largest_root: size });
    }
    chains.sort_by_key(|chain| Reverse(chain.largest_root));
    chains
}

pub(super) fn files_of(db: &dyn Db, root: &Root) -> FxHashSet<File> {
    project::included_files(db, RootId::new(db, root.clone())).collect()
}

pub(super) fn bytes<'a>(db: &dyn Db, files: impl IntoIterator<Item = &'a File>) -> usize {
    files.into_iter().map(|file| file.initial_len(db)).sum()
}

//! A `let` that one root's uses of a multiclass always replace may hold in another root.

use project::{Db, File};
use records::audit::Overwrite;
use records::program::LoadedProgram;
use rustc_hash::{FxHashMap, FxHashSet};

/// Drops each overwrite whose multiclass is named in a file that only another root reads.
pub(crate) fn drop_undecided(db: &dyn Db, loaded: &LoadedProgram, overwrites: &mut Vec<Overwrite>) {
    let mut words = FxHashMap::default();
    overwrites.retain(|it| {
        it.multiclasses.is_empty() || {
            let file = db.file(&it.location.path);
            let words = words.entry(file).or_insert_with(|| unread_words(db, loaded, file));
            !it.multiclasses.iter().any(|name| words.contains(name.as_str()))
        }
    });
}

/// The words of the files that share a root with `file`, and are no part of `loaded`.
fn unread_words<'db>(db: &'db dyn Db, loaded: &LoadedProgram, file: File) -> FxHashSet<&'db str> {
    let mut seen = FxHashSet::from_iter(loaded.files().map(|(path, _)| db.file(path)));
    let unread = project::read_together_with(db, file).filter(|&it| seen.insert(it));
    unread.flat_map(|it| it.text(db).split(|c: char| !c.is_alphanumeric() && c != '_')).collect()
}

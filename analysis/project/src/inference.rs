//! Infers the roots of a file that no build reaches, from the files around it.

use rustc_hash::FxHashSet;

use crate::db::{Db, File};
use crate::fragment::{borrowed_name, can_see_class};
use crate::include_graph::{IncludeClosure, MainRecord, inferred_closure, main_record};
use crate::layout::{files_in, is_project, scopes};
use crate::parsing::includes;

/// The targets that include `file`, then the files that include it and that nothing includes.
pub(crate) fn inferred_roots(db: &dyn Db, file: File) -> [Vec<File>; 2] {
    let candidate = |file| inferred_closure(db, file);
    let mut seen = FxHashSet::from_iter([file]);
    let mut includers = vec![candidate(file)];
    let mut targets = Vec::from_iter(is_target(db, file).then_some(file));
    for (folder, depth) in scopes(db, file.folder(db)) {
        let others = files_in(db, folder.to_owned(), depth).iter().map(|path| db.file(path));
        for other in others.filter(|other| seen.insert(*other)).map(candidate) {
            if other.includes(file) {
                includers.push(other);
                targets.extend(is_target(db, other.root).then_some(other.root));
            }
        }
        if !targets.is_empty() || is_project(db, folder) && includers.len() > 1 {
            break;
        }
    }
    // Any other includer may be a fragment, which depends on what comes before it.
    let is_outermost = |inner: &&&IncludeClosure| {
        includers.iter().all(|outer| !outer.includes(inner.root) || inner.includes(outer.root))
    };
    [targets, includers.iter().filter(is_outermost).map(|it| it.root).collect()]
}

/// Whether `file` relies on what another, which includes it, defines.
pub(crate) fn is_included_fragment(db: &dyn Db, file: File) -> bool {
    borrowed_name(db, file).is_some()
        && !inferred_roots(db, file).iter().flatten().any(|root| *root == file)
}

/// Whether a file is a root even if others include it. A dialect is often defined in a header, but
/// a target in the file that gathers its parts, unless it leaves even LLVM's headers to another.
pub(crate) fn is_target(db: &dyn Db, file: File) -> bool {
    main_record(db, file) == Some(MainRecord::Target)
        && !includes(db, file).is_empty()
        && (!inferred_closure(db, file).missing.is_empty() || can_see_class(db, file, "Target"))
}

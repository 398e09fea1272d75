//! Follows a rename into every root that reads an edited file, under any macros.

use std::collections::BTreeSet;
use std::path::Path;

use project::{Db, File, Root, RootId};
use records::Location;

use super::headers::is_llvms_header;
use super::inactive::InactiveText;
use super::plan::{Plan, target_at};
use super::{RenameError, file_name, position};
use crate::other_roots::MAX_ROOTS;
use crate::semantics::Cursor;

/// Extends the plan, and returns the roots that it affects. All but the cursor's are in `others`.
pub(super) fn follow(
    cursor: &Cursor<'_>,
    others: &dyn Db,
    document: &Path,
    plan: &mut Plan,
) -> Result<BTreeSet<Root>, RenameError> {
    let (own, document) = (cursor.root.root(cursor.db), others.file(document));
    let mut inactive = InactiveText::default();
    inactive.read(cursor.db, cursor.root);
    let mut roots = BTreeSet::from([own.clone()]);
    while let Some(root) =
        unseen_root(others, document, plan, &roots)?.or_else(|| inactive.next_variant(others))
    {
        others.cancellation_check()();
        let id = RootId::new(others, root.clone());
        inactive.read(others, id);
        extend(others, id, plan);
        roots.insert(root);
    }

    let edited = plan.paths().map(|path| others.file(path));
    let rootless = edited.flat_map(|file| project::rootless_dependents(others, document, file));
    let ids = roots.iter().map(|root| RootId::new(others, root.clone()));
    let files = ids.flat_map(|root| project::included_files(others, root)).chain(rootless);
    let paths = files.map(|file| file.path(others)).filter(|it| !is_llvms_header(others, it, own));
    match inactive.first_mention(others, paths.collect(), &plan.change) {
        None => Ok(roots),
        Some(mention) => Err(RenameError(format!(
            "`{}` may be used at {}, in text that no root can evaluate",
            plan.change.old,
            position(others, &mention)
        ))),
    }
}

/// Starts from any edited name that the root reads, as it may have a declaration of its own.
fn extend(db: &dyn Db, root: RootId<'_>, plan: &mut Plan) {
    let target = |Location { path, range }: &Location| {
        let cursor = Cursor::in_root(db, root, path, range.start())?;
        let renamed = target_at(&cursor).ok().filter(|it| it.old == plan.change.old)?;
        Some((cursor, renamed))
    };
    let first = plan.spellings().find_map(target);
    if let Some((cursor, renamed)) = first {
        plan.extend(&cursor, &renamed);
    }
}

/// One more root that reads a file of the plan.
fn unseen_root(
    db: &dyn Db,
    document: File,
    plan: &Plan,
    seen: &BTreeSet<Root>,
) -> Result<Option<Root>, RenameError> {
    let old = &plan.change.old;
    for path in plan.paths() {
        if !project::is_in_workspace_of(db, document, path) {
            let path = path.display();
            return Err(RenameError(format!("`{old}` stands in `{path}`, outside this project")));
        }
        let mut roots = BTreeSet::new();
        for root in project::dependent_roots(db, document, db.file(path)) {
            if roots.insert(root.root(db)) && roots.len() > MAX_ROOTS {
                return Err(RenameError(format!(
                    "`{old}` stands in `{}`, which more than {MAX_ROOTS} roots share",
                    file_name(path)
                )));
            }
        }
        if let Some(root) = roots.into_iter().find(|root| !seen.contains(root)) {
            return Ok(Some(root.clone()));
        }
    }
    Ok(None)
}

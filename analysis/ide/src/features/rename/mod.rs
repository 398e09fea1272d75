//! Any string may become a name, so finding the uses is not enough. The edit is tried on a copy of
//! each root that it touches, and offered only if the records come out the same.

mod comparison;
mod plan;
#[cfg(test)]
mod tests;
mod verify;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use project::{Db, Root, RootId};
use records::Location;
use syntax::{TextRange, TextSize};

use self::plan::{Plan, target_at};
use crate::other_roots::MAX_ROOTS;
use crate::semantics::{Cursor, is_word};
use crate::{Analysis, Cancellable, Replacement, queries};

/// Why a name cannot be changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenameError(String);

impl fmt::Display for RenameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RenameError {}

impl Analysis {
    /// The name that [`Analysis::rename`] would change.
    pub fn prepare_rename(
        &self,
        path: &Path,
        offset: TextSize,
    ) -> Cancellable<Result<TextRange, RenameError>> {
        self.run(|db| Ok(target_at(&cursor(db, path, offset)?)?.range))
    }

    /// In order of path and position.
    pub fn rename(
        &self,
        path: &Path,
        offset: TextSize,
        new_name: &str,
    ) -> Cancellable<Result<Vec<Replacement>, RenameError>> {
        let new_name = new_name.strip_prefix('$').unwrap_or(new_name);
        self.run(|db| rename(cursor(db, path, offset)?, path, new_name))
    }
}

fn cursor<'db>(db: &'db dyn Db, path: &Path, offset: TextSize) -> Result<Cursor<'db>, RenameError> {
    Cursor::new(db, path, offset).ok_or_else(|| match project::root_of(db, db.file(path)) {
        Some(_) => RenameError::no_name(),
        None => {
            RenameError("this file has no root, so the uses of its names are not known".to_owned())
        }
    })
}

fn rename(cursor: Cursor<'_>, path: &Path, new: &str) -> Result<Vec<Replacement>, RenameError> {
    let (db, renamed) = (cursor.db, target_at(&cursor)?);
    if !is_word(new) {
        return Err(RenameError(format!("`{new}` is no name: expected letters, digits and `_`")));
    }
    let mut plan = Plan::new(&renamed, new);
    if plan.change.old == new {
        return Ok(Vec::new());
    }
    plan.extend(&cursor, &renamed);

    // A scratch database frees the other roots afterwards.
    let others = db.scratch();
    let check_cancelled = db.cancellation_check();
    let own = cursor.root.root(db);
    if let Some(header) = plan.paths().find(|path| is_llvms_header(path, own.path())) {
        return Err(RenameError(format!(
            "`{}` stands in LLVM's own `{}`, whose names the backends rely on",
            plan.change.old,
            file_name(header)
        )));
    }
    let mut roots = BTreeSet::from([own.clone()]);
    while let Some(root) = unseen_root(&others, path, &plan, &roots)? {
        check_cancelled();
        let Location { path, range } = &renamed.declaration;
        let id = RootId::new(&others, root.clone());
        if let Some(cursor) = Cursor::in_root(&others, id, path, range.start())
            && let Ok(renamed) = target_at(&cursor)
        {
            plan.extend(&cursor, &renamed);
        }
        roots.insert(root);
    }
    let replacements = plan.replacements();
    for root in &roots {
        check_cancelled();
        let before = if root == own { db } else { &others };
        verify::verify(before, root, &replacements, &plan.change).map_err(|difference| {
            RenameError(format!("renaming `{}` to `{new}` would {difference}", plan.change.old))
        })?;
    }
    Ok(replacements)
}

/// A dialect in MLIR's tree is no header to its own roots.
fn is_llvms_header(path: &Path, root: &Path) -> bool {
    let mut folders = path.ancestors();
    folders.any(|folder| folder.ends_with("include/llvm") || folder.ends_with("include/mlir"))
        && root.parent().is_none_or(|folder| !path.starts_with(folder))
}

/// One more root that reads a file of the plan.
fn unseen_root(
    db: &dyn Db,
    document: &Path,
    plan: &Plan,
    seen: &BTreeSet<Root>,
) -> Result<Option<Root>, RenameError> {
    let (old, document) = (&plan.change.old, db.file(document));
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

impl RenameError {
    fn no_name() -> RenameError {
        RenameError("there is no name here that could be changed".to_owned())
    }
}

/// As `File.td:12`.
fn position(db: &dyn Db, location: &Location) -> String {
    let lines = queries::lines(db, db.file(&location.path));
    format!("{}:{}", file_name(&location.path), lines.line_col(location.range.start()).line + 1)
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

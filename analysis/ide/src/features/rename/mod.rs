//! Any string may become a name, so finding the uses is not enough. The edit is tried on a copy of
//! each root that it touches, and offered only if the records come out the same.

mod comparison;
mod headers;
mod inactive;
mod lookups;
mod plan;
mod roots;
#[cfg(test)]
mod tests;
mod verify;

use std::fmt;
use std::path::Path;

use project::{Db, Root};
use records::Location;
use syntax::{TextRange, TextSize};

use self::headers::is_llvms_header;
use self::plan::{Change, Plan, target_at};
use crate::semantics::{Cursor, combines, is_word};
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
    let own = cursor.root.root(db);
    // No generator relies on the `$names` of a combine rule, so a header may rename its own.
    let rule_file =
        cursor.read(|view| Some(combines::name_at(view, &cursor)?.0.location(view).path));
    let is_guarded =
        |path: &&Path| rule_file.as_deref() != Some(*path) && is_llvms_header(db, path, own);
    if let Some(header) = plan.paths().find(is_guarded) {
        return Err(RenameError(format!(
            "`{}` stands in LLVM's own `{}`, whose names the backends rely on",
            plan.change.old,
            file_name(header)
        )));
    }

    // A scratch database frees the other roots afterwards.
    let others = db.scratch();
    let roots = roots::follow(&cursor, &others, path, &mut plan)?;
    let database_of = |root: &Root| -> &dyn Db { if root == own { db } else { &others } };
    for root in &roots {
        lookups::check_opaque_steps(database_of(root), root, &plan)?;
        lookups::follow_strings(database_of(root), root, &mut plan);
    }
    for root in &roots {
        db.cancellation_check()();
        verify::verify(database_of(root), root, &plan)
            .map_err(|difference| RenameError::would(&plan.change, &difference))?;
    }
    Ok(plan.replacements())
}

impl RenameError {
    fn no_name() -> RenameError {
        RenameError("there is no name here that could be changed".to_owned())
    }

    fn would(Change { old, new, .. }: &Change, effect: &str) -> RenameError {
        RenameError(format!("renaming `{old}` to `{new}` would {effect}"))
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

//! Any string may become a name, so finding the uses is not enough. The edit is tried on a copy of
//! each root that it touches, and offered only if the records come out the same.

mod comparison;
mod guesses;
mod headers;
mod in_cpp;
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
use records::{Location, grouped};
use syntax::{TextRange, TextSize};

use self::headers::is_llvms_header;
use self::plan::{Change, Plan, target_at};
use crate::semantics::{Cursor, combines, is_word};
use crate::{Analysis, Cancellable, Replacement, queries};

/// How many places a refusal names for each of its reasons.
const MAX_LISTED: usize = 12;

/// Why a name cannot be changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenameError(String);

impl fmt::Display for RenameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RenameError {}

/// The edits of a rename, each list in order of path and position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Renaming {
    pub certain: Vec<Replacement>,
    pub doubts: Vec<Doubt>,
}

/// An edit of C++ that the user must confirm.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubt {
    pub replacement: Replacement,
    /// A sentence about the name there.
    pub reason: String,
}

impl Analysis {
    /// The name that [`Analysis::rename`] would change.
    pub fn prepare_rename(
        &self,
        path: &Path,
        offset: TextSize,
    ) -> Cancellable<Result<TextRange, RenameError>> {
        self.run(|db| Ok(target_at(&cursor(db, path, offset)?)?.range))
    }

    /// In order of path and position. It refuses if any edit is in doubt.
    pub fn rename(
        &self,
        path: &Path,
        offset: TextSize,
        new_name: &str,
    ) -> Cancellable<Result<Vec<Replacement>, RenameError>> {
        self.run(|db| {
            let Renaming { certain, doubts } = rename(cursor(db, path, offset)?, path, new_name)?;
            if doubts.is_empty() { Ok(certain) } else { Err(RenameError::in_doubt(db, &doubts)) }
        })
    }

    /// As [`Analysis::rename`], for an editor that can ask its user.
    pub fn rename_with_doubts(
        &self,
        path: &Path,
        offset: TextSize,
        new_name: &str,
    ) -> Cancellable<Result<Renaming, RenameError>> {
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

fn rename(cursor: Cursor<'_>, path: &Path, new: &str) -> Result<Renaming, RenameError> {
    let new = new.strip_prefix('$').unwrap_or(new);
    let (db, renamed) = (cursor.db, target_at(&cursor)?);
    if !is_word(new) {
        return Err(RenameError(format!("`{new}` is no name: expected letters, digits and `_`")));
    }
    let mut plan = Plan::new(&renamed, new);
    if plan.change.old == new {
        return Ok(Renaming::default());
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
        lookups::check_listed(database_of(root), root, &plan)?;
        lookups::follow_strings(database_of(root), root, &mut plan);
    }
    let (mut respellings, mut guesses) = (Vec::new(), Vec::new());
    for root in &roots {
        db.cancellation_check()();
        let verified = verify::verify(database_of(root), root, &plan);
        let (known, guessed) = verified.map_err(|it| RenameError::would(&plan.change, &it))?;
        respellings.extend(known);
        guesses.extend(guessed);
    }
    let mut renaming = Renaming { certain: plan.replacements(), doubts: Vec::new() };
    in_cpp::follow(&cursor, roots.iter(), &respellings, &guesses, &mut renaming)?;
    let order = |it: &Replacement| (it.location.path.clone(), it.location.range.start());
    renaming.certain.sort_by_cached_key(order);
    renaming.doubts.sort_by_cached_key(|it| order(&it.replacement));
    Ok(renaming)
}

impl RenameError {
    fn no_name() -> RenameError {
        RenameError("there is no name here that could be changed".to_owned())
    }

    fn in_doubt(db: &dyn Db, doubts: &[Doubt]) -> RenameError {
        let groups = grouped(doubts, |it| &it.reason).into_iter().map(|(reason, doubts)| {
            format!(
                "{reason} at {}",
                positions(db, doubts.iter().map(|it| &it.replacement.location))
            )
        });
        RenameError(format!("some C++ is in doubt: {}", Vec::from_iter(groups).join("; ")))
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

/// As `A.cpp:12, B.h:3 and 4 more`.
fn positions<'a>(db: &dyn Db, mut locations: impl Iterator<Item = &'a Location>) -> String {
    let listed = locations.by_ref().take(MAX_LISTED).map(|it| position(db, it));
    let listed = Vec::from_iter(listed).join(", ");
    match locations.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

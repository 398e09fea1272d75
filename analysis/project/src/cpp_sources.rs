//! The C++ that belongs to a project.
//!
//! Each function waits for an index. Salsa does not track the result, so no query may call them.

use std::path::{Path, PathBuf};

use cpp::Sources;

use crate::cpp_index::Freshness;
use crate::db::Db;
use crate::layout::own_top;

/// Of the project around the file `near`. A change that no watcher reports shows a little later.
pub fn cpp_sources(db: &dyn Db, near: &Path) -> Sources {
    cpp_sources_in(db, &top(db, near))
}

/// As [`cpp_sources`], after another look at the disk.
pub fn fresh_cpp_sources(db: &dyn Db, near: &Path) -> Sources {
    db.as_database().cpp_sources(&top(db, near), Freshness::Current)
}

/// Of one folder, such as a target's, without indexing the rest of the project.
pub fn cpp_sources_in(db: &dyn Db, folder: &Path) -> Sources {
    db.as_database().cpp_sources(folder, Freshness::Recent)
}

fn top(db: &dyn Db, file: &Path) -> PathBuf {
    own_top(db, db.file(file).folder(db))
}

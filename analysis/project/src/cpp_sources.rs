//! The C++ that belongs to a project.
//!
//! Each function waits for an index. Salsa does not track the result, so no query may call them.

use std::path::Path;

use cpp::Sources;

use crate::cpp_index::Freshness;
use crate::cpp_scan::Extent;
use crate::db::Db;
use crate::layout::known_top;

/// Of the project around the file `near`. A change that no watcher reports shows a little later.
pub fn cpp_sources(db: &dyn Db, near: &Path) -> Sources {
    around(db, near, Freshness::Recent)
}

/// As [`cpp_sources`], after another look at the disk.
pub fn fresh_cpp_sources(db: &dyn Db, near: &Path) -> Sources {
    around(db, near, Freshness::Current)
}

/// Of one folder, such as a target's, without indexing the rest of the project. Those of a
/// very large folder are empty and incomplete.
pub fn cpp_sources_in(db: &dyn Db, folder: &Path) -> Sources {
    db.as_database().cpp_sources(folder, Extent::Folder, Freshness::Recent)
}

/// As [`cpp_sources_in`], without another look at the disk, for what runs after each edit.
pub fn known_cpp_sources_in(db: &dyn Db, folder: &Path) -> Sources {
    db.as_database().cpp_sources(folder, Extent::Folder, Freshness::Known)
}

fn around(db: &dyn Db, file: &Path, freshness: Freshness) -> Sources {
    let folder = db.file(file).folder(db);
    match known_top(db, folder) {
        Some(top) => db.as_database().cpp_sources(&top, Extent::Project, freshness),
        None => db.as_database().cpp_sources(folder, Extent::Folder, freshness),
    }
}

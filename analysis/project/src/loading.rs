//! The queries that parse a file, and load a root with all that it includes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use records::program::{self, Files, IncludeCode, LoadedProgram, ParsedFile};
use syntax::ExternalMacros;

use crate::db::{Db, File};
use crate::disk;
use crate::root::RootId;

#[salsa::tracked(no_eq)]
pub fn parsed_file(db: &dyn Db, file: File, outside: ExternalMacros) -> Arc<ParsedFile> {
    let key = (file, outside.clone());
    let latest = db.latest_parses().get(&key).and_then(|latest| latest.upgrade());
    let parsed = Arc::new(ParsedFile::new(file.text(db).clone(), outside, latest.as_deref()));
    db.latest_parses().insert(key, Arc::downgrade(&parsed));
    parsed
}

#[salsa::tracked(no_eq)]
pub fn load<'db>(db: &'db dyn Db, root: RootId<'db>) -> LoadedProgram {
    let root = root.root(db);
    crate::ahead::parse_all(db, root);
    program::load(
        &Search { db, include_dirs: &root.include_dirs },
        db.file(&root.path),
        &root.defines,
    )
}

/// The include search. As in `llvm-tblgen`, the including file's own folder plays no part.
pub(crate) fn find_include(db: &dyn Db, include_dirs: &[PathBuf], path: &str) -> Option<File> {
    include_dirs.iter().map(|dir| db.file(&dir.join(path))).find(|file| file.readable(db))
}

struct Search<'db> {
    db: &'db dyn Db,
    include_dirs: &'db [PathBuf],
}

impl Files for Search<'_> {
    type File = File;

    fn path(&self, file: File) -> &Path {
        file.path(self.db)
    }

    fn parse(&self, file: File, outside: &ExternalMacros) -> Arc<ParsedFile> {
        parsed_file(self.db, file, outside.clone()).clone()
    }

    fn find(&self, path: &str) -> Result<File, (IncludeCode, String)> {
        if let Some(file) = find_include(self.db, self.include_dirs, path) {
            return Ok(file);
        }
        let mut places = self.include_dirs.iter().map(|dir| dir.join(path));
        if places.clone().any(|place| disk::is_too_large(&place)) {
            let most = disk::MAX_FILE_BYTES >> 20;
            let message = format!("`{path}` is larger than the limit of {most} MiB");
            return Err((IncludeCode::IncludeLimit, message));
        }
        let message = match places.find_map(|it| Some((disk::obstacle(&it)?, it))) {
            Some((cause, place)) => format!("cannot read `{}`: {cause}", place.display()),
            None => {
                let dirs = self.include_dirs.iter().map(|dir| format!("`{}`", dir.display()));
                let dirs = dirs.collect::<Vec<_>>().join(", ");
                format!("cannot read `{path}` in any include folder: tried {dirs}")
            }
        };
        Err((IncludeCode::MissingInclude, message))
    }
}

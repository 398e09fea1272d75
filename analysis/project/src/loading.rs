//! Loads a root with all that it includes.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use records::program::{self, Files, IncludeCode, LoadedProgram, ParsedFile};
use syntax::ExternalMacros;

use crate::db::{Db, File};
use crate::file_system::MAX_FILE_BYTES;
use crate::parsing::{find_include, parsed_file};
use crate::prefetch;
use crate::root::RootId;

#[salsa::tracked(no_eq)]
pub fn load<'db>(db: &'db dyn Db, root: RootId<'db>) -> LoadedProgram {
    let root = root.root(db);
    prefetch::parse_all(db, root);
    let search = IncludeSearch { db, include_dirs: &root.include_dirs };
    program::load(&search, db.file(&root.path), &root.defines)
}

struct IncludeSearch<'db> {
    db: &'db dyn Db,
    include_dirs: &'db [PathBuf],
}

impl Files for IncludeSearch<'_> {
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
        let file_system = self.db.file_system();
        let dirs = file_system.distinct(self.include_dirs.to_vec());
        let places = dirs.iter().map(|dir| dir.join(path));
        let errors: Vec<_> =
            places.filter_map(|place| Some((file_system.read(&place).err()?, place))).collect();
        if errors.iter().any(|(error, _)| error.kind() == ErrorKind::FileTooLarge) {
            let limit = MAX_FILE_BYTES >> 20;
            let message = format!("`{path}` is larger than the limit of {limit} MiB");
            return Err((IncludeCode::IncludeLimit, message));
        }
        let message = match errors.iter().find(|(error, _)| error.kind() != ErrorKind::NotFound) {
            Some((cause, place)) => format!("cannot read `{}`: {cause}", place.display()),
            None => {
                let dirs: Vec<_> = dirs.iter().map(|dir| format!("`{}`", dir.display())).collect();
                format!("cannot read `{path}` in any include folder: tried {}", dirs.join(", "))
            }
        };
        Err((IncludeCode::MissingInclude, message))
    }

    fn is_being_edited(&self) -> bool {
        self.db.is_being_edited()
    }

    fn saved_text(&self, file: File) -> Arc<str> {
        file.saved_text(self.db).clone().unwrap_or_default()
    }
}

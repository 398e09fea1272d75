//! Parses one file, and finds what it includes.

use std::path::PathBuf;
use std::sync::Arc;

use records::program::ParsedFile;
use syntax::ExternalMacros;

use crate::db::{Db, File};

#[salsa::tracked(no_eq)]
pub fn parsed_file(db: &dyn Db, file: File, outside: ExternalMacros) -> Arc<ParsedFile> {
    db.as_database().parses.get(file.path(db), file.text(db), outside)
}

#[salsa::tracked]
pub(crate) fn includes(db: &dyn Db, file: File) -> Vec<String> {
    // What is being edited is parsed anyway, and lexing it again would slow every keystroke.
    if db.is_unsaved(file) && is_unconditional(db, file) {
        let includes = parsed_file(db, file, ExternalMacros::default()).includes();
        return includes.map(|include| include.path.clone()).collect();
    }
    let text = file.text(db);
    if text.contains("include") { syntax::include_paths(text) } else { Vec::new() }
}

/// Whether all of a file is active, whatever macros are defined.
pub fn is_unconditional(db: &dyn Db, file: File) -> bool {
    !file.text(db).contains("#if")
}

/// The include search. As in `llvm-tblgen`, the including file's own folder plays no part.
pub(crate) fn find_include(db: &dyn Db, include_dirs: &[PathBuf], path: &str) -> Option<File> {
    include_dirs.iter().map(|dir| db.file(&dir.join(path))).find(|file| file.readable(db))
}

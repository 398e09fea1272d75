//! `tablegen_compile_commands.yml`, in which CMake lists a build's roots and their include folders.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{TextRange, TextSize};
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, ScanError};

use super::note::unreadable;
use super::{Build, Command, Evidence};
use crate::db::{Db, File, tracked_file_system};

/// One command for each root, with the folders of all its entries.
#[salsa::tracked]
pub(crate) fn read(db: &dyn Db, file: File) -> Build {
    let (path, folder) = (file.path(db), file.folder(db));
    let mut build = Build::default();
    if !file.readable(db) {
        if tracked_file_system(db).metadata(path).is_some() {
            build.notes.push(unreadable(path, TextRange::default(), "it cannot be opened"));
        }
        return build;
    }
    let mut entries = Vec::new();
    if let Err(error) = parse(file.text(db), &mut entries) {
        let lines = file.text(db).split_inclusive('\n');
        let start = lines.take(error.marker().line().saturating_sub(1)).map(TextSize::of).sum();
        build.notes.push(unreadable(path, TextRange::empty(start), error.info()));
    } else if entries.is_empty() && !file.text(db).trim_start_matches(BOM).trim().is_empty() {
        build.notes.push(unreadable(path, TextRange::default(), "no entry has a `filepath`"));
    }
    let (mut positions, mut seen) = (FxHashMap::default(), FxHashSet::default());
    for entry in entries.iter().filter(|entry| entry.filepath.ends_with(".td")) {
        let root = db.file_system().canonical(&folder.join(&entry.filepath));
        let position = *positions.entry(root).or_insert_with_key(|root: &PathBuf| {
            let command = Command::new(root.clone(), &[], folder, Evidence::Database(path.into()));
            // The folders that a step passes with `-I` are not listed.
            build.commands.push(Command { knows_all_dirs: false, ..command });
            build.commands.len() - 1
        });
        let dirs = entry.includes.split(';');
        let new = dirs.filter(|&dir| !dir.is_empty() && seen.insert((position, dir)));
        build.commands[position].include_dirs.extend(new.map(|dir| folder.join(dir)));
    }
    build
}

const BOM: char = '\u{feff}';

#[derive(Default)]
struct Entry {
    filepath: String,
    includes: String,
}

/// Reads events, not a tree, so that an error keeps the entries before it and aliases cost nothing.
fn parse(text: &str, entries: &mut Vec<Entry>) -> Result<(), ScanError> {
    let mut parser = Parser::new_from_str(text.trim_start_matches(BOM));
    let (mut entry, mut key) = (Entry::default(), None::<String>);
    loop {
        match (parser.next_token()?.0, key.take().as_deref()) {
            (Event::StreamEnd, _) => return Ok(()),
            (Event::MappingEnd, _) if !entry.filepath.is_empty() => {
                entries.push(std::mem::take(&mut entry));
            }
            (Event::DocumentEnd, _) => entry = Entry::default(),
            (Event::Scalar(text, ..), None) => key = Some(text),
            (Event::Scalar(text, ..), Some("filepath")) => entry.filepath = text,
            (Event::Scalar(text, ..), Some("includes")) => entry.includes = text,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::Db;
    use crate::build::fixture::{Fixture, mutations};

    const ENTRIES: &str = r#"--- !FileInfo:
  filepath: "/p/A.td"
  includes: "/p;/llvm"
--- !FileInfo:
  filepath: "../é b/B.td"
  includes: ""
--- !FileInfo:
  filepath: "/p/A.td"
  includes: "/p;/vendor;/llvm"
"#;

    fn read(text: &str) -> String {
        let tree = Fixture::new(&[("/p/build/db.yml", text)]);
        tree.show(super::read(&tree.db, tree.db.file("/p/build/db.yml".as_ref())))
    }

    fn check(text: &str, expected: Expect) {
        expected.assert_eq(&read(text));
    }

    #[test]
    fn entries_of_one_root_are_merged() {
        check(
            ENTRIES,
            expect![[r#"
            /p/A.td: ? -I/p -I/llvm -I/vendor …
            /p/é b/B.td: ? …
        "#]],
        );
    }

    #[test]
    fn byte_order_mark_and_crlf() {
        assert_eq!(read(&format!("\u{feff}{}", ENTRIES.replace('\n', "\r\n"))), read(ENTRIES));
    }

    #[test]
    fn entries_before_an_error_are_kept() {
        check(
            &ENTRIES[..ENTRIES.len() - 5],
            expect![[r#"
            /p/A.td: ? -I/p -I/llvm …
            /p/é b/B.td: ? …
            /p/build/db.yml@154: this build file could not be read in full: while scanning a quoted scalar, found unexpected end of stream
        "#]],
        );
    }

    #[test]
    fn other_text_gets_a_note() {
        check(
            "not a database",
            expect![[r#"
            /p/build/db.yml@0: this build file could not be read in full: no entry has a `filepath`
        "#]],
        );
        assert_eq!(read(""), "");
    }

    #[test]
    fn damaged_databases() {
        for text in mutations(ENTRIES) {
            assert!(read(&text).lines().count() <= text.matches("filepath").count() + 1);
        }
    }
}

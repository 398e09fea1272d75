use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Database, MemoryFileSystem, Settings, cpp_sources, cpp_sources_in};

fn project(files: &[(&str, &str)]) -> (MemoryFileSystem, Database) {
    let memory = MemoryFileSystem::default();
    memory.write("/p/.git/HEAD", "");
    files.iter().for_each(|(path, text)| memory.write(Path::new("/p").join(path), text));
    (memory.clone(), Database::new(Arc::new(memory), Settings::default()))
}

fn files_with(db: &Database, name: &str) -> Vec<String> {
    let found = cpp_sources(db, Path::new("/p/lib/A.td")).occurrences(&[name]);
    found.iter().map(|it| it.path.strip_prefix("/p").unwrap().display().to_string()).collect()
}

#[test]
fn only_written_sources_are_indexed() {
    let (_, db) = project(&[
        ("lib/A.cpp", "x"),
        ("lib/A.def", "x"),
        ("lib/A.inc", "x"),
        ("lib/A.td.inc", "x"),
        ("lib/Gen.inc", "/*===- TableGen'erated file ---*/ x"),
        ("lib/lit.cfg.py", ""),
        ("build/CMakeCache.txt", ""),
        ("build/B.h", "x"),
        ("test/lit.cfg.py", ""),
        ("test/input/C.cpp", "x"),
        ("test/lib/CMakeLists.txt", ""),
        ("test/lib/D.cpp", "x"),
    ]);
    assert_eq!(files_with(&db, "x"), ["lib/A.cpp", "lib/A.def", "lib/A.inc", "test/lib/D.cpp"]);
}

#[test]
fn follows_the_disk_and_the_editor() {
    let (memory, mut db) = project(&[("A.cpp", "x"), ("B.cpp", "y")]);
    assert_eq!(files_with(&db, "x"), ["A.cpp"]);
    memory.write("/p/C.cpp", "x");
    assert_eq!(files_with(&db, "x"), ["A.cpp", "C.cpp"]);
    assert_eq!(db.stale_paths(), [PathBuf::from("/p")]);
    assert!(db.reload_paths(&["/p".into()]));
    db.set_unsaved_text(Path::new("/p/A.cpp"), Some("y".into()));
    db.set_unsaved_text(Path::new("/p/B.cpp"), Some("x".into()));
    assert_eq!(files_with(&db, "x"), ["B.cpp", "C.cpp"]);
    db.set_unsaved_text(Path::new("/p/A.cpp"), None);
    assert_eq!(files_with(&db, "x"), ["A.cpp", "B.cpp", "C.cpp"]);
}

#[test]
fn too_many_files_make_the_search_incomplete() {
    let (memory, db) = project(&[("A.cpp", "")]);
    assert!(cpp_sources(&db, Path::new("/p/A.td")).is_complete());
    (0..300).for_each(|index| memory.write(format!("/p/{index}.h"), ""));
    assert!(!cpp_sources(&db, Path::new("/p/A.td")).is_complete());
}

#[test]
fn large_folder_is_read_only_as_a_project() {
    let (memory, db) = project(&[]);
    for index in 0..150 {
        memory.write(format!("/home/{index}.h"), "");
        memory.write(format!("/p/{index}.h"), "");
    }
    let stray = cpp_sources(&db, Path::new("/home/A.td"));
    for sources in [stray, cpp_sources_in(&db, Path::new("/p"))] {
        assert!(sources.is_empty() && !sources.is_complete());
    }
    assert_eq!(cpp_sources(&db, Path::new("/p/A.td")).paths().count(), 150);
}

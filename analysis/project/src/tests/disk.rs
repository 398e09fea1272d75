//! What only the disk has: links, ignore files and pipes.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::sync::Arc;

use crate::{Database, Db, Disk, FileSystem, Settings, root_of};

#[test]
fn walk_skips_ignored_hidden_marked_and_linked_folders() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["kept/A.td", "ignored/A.td", ".hidden/A.td", "marked/marker"] {
        fs::create_dir(path(name).parent().unwrap()).unwrap();
        fs::write(path(name), "").unwrap();
    }
    fs::write(path(".gitignore"), "ignored").unwrap();
    symlink("kept", path("link")).unwrap();
    let files = Disk.walk(folder.path(), 2, &["marker"]).filter(|it| it.is_file());
    assert_eq!(Vec::from_iter(files), [path("kept/A.td")]);
    assert_eq!(Disk.canonical(&path("link/New.td")), Disk.canonical(&path("kept")).join("New.td"));
}

#[test]
fn ignore_file_that_is_a_pipe_is_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("sub")).unwrap();
    fs::write(path("sub/A.td"), "").unwrap();
    let pipes = [".gitignore", "sub/.gitignore", "sub/.ignore"].map(path);
    assert!(Command::new("mkfifo").args(pipes).status().unwrap().success());
    assert_eq!(Vec::from_iter(Disk.walk(folder.path(), 9, &[])), ["sub", "sub/A.td"].map(path));
}

#[test]
fn inner_ignore_file_overrides_the_outer() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("sub")).unwrap();
    let ignores = [(".gitignore", "*.td\r\n"), ("sub/.gitignore", "!/B.td")];
    for (name, text) in ignores.into_iter().chain([("sub/A.td", ""), ("sub/B.td", "")]) {
        fs::write(path(name), text).unwrap();
    }
    assert_eq!(Vec::from_iter(Disk.walk(folder.path(), 9, &[])), ["sub", "sub/B.td"].map(path));
}

#[test]
fn headers_behind_a_link() {
    let [project, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::create_dir_all(elsewhere.path().join("include/mlir/IR")).unwrap();
    fs::write(elsewhere.path().join("include/mlir/IR/OpBase.td"), "").unwrap();
    fs::write(project.path().join("Ops.td"), "include \"mlir/IR/OpBase.td\"").unwrap();
    symlink(elsewhere.path(), project.path().join("toolchain")).unwrap();
    let db = Database::new(Arc::new(Disk), Settings::default());
    let root = root_of(&db, db.file(&project.path().join("Ops.td"))).unwrap().root(&db);
    assert!(root.include_dirs().last().unwrap().ends_with("toolchain/include"));
}

#[test]
fn include_from_a_submodule_that_is_not_checked_out_gets_a_note() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let lists = "include_directories(fork/lib)\nset(LLVM_TARGET_DEFINITIONS A.td)\n\
                 tablegen(LLVM A.inc -gen-a)\n";
    fs::write(path("CMakeLists.txt"), lists).unwrap();
    fs::write(path("A.td"), "include \"B.td\"").unwrap();
    let has_root = || {
        let db = Database::new(Arc::new(Disk), Settings::default());
        root_of(&db, db.file(&path("A.td"))).is_some()
    };
    assert!(has_root());
    fs::create_dir(path("fork")).unwrap();
    assert!(!has_root());
}

#[test]
fn pipes_and_broken_links_are_unreadable_but_not_missing() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    symlink("absent", folder.path().join("link")).unwrap();
    let errors = ["pipe", "link", "absent"].map(|it| Disk.read(&folder.path().join(it)));
    assert_eq!(
        errors.map(|it| it.unwrap_err().kind() == ErrorKind::NotFound),
        [false, false, true]
    );
}

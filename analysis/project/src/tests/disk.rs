//! What only the disk has: links, ignore files and pipes.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::{Disk, FileSystem};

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

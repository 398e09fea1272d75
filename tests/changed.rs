//! `check --changed`, in real git repositories.

mod folder;
mod repository;

use std::fs;
use std::process::Output;

use serde_json::Value;

use crate::folder::Folder;

/// Each line has a warning.
const OLD: &str = "defvar a = !shl(1, 64);\ndefvar b = !shl(2, 64);\ndefvar c = !shl(3, 64);\n";
const NEW: &str = "defvar d = !shl(4, 64);\n";
const NONE: [&str; 0] = [];

impl Folder {
    fn check_in(&self, folder: &str, arguments: &str) -> Output {
        let mut check = self.binary();
        check.current_dir(self.path(folder)).env("GIT_CEILING_DIRECTORIES", self.path(".."));
        check.args(["check", "--format=json"]).args(arguments.split(' ')).output().unwrap()
    }

    /// Each diagnostic as `name:line`.
    fn shown(&self, folder: &str, arguments: &str) -> Vec<String> {
        let output = self.check_in(folder, arguments);
        let found: Vec<Value> = serde_json::from_slice(&output.stdout).expect("a report");
        let name = |it: &Value| {
            it["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap().to_owned()
        };
        found.iter().map(|it| format!("{}:{}", name(it), it["line"])).collect()
    }
}

#[test]
fn staged_unstaged_and_untracked_lines() {
    let folder =
        Folder::committed(&[("a.td", OLD), ("d/é b.td", OLD), (".gitattributes", "* -diff")]);
    assert!(folder.check_in("", "--changed --deny warnings").status.success());
    folder.write("a.td", &format!("{NEW}{OLD}"));
    folder.git("add a.td");
    folder.write("d/é b.td", &OLD.replace("(2,", "(5,"));
    folder.write("d/new.td", NEW);
    let index = fs::read(folder.path(".git/index")).unwrap();
    assert_eq!(folder.shown("", "--changed"), ["a.td:1", "new.td:1", "é b.td:2"]);
    assert_eq!(folder.shown("d", "--changed new.td"), ["new.td:1"]);
    assert_eq!(folder.check_in("", "--changed --deny warnings").status.code(), Some(1));
    assert_eq!(fs::read(folder.path(".git/index")).unwrap(), index);
    folder.commit(".");
    assert_eq!(folder.shown("", "--changed"), NONE);
    assert_eq!(folder.shown("d", "--changed=HEAD~1"), ["new.td:1", "é b.td:2"]);
}

#[test]
fn errors_always_show() {
    let folder = Folder::committed(&[("a.td", &format!("{OLD}def A; def A;"))]);
    assert_eq!(folder.shown("", "--changed"), ["a.td:4"]);
}

#[test]
fn changed_related_place_counts() {
    let level = ("tablegen-analyzer.toml", "diagnostics.duplicate-definition = 'warning'");
    let folder = Folder::committed(&[("a.td", "def B;\n\ndef A;\n"), level]);
    folder.write("a.td", "def A; // New.\n\ndef A;\n");
    assert_eq!(folder.shown("", "--changed"), ["a.td:3"]);
}

#[test]
fn value_on_later_lines_counts() {
    let text = |lost: &str, winner: &str| {
        format!("def A {{\nlist<int> L;\nlet L = [\n{lost}\n];\nlet L = [\n{winner}\n];\n}}\n")
    };
    let folder = Folder::committed(&[("a.td", &text("1", "1,\n2"))]);
    for edited in [text("3", "1,\n2"), text("1", "2")] {
        folder.write("a.td", &edited);
        assert_eq!(folder.shown("", "--changed"), ["a.td:3"]);
    }
}

#[test]
fn line_ends_and_renames_change_nothing() {
    let other = OLD.replace("64", "65");
    let folder = Folder::committed(&[("a.td", OLD), ("b.td", &other), ("c.td", NEW)]);
    folder.git("mv a.td staged.td");
    fs::remove_file(folder.path("b.td")).unwrap();
    folder.write("moved.td", &format!("{other}{NEW}").replace('\n', "\r\n"));
    folder.write("c.td", NEW.trim_end());
    assert_eq!(folder.shown("", "--changed"), ["moved.td:4"]);
}

#[test]
fn ignored_and_outside_files_are_unchanged() {
    let root = "include \"built.td\"\ninclude \"../far.td\"\n";
    let folder = Folder::committed(&[("a.td", root), (".gitignore", "built.td")]);
    folder.write("built.td", OLD);
    folder.write("../far.td", NEW);
    assert_eq!(folder.shown("", "a.td").len(), 4);
    assert_eq!(folder.shown("", "--changed a.td"), NONE);
}

#[test]
fn submodule_is_compared_with_its_recorded_commit() {
    let folder = Folder::with(&[("a.td", "include \"sub/b.td\""), ("sub/b.td", OLD)]);
    folder.git("init sub");
    folder.commit("sub");
    folder.git("init");
    assert_eq!(folder.shown("", "--changed a.td"), NONE);
    folder.commit(".");
    folder.write("sub/b.td", &format!("{OLD}{NEW}"));
    folder.commit("sub");
    assert_eq!(folder.shown("", "--changed a.td"), ["b.td:4"]);
    assert_eq!(folder.shown("sub", "--changed"), NONE);
}

#[test]
fn linked_worktree() {
    let folder = Folder::committed(&[("a.td", OLD)]);
    folder.git("worktree add ../other");
    folder.write("../other/a.td", &format!("{OLD}{NEW}"));
    assert_eq!(folder.shown("../other", "--changed"), ["a.td:4"]);
}

#[test]
fn all_is_new_before_the_first_commit() {
    let folder = Folder::with(&[("a.td", NEW)]);
    folder.git("init");
    assert_eq!(folder.shown("", "--changed"), ["a.td:1"]);
}

#[test]
fn bad_revision_or_no_repository() {
    let refusal = |folder: &Folder, flag: &str| {
        let output = folder.check_in("", flag);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{flag}");
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(refusal(&Folder::with(&[("a.td", OLD)]), "--changed").contains("git failed in"));
    let folder = Folder::committed(&[("a.td", OLD)]);
    for name in ["absent", "", "a.td", "--all", "^HEAD", "HEAD..HEAD", "HEAD:a.td"] {
        let message = refusal(&folder, &format!("--changed={name}"));
        assert!(message.contains(&format!("`{name}` is no commit")), "{message}");
    }
}

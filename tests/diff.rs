//! `diff`, in real git repositories.

mod folder;
mod repository;

use std::fs;

use serde_json::{Value, json};

use crate::folder::Folder;

const ROOT: &str = "include \"parts/b.td\"\ndef A : C<1>;\n";
const PART: &str = "class C<int n> { int N = n; code Text = [{a\nb}]; }\n";

impl Folder {
    /// The exit status, the output and the messages.
    fn diff(&self, arguments: &str) -> (i32, String, String) {
        let mut diff = self.binary();
        diff.env("GIT_CEILING_DIRECTORIES", self.path(".."));
        let output = diff.arg("diff").args(arguments.split_whitespace()).output().unwrap();
        let [out, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (output.status.code().unwrap(), out, log)
    }

    /// Each as `change record`.
    fn changes(&self, arguments: &str) -> Vec<String> {
        let (status, out, log) = self.diff(&format!("--format=json {arguments}"));
        let changes: Vec<Value> = serde_json::from_str(&out).expect(&log);
        assert_eq!(status, i32::from(!changes.is_empty()));
        let text = |it: &Value| format!("{} {}", it["change"], it["record"]).replace('"', "");
        changes.iter().map(text).collect()
    }
}

fn project() -> Folder {
    Folder::committed(&[("a.td", ROOT), ("parts/b.td", PART)])
}

#[test]
fn working_tree_and_revisions() {
    let folder = project();
    folder.write("parts/b.td", &format!("// A note.\n{PART}").replace('\n', "\r\n"));
    assert_eq!(folder.diff(""), (0, "no change\n".into(), String::new()));

    folder.write("a.td", &ROOT.replace("<1>", "<2>"));
    let index = fs::read(folder.path(".git/index")).unwrap();
    let expected = json!([{
        "root": folder.path("a.td"), "record": "A", "label": "A", "change": "changed",
        "file": folder.path("a.td"), "line": 2,
        "fields": [{"name": "N", "old": "1", "new": "2", "edit": "1 → 2"}],
    }]);
    assert_eq!(
        serde_json::from_str::<Value>(&folder.diff("--format=json parts").1).unwrap(),
        expected
    );
    assert!(folder.diff("-I . a.td").1.contains("A: N 1 → 2\n      + a.td:2: def A : C<2>;"));
    assert_eq!(fs::read(folder.path(".git/index")).unwrap(), index);

    folder.commit(".");
    folder.write("a.td", "broken");
    assert_eq!(folder.changes("--base=HEAD~1 --head=HEAD"), ["changed A"]);
}

#[test]
fn files_and_roots_come_go_and_move() {
    let folder = Folder::committed(&[("a.td", ROOT), ("parts/b.td", PART), ("old/c.td", "def C;")]);
    fs::remove_dir_all(folder.path("old")).unwrap();
    fs::rename(folder.path("parts"), folder.path("pieces")).unwrap();
    fs::remove_file(folder.path("a.td")).unwrap();
    folder.write("moved.td", &ROOT.replace("parts", "pieces"));
    folder.write("new/d.td", "def D;");
    assert_eq!(folder.changes(""), ["added D", "removed C"]);
    assert_eq!(folder.changes("old"), ["removed C"]);
}

#[test]
fn changed_build_file() {
    let list = |flags| {
        format!("set(LLVM_TARGET_DEFINITIONS a.td)\ntablegen(LLVM a.inc -print-records {flags})\n")
    };
    let folder =
        Folder::committed(&[("a.td", "#ifdef X\ndef X;\n#endif\n"), ("CMakeLists.txt", &list(""))]);
    folder.write("CMakeLists.txt", &list("-DX"));
    assert_eq!(folder.changes(""), ["added X"]);
}

#[test]
fn what_git_does_not_track_is_on_both_sides() {
    let includes = ["ignored.td", "../far.td", "out/built.td"];
    let root = |n| {
        includes.map(|it| format!("include \"{it}\"\n")).concat()
            + &format!("def A {{ int n = {n}; }}")
    };
    let folder = Folder::committed(&[("a.td", &root(1)), (".gitignore", "ignored.td")]);
    folder.write("out/CMakeCache.txt", "");
    for (index, name) in includes.iter().enumerate() {
        folder.write(name, &format!("def R{index};"));
    }
    folder.write("a.td", &root(2));
    assert_eq!(folder.changes("a.td"), ["changed A"]);
}

#[test]
fn submodule_is_at_its_recorded_commit() {
    let folder = Folder::with(&[("a.td", ROOT), ("parts/b.td", PART)]);
    folder.git("init parts");
    folder.commit("parts");
    folder.git("init");
    folder.commit(".");
    assert_eq!(folder.diff("a.td").1, "no change\n");
    folder.write("parts/b.td", &PART.replace("N = n", "N = 7"));
    assert_eq!(folder.changes("a.td"), ["changed A"]);
    folder.commit("parts");
    folder.commit(".");
    assert_eq!(folder.changes("--base=HEAD~1 --head=HEAD a.td"), ["changed A"]);

    fs::rename(folder.path("parts/.git"), folder.path(".history")).unwrap();
    folder.git("init parts");
    let (status, _, log) = folder.diff("a.td");
    assert!(status == 2 && log.contains("is no commit"), "{status} {log}");
}

#[cfg(unix)]
#[test]
fn link_leads_where_it_did() {
    let folder = Folder::with(&[
        ("a.td", "include \"link/x.inc\""),
        ("1/x.inc", "def A;"),
        ("2/x.inc", "class C; def B : C;"),
    ]);
    std::os::unix::fs::symlink("1", folder.path("link")).unwrap();
    folder.git("init");
    folder.commit(".");
    fs::remove_file(folder.path("link")).unwrap();
    std::os::unix::fs::symlink("1/../2", folder.path("link")).unwrap();
    assert_eq!(folder.changes(""), ["removed A", "added B"]);
}

#[test]
fn cannot_compare() {
    let refusal = |folder: &Folder, arguments: &str, cause: &str| {
        for format in ["human", "json"] {
            let (status, out, log) = folder.diff(&format!("--format={format} {arguments}"));
            assert!(status == 2 && out.is_empty() && log.contains(cause), "{status} {out} {log}");
        }
    };
    refusal(&Folder::with(&[("a.td", "")]), "", "git failed in");
    let folder = Folder::committed(&[("a.td", "def A;"), (".gitignore", "a.td")]);
    refusal(&folder, "a.td", "git tracks none");
    let folder = Folder::committed(&[("a.td", "def A;"), ("tablegen-analyzer.toml", "")]);
    folder.write("tablegen-analyzer.toml", "defines = [");
    refusal(&folder, "", "`tablegen-analyzer.toml`: it has errors in the working tree");
    let folder = project();
    refusal(&folder, "--base=absent", "`absent` is no commit");
    refusal(&folder, "--head=absent", "`absent` is no commit");
    refusal(&folder, "absent.td", "it exists neither");
    folder.write("a.td", &ROOT.replace("<1>", "<>"));
    refusal(&folder, "", "errors in the working tree\n  a.td:2: ");
    folder.commit(".");
    folder.write("a.td", ROOT);
    refusal(&folder, "", "errors at `HEAD`");
}

#[test]
fn hidden_files_are_compared() {
    let folder = Folder::committed(&[("a.td", "def A;"), (".old/b.td", "def B { int N = 1; }")]);
    assert_eq!(folder.diff("").1, "no change\n");
    folder.write(".old/b.td", "def B { int N = 2; }");
    folder.write(".new/c.td", "def C;");
    assert_eq!(folder.changes(""), ["added C", "changed B"]);
    folder.commit(".");
    assert_eq!(folder.changes("--base=HEAD~1 --head=HEAD"), ["added C", "changed B"]);
    fs::remove_dir_all(folder.path(".old")).unwrap();
    assert_eq!(folder.changes(""), ["removed B"]);
}

#[test]
fn root_that_extends_another_has_changes_of_its_own() {
    let base = format!("// {}\nclass C<int n> {{ int N = n; }}\ndef A : C<1>;\n", "-".repeat(999));
    let lists = "set(LLVM_TARGET_DEFINITIONS a.td)\ntablegen(LLVM a.inc -print-records)\n\
        set(LLVM_TARGET_DEFINITIONS b.td)\ntablegen(LLVM b.inc -print-records)\n";
    let more = "include \"a.td\"\ndef B : C<A.N>;\n";
    let folder = Folder::committed(&[("a.td", &base), ("b.td", more), ("CMakeLists.txt", lists)]);
    folder.write("a.td", &base.replace("<1>", "<2>"));
    assert_eq!(folder.changes(""), ["changed A", "changed A", "changed B"]);
}

#[test]
fn sparse_checkout_shows_the_removal_of_its_own_folder() {
    let folder = Folder::committed(&[
        ("a/in/a.td", "def A;"),
        ("a/out/b.td", "def B;"),
        ("k/k.td", "def K;"),
    ]);
    folder.git("sparse-checkout set a/in k");
    folder.git("rm -r a/in");
    let report = folder.diff("").1;
    assert!(report.contains("a.td") && !report.contains("b.td"), "{report}");
}

#[test]
fn sparse_checkout_removes_no_records() {
    let folder = Folder::committed(&[("in/a.td", "def A { int N = 1; }"), ("out/b.td", "def B;")]);
    folder.git("mv out/b.td out/c.td");
    folder.commit(".");
    folder.git("sparse-checkout set in");
    assert_eq!(folder.diff("--base=HEAD~1").1, "no change\n");
    assert_eq!(folder.diff("").1, "no change\n");
    folder.write("in/a.td", "def A { int N = 2; }");
    assert_eq!(folder.changes(""), ["changed A"]);
}

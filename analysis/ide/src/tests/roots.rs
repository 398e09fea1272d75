//! Checking files through their roots.

use std::path::Path;

use crate::{AnalysisHost, Cancelled, Diagnostic, Family, MemoryFileSystem};

struct Tree {
    memory: MemoryFileSystem,
    host: AnalysisHost,
}

impl Tree {
    fn new(files: &[(&str, &str)]) -> Tree {
        let memory = MemoryFileSystem::default();
        files.iter().for_each(|(path, text)| memory.write(path, text));
        Tree { host: AnalysisHost::new(memory.clone()), memory }
    }

    fn write(&mut self, path: &str, text: &str) {
        self.memory.write(path, text);
        self.host.files_changed(&[path.into()]);
    }

    fn check(&self, path: &str) -> Vec<String> {
        let analysis = self.host.analysis();
        let found = analysis.check_all(&[], &[path.into()], &[Family::Language], &|_, _| {});
        let describe = |it: &Diagnostic| {
            format!("{} {}", it.location.path.file_name().unwrap().display(), it.code.name())
        };
        found.unwrap().0.iter().map(describe).collect()
    }
}

fn two_targets() -> Tree {
    Tree::new(&[
        ("Target.td", "class Target;\nclass Inst;\n"),
        ("Big.td", "include \"Target.td\"\ninclude \"Instrs.td\"\ndef Big : Target;\n"),
        ("Instrs.td", "def ADD : Inst;\n"),
        ("Small.td", "include \"Target.td\"\ndef Small : Target;\n"),
    ])
}

#[test]
fn shared_error_is_reported_once() {
    let mut tree = two_targets();
    assert_eq!(tree.check(""), [""; 0]);
    tree.write("Target.td", "class Target;\nclass Inst;\n}\n");
    assert_eq!(tree.check(""), ["Target.td syntax-error"]);
}

#[test]
fn orphan_gets_a_note_until_included() {
    let mut tree = two_targets();
    tree.write("Orphan.td", "def A : Inst;\ndef B : Inst;\n}");
    assert_eq!(tree.check("Orphan.td"), ["Orphan.td no-root", "Orphan.td syntax-error"]);
    tree.write("Extra.td", "include \"Big.td\"\ninclude \"Orphan.td\"\n");
    let root = tree.host.analysis().root_of(Path::new("Orphan.td")).unwrap().unwrap();
    assert_eq!(root.path(), "/Extra.td");
}

#[test]
fn inactive_include_gets_a_note_and_its_syntax_errors() {
    let tree = Tree::new(&[("Top.td", "#ifdef M\ninclude \"Off.td\"\n#endif\n"), ("Off.td", "}")]);
    assert_eq!(tree.check("Off.td"), ["Off.td syntax-error", "Off.td no-root"]);
}

#[test]
fn only_roots_in_use_are_evaluated_and_kept() {
    let mut tree = two_targets();
    let [header, part] = ["Target.td", "Instrs.td"];
    let evaluated =
        |tree: &Tree| tree.host.analysis().run(|db| db.handle().evaluation_count()).unwrap();
    tree.host.set_unsaved_text(Path::new(part), Some("def A : Absent;".to_owned()));
    assert_eq!((tree.check(header).len(), evaluated(&tree)), (0, 1));
    assert_eq!((tree.check(part).len(), evaluated(&tree)), (1, 2));

    let in_use = [tree.host.analysis().root_of(Path::new(part)).unwrap().unwrap()];
    assert!(tree.host.keep_roots(&in_use));
    assert_eq!(evaluated(&tree), 1);
    assert_eq!(tree.check(part), ["Instrs.td unknown-class"]);
    assert!(!tree.host.keep_roots(&in_use));

    for letter in ["a", "b"] {
        let text = format!("def A {{ string S = \"{}\"; }}", letter.repeat(600_000));
        tree.host.set_unsaved_text(Path::new(part), Some(text));
        assert!(tree.check(part).is_empty());
    }
    assert!(tree.host.keep_roots(&in_use));
    assert_eq!(evaluated(&tree), 0);
}

#[test]
fn unsaved_text_wins_over_saved() {
    let mut tree = Tree::new(&[("A.td", "}")]);
    tree.host.set_unsaved_text(Path::new("A.td"), Some("def A;".to_owned()));
    tree.write("A.td", "} }");
    assert_eq!(tree.check("A.td"), [""; 0]);
    tree.host.set_unsaved_text(Path::new("A.td"), None);
    assert_eq!(tree.check("A.td"), ["A.td syntax-error"]);
}

#[test]
fn cancellation_affects_one_analysis() {
    let tree = Tree::new(&[("A.td", "}")]);
    let analysis = tree.host.analysis();
    analysis.canceller().cancel();
    assert_eq!(analysis.check_file(Path::new("A.td"), Family::ALL), Err(Cancelled));
    assert_eq!(tree.check("A.td"), ["A.td syntax-error"]);
}

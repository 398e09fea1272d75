//! Checking files through their roots.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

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
        self.check_families(path, &[Family::Language])
    }

    fn check_families(&self, path: &str, families: &[Family]) -> Vec<String> {
        let analysis = self.host.analysis();
        let found = analysis.check_all(
            &[],
            &[path.into()],
            families,
            crate::DeadCodeScope::Enabled,
            &|_, _| {},
        );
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
fn let_that_holds_in_another_root_is_not_lost() {
    let mut tree = Tree::new(&[
        ("M.td", "class C { int Size = 0; }\nmulticlass Forms { let Size = 2 in def r : C; }\n"),
        ("A.td", "include \"M.td\"\nlet Size = 4 in defm X : Forms;\n"),
        ("B.td", "include \"M.td\"\ndefm Y : Forms;\n"),
    ]);
    assert_eq!(tree.check_families("", Family::ALL), [""; 0]);
    tree.write("B.td", "include \"M.td\"\ndef Y : C;\n");
    assert_eq!(tree.check_families("", Family::ALL), ["M.td let-never-wins"]);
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
        |tree: &Tree| tree.host.analysis().run(|db| db.handle().evaluated_roots().len()).unwrap();
    tree.host.set_unsaved_text(Path::new(part), Some("def A : Absent;".to_owned()));
    assert_eq!((tree.check(header).len(), evaluated(&tree)), (0, 1));
    assert_eq!((tree.check(part).len(), evaluated(&tree)), (1, 2));

    let in_use = [tree.host.analysis().root_of(Path::new(part)).unwrap().unwrap()];
    assert!(tree.host.keep_roots(&in_use));
    assert_eq!(evaluated(&tree), 1);
    assert_eq!(tree.check(part), ["Instrs.td unknown-class"]);
    assert!(!tree.host.keep_roots(&in_use));

    for letter in ["a", "b", "c"] {
        let text = format!("def A {{ string S = \"{}\"; }}", letter.repeat(600_000));
        tree.host.set_unsaved_text(Path::new(part), Some(text));
        assert!(tree.check(part).is_empty());
    }
    let has_garbage = |tree: &Tree| {
        tree.host.analysis().run(|db| db.evaluation(&in_use[0]).read().should_rebuild()).unwrap()
    };
    assert!(!tree.host.keep_roots(&in_use));
    tree.host.analysis().renew_evaluations().unwrap();
    assert!(has_garbage(&tree));
    tree.host.set_unsaved_text(Path::new(part), Some("def A : Absent;".to_owned()));
    assert!(tree.host.keep_roots(&in_use));
    assert!(!has_garbage(&tree));
    assert_eq!(tree.check(part), ["Instrs.td unknown-class"]);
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

fn compile(root: &str, flags: &str) -> String {
    format!("set(LLVM_TARGET_DEFINITIONS {root})\ntablegen(LLVM {root}.inc -gen-x {flags})\n")
}

#[test]
fn root_that_awaits_an_include_is_named_and_counted() {
    let made = "configure_file(in ${CMAKE_BINARY_DIR}/Made.td)\n";
    let tree = Tree::new(&[
        ("/src/CMakeLists.txt", &(compile("A.td", "") + &compile("B.td", "") + made)),
        ("/src/A.td", "include \"Part.td\""),
        ("/src/B.td", "include \"Part.td\"\ninclude \"Made.td\""),
        ("/src/Part.td", ""),
    ]);
    for path in ["/src/Part.td", "/src"] {
        assert_eq!(tree.check(path), ["B.td no-root"]);
        let (_, coverage) = tree.host.analysis().list_roots(&[], &[path.into()]).unwrap();
        assert_eq!(Vec::from_iter(coverage.unchecked.keys()), [Path::new("/src/B.td")]);
    }
}

#[test]
fn library_is_checked_through_the_one_root_that_reads_it() {
    let flags = |number| if number == 17 { "-DM" } else { "" };
    let steps = (0..18).map(|number| compile("A.td", &format!("-DN{number} {}", flags(number))));
    let tree = Tree::new(&[
        ("/src/CMakeLists.txt", &String::from_iter(steps)),
        ("/src/A.td", "#ifdef M\ninclude \"Part.td\"\n#endif\n"),
        ("/src/Part.td", ""),
    ]);
    let others = tree.host.analysis().other_roots(Path::new("/src/Part.td"), &[]).unwrap();
    assert_eq!(Vec::from_iter(others.iter().map(|root| root.defines())), [["N17", "M"]]);
}

#[test]
fn inputs_of_a_root_change_with_its_files_and_settings_alone() {
    let mut tree = two_targets();
    let root = tree.host.analysis().root_of(Path::new("Big.td")).unwrap().unwrap();
    let mut changes = |path, text| {
        let before = tree.host.analysis().inputs_of(&root);
        tree.write(path, text);
        before != tree.host.analysis().inputs_of(&root)
    };
    assert!(!changes("Small.td", ""));
    assert!(changes("Instrs.td", "include \"New.td\""));
    assert!(changes("New.td", ""));
    assert!(changes("tablegen-analyzer.toml", "diagnostics.unknown-class = 'off'"));
}

#[test]
fn cancelled_index_stops_and_is_completed_later() {
    let (tree, index) = (two_targets(), crate::NameIndex::default());
    let update = |cancels_at| {
        let (analysis, started) = (tree.host.analysis(), AtomicUsize::new(0));
        let canceller = analysis.canceller();
        let outcome = analysis.update_index(&index, &["/".into()], &|_| {
            if started.fetch_add(1, Ordering::Relaxed) == cancels_at {
                canceller.cancel();
            }
        });
        (outcome, started.into_inner())
    };
    assert_eq!(update(0), (Err(Cancelled), 1));
    assert_eq!(update(usize::MAX).0, Ok(()));
    assert_eq!(update(usize::MAX), (Ok(()), 0));
}

//! The search for roots, on real folders.

use std::fs;
use std::path::PathBuf;

use project::{Settings, canonical_path};
use records::Family;
use tempfile::TempDir;

use crate::AnalysisHost;

struct Tree {
    _folder: TempDir,
    top: PathBuf,
    host: AnalysisHost,
}

impl Tree {
    fn new(files: &[(&str, &str)]) -> Tree {
        let folder = tempfile::Builder::new().prefix("a checkout é").tempdir().unwrap();
        let top = canonical_path(folder.path());
        let mut tree = Tree { _folder: folder, top, host: AnalysisHost::default() };
        tree.configure(Settings::default());
        files.iter().for_each(|(path, text)| tree.write(path, text));
        tree
    }

    fn configure(&mut self, settings: Settings) {
        self.host.set_settings(Settings { workspace_folders: vec![self.top.clone()], ..settings });
    }

    fn write(&mut self, path: &str, text: &str) {
        let path = self.top.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        self.host.files_changed(&[path]);
    }

    fn root_of(&self, path: &str) -> Option<String> {
        let root = self.host.analysis().root_of(&self.top.join(path)).unwrap()?;
        Some(root.path().file_name()?.to_str()?.to_owned())
    }

    fn check(&self, path: &str) -> Vec<String> {
        let found = self.host.analysis().check_paths(&[self.top.join(path)], &[Family::Language]);
        let name = |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().to_owned();
        let found = found.unwrap();
        found.iter().map(|d| format!("{} {}", name(&d.location.path), d.code.name())).collect()
    }
}

fn checkout() -> Tree {
    let target = |name: &str, parts: &str| {
        format!("include \"llvm/Target/Target.td\"\n{parts}\ndef {name} : Target;\n")
    };
    Tree::new(&[
        ("llvm/include/llvm/Target/Target.td", "class Target;\nclass Inst;\n"),
        ("llvm/lib/Target/Big/Big.td", &target("Big", "include \"Instrs.td\"")),
        ("llvm/lib/Target/Big/BigGISel.td", "include \"Big.td\"\n"),
        ("llvm/lib/Target/Big/Instrs.td", "include \"Parts/Vector.td\"\ndef ADD : Inst;\n"),
        ("llvm/lib/Target/Big/Parts/Vector.td", "def VADD : Inst;\n"),
        ("llvm/lib/Target/Small/Small.td", &target("Small", "")),
        ("llvm/test/lit.cfg.py", ""),
        ("llvm/test/Wrong.td", "include \"llvm/Target/Target.td\"\ndef W : Target;\n}"),
        ("mlir/include/mlir/IR/OpBase.td", "class Dialect;\nclass Op;\n"),
    ])
}

#[test]
fn a_fragment_gets_the_file_that_defines_its_target() {
    let tree = checkout();
    assert_eq!(tree.root_of("llvm/lib/Target/Big/Parts/Vector.td").unwrap(), "Big.td");
    assert_eq!(tree.root_of("llvm/lib/Target/Big/Big.td").unwrap(), "Big.td");
    assert_eq!(tree.root_of("llvm/lib/Target/Big/BigGISel.td").unwrap(), "BigGISel.td");
}

#[test]
fn a_header_gets_the_smallest_target_that_is_no_test() {
    assert_eq!(checkout().root_of("llvm/include/llvm/Target/Target.td").unwrap(), "Small.td");
}

#[test]
fn a_slip_that_roots_share_is_given_once() {
    let mut tree = checkout();
    assert_eq!(tree.check(""), [""; 0]);
    tree.write("llvm/include/llvm/Target/Target.td", "class Target;\nclass Inst;\n}\n");
    assert_eq!(tree.check(""), ["Target.td syntax-error"]);
}

#[test]
fn an_orphan_gets_a_note_until_something_includes_it() {
    let mut tree = checkout();
    let orphan = "llvm/lib/Target/Big/Orphan.td";
    tree.write(orphan, "def A : Inst;\ndef B : Inst;\n}");
    assert_eq!(tree.check(orphan), ["Orphan.td no-root", "Orphan.td syntax-error"]);
    tree.write("llvm/lib/Target/Big/Extra.td", "include \"Big.td\"\ninclude \"Orphan.td\"\n");
    assert_eq!(tree.root_of(orphan).unwrap(), "Extra.td");
}

#[test]
fn a_file_that_is_included_only_behind_a_macro_keeps_its_syntax_errors() {
    let tree = Tree::new(&[("Top.td", "#ifdef M\ninclude \"Off.td\"\n#endif\n"), ("Off.td", "}")]);
    assert_eq!(tree.check("Off.td"), ["Off.td syntax-error"]);
}

#[test]
fn headers_are_found_in_sibling_projects_and_in_a_checkout_within() {
    let ops = "include \"mlir/IR/OpBase.td\"\ndef Toy : Dialect;\n";
    let mut tree = checkout();
    tree.write("flang/include/flang/Ops.td", ops);
    assert_eq!(tree.check("flang"), [""; 0]);

    let mut tree = Tree::new(&[("include/toy/Ops.td", ops)]);
    assert_eq!(tree.check("include"), ["Ops.td no-root"]);
    tree.write("llvm/mlir/include/mlir/IR/OpBase.td", "class Dialect;\n");
    assert_eq!(tree.check("include"), [""; 0]);
    tree.write("include/toy/Ops.td", "include \"mlir/IR/OpBsae.td\"\n");
    assert_eq!(tree.check("include"), ["Ops.td missing-include"]);
}

#[test]
fn mlir_is_found_in_a_vendored_copy_and_through_the_database() {
    let ops = ("include/mlir/Toy/Ops.td", "include \"mlir/IR/OpBase.td\"\ndef Toy : Dialect;\n");
    assert_eq!(Tree::new(&[ops]).check("include"), ["Ops.td no-root"]);

    let vendored = ("externals/llvm-project/mlir/include/mlir/IR/OpBase.td", "class Dialect;\n");
    assert_eq!(Tree::new(&[ops, vendored]).check("include"), [""; 0]);

    let other_root = "--- !FileInfo:\n  filepath: \"../Other.td\"\n  includes: \"../sdk\"\n";
    let database = ("build/tablegen_compile_commands.yml", other_root);
    let headers = ("sdk/mlir/IR/OpBase.td", "class Dialect;\n");
    assert_eq!(Tree::new(&[ops, database, headers]).check("include"), [""; 0]);
}

#[test]
fn an_include_that_the_build_generates_is_no_error() {
    let lists = "mlir_tablegen(Common.td --gen-directive-decl)\n\
                 set(OUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.yamlgen.td)\n";
    let mut tree = Tree::new(&[("include/toy/IR/CMakeLists.txt", lists)]);
    for (name, code) in [("Common", "no-root"), ("A.yamlgen", "no-root"), ("B", "missing-include")]
    {
        tree.write("include/toy/IR/Ops.td", &format!("include \"toy/IR/{name}.td\"\n"));
        assert_eq!(tree.check(""), [format!("Ops.td {code}")]);
    }
}

#[test]
fn cmake_makes_an_included_file_a_root() {
    let mut tree =
        Tree::new(&[("Docs.td", "include \"Options.td\"\n"), ("Options.td", "def A;\n")]);
    assert_eq!(tree.root_of("Options.td").unwrap(), "Docs.td");
    let lists =
        "set(LLVM_TARGET_DEFINITIONS Options.td)\ntablegen(LLVM O.inc -gen-opt-parser-defs)";
    tree.write("CMakeLists.txt", lists);
    assert_eq!(tree.root_of("Options.td").unwrap(), "Options.td");
}

#[test]
fn a_database_gives_the_root_and_its_folders() {
    let mut tree = checkout();
    tree.write("generated/Made.td", "");
    tree.write("llvm/lib/Target/Big/BigGISel.td", "include \"Big.td\"\ninclude \"Made.td\"\n");
    let top = tree.top.display();
    let entry = |file: &str, includes: &str| {
        format!("--- !FileInfo:\n  filepath: \"{top}/{file}\"\n  includes: \"{includes}\"\n")
    };
    let folders = format!("{top}/llvm/lib/Target/Big;;{top}/generated;{top}/llvm/include");
    let root = "llvm/lib/Target/Big/BigGISel.td";
    let database = entry("a.cpp", "") + &entry(root, &folders) + &entry(root, "");
    tree.write("build-debug/tablegen_compile_commands.yml", &database);
    assert_eq!(tree.root_of("llvm/lib/Target/Big/Instrs.td").unwrap(), "BigGISel.td");
    assert_eq!(tree.check("llvm/lib/Target/Big/Instrs.td"), [""; 0]);
    assert_eq!(tree.root_of("llvm/lib/Target/Small/Small.td").unwrap(), "Small.td");
}

#[test]
fn a_database_is_found_where_presets_build() {
    for folder in ["build/release", "out/build/x64-debug", "cmake-build-debug"] {
        let mut tree = Tree::new(&[("A.td", "include \"B.td\"\n"), ("far/away/B.td", "")]);
        assert_eq!(tree.check("A.td"), ["A.td missing-include"]);
        let top = tree.top.display().to_string().replace('\\', "/");
        let entry = format!("--- !FileInfo:\n  filepath: {top}/A.td\n  includes: {top}/far/away");
        tree.write(&format!("{folder}/tablegen_compile_commands.yml"), &entry);
        assert_eq!(tree.check("A.td"), [""; 0], "{folder}");
    }
}

#[test]
fn only_roots_in_use_are_evaluated_and_kept() {
    let mut tree = checkout();
    let [header, part] = ["llvm/include/llvm/Target/Target.td", "llvm/lib/Target/Big/Instrs.td"];
    let evaluated =
        |tree: &Tree| tree.host.analysis().run(|db| db.handle().evaluation_count()).unwrap();
    tree.host.set_unsaved_text(&tree.top.join(part), Some("def A : Absent;".to_owned()));
    assert_eq!((tree.check(header).len(), evaluated(&tree)), (0, 1));
    assert_eq!((tree.check(part).len(), evaluated(&tree)), (1, 2));

    let in_use = [tree.host.analysis().root_of(&tree.top.join(part)).unwrap().unwrap()];
    assert!(tree.host.keep_roots(&in_use));
    assert_eq!(evaluated(&tree), 1);
    assert_eq!(tree.check(part), ["Instrs.td unknown-class"]);
    assert!(!tree.host.keep_roots(&in_use));

    for letter in ["a", "b"] {
        let text = format!("def A {{ string S = \"{}\"; }}", letter.repeat(600_000));
        tree.host.set_unsaved_text(&tree.top.join(part), Some(text));
        assert!(tree.check(part).is_empty());
    }
    assert!(tree.host.keep_roots(&in_use));
    assert_eq!(evaluated(&tree), 0);
}

#[test]
fn settings_give_roots_folders_and_macros() {
    let mut tree = Tree::new(&[
        ("A.td", "include \"Part.td\"\n"),
        ("Bigger.td", "include \"Part.td\"\ninclude \"Far.td\"\n"),
        ("Part.td", "#ifndef M\n}\n#endif\n"),
        ("elsewhere/Far.td", ""),
    ]);
    assert_eq!(tree.root_of("Part.td").unwrap(), "A.td");
    tree.configure(Settings {
        roots: vec![tree.top.join("Bigger.td")],
        include_dirs: vec![tree.top.join("elsewhere")],
        defines: vec!["M".to_owned()],
        databases: vec![tree.top.join("absent.yml")],
        ..Settings::default()
    });
    assert_eq!(tree.root_of("Part.td").unwrap(), "Bigger.td");
    assert_eq!(tree.check("Part.td"), [""; 0]);
}

#[test]
fn unsaved_text_wins_over_the_disk() {
    let mut tree = Tree::new(&[("A.td", "}")]);
    tree.host.set_unsaved_text(&tree.top.join("A.td"), Some("def A;".to_owned()));
    tree.write("A.td", "} }");
    assert_eq!(tree.check("A.td"), [""; 0]);
    tree.host.set_unsaved_text(&tree.top.join("A.td"), None);
    assert_eq!(tree.check("A.td"), ["A.td syntax-error"]);
}

#[test]
fn a_folder_cannot_be_included() {
    let tree = Tree::new(&[("A.td", "include \"parts\"\n"), ("parts/B.td", "")]);
    assert_eq!(tree.check("A.td"), ["A.td missing-include"]);
}

#[test]
fn a_cancelled_analysis_gives_no_answer_and_the_next_one_does() {
    let tree = Tree::new(&[("A.td", "}")]);
    let analysis = tree.host.analysis();
    analysis.canceller().cancel();
    assert_eq!(analysis.check_file(&tree.top.join("A.td"), Family::ALL), Err(crate::Cancelled));
    assert_eq!(tree.check("A.td"), ["A.td syntax-error"]);
}

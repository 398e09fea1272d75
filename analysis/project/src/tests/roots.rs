//! The search for roots and include folders.

use salsa::{Cancelled, Database as _};

use super::tree::{TOP, Tree, path};
use crate::{Db, Settings};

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
fn fragment_gets_the_root_of_its_target() {
    let tree = checkout();
    assert_eq!(tree.root_of("llvm/lib/Target/Big/Parts/Vector.td").unwrap(), "Big.td");
    assert_eq!(tree.root_of("llvm/lib/Target/Big/Big.td").unwrap(), "Big.td");
    assert_eq!(tree.root_of("llvm/lib/Target/Big/BigGISel.td").unwrap(), "BigGISel.td");
}

#[test]
fn header_gets_the_smallest_target_outside_tests() {
    assert_eq!(checkout().root_of("llvm/include/llvm/Target/Target.td").unwrap(), "Small.td");
}

#[test]
fn headers_in_sibling_projects_and_nested_checkouts() {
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
fn mlir_vendored_installed_or_in_a_database() {
    let ops = ("include/mlir/Toy/Ops.td", "include \"mlir/IR/OpBase.td\"\ndef Toy : Dialect;\n");
    assert_eq!(Tree::new(&[ops]).check("include"), ["Ops.td no-root"]);

    let vendored = ("externals/llvm-project/mlir/include/mlir/IR/OpBase.td", "class Dialect;\n");
    assert_eq!(Tree::new(&[ops, vendored]).check("include"), [""; 0]);

    let installed = ("/usr/lib/llvm-22/include/mlir/IR/OpBase.td", "class Dialect;\n");
    assert_eq!(Tree::new(&[ops, installed]).check("include"), [""; 0]);

    let other_root = "--- !FileInfo:\n  filepath: \"../Other.td\"\n  includes: \"../sdk\"\n";
    let database = ("build/tablegen_compile_commands.yml", other_root);
    let headers = ("sdk/mlir/IR/OpBase.td", "class Dialect;\n");
    assert_eq!(Tree::new(&[ops, database, headers]).check("include"), [""; 0]);
}

#[test]
fn generated_include_is_no_error() {
    let lists = "set(LLVM_TARGET_DEFINITIONS Source.td)\nmlir_tablegen(Common.td -gen-directive-decl)\n\
                 configure_file(A.in ${CMAKE_CURRENT_BINARY_DIR}/A.yamlgen.td)\n";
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
fn database_gives_root_and_include_folders() {
    let mut tree = checkout();
    tree.write("generated/Made.td", "");
    tree.write("llvm/lib/Target/Big/BigGISel.td", "include \"Big.td\"\ninclude \"Made.td\"\n");
    let entry = |file: &str, includes: &str| {
        format!("--- !FileInfo:\n  filepath: \"{TOP}/{file}\"\n  includes: \"{includes}\"\n")
    };
    let folders = format!("{TOP}/llvm/lib/Target/Big;;{TOP}/generated;{TOP}/llvm/include");
    let root = "llvm/lib/Target/Big/BigGISel.td";
    let database = entry("a.cpp", "") + &entry(root, &folders) + &entry(root, "");
    tree.write("build-debug/tablegen_compile_commands.yml", &database);
    assert_eq!(tree.root_of("llvm/lib/Target/Big/Instrs.td").unwrap(), "BigGISel.td");
    assert_eq!(tree.check("llvm/lib/Target/Big/Instrs.td"), [""; 0]);
    assert_eq!(tree.root_of("llvm/lib/Target/Small/Small.td").unwrap(), "Small.td");
}

#[test]
fn database_in_preset_folders() {
    for folder in ["build/release", "out/build/x64-debug", "cmake-build-debug"] {
        let mut tree = Tree::new(&[("A.td", "include \"B.td\"\n"), ("far/away/B.td", "")]);
        assert_eq!(tree.check("A.td"), ["A.td missing-include"]);
        let entry = format!("--- !FileInfo:\n  filepath: {TOP}/A.td\n  includes: {TOP}/far/away");
        tree.write(&format!("{folder}/tablegen_compile_commands.yml"), &entry);
        assert_eq!(tree.check("A.td"), [""; 0], "{folder}");
    }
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
    tree.1.set_settings(Settings {
        roots: vec![path("Bigger.td")],
        include_dirs: vec![path("elsewhere")],
        defines: vec!["M".to_owned()],
        databases: vec![path("absent.yml")],
        workspace_folders: vec![TOP.into()],
        ..Settings::default()
    });
    assert_eq!(tree.root_of("Part.td").unwrap(), "Bigger.td");
    assert_eq!(tree.check("Part.td"), [""; 0]);
}

#[test]
fn file_that_defines_the_target_without_its_class_is_a_fragment() {
    let tree = Tree::new(&[
        ("Top.td", "include \"Target.td\"\ninclude \"Toy.td\"\n"),
        ("Target.td", "class Target;"),
        ("Toy.td", "include \"Parts.td\"\ndef Toy : Target;\n"),
        ("Parts.td", ""),
    ]);
    assert_eq!(tree.root_of("Toy.td").unwrap(), "Top.td");
}

#[test]
fn installed_headers_are_guessed_and_those_of_a_submodule_are_not() {
    let mut tree = Tree::new(&[
        ("Toy.td", "include \"llvm/Target/Target.td\"\n"),
        ("/usr/lib/llvm-22/include/llvm/Target/Target.td", ""),
        ("libs/fork/llvm/include/llvm/Target/Target.td", ""),
    ]);
    assert!(tree.root("Toy.td").has_guessed_headers());
    tree.write(".gitmodules", "[submodule \"fork\"]\n\tpath = libs/fork\n");
    assert!(!tree.root("Toy.td").has_guessed_headers());
    assert_eq!(tree.root("Toy.td").include_dirs()[1], path("libs/fork/llvm/include"));
}

#[test]
fn build_of_another_project_supplies_no_headers() {
    let entry = "--- !FileInfo:\n  filepath: /projects/other/Ops.td\n  includes: /sdk\n";
    let tree = Tree::new(&[
        ("Ops.td", "include \"mlir/IR/OpBase.td\"\n"),
        ("/projects/other-build/tablegen_compile_commands.yml", entry),
        ("/sdk/mlir/IR/OpBase.td", ""),
    ]);
    assert_eq!(tree.check("Ops.td"), ["Ops.td no-root"]);
}

#[test]
fn only_file_that_ends_like_an_include_serves() {
    let mut tree = Tree::new(&[("py/A.td", "include \"toy/B.td\"\n"), ("src/toy/B.td", "")]);
    assert_eq!(tree.check("py"), [""; 0]);
    tree.write("old/toy/B.td", "");
    assert_eq!(tree.check("py"), ["A.td missing-include"]);
}

#[test]
fn folder_cannot_be_included() {
    let tree = Tree::new(&[("A.td", "include \"parts\"\n"), ("parts/B.td", "")]);
    assert_eq!(tree.check("A.td"), ["A.td missing-include"]);
}

#[test]
fn scratch_database_is_cancelled_with_its_owner() {
    let db = Tree::new(&[]).1;
    let scratch = db.scratch();
    let poll = || Cancelled::catch(std::panic::AssertUnwindSafe(scratch.cancellation_check()));
    assert!(poll().is_ok());
    db.cancellation_token().cancel();
    assert!(poll().is_err());
}

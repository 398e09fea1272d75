use expect_test::{Expect, expect};

use crate::build::fixture::{Fixture, mutations};

const PATH: &str = "/p/build/build.ninja";
const RULES: (&str, &str) = ("/p/build/rules.ninja", "rule CUSTOM_COMMAND\n  command = $COMMAND\n");
const INPUTS: [&str; 4] =
    ["/p/CMakeLists.txt", "/p/a é/CMakeLists.txt", "/p/b/CMakeLists.txt", "/p/cmake/Add.cmake"];

const MANIFEST: &str = r#"# Written by CMake. $
include rules.ninja
workdir = /p/build/

build a/A.inc | ${workdir}a/A.inc: CUSTOM_COMMAND /p/a$ é/A.td || bin/llvm-tblgen
  COMMAND = cd /p/build/a && ../bin/llvm-tblgen -gen-asm-writer -asmwriternum=1 -DX -I"/p/a é" $
      -I . /p/a\ é/A.td --write-if-changed -o A$$.inc -d A.inc.d && cmake -E copy /p/A.td /p/C.td
  restat = 1

build b/More.td | ${workdir}b/More.td: CUSTOM_COMMAND /p/c/B.td
  COMMAND = cd /p/build/b && own-generator -emit-more -I/p/b /p/c/B.td --write-if-changed -o More.td

build build.ninja: RERUN_CMAKE | /p/CMakeLists.txt /p/a$ é/CMakeLists.txt /p/b/CMakeLists.txt $
    /p/cmake/Add.cmake /p/config.h.in CMakeCache.txt
"#;

fn tree(manifest: &str) -> Fixture {
    Fixture::new(&[&INPUTS.map(|path| (path, ""))[..], &[RULES, (PATH, manifest)]].concat())
}

fn read(tree: &Fixture) -> String {
    tree.show(super::read(&tree.db, "/p/build".into(), ()))
}

fn check(manifest: &str, expected: Expect) {
    expected.assert_eq(&read(&tree(manifest)));
}

#[test]
fn commands_of_cmake() {
    check(
        MANIFEST,
        expect![[r#"
        /p/a é/A.td: gen-asm-writer -asmwriternum=1 -DX -I/p/a é -I/p/build/a > A$.inc
        /p/c/B.td: emit-more -I/p/b > More.td
        writes b/More.td
    "#]],
    );
    assert_eq!(read(&tree(&MANIFEST.replace('\n', "\r\n"))), read(&tree(MANIFEST)));
}

#[test]
fn commands_of_windows() {
    check(
        r#"include rules.ninja
build A.inc: CUSTOM_COMMAND C$:\p\A.td
  COMMAND = C:\Windows\cmd.exe /C "cd /D "/p/it's built" && C:\b\llvm-tblgen.exe -gen-a -I"x y" -I . A.td -o a\A.inc"
"#,
        expect![[r#"
            /p/it's built/A.td: gen-a -I/p/it's built/x y -I/p/it's built > a\A.inc
        "#]],
    );
}

#[test]
fn rules_with_variables_and_launchers() {
    check(
        "flags = -I ..
rule tblgen
  command = env A=1 mlir-tblgen $generator $flags $in > $out
build a.inc: tblgen ../a$ b.td | other.td
  generator = --gen-op-defs
",
        expect![[r#"
            /p/a b.td: gen-op-defs -I/p
        "#]],
    );
}

#[test]
fn newer_cmake_files_make_commands_stale() {
    let roots_after = |path| {
        let mut tree = tree(MANIFEST);
        read(&tree);
        tree.write(path, "");
        let found = read(&tree);
        tree.write(PATH, MANIFEST);
        assert_eq!(read(&tree).matches(".td: ").count(), 2);
        ["A.td: ", "B.td: "].map(|root| found.contains(root))
    };
    assert_eq!(roots_after("/p/a é/CMakeLists.txt"), [false, true]);
    assert_eq!(roots_after("/p/b/CMakeLists.txt"), [true, false]);
    assert_eq!(roots_after("/p/CMakeLists.txt"), [false, false]);
    assert_eq!(roots_after("/p/cmake/Add.cmake"), [false, false]);
    assert_eq!(roots_after("/p/config.h.in"), [true, true]);
}

#[test]
fn relative_cmake_files_make_commands_stale() {
    for path in ["/p/CMakeLists.txt", "/p/cmake/Add.cmake"] {
        let mut tree = tree(&MANIFEST.replace(path, &path.replace("/p/", "../")));
        assert!(read(&tree).contains("A.td: "));
        tree.write(path, "");
        assert!(!read(&tree).contains("A.td: "), "{path}");
    }
}

#[test]
fn deleted_cmake_file_makes_commands_stale() {
    assert!(!read(&tree(&MANIFEST.replace("Add.cmake", "Gone.cmake"))).contains("A.td"));
}

#[test]
fn manifest_that_is_read_in_part_has_unknown_steps() {
    assert!(read(&tree(&format!("{MANIFEST}include absent.ninja\n"))).contains("A.td: ?"));
}

#[test]
fn script_is_not_the_generator() {
    let read_line = |line: &str| {
        let manifest = format!("rule r\n  command = {line} /p/A.td\nbuild o: r /p/A.td\n");
        read(&Fixture::new(&[("/p/run-tablegen", "#!/bin/sh"), (PATH, &manifest)]))
    };
    assert_eq!(read_line("/p/run-tablegen bin/llvm-tblgen -gen-a"), "/p/A.td: gen-a\n");
    assert_eq!(read_line("/p/run-tablegen ops"), "/p/A.td: ? …\n");
    assert_eq!(read_line("python3 tablegen.py -gen-a"), "/p/A.td: ? …\n");
    assert_eq!(read_line("python3 run.py --tool llvm-tblgen"), "/p/A.td: ? …\n");
}

#[test]
fn root_with_a_stale_command_loses_all() {
    let mut tree = tree(&MANIFEST.replace("/p/c/B.td", r"/p/a\ é/A.td"));
    assert_eq!(read(&tree).matches("A.td: ").count(), 2);
    tree.write("/p/b/CMakeLists.txt", "");
    assert!(!read(&tree).contains("A.td"));
}

#[test]
fn file_appears_and_changes() {
    let mut tree = Fixture::new(&[&INPUTS.map(|path| (path, ""))[..], &[RULES]].concat());
    assert_eq!(read(&tree), "");
    tree.write(PATH, MANIFEST);
    assert!(read(&tree).contains("-DX"));
    tree.write(PATH, &MANIFEST.replace("-DX", "-DY"));
    assert!(read(&tree).contains("-DY"));
}

#[test]
fn notes() {
    check(
        "include build.ninja\ninclude absent.ninja\n",
        expect![[r#"
        /p/build/absent.ninja@0: this build file could not be read in full: entity not found
    "#]],
    );
    check(
        &format!("x = x\n{}", "x = $x$x\n".repeat(40)),
        expect![[r#"
        /p/build/build.ninja@0: this build file could not be read in full: its variables stand for too much text
    "#]],
    );
    check(
        &"x".repeat(17 << 20),
        expect![[r#"
        /p/build/build.ninja@0: this build file could not be read in full: a statement is too long
    "#]],
    );
}

#[test]
fn damaged_manifests() {
    for text in mutations(MANIFEST) {
        let tree = tree(&text);
        let commands = &super::read(&tree.db, "/p/build".into(), ()).commands;
        assert!(commands.iter().all(|it| it.root.to_string_lossy().ends_with(".td")), "{text}");
    }
}

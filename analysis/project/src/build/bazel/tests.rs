use std::panic::AssertUnwindSafe;

use expect_test::{Expect, expect};
use salsa::Database;

use crate::Db;
use crate::build::fixture::{Fixture, mutations};

const LOAD: &str = r#"load("@llvm-project//mlir:tblgen.bzl", "gentbl_cc_library", "td_library")"#;

/// The package is `/w/ops`, and has `A.td` and `B.td`.
fn read(build_file: &str, others: &[(&str, &str)]) -> String {
    let module = ("/w/MODULE.bazel", r#"module(name = "pond")"#);
    let files = [module, ("/w/ops/A.td", ""), ("/w/ops/B.td", ""), ("/w/ops/BUILD", build_file)];
    let tree = Fixture::new(&[&files, others].concat());
    tree.show(super::read(&tree.db, "/w".into(), "/w/ops".into()))
}

fn check(build_file: &str, others: &[(&str, &str)], expected: Expect) {
    expected.assert_eq(&read(&format!("{LOAD}\n{build_file}"), others));
}

#[test]
fn forms_of_rules() {
    check(
        r#"
gentbl_cc_library(name = "a", td_file = "A.td", tbl_outs = {"a.inc": ["-gen-op-decls", "-DDEEP"]})
gentbl_filegroup(name = "b", td_file = ":B.td", tbl_outs = [(["-gen-x"], ["More.td", "b.h"])])
gentbl(name = "c", td_file = "//ops:A.td", tbl_outs = [("-gen-asm-writer -asmwriternum=1", "c.inc")])
gentbl_sharded_ops(name = "d", td_file = "A.td", shard_count = 2, src_out = "d.cc", hdr_out = "d.h")
gentbl_cc_library(name = "overlay", td_file = "Elsewhere.td", tbl_outs = {"e": ["-gen-x"]})
"#,
        &[],
        expect![[r#"
            /w/ops/A.td: gen-op-decls -DDEEP -I/w -I/w/ops > a.inc
            /w/ops/B.td: gen-x -I/w -I/w/ops > More.td
            /w/ops/A.td: gen-asm-writer -asmwriternum=1 -I/w -I/w/ops … > c.inc
            /w/ops/A.td: gen-op-defs -op-shard-count=2 -I/w -I/w/ops > d.cc
            /w/ops/A.td: gen-op-decls -op-shard-count=2 -I/w -I/w/ops > d.h
            writes ops/More.td
        "#]],
    );
}

#[test]
fn folders_come_through_dependencies() {
    check(
        r#"
td_library(name = "own", includes = [".."], deps = ["@pond//base", ":own"])
gentbl_cc_library(name = "a", td_file = "A.td", tbl_outs = {"a": ["-gen-a"]}, deps = [":own"])
gentbl_cc_library(name = "b", td_file = "B.td", tbl_outs = {"b": ["-gen-b"]}, deps = ["@absent//x"])
"#,
        &[
            (
                "/w/base/BUILD.bazel",
                r#"td_library(name = "base", includes = ["v2", "/src"], deps = ["@llvm-project//mlir:Old"])"#,
            ),
            (
                "/w/bazel-w/external/+_repo_rules+llvm-project/mlir/BUILD.bazel",
                "alias(name = 'Old', actual = '//mlir:New')\ntd_library(name = 'New', includes = ['include'])",
            ),
            ("/w/bazel-bin/src/Generated.td", ""),
        ],
        expect![[r#"
            /w/ops/A.td: gen-a -I/w/bazel-w/external/+_repo_rules+llvm-project/mlir/include -I/w/base/v2 -I/w/src -I/w/bazel-bin/src -I/w -I/w/bazel-bin -I/w/ops > a
            /w/ops/B.td: gen-b -I/w -I/w/bazel-bin -I/w/ops … > b
        "#]],
    );
}

const MACROS: &str = r#"
load("@llvm-project//mlir:tblgen.bzl", generate = "gentbl_cc_library")

KINDS = {"op": "Ops", "typedef": "Types"}

def flags(kind, part, *more):
    """A docstring."""
    result = ["-gen-%s-%s" % (kind, part)]
    if kind not in KINDS:
        fail("no such kind")
    elif kind != "op" and len(more) > 0:
        result.append("-{}s-dialect={name}".format(kind, name = more[0].lower()))
    else:
        result += []
    return result

def dialect(name, parts = ("decls",), includes = [], **kwargs):
    outs = {}
    for kind, suffix in KINDS.items():
        outs.update({name + suffix + "." + part: flags(kind, part, name) for part in parts})
    generate(name = name, tbl_outs = outs, includes = includes + ["/" + native.package_name()[:-1]], **kwargs)
"#;

const USES: &str = r#"
load("//tools:defs.bzl", "dialect")
[
    dialect(file.replace(".td", ""), td_file = file)  # One for each file.
    for file in glob(["*.td"], exclude = ["B*"])
    if not file.startswith("_")
]
"#;

#[test]
fn macros_of_the_project() {
    check(
        USES,
        &[("/w/tools/defs.bzl", MACROS)],
        expect![[r#"
        /w/ops/A.td: gen-op-decls -I/w/op -I/w -I/w/ops > AOps.decls
        /w/ops/A.td: gen-typedef-decls -typedefs-dialect=a -I/w/op -I/w -I/w/ops > ATypes.decls
    "#]],
    );
}

#[test]
fn byte_order_mark_and_crlf() {
    let saved = |text: &str| format!("\u{feff}{}", text.trim().replace('\n', "\r\n"));
    assert_eq!(
        read(&saved(USES), &[("/w/tools/defs.bzl", &saved(MACROS))]),
        read(USES, &[("/w/tools/defs.bzl", MACROS)])
    );
}

#[test]
fn every_arm_of_a_select() {
    check(
        r#"
gentbl_rule(
    name = "a",
    td_file = "A.td",
    opts = ["-gen-a"] + select({":x": ["-DX"], "//conditions:default": []}),
    includes = select({":x": ["x"], ":y": ["y"]}),
)
"#,
        &[],
        expect![[r#"
            /w/ops/A.td: gen-a -DX -I/w/ops/x -I/w/ops/y -I/w -I/w/ops
            /w/ops/A.td: gen-a -I/w/ops/x -I/w/ops/y -I/w -I/w/ops
        "#]],
    );
}

#[test]
fn what_cannot_be_evaluated_is_an_unknown_step() {
    check(
        r#"
load("@absent//:defs.bzl", "FLAGS", "wrapper")
def either():
    flag = "-gen-b"
    if FLAGS:
        flag = "-gen-c"
        gentbl_cc_library(name = "c", td_file = "B.td", tbl_outs = {"c": [flag]})
    gentbl_cc_library(name = "b", td_file = "B.td", tbl_outs = {"b": [flag]})
gentbl_cc_library(name = "a", td_file = "A.td", tbl_outs = {"a": ["-gen-a", "-DA"] + FLAGS})
wrapper(name = "w", td_file = "A.td")
either()
"#,
        &[],
        expect![[r#"
            /w/ops/A.td: ? -DA -I/w -I/w/ops … > a
            /w/ops/A.td: ? -I/w -I/w/ops …
            /w/ops/B.td: gen-c -I/w -I/w/ops > c
            /w/ops/B.td: ? -I/w -I/w/ops … > b
        "#]],
    );
}

#[test]
fn return_under_an_unknown_condition() {
    check(
        r#"
def flags():
    if FLAGS:
        return ["-gen-a", "-DA"]
    return ["-gen-a"]
gentbl_cc_library(name = "a", td_file = "A.td", tbl_outs = {"a": flags()})
"#,
        &[],
        expect![[r#"
            /w/ops/A.td: ? -I/w -I/w/ops … > a
        "#]],
    );
}

#[test]
fn list_that_grows_under_another_name() {
    check(
        r#"
def add(flags):
    flags += ["-DA"]
flags = ["-gen-a"]
add(flags)
gentbl_cc_library(name = "a", td_file = "A.td", tbl_outs = {"a": flags})
"#,
        &[],
        expect![[r#"
            /w/ops/A.td: ? -I/w -I/w/ops … > a
        "#]],
    );
}

#[test]
fn changes_in_place() {
    let step_after = |change: &str| {
        let start = "flags = ['-gen-a', '-y']\nouts = {'a': flags}";
        let rule = "gentbl_cc_library(name = 'a', td_file = 'A.td', tbl_outs = outs)";
        let found = read(&format!("{start}\n{change}\n{rule}"), &[]);
        Vec::from_iter(found.lines().map(|it| it[13..].split(" -I").next().unwrap())).join(", ")
    };
    assert_eq!(step_after("flags.insert(-1, '-x')"), "gen-a -x -y");
    for change in [
        "flags.insert(UNKNOWN, '-x')",
        "outs.clear()",
        "outs.popitem()",
        "outs.pop(UNKNOWN())",
        "add = flags.append\nadd('-x')",
        "(flags if UNKNOWN else []).append('-x')",
        "if UNKNOWN:\n  flags.append('-x')\nelse:\n  flags.append('-z')",
    ] {
        assert_eq!(step_after(change), "?", "{change}");
    }
    assert_eq!(step_after("other = outs\nother |= {'b': ['-gen-b']}"), "gen-a -y, ?");
}

#[test]
fn genrules() {
    check(
        r#"
genrule(name = "a", srcs = ["B.td", "A.td"], outs = ["a"], cmd = "$(location //:llvm-tblgen) $(location A.td)")
genrule(name = "b", srcs = ["B.td"], outs = ["b"], tools = ["//:llvm-tblgen"], cmd = COMMAND)
genrule(name = "copy", srcs = ["B.td"], outs = ["c"], cmd = "cp $< $@")
"#,
        &[],
        expect![[r#"
            /w/ops/A.td: ? -I/w -I/w/ops …
            /w/ops/B.td: ? -I/w -I/w/ops …
        "#]],
    );
}

#[test]
fn parsing_can_be_cancelled() {
    let cancel = || std::panic::resume_unwind(Box::new(salsa::Cancelled::Local));
    assert!(
        salsa::Cancelled::catch(|| super::starlark::parse(&RULE.repeat(100), &cancel)).is_err()
    );
}

#[test]
fn evaluation_can_be_cancelled() {
    let tree = Fixture::new(&[("/w/BUILD", RULE)]);
    let scratch = tree.db.scratch();
    super::repository::parsed(&scratch, scratch.file("/w/BUILD".as_ref()));
    tree.db.cancellation_token().cancel();
    let package = super::Package { repository: "/w".into(), name: String::new() };
    let evaluate = || _ = super::package::targets(&scratch, "/w".into(), package);
    assert!(salsa::Cancelled::catch(AssertUnwindSafe(evaluate)).is_err());
}

const RULE: &str =
    "gentbl_cc_library(name = 'a', td_file = 'A.td', tbl_outs = {'a': ['-gen-a']})\n";

#[test]
fn syntax_error() {
    check(
        &format!("{RULE}td_library(name = = 'x')\n"),
        &[],
        expect![[r#"
        /w/ops/A.td: gen-a -I/w -I/w/ops > a
        /w/ops/A.td: ? -I/w -I/w/ops
        /w/ops/BUILD@170: this build file could not be read in full: this is not Starlark
    "#]],
    );
}

#[test]
fn limits() {
    let indented = String::from_iter((0..1500).map(|depth| " ".repeat(depth) + "if x:\n"));
    for endless in [
        "def f():\n  f()\nf()",
        "def f(x):\n  for _ in range(99):\n    x += x\nf('ab')",
        "def f(x):\n  for _ in range(99):\n    x = [x, x, x, x]\n  rule(deps = x)\nf(0)",
        "[0 for a in range(9999) for b in range(9999)]",
        "range(9000000000000000000)",
        &format!("x = {}{}", "[".repeat(50_000), "]".repeat(50_000)),
        &format!("x = 1{}", " + 1".repeat(50_000)),
        &indented,
    ] {
        let found = read(&format!("{RULE}{endless}"), &[]);
        assert!(
            found.contains("A.td: gen-a") && found.contains("BUILD@"),
            "{endless:.60}: {found}"
        );
    }
}

#[test]
fn damaged_macros_keep_the_other_rules() {
    for macros in mutations(MACROS) {
        let found = read(&format!("{RULE}{USES}"), &[("/w/tools/defs.bzl", &macros)]);
        assert!(found.starts_with("/w/ops/A.td: gen-a"), "{macros}");
    }
}

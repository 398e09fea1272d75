use std::path::{Path, PathBuf};

use project::MemoryFileSystem;
use records::fixture::{FOLDER, Markup, PRELUDE};

use super::{DeadCode, DeadCodeScope, UsageCache};
use crate::{AnalysisHost, Settings, Severity};

struct Project {
    host: AnalysisHost,
    paths: Vec<PathBuf>,
    cache: UsageCache,
}

impl Project {
    fn new(text: &str) -> Project {
        let (files, memory) = (Markup::parse(text).files, MemoryFileSystem::default());
        files.iter().for_each(|(path, text)| memory.write(path, text));
        let mut host = AnalysisHost::new(memory);
        let (workspace_folders, include_dirs) = (vec![FOLDER.into()], vec![PRELUDE.into()]);
        host.set_settings(Settings { workspace_folders, include_dirs, ..Settings::default() });
        let is_own = |it: &PathBuf| it.starts_with(FOLDER) && it.extension() == Some("td".as_ref());
        let paths = files.into_keys().filter(is_own).collect();
        Project { host, paths, cache: UsageCache::default() }
    }

    fn search(&self, scope: DeadCodeScope) -> DeadCode {
        self.host.analysis().dead_code(&self.paths, scope, &[], &self.cache).unwrap()
    }

    fn dead_names(&self) -> String {
        let found = self.search(DeadCodeScope::All).found;
        Vec::from_iter(found.iter().map(|it| it.message.split('`').nth(1).unwrap())).join(" ")
    }
}

#[track_caller]
fn check(text: &str, dead: &str) {
    let project = Project::new(text);
    assert_eq!(project.search(DeadCodeScope::All).unsearched, [].into());
    assert_eq!(project.dead_names(), dead);
}

fn build(roots: &[&str], generator: &str) -> String {
    let step = |root| {
        format!("set(LLVM_TARGET_DEFINITIONS {root})\ntablegen(LLVM {root}.inc {generator})\n")
    };
    format!("\n//- /CMakeLists.txt\n{}", String::from_iter(roots.iter().map(step)))
}

const PASSIVE: &str = r#"
include "tiny.td"
def twice : PatFrag<(ops node:$x), (add node:$x, node:$x)>;
def offset : Operand<i32>;
def HasMul : Predicate<"hasMul()">;
"#;

#[test]
fn each_kind() {
    let text = "class Used; class Spare; multiclass M { def a; } defvar v = 1; def D : Used;";
    check(&format!("{PASSIVE}{text}"), "twice offset HasMul Spare M v");
}

#[test]
fn what_only_dead_code_uses_is_dead() {
    let text = "defvar n = 1; class A { int N = n; } class B : A { B next = ?; } class C; class C { int X; }";
    let found = Project::new(text).search(DeadCodeScope::All).found;
    let messages = Vec::from_iter(found.iter().map(|it| it.message.split(" (").next().unwrap()));
    assert_eq!(
        messages[..3],
        [
            "only dead code uses the variable `n`",
            "only dead code uses the class `A`",
            "nothing uses the class `B`",
        ]
    );
    check(&format!("{text} def D : B, C;"), "");
}

#[test]
fn computed_names_are_uses() {
    let with = |text| format!("{PASSIVE}{text}");
    check(
        &with(
            "class C<string s> { dag D = !cast<PatFrags>(s # \"ice\").Operands; } def A : C<\"tw\">;",
        ),
        "offset HasMul",
    );
    check(
        &with("foreach s = [\"Mul\"] in if !exists<Predicate>(\"Has\" # s) then def A;"),
        "twice offset",
    );
    check(&with("def A { list<Operand> All = !instances<Operand>(\"off.*\"); }"), "twice HasMul");
    check(
        &with("defset list<Predicate> All = { def HasDiv : Predicate<\"\">; }"),
        "twice offset HasMul",
    );
}

#[test]
fn what_a_generator_finds_is_used() {
    check(
        r#"
include "tiny.td"
class Row { int Key = 0; }
class Empty { int Key = 0; }
def listed : Operand<i32>, Row;
def Rows : GenericTable { let FilterClass = "Row"; let Fields = ["Key"]; }
def None : GenericTable { let FilterClass = "Em" # "pty"; let Fields = ["Key"]; }
def parsed : Operand<i32>, AsmOperandClass;
"#,
        "",
    );
    check(
        r#"
include "ods.td"
def Spare : Type;
def Exported : Type { string cppFunctionName = "isExported"; }
"#,
        "Spare",
    );
}

#[test]
fn every_root_counts() {
    let files = r#"
class A; class B; class C;
//- /One.td
include "main.td"
def X : A;
//- /Two.td
include "main.td"
def X : B;
//- /Namesake.td
class C; def X : C;"#;
    check(&(files.to_owned() + &build(&["One.td", "Two.td", "Namesake.td"], "-gen-emitter")), "C");
    check(files, "C");
}

#[test]
fn unread_text_counts() {
    let files = r#"
#ifndef MAIN
#define MAIN
class A; class B; class C; class D;
#ifdef MORE
def : A; // not D
include "More.td"
#endif
#endif
//- /Root.td
include "main.td"
include "main.td"
//- /More.td
def Y : B;
//- /Unbuilt.td
def Z : Doc<"a storage class">, C;"#;
    check(&(files.to_owned() + &build(&["Root.td"], "-gen-emitter")), "D");
}

#[test]
fn cpp_counts() {
    let with = |cpp| format!("{PASSIVE}class Row;\n//- /Toy.cpp\n{cpp}");
    check(
        &with("int offset, twice, HasMul; // Predicate_twice\nauto s = \"Row\";"),
        "twice offset HasMul Row",
    );
    check(
        &with("bool b = Predicate_twice(n) && t == OpTypes::offset && f[Feature_HasMulBit];"),
        "Row",
    );
    check(&with("void emit(RecordKeeper &r) { r.getClass(\"Row\"); }"), "twice offset HasMul");
    check(
        &format!("{PASSIVE}def A {{ code Test = [{{ return Predicate_twice(N); }}]; }}"),
        "offset HasMul",
    );
}

#[test]
fn says_when_there_is_no_cpp() {
    let message = |text| Project::new(text).search(DeadCodeScope::All).found.remove(0).message;
    assert_eq!(message("class A;"), "nothing uses the class `A` (no C++ was found to search)");
    assert_eq!(message("class A;\n//- /a.cpp\nint a;"), "nothing uses the class `A`");
}

#[test]
fn errors_and_unknown_generators_leave_a_file_unsearched() {
    let own = format!("class A; class B; def D;{}", build(&["main.td"], "-gen-own"));
    for text in ["class Format; def A : Fromat;", "class A; def B : ", &own] {
        let dead = Project::new(text).search(DeadCodeScope::All);
        assert_eq!(
            (dead.found, dead.unsearched),
            (vec![], [Path::new(FOLDER).join("main.td")].into())
        );
    }
    check(&format!("{own}//- /Own.cpp\nvoid emit(RecordKeeper &r) {{ r.getClass(\"A\"); }}"), "B");
}

#[test]
fn an_unknown_generator_reads_the_classes_of_a_root_without_defs() {
    let own = build(&["main.td"], "-gen-own");
    check(&format!("class A; class B;{own}//- /Own.cpp\nvoid emit(RecordKeeper &r);"), "");
}

#[test]
fn a_librarys_headers_are_not_dead() {
    check("include \"mlir/IR/OpBase.td\"\n//- /mlir/IR/OpBase.td\nclass Spare;", "");
    let roots = Vec::from_iter((0..17).map(|it| format!("//- /R{it}.td\ninclude \"main.td\"\n")));
    check(&format!("class Spare;\n{}", roots.concat()), "");
}

#[test]
fn settings_and_comments_apply() {
    let text = "class A;\n// tablegen-analyzer: allow(unused-class)\nclass B;\ndefvar v = 1;\n";
    check(text, "A v");
    assert_eq!(Project::new(text).search(DeadCodeScope::Enabled).found, []);
    let with = |level| {
        format!("{text}//- /tablegen-analyzer.toml\n[diagnostics]\nunused-class = \"{level}\"")
    };
    check(&with("off"), "v");
    let found = Project::new(&with("warning")).search(DeadCodeScope::Enabled).found;
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.code.severity())), [Severity::Warning]);
}

#[test]
fn edits_outdate_the_cache() {
    let mut project = Project::new("class A;\n//- /Root.td\ninclude \"main.td\"");
    assert_eq!(project.dead_names(), "A");
    let text = "include \"main.td\"\ndef X : A;".to_owned();
    project.host.set_unsaved_text(&Path::new(FOLDER).join("Root.td"), Some(text));
    assert_eq!(project.dead_names(), "");
}

//! Navigation and rename between records and the C++ that uses their generated names.

use std::path::Path;

use expect_test::{Expect, expect};
use project::{MemoryFileSystem, Settings};
use records::fixture::{FOLDER, Markup, PRELUDE};
use syntax::TextSize;

use crate::{AnalysisHost, Location, ReferenceKind, Replacement};

/// A project on a disk of its own, with no file open.
struct Project {
    host: AnalysisHost,
    markup: Markup,
}

impl Project {
    fn new(text: &str) -> Project {
        let (markup, memory) = (Markup::parse(text), MemoryFileSystem::default());
        markup.files.iter().for_each(|(path, text)| memory.write(path, text));
        let mut host = AnalysisHost::new(memory);
        let (workspace_folders, include_dirs) = (vec![FOLDER.into()], vec![PRELUDE.into()]);
        host.set_settings(Settings { workspace_folders, include_dirs, ..Settings::default() });
        Project { host, markup }
    }

    fn cursor(&self) -> (&Path, TextSize) {
        self.markup.cursor.as_ref().map(|(path, offset)| (&**path, *offset)).unwrap()
    }

    fn describe(&self, at: &Location) -> String {
        records::fixture::describe(at, &self.markup.files[&at.path])
    }

    #[track_caller]
    fn assert_marked(&self, found: impl IntoIterator<Item = Location>) {
        let describe = |at: &Location| self.describe(at);
        let mut found = Vec::from_iter(found.into_iter().map(|it| describe(&it)));
        let mut marked = Vec::from_iter(self.markup.marks.iter().map(|(at, _)| describe(at)));
        found.sort();
        marked.sort();
        assert_eq!(found, marked);
    }

    fn evaluated_roots(&self) -> usize {
        self.host.analysis().run(|db| db.as_database().evaluated_roots().len()).unwrap()
    }
}

#[track_caller]
fn check_definition(text: &str) -> Project {
    let project = Project::new(text);
    let (path, offset) = project.cursor();
    project.assert_marked(project.host.analysis().definition(path, offset).unwrap());
    project
}

/// The marks are the uses in C++.
#[track_caller]
fn check_references(text: &str) {
    let project = Project::new(text);
    let (path, offset) = project.cursor();
    let found = project.host.analysis().references(path, offset, &[]).unwrap().into_iter();
    project.assert_marked(
        found.filter(|it| it.kind == ReferenceKind::Generated).map(|it| it.location),
    );
}

#[track_caller]
fn check_rename(text: &str, new: &str, expect: Expect) {
    let project = Project::new(text);
    let (path, offset) = project.cursor();
    let line = |it: &Replacement| format!("{} {}\n", project.describe(&it.location), it.text);
    expect.assert_eq(&match project.host.analysis().rename(path, offset, new).unwrap() {
        Ok(edits) => edits.iter().map(line).collect(),
        Err(refusal) => refusal.to_string(),
    });
}

const TARGET: &str = r#"
include "tiny.td"
multiclass Forms { def rr : Inst<(outs), (ins), "add">; }
defm ADD : Forms;
def SUB : Inst<(outs), (ins), "sub">;
def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "">;
"#;

#[test]
fn definition_of_a_computed_name() {
    check_definition(
        r#"
include "tiny.td"
multiclass Forms { def rr : Inst<(outs), (ins)>; }
                    // ^^
defm ADD : Forms;
  // ^^^
//- /Sub/Lower.cpp
int f() { return llvm::Tiny::ADD$0rr; }
"#,
    );
}

#[test]
fn other_cpp_evaluates_nothing() {
    for code in ["Build$0MI(x)", "Far::ADD$0rr", "x.get$0Opcode()", "0 /* Tiny::SU$0B */"] {
        let project =
            check_definition(&format!("{TARGET}//- /A.cpp\nint f() {{ return {code}; }}"));
        assert_eq!(project.evaluated_roots(), 0, "{code}");
    }
    check_definition(&format!("{TARGET}//- /A.cpp\nint f() {{ return Far::SU$0B; }}"));
}

#[test]
fn root_stays_while_its_cpp_is_open() {
    let mut project = Project::new(&format!("{TARGET}//- /A.cpp\nint x = Tiny::SU$0B;"));
    let (path, offset) = project.markup.cursor.clone().unwrap();
    project.host.set_unsaved_text(&path, Some(project.markup.files[&path].to_string()));
    let hover = project.host.analysis().hover(&path, offset).unwrap().unwrap().markdown;
    assert!(hover.starts_with("From `SUB` at main.td:4.") && hover.contains("sub"), "{hover}");
    project.host.keep_roots(&[]);
    assert_eq!(project.evaluated_roots(), 1);
    project.host.set_unsaved_text(&path, None);
    project.host.keep_roots(&[]);
    assert_eq!(project.evaluated_roots(), 0);
}

#[test]
fn getter_in_a_predicate_leads_to_its_feature() {
    check_definition(
        r#"
include "tiny.td"
def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "">;
 // ^^^^^^^^^^
def CanMul : Predicate<"!Subtarget->has$0Mul()">;
"#,
    );
}

#[test]
fn references_mind_the_namespace() {
    check_references(
        r#"
include "tiny.td"
def $0ADD : Inst<(outs), (ins), "ADD">;
def IsAdd : Predicate<[{ Op == Tiny::ADD || Op == ISD::ADD }]>;
                                  // ^^^
//- /A.cpp
int a[] = { Tiny::ADD, ISD::ADD, Other::ADD, ADD }; // Tiny::ADD
               // ^^^
using namespace Tiny;
int b = ADD;
     // ^^^
"#,
    );
}

/// Two tools with a table of options each. The second's C++ lies apart from its table.
const TOOLS: &str = r#"
//- /CMakeLists.txt
add_subdirectory(one)
add_subdirectory(include/two)
//- /one/CMakeLists.txt
set(LLVM_TARGET_DEFINITIONS Opts.td)
tablegen(LLVM Opts.inc -gen-opt-parser-defs)
//- /include/two/CMakeLists.txt
set(LLVM_TARGET_DEFINITIONS Opts.td)
tablegen(LLVM Opts.inc -gen-opt-parser-defs)
//- /one/Opts.td
include "options.td"
def help : Flag<["-"], "help">;
//- /one/Main.cpp
#include "Opts.inc"
int a = OPT_help;
//- /include/two/Options.h
#include "two/Opts.inc"
"#;

#[test]
fn includes_tell_namesakes_apart() {
    check_references(&format!(
        r#"{TOOLS}//- /include/two/Opts.td
include "options.td"
def he$0lp : Flag<["-"], "help">;
//- /lib/Driver.cpp
#include "two/Options.h"
int a = options::OPT_help;
              // ^^^^^^^^
"#
    ));
    check_definition(&format!(
        r#"{TOOLS}//- /include/two/Opts.td
include "options.td"
def help : Flag<["-"], "help">;
 // ^^^^
//- /lib/Driver.cpp
#include "two/Options.h"
int a = options::OPT_he$0lp;
"#
    ));
}

#[test]
fn accessor_follows_the_class_of_its_object() {
    check_references(
        r#"
include "ods.td"
def Toy : Dialect<"toy">;
def Toy_AddOp : Op<Toy, "add"> {
  let arguments = (ins AnyType:$l$0hs);
  code extraClassDeclaration = [{ Value first() { return getLhs(); } }];
                                                      // ^^^^^^
}
def Toy_MulOp : Op<Toy, "mul"> {
  let arguments = (ins AnyType:$lhs);
  code extraClassDeclaration = [{ Value first() { return getLhs(); } }];
}
//- /Ops.cpp
using namespace toy;
void AddOp::fold(FoldAdaptor adaptor) { getLhs(); adaptor.getLhs(); }
                                     // ^^^^^^
                                                       // ^^^^^^
void MulOp::fold(FoldAdaptor adaptor) { getLhs(); adaptor.getLhs(); }
void lower(AddOp op, OpAdaptor adaptor) { adaptor.getLhs(); }
                                               // ^^^^^^
void lower(MulOp op, other::AddOp x) { op.getLhs(); x.getLhs(); }
void f(Value v) { if (auto op = v.getDefiningOp<toy::AddOp>()) op.getLhsMutable(); }
                                                               // ^^^^^^^^^^^^^
template <typename T> void g(T op) { op.getLhs(); }
"#,
    );
    check_definition(
        r#"
include "ods.td"
def Toy : Dialect<"toy">;
class Binary<string name> : Op<Toy, name> { let arguments = (ins AnyType:$left_side); }
                                                                       // ^^^^^^^^^
def Toy_AddOp : Binary<"add">;
//- /Ops.cpp
void f(Operation *x) { cast<toy::AddOp>(x).getLeft$0Side(); }
"#,
    );
}

#[test]
fn search_by_cpp_name() {
    let project = Project::new(TARGET);
    let (analysis, index) = (project.host.analysis(), Default::default());
    analysis.update_index(&index, &[FOLDER.into()], &|_| ()).unwrap();
    for open in [vec![project.markup.root.clone()], Vec::new()] {
        let search = |query| {
            let found = analysis.search(query, &open, &index).unwrap();
            Vec::from_iter(found.into_iter().map(|it| it.name)).join(" ")
        };
        assert_eq!(search("llvm::Tiny::ADDrr"), "Tiny::ADDrr");
        assert_eq!(search("Tiny::GPRRegClass"), "Tiny::GPRRegClass Tiny::GPRRegClassID");
        assert_eq!(search("hasMul"), "hasMul");
        assert!(!search("ADDrr").contains("::"));
        assert_eq!(search("Other::ADDrr"), "");
    }
}

#[test]
fn rename_takes_derived_names_along() {
    check_rename(
        r#"
include "tiny.td"
def $0Low : RegisterClass<"Tiny", [i32], 32, (add R0)>;
def IsLow : Predicate<"RC == &Tiny::LowRegClass">;
//- /A.cpp
int a = Tiny::LowRegClassID, b = Other::LowRegClassID;
"#,
        "Small",
        expect![[r#"
            A.cpp:1:15 `LowRegClassID` SmallRegClassID
            main.td:2:5 `Low` Small
            main.td:3:37 `LowRegClass` SmallRegClass
        "#]],
    );
    check_rename(
        r#"
include "ods.td"
def Toy : Dialect<"toy">;
def Toy_AddOp : Op<Toy, "add"> { let arguments = (ins Attr<"A">:$l$0hs); }
//- /Ops.cpp
void f(toy::AddOp op) { op.setLhsAttr(op.getLhs()); }
"#,
        "left_side",
        expect![[r#"
            Ops.cpp:1:28 `setLhsAttr` setLeftSideAttr
            Ops.cpp:1:42 `getLhs` getLeftSide
            main.td:3:66 `lhs` left_side
        "#]],
    );
}

#[test]
fn rename_refuses_in_doubt() {
    let with = |code| format!("{}//- /A.cpp\n{code}", TARGET.replace("defm ADD", "defm A$0DD"));
    check_rename(
        &with("int a = Tiny::ADDrr;"),
        "SUM",
        expect![[r#"
        A.cpp:1:15 `ADDrr` SUMrr
        main.td:3:6 `ADD` SUM
    "#]],
    );
    check_rename(
        &with("int a = ADDrr;\nint b = OPCODE(ADDrr);"),
        "SUM",
        expect![
            "some C++ is in doubt: `ADDrr` has no namespace at A.cpp:1; `ADDrr` is the argument of a macro at A.cpp:2"
        ],
    );
    check_rename(
        &with("#define RR(x) Tiny::x##rr\nint a = RR(ADD);"),
        "SUM",
        expect!["a macro may paste `Tiny::ADDrr` together, at A.cpp:1"],
    );
    check_rename(
        &with("namespace Tiny { enum { SUMrr }; }"),
        "SUM",
        expect!["C++ already has the name `Tiny::SUMrr`, at A.cpp:1"],
    );
    check_rename(
        &with("int a = Tiny::ADDrr;"),
        "2SUM",
        expect!["`2SUMrr` is no name in C++, which uses it at A.cpp:1"],
    );
}

#[test]
fn rename_tells_hand_written_namesakes_apart() {
    let with = |code| format!("{}//- /A.cpp\n{code}", TARGET.replace("def SUB", "def S$0UB"));
    check_rename(
        &with("using namespace Tiny;\nstruct S { int SUB; };"),
        "DIFF",
        expect!["some C++ is in doubt: `SUB` is also defined in its file at A.cpp:2"],
    );
    check_rename(
        &with("using namespace Tiny;\nbool f() { int DIFF = 1; return DIFF == SUB; }"),
        "DIFF",
        expect![
            "some C++ is in doubt: `SUB` has no namespace, and its file has the new name already at A.cpp:2"
        ],
    );
    check_rename(
        &with("int a = Tiny::Opcode::SUB;"),
        "DIFF",
        expect!["some C++ is in doubt: `SUB` may be qualified by its enumeration at A.cpp:1"],
    );
    check_rename(
        &with("bool f() { return a < b || c > Tiny::SUB; }"),
        "DIFF",
        expect![[r#"
            A.cpp:1:38 `SUB` DIFF
            main.td:4:5 `SUB` DIFF
        "#]],
    );
}

#[test]
fn rename_doubts_what_the_table_lacks() {
    let predicate = "include \"tiny.td\"\ndef Can$0Mul : Predicate<\"true\">;\n//- /A.cpp\n";
    check_rename(
        &format!("{predicate}int a = Feature_CanMulBit;"),
        "Muls",
        expect![
            "some C++ is in doubt: `Feature_CanMulBit` may be a name that generated code has at A.cpp:1"
        ],
    );
    check_rename(
        &format!("{predicate}bool CanMul() {{ return true; }}\nbool a = CanMul();"),
        "Muls",
        expect![[r#"
            main.td:2:5 `CanMul` Muls
        "#]],
    );
    check_rename(
        "class Rewrite;\ndef Fo$0ld : Rewrite;\n//- /A.cpp\nvoid f() { set.add<Fold>(); x.Fold(); }",
        "Merge",
        expect!["some C++ is in doubt: `Fold` may be a name that generated code has at A.cpp:1"],
    );
    check_rename(
        r#"
include "clang-nodes.td"
def If$0Stmt : StmtNode<Stmt>;
//- /A.cpp
int a = Stmt::IfStmtClass;
"#,
        "Branch",
        expect![
            "some C++ is in doubt: `IfStmtClass` may be a name that generated code has at A.cpp:1"
        ],
    );
}

#[test]
fn rename_doubts_the_code_of_another_root() {
    check_rename(
        r#"
include "ods.td"
def Toy_$0JoinOp : Op<Toy, "join">;
//- /other/Ops.td
def Check { code test = [{ isa<toy::JoinOp, other::JoinOp>(op) }]; }
"#,
        "Toy_MergeOp",
        expect![[
            r#"some C++ is in doubt: `JoinOp` stands in a file that does not include its record at Ops.td:1"#
        ]],
    );
}

#[test]
fn rename_can_ask_instead() {
    let project = Project::new(&format!(
        "{}//- /A.cpp\nint a = Tiny::SUB, b = SUB;\n                    // ^^^\n",
        TARGET.replace("def SUB", "def S$0UB")
    ));
    let (path, offset) = project.cursor();
    let renaming =
        project.host.analysis().rename_with_doubts(path, offset, "DIFF").unwrap().unwrap();
    assert_eq!(renaming.certain.len(), 2);
    project.assert_marked(renaming.doubts.into_iter().map(|it| it.replacement.location));
}

#[test]
fn rename_minds_what_x86s_generators_know() {
    let with = |defs, generator| {
        format!("include \"tiny-x86.td\"\ndef N$0EG : X86Inst<1, RawFrm>;\n{defs}\n{generator}")
    };
    let generator =
        "//- /utils/Emitter.cpp\nauto c = \"X86Inst\";\n//- /utils/Manual.def\nENTRY(NOT)";
    check_rename(
        &with("", generator),
        "MINUS",
        expect![[r#"
        main.td:2:5 `NEG` MINUS
    "#]],
    );
    check_rename(
        &with("", generator),
        "NOT",
        expect![
            "renaming `NEG` to `NOT` would affect a generator, which has one of the names at Manual.def:1"
        ],
    );
    check_rename(
        &with("def NEG_NF : X86Inst<2, RawFrm>;", generator),
        "MINUS",
        expect![
            "renaming `NEG` to `MINUS` would affect `llvm-tblgen`, which looks for the name `_NF`"
        ],
    );
    check_rename(
        &with("", ""),
        "MINUS",
        expect![
            "renaming `NEG` to `MINUS` would need the sources of `llvm-tblgen`, which list such records by name"
        ],
    );
}

use std::path::Path;

use expect_test::{Expect, expect};
use project::{MemoryFileSystem, Settings};
use syntax::TextSize;

use crate::fixture::Fixture;
use crate::other_roots::MAX_ROOTS;
use crate::semantics::is_word_char;
use crate::{AnalysisHost, Dump, Replacement};

fn apply(host: &mut AnalysisHost, replacements: &[Replacement]) {
    for Replacement { location, text: name } in replacements.iter().rev() {
        let mut text = host.analysis().text(&location.path).unwrap().unwrap().to_string();
        text.replace_range(std::ops::Range::<usize>::from(location.range), name);
        host.set_unsaved_text(&location.path, Some(text));
    }
}

/// The lines that a rename to `new` changes, or the reason for its refusal.
#[track_caller]
fn check(text: &str, new: &str, expect: Expect) {
    let mut fixture = Fixture::new(text);
    let (path, offset) = fixture.cursor.clone().unwrap();
    let outcome = fixture.analysis().rename(&path, offset, new).unwrap();
    let replacements = match outcome {
        Ok(replacements) => replacements,
        Err(refusal) => return expect.assert_eq(&refusal.to_string()),
    };
    let mut paths: Vec<_> = replacements.iter().map(|it| it.location.path.clone()).collect();
    paths.dedup();
    let read = |host: &AnalysisHost| -> Vec<_> {
        paths.iter().map(|path| host.analysis().text(path).unwrap().unwrap()).collect()
    };
    let before = read(&fixture.host).concat();
    apply(&mut fixture.host, &replacements);
    let after = read(&fixture.host).concat();
    let changed = after.split_inclusive('\n').filter(|line| !before.contains(line));
    expect.assert_eq(&changed.collect::<String>());
}

#[test]
fn record_across_files_and_lookups() {
    check(
        r#"
include "other.td"
class By<string name> { I Found = !cast<I>(name); }
def : By<"A">;
def B { string Mnemonic = "A"; }
defvar a = $0A;
//- /other.td
class I;
def A : I;
"#,
        "Z",
        expect![[r#"
            def : By<"Z">;
            defvar a = Z;
            def Z : I;
        "#]],
    );
}

const FORMS: &str = r#"
class I;
multiclass Forms {
  def rr : I;
  def rm : I { I Other = !cast<I>(NAME#"rr"); }
}
defm ADD : Forms;
defvar a = [ADDrr, ADDrm];
"#;

#[test]
fn part_of_generated_name() {
    check(
        &FORMS.replace("defm ADD", "defm $0ADD"),
        "SUM",
        expect![[r#"
            defm SUM : Forms;
            defvar a = [SUMrr, SUMrm];
        "#]],
    );
    check(
        &FORMS.replace("def rm", "def $0rm"),
        "rx",
        expect![[r#"
              def rx : I { I Other = !cast<I>(NAME#"rr"); }
            defvar a = [ADDrr, ADDrx];
        "#]],
    );
}

#[test]
fn computed_name_is_refused_with_the_reason() {
    check(
        &FORMS.replace("[ADDrr", "[ADD$0rr"),
        "X",
        expect![
            "`ADDrr` is computed from `ADD` and `rr`; rename one of its parts, from main.td:6 on"
        ],
    );
    check(
        &FORMS.replace("\"rr", "\"$0rr"),
        "X",
        expect!["this is only a part of a computed name, such as `ADDrr`"],
    );
    check(
        &FORMS.replace("def rr", "def $0rr"),
        "X",
        expect![
            "renaming `rr` to `X` would cause an error at main.td:6: `!cast` finds no record named `ADDrr` at this point; did you mean `ADDrm`?"
        ],
    );
    check(
        "class I { string Asm = !tolower(NAME); }\ndef $0ADD : I;",
        "SUM",
        expect!["renaming `ADD` to `SUM` would change `Asm` of `ADD` (see main.td:2)"],
    );
    check(
        "class I; def $0A : I;\ndef B { bit b = !exists<I>(!toupper(\"a\")); }",
        "C",
        expect!["renaming `A` to `C` would change `b` of `B` (see main.td:2)"],
    );
    check(
        "def $0A;\ndef B { int N = !size(!cast<string>(A)); }",
        "Longer",
        expect!["renaming `A` to `Longer` would change `N` of `B` (see main.td:2)"],
    );
}

#[test]
fn name_that_a_backend_computes_is_refused() {
    check(
        r#"
include "tiny.td"
def $0X0 : Reg<"x0">;
def XR : RegisterClass<"Tiny", [i32], 32, (sequence "X%u", 0, 0)>;
"#,
        "ZERO",
        expect![
            "renaming `X0` to `ZERO` would cause an error at main.td:3: this sequence includes `X0`, which is not defined"
        ],
    );
}

#[test]
fn instregex_matches_must_not_change() {
    let text = r#"
include "tiny-model.td"
def $0SUBa : Inst<(outs), (ins)>;
def SUBb : Inst<(outs), (ins)>;
let SchedModel = Fast in def : InstRW<[WriteALU], (instregex "SUB.")>;
"#;
    check(
        text,
        "DIFa",
        expect![
            "renaming `SUBa` to `DIFa` would change which instructions an `instregex` matches (see main.td:4)"
        ],
    );
    check(text, "SUBc", expect!["def SUBc : Inst<(outs), (ins)>;\n"]);
}

#[test]
fn the_headers_of_llvm_are_not_edited() {
    check(
        r#"
//- /lib/main.td
include "include/llvm/Target.td"
def A : Instruction { let $0Size = 4; }
//- /include/llvm/Target.td
class Instruction { int Size = 0; }
"#,
        "Bytes",
        expect!["`Size` stands in LLVM's own `Target.td`, whose names the backends rely on"],
    );
    check(
        r#"
include "vendor/llvm/Target/Target.td"
defvar list_ = ($0ins);
//- /vendor/llvm/Target/Target.td
def ins;
"#,
        "inputs",
        expect!["`ins` stands in LLVM's own `Target.td`, whose names the backends rely on"],
    );
}

#[test]
fn taken_or_invalid_name_is_refused() {
    check(
        "def $0A;\ndef B;",
        "B",
        expect!["renaming `A` to `B` would cause an error at main.td:2: `B` is already defined"],
    );
    check(
        "class $0A;",
        "def",
        expect![
            "renaming `A` to `def` would cause an error at main.td:1: expected the name of the class, found the keyword `def`"
        ],
    );
    check("class $0A;", "a b", expect!["`a b` is no name: expected letters, digits and `_`"]);
    check(
        "defvar g = 1;\nclass Unused<int $0n> { int a = g; }",
        "g",
        expect!["renaming `n` to `g` would give the `g` at main.td:2 another meaning"],
    );
    check(
        "class A { int $0a = 1; }\nclass B { int b = 1; }\ndef C : A, B;",
        "b",
        expect!["renaming `a` to `b` would change the fields of `C` (see main.td:3)"],
    );
    check(
        "def op;\ndef A { dag d = (op $0$a, $b); }",
        "b",
        expect!["renaming `a` to `b` would confuse it with the `$b` of `A` (see main.td:2)"],
    );
    check("def A { int a = 1$02; }", "b", expect!["there is no name here that could be changed"]);
}

const ENCODED: &str = r#"
include "tiny-encoded.td"
def A : FormatAB<1, (outs GPR:$ra), (ins)> { let AsmString = "a ${ra}"; }
def B : FormatAB<2, (outs GPR:$ra), (ins GPR:$rb)> { let Constraints = "$ra = $rb"; }
let ra = 0 in
def C : FormatAB<3, (outs), (ins)>;
def : InstAlias<"b $ra", (A GPR:$ra)>;
"#;

#[test]
fn encoded_operand_across_its_format() {
    let format = "class FormatAB<bits<8> n, dag o, dag i> : Inst16<n, o, i> {\n  bits<4> ra;\n  let Inst{15...8} = {0b0000, ra};\n}\ndef A";
    let text = ENCODED.replace("def A", format);
    for (from, to) in [("${ra}", "${$0ra}"), ("bits<4> ra", "bits<4> $0ra")] {
        check(
            &text.replace(from, to),
            "$dst",
            expect![[r#"
                  bits<4> dst;
                  let Inst{15...8} = {0b0000, dst};
                def A : FormatAB<1, (outs GPR:$dst), (ins)> { let AsmString = "a ${dst}"; }
                def B : FormatAB<2, (outs GPR:$dst), (ins GPR:$rb)> { let Constraints = "$dst = $rb"; }
                let dst = 0 in
            "#]],
        );
    }
}

#[test]
fn operand_whose_name_is_also_computed_is_refused() {
    check(
        "def op;\ndef A { dag d = (op $0$a1); string s = \"$a\" # 1; }",
        "b",
        expect!["renaming `a1` to `b` would miss a computed `$a1` in `A` (see main.td:2)"],
    );
}

#[test]
fn every_root_that_shares_the_declaration_is_edited() {
    let mut files = vec![
        ("One.td", "include \"Base.td\"\ndef A : $0Op;"),
        ("Two.td", "include \"Base.td\"\ndef B : Op;"),
        ("Base.td", "class Op;"),
        ("Apart.td", "class Op; def C : Op;"),
    ];
    assert_eq!(edits_in_workspace(&files), "Base.td One.td Two.td");

    let more = Vec::from_iter((0..MAX_ROOTS).map(|n| format!("More{n}.td")));
    files.extend(more.iter().map(|name| (name.as_str(), "include \"Base.td\"")));
    assert!(edits_in_workspace(&files).contains("roots share"));
}

/// For a rename at the `$0` of the first file: the file of each edit, or the refusal.
fn edits_in_workspace(files: &[(&str, &str)]) -> String {
    let (memory, folder) = (MemoryFileSystem::default(), Path::new("/workspace"));
    files.iter().for_each(|(name, text)| memory.write(folder.join(name), &text.replace("$0", "")));
    let mut host = AnalysisHost::new(memory);
    host.set_settings(Settings { workspace_folders: vec![folder.into()], ..Settings::default() });
    let offset = TextSize::new(files[0].1.find("$0").unwrap() as u32);
    match host.analysis().rename(&folder.join(files[0].0), offset, "Node").unwrap() {
        Ok(edits) => {
            Vec::from_iter(edits.iter().map(|it| super::file_name(&it.location.path))).join(" ")
        }
        Err(refusal) => refusal.to_string(),
    }
}

#[test]
fn text_that_only_another_root_activates_is_edited() {
    let edits = edits_in_workspace(&[
        ("One.td", "include \"Base.td\"\ndef A : $0Op;"),
        ("Two.td", "class Big;\n#define BIG\ninclude \"Base.td\""),
        ("Base.td", "class Op;\n#ifdef BIG\ndef B : Op, Big;\n#endif\n"),
    ]);
    assert_eq!(edits, "Base.td Base.td One.td");
}

#[test]
fn each_roots_declaration_for_a_shared_use_is_edited() {
    let edits = edits_in_workspace(&[
        ("One.td", "class $0Op;\ninclude \"Uses.td\""),
        ("Two.td", "class Op;\ninclude \"Uses.td\""),
        ("Uses.td", "def A : Op;"),
    ]);
    assert_eq!(edits, "One.td Two.td Uses.td");
}

#[test]
fn name_in_a_dependent_with_no_root_is_refused() {
    let edits = edits_in_workspace(&[
        ("One.td", "include \"Base.td\"\ndef A : $0Op;"),
        ("Two.td", "include \"absent/IR/More.td\"\ninclude \"Base.td\"\ndef B : Op;"),
        ("Base.td", "class Op;"),
    ]);
    assert_eq!(edits, "`Op` may be used at Two.td:3, in text that no root can evaluate");
}

#[test]
fn text_under_other_macros_is_edited() {
    check(
        r#"
class $0Op;
#ifdef BIG
def A : Op;
#ifndef FAST
include "slow.td"
#else
def B : Op;
#endif
class Other { int Op; }
#endif
//- /slow.td
def C : Op;
"#,
        "Node",
        expect![[r#"
            class Node;
            def A : Node;
            def B : Node;
            def C : Node;
        "#]],
    );
    check(
        "#ifdef BIG\ndefvar size = 8;\n#else\ndefvar size = 4;\n#endif\ndef A { int n = $0size; }\n",
        "bytes",
        expect![[r#"
            defvar bytes = 8;
            defvar bytes = 4;
            def A { int n = bytes; }
        "#]],
    );
}

#[test]
fn text_under_other_macros_is_verified() {
    check(
        "class I; def $0A1 : I;\n#ifdef BIG\ndef B { I a = !cast<I>(\"A\"#1); }\n#endif",
        "Z",
        expect![
            "renaming `A1` to `Z` would cause an error at main.td:3: `!cast` finds no record named `A1` at this point"
        ],
    );
    check(
        "def $0A;\n#ifdef BIG\ndef B;\n#endif",
        "B",
        expect!["renaming `A` to `B` would cause an error at main.td:3: `B` is already defined"],
    );
}

#[test]
fn name_in_text_that_cannot_be_evaluated_is_refused() {
    let text = "class $0Op;\n#ifdef OLD\ndef A : Gone; // Op\n#endif\n";
    check(text, "Node", expect!["class Node;\n"]);
    check(
        &text.replace("; // Op", ", Op;"),
        "Node",
        expect!["`Op` may be used at main.td:3, in text that no root can evaluate"],
    );
    check(
        "#define NEW\nclass $0Op;\n#ifndef NEW\ndef A : Op;\n#endif",
        "Node",
        expect!["`Op` may be used at main.td:4, in text that no root can evaluate"],
    );
    check(
        "class $0Op;\ndef A :\ninclude \"parent.td\"\n;\n//- /parent.td\nOp",
        "Node",
        expect![
            "renaming `Op` to `Node` would cause an error at main.td:2: expected the name of a class after `:`"
        ],
    );
}

#[test]
fn name_that_a_generator_reads_is_refused() {
    let target = |text: &str| format!("include \"tiny.td\"\n{text}");
    check(
        &target("def A : Inst<(outs), (ins)> { bits<8> $0Inst = 0; }"),
        "Bits",
        expect![
            "renaming `Inst` to `Bits` would affect `llvm-tblgen`, which looks for the name `Inst`"
        ],
    );
    check(
        &target("def A : Inst<(outs), (ins)> { bits<8> $0Mask = 0; }"),
        "SoftFail",
        expect![
            "renaming `Mask` to `SoftFail` would affect `llvm-tblgen`, which looks for the name `SoftFail`"
        ],
    );
    check(
        &target("def $0FixedRegisters : RegisterCategory<[GPR]>;"),
        "Fixed",
        expect![
            "renaming `FixedRegisters` to `Fixed` would affect `llvm-tblgen`, which looks for the name `FixedRegisters`"
        ],
    );
    check(
        &target("class X86Inst;\ndef $0i8mem : Operand<i32>;"),
        "m8",
        expect![
            "renaming `i8mem` to `m8` would affect `llvm-tblgen`, which looks for the name `i8mem`"
        ],
    );
    check(
        &target("def A : Inst<(outs GPR:$0$a), (ins)> { bits<4> rd; }"),
        "rd",
        expect![
            "renaming `a` to `rd` would affect the matching of operands to encoding fields, which looks for the name `rd`"
        ],
    );
    check(
        &target("def Row { Instruction $0Inst = NOP; }"),
        "Opcode",
        expect!["def Row { Instruction Opcode = NOP; }"],
    );
}

#[test]
fn name_that_an_opaque_generator_may_read_is_refused() {
    let text = "class Kind; def Plain : Kind; def Intro { int Lines = 1; }\n\
                class Attr { int Size = 1; } def Aligned : Attr;\n";
    let outcome = |generator: &str, name: &str| {
        let text = text.replacen(name, &format!("$0{name}"), 1);
        let fixture = Fixture::new(&format!("// RUN: -{generator}\n{text}"));
        let (path, offset) = fixture.cursor.clone().unwrap();
        fixture.analysis().rename(&path, offset, "Fresh").unwrap().err().map(|it| it.to_string())
    };
    // It makes no difference whether we know some of their rules.
    for generator in ["gen-clang-attr-classes", "gen-attrs", "gen-pass-list", "dump-json"] {
        for name in ["Attr", "Size", "Plain", "Intro"] {
            let refusal =
                format!("the build runs `-{generator}`, which may look for `{name}` by its name");
            assert_eq!(outcome(generator, name), Some(refusal));
        }
        assert_eq!(outcome(generator, "Aligned"), None);
    }
    for name in ["Attr", "Size", "Plain", "Intro"] {
        assert_eq!(outcome("gen-pass-decls", name), None);
    }
}

#[test]
fn op_must_stay_in_the_filter_of_its_step() {
    for option in ["op-include-regex", "op-exclude-regex"] {
        let text = format!(
            "// RUN: -gen-op-decls -{option}=[.]own\ninclude \"ods.td\"\n\
             class Named : Op<Toy, NAME>;\ndef $0own : Named;"
        );
        check(&text, "owned", expect!["def owned : Named;"]);
        let fixture = Fixture::new(&text);
        let (path, offset) = fixture.cursor.clone().unwrap();
        let refusal = fixture.analysis().rename(&path, offset, "mine").unwrap().unwrap_err();
        assert!(refusal.to_string().contains(option), "{refusal}");
    }
}

#[test]
fn name_in_a_build_step_is_refused() {
    let combiner = "class GICombiner;\ndef $0Late : GICombiner;";
    let step = "// RUN: -gen-global-isel-combiner -combiners=Early,Late\n";
    check(
        &format!("{step}{combiner}"),
        "Last",
        expect![
            "renaming `Late` to `Last` would affect the build's `-gen-global-isel-combiner -combiners=Early,Late`, which looks for the name `Late`"
        ],
    );
    check(
        combiner,
        "Last",
        expect![
            "renaming `Late` to `Last` would affect the build's `-combiners`, which looks for the name `Late`"
        ],
    );
    check(
        "// RUN: -gen-op-decls -dialect=own\ninclude \"ods.td\"\nclass Named : Dialect<NAME>;\ndef $0own : Named;",
        "mine",
        expect![
            "renaming `own` to `mine` would affect the build's `-gen-op-decls -dialect=own`, which looks for the name `own`"
        ],
    );
    let prefixed = "// RUN: -gen-asm-matcher -match-prefix=T_\ninclude \"tiny.td\"\ndef $0T_A : Inst<(outs), (ins), \"a\">;";
    check(
        prefixed,
        "A",
        expect![
            "renaming `T_A` to `A` would affect the build's `-gen-asm-matcher -match-prefix=T_`, which looks for the name `T_`"
        ],
    );
    check(prefixed, "T_B", expect![[r#"def T_B : Inst<(outs), (ins), "a">;"#]]);
}

const TABLES: &str = r#"
include "tiny.td"
class Form; def Near : Form; def Far : Form;
class Related<Form form> { string Base = "b"; Form Reach = form; bits<8> Code = 0; }
def A : Inst<(outs), (ins)>, Related<Near>;
def B : Inst<(outs), (ins)>, Related<Far>;
def far : InstrMapping {
  let FilterClass = "Related";
  let RowFields = ["Base"]; let ColFields = ["Reach"];
  let KeyCol = ["Near"]; let ValueCols = [["Far"]];
}
class TableOf<string rows, list<string> fields> : GenericTable { let FilterClass = rows; let Fields = fields; }
def Codes : TableOf<"Related", ["Code", "Base"]>;
def byCode : SearchIndex { let Table = Codes; let Key = ["Code"]; }
class Unrelated { bits<8> Code = 0; }
def U : Unrelated;
def Others : TableOf<"Unrelated", ["Code"]>;
"#;

#[test]
fn names_in_the_strings_of_tables_are_edited() {
    check(
        &TABLES.replace("string Base", "string $0Base"),
        "Family",
        expect![[r#"
        class Related<Form form> { string Family = "b"; Form Reach = form; bits<8> Code = 0; }
          let RowFields = ["Family"]; let ColFields = ["Reach"];
        def Codes : TableOf<"Related", ["Code", "Family"]>;
    "#]],
    );
    check(
        &TABLES.replacen("> Code", "> $0Code", 1),
        "Number",
        expect![[r#"
        class Related<Form form> { string Base = "b"; Form Reach = form; bits<8> Number = 0; }
        def Codes : TableOf<"Related", ["Number", "Base"]>;
        def byCode : SearchIndex { let Table = Codes; let Key = ["Number"]; }
    "#]],
    );
    check(
        &TABLES.replace("class Related", "class $0Related"),
        "Kin",
        expect![[r#"
        class Kin<Form form> { string Base = "b"; Form Reach = form; bits<8> Code = 0; }
        def A : Inst<(outs), (ins)>, Kin<Near>;
        def B : Inst<(outs), (ins)>, Kin<Far>;
          let FilterClass = "Kin";
        def Codes : TableOf<"Kin", ["Code", "Base"]>;
    "#]],
    );
    check(
        &TABLES.replace("def Far", "def $0Far"),
        "Distant",
        expect![[r#"
        class Form; def Near : Form; def Distant : Form;
        def B : Inst<(outs), (ins)>, Related<Distant>;
          let KeyCol = ["Near"]; let ValueCols = [["Distant"]];
    "#]],
    );
}

#[test]
fn names_in_the_strings_of_an_automaton_are_edited() {
    let text = r#"
class GenericAutomaton { string TransitionClass; list<string> SymbolFields; }
class Move { int Symbol = 1; }
def First : Move;
def Machine : GenericAutomaton { let TransitionClass = "Move"; let SymbolFields = ["Symbol"]; }
"#;
    check(
        &text.replace("class Move", "class $0Move"),
        "Step",
        expect![[r#"
            class Step { int Symbol = 1; }
            def First : Step;
            def Machine : GenericAutomaton { let TransitionClass = "Step"; let SymbolFields = ["Symbol"]; }
        "#]],
    );
    check(
        &text.replace("int Symbol", "int $0Symbol"),
        "Input",
        expect![[r#"
            class Move { int Input = 1; }
            def Machine : GenericAutomaton { let TransitionClass = "Move"; let SymbolFields = ["Input"]; }
        "#]],
    );
}

#[test]
fn name_that_a_table_computes_is_refused() {
    let text = TABLES.replace("string Base", "string $0Base");
    check(
        &text.replace("[\"Base\"]", "[\"Ba\" # \"se\"]"),
        "Family",
        expect![
            "renaming `Base` to `Family` would affect `RowFields` of `far`, which looks for the name `Base`"
        ],
    );
    let typed = text.replace("\"Base\"]>;", "\"Base\"]> { string TypeOf_Base = \"code\"; }");
    check(
        &typed,
        "Family",
        expect![
            "renaming `Base` to `Family` would affect `Codes`, which looks for the name `TypeOf_Base`"
        ],
    );
}

/// Unlike a rename's own verification, this looks only at the printed records.
#[test]
fn every_rename_preserves_records() {
    let text = r#"
def ins; def outs; def set; def Reg;
class Instruction { dag Ins; string Asm; list<dag> Pattern = []; }
class Format<bits<2> code_, string asm> : Instruction {
  bits<2> src; bits<4> Inst = {code_, src}; let Asm = asm # " $src";
}
multiclass Forms<string mnemonic> {
  foreach width = [8, 16] in
  def r#width : Format<1, mnemonic> { let Ins = (ins Reg:$src); }
  def m : Format<code_ = 2, asm = mnemonic> { Instruction Twin = !cast<Instruction>(NAME#r8); }
}
let Pattern = [(set Reg:$src)] in defm PUSH : Forms<"push">;
defvar twins = !foreach(one, [PUSHm], one.Asm);
def Summary { list<string> All = twins; Instruction First = !cast<Instruction>("PUSHr16"); }
"#;
    let lines = |dump: &str| {
        let mut records: Vec<String> = dump.split("def ").map(str::to_owned).collect();
        records.sort();
        records
    };
    let (mut fixture, text) = (Fixture::new(text), text.trim_start());
    let (path, before) = (fixture.root.path().to_owned(), fixture.dump(Dump::Records));
    let mut renamed = 0;
    for offset in (1..text.len())
        .filter(|&at| text[at..].starts_with(is_word_char) && !text[..at].ends_with(is_word_char))
    {
        let offset = TextSize::new(offset as u32);
        let outcome = fixture.analysis().rename(&path, offset, "fresh").unwrap();
        let Ok(replacements) = outcome else { continue };
        let old = &text[fixture.analysis().prepare_rename(&path, offset).unwrap().unwrap()];
        apply(&mut fixture.host, &replacements);
        assert_eq!(
            lines(&fixture.dump(Dump::Records).replace("fresh", old)),
            lines(&before),
            "{old}"
        );
        assert_eq!(fixture.render(), "");
        fixture.host.set_unsaved_text(&path, Some(text.to_owned()));
        renamed += 1;
    }
    assert!(renamed > 50, "{renamed}");
}

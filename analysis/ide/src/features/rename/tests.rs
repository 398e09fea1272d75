use std::path::Path;

use expect_test::{Expect, expect};
use project::{MemoryFileSystem, Settings};
use syntax::TextSize;

use crate::fixture::Fixture;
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
    let memory = MemoryFileSystem::default();
    let path = |name: &str| Path::new("/workspace").join(name);
    memory.write(path("Base.td"), "class Op;");
    memory.write(path("One.td"), "include \"Base.td\"\ndef A : Op;");
    memory.write(path("Two.td"), "include \"Base.td\"\ndef B : Op;");
    memory.write(path("Apart.td"), "class Op; def C : Op;");
    let rename = || {
        let mut host = AnalysisHost::new(memory.clone());
        host.set_settings(Settings { workspace_folders: vec![path("")], ..Settings::default() });
        host.analysis().rename(&path("One.td"), TextSize::new(26), "Node").unwrap()
    };
    let edited: Vec<_> = rename().unwrap().into_iter().map(|it| it.location.path).collect();
    assert_eq!(edited, ["Base.td", "One.td", "Two.td"].map(path));

    for n in 0..super::MAX_ROOTS {
        memory.write(path(&format!("More{n}.td")), "include \"Base.td\"");
    }
    assert!(rename().unwrap_err().to_string().contains("roots share"));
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

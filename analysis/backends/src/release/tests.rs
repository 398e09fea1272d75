use expect_test::expect;
use records::Severity;

use crate::fixture::{Fixture, diagnostics};
use crate::registry::check_source;
use crate::{BuildFacts, Config};

/// Which of these versions give `text` an error.
fn rejecting(versions: &str, text: &str) -> String {
    let rejects = |version: &&str| {
        let found = diagnostics(&format!("include \"tiny.td\"\n// RELEASE: {version}\n{text}"));
        found.iter().any(|it| it.code.severity() == Severity::Error)
    };
    Vec::from_iter(versions.split(' ').filter(rejects)).join(" ")
}

#[test]
fn type_conflicts_are_errors_from_17() {
    let text = "def A : Inst<(outs GPR:$d), (ins GPR:$a)>;
                def : Pat<(fadd GPR:$a, GPR:$a), (A $a)>;";
    assert_eq!(rejecting("14 16 17git 17 18git 30", text), "17 18git 30");
}

#[test]
fn duplicate_features_are_errors_from_19() {
    let text =
        r#"foreach name = ["A", "B"] in def name : SubtargetFeature<"f", name, "true", "">;"#;
    assert_eq!(rejecting("18 19git 19 20git", text), "19 20git");
}

#[test]
fn predicate_on_trivial_bitconvert_is_an_error_from_19() {
    let text = "def A : Inst<(outs GPR:$d), (ins GPR:$a)>;
                def F : PatFrag<(ops node:$a), (bitconvert node:$a), [{ return true; }]>;
                def : Pat<(i32 (F (i32 GPR:$a))), (A $a)>;";
    assert_eq!(rejecting("18 19", text), "19");
}

#[test]
fn subregisters_must_fit_from_the_snapshots_of_24() {
    let text = r#"def lo : SubRegIndex<32>;
        def hi : SubRegIndex<64, 32>;
        let CoveredBySubRegs = true in
        def D0 : Reg<"d0"> { let SubRegs = [R0, R1]; let SubRegIndices = [lo, hi]; }
        def DPR : RegisterClass<"Tiny", [i64], 64, (add D0)>;"#;
    assert_eq!(rejecting("23git 23 24git 24", text), "24git 24");
}

#[test]
fn decoding_conflicts_are_errors_from_21() {
    let text = r#"// RUN: -gen-disassembler
        foreach name = ["A", "B"] in
          def name : Inst<(outs), (ins), name> { bits<8> Inst = 0; bits<8> SoftFail = 0; let Size = 1; }"#;
    assert_eq!(rejecting("20 21git 21", text), "21");
}

fn syntax_errors(major: Option<u8>, text: &str) -> String {
    let fixture = Fixture::new(text);
    let build = BuildFacts { release: major.map(Into::into), ..BuildFacts::default() };
    let config = Config::new(fixture.evaluation.records(), &build);
    fixture.markup.render(&records::merged(check_source(&fixture.loaded, &config, &[])))
}

const DATED: &str = "class C<int a = 0> { list<int> All = []; }
def op;
let append All = [1] in def A : C<a = 1> { dump !repr(1); }
multiclass M { if true then def B : C { let prepend All = !range(0, 4, 2); } }
deftype T = int;
defvar d = !getop((op));
";

#[test]
fn syntax_of_other_releases() {
    expect![[r#"
        main.td:3:5 `append` unavailable-syntax: `let append` came after LLVM 22, and this file is built with 16
        main.td:3:35 `a` unavailable-syntax: a named argument came after LLVM 16, and this file is built with 16
        main.td:3:44 `dump` unavailable-syntax: `dump` came after LLVM 17, and this file is built with 16
        main.td:3:49 `!repr` unavailable-syntax: `!repr` came after LLVM 17, and this file is built with 16
        main.td:4:45 `prepend` unavailable-syntax: `let prepend` came after LLVM 22, and this file is built with 16
        main.td:4:59 `!range` unavailable-syntax: `!range` came after LLVM 16, and this file is built with 16
        main.td:4:72 `2` unavailable-syntax: the step of `!range` came after LLVM 17, and this file is built with 16
        main.td:5:1 `deftype` unavailable-syntax: `deftype` came after LLVM 18, and this file is built with 16
    "#]].assert_eq(&syntax_errors(Some(16), DATED));
    expect![[r#"
        main.td:6:12 `!getop` unavailable-syntax: `!getop`, the old name of `!getdagop`, was removed after LLVM 21, and this file is built with 23
    "#]].assert_eq(&syntax_errors(Some(23), DATED));
}

#[test]
fn any_syntax_passes_while_the_release_is_in_doubt() {
    assert_eq!(syntax_errors(None, DATED), "");
    let marked = "include \"prelude.td\" def IIT_Done; def op;
                  defvar name = !getdagopname((op:$name));";
    assert_eq!(syntax_errors(None, marked), "");
    assert_ne!(syntax_errors(Some(21), marked), "");
}

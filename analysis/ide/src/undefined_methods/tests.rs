use crate::Family;
use crate::fixture::Fixture;

const LANDMARKS: &str = "//- /Tiny.cpp\nvoid printInstruction(), MatchInstructionImpl(), \
    getBinaryCodeForInstr(), decodeInstruction(), SelectCode(CCState), printOperand(), isImm();\n";

/// The marks are the warnings, each labelled with the missing name.
#[track_caller]
fn check(text: &str) {
    let fixture = Fixture::new(&format!("{text}\n{LANDMARKS}"));
    let mut found = fixture.diagnostics();
    assert!(found.iter().all(|it| it.code.family() == Family::Lints), "{}", fixture.render());
    found.retain(|it| it.code.name() == "undefined-method");
    let name = |message: &str| message.split('`').nth(1).unwrap().to_owned();
    let found = found.iter().map(|it| (fixture.describe(&it.location), name(&it.message)));
    let marked = fixture.marks.iter().map(|(at, name)| (fixture.describe(at), name.clone()));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(marked));
}

#[test]
fn only_printed_operands_need_their_method() {
    check(
        r#"
include "tiny.td"
def shown : Operand<i32> { let PrintMethod = "printShown<1>"; }
                                           // ^^^^^^^^^^ printShown
def hidden : Operand<i32> { let PrintMethod = "printHidden"; }
def unused : Operand<i32> { let PrintMethod = "printUnused"; }
def A : Inst<(outs), (ins shown:$ab, hidden:$a), "a ${ab}">;
"#,
    );
}

#[test]
fn operand_with_named_parts() {
    check(
        r#"
include "tiny.td"
def pair : Operand<i32> { let PrintMethod = "printPair"; let MIOperandInfo = (ops GPR, GPR); }
                                          // ^^^^^^^^^ printPair
def A : Inst<(outs), (ins (pair $low, $high):$both), "a [$both]">;
"#,
    );
}

#[test]
fn encoders_and_decoders() {
    check(
        r#"
// RUN: -gen-emitter
// RUN: -gen-disassembler
include "tiny-encoded.td"
def imm4 : Operand<i32> { let EncoderMethod = "encodeImm"; let DecoderMethod = "decodeImm"; }
                                            // ^^^^^^^^^ encodeImm
def A : FormatRR<1, (outs GPR:$rd), (ins imm4:$rs)> { let DecoderMethod = "decodeA"; }
                                                                        // ^^^^^^^ decodeA
let isCodeGenOnly = true, DecoderMethod = "decodeB" in def B : Inst16<2>;
def Other : RegisterClass<"Tiny", [i32], 32, (add R0)>;
 // ^^^^^ DecodeOtherRegisterClass
def C : FormatRR<3, (outs Other:$rd), (ins Other:$rs)>;
"#,
    );
}

#[test]
fn derived_names_of_an_operand_class() {
    check(
        r#"
// RUN: -gen-asm-matcher
include "tiny-encoded.td"
def Shift : AsmOperandClass { let Name = "Shift"; }
                                       // ^^^^^ addShiftOperands
def shift : Operand<i32> { let ParserMatchClass = Shift; }
def A : Inst<(outs), (ins shift:$by)> { let AsmString = "a $by"; }
//- /Parser.cpp
bool isShift(), isMem();
"#,
    );
}

#[test]
fn complex_pattern_through_a_fragment() {
    check(
        r#"
include "tiny.td"
def used : ComplexPattern<i32, 1, "selectUsed">;
                                // ^^^^^^^^^^ selectUsed
def unused : ComplexPattern<i32, 1, "selectUnused">;
def twice : PatFrag<(ops node:$a), (add node:$a, (i32 1))>;
def A : Inst<(outs GPR:$rd), (ins GPR:$a), "a", [(set GPR:$rd, (twice used:$a))]>;
"#,
    );
}

#[test]
fn generated_convention_is_defined() {
    check(
        r#"
include "tiny.td"
def CC_Inner : CallingConv<[CCAssignToReg<[R0]>]>;
def CC : CallingConv<[CCCustom<"CC_Inner">, CCCustom<"CC_Absent">]>;
                                                   // ^^^^^^^^^ CC_Absent
//- /Lowering.cpp
#include "TinyGenCallingConv.inc"
CCState state;
"#,
    );
}

#[test]
fn silent_without_the_file_that_includes_the_conventions() {
    check("include \"tiny.td\"\ndef CC : CallingConv<[CCCustom<\"CC_Absent\">]>;");
}

const PRINTED: &str = r#"include "tiny.td"
def op : Operand<i32> { let PrintMethod = "printU4"; }
def A : Inst<(outs), (ins op:$a), "a $a">;
"#;

#[test]
fn silent_if_a_macro_or_a_missing_file_could_define_it() {
    check(&format!("{PRINTED}//- /A.h\n#define PRINT(n) void printU##n();\nPRINT(4)"));
    check(&format!("{PRINTED}//- /A.h\n#include \"Absent.def\"\nvoid printInstruction();"));
    assert_eq!(Fixture::new(PRINTED).render(), "");
}

#[test]
fn silent_if_a_base_class_may_be_in_an_absent_header() {
    let warnings = |include: &str| {
        let printer = "//- /A.h\n#include \"B.h\"\nvoid printInstruction();";
        let text = format!("{PRINTED}{printer}\n//- /B.h\n#include \"A.h\"\n#include {include}\n");
        Fixture::new(&text).diagnostics().len()
    };
    assert_eq!(["\"Base.h\"", "<Base.h>", "<vendor/base.h>"].map(warnings), [0; 3]);
    assert_eq!(["<stdint.h>", "<llvm/MC/MCInst.h>", "\"TinyGenAsm.inc\""].map(warnings), [1; 3]);
}

#[test]
fn nearest_of_two_headers_with_one_name_counts() {
    let printer = "//- /A.h\n#include \"B.h\"\nvoid printInstruction();\n//- /B.h\n";
    let namesake = "//- /front/B.h\n#include \"Absent.h\"\n";
    let text = format!("{PRINTED}{}{namesake}", printer.replace("//- /", "//- /back/"));
    assert_eq!(Fixture::new(&text).diagnostics().len(), 1);
}

#[test]
fn fix_and_edit_of_the_cpp() {
    let mut fixture =
        Fixture::new(&format!("{PRINTED}//- /A.h\nvoid printInstruction(); void printU8();"));
    let at = fixture.diagnostics().pop().unwrap().location;
    let (_, fixes) = fixture.analysis().fixes(&at.path, at.range, Family::ALL).unwrap().remove(0);
    assert_eq!(fixes[0].title, "Change to `printU8`");
    fixture.host.set_unsaved_text(&at.path.with_file_name("B.cpp"), Some("void printU4();".into()));
    assert_eq!(fixture.render(), "");
}

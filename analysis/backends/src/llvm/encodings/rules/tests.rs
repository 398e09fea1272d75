use expect_test::{Expect, expect};

use crate::fixture;

const TARGET: &str = "include \"tiny-encoded.td\"";

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{TARGET}{text}"));
}

#[track_caller]
fn check_22(text: &str) {
    check(&format!(" class RegClassByHwMode;{text}"));
}

#[track_caller]
fn check_messages(text: &str, expect: Expect) {
    fixture::check_messages(&format!("{TARGET}{text}"), expect);
}

#[test]
fn missing_encoding() {
    check(
        r#"
def A : Inst16<1>;
def B : Inst<(outs), (ins)> { let isCodeGenOnly = true; }
     // ^^^^ missing-encoding
def C : Inst<(outs), (ins)> { let isPseudo = true; }
"#,
    );
}

#[test]
fn mixed_bits_and_dags() {
    check(
        r#"
def A : Inst16<1>;
def B : Inst16<2>;
def C : Inst<(outs), (ins)> { dag Inst = (ascend 0b1); }
                                      // ^^^^^^^^^^^^ missing-encoding
"#,
    );
}

#[test]
fn field_without_operand() {
    check(
        r#"
def A : Inst16<1> { bit x; let Inst{8} = x; }
                     // ^ field-without-operand
def B : Inst16<2> { field bit x; let Inst{8} = x; }
def C : Inst16<3, (outs), (ins GPR:$unplaced)> { bits<4> spare; }
def D : FormatRR<4, (outs GPR:$rd), (ins)> { let rs = 0; }
def E : Inst16<5> { bit x; let Inst{8} = x; let isPseudo = true; }
"#,
    );
}

#[test]
fn disabled_operand_encoded() {
    check(
        r#"
def A : FormatRR<1, (outs), (ins (mem $rd, $rs):$m)> { let DisableEncoding = "$m.offset"; }
                                                                           // ^^^^^^^^^ disabled-operand-encoded
"#,
    );
}

#[test]
fn decoders_of_complex_operands() {
    check(
        r#"
def whole : Address { let DecoderMethod = "decode"; }
def A : Inst16<1, (outs), (ins mem:$m)>;
                            // ^^^ missing-operand-decoder
def B : Inst16<2, (outs), (ins whole:$m)>;
def C : Inst16<3, (outs), (ins mem:$m)> { let DecoderMethod = "decodeC"; }
def D : Inst16<4, (outs), (ins (whole $a, $b):$m)>;
                            // ^^^^^^^^^^^^^^ decoder-with-named-parts
def E : Inst16<5, (outs), (ins mem:$m)> { let isAsmParserOnly = true; }
"#,
    );
}

#[test]
fn missing_decoder_is_reported_once() {
    check(
        r#"
def pair : Address;
 // ^^^^ missing-operand-decoder
def A : Inst16<1, (outs), (ins pair:$m)>;
def B : Inst16<2, (outs), (ins pair:$m)>;
def C : Inst16<3, (outs), (ins pair:$m)>;
def D : Inst16<4, (outs), (ins pair:$m)>;
"#,
    );
}

#[test]
fn operand_without_field_in_llvm_22() {
    check_22(
        r#"
def A : Inst16<1, (outs), (ins GPR:$x)>;
                                // ^^ operand-without-field
def B : Inst16<2, (outs), (ins GPR:$x)> { bits<4> x; }
                                // ^^ operand-without-field
def C : Inst16<3, (outs), (ins GPR:$x)> { bits<4> x = 1; }
def D : Inst16<4, (outs), (ins GPR:$x)> { bits<0> x; }
def E : Inst16<5, (outs), (ins i8imm:$x)> { bits<0> x; }
                                  // ^^ missing-operand-decoder
"#,
    );
}

#[test]
fn ignore_non_decodable_operands() {
    check_22(
        r#"
def A : Inst16<1, (outs), (ins GPR:$x)>;
// RUN: -gen-disassembler -ignore-non-decodable-operands
"#,
    );
}

#[test]
fn sizes_in_llvm_21() {
    check(
        r#"
def A : Inst16<1> { let Size = 4; }
                            // ^ encoding-size
def B : Inst<(outs), (ins)> { bits<16> Inst = 2; let Size = 4; }
def C : Inst16<3> { let Size = 1; let Inst{15} = 1; let SoftFail{14} = 1; }
"#,
    );
}

#[test]
fn sizes_and_soft_fail_in_llvm_22() {
    check_22(
        r#"
def A : Inst<(outs), (ins)> { bits<16> Inst = 2; let Size = 4; }
                                                         // ^ encoding-size
def B : Inst16<3> { let Size = 1; let Inst{15} = 1; }
                            // ^ encoding-size
def C : Inst16<4> { let Size = 1; let Inst{15} = 0; }
def D : Inst16<5> { let SoftFail{14} = 1; }
                                    // ^ invalid-soft-fail
"#,
    );
}

#[test]
fn conflicts_stay_within_a_table() {
    check(
        r#"
def A : Inst16<1>;
def B : Inst16<1> { let DecoderNamespace = "Other"; }
def C : Inst16<1> { let Size = 1; }
def D : Inst16<1> { let isCodeGenOnly = true; }
def E : Inst16<1> { let Inst{15...8} = 0; }
def F : Inst16<1> { let Inst{8} = 1; let SoftFail{8} = 1; }
 // ^ decoding-conflict
"#,
    );
}

#[test]
fn conflict_passes_in_llvm_19() {
    check(" def SDNPWantRoot; def A : Inst16<1>; def B : Inst16<1>;");
}

#[test]
fn each_mode_has_its_own_table() {
    check(
        r#"
def Narrow : HwMode<"+narrow">;
def Wide : HwMode<"+wide">;
class Code<bits<16> word> : InstructionEncoding { bits<16> Inst = word; let Size = 2; }
class ByMode<int narrow, int wide> : Inst<(outs), (ins)> {
  let EncodingInfos = EncodingByHwMode<[Narrow, Wide], [Code<narrow>, Code<wide>]>;
}
def A : ByMode<1, 2>;
def B : ByMode<2, 3>;
def C : Inst16<3> { let Inst{15...8} = 0; }
 // ^ decoding-conflict
"#,
    );
}

#[test]
fn conflict_with_additional_encoding() {
    check(
        r#"
def A : Inst16<1> { let Inst{15...8} = 0; }
def B : Inst16<2>;
def Alt : AdditionalEncoding<B> { bits<16> Inst = 1; let Size = 2; }
 // ^^^ decoding-conflict
"#,
    );
}

#[test]
fn malformed_segments() {
    check(
        r#"
def A : VariableInst<(ins), (descend 0b1, (ascend 3))>;
                                               // ^ malformed-segment
def B : VariableInst<(ins GPR:$r), (descend (operand "$r", 0))>;
                                                        // ^ malformed-segment
def C : VariableInst<(ins GPR:$r), (descend (slice "$r", 3))>;
                                         // ^^^^^^^^^^^^^^^ malformed-segment
def D : VariableInst<(ins GPR:$r), (operand "$r", 4, (encoder))>;
                                                  // ^^^^^^^^^ malformed-segment
def E : VariableInst<(ins GPR:$r), (operand "$s", 4)>;
                                         // ^^^^ unknown-operand
def F : VariableInst<(ins mem:$m), (slice "$m.index", 3, 0)>;
                                       // ^^^^^^^^^^ invalid-part-reference
def G : VariableInst<(ins mem:$m), (ascend 0b01, (slice "$m.base", 0, 3), (operand "$m", 2))>;
def H : VariableInst<(ins GPR:$r), (ascend 0b11, (operand "$r", 0x7fffffffffff))>;
                                // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ encoding-limit
"#,
    );
}

#[test]
fn prefix_conflict_in_llvm_22() {
    check_22(
        r#"
def A : VariableInst<(ins), (ascend 0b11)>;
def B : VariableInst<(ins), (ascend 0b11, 0b00)>;
 // ^ decoding-conflict
"#,
    );
}

#[test]
fn conflict_message() {
    check_messages(
        r#"
def Z : Inst16<1> { let Inst{11...8} = 0; }
def A : Inst16<1> { let Inst{15...12} = 3; }
"#,
        expect![[r#"
            main.td:3:5 `A` decoding-conflict: the disassembler cannot tell `A` from `Z`: no field that it reads divides `0011.... 00000001` from `....0000 00000001`; change a fixed bit, or use another `DecoderNamespace`
              main.td:2:5 `Z` `Z` is `....0000 00000001`
        "#]],
    );
}

#[test]
fn many_conflicts_are_one_error() {
    check_messages(
        r#"
class Unary<bits<8> function> : Inst16<1>;
def HALT : Inst16<2>;
foreach i = 0...4 in def OP#i : Unary<i>;
"#,
        expect![[r#"
            main.td:4:26 `OP#i` decoding-conflict: the disassembler cannot tell `OP4` from `OP0`: both have the fixed bits `........ 00000001`; change a fixed bit, or use another `DecoderNamespace` (4 conflicts in all, each with an instruction of the class `Unary`)
              main.td:4:26 `OP#i` `OP0` is `........ 00000001`
              main.td:4:26 `OP#i` `OP3` conflicts with `OP0`
              main.td:4:26 `OP#i` `OP2` conflicts with `OP0`
              main.td:4:26 `OP#i` `OP1` conflicts with `OP0`
        "#]],
    );
}

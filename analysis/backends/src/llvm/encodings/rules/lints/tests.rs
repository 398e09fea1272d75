use std::collections::BTreeSet;

use expect_test::expect;

use crate::fixture;

const TARGET: &str = r#"include "tiny-encoded.td"
// RUN: -gen-emitter
// RUN: -gen-asm-writer
class Op<dag outputs, dag inputs, string text> : FormatRR<1, outputs, inputs> { let AsmString = text; }
def MOV : Op<(outs GPR:$rd), (ins GPR:$rs), "mov $rd, $rs">;
def Zero : RegisterClass<"Tiny", [i32], 32, (add R0)>;"#;

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{TARGET}{text}"));
}

#[test]
fn operand_not_encoded() {
    check(
        r#"
def A : Op<(outs GPR:$rd), (ins GPR:$rs, GPR:$rt), "a $rd, $rs, $rt">;
                                          // ^^^ operand-not-encoded
"#,
    );
}

#[test]
fn operands_that_need_no_bits() {
    check(
        r#"
def comment : Operand<i32>;
def A : Op<(outs GPR:$rd), (ins GPR:$rs, GPR:$old), "a $rd, $rs, $old"> { let Constraints = "$old = $rd"; }
def B : Op<(outs GPR:$rd), (ins GPR:$rs, Zero:$zero), "b $rd, $rs, $zero">;
def C : Op<(outs GPR:$rd), (ins GPR:$rs, comment:$why), "c $rd, $rs, $why">;
def Fixed : Op<(outs GPR:$rd), (ins GPR:$rs), "fixed $rd, $rs"> { let rs = 0; }
def Flag : Op<(outs GPR:$rd), (ins GPR:$rs), "flag $rd, $rs"> { let rs{0} = 1; let Inst{15...13} = 0; }
def Twice : Op<(outs GPR:$rd), (ins i8imm:$rs, i8imm:$again), "twice $rd, $rs, $again">;
def Long : Op<(outs GPR:$rd), (ins GPR:$rs, GPR:$rt), "long $rd, $rs, $rt"> { let Size = 4; }
def D : Op<(outs GPR:$rd), (ins GPR:$rs, GPR:$hidden), "d $rd, $rs">;
def E : Op<(outs GPR:$rd), (ins GPR:$rs, GPR:$rt), "e $rd, $rs, $rt"> { let PostEncoderMethod = "fix"; }
def F : Op<(outs GPR:$rd), (ins GPR:$rs, GPR:$rt), "f $rd, $rs, $rt"> { let isCodeGenOnly = true; }
"#,
    );
}

/// The codes that are reported, each once.
fn codes(text: &str) -> BTreeSet<&'static str> {
    fixture::diagnostics(&format!("{TARGET}\n{text}")).iter().map(|it| it.code.name()).collect()
}

#[test]
fn what_many_instructions_leave_to_cpp_is_a_convention() {
    check(
        r#"
foreach i = 0...32 in {
  def A#i : Op<(outs GPR:$rd), (ins GPR:$rs, GPR:$extra), "a $rd, $rs, $extra">;
  def B#i : Op<(outs GPR:$rd), (ins GPR:$rs), "b $rd"> { let AsmMatchConverter = "convert"; }
}
def C : Op<(outs GPR:$rd), (ins GPR:$rs), "c $rd">;
"#,
    );
}

#[test]
fn a_mistake_in_a_much_used_class_is_no_convention() {
    for (class, code) in [
        (r#""a $rd, $rs"> { let Inst{15...12} = 0; }"#, "operand-not-encoded"),
        (r#""a $rd">;"#, "operand-not-printed"),
    ] {
        let class = format!("class Used : Op<(outs GPR:$rd), (ins GPR:$rs), {class}");
        assert_eq!(
            codes(&format!("{class}\nforeach i = 0...99 in def A#i : Used;")),
            [code].into()
        );
    }
}

#[test]
fn an_error_does_not_make_a_convention_rare() {
    let text = r#"
class Extra : Op<(outs GPR:$rd), (ins GPR:$rs, GPR:$extra), "a $rd, $rs, $extra">;
def A : Extra;
foreach i = 0...32 in def B#i : Extra { let Size = absent; }
"#;
    assert!(!codes(text).contains("operand-not-encoded"));
}

#[test]
fn many_narrow_classes_are_taken_to_be_renumbered() {
    let renumbered = r#"
foreach i = [0, 16] in def X#i : Register<"x" # i> { let HWEncoding = i; }
class Far : RegisterClass<"Tiny", [i32], 32, (add X0, X16)>;
foreach i = 0...3 in {
  def Far#i : Far;
  def A#i : Op<(outs GPR:$rd), (ins !cast<Far>("Far" # i):$rs), "a $rd, $rs">;
}
"#;
    assert!(codes(renumbered).is_empty());
    assert_eq!(codes(&renumbered.replace("0...3", "0...2")), ["narrow-register-field"].into());
}

#[test]
fn an_error_speaks_alone() {
    for (text, code) in [
        (r#"def A : Op<(outs GPR:$rd), (ins GPR:$rt), "a $rd, $rt">;"#, "field-without-operand"),
        (r#"def A : Op<(outs GPR:$rd), (ins GPR:$rs), "a $rd, $rt">;"#, "unknown-operand"),
        (
            r#"// RELEASE: 22
// RUN: -gen-disassembler
def A : Op<(outs GPR:$rd), (ins GPR:$rs, GPR:$rt), "a $rd, $rs, $rt"> { let Inst{1} = 1; }"#,
            "operand-without-field",
        ),
    ] {
        let found = fixture::diagnostics(&format!("{TARGET}\n{text}"));
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.code.name())), [code]);
    }
}

#[test]
fn narrow_register_field() {
    fixture::check_messages(
        &format!(
            r#"{TARGET}
foreach i = [0, 1, 16] in def X#i : Register<"x" # i> {{ let HWEncoding = i; }}
def All : RegisterClass<"Tiny", [i32], 32, (add X0, X1, X16)>;
def Spread : RegisterClass<"Tiny", [i32], 32, (add X1, X16)>;
def A : Op<(outs Spread:$rd), (ins All:$rs), "a $rd, $rs">;
"#
        ),
        expect![[r#"
            main.td:10:36 `All` narrow-register-field: the bits that `A` takes from `$rs` are equal for `X0` and `X16`; use a smaller class than `All`, or place more bits in `Inst`
              prelude `rs` its field is declared here
        "#]],
    );
}

#[test]
fn operand_not_printed() {
    check(
        r#"
def A : Op<(outs GPR:$rd), (ins GPR:$rs), "a $rd, rs">;
                                               // ^^ operand-not-printed
def B : Op<(outs GPR:$rd), (ins GPR:$rs), "b $rd">;
                                       // ^^^^^^^ operand-not-printed
def C : Op<(outs GPR:$rd), (ins GPR:$rs), "c {$rd|$rs}">;
def Converted : Op<(outs GPR:$rd), (ins GPR:$rs), "f $rd"> { let AsmMatchConverter = "convert"; }
def D : Op<(outs GPR:$rd), (ins Zero:$rs), "d $rd, r0">;
def E : Op<(outs GPR:$rd), (ins (mem $rs, $offset):$address), "e $rd, $address">;
"#,
    );
}

#[test]
fn bits_left_out_are_opt_in() {
    let text = r#"
def A : Inst16<2, (outs), (ins i8imm:$value)> {
  let AsmString = "a $value";
  bits<8> value;
  let Inst{12...8} = value{5...1};
}
"#;
    check(text);
    let enabled = "\n// ENABLE: operand-bits-left-out\n// ENABLE: unset-encoding-bits";
    fixture::check_messages(
        &format!("{TARGET}{enabled}{text}"),
        expect![[r#"
        main.td:9:5 `A` unset-encoding-bits: `A` leaves `Inst{15...13}` unset, so those bits are emitted as 0 and ignored in decoding
        main.td:11:11 `value` operand-bits-left-out: the `Inst` of `A` leaves out `value{7...6, 0}`, so values that differ only there give one encoding
    "#]],
    );
}

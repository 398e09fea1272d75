use crate::fixture;

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("include \"tiny-x86.td\"{text}"));
}

#[test]
fn operand_form_mismatch() {
    check(
        r#"
def A : X86Inst<1, MRMSrcMem, (outs GR32:$a), (ins GR32:$b)>;
                                                // ^^^^ operand-form-mismatch
def B : X86Inst<2, MRMSrcReg, (outs GR32:$a), (ins GR32:$b)> { let hasVEX_4V = 1; }
                                           // ^^^^^^^^^^^^^ operand-form-mismatch
def C : X86Inst<3, MRMSrcReg, (outs GR32:$a), (ins GR32:$b, GR32:$c)>;
                                                         // ^^^^ operand-form-mismatch
let Constraints = "$a = $b" in
def D : X86Inst<4, MRMSrcReg, (outs GR32:$a), (ins GR32:$b, GR32:$c, i8imm:$d)>;
"#,
    );
}

#[test]
fn unlisted_type_is_an_error_only_in_a_known_release() {
    let text = r#"
def GR32_A : RegisterClass<"X86", [i32], 32, (add EAX)>;
def DEBUG_REG : RegisterClass<"X86", [i32], 32, (add EAX)>;
def A : X86Inst<1, MRMSrcReg, (outs DEBUG_REG:$a), (ins GR32:$b)>;
def B : X86Inst<2, MRMSrcReg, (outs GR32:$a), (ins DEBUG_REG:$b)>;
                                                // ^^^^^^^^^ operand-form-mismatch
def C : X86Inst<3, MRMSrcReg, (outs GR32_A:$a), (ins GR32:$b)>;
                                 // ^^^^^^ operand-form-mismatch
"#;
    check(&format!("\n// RELEASE: 21{text}"));
    let unmarked = Vec::from_iter(text.lines().filter(|it| !it.contains('^'))).join("\n");
    for release in ["", "\n// RELEASE: 21git"] {
        check(&format!("{release}{unmarked}"));
    }
}

#[test]
fn conflicts_by_mod_rm() {
    check(
        r#"
def A : X86Inst<1, MRM0r, (outs GR32:$a)>;
def B : X86Inst<1, MRM0m, (outs), (ins i32mem:$a)>;
def C : X86Inst<1, MRM_C1>;
 // ^ decoding-conflict
"#,
    );
}

#[test]
fn conflicts_by_prefix() {
    check(
        r#"
def A : X86Inst<1, RawFrm>;
def B : X86Inst<1, RawFrm>, Requires<[In64BitMode]>;
def C : X86Inst<1, RawFrm> { let hasREX_W = true; }
def D : X86Inst<1, RawFrm> { let OpPrefixBits = 2; }
def E : X86Inst<1, RawFrm>, Requires<[Not64BitMode]>;
 // ^ decoding-conflict
"#,
    );
}

#[test]
fn register_in_opcode_spans_eight() {
    check(
        r#"
def A : X86Inst<0x17, RawFrm>;
def B : X86Inst<0x18, RawFrm>;
def C : X86Inst<0x10, AddRegFrm, (outs GR32:$a)>;
 // ^ decoding-conflict
"#,
    );
}

#[test]
fn two_vector_lengths() {
    check(
        r#"
let OpEncBits = 3, OpPrefixBits = 4, hasVEX_L = true in
def A : X86Inst<1, RawFrm> { let hasEVEX_L2 = true; }
                                           // ^^^^ invalid-vector-prefix
"#,
    );
}

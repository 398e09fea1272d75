use expect_test::expect;

use super::{check, check_types};

#[test]
fn own_pattern_of_instruction() {
    check_types(
        r#"
def negate : SDNodeXForm<imm, [{ return negated(N); }]>;
def negative : Operand<i32>, ImmLeaf<i32, [{ return Imm < 0; }], negate>;
def SUBI : Inst<(outs GPR:$rd), (ins GPR:$a, negative:$c), "",
                [(set GPR:$rd, (add GPR:$a, negative:$c))]>;
"#,
        expect![[r#"
            Src: (add:i32 GPR:i32:$a, (imm:i32):$c)
            Dst: (SUBI:i32 GPR:i32:$a, (negate:i32 (imm:i32):$c))
        "#]],
    );
}

#[test]
fn alternatives_multiply() {
    check_types(
        r#"
def sum : PatFrags<(ops node:$x, node:$y), [(add node:$x, node:$y), (or node:$x, node:$y)]>;
def : Pat<(sum (sum GPR:$a, 1), GPR:$b), (ADD $a, $b)>;
"#,
        expect![[r#"
            Src: (add:i32 (add:i32 GPR:i32:$a, 1:i32), GPR:i32:$b)
            Dst: (ADD:i32 ?:i32:$a, ?:i32:$b)
            Src: (add:i32 (or:i32 GPR:i32:$a, 1:i32), GPR:i32:$b)
            Dst: (ADD:i32 ?:i32:$a, ?:i32:$b)
            Src: (or:i32 (add:i32 GPR:i32:$a, 1:i32), GPR:i32:$b)
            Dst: (ADD:i32 ?:i32:$a, ?:i32:$b)
            Src: (or:i32 (or:i32 GPR:i32:$a, 1:i32), GPR:i32:$b)
            Dst: (ADD:i32 ?:i32:$a, ?:i32:$b)
        "#]],
    );
}

#[test]
fn types_by_mode() {
    check_types(
        r#"
def Wide : HwMode<"+wide">;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def XR : RegisterClass<"Tiny", [XLen], 32, (add R0, R1)>;
def : Pat<(abs XR:$a), (ANY $a)>;
def : Pat<(sext_inreg XR:$a, i32), (ANY $a)>;
"#,
        expect![[r#"
            Src: (abs:i64 XR:i64:$a)
            Dst: (ANY:i64 ?:i64:$a)
            Src: (abs:i32 XR:i32:$a)
            Dst: (ANY:i32 ?:i32:$a)
            Src: (sext_inreg:i64 XR:i64:$a, i32:Other)
            Dst: (ANY:i64 ?:i64:$a)
        "#]],
    );
}

#[test]
fn pointer_meets_integer_types() {
    check_types(
        r#"
def Both : RegisterClass<"Tiny", [i32, i64], 64, (add R0)>;
def : Pat<(f32 (load GPR:$p)), (ANY $p)>;
def : Pat<(f32 (load Both:$p)), (ANY $p)>;
"#,
        expect![[r#"
            Src: (ld:f32 GPR:i32:$p)
            Dst: (ANY:f32 ?:i32:$p)
            Src: (ld:f32 Both:iPTR:$p)
            Dst: (ANY:f32 ?:iPTR:$p)
        "#]],
    );
}

#[test]
fn type_between_instructions() {
    check_types(
        r#"
def : Pat<(v4f32 (fneg VR:$a)), (VADD (VADD $a, $a), $a)>;
"#,
        expect![[r#"
            Src: (fneg:v4f32 VR:v4f32:$a)
            Dst: (VADD:v4f32 (VADD:v8i16 ?:v4f32:$a, ?:v4f32:$a), ?:v4f32:$a)
        "#]],
    );
}

#[test]
fn trivial_bitconvert_is_dropped() {
    check_types(
        r#"
foreach type = [v4i32, v4f32] in
  def : Pat<(abs (v4i32 (bitconvert (type VR:$a)))), (VADD $a, $a)>;
"#,
        expect![[r#"
            Src: (abs:v4i32 (bitconvert:v4i32 VR:v4f32:$a))
            Dst: (VADD:v4i32 ?:v4f32:$a, ?:v4f32:$a)
            Src: (abs:v4i32 VR:v4i32:$a)
            Dst: (VADD:v4i32 ?:v4i32:$a, ?:v4i32:$a)
        "#]],
    );
}

#[test]
fn register_result_changes_type() {
    check_types(
        r#"
def : Pat<(v4i32 (bitconvert (v4f32 VR:$a))), (v4i32 VR:$a)>;
"#,
        expect![[r#"
            Src: (bitconvert:v4i32 VR:v4f32:$a)
            Dst: VR:v4i32:$a
        "#]],
    );
}

#[test]
fn overloaded_intrinsic() {
    check_types(
        r#"
def int_lanes : Intrinsic<[llvm_anyvector_ty], [LLVMMatchType<0>, llvm_i32_ty], [IntrNoMem]>;
def : Pat<(v4i32 (int_lanes (v8i16 VR:$a), 1)), (ANY $a)>;
"#,
        expect![[r#"
            Src: (intrinsic_wo_chain:v4i32 1:iPTR, VR:v8i16:$a, 1:i32)
            Dst: (ANY:v4i32 ?:v8i16:$a)
        "#]],
    );
}

#[test]
fn implicit_def_as_result() {
    check_types(
        r#"
def compare : SDNode<"COMPARE", SDTypeProfile<1, 1, []>>;
let Defs = [FLAGS] in def TEST : Inst<(outs), (ins FPR:$a)>;
def : Pat<(compare FPR:$a), (TEST $a)>;
"#,
        expect![[r#"
            Src: (compare:i32 FPR:f32:$a)
            Dst: (TEST:i32 ?:f32:$a)
        "#]],
    );
}

#[test]
fn repeated_pattern_is_dumped_once() {
    check_types(
        r#"
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(sub i32:$x, i32:$y), (ADD GPR:$x, GPR:$y)>;
def : Pat<(sub GPR:$a, GPR:$b), (ADD $b, $a)>;
       // ^^^^^^^^^^^^^^^^^^^^ shadowed-pattern
"#,
        expect![[r#"
            Src: (sub:i32 GPR:i32:$a, GPR:i32:$b)
            Dst: (ADD:i32 ?:i32:$a, ?:i32:$b)
            Src: (sub:i32 GPR:i32:$a, GPR:i32:$b)
            Dst: (ADD:i32 ?:i32:$b, ?:i32:$a)
        "#]],
    );
}

#[test]
fn each_kind_of_constraint() {
    check(
        r#"
class Unary<SDTypeConstraint rule> : SDNode<"UNARY", SDTypeProfile<1, 1, [rule]>>;
def exact : Unary<SDTCisVT<1, f32>>;
def pointer : Unary<SDTCisPtrTy<1>>;
def vector : Unary<SDTCisVec<1>>;
def halves : Unary<SDTCVecEltisVT<1, i16>>;
def same_size : Unary<SDTCisSameSizeAs<0, 1>>;
def : Pat<(i32 (exact GPR:$a)), (ANY $a)>;
                   // ^^^^^^ type-conflict
def : Pat<(i32 (pointer FPR:$a)), (ANY $a)>;
                     // ^^^^^^ type-conflict
def : Pat<(i32 (vector GPR:$a)), (ANY $a)>;
                    // ^^^^^^ type-conflict
def : Pat<(i32 (halves (v4i32 VR:$a))), (ANY $a)>;
                     // ^^^^^ type-conflict
def : Pat<(i32 (same_size (v4i32 VR:$a))), (ANY $a)>;
        // ^^^ type-conflict
def : Pat<(v4f32 (sint_to_fp (v8i16 VR:$a))), (VADD $a, $a)>;
                           // ^^^^^ type-conflict
def : Pat<(f32 (extractelt (v4i32 VR:$a), 0)), (ANY $a)>;
                         // ^^^^^ type-conflict
def : Pat<(v2f64 (extract_subvector v4i32:$a, 0)), (ANY $a)>;
        // ^^^^^ type-conflict
def : Pat<(sext_inreg GPR:$a, i32), (ANY $a)>;
                           // ^^^ type-conflict
def : Pat<(nxv4f32 (sint_to_fp (v4i32 VR:$a))), (ANY $a)>;
        // ^^^^^^^ type-conflict
"#,
    );
}

#[test]
fn constant_ranges() {
    check(
        r#"
def : Pat<(shl GPR:$a, (i8 255)), (ADDI $a, -2147483648)>;
def : Pat<(srl GPR:$a, (i8 256)), (ANY $a)>;
                        // ^^^ constant-out-of-range
def : Pat<(sra GPR:$a, (i8 -129)), (ANY $a)>;
                        // ^^^^ constant-out-of-range
"#,
    );
}

#[test]
fn conflict_counts_only_in_used_fragment() {
    check(
        r#"
def unused : PatFrag<(ops node:$x), (fadd node:$x, (i32 imm))>;
def used : PatFrag<(ops node:$x), (fadd node:$x, (i32 imm))>;
                                // ^^^^ type-conflict
def : Pat<(used FPR:$a), (ANY $a)>;
def : Pat<(fneg (used FPR:$a)), (ANY $a)>;
"#,
    );
}

#[test]
fn ambiguous_default_operand() {
    check(
        r#"
def rounding : OperandWithDefaultOps<i32, (ops 7)>;
                                            // ^ ambiguous-type
def GPR64 : RegisterClass<"Tiny", [i64], 64, (add R0)>;
"#,
    );
}

#[test]
fn wrong_multiclass_argument() {
    check(
        r#"
multiclass Binary<SDNode operator, RegisterClass RC> {
  def rr : Inst<(outs RC:$rd), (ins RC:$a, RC:$b), "",
                [(set RC:$rd, (operator RC:$a, RC:$b))]>;
}
defm SUB : Binary<sub, GPR>;
defm FSUB : Binary<fsub, FPR>;
defm FMUL : Binary<mul, FPR>;
                // ^^^ type-conflict
"#,
    );
}

#[test]
fn too_many_value_types() {
    super::check_messages(
        "\nforeach i = 100...599 in def t#i : VTInt<8, i>;\n",
        expect![[r#"
        prelude `Tiny` value-type-limit: `Tiny` has 531 value types, which is past tablegen-analyzer's limit of 512, so its patterns and fragments are not checked
    "#]],
    );
}

#[test]
fn matcher_needs_a_legal_integer_for_a_resized_pointer() {
    let codes = |text: &str| {
        let found = crate::fixture::diagnostics(&super::with_base(&format!("\n{text}\n")));
        Vec::from_iter(found.iter().map(|it| it.code.name()))
    };
    let pattern = "def : Pat<(i32 (trunc iPTR:$a)), (ANY $a)>;";
    assert_eq!(codes(pattern), ["illegal-type"]);
    let wide = r#"def Wide : RegisterClass<"Tiny", [i64], 64, (add R0)>;"#;
    assert_eq!(codes(&format!("{wide}{pattern}")), [""; 0]);
    assert_eq!(codes(&format!("// RUN: -gen-instr-info\n{pattern}")), [""; 0]);

    // The matcher knows the type of this node without a test.
    let address = r#"def address : SDNode<"Address", SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>>;
        def : Pat<(i32 (trunc (address):$a)), (ANY $a)>;"#;
    assert_eq!(codes(address), [""; 0]);
}

use expect_test::{Expect, expect};

use crate::fixture;

const BASE: &str = r#"//- /base.td
include "tiny-gisel.td"
def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
def Pairs : RegisterTuples<[lo, hi], [(add R0, R2), (add R1, R3)]>;
def PAIR : RegisterClass<"Tiny", [i64], 64, (add Pairs)>;
def LOAD : Inst<(outs GPR:$rd), (ins mem:$address)>;
def address : ComplexPattern<iPTR, 2, "selectAddress">;
def negated : SDNodeXForm<imm, [{ return negate(N); }]>;
"#;

fn with_base(text: &str) -> String {
    format!("// RUN: -gen-global-isel\n// ENABLE: skipped-pattern\ninclude \"base.td\"{text}{BASE}")
}

#[track_caller]
fn check(text: &str) {
    fixture::check(&with_base(text));
}

#[track_caller]
fn check_messages(text: &str, expect: Expect) {
    let diagnostics = fixture::diagnostics(&with_base(text));
    expect.assert_eq(&diagnostics.iter().map(|it| format!("{}\n", it.message)).collect::<String>());
}

#[test]
fn each_missing_equivalent_is_marked_where_it_is_needed() {
    check(
        r#"
def : Pat<(add GPR:$x, (sub GPR:$y, GPR:$z)), (ADD GPR:$x, (ADD GPR:$y, GPR:$z))>;
                     // ^^^ skipped-pattern
def : Pat<(i32 (load address:$a)), (LOAD address:$a)>;
                  // ^^^^^^^^^^ skipped-pattern
def : Pat<(i32 imm:$x), (LI (negated imm:$x))>;
                          // ^^^^^^^ skipped-pattern
"#,
    );
}

#[test]
fn equivalents_let_patterns_through() {
    check(
        r#"
def : GINodeEquiv<G_SUB, sub>;
def : GIComplexOperandMatcher<s32, "selectAddress">, GIComplexPatternEquiv<address>;
def : GICustomOperandRenderer<"renderNegated">, GISDNodeXFormEquiv<negated>;
def : Pat<(i32 (load address:$a)), (LOAD address:$a)>;
def : Pat<(sub GPR:$x, simm12:$y), (ADDI GPR:$x, (negated imm:$y))>;
def : Pat<(i32 (trunc PAIR:$x)), (EXTRACT_SUBREG PAIR:$x, lo)>;
def : Pat<(abs GPR:$x), (ADDI GPR:$x, 0)> { let GISelShouldIgnore = 1; }
def : Pat<(i64 0), (INSERT_SUBREG (i64 (IMPLICIT_DEF)), (LI 0), lo)>;
"#,
    );
}

#[test]
fn obstacles_say_what_to_do() {
    check_messages(
        r#"
def acme : SDNode<"TinyISD::ACME", SDTIntUnaryOp>;
def odd : PatLeaf<(i32 imm), [{ return isOdd(N); }]>;
def lone_add : PatFrag<(ops node:$x, node:$y), (add node:$x, node:$y), [{ return isLone(N); }]>;
def clean : PatLeaf<(i32 GPR:$r), [{ return isClean(N); }]>;
def : Pat<(acme GPR:$x), (ADDI GPR:$x, 0)>;
def : Pat<(not GPR:$x), (ADDI GPR:$x, 0)>;
def : Pat<(i32 odd:$x), (LI imm:$x)>;
def : Pat<(lone_add GPR:$x, GPR:$y), (ADD GPR:$x, GPR:$y)>;
def : Pat<(shl clean:$x, (i32 1)), (ADD GPR:$x, GPR:$x)>;
def : Pat<(shl GPR:$x, (iPTR 1)), (ADD GPR:$x, GPR:$x)>;
def : Pat<(i32 imm:$x), (LI i32imm:$x)>;
def : Pat<(i32 (load GPR:$a)), (LOAD GPR:$a, 0)>;
def : Pat<(i32 (trunc i64:$x)), (EXTRACT_SUBREG i64:$x, lo)>;
def : Pat<(shl GPR:$x, (i32 0)), (EXTRACT_SUBREG GPR:$x, lo)>;
"#,
        expect![[r#"
            GlobalISel skips this pattern: the node `acme` has no `GINodeEquiv`; define a `GenericInstruction` for it, emit that in C++, and add `def : GINodeEquiv<G_ACME, acme>;`
            GlobalISel skips this pattern: the node `xor`, which `not` uses, has no `GINodeEquiv`; define a `GenericInstruction` for it, emit that in C++, and add `def : GINodeEquiv<G_XOR, xor>;`
            GlobalISel skips this pattern: only SelectionDAG can test the predicate of `odd`; make it an `ImmLeaf`, which both selectors can test
            GlobalISel skips this pattern: only SelectionDAG can test the predicate of `lone_add`; give it a `GISelPredicateCode`, which tests `MI`
            GlobalISel skips this pattern: only SelectionDAG can test the predicate of `clean`; give it a `GISelLeafPredicateCode`, which tests `Reg`
            GlobalISel skips this pattern: `1` is iPTR, which has no low-level type; give it a sized type, as in `(i64 0)`
            GlobalISel skips this pattern: `i32imm:$x` cannot be an operand of the result; write `imm:$x` or `timm:$x`, as the source does
            GlobalISel skips this pattern: `LOAD` is given 2 operands, and not one for each of its inputs; pass an operand with several parts as one `ComplexPattern`
            GlobalISel skips this pattern: no register class follows from `i64:$x`; write a class in its place, as in `CLASS:$x`
            GlobalISel skips this pattern: no register of `GPR` has a `lo` that is in any class; use a class that has this index
        "#]],
    );
}

#[test]
fn node_is_mapped_as_llvm_maps_its_opcode() {
    check_messages(
        r#"
def : GINodeEquiv<G_SUB, sub> { let IfFloatingPoint = G_ADD; }
def twin : SDNode<"ISD::SUB", SDTIntBinOp>;
def G_ADDRSPACE_CAST : GenericInstruction<(outs type0:$result), (ins type1:$value)>;
def cast : SDNode<"ISD::ADDRSPACECAST", SDTIntUnaryOp>;
def : Pat<(twin GPR:$x, GPR:$y), (ADD GPR:$x, GPR:$y)>;
def : Pat<(cast GPR:$x), (ADDI GPR:$x, 0)>;
"#,
        expect![[r#"
            GlobalISel skips this pattern: the node `twin` has no `GINodeEquiv`; add `def : GINodeEquiv<G_SUB, twin> { let IfFloatingPoint = G_ADD; }`
            GlobalISel skips this pattern: the node `cast` has no `GINodeEquiv`; add `def : GINodeEquiv<G_ADDRSPACE_CAST, cast>;`
        "#]],
    );
}

#[test]
fn commuted_variant_may_be_skipped_alone() {
    let with = |second| {
        let pattern = format!(
            "\ndef odd : PatLeaf<(i32 GPR:$r), [{{ return isOdd(N); }}]>;\n\
             def plain : PatLeaf<(i32 GPR:$r)>;\n\
             def : Pat<({second} plain:$x, odd:$x), (ADD GPR:$x, GPR:$x)>;\n"
        );
        fixture::diagnostics(&with_base(&pattern)).len()
    };
    assert_eq!([with("add"), with("shl")], [1, 0]);
}

#[test]
fn index_reaches_a_run_of_parts() {
    check(
        r#"
foreach i = 0...3 in def q#i : SubRegIndex<32, !mul(i, 32)>;
let CoveringSubRegIndices = [q2, q3] in def upper : SubRegIndex<64, 64>;
let CoveringSubRegIndices = [q1, q2] in def middle : SubRegIndex<64, 32>;
def Quads : RegisterTuples<[q0, q1, q2, q3], [(add R0), (add R1), (add R2), (add R3)]>;
def QUAD : RegisterClass<"Tiny", [v4i32], 128, (add Quads)>;
def parts : SDNode<"TinyISD::PARTS", SDTypeProfile<1, 1, []>>;
def : GINodeEquiv<G_TRUNC, parts>;
def : Pat<(i64 (parts QUAD:$x)), (EXTRACT_SUBREG QUAD:$x, upper)>;
def : Pat<(i64 (parts QUAD:$x)), (EXTRACT_SUBREG QUAD:$x, middle)>;
                                                       // ^^^^^^ skipped-pattern
"#,
    );
}

#[test]
fn names_are_operands_or_instructions() {
    check_messages(
        r#"
def halved : SDNodeXForm<timm, [{ return halve(N); }]>;
def : GICustomOperandRenderer<"renderHalved">, GISDNodeXFormEquiv<halved>;
def : GICustomOperandRenderer<"renderNegated">, GISDNodeXFormEquiv<negated>;
def : Pat<(i32 imm:$x), (LI i32:$x)>;
def : Pat<(i32 imm:$x), (LI (halved imm:$x))>;
def : Pat<(i32 imm:$x), (LI (negated (i32 (negated imm:$x))))>;
def : Pat<(shl GPR:$x, (i32 timm:$y)), (ADDI GPR:$x, (negated timm:$y))>;
def : Pat<(shl GPR:$x, (i32 imm:$y)), (ADDI GPR:$x, (halved imm:$y))>;
"#,
        expect![[r#"
            for GlobalISel `$x` is an instruction, but `i32:$x` needs an operand; write `imm:$x`
            for GlobalISel `$x` is an instruction, but the renderer of `halved` needs an operand; declare `halved` for `imm`
            GlobalISel hands a transform only a value that the source names, which `(negated …)` is not; write one transform that does all the work
            for GlobalISel `$y` is an operand, but the renderer of `negated` needs an instruction; declare `negated` for `timm`
        "#]],
    );
}

#[test]
fn skip_hides_a_failure() {
    check(
        r#"
def : Pat<(sub GPR:$x, (i32 timm:$y)), (ADDI GPR:$x, imm:$y)>;
        // ^^^ skipped-pattern
def : Pat<(shl GPR:$x, (i32 timm:$y)), (ADDI GPR:$x, imm:$y)>;
                                                  // ^^^^^^ gisel-name-mismatch
"#,
    );
}

#[test]
fn failures_that_lie_in_an_equivalent() {
    check(
        r#"
def : GINodeEquiv<G_CONSTANT, abs>;
def : Pat<(abs GPR:$x), (ADDI GPR:$x, 0)>;
                           // ^^^^^^ gisel-name-mismatch
def : GINodeEquiv<G_SUB, sub> { let IfConvergent = G_ADD; }
                                                // ^^^^^ invalid-gisel-equivalent
def : Pat<(sub GPR:$x, GPR:$y), (ADD GPR:$x, GPR:$y)>;
"#,
    );
}

#[test]
fn missing_index_in_a_sequence_by_release() {
    let codes = |release| {
        let text = format!(
            "\n// RELEASE: {release}\ndef other : SubRegIndex<32>;\n\
             def : Pat<(i64 0), (REG_SEQUENCE PAIR, (LI 0), lo, (LI 0), other)>;\n"
        );
        Vec::from_iter(fixture::diagnostics(&with_base(&text)).iter().map(|it| it.code.name()))
    };
    assert_eq!([19, 21, 24].map(codes), [vec![], vec![], vec!["skipped-pattern"]]);
}

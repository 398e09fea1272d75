use expect_test::expect;

use super::{check, check_messages};
use crate::fixture;

#[test]
fn immarg_needs_a_target_constant() {
    check(
        r#"
def int_step : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem, ImmArg<2>]>;
def : Pat<(int_step GPR:$x, timm:$by), (ADDI $x, timm:$by)>;
def : Pat<(int_step simm12:$x, 1), (ADDI R0, imm:$x)>;
def : Pat<(int_step GPR:$x, imm:$by), (ADDI $x, imm:$by)>;
                         // ^^^^^^^ imm-for-immarg
def : Pat<(int_step GPR:$x, simm12:$by), (ADD $x, simm12:$by)>;
                         // ^^^^^^^^^^ imm-for-immarg
def : Pat<(int_step GPR:$x, GPR:$by), (ADD $x, $by)>;
                         // ^^^^^^^ imm-for-immarg
"#,
    );
}

#[test]
fn swapped_operands_are_one_warning() {
    check_messages(
        "\ndef : Pat<(and GPR:$x, simm12:$mask), (ADDI simm12:$mask, GPR:$x)>;\n",
        expect![[r#"
            main.td:2:45 `simm12:$mask` wrong-operand-kind: `$mask` is an immediate, but `ADDI` takes a register for `$rs1`, so the selected instruction is malformed
              base.td:3:38 `GPR` `$rs1` is declared here, with `GPR`
        "#]],
    );
}

#[test]
fn kinds_of_values() {
    check(
        r#"
def Either : ComplexPattern<i32, 1, "selectEither">;
def : Pat<(add GPR:$x, Either:$y), (ADDI $x, $y)>;
def : Pat<(sub GPR:$x, Either:$y), (ADD $x, $y)>;
def : Pat<(mul GPR:$x, imm:$y), (ADD $x, $y)>;
def : Pat<(or GPR:$x, i32:$y), (ADDI $x, $y)>;
def : Pat<(xor GPR:$x, 1), (ADD $x, 1)>;
                                 // ^ wrong-operand-kind
def : Pat<(and GPR:$x, GPR:$y), (ADDI $x, $y)>;
                                       // ^^ wrong-operand-kind
def : Pat<(sub GPR:$x, 1), (ADDI $x, (ADD $x, $x))>;
                                   // ^^^ wrong-operand-kind
"#,
    );
}

#[test]
fn shadowed_by_an_equal_source() {
    check_messages(
        r#"
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(sub GPR:$x, GPR:$y), (ADD $y, $x)>;
"#,
        expect![[r#"
            main.td:3:11 `(sub GPR:$x, GPR:$y)` shadowed-pattern: this pattern is never selected: another with the same source and the same predicates comes first; correct the source of one, or remove one
              main.td:2:11 `(sub GPR:$a, GPR:$b)` this pattern is selected instead
        "#]],
    );
}

#[test]
fn the_costlier_pattern_is_shadowed() {
    check(
        r#"
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, (ADD $b, $b))>;
       // ^^^^^^^^^^^^^^^^^^^^ shadowed-pattern
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, $b)>;
"#,
    );
}

#[test]
fn more_predicates_do_not_win() {
    check(
        r#"
// RUN: -gen-dag-isel
def HasA : Predicate<"a">;
def HasB : Predicate<"b">;
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, $b)>, Requires<[HasA]>;
def : Pat<(sub GPR:$a, GPR:$b), (ADD $b, $a)>, Requires<[HasB]>;
def : Pat<(sub GPR:$a, GPR:$b), (ADD $b, $a)>, Requires<[HasB, HasA]>;
       // ^^^^^^^^^^^^^^^^^^^^ shadowed-pattern
let AddedComplexity = 1 in
def : Pat<(mul GPR:$a, GPR:$b), (ADD $b, $a)>, Requires<[HasB]>;
def : Pat<(mul GPR:$a, GPR:$b), (ADD $a, $b)>;
"#,
    );
}

#[test]
fn harmless_repeats_are_not_shadowed() {
    check(
        r#"
// RUN: -gen-dag-isel
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(sub GPR:$x, GPR:$y), (ADD GPR:$x, GPR:$y)>;
def : Pat<(sub GPR:$a, GPR:$a), (ADD $a, R0)>;
def : Pat<(v4i32 (add VR:$a, VR:$b)), (VADD $a, $b)>;
def : Pat<(v8i16 (add VR:$a, VR:$b)), (VADD $b, $a)>;
foreach i = 0...1 in def : Pat<(and GPR:$a, 1), (ADDI $a, i)>;

def either : PatFrags<(ops node:$a, node:$b), [(or $a, $b), (xor $a, $b)]>;
def : Pat<(or GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(either GPR:$a, GPR:$b), (ADD $b, $a)>;
"#,
    );
}

#[test]
fn an_instruction_is_shadowed_only_by_its_like() {
    check(
        r#"
// RUN: -gen-dag-isel
class Unary<dag pattern> : Inst<(outs GPR:$d), (ins GPR:$a), "", [pattern]>;
def TWICE : Unary<(set GPR:$d, (add GPR:$a, GPR:$a))>;
def SQUARE : Unary<(set GPR:$d, (add GPR:$a, GPR:$a))>;
                // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ shadowed-pattern
def FLAGGED : Unary<(set GPR:$d, (add GPR:$a, GPR:$a))> { let Defs = [FLAGS]; }
class Doubling : Unary<(set GPR:$d, (add GPR:$a, GPR:$a))>;
def INHERITED : Doubling;
"#,
    );
}

#[test]
fn another_file_may_override_a_pattern() {
    fixture::check(
        r#"// RUN: -gen-dag-isel
include "general.td"
let AddedComplexity = 1 in def : Pat<(sub GPR:$a, GPR:$b), (SUB $b, $a)>;
//- /general.td
include "tiny.td"
def SUB : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$b), "", [(set GPR:$rd, (sub GPR:$a, GPR:$b))]>;
"#,
    );
}

#[test]
fn an_error_of_fast_isel_speaks_alone() {
    let found = fixture::diagnostics(&super::with_base(
        r#"
// RUN: -gen-dag-isel
// RUN: -gen-fast-isel
def SUB : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$b)>;
def : Pat<(sub GPR:$a, GPR:$b), (SUB $a, $b)>;
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, $b)>;
"#,
    ));
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.code.name())), ["duplicate-fast-pattern"]);
}

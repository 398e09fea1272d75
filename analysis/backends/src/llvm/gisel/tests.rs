use crate::fixture::check;

#[test]
fn fields_that_are_read_without_a_pattern() {
    check(
        r#"
// RUN: -gen-global-isel
// RUN: -gen-register-bank
include "tiny-gisel.td"
def : GINodeEquiv<G_SUB, ?>;
                      // ^ unset-gisel-field
def : GINodeEquiv<?, abs>;
def : GICustomOperandRenderer<?>;
                           // ^ unset-gisel-field
def unused : PatLeaf<(i32 imm)> { let GISelPredicateCode = ?; }
                                                        // ^ unset-gisel-field
def small : PatLeaf<(i32 imm)> { let ImmediateCode = "return Imm < 8;"; }
                                                  // ^^^^^^^^^^^^^^^^^ unset-gisel-field
def Nameless : RegisterBank<?, [FPR]>;
                         // ^ unset-gisel-field
"#,
    );
}

#[test]
fn nothing_applies_without_the_generator() {
    check(
        r#"
include "tiny-gisel.td"
def : GICustomOperandRenderer<?>;
def : Pat<(i32 imm:$value), (LI i32:$value)>;
"#,
    );
}

#[test]
fn only_the_first_name_of_an_inferred_class_counts() {
    check(
        r#"
include "tiny-gisel.td"
def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
def Pairs : RegisterTuples<[lo, hi], [(add R0, R2), (add R1, R3)]>;
def PAIR : RegisterClass<"Tiny", [i64], 64, (add Pairs)>;
def Low : RegisterClass<"Tiny", [i32], 32, (add R0, R1)>;
def A : RegisterBank<"pair_with_hi_in_low", [PAIR]>;
                  // ^^^^^^^^^^^^^^^^^^^^^ bank-named-like-class
def B : RegisterBank<"pair_with_lo_in_low", [PAIR]>;
def C : RegisterBank<"gpr_and_low", [PAIR]>;
def D : RegisterBank<"low", [Low]>;
                  // ^^^^^ ambiguous-bank-name
"#,
    );
}

use super::check;

#[test]
fn operator_on_wrong_side() {
    check(
        r#"
def : Pat<(ADD GPR:$a, 1), (ADDI $a, 1)>;
        // ^^^ invalid-pattern-operator
def : Pat<(abs GPR:$a), (add $a, $a)>;
                      // ^^^ invalid-pattern-operator
def : Pat<(GPR GPR:$a), (ANY $a)>;
        // ^^^ invalid-pattern-operator
"#,
    );
}

#[test]
fn invalid_leaves() {
    check(
        r#"
def : Pat<(abs GPR:$a), (ADDI $a, "1")>;
                               // ^^^ invalid-pattern-leaf
def : Pat<(abs GPR:$a), (ADDI NOP, $a)>;
                           // ^^^ invalid-pattern-leaf
def : Pat<(sub GPR:$a, i32imm:$c), (ADDI $a, $c)>;
                    // ^^^^^^^^^ invalid-pattern-leaf
def : Pat<(sub GPR:$a, node:$b), (ADD $a, $b)>;
                    // ^^^^^^^ invalid-pattern-leaf
def : Pat<(sext_inreg GPR:$a, 8), (ANY $a)>;
                           // ^ invalid-pattern-leaf
"#,
    );
}

#[test]
fn invalid_casts() {
    check(
        r#"
def : Pat<(shl GPR:$a, (i32 1, 2)), (ANY $a)>;
                     // ^^^ invalid-pattern-cast
def : Pat<(i32 (smullohi GPR:$a, GPR:$b)), (ADD $a, $b)>;
        // ^^^ invalid-pattern-cast
def : Pat<(shl GPR:$a, (i32 imm):$c), (ADDI $a, $c)>;
                              // ^^ misplaced-pattern-name
"#,
    );
}

#[test]
fn wrong_operand_counts() {
    check(
        r#"
def LW : Inst<(outs GPR:$rd), (ins mem:$address)>;
def Address : ComplexPattern<iPTR, 2, "selectAddress">;
def : Pat<(i32 (load Address:$p)), (LW Address:$p)>;
def : Pat<(i32 (load GPR:$p)), (LW $p)>;
                             // ^^ pattern-operand-count
def : Pat<(sub GPR:$a), (ANY $a)>;
        // ^^^ pattern-operand-count
def : Pat<(not GPR:$a, 1), (ANY $a)>;
        // ^^^ pattern-operand-count
"#,
    );
}

#[test]
fn only_trailing_defaults_can_be_given() {
    check(
        r#"
def mode : OperandWithDefaultOps<i32, (ops (i32 7))>;
def LAST : Inst<(outs GPR:$rd), (ins GPR:$a, mode:$m)>;
def FIRST : Inst<(outs GPR:$rd), (ins mode:$m, GPR:$a)>;
def : Pat<(abs GPR:$a), (LAST (LAST (FIRST $a)), 1)>;
def : Pat<(not GPR:$a), (FIRST 1, $a)>;
                      // ^^^^^ pattern-operand-count
"#,
    );
}

#[test]
fn void_operand() {
    check(
        r#"
def : Pat<(abs GPR:$a), (ADD $a, (NOP))>;
                               // ^^^ void-operand
"#,
    );
}

#[test]
fn invalid_reg_sequences() {
    check(
        r#"
def low : SubRegIndex<32>;
def : Pat<(v4i32 (bitconvert GPR:$a)), (REG_SEQUENCE V0, $a, low)>;
                                                  // ^^ invalid-reg-sequence
def : Pat<(v4i32 (bitconvert GPR:$a)), (REG_SEQUENCE VR, $a, low, R0)>;
                                                               // ^^ invalid-reg-sequence
"#,
    );
}

#[test]
fn result_with_alternatives() {
    check(
        r#"
def constant : PatFrags<(ops), [(imm), (timm)]>;
def : Pat<(sub GPR:$a, imm:$c), (ADDI $a, constant:$c)>;
                                       // ^^^^^^^^^^^ several-result-trees
"#,
    );
}

#[test]
fn mismatched_names() {
    check(
        r#"
def : Pat<(xor GPR:$a, GPR:$a), (ADDI R0, 0)>;
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, $a)>;
                        // ^^ unused-pattern-name
def : Pat<(abs GPR:$a), (ADD $a, GPR:$b)>;
                                  // ^^ unbound-pattern-name
def : Pat<(sub GPR:$a, i32:$a), (ANY $a)>;
                    // ^^^^^^ inconsistent-pattern-name
def : Pat<(sub GPR:$a, GPR), (ANY $a)>;
                    // ^^^ missing-pattern-name
def : Pat<(abs GPR:$a), (ADDI $a, imm)>;
                               // ^^^ missing-pattern-name
"#,
    );
}

#[test]
fn pattern_disagrees_with_operand_lists() {
    check(
        r#"
class Unary<dag form> : Inst<(outs GPR:$rd), (ins GPR:$a), "", [form]>;
def A : Unary<(set GPR:$rd, (abs i32:$a))>;
def B : Unary<(abs GPR:$a)>;
           // ^^^^^^^^^^^^ invalid-set
def C : Unary<(set GPR:$dst, (abs GPR:$a))>;
                    // ^^^^ pattern-operand-mismatch
def D : Unary<(set GPR:$rd, (abs GPR:$b))>;
                                  // ^^ pattern-operand-mismatch
def E : Unary<(set GPR:$rd, (abs CCR:$a))>;
                              // ^^^^^^ pattern-class-mismatch
def F : Unary<(set i32imm:$rd, (abs GPR:$a))>;
                // ^^^^^^^^^^ invalid-set
"#,
    );
}

#[test]
fn no_errors_in_users_of_invalid_definitions() {
    check(
        r#"
def sum : SDNode<"SUM", SDTIntBinOp, [SDNPMayLoad, ?]>;
                                                // ^ invalid-node-property
def twice : PatFrag<(ops node:$x), (add node:$x)>;
                                 // ^^^ pattern-operand-count
def again : PatFrag<(ops node:$x), (twice node:$x)>;
def ABS : Inst<(outs GPR:$rd), (ins GPR:$a), "", [(set GPR:$rd, (abs GPR:$b))]>;
                                                                      // ^^ pattern-operand-mismatch
def : Pat<(sum GPR:$a), (ANY $a)>;
def : Pat<(again FPR:$a), (ANY $a)>;
def : Pat<(fneg FPR:$a), (ABS $a)>;
"#,
    );
}

#[test]
fn null_frag_disables_pattern() {
    check(
        r#"
def : Pat<(add (null_frag GPR:$a), FPR:$b), (ADD $z)>;
"#,
    );
}

#[test]
fn constant_left_of_commutative_node() {
    check(
        r#"
def : Pat<(add 1, GPR:$a), (ADDI $a, 1)>;
            // ^ pattern-never-matches
def : Pat<(sub 1, GPR:$a), (ADDI $a, 1)>;
"#,
    );
}

#[test]
fn too_many_alternatives() {
    check(
        r#"
def f0 : PatFrags<(ops), [(i32 imm), (i32 timm)]>;
def f1 : PatLeaf<(sub (sub f0, f0), (sub f0, f0))>;
def f2 : PatLeaf<(sub (sub f1, f1), (sub (sub f1, f1), f0))>;
               // ^^^ pattern-size-limit
def f3 : PatLeaf<(sub (sub f2, f2), (sub f2, f2))>;
def : Pat<(sub GPR:$a, f3), (ANY $a)>;
"#,
    );
}

#[test]
fn global_isel_reads_patterns_but_builds_no_matcher() {
    check(
        r#"
// RUN: -gen-global-isel
def : Pat<(add GPR:$a, i32imm:$b), (ADDI $a, $b)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $a)>;
                        // ^^ unused-pattern-name
"#,
    );
}

#[test]
fn default_cannot_use_an_instruction() {
    check(
        r#"
def built : OperandWithDefaultOps<i32, (ops (ADDI R0, 0))>;
                                          // ^^^^ invalid-pattern-operator
"#,
    );
}

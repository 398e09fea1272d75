use crate::fixture;
use crate::llvm::operands::Instructions;

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("include \"tiny.td\"{text}"));
}

#[test]
fn list_operators() {
    check(
        r#"
def A : Inst<(ins GPR:$rd), (ins)>;
           // ^^^ operand-list-operator
def B : Inst<(outs), (ops GPR:$rs)>;
                   // ^^^ operand-list-operator
def pair : Operand<i32> { let MIOperandInfo = (ins GPR:$a); }
                                            // ^^^ operand-list-operator
def C : Inst<(outs), (ins pair:$p)>;
def D : Inst<(outs), (ins pair:$p)>;
"#,
    );
}

#[test]
fn unused_operand_type_is_not_checked() {
    check("def pair : Operand<i32> { let MIOperandInfo = (ins $a); let PrintMethod = ?; }");
}

#[test]
fn invalid_operand_types() {
    check(
        r#"
def A : Inst<(outs), (ins i32:$a)>;
                       // ^^^ invalid-operand-type
def B : Inst<(outs), (ins R0:$a)>;
                       // ^^ invalid-operand-type
def C : Inst<(outs), (ins $a)>;
                       // ^^ invalid-operand-type
def pair : Operand<i32> { let MIOperandInfo = (ops GPR:$a, $b); }
                                                        // ^^ invalid-operand-type
def D : Inst<(outs), (ins pair:$p)>;
def E : Inst<(outs variable_ops), (ins ptr_rc:$p, unknown:$u, variable_ops)>;
"#,
    );
}

#[test]
fn missing_and_duplicate_names() {
    check(
        r#"
def A : Inst<(outs), (ins simm12)>;
                       // ^^^^^^ unnamed-operand
def B : Inst<(outs GPR:$rd), (ins GPR:$rd)>;
                                   // ^^^ duplicate-operand-name
def C : Inst<(outs GPR:$rd), (ins (mem $rd, $off):$m)>;
                                    // ^^^ duplicate-operand-name
def D : Inst<(outs GPR:$base), (ins mem:$offset)>;
"#,
    );
}

#[test]
fn invalid_part_names() {
    check(
        r#"
def A : Inst<(outs), (ins (mem $rb):$m)>;
                       // ^^^^^^^^^ invalid-part-names
def B : Inst<(outs), (ins (mem GPR:$rb, $off):$m)>;
                            // ^^^ invalid-part-names
def C : Inst<(outs), (ins (GPR $rb):$m)>;
                       // ^^^^^^^^^ invalid-part-names
"#,
    );
}

#[test]
fn unknown_operands_in_strings() {
    check(
        r#"
def A : Inst<(outs GPR:$rd), (ins), "a $rd, $rs">;
                                         // ^^^ unknown-operand
def B : Inst<(outs GPR:$rd), (ins)> { let Constraints = "$rd = $rs.base"; }
                                                            // ^^^ unknown-operand
def C : Inst<(outs GPR:$rd), (ins)> { let DisableEncoding = "$rd, $rs"; }
                                                               // ^^^ unknown-operand
"#,
    );
}

#[test]
fn misspelt_operand_gives_one_error() {
    check(
        r#"
def INC : Inst<(outs GPR:$rd), (ins GPR:$sr), "inc $rs", [(set GPR:$rd, (add GPR:$rs, 1))]> {
  let Constraints = "$rd = $rs";
                        // ^^^ unknown-operand
}
"#,
    );
}

#[test]
fn only_printed_variants_count() {
    check(
        r#"
def A : Inst<(outs GPR:$rd), (ins), "a{l}\t{${rs}|$rd}">;
                                         // ^^^^^ unknown-operand
def B : Inst<(outs GPR:$rd), (ins), "b{l}\t{$rd|$rs}">;
"#,
    );
}

#[test]
fn part_references_in_constraints() {
    check(
        r#"
class Load<string tie> : Inst<(outs GPR:$rd), (ins mem:$m, (mem $rb, $off):$n, GPR:$r)> {
  let Constraints = tie;
}
def A : Load<"$rd = $m.base">;
def B : Load<"$rd = $rb">;
def C : Load<"$rd = $m">;
                 // ^^ invalid-part-reference
def D : Load<"$rd = $m.reg">;
                 // ^^^^^^ invalid-part-reference
def E : Load<"$rd = $rb.base">;
                 // ^^^^^^^^ invalid-part-reference
def F : Load<"$rd = $r.base">;
                 // ^^^^^^^ invalid-part-reference
"#,
    );
}

#[test]
fn part_in_asm_string() {
    check(
        r#"
def A : Inst<(outs), (ins (mem $rb, $off):$m), "a $off">;
                                               // ^^^^ invalid-part-reference
"#,
    );
}

#[test]
fn spaces_in_constraints() {
    check(
        r#"
class Op<string text> : Inst<(outs GPR:$x, GPR:$y), (ins GPR:$a)> { let Constraints = text; }
def A : Op<",@earlyclobber  $x,,  $x\t=  $a,">;
def B : Op<"$x=$a">;
         // ^^^^^ malformed-constraint
def C : Op<"$x = $a ,@earlyclobber $y">;
              // ^^^ malformed-constraint
def D : Op<"$x = $a, @earlyclobber $y">;
                 // ^^^^^^^^^^^^^^^^^ malformed-constraint
def E : Op<"@earlyclobber">;
         // ^^^^^^^^^^^^^ malformed-constraint
def F : Op<"$x = a">;
              // ^ malformed-constraint
def G : Op<"$x = $a @earlyclobber $y">;
              // ^^^^^^^^^^^^^^^^^^^ malformed-constraint
"#,
    );
}

#[test]
fn spaces_in_ties_in_llvm_18() {
    check(
        r#"
// RELEASE: 18
def A : Inst<(outs GPR:$x), (ins GPR:$a)> { let Constraints = "$x =$a"; }
def B : Inst<(outs GPR:$x), (ins GPR:$a)> { let Constraints = "$x $= $a"; }
"#,
    );
}

#[test]
fn tied_inputs_and_tied_outputs() {
    check(
        r#"
class Op<string text> : Inst<(outs GPR:$x, GPR:$y), (ins GPR:$a, GPR:$b)> { let Constraints = text; }
def A : Op<"$a = $b">;
         // ^^^^^^^ tied-inputs
def B : Op<"$x = $a, $x = $y">;
                  // ^^^^^^^ tied-outputs
"#,
    );
}

#[test]
fn conflicting_constraints() {
    check(
        r#"
class Op<string text> : Inst<(outs GPR:$x, GPR:$y), (ins GPR:$a, GPR:$b)> { let Constraints = text; }
def A : Op<"$x = $a, $y = $a">;
                       // ^^ conflicting-constraints
def B : Op<"$x = $a, $x = $b">;
                  // ^^ conflicting-constraints
def C : Op<"@earlyclobber $x,@earlyclobber $x">;
                                        // ^^ conflicting-constraints
"#,
    );
}

#[test]
fn malformed_asm_strings() {
    check(
        r#"
class Op<string asm> : Inst<(outs), (ins GPR:$a), asm>;
def A : Op<"$$ \\$ \\{${a}\\} ${:comment} ${a:hi}">;
def B : Op<"b $ + $a">;
           // ^ malformed-asm-string
def C : Op<"c ${a, $a">;
           // ^^^ malformed-asm-string
def D : Op<"d ${a.base}">;
           // ^^^^^^^^^ malformed-asm-string
def E : Op<"e ${a:}">;
           // ^^^^^ malformed-asm-string
def F : Op<"f \\#$a">;
           // ^^^ malformed-asm-string
def G : Op<"g \\">;
           // ^^ malformed-asm-string
"#,
    );
}

#[test]
fn unset_fields() {
    check(
        r#"
def A : Inst<(outs), (ins)> { let mayLoad = ?; let isBarrier = ?; }
                                                            // ^ unset-instruction-field
def B : Inst<(outs), (ins)> { let Defs = [R0, ?]; }
                                           // ^ unset-instruction-field
def ZERO : Instruction { let InOperandList = (ins); }
        // ^^^^^^^^^^^ unset-instruction-field
def odd : Operand<i32> { let PrintMethod = ?; }
                                        // ^ unset-instruction-field
def D : Inst<(outs), (ins odd:$a)>;
"#,
    );
}

#[test]
fn unset_target_flag() {
    check(
        r#"
class Op : Inst<(outs), (ins)> { bits<2> Unit; let TSFlags{1-0} = Unit; }
def A : Op { let Unit = 2; }
def B : Op;
     // ^^ unset-target-flag
"#,
    );
}

#[test]
fn first_opcode_without_namespace() {
    check(
        r#"
let Namespace = "" in {
  def A : Inst<(outs), (ins)>;
  def Z : Inst<(outs), (ins)> { let isPseudo = true; }
   // ^ missing-namespace
}
"#,
    );
}

#[test]
fn target_without_instructions() {
    fixture::check(
        r#"
include "prelude.td"
def Info : InstrInfo;
def Bare : Target { let InstructionSet = Info; }
 // ^^^^ no-instructions
def GPR : RegisterClass<"Bare", [i32], 32, (add Register<"r0">)>;
"#,
    );
}

#[test]
fn pointer_operands_in_llvm_22() {
    check(
        r#"
class TargetSpecializedStandardPseudoInstruction<Instruction standard> : Inst<(outs), (ins)> {
  Instruction Instruction = standard;
}
def CALL : Inst<(outs), (ins ptr_rc:$callee)>;
                          // ^^^^^^ unmapped-pointer-operand
def GUARD : StandardPseudoInstruction<(ins ptr_rc:$p)>;
def A : TargetSpecializedStandardPseudoInstruction<GUARD>;
def B : TargetSpecializedStandardPseudoInstruction<GUARD>;
 // ^ duplicate-pseudo-override
"#,
    );
}

#[test]
fn operand_limit() {
    check(
        r#"
def WIDE : Inst<(outs), !con((ins), !dag(ins, !listsplat(GPR, 5001), ?))>;
                           // ^^^ operand-limit
"#,
    );
}

#[test]
fn each_part_takes_a_slot() {
    let text = r#"include "tiny.td"
        def A : Inst<(outs GPR:$rd, variable_ops), (ins (mem $rb, $off):$m, GPR:$r)> {
          let Constraints = "$m.offset = $rd";
        }"#;
    fixture::with_context(text, |cx| {
        let instructions = Instructions::new(cx);
        let instruction = instructions.get(cx.records.def("A").unwrap()).unwrap();
        let slots: Vec<_> = instruction.operands.iter().map(|o| (o.name, o.first_slot)).collect();
        assert_eq!(slots, [("rd", 0), ("m", 1), ("r", 3)]);
        assert_eq!((instruction.output_count, instruction.is_variadic), (1, true));
        assert_eq!(Some(instruction.ties[0].input), instruction.part_named("off"));
    });
}

#[test]
fn tie_to_a_named_part_after_variable_ops() {
    crate::fixture::check(
        r#"include "tiny.td"
def pair : Operand<i32> { let MIOperandInfo = (ops GPR:$x, GPR:$y); }
class Load<string tie> : Inst<(outs GPR:$d, variable_ops), (ins (pair $a, $b):$p)> {
  let Constraints = tie;
}
def A : Load<"$p.x = $d">;
def B : Load<"$a = $d">;
           // ^^ invalid-part-reference
"#,
    );
}

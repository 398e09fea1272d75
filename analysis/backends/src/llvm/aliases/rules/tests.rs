use expect_test::expect;

use crate::fixture;

const INSTRUCTIONS: &str = r#"include "tiny.td"
def TinyAsmParser : AsmParser;
def Low : RegisterClass<"Tiny", [i32], 32, (add R0, R1)>;
def GPROp : RegisterOperand<GPR>;
def ADD : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$b), "add $rd, $a, $b">;
def ADDI : Inst<(outs GPR:$rd), (ins GPR:$a, simm12:$imm), "addi $rd, $a, $imm">;
def LW : Inst<(outs GPR:$rd), (ins mem:$at), "lw $rd, $at">;
let Constraints = "$sum = $rd" in {
  def ACC : Inst<(outs GPR:$rd), (ins GPR:$sum, GPR:$a), "acc $rd, $a">;
  def EXT : Inst<(outs GPR:$rd), (ins GPROp:$sum), "ext $rd, $sum">;
}
def Old : SubtargetFeature<"old", "IsOld", "true", "">;
def Wide : SubtargetFeature<"wide", "IsWide", "true", "">;
class When<dag condition> : Predicate<"test()">, AssemblerPredicate<condition>;
"#;

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{INSTRUCTIONS}{text}"));
}

#[track_caller]
fn check_22(text: &str) {
    check(&format!("class RegClassByHwMode;{text}"));
}

/// For a text that defines its `Target`.
#[track_caller]
fn check_own_target(text: &str) {
    fixture::check(&format!(
        r#"include "prelude.td"
def Info : InstrInfo;
let Namespace = "T" in def SP : Register<"sp">;
def GPR : RegisterClass<"T", [i32], 32, (add SP)>;
class Inst<string asm> : Instruction {{
  let Namespace = "T";
  let OutOperandList = (outs GPR:$rd);
  let InOperandList = (ins GPR:$a);
  let AsmString = asm;
}}
class Own : Target {{ let InstructionSet = Info; }}{text}"#
    ));
}

#[test]
fn result_is_not_an_instruction() {
    check(
        r#"
def : InstAlias<"a $x", (add GPR:$x, GPR:$x, R0)>;
                      // ^^^ alias-result-not-instruction
"#,
    );
}

#[test]
fn compatible_arguments() {
    check(
        r#"
def : InstAlias<"a $x", (ADD Low:$x, Low:$x, zero_reg)>;
def : InstAlias<"b $x, $n", (ADDI GPROp:$x, R0, i32imm:$n)>;
def : InstAlias<"c $x", (ADDI GPR:$x, R0, 0b101:$n)>;
def : InstAlias<"d $x, $1", (ADDI GPR:$x, R0, true)>;
def : InstAlias<"e $x, $y", (LW GPR:$x, GPR:$y, 0)>;
def : InstAlias<"f $x, ${m.offset}(${m.base})", (LW GPR:$x, mem:$m)>;
"#,
    );
}

#[test]
fn mismatched_register_arguments() {
    check(
        r#"
def : InstAlias<"a $x", (ADD FPR:$x, R0, R0)>;
                          // ^^^ alias-argument-mismatch
def : InstAlias<"b $x", (ADD GPR:$x, F0, R0)>;
                                  // ^^ alias-argument-mismatch
def : InstAlias<"c $x", (ADD GPR:$x, R0, 0)>;
                                      // ^ alias-argument-mismatch
def : InstAlias<"d $x", (ADDI $x, R0, 0)>;
                           // ^^ alias-argument-mismatch
"#,
    );
}

#[test]
fn mismatched_immediate_arguments() {
    check(
        r#"
def : InstAlias<"a $x", (ADDI R0, R0, GPR:$x)>;
                                   // ^^^ alias-argument-mismatch
def : InstAlias<"b $x", (ADDI R0, R0, i16imm:$x)>;
                                   // ^^^^^^ alias-argument-mismatch
def : InstAlias<"c", (ADDI R0, R0, {1, ?})>;
                                // ^^^^^^ alias-argument-mismatch
"#,
    );
}

#[test]
fn optional_def_argument() {
    check(
        r#"
def cc : OptionalDefOperand<i32, (ops CCR), (ops (i32 zero_reg))>;
def SET : Inst<(outs), (ins cc:$s), "set $s">;
def : InstAlias<"a", (SET FLAGS)>;
def : InstAlias<"b", (SET R0)>;
                       // ^^ alias-argument-mismatch
"#,
    );
}

#[test]
fn argument_count() {
    check(
        r#"
def : InstAlias<"a $x", (ADD GPR:$x, R0)>;
                     // ^^^^^^^^^^^^^^^^ alias-argument-count
def : InstAlias<"b $x", (ADD GPR:$x, R0, R0, R1)>;
                                          // ^^ alias-argument-count
def : InstAlias<"c $x", (LW GPR:$x, R0)>;
                     // ^^^^^^^^^^^^^^^ alias-argument-count
"#,
    );
}

#[test]
fn argument_count_with_ties() {
    check(
        r#"
def : InstAlias<"a $x", (ACC GPR:$x, R0)>;
def : InstAlias<"b $x", (ACC GPR:$x, GPR:$x, R0)>;
                                  // ^^^^^^ alias-argument-count
def : InstAlias<"c $x, $y", (EXT GPR:$x, GPROp:$y)>;
def : InstAlias<"d $x", (EXT GPR:$x)>;
                     // ^^^^^^^^^^^^ alias-argument-count
"#,
    );
}

#[test]
fn argument_names() {
    check(
        r#"
def : InstAlias<"a", (ADD GPR, R0, R0)>;
                       // ^^^ alias-argument-name
def : InstAlias<"b $x", (ADD Low, R0, R0)>;
                          // ^^^ alias-argument-name
def : InstAlias<"c", (ADD R0:$x, R0, R0)>;
                          // ^^ alias-argument-name
def : InstAlias<"d", (ADDI R0, R0, 1:$x)>;
                                  // ^^ alias-argument-name
"#,
    );
}

#[test]
fn name_conflicts() {
    check(
        r#"
def : InstAlias<"a $x", (ADD GPR:$x, Low:$x, R0)>;
                                  // ^^^ alias-name-conflict
def : InstAlias<"b $x", (LW GPR:$x, GPR:$x, 0)>;
                                     // ^^ alias-name-conflict
"#,
    );
}

#[test]
fn operand_parsed_in_parts() {
    check(
        r#"
def pair : Operand<i32> { let MIOperandInfo = (ops GPR, GPR); }
def LDX : Inst<(outs), (ins pair:$p), "ldx $p">;
def : InstAlias<"a $p", (LDX pair:$p)>;
                          // ^^^^ unnamed-operand-parts
def : InstAlias<"b $m", (LW R0, mem:$m)>;
                // ^^ unknown-text-operand
def : InstAlias<"c", (LW R0, zero_reg, 0)>;
                          // ^^^^^^^^ alias-argument-mismatch
"#,
    );
}

#[test]
fn nested_parts_in_llvm_22() {
    check_22(
        r#"
def : InstAlias<"a $x", (LW R0, (mem GPR:$x, 0))>;
def : InstAlias<"b $m", (LW R0, mem:$m)>;
def : InstAlias<"c $x", (LW R0, GPR:$x, 0)>;
                             // ^^^ alias-argument-mismatch
def : InstAlias<"d $x", (LW R0, (ops GPR:$x, 0))>;
                              // ^^^ alias-argument-mismatch
def : InstAlias<"e", (LW F0, (mem R0, 0))>;
                      // ^^ alias-argument-mismatch
"#,
    );
}

#[test]
fn invalid_parts_in_llvm_22() {
    check_22(
        r#"
def : InstAlias<"a $x", (LW R0, (mem GPR:$x))>;
                             // ^^^^^^^^^^^^ alias-argument-count
def : InstAlias<"b $x", (LW R0, (mem GPR:$x, R0))>;
                                          // ^^ alias-argument-mismatch
def : InstAlias<"c", (LW R0, (mem GPR:$x, 0))>;
                                   // ^^ alias-operand-not-in-text
"#,
    );
}

#[test]
fn names_and_value_types_in_llvm_22() {
    check_22(
        r#"
def : InstAlias<"a $n", (ADDI R0, R0, i16imm:$n)>;
def : InstAlias<"b", (ADDI R0, R0, 0b1:$n)>;
                                    // ^^ alias-argument-name
def : InstAlias<"c", (ADD R0, R0, zero_reg:$z)>;
                                        // ^^ alias-argument-name
def : InstAlias<"d", (ADDI R0, R0, zero_reg)>;
                                // ^^^^^^^^ alias-argument-mismatch
"#,
    );
}

#[test]
fn names_differ_between_text_and_result() {
    check(
        r#"
def : InstAlias<"a $x, $y", (ADD GPR:$x, GPR:$z, R0)>;
                    // ^^ unknown-text-operand
def : InstAlias<"b $x", (ADD GPR:$x, GPR:$y, R0)>;
                                      // ^^ alias-operand-not-in-text
def : InstAlias<"c ($x)", (ADD GPR:$x, R0, R0)>;
                 // ^^^ unknown-text-operand
"#,
    );
}

#[test]
fn repeated_names() {
    check(
        r#"
def : InstAlias<"a $x, $x", (ACC GPR:$x, R0)>;
def : InstAlias<"b $x, $x, $x", (ACC GPR:$x, R0)>;
                        // ^^ repeated-alias-operand
def : InstAlias<"c $x, $x", (ADD GPR:$x, GPR:$x, R0)>;
                    // ^^ repeated-alias-operand
"#,
    );
}

#[test]
fn alias_of_invalid_instruction_is_skipped() {
    check(
        r#"
def BAD : Inst<(outs), (ins GPR:$a), "bad $b">;
                                       // ^^ unknown-operand
def : InstAlias<"a", (BAD 1, 2)>;
"#,
    );
}

#[test]
fn shared_cause_is_reported_once() {
    check(
        r#"
def NEG : Inst<(outs FPR:$rd), (ins), "neg $rd">;
                  // ^^^ alias-argument-mismatch
def : InstAlias<"a", (NEG R0)>;
def : InstAlias<"b", (NEG R1)>;
def : InstAlias<"c", (NEG R2)>;
def : InstAlias<"d", (NEG R3)>;
"#,
    );
}

#[test]
fn unprintable_number() {
    check(
        r#"
def : InstAlias<"a", (ADDI R0, R0, 0x80000000)>;
                                // ^^^^^^^^^^ unprintable-alias-number
def : InstAlias<"b", (ADDI R0, R0, 0x80000000), 0>;
def : InstAlias<"with more words than addi", (ADDI R0, R0, 0x80000000)>;
"#,
    );
}

#[test]
fn missing_mnemonic() {
    check(
        r#"
def A : Inst<(outs), (ins), " ">;
                         // ^^^ missing-mnemonic
def B : Inst<(outs GPR:$rd), (ins), "$rd = b">;
                                  // ^^^ missing-mnemonic
let isCodeGenOnly = true in def C : Inst<(outs), (ins)>;
"#,
    );
}

#[test]
fn unmatchable_asm_strings() {
    check(
        r#"
def A : Inst<(outs), (ins), "a\nb">;
                           // ^^ unmatchable-asm-string
def B : Inst<(outs GPR:$rd), (ins), "b ${rd:hi}">;
                                    // ^^^^^^^^ unmatchable-asm-string
def : InstAlias<"c ${x", (ADD GPR:$x, R0, R0)>;
                // ^^ unmatchable-asm-string
def : InstAlias<"d \\", (NOP)>;
                // ^^ unmatchable-asm-string
"#,
    );
}

#[test]
fn instruction_with_repeated_operand_is_skipped() {
    check(
        r#"
def A : Inst<(outs GPR:$rd), (ins), "a $rd, $rd, ($rd)">;
def B : Inst<(outs GPR:$rd), (ins), "b $rd, $rd, ($rd)"> { let AsmMatchConverter = "f"; }
                                               // ^^^^ unknown-text-operand
"#,
    );
}

#[test]
fn unparsable_operands() {
    check(
        r#"
def far : Operand<i32> { let MIOperandInfo = (ops ptr_rc, i32imm); }
                                               // ^^^^^^ unparsable-operand
def A : Inst<(outs), (ins unknown:$a), "a $a">;
                       // ^^^^^^^ unparsable-operand
def B : Inst<(outs), (ins far:$a), "b $a">;
def C : Inst<(outs), (ins unknown:$a), "c">;
"#,
    );
}

#[test]
fn pointer_operand_is_reported_once() {
    check_22(
        r#"
class TargetSpecializedStandardPseudoInstruction;
def A : Inst<(outs), (ins ptr_rc:$a), "a $a">;
                       // ^^^^^^ unmapped-pointer-operand
"#,
    );
}

#[test]
fn two_operand_forms() {
    check(
        r#"
class Two<string form> : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$b), "two $rd, $a"> {
  let TwoOperandAliasConstraint = form;
}
def A : Two<"$a=$rd">;
def B : Two<"$b = $rd">;
          // ^^ invalid-two-operand-form
def C : Two<"$a = rd">;
               // ^^ invalid-two-operand-form
def D : Two<"$a, $rd">;
          // ^^^^^^^ invalid-two-operand-form
"#,
    );
}

#[test]
fn several_syntaxes() {
    check_own_target(
        r##"
def Parser : AsmParser { let HasMnemonicFirst = false; }
def First : AsmParserVariant { let Name = "first"; let CommentDelimiter = "#"; }
def Second : AsmParserVariant { let Name = "second"; let Variant = 1; let RegisterPrefix = "$"; }
def T : Own { let AssemblyParsers = [Parser]; let AssemblyParserVariants = [First, Second]; }
def A : Inst<"$rd = {a|#} $a">;
def B : Inst<"b $rd, # $a">;
                  // ^ unmatchable-asm-string
def : InstAlias<"c $x, $sp", (A GPR:$x, SP), 0, "second">;
def : InstAlias<"d $x, $sp", (A GPR:$x, SP), 0>;
                    // ^^^ unknown-text-operand
def : InstAlias<"e {$x|}", (A GPR:$x, SP), 0>;
                               // ^^ alias-operand-not-in-text
"##,
    );
}

#[test]
fn repeated_tie_with_near_misses() {
    check_own_target(
        r#"
def Parser : AsmParser { let ReportMultipleNearMisses = true; }
def T : Own { let AssemblyParsers = [Parser]; }
let Constraints = "$a = $rd" in def A : Inst<"a $rd">;
def : InstAlias<"b $x, $x", (A GPR:$x)>;
                    // ^^ repeated-alias-operand
"#,
    );
}

#[test]
fn each_generated_parser_reads_its_own_instructions() {
    check_own_target(
        r#"
// RUN: -gen-asm-matcher
// RUN: -gen-asm-matcher -asmparsernum=1 -match-prefix=B
def Loose : AsmParser { let HasMnemonicFirst = false; }
def Strict : AsmParser;
def T : Own { let AssemblyParsers = [Loose, Strict]; }
def A : Inst<"$rd a">;
def B : Inst<"$rd b">;
           // ^^^ missing-mnemonic
"#,
    );
}

#[test]
fn target_without_assembler() {
    check_own_target(
        r#"
def T : Own;
def A : Inst<"">;
def Nameless : AsmOperandClass;
"#,
    );
}

#[test]
fn conflicting_mnemonic_aliases() {
    check(
        r#"
def IsOld : When<(all_of Old)>;
def : MnemonicAlias<"plus", "add">;
def : MnemonicAlias<"plus", "add">;
def : MnemonicAlias<"plus", "acc">, Requires<[IsOld]>;
def : MnemonicAlias<"plus", "acc", "no such syntax">;
def : MnemonicAlias<"PLUS", "addi">;
                 // ^^^^^^ conflicting-mnemonic-aliases
"#,
    );
}

#[test]
fn mnemonic_alias_predicates() {
    check(
        r#"
def Plain : Predicate<"test()">;
def Always : Predicate<"">, AssemblerPredicate<(all_of Old)>;
def : MnemonicAlias<"a", "add">, Requires<[Plain]>;
                                        // ^^^^^ not-an-assembler-predicate
def : MnemonicAlias<"b", "add">, Requires<[Always]>;
                                        // ^^^^^^ not-an-assembler-predicate
"#,
    );
}

#[test]
fn circular_aliases() {
    check(
        r#"
def IsOld : When<(all_of Old)>;
def : MnemonicAlias<"add", "add">;
def : MnemonicAlias<"acc", "acc">, Requires<[IsOld]>;
                        // ^^^^^ circular-alias
def : TokenAlias<"a", "a">;
                   // ^^^ circular-alias
def : TokenAlias<"b", "c">;
def : TokenAlias<"c", "d">;
def : TokenAlias<"d", "c">;
                   // ^^^ circular-alias
"#,
    );
}

#[test]
fn invalid_parser_classes() {
    check(
        r#"
def A : AsmOperandClass;
     // ^^^^^^^^^^^^^^^ unset-assembly-field
def B : AsmOperandClass { let Name = "B"; let SuperClasses = [?]; }
                                                           // ^ unset-assembly-field
def C : AsmOperandClass { let Name = "C"; let SuperClasses = [C]; }
                                                           // ^ circular-parser-class
"#,
    );
}

#[test]
fn unused_condition_in_llvm_21() {
    check("def A : When<(and Old, Wide)>;");
}

#[test]
fn invalid_conditions_in_llvm_22() {
    check_22(
        r#"
def A : When<(and Old, Wide)>;
           // ^^^ invalid-assembler-condition
def B : When<(all_of Old, (not A))>;
                            // ^ invalid-assembler-condition
def C : When<(any_of (all_of))>;
                  // ^^^^^^^^ invalid-assembler-condition
def D : When<(not (all_of Old, (any_of Old, Wide)))>;
"#,
    );
}

#[test]
fn conditions_of_printed_aliases() {
    check_own_target(
        r#"
def Writer : AsmWriter { let PassSubtarget = 1; }
def T : Own { let AssemblyWriters = [Writer]; }
def A : Inst<"a $rd, $a">;
def F : SubtargetFeature<"f", "HasF", "true", "">;
class When<dag condition> : Predicate<"test()">, AssemblerPredicate<condition>;
def Bare : When<(not F)>;
             // ^^^^^^^ invalid-assembler-condition
def Deep : When<(all_of F, (any_of F))>;
                        // ^^^^^^^^^^ invalid-assembler-condition
def Joined : When<(any_of F, (any_of F, (not F)))>;
def Unprinted : When<(not F)>;
def : InstAlias<"b", (A SP, SP)>, Requires<[Bare]>;
def : InstAlias<"c", (A SP, SP)>, Requires<[Joined, Deep]>;
def : InstAlias<"d", (A SP, SP), 0>, Requires<[Unprinted]>;
"#,
    );
}

#[test]
fn messages() {
    let aliases = r#"
def : InstAlias<"a $x", (ADD FPR:$x, R0, R0)>;
def : InstAlias<"b $x", (LW R0, 0, GPR:$x)>;
def : InstAlias<"c $x", (ACC GPR:$x, GPR:$x, R0)>;
def : InstAlias<"d $y", (ADD GPR:$x, R0, R0)>;
def : InstAlias<"e $x, $x", (ADD GPR:$x, GPR:$y, R0)>;
def : InstAlias<"f $x", (LW R0, GPR:$x)>;
"#;
    fixture::check_messages(
        &format!("{INSTRUCTIONS}{aliases}"),
        expect![[r#"
            main.td:16:30 `FPR` alias-argument-mismatch: `FPR` cannot fill `$rd` of `ADD`; it holds `F0`, which is not in `GPR`
              main.td:5:22 `GPR` `$rd` is declared here, as `GPR`
            main.td:17:33 `0` alias-argument-mismatch: `0` cannot fill part 1 of `$at` in `LW`; expected `GPR:$base` or a register of `GPR`, or `mem:$at` for all parts
              main.td:7:36 `mem` `$at` is declared here, as `mem`
              prelude `GPR` part 1 is declared here
            main.td:18:38 `GPR:$x` alias-argument-count: `ACC` takes 2 arguments, but the result gives 3; `$sum` is tied to an output, so it is left out
              main.td:9:34 `(ins GPR:$sum, GPR:$a)` the inputs of `ACC` are listed here
            main.td:19:20 `$y` unknown-text-operand: the result of this alias has no operand `$y`; it has `$x`
              main.td:19:34 `$x` the text lacks `$x`
            main.td:20:24 `$x` repeated-alias-operand: the text has `$x` 2 times, but `ADD` ties no input to it; did you mean `$y`?
              main.td:20:20 `$x` the first is here
            main.td:21:25 `(LW R0, GPR:$x)` alias-argument-count: the result gives no value for part 2 of `$at` in `LW`; expected one more argument, of type `simm12`, or `mem:$at` for all parts
              main.td:7:36 `mem` `$at` is declared here, as `mem`
              prelude `simm12` part 2 is declared here
        "#]],
    );
}

//! Which of a build's steps reject a mistake.

use crate::fixture;

/// Asserts that each step, run alone, gives these codes.
#[track_caller]
fn check(text: &str, expected: &[(&str, &[&str])]) {
    for &(step, codes) in expected {
        let found = fixture::diagnostics(&format!("// RUN: {step}\n{text}"));
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.code.name())), codes, "{step}");
    }
}

const BARE: &str = r#"include "prelude.td"
def R0 : Register<"r0">;
def GPR : RegisterClass<"Bare", [i32], 32, (add R0)>;
class Inst<string asm, dag inputs = (ins)> : Instruction {
  let Namespace = "Bare";
  let OutOperandList = (outs);
  let InOperandList = inputs;
  let AsmString = asm;
}
"#;

#[test]
fn registers_and_instructions() {
    let text = r#"include "tiny.td"
def Scratch : RegisterClass<"Tiny", [i32], 32, (sequence "R%u", 2, 4)>;
def LI : Inst<(outs), (ins i32:$value)>;"#;
    let (register, operand) = ("unknown-sequence-member", "invalid-operand-type");
    check(
        text,
        &[
            ("-null-backend", &[]),
            ("-gen-exegesis", &[]),
            ("-gen-pseudo-lowering", &[]),
            ("-gen-register-info", &[register]),
            ("-gen-callingconv", &[register]),
            ("-gen-subtarget", &[operand]),
            ("-gen-dfa-packetizer", &[operand]),
            ("-gen-global-isel", &[register, operand]),
        ],
    );
    check(&format!("// RELEASE: 20\n{text}"), &[("-gen-callingconv", &[])]);
}

#[test]
fn expansions_read_only_their_instructions() {
    let text = r#"include "tiny.td"
def LI : Inst<(outs), (ins i32:$value)>;
def P : Inst<(outs), (ins)>, PseudoInstExpansion<(NOP)>;"#;
    check(text, &[("-gen-pseudo-lowering", &[])]);
    check(&text.replace("(NOP)", "(LI 0)"), &[("-gen-pseudo-lowering", &["invalid-operand-type"])]);
}

#[test]
fn partial_target() {
    check(
        &format!("{BARE} def Bare : Target;"),
        &[
            ("-gen-register-info", &[]),
            ("-gen-emitter", &["unset-register-field"]),
            ("-gen-register-bank", &["incomplete-target"]),
        ],
    );
    check(
        r#"include "prelude.td" def Bare : Target;"#,
        &[("-gen-subtarget", &[]), ("-gen-asm-writer", &["incomplete-target"])],
    );
}

#[test]
fn patterns_need_an_integer_type() {
    let target = r#"def Bare : Target { let InstructionSet = InstrInfo<>; } def A : Inst<"a">;"#;
    check(
        &(BARE.replace("i32", "f32") + target),
        &[("-gen-register-info", &[]), ("-gen-instr-info", &["incomplete-target"])],
    );
}

#[test]
fn numbered_writers_and_parsers() {
    let target = r#"
def Second : AsmWriter { let Variant = 1; }
def Lax : AsmParser { let AllowDuplicateRegisterNames = true; }
def Bare : Target {
  let AssemblyWriters = [DefaultAsmWriter, Second];
  let AssemblyParsers = [DefaultAsmParser, Lax];
}
def Twin : Register<"r0">;
def A : Inst<"a {x|$y}">;"#;
    check(
        &[BARE, target].concat(),
        &[
            ("-gen-asm-writer", &[]),
            ("-gen-asm-writer -asmwriternum=1", &["unknown-operand"]),
            ("-gen-asm-writer -asmwriternum=2", &["incomplete-target"]),
            ("-gen-asm-matcher", &["duplicate-register-name"]),
            ("-gen-asm-matcher -asmparsernum=1", &[]),
        ],
    );
}

#[test]
fn match_prefix() {
    check(
        &[BARE, r#"def Bare : Target; def LOOP : Inst<"climb\n dive">;"#].concat(),
        &[
            ("-gen-asm-matcher", &["unmatchable-asm-string"]),
            ("-gen-asm-matcher -match-prefix=LO", &["unmatchable-asm-string"]),
            ("-gen-asm-matcher -match-prefix=GL", &[]),
        ],
    );
}

#[test]
fn decoder_options() {
    let header = "// RELEASE: 22\ninclude \"tiny-encoded.td\"\n";
    check(
        &[header, "def A : Inst16<1, (outs), (ins GPR:$a)>;"].concat(),
        &[
            ("-gen-disassembler -ignore-non-decodable-operands", &[]),
            ("-gen-disassembler -ignore-non-decodable-operands=false", &["operand-without-field"]),
            ("-gen-disassembler -ignore-fully-defined-operands", &["operand-without-field"]),
        ],
    );
    check(
        &[header, "def A : VariableInst<(ins), (ascend 0b00000001)>;"].concat(),
        &[
            ("-gen-disassembler", &[]),
            ("-gen-disassembler --specialize-decoders-per-bitwidth", &["encoding-size"]),
        ],
    );
}

#[test]
fn decoder_method_implies_a_disassembler() {
    let codes = |method: &str| {
        let twins = format!(
            r#"def Bare : Target {{ let InstructionSet = InstrInfo<>; }}
            let Size = 1, DecoderMethod = "{method}" in
            foreach name = ["A", "B"] in def X#name : Inst<name> {{ bits<8> Inst = 1; }}"#
        );
        let found = fixture::diagnostics(&[BARE, &twins].concat());
        Vec::from_iter(found.iter().map(|it| it.code.name()))
    };
    assert_eq!(codes(""), [""; 0]);
    assert_eq!(codes("decode"), ["decoding-conflict"]);
}

#[test]
fn op_formats_are_read_only_for_cpp() {
    let unknown: &[&str] = &["format-unknown-variable"];
    check(
        r#"include "ods.td" def A : Op<Toy, "a"> { let assemblyFormat = "$x attr-dict"; }"#,
        &[
            ("-gen-op-defs", unknown),
            (r"-gen-op-defs -op-include-regex=^toy\.a", unknown),
            ("-gen-op-defs -op-include-regex=neg", &[]),
            ("-gen-op-defs -op-exclude-regex=toy.a", &[]),
            ("-gen-op-doc", &[]),
            ("-gen-typedef-defs", &[]),
        ],
    );
}

#[test]
fn op_structure_is_read_by_all_that_use_it() {
    let op = r#"include "ods.td" def A : Op<Toy, "a">, Arguments<(ins I32:$x, I32:$x)>;"#;
    let clash: &[&str] = &["ods-name-clash"];
    check(
        op,
        &[
            ("-gen-dialect-doc", clash),
            ("-gen-python-op-bindings -bind-dialect=other", clash),
            ("-gen-rewriters", &[]),
        ],
    );
    let patterns = "def : Pat<(A $a, $b), (A $b, $a)>; def : Pat<(A $a, $b), (A $b, $b)>;";
    check(&[op, patterns].concat(), &[("-gen-rewriters", clash)]);
}

#[test]
fn selected_dialect() {
    let text = r#"include "ods.td"
def Other : Dialect<"other">;
def A : TypeDef<Toy, "A"> { let mnemonic = "a"; let assemblyFormat = "$x"; }
def B : TypeDef<Other, "B">;"#;
    check(
        text,
        &[
            ("-gen-typedef-defs -typedefs-dialect=toy", &["format-unknown-variable"]),
            ("-gen-typedef-defs -typedefs-dialect=other", &[]),
            ("-gen-typedef-defs", &["format-unknown-variable", "dialect-selection"]),
            ("-gen-attrdef-defs", &[]),
            ("-gen-dialect-defs -dialect=other", &[]),
            ("-gen-dialect-doc", &["dialect-selection"]),
            ("-gen-dialect-defs -dialect=another", &["dialect-selection"]),
        ],
    );
}

#[test]
fn interfaces_by_kind() {
    let text = r#"include "ods.td"
def I : OpInterface<"I"> { let methods = [InterfaceMethod<"", "int", "f", (ins I32:$n)>]; }"#;
    let invalid: &[&str] = &["invalid-cpp-parameter"];
    check(
        text,
        &[
            ("-gen-op-interface-defs", invalid),
            ("-gen-type-interface-defs", &[]),
            ("-gen-op-defs", &[]),
        ],
    );
    let user = r#"def A : Op<Toy, "a", [DeclareOpInterfaceMethods<I>]>;"#;
    check(&[text, user].concat(), &[("-gen-op-defs", invalid)]);
}

#[test]
fn untyped_part_of_an_operand() {
    let text = r#"include "tiny.td"
def pair : Operand<i32> { let MIOperandInfo = (ops GPR:$a, (ops GPR):$b); }
def LD : Inst<(outs), (ins pair:$at)>;"#;
    check(text, &[("-gen-instr-info", &["invalid-operand-type"]), ("-gen-dag-isel", &[])]);
}

//! Instructions and register classes.

use expect_test::{Expect, expect};

use super::{check, hover};

/// Compares the lines that start with any of these.
#[track_caller]
fn check_lines(text: &str, starts: &[&str], expect: Expect) {
    let hover = hover(text).unwrap();
    let lines = hover.lines().filter(|line| starts.iter().any(|start| line.starts_with(start)));
    expect.assert_eq(&lines.map(|line| format!("{line}\n")).collect::<String>());
}

const FLAGS: &[&str] = &["- **may", "- **has"];

#[test]
fn instruction_summary() {
    check(
        r#"
include "tiny-encoded.td"
def HasMac : Predicate<"">;
multiclass Mac<Predicate needs> {
  let Predicates = [needs], mayLoad = true, isCommutable = true, AddedComplexity = 2 in
  def rr : FormatRR<0x58, (outs GPR:$rd), (ins GPR:$sum, GPR:$rs)> {
    let AsmString = "mac{.l|}\t$rd, $rs";
    let Constraints = "$sum = $rd, @earlyclobber $rd";
    let Uses = [R3];
  }
}
defm MAC : Mac<HasMac>;
defvar a = MAC$0rr;
"#,
        expect![[r#"
            ```tablegen
            def MACrr : FormatRR
            ```

            - **Assembly** `mac.l $rd, $rs`
            - **Outs** `GPR:$rd`
            - **Ins** `GPR:$sum`, `GPR:$rs`
            - **Ties** `$sum = $rd`
            - **Constraints** `@earlyclobber $rd`
            - **Also reads** `R3`
            - **Encoding** `rs rd 01011000`
            - **Size** 2 bytes
            - **Predicates** `HasMac`, set at main.td:4, with `needs = HasMac` passed to `Mac` (main.td:11)
            - **mayLoad** yes, set at main.td:4
            - **mayStore** no, assumed, as no pattern selects it alone
            - **hasSideEffects** yes, assumed, as no pattern selects it alone
            - **Flags** `isCommutable`
            - **Sets** `AddedComplexity = 2`

            **Made** as MAC + rr by
            - `defm MAC : Mac` (main.td:11)
            - `def rr` (main.td:5)
        "#]],
    );
}

#[test]
fn kinds_of_encoding() {
    let check = |text: &str, expect| {
        check_lines(&format!("include \"tiny-encoded.td\"\n{text}"), &["- **Enc"], expect);
    };
    check(
        "def $0J : Inst16<1> { bits<6> imm; let Inst{15-13} = imm{2-0}; let Inst{8} = imm{5}; }",
        expect!["- **Encoding** `imm{2...0} ???? imm{5} 00000001`\n"],
    );
    check(
        r#"def Wide : HwMode<"+wide">;
        class Bits<bits<4> op> : InstructionEncoding { bits<4> Inst = op; }
        def $0A : Inst<(outs), (ins)> {
          let EncodingInfos = EncodingByHwMode<[DefaultMode, Wide], [Bits<1>, Bits<2>]>;
        }"#,
        expect![[r#"
            - **Encoding** `0001` in the default mode
            - **Encoding** `0010` in mode `Wide`
        "#]],
    );
    check(
        r#"def $0V : VariableInst<(ins GPR:$r), (descend 0b01, (operand "$r", 2))>;"#,
        expect![[r#"
            - **Encoding** `(descend { 0, 1 }, (operand "$r", 2))`
        "#]],
    );
    let x86 = "include \"tiny-x86.td\"\ndef $0A : X86Inst<0x58, MRMSrcReg>;";
    check_lines(x86, &["- **Enc"], expect!["- **Encoding** `0x58`, `MRMSrcReg`\n"]);
}

#[test]
fn unset_flags_are_inferred() {
    let text = r#"include "tiny.td"
def OWN : Inst<(outs GPR:$d), (ins GPR:$a), "", [(set GPR:$d, (load GPR:$a))]>;
def ST : Inst<(outs), (ins GPR:$v, GPR:$a)>;
def Wrapped : OutPatFrag<(ops node:$v, node:$a), (ST $v, $a)>;
def : Pat<(store (load GPR:$v), GPR:$a), (ST (OWN $v), $a)>;
def : Pat<(store GPR:$v, GPR:$a), (Wrapped $v, $a)>;
"#;
    check_lines(
        &text.replace("def OWN", "def $0OWN"),
        FLAGS,
        expect![[r#"
            - **mayLoad** yes, inferred from its pattern
            - **mayStore** no, inferred from its pattern
            - **hasSideEffects** no, inferred from its pattern
        "#]],
    );
    check_lines(
        &text.replace("def ST", "def $0ST"),
        FLAGS,
        expect![[r#"
            - **mayLoad** no, inferred from the pattern at main.td:6
            - **mayStore** yes, inferred from the pattern at main.td:6
            - **hasSideEffects** no, inferred from the pattern at main.td:6
        "#]],
    );
}

#[test]
fn each_model_gives_its_own_latency() {
    let text = r#"include "tiny-model.td"
def Slow : SchedMachineModel { let CompleteModel = false; }
def : ProcessorModel<"slow", Slow, []>;
def Stage : FuncUnit;
def IIMul : InstrItinClass;
def Old : ProcessorItineraries<[Stage], [], [InstrItinData<IIMul, [InstrStage<2, [Stage]>]>]>;
def : Processor<"old", Old, []>;
let SchedModel = Slow in {
  def Unit : ProcResource<1>;
  def Five : SchedWriteRes<[Unit]> { let Latency = 5; }
  def Ten : WriteSequence<[Five], 2>;
  def Either : SchedWriteVariant<[SchedVar<SchedPredicate<"x">, [Five]>, SchedVar<NoSchedPred, [Ten]>]>;
  def : SchedAlias<WriteMul, Either>;
  def : WriteRes<WriteALU, []> { let Unsupported = true; }
  def : InstRW<[Ten], (sub (instregex "(V?)AD+I?$"), ADD)>;
}
let Itinerary = IIMul in def MULH : Inst<(outs), (ins)>, Sched<[WriteMul]>;
"#;
    let check = |name: &str, expect| {
        check_lines(&format!("{text}defvar a = $0{name};"), &["**Sch", "- `"], expect);
    };
    check(
        "MULH",
        expect![[r#"
            **Scheduling** `WriteMul`, `IIMul`
            - `fast` (`Fast`): latency 3 on `MDU`
            - `slow` (`Slow`): latency 5 to 10 on `Unit`
            - `old` (`Old`): stages on `Stage`
        "#]],
    );
    check(
        "ADDI",
        expect![[r#"
            **Scheduling** `WriteALU`
            - `fast` (`Fast`): latency 1 on `ALU`
            - `slow` (`Slow`): latency 10 on `Unit` (overridden at main.td:15)
        "#]],
    );
    check(
        "ADD",
        expect![[r#"
            **Scheduling** `WriteALU`, `ReadALU`
            - `fast` (`Fast`): latency 1 on `ALU`
            - `slow` (`Slow`): not supported
        "#]],
    );
}

#[test]
fn instregex_lists_its_matches() {
    let matches = |set: &str| {
        let rule = format!("foreach s = [\"DD\", \"UL\"] in def : InstRW<[WriteMul], {set}>;");
        hover(&format!("include \"tiny-model.td\"\nlet SchedModel = Fast in {rule}")).unwrap()
    };
    assert_eq!(matches(r#"(instregex "M", "A$0D+")"#), "It matches 2 instructions: `ADD`, `ADDI`");
    assert_eq!(matches(r#"(inst$0regex "M", "ADDI")"#), "It matches 2 instructions: `ADDI`, `MUL`");
    assert_eq!(
        matches(r#"(instregex "[A$0M]" # s # "$")"#),
        "It matches 2 instructions: `ADD`, `MUL`"
    );
    assert_eq!(matches(r#"(instregex "X$0")"#), "It matches no instruction.");
}

#[test]
fn malformed_instregex_is_not_said_to_match_nothing() {
    let text = r#"include "tiny-model.td"
let SchedModel = Fast in def : InstRW<[WriteMul], (instregex "AD$0D(")>;"#;
    assert!(hover(text).is_none_or(|it| !it.contains("It matches")));
}

#[test]
fn feature_counts_instructions_and_processors() {
    check_lines(
        r#"include "tiny.td"
def Ba$0se : SubtargetFeature<"base", "HasBase", "true", "">;
def Wide : SubtargetFeature<"wide", "HasWide", "true", "", [Base]>;
def HasBase : Predicate<"">, AssemblerPredicate<(all_of Base)>;
def : ProcessorModel<"big", NoSchedModel, [Wide]>;
def : ProcessorModel<"little", NoSchedModel, []>;
foreach i = [1, 2] in def OP#i : Inst<(outs), (ins)>, Requires<[HasBase]>;
"#,
        &["- **"],
        expect![[r#"
            - **Needed by** 2 instructions: `OP1`, `OP2`
            - **Present in** 1 processor: `big`
        "#]],
    );
}

#[test]
fn register_class_summary() {
    let text = r#"include "tiny.td"
def Wide : HwMode<"+wide">;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def Words : RegisterClass<"Tiny", [Word], 32, (add R2, (sub GPR, R1))> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Wide], [RegInfo<32, 32, 32>, RegInfo<64, 128, 64>]>;
  let AltOrders = [(add R3, R2)];
}
def Flags : RegisterOperand<CCR>;
"#;
    check(
        &text.replace("def Words", "def $0Words"),
        expect![[r#"
            ```tablegen
            def Words : RegisterClass
            ```

            - **Types** `i32` in the default mode; `i64` in mode `Wide`
            - **Size** 32 bits, aligned to 32 in the default mode; 64 bits, spilled as 128, aligned to 64 in mode `Wide`
            - **Members** 3 registers, in allocation order: `R2`, `R0`, `R3`
            - **Other order** `R3`, `R2`
        "#]],
    );
    check(
        &text.replace("def Flags", "def $0Flags"),
        expect![[r#"
            ```tablegen
            def Flags : RegisterOperand
            ```

            - **Class** `CCR`
            - **Types** `i32`
            - **Size** 32 bits, aligned to 32
            - **Members** 1 register, never allocated: `FLAGS`
        "#]],
    );
}

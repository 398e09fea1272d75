use expect_test::{Expect, expect};

use crate::fixture;

const COMMON: &str = r#"include "tiny-model.td"
def IsShort : SchedPredicate<"isShort(*MI)">;
class Op : Inst<(outs), (ins), "op">;
multiclass Model<bit complete = false, bit strict = true> {
  def NAME : SchedMachineModel { let CompleteModel = complete; let FullInstRWOverlapCheck = strict; }
  def : ProcessorModel<NAME, !cast<SchedMachineModel>(NAME), []>;
}
multiclass Basics {
  foreach write = [WriteALU, WriteMul] in def : WriteRes<write, []>;
  def : ReadAdvance<ReadALU, 0>;
}"#;

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{COMMON}{text}"));
}

#[track_caller]
fn check_messages(text: &str, expect: Expect) {
    fixture::check_messages(&format!("{COMMON}{text}"), expect);
}

#[test]
fn unscheduled_instruction_is_one_error() {
    check_messages(
        r#"
foreach name = ["Big", "Little"] in {
  defm name : Model<true>;
  let SchedModel = !cast<SchedMachineModel>(name) in def : InstRW<[WriteALU], (instrs NOP)>;
}
def DIV : Op;
"#,
        expect![[r#"
            main.td:16:5 `DIV` incomplete-model: `DIV` has no scheduling in the complete models `Big` and `Little`; add `Sched<[…]>` with a write, an `InstRW` to each model, or `let hasNoSchedulingInfo = true`
              main.td:5:7 `NAME` `Big` is complete
              main.td:5:7 `NAME` `Little` is complete
        "#]],
    );
}

#[test]
fn incomplete_model_is_one_error() {
    check_messages(
        r#"
def HasRoot : Predicate<"">;
def DIV : Op;
def SQRT : Op { let Predicates = [HasRoot]; }
def MARK : Op { let hasNoSchedulingInfo = true; }
def WAIT : Op, Sched<[]>;
def Full : SchedMachineModel { let UnsupportedFeatures = [HasRoot]; }
def : ProcessorModel<"full", Full, []>;
"#,
        expect![[r#"
            main.td:17:5 `Full` incomplete-model: `Full` is complete, but has no scheduling for `NOP` and `DIV`; add an `InstRW` for them, list their predicate in `UnsupportedFeatures`, or set `CompleteModel = false`
              prelude `NOP` `NOP` is defined here
              main.td:13:5 `DIV` `DIV` is defined here
        "#]],
    );
}

#[test]
fn invalid_pattern_hides_incomplete_model() {
    check(
        r#"
defm Full : Model<true>;
let SchedModel = Full in
def : InstRW<[WriteALU], (instregex "NOPE", "ADD", "M(UL")>;
                                 // ^^^^^^ unmatched-instregex
                                                // ^^^^^^ invalid-instregex
"#,
    );
}

#[test]
fn repeated_unmatched_pattern_is_one_error() {
    check(
        r#"
defm Slow : Model;
let SchedModel = Fast in
def : InstRW<[WriteALU], (instregex "XOR")>;
                                 // ^^^^^ unmatched-instregex
let SchedModel = Slow in
def : InstRW<[WriteALU], (instregex "XOR")>;
"#,
    );
}

#[test]
fn instregex_back_reference() {
    check(
        r#"
defm Slow : Model;
let SchedModel = Slow in def : InstRW<[WriteALU], (instregex "^(.)(.)\\2$")>;
let SchedModel = Slow in def : InstRW<[WriteALU], (instregex "^(.)\\1")>;
                                                          // ^^^^^^^^^ unmatched-instregex
"#,
    );
}

#[test]
fn instregex_anchoring() {
    check(
        r#"
defm Slow : Model;
let SchedModel = Slow in {
  def : InstRW<[WriteALU], (instregex "^XOR|DDI", "MULS*")>;
  def : InstRW<[WriteALU], (sub (instregex "A(D){2}"), (instrs ADDI))>;
  def : InstRW<[WriteALU], (instregex "XOR|OP")>;
                                   // ^^^^^^^^ unmatched-instregex
  def : InstRW<[WriteALU], (instregex "NOP{1}")>;
                                   // ^^^^^^^^ invalid-instregex
}
"#,
    );
}

#[test]
fn overlap_is_reported_on_the_wide_pattern() {
    check_messages(
        r#"
let SchedModel = Fast in {
  def : InstRW<[WriteALU], (instregex "NOP", "ADD")>;
  def : InstRW<[WriteMul], (instrs ADD)>;
  def : InstRW<[WriteMul], (instrs MUL, ADDI)>;
}
"#,
        expect![[r#"
            main.td:13:46 `"ADD"` overlapping-instrw: another `InstRW` of `Fast` also covers `ADD` and `ADDI`; an instruction may have only one
              main.td:14:36 `ADD` this covers `ADD` too
              main.td:15:41 `ADDI` this covers `ADDI` too
        "#]],
    );
}

#[test]
fn partial_overlap_without_full_check() {
    check(
        r#"
def LD1 : Op; def LD2 : Op; def ST1 : Op; def ST2 : Op;
defm Lax : Model<false, false>;
let SchedModel = Lax in {
  def : InstRW<[WriteALU], (instregex "LD")>;
  def : InstRW<[WriteMul], (instrs LD1, LD2)>;
  def : InstRW<[WriteALU], (instregex "ST")>;
  def : InstRW<[WriteMul], (instrs ST2)>;
                                // ^^^ overlapping-instrw
}
"#,
    );
}

#[test]
fn undescribed_write_is_one_error() {
    check_messages(
        r#"
defm Slow : Model;
let SchedModel = Slow in defm : Basics;
defm Bare : Model;
def WriteDiv : SchedWrite;
def DIV : Op, Sched<[WriteALU, WriteDiv, ReadDefault]>;
"#,
        expect![[r#"
            main.td:16:32 `WriteDiv` undescribed-read-write: `Fast` and `Slow` do not describe `WriteDiv`; add a `WriteRes` or a `SchedAlias` for it
              prelude `Fast` `Fast` is defined here
              main.td:5:7 `NAME` `Slow` is defined here
        "#]],
    );
}

#[test]
fn description_without_model() {
    check(
        r#"
def WriteDiv : SchedWrite;
def DIV : Op, Sched<[WriteDiv]>;
def Div : WriteRes<WriteDiv, [MDU]>;
 // ^^^ missing-sched-model
"#,
    );
}

#[test]
fn steps_after_unsupported_write_are_skipped() {
    check(
        r#"
def WriteVector : SchedWrite;
def WriteLane : SchedWrite;
def INSERT : Op, Sched<[WriteSequence<[WriteVector, WriteLane]>]>;
let SchedModel = Fast, Unsupported = true in
def : WriteRes<WriteVector, [ALU]> { let ReleaseAtCycles = [1, 2]; }
"#,
    );
}

#[test]
fn unreachable_alternative_is_unused() {
    check(
        r#"
def WriteNever : SchedWrite;
def WriteLong : SchedWrite;
let SchedModel = Fast in {
  def Inner : SchedWriteVariant<[SchedVar<IsShort, [WriteALU]>, SchedVar<NoSchedPred, [WriteNever]>]>;
  def Outer : SchedWriteVariant<[SchedVar<IsShort, [Inner]>,
                                 SchedVar<NoSchedPred, [WriteLong]>]>;
                                                     // ^^^^^^^^^ undescribed-read-write
  def : InstRW<[Outer], (instrs ADD)>;
}
"#,
    );
}

#[test]
fn write_of_another_model() {
    check(
        r#"
let SchedModel = Fast in {
  def Quick : SchedWriteRes<[ALU]>;
  def Long : SchedWriteRes<[MDU]>;
}
defm Slow : Model;
let SchedModel = Slow in {
  defm : Basics;
  def Either : SchedWriteVariant<[SchedVar<NoSchedPred, [Quick]>]>;
  def : InstRW<[Either], (instrs ADD)>;
  def : InstRW<[Long], (instrs MUL)>;
             // ^^^^ foreign-resource
}
"#,
    );
}

#[test]
fn unused_cycle_lists_are_skipped() {
    check(
        r#"
let SchedModel = Fast in {
  def Unused : SchedWriteRes<[ALU, MDU]> { let ReleaseAtCycles = [1]; }
  def Early : SchedWriteRes<[ALU, MDU]> { let AcquireAtCycles = [0, -1]; }
                                                                 // ^^ invalid-acquire-cycle
  def : InstRW<[Early], (instrs ADD)>;
}
"#,
    );
}

#[test]
fn self_references() {
    check(
        r#"
def Again : WriteSequence<[WriteALU, !cast<SchedWrite>("Again")]>;
                                  // ^^^^^^^^^^^^^^^^^^^^^^^^^^ scheduling-cycle
def Never : CheckNot<!cast<MCInstPredicate>("Never")>;
                  // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ scheduling-cycle
def : TIIPredicate<"never", MCReturnStatement<Never>>;
let SchedModel = Fast in {
  def Loop : ProcResource<1> { let Super = !cast<ProcResourceKind>("Loop"); }
                                        // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ scheduling-cycle
  def Looping : SchedWriteRes<[Loop]>;
  def : InstRW<[Again, Looping], (instrs ADD)>;
}
"#,
    );
}

#[test]
fn nested_sequences_take_linear_time() {
    check(
        r#"
def Twice0 : WriteSequence<[WriteALU]>;
foreach level = 1...64 in {
  defvar inner = !cast<SchedWrite>("Twice" # !sub(level, 1));
  def Twice#level : WriteSequence<[inner, inner]>;
}
def DIV : Op, Sched<[Twice64]>;
"#,
    );
}

#[test]
fn groups_without_a_supergroup_are_one_error() {
    check_messages(
        r#"
let SchedModel = Fast in {
  def LSU : ProcResource<1>;
  def FPU : ProcResource<1>;
  def Wide : ProcResGroup<[ALU, MDU, LSU]>;
  def Arithmetic : ProcResGroup<[ALU, MDU]>;
  def Stray : ProcResGroup<[ALU, FPU]>;
}
"#,
        expect![[r#"
            main.td:17:7 `Stray` overlapping-resource-groups: `Stray` shares units with `Wide`, but no group of `Fast` holds both; add one with `ALU`, `MDU`, `LSU` and `FPU`
              main.td:15:7 `Wide` it overlaps `Wide`
              main.td:16:7 `Arithmetic` it overlaps `Arithmetic`
        "#]],
    );
}

#[test]
fn read_variant_with_two_reads() {
    check(
        r#"
def Inner : SchedReadVariant<[SchedVar<NoSchedPred, [ReadALU]>]>;
def Outer : SchedReadVariant<[SchedVar<IsShort, [Inner, ReadALU]>]>;
                                             // ^^^^^^^^^^^^^^^^ invalid-variant
def DIV : Op, Sched<[WriteMul, Outer]>;
"#,
    );
}

#[test]
fn instrw_of_unused_model_is_a_warning() {
    let found = fixture::diagnostics(&format!(
        "{COMMON}
        def Unused : SchedMachineModel;
        let SchedModel = Unused in def : InstRW<[WriteALU], (instrs NOP)>;"
    ));
    let codes = Vec::from_iter(found.iter().map(|it| (it.code.name(), it.code.severity())));
    assert_eq!(codes, [("model-without-processor", records::Severity::Warning)]);
}

#[test]
fn sched_without_a_write() {
    check(
        r#"
def A : Inst<(outs GPR:$rd), (ins GPR:$rs)>, Sched<[ReadALU]>;
                                                // ^^^^^^^^^ sched-without-write
def B : Inst<(outs), (ins GPR:$rs)>, Sched<[ReadALU]>;
def C : Inst<(outs GPR:$rd, GPR:$re), (ins)>, Sched<[WriteALU]>;
def : InstRW<[WriteALU], (instrs A, B)> { let SchedModel = Fast; }
"#,
    );
}

#[test]
fn too_few_writes_are_opt_in() {
    check(
        r#"
// ENABLE: too-few-writes
def A : Inst<(outs GPR:$rd, GPR:$re), (ins)>, Sched<[WriteALU]>;
                                                 // ^^^^^^^^^^ too-few-writes
def B : Inst<(outs GPR:$rd, GPR:$re), (ins)>, Sched<[WriteALU, WriteALU]>;
"#,
    );
}

#[test]
fn needless_instrw_is_opt_in() {
    check(
        r#"
// ENABLE: needless-instrw
let SchedModel = Fast in {
  def : InstRW<[ReadALU], (instrs ADDI)>;
            // ^^^^^^^^^ needless-instrw
  def : InstRW<[WriteALU], (instrs MUL, MUL)>;
                                     // ^^^ needless-instrw
}
def A : Inst<(outs), (ins)>, Sched<[WriteALU]>;
def : InstRW<[WriteALU], (instrs A)> { let SchedModel = Fast; }
          // ^^^^^^^^^^ needless-instrw
"#,
    );
}

#[test]
fn all_instrws_share_a_limit() {
    let past_limit = |count: usize| {
        let found = crate::fixture::diagnostics(&format!(
            r#"include "tiny-model.td"
            defvar large = !foldl((instrs ADD), !listsplat(0, 17), set, _, (instrs set, set));
            let SchedModel = Fast in
            foreach i = 1...{count} in def Large#i : InstRW<[WriteALU], large>;"#
        ));
        found.iter().filter(|it| it.message.contains("over 20000000 members")).count()
    };
    assert_eq!([1, 30].map(past_limit), [0, 1]);
}

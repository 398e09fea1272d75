use std::fmt::Write;

use expect_test::{Expect, expect};
use records::Record;

use super::Rivals;
use crate::fixture::with_context;
use crate::llvm::Target;
use crate::llvm::patterns::Selection;

const TARGET: &str = r#"
include "tiny.td"
class Binary<dag inputs> : Inst<(outs GPR:$rd), inputs>;
def ADD : Binary<(ins GPR:$a, GPR:$b)>;
def SMALL : Binary<(ins GPR:$a, GPR:$b)> { let CodeSize = -1; }
def SLOW : Binary<(ins GPR:$a, GPR:$b)> { let usesCustomInserter = true; }
def ADDI : Binary<(ins GPR:$a, i32imm:$b)>;
def INC : Binary<(ins GPR:$a)>;
def DEC : Binary<(ins GPR:$a)>;
def VADD : Inst<(outs VR:$vd), (ins VR:$a, VR:$b)>;
def HasSmall : Predicate<"true">;

def : Pat<(add GPR:$a, GPR:$b), (SLOW GPR:$a, GPR:$b)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD GPR:$a, GPR:$b)>;
def : Pat<(add GPR:$a, GPR:$b), (SMALL GPR:$a, GPR:$b)> { let Predicates = [HasSmall]; }
def : Pat<(add GPR:$a, simm12:$b), (ADDI GPR:$a, imm:$b)>;
def increment : Pat<(add GPR:$a, 1), (INC GPR:$a)> { let AddedComplexity = -2; }
def : Pat<(add GPR:$a, -1), (DEC GPR:$a)>;
def : Pat<(v4i32 (add VR:$a, VR:$b)), (VADD VR:$a, VR:$b)>;

let IsLoad = true, IsZeroExtLoad = true, MemoryVT = i8 in
def zextloadi8 : PatFrag<(ops node:$p), (ld node:$p)>;
let mayLoad = true in {
  def LW : Binary<(ins GPR:$p)> { let Pattern = [(set GPR:$rd, (load GPR:$p))]; }
  def LBU : Binary<(ins GPR:$p)> { let Pattern = [(set GPR:$rd, (zextloadi8 GPR:$p))]; }
}
"#;

#[track_caller]
fn check(
    name: &str,
    ask: for<'w> fn(&Selection<'_, 'w>, Record<'w>) -> Vec<Rivals>,
    expect: Expect,
) {
    let text = with_context(TARGET, |cx| {
        let (target, mut text) = (Target::new(cx).unwrap(), String::new());
        for group in ask(&Selection::new(&target).unwrap(), cx.records.def(name).unwrap()) {
            writeln!(text, "{} {}: {}", group.node, group.ty.unwrap(), group.total).unwrap();
            for it in group.patterns {
                let (mark, result) =
                    (if it.is_wanted { '>' } else { ' ' }, cx.records.record(it.instructions[0]));
                writeln!(
                    text,
                    "{mark} {} {result} {}/{} {:?}",
                    it.position, it.complexity, it.cost, it.predicates
                )
                .unwrap();
            }
        }
        text
    });
    expect.assert_eq(&text);
}

#[test]
fn order_is_by_complexity_then_cost_then_size() {
    check(
        "add",
        |it, node| it.patterns_of_node(node).unwrap(),
        expect![[r#"
        add i32: 6
        > 1 DEC 8/1 []
        > 2 ADDI 7/1 []
        > 3 INC 6/1 []
        > 4 SMALL 3/1 ["HasSmall"]
        > 5 ADD 3/1 []
        > 6 SLOW 3/11 []
        add v4i32: 1
        > 1 VADD 3/1 []
    "#]],
    );
}

#[test]
fn rivals_are_those_that_may_match_the_same_code() {
    check(
        "increment",
        |it, record| it.rivals_of(record),
        expect![[r#"
        add i32: 6
          2 ADDI 7/1 []
        > 3 INC 6/1 []
    "#]],
    );
    check(
        "LBU",
        |it, record| it.patterns_producing(record),
        expect![[r#"
        ld i32: 2
        > 2 LBU 4/1 []
    "#]],
    );
}

#[test]
fn fragment_selects_the_patterns_that_it_overlaps() {
    check(
        "zextloadi8",
        |it, node| it.patterns_of_node(node).unwrap(),
        expect![[r#"
        ld i32: 2
        > 2 LBU 4/1 []
    "#]],
    );
}

#[test]
fn dump_has_tags_and_complexity_in_order() {
    let mut dump = Vec::new();
    with_context(TARGET, |cx| super::super::dump(cx, &mut dump)).unwrap();
    let dump = String::from_utf8(dump).unwrap().replace(":{ *:[i32] }", "");
    expect![[r#"
        Src: (add GPR:$a, -1) - Complexity = 8
        Dst: (DEC GPR:$a)
        Src: (add GPR:$a, (imm)<<P:Predicate_simm12>>:$b) - Complexity = 7
        Dst: (ADDI GPR:$a, (imm):$b)
        Src: (add GPR:$a, 1) - Complexity = 6
        Dst: (INC GPR:$a)
        Src: (ld GPR:$p)<<P:Predicate_load>> - Complexity = 4
        Dst: (LW GPR:$p)
        Src: (ld GPR:$p)<<P:Predicate_zextloadi8>> - Complexity = 4
        Dst: (LBU GPR:$p)
        Src: (add GPR:$a, GPR:$b) - Complexity = 3
        Dst: (SMALL GPR:$a, GPR:$b)
        Src: (add GPR:$a, GPR:$b) - Complexity = 3
        Dst: (ADD GPR:$a, GPR:$b)
        Src: (add GPR:$a, GPR:$b) - Complexity = 3
        Dst: (SLOW GPR:$a, GPR:$b)
        Src: (add:{ *:[v4i32] } VR:{ *:[v4i32] }:$a, VR:{ *:[v4i32] }:$b) - Complexity = 3
        Dst: (VADD:{ *:[v4i32] } VR:{ *:[v4i32] }:$a, VR:{ *:[v4i32] }:$b)
    "#]]
    .assert_eq(&dump);
}

#[test]
fn copies_by_mode_keep_their_order() {
    let text = r#"
include "tiny.td"
def Wide : HwMode<"+wide", []>;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def XR : RegisterClass<"Tiny", [XLen, i32], 32, (add R0)>;
foreach name = ["FIRST", "SECOND"] in def name : Inst<(outs XR:$rd), (ins XR:$a)>;
def PLAIN : Inst<(outs GPR:$rd), (ins GPR:$a)>;
def : Pat<(XLen (abs XR:$a)), (FIRST XR:$a)>;
def : Pat<(i32 (abs XR:$a)), (SECOND XR:$a)>;
def : Pat<(abs GPR:$a), (PLAIN GPR:$a)>;
"#;
    let order = with_context(text, |cx| {
        let target = Target::new(cx).unwrap();
        let groups =
            Selection::new(&target).unwrap().patterns_of_node(cx.records.def("abs").unwrap());
        let rivals = groups.unwrap().remove(0).patterns.into_iter();
        Vec::from_iter(rivals.map(|it| cx.records.record(it.instructions[0]).label()))
    });
    assert_eq!(order, ["PLAIN", "FIRST", "SECOND"]);
}

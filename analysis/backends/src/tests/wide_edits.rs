//! After edits of registers, types, base classes and scheduling, the findings are a fresh run's.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::fixture::{Fixture, findings, render};

/// Each `«…|…»` offers texts, of which the first is the usual one. Some mistakes are there from the
/// start, so that an edit of a register or a type shows by ending one.
const TARGET: &str = r#"include "tiny-model.td"
// RUN: -gen-dag-isel
// RUN: -gen-fast-isel
// RUN: -gen-subtarget
// RUN: -gen-emitter
// RUN: -gen-asm-matcher
// RUN: -gen-register-info
def Wide : HwMode<"+wide">;
def i24 : VTInt<«8|24|64», 200>;
def Word : ValueTypeByHwMode<[DefaultMode, «DefaultMode|Wide»], [«i32|i24|f32», i24]>;
def S0 : Reg<"«s0|$a»"> { let HWEncoding = «0|2|5»; }
def S1 : Reg<"s1"> { let HWEncoding = «1|4»; }
«|def S2 : Reg<"s2">;»
def SR : RegisterClass<"Tiny", [«i32|f32|Word|i24»], 32, (add S0, «S1|S2|R0|R0, R1, R2, R3, S1»)>;
def TR : RegisterClass<"Tiny", [«i32|i64|i24»], 32, (add «S1|S0, S1|GPR»)>;

class Base<dag inputs, list<dag> pattern = []>
    : Inst<(outs SR:$rd), inputs, "op $rd, $a", pattern>, Sched<[«WriteALU|ReadALU|»]> {
  «bits<8> Inst = 0;|bits<8> Inst;»
  «bits<2> rd; let Inst{1...0} = rd;|bits<1> rd; let Inst{0} = rd;|bit b; let Inst{0} = b;|»
  «bits<2> a; let Inst{3...2} = a;|bits<2> a;|field bits<2> a;|»
  «|int Added = 1;|int Added;|string ComplexDeprecationPredicate;»
  «|let mayLoad = 0;|let Size = ?;|let Defs = [S1];»
}
def NEG : Base<(ins SR:$a)>;
def OWN : Base<(ins TR:$a), [(set SR:$rd, (sub 0, TR:$a))]>;
def «MOV|MVI» : Base<(ins «SR|TR|Unknown»:$a)>;
«|def MOVX : Base<(ins SR:$a)>;»
def : Pat<(i32 (sext (i24 (trunc SR:$a)))), (NEG SR:$a)>;
def : Pat<(i32 (load SR:$a)), (NEG SR:$a)>;
def : Pat<(add SR:$a, 300), (NEG SR:$a)>;
def : Pat<(mul Word:$a, S1), (NEG $a)>;
def : Pat<(xor TR:$a, 300), (NEG TR:$a)>;
foreach name = ["AND", "AND2"] in
  def name : Inst<(outs SR:$rd), (ins SR:$a, TR:$b), name # " $rd, $a, $b",
                  [(set SR:$rd, (and SR:$a, TR:$b))]>;
def : InstAlias<"inc $a", (NEG S0, S1)>;

def Full : SchedMachineModel { let CompleteModel = «false|true|?»; }
«def : ProcessorModel<"full", Full, []>;|»
let SchedModel = «Full|Fast» in {
  def First : InstRW<[«WriteMul|ReadALU»], (instregex "«MOV|M|MOVX|(»")>;
  def Second : InstRW<[WriteALU], (instrs «NEG|MUL|First|S0|»)>;
}
«|def : InstRW<[WriteALU], (instrs ADD)>;|let SchedModel = Fast in def : WriteRes<WriteALU, []>;»
"#;

#[test]
fn live_findings_equal_fresh_ones() {
    let choices = |piece: &'static str| Vec::from_iter(piece.split('|'));
    let pieces = Vec::from_iter(TARGET.split(['«', '»']).map(choices));
    let (mut chosen, mut random) = (vec![0; pieces.len()], fastrand::Rng::with_seed(1));
    let (mut live, mut outcomes) = (Fixture::new(""), std::collections::BTreeSet::new());
    for _ in 0..300 {
        // Only a few mistakes at a time, as one hides others.
        let edited = Vec::from_iter((0..chosen.len()).filter(|&it| chosen[it] != 0));
        match random.choice(&edited).filter(|_| random.usize(..5) < edited.len()) {
            Some(&piece) => chosen[piece] = 0,
            None => {
                let piece = 2 * random.usize(..pieces.len() / 2) + 1;
                chosen[piece] = random.usize(1..pieces[piece].len());
            }
        }
        let text = String::from_iter(pieces.iter().zip(&chosen).map(|(piece, &it)| piece[it]));
        live = live.edited(&text);
        if random.u8(..4) == 0 {
            cancel_after(&live, random.usize(..12));
        } else {
            let expected = render(&mut Fixture::new(&text));
            assert_eq!(render(&mut live), expected, "in:\n{text}");
            outcomes.insert(expected);
        }
    }
    assert!(outcomes.len() > 50, "the edits must matter: {outcomes:#?}");
}

fn cancel_after(fixture: &Fixture, most: usize) {
    let polls = AtomicUsize::new(0);
    let cancellation = || {
        if polls.fetch_add(1, Ordering::Relaxed) >= most {
            resume_unwind(Box::new(()));
        }
    };
    _ = catch_unwind(AssertUnwindSafe(|| findings(fixture, &cancellation)));
}

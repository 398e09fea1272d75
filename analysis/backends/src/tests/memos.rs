use std::sync::atomic::{AtomicUsize, Ordering};

use crate::fixture::{Fixture, findings, render};

/// How many queries run after `old` becomes `new`. Each polls for cancellation once.
fn polls(instructions: usize, old: &str, new: &str) -> usize {
    let text = format!(
        r#"include "tiny-model.td"
        // top
        def S0 : Reg<"s0">;
        def SR : RegisterClass<"Tiny", [i32], 32, (add S0)>;
        class Base : Inst<(outs GPR:$rd), (ins GPR:$a), "i $rd, $a"> {{ }}
        def wrapped : PatFrag<(ops node:$a), (sub 0, node:$a)>;
        def ONE : Inst<(outs GPR:$rd), (ins GPR:$a), "one $rd, $a">;
        def : Pat<(wrapped GPR:$a), (ONE GPR:$a)>;
        foreach i = 1...{instructions} in {{
          def I#i : Base;
          let SchedModel = Fast in def : InstRW<[WriteMul], (instregex "I" # i # "$")>;
          def : Pat<(add GPR:$a, i), (!cast<Instruction>("I" # i) GPR:$a)>;
          def : InstAlias<"alias" # i # " $a", (!cast<Instruction>("I" # i) GPR:$a, GPR:$a)>;
        }}"#
    );
    assert!(text.contains(old));
    let mut fixture = Fixture::new(&text);
    assert_eq!(render(&mut fixture), "");
    let polls = AtomicUsize::new(0);
    findings(&fixture.edited(&text.replace(old, new)), &|| {
        _ = polls.fetch_add(1, Ordering::Relaxed)
    });
    polls.into_inner()
}

#[test]
fn work_after_edit_is_independent_of_target_size() {
    for (old, new) in [
        ("// top", "def : Pat<(sub 2, GPR:$a), (ONE FPR:$a)>;"),
        ("// top", "def : Pat<(sub 2, GPR:$a"),
        ("// top", "def T0 : Reg<\"t0\">;"),
        ("// top", "def Word : ValueTypeByHwMode<[DefaultMode], [i32]>;"),
        ("// top", "let SchedModel = Fast in def : InstRW<[WriteALU], (instregex \"MU\")>;"),
        ("(add S0)", "(add S0, R0)"),
        ("[i32], 32, (add S0)", "[f32], 32, (add S0)"),
        ("> { }", "> { int Added = 1; }"),
        ("def ONE :", "let Size = Unknown in def ONE :"),
        ("def ONE", "let AddedComplexity = 1 in def ONE"),
        (r#"(ins GPR:$a), "one"#, r#"(ins FPR:$a), "one"#),
        ("(sub 0, node:$a)", "(sub 1, node:$a)"),
    ] {
        assert_eq!(polls(5, old, new), polls(50, old, new), "{new}");
    }
}

#[test]
fn new_instruction_reruns_only_each_instregex() {
    let polls = |count| polls(count, "// top", r#"def TWO : Inst<(outs), (ins), "two">;"#);
    assert_eq!(polls(50) - polls(5), 45);
}

#[test]
fn unread_field_reruns_nothing() {
    assert_eq!(polls(5, "> { }", "> { int Added = 1; }"), 0);
    assert_eq!(polls(5, "def ONE", "let isBranch = 1 in def ONE"), 0);
    assert!(polls(50, r#""i $rd"#, r#""j $rd"#) >= 50);
}

#[test]
fn swapped_anonymous_numbers() {
    let text = |first: &str, second: &str| {
        format!(
            r#"include "tiny.td"
            def X : Inst<(outs GPR:$rd), (ins GPR:$a), "x $rd, $a">;
            {first}
            {second}
            defm a : Loads; defm b : Adds;"#
        )
    };
    let loads = "multiclass Loads { def : Pat<(i32 (load GPR:$a)), (X GPR:$a)>; }";
    let adds = "multiclass Adds { def : Pat<(add GPR:$a, GPR:$a), (X GPR:$a)>; }";
    let mut live = Fixture::new(&text(loads, adds));
    assert_eq!(render(&mut live), "");
    live = live.edited(&text(adds, loads));
    assert!(render(&mut live).contains("flag-contradicts-pattern"));
    live = live.edited(&text(loads, adds));
    assert_eq!(render(&mut live), "");
}

#[test]
fn class_without_records_comes_and_goes() {
    let text = |parent: &str| format!("include \"tiny.td\"\nclass Base;\nclass Port : {parent};");
    let mut live = Fixture::new(&text("Base"));
    assert_eq!(render(&mut live), "");
    live = live.edited(&text("SearchableTable"));
    assert!(render(&mut live).contains("empty-table"));
    live = live.edited(&text("Base"));
    assert_eq!(render(&mut live), "");
}

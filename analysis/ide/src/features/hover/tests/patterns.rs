//! Patterns and fragments.

use expect_test::expect;

use super::{check_node, hover};

const RUN: &str = "// RUN: -gen-global-isel\ninclude \"tiny-gisel.td\"\n";

fn first_part(text: &str) -> String {
    format!("{}\n", hover(&format!("{RUN}{text}")).unwrap().split("\n\n---").next().unwrap())
}

#[test]
fn pattern_shows_its_rank_and_its_import() {
    expect![[r#"
        **Complexity** 3, cost 1: number 2 of 2 for `add` of i32. Tried first, and may match the same code:
        - `ADDI`, complexity 7, with `HasImm` (main.td:5)

        **GlobalISel** imports this.
    "#]].assert_eq(&first_part(
        r#"
def HasImm : Predicate<"true">;
def : Pat<(add GPR:$x, simm12:$y), (ADDI GPR:$x, imm:$y)> { let Predicates = [HasImm]; }
d$0ef : Pat<(add GPR:$x, GPR:$y), (ADD GPR:$x, GPR:$y)>;
"#,
    ));
}

#[test]
fn skipped_pattern_lists_its_obstacles() {
    expect![[r#"
        **Complexity** 7, cost 1: number 1 of 1 for `sub` of i32. No earlier pattern can match the same code.

        **GlobalISel** skips this: the node `sub` has no `GINodeEquiv`; add `def : GINodeEquiv<G_SUB, sub>;`.

        Also in the way:
        - the transform `negated` has no `GISDNodeXFormEquiv`; add `def : GICustomOperandRenderer<…>, GISDNodeXFormEquiv<negated>;` and its C++.

        A quick fix here writes a `GINodeEquiv` for `sub`, or a renderer for `negated`.
    "#]].assert_eq(&first_part(
        r#"
def negated : SDNodeXForm<imm, [{ return negate(N); }]>;
d$0ef : Pat<(sub GPR:$x, simm12:$y), (ADDI GPR:$x, (negated imm:$y))>;
"#,
    ));
}

#[test]
fn template_counts_its_patterns() {
    expect![[r#"
        The first of its 3 patterns:

        **Complexity** 3, cost 1: number 1 of 1 for `add` of i32. No earlier pattern can match the same code.

        **GlobalISel** imports 2 of 3 patterns: the node `sub` has no `GINodeEquiv`; add `def : GINodeEquiv<G_SUB, sub>;`.

        A quick fix here writes a `GINodeEquiv` for `sub`.
    "#]].assert_eq(&first_part(
        "foreach op = [add, sub, shl] in\n  d$0ef : Pat<(op GPR:$x, GPR:$y), (ADD GPR:$x, GPR:$y)>;\n",
    ));
}

#[test]
fn target_without_globalisel_says_nothing_of_it() {
    check_node(
        "def INC : Inst<(outs GPR:$rd), (ins GPR:$x)>;\nd$0ef : Pat<(add GPR:$x, 1), (INC GPR:$x)>;",
        expect![[r#"
            **Complexity** 8, cost 1: number 1 of 1 for `add` of i32. No earlier pattern can match the same code.
        "#]],
    );
}

#[test]
fn node_in_a_type_conflict_says_so() {
    let pattern = "def : Pat<(shl FPR:$x, GPR:$y), (ADD $x, $y)>;";
    let at = |word: &str| {
        let marked = pattern.replacen(word, &format!("$0{word}"), 1);
        let add = r#"def ADD : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "add $d, $a, $b">;"#;
        hover(&format!("include \"tiny.td\"\n{add}\n{marked}")).unwrap()
    };
    let all = ["shl", "FPR", "GPR", "ADD"].map(at).join("\n");
    assert!(all.contains("is in a type conflict") && !all.contains("no type"), "{all}");
}

#[test]
fn fragment_says_its_predicates_in_words() {
    let text = hover(&format!(
        r#"{RUN}
let IsLoad = true, IsZeroExtLoad = true in def zextload : PatFrag<(ops node:$p), (ld node:$p)>;
let IsLoad = true, MemoryVT = i1, AddressSpaces = [1, 3], HasOneUse = true in
def zextloadi1 : PatFrag<(ops node:$p), (zextload node:$p)>;
def add$0ed : PatFrag<(ops node:$p), (add (zextloadi1 node:$p), simm12)>;
"#
    ));
    expect![[r#"
        - `ld` must be a zero-extending load of i1, in address space 1 or 3
        - `ld` must have just one use
        - `imm` must pass the test `return isInt<12>(Imm);`

    "#]]
    .assert_eq(text.unwrap().split_inclusive("\n\n").next().unwrap());
}

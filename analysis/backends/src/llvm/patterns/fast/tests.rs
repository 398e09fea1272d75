use crate::fixture;

const TARGET: &str = r#"// RUN: -gen-fast-isel
include "tiny.td"
def HasShort : Predicate<"hasShort()">;
def AlsoShort : Predicate<"hasShort()">;
def Low : RegisterClass<"Tiny", [i32], 32, (add R0, R1)>;
class Binary<list<dag> pattern = []> : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$b), "", pattern>;
def ADD : Binary;
def ADDI : Inst<(outs GPR:$rd), (ins GPR:$a, i32imm:$b)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD GPR:$a, GPR:$b)>;
"#;

fn codes(text: &str) -> Vec<&'static str> {
    fixture::diagnostics(&[TARGET, text].concat()).iter().map(|it| it.code.name()).collect()
}

#[test]
fn duplicate_with_a_subclass() {
    fixture::check(&format!(
        "{TARGET}
def : Pat<(add GPR:$a, Low:$b), (ADD GPR:$a, Low:$b)>;
       // ^^^^^^^^^^^^^^^^^^^^ duplicate-fast-pattern"
    ));
}

#[test]
fn patterns_that_are_not_simple() {
    let text = "
def QUIET : Binary { let FastISelShouldIgnore = true; }
def : Pat<(add GPR:$a, GPR:$b), (QUIET GPR:$a, GPR:$b)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD GPR:$b, GPR:$a)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD (ADD GPR:$a, GPR:$a), GPR:$b)>;
def : Pat<(sub GPR:$a, GPR:$b), (ADD GPR:$a, GPR:$b)>;
def : Pat<(sub Low:$a, GPR:$b), (ADD Low:$a, GPR:$b)>;";
    assert_eq!(codes(text), [""; 0]);
}

#[test]
fn constants_differ_by_their_test() {
    let pattern = |leaf| format!("def : Pat<(add GPR:$a, {leaf}:$b), (ADDI GPR:$a, imm:$b)>;");
    assert_eq!(codes(&["imm", "simm12"].map(pattern).concat()), [""; 0]);
    assert_eq!(codes(&["simm12", "simm12"].map(pattern).concat()), ["duplicate-fast-pattern"]);
}

#[test]
fn predicates_are_compared_by_their_code() {
    let pattern =
        |it| format!("def : Pat<(add GPR:$a, GPR:$b), (ADD GPR:$a, GPR:$b)>, Requires<[{it}]>;");
    assert_eq!(codes(&pattern("HasShort")), [""; 0]);
    assert_eq!(codes(&["HasShort", "AlsoShort"].map(pattern).concat()), ["duplicate-fast-pattern"]);
}

#[test]
fn later_instruction_is_tried_first() {
    let general = "def A : Binary<[(set GPR:$rd, (sub GPR:$a, GPR:$b))]>;";
    let special = "def B : Binary<[(set GPR:$rd, (sub GPR:$a, GPR:$b))]>, Requires<[HasShort]>;";
    assert_eq!(codes(&[general, special].concat()), [""; 0]);
    assert_eq!(codes(&[special, general].concat()), ["shadowed-fast-pattern"]);
}

#[test]
fn ties_and_repeated_predicates_by_release() {
    let pattern = |(name, predicates)| {
        format!(
            "def {name} : Pat<(sub GPR:$a, GPR:$b), (ADD GPR:$a, GPR:$b)>, Requires<[{predicates}]>;"
        )
    };
    let counts = |pair: [_; 2]| {
        let text = pair.map(pattern).concat();
        [16, 17].map(|release| codes(&format!("// RELEASE: {release}\n{text}")).len())
    };
    assert_eq!(counts([("P1", "HasShort"), ("P2", "")]), [1, 1]);
    assert_eq!(counts([("P9", "HasShort"), ("P10", "")]), [0, 1]);
    assert_eq!(counts([("P1", "HasShort"), ("P2", "HasShort, HasShort")]), [0, 1]);
}

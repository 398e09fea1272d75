use expect_test::expect;
use records::audit::audit;
use records::threads::on_deep_stack;
use records::{Diagnostic, merged};

use crate::fixture::Fixture;
use crate::{BuildFacts, Config, registry, schema};

const HEADER: &str = r#"
class Predicate;
def A : Predicate; def B : Predicate; def C : Predicate;
class Requires<list<Predicate> all> { list<Predicate> Predicates = all; }
class Instruction { list<Predicate> Predicates = []; int Size = 0; bit isCall = 0; bits<8> Inst; }
"#;

fn lints(fixture: &mut Fixture) -> Vec<Diagnostic> {
    let Fixture { evaluation, loaded, markup } = fixture;
    let lines = markup.files[&markup.root].lines();
    let enabled = lines.filter_map(|line| line.strip_prefix("// ENABLE: ")).map(String::from);
    let config = Config::new(evaluation.records(), &BuildFacts::default());
    let config = config.enabling(enabled.collect());
    let audit = on_deep_stack(|| audit(evaluation, loaded, &schema::has_class, &|| ()));
    merged(registry::check_assignments(&audit, &config))
}

/// Asserts that the lints are exactly the marked ones, and that the text has no error.
#[track_caller]
fn check(text: &str) {
    let mut fixture = Fixture::new(&[HEADER, text].concat());
    let found = [fixture.diagnostics(&[]), lints(&mut fixture)].concat();
    fixture.markup.assert_marks(&found);
}

/// The same for a text that has errors, which are not marked.
#[track_caller]
fn check_despite_errors(text: &str) {
    let mut fixture = Fixture::new(&[HEADER, text].concat());
    assert!(!fixture.diagnostics(&[]).is_empty());
    let found = lints(&mut fixture);
    fixture.markup.assert_marks(&found);
}

#[test]
fn requires_is_lost_to_a_let_or_a_later_parent() {
    check(
        r#"
class Late { list<Predicate> Predicates = [C]; }
multiclass Forms<Predicate p> { def r : Instruction, Requires<[p]>; }
                                                  // ^^^^^^^^ requires-lost
multiclass Plain { def r : Instruction; }
let Predicates = [A] in {
  def X : Instruction, Requires<[A, B]>;
                    // ^^^^^^^^ requires-lost
  defm Y : Forms<B>;
  defm Z : Plain, Requires<[B]>;
               // ^^^^^^^^ requires-lost
}
def W : Instruction, Requires<[A]>, Late;
                  // ^^^^^^^^ requires-lost
"#,
    );
}

#[test]
fn requires_that_is_repeated_or_a_default() {
    check(
        r#"
class Guarded : Instruction, Requires<[B]>;
multiclass Forms<Predicate p> { def r : Instruction, Requires<[p]>; }
let Predicates = [A, C] in {
  def X : Instruction, Requires<[A]>;
  def Y : Guarded;
  defm Z : Forms<B>;
  foreach p = [C] in defm W : Forms<p>;
}
"#,
    );
}

#[test]
fn let_must_lose_in_every_record() {
    check(
        r#"
let Size = 2 in {
 // ^^^^ let-never-wins
  def X : Instruction { let Size = 4; }
  let Size = 8 in def Y : Instruction;
}
let Size = 2 in {
  def Z : Instruction { let Size = 4; }
  def W : Instruction;
}
multiclass Sized<int n> { def r : Instruction { let Size = n; } }
let Size = 4 in { defm U : Sized<2>; defm V : Sized<4>; }
"#,
    );
}

#[test]
fn let_that_loses_nothing() {
    check(
        r#"
let isCall = 1 in def X : Instruction { let isCall = true; }
let Predicates = [A] in def Y : Instruction { let Predicates = [B, A]; }
let Predicates = [A] in def Z : Instruction { let append Predicates = [B]; }
let Size = ? in def W : Instruction { let Size = 1; }
def V : Instruction { let Inst = 0; let Inst{7-0} = 1; }
"#,
    );
}

#[test]
fn use_may_restore_the_default() {
    check(
        r#"
multiclass M { let isCall = 1 in def r : Instruction, Requires<[A]>; }
let isCall = false, Predicates = []<Predicate> in defm X : M;
"#,
    );
}

#[test]
fn class_is_judged_without_its_users() {
    check(
        r#"
let Size = 2 in class Short : Instruction { let isCall = 1; }
def X : Short { let Size = 4; let isCall = 0; }
let Size = 2 in class Sized<int n> : Instruction { let Size = n; }
let Predicates = [A] in class Unused : Instruction { let Predicates = [B]; }
 // ^^^^^^^^^^ let-never-wins
class Twice<int n> : Instruction { let Size = 1; let Size = n; }
                                    // ^^^^ let-never-wins
"#,
    );
}

#[test]
fn let_of_some_bits() {
    check(
        r#"
let Inst<1-0> = 1 in def X : Instruction { let Inst{0} = 0; let Inst{1} = 1; }
 // ^^^^ let-never-wins
let Inst<1-0> = 1 in def Y : Instruction { let Inst{0} = 0; }
let Inst<1-0> = 1 in def Z : Instruction { let Inst = 5; }
"#,
    );
}

#[test]
fn multiclass_that_other_roots_may_use() {
    let multiclass = "multiclass M { let Size = 2 in def r : Instruction; }";
    let count = |header: &str| {
        let root = "include \"m.td\"\nlet Size = 4 in defm X : M;";
        lints(&mut Fixture::new(&format!("//- /root.td\n{root}\n//- /m.td\n{header}"))).len()
    };
    assert_eq!(count(&format!("{HEADER}{multiclass}")), 1);
    assert_eq!(count(&format!("#ifndef M_TD\n#define M_TD\n{HEADER}{multiclass}\n#endif\n")), 0);
    check(
        "let Size = 2 in {
           multiclass Unused { def r : Instruction; }
           def X : Instruction { let Size = 4; }
         }",
    );
}

#[test]
fn let_for_a_def_that_gives_no_record() {
    check(
        r#"
let Size = 2 in { def X : Instruction { let Size = 4; } if false then def Y : Instruction; }
let Size = 2 in { def Z : Instruction { let Size = 4; } foreach i = []<int> in def W#i : Instruction; }
multiclass M<bit wide> {
  let Size = 2 in if wide then { def w : Instruction { let Size = 4; } } else { def n : Instruction; }
}
defm U : M<true>;
multiclass N<bit wide> { let Size = 2 in { def n : Instruction; if wide then def w : Instruction; } }
                          // ^^^^ let-never-wins
let Size = 4 in defm V : N<false>;
let Size = 2 in foreach i = [1] in def T#i : Instruction { let Size = 4; }
 // ^^^^ let-never-wins
"#,
    );
}

#[test]
fn macros_may_decide_what_wins() {
    check(
        r#"
let Size = 2 in {
  def X : Instruction { let Size = 4; }
#ifdef MORE
  def Y : Instruction;
#endif
}
def Z : Instruction {
  let Size = 2;
  let Inst{3-0} = 0;
#ifndef SMALL
  let Size = 4;
  let Inst{3-0} = 1;
#endif
}
"#,
    );
}

#[test]
fn let_in_a_multiclass_is_not_offered_for_removal() {
    let text = "multiclass M { let Size = 2 in def r : Instruction; } let Size = 4 in defm X : M;";
    let found = lints(&mut Fixture::new(&[HEADER, text].concat()));
    assert!(matches!(&found[..], [lint] if lint.fixes.is_empty()));
}

#[test]
fn multiclasses_that_bring_a_lost_let() {
    let text = "multiclass M { let Size = 2 in def r : Instruction; }
        multiclass Inner { defm a : M; } multiclass Outer : Inner;
        multiclass Other { def r : Instruction; }
        let Size = 4 in defm X : M;";
    let Fixture { evaluation, loaded, .. } = &mut Fixture::new(&[HEADER, text].concat());
    let mut audit = on_deep_stack(|| audit(evaluation, loaded, &schema::has_class, &|| ()));
    audit.overwrites[0].multiclasses.sort();
    assert_eq!(audit.overwrites[0].multiclasses, ["Inner", "M", "Outer"]);
}

#[test]
fn bit_ranges() {
    check(
        r#"
class Format : Instruction {
  let Inst{7-0} = 0;
  let Inst{3-0} = 1;
  let Inst{5-3} = 1;
   // ^^^^ bit-ranges-overlap
  let Inst{7} = 1;
  let Inst{7} = 0;
   // ^^^^ bit-ranges-overlap
}
def X : Format { let Inst{4} = 1; let Inst{4-1} = 0; }
"#,
    );
}

#[test]
fn redeclarations() {
    check(
        r#"
class Format<int n> : Instruction { let Inst{1-0} = 1; int Cost = n; }
def X : Format<?> { bits<8> Inst; let Inst{0} = 1; }
                         // ^^^^ redeclaration-erases
def Y : Format<?> { bits<8> Inst; let Inst{3-0} = 1; int Cost; int Size = 4; }
def Z : Format<1> { int Cost; int Size; let Size = 2; }
                     // ^^^^ redeclaration-erases
"#,
    );
}

#[test]
fn field_in_another_case() {
    check(
        r#"
class Described { bit IsCall = 1; }
                   // ^^^^^^ field-differs-in-case
class Flagged<bit IsCall> : Instruction { let isCall = IsCall; }
def X : Described, Instruction;
def Y : Instruction { bits<2> size = 0; int SIZE = 1; let Size = SIZE; int own; int Own; }
"#,
    );
}

#[test]
fn one_mistake_gets_one_warning() {
    check(
        r#"
// ENABLE: field-declared-again
let Size = 2 in def X : Instruction { int Size; }
 // ^^^^ let-never-wins
def Y : Instruction { int Size; }
                       // ^^^^ redeclaration-erases
def Z : Instruction { int Size = 1; }
                       // ^^^^ field-declared-again
multiclass M {
  def r : Instruction, Requires<[A]>;
                    // ^^^^^^^^ requires-lost
  let Predicates = [B] in def i : Instruction;
}
let Predicates = [C] in defm W : M;
"#,
    );
}

#[test]
fn errors_cause_no_lints() {
    let loser = "def X : Instruction { let Size = 4; }";
    let multiclass =
        "multiclass M { let Size = 2 in def r : Instruction; } let Size = 4 in defm X : M;";
    for text in [
        format!("let Size = 2 in {{ {loser} def Y : Instructio; }}"),
        format!("let Size = 2 in {{ {loser} defm Y : Absent; }}"),
        format!("let Size = 2 in {{ {loser} include \"absent.td\" }}"),
        format!("let Size = 2 in {{ {loser} }} def Y : Instruction; }}"),
        format!("let Size = 2 in {{ {loser} de }}"),
        format!("{multiclass} defm Y : Mm;"),
        "let Predicates = [A] in { def X : Instruction; def Y : Instruction, Requires<[B]>;".into(),
        "def X : Instruction { int Size; let Size = ; }".into(),
        "def X : Instruction { int Size; let Siz = 1; }".into(),
        "def X : Instruction { let Inst{3-0} = 0; let Inst{4-3 = 0; }".into(),
    ] {
        check_despite_errors(&text);
    }
}

#[test]
fn error_elsewhere_hides_no_lint() {
    check_despite_errors(
        r#"
let Predicates = [A] in {
  def X : Instruction, Requires<[B]>;
                    // ^^^^^^^^ requires-lost
  def Y : Absent;
}
"#,
    );
}

#[test]
fn edits_give_what_a_fresh_start_gives() {
    let choices: [&[&str]; 6] = [
        &["defvar n = 2;", "defvar n = 4;"],
        &["class I : Instruction;", "class I : Instruction { int size = 1; }", "class I;"],
        &["multiclass M { let Size = n in def r : I, Requires<[A]> { bit isCall; } }"],
        &["let Size = 4, Predicates = [B] in defm X : M;", "let Predicates = [A] in defm X : M;"],
        &["", "", "defm Y : M;", "defm Y : Absent;"],
        &["", "defvar read = Xr.size;"],
    ];
    let (mut fixture, mut state, mut total) = (Fixture::new(HEADER), 1_usize, 0);
    for _ in 0..200 {
        let lines = choices.map(|all| {
            state = (state * 75 + 74) % 65_537;
            all[state % all.len()]
        });
        let text = [HEADER, &lines.join("\n")].concat();
        fixture = fixture.edited(&text);
        let found = lints(&mut fixture);
        assert_eq!(found, lints(&mut Fixture::new(&text)), "{text}");
        total += found.len();
    }
    assert!(total > 100);
}

#[test]
fn each_winner_is_linked() {
    let text = r#"
let Predicates = [A] in {
  let Predicates = [B] in def X : Instruction;
  def Y : Instruction { let Predicates = [C]; }
}"#;
    let mut fixture = Fixture::new(&[HEADER, text].concat());
    let found = lints(&mut fixture);
    expect![[r#"
        main.td:6:5 `Predicates` let-never-wins: this `let` never wins: another `let` sets `Predicates` to `[B]`, without `A`
          main.td:7:7 `Predicates` this wins
          main.td:8:29 `Predicates` this wins
    "#]].assert_eq(&fixture.markup.render(&found));
}

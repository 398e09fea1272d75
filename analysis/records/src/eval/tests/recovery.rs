//! One mistake gives one error.

use expect_test::expect;

use crate::fixture::{Fixture, check, check_messages};

#[test]
fn def_with_unknown_parent_fits_everywhere() {
    check(
        r#"
class Inst { int Size = 4; }
def Nop : Instr { let Size = 2; int Bits = !mul(Size, 8); }
       // ^^^^^ unknown-class
def User { Inst I = Nop; int S = Nop.Size; }
"#,
    );
}

#[test]
fn uses_of_failed_defm() {
    check(
        r#"
multiclass Forms { def rr; }
multiclass Outer { defm _x : Froms; }
                          // ^^^^^ unknown-multiclass
defm ADD : Outer;
def User { dag D = (ADD_xrr SUB); }
                         // ^^^ unknown-name
"#,
    );
}

#[test]
fn uses_of_failed_loop() {
    check(
        r#"
foreach i = indices in def R # i;
         // ^^^^^^^ unknown-name
def User { dag D = (R0); }
"#,
    );
}

#[test]
fn unknown_names_after_failed_include() {
    check(
        r#"
def A : Before;
     // ^^^^^^ unknown-class
include "missing.td"
     // ^^^^^^^^^^^^ missing-include
def B : After;
"#,
    );
}

#[test]
fn independent_errors_are_all_reported() {
    check(
        r#"
class C<int n> { int N = n; assert !lt(n, 5), "large"; }
def A : C<7> { int X = one; string Y = 2; }
       // ^ assertion-failed
                    // ^^^ unknown-name
                                    // ^ type-mismatch
"#,
    );
}

#[test]
fn repeated_unknown_name_is_one_error() {
    check_messages(
        "def A { dag D = (gone); }\ndef B { dag D = (gone gone); }",
        expect![[r#"
        main.td:1:18 `gone` unknown-name: `gone` is not defined (and in 2 more places)
          main.td:2:18 `gone` the same here
          main.td:2:23 `gone` the same here
    "#]],
    );
}

#[test]
fn new_argument_is_one_error() {
    check_messages(
        "class C<int added>;\ndef A : C; def B : C; def D : C; def E : C;",
        expect![[r#"
            main.td:1:13 `added` missing-argument: `C` needs a value for its argument `added`, an `int` (and in 3 more places)
              main.td:2:9 `C` the same here
              main.td:2:20 `C` the same here
              main.td:2:31 `C` the same here
              main.td:2:42 `C` the same here
        "#]],
    );
}

#[test]
fn parent_with_mismatched_arguments() {
    check(
        r#"
class Inst<string asm> { bit isCall = 0; }
class Pat<dag pattern>;
let isCall = 1 in def CALL : Pat<"call">;
                              // ^^^^^^ type-mismatch
def User { Inst I = CALL; }
"#,
    );
}

#[test]
fn doubled_keyword() {
    check(
        r#"
class C;
def A_x : C;
multiclass M<string s> {
    defvar defvar suffix = s;
 // ^^^^^^ syntax-error
  def NAME { C c = !cast<C>("A" # suffix); }
}
defm B : M<"_x">;
"#,
    );
}

#[test]
fn pasted_variable_of_a_misspelt_defvar() {
    check(
        r#"
class C;
multiclass M<string s> {
    defva suffix = s;
 // ^^^^^ syntax-error
  def NAME { C c = !cast<C>("A" # suffix); }
}
defm B : M<"_x">;
"#,
    );
}

#[test]
fn unclosed_let_marks_nothing_below() {
    check(
        r#"
//- /main.td
include "open.td"
def User { int N = shared; }
//- /open.td
let Size = 2 in {
             // ^ syntax-error
defvar shared = 1;
def NoSize;
def Wrong : Absent;
         // ^^^^^^ unknown-class
"#,
    );
}

#[test]
fn records_below_an_unclosed_let_are_whole() {
    let fixture = Fixture::new(
        r#"
class Inst { int Size = 4; }
let Size = 2 in {
def Covered : Inst;
def NoSize;
def Beyond : Inst;
"#,
    );
    let size = |name| {
        let record = fixture.evaluation.records().def(name).unwrap();
        assert!(!record.is_broken());
        record.value(crate::FieldName("Size")).unwrap().to_string()
    };
    assert_eq!([size("Covered"), size("Beyond")], ["2", "4"]);
}

#[test]
fn unfinished_defm_repeats_no_parent() {
    check(
        r#"
class Wide;
multiclass Inner { def x; }
multiclass Outer {
  defm a : Inner, Wide
               // ^^^^ syntax-error
}
defm A : Outer, Wide;
"#,
    );
}

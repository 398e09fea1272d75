use expect_test::expect;

use crate::fixture::{check, check_messages};

#[test]
fn word_in_pasted_string() {
    check(
        r#"
include "tiny.td"
multiclass Inner<string asm> { def rr : Inst<(outs GPR:$rd), (ins), !strconcat(asm, " ; end")>; }
multiclass Outer<int n, string operands> { defm _a : Inner<"op" # n # "\t" # operands>; }
defm A : Outer<12, "$rd,\t" "$rs">;
                          // ^^^ unknown-operand
"#,
    );
}

#[test]
fn dag_argument_through_operators() {
    check(
        r#"
include "tiny.td"
defvar extra = (ins GPR:$b, i32:$c);
                         // ^^^ invalid-operand-type
class Wide<bit more, dag inputs> : Inst<(outs), !con(inputs, !if(more, extra, (ins)))>;
def A : Wide<1, (ins GPR:$a)>;
"#,
    );
}

#[test]
fn element_through_foreach() {
    check(
        r#"
include "tiny.td"
foreach type = [i32, f32] in def A # type : Inst<(outs), (ins !if(!eq(type, i32), GPR, type):$a)>;
                  // ^^^ invalid-operand-type
"#,
    );
}

#[test]
fn mistake_in_class_is_one_error() {
    check_messages(
        r#"
class Use<int n> { dag D = (!cast<Use>("RR" # n)); }
def A : Use<1>; def B : Use<2>; def C : Use<3>;
"#,
        expect![[r#"
            main.td:1:29 `!cast<Use>("RR" # n)` unknown-name: `!cast` finds no record named `RR1` at this point (and in 2 more records)
              main.td:2:13 `1` for this use
        "#]],
    );
}

#[test]
fn faulty_use_of_correct_class() {
    check_messages(
        r#"
include "tiny.td"
class Tied<dag inputs> : Inst<(outs GPR:$rd), inputs> { let Constraints = "$rd = $rs"; }
def A : Tied<(ins GPR:$rs)>;
def B : Tied<(ins GPR:$rs)>;
def C : Tied<(ins GPR:$src)>;
"#,
        expect![[r#"
            main.td:5:9 `Tied` unknown-operand: `C` has no operand `$rs`; it has `$rd` and `$src`
              main.td:2:31 `(outs GPR:$rd)` its outputs are named here
              main.td:5:14 `(ins GPR:$src)` its inputs are named here
              main.td:2:82 `$rs` it fails here
        "#]],
    );
}

#[test]
fn wrong_template_argument() {
    check_messages(
        r#"
class Align<int bytes> { int Shift = !logtwo(bytes); }
multiclass Both<string name, int bytes> { def a : Align<bytes>; }
defm X : Both<"x", 4>;
defm Y : Both<"y", 0>;
"#,
        expect![[r#"
            main.td:4:20 `0` invalid-operand: `!logtwo` needs a positive number, but gets 0
              main.td:2:57 `bytes` it is passed on here
              main.td:1:38 `!logtwo(bytes)` it fails here
        "#]],
    );
}

#[test]
fn messages_hide_anonymous_numbers() {
    check_messages(
        r#"
class Tag<int n>;
multiclass M { def _x { assert 0, NAME; } }
defm : M;
def A { int N = Tag<1>; }
"#,
        expect![[r#"
            main.td:2:32 `0` assertion-failed: assertion failed: …
              main.td:3:8 `M` for this use
            main.td:4:17 `Tag<1>` type-mismatch: `N` must be an `int`, but `Tag<…>` is a record of class `Tag`
        "#]],
    );
}

use expect_test::expect;

use super::check_records;
use crate::fixture::{Fixture, check, check_messages};

#[test]
fn hints_for_unknown_names() {
    check_messages(
        r#"
class Inst<int size> { bit isCall = 0; int Bits = !mul(sise, 8); }
multiclass Forms { def rr; }
def A : Forms;
defm B : Inst<1>;
def C : Inst<1> { let IsCall = 1; list<Inst> L = [Later]; }
def Later : Ints<1>;
"#,
        expect![[r#"
            main.td:1:56 `sise` unknown-name: `sise` is not defined; did you mean `size`?
            main.td:3:9 `Forms` unknown-class: there is no class `Forms`; it is a multiclass, which needs `defm`
              main.td:2:12 `Forms` defined here
            main.td:4:10 `Inst` unknown-multiclass: there is no multiclass `Inst`; it is a class, which a `def` takes, or a `defm` after all its multiclasses
              main.td:1:7 `Inst` defined here
            main.td:5:23 `IsCall` unknown-field: `C` has no field `IsCall`; did you mean `isCall`?
            main.td:5:51 `Later` unknown-name: `Later` is not defined; its definition comes only later
              main.td:6:5 `Later` defined here
            main.td:6:13 `Ints` unknown-class: there is no class `Ints`; did you mean `Inst`?
        "#]],
    );
}

#[test]
fn duplicates() {
    check(
        r#"
def A;
def A;
 // ^ duplicate-definition
defvar A = 1;
    // ^ duplicate-definition
class C<int x, int x> { int F; defvar F = 1; }
                // ^ duplicate-definition
                                   // ^ duplicate-definition
"#,
    );
}

#[test]
fn reserved_name() {
    check(
        r#"
class C { string NAME; }
              // ^^^^ reserved-name
"#,
    );
}

#[test]
fn repeated_parent() {
    check(
        r#"
class A; class B : A;
def X : B, A;
        // ^ repeated-parent
"#,
    );
}

#[test]
fn arguments() {
    check_messages(
        r#"
class Reg<string name, int number, int width = ?>;
def A : Reg<"a", 1>;
def B : Reg<"b", 1, 2, 3>;
def C : Reg<1, 2>;
def D : Reg<"d", 1, number = 2>;
"#,
        expect![[r#"
            main.td:2:9 `Reg` missing-argument: `Reg` needs a value for its argument `width`, an `int`
              main.td:1:40 `width` `width` has no default
            main.td:3:24 `3` unexpected-argument: `Reg` takes 3 arguments, so argument 4 is one too many
              main.td:1:7 `Reg` `Reg` is declared here
            main.td:4:13 `1` type-mismatch: argument `name` of `Reg` must be a `string`, but `1` is an `int`
              main.td:1:18 `name` `name` is declared here
            main.td:5:21 `number` unexpected-argument: argument `number` of `Reg` is given twice
              main.td:1:7 `Reg` `Reg` is declared here
        "#]],
    );
}

#[test]
fn types() {
    check_messages(
        r#"
class Reg; class Imm; def R : Reg; def I : Imm;
class C {
  string S = 1;
  list<Reg> L = [R, I];
  int N = !add("a", 1);
  int M = !if(1, 2, "b");
  defvar empty = [];
  int P = !add(1);
}
"#,
        expect![[r#"
            main.td:3:14 `1` type-mismatch: `S` must be a `string`, but `1` is an `int`
            main.td:4:21 `I` type-mismatch: each element of this list must be a record of class `Reg`, but `I` is a record of class `Imm`
            main.td:5:16 `"a"` type-mismatch: `!add` needs a number here, but `"a"` is a `string`
            main.td:6:21 `"b"` type-mismatch: the results of `!if` must share a type, but `"b"` is a `string` and follows an `int`
            main.td:7:18 `[]` untyped-value: nothing tells the type of this list's elements; add it, as in `[]<int>`
            main.td:8:11 `!add` malformed-operation: `!add` takes at least 2 operands, not 1
        "#]],
    );
}

#[test]
fn bit_ranges() {
    check(
        r#"
class C<bits<4> v, int i> {
  bits<4> B;
  let B{4} = 1;
   // ^ invalid-bit-range
  bit X = v{4};
       // ^^^^ invalid-bit-range
  bit Y = v{i};
         // ^ not-constant
}
"#,
    );
}

#[test]
fn unresolved_values_in_defs() {
    check(
        r#"
defvar sizes = [1, 2];
class C<bits<2> b, int i> { bits<2> B = b; int Size = sizes[i]; }
class Unused : C<7, 7>;
def A : C<4, 0>;
       // ^ value-out-of-range
def B : C<0, 2>;
          // ^ index-out-of-range
def D { int U; int V = !add(U, 1); }
                    // ^^^^^^^^^^ unresolved-value
"#,
    );
}

#[test]
fn invalid_operands() {
    check(
        r#"
defvar a = !div(1, 0);
        // ^^^^^^^^^^ invalid-operand
defvar b = !cond(0: 1);
        // ^^^^^^^^^^^ no-true-condition
defvar c = !match("a", "(");
        // ^^^^^^^^^^^^^^^^ invalid-regex
defvar d = !shl(1, 64);
        // ^^^^^^^^^^^ shift-out-of-range
"#,
    );
}

#[test]
fn self_references() {
    check(
        r#"
class A;
class A : A;
       // ^ self-reference
def B { list<int> L = [1]; let L = L # [2]; }
                                // ^^^^^^^ self-reference
"#,
    );
}

#[test]
fn assertions_and_dumps() {
    check_messages(
        r#"
class Inst<int size> { assert !le(size, 8), NAME # " is\n too long"; }
def Short : Inst<4>;
def Long : Inst<12>;
multiclass M<int n> { assert n, "zero"; def x; }
defm A : M<0>;
dump "size " # 4;
"#,
        expect![[r#"
            main.td:3:17 `12` assertion-failed: assertion failed: Long is too long
              main.td:1:31 `!le(size, 8)` it fails here
            main.td:5:12 `0` assertion-failed: assertion failed: zero
              main.td:4:30 `n` it fails here
            main.td:6:6 `"size " # 4` dump-output: size 4
        "#]],
    );
}

#[test]
fn limits_stop_one_statement() {
    check_messages(
        r#"
class R<int n> { int v = R<!add(n, 1)>.v; }
def A : R<0>;
defvar list_ = !range(2000000000);
defvar text = !foldl("ab", !range(60), sum, i, sum # sum);
def B { bits<100000> b; }
def C : Missing;
"#,
        expect![[r#"
            main.td:2:9 `R` limit-exceeded: `R` is still instantiating itself 13333 levels down, which is past tablegen-analyzer's limit
            main.td:3:16 `!range(2000000000)` limit-exceeded: this makes a list of more than 4000000 elements, which is past tablegen-analyzer's limit
            main.td:4:15 `!foldl("ab", !range(60), sum, i, sum # sum)` limit-exceeded: this makes a string of more than 16000000 bytes, which is past tablegen-analyzer's limit
            main.td:5:9 `bits<100000>` limit-exceeded: a width must be from 0 to tablegen-analyzer's limit of 65536, not 100000
            main.td:6:9 `Missing` unknown-class: there is no class `Missing`
        "#]],
    );
}

#[test]
fn quadratic_constructs_are_limited() {
    let each = |count: usize, part: &str, separator: &str| {
        let numbered = (0..count).map(|number| part.replace('@', &number.to_string()));
        numbered.collect::<Vec<_>>().join(separator)
    };
    for text in [
        format!("class C<{}> {{ int F = p0; }} def A : C<1>;", each(5_001, "int p@", ",")),
        format!("{} def A : {};", each(1_001, "class C@;", ""), each(1_001, "C@", ",")),
        format!("defvar v = {};", each(10_001, "@", " # ")),
        format!("defvar v = !listconcat({});", each(10_001, "[@]", ",")),
    ] {
        let found = Fixture::new(&text).diagnostics(&[]);
        assert_eq!(found.iter().map(|it| it.code.name()).collect::<Vec<_>>(), ["limit-exceeded"]);
    }
}

#[test]
fn unconvertible_cond_arm() {
    check(
        r#"
defvar wide = !cond(false: 0, true: 12, true: 0b10);
                                 // ^^ type-mismatch
class Late<bit flag> { list<int> L = [!cond(true: flag, true: 0)]; }
                                               // ^^^^ type-mismatch
class Open<bit flag> { list<int> L = [!cond(flag: flag, true: 0)]; }
"#,
    );
}

#[test]
fn unconvertible_cond_leaves_field_unset() {
    let text = "def A { int F = !cond(true: {1, ?}, true: 0); }";
    check_records(text, expect!["def A { int F = ?; }\n"]);
}

#[test]
fn dump_with_trailing_class() {
    check(
        r#"
class Tag;
multiclass Quiet { assert true, "holds"; def a; }
multiclass Loud { if false then dump "never"; if !empty(NAME) then dump NAME; def a; }
defm A : Quiet, Tag;
multiclass Outer { defm B : Loud, Tag; }
                               // ^^^ dump-with-trailing-class
"#,
    );
}

#[test]
fn field_redeclared_with_other_width() {
    check(
        r#"
class Format { bits<4> rd; int Size; }
def A : Format { bits<5> rd; }
                      // ^^ type-mismatch
def B : Format { int rd = 1; bits<2> Size = 2; }
"#,
    );
}

#[test]
fn expanded_record_drops_dumps() {
    check("multiclass M { def a { dump 1; } } defm A : M; foreach i = [1] in def B { dump i; }");
}

#[test]
fn instance_that_is_never_made() {
    check_messages(
        r#"
class Bag<list<int> items> { list<int> Items = items; }
class Shelf<list<int> base, int extra> { Bag Top = Bag<!foreach(i, base, !add(i, extra))>; }
class Bare<int extra> : Shelf<[], extra>;
def Hall : Bare<1>;
def Direct : Shelf<[], 1>;
"#,
        expect![[r#"
            main.td:4:17 `1` unresolved-value: `Top` has no value: `Bag<[]>` never becomes a record, as an operator dropped an unknown from its arguments; test for that case with `!if`
              main.td:3:25 `Shelf` it is passed on here
              main.td:2:52 `Bag<!foreach(i, base, !add(i, extra))>` it fails here
        "#]],
    );
}

#[test]
fn bits_that_crash_llvm_tblgen() {
    check_messages(
        r#"
multiclass Press<bits<7> scan> { def _down { bits<7> Scan = scan; } }
multiclass Pad<bits<4> scan> : Press<scan>;
multiclass Unused<bits<4> scan> : Press<scan>;
defm Nine : Pad<9>;
class Fan<bit quiet> { int speed = 2; bits<3> Control = !cond(quiet : speed, true : 0b110); }
def Quiet : Fan<true>;
def Loud : Fan<false>;
"#,
        expect![[r#"
            main.td:2:38 `scan` type-mismatch: argument `scan` of `Press` must be a `bits<7>`, but `scan` is a `bits<4>`
            main.td:6:13 `Fan` type-mismatch: a `!cond` picks `speed`, which cannot become a `bits<3>` here, and `llvm-tblgen` crashes; give all its results one type, or use `!if`
        "#]],
    );
}

#[test]
fn dump_of_a_missing_record() {
    check(
        r#"
class Fruit;
dump !cast<Fruit>("Pear");
  // ^^^^^^^^^^^^^^^^^^^^ unknown-name
"#,
    );
}

#[test]
fn endless_recursion_names_its_guard() {
    check_messages(
        r#"
class Late<int n> { bit more = !gt(n, 0); int sum = !if(more, Late<!sub(n, 1)>.sum, 0); }
def A : Late<2>;
class Odd<int n> { int sum = !if(n, Odd<!sub(n, 2)>.sum, 0); }
def B : Odd<3>;
"#,
        expect![[r#"
            main.td:1:53 `!if(more, Late<!sub(n, 1)>.sum, 0)` limit-exceeded: this `!if` does not stop `Late` from instantiating itself, as the field `more` is resolved too late; test the arguments, or make `more` a `defvar`
              main.td:2:9 `Late` for this use
            main.td:4:9 `Odd` limit-exceeded: `Odd` is still instantiating itself 10000 levels down, which is past tablegen-analyzer's limit
              main.td:3:30 `!if(n, Odd<!sub(n, 2)>.sum, 0)` this `!if` does not stop it
        "#]],
    );
}

#[test]
fn class_value_with_a_taken_number() {
    check(
        r#"
class C<int n>;
def anonymous_0;
defvar c = C<1>;
        // ^^^^ duplicate-definition
"#,
    );
}

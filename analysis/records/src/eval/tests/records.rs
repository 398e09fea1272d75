use expect_test::expect;

use super::check_records;
use crate::fixture::{Fixture, check};

#[test]
fn order_of_parents_lets_and_body() {
    check_records(
        r#"
class A { int X = 1; int Y = 1; int Z = 1; int Sum = !add(X, Y, Z); }
class B { bits<2> X = 2; }
let Y = 3, Z = 3 in def D : A, B { let Z = 4; }
"#,
        expect![[r#"
            def D { : A B int X = 2; int Y = 3; int Z = 4; int Sum = 9; }
        "#]],
    );
}

#[test]
fn defm_applies_classes_and_lets_last() {
    check_records(
        r#"
class Inst { int Size = 0; int Cost = 0; }
class Slow { int Cost = 9; }
multiclass Forms<int n> { def rr : Inst { let Size = n; let Cost = n; } def V # NAME : Inst; }
let Size = 7 in defm ADD : Forms<1>, Slow;
"#,
        expect![[r#"
            def ADDrr { : Inst Slow int Size = 7; int Cost = 9; }
            def VADD { : Inst Slow int Size = 7; int Cost = 9; }
        "#]],
    );
}

#[test]
fn loops_and_branches_wait_for_arguments() {
    check_records(
        r#"
multiclass Widths<list<int> widths> {
  foreach w = widths in
    if !le(w, 8) then def b # w; else def h # w;
}
foreach i = {1-0} in defm M # i : Widths<[8, !shl(16, i)]>;
"#,
        expect![[r#"
            def M0b8 { }
            def M0h16 { }
            def M1b8 { }
            def M1h32 { }
        "#]],
    );
}

#[test]
fn defaults_see_earlier_arguments_and_globals() {
    check_records(
        r#"
defvar width = 32;
class Vec<int lanes, int width = width, int total = !mul(lanes, width)> { list<int> Shape = [width, total]; }
def A : Vec<2>;
def B : Vec<width = 8, lanes = 4>;
"#,
        expect![[r#"
            def A { : Vec list<int> Shape = [32, 64]; }
            def B { : Vec list<int> Shape = [8, 32]; }
        "#]],
    );
}

#[test]
fn anonymous_numbering() {
    check_records(
        r#"
class Tag<int n = 8> { int N = n; }
multiclass Unused { def : Tag; }
foreach i = [1, 2] in def : Tag<i>;
def Shared { list<Tag> Tags = [Tag<>, Tag<8>, Tag<0b1000>, Tag<n = 8>]; }
multiclass Named { def _x { string Name = NAME; } }
defm : Named;
"#,
        expect![[r#"
            def Shared { list<Tag> Tags = [anonymous_3, anonymous_4, anonymous_4, anonymous_5]; }
            def anonymous_1 { : Tag int N = 1; }
            def anonymous_2 { : Tag int N = 2; }
            def anonymous_3 { : Tag int N = 8; }
            def anonymous_4 { : Tag int N = 8; }
            def anonymous_5 { : Tag int N = 8; }
            def anonymous_6_x { string Name = "anonymous_6"; }
        "#]],
    );
}

#[test]
fn multiclass_parent_arguments_are_not_cast() {
    check_records(
        r#"
class Flag<bit b> { bit B = b; }
multiclass Base<bit b> { def _x { Flag F = Flag<b>; } }
multiclass Derived : Base<1>;
defm A : Base<1>;
defm B : Derived;
"#,
        expect![[r#"
            def A_x { Flag F = anonymous_1; }
            def B_x { Flag F = anonymous_0; }
            def anonymous_0 { : Flag bit B = 1; }
            def anonymous_1 { : Flag bit B = 1; }
        "#]],
    );
}

#[test]
fn references_to_unset_bits_survive() {
    check_records(
        r#"
def I { field bits<4> Inst; bits<2> rd; bit x = 1; let Inst{3-2} = rd; let Inst{0} = x; int u; field int Open = !add(u, 1); }
"#,
        expect![[r#"
            def I { field bits<4> Inst = { rd{1}, rd{0}, ?, 1 }; field int Open = !add(u, 1); bits<2> rd = { ?, ? }; bit x = 1; int u = ?; }
        "#]],
    );
}

#[test]
fn self_referring_def_in_defset() {
    check_records(
        r#"
class Node { Node Next = ?; }
deftype Nodes = list<Node>;
defset Nodes All = { def Loop : Node { let Next = Loop; } def : Node; }
def Graph { Nodes Members = All; }
"#,
        expect![[r#"
            def Graph { list<Node> Members = [Loop, anonymous_0]; }
            def Loop { : Node Node Next = Loop; }
            def anonymous_0 { : Node Node Next = ?; }
        "#]],
    );
}

#[test]
fn let_can_append_and_prepend() {
    check_records(
        r#"
def ops;
class C { list<int> L = [2]; string S; dag D = (ops 1); }
let append L = [3], prepend S = "b" in
def A : C { let prepend L = [1]; let append S = "c"; let append D = (ops 2); }
"#,
        expect![[r#"
            def A { : C list<int> L = [1, 2, 3]; string S = "bc"; dag D = (ops 1, 2); }
            def ops { }
        "#]],
    );
}

#[test]
fn forward_declared_class_gains_parents() {
    check_records(
        "class A; class B : A; class C; class A : C; def X : B; def Y { C Value = X; }",
        expect![[r#"
            def X { : C A B }
            def Y { C Value = X; }
        "#]],
    );
}

#[test]
fn include_inside_let_and_loop() {
    check_records(
        r#"
class C { int N = 0; }
let N = 1 in { include "one.td" }
foreach i = [2, 3] in { include "each.td" }
//- /one.td
def One : C;
//- /each.td
let N = i in def Each # i : C;
"#,
        expect![[r#"
            def Each2 { : C int N = 2; }
            def Each3 { : C int N = 3; }
            def One { : C int N = 1; }
        "#]],
    );
}

#[test]
fn json_dump() {
    let fixture = Fixture::new(
        r#"
class C { bits<1> b; field bits<2> Inst = {b, 1}; dag D = (?:$op "é":$a); }
multiclass M { def _x : C; }
defm A
  : M;
"#,
    );
    let json: serde_json::Value = serde_json::from_str(&fixture.print_json()).unwrap();
    expect![[r#"{"!instanceof":{"C":["A_x"]},"!tablegen_json_version":1,"A_x":{"!anonymous":false,"!fields":["Inst"],"!locs":["main.td:2","main.td:4"],"!name":"A_x","!superclasses":["C"],"D":{"args":[["é","a"]],"kind":"dag","name":"op","operator":null,"printable":"(?:$op \"é\":$a)"},"Inst":[1,{"index":0,"kind":"varbit","printable":"b{0}","var":"b"}],"b":[null]}}"#]].assert_eq(&json.to_string());
}

#[test]
fn field_of_two_classes_has_type_of_first_by_name() {
    check(
        "class B { bits<2> f = 1; } class A { int f = 1; }
        def x : A, B; def y : A, B;
        class C<bit c> { bits<2> i = {!if(c, x, y).f, 0}; }",
    );
}

#[test]
fn def_named_like_anonymous_record() {
    check(
        "
def; def anonymous_0;
      // ^^^^^^^^^^^ duplicate-definition
",
    );
}

#[test]
fn spelt_out_numbers_are_skipped() {
    check_records(
        r#"
def anonymous_0 { int N = 1; }
def { int N = 2; }
def anonymous_2a { int N = 3; }
multiclass M { def a { int N = 4; } }
defm : M;
"#,
        expect![[r#"
            def anonymous_0 { int N = 1; }
            def anonymous_1 { int N = 2; }
            def anonymous_2a { int N = 3; }
        "#]],
    );
}

#[test]
fn field_that_refers_to_itself_is_unrolled_once_for_each_mention() {
    let text = "class C { int a = 1; let a = !add(a, 1); int b = a; int c = b; } defvar x = C<>;";
    let records = crate::fixture::Fixture::new(text).print_records();
    let fields = Vec::from_iter(records.lines().filter_map(|line| line.strip_prefix("  int ")));
    assert_eq!(fields, ["a = !add(!add(a, 1), 1);", "b = !add(a, 1);", "c = !add(!add(a, 1), 1);"]);
}

#[test]
fn slice_with_equal_ends_is_an_element_in_16() {
    let text = "defvar l = [1, 2]; def A { int One = l[1...1]; list<int> Two = l[1-1, 0...0]; }";
    let mut fixture = crate::fixture::Fixture::new(text);
    assert!(fixture.render(&[]).contains("type-mismatch"));
    fixture.evaluation.set_llvm_16(true);
    let mut fixture = fixture.edited(text);
    assert_eq!(fixture.render(&[]), "");
    assert!(fixture.print_records().contains("int One = 2;\n  list<int> Two = [2, 1];"));
}

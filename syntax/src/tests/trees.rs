use expect_test::{Expect, expect};
use rowan::NodeOrToken;

use super::{check_valid, parse};
use crate::SyntaxNode;

#[track_caller]
fn check(text: &str, expect: Expect) {
    check_valid(text);
    let statements: Vec<_> = parse(text).syntax().children().map(|node| outline(&node)).collect();
    expect.assert_eq(&statements.join("\n"));
}

fn outline(node: &SyntaxNode) -> String {
    let parts: Vec<_> = node
        .children_with_tokens()
        .filter(|child| !child.kind().is_trivia())
        .map(|child| match child {
            NodeOrToken::Node(node) => outline(&node),
            NodeOrToken::Token(token) => token.text().to_owned(),
        })
        .collect();
    match parts.as_slice() {
        [only] => only.clone(),
        _ => format!("{:?}‹{}›", node.kind(), parts.join(" ")),
    }
}

#[test]
fn paste_is_flat_and_binds_tighter_than_bit_selection() {
    check(
        r#"defvar v = a # b.c # d[0]{1};"#,
        expect![
            "Defvar‹defvar v = BitSelection‹Paste‹a # FieldAccess‹b . c› # Subscript‹d RangeList‹[ 0 ]››› RangeList‹{ 1 }›› ;›"
        ],
    );
}

#[test]
fn brace_ends_a_def_name() {
    check(
        "def a # b { int c = d{1}; } def a # { } def { } def ? : B;",
        expect![[r#"
        Def‹def Paste‹a # b› Body‹{ FieldDeclaration‹int c = BitSelection‹d RangeList‹{ 1 }›› ;› }››
        Def‹def Paste‹a #› Body‹{ }››
        Def‹def Body‹{ }››
        Def‹def ? ParentList‹: B› ;›"#]],
    );
}

#[test]
fn range_ending_in_negative_literal() {
    check(
        "foreach i = {7-4, 1 - 2, a...b} in def;",
        expect![
            "Foreach‹foreach i = RangeList‹{ RangePiece‹7 -4› , RangePiece‹1 - 2› , RangePiece‹a ... b› }› in Def‹def ;››"
        ],
    );
}

#[test]
fn else_belongs_to_the_nearest_if() {
    check(
        "if a then if b then def X; else def Y;",
        expect!["If‹if a then If‹if b then Def‹def X ;› else Def‹def Y ;›››"],
    );
}

#[test]
fn names_starting_with_digits() {
    check(
        "defvar v = [8bit, 0xg, 0b2, 0x1b, 0b10, -1];",
        expect!["Defvar‹defvar v = List‹[ 8bit , 0xg , 0b2 , 0x1b , 0b10 , -1 ]› ;›"],
    );
}

#[test]
fn every_statement_and_value_parses() {
    check_valid(
        r#"
include "other.td"
class A;
class B<int n = 1, list<bits<2>> l = [ {0, 1} ]> : A { field bits<4> f; let f{1-0} = 0b01; }
multiclass M<string s> : N<s> { def _a : B<n = 2>; defm "" : N; defvar v = ?; dump v; }
multiclass P : M<"a" "b">;
defset list<A> S = { class C; defm : M<[{ code }]>, A; }
deftype T = list<int>;
assert !eq(B<>.n, 1), "message";
let f<1...0> = 0, f{3-2} = 1, append l = [1,]<int> in { }
def D { dag d = (!cast<A>("x"):$op 1:$a, $b, (? )); defvar e = l[0,]; assert true, ""; }
defvar w = !switch(k, 1: !cond(a: b, c: d,), 2: !sort(x, l, x), !getop(d));
/* nested /* comment */ */
"#,
    );
}

#[test]
fn newer_keywords_are_still_names() {
    check_valid("def dump { int deftype; let append = dump; let prepend prepend = deftype; }");
}

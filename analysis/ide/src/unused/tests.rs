use expect_test::expect;
use records::Family;

use crate::fixture::{Fixture, check_messages};

/// Asserts that the lints stand exactly on the marks.
#[track_caller]
fn check(text: &str) {
    let fixture = Fixture::new(text);
    let lints = fixture.diagnostics().into_iter().filter(|it| it.code.family() == Family::Lints);
    let found = Vec::from_iter(lints.map(|it| (it.location, it.code.name().to_owned())));
    assert_eq!(found, fixture.marks, "{}", fixture.render());
}

#[test]
fn arguments_of_classes_and_multiclasses() {
    check(
        r#"
class A<int a, int b = a, int c = 0> { int B = b; }
                           // ^ unused-template-argument
multiclass M<string suffix, int n> { def x#suffix : A<1, c = 2>; }
                             // ^ unused-template-argument
multiclass N<int n> : M<"a", n>;
defm X : N<1>;
defm Y : N<2>;
"#,
    );
}

#[test]
fn hidden_arguments() {
    check_messages(
        r#"
class Base { int size = 4; }
class A<int size> : Base { int Bits = !mul(size, 8); }
class B<int i> { list<int> L = !foreach(i, [1], i); }
"#,
        expect![[r#"
            main.td:2:13 `size` unused-template-argument: `A` never reads its argument `size`, because the field of that name hides it
            main.td:3:13 `i` unused-template-argument: `B` never reads its argument `i`, so what its users give is lost
        "#]],
    );
}

#[test]
fn variables_of_each_kind_of_block() {
    check(
        r#"
defvar global = 1;
class A { defvar a = 1; defvar _check = 2; int X = 0; }
              // ^ unused-local-variable
foreach i = [1] in { defvar b = 1; if i then { defvar b = 2; def B#b; } }
                         // ^ unused-local-variable
let X = 1 in { defvar c = 1; defvar d = 2; let X = 2 in def C : A { int Y = d; } def D : A; }
                   // ^ unused-local-variable
let X = 1 in defvar also_global = 1;
"#,
    );
}

#[test]
fn errors_give_no_lint() {
    check("class A<int width> { int W = widht; }");
    check("class A<int width> { int W = ; }");
    check("class A<int width> : ");
    check("class A<int width> : Missing { int W = 1; }");
    check("multiclass M<int n> { def a; } def b { int N = n; } }");
    check("foreach i = [1] in { defvar bytes = 1; def A { int B = bytse; } }");
}

#[test]
fn an_error_elsewhere_hides_no_lint() {
    check("class A<int a>;\n         // ^ unused-template-argument\ndef B : { ;");
}

#[test]
fn inactive_and_included_text_may_read() {
    check(
        r#"
class A<int a, int b> {
                // ^ unused-template-argument
  defvar c = 1;
#ifdef WIDE
  int X = !add(a, c);
#endif
}
let X = 1 in {
  defvar d = 1;
  include "inner.td"
}
//- /inner.td
defvar e = [d];
"#,
    );
}

#[test]
fn the_builds_flag_allows_arguments_alone() {
    let allowing = "// RUN: -null-backend -no-warn-on-unused-template-args\n";
    let text = "class A<int a> { defvar b = 1; }\n                     // ^ unused-local-variable";
    check(&format!("{allowing}{text}"));
    let text = "class A<int a>;\n         // ^ unused-template-argument";
    check(&format!("{allowing}// RUN: -print-records\n{text}"));
}

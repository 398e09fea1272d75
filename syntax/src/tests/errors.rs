use expect_test::expect;

use super::{check_errors, parse};
use crate::ast::{AstNode, Statement};

#[test]
fn missing_token_is_reported_on_the_previous_one() {
    check_errors(
        &[
            "def A : B<0>\ndef C;",
            "class A {\n  int a = 4\n  string b;\n}",
            "if wide\n  def A;",
            "let Size = 2\ndef A;",
            "let Size = 2 {\n  def A;\n}",
            "defvar a = [{\n}]\ndef A;",
        ],
        expect![[r#"
            1 «>» expected `;` or `{` after `>`
            2 «4» expected `;` after `4`
            1 «wide» expected `then` after `wide`
            1 «2» expected `in` after `2`
            1 «2» expected `in` after `2`
            2 «}]» expected `;` after `}]`
        "#]],
    );
}

#[test]
fn malformed_tokens() {
    check_errors(
        &[
            "def A : B<0> @;",
            "def A {\n  string s = \"open;\n  int n;\n}",
            "def A : B<\"a, \"b\">;",
            r#"defvar a = "\r\n";"#,
            "defvar a = 18446744073709551616;",
            "defvar a = (o 1:$0);",
            "defvar a = b{3..0};",
            "def A {\n  code c = [{ if (a) { b; } } ];\n}\ndef B;",
            "def A { /* /* */ }",
            "def A : B<“c”>;",
        ],
        expect![[r#"
            1 «@» stray `@`
            2 «\"open;» this string does not end on its line; expected a closing `"`
            1 «\">;» this string does not end on its line; expected a closing `"`
            1 «\\r» unknown escape `\r`; expected `\\`, `\"`, `\'`, `\t` or `\n`
            1 «18446744073709551616» `18446744073709551616` does not fit in 64 bits
            1 «$0» expected a letter or `_` after `$`
            1 «..» a range is written with three dots, `...`
            2 «[{» this code literal never ends; expected `}]`, with no space between the two
            1 «/*» this comment never ends; expected `*/`, one for each `/*` in it
            1 «“» the character U+201C can only stand in a string or a comment
        "#]],
    );
}

#[test]
fn malformed_lists() {
    check_errors(
        &[
            "def A : B<1 2>;",
            "def A : B<1,>;",
            "def A : B<n = 1, 2>;",
            "defvar a = [1, 2;",
            "defvar a = (\"add\" 1);",
            "defvar a = (add, 1);",
            "defvar a = (add b:c);",
            "defvar a = !plus(1, 2);",
            "defvar a = !switch(k, 1: 2);",
            "class A<int in>;",
            "def A : B<[\n  C<D<1>,\n  C<2>\n]>;",
        ],
        expect![[r#"
            1 «2» expected `,` or `>`, found `2`
            1 «,» nothing follows this `,`; remove it
            1 «2» an argument after a named one needs a name too
            1 «;» expected `,` or `]`, found `;`
            1 «\"add\"» expected the operator of the dag (a name, `?`, `!cast` or `!getdagop`), found `"add"`
            1 «,» no `,` follows the operator of a dag; remove it
            1 «c» expected a name that starts with `$`, found `c`
            1 «!plus» unknown operator `!plus`
            1 «2» expected `,` and the default value of `!switch` after `2`
            1 «in» expected the name of the parameter, found the keyword `in`
            2 «,» expected `>` before this `,`
        "#]],
    );
}

#[test]
fn misplaced_statements() {
    check_errors(
        &[
            "foreach i = [1] in class A;",
            "multiclass M { let a = 1 in defset list<A> S = {} }",
            "multiclass M { int a = 1; def b; }",
            "multiclass M {}",
            "class A { def B { int b; } }",
            "class A {\n};",
            "defm A : M { let a = 1; }",
            "def A { Size = 4; }",
            "let Size = 4;",
            "#include \"a.td\"",
            "deff A : B {\n  let a = 1;\n}",
        ],
        expect![[r#"
            1 «class» `class` cannot stand inside `foreach`; move it out
            1 «defset» `defset` cannot stand inside `multiclass`; move it out
            1 «int» a field can only be declared in the body of a `class` or `def`
            1 «{}» the body of a multiclass needs at least one statement
            1 «def» `def` cannot stand inside the body of a record; move it out
            2 «;» no `;` follows a closing `}`; remove it
            1 «{» a `defm` has no body; put `let … in` before it
            1 «Size» expected `let` or a type before `Size`
            1 «;» expected `in` after a `let` outside the body of a record, found `;`
            1 «#include» expected `#define`, `#ifdef`, `#ifndef`, `#else` or `#endif` at the start of a line, or `include` without `#`
            1 «deff» expected a statement such as `def`, `class` or `let`, found `deff`
        "#]],
    );
}

#[test]
fn missing_brace_gives_one_error() {
    check_errors(
        &[
            "def A {\n  let a = 1;\ndef B {\n  let a = 2;\n}",
            "def A {\n  let a = 1;\nlet a = 2 in def B;",
            "multiclass M {\n  let a = 1 in {\n    def a;\n  def b;\n}\nclass C;",
            "let a = 1 in {\ndef A;",
            "def A : B\n  let a = 1;\n  int b;\n}",
            "multiclass M\n  def a;\n}",
            "def A {\n  let Inst 3-0} = a;\n  let b = 1;\n}",
            "def A;\n}\ndef B;",
            "let a = 1 in {\n  def A;\n  def B {\n    int b;\n}\n}\nlet a = 2 in {\ndef C;",
            "let {a = 1 in {\ndef A;\n}\ndef B;\n}",
        ],
        expect![[r#"
            2 «;» expected the `}` that ends the `def` after `;`
            2 «;» expected the `}` that ends the `def` after `;`
            3 «;» expected the `}` that ends the `let` after `;`
            1 «{» the `{` of this `let` is never closed
            1 «B» expected `;` or `{` after `B`
            1 «M» expected `{` after `M`
            2 «3» expected `=`, found `3`
            2 «}» this `}` closes nothing
            7 «{» the `{` of this `let` is never closed
            1 «{» expected the name of a field, found `{`
        "#]],
    );
}

#[test]
fn recovery_after_incomplete_statement() {
    let statement = r#"def BROKEN : ALU<1, "add", [(set R:$d, !if(a, b, c))]> { let a{1} = b; }"#;
    for length in 1..statement.len() {
        let text = format!("{}\ndef NEXT : ALU<2> {{\n  let a = 1;\n}}\n", &statement[..length]);
        let parse = parse(&text);
        assert_eq!(parse.errors().len(), 1, "in {text:?}: {:?}", parse.errors());
        assert!(usize::from(parse.errors()[0].range.end()) <= length, "in {text:?}");
        let Some(Statement::Def(next)) = parse.file().statements().last() else { panic!("{text}") };
        assert!(text[next.range()].starts_with("def NEXT") && !next.node().is_broken(), "{text}");
    }
}

#[test]
fn independent_errors_are_all_reported() {
    check_errors(
        &["def A : B<;\ndef C {\n  let a = ;\n  let b 1;\n}\ndef D"],
        expect![[r#"
        1 «;» expected a value, found `;`
        3 «;» expected a value, found `;`
        4 «1» expected `=`, found `1`
        6 «D» expected `;` or `{` after `D`
    "#]],
    );
}

#[test]
fn unsupported_encodings() {
    check_errors(
        &["\u{feff}def A;", "d\0e\0f\0 \0A\0;\0"],
        expect![[r#"
        1 «\u{feff}» this file starts with a byte-order mark, which TableGen refuses; save it as plain UTF-8
        1 «\0» this file holds a NUL byte, so it is binary or UTF-16; expected UTF-8 text
    "#]],
    );
}

#[test]
fn errors_are_capped() {
    assert_eq!(parse(&"def A : ;\n".repeat(500)).errors().len(), 50);
}

#[test]
fn nul_is_refused_outside_strings_and_line_comments() {
    check_errors(
        &["defvar a = [{\0}];", "/* \0 */"],
        expect![[r#"
            1 «\0» this is a NUL byte, which TableGen refuses
            1 «\0» this is a NUL byte, which TableGen refuses
        "#]],
    );
    assert_eq!(parse("defvar a = \"\0\"; // \0").errors(), []);
}

#[test]
fn unfinished_header_leaves_the_statements_below() {
    let below = "def A;\ndefvar v = 1;\nclass C;\n";
    for header in
        ["foreach i =", "foreach i = [1] in {", "if 1", "if 1 then {", "multiclass M<int n> {"]
    {
        let parse = parse(&format!("{header}\n{below}"));
        assert_eq!(parse.errors().len(), 1, "{header}");
        assert!(usize::from(parse.errors()[0].range.end()) <= header.len(), "{header}");
        assert_eq!(parse.file().statements().count(), 4, "{header}");
    }
}

#[test]
fn unclosed_loop_inside_an_unindented_block() {
    check_errors(
        &[
            "let a = 1 in {\nforeach i = [1] in {\ndef A;\n}",
            "let a = 1 in {\nforeach i = [1] in {\ndef A # i;\n}",
        ],
        expect![[r#"
            2 «{» the `{` of this `foreach` is never closed
            1 «{» the `{` of this `let` is never closed
        "#]],
    );
}

#[test]
fn malformed_path_of_an_include_inside_a_statement() {
    for path in [r#""a\q""#, "\"a\n"] {
        let text = format!("def A {{ int x = include {path}; }}");
        assert!(!parse(&text).errors().is_empty(), "{text}");
    }
}

#[test]
fn unclosed_let_inside_an_unindented_block() {
    check_errors(
        &[
            "let a = 1 in {\nlet b = 2 in {\n  def A;\ndef B;\n}",
            "let a = 1 in {\nlet b = 2 in {\ndef A;\n} // a = 1",
            "let a = 1 in {\nlet b = 2 in {\n  \ndef A;\n}",
            "let a = 1 in {\ndef A;\nlet b = 2 in {\n}",
            "let a = 1 in {\nlet b = 2 in {\nlet c = 3 in {\ndef A;\n} // b\n} // a",
            "let a = 1 in {\nlet b = 2 in {\ndef A;\n} // b = 2",
            "let a = 1 in {\nlet b = 2 in {\n  def A;\nlet c = 3 in\n  def B;\n}",
        ],
        expect![[r#"
            3 «;» expected the `}` that ends the `let` after `;`
            2 «{» the `{` of this `let` is never closed
            2 «{» the `{` of this `let` is never closed
            3 «{» the `{` of this `let` is never closed
            3 «{» the `{` of this `let` is never closed
            1 «{» the `{` of this `let` is never closed
            1 «{» the `{` of this `let` is never closed
        "#]],
    );
}

#[test]
fn code_below_an_unclosed_comment_is_read() {
    check_errors(
        &[
            "/* It's \"prose; if\n * more, prose.\ndef A : ;",
            "def A {\n  /* prose\n  let a = 1;\n}\n/* closed */ def B : ;",
            "def A : B</*size= 4>;\ndef C : ;",
        ],
        expect![[r#"
            1 «/*» this comment never ends; expected `*/`, one for each `/*` in it
            3 «;» expected the name of a class, found `;`
            2 «/*» this comment never ends; expected `*/`, one for each `/*` in it
            5 «;» expected the name of a class, found `;`
            1 «/*» this comment never ends; expected `*/`, one for each `/*` in it
            2 «;» expected the name of a class, found `;`
        "#]],
    );
}

#[test]
fn code_literal_that_takes_a_later_end() {
    check_errors(
        &["def A {\n  code c = [{ a\n}\ndef B : C<[{ b }]>;\ndef D : ;"],
        expect![[r#"
            2 «[{» this code literal never ends; expected `}]`, with no space between the two
            5 «;» expected the name of a class, found `;`
        "#]],
    );
}

#[test]
fn odd_indentation_above_an_unclosed_block_misleads_nothing() {
    let above = "  let a = 1 in {\ndef A;\n}\n";
    let text = format!("{above}multiclass M {{\n  let b = 1 in {{\n  def x;\n}}\nclass C;");
    check_errors(
        &[&text],
        expect![[r#"
        5 «{» the `{` of this `let` is never closed
    "#]],
    );
}

#[test]
fn unindented_members_below_an_unclosed_let() {
    let text = "let a = 1 in {\nlet b = 1 in\n  def A {\n  int c;\n}\ndef B;";
    check_errors(
        &[text],
        expect![[r#"
        1 «{» the `{` of this `let` is never closed
    "#]],
    );
}

#[test]
fn badly_aligned_brace_below_an_unclosed_let() {
    let text = "let a = 1 in {\nmulticlass M {\n  def x {\n    int c;\n }\n}\ndef B;";
    check_errors(
        &[text],
        expect![[r#"
        1 «{» the `{` of this `let` is never closed
    "#]],
    );
}

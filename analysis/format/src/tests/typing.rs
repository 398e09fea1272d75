use syntax::TextSize;

use crate::{apply, indent_line};

/// The line with `|` should be indented so. A `}` or `]` after it has just been typed.
#[track_caller]
fn check(fixture: &str) {
    let (before, after) = fixture.split_once('|').unwrap();
    let above = before.trim_end_matches(' ');
    let typed = after.chars().take_while(|it| matches!(it, '}' | ']')).count();
    for blanks in [0, 30] {
        let cursor = TextSize::new((above.len() + blanks + typed) as u32);
        let text = format!("{above}{}{after}", " ".repeat(blanks));
        let edits = Vec::from_iter(indent_line(&text, cursor, 80));
        let indented = String::from_utf8(apply(text.as_bytes(), &edits)).unwrap();
        assert_eq!(indented, format!("{before}{after}"));
    }
}

#[test]
fn unfinished_bodies() {
    check("def A {\n  |");
    check("def A {\n  |\n}\n");
    check("def A {\n    int a;\n    |");
    check("def A {\n  int a;\n|}");
    check("def A;\n|");
    check("multiclass M {\n  def A : B;\n  |\ndef C;\n");
    check("let A = 1 in {\n  |");
    check("let A = 1 in {\ndef A;\n|");
    check("let A = 1 in\n|");
    check("foreach i = [1] in\n  |");
    check("def A {\n  int a; // {\n  |// Next\n}");
}

#[test]
fn unfinished_brackets() {
    check("def : Pat<(add $a, $b),\n          |");
    check("def : Pat<(add $a,\n               |)>;");
    check("class A<int a,\n        |");
    check("let A = 1,\n    |");
    check("def A :\n  |");
    check("def A : B<1>,\n        |");
    check("def A {\n  let a = [\n    |");
    check("def A {\n  let a = [\n    1,\n  |]");
    check("def A : B<1,\n    2,\n    |");
    check("def Broken : B<(1;\ndef A : B<1,\n          |");
}

#[test]
fn not_within_a_token_or_where_it_is_off() {
    for above in ["def A {\n  code c = [{\n", "/* A\n", "// clang-format off\ndef A {\n"] {
        let text = format!("{above}     \n}}]; }} */");
        assert_eq!(indent_line(&text, TextSize::of(above), 80), None);
    }
}

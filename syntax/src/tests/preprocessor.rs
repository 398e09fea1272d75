use expect_test::expect;

use super::{check_errors, check_valid};
use crate::ast::AstNode;
use crate::{Directive, ExternalMacros};

fn active_statements(text: &str, outside: &ExternalMacros) -> Vec<String> {
    let parse = crate::parse(text, outside);
    assert_eq!(parse.errors(), []);
    parse.file().statements().map(|statement| text[statement.range()].to_owned()).collect()
}

#[test]
fn inactive_text_need_not_be_valid() {
    let text = "#define ON\n#ifndef ON\n\"@\n#define OFF\n#ifdef ON\ndef A;\n#else\ndef B;\n#endif\n\
                /*\n#endif\n*/\n#else // comment\ndef C;\n#endif\n/**/ #ifdef OFF\ndef D;\n#endif";
    assert_eq!(active_statements(text, &ExternalMacros::default()), ["def C;"]);
}

#[test]
fn macro_defined_between_two_tests() {
    let text = "#ifdef M\ndef A;\n#endif\ninclude \"m.td\"\n#ifdef M\ndef B;\n#endif\n";
    let mut outside = ExternalMacros::default();
    outside.insert("M", 1);
    assert_eq!(active_statements(text, &outside), ["include \"m.td\"", "def B;"]);
}

#[test]
fn hash_before_other_words_is_a_paste() {
    check_valid("defvar a = b\n#elsewhere\n#define_x # ifdef;");
}

#[test]
fn only_active_includes_are_counted() {
    let text = "include \"a\"\n#ifdef M\ninclude \"a\"\ninclude \"b\"\n#endif\ninclude \"a\" // include \"c\"";
    let includes: Vec<_> = crate::parse(text, &ExternalMacros::default())
        .directives()
        .to_vec()
        .into_iter()
        .filter_map(|directive| match directive {
            Directive::Include(include) => Some((include.path, include.occurrence)),
            _ => None,
        })
        .collect();
    assert_eq!(includes, [("a".to_owned(), 0), ("a".to_owned(), 1)]);
    assert_eq!(crate::include_paths(text), ["a", "a", "b", "a"]);
}

#[test]
fn malformed_directives() {
    check_errors(
        &[
            "#ifdef A\n#else\n#else\n#endif",
            "#else",
            "#endif",
            "#ifdef\ndef A;\n#endif",
            "#define A 1",
            "#ifdef A\n#endif A",
            "let a = 1 in {\n#ifdef A\n}",
        ],
        expect![[r#"
            3 «#else» this conditional already has an `#else`
            1 «#else» this `#else` has no `#ifdef` or `#ifndef`
            1 «#endif» this `#endif` has no `#ifdef` or `#ifndef`
            1 «#ifdef» expected the name of a macro after `#ifdef`
            1 «1» a macro has no value; expected the end of the line
            2 «A» expected the end of the line after this `#endif`
            2 «#ifdef» this `#ifdef` has no `#endif`
        "#]],
    );
}

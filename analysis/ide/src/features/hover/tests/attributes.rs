use expect_test::expect;

use super::{check, hover};

#[test]
fn spellings_subjects_and_arguments() {
    check(
        r#"include "clang-attributes.td"
def Ti$0led : Spelt<[Clang<"tiled">, CXX11<"toy", "tiled">, Pragma<"toy", "tile">]> {
  let Subjects = SubjectList<[Function, ParmVar]>;
  let Args = [EnumArgument<"Order", "Kind", ["row", "column"], ["Row", "Column"]>, IntArgument<"Size", true>];
  let LangOpts = [LangOpt<"OpenCL">];
}
"#,
        expect![[r#"
            ```tablegen
            def Tiled : Spelt
            ```

            - **Spellings** `__attribute__((tiled))`, `[[clang::tiled]]`, `[[toy::tiled]]` (C++ only), `#pragma toy tile`
            - **Subjects** functions (`Function`), variables (`ParmVar`)
            - **Arguments** `Order`: one of `row`, `column`; `Size`: `IntArgument`, optional
            - **Language options** `OpenCL`
        "#]],
    );
}

#[test]
fn wording_stays_text() {
    let text = hover(
        r#"include "clang-attributes.td"
def $0A : Spelt<[]> { let Subjects = SubjectList<[ForStmt], WarnDiag, "*loops*">; }"#,
    );
    assert!(text.unwrap().ends_with("adds it\n- **Subjects** \\*loops\\* (`ForStmt`)"));
}

#[test]
fn another_class_of_that_name() {
    let text = hover("class Attr { list<int> Spellings = []; } def $0A : Attr;").unwrap();
    assert!(text.contains("list<int> Spellings = [];"), "{text}");
}

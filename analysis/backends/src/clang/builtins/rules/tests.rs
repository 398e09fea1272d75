use expect_test::{Expect, expect};

use crate::fixture;

#[track_caller]
fn check(text: &str, expect: Expect) {
    fixture::check_messages(&format!("include \"clang-builtins.td\"{text}"), expect);
}

#[test]
fn types_depend_on_the_release() {
    let severities = |release: &str, ty: &str| {
        let text = format!(
            "// RELEASE: {release}\ninclude \"clang-builtins.td\" def f : Function<\"{ty}()\">;"
        );
        Vec::from_iter(fixture::diagnostics(&text).iter().map(|it| it.code.severity()))
    };
    assert_eq!(severities("22", "uint8_t"), [records::Severity::Error]);
    assert_eq!(severities("23git", "uint8_t"), []);
    assert_eq!(severities("23git", "uint7_t"), [records::Severity::Warning]);
}

#[test]
fn snapshot_may_have_new_types() {
    let count = |release: &str| {
        let text = format!(
            r#"// RELEASE: {release}
            include "clang-builtins.td"
            def a : Function<"tile_t()">;
            def b : Function<"void(tile_t*)">;
            def c : Function<"T()">, Template<["tile_t"], [""]>;
            def d : Function<"tiel_t(tiel_t, tiel_t)">;"#
        );
        fixture::diagnostics(&text).len()
    };
    assert_eq!([count("22"), count("22git")], [4, 1]);
}

#[test]
fn features_that_are_lost_together_give_one_error() {
    let mut text = r#"include "clang-builtins.td" def Base { string Features; }"#.to_owned();
    for index in 0..5 {
        text += &format!(
            r#"let Features = Base.Features, Spellings = ["f{index}"], Prototype = "" in
            def f{index} : TargetBuiltin;"#
        );
    }
    assert_eq!(fixture::diagnostics(&text).len(), 1);
}

#[test]
fn fields_of_some_builtins() {
    let text = r#"include "clang-builtins.td"
        def Format : Attribute<"p"> { int Index; }
        let Attributes = [Format] in def a : Function<"">;
        let RequiresUndef = ? in def b : Function<"">;
        let RequiresUndef = ?, Spellings = ["c"], Prototype = "" in def c : AtomicBuiltin;"#;
    let found = fixture::diagnostics(text);
    let mut fields = Vec::from_iter(found.iter().filter_map(|it| it.message.split(" is ").next()));
    fields.sort_unstable();
    assert_eq!(fields, ["`Index` of `Format`", "`RequiresUndef` of `c`"]);
}

#[test]
fn template_is_read_only_for_a_placeholder() {
    check(
        r#"
// RELEASE: 22
def a : Function<"T(unsigned T)">, Template<["int", "flaot"], ["", "f"]>;
def b : Function<"int()">, Template<["flaot"], [""]>;
def c : Function<"T()">, Template<["T*"], [""]>;
def d : Function<"T()">;"#,
        expect![[r#"
            main.td:3:54 `flaot` unknown-builtin-type: a prototype cannot use the type `flaot` in this release; did you mean `float`?
            main.td:5:37 `T` invalid-builtin-prototype: `T` cannot stand for itself
            main.td:6:19 `T` invalid-builtin-prototype: `T` stands for no type, as `d` derives from no `Template`
        "#]],
    );
}

#[test]
fn affixes_and_aliases_make_names() {
    check(
        r#"
def sin : Function<"T(T)">, Template<["float", "double"], ["f", ""]>;
def sinf : Function<"int()">;
def __builtin_cos : Function<"int()">;
def cos : LibBuiltin<"math.h"> {
  let Spellings = ["cos"];
  let Prototype = "";
  let AddBuiltinPrefixedAlias = true;
}"#,
        expect![[r#"
            main.td:3:12 `Function` duplicate-builtin-spelling: there is already a builtin named `sinf`, so the C++ will not compile
              prelude `NAME` `sin` has that name
              prelude `NAME` it fails here
            main.td:6:20 `"cos"` duplicate-builtin-spelling: there is already a builtin named `__builtin_cos`, so the C++ will not compile
              prelude `NAME` `__builtin_cos` has that name
        "#]],
    );
}

#[test]
fn template_parameters_see_their_own_list() {
    fixture::check_messages(
        r#"include "clang-builtin-templates.td"
def a : BuiltinTemplate<[Class<"T">, Template<[NTTP<"T", "N">], "Inner">, NTTP<"T", "M">]>;
def b : BuiltinTemplate<[]>;"#,
        expect![[r#"
            main.td:2:48 `NTTP<"T", "N">` invalid-builtin-template-parameter: no earlier parameter in this list is named `T`
            main.td:3:25 `[]` invalid-builtin-template-parameter: a template needs at least one parameter
        "#]],
    );
}

#[test]
fn builtin_without_spellings_needs_no_prototype() {
    let count = |spellings: &str| {
        let text = format!(
            r#"include "clang-builtins.td" def f : Builtin {{ let Spellings = [{spellings}]; }}"#
        );
        fixture::diagnostics(&text).len()
    };
    assert_eq!(["", r#""f""#].map(count), [0, 1]);
}

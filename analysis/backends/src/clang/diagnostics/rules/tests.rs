use expect_test::{Expect, expect};

use crate::fixture;

#[track_caller]
fn check(text: &str, expect: Expect) {
    fixture::check_messages(&format!("include \"clang-diagnostics.td\"{text}"), expect);
}

#[test]
fn fault_in_a_text_of_several_strings() {
    check(
        r#"
// RELEASE: 22
def a : Error<"no \"%select{rows|"
              "columns} here">;
def b : Error<"%selct{a|b}0">;
def c : Error<"%plural{one:lane|:lanes}0">;
def d : Error<"%10">;"#,
        expect![[r#"
            main.td:4:23 `}` invalid-diagnostic-text: `%select` needs the number of an argument after this `}`
            main.td:5:17 `selct` unknown-diagnostic-modifier: this release of Clang has no modifier `%selct`; did you mean `select`?
            main.td:6:24 `one` misread-diagnostic-text: a condition of `%plural` holds only numbers, ranges and remainders
            main.td:7:17 `10` misread-diagnostic-text: Clang reads only one digit of an argument's number
        "#]],
    );
}

#[test]
fn wording() {
    check(
        r#"
// RELEASE: 21
def a : Error<"%select{a|An}0 tile">;
def b : Error<"%select{|packed }0Tile">;
def c : Error<"tile %select{is %select{a|b}1|was.}0">;
def d : Error<"Itanium has none">;
def e : Error<"C++20 or C (e.g. %0)?">;
def f : Error<"OpenMP, %select{Row|Column}0">;"#,
        expect![[r#"
            main.td:3:26 `An` capitalized-diagnostic: a message starts in lower case, and `An` is neither an acronym nor a name that Clang knows
            main.td:4:34 `Tile` capitalized-diagnostic: a message starts in lower case, and `Tile` is neither an acronym nor a name that Clang knows
            main.td:5:49 `.` punctuated-diagnostic: a message cannot end in `.`
            main.td:6:16 `Itanium` capitalized-diagnostic: a message starts in lower case, and `Itanium` is neither an acronym nor a name that Clang knows
        "#]],
    );
}

#[test]
fn lists_bind_only_a_known_release() {
    let severities = |release: &str| {
        let text = format!(
            "// RELEASE: {release}\ninclude \"clang-diagnostics.td\" def a : Error<\"Zig is odd\">;"
        );
        Vec::from_iter(fixture::diagnostics(&text).iter().map(|it| it.code.severity()))
    };
    assert_eq!(severities("18"), []);
    assert_eq!(severities("22"), [records::Severity::Error]);
    assert_eq!(severities("22git"), [records::Severity::Warning]);
}

#[test]
fn snapshot_may_have_new_words() {
    let count = |release: &str| {
        let mut text = format!("// RELEASE: {release}\ninclude \"clang-diagnostics.td\"");
        for name in ["a", "b", "c"] {
            text += &format!(r#"def {name} : Error<"Zig has no {name}">;"#);
            text += &format!(r#"def {name}2 : Error<"no %bold0 {name}">;"#);
        }
        fixture::diagnostics(&(text + r#"def d : Error<"No tile">;"#)).len()
    };
    assert_eq!([count("22"), count("22git")], [7, 1]);
}

#[test]
fn only_a_built_component_has_its_wording_checked() {
    check(
        r#"
// RUN: -gen-clang-diags-defs -clang-component=Lex
// RUN: -gen-clang-diags-defs -clang-component=Parse
def a : Error<"other.">;
let Component = "Lex" in def b : Error<"ours.">;
let Component = "Pasre" in def c : Error<"lost.">;
let Component = ? in def d : Error<"none">;"#,
        expect![[r#"
            main.td:5:45 `.` punctuated-diagnostic: a message cannot end in `.`
            main.td:6:17 `"Pasre"` unknown-diagnostic-component: no step builds the component `Pasre`, so `c` is left out; did you mean `Parse`?
            main.td:7:17 `?` unset-diagnostic-field: `d` belongs to no component; put it inside a `let Component = … in { }`
        "#]],
    );
}

#[test]
fn substitutions() {
    check(
        r#"
def axis : TextSubstitution<"%select{row|column}1">;
def place : TextSubstitution<"%sub{axis}0,2">;
def unused : TextSubstitution<"%sub{missing} %sub{unused}">;
def ping : TextSubstitution<"%sub{pong}">;
def pong : TextSubstitution<"%sub{ping}">;
def a : Error<"%sub{place}0,1 %sub{place}0,1,2,3">;
def b : Error<"%sub{axes}0">;
def c : Error<"%sub{ping}">;"#,
        expect![[r#"
            main.td:6:35 `ping` recursive-substitution: `ping` would be filled into itself without end
            main.td:7:16 `%sub{place}0,1` substitution-argument-count: `place` needs 3 arguments, but gets 2
              main.td:3:43 `2` it reads argument 2 here
            main.td:8:21 `axes` unknown-substitution: no `TextSubstitution` is named `axes`; did you mean `axis`?
        "#]],
    );
}

#[test]
fn enumerations() {
    check(
        r#"
def inner : TextSubstitution<"%enum_select<Axis>{%Row{row}|column}0">;
def outer : TextSubstitution<"%sub{inner}0">;
def a : Error<"%sub{outer}0">;
def b : Error<"%sub{outer}1">;
def c : Error<"%enum_select<Side>{%Left{a}|%Left{b}}0">;
def d : Error<"%diff{$ $|%enum_select<Side>{a}2}0,1">;"#,
        expect![[r#"
            main.td:5:21 `outer` duplicate-enum-select-name: `outer` declares the enumeration `Axis`, so it can be used only once
              main.td:4:21 `outer` the first is here
            main.td:6:45 `Left` duplicate-enum-select-name: there is already an enumerator named `Left`
              main.td:6:36 `Left` the first is here
        "#]],
    );
}

#[test]
fn groups() {
    check(
        r#"
// RUN: -gen-diag-docs
def Loops : DiagGroup<"loops">;
def All : DiagGroup<"all", [Loops]>;
def a : Warning<"a">, InGroup<Loops>;
def b : Warning<"b">, InGroup<Loops>;
def c : Remark<"c">, InGroup<Loops>;
def d : Warning<"d">, InGroup<DiagGroup<"inline">>;
def e : Warning<"e">, InGroup<DiagGroup<"inline">>;"#,
        expect![[r#"
            main.td:7:30 `Loops` remark-among-warnings: the group `loops` cannot hold both remarks and other diagnostics
            main.td:9:31 `DiagGroup<"inline">` duplicate-warning-group: `d` defines this group too; give it a `def` for both to use
              main.td:8:31 `DiagGroup<"inline">` the first is here
        "#]],
    );
}

#[test]
fn other_projects_classes_are_left_alone() {
    fixture::check(r#"class Diagnostic { string Summary = "Bad %."; } def a : Diagnostic;"#);
}

#[test]
fn unset_category() {
    fixture::check(
        r#"include "clang-diagnostics.td"
def a : Error<"a"> { let CategoryName = ?; }
                                     // ^ unset-diagnostic-field
def Unused : DiagGroup<"unused"> { let CategoryName = ?; }
def Named : DiagGroup<"named"> { let CategoryName = "Tiles"; }
def b : Warning<"b">, InGroup<Named> { let CategoryName = ?; }
"#,
    );
}

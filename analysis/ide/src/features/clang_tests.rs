//! The editor's features on Clang's diagnostics and builtins, and on options.

use expect_test::{Expect, expect};

use crate::fixture::Fixture;

const DIAGNOSTICS: &str = r#"include "clang-diagnostics.td"
def Tiles : DiagGroup<"tiles">;
def All : DiagGroup<"all", [Tiles]>;
def axis : TextSubstitution<"%select{row|column}0">;
def place : TextSubstitution<"%sub{axis}1 %0">;
"#;

#[track_caller]
fn check_hover(text: &str, expect: Expect) {
    let fixture = Fixture::new(text);
    let (path, offset) = fixture.cursor.clone().unwrap();
    expect.assert_eq(&fixture.analysis().hover(&path, offset).unwrap().unwrap().markdown);
}

#[test]
fn hover_on_a_diagnostic() {
    let warning = r#"def w$0 : Warning<"%select{empty|long}0 %sub{place}2,1">, InGroup<Tiles>;"#;
    check_hover(
        &format!("{DIAGNOSTICS}{warning}"),
        expect![[r#"
        ```tablegen
        def w : Warning, InGroup
        ```

        - **Kind** warning, on by default
        - **Group** `Tiles`
        - **Flag** `-Wtiles`
        - **Part of** `-Wall`
        - **Component** Sema

        ```text
        empty row %2
        empty column %2
        long row %2
        long column %2
        ```"#]],
    );
}

#[test]
fn hover_in_a_text() {
    check_hover(
        &format!(r#"{DIAGNOSTICS}def e : Error<"%sub{{ax$0is}}0">;"#),
        expect![[r#"
        ```tablegen
        def axis : TextSubstitution
        ```

        ```text
        row
        column
        ```"#]],
    );
}

#[test]
fn hover_on_a_builtin() {
    check_hover(
        r#"include "clang-builtins.td"
def halve$0 : LibBuiltin<"math.h">, Template<["float", "double"], ["f", ""]> {
  let Spellings = ["halve"];
  let Prototype = "T(T const*, _Vector<4, T> const*, int)";
  let Attributes = [NoThrow];
  let AddBuiltinPrefixedAlias = true;
}"#,
        expect![[r#"
            ```tablegen
            def halve : LibBuiltin, Template
            ```

            ```c
            float halvef(float const*, _Vector<4, float> const*, int);
            double halve(double const*, _Vector<4, double> const*, int);
            float __builtin_halvef(float const*, _Vector<4, float> const*, int);
            double __builtin_halve(double const*, _Vector<4, double> const*, int);
            ```

            - **Attributes** `NoThrow`
            - **Header** `math.h`
            - **Languages** `ALL_LANGUAGES`"#]],
    );
}

#[test]
fn hover_on_an_option() {
    check_hover(
        r#"include "options.td"
def output$0 : Separate<["-", "--"], "output"> {
  let MetaVarName = "<file>";
  let HelpText = "Write to <file>";
}
def o : Joined<["-"], "o"> { let Alias = output; }"#,
        expect![[r#"
            ```tablegen
            def output : Separate
            ```

            Write to \<file\>

            - **Spellings** `-output <file>`, `--output <file>`
            - **Aliases** `-o<value>`
            - **Visibility** `DefaultVis`"#]],
    );
}

#[test]
fn substitution_has_definition_references_and_rename() {
    let uses = r#"def e : Error<"a " "%sub{ax$0is}0, no %%sub{axis} or axis">;"#;
    let fixture = Fixture::new(&format!("{DIAGNOSTICS}{uses}"));
    let (analysis, (path, offset)) = (fixture.analysis(), fixture.cursor.clone().unwrap());
    let definition = analysis.definition(&path, offset).unwrap();
    assert_eq!(fixture.describe(&definition[0]), "main.td:4:5 `axis`");

    let all = ["main.td:4:5 `axis`", "main.td:5:36 `axis`", "main.td:6:26 `axis`"];
    for offset in [offset, definition[0].range.start()] {
        let references = analysis.references(&path, offset, &[]).unwrap();
        assert_eq!(Vec::from_iter(references.iter().map(|it| fixture.describe(&it.location))), all);
        let edits = analysis.rename(&path, offset, "direction").unwrap().unwrap();
        assert_eq!(Vec::from_iter(edits.iter().map(|it| fixture.describe(&it.location))), all);
    }
}

#[test]
fn rename_is_refused_for_a_name_in_pieces() {
    let uses = r#"def e : Error<"%sub{ax" # "is}0 %sub{ax$0is}0">;"#;
    let fixture = Fixture::new(&format!("{DIAGNOSTICS}{uses}"));
    let (path, offset) = fixture.cursor.clone().unwrap();
    assert!(fixture.analysis().rename(&path, offset, "direction").unwrap().is_err());
}

#[test]
fn completion_of_a_substitution() {
    for (typed, wanted) in
        [("%sub{", &["axis", "place"][..]), ("%sub{pl", &["place"]), ("%%sub{", &[])]
    {
        let fixture = Fixture::new(&format!("{DIAGNOSTICS}def e : Error<\"a {typed}$0\">;"));
        let (path, offset) = fixture.cursor.clone().unwrap();
        let found = fixture.analysis().completions(&path, offset).unwrap();
        assert_eq!(
            Vec::from_iter(found.iter().flat_map(|it| &it.items).map(|it| &it.label)),
            wanted
        );
    }
}

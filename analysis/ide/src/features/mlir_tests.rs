use expect_test::expect;

use crate::fixture::Fixture;

const OPS: &str = r#"include "ods.td"
def SameAsMask : TypesMatchWith<"", "lhs", "mask", "maskOf($_self)">;
class IsSmall : PredOpTrait<"is small", CPred<"isSmall($lhs)">>;
def AddOp : Op<Toy, "add", [AllTypesMatch<["lhs", "sum"]>, SameAsMask, IsSmall<>]> {
  let summary = "Adds *two* numbers";
  let description = [{
    For example:
    ```mlir
      toy.add %a, %b
    ```
  }];
  let arguments = (ins Arg<AnyType, "the left one">:$lhs, AnyType:$mask, UnitAttr:$fast);
  let results = (outs AnyType:$sum);
  let assemblyFormat = "$lhs `,` $mask attr-dict `:` type($lhs)";
}
def OrOp : Op<Toy, "or", [AllTypesMatch<["lhs", "rhs"]>]>, Arguments<(ins I32:$lhs, I32:$rhs)>;
def WordType : TypeDef<Toy, "Word"> {
  let mnemonic = "word";
  let parameters = (ins "unsigned":$width);
  let assemblyFormat = "`<` $width `>`";
}
"#;

/// `place` is a piece of `OPS`, with `$0` in it.
fn at(place: &str) -> (Fixture, std::path::PathBuf, syntax::TextSize) {
    let fixture = Fixture::new(&OPS.replacen(&place.replace("$0", ""), place, 1));
    let (path, offset) = fixture.cursor.clone().unwrap();
    (fixture, path, offset)
}

fn hover(place: &str) -> String {
    let (fixture, path, offset) = at(place);
    fixture.analysis().hover(&path, offset).unwrap().unwrap().markdown + "\n"
}

fn completions(place: &str) -> String {
    let (fixture, path, offset) = at(place);
    let found = fixture.analysis().completions(&path, offset).unwrap();
    found.into_iter().flat_map(|it| it.items).map(|it| it.label).collect::<Vec<_>>().join(" ")
}

#[test]
fn hover_on_members() {
    let places = ["type($l$0hs)", "UnitAttr:$f$0ast", "\"s$0um\"", "`<` $w$0idth"];
    expect![[r#"
        `$lhs` is an operand: `AnyType`, the left one
        `$fast` is an attribute: `UnitAttr`
        `$sum` is a result: `AnyType`
        `$width` is a parameter: `"unsigned"`
    "#]]
    .assert_eq(&places.map(hover).concat());
}

#[test]
fn hover_on_operation() {
    expect![[r#"
        **`toy.add`** (`AddOp`)

        Adds \*two\* numbers

        Operands:
        - `$lhs`: `AnyType`, the left one
        - `$mask`: `AnyType`

        Attributes:
        - `$fast`: `UnitAttr`

        Results:
        - `$sum`: `AnyType`

        Traits: `AllTypesMatch<["lhs", "sum"]>`, `SameAsMask`, `IsSmall<>`

        Format:
        ```text
        $lhs `,` $mask attr-dict `:` type($lhs)
        ```

        Description:
        ````text
        For example:
        ```mlir
          toy.add %a, %b
        ```
        ````
    "#]]
    .assert_eq(&hover("def Add$0Op"));
}

#[test]
fn hover_on_type() {
    expect![[r#"
        **`!toy.word`** (`WordType`)

        Parameters:
        - `$width`: `"unsigned"`

        Format:
        ```text
        `<` $width `>`
        ```
    "#]]
    .assert_eq(&hover("def Word$0Type"));
}

#[test]
fn completion_in_formats_and_traits() {
    assert_eq!(completions("`,` $$0mask"), "$lhs $sum $fast $mask");
    assert_eq!(completions(r#"["lhs", "$0sum"]"#), "fast lhs mask sum");
    assert_eq!(completions("$mask attr-$0dict"), "attr-dict attr-dict-with-keyword");
    assert_eq!(completions("`<` $0$width"), "custom params qualified ref struct");
    assert_eq!(completions("$lhs `$0,`"), "");
    assert_eq!(completions(r#""$0add""#), "");
}

#[test]
fn definition_from_trait_and_format() {
    for place in [r#"["l$0hs", "sum"]"#, "type($l$0hs)"] {
        let (fixture, path, offset) = at(place);
        let found = fixture.analysis().definition(&path, offset).unwrap();
        let found: Vec<_> = found.iter().map(|it| fixture.describe(it)).collect();
        assert_eq!(found, ["main.td:12:54 `lhs`"], "from {place}");
    }
}

#[test]
fn rename_updates_traits() {
    let (fixture, path, offset) = at("type($l$0hs)");
    let edits = fixture.analysis().rename(&path, offset, "left").unwrap().unwrap();
    let edited: Vec<_> = edits.iter().map(|it| fixture.describe(&it.location) + "\n").collect();
    expect![[r#"
        main.td:2:38 `lhs`
        main.td:3:57 `lhs`
        main.td:4:45 `lhs`
        main.td:12:54 `lhs`
        main.td:14:26 `lhs`
        main.td:14:60 `lhs`
    "#]]
    .assert_eq(&edited.concat());
    assert_eq!(fixture.analysis().references(&path, offset, &[]).unwrap().len(), edits.len());
}

mod attributes;
mod markup;
mod patterns;
mod targets;
mod templates;

use expect_test::{Expect, expect};

use crate::fixture::Fixture;

fn hover(text: &str) -> Option<String> {
    let fixture = Fixture::new(text);
    let (path, offset) = fixture.cursor.clone().unwrap();
    let hover = fixture.analysis().hover(&path, offset).unwrap()?;
    assert!(hover.range.contains_inclusive(offset));
    Some(hover.markdown)
}

#[track_caller]
fn check(text: &str, expect: Expect) {
    expect.assert_eq(&(hover(text).unwrap() + "\n"));
}

/// Leaves out the record under the cursor, whose fields are the prelude's.
#[track_caller]
fn check_node(text: &str, expect: Expect) {
    let hover = hover(&format!("include \"tiny.td\"\n{text}")).unwrap();
    expect.assert_eq(&format!("{}\n", hover.split("\n\n---").next().unwrap()));
}

#[test]
fn record_shows_its_own_fields_first() {
    check(
        r#"
class Inst<string asm> { int Size = 4; string Asm = asm # "!"; bit IsCall = false; }
// Calls a function.
def CALL : Inst<"call"> { let IsCall = true; }
defvar a = CA$0LL;
"#,
        expect![[r#"
            ```tablegen
            // Calls a function.
            def CALL : Inst {
              bit IsCall = 1;
              string Asm = "call!";
              int Size = 4;
            }
            ```
        "#]],
    );
}

#[test]
fn long_record_leaves_out_its_defaults() {
    let fields: String = (0..200).map(|n| format!("int f{n} = 0;")).collect();
    let text = hover(&format!("class C {{ {fields} }}\nlet f150 = 1 in def $0A : C;")).unwrap();
    assert!(
        text.contains("def A : C {\n  int f150 = 1;") && text.contains("// and 188 more"),
        "{text}"
    );
}

#[test]
fn bits_are_shown_in_runs() {
    check(
        r#"
def $0A {
  bits<3> rd;
  bits<10> Inst;
  let Inst{9-7} = 0b101;
  let Inst{6-4} = rd;
  let Inst{1} = rd{0};
  let Inst{0} = 1;
  bits<64> Flags = 255;
}
"#,
        expect![[r#"
            ```tablegen
            def A {
              bits<3> rd = ?;
              bits<10> Inst = { 0b101, rd{2...0}, ??, rd{0}, 0b1 };
              bits<64> Flags = 0xff;
            }
            ```
        "#]],
    );
}

#[test]
fn generated_record_shows_its_trace() {
    check(
        r#"
multiclass Forms<int n> { def rr { int N = n; } def ri; }
defm ADD : Forms<2>;
defvar a = ADD$0rr;
"#,
        expect![[r#"
            ```tablegen
            def ADDrr {
              int N = 2;
            }
            ```

            **Made** as ADD + rr by
            - `defm ADD : Forms` (main.td:2)
            - `def rr` (main.td:1)
        "#]],
    );
}

#[test]
fn defm_lists_its_records() {
    check(
        "multiclass Forms { def rr; def ri; def; }\ndefm A$0DD : Forms;",
        expect![[r#"
            ```tablegen
            defm ADD : Forms;
            ```

            It makes 3 records: `ADDrr`, `ADDri`, besides 1 without a name.

            The first without a name, from main.td:1:

            ```tablegen
            def;
            ```
        "#]],
    );
}

#[test]
fn class_shows_its_signature_and_comment() {
    check(
        r#"
class Base;
//===------===//
// A register.
// It has a number.
class Reg<string name,
          int n = 0> : Base {
  int N = n;
}
def R0 : R$0eg<"r0">;
"#,
        expect![[r#"
            ```tablegen
            // A register.
            // It has a number.
            class Reg<string name,
                      int n = 0> : Base
            ```

            Defined at main.td:5, with 1 record.
        "#]],
    );
}

#[test]
fn field_shows_its_declaration_and_value() {
    check(
        r#"
class Inst {
  int Cost; // Not about `Size`.
  int Size = 4; // In bytes.
}
def A : Inst { let Si$0ze = !add(1, 1); }
"#,
        expect![[r#"
            ```tablegen
            // In bytes.
            int Size = 4;
            ```

            In `A` it is `2`:
            - `let Size = !add(1, 1)` wins (main.td:5)
            - `int Size = 4` overridden, in `Inst` (main.td:3)
        "#]],
    );
}

#[test]
fn variables_and_arguments() {
    check(
        "defvar n = !mul(6, 7);\ndefvar m = $0n;",
        expect![[r#"
            ```tablegen
            defvar n = !mul(6, 7);
            ```

            Its value is `42`
        "#]],
    );
    check(
        "class C<int a, // The first.\n int b> { int n = $0a; }",
        expect![[r#"
            ```tablegen
            // The first.
            int a
            ```

            No record of this root comes from here, so there is no value to show.
        "#]],
    );
    check(
        "defvar l = !foreach(x, [1], $0x);",
        expect![[r#"
            ```tablegen
            !foreach(x, [1], x)
            ```
        "#]],
    );
}

#[test]
fn backticks_cannot_end_the_code_block() {
    check(
        "/*\n```\n<b>\n*/\ndef $0A { string s = \"````\"; }",
        expect![[r#"
            `````tablegen
            /*
            ```
            <b>
            */
            def A {
              string s = "````";
            }
            `````
        "#]],
    );
}

#[test]
fn literals_and_unknown_names_have_no_hover() {
    for text in ["defvar a = 1$02;", "def A : Miss$0ing;"] {
        assert_eq!(hover(text), None);
    }
}

#[test]
fn pattern_node_shows_its_inferred_type() {
    let add = "def ADD : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;\n";
    check_node(
        &format!("{add}def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $$0b)>;"),
        expect!["`$b` is i32\n"],
    );
    check_node(
        &format!("{add}def : Pat<(a$0dd GPR:$a, GPR:$b), (ADD $a, $b)>;"),
        expect![[r#"
            `(add …)` is i32

            - the result must have the type of operand 1
            - the result must have the type of operand 2
            - the result must be an integer
        "#]],
    );
}

#[test]
fn node_in_multiclass_shows_each_type() {
    check_node(
        r#"
multiclass Add<ValueType type> {
  def rr : Inst<(outs VR:$d), (ins VR:$a), "", [(set VR:$d, (type (add VR:$a, VR:$$0a)))]>;
}
defm W : Add<v4i32>;
defm H : Add<v8i16>;
"#,
        expect![[r#"
            In its 2 records, `VR:$a` is:
            - v4i32 in Wrr
            - v8i16 in Hrr
        "#]],
    );
}

#[test]
fn fragment_shows_what_it_stands_for() {
    check_node(
        "def X : Inst<(outs GPR:$d), (ins GPR:$a), \"\", [(set GPR:$d, (n$0ot GPR:$a))]>;",
        expect![[r#"
            `(not …)` is i32

            It stands for:

            ```tablegen
            (xor node:$value, -1)
            ```
        "#]],
    );
}

#[test]
fn defm_shows_the_arguments_of_each_multiclass() {
    let text = r#"
multiclass Forms<bits<4> op, int size = !add(op, 1)> { def rr; }
multiclass Short<string asm> { def s; }
multiclass Widths<int n> { defm W : Forms<n>; }
defm ADD : Forms<3>, Short<"add">;
defm SUB : Widths<5>;
"#;
    check(
        &text.replace("ADD", "A$0DD"),
        expect![[r#"
            ```tablegen
            defm ADD : Forms<3>, Short<"add">;
            ```

            It makes 2 records: `ADDrr`, `ADDs`.

            `Forms` gets:

            ```tablegen
            op = 0b0011
            size = 4 // by default
            ```

            `Short` gets:

            ```tablegen
            asm = "add"
            ```
        "#]],
    );
    check(
        &text.replace("defm W", "defm $0W").replace("def rr;", "def rr; def ri;"),
        expect![[r#"
            ```tablegen
            defm W : Forms<n>;
            ```

            It makes 2 records: `SUBWrr`, `SUBWri`.

            `Forms` gets, for `SUBWrr`:

            ```tablegen
            op = 0b0101
            size = 6 // by default
            ```
        "#]],
    );
}

#[test]
fn let_effective_and_overridden() {
    check(
        r#"
class Inst { int Size = 0; }
multiclass Forms<int n> { let Si$0ze = n in def rr : Inst; }
defm ADD : Forms<4>;
defm SUB : Forms<4>;
let Size = 8 in defm MUL : Forms<4>;
"#,
        expect![[r#"
            ```tablegen
            int Size = 0;
            ```

            It reaches 3 records, and ends up as `4` in 2, `8` in 1.

            In `ADDrr` it is `4`:
            - `let Size = n` wins (main.td:2)
              - `n = 4` passed to `Forms` (main.td:3)
            - `int Size = 0` overridden, in `Inst` (main.td:1)

            In `MULrr` it is `8`:
            - `let Size = 8` wins (main.td:5)
            - `let Size = n` overridden (main.td:2)
            - `int Size = 0` overridden, in `Inst` (main.td:1)
        "#]],
    );
}

#[test]
fn bit_range_let_shows_overlapping_only() {
    check(
        "def A {\nbits<4> B;\nlet $0B{1-0} = 1;\nlet B{3-2} = 2;\nlet B{0} = 0;\n}",
        expect![[r#"
            ```tablegen
            bits<4> B;
            ```

            In `A` it is `0b1000`:
            - `let B{0} = 0` gives a part (main.td:5)
            - `let B{1-0} = 1` gives a part (main.td:3)
            - `bits<4> B` overridden (main.td:2)
        "#]],
    );
}

#[test]
fn declaration_shows_the_values_that_its_field_takes() {
    check(
        "class Inst<int n> { int Si$0ze = n; }\ndef A : Inst<2>; def B : Inst<4>; def C : Inst<4>;",
        expect![[r#"
            ```tablegen
            int Size = n;
            ```

            It reaches 3 records, and ends up as `4` in 2, `2` in 1.
        "#]],
    );
}

#[test]
fn ancestors_of_class_and_multiclass() {
    check(
        "class A; class B : A;\nclass C : B;\ndef X : $0C;",
        expect![[r#"
            ```tablegen
            class C : B;
            ```

            Defined at main.td:2, with 1 record. It derives from `B`, `A`.
        "#]],
    );
    check(
        "multiclass A { def a; }\n// Two.\nmulticlass B<int n> : A { def b; }\ndefm X : $0B<1>;",
        expect![[r#"
            ```tablegen
            // Two.
            multiclass B<int n> : A
            ```

            Defined at main.td:3.
        "#]],
    );
}

#[test]
fn operators_and_keywords_are_described() {
    check(
        "defvar a = !sub$0str(\"ab\", 1);",
        expect![[r#"
            ```tablegen
            !substr(text, start, length?) → string
            ```

            The part of a string from `start`, which counts from 0. Without a length, all the rest.

            `!substr("vadd", 1)` is `"add"`.
        "#]],
    );
    for (text, start) in [
        ("de$0f A;", "def Name"),
        ("def A { int n; l$0et n = 1; }", "let Field"),
        ("multiclass M { def a { string s = NA$0ME; } }", "string NAME"),
        ("#if$0def X\n#endif", "#ifdef MACRO"),
        ("defvar a = !get$0op(?);", "!getdagop"),
    ] {
        assert!(hover(text).unwrap().starts_with(&format!("```tablegen\n{start}")), "{text}");
    }
    assert_eq!(hover("def A : du$0mp;"), None);
}

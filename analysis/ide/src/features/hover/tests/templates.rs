//! Values and operands inside templates.

use expect_test::{Expect, expect};

use super::hover;
use crate::fixture::Fixture;

/// The last paragraph, which leaves out the declaration.
fn last(text: &str) -> String {
    format!("{}\n", hover(text).unwrap().rsplit("\n\n").next().unwrap())
}

#[track_caller]
fn check(text: &str, expect: Expect) {
    expect.assert_eq(&last(text));
}

/// Puts the cursor into the first `place`, at its `|`.
fn at(text: &str, place: &str) -> String {
    assert!(text.contains(&place.replace('|', "")), "{place}");
    text.replacen(&place.replace('|', ""), &place.replace('|', "$0"), 1)
}

#[track_caller]
fn check_each(text: &str, places: &[&str], expect: Expect) {
    expect.assert_eq(&places.iter().map(|place| last(&at(text, place))).collect::<String>());
}

const FORMS: &str = r#"
class Reg; def Narrow : Reg; def Wide : Reg;
class Info<Reg rc, int size> { Reg RC = rc; int Size = size; }
def I8 : Info<Narrow, 8>; def I16 : Info<Narrow, 16>; def I64 : Info<Wide, 64>;
class Inst<Reg reg, bits<8> opcode> { string Name = NAME; int Cost = 1; int Twice = !mul(Cost, 2); }
multiclass Forms<Info info, int op = !add(info.Size, 1)> {
  defvar suffix = "_" # info.Size;
  def suffix : Inst<info.RC, op>;
  if !gt(info.Size, 8) then
    def _long : Inst<!cast<Info>("I" # info.Size).RC, 0> { let Cost = 3; string Base = NAME; }
}
multiclass Sizes<list<Info> infos> { foreach each = infos in defm "" # each : Forms<each>; }
defm ADD : Sizes<[I64, I8, I16]>;
"#;

#[test]
fn arguments_variables_and_fields_of_a_multiclass() {
    let places = ["info.R|C, op", "Info in|fo,", "RC, o|p>", "defvar suf|fix", "foreach ea|ch"];
    check_each(
        FORMS,
        &places,
        expect![[r#"
        In its 3 records, `info.RC` is:
        - `Narrow` in ADDI8\_8 and 1 more
        - `Wide` in ADDI64\_64
        In its 5 records, `info` is:
        - `I64` in ADDI64\_64 and 1 more
        - `I16` in ADDI16\_16 and 1 more
        - `I8` in ADDI8\_8
        In its 3 records, `op` is:
        - `65` in ADDI64\_64
        - `9` in ADDI8\_8
        - `17` in ADDI16\_16
        In its 5 records, `suffix` is:
        - `"_64"` in ADDI64\_64 and 1 more
        - `"_16"` in ADDI16\_16 and 1 more
        - `"_8"` in ADDI8\_8
        In its 5 records, `each` is:
        - `I64` in ADDI64\_64 and 1 more
        - `I16` in ADDI16\_16 and 1 more
        - `I8` in ADDI8\_8
    "#]],
    );
}

#[test]
fn name_casts_and_conditions() {
    check_each(
        FORMS,
        &["Base = NA|ME", "Size).R|C", "!gt(info.Si|ze"],
        expect![[r#"
        In its 2 records, `NAME` is:
        - `"ADDI64"` in ADDI64\_long
        - `"ADDI16"` in ADDI16\_long
        In its 2 records, `!cast<Info>("I" # info.Size).RC` is:
        - `Wide` in ADDI64\_long
        - `Narrow` in ADDI16\_long
        In its 5 records, `info.Size` is:
        - `64` in ADDI64\_64 and 1 more
        - `16` in ADDI16\_16 and 1 more
        - `8` in ADDI8\_8
    "#]],
    );
}

#[test]
fn arguments_name_and_fields_of_a_class() {
    check_each(
        FORMS,
        &["bits<8> op|code", "Name = NA|ME", "!mul(Co|st"],
        expect![[r#"
        In its 5 records, `opcode` is:
        - `0b00000000` in ADDI64\_long and 1 more
        - `0b01000001` (0x41) in ADDI64\_64
        - `0b00001001` in ADDI8\_8
        - `0b00010001` (0x11) in ADDI16\_16
        In its 5 records, `NAME` is:
        - `"ADDI64_64"` in ADDI64\_64
        - `"ADDI64_long"` in ADDI64\_long
        - `"ADDI8_8"` in ADDI8\_8
        - `"ADDI16_16"` in ADDI16\_16
        - `"ADDI16_long"` in ADDI16\_long
        In its 5 records, `Cost` is:
        - `1` in ADDI64\_64 and 2 more
        - `3` in ADDI64\_long and 1 more
    "#]],
    );
}

#[test]
fn class_values_are_spelt_out_and_can_be_read() {
    let text = r#"
class Twice<int n> { int ret = !mul(n, 2); }
multiclass Inner<Twice t> { def a { int N = t.ret; string S = NAME; } }
multiclass Outer<int k> { defm : Inner<Twice<!add(k, 1)>>; }
defm : Outer<1>;
defm : Outer<2>;
"#;
    check_each(
        text,
        &["Twice |t>", "t.r|et", "S = NA|ME", "!mul(|n"],
        expect![[r#"
        In its 2 records, `t` is:
        - `Twice<2>` in `……a` (main.td:4)
        - `Twice<3>` in `……a` (main.td:5)
        In its 2 records, `t.ret` is:
        - `4` in `……a` (main.td:4)
        - `6` in `……a` (main.td:5)
        In its 2 records, `NAME` is:
        - `"……"` in `……a` (main.td:4) and 1 more
        In its 2 records, `n` is:
        - `2` in `Twice<2>` (main.td:3)
        - `3` in `Twice<3>` (main.td:3)
    "#]],
    );
}

#[test]
fn variables_of_operators() {
    let text = r#"
class Sum<list<list<int>> rows> {
  list<list<int>> Next = !foreach(row, rows, !foreach(cell, row, !add(cell, 1)));
}
def A : Sum<[[1, 1], [2]]>;
def B : Sum<[[2]]>;
def C : Sum<[]>;
"#;
    check_each(
        text,
        &["!add(ce|ll", "!foreach(r|ow"],
        expect![[r#"
        In 2 of its 3 records, `cell` is:
        - `2` in A and 1 more
        - `1` in A
        In 2 of its 3 records, `row` is:
        - `[2]` in A and 1 more
        - `[1, 1]` in A
    "#]],
    );
}

#[test]
fn loop_variable_is_not_that_of_an_inner_multiclass() {
    let text = r#"
multiclass Inner { foreach i = [1, 2] in def x # i; }
foreach i = [7] in defm A : Inner;
"#;
    check(
        &at(text, "foreach |i = [7]"),
        expect![[r#"
        In its 2 records, `i` is:
        - `7` in Ax1 and 1 more
    "#]],
    );
}

#[test]
fn loop_variable_is_not_that_of_an_inner_loop() {
    let text = "class C;\nforeach $0i = [1] in foreach i = [7, 8] in def R#i : C;";
    assert_eq!(last(text), "In its 2 records, `i` is:\n- `1` in R7 and 1 more\n");
}

#[test]
fn accumulator_is_not_a_loop_variable_of_its_name() {
    let text = "foreach a = [50] in def R { int S = !foldl(0, [1], a, e, !add($0a, e)); }";
    assert!(!hover(text).unwrap().contains("`50`"));
}

#[test]
fn only_record_is_named() {
    let text = r#"
multiclass M<int n> { if !gt($0n, 5) then def x; }
defm A : M<1>;
defm B : M<9>;
"#;
    assert_eq!(last(text), "`n` is `9` in Bx\n");
}

#[test]
fn long_values_that_start_alike_are_counted_apart() {
    let text = r#"
class C<list<int> $0l>;
def A : C<!range(500)>;
def B : C<!range(501)>;
def D : C<!range(501)>;
"#;
    let text = last(text);
    assert!(text.contains("…` in B and 1 more\n") && text.ends_with("…` in A\n"), "{text}");
}

#[test]
fn unused_template_says_so() {
    check(
        "multiclass M<int n> { def a { int N = $0n; } }",
        expect![[r#"
        No record of this root comes from here, so there is no value to show.
    "#]],
    );
}

#[test]
fn sample_is_declared_and_meets_each_record_of_a_cycle() {
    let text =
        "class C<int $0n>;\nforeach i = 0...4999 in foreach j = [0, 1] in def R#i#_#j : C<j>;";
    check(
        text,
        expect![[r#"
        In a sample of 5000 of its 10000 records, `n` is:
        - `0` in R0\_0 and 2499 more
        - `1` in R0\_1 and 2499 more
    "#]],
    );
}

#[test]
fn values_are_found_while_another_thread_reads() {
    let fixture = Fixture::new(&at(FORMS, "info.R|C, op"));
    let ((path, offset), root) = (fixture.cursor.clone().unwrap(), fixture.root.clone());
    let (reader, analysis) = (fixture.analysis(), fixture.analysis());
    let hover = reader.run(|db| {
        let _lock = crate::queries::records(db, project::RootId::new(db, root)).read();
        std::thread::scope(|scope| scope.spawn(move || analysis.hover(&path, offset)).join())
    });
    assert!(hover.unwrap().unwrap().unwrap().unwrap().markdown.contains("`Narrow` in"));
}

const OPERANDS: &str = r#"
include "tiny.td"
class Op<RegisterClass rc> : Inst<(outs rc:$rd), (ins rc:$acc, i32imm:$imm), "op $rd, ${imm}"> {
  let Constraints = "@earlyclobber $rd, $acc = $rd";
  bits<4> rd;
  bits<6> imm;
  bits<16> Inst;
  let Inst{15-12} = rd;
  let Inst{9-5} = imm{5-1};
  let Inst{0} = imm{0};
}
def V : Op<VR>;
def A : Op<GPR>;
def B : Op<GPR>;
def : Pat<(add GPR:$x, imm:$y), (A $x, imm:$y)>;
def : InstAlias<"clear $r", (A GPR:$r, 0)>;
"#;

#[test]
fn operands_in_lists_strings_and_encodings() {
    let places = ["rc:$r|d", "${i|mm}", ", $a|cc = ", "} = r|d;"];
    check_each(
        OPERANDS,
        &places,
        expect![[r#"
        In its 3 records, `$rd` is:
        - an output of type `GPR`, clobbered early, tied to `$acc`, encoded as `Inst{15...12}` in A and 1 more
        - an output of type `VR`, clobbered early, tied to `$acc`, encoded as `Inst{15...12}` in V
        In its 3 records, `$imm` is:
        - an input of type `i32imm`, encoded as `Inst{9...5} = imm{5...1}`, `Inst{0} = imm{0}` in V and 2 more
        In its 3 records, `$acc` is:
        - an input of type `GPR`, tied to `$rd` in A and 1 more
        - an input of type `VR`, tied to `$rd` in V
        In its 3 records, `$rd` is:
        - an output of type `GPR`, clobbered early, tied to `$acc`, encoded as `Inst{15...12}` in A and 1 more
        - an output of type `VR`, clobbered early, tied to `$acc`, encoded as `Inst{15...12}` in V
    "#]],
    );
}

#[test]
fn operands_in_patterns_and_aliases() {
    check_each(
        OPERANDS,
        &["(add GPR:$|x", "clear $|r"],
        expect![[r#"
        `$x` is passed as `$acc`, an input of type `GPR`, tied to `$rd`
        `$r` is argument 1 of `A`, written as `GPR`
    "#]],
    );
}

#[test]
fn name_that_is_passed_twice_shows_both_operands() {
    let text = r#"
include "tiny.td"
def TWO : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
def : Pat<(add GPR:$x, GPR:$y), (TWO (TWO GPR:$$0x, GPR:$y), GPR:$x)>;
"#;
    check(
        text,
        expect![[r#"
        `$x` is passed as `$b`, an input of type `GPR`; and as `$a`, an input of type `GPR`
    "#]],
    );
}

#[test]
fn defm_shows_a_nameless_pattern() {
    let text = r#"
include "tiny.td"
def ADD : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
multiclass Both<SDNode op> {
  def : Pat<(op GPR:$a, GPR:$b), (ADD GPR:$a, GPR:$b)>;
  def : Pat<(op GPR:$a, 1), (ADD GPR:$a, GPR:$a)>;
}
de$0fm : Both<add>;
"#;
    let hover = hover(text).unwrap();
    expect![[r#"
        ```tablegen
        defm : Both<add>;
        ```

        It makes 2 records without a name.

        The first without a name, from main.td:4:

        ```tablegen
        def : Pattern<
          (add GPR:$a, GPR:$b),
          [(ADD GPR:$a, GPR:$b)]>;
        ```"#]]
    .assert_eq(hover.split("\n\n`Both` gets").next().unwrap());
}

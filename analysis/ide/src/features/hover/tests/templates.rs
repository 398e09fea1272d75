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
    check_each(FORMS, &places, expect![[""]]);
}

#[test]
fn name_casts_and_conditions() {
    check_each(FORMS, &["Base = NA|ME", "Size).R|C", "!gt(info.Si|ze"], expect![[""]]);
}

#[test]
fn arguments_name_and_fields_of_a_class() {
    check_each(FORMS, &["bits<8> op|code", "Name = NA|ME", "!mul(Co|st"], expect![[""]]);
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
    check_each(text, &["Twice |t>", "t.r|et", "S = NA|ME", "!mul(|n"], expect![[""]]);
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
    check_each(text, &["!add(ce|ll", "!foreach(r|ow"], expect![[""]]);
}

#[test]
fn loops_of_one_name_stay_apart() {
    check(
        r#"
multiclass Inner<list<int> all, int given> { foreach i = all in def _ # i { int N = giv$0en; } }
multiclass Outer<list<int> all> { foreach i = [7] in defm _ # i : Inner<all, i>; }
defm A : Outer<[1, 2]>;
"#,
        expect![[""]],
    );
}

#[test]
fn unused_template_says_so() {
    check("multiclass M<int n> { def a { int N = $0n; } }", expect![[""]]);
}

#[test]
fn sample_is_declared_and_meets_each_record_of_a_cycle() {
    let text =
        "class C<int $0n>;\nforeach i = 0...4999 in foreach j = [0, 1] in def R#i#_#j : C<j>;";
    check(text, expect![[""]]);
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
    check_each(OPERANDS, &places, expect![[""]]);
}

#[test]
fn operands_in_patterns_and_aliases() {
    check_each(OPERANDS, &["(add GPR:$|x", "clear $|r"], expect![[""]]);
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
    expect![[""]].assert_eq(hover.split("\n\n`Both` gets").next().unwrap());
}

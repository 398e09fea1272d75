use std::path::{Path, PathBuf};
use std::sync::Arc;

use expect_test::{Expect, expect};
use project::MemoryFileSystem;
use pulldown_cmark::{Event, Parser, Tag};
use records::fixture::{FOLDER, Markup, PRELUDE};

use super::version::Version;
use super::{Detail, Diff, DiffRequest, compare};
use crate::{AnalysisHost, Settings};

fn diff(old: &str, new: &str, detail: Detail) -> Diff {
    let versions = [("old", old), ("new", new)].map(|(name, text)| {
        let files = MemoryFileSystem::default();
        Markup::parse(text).files.iter().for_each(|(path, text)| files.write(path, text));
        Version::at(name, Arc::new(files))
    });
    let mut host = AnalysisHost::new(MemoryFileSystem::default());
    host.set_settings(Settings { include_dirs: vec![PRELUDE.into()], ..Settings::default() });
    let paths = &[PathBuf::from(FOLDER)];
    let request = DiffRequest { base: "old", head: Some("new"), roots: &[], paths, detail };
    host.analysis().run(|db| compare(db, &versions, &request, &[], &|_, _| {}).0).unwrap()
}

fn report(old: &str, new: &str) -> String {
    let diff = diff(old, new, Detail::Summary);
    diff.problems(Path::new(FOLDER)) + &diff.plain_text(Path::new(FOLDER))
}

/// In the text, `«old¦new»` differs between the versions.
fn versions(text: &str) -> [String; 2] {
    [0, 1].map(|side| {
        let parts = text.split(['«', '»']).enumerate();
        parts
            .map(|(at, it)| if at % 2 == 0 { it } else { it.split('¦').nth(side).unwrap() })
            .collect()
    })
}

#[track_caller]
fn check(text: &str, expect: Expect) {
    let [old, new] = versions(text);
    expect.assert_eq(&report(&old, &new));
}

#[track_caller]
fn check_target(text: &str, expect: Expect) {
    let start = "include \"tiny.td\"\n\
        foreach i = [\"A\", \"B\"] in def i : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;\n\
        def Fast : Predicate<\"fast\">;";
    check(&format!("{start}{text}"), expect);
}

#[test]
fn folding_patterns_changes_nothing() {
    check_target(
        r#"
«def : Pat<(add GPR:$a, GPR:$b), (A $a, $b)>;
def : Pat<(sub GPR:$a, GPR:$b), (B $a, $b)>;¦multiclass Binary<SDNode node, Instruction inst> {
  def rr : Pat<(node GPR:$a, GPR:$b), (inst $a, $b)>;
}
defm : Binary<sub, B>;
defm : Binary<add, A>;»
"#,
        expect![[r#"
            no change
        "#]],
    );
}

#[test]
fn changed_pattern_stands_beside_its_old_form() {
    check_target(
        r#"
«¦def : Pat<(mul GPR:$a, GPR:$b), (B $b, $a)>;»
def : Pat<(i32 (add GPR:$a, GPR:$b)), (A $a, $b)>«¦, Requires<[Fast]>»;
def : Pat<(sub GPR:$a, GPR:$b), («A¦B» $a, $b)>;
"#,
        expect![[r#"
            main.td

              1 pattern added
                  (mul GPR:$a, GPR:$b) → (B $b, $a)
                  + main.td:4: def : Pat<(mul GPR:$a, GPR:$b), (B $b, $a)>;

              (add …) → A: Predicates +Fast
                and classes +Requires
                  was (i32 (add GPR:$a, GPR:$b)) → (A $a, $b)
                  now (i32 (add GPR:$a, GPR:$b)) → (A $a, $b) if Fast
                  + main.td:5: def : Pat<(i32 (add GPR:$a, GPR:$b)), (A $a, $b)>, Requires<[Fast]>;

              (sub …) → B: ResultInstrs A → B
                  was (sub GPR:$a, GPR:$b) → (A $a, $b)
                  now (sub GPR:$a, GPR:$b) → (B $a, $b)
                  + main.td:6: def : Pat<(sub GPR:$a, GPR:$b), (B $a, $b)>;

            changes to 3 records in 1 root
        "#]],
    );
}

#[test]
fn only_rivals_have_an_order() {
    check_target(
        r#"
«def : Pat<(add GPR:$a, GPR:$b), (A $a, $b)>;¦»
«def : Pat<(sub GPR:$a, GPR:$b), (A $a, $b)>;¦»
def : Pat<(mul GPR:$a, GPR:$b), (A $a, $b)>;
def : Pat<(shl GPR:$a, GPR:$b), (A $a, $b)>;
def : Pat<(add GPR:$a, GPR:$b), (B $a, $b)>;
«¦def : Pat<(add GPR:$a, GPR:$b), (A $a, $b)>;»
«¦def : Pat<(sub GPR:$a, GPR:$b), (A $a, $b)>;»
"#,
        expect![[r#"
            main.td

              (add …) → A: now tried after (add …) → B
                  (add GPR:$a, GPR:$b) → (A $a, $b)
                  + main.td:9: def : Pat<(add GPR:$a, GPR:$b), (A $a, $b)>;

            changes to 1 record in 1 root
        "#]],
    );
}

#[test]
fn one_line_that_reaches_many_records() {
    check(
        r#"
class Base<string name> {
  bit mayLoad = «0¦1»;
  bits<16> Flags = 0;
  let Flags{9} = mayLoad;
  string Asm = name # «""¦".w"»;
}
foreach i = 1...40 in def R#i : Base<"r" # i>;
"#,
        expect![[r#"
            main.td

              `mayLoad` 0 → 1 in 40 Base records
                and `Flags` {9} 0b0 → 0b1
                and `Asm` changes in several ways
                  R1: "r1" → "r1.w"
                  R2: "r2" → "r2.w"
                  R3: "r3" → "r3.w"
                  … and 37 more
                  + main.td:2: bit mayLoad = 1;
                  + main.td:5: string Asm = name # ".w";

            changes to 40 records in 1 root
        "#]],
    );
}

#[test]
fn cause_is_an_argument_or_a_removed_let() {
    check(
        r#"
class Base<int n> { int Size = n; int Cost = 1; }
multiclass Forms<int size> { def rr : Base<size>; def ri : Base<size>; }
defm ADD : Forms<«2¦4»>;
«let Cost = 3 in¦»
def SUB : Base<1>;
"#,
        expect![[r#"
            main.td

              `Size` 2 → 4 in 2 Base records
                  ADDrr, ADDri
                  + main.td:3: defm ADD : Forms<4>;

              SUB: Cost 3 → 1
                  - main.td:4: let Cost = 3 in

            changes to 3 records in 1 root
        "#]],
    );
}

#[test]
fn nameless_records_are_followed_into_their_users() {
    check(
        r#"
class Type<int width> { int Bytes = !div(width, «8¦4»); }
class Reads<int n> { int Operand = n; }
class Writes<int n> { int Operand = n; }
«¦def Early { Reads Other = Reads<7>; }»
def Op { list<Type> Types = [Type<32>]; }
def Call { dag Effects = (Op «Reads<0>¦Writes<0>», Reads<0>, Writes<0>); }
def Named { string Name = !cast<string>(Reads<1>); }
"#,
        expect![[r#"
            main.td

              1 record added
                  Early
                  + main.td:4: def Early { Reads Other = Reads<7>; }

              Op: Types Type<…>.Bytes 4 → 8
                  + main.td:1: class Type<int width> { int Bytes = !div(width, 4); }

              Call: Effects Reads<0> → Writes<0>
                  + main.td:6: def Call { dag Effects = (Op Writes<0>, Reads<0>, Writes<0>); }

              2 helper values added, removed or changed
                  Type<…>, Reads<…>

            changes to 3 records in 1 root
        "#]],
    );
}

#[test]
fn classes_alone_are_no_fields() {
    let [old, new] = versions("class A; class B; def X : A«¦, B»;");
    let [change] = &diff(&old, &new, Detail::EachRecord).records[..] else { panic!() };
    assert_eq!((change.fields.len(), &change.notes[..]), (0, &["classes +B".to_owned()][..]));
}

#[test]
fn added_removed_and_renamed() {
    check(
        "class C<int n> { int N = n; }\ndef «Old¦New» : C<1>;\n«def Gone : C<2>;¦def Come : C<3>;»\n",
        expect![[r#"
            main.td

              1 C record renamed
                  Old → New
                  + main.td:2: def New : C<1>;

              1 C record removed
                  Gone
                  - main.td:3: def Gone : C<2>;

              1 C record added
                  Come
                  + main.td:3: def Come : C<3>;

            changes to 3 records in 1 root
        "#]],
    );
}

#[test]
fn shared_change_is_told_once() {
    check(
        r#"
//- /a.td
include "common.td"
def A : C;
//- /b.td
include "common.td"
def B : C { int Own = «1¦2»; }
//- /common.td
class C { int N = «1¦2»; }
def Shared : C;
"#,
        expect![[r#"
            a.td, b.td

              `N` 1 → 2 in 3 C records
                  Shared, A, B
                  + common.td:1: class C { int N = 2; }

            b.td

              B: Own 1 → 2
                  + b.td:2: def B : C { int Own = 2; }

            changes to 3 records in 2 roots
        "#]],
    );
}

#[test]
fn errors_and_unread_files_are_named() {
    check(
        "class C; def A : C { int n = «1¦\"\"»; }",
        expect![[r#"
        error: cannot compare `main.td`: it has errors at `new`
          main.td:1: `n` must be an `int`, but `""` is a `string`
    "#]],
    );
    check(
        "class C; def A : «C¦Absent»;",
        expect![[r#"
        error: cannot compare `main.td`: it has errors at `new`
          main.td:1: there is no class `Absent`
    "#]],
    );
    check(
        "//- /a.td\n#ifdef X\ninclude \"b.td\"\n#endif\ndef A;\n//- /b.td\ndef «B¦C»;\n",
        expect![[r#"
            warning: `b.td` has changed, but is not compared: this file is included only behind an inactive `#ifdef`; the setting `defines` can make it active
            no change in 1 root; 1 changed file not compared
        "#]],
    );
}

#[test]
fn changed_file_without_a_root_is_never_no_change() {
    check(
        "def A : Unknown<«1¦2»>;",
        expect![[r#"
            error: cannot compare `main.td`: no file includes this one, and it does not define `Unknown`
        "#]],
    );
    let [old, new] = versions("//- /a.td\ndef A : Unknown<«1¦2»>;\n//- /b.td\ndef «B¦C»;\n");
    let report = report(&old, &new);
    assert!(report.ends_with("in 1 root; 1 changed file not compared\n"), "{report}");
}

#[test]
fn long_chain_of_nameless_records_is_told_in_short() {
    let [old, new] = versions(
        "class Node; def End : Node; class Link<Node next, int n> : Node { Node Next = next; int N = n; }
        def A { Node Chain = !foldl(Link<End, «1¦2»>, !range(600), rest, i, Link<rest, 0>); }",
    );
    let report = report(&old, &new);
    let change = report.lines().find(|it| it.contains("A: Chain Link<…>.Next ")).unwrap();
    assert!(change.contains("End, 1>") && change.contains("End, 2>"), "{report}");
    assert!(report.len() < 500, "{report}");
    let records = diff(&old, &new, Detail::EachRecord).records;
    let values = records.iter().flat_map(|it| &it.fields).filter_map(|it| it.new.as_ref());
    assert!(values.map(String::len).max().is_some_and(|longest| longest < 200));
}

#[test]
fn users_text_stays_text_in_markdown() {
    let [old, new] = versions("def \"<b>*a*`|\" { code c = [{«x¦```\n# [y](z) <i>»}]; } // ```\n");
    let markdown = diff(&old, &new, Detail::Summary).markdown(Path::new(FOLDER));
    let is_markup = |event: &Event<'_>| {
        matches!(
            event,
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis)
        )
    };
    assert_eq!(Parser::new(&markdown).find(is_markup), None);
    expect![[r#"
        **TableGen records: changes to 1 record in 1 root**

        #### `main.td`

        - `` <b>*a*`| ``: `c` ```` "x" → "```\n# [y](z) <i>" ````
          ````text
          + main.td:1: def "<b>*a*`|" { code c = [{```
          ````
    "#]]
    .assert_eq(&markdown);
}

/// Shuffling renumbers every nameless record, and one edit is then still the only change.
#[test]
fn order_of_definitions_plays_no_part() {
    let classes = "class V<int n> { int N = n; }\nclass U<V v, int k> { V Value = v; int K = k; }\n\
                   multiclass M<int n> { def a : U<V<n>, 1> { string Own = NAME; } }\n";
    let mut random = fastrand::Rng::with_seed(20);
    for _ in 0..20 {
        let mut lines =
            Vec::from_iter((0..12).map(|index| match (random.u8(..3), random.u8(..4)) {
                (0, n) => format!("def : U<V<{n}>, {index}>;\n"),
                (1, n) => format!("defm : M<{n}>;\n"),
                (_, n) => format!("def R{index} : U<V<{n}>, 0>;\n"),
            }));
        let old = format!("{classes}{}def : U<V<9>, 70>;", lines.concat());
        random.shuffle(&mut lines);
        let new = |k| format!("{classes}def : U<V<9>, {k}>;{}", lines.concat());
        assert_eq!(report(&old, &new(70)), "no change\n");
        let [change] = &diff(&old, &new(71), Detail::EachRecord).records[..] else {
            panic!("{old}")
        };
        assert_eq!((&change.name, change.fields[0].edit.as_str()), (&None, "70 → 71"));
    }
}

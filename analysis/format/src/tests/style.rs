use std::slice;

use expect_test::expect;

use super::{check, check_unchanged, formatted, formatted_with};
use crate::format;

#[test]
fn spacing() {
    check(
        r#"class  A < int n=1 ,list < int >l=[1,2] >:B<n>,C{
bits < 4 >x ;let x {1-0}= !add (1,2 );
}
def:Pat<( add GPR : $a,(i32 -1) ),!cast <I> ( "A" ) . B>;
foreach i={0-3,5}in def R#i:A<n=i>{let y=l [i];}
"#,
        expect![[r#"
            class A <int n = 1, list<int> l = [1, 2]> : B<n>, C {
              bits<4> x; let x{1-0} = !add(1, 2);
            }
            def : Pat<(add GPR:$a, (i32 -1)), !cast<I>("A").B>;
            foreach i = {0-3, 5} in def R#i : A<n=i> { let y = l[i]; }
        "#]],
    );
}

#[test]
fn tokens_never_merge() {
    check_unchanged("\ndefvar a = [ {0, 1} ];\ndefvar b = x{3 - 1, 3 -1, 3-1};\n");
}

#[test]
fn text_without_indentation() {
    check(
        r#"multiclass M<string name,
int size> {
// The register form.
def rr : Inst<(outs GPR:$d),
(ins GPR:$a,
GPR:$b),
"add " #
name>,
Sched<[Write]> {
let Uses = [
A,
B
];
}
if size then {
def A;
} else
def B;
}
let Size = 4,
isCall = 1 in {
def CALL
: Inst;
}
"#,
        expect![[r#"
            multiclass M<string name,
                         int size> {
              // The register form.
              def rr : Inst<(outs GPR:$d),
                            (ins GPR:$a,
                                 GPR:$b),
                            "add " #
                            name>,
                       Sched<[Write]> {
                let Uses = [
                  A,
                  B
                ];
              }
              if size then {
                def A;
              } else
                def B;
            }
            let Size = 4,
                isCall = 1 in {
              def CALL
                  : Inst;
            }
        "#]],
    );
}

#[test]
fn both_habits_of_let() {
    check_unchanged(
        "
let A = 1 in {
def Flush;
}
let A = 1 in {
  def Indented;
}
let A = 1 in
def Single;
",
    );
    check(
        "let A = 1 in {\n     def A;\n     def B;\n def C;\n  }\n",
        expect![[r#"
        let A = 1 in {
          def A;
          def B;
          def C;
        }
    "#]],
    );
}

#[test]
fn habits_of_continuation_lines() {
    check_unchanged(
        r#"
def Add : Op<"add",
    [Pure]> {
  let arguments = (ins
    I32:$a
  );
}
def SUB : Inst<(outs),
               (ins)>,
               Requires<[HasSub]>;
def help: Flag <"help">,
  HelpText<"Help">;
def Decl : Node;
  def Named : Node<Decl>;
    def Label : Node<Named>;
"#,
    );
}

#[test]
fn continuation_follows_its_bracket() {
    check(
        "def A:Inst<1,\n           2>;\ndef B : Inst<1,\n\t\t    2>;\n",
        expect![[r#"
        def A : Inst<1,
                     2>;
        def B : Inst<1,
                     2>;
    "#]],
    );
}

#[test]
fn aligned_columns_stay() {
    check_unchanged(
        r#"
def EQ  : Cond< 9, "eq",  [A]>;  // Equal
def GEU : Cond<13, "geu", [AB]>; // Not below
                                 // at all
defvar Table = [ 1,  9,
                10, 11];
"#,
    );
    check(
        "def A   : B<1,    2>;\n\ndefvar a=1;  // One\ndefvar bc=2; // Two\n",
        expect![[r#"
        def A : B<1, 2>;

        defvar a = 1;  // One
        defvar bc = 2; // Two
    "#]],
    );
}

#[test]
fn long_lines_break_only_at_good_places() {
    let text = r#"def : Pat<(add GPR:$left, GPR:$right), (ADD $left, $right)>;
def LOAD : Inst<"load", 1, 2>, Requires<[HasLoads]>;
def R0 : Register<"zero", 0>, DwarfRegNum<[0, 0, 0]>;
def R1 : Register<"one", 1>, DwarfRegNum<[1, 1, 1]>;
defvar text = "a string is never broken, however long";
def : Other<1>; // Nor does a comment at the end count.
"#;
    expect![[r#"
        def : Pat<(add GPR:$left, GPR:$right),
                  (ADD $left, $right)>;
        def LOAD : Inst<"load", 1, 2>,
                   Requires<[HasLoads]>;
        def R0 : Register<"zero", 0>, DwarfRegNum<[0, 0, 0]>;
        def R1 : Register<"one", 1>, DwarfRegNum<[1, 1, 1]>;
        defvar text = "a string is never broken, however long";
        def : Other<1>; // Nor does a comment at the end count.
    "#]]
    .assert_eq(&formatted_with(text, 44, None));
    assert_eq!(formatted(text), text);
}

#[test]
fn parameters_that_fit_stay_together() {
    let text = "class Type<string name, list<Trait> traits> : Base<name, traits>;\n";
    assert_eq!(formatted_with(text, 50, None), text.replace(" :", "\n  :"));
}

#[test]
fn among_many_long_lines_only_patterns_break() {
    let long = "let Features = [Vectors, Masks], isCommutable = 1 in def A;\n";
    let pattern = "def : Pat<(add GPR:$left, GPR:$right), (ADD $left, $right)>;\n";
    let lines = |text: &str| formatted_with(text, 44, None).lines().count();
    assert_eq!(lines(&long.repeat(3)), 6);
    assert_eq!(lines(&(long.repeat(30) + pattern)), 32);
}

#[test]
fn padding_does_not_excuse_missing_spaces() {
    check(
        "def : Pat<(neg $a),(NEG8  $a)>;\ndef : Pat<(not $a),(NOT16 $a)>;\n",
        expect![[r#"
            def : Pat<(neg $a), (NEG8  $a)>;
            def : Pat<(not $a), (NOT16 $a)>;
        "#]],
    );
}

#[test]
fn code_and_comments_keep_their_text() {
    check_unchanged(
        "
/* A\t
     comment */
def A { // Blanks stay.\x20
    let Code = [{
      return  1 ;\x20
    }];
    let Text = \"a,b  =c\";
// let Old = 1;
}
",
    );
}

#[test]
fn line_ends_and_blank_lines() {
    assert_eq!(
        formatted("\n\ndef A{ \r\nint a;\n\n\n\n\n}\r\n\r\n"),
        "def A {\r\n  int a;\n\n\n}\r\n"
    );
    assert_eq!(formatted("\u{feff} def A;\r\ndef  B;"), "\u{feff}def A;\r\ndef B;\r\n");
    assert_eq!(formatted("#ifdef A\n#endif"), "#ifdef A\n#endif\n");
    assert_eq!([formatted(""), formatted(" \n")], ["", ""]);
}

#[test]
fn all_branches() {
    check(
        "#ifdef A\n def A:B;\n#else // A\n def A:C;\n#endif\n",
        expect![[r#"
        #ifdef A
        def A : B;
        #else // A
        def A : C;
        #endif
    "#]],
    );
    let halves = "#ifdef A\ndef A:B {\n#else\ndef A:C {\n#endif\nint a;\n}\n";
    check(
        halves,
        expect![[r#"
        #ifdef A
        def A:B {
        #else
        def A : C {
        #endif
          int a;
        }
    "#]],
    );
    assert_eq!(format(halves, 80, None).unwrap().skipped_branches.len(), 1);
}

#[test]
fn broken_statement_is_left_alone() {
    let text =
        "let A=1 in {\n  def A:B<1,,  2>;\n  def C:D;\n}\ndef E{\n   int  a=;\n int b=1;\n}\n";
    check(
        text,
        expect![[r#"
        let A = 1 in {
          def A:B<1,,  2>;
          def C : D;
        }
        def E {
           int  a=;
           int b = 1;
        }
    "#]],
    );
    assert_eq!(format(text, 80, None).unwrap().errors.len(), 2);
    check(
        "def A:B;\nlet A=1 in {\n def C:D;\ndef E:F;",
        expect![[r#"
        def A : B;
        let A=1 in {
         def C:D;
        def E:F;"#]],
    );
}

#[test]
fn markers_switch_it_off() {
    check(
        "def A:B;
// tablegen-analyzer: format off
 def C:D;\x20
// tablegen-analyzer: format on
def E:F;
/* clang-format off */ def G:H;
// clang-format on: it is over
def I:J;
// clang-format off
def K:L;
",
        expect![[r#"
            def A : B;
            // tablegen-analyzer: format off
             def C:D; 
            // tablegen-analyzer: format on
            def E : F;
            /* clang-format off */ def G:H;
            // clang-format on: it is over
            def I : J;
            // clang-format off
            def K:L;
        "#]],
    );
}

#[test]
fn generated_file_keeps_its_indentation() {
    check_unchanged("\n// Generated from the manual; do not edit.\ndef A {\nint a;\n}\n");
    let text = "// Automatically generated.\n// DO NOT EDIT\ndef A {\nint a;\n}\n";
    assert_eq!(formatted(text), text);
    assert!(format(text, 80, None).unwrap().is_generated);
    assert!(!format("// Generated code uses these.\ndef A;\n", 80, None).unwrap().is_generated);
}

#[test]
fn selected_lines_follow_their_neighbours() {
    let text = "def A:B { \n    int a=1; \nint b=2; \n    int c=3;\n}";
    let expected = text.replace("int b=2; ", "    int b = 2;");
    assert_eq!(formatted_with(text, 80, Some(slice::from_ref(&(2..3)))), expected);
}

#[test]
fn edits_are_minimal() {
    let edits = format("def A {\n int a ;\n}\n", 80, None).unwrap().edits;
    let edits = Vec::from_iter(edits.iter().map(|it| format!("{:?} {:?}", it.range, it.text)));
    assert_eq!(edits, [r#"9..9 " ""#, r#"14..15 """#]);
}

use std::cmp::Reverse;
use std::fmt::Write;

use expect_test::{Expect, expect};
use records::Family;

use crate::QuickFix;
use crate::fixture::Fixture;

/// The text has one error. Each fix must leave none, and is shown with the lines that it wrote.
#[track_caller]
fn check(text: &str, expect: Expect) {
    expect.assert_eq(&apply_each(text, 0));
}

#[track_caller]
fn apply_each(text: &str, errors_left: usize) -> String {
    let fixture = Fixture::new(text);
    let [diagnostic] = &fixture.diagnostics()[..] else { panic!("{}", fixture.render()) };
    let at = &diagnostic.location;
    let found = fixture.analysis().fixes(&at.path, at.range, Family::ALL).unwrap();
    apply(text, found.into_iter().flat_map(|(_, fixes)| fixes).collect(), errors_left)
}

#[track_caller]
fn apply(text: &str, fixes: Vec<QuickFix>, errors_left: usize) -> String {
    let mut shown = String::new();
    for fix in fixes {
        let mut fixture = Fixture::new(text);
        writeln!(shown, "{}", fix.title).unwrap();
        let mut replacements = fix.replacements;
        replacements.reverse();
        replacements
            .sort_by_key(|it| (it.location.path.clone(), Reverse(it.location.range.start())));
        for in_file in replacements.chunk_by(|a, b| a.location.path == b.location.path) {
            let path = &in_file[0].location.path;
            let old = fixture.analysis().text(path).unwrap().unwrap();
            let mut new = old.to_string();
            for it in in_file {
                new.replace_range(std::ops::Range::<usize>::from(it.location.range), &it.text);
            }
            for line in new.split('\n').filter(|line| !old.split('\n').any(|it| it == *line)) {
                writeln!(shown, "| {}", line.replace('\r', "␍")).unwrap();
            }
            fixture.host.set_unsaved_text(path, Some(new));
        }
        assert!(fixture.diagnostics().len() <= errors_left, "{shown}{}", fixture.render());
    }
    shown
}

#[test]
fn misspelt_name_of_each_kind() {
    let base = "class Format<int size> { int Size = size; }\ndef WriteALU : Format<1>;\n\
                multiclass Forms { def rr; }\n";
    let mistakes = [
        "defvar a = WriteALUU;",
        "def A : Formt<1>;",
        "defm A : forms;",
        "def A : Format<1> { let Sise = 2; }",
        "defvar a = WriteALU.Siez;",
        "class A<int width> : Format<widht>;",
        "def A : Format<sise = 1>;",
        "def A { Format f = !cast<Format>(\"WriteAUL\"); }",
        "defvar a = !strconct(\"a\", \"b\");",
    ];
    expect![[r#"
        Change to `WriteALU`
        | defvar a = WriteALU;
        Change to `Format`
        | def A : Format<1>;
        Change to `Forms`
        | defm A : Forms;
        Change to `Size`
        | def A : Format<1> { let Size = 2; }
        Change to `Size`
        | defvar a = WriteALU.Size;
        Change to `width`
        | class A<int width> : Format<width>;
        Change to `size`
        | def A : Format<size = 1>;
        Change to `WriteALU`
        | def A { Format f = !cast<Format>("WriteALU"); }
        Change to `!strconcat`
        | defvar a = !strconcat("a", "b");
    "#]]
    .assert_eq(&mistakes.map(|mistake| apply_each(&format!("{base}{mistake}"), 0)).concat());
}

#[test]
fn several_names_may_be_near() {
    check(
        "def Write16; def Write32; def Write3;\ndefvar a = Write36;",
        expect![[r#"
        Change to `Write16`
        | defvar a = Write16;
        Change to `Write3`
        | defvar a = Write3;
        Change to `Write32`
        | defvar a = Write32;
    "#]],
    );
}

#[test]
fn name_that_is_misspelt_twice_is_one_error() {
    let shown = apply_each("def Write;\ndefvar a = Wirte;\ndefvar b = Wirte;", 1);
    expect![[r#"
        Change to `Write`
        | defvar a = Write;
        Change to `Write` in all 2 places
        | defvar a = Write;
        | defvar b = Write;
    "#]]
    .assert_eq(&shown);
}

#[test]
fn no_fix_without_a_similar_name() {
    check("def Write;\ndefvar a = Unheard;", expect![""]);
    check("def \"a-bcd\";\ndefvar a = a_bcd;", expect![""]);
}

#[test]
fn misspelt_operand() {
    let base =
        "include \"tiny.td\"\ndef NEG : Inst<(outs GPR:$rd), (ins GPR:$src), \"neg $rd, $src\">;\n";
    let mistakes = [
        r#"def A : Inst<(outs GPR:$rd), (ins GPR:$src), "a $rd, ${scr}">;"#,
        r#"def A : Inst<(outs GPR:$rd), (ins GPR:$src)> { let Constraints = "$srcc = $rd"; }"#,
        "def A : Inst<(outs GPR:$rd), (ins GPR:$a), \"\", [(set GPR:$rd, (abs GPR:$b))]>;",
        "def : Pat<(abs GPR:$left), (NEG GPR:$x)>;",
    ];
    expect![[r#"
        Change to `$src`
        | def A : Inst<(outs GPR:$rd), (ins GPR:$src), "a $rd, ${src}">;
        Change to `$src`
        | def A : Inst<(outs GPR:$rd), (ins GPR:$src)> { let Constraints = "$src = $rd"; }
        Change to `$a`
        | def A : Inst<(outs GPR:$rd), (ins GPR:$a), "", [(set GPR:$rd, (abs GPR:$a))]>;
        Change to `$left`
        | def : Pat<(abs GPR:$left), (NEG GPR:$left)>;
    "#]]
    .assert_eq(&mistakes.map(|mistake| apply_each(&format!("{base}{mistake}"), 0)).concat());
}

#[test]
fn cast_for_each_possible_type() {
    check(
        r#"
include "tiny.td"
def VADD : Inst<(outs VR:$vd), (ins VR:$a, VR:$b)>;
def : Pat<(add VR:$a, VR:$b), (VADD $a, $b)>;
"#,
        expect![[r#"
            Cast to `v8i16`
            | def : Pat<(v8i16 (add VR:$a, VR:$b)), (VADD $a, $b)>;
            Cast to `v4i32`
            | def : Pat<(v4i32 (add VR:$a, VR:$b)), (VADD $a, $b)>;
        "#]],
    );
}

#[test]
fn cast_goes_around_a_leaf_and_its_name() {
    check(
        r#"
include "tiny.td"
def MOV : Inst<(outs GPR:$rd), (ins VR:$a)>;
def lanes : SDNode<"LANES", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisInt<1>]>>;
def : Pat<(lanes VR:$a), (MOV $a)>;
"#,
        expect![[r#"
            Cast to `v8i16`
            | def : Pat<(lanes (v8i16 VR:$a)), (MOV $a)>;
            Cast to `v4i32`
            | def : Pat<(lanes (v4i32 VR:$a)), (MOV $a)>;
        "#]],
    );
}

#[test]
fn missing_arguments() {
    let base = "// RUN: -null-backend -no-warn-on-unused-template-args\n\
                class R;\nclass A<int n, string s, list<R> l, R r, bit b = 1>;\n\
                class B<bit b = 1, bits<2> n>;\nmulticlass M<bit on> { def a; }\n";
    let mistakes = [
        "def X : A;",
        "def X : A<1, \"\">;",
        "class X<R r> : A<1, \"\", []>;",
        "def X : B<>;",
        "defm X : M;",
        "def r : R;\ndefvar x = A<r = r, n = 1>;",
    ];
    expect![[r#"
        Add the arguments `n`, `s`, `l` and `r`
        | def X : A<0, "", [], ?>;
        Add the arguments `l` and `r`
        | def X : A<1, "", [], ?>;
        Add the argument `r`
        | class X<R r> : A<1, "", [], r>;
        Add the argument `n`
        | def X : B<n = 0>;
        Add the argument `on`
        | defm X : M<false>;
        Add the arguments `s` and `l`
        | defvar x = A<r = r, n = 1, s = "", l = []>;
    "#]]
    .assert_eq(&mistakes.map(|mistake| apply_each(&format!("{base}{mistake}"), 0)).concat());
}

#[test]
fn default_for_argument_missing_everywhere() {
    check(
        "class A<int n> { int N = n; }\ndef B : A; def C : A; def D : A; def E : A;",
        expect![[r#"
        Give `n` a default
        | class A<int n = 0> { int N = n; }
    "#]],
    );
}

const MODEL: &str = r#"
include "tiny.td"
def WriteALU : SchedWrite;
def Early : SchedWrite;
def Fast : SchedMachineModel { let CompleteModel = false; }
def : ProcessorModel<"fast", Fast, []>;
let SchedModel = Fast in {
  def ALU : ProcResource<2>;
  let Latency = 2 in {
    def : WriteRes<WriteALU, [ALU]>;
  } // Slow.
}
"#;

#[test]
fn missing_write_goes_in_its_model_block() {
    check(
        &format!("{MODEL}def A : Inst<(outs), (ins)>, Sched<[Early]>;"),
        expect![[r#"
        Add a `WriteRes` for `Early` to `Fast`
        |   def : WriteRes<Early, []>;
    "#]],
    );
}

#[test]
fn missing_write_follows_its_own_definition() {
    let uses = "def Late : SchedWrite;\ndef Read : SchedRead;\n\
                def A : Inst<(outs), (ins)>, Sched<[Late]>;";
    check(
        &format!("{MODEL}{uses}").replace('\n', "\r\n"),
        expect![[r#"
        Add a `WriteRes` for `Late` to `Fast`
        | let SchedModel = Fast in def : WriteRes<Late, []>;␍
    "#]],
    );
}

#[test]
fn flag_is_set_for_the_one_instruction() {
    let base = "include \"tiny.td\"\nclass Plain : Inst<(outs GPR:$rd), (ins GPR:$p)> { let mayLoad = 0; }\n\
                multiclass Forms { def W : Plain; }\n";
    let definitions = [
        "def LW : Plain;",
        "def LW : Plain {}",
        "def LW : Plain { let Size = 4; }",
        "def LW : Plain {\n    let Size = 4; // Bytes.\n}",
        "def LW : Plain { let mayLoad = false; }",
        "let mayLoad = 0 in let Size = 4 in def LW : Plain;",
        "let mayLoad = 0 in {\n  def A : Plain;\n  def LW : Plain;\n}",
        "defm L : Forms;",
        "let mayLoad = 0 in defm L : Forms;",
        "let mayLoad = 0 in {\n  defm A : Forms;\n  defm L : Forms;\n}",
    ];
    let pattern = "def : Pat<(i32 (load GPR:$p)), (LW $p)>;";
    let shown = definitions.map(|it| apply_each(&format!("{base}{it}\n{pattern}"), 0));
    expect![[r#"
        Set `mayLoad = true` on `LW`
        | def LW : Plain {
        |   let mayLoad = 1;
        | }
        Set `mayLoad = true` on `LW`
        | def LW : Plain { let mayLoad = 1; }
        Set `mayLoad = true` on `LW`
        | def LW : Plain { let Size = 4; let mayLoad = 1; }
        Set `mayLoad = true` on `LW`
        |     let mayLoad = 1;
        Set `mayLoad = true` on `LW`
        | def LW : Plain { let mayLoad = true; }
        Set `mayLoad = true` on `LW`
        | let mayLoad = 1 in let Size = 4 in def LW : Plain;
        Set `mayLoad = true` on `LW`
        |   def LW : Plain {
        |     let mayLoad = 1;
        |   }
        Set `mayLoad = true` on `LW`
        | multiclass Forms { def W : Plain {
        |   let mayLoad = 1;
        | } }
        Set `mayLoad = true` on `LW`
        | let mayLoad = 1 in defm L : Forms;
        Set `mayLoad = true` on `LW`
        |   let mayLoad = 1 in
    "#]]
    .assert_eq(&shown.concat());
}

#[test]
fn flag_contradicted_by_own_pattern() {
    check(
        r#"
include "tiny.td"
let mayStore = 1 in
def A : Inst<(outs GPR:$rd), (ins GPR:$a), "", [(set GPR:$rd, (abs GPR:$a))]>;
"#,
        expect![[r#"
            Set `mayStore = false` on `A`
            | let mayStore = 0 in
        "#]],
    );
}

#[test]
fn flag_affects_fewest_other_records() {
    check(
        r#"
include "tiny.td"
class Plain : Inst<(outs GPR:$rd), (ins GPR:$p)> { let mayLoad = 0; }
multiclass Forms { def W : Plain; def H : Plain; }
defm A : Forms;
defm B : Forms;
defm L : Forms;
def : Pat<(i32 (load GPR:$p)), (LW $p)>;
"#,
        expect![[r#"
            Set `mayLoad = true` on `LW`, and with it on 1 other record
            | let mayLoad = 1 in
        "#]],
    );
}

#[test]
fn equivalent_of_a_twin_node() {
    let text = r#"// RUN: -gen-global-isel
include "tiny-gisel.td"
def : GINodeEquiv<G_SUB, sub> { let IfFloatingPoint = G_ADD; }
def glued_sub : SDNode<"ISD::SUB", SDTIntBinOp, [SDNPInGlue]>;
def : Pat<(glued$0_sub GPR:$x, GPR:$y), (ADD GPR:$x, GPR:$y)>;
"#;
    expect![[r#"
        Add a `GINodeEquiv` for `glued_sub`
        | def : GINodeEquiv<G_SUB, glued_sub> {
        |   let IfFloatingPoint = G_ADD;
        | }
    "#]]
    .assert_eq(&apply_equivalents(text));
}

#[test]
fn equivalent_follows_its_new_opcode() {
    let text = r#"// RUN: -gen-global-isel
include "tiny-gisel.td"
def : GINodeEquiv<G_SUB, sub>;
def : Pat<(a$0bs GPR:$x), (ADDI GPR:$x, 0)>;
"#;
    let shown = apply_equivalents(text);
    assert!(shown.ends_with("| def : GINodeEquiv<G_ABS, abs>;\n"), "{shown}");
}

#[track_caller]
fn apply_equivalents(text: &str) -> String {
    let fixture = Fixture::new(text);
    let (path, offset) = fixture.cursor.clone().unwrap();
    apply(text, fixture.analysis().missing_equivalents(&path, offset).unwrap(), 0)
}

#[test]
fn missing_equivalents() {
    let text = r#"// RUN: -gen-global-isel
include "tiny-gisel.td"
def acme : SDNode<"TinyISD::ACME", SDTIntShiftOp>;
let Opcode = imm in {
  def low_bits : SDNodeXForm<imm, [{ return low(N); }]>; // Beside it.
}
def shifted : ComplexPattern<i32, 1, "SelectShifted">;
def : Pat<(sub (ac$0me shifted:$x, (i32 1)), imm:$y), (ADDI shifted:$x, (low_bits imm:$y))>;
"#;
    expect![[r#"
        Add a `GINodeEquiv` for `sub`
        | def : GINodeEquiv<G_SUB, sub>;
        Add a `GINodeEquiv` for `acme`
        | def G_ACME : GenericInstruction {
        |   let Namespace = "Tiny";
        |   let OutOperandList = (outs type0:$dst);
        |   let InOperandList = (ins type0:$src1, type1:$src2);
        |   let hasSideEffects = false;
        | def : GINodeEquiv<G_ACME, acme>;
        Add a matcher for `shifted`
        | // ComplexRendererFns selectShifted(MachineOperand &Root) const;
        | def gi_shifted : GIComplexOperandMatcher<s32, "selectShifted">, GIComplexPatternEquiv<shifted>;
        Add a renderer for `low_bits`
        | // void renderLowBits(MachineInstrBuilder &MIB, const MachineInstr &MI, int OpIdx) const;
        | def : GICustomOperandRenderer<"renderLowBits">, GISDNodeXFormEquiv<low_bits>;
    "#]].assert_eq(&apply_equivalents(text));
}

#[test]
fn operand_without_its_dollar_sign() {
    let text = r#"include "tiny-encoded.td"
def MOV : FormatRR<1, (outs GPR:$rd), (ins GPR:$rs)> { let AsmString = "mov $rd, rs"; }
"#;
    check(
        text,
        expect![[r#"
        Change to `$rs`
        | def MOV : FormatRR<1, (outs GPR:$rd), (ins GPR:$rs)> { let AsmString = "mov $rd, $rs"; }
    "#]],
    );
}

#[test]
fn imm_for_an_immarg() {
    let text = r#"include "tiny.td"
def STEP : Inst<(outs GPR:$rd), (ins i32imm:$by)>;
def int_step : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem, ImmArg<1>]>;
def : Pat<(int_step imm:$by), (STEP imm:$by)>;
"#;
    check(
        text,
        expect![[r#"
        Change to `timm`
        | def : Pat<(int_step timm:$by), (STEP imm:$by)>;
    "#]],
    );
}

#[test]
fn unused_argument_goes_from_each_use() {
    check(
        r#"
class A<int a, int b, int c = 0> { int S = !add(a, c); }
def X : A<1, 2, 3> { A Other = A<c = 1, b = 2, a = 3>; }
def Y : A<1, A<7, 5>.S>;
"#,
        expect![[r#"
            Remove the argument `b`, here and in 3 uses
            | class A<int a, int c = 0> { int S = !add(a, c); }
            | def X : A<1, 3> { A Other = A<c = 1, a = 3>; }
            | def Y : A<1>;
        "#]],
    );
    check(
        "class A<int a>;\ndef X : A<1> { A Other = A<2>; }",
        expect![[r#"
        Remove the argument `a`, here and in 2 uses
        | class A;
        | def X : A { A Other = A<>; }
    "#]],
    );
    check(
        "multiclass M<int a = 1> { def x; }\ndefm X : M;",
        expect![[r#"
        Remove the argument `a`
        | multiclass M { def x; }
    "#]],
    );
}

#[test]
fn comments_stay_with_their_arguments() {
    check(
        "class A<\n// First.\nint a,\n// Second.\nint b> { int B = b; }\ndef X : A</*a=*/1, /*b=*/2>;",
        expect![[r#"
            Remove the argument `a`, here and in 1 use
            | def X : A</*b=*/2>;
        "#]],
    );
    check(
        "class A<int a, // In bytes.\n int b> { int N = a; }\ndef X : A</*a=*/1, /*b=*/2>;",
        expect![[r#"
            Remove the argument `b`, here and in 1 use
            | class A<int a // In bytes.
            |  > { int N = a; }
            | def X : A</*a=*/1>;
        "#]],
    );
}

#[test]
fn unused_variable_goes_with_its_line() {
    check(
        "def A { defvar a = 1; int X = 1; }",
        expect![[r#"
        Remove the variable `a`
        | def A { int X = 1; }
    "#]],
    );
    check(
        "def A {\r\n  defvar a = 1;\r\n}",
        expect![[r#"
        Remove the variable `a`
    "#]],
    );
}

#[test]
fn unsafe_removals_are_not_offered() {
    for text in [
        "class A<int a>;\n#ifdef MORE\ndef X : A<1>;\n#endif",
        "class A<int a>;\n//- /Other.td\ninclude \"main.td\"\ndef X : A<1>;\n\
         //- /tablegen-analyzer.toml\nroots = [\"Other.td\"]",
        "class B;\nclass A<B b>;\ndef X : A<B<>>;",
        "class B;\ndef A { defvar a = B<>; }",
        "if 1 then defvar a = 1;",
        "class Unit<int id>;\ndef X { list<Unit> Two = [Unit<1>, Unit<2>]; }",
    ] {
        assert_eq!(apply_each(text, 0), "", "{text}");
    }
}

const GUARDED: &str = r#"class Predicate; def A : Predicate; def B : Predicate;
class Requires<list<Predicate> all> { list<Predicate> Predicates = all; }
class Instruction { list<Predicate> Predicates = []; int Size = 0; }
"#;

/// As [`check`] for each text, after [`GUARDED`].
#[track_caller]
fn check_assignments(texts: &[&str], expect: Expect) {
    let shown = texts.iter().map(|text| apply_each(&[GUARDED, text].concat(), 0));
    expect.assert_eq(&shown.collect::<String>());
}

#[test]
fn lost_requires_becomes_a_let() {
    check_assignments(
        &[
            "let Predicates = [A] in {\n  def X : Instruction;\n  def Y : Instruction,\n    Requires<[B]>;\n}",
        ],
        expect![[r#"
            Change to `let Predicates = [A, B]`
            |   let Predicates = [A, B] in
            |   def Y : Instruction;
        "#]],
    );
}

#[test]
fn let_that_never_wins() {
    check_assignments(
        &[
            "let Size = 2, Predicates = [A] in { let Predicates = [B] in def X : Instruction; }",
            "let Size = 2 in\ndef X : Instruction { let Size = 4; }",
            "let Size = 2 in { def X : Instruction { let Size = 4; } }",
            "def X : Instruction {\r\n  let Size = 2; // Short.\r\n  let Size = 4;\r\n}",
            "def X : Instruction { let Predicates = [A]; let Predicates = []; }",
        ],
        expect![[r#"
            Add `A` to the list that wins
            | let Size = 2, Predicates = [A] in { let Predicates = [A, B] in def X : Instruction; }
            Remove this `let` of `Predicates`
            | let Size = 2 in { let Predicates = [B] in def X : Instruction; }
            Remove this `let` of `Size`
            Remove this `let` of `Size`
            |   // Short.␍
            Add `A` to the list that wins
            | def X : Instruction { let Predicates = [A]; let Predicates = [A]; }
            Remove this `let` of `Predicates`
            | def X : Instruction { let Predicates = []; }
        "#]],
    );
}

#[test]
fn declaration_that_was_meant_otherwise() {
    check_assignments(
        &[
            "def X : Instruction { field int Size; }",
            "def X : Instruction { int size = 4; }",
            "class Wide { int size = 4; } def X : Instruction, Wide;",
            "class Wide { int size = 4; } def X : Instruction, Wide { let size = 8; }",
            "def X : Instruction { int Size = 4; }\n//- /tablegen-analyzer.toml\ndiagnostics.field-declared-again = \"note\"",
        ],
        expect![[r#"
            Remove this declaration of `Size`
            | def X : Instruction { }
            Change to `let Size`
            | def X : Instruction { let Size = 4; }
            Change to `Size`
            | class Wide { int Size = 4; } def X : Instruction, Wide;
            Change to `let Size`
            | def X : Instruction { let Size = 4; }
        "#]],
    );
}

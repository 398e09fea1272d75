use crate::Completions;
use crate::fixture::Fixture;

const BASE: &str = r#"//- /base.td
include "tiny-model.td"
def SUB : Inst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2)>;
class Binary<string asm> : Inst<(outs GPR:$rd), (ins GPR:$rs1, simm12:$imm), asm>;
multiclass Forms<dag operands, dag tree> { def r : Inst<(outs), operands, "", [tree]>; }
class Widths<SchedWrite narrow> { SchedWrite Narrow = narrow; int Lanes = 4; }
def WidthsOfAdd : Widths<WriteALU>;
def Writer;
def GPRLookalike;
def SUBFrag : OutPatFrag<(ops node:$a), (SUB $a, $a)>;
"#;

fn complete(text: &str) -> Option<Completions> {
    let fixture = Fixture::new(text);
    let (path, offset) = fixture.cursor.clone().unwrap();
    fixture.analysis().completions(&path, offset).unwrap()
}

fn labels(text: &str) -> Vec<String> {
    complete(text).into_iter().flat_map(|it| it.items).map(|item| item.label).collect()
}

/// All the labels, in order.
#[track_caller]
fn check(text: &str, wanted: &str) {
    assert_eq!(labels(text).join(" "), wanted, "in {text}");
}

/// The line stands above another statement. A label with a `-` must be absent.
#[track_caller]
fn check_in_target(line: &str, wanted: &str) {
    let found =
        labels(&format!("include \"base.td\"\n{line}\ndef : Pat<(abs GPR:$z), (ADD $z)>;\n{BASE}"));
    for label in wanted.split(' ') {
        let is_offered = found.iter().any(|it| it == label.trim_start_matches('-'));
        assert!(is_offered != label.starts_with('-'), "`{label}` in {line}: {found:?}");
    }
}

#[test]
fn operands_in_an_operand_list() {
    let operands = "GPR simm12 mem ptr_rc unknown variable_ops -GPRLookalike -add -R0 -SUB -i32";
    check_in_target("def A : Inst<(outs), (ins $0", operands);
    check_in_target("def A : Inst<(outs $0:$rd), (ins)>;", operands);
    check_in_target("def A : Operand<i32> { let MIOperandInfo = (ops GPR, $0", operands);
    check_in_target("defvar more = !con((ins), (ins !if(true, $0", operands);
    check_in_target("def A : Inst<($0", "outs ins -GPR -add");
}

#[test]
fn nodes_and_fragments_in_a_source() {
    let nodes = "add load not i32 -SUB -GPR -WriteALU -PatFrag";
    check_in_target("def : Pat<($0", nodes);
    check_in_target("def : Pat<(add GPR:$a, ($0)), (SUB)>;", nodes);
    check_in_target("def A : Inst<(outs), (ins), \"\", [(set GPR:$rd, ($0", nodes);
    check_in_target("defm A : Forms<(ins), ($0", nodes);
    check_in_target("def f : PatFrag<(ops node:$a), ($0", nodes);
    check_in_target("def : Pat<(add $0", "GPR simm12 imm R0 i32 SETEQ -add -load -SUB -WriteALU");
}

#[test]
fn instructions_in_a_result() {
    let emitters = "SUB NOP SUBFrag NOOP_SDNodeXForm i32 -add -load -GPR -Inst";
    check_in_target("def : Pat<(abs GPR:$a), ($0", emitters);
    check_in_target("def : Pattern<(abs GPR:$a), [(SUB ($0", emitters);
    check_in_target("def : Pat<result = ($0), source = (abs GPR:$a)>;", emitters);
    check_in_target("def f : OutPatFrag<(ops), ($0", emitters);
    check_in_target("def : InstAlias<\"\", ($0", "SUB -SUBFrag -add");
}

#[test]
fn members_of_sets() {
    check_in_target("def C : RegisterClass<\"\", [i32], 32, (add $0", "R0 GPR -simm12 -add");
    check_in_target("def : InstRW<[], (instrs $0", "SUB -R0");
}

#[test]
fn operators_of_other_dags() {
    let predicate = "def Fast1 : SubtargetFeature<\"f\", \"F\", \"true\", \"\">;\n\
                     def P : Predicate<\"\">, AssemblerPredicate<";
    check_in_target(&format!("{predicate}($0"), "all_of any_of not -add -Fast1");
    check_in_target(&format!("{predicate}(all_of ($0"), "any_of not -add");
    check_in_target(&format!("{predicate}(all_of (not $0"), "Fast1 -all_of -GPR");
    check_in_target("def C : CalleeSavedRegs<($0", "add sequence -load -R0");
    check_in_target("def C : CalleeSavedRegs<(add $0", "R0 GPR -SUB");
    check_in_target("def D : OperandWithDefaultOps<i32, ($0", "ops -add");
    check_in_target("def A : Binary<\"\"> { dag Inst = (descend ($0", "operand slice -add");
}

#[test]
fn operators_in_a_dialect() {
    for (line, wanted) in [
        ("def A : Op<Toy, \"a\"> { let regions = ($0", "region"),
        ("def A : Op<Toy, \"a\"> { let successors = ($0", "successor"),
        ("def A : Op<Toy, \"a\"> { let regions = (region Any$0", "AnyRegion"),
        ("def A : Op<Toy, \"a\"> { let results = (o$0", "outs"),
        ("def : Pat<(Su$0", "SubOp SumOp"),
        ("def : Pat<(NegOp $a), (repl$0", "replaceWithValue"),
    ] {
        check(&format!("include \"ods.td\"\n{line}"), wanted);
    }
}

#[test]
fn values_of_the_expected_type() {
    let writes = "WriteALU WriteMul WriteSequence -Writer -WriteRes";
    check_in_target("def A : Binary<\"\">, Sched<[Wri$0", writes);
    check_in_target("def A : Binary<\"\"> { let SchedRW = !if(true, [], [Wri$0", writes);
    check_in_target("let SchedRW = [Wri$0] in def A : Binary<\"\">;", writes);
    check_in_target("let SchedRW = [Wri$0", writes);
    check_in_target("class A<SchedWrite write = Wri$0", writes);
    check_in_target("def A : Binary<\"\"> { let mayLoad = $0", "true false isCall -Namespace -GPR");
    check_in_target("defvar a = !cast<Instruction>(\"SU$0\");", "SUB -SUBFrag");
}

#[test]
fn record_with_a_fitting_field_is_last() {
    check_in_target("def A : Binary<\"\">, Sched<[W$0", "WriteALU -WidthsOfAdd");
    check_in_target("def A : Binary<\"\">, Sched<[Wid$0", "WidthsOfAdd");
    check_in_target("def A : Binary<\"\">, Sched<[Writer$0", "-Writer");
    check_in_target("def A : Binary<\"\">, Sched<[OfAdd$0", "-WidthsOfAdd");
}

#[test]
fn operand_names() {
    check_in_target("def : Pat<(and GPR:$left, GPR:$right), (SUB GPR:$$0", "$left $right -$z");
    check_in_target("def A : Binary<\"a $$0", "$rd $rs1 $imm");
    check_in_target("def A : Binary<\"a ${r$0}\">;", "rd rs1 -$rd -imm");
    check_in_target("def A : Inst<(outs GPR:$x), (ins GPR:$y), \"a $x, $$0\">;", "$x $y");
    check_in_target("let Constraints = \"$rd = $r$0\" in { def A : Binary<\"\">; }", "$rs1 -$imm");
    check_in_target("def A : Binary<\"\"> { let Pattern = [(set GPR:$$0", "$rd $rs1");
    check_in_target("def A : Inst<(outs GPR:$x), (ins GPR:$$0), \"\", [(set $x, $y)]>;", "$y -$x");
    check_in_target("def A : Binary<\"a r$0\">;", "-rd -$rd");
}

#[test]
fn names_that_the_result_lacks_come_first() {
    check("class P<dag a, dag b>; def o;\ndef : P<(o $a, $b), (o $a, $$0)>;", "$b $a");
}

#[test]
fn fields_after_let() {
    let classes = "class A { int size; }\nclass B : A { string text; }\nclass C { bit other; }\n";
    for (line, fields) in [
        ("def X : B { int own; let $0", "own size text"),
        ("def X : B { let si$0ze = 1; }", "size"),
        ("class X : A, C { let $0\n}", "other size"),
        ("let $0 in { def X : A; def Y : C; }", "other size"),
        (
            "multiclass M { foreach i = [1] in def a : B; }\nlet size = 1, t$0 = 1 in defm X : M;",
            "text",
        ),
        ("def X : C;\nlet $0", "other size text"),
        ("let te$0\ndef X : C;\nclass Later { int tea; }", "text"),
        ("let te$0 = 1 in {}", "text"),
        ("let te$0 = 1 in def X : A;", ""),
    ] {
        check(&format!("{classes}{line}"), fields);
    }
}

#[test]
fn fields_after_a_dot() {
    let classes = "class A { int n = 1; }\nclass B { A a; list<A> all; }\ndef b : B { bit own; }\n";
    for (line, fields) in [
        ("defvar x = b.$0", "a all own"),
        ("defvar x = b; defvar y = x.a.$0", "n"),
        ("class C<B p> { A x = p.$0; }", "a all"),
        ("class C<B p> { defvar v = p.all[0]; int x = v.$0 }", "n"),
        ("foreach i = [b] in def X { int n = i.a.$0", "n"),
        ("defvar x = !foreach(e, b.all, e.$0", "n"),
        ("defvar x = !cast<A>(\"a\").$0", "n"),
        ("defvar x = B<>.al$0", "all"),
        ("foreach i = 0...$0", ""),
    ] {
        check(&format!("{classes}{line}"), fields);
    }
}

#[test]
fn locals_before_globals() {
    check(
        "defvar v_global = 1;\nmulticlass M<int v_argument, string v_text> {\n  defvar v_local = 1;\n  \
         foreach v_loop = 0...3 in def a { int v_field = 1; int n = v_$0; int v_later; }\n}",
        "v_loop v_local v_argument v_global v_field",
    );
    check("class A<int v_a, int v_b = v_$0, int v_c = 0>;", "v_a");
    check("def v_def;\nforeach v_loop = [1] in def A#v_$0;", "v_loop");
    check("def v_def;\ndef v_$0", "");
}

#[test]
fn only_what_is_defined_above() {
    check(
        "def x_top;\ninclude \"a.td\"\ninclude \"b.td\"\ninclude \"c.td\"\ndef x_end;\n\
         //- /a.td\ndef x_a;\n//- /b.td\ndef x_b;\ndefvar v = x_$0;\ndef x_below;\nclass x_class;\n\
         //- /c.td\ndef x_c;",
        "x_b x_a x_top",
    );
}

#[test]
fn classes_and_multiclasses_as_parents() {
    let base = "class Ka; class Kb<int n, int m = 0>; def Kd; multiclass Km { def a; }\n";
    check(&format!("{base}def X : K$0"), "Ka Kb");
    check(&format!("{base}class Kc : K$0;"), "Ka Kb");
    check(&format!("{base}defm X : K$0"), "Km");
    check(&format!("{base}defm X : Km, K$0"), "Km Ka Kb");
    let arguments = |line| complete(&format!("{base}{line}")).unwrap().items.remove(0).arguments;
    assert_eq!(arguments("def X : Kb$0;"), ["n"]);
    assert!(arguments("def X : Kb$0<1>;").is_empty());
    assert!(arguments("class X<Kb$0").is_empty());
}

#[test]
fn nothing_in_its_own_head() {
    let base = "class Ka; class Kb<Ka a>; multiclass Km { def a; }\n";
    for (line, wanted) in [
        ("class Kc : K$0", "Ka Kb"),
        ("class Kc<int n> : Ka, K$0 { int m = n; }", "Ka Kb"),
        ("class Kc : Ka, Kb<K$0>;", "Ka"),
        ("class Kc<Ka a = K$0> : Ka;", "Ka"),
        ("def Kd : Ka, Kb<K$0>;", "Ka"),
        ("multiclass Kn { def b; defm c : K$0; }", "Km"),
        ("def Kd : Ka; multiclass Kn { def Kd : Kb<K$0>; }", "Kd Ka"),
        ("def Ka : K$0;", "Ka Kb"),
        ("class Kc { list<Kc$0> all; }", "Kc"),
    ] {
        check(&format!("{base}{line}"), wanted);
    }
}

#[test]
fn nothing_after_a_keyword_that_ends_a_line() {
    for line in [
        "let n = 1 in$0",
        "let n = [1, 2] in$0",
        "foreach i = 0...3 in$0",
        "foreach i = [A] in$0",
        "multiclass M { let n = 1 in$0",
        "if true then$0",
        "if true then def B; else$0",
        "if true then { def B; }\nelse$0",
        "#ifndef X\n#else$0",
        "#ifndef X\n#endif$0",
    ] {
        for rest in ["", "\ndef C;", " {\n}"] {
            check(&format!("def A; def ins; def int_a;\n{line}{rest}"), "");
        }
    }
    check("def ins; def A { dag d = (in$0", "ins");
    check("def A;\nin$0", "include");
}

#[test]
fn finished_word_comes_first() {
    check("defvar width = 1;\nclass A<int widths> { int n = width$0", "width widths");
}

#[test]
fn names_of_arguments() {
    check("class A<int size, int sign, int step>;\ndef X : A<1, step = 2, s$0 = 3>;", "sign");
    check("class A<int size, int sign>;\ndef X : A<1, si$0>;", "sign =");
}

#[test]
fn keywords_by_place() {
    check("def A;\nde$0", "def defm defset defvar deftype include");
    check("foreach i = [1] in { def$0 }", "def defm defvar");
    check("if true then def A;\nel$0", "else");
    check("let a = 1 i$0", "in");
    check("class A { l$0 }", "let list field");
    check("class A<b$0", "bit bits");
    check("#ifn$0", "ifndef");
}

#[test]
fn operators_that_fit_come_first() {
    check("def A { string s = !su$0", "!subst !substr !sub");
    check("def A { int n = !su$0", "!sub !subst !substr");
    assert_eq!(labels("defvar a = !$0").len(), syntax::Operator::ALL.len());
}

#[test]
fn nothing_where_no_name_fits() {
    for text in [
        "def A; // $0",
        "def A; /* a */$0",
        "def A;\n#ifdef X\n$0\n#endif",
        "def A; defvar a = 1$0",
        "def A; defvar a = \"A$0\";",
        "def A; defvar a = \"\"$0",
        "def A; class $0",
    ] {
        check(text, "");
    }
    check("def \"a b\"; def ab; defvar v = ab$0", "ab");
}

#[test]
fn the_middle_of_a_long_file() {
    let filler = "let n = 1 in { def : A; def : A; }\n".repeat(20);
    let text =
        |middle| format!("class A {{ int n; }}\n#ifndef X\n{filler}{middle}\n{filler}#endif\n");
    check(&text("def B : A { let $0"), "n");
    check(&text("let n = 2 in { defvar local = 1; def : A; def : A { let n = loc$0 } }"), "local");
    check(&text("#ifdef X\ndef B : A { let $0\n#endif"), "");
    check(&text("/* def B : A { let $0 */"), "");
}

#[test]
fn long_list_is_truncated() {
    let found =
        complete("class R; class U<R r>;\nforeach i = 0...999 in def R#i : R;\ndef : U<R$0")
            .unwrap();
    assert!(found.is_incomplete && found.items.len() == 200);
    assert_eq!([&found.items[0].label, &found.items[1].label], ["R", "R0"]);
}

#[test]
fn truncated_file_never_panics() {
    let text = "def o; class A<int n, dag d = (o $é)> { let n = !foldl(0, [1], a, b, a.n); }\n\
                let x = \"é$a\" in defm B#i : M<n = [{ ${a} }], (o A<1>:$b)>;\n#ifdef X\n";
    for (end, _) in text.char_indices() {
        let fixture = Fixture::new(&text[..end]);
        let (analysis, path) = (fixture.analysis(), fixture.root.path());
        let all = syntax::TextRange::up_to((end as u32).into());
        let mut hints = analysis.argument_hints(path, all).unwrap();
        hints.extend(analysis.type_hints(path, all).unwrap());
        assert!(hints.iter().all(|hint| all.contains_inclusive(hint.offset)));
        for offset in (end.saturating_sub(4)..=end + 1).map(|it| (it as u32).into()) {
            let found = analysis.completions(path, offset).unwrap();
            assert!(found.is_none_or(|it| it.range.end() == offset));
            analysis.signature_help(path, offset).unwrap();
        }
    }
}

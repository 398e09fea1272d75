use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Evaluation;
use crate::fixture::Fixture;
use crate::program::{Inclusion, Program};

fn program(text: &str) -> Program {
    let hir = crate::hir::lower(text, &Default::default(), None).file;
    let inclusion = Inclusion { path: "".into(), hir: Arc::new(hir), includes: Default::default() };
    Program { inclusions: vec![inclusion] }
}

/// How many statements are evaluated again when `old` becomes `new` in `text`.
fn evaluations(text: &str, old: &str, new: &str) -> u32 {
    assert!(text.contains(old));
    let mut evaluation = Evaluation::default();
    evaluation.update(&program(text), &|| ());
    let before = evaluation.cache.evaluations;
    evaluation.update(&program(&text.replace(old, new)), &|| ());
    evaluation.cache.evaluations - before
}

#[test]
fn edit_reevaluates_only_dependents() {
    let text = "// top
        class C<int n> { int N = n; }
        def A : C<1>;
        def : C<2>;
        def NamesA { C Value = A; }
        def ReadsA { int Value = A.N; }
        let N = 5 in { def Inside : C<3>; }";
    assert_eq!(evaluations(text, "// top", "\n\n"), 0);
    assert_eq!(evaluations(text, "// top", "def;"), 1);
    assert_eq!(evaluations(text, "C<1>", "C<9>"), 2);
    assert_eq!(evaluations(text, "C<3>", "C<9>"), 1);
    assert_eq!(evaluations(text, "N = 5", "N = 6"), 2);
}

#[test]
fn renumbering_reevaluates_printed_name() {
    let text = "// top\nclass C; defvar c = C<>; def A { string Name = !cast<string>(c); }";
    assert_eq!(evaluations(text, "// top", "def;"), 2);
}

#[test]
fn renumbering_reuses_anonymous_defm() {
    let text = r#"// top
        class C;
        multiclass Inner { def _a : C; def _b { C Other = !cast<C>(NAME # "_a"); } }
        multiclass Outer { defm : Inner; def "" : C; }
        defm : Outer;"#;
    assert_eq!(evaluations(text, "// top", "def;"), 1);
}

#[test]
fn instances_depend_only_on_their_class() {
    let text = "class C; // top\ndef A : C; def All { list<C> Members = !instances<C>(); }";
    assert_eq!(evaluations(text, "// top", "def B;"), 1);
    assert_eq!(evaluations(text, "// top", "def B : C;"), 2);
}

#[test]
fn forward_declared_class_is_reused() {
    let text = "// top\nclass B; class C; class C : B { int N = 1; } def A : C;";
    assert_eq!(evaluations(text, "// top", "def;"), 1);
}

#[test]
fn speculative_run_is_reused() {
    let program = program("foreach i = 0...49999 in def A#i { int N = i; }");
    let (mut evaluation, root) = (Evaluation::default(), &program.inclusions[0]);
    evaluation.speculate((root.path.clone(), root.hir.clone()), &mut |_| None, &|| ());
    assert!(evaluation.cache.work > 2 * super::SMALL_ROOT_WORK);
    evaluation.update(&program, &|| panic!("it is evaluated again"));
    assert_eq!(evaluation.all_records().len(), 50_000);
}

#[test]
fn outdated_text_is_freed() {
    let mut evaluation = Evaluation::default();
    for edit in 0..50 {
        let text = format!("def A {{ code C = [{{{}{edit}}}]; }}", "x".repeat(200_000));
        evaluation.update(&program(&text), &|| ());
    }
    assert!(evaluation.cache.evaluations < 25);
}

#[test]
fn wrong_speculation_causes_no_rebuild() {
    let [guess, real] = ["a", "b"]
        .map(|it| program(&format!("def A {{ code C = [{{{}}}]; }}", it.repeat(900_000))));
    let (mut evaluation, root) = (Evaluation::default(), &guess.inclusions[0]);
    evaluation.speculate((root.path.clone(), root.hir.clone()), &mut |_| None, &|| ());
    evaluation.update(&real, &|| ());
    assert!(!evaluation.should_rebuild());
}

const STATEMENTS: &[&str] = &[
    "class Base { int N = #; }",
    "class Other { string S = NAME; }",
    "class Mid<int n = #> : Base { int M = !add(n, N); }",
    "class Mid<int n = #> : Other { int M = n; }",
    "class Late;",
    "class Late : Base;",
    "class Holder<int n> { Mid Value = Mid<!add(n, #)>; }",
    "defvar v# = #;",
    "deftype T = list<int>;",
    "def D# : Base;",
    "def D# : Mid<v#>;",
    "def D# : Late { T L = [#]; }",
    "def E# { Base B = D#; }",
    "def F# { int N = D#.N; int Has = !exists<Base>(\"D#\"); }",
    "def G# { list<Base> All = !instances<Base>(); }",
    "def : Holder<#>;",
    "def : Other { string T = !cast<string>(Mid<#>); }",
    "multiclass M<int n> { def a : Mid<n>; def : Holder<n>; }",
    "defm X# : M<#>;",
    "defm : M<#>;",
    "foreach i = 0...# in def : Mid<i>;",
    "if !exists<Base>(\"D#\") then def Y#;",
    "let N = # in",
    "let N = v# in {",
    "defset list<Base> Set = {",
    "def Z# { list<Base> All = Set; }",
    "}",
    "assert D#.N, \"zero\";",
    "def Broken : Mid<",
    "include \"other.td\"",
    "class Heir : Late;",
    "def H# : Heir { int Is = !isa<Base>(H0); }",
    "multiclass N { def _a : Base; def _b { Base B = !cast<Base>(!strconcat(NAME, \"_a\")); } }",
    "defm : N;",
    "def I# { int Has = !exists<Base>(\"anonymous_#_a\"); }",
];

fn statement(rng: &mut fastrand::Rng) -> String {
    let template = STATEMENTS[rng.usize(..STATEMENTS.len())];
    template.chars().map(|c| if c == '#' { rng.digit(3) } else { c }).collect()
}

fn edit(lines: &mut Vec<String>, rng: &mut fastrand::Rng) {
    let removed =
        (!lines.is_empty() && rng.u8(..3) > 0).then(|| lines.remove(rng.usize(..lines.len())));
    let inserted = match rng.u8(..4) {
        0 => removed,
        1 if removed.is_some() => None,
        _ => Some(statement(rng)),
    };
    if let Some(line) = inserted {
        lines.insert(rng.usize(..=lines.len()), line);
    }
}

fn start(rng: &mut fastrand::Rng) -> Vec<String> {
    let classes = [0, 1, 2, 6, 17].map(|index| STATEMENTS[index].replace('#', "1"));
    classes.into_iter().chain((0..12).map(|_| statement(rng))).collect()
}

#[test]
fn live_results_equal_fresh_ones() {
    for seed in 0..30 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut files = [start(rng), vec![statement(rng)]];
        let text = |[main, other]: &[Vec<String>; 2]| {
            format!("{}\n//- /other.td\n{}\n", main.join("\n"), other.join("\n"))
        };
        let mut live = Fixture::new(&text(&files));
        for _ in 0..20 {
            edit(&mut files[usize::from(rng.u8(..4) == 0)], rng);
            live = live.edited(&text(&files));
            let results = |fixture: &mut Fixture| (fixture.render(&[]), fixture.print_json());
            let fresh = &mut Fixture::new(&text(&files));
            assert_eq!(results(&mut live), results(fresh), "seed {seed}: {files:#?}");
        }
    }
}

#[test]
fn update_after_cancellation() {
    let records = |evaluation: &Evaluation| {
        let mut out = Vec::new();
        crate::dump::records(evaluation, &mut out).unwrap();
        (String::from_utf8(out).unwrap(), evaluation.errors().len())
    };
    for seed in 0..30 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (mut lines, mut live) = (start(rng), Evaluation::default());
        for _ in 0..20 {
            edit(&mut lines, rng);
            let polls = AtomicUsize::new(rng.usize(..4));
            let cancel = || {
                if polls.fetch_sub(1, Ordering::Relaxed) == 0 {
                    resume_unwind(Box::new(()));
                }
            };
            _ = catch_unwind(AssertUnwindSafe(|| {
                live.update(&program(&lines.join("\n")), &cancel)
            }));
            edit(&mut lines, rng);
            let (program, mut fresh) = (program(&lines.join("\n")), Evaluation::default());
            live.update(&program, &|| ());
            fresh.update(&program, &|| ());
            assert_eq!(records(&live), records(&fresh), "seed {seed}: {lines:#?}");
        }
    }
}

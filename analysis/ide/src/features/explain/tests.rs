use std::path::Path;

use expect_test::{Expect, expect};

use crate::fixture::Fixture;

const FORMS: &str = r#"class Predicate;
def HasWide : Predicate;
class Inst { bit mayLoad = ?; list<Predicate> Predicates = []; int Size = 4; }
multiclass Masked<string suffix = ""> { def NAME#suffix : Inst; def kz#suffix : Inst; }
multiclass Packed { let mayLoad = 1 in defm rm : Masked; }
multiclass Widths<Predicate prd> { let Predicates = [prd] in defm PS : Packed; }
multiclass Binary<Predicate needs> : Widths<needs>;
defm VADD : Binary<HasWide>;
"#;

fn explain(text: &str, name: &str) -> String {
    let fixture = Fixture::new(text);
    let found = fixture.analysis().explain(&fixture.root, name, Path::new("/fixture")).unwrap();
    found.map_or_else(|unknown| unknown.to_string(), |explanation| explanation.text)
}

#[track_caller]
fn check(text: &str, name: &str, expect: Expect) {
    expect.assert_eq(&explain(text, name));
}

/// Each part with its line.
fn name_parts(text: &str, name: &str) -> String {
    let explanation = explain(text, name);
    let rows = explanation.split("\n\n").find_map(|it| it.strip_prefix("Name\n")).unwrap_or("");
    let part = |row: &str| {
        format!("{}@{}", row.split_whitespace().next().unwrap(), row.split(':').nth(1).unwrap())
    };
    rows.lines().map(part).collect::<Vec<_>>().join(" ")
}

fn title_at(text: &str) -> Option<String> {
    let fixture = Fixture::new(text);
    let (path, offset) = fixture.cursor.clone().unwrap();
    Some(fixture.analysis().explain_at(&path, offset, Path::new("/")).unwrap()?.title)
}

fn expand(text: &str) -> Option<String> {
    let fixture = Fixture::new(text);
    let (path, offset) = fixture.cursor.clone().unwrap();
    Some(fixture.analysis().expand(&path, offset).unwrap()?.text)
}

#[test]
fn name_parts_and_instantiation_trace() {
    check(
        FORMS,
        "VADDPSrmkz",
        expect![[r#"
            def VADDPSrmkz : Inst

            Name
              VADD  main.td:8:6
              PS    main.td:6:67
              rm    main.td:5:45
              kz    main.td:4:69

            Made by
              defm VADD : Binary          main.td:8:6
              multiclass Binary : Widths  main.td:7:12
              defm PS : Packed            main.td:6:67
              defm rm : Masked            main.td:5:45
              def kz#suffix               main.td:4:69

            Fields, but for those at their defaults
              mayLoad = 1             main.td:5:35
              Predicates = [HasWide]  main.td:6:53
        "#]],
    );
}

#[test]
fn let_is_traced_to_its_argument() {
    check(
        FORMS,
        "VADDPSrmkz.Predicates",
        expect![[r#"
            list<Predicate> VADDPSrmkz.Predicates = [HasWide]

            Set by, the latest first
              let Predicates = [prd]           wins                   main.td:6:40
                prd = HasWide                  passed to `Binary`     main.td:8:20
              list<Predicate> Predicates = []  overridden, in `Inst`  main.td:3:47
        "#]],
    );
}

#[test]
fn name_through_arguments_loops_and_if() {
    let text = r#"multiclass M<string prefix, bit wide> {
  foreach i = [8] in
    def prefix#NAME#i#!if(wide,
      "w", "n");
}
defvar v = "V";
defm ADD : M<v, true>;"#;
    assert_eq!(name_parts(text, "VADD8w"), "V@6 ADD@7 8@2 w@4");
    assert_eq!(name_parts("foreach i = 0...3 in\ndef R#i;", "R2"), "R@2 2@1");
    let text = "multiclass M { def a; }\nmulticlass N { defm \"\" : M; }\ndefm : N;";
    assert_eq!(name_parts(text, "anonymous_0a"), "anonymous_0@3 a@1");
    let text = "multiclass M { def !tolower(NAME)#_x; }\ndefm ADD : M;";
    assert_eq!(name_parts(text, "add_x"), "add@1 _x@1");
}

#[test]
fn precedence_of_assignments() {
    let text = r#"class A { int N = 1; }
class B<int n = 2> { int N = n; }
multiclass M { def a : A { let N = 3; } }
let N = 4 in defm X : M;
def Y : A, B;"#;
    check(
        text,
        "Xa.N",
        expect![[r#"
            int Xa.N = 4

            Set by, the latest first
              let N = 4  wins                main.td:4:5
              let N = 3  overridden          main.td:3:32
              int N = 1  overridden, in `A`  main.td:1:15
        "#]],
    );
    check(
        text,
        "Y.N",
        expect![[r#"
            int Y.N = 2

            Set by, the latest first
              int N = n  wins, in `B`        main.td:2:26
                n = 2    by default in `B`   main.td:2:17
              int N = 1  overridden, in `A`  main.td:1:15
        "#]],
    );
}

#[test]
fn partial_assignments() {
    let text = r#"class Format<bits<2> op> {
  bits<2> rd;
  bits<4> Inst = 0;
  let Inst{1-0} = 0;
  let Inst{1-0} = op;
  let Inst{3-2} = rd;
  list<int> L = [1];
}
foreach i = [1] in def A : Format<!add(i, 1)> { let append L = [2]; }"#;
    check(
        text,
        "A.Inst",
        expect![[r#"
            bits<4> A.Inst = { rd{1...0}, 0b10 }

            Set by, the latest first
              let Inst{3-2} = rd  gives a part, in `Format`  main.td:6:7
                rd = ?            from the field             main.td:2:11
              let Inst{1-0} = op  gives a part, in `Format`  main.td:5:7
                op = 0b10         passed to `Format`         main.td:9:35
                  i = 1           from the loop              main.td:9:13
              let Inst{1-0} = 0   overridden, in `Format`    main.td:4:7
              bits<4> Inst = 0    overridden, in `Format`    main.td:3:11
        "#]],
    );
    check(
        text,
        "A.L",
        expect![[r#"
            list<int> A.L = [1, 2]

            Set by, the latest first
              let append L = [2]  gives a part               main.td:9:60
              list<int> L = [1]   gives a part, in `Format`  main.td:7:13
        "#]],
    );
}

#[test]
fn unknown_name_gets_a_hint() {
    let hint = |name| explain(FORMS, name);
    assert_eq!(hint("VADDPSrmkx"), "there is no record `VADDPSrmkx`; did you mean `VADDPSrmkz`?");
    assert_eq!(hint("Inst.Size"), "there is no record `Inst`; it is a class");
    assert_eq!(hint("VADDPSrm.size"), "`VADDPSrm` has no field `size`; did you mean `Size`?");
    assert!(hint("VADD").ends_with("start with it: `VADDPSrm` and `VADDPSrmkz`"));
}

#[test]
fn dot_may_be_part_of_a_name() {
    let text = r#"def "add.w" { int N = 1; }"#;
    assert!(explain(text, "add.w").starts_with("def add.w\n"));
    assert!(explain(text, "add.w.N").starts_with("int add.w.N = 1\n"));
}

#[test]
fn record_field_or_statement_at_position() {
    for (old, new, title) in [
        ("<HasWide", "<Has$0Wide", "HasWide"),
        ("let mayLoad", "let may$0Load", "VADDPSrm.mayLoad"),
        ("defm VADD", "defm VA$0DD", "defm VADD : Binary"),
        ("def kz", "def k$0z", "VADDPSrmkz"),
    ] {
        assert_eq!(title_at(&FORMS.replace(old, new)).as_deref(), Some(title));
    }
    assert_eq!(title_at("class $0A;"), None);
}

#[test]
fn statement_expands_to_its_records() {
    let text = "multiclass M<int n> { def a { int N = n; } def b; }\n$0  defm X : M<2>;\ndef Y;";
    expect![[r#"
        // defm X : M makes 2 records.

        // X → a
        def Xa {
          int N = 2;
        }

        // X → b
        def Xb {
        }
    "#]]
    .assert_eq(&expand(text).unwrap());
    let text = expand("def Y;\nfor$0each i = 0...1 in def R#i;").unwrap();
    assert!(text.starts_with("// foreach i = 0...1 makes 2 records.") && !text.contains("def Y"));
    assert!(expand("def Y;$0\ndef Z;").unwrap().contains("def Y"));
    assert_eq!(expand("def Y;\nclass $0C;"), None);
}

#[test]
fn terminal_escapes_are_quoted() {
    let text = "multiclass M<string s> { def s { code C = [{\x1b]0;\x07\r\u{9b}}] # s; } }
                defm $0\"A\x1b[2J\" : M<\"\x1b[m\">;";
    let name = "A\x1b[2J\x1b[m";
    let unknown = explain(text, "A");
    for shown in
        [explain(text, name), explain(text, &format!("{name}.C")), expand(text).unwrap(), unknown]
    {
        assert!(shown.contains(r"A\u{1b}[2J"), "{shown}");
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
    }
}

#[test]
fn long_history_is_cut() {
    let lets = "let append L = [n];\n".repeat(1500);
    let text = explain(&format!("def A {{ int n = 1; list<int> L = []; {lets} }}"), "A.L");
    assert!(text.lines().count() < 1010 && text.ends_with("  …\n"), "{text}");
}

const MODELS: &str = r#"include "tiny-model.td"
def Slow : SchedMachineModel { let CompleteModel = false; }
def : ProcessorModel<"slow", Slow, []>;
def Stage : FuncUnit;
def IIMul : InstrItinClass;
def Old : ProcessorItineraries<[Stage], [], [InstrItinData<IIMul, [InstrStage<2, [Stage]>]>]>;
def : Processor<"old", Old, []>;
let Itinerary = IIMul in {
  def MULH : Inst<(outs), (ins)>, Sched<[WriteMul, WriteMul]>;
  def MULX : Inst<(outs), (ins)>;
}
def IsShort : SchedPredicate<"x">;
let SchedModel = Slow in {
  def Unit : ProcResource<1>;
  def Five : SchedWriteRes<[Unit]> { let Latency = 5; let ReleaseAtCycles = [3]; }
  def Ten : WriteSequence<[Five], 2>;
  def Either : SchedWriteVariant<[SchedVar<IsShort, [Five]>, SchedVar<NoSchedPred, [Ten]>]>;
  def : SchedAlias<WriteMul, Either>;
  def : WriteRes<WriteALU, []> { let Unsupported = true; }
  def : InstRW<[Ten], (instregex "ADDI")>;
  def : ItinRW<[Five], [IIMul]>;
  def Endless : WriteSequence<[Five], 1000000000000>;
  def : InstRW<[Endless], (instrs NOP)>;
}
"#;

fn timing(name: &str, cpu: &str) -> String {
    let fixture = Fixture::new(MODELS);
    let found = fixture.analysis().explain_timing(&fixture.root, name, cpu, Path::new("/fixture"));
    found.unwrap().map_or_else(|unknown| unknown.to_string(), |explanation| explanation.text)
}

#[test]
fn timing_with_a_variant() {
    expect![[r#"
        MULH on slow
          if IsShort: latency 5/5, 2 micro-ops, Unit for 6 cycles
          otherwise: latency 10/10, 4 micro-ops, Unit for 12 cycles

        Decided by
          slow              has the model `Slow`                      main.td:3:1
          SchedRW           wins                                      main.td:9:7
            WriteMul        has a `SchedAlias`                        main.td:18:3
              Either        is a variant                              main.td:17:7
                if IsShort                                            main.td:17:35
                  Five      latency 5, 1 micro-op, Unit for 3 cycles  main.td:15:7
                otherwise                                             main.td:17:62
                  Ten       is a sequence, 2 times                    main.td:16:7
                    Five    latency 5, 1 micro-op, Unit for 3 cycles  main.td:15:7
            WriteMul        as above                                  /prelude/tiny-model.td:6:5
    "#]]
    .assert_eq(&timing("MULH", "slow"));
}

#[test]
fn what_decides_a_timing() {
    let summary = |(name, cpu)| {
        let text = timing(name, cpu);
        let winner = text.lines().find(|it| it.contains("wins")).unwrap().split_whitespace().next();
        format!("{name}: {}:{}\n", winner.unwrap(), &text.lines().nth(1).unwrap()[1..])
    };
    let slow = ["ADDI", "MULX", "ADD", "NOP"].map(|name| (name, "slow"));
    let summaries = slow.into_iter().chain([("MUL", "fast"), ("MULH", "old")]).map(summary);
    expect![[r#"
        ADDI: InstRW: latency 10, 2 micro-ops, Unit for 6 cycles
        MULX: ItinRW: latency 5, 1 micro-op, Unit for 3 cycles
        ADD: SchedRW: not supported
        NOP: InstRW: its writes form a cycle, or expand past the limit
        MUL: SchedRW: latency 3, 1 micro-op, MDU for 1 cycle
        MULH: InstrItinData: stage latency 2, 1 micro-op, Stage for 2 cycles
    "#]]
    .assert_eq(&summaries.collect::<String>());
}

#[test]
fn own_variants_follow_those_of_an_itinerary_class() {
    let text = format!(
        r#"{MODELS}def IIDiv : InstrItinClass;
def IsZero : SchedPredicate<"z">;
let SchedModel = Slow in {{
  def One : SchedWriteRes<[]>;
  def Seven : SchedWriteRes<[]> {{ let Latency = 7; }}
  def ByClass : SchedWriteVariant<[SchedVar<IsZero, [One]>, SchedVar<NoSchedPred, [Seven]>]>;
  def : ItinRW<[ByClass], [IIDiv]>;
}}
def IDIV : Inst<(outs), (ins)>, Sched<[WriteMul]> {{ let Itinerary = IIDiv; }}"#
    );
    let fixture = Fixture::new(&text);
    let found =
        fixture.analysis().explain_timing(&fixture.root, "IDIV", "slow", Path::new("/fixture"));
    let text = found.unwrap().unwrap().text;
    let (cases, trail) = text.split_once("\nDecided by").unwrap();
    expect![[r#"
        IDIV on slow
          if IsZero: latency 1, 1 micro-op
          if IsShort: latency 5, 1 micro-op, Unit for 3 cycles
          otherwise: latency 10, 2 micro-ops, Unit for 6 cycles
    "#]]
    .assert_eq(cases);
    assert!(trail.lines().any(|it| it.contains("SchedRW") && it.contains("decides if no")));
}

#[test]
fn shared_alternative_stays_in_its_model() {
    let text = format!(
        "{MODELS}let SchedModel = Fast in {{
  def Other : SchedWriteVariant<[SchedVar<IsShort, [Five]>]>;
  def : InstRW<[Other], (instrs ADD)>;
}}"
    );
    let fixture = Fixture::new(&text);
    let found =
        fixture.analysis().explain_timing(&fixture.root, "ADD", "fast", Path::new("/fixture"));
    let text = found.unwrap().unwrap().text;
    assert!(text.lines().any(|it| it.contains("if IsShort") && it.ends_with(":26:7")), "{text}");
}

#[test]
fn timing_of_unknown_names() {
    assert_eq!(timing("MUL", "fsat"), "there is no CPU `fsat`; did you mean `fast`?");
    assert_eq!(
        timing("MUL", "z80"),
        "there is no CPU `z80`; the target has `fast`, `old` and `slow`"
    );
    assert_eq!(timing("Five", "slow"), "`Five` is not an instruction, so it has no timing");
}

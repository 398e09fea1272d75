use records::Records;

use crate::Generator::*;
use crate::fixture::Fixture;
use crate::{BuildFacts, Config, Step};

fn with_config<T>(
    text: &str,
    steps: Option<&[Step]>,
    test: impl Fn(Config, Records<'_>) -> T,
) -> T {
    let fixture = Fixture::new(text);
    let build = BuildFacts {
        steps: steps.unwrap_or_default().to_vec(),
        knows_all_steps: steps.is_some(),
        ..BuildFacts::default()
    };
    test(Config::new(fixture.evaluation.records(), &build), fixture.evaluation.records())
}

#[test]
fn release_from_headers() {
    let marks = ["def SDNPWantRoot;", "", "class RegClassByHwMode;", "class RegisterByHwMode;"];
    let release =
        |mark| with_config(&format!("include \"tiny.td\" {mark}"), None, |it, _| it.release.llvm());
    assert_eq!(marks.map(release), [19, 21, 22, 23].map(Some));
}

#[test]
fn generators_from_steps_or_records() {
    let runs = |text: &str, steps| {
        let runs = |config: Config, _: Records<'_>| {
            [AsmWriter, AsmMatcher, Emitter].map(|it| config.runs(it))
        };
        with_config(&format!("include \"tiny.td\" {text}"), steps, runs)
    };
    let parser = "def Parser : AsmParser;";
    let encoded = "def A : Inst<(outs), (ins)> { field bits<8> Inst = 0; }";
    assert_eq!(runs(encoded, None), [true, false, false]);
    assert_eq!(runs(parser, None), [true, true, false]);
    assert_eq!(runs(&[parser, encoded].concat(), None), [true, true, true]);
    assert_eq!(runs(parser, Some(&[Emitter.into()])), [false, false, true]);
}

#[test]
fn schema_matches_preludes() {
    let mismatches =
        |text| with_config(text, None, |it, records| it.release.schema_mismatches(records));
    assert_eq!(mismatches("include \"prelude.td\""), [""; 0]);
    assert_eq!(mismatches("include \"ods.td\""), [""; 0]);
    assert_eq!(mismatches("include \"clang-builtins.td\""), [""; 0]);
    assert_eq!(mismatches("include \"clang-builtin-templates.td\""), [""; 0]);
    assert_eq!(mismatches("include \"clang-diagnostics.td\""), [""; 0]);
    assert_eq!(mismatches("include \"lldb-commands.td\""), [""; 0]);
    assert_eq!(mismatches("include \"lldb-properties.td\""), [""; 0]);
    assert_eq!(mismatches("include \"options.td\""), [""; 0]);
    assert_eq!(mismatches("include \"ods-dialects.td\""), [""; 0]);
    assert_eq!(mismatches("include \"ods-passes.td\""), [""; 0]);
    assert_eq!(mismatches("include \"ods-bytecode.td\""), [""; 0]);

    let found = mismatches("class Instruction { int AsmString; }");
    assert!(found.contains(&"`Instruction.AsmString` has the type `int`, not `string`".into()));
    assert!(found.contains(&"release 21 lacks `Instruction.Size`".into()));
}

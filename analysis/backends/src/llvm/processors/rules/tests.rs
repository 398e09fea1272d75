use crate::fixture::{check, diagnostics};

#[test]
fn feature_limit_needs_a_stated_release() {
    let errors = |release, count| {
        let features = format!(
            "foreach i = 1...{count} in def : SubtargetFeature<\"f\"#i, \"F\"#i, \"true\", \"\">;"
        );
        diagnostics(&format!("// RELEASE: {release}\ninclude \"tiny.td\" {features}")).len()
    };
    assert_eq!([errors("21", 383), errors("21", 384), errors("21git", 384)], [0, 1, 0]);
}

#[test]
fn missing_default_is_blamed_once() {
    check(
        r#"include "tiny-aarch64.td"
def Crypto : Extension<"crypto", [CRC]>;
def V9 : Architecture64<9, "a", [Crypto], []>;
 // ^^ missing-default-extension
def V10 : Architecture64<10, "a", [V9], []>;
def SM4 : ExtensionWithMArch<"sm4">;
def Unused : Architecture64<11, "a", [SM4], []>;
def : ProcessorModel<"nine", NoSchedModel, [V9]>;
def : ProcessorModel<"ten", NoSchedModel, [V10]>;"#,
    );
}

#[test]
fn architectures_and_aliases() {
    check(
        r#"include "tiny-aarch64.td"
def V9 : Architecture64<9, "a", [], []>;
def : ProcessorModel<"generic", NoSchedModel, []>;
def : ProcessorModel<"one", NoSchedModel, [V8, V9]>;
                                            // ^^ processor-architecture-count
def : ProcessorAlias<"new", "one">;
def : ProcessorAlias<"newer", "new">;
                           // ^^^^^ invalid-processor-alias
def : ProcessorAlias<"generic", "one">;
                  // ^^^^^^^^^ invalid-processor-alias"#,
    );
}

#[test]
fn width_of_riscv_processors() {
    check(
        r#"include "tiny-riscv.td"
def A : RISCVProcessorModel<"a", []> { let DefaultMarch = "rv32i"; }
def B : RISCVProcessorModel<"b", [Feature32Bit, Feature64Bit]>;
                              // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ processor-width-count"#,
    );
}

#[test]
fn unlisted_unit_of_an_unused_class() {
    check(
        r#"include "tiny.td"
def ALU : FuncUnit;
def Unused : InstrItinClass;
def Times : ProcessorItineraries<[], [], [InstrItinData<Unused, [InstrStage<1, [ALU]>]>]>;
def : Processor<"one", Times, []>;"#,
    );
}

#[test]
fn counter_without_a_name() {
    check(
        r#"include "tiny-counters.td"
def A : ProcPfmCounters { let IssueCounters = [PfmIssueCounter<"ALU", "">]; }
                                            // ^^^^^^^^^^^^^^^^^^^^^^^^^^ invalid-counter"#,
    );
}

#[test]
fn unset_feature_is_reported_once() {
    let codes = |steps: &str| {
        let text = "include \"tiny.td\" def : ProcessorModel<\"one\", NoSchedModel, [?]>;";
        Vec::from_iter(diagnostics(&[steps, text].concat()).iter().map(|it| it.code.name()))
    };
    assert_eq!(codes("// RUN: -gen-target-features\n"), ["unset-generator-field"]);
    let both = "// RUN: -gen-target-features\n// RUN: -gen-subtarget\n";
    assert_eq!(codes(both), ["unset-table-field"]);
}

#[test]
fn feature_is_listed_once() {
    check(
        r#"
include "tiny.td"
def Mul : SubtargetFeature<"mul", "HasMul", "true", "">;
defvar base = [Mul];
def : Processor<"a", NoItineraries, base # [Mul]>;
                                         // ^^^ repeated-processor-feature
def : Processor<"b", NoItineraries, base> { let TuneFeatures = [Mul]; }
                                                             // ^^^ repeated-processor-feature
def : Processor<"c", NoItineraries, base>;
"#,
    );
}

use records::Severity;

use crate::fixture::{self, Fixture};
use crate::{BuildFacts, Config, Generator};

#[track_caller]
fn check(header: &str, text: &str) {
    fixture::check(&format!("include \"clang-{header}.td\"{text}"));
}

#[test]
fn neon_strings() {
    check(
        "neon",
        r#"
// RELEASE: 22
def A : Inst<"va", "(1>)(c*!)I", "cQUsSPl">;
def B : Inst<"vb", "..", "cwQc">;
                        // ^ unknown-type-letter
def C : Inst<"vc", ".(Qx)", "c">;
                    // ^ unknown-type-letter
def D : Inst<"vd", "(>Q.(q)", "c">;
                 // ^ malformed-vector-prototype
def E : Inst<"ve", "..", "cQ">;
                        // ^ misread-vector-field
def F : Inst<"vf", "(1<).", "sc">;
                  // ^^ impossible-vector-type
def G : VInst<"vg", "11", "Qi">;
           // ^^^^ invalid-vector-name
def H : Inst<"vh", "..", "c"> { let ArchGuard = "defined(X"; }
                                                     // ^ misread-vector-field
"#,
    );
}

#[test]
fn neon_operation_fails_for_every_use() {
    check(
        "neon",
        r#"
// RELEASE: 22
def Sum : Op<(op "+", $p0, $p2)>;
                        // ^^^ unknown-vector-variable
def A : Inst<"va", "...", "ci", Sum>;
def B : Inst<"vb", "...", "f", Sum>;
def Twice : Operation<[(save_temp $x, $p0), (save_temp $x, $p0)]>;
                                                    // ^^ invalid-vector-operation
def C : Inst<"vc", "..", "f", Twice>;
def Fill : Op<(dup $p0)>;
                // ^^^ vector-operand-type
def D : Inst<"vd", "..", "f", Fill>;
"#,
    );
}

#[test]
fn neon_intrinsic_does_not_fit_a_shared_operation() {
    check(
        "neon",
        r#"
// RELEASE: 22
def Sum : Op<(op "+", $p0, $p1)>;
def A : Inst<"va", "...", "ci", Sum>;
def B : Inst<"vb", "..U", "ci", Sum>;
                // ^^^^^ vector-operand-type
def Join : Op<(shuffle $p0, $p1, (add mask0, mask1))>;
def C : Inst<"vc", "Q..", "cQc", Join>;
                         // ^^ vector-operand-type
"#,
    );
}

#[test]
fn neon_calls() {
    check(
        "neon",
        r#"
// RELEASE: 22
def High : Op<(shuffle $p0, $p0, (highhalf (rev 32, mask0)))>;
def GET : Inst<"vget_high", ".Q", "cs", High>;
def MOVL : Inst<"vmovl", "(>Q).", "csi">;
def Long : Op<(call (name_replace "_high", ""), (call "vget_high", $p0))>;
def A : Inst<"vmovl_high", "(>Q)Q", "csi", Long>;
                                    // ^ unresolved-neon-call
def Typo : Op<(call "vmvol", $p0)>;
                 // ^^^^^^^ unresolved-neon-call
def B : Inst<"vb", "..", "c", Typo>;
def SPLAT : Inst<"splat", ".q", "cQc">;
def Splat : Op<(call_mangled "splat", (cast "int8x8_t", $p0))>;
def C : Inst<"vc", "..", "cQc", Splat>;
"#,
    );
}

#[test]
fn neon_callee_with_a_mistake_is_reported_once() {
    check(
        "neon",
        r#"
// RELEASE: 22
def NEG : Inst<"vneg", "..", "x">;
                           // ^ unknown-type-letter
def Negate : Op<(call "vneg", $p0)>;
def A : Inst<"va", "..", "c", Negate>;
"#,
    );
}

#[test]
fn sve_strings() {
    check(
        "sve",
        r#"
// RELEASE: 22
def A : Inst<"sva[_{d}]_{1}", "2.uP4d", "cUlPc">;
def B : Inst<"svb", "d d", "c">;
                   // ^ unknown-type-letter
def C : Inst<"svc", "dd", "cSi">;
                         // ^ unknown-type-letter
def D : Inst<"svd", "dh", "sc">;
                   // ^ impossible-vector-type
def E : Inst<"sve_{2}", "dd", "c">;
                // ^ invalid-vector-name
def F : Inst<"svf[_{d}", "dd", "c">;
              // ^ misread-vector-field
def G : Inst<"svg", "dd.d", "c">;
                    // ^ misread-vector-field
def H : Inst<"svh", "", "c">;
                 // ^^ malformed-vector-prototype
def I : Inst<"svi", "di", "c"> { let ImmChecks = [ImmCheck<1, Lane>]; }
                                               // ^^^^^^^^^^^^^^^^^ misread-vector-field
"#,
    );
}

#[test]
fn sve_runtime_mode() {
    check(
        "sve",
        r#"
// RELEASE: 22
def A : Inst<"sva", "dd", "c", [VerifyRuntimeMode]>;
                             // ^^^^^^^^^^^^^^^^^ runtime-mode-mismatch
let SMETargetGuard = "sme" in {
  def B : Inst<"svb", "dd", "c", [VerifyRuntimeMode]>;
  def C : Inst<"svc", "dd", "c", []>;
                              // ^^ runtime-mode-mismatch
}
"#,
    );
}

#[test]
fn mve_types() {
    check(
        "mve",
        r#"
// RELEASE: 22
def a : Intrinsic<[s16], Wide, (args Immediate<IB_LaneIndex>:$i), (s32 $i)>;
def b : Intrinsic<[s16, s32], Wide, (args), (add)>;
                           // ^^^^ impossible-vector-type
def c : Intrinsic<[Void], Void, (args Vector:$a), (add)>;
                                   // ^^^^^^ impossible-vector-type
def d : Intrinsic<?, Void, (args), (add)>;
               // ^ unset-vector-field
"#,
    );
}

#[test]
fn mve_codegen() {
    check(
        "mve",
        r#"
// RELEASE: 22
def a : Intrinsic<[s16], Void, (args Pointer:$p), (seq (address (Pointer $p), 2):$q, (add $q))>;
def b : Intrinsic<[s16], Void, (args), (add (seq (add 1):$x), $x)>;
                                                           // ^^ unknown-vector-variable
def c : Intrinsic<[f32], Void, (args Scalar:$a), (Scalar $a)>;
                                               // ^^^^^^ vector-operand-type
def d : Intrinsic<[s16], Void, (args), (add Pair)>;
                                         // ^^^^ vector-operand-type
def e : Intrinsic<[s16], Void, (args), (add "1")>;
                                         // ^^^ invalid-vector-operation
def f : Intrinsic<[s16], Void, (args), (CustomCodegen<"F"> 1:$size, 2)>;
                                                                 // ^ invalid-vector-operation
"#,
    );
}

#[test]
fn riscv_strings() {
    check(
        "rvv",
        r#"
// RELEASE: 22
def a : RVVBuiltin<"w", "wPCe(Log2EEW:3)Uv", "csil">;
def b : RVVBuiltin<"v", "vvU", "c">;
                        // ^ malformed-vector-prototype
def c : RVVBuiltin<"v", "vXv", "c">;
                       // ^ unknown-type-letter
def d : RVVBuiltin<"v", "v(Log2EEW:9)v", "c">;
                                // ^ misread-vector-field
def e : RVVBuiltin<"vw", "vv", "il">;
                  // ^ impossible-vector-type
def g : RVVBuiltin<"v", "vUm", "c">;
                       // ^^ impossible-vector-type
def f : RVVBuiltin<"v", "vv", "ch">;
                             // ^ misread-vector-field
"#,
    );
}

#[test]
fn riscv_odd_one_out() {
    check(
        "rvv",
        r#"
// RELEASE: 22
let Name = "vmix" in {
  def a : RVVBuiltin<"v", "vv", "c"> { let IRName = "other"; }
                                                 // ^^^^^^^ conflicting-vector-builtins
  def b : RVVBuiltin<"v", "vv", "s">;
  def c : RVVBuiltin<"v", "vv", "i">;
  def without_variants : RVVBuiltin<"w", "wv", "l"> { let HasVL = false; }
  def rounding : RVVBuiltin<"v", "vv", "f"> { let HasFRMRoundModeOp = true; let HasVL = false; }
}
"#,
    );
}

#[test]
fn unknown_letter_is_an_error_only_in_a_known_release() {
    let severities = |release: &str, letter: char| {
        let text = format!(
            r#"{release}
            include "clang-sve.td" def A : Inst<"sva", "d{letter}", "s">;"#
        );
        Vec::from_iter(fixture::diagnostics(&text).iter().map(|it| it.code.severity()))
    };
    assert_eq!(severities("// RELEASE: 22", 'y'), [Severity::Error]);
    assert_eq!(severities("// RELEASE: 24git", 'y'), []);
    assert_eq!(severities("// RELEASE: 22git", 'Z'), [Severity::Warning]);
    assert_eq!(severities("", 'Z'), [Severity::Warning]);
}

#[test]
fn unknown_cast_or_mask_is_an_error_only_in_a_known_release() {
    for operation in [r#"(op "+", $p0, (cast "16", $p0))"#, "(shuffle $p0, $p0, (odd mask0))"] {
        let severities = |release: &str| {
            let text = format!(
                r#"{release}
                include "clang-neon.td" def odd; def A : Inst<"va", "..", "s", Op<{operation}>>;"#
            );
            Vec::from_iter(fixture::diagnostics(&text).iter().map(|it| it.code.severity()))
        };
        assert_eq!(severities("// RELEASE: 22"), [Severity::Error], "{operation}");
        assert_eq!(severities("// RELEASE: 24git"), [Severity::Warning], "{operation}");
    }
}

#[test]
fn placeholder_of_an_older_release_counts_characters() {
    for release in ["", "// RELEASE: 18"] {
        check("sve", &format!("\n{release}\ndef A : Inst<\"sva_{{3}}\", \"42.h\", \"s\">;"));
    }
}

#[test]
fn type_that_contains_itself() {
    let text = r#"include "clang-mve.td"
        def Loop : ComplexType<(CTO_Pred !cast<Type>("Loop"))>;
        def a : Intrinsic<[s16], Loop, (args), (add)>;"#;
    let codes = Vec::from_iter(fixture::diagnostics(text).iter().map(|it| it.code.name()));
    assert_eq!(codes, ["vector-work-limit"]);
}

#[test]
fn headers_match_the_schema_and_imply_their_own_generators() {
    let generators = [
        ("neon", Generator::Neon),
        ("sve", Generator::SveHeader),
        ("mve", Generator::MveHeader),
        ("rvv", Generator::RvvBuiltins),
    ];
    for (header, own) in generators {
        let fixture = Fixture::new(&format!("include \"clang-{header}.td\""));
        let records = fixture.evaluation.records();
        let config =
            Config::new(records, &BuildFacts { release: Some(22.into()), ..BuildFacts::default() });
        assert_eq!(config.release.schema_mismatches(records), [""; 0]);
        assert!(generators.iter().all(|it| config.runs(it.1) == (it.1 == own)), "{header}");
    }
}

/// Each `%` becomes a random string. Whatever is wrong with it, the report stays out of the header.
#[test]
fn random_strings() {
    let templates = [
        ("neon", r#"Inst<"v", "%", "%", Op<(cast "%", $p0)>>"#, "..(()<<>>1QIc*!Uisfkhx8_té"),
        ("sve", r#"Inst<"%", "%", "%">"#, "dddhqo24..{{}}[]0cUPsé"),
        ("rvv", r#"RVVBuiltin<"%", "%", "%">"#, "vvvwoemz0()SUF:3clé"),
    ];
    let mut random = fastrand::Rng::with_seed(17);
    for (header, template, letters) in templates {
        let letters = Vec::from_iter(letters.chars());
        let mut text = format!("// RELEASE: 22\ninclude \"clang-{header}.td\"\n");
        for index in 0..400 {
            let mut string = || {
                let length = random.usize(..6);
                String::from_iter((0..length).map(|_| letters[random.usize(..letters.len())]))
            };
            let pieces = template.split('%').map(str::to_owned);
            let parent = pieces.reduce(|left, right| left + &string() + &right).unwrap();
            text += &format!("def A{index} : {parent};\n");
        }
        let found = fixture::diagnostics(&text);
        assert!(!found.is_empty(), "{header}");
        assert!(found.iter().all(|it| it.location.path.ends_with("main.td")), "{header}");
    }
}

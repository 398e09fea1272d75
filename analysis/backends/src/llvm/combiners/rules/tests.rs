use crate::fixture;

const COMMON: &str = r#"include "tiny-generic.td"
def amount : GIDefMatchData<"unsigned">;
def int_mac : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty]>;
def extension : GICombinePatFrag<(outs root:$wide), (ins $narrow),
  [(pattern (G_SEXT $wide, $narrow)), (pattern (G_ZEXT $wide, $narrow))]>;
def is_small : GICombinePatFrag<(outs), (ins $value, gi_imm:$bits),
  [(pattern "return fits(${value}, ${bits});")]>;
class Rule<dag matched, dag applied, dag names = (defs root:$d)> : GICombineRule<names, matched, applied>;
"#;

/// With a combiner that has every rule.
#[track_caller]
fn check(text: &str) {
    let combiner = r#"def All : GICombiner<"Impl", !instances<GICombineRule>()>;"#;
    fixture::check(&format!("{COMMON}{text}\n{combiner}"));
}

/// With a combiner that has the rule `r`, and the codes that it gives in each release.
#[track_caller]
fn check_releases(rule: &str, releases: &[(u8, &[&str])]) {
    for &(release, wanted) in releases {
        let suffix = if release == 17 { "-matchtable" } else { "" };
        let found = fixture::diagnostics(&format!(
            "{COMMON}// RUN: -gen-global-isel-combiner{suffix} -combiners=C\n// RELEASE: {release}\n\
             def r : {rule};\ndef C : GICombiner<\"Impl\", [r]>;"
        ));
        let codes = found.iter().map(|it| it.code.name()).filter(|it| it.contains("combine"));
        assert_eq!(Vec::from_iter(codes), wanted, "in {release}");
    }
}

#[test]
fn valid_rules() {
    check(
        r#"
def a : Rule<(match (is_small $t, 8), (extension $t, $x), (G_ADD $d, $t, $x):$add),
             (apply (G_SUB $m, 0, $x), (G_FNEG $n, $m), (G_ADD $d, $n, 1, (MIFlags $add, (not FmNsz))))>;
def b : Rule<(match (G_UNMERGE_VALUES $d, $e, $v), (G_BUILD_VECTOR $v, $x, $y)),
             (apply (GIReplaceReg $d, $x), (GIReplaceReg $e, $y))>;
def c : Rule<(match (G_BUILD_VECTOR $d, $x, GIVariadic<>:$rest)), (apply (G_BUILD_VECTOR $d, $rest, $x))>;
def d : Rule<(match (G_STORE $v, $p):$d), (apply (GIEraseRoot))>;
def f : Rule<(match (extension $d, $x):$mi), (apply "f(${mi});")>;
def e : GICombineRule<(defs root:$mi, amount:$n),
                      (combine (wip_match_opcode G_ADD):$mi, [{ return f(${mi}, ${n}, "\${x}"); }])>;
"#,
    );
}

#[test]
fn each_list_reports_its_own_faults() {
    check(
        r#"
def a : GICombineRule<
  (defs root:$d, root:$e),
              // ^^^^^^^ invalid-combine-root
  (match (G_ADD $d, $t),
       // ^^^^^ combine-operand-count
         (G_FNEG $t, GPR:$x)),
                  // ^^^ invalid-combine-type
  (apply (G_FNEG $d, $x, (MIFlags GPR)))>;
                               // ^^^ invalid-combine-flags
"#,
    );
}

#[test]
fn matching_goes_only_from_the_root_to_definitions() {
    check(
        r#"
def a : Rule<(match (G_FNEG $d, $x), (G_FNEG $u, $v), (G_FNEG $v, $d)), (apply "f();")>;
                                   // ^^^^^^ unreachable-combine-pattern
def b : Rule<(match (extension $d, $x), (G_FNEG $x, $y)), (apply "f();")>;
                                      // ^^^^^^ unreachable-combine-pattern
def c : Rule<(match (G_FNEG $d, $x), (is_small $y, 8)), (apply "f();")>;
                                            // ^^ unknown-combine-name
def d : Rule<(match (G_ADD $d, $d, $x)), (apply "f();")>;
                            // ^^ duplicate-combine-name
"#,
    );
}

#[test]
fn a_misspelt_name_in_apply_gives_one_error() {
    check(
        r#"
def a : Rule<(match (G_FNEG $d, $x)), (apply (G_FNEG $t, $x), (G_FNEG $d, $tt))>;
                                                                       // ^^^ unknown-combine-name
def b : Rule<(match (G_FNEG $d, $x)), (apply (COPY $dd, $x))>;
                                    // ^^^^^ invalid-combine-rewrite
def c : Rule<(match (G_FNEG $d, $x)), (apply [{ f(${y}, ${y}); }])>;
                                               // ^^^^ unknown-combine-name
"#,
    );
}

#[test]
fn new_registers_cannot_need_each_other() {
    check(
        r#"
def a : Rule<(match (G_FNEG $d, $x)), (apply (G_FNEG $d, $t), (G_FNEG $t, $u), (G_FNEG $u, $t))>;
                                                                                        // ^^ invalid-combine-rewrite
"#,
    );
}

#[test]
fn a_pack_gives_no_type() {
    check(
        r#"
def a : Rule<(match (G_BUILD_VECTOR $d, GIVariadic<>:$all)), (apply (G_BUILD_VECTOR $d, $all, 0))>;
                                                                                           // ^ invalid-combine-type
"#,
    );
}

#[test]
fn a_faulty_fragment_is_reported_once() {
    check(
        r#"
def twice : GICombinePatFrag<(outs root:$r), (ins $v), [(pattern (G_ADD $r, $v))]>;
                                                               // ^^^^^ combine-operand-count
def a : Rule<(match (twice $d, $x)), (apply (COPY $d, $x))>;
def b : Rule<(match (twice $d, $y)), (apply (COPY $d, $y))>;
"#,
    );
}

#[test]
fn only_the_combiners_of_the_build_give_errors() {
    fixture::check(&format!(
        r#"{COMMON}
// RUN: -gen-global-isel-combiner -combiners=First,Second
def a : Rule<(match (G_FNEG $d)), (apply "f();")>;
                  // ^^^^^^ combine-operand-count
def b : Rule<(match (G_FNEG $d)), (apply "f();")>;
                  // ^^^^^^ unfinished-combine-rule
def First : GICombiner<"A", []>;
def Second : GICombiner<"B", [GICombineGroup<[a]>]>;
def Third : GICombiner<"C", [b]>;
"#
    ));
}

#[test]
fn an_error_in_a_list_does_not_soften_the_faults_of_its_rules() {
    for members in ["[a, typo]", "[GICombineGroup<[a, typo]>]", "[group]"] {
        let found = fixture::diagnostics(&format!(
            r#"{COMMON}
def a : Rule<(match (G_FNEG $d)), (apply "f();")>;
def group : GICombineGroup<[a, typo]>;
def C : GICombiner<"Impl", {members}>;
"#
        ));
        let codes = found.iter().map(|it| it.code.name()).filter(|it| it.contains("combine"));
        assert_eq!(Vec::from_iter(codes), ["combine-operand-count"], "with {members}");
    }
}

#[test]
fn a_pattern_that_a_fragment_is_given_is_no_operand() {
    check(
        r#"
def a : Rule<(match (G_FNEG $d, $x):$mi, (is_small $mi, 8)), (apply (COPY $d, $x))>;
def b : Rule<(match (G_FNEG $d, $x):$mi, (extension $x, $mi)), (apply (COPY $d, $mi))>;
def c : Rule<(match (G_FNEG $d, $x):$mi, (is_small $mi, 8)),
             (apply (COPY $d, $mi))>;
                           // ^^^ unknown-combine-name
def d : Rule<(match (G_FNEG $d, $x):$mi, (is_small $mi, 8)),
             (apply (G_CONSTANT $d, (GITypeOf<"$mi"> 0)))>;
                                  // ^^^^^^^^^^^^^^^ unknown-combine-name
"#,
    );
}

#[test]
fn a_combiner_that_the_build_misses() {
    fixture::check(&format!(
        r#"{COMMON}
// RUN: -gen-global-isel-combiner -combiners=Early
def Erly : GICombiner<"A", []>;
 // ^^^^ invalid-combiner
"#
    ));
}

#[test]
fn releases() {
    let mixed = r#"Rule<(match (G_FNEG $d, $x)), (apply (COPY $d, $x):$new, "f(${new});")>"#;
    let rewrite: &[&str] = &["invalid-combine-rewrite"];
    check_releases(mixed, &[(16, &[]), (17, rewrite), (18, &[])]);
    check_releases(&mixed.replace("${new}", ""), &[(19, rewrite)]);
    let intrinsic = r#"Rule<(match (int_mac $d, $x, $y)), (apply "f();")>"#;
    check_releases(intrinsic, &[(18, &["invalid-combine-pattern"]), (19, &[])]);
    let number = r#"Rule<(match (G_ADD $d, $x, 0)), (apply "f();")>"#;
    check_releases(number, &[(17, &["invalid-combine-operand"]), (18, &[])]);
}

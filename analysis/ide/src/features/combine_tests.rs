//! The editor's features in combine rules.

use crate::fixture::Fixture;

fn fixture(text: &str) -> Fixture {
    Fixture::new(&format!(
        "include \"tiny-generic.td\"\ndef amount : GIDefMatchData<\"unsigned\">;\n\
         def GET : Inst<(outs GPR:$rd), (ins)>;\n\
         def extension : GICombinePatFrag<(outs root:$wide), (ins $x), [(pattern (G_SEXT $wide, $x))]>;\n\
         {text}"
    ))
}

/// The first label must come first, and one with a `-` must be absent.
#[track_caller]
fn check_completions(text: &str, wanted: &str) {
    let fixture = fixture(text);
    let (path, offset) = fixture.cursor.clone().unwrap();
    let found = fixture.analysis().completions(&path, offset).unwrap().unwrap();
    let labels: Vec<_> = found.items.iter().map(|item| item.label.as_str()).collect();
    assert_eq!(labels.first().copied(), wanted.split(' ').next(), "in {text}: {labels:?}");
    for label in wanted.split(' ') {
        let is_offered = labels.contains(&label.trim_start_matches('-'));
        assert!(is_offered != label.starts_with('-'), "`{label}` in {text}: {labels:?}");
    }
}

#[test]
fn completion_in_a_rule() {
    for (start, wanted) in [
        ("(", "defs -match -G_ADD"),
        ("(defs ", "root amount -i32"),
        ("(defs root:$d), (m", "match -apply"),
        ("(defs root:$d), (match (G", "G_ADD GET -GIReplaceReg -GPR"),
        ("(defs root:$d), (match (", "extension wip_match_opcode G_ADD COPY -add"),
        ("(defs root:$d), (match (wip_match_opcode G_S", "G_SUB -extension"),
        ("(defs root:$d), (match (G_ADD $d, i3", "i32"),
        ("(defs root:$d), (match (G_ADD $d, $a, $b, (MI", "MIFlags"),
        ("(defs root:$d), (match (G_ADD $d, $a, $b, (MIFlags (not Fm", "FmNsz -i32"),
        ("(defs root:$d), (match (G_ADD $d, $a, $b)), (", "apply -match"),
        ("(defs root:$d), (match (G_ADD $d, $a, $b)), (apply (GIR", "GIReplaceReg"),
        ("(defs root:$d), (match (G_ADD $d, $left, $b)), (apply (COPY $d, $l", "$left"),
    ] {
        check_completions(&format!("def r : GICombineRule<{start}$0"), wanted);
    }
}

#[test]
fn completion_in_a_fragment() {
    check_completions("def f : GICombinePatFrag<(outs r$0", "root -GPR");
    check_completions("def f : GICombinePatFrag<(outs), (ins gi_i$0", "gi_imm");
    check_completions("def f : GICombinePatFrag<(outs), (ins), [($0", "pattern -match");
    check_completions("def f : GICombinePatFrag<(outs), (ins), [(pattern (G_Z$0", "G_ZEXT");
}

#[test]
fn completion_in_code() {
    let rule = "def r : GICombineRule<(defs root:$d), (match (G_FNEG $d, $value)), (apply";
    check_completions(&format!("{rule} [{{ f($v$0); }}])>;"), "${value} -$value");
    check_completions(&format!("{rule} [{{ f(${{v$0); }}])>;"), "value");
    check_completions(&format!("{rule} (G_CONSTANT $d, (GITypeOf<\"$v$0\"> 0)))>;"), "$value");
}

#[test]
fn signatures_start_with_the_results() {
    for (start, wanted) in [
        ("(match (G_ADD $d, ", "(G_ADD type0:$result, «type0:$left», type0:$right)"),
        ("(match (G_ADD $d, $a, (i32 ", "(G_ADD type0:$result, type0:$left, «type0:$right»)"),
        (
            "(match (G_BUILD_VECTOR $d, $a, $b, ",
            "(G_BUILD_VECTOR type0:$vector, type1:$lane, «variable_ops»)",
        ),
        ("(match (extension ", "(extension «root:$wide», $x)"),
        ("(match), (apply (GIReplaceReg $d, ", "(GIReplaceReg $old, «$new»)"),
    ] {
        let fixture = fixture(&format!("def r : GICombineRule<(defs root:$d), {start}$0"));
        let (path, offset) = fixture.cursor.clone().unwrap();
        let help = fixture.analysis().signature_help(&path, offset).unwrap().unwrap();
        let (mut label, active) = (help.label, &help.parameters[help.active.unwrap()]);
        label.replace_range(active.clone(), &format!("«{}»", &label[active.clone()]));
        assert_eq!(label, wanted);
    }
}

const RULES: &str = r#"
def first : GICombineRule<(defs root:$d, amount:$n), (match (G_ADD $d, i32:$x, 0):$mi, "return f(${x});"),
                          (apply [{ g(*${mi}, ${n}, ${x}); }])>;
def second : GICombineRule<(defs root:$d), (match (extension $d, $x)),
                           (apply (G_FNEG i32:$t, $x), (G_ADD $d, $t, (GITypeOf<"$x"> 1)))>;
def Early : GICombiner<"Impl", [GICombineGroup<[first]>]>;
"#;

/// With the cursor at the end of the first `before`.
fn rules_at(before: &str) -> Fixture {
    fixture(&RULES.replacen(before, &format!("{before}$0"), 1))
}

#[test]
fn hover() {
    for (before, wanted) in [
        ("root:$d", "`$d` is a result of the matched `G_ADD`, and the root."),
        ("f(${x", "`$x` is an input of the matched `G_ADD`. Its type is `i32`."),
        ("*${m", "`$mi` is the matched `G_ADD`.\n\nIn C++, `${mi}` has the type `MachineInstr *`."),
        (", ${n", "In C++, `${n}` has the type `unsigned`."),
        ("i32:$t", "`$t` is a new register, the result of `G_FNEG`."),
        ("def fir", "It runs in `Early`."),
        ("def sec", "No combiner of this root uses it."),
    ] {
        let fixture = rules_at(before);
        let (path, offset) = fixture.cursor.clone().unwrap();
        let found = fixture.analysis().hover(&path, offset).unwrap().unwrap();
        assert!(found.markdown.contains(wanted), "after {before}: {}", found.markdown);
        assert!(found.range.contains_inclusive(offset));
    }
}

#[test]
fn a_name_stays_in_its_rule_and_reaches_into_code() {
    for (before, count) in
        [("f(${x", 3), ("amount:$n", 2), ("(extension $d, $x", 3), ("Of<\"$x", 3)]
    {
        let fixture = rules_at(before);
        let (path, offset) = fixture.cursor.clone().unwrap();
        let references = fixture.analysis().references(&path, offset, &[]).unwrap();
        let replacements = fixture.analysis().rename(&path, offset, "other").unwrap().unwrap();
        assert_eq!(references.len(), count, "after {before}");
        assert!(
            replacements.iter().map(|it| &it.location).eq(references.iter().map(|it| &it.location))
        );
    }
}

/// The number of edits, or the refusal.
fn renamed(fixture: &Fixture) -> Result<usize, String> {
    let (path, offset) = fixture.cursor.clone().unwrap();
    let outcome = fixture.analysis().rename(&path, offset, "other").unwrap();
    outcome.map(|edits| edits.len()).map_err(|refusal| refusal.to_string())
}

#[test]
fn rename_does_not_break_a_rule_that_no_combiner_uses() {
    let refusal = renamed(&fixture(
        r#"def like_x : GITypeOf<"$x">;
def r : GICombineRule<(defs root:$d), (match (G_FNEG $d, $x$0)), (apply (G_CONSTANT $d, (like_x 0)))>;"#,
    ));
    assert!(refusal.unwrap_err().contains("`GITypeOf` needs a matched operand"));
}

#[test]
fn rename_edits_a_header_only_from_inside() {
    let text = r#"include "include/llvm/Combine.td"
def own : Negation<(apply (COPY $d, $x))>;
//- /include/llvm/Combine.td
class Negation<dag applied> : GICombineRule<(defs root:$d), (match (G_FNEG $d, $x)), applied>;
def theirs : GICombineRule<(defs root:$d), (match (G_FNEG $d, $y)), (apply "f(${y});")>;
"#;
    let at = |before: &str| renamed(&fixture(&text.replacen(before, &format!("{before}$0"), 1)));
    assert_eq!(at("$d, $y"), Ok(2));
    assert!(at("COPY $d, $x").unwrap_err().contains("LLVM's own `Combine.td`"));
}

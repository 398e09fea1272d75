mod flags;
mod lints;
mod messages;
mod structure;
mod types;

use expect_test::Expect;

use crate::fixture;

const BASE: &str = r#"//- /base.td
include "tiny.td"
def ADD : Inst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2)>;
def ADDI : Inst<(outs GPR:$rd), (ins GPR:$rs1, simm12:$imm)>;
def FADD : Inst<(outs FPR:$fd), (ins FPR:$fs1, FPR:$fs2)>;
def VADD : Inst<(outs VR:$vd), (ins VR:$vs1, VR:$vs2)>;
def ANY : Inst<(outs unknown:$result), (ins unknown:$value)>;
"#;

fn with_base(text: &str) -> String {
    format!("include \"base.td\"{text}{BASE}")
}

#[track_caller]
fn check(text: &str) {
    fixture::check(&with_base(text));
}

#[track_caller]
fn check_messages(text: &str, expect: Expect) {
    fixture::check_messages(&with_base(text), expect);
}

/// The types of patterns without errors.
#[track_caller]
fn check_types(text: &str, expect: Expect) {
    check(text);
    let mut dump = Vec::new();
    fixture::with_context(&with_base(text), |cx| super::super::dump(cx, &mut dump)).unwrap();
    let dump = String::from_utf8(dump).unwrap();
    let dump = regex::Regex::new(r"<<.*?>>| - Complexity = \d+").unwrap().replace_all(&dump, "");
    expect.assert_eq(&dump.replace("{ *:[", "").replace("] }", ""));
}

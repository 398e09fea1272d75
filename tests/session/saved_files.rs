//! Files as people save them, on the command line and in an editor.

use std::fs;

use serde_json::{Value, json};

use crate::PRELUDE;
use crate::client::Client;

const FILE: &str = "my files (2)/Bär.td";
const CLEAN: &str = r#"// café
#ifndef GUARD
#define GUARD
include "tiny.td"
/* größe */ def A : Inst<(outs GPR:$rd), (ins), "a\t$rd, $b">;
def B : Inst<(outs GPR:$rd), (ins), [{b
  $rd, $c}]>;
  def C : Missing; // ünï
#endif
"#;
/// Lines and columns count from 0.
const FOUND: [&str; 3] = ["4:57 unknown-operand", "6:7 unknown-operand", "7:10 unknown-class"];

/// Writes `bytes` to disk, and opens a root that includes that file.
fn session(bytes: &[u8]) -> Client {
    let root = format!("include \"{FILE}\"\n");
    let extra_dir = format!("--tablegen-extra-dir={PRELUDE}");
    let mut client = Client::spawn(&[("Root.td", &root), (FILE, "")], &[&extra_dir]);
    fs::write(client.path(FILE), bytes).unwrap();
    client.initialize(json!({}), Value::Null);
    client.open("Root.td");
    client
}

fn check(client: &Client, format: &str) -> String {
    let mut command = client.folder.binary();
    command.args(["check", "--format", format, "-I", PRELUDE, "Root.td"]);
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

fn check_json(client: &Client) -> Vec<Value> {
    serde_json::from_str(&check(client, "json")).unwrap()
}

#[track_caller]
fn expect_everywhere(bytes: &[u8], wanted: &[&str]) -> Client {
    let mut client = session(bytes);
    let describe = |found: &Value| {
        let [line, column] = ["line", "column"].map(|key| found[key].as_u64().unwrap() - 1);
        format!("{line}:{column} {}", found["code"].as_str().unwrap())
    };
    assert_eq!(check_json(&client).iter().map(describe).collect::<Vec<_>>(), wanted);
    client.expect_push(FILE, wanted);
    client
}

#[test]
fn line_endings() {
    let mixed = CLEAN.replacen('\n', "\r\n", 5);
    for text in
        [CLEAN, CLEAN.trim_end(), &CLEAN.replace('\n', "\r\n"), &CLEAN.replace('\n', "\r"), &mixed]
    {
        let mut client = expect_everywhere(text.as_bytes(), &FOUND);
        assert!(check(&client, "human").contains("Bär.td:8:11"), "{text:?}");
        client.open(FILE);
        client.edit(FILE, (7, 10), (7, 17), "Reg<\"c\">");
        assert_eq!(client.pushed(FILE), FOUND[..2], "{text:?}");
    }
}

#[test]
fn tab_is_one_column() {
    expect_everywhere(CLEAN.replace("  ", "\t\t").replace("*/ ", "*/\t").as_bytes(), &FOUND);
}

#[test]
fn latin_1_in_comments_keeps_the_columns() {
    let bytes: Vec<u8> = CLEAN.chars().map(|character| character as u8).collect();
    expect_everywhere(&bytes, &FOUND);
}

#[test]
fn astral_character_is_one_column_in_json_and_two_in_lsp() {
    let mut client = session(CLEAN.replace('ö', "𝄞").as_bytes());
    assert_eq!(check_json(&client)[0]["column"], 58);
    client.expect_push(FILE, &["4:58 unknown-operand", FOUND[1], FOUND[2]]);
}

#[test]
fn encoding_errors_name_the_cause() {
    let utf_16 = "\u{feff}def A;".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, found, cause) in [
        ("\u{feff}def A;".into(), "0:0 file-encoding", "byte-order mark"),
        (utf_16, "0:3 file-encoding", "UTF-16"),
        ("def\u{a0}A;".into(), "0:3 invalid-token", "no-break space"),
        ("def A;\n\u{c}\ndef B;".into(), "1:0 invalid-token", "form feed"),
        (b"def Caf\xe9;".to_vec(), "0:7 invalid-token", "not UTF-8"),
    ] {
        let client = expect_everywhere(&bytes, &[found]);
        assert!(check(&client, "human").contains(cause), "{cause}");
    }
}

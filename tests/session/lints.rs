//! Lints follow the errors.

use serde_json::json;

use crate::client::Client;
use crate::{NONE, pulling};

const LINTED: &[(&str, &str)] = &[("A.td", "def A;\n// tablegen-analyzer: allow(x)\ndef B;\n")];
const LINT: &str = "1:28 invalid-control-comment";
const ERROR: &str = "0:8 unknown-class";

#[test]
fn errors_come_first_and_earlier_lints_stay() {
    let mut client = Client::opening("A.td", LINTED, json!({}));
    client.expect_push("A.td", &[LINT]);
    client.edit("A.td", (0, 5), (0, 5), " : Absent");
    client.expect_push("A.td", &[ERROR, LINT]);
    client.edit("A.td", (0, 5), (0, 14), "");
    client.expect_push("A.td", &[LINT]);
    assert_eq!(client.history("A.td"), [&[][..], &[LINT], &[ERROR, LINT], &[LINT]]);
}

#[test]
fn a_pull_has_both_and_shows_nothing_twice() {
    let mut client = Client::opening("A.td", LINTED, pulling());
    assert_eq!(client.pull("A.td"), [LINT]);
    client.edit("A.td", (0, 5), (0, 5), " : Absent");
    client.expect_push("A.td", &[ERROR]);
    assert_eq!(client.pull("A.td"), [ERROR, LINT]);
    client.expect_push("A.td", &NONE);
}

#[test]
fn lints_can_wait_for_a_save() {
    let files = [LINTED[0], ("tablegen-analyzer.toml", "backendChecks = 'onSave'")];
    let mut client = Client::opening("A.td", &files, json!({}));
    client.expect_push("A.td", &[LINT]);
    client.edit("A.td", (1, 0), (1, 0), "// tablegen-analyzer: allow(y)\n");
    let moved = "2:28 invalid-control-comment";
    assert_eq!(client.pull("A.td"), [moved]);
    client.notify("textDocument/didSave", client.document("A.td"));
    client.expect_push("A.td", &[LINT, moved]);
}

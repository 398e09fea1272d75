//! Unused names, which editors dim.

use serde_json::{Value, json};

use crate::client::Client;

const PROJECT: &[(&str, &str)] = &[
    ("Formats.td", "class Used;\nclass Spare;\nclass Lossy<int n>;\n"),
    ("One.td", "include \"Formats.td\"\ndef A : Lossy<1>;\n"),
    ("Two.td", "include \"Formats.td\"\ndef B : Used;\n"),
];
const LINT: &str = "2:16 unused-template-argument";

/// The severity and the tags of each diagnostic that is shown.
fn looks(client: &Client) -> Value {
    let shown = client.last_push("Formats.td").unwrap()["diagnostics"].as_array().unwrap();
    shown.iter().map(|it| json!([it["severity"], it["tags"]])).collect()
}

#[test]
fn dead_code_is_dimmed_until_a_root_uses_it() {
    let dimming =
        json!({"textDocument": {"publishDiagnostics": {"tagSupport": {"valueSet": [1]}}}});
    let mut client = Client::opening("Formats.td", PROJECT, dimming);
    client.expect_push("Formats.td", &[LINT, "1:6 unused-class"]);
    assert_eq!(looks(&client), json!([[2, [1]], [4, [1]]]));

    client.edit("Formats.td", (1, 0), (1, 0), " ");
    assert_eq!(client.pushed("Formats.td"), [LINT, "1:7 unused-class"]);

    client.open("Two.td");
    client.edit("Two.td", (1, 8), (1, 12), "Spare");
    client.expect_push("Formats.td", &[LINT, "0:6 unused-class"]);
}

#[test]
fn a_level_makes_it_a_warning_for_any_client() {
    let mut client = Client::start(PROJECT, json!({}));
    client.configure(json!({"diagnostics": {"unused-class": "warning"}}));
    client.open("Formats.td");
    client.expect_push("Formats.td", &[LINT, "1:6 unused-class"]);
    assert_eq!(looks(&client), json!([[2, [1]], [2, [1]]]));
}

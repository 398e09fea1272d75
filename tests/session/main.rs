//! Sessions with the language server over standard input and output.

mod capabilities;
mod client;
mod completion;
mod cpp;
mod dead_code;
mod diff;
mod disk;
mod explain;
mod fixes;
#[path = "../folder.rs"]
mod folder;
mod formatting;
mod lints;
mod navigation;
mod other_roots;
mod protocol;
mod provisional;
#[path = "../repository.rs"]
mod repository;
mod responsiveness;
mod roots;
mod saved_files;
mod settings;

use serde_json::{Value, json};

use crate::client::Client;

const NONE: [&str; 0] = [];
const PRELUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/demo/prelude");

const PROJECT: &[(&str, &str)] = &[
    ("Root.td", "include \"Formats.td\"\ninclude \"Instrs.td\"\n"),
    ("Formats.td", "class Format<int size> { int Size = size; }\n"),
    ("Instrs.td", "def ADD : Format<4>;\n"),
];

/// A line that takes minutes to evaluate.
const SLOW_LINE: &str = "foreach i = 1...999 in foreach j = 1...999 in \
    def E#i#_#j { int N = !foldl(0, !range(200), sum, k, !add(sum, !mul(i, j, k))); }\n";

fn watching() -> Value {
    json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}})
}

fn pulling() -> Value {
    json!({"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": true}}})
}

#[test]
fn error_in_included_file_appears_and_clears() {
    let mut client = Client::opening("Instrs.td", PROJECT, json!({}));
    assert_eq!(client.pushed("Instrs.td"), NONE);
    client.edit("Instrs.td", (0, 16), (0, 16), "t");
    assert_eq!(client.pushed("Instrs.td"), ["0:10 unknown-class"]);
    client.edit("Instrs.td", (0, 16), (0, 17), "");
    assert_eq!(client.pushed("Instrs.td"), NONE);
}

#[test]
fn unopened_files_of_the_root_are_pushed_and_cleared() {
    let mut client = Client::opening("Formats.td", PROJECT, json!({}));
    client.edit("Formats.td", (0, 6), (0, 12), "Shape");
    client.expect_push("Instrs.td", &["0:10 unknown-class"]);
    client.edit("Formats.td", (0, 6), (0, 11), "Format");
    client.expect_push("Instrs.td", &[]);

    client.edit("Formats.td", (0, 6), (0, 12), "Shape");
    client.expect_push("Instrs.td", &["0:10 unknown-class"]);
    client.notify("textDocument/didClose", client.document("Formats.td"));
    client.expect_push("Instrs.td", &[]);
}

#[test]
fn pushes_end_at_the_first_pull() {
    let mut client = Client::opening("Formats.td", PROJECT, pulling());
    client.edit("Formats.td", (0, 6), (0, 12), "Shape");
    client.expect_push("Instrs.td", &["0:10 unknown-class"]);
    client.open("Instrs.td");
    // A hidden document is never pulled.
    assert_eq!(client.pushed("Instrs.td"), ["0:10 unknown-class"]);
    assert_eq!(client.pull("Instrs.td"), ["0:10 unknown-class"]);
    client.expect_push("Instrs.td", &[]);

    let pushes = client.history("Instrs.td").len();
    client.edit("Formats.td", (0, 6), (0, 11), "Format");
    client.expect_call("workspace/diagnostic/refresh");
    assert_eq!(client.pull("Instrs.td"), NONE);
    assert_eq!(client.history("Instrs.td").len(), pushes);
}

#[test]
fn edit_of_another_file_triggers_pull_refresh() {
    let mut client = Client::opening("Instrs.td", PROJECT, pulling());
    client.open("Formats.td");
    assert_eq!(client.pull("Instrs.td"), NONE);
    client.edit("Formats.td", (0, 6), (0, 12), "Shape");
    client.expect_call("workspace/diagnostic/refresh");
    assert_eq!(client.pull("Instrs.td"), ["0:10 unknown-class"]);
}

#[test]
fn hover_and_definition_see_the_whole_root() {
    let mut client = Client::opening("Instrs.td", PROJECT, json!({}));
    let hover = client.ask("hover", "Instrs.td", (0, 5));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("Size = 4"), "{hover}");
    let definition = client.ask("definition", "Instrs.td", (0, 12));
    assert_eq!(definition[0]["uri"], client.uri("Formats.td"));
    assert_eq!(definition[0]["range"]["start"], json!({"line": 0, "character": 6}));
    assert_eq!(client.ask("hover", "Absent.td", (9, 9)), Value::Null);
}

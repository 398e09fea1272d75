//! Sessions with the language server over standard input and output.

mod client;
mod explain;
mod fixes;
mod navigation;
mod saved_files;

use serde_json::{Value, json};

use crate::client::Client;

const NONE: [&str; 0] = [];
const PRELUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/demo/prelude");

const PROJECT: &[(&str, &str)] = &[
    ("Root.td", "include \"Formats.td\"\ninclude \"Instrs.td\"\n"),
    ("Formats.td", "class Format<int size> { int Size = size; }\n"),
    ("Instrs.td", "def ADD : Format<4>;\n"),
];

fn pulling() -> Value {
    json!({"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": true}}})
}

#[test]
fn a_slip_in_an_included_file_comes_and_goes() {
    let mut client = Client::start(PROJECT, json!({}));
    client.open("Instrs.td");
    assert_eq!(client.pushed("Instrs.td"), NONE);
    client.edit("Instrs.td", (0, 16), (0, 16), "t");
    assert_eq!(client.pushed("Instrs.td"), ["0:10 unknown-class"]);
    client.edit("Instrs.td", (0, 16), (0, 17), "");
    assert_eq!(client.pushed("Instrs.td"), NONE);
}

#[test]
fn unopened_files_of_the_root_are_pushed_and_cleared() {
    let mut client = Client::start(PROJECT, json!({}));
    client.open("Formats.td");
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
fn a_client_that_pulls_is_shown_nothing_twice() {
    let mut client = Client::start(PROJECT, pulling());
    client.open("Formats.td");
    client.edit("Formats.td", (0, 6), (0, 12), "Shape");
    client.expect_push("Instrs.td", &["0:10 unknown-class"]);
    client.open("Instrs.td");
    client.expect_push("Instrs.td", &[]);
    assert_eq!(client.pull("Instrs.td"), ["0:10 unknown-class"]);
    assert_eq!(client.last_push("Formats.td"), None);
}

#[test]
fn a_client_is_asked_to_pull_when_another_file_changes_the_answer() {
    let mut client = Client::start(PROJECT, pulling());
    client.open("Instrs.td");
    client.open("Formats.td");
    assert_eq!(client.pull("Instrs.td"), NONE);
    client.edit("Formats.td", (0, 6), (0, 12), "Shape");
    client.expect_call("workspace/diagnostic/refresh");
    assert_eq!(client.pull("Instrs.td"), ["0:10 unknown-class"]);
}

#[test]
fn columns_are_utf16_unless_the_client_offers_utf8() {
    for (encodings, column) in [(json!(["utf-16"]), 18), (json!(["utf-16", "utf-8"]), 21)] {
        let mut client =
            Client::start(PROJECT, json!({"general": {"positionEncodings": encodings}}));
        client.open_with("Instrs.td", "\r\n/* é𝄞 */ def A : Format<4>;\r\n");
        client.edit("Instrs.td", (1, column), (1, column + 1), "N");
        assert_eq!(client.pushed("Instrs.td"), [format!("1:{column} unknown-class")]);
    }
}

#[test]
fn edits_keep_their_order_among_requests_that_are_cancelled() {
    let mut client = Client::start(PROJECT, pulling());
    client.open_with("Instrs.td", "\nforeach i = 1...5000 in def A#i : Format<i>;\n");
    let mut requests = Vec::new();
    for (column, key) in (0..).zip("def SUB : Formal<2>;".chars()) {
        client.edit("Instrs.td", (0, column), (0, column), &key.to_string());
        requests.push(client.begin("textDocument/diagnostic", client.document("Instrs.td")));
        if column % 2 == 0 {
            client.notify("$/cancelRequest", json!({"id": requests.last()}));
        }
    }
    assert_eq!(client.pull("Instrs.td"), ["0:10 unknown-class"]);
    for id in requests {
        let response = client.response(id);
        assert!(response["result"]["items"].is_array() || response["error"]["code"] == -32800);
    }
}

#[test]
fn backend_checks_can_wait_for_a_save() {
    let mut client = Client::spawn(&[("Toy.td", "include \"tiny.td\"\n")], &[]);
    client.initialize(json!({}), json!({"backendChecks": "onSave", "includeDirs": [PRELUDE]}));
    client.open("Toy.td");
    assert_eq!(client.pushed("Toy.td"), NONE);
    let tied = "def MAC : Inst<(outs), (ins GPR:$a, GPR:$b)> {\nlet Constraints = \"$a = $b\"; }\n";
    client.edit("Toy.td", (1, 0), (1, 0), tied);
    assert_eq!(client.pushed("Toy.td"), NONE);
    client.notify("textDocument/didSave", client.document("Toy.td"));
    client.expect_push("Toy.td", &["2:19 tied-inputs"]);

    client.edit("Toy.td", (1, 0), (1, 0), "def X : Absent;\n");
    assert_eq!(client.pushed("Toy.td"), ["1:8 unknown-class", "3:19 tied-inputs"]);
    client.edit("Toy.td", (3, 19), (3, 26), "");
    assert_eq!(client.pushed("Toy.td"), ["1:8 unknown-class"]);
}

#[test]
fn files_on_disk_are_watched() {
    let watching =
        json!({"didChangeWatchedFiles": {"dynamicRegistration": true}, "configuration": true});
    let mut client = Client::start(PROJECT, json!({"workspace": watching}));
    assert!(client.expect_call("client/registerCapability").to_string().contains("**/*.td"));
    client.open("Instrs.td");
    assert_eq!(client.pushed("Instrs.td"), NONE);
    std::fs::remove_file(client.path("Formats.td")).unwrap();
    let changes = json!({"changes": [{"uri": client.uri("Formats.td"), "type": 3}]});
    client.notify("workspace/didChangeWatchedFiles", changes);
    client.expect_push("Root.td", &["0:8 missing-include"]);
}

#[test]
fn without_a_watcher_a_save_reads_the_disk() {
    let mut client = Client::start(PROJECT, json!({}));
    client.open("Instrs.td");
    assert_eq!(client.pushed("Instrs.td"), NONE);
    client.write("Formats.td", "");
    client.notify("textDocument/didSave", client.document("Instrs.td"));
    client.expect_push("Instrs.td", &["0:10 unknown-class"]);
}

#[test]
fn settings_apply_without_a_restart() {
    let files = [("A.td", "include \"Far.td\"\n"), ("far/away/Far.td", "")];
    let mut client = Client::start(&files, json!({}));
    client.open("A.td");
    assert_eq!(client.pushed("A.td"), ["0:8 missing-include"]);
    let settings = |dirs| json!({"settings": {"tablegen-analyzer": {"includeDirs": dirs}}});
    client.notify("workspace/didChangeConfiguration", settings(json!(["far/away"])));
    client.expect_push("A.td", &[]);
    client.notify("workspace/didChangeConfiguration", settings(json!(7)));
    assert!(client.expect_call("window/showMessage").to_string().contains("`7`"));
}

#[test]
fn the_flags_of_llvms_server_are_understood() {
    let files = [
        ("A.td", "include \"B.td\"\ninclude \"C.td\"\n"),
        ("b/B.td", ""),
        ("c/C.td", ""),
        ("db.yml", "--- !FileInfo:\n  filepath: \"A.td\"\n  includes: \"b\"\n"),
    ];
    let flags = [
        "--tablegen-compilation-database=absent.yml",
        "--tablegen-compilation-database=db.yml",
        "--tablegen-extra-dir=c",
    ];
    let mut client = Client::spawn(&files, &flags);
    client.initialize(json!({}), Value::Null);
    client.open("A.td");
    assert_eq!(client.pushed("A.td"), NONE);
}

#[test]
fn uris_come_back_as_the_client_spells_them() {
    let mut client = Client::start(PROJECT, json!({}));
    for uri in [client.uri("Instrs.td").replace("Instrs", "%49nstrs"), "untitled:One".to_owned()] {
        client.open_with(&uri, "}");
        assert_eq!(client.pushed(&uri), ["0:0 syntax-error"]);
    }
}

#[test]
fn hover_and_definition_see_the_whole_root() {
    let mut client = Client::start(PROJECT, json!({}));
    client.open("Instrs.td");
    let hover = client.ask("hover", "Instrs.td", (0, 5));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("Size = 4"), "{hover}");
    let definition = client.ask("definition", "Instrs.td", (0, 12));
    assert_eq!(definition[0]["uri"], client.uri("Formats.td"));
    assert_eq!(definition[0]["range"]["start"], json!({"line": 0, "character": 6}));
    assert_eq!(client.ask("hover", "Absent.td", (9, 9)), Value::Null);
}

#[test]
fn exit_ends_the_server_and_tells_whether_it_was_shut_down() {
    let mut client = Client::start(&[], json!({}));
    client.request("shutdown", Value::Null);
    assert_eq!(client.exit_code(), Some(0));
    assert_eq!(Client::start(&[], json!({})).exit_code(), Some(1));
}

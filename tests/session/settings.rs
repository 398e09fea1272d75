//! Settings from the client, from flags and from the project's file.

use serde_json::{Value, json};

use crate::client::Client;
use crate::{NONE, PRELUDE, pulling, watching};

const FAR: &[(&str, &str)] = &[("A.td", "include \"Far.td\"\n"), ("far/away/Far.td", "")];
const TOML: &str = "tablegen-analyzer.toml";
const TIED: &str =
    "def MAC : Inst<(outs), (ins GPR:$a, GPR:$b)> {\nlet Constraints = \"$a = $b\"; }\n";

#[test]
fn the_clients_settings_come_and_go_without_a_restart() {
    let mut client = Client::start(FAR, json!({}));
    client.open("A.td");
    assert_eq!(client.pushed("A.td"), ["0:8 missing-include"]);
    for nothing in [json!({}), json!([]), Value::Null] {
        client.configure(json!({"includeDirs": ["far/away"]}));
        client.expect_push("A.td", &[]);
        client.configure(nothing);
        client.expect_push("A.td", &["0:8 missing-include"]);
    }
}

#[test]
fn initialization_options_hold_where_the_client_has_no_settings() {
    let mut client = Client::spawn(FAR, &[]);
    let asked = json!({"workspace": {"configuration": true}});
    client.initialize(asked, json!({"includeDirs": ["far/away"]}));
    client.expect_call("workspace/configuration");
    client.configure(json!({"defines": ["M"]}));
    client.open("A.td");
    assert_eq!(client.pushed("A.td"), NONE);
}

#[test]
fn a_wrong_setting_of_the_client_is_named_and_the_rest_applies() {
    let mut client = Client::start(FAR, json!({}));
    client.configure(json!({
        "includeDirs": ["far/away", 7], "define": [], "roots": ["A.td", "Absent.td"],
        "inlayHints": {"type": true}, "semanticTokens": "no",
    }));
    client.open("A.td");
    assert_eq!(client.pushed("A.td"), NONE);
    let warnings = client.log.iter().filter(|message| message["method"] == "window/showMessage");
    let warnings: Vec<_> = warnings.map(|it| it["params"]["message"].as_str().unwrap()).collect();
    expect_test::expect![[r#"
        A setting of tablegen-analyzer is ignored: there is no setting `define`; did you mean `defines`?
        A setting of tablegen-analyzer is ignored: `includeDirs` holds `7`; expected a path in quotes
        A setting of tablegen-analyzer is ignored: `semanticTokens`: invalid type: string "no", expected a boolean
        A setting of tablegen-analyzer is ignored: `inlayHints`: unknown field `type`, expected `argumentNames` or `types`
        A setting of tablegen-analyzer is ignored: `roots` holds `"Absent.td"`; expected a file that exists"#]].assert_eq(&warnings.join("\n"));
}

#[test]
fn the_projects_file_comes_and_goes_without_a_restart() {
    let mut client = Client::start(FAR, watching());
    client.open("A.td");
    assert_eq!(client.pushed("A.td"), ["0:8 missing-include"]);
    client.write(TOML, "includeDirs = ['far/away']\ndefines = 1\n");
    client.tell_of_changes(&[TOML]);
    client.expect_push("A.td", &[]);
    client.expect_push(TOML, &["1:10 invalid-setting"]);
    std::fs::remove_file(client.path(TOML)).unwrap();
    client.tell_of_changes(&[TOML]);
    client.expect_push("A.td", &["0:8 missing-include"]);
    client.expect_push(TOML, &[]);
}

#[test]
fn a_code_has_the_level_that_is_set() {
    let mut client = Client::start(&[("A.td", "}")], pulling());
    client.open("A.td");
    for (level, severity) in [("warning", json!(2)), ("note", json!(3)), ("off", Value::Null)] {
        client.configure(json!({"diagnostics": {"syntax-error": level}}));
        let report = client.request("textDocument/diagnostic", client.document("A.td"));
        assert_eq!(report["items"][0]["severity"], severity);
    }
}

#[test]
fn backend_checks_can_wait_for_a_save() {
    let mut client = Client::spawn(&[("Toy.td", "include \"tiny.td\"\n")], &[]);
    client.initialize(json!({}), json!({"backendChecks": "onSave", "includeDirs": [PRELUDE]}));
    client.open("Toy.td");
    assert_eq!(client.pushed("Toy.td"), NONE);
    client.edit("Toy.td", (1, 0), (1, 0), TIED);
    assert_eq!(client.pushed("Toy.td"), NONE);
    client.notify("textDocument/didSave", client.document("Toy.td"));
    client.expect_push("Toy.td", &["2:19 tied-inputs"]);

    client.edit("Toy.td", (1, 0), (1, 0), "def X : Absent;\n");
    assert_eq!(client.pushed("Toy.td"), ["1:8 unknown-class", "3:19 tied-inputs"]);
    client.edit("Toy.td", (3, 19), (3, 26), "");
    assert_eq!(client.pushed("Toy.td"), ["1:8 unknown-class"]);
}

#[test]
fn what_a_save_found_follows_an_edit_that_sends_the_whole_text() {
    let text = format!("include \"tiny.td\"\n{TIED}");
    let mut client = Client::spawn(&[("Toy.td", &text), (TOML, "backendChecks = 'onSave'")], &[]);
    client.initialize(json!({}), json!({"includeDirs": [PRELUDE]}));
    client.open("Toy.td");
    assert_eq!(client.pushed("Toy.td"), ["2:19 tied-inputs"]);
    let document = json!({"uri": client.uri("Toy.td"), "version": 2});
    let changes = json!([{"text": format!("// é\n{text}")}]);
    client.notify(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": changes}),
    );
    client.expect_push("Toy.td", &["3:19 tied-inputs"]);
}

#[test]
fn a_client_that_pulls_and_cannot_be_refreshed_is_pushed_what_a_save_finds() {
    let mut client = Client::spawn(&[("Toy.td", "include \"tiny.td\"\n")], &[]);
    let options = json!({"backendChecks": "onSave", "includeDirs": [PRELUDE]});
    client.initialize(json!({"textDocument": {"diagnostic": {}}}), options);
    client.open("Toy.td");
    assert_eq!(client.pull("Toy.td"), NONE);
    client.edit("Toy.td", (1, 0), (1, 0), TIED);
    assert_eq!(client.pull("Toy.td"), NONE);
    client.notify("textDocument/didSave", client.document("Toy.td"));
    client.expect_push("Toy.td", &["2:19 tied-inputs"]);
    assert_eq!(client.pull("Toy.td"), ["2:19 tied-inputs"]);
    assert_eq!(client.history("Toy.td").pop().unwrap(), NONE);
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
fn a_database_is_read_when_cmake_writes_and_rewrites_it() {
    let database = "build/tablegen_compile_commands.yml";
    for capabilities in [watching(), json!({})] {
        let mut client = Client::start(FAR, capabilities.clone());
        client.open("A.td");
        assert_eq!(client.pushed("A.td"), ["0:8 missing-include"]);
        for (folder, wanted) in [("far/away", &[][..]), ("far", &["0:8 missing-include"])] {
            let entry = format!("--- !FileInfo:\n  filepath: ../A.td\n  includes: ../{folder}\n");
            client.write(database, &entry);
            if capabilities == watching() {
                client.tell_of_changes(&[database]);
            }
            client.expect_push("A.td", wanted);
        }
    }
}

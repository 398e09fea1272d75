//! Settings from the client, from flags and from the project's file.

use serde_json::{Value, json};

use crate::client::Client;
use crate::{NONE, PRELUDE, pulling, watching};

const FAR_INCLUDE: &[(&str, &str)] = &[("A.td", "include \"Far.td\"\n"), ("far/away/Far.td", "")];
const TOML: &str = "tablegen-analyzer.toml";
const TIED: &str =
    "def MAC : Inst<(outs), (ins GPR:$a, GPR:$b)> {\nlet Constraints = \"$a = $b\"; }\n";

#[test]
fn client_settings_apply_without_restart() {
    let mut client = Client::opening("A.td", FAR_INCLUDE, json!({}));
    assert_eq!(client.pushed("A.td"), ["0:8 missing-include"]);
    for nothing in [json!({}), json!([]), Value::Null] {
        client.configure(json!({"includeDirs": ["far/away"]}));
        client.expect_push("A.td", &[]);
        client.configure(nothing);
        client.expect_push("A.td", &["0:8 missing-include"]);
    }
}

#[test]
fn initialization_options_are_the_fallback() {
    let mut client = Client::spawn(FAR_INCLUDE, &[]);
    let asked = json!({"workspace": {"configuration": true}});
    client.initialize(asked, json!({"includeDirs": ["far/away"]}));
    client.expect_call("workspace/configuration");
    client.configure(json!({"defines": ["M"]}));
    client.open("A.td");
    assert_eq!(client.pushed("A.td"), NONE);
}

#[test]
fn invalid_client_settings_are_reported_and_ignored() {
    let mut client = Client::start(FAR_INCLUDE, json!({}));
    client.configure(json!({
        "includeDirs": ["far/away", 7], "define": [], "roots": ["A.td", "Absent.td"],
        "inlayHints": {"type": true}, "semanticTokens": "no",
    }));
    client.open("A.td");
    assert_eq!(client.pushed("A.td"), NONE);
    let warnings = client.log.iter().filter(|message| message["method"] == "window/showMessage");
    let warnings: Vec<_> = warnings.map(|it| it["params"]["message"].as_str().unwrap()).collect();
    expect_test::expect![[r#"
        There is no setting `define`; did you mean `defines`? (tablegen-analyzer ignores it)
        `includeDirs` holds `7`; expected a path in quotes (tablegen-analyzer ignores it)
        There is no inlay hint `type`; did you mean `types`? (tablegen-analyzer ignores it)
        `semanticTokens` is `"no"`; expected `true` or `false` (tablegen-analyzer ignores it)
        `roots` holds `"Absent.td"`; expected a file that exists (tablegen-analyzer ignores it)"#]]
    .assert_eq(&warnings.join("\n"));
}

#[test]
fn setting_becomes_no_link_in_a_warning() {
    let mut client = Client::start(FAR_INCLUDE, json!({}));
    client.configure(json!({"[run](command:x)": 1}));
    let warning = client.expect_call("window/showMessage")["message"].take();
    assert!(warning.as_str().unwrap().contains("`[run] (command:x)`"), "{warning}");
}

#[test]
fn project_file_applies_without_restart() {
    let mut client = Client::opening("A.td", FAR_INCLUDE, watching());
    assert_eq!(client.pushed("A.td"), ["0:8 missing-include"]);
    client.folder.write(TOML, "includeDirs = ['far/away']\ndefines = 1\n");
    client.notify_changed(&[TOML]);
    client.expect_push("A.td", &[]);
    client.expect_push(TOML, &["1:10 invalid-setting"]);
    std::fs::remove_file(client.path(TOML)).unwrap();
    client.notify_changed(&[TOML]);
    client.expect_push("A.td", &["0:8 missing-include"]);
    client.expect_push(TOML, &[]);
}

#[test]
fn project_file_is_checked_with_no_document_open() {
    let mut client = Client::start(&[(TOML, "root = []\n")], watching());
    client.expect_push(TOML, &["0:0 unknown-setting"]);
    let nested = &format!("lib/{TOML}");
    client.folder.write(TOML, "roots = []\n");
    client.folder.write(nested, "defines = 1\n");
    client.notify_changed(&[TOML, nested]);
    client.expect_push(TOML, &[]);
    client.expect_push(nested, &["0:10 invalid-setting"]);
}

#[test]
fn severity_overrides() {
    let mut client = Client::opening("A.td", &[("A.td", "}")], pulling());
    for (level, severity) in [("warning", json!(2)), ("note", json!(3)), ("off", Value::Null)] {
        client.configure(json!({"diagnostics": {"syntax-error": level}}));
        let report = client.request("textDocument/diagnostic", client.document("A.td"));
        assert_eq!(report["items"][0]["severity"], severity);
    }
}

#[test]
fn backend_checks_can_wait_for_a_save() {
    let mut client = Client::on_target("", json!({}), json!({"backendChecks": "onSave"}));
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
fn retained_diagnostics_shift_with_full_text_edits() {
    let text = format!("include \"tiny.td\"\n{TIED}");
    let mut client = Client::spawn(&[("Toy.td", &text), (TOML, "backendChecks = 'onSave'")], &[]);
    client.initialize(json!({}), json!({"includeDirs": [PRELUDE]}));
    client.open("Toy.td");
    assert_eq!(client.pushed("Toy.td"), ["2:19 tied-inputs"]);
    let document = json!({"uri": client.uri("Toy.td"), "version": 2});
    let changes = json!([{"text": format!("// é\n{text}")}]);
    let params = json!({"textDocument": document, "contentChanges": changes});
    client.notify("textDocument/didChange", params);
    client.expect_push("Toy.td", &["3:19 tied-inputs"]);
}

#[test]
fn tblgen_lsp_server_flags() {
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
fn compilation_database_is_reloaded() {
    let database = "build/tablegen_compile_commands.yml";
    for capabilities in [watching(), json!({})] {
        let mut client = Client::opening("A.td", FAR_INCLUDE, capabilities.clone());
        assert_eq!(client.pushed("A.td"), ["0:8 missing-include"]);
        for (folder, wanted) in [("far/away", &[][..]), ("far", &["0:8 missing-include"])] {
            let entry = format!("--- !FileInfo:\n  filepath: ../A.td\n  includes: ../{folder}\n");
            client.folder.write(database, &entry);
            if capabilities == watching() {
                client.notify_changed(&[database]);
            }
            client.expect_push("A.td", wanted);
        }
    }
}

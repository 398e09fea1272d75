//! Which root a document has, in one workspace folder and in several.

use serde_json::{Value, json};

use crate::client::Client;
use crate::{NONE, PROJECT};

fn folders(client: &Client, names: &[&str]) -> Value {
    names.iter().map(|name| json!({"uri": client.uri(name), "name": name})).collect()
}

#[test]
fn select_and_reset_root() {
    let mut client = Client::start(PROJECT, json!({}));
    client.folder.write("Wide.td", &format!("// {}\ninclude \"Instrs.td\"\n", "wide ".repeat(50)));
    client.open("Instrs.td");
    assert_eq!(client.pushed("Instrs.td"), NONE);
    let (document, [root, wide]) =
        (client.document("Instrs.td"), ["Root.td", "Wide.td"].map(|it| client.uri(it)));
    let answer = |chosen: &str| json!({"root": chosen, "candidates": [root, wide]});
    let selection = |root: Value| json!({"textDocument": document["textDocument"], "root": root});
    assert_eq!(client.request("tablegen/root", document.clone()), answer(&root));

    client.request("tablegen/selectRoot", selection(json!(wide)));
    assert_eq!(client.request("tablegen/root", document.clone()), answer(&wide));
    client.expect_push("Instrs.td", &["0:10 unknown-class"]);

    let unrelated = selection(json!(client.uri("Formats.td")));
    assert_eq!(client.error_code("tablegen/selectRoot", unrelated), -32602);
    client.request("tablegen/selectRoot", selection(Value::Null));
    client.expect_push("Instrs.td", &[]);
}

#[test]
fn orphan_fragment_has_no_root() {
    let mut client = Client::start(&PROJECT[2..], json!({}));
    assert_eq!(client.request("tablegen/root", client.document("Instrs.td"))["root"], Value::Null);
}

#[test]
fn each_workspace_folder_has_its_own_settings() {
    let text = "include \"Base.td\"\n#ifdef M\n}\n#endif\ndef A : Base;\nclass Own;\n";
    let files = [
        ("one/A.td", text),
        ("one/headers/Base.td", "class Base;"),
        ("two/A.td", text),
        ("two/headers/Base.td", ""),
        ("one/tablegen-analyzer.toml", "defines = ['M']"),
    ];
    let mut client = Client::spawn(&files, &[]);
    let params = json!({
        "workspaceFolders": folders(&client, &["one", "two"]), "capabilities": {},
        "initializationOptions": {"includeDirs": ["headers"]},
    });
    client.request("initialize", params);
    client.open("one/A.td");
    client.open("two/A.td");
    client.expect_push("one/A.td", &["2:0 syntax-error"]);
    client.expect_push("two/A.td", &["4:8 unknown-class"]);
}

#[test]
fn added_workspace_folder_provides_headers() {
    let files = [
        ("toy/Toy.td", "include \"base/Target/Target.td\"\ndef Toy : Target;\n"),
        ("far/checkout/base/include/base/Target/Target.td", "class Target;"),
    ];
    let mut client = Client::spawn(&files, &[]);
    client.request("initialize", json!({"rootUri": client.uri("toy"), "capabilities": {}}));
    client.open("toy/Toy.td");
    assert_eq!(client.pushed("toy/Toy.td"), ["0:8 no-root"]);
    let (method, checkout) =
        ("workspace/didChangeWorkspaceFolders", folders(&client, &["far/checkout"]));
    client.notify(method, json!({"event": {"added": checkout, "removed": []}}));
    client.expect_push("toy/Toy.td", &[]);
    client.notify(method, json!({"event": {"added": [], "removed": checkout}}));
    client.expect_push("toy/Toy.td", &["0:8 no-root"]);
}

#[test]
fn log_starts_with_the_version_the_binary_and_each_root() {
    let mut client = Client::opening("Instrs.td", PROJECT, json!({}));
    client.open("Formats.td");
    client.pushed("Formats.td");
    let log = client.log.iter().filter(|message| message["method"] == "window/logMessage");
    let log = Vec::from_iter(log.map(|it| it["params"]["message"].as_str().unwrap()));
    let [start, root] = log[..] else { panic!("{log:?}") };
    let binary = std::fs::canonicalize(env!("CARGO_BIN_EXE_tablegen-analyzer")).unwrap();
    let opening =
        format!("tablegen-analyzer {} at {}", env!("CARGO_PKG_VERSION"), binary.display());
    assert!(start.starts_with(&opening), "{start}");
    assert!(root.starts_with("root Root.td\n  source    inferred\n"), "{root}");
}

//! What a client gets if it declares little or nothing.

use serde_json::{Value, json};

use crate::PROJECT;
use crate::client::Client;

fn offered(capabilities: Value) -> Value {
    Client::start(PROJECT, capabilities).response(1)["result"]["capabilities"].take()
}

#[test]
fn pulls_need_refresh() {
    let provider = |capabilities| offered(capabilities)["diagnosticProvider"].take();
    assert!(provider(crate::pulling()).is_object());
    assert!(provider(json!({"textDocument": {"diagnostic": {}}})).is_null());
}

#[test]
fn plain_hovers_flat_symbols_and_spelt_labels() {
    let mut client = Client::opening("Formats.td", PROJECT, json!({}));
    let hover = client.ask("hover", "Formats.td", (0, 8))["contents"].take();
    assert_eq!(hover["kind"], "plaintext");
    assert!(hover["value"].as_str().unwrap().starts_with("class Format<int size>"), "{hover}");

    let symbols = client.ask_with("documentSymbol", "Formats.td", json!({}));
    let field = symbols.as_array().unwrap().last().unwrap();
    assert_eq!((&field["name"], &field["containerName"]), (&json!("Size"), &json!("Format")));
    assert_eq!(field["location"]["uri"], client.uri("Formats.td"));

    let help = client.ask("signatureHelp", "Instrs.td", (0, 17));
    assert_eq!(help["signatures"][0]["parameters"][0]["label"], "int size");
}

#[test]
fn server_runs_a_lens_unless_the_client_does() {
    let commands =
        |capabilities| offered(capabilities)["executeCommandProvider"]["commands"].take();
    assert_eq!(commands(json!({}))[0], "tablegen-analyzer.showRecords");
    let own = json!({"experimental": {"showRecords": true}});
    assert_eq!(commands(own), json!(["tablegen-analyzer.applyEdit"]));

    let text = "multiclass M { def rr; def rm; }\ndefm ADD : M;\n";
    let mut client = Client::opening("A.td", &[("A.td", text)], json!({}));
    let lens = client.ask_with("codeLens", "A.td", json!({}))[0].take();
    client.request("workspace/executeCommand", lens["command"].clone());
    let message = client.expect_call("window/showMessage")["message"].take();
    assert!(
        ["ADDrr", "ADDrm"].iter().all(|it| message.as_str().unwrap().contains(it)),
        "{message}"
    );
}

#[test]
fn hover_counts_lines_at_any_line_end() {
    let hover = |end: &str| {
        let text =
            ["multiclass M {", "def rr;", "}", "defm ADD : M;", "defvar v = ADDrr;"].join(end);
        let markdown = json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}});
        let mut client = Client::opening("A.td", &[("A.td", &text)], markdown);
        let hover = client.ask("hover", "A.td", (4, 12))["contents"]["value"].take();
        hover.as_str().unwrap().replace(&client.uri(""), "")
    };
    let expected = hover("\n");
    assert!(expected.contains("A.td#L4"), "{expected}");
    assert_eq!([hover("\r"), hover("\r\n")], [expected.clone(), expected]);
}

//! Provenance: the code lens, `tablegen/expand`, `tablegen/explain` and the links in a hover.

use serde_json::{Value, json};

use crate::client::Client;

fn start() -> Client {
    let files = [
        ("Root.td", "include \"Forms.td\"\ninclude \"Instrs.td\"\n"),
        ("Forms.td", "multiclass Forms<int n> {\n  def rr { int Size = n; }\n  def ri;\n}\n"),
        ("Instrs.td", "// Sums.\ndefm ADD : Forms<4>;\ndefvar size = ADDrr.Size;\n"),
    ];
    let markdown = json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}});
    Client::opening("Instrs.td", &files, markdown)
}

#[test]
fn code_lens_counts_and_expands_records() {
    let mut client = start();
    let lenses = client.request("textDocument/codeLens", client.document("Instrs.td"));
    let [lens] = &lenses.as_array().unwrap()[..] else { panic!("{lenses}") };
    assert_eq!(lens["command"]["title"], "2 records");
    assert_eq!(lens["command"]["command"], "tablegen-analyzer.showRecords");
    let arguments = &lens["command"]["arguments"];
    let at = json!({"textDocument": {"uri": arguments[0]}, "position": arguments[1]});
    let page = client.request("tablegen/expand", at);
    assert_eq!(page["title"], "defm ADD : Forms");
    assert!(page["text"].as_str().unwrap().contains("def ADDrr {\n  int Size = 4;\n}"), "{page}");
}

#[test]
fn explain_by_name_or_position() {
    let mut client = start();
    let document = json!({"uri": client.uri("Instrs.td")});
    let mut explain = |key: &str, value: Value| {
        client.request("tablegen/explain", json!({"textDocument": document, key: value}))
    };
    let page = explain("name", json!("ADDrr.Size"));
    assert_eq!(page["title"], "ADDrr.Size");
    assert!(page["text"].as_str().unwrap().contains("passed to `Forms`  Instrs.td:2:18"), "{page}");
    assert_eq!(explain("position", json!({"line": 2, "character": 21})), page);
    assert_eq!(explain("name", json!("SUB")), Value::Null);
}

#[test]
fn interactive_explanation_is_narrow_and_linked() {
    let mut client = start();
    let document = json!({"uri": client.uri("Instrs.td")});
    let named = |name: &str| json!({"textDocument": document, "name": name, "interactive": true});
    let page = client.request("tablegen/explain", named("ADDrr.Size"));
    let lines = Vec::from_iter(page["text"].as_str().unwrap().lines());
    assert!(lines.iter().all(|line| line.len() <= 50), "{page}");
    let link = page["links"].as_array().unwrap().last().unwrap();
    let start = |key: &str| link["range"]["start"][key].as_u64().unwrap() as usize;
    assert_eq!(&lines[start("line")][start("character")..], "Instrs.td:2, passed to `Forms`");
    assert_eq!(link["target"]["uri"], client.uri("Instrs.td"));
    assert_eq!(link["target"]["range"]["start"], json!({"line": 1, "character": 17}));

    let id = client.send_request("tablegen/explain", named("ADDrr.Sise"));
    let message = "`ADDrr` has no field `Sise`; did you mean `Size`?";
    assert_eq!(client.response(id)["error"]["message"], message);
}

#[test]
fn hover_links_each_part_of_a_name() {
    let mut client = start();
    let hover = client.ask("hover", "Instrs.td", (2, 15));
    let (first, second) = (client.uri("Instrs.td"), client.uri("Forms.td"));
    let name = format!("[ADD]({first}#L2) + [rr]({second}#L2)");
    assert!(hover["contents"]["value"].as_str().unwrap().contains(&name), "{hover}");
}

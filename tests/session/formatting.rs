//! Formatting a document, a range, and as you type.

use serde_json::{Value, json};

use crate::SLOW_LINE;
use crate::client::{Client, range};

fn ask(client: &mut Client, feature: &str, mut params: Value) -> Value {
    params["options"] = json!({"tabSize": 8, "insertSpaces": false});
    client.ask_with(feature, "A.td", params)
}

fn insertion(at: (u32, u32), text: &str) -> Value {
    json!({"range": range(at, at), "newText": text})
}

#[test]
fn edits_are_minimal_and_wait_for_no_analysis() {
    let root = format!("{SLOW_LINE}include \"A.td\"\n");
    let mut client = Client::start(&[("Root.td", &root), ("A.td", "")], json!({}));
    client.open_with("A.td", "def A : B<\"𝄞\",1>;\r\ndef C {\r\nint a;\r\n}\r\n");
    let edits = [insertion((0, 15), " "), insertion((2, 0), "  ")];
    assert_eq!(ask(&mut client, "formatting", json!({})), json!(edits));
    let first_line = json!({"range": range((0, 0), (1, 0))});
    assert_eq!(ask(&mut client, "rangeFormatting", first_line), json!(edits[..1]));
}

#[test]
fn lines_are_indented_as_you_type() {
    let mut client = Client::start(&[], json!({}));
    let mut typed = |text: &str, character: &str, (line, column): (u32, u32)| {
        client.open_with("A.td", text);
        let at = json!({"line": line, "character": column});
        ask(&mut client, "onTypeFormatting", json!({"position": at, "ch": character}))
    };
    assert_eq!(typed("def A : B<1,\n", "\n", (1, 0)), json!([insertion((1, 0), &" ".repeat(10))]));
    let outdent = json!([{"range": range((1, 0), (1, 2)), "newText": ""}]);
    assert_eq!(typed("def A {\n  }", "}", (1, 3)), outdent);
    assert_eq!(typed("def A;\n  def B {}", "}", (1, 10)), json!([]));
}

#[test]
fn width_comes_from_the_editor_or_the_project() {
    let pattern = "def : Pat<(add $left, $right), (ADD $left, $right)>;\n";
    let files = [("A.td", pattern), ("tablegen-analyzer.toml", "formatWidth = 40")];
    let mut client = Client::opening("A.td", &files, json!({}));
    assert_eq!(ask(&mut client, "formatting", json!({}))[0]["newText"], "\n          ");
    client.configure(json!({"formatWidth": 100}));
    assert_eq!(ask(&mut client, "formatting", json!({})), json!([]));
}

#[test]
fn cpp_is_not_formatted() {
    let mut client = Client::opening("A.cpp", &[("A.cpp", "def A:B;")], json!({}));
    let options = json!({"options": {"tabSize": 2, "insertSpaces": true}});
    assert_eq!(client.ask_with("formatting", "A.cpp", options), Value::Null);
}

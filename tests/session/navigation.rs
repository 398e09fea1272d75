//! Navigation, rename and semantic tokens.

use serde_json::{Value, json};

use crate::PROJECT;
use crate::client::Client;

#[test]
fn outline_needs_no_root() {
    let nested = json!({"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}});
    let mut client = Client::start(PROJECT, json!({"textDocument": nested}));
    client.open_with("untitled:new", "/* é */ class A : Unknown { int size; }");
    let outline = client.request("textDocument/documentSymbol", client.document("untitled:new"));
    assert_eq!(outline[0]["selectionRange"]["start"], json!({"line": 0, "character": 14}));
    assert_eq!(outline[0]["children"][0]["name"], "size");
}

/// Adds the position of `Format` in `def ADD : Format<4>;`.
fn at_class_name(client: &Client, mut params: Value) -> Value {
    params["textDocument"] = json!({"uri": client.uri("Instrs.td")});
    params["position"] = json!({"line": 0, "character": 11});
    params
}

#[test]
fn references_honour_include_declaration() {
    let mut client = Client::opening("Instrs.td", PROJECT, json!({}));
    for (declared, files) in [(true, &["Formats.td", "Instrs.td"][..]), (false, &["Instrs.td"])] {
        let params = at_class_name(&client, json!({"context": {"includeDeclaration": declared}}));
        let found = client.request("textDocument/references", params);
        let uris: Vec<_> = found.as_array().unwrap().iter().map(|it| &it["uri"]).collect();
        assert_eq!(json!(uris), json!(files.iter().map(|it| client.uri(it)).collect::<Vec<_>>()));
    }
    assert_eq!(client.ask("documentHighlight", "Instrs.td", (0, 5))[0]["kind"], 3);
}

#[test]
fn references_cover_roots_of_other_open_files() {
    let mut client = Client::opening("Instrs.td", PROJECT, json!({}));
    client.folder.write("Other.td", "include \"Formats.td\"\ndef SUB : Format<2>;\n");
    client.open("Other.td");
    let params = at_class_name(&client, json!({"context": {"includeDeclaration": false}}));
    assert_eq!(client.request("textDocument/references", params)[1]["uri"], client.uri("Other.td"));
}

#[test]
fn rename_edits_closed_files_or_explains_refusal() {
    let mut client = Client::opening("Instrs.td", PROJECT, json!({}));
    assert_eq!(client.ask("prepareRename", "Instrs.td", (0, 11))["end"]["character"], 16);
    let params = at_class_name(&client, json!({"newName": "Shape"}));
    let edit = client.request("textDocument/rename", params);
    assert_eq!(edit["changes"][client.uri("Formats.td")][0]["newText"], "Shape");

    let params = at_class_name(&client, json!({"newName": "no name"}));
    let id = client.send_request("textDocument/rename", params);
    assert!(client.response(id)["error"]["message"].as_str().unwrap().contains("is no name"));
}

#[test]
fn rename_asks_about_cpp_in_doubt() {
    let files = [
        ("Regs.td", "class Register { string Namespace = \"Toy\"; }\ndef SP : Register;\n"),
        ("Frame.cpp", "int a = Toy::SP, b = SP;\n"),
    ];
    let edits = json!({"documentChanges": true, "changeAnnotationSupport": {}});
    let capabilities = json!({"workspace": {"workspaceEdit": edits}});
    let mut client = Client::opening("Regs.td", &files, capabilities);
    let params = json!({"position": {"line": 1, "character": 4}, "newName": "STACK"});
    let edit = client.ask_with("rename", "Regs.td", params);
    let (in_cpp, reason) = (&edit["documentChanges"][0]["edits"], "`SP` has no namespace");
    assert_eq!(in_cpp[0].get("annotationId"), None);
    assert_eq!(in_cpp[1]["annotationId"], reason);
    assert_eq!(edit["changeAnnotations"][reason]["needsConfirmation"], true);
}

#[test]
fn workspace_symbols_and_type_hierarchy() {
    let mut client = Client::opening("Instrs.td", PROJECT, json!({}));
    assert_eq!(client.response(1)["result"]["capabilities"]["typeHierarchyProvider"], true);
    assert_eq!(client.request("workspace/symbol", json!({"query": "frmt"}))[0]["name"], "Format");
    let record = client.ask("prepareTypeHierarchy", "Instrs.td", (0, 5))[0].take();
    let class = client.request("typeHierarchy/supertypes", json!({"item": record}))[0].take();
    assert_eq!(class["uri"], client.uri("Formats.td"));
    assert_eq!(client.request("typeHierarchy/subtypes", json!({"item": class}))[0], record);
}

#[test]
fn links_folds_and_selections() {
    let mut client = Client::opening("Root.td", PROJECT, json!({}));
    let links = client.request("textDocument/documentLink", client.document("Root.td"));
    assert_eq!(links[1]["target"], client.uri("Instrs.td"));
    let folds = client.request("textDocument/foldingRange", client.document("Root.td"));
    assert_eq!(folds, json!([{"startLine": 0, "endLine": 1, "kind": "imports"}]));
    let params = json!({"positions": [{"line": 0, "character": 10}]});
    let selection = client.ask_with("selectionRange", "Root.td", params)[0].take();
    assert_eq!(selection["parent"]["range"]["end"], json!({"line": 0, "character": 19}));
}

#[test]
fn semantic_tokens_can_be_turned_off() {
    let mut client = Client::start(PROJECT, json!({}));
    client.open_with("Instrs.td", "/* é */ def ADD : Format<4>;");
    let tokens = |it: &mut Client| it.ask_with("semanticTokens/full", "Instrs.td", json!({}));
    assert_eq!(tokens(&mut client)["data"], json!([0, 12, 3, 3, 1, 0, 6, 6, 1, 0]));
    client.configure(json!({"semanticTokens": false}));
    assert_eq!(tokens(&mut client)["data"], json!([]));
}

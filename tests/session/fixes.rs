use serde_json::{Value, json};
use tower_lsp::lsp_types::TextEdit;

use crate::client::Client;
use crate::{NONE, PROJECT, pulling};

fn with_literals() -> Value {
    let mut capabilities = pulling();
    capabilities["textDocument"]["codeAction"] =
        json!({"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}});
    capabilities
}

fn actions(client: &mut Client, name: &str, only: Value) -> Value {
    let found = client.request("textDocument/diagnostic", client.document(name))["items"].take();
    let context = json!({"diagnostics": found, "only": only});
    client.ask_with("codeAction", name, json!({"range": found[0]["range"], "context": context}))
}

fn apply(client: &mut Client, name: &str, action: &Value) {
    for edit in action["edit"]["changes"][client.uri(name)].as_array().unwrap().iter().rev() {
        let TextEdit { range, new_text } = serde_json::from_value(edit.clone()).unwrap();
        let [start, end] = [range.start, range.end].map(|at| (at.line, at.character));
        client.edit(name, start, end, &new_text);
    }
}

#[test]
fn fix_misspelt_name() {
    let mut client = Client::start(PROJECT, with_literals());
    client.open_with("Instrs.td", "/* 𝄞 */ def ADD : Fromat<4>;\n");
    assert_eq!(actions(&mut client, "Instrs.td", json!(["refactor"])), json!([]));
    let action = actions(&mut client, "Instrs.td", Value::Null)[0].take();
    assert_eq!(action["title"], "Change to `Format`");
    assert_eq!(action["diagnostics"][0]["code"], "unknown-class");
    apply(&mut client, "Instrs.td", &action);
    assert_eq!(client.pull("Instrs.td"), NONE);
}

#[test]
fn fix_ambiguous_type() {
    let text = "def VADD : Inst<(outs VR:$vd), (ins VR:$a, VR:$b)>;\n\
                def : Pat<(add VR:$a, VR:$b), (VADD $a, $b)>;\n";
    let mut client = Client::on_target(text, with_literals(), json!({}));
    let action = actions(&mut client, "Toy.td", json!(["quickfix"]))[1].take();
    assert_eq!(action["title"], "Cast to `v4i32`");
    apply(&mut client, "Toy.td", &action);
    assert_eq!(client.pull("Toy.td"), NONE);
}

#[test]
fn fix_is_a_command_for_a_client_without_literals() {
    let mut client = Client::start(PROJECT, pulling());
    client.open_with("Instrs.td", "def ADD : Fromat<4>;\n");
    let command = actions(&mut client, "Instrs.td", Value::Null)[0].take();
    client.request("workspace/executeCommand", command);
    let request = client.expect_call("workspace/applyEdit");
    apply(&mut client, "Instrs.td", &request);
    assert_eq!(client.pull("Instrs.td"), NONE);
}

#[test]
fn allow_a_warning_but_no_error() {
    let mut client = Client::start(PROJECT, with_literals());
    client.open_with("Instrs.td", "def ADD : Format<4> {\r\n  let Size = !shl(1, 64);\r\n}\r\n");
    let offered = actions(&mut client, "Instrs.td", Value::Null);
    assert_eq!(offered[1]["title"], "Allow `shift-out-of-range` in this file");
    assert_eq!(offered[0]["isPreferred"], false);
    apply(&mut client, "Instrs.td", &offered[0]);
    assert_eq!(client.pull("Instrs.td"), NONE);
    client.edit("Instrs.td", (0, 10), (0, 16), "Absent");
    assert_eq!(actions(&mut client, "Instrs.td", Value::Null), json!([]));
}

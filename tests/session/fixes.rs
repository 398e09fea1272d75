use serde_json::{Value, json};

use crate::client::Client;
use crate::{NONE, PRELUDE, PROJECT, pulling};

fn actions(client: &mut Client, name: &str, only: Value) -> Value {
    let found = client.request("textDocument/diagnostic", client.document(name))["items"].take();
    let mut params = client.document(name);
    params["range"] = found[0]["range"].clone();
    params["context"] = json!({"diagnostics": found, "only": only});
    client.request("textDocument/codeAction", params)
}

fn apply(client: &mut Client, name: &str, action: &Value) {
    let at = |it: &Value| {
        (it["line"].as_u64().unwrap() as u32, it["character"].as_u64().unwrap() as u32)
    };
    for edit in action["edit"]["changes"][client.uri(name)].as_array().unwrap().iter().rev() {
        let range = &edit["range"];
        client.edit(
            name,
            at(&range["start"]),
            at(&range["end"]),
            edit["newText"].as_str().unwrap(),
        );
    }
}

#[test]
fn fix_misspelt_name() {
    let mut client = Client::start(PROJECT, pulling());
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
    let text = "include \"tiny.td\"\ndef VADD : Inst<(outs VR:$vd), (ins VR:$a, VR:$b)>;\n\
                def : Pat<(add VR:$a, VR:$b), (VADD $a, $b)>;\n";
    let mut client = Client::spawn(&[("Root.td", text)], &[]);
    client.initialize(pulling(), json!({"includeDirs": [PRELUDE]}));
    client.open("Root.td");
    let action = actions(&mut client, "Root.td", json!(["quickfix"]))[1].take();
    assert_eq!(action["title"], "Cast to `v4i32`");
    apply(&mut client, "Root.td", &action);
    assert_eq!(client.pull("Root.td"), NONE);
}

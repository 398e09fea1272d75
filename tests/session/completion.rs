use serde_json::{Value, json};

use crate::PROJECT;
use crate::client::{Client, range};

fn with_snippets() -> Value {
    let signatures = json!({
        "documentationFormat": ["markdown"], "parameterInformation": {"labelOffsetSupport": true},
    });
    json!({"textDocument": {
        "completion": {"completionItem": {"snippetSupport": true}},
        "signatureHelp": {"signatureInformation": signatures},
    }})
}

/// Makes a request at the end of `text`, which is one line.
fn ask(client: &mut Client, feature: &str, name: &str, text: &str) -> Value {
    client.open_with(name, text);
    let answer = client.ask(feature, name, (0, text.encode_utf16().count() as u32));
    client.notify("textDocument/didClose", client.document(name));
    answer
}

fn labels(answer: &Value) -> Vec<&str> {
    answer["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}

#[test]
fn class_completion_uses_snippets_if_supported() {
    for (capabilities, text, format) in
        [(with_snippets(), "Format<${1:size}>", 2), (json!({}), "Format", 1)]
    {
        let mut client = Client::start(PROJECT, capabilities);
        let answer = ask(&mut client, "completion", "Instrs.td", "/* 𝄞 */ def A : Fo");
        let item = &answer["items"][0];
        assert_eq!(item["textEdit"], json!({"range": range((0, 17), (0, 19)), "newText": text}));
        assert_eq!(item["insertTextFormat"], format);
    }
}

#[test]
fn class_completion_opens_signature_help_if_the_client_can() {
    let hints = json!("editor.action.triggerParameterHints");
    for (declares, command) in [(true, hints), (false, Value::Null)] {
        let mut capabilities = with_snippets();
        capabilities["experimental"] = json!({"triggerParameterHints": declares});
        let mut client = Client::start(PROJECT, capabilities);
        let answer = ask(&mut client, "completion", "Instrs.td", "def A : Fo");
        assert_eq!(answer["items"][0]["command"]["command"], command);
    }
}

#[test]
fn source_text_is_not_snippet_or_markdown_syntax() {
    let formats = "def ins;\n// ``` [run](command:x) <b>\n\
                   class Format<dag d, string s = \"[a](command:x) ${1:é}\", int n = 0>;\n";
    let files = [PROJECT[0], ("Formats.td", formats), ("${1:a}$0.td", "")];
    let mut client = Client::start(&files, with_snippets());
    for (text, inserted) in [
        ("def A : Format<(ins \"${2:**b**}\":$TM_FILENAME), \"$", "$TM_FILENAME"),
        ("include \"$", "${1:a}$0.td"),
    ] {
        let item = ask(&mut client, "completion", "Instrs.td", text)["items"][0].take();
        assert_eq!(item["textEdit"]["newText"], inserted);
        assert_eq!((&item["insertTextFormat"], &item["documentation"]), (&json!(1), &Value::Null));
    }
    let help = ask(&mut client, "signatureHelp", "Instrs.td", "def A : Format<(ins), \"\", ");
    let signature = &help["signatures"][0];
    let label = "Format<dag d, string s = \"[a](command:x) ${1:é}\", int n = 0>";
    assert_eq!(signature["label"], label);
    assert_eq!(signature["parameters"][2]["label"], json!([50, 59]));
    assert_eq!(help["activeParameter"], 2);
    let documentation = "````tablegen\n// ``` [run](command:x) <b>\n````";
    assert_eq!(signature["documentation"]["value"], documentation);
}

#[test]
fn include_paths_complete_one_segment() {
    let files = [
        ("llvm/include/llvm/Target/Target.td", ""),
        ("llvm/include/llvm/Target/Target.h", ""),
        ("llvm/lib/Toy/ToyRegs.td", ""),
        ("llvm/lib/Toy/.hidden.td", ""),
    ];
    let mut client = Client::start(&files, json!({}));
    let mut complete = |text| ask(&mut client, "completion", "llvm/lib/Toy/Toy.td", text);
    assert_eq!(labels(&complete("include \"")), ["ToyRegs.td", "llvm/"]);
    assert_eq!(labels(&complete("include \"llvm/Target/Ta")), ["Target.td"]);
    assert_eq!(complete("include \"ToyRegs.td\""), Value::Null);
}

#[test]
fn brace_triggers_completion_only_of_a_substitution() {
    let mut client = Client::start(&[("Texts.td", "")], json!({}));
    let lines = [
        r#"class TextSubstitution; def axis : TextSubstitution;"#,
        r#"defvar text = "%sub{}";"#,
        "def Body {}",
    ];
    client.open_with("Texts.td", &lines.join("\n"));
    let mut complete = |line: u32, character: u32| {
        let params = json!({
            "position": {"line": line, "character": character},
            "context": {"triggerKind": 2, "triggerCharacter": "{"},
        });
        client.ask_with("completion", "Texts.td", params)
    };
    assert_eq!(labels(&complete(1, 20)), ["axis"]);
    assert_eq!(complete(2, 10), Value::Null);
}

#[test]
fn each_kind_of_hint_has_a_setting() {
    let text = "def ABS : Inst<(outs GPR:$rd), (ins GPR:$a)>;\ndefvar size = ABS.Size;\n";
    for (setting, shown) in [
        (json!({}), &["outputs:", "inputs:", ": int"][..]),
        (json!({"types": false}), &["outputs:", "inputs:"]),
        (json!({"argumentNames": false}), &[": int"]),
    ] {
        let mut client = Client::on_target(text, json!({}), json!({"inlayHints": setting}));
        let hints = client.ask_with("inlayHint", "Toy.td", json!({"range": range((0, 0), (9, 0))}));
        let labels: Vec<_> = hints.as_array().unwrap().iter().map(|hint| &hint["label"]).collect();
        assert_eq!(labels, shown);
    }
}

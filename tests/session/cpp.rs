//! C++ documents, beside the server that owns them.

use serde_json::{Value, json};

use crate::client::Client;
use crate::{NONE, pulling};

const PRINTED: &str = "def op : Operand<i32> { let PrintMethod = \"printOp\"; }\n\
    def A : Inst<(outs), (ins op:$a), \"a $a\">;\n";
const CPP: &str = "class A { void printInstruction(); };\nint opcode = Tiny::A;\n";

fn with_cpp() -> Client {
    let mut client = Client::on_target(PRINTED, pulling(), json!({}));
    client.folder.write("Printer.h", CPP);
    client.open("Printer.h");
    client
}

#[test]
fn only_definition_and_hover_answer() {
    let mut client = with_cpp();
    assert_eq!(client.ask("definition", "Printer.h", (1, 19))[0]["uri"], client.uri("Toy.td"));
    assert!(client.ask("hover", "Printer.h", (1, 19)).is_object());
    assert_eq!(client.ask("hover", "Printer.h", (0, 6)), Value::Null);
    let params = json!({
        "position": {"line": 0, "character": 6},
        "newName": "B",
        "context": {"includeDeclaration": true, "triggerKind": 1},
    });
    let features = "completion references rename prepareRename documentSymbol documentHighlight \
        foldingRange semanticTokens/full codeLens documentLink prepareTypeHierarchy";
    for feature in features.split_whitespace() {
        assert_eq!(client.ask_with(feature, "Printer.h", params.clone()), Value::Null, "{feature}");
    }
    assert_eq!(client.pull("Printer.h"), NONE);
    assert_eq!(client.last_push("Printer.h"), None);
}

#[test]
fn warning_follows_unsaved_text_and_the_disk() {
    let mut client = with_cpp();
    client.expect_push("Toy.td", &["1:43 undefined-method"]);
    client.edit("Printer.h", (2, 0), (2, 0), "void printOp();");
    client.expect_push("Toy.td", &[]);
    assert_eq!(client.ask("definition", "Toy.td", (1, 45))[0]["uri"], client.uri("Printer.h"));
    client.notify("textDocument/didClose", client.document("Printer.h"));
    client.expect_push("Toy.td", &["1:43 undefined-method"]);
    client.folder.write("More.cpp", "void printOp() {}");
    client.expect_push("Toy.td", &[]);
}

#[test]
fn fragment_that_is_opened_as_tablegen() {
    for name in ["Defs.inc", "Defs.def"] {
        let root = format!("include \"{name}\"\n");
        let files = [("Toy.td", root.as_str()), (name, "class A;\ndef B : A;\n")];
        let mut client = Client::opening(name, &files, json!({}));
        assert_eq!(client.ask("definition", name, (1, 8))[0]["uri"], client.uri(name));
        assert!(client.ask("hover", name, (1, 8)).is_object());
    }
}

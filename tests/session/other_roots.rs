//! A file that several roots read, and the roots that no open file uses.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::{Client, range};
use crate::{NONE, pulling, watching};

const COMMON: &str =
    "class Inst;\ndef ADD : Inst;\nmulticlass M { def rr; def rm; }\ndefm SUB : M;\n";

/// `Small.td` is the chosen root of `Common.td`. There are `more` roots besides these two.
fn start(more: usize, capabilities: Value) -> Client {
    let more = Vec::from_iter((0..more).map(|number| format!("More{number}.td")));
    let roots = ["Small.td", "Large.td"].into_iter().chain(more.iter().map(String::as_str));
    let step =
        |root| format!("set(LLVM_TARGET_DEFINITIONS {root})\ntablegen(LLVM {root}.inc -gen-x)\n");
    let cmake = Vec::from_iter(roots.map(step)).concat();
    let mut files = vec![
        ("CMakeLists.txt", cmake.as_str()),
        ("Common.td", COMMON),
        ("Small.td", "include \"Common.td\"\n"),
        ("Large.td", "def Taken;\ninclude \"Common.td\"\ninclude \"Uses.td\"\n"),
        ("Uses.td", "defvar a = ADD;\ndefvar b = [SUBrr];\ndefvar c = [SUBrm];\n"),
    ];
    files.extend(
        more.iter().map(|name| (name.as_str(), "include \"Common.td\"\ndef More : Inst;\n")),
    );
    Client::start(&files, capabilities)
}

#[test]
fn other_root_follows_and_clears() {
    let mut client = start(0, json!({}));
    client.open("Common.td");
    client.edit("Common.td", (1, 4), (1, 7), "Taken");
    client.expect_push("Uses.td", &["0:11 unknown-name"]);
    client.expect_push("Common.td", &["1:4 duplicate-definition"]);
    let message = &client.last_push("Common.td").unwrap()["diagnostics"][0]["message"];
    assert!(message.as_str().unwrap().ends_with("(in the root `Large.td`)"), "{message}");

    client.edit("Common.td", (0, 0), (0, 0), "\n");
    assert_eq!(client.pushed("Common.td"), ["2:4 duplicate-definition"]);
    client.edit("Common.td", (2, 4), (2, 9), "ADD");
    assert_eq!(client.pushed("Common.td"), NONE);
    client.expect_push("Uses.td", &[]);

    client.edit("Common.td", (2, 4), (2, 7), "MUL");
    client.expect_push("Uses.td", &["0:11 unknown-name"]);
    client.notify("textDocument/didClose", client.document("Common.td"));
    client.expect_push("Uses.td", &[]);
}

#[test]
fn mended_error_goes_before_a_save() {
    let mut client = start(0, json!({}));
    client.configure(json!({"backendChecks": "onSave"}));
    client.open_with("Common.td", &COMMON.replace("ADD", "MUL"));
    client.expect_push("Uses.td", &["0:11 unknown-name"]);
    client.edit("Common.td", (1, 4), (1, 7), "ADD");
    client.expect_push("Uses.td", &[]);
}

#[test]
fn error_of_both_roots_is_shown_once_and_goes_at_once() {
    let mut client = start(0, pulling());
    client.open_with("Common.td", &format!("def A : Late;\ndef Taken;\n{COMMON}"));
    client.pull("Common.td");
    client.expect_call("workspace/diagnostic/refresh");
    assert_eq!(client.pull("Common.td"), ["0:8 unknown-class", "1:4 duplicate-definition"]);
    client.edit("Common.td", (0, 0), (0, 0), "class Late;\n");
    assert_eq!(client.pull("Common.td"), ["2:4 duplicate-definition"]);
}

#[test]
fn library_is_checked_only_through_roots_in_use() {
    let mut client = start(15, json!({}));
    client.open_with("Common.td", &format!("def Taken;\ndef More;\n{COMMON}"));
    client.open("Uses.td");
    client.expect_push("Common.td", &["0:4 duplicate-definition"]);
    assert_eq!(client.last_push("More0.td"), None);
}

fn references(client: &mut Client, name: &str, (line, character): (u32, u32)) -> Vec<String> {
    let position = json!({"line": line, "character": character});
    let params = json!({"position": position, "context": {"includeDeclaration": false}});
    let describe = |it: &Value| {
        let name = it["uri"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{name}:{}", it["range"]["start"]["line"])
    };
    client.ask_with("references", name, params).as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn references_cover_roots_that_are_not_open() {
    let mut client = start(15, json!({}));
    client.open_with("Small.td", "include \"Common.td\"\ndefvar x = SUBrr;\n");
    assert_eq!(references(&mut client, "Common.td", (1, 5)), ["Uses.td:0"]);
    assert_eq!(references(&mut client, "Small.td", (1, 12)), ["Small.td:1", "Uses.td:1"]);
    assert_eq!(references(&mut client, "Common.td", (0, 7)).len(), 16);
}

/// The index may take a while on a busy machine.
#[track_caller]
fn expect_found(client: &mut Client, query: &str, wanted: &[&str]) {
    let mut found = Value::Null;
    for _ in 0..300 {
        let symbols = client.request("workspace/symbol", json!({"query": query}));
        found = symbols.as_array().unwrap().iter().map(|it| it["name"].clone()).collect();
        if found == json!(wanted) {
            return;
        }
        sleep(Duration::from_millis(100));
    }
    panic!("{query} gives {found}");
}

#[test]
fn search_covers_the_workspace_and_follows_changes() {
    let mut client = start(0, watching());
    expect_found(&mut client, "SUBr", &["SUBrr", "SUBrm"]);

    client.folder.write("Uses.td", "def Fresh;");
    client.folder.write("Stray.td", "def Fresher : Absent;");
    client.notify_changed(&["Uses.td", "Stray.td"]);
    expect_found(&mut client, "Fresh", &["Fresh", "Fresher"]);

    client.open_with("Common.td", &COMMON.replace("def rm;", ""));
    expect_found(&mut client, "SUBr", &["SUBrr"]);
}

#[test]
fn pattern_is_judged_in_the_root_that_imports_it() {
    let step = |root, generator| {
        format!("set(LLVM_TARGET_DEFINITIONS {root})\ntablegen(LLVM {root}.inc {generator})\n")
    };
    let cmake = step("Toy.td", "-gen-dag-isel") + &step("ToyGISel.td", "-gen-global-isel");
    let patterns = "def neg : SDNodeXForm<imm, [{ return negate(N); }]>;\n\
                    def : Pat<(sub GPR:$x, imm:$y), (ADDI GPR:$x, (neg imm:$y))>;\n\
                    def SUB : Inst<(outs GPR:$d), (ins GPR:$x, GPR:$y)> {\n\
                    let Pattern = [(set GPR:$d, (sub GPR:$x, GPR:$y))]; }\n";
    let files = [
        ("CMakeLists.txt", cmake.as_str()),
        ("Patterns.td", patterns),
        ("Toy.td", "include \"tiny-gisel.td\"\ninclude \"Patterns.td\"\n"),
        ("ToyGISel.td", "include \"Toy.td\"\ndef : GINodeEquiv<G_SUB, sub>;\n"),
    ];
    let mut client = Client::spawn(&files, &[]);
    client.initialize(json!({}), json!({"includeDirs": [crate::PRELUDE]}));
    client.open("Patterns.td");
    let hover = |client: &mut Client| client.ask("hover", "Patterns.td", (1, 1)).to_string();
    let text = hover(&mut client);
    assert!(text.contains("ToyGISel.td") && text.contains("GISDNodeXFormEquiv"), "{text}");
    assert!(!text.contains("GINodeEquiv"), "{text}");

    // An instruction's name does not wait for that root.
    let [keyword, name] = [1, 5].map(|at| client.ask("hover", "Patterns.td", (2, at)).to_string());
    assert!(keyword.contains("imports this"), "{keyword}");
    assert!(name.contains("Complexity") && name.contains("hover the keyword"), "{name}");

    let mut actions = |trigger| {
        let context = json!({"diagnostics": [], "triggerKind": trigger});
        let request = json!({"range": range((1, 12), (1, 12)), "context": context});
        client.ask_with("codeAction", "Patterns.td", request)
    };
    assert_eq!(actions(2), json!([]));
    assert_eq!(actions(1)[0]["title"], "Add a renderer for `neg`");

    let renderer = "def : GICustomOperandRenderer<\"f\">, GISDNodeXFormEquiv<neg>;\n";
    client.open("ToyGISel.td");
    client.edit("ToyGISel.td", (1, 0), (1, 0), renderer);
    assert!(hover(&mut client).contains("imports this"));
}

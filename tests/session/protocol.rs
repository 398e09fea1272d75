//! The protocol's own rules, and clients that break them.

use serde_json::{Value, json};

use crate::client::Client;
use crate::{NONE, PROJECT, SLOW_LINE, pulling};

#[test]
fn messages_before_initialize_are_rejected() {
    let mut client = Client::spawn(PROJECT, &[]);
    assert_eq!(client.error_code("textDocument/diagnostic", client.document("Root.td")), -32002);
    assert_eq!(client.error_code("shutdown", Value::Null), -32002);
    client.open_with("Instrs.td", "}");
    assert_eq!(client.error_code("initialize", json!({"capabilities": 1})), -32602);
    client.initialize(pulling(), Value::Null);
    assert_eq!(client.pull("Instrs.td"), NONE);
    assert_eq!(client.error_code("initialize", json!({"capabilities": {}})), -32600);
}

#[test]
fn messages_pipelined_after_initialize() {
    let mut client = Client::spawn(PROJECT, &[]);
    client.send_request("initialize", json!({"capabilities": {}}));
    client.notify("initialized", Value::Null);
    client.open_with("Instrs.td", "}");
    assert_eq!(client.pushed("Instrs.td"), ["0:0 syntax-error"]);
}

#[test]
fn messages_after_shutdown_are_rejected() {
    let mut client = Client::start(PROJECT, json!({}));
    client.request("shutdown", Value::Null);
    client.open_with("Instrs.td", "}");
    assert_eq!(client.error_code("textDocument/diagnostic", client.document("Root.td")), -32600);
    assert_eq!(client.error_code("shutdown", Value::Null), -32600);
    assert_eq!(client.exit_code(), Some(0));
    assert_eq!(client.last_push("Instrs.td"), None);
}

#[test]
fn exit_without_shutdown_is_a_failure() {
    assert_eq!(Client::spawn(&[], &[]).exit_code(), Some(1));
    assert_eq!(Client::start(&[], json!({})).exit_code(), Some(1));
}

#[test]
fn closing_stdin_ends_a_busy_server() {
    let mut client = Client::opening("A.td", &[("A.td", SLOW_LINE)], pulling());
    client.send_request("textDocument/diagnostic", client.document("A.td"));
    client.send_bytes(b"Content-Length: 99999999999\r\n\r\n{");
    client.close_stdin();
    assert_eq!(client.wait_for_exit(), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn client_exit_ends_the_server_with_stdin_open() {
    use std::process::{Command, Stdio};

    let mut editor = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let mut client = Client::spawn(&[], &[]);
    client.request("initialize", json!({"processId": editor.id(), "capabilities": {}}));
    // This closes the input of `cat`, which ends it.
    editor.wait().unwrap();
    assert_eq!(client.wait_for_exit(), Some(1));
}

#[test]
fn cancelled_request_is_answered_at_once() {
    let mut client = Client::opening("A.td", &[("A.td", SLOW_LINE)], pulling());
    let id = client.send_request("textDocument/diagnostic", client.document("A.td"));
    client.notify("$/cancelRequest", json!({"id": "unknown"}));
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.response(id)["error"]["code"], -32800);
    client.edit("A.td", (0, 0), (1, 0), "def A { int N = absent; }");
    assert_eq!(client.pull("A.td"), ["0:16 unknown-name"]);
}

#[test]
fn outdated_position_gives_content_modified() {
    let mut client =
        Client::opening("A.td", &[("A.td", &format!("def A;\n{SLOW_LINE}"))], json!({}));
    let mut params = client.document("A.td");
    params["position"] = json!({"line": 0, "character": 4});
    let id = client.send_request("textDocument/hover", params);
    client.edit("A.td", (0, 0), (2, 0), "def B;");
    assert_eq!(client.response(id)["error"]["code"], -32801);
}

#[test]
fn completion_survives_more_letters_of_its_word() {
    let text = format!("class Shape;\ndef A : Sh;\n{SLOW_LINE}");
    let mut client = Client::opening("A.td", &[("A.td", &text)], json!({}));
    let mut params = client.document("A.td");
    params["position"] = json!({"line": 1, "character": 10});
    let id = client.send_request("textDocument/completion", params.clone());
    client.edit("A.td", (1, 10), (1, 10), " ");
    assert_eq!(client.response(id)["error"]["code"], -32801);

    client.edit("A.td", (1, 10), (3, 0), ";\nforeach i = 1...5000 in def E#i;\n");
    let id = client.send_request("textDocument/completion", params);
    client.edit("A.td", (1, 10), (1, 10), "a");
    let edit = &client.response(id)["result"]["items"][0]["textEdit"];
    assert_eq!(
        (&edit["newText"], &edit["range"]["end"]["character"]),
        (&json!("Shape"), &json!(10))
    );
}

#[test]
fn edits_stay_ordered_among_cancelled_requests() {
    let mut client = Client::start(PROJECT, pulling());
    client.open_with("Instrs.td", "\nforeach i = 1...5000 in def A#i : Format<i>;\n");
    let mut requests = Vec::new();
    for (column, key) in (0..).zip("def SUB : Formal<2>;".chars()) {
        client.edit("Instrs.td", (0, column), (0, column), &key.to_string());
        requests.push(client.send_request("textDocument/diagnostic", client.document("Instrs.td")));
        if column % 2 == 0 {
            client.notify("$/cancelRequest", json!({"id": requests.last()}));
        }
    }
    assert_eq!(client.pull("Instrs.td"), ["0:10 unknown-class"]);
    for id in requests {
        let response = client.response(id);
        assert!(response["result"]["items"].is_array() || response["error"]["code"] == -32800);
    }
}

#[test]
fn recovery_after_malformed_message() {
    let too_deep = "[".repeat(100_000);
    for (body, id, code) in [
        ("{\"jsonrpc\": ", Value::Null, -32700),
        ("", Value::Null, -32700),
        (&too_deep, Value::Null, -32700),
        ("[]", Value::Null, -32600),
        ("7", Value::Null, -32600),
        (r#"{"jsonrpc": "2.0", "id": "a"}"#, json!("a"), -32600),
        (r#"{"jsonrpc": "2.0", "id": "b", "method": 1}"#, json!("b"), -32600),
        (r#"{"jsonrpc": "2.0", "id": "c", "method": "textDocument/hover"}"#, json!("c"), -32602),
    ] {
        let mut client = Client::start(PROJECT, pulling());
        client.send_body(body);
        let refusal = client.expect_message(|message| message["error"].is_object());
        assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&id, &json!(code)), "{body:.50}");
        assert_eq!(client.pull("Instrs.td"), NONE);
    }
}

#[test]
fn broken_frames_and_stray_messages_are_ignored() {
    let mut client = Client::start(PROJECT, pulling());
    client.send_bytes(b"\xff\xfe not a header\r\n\r\n");
    client.send_bytes(b"Content-Length: many\r\n\r\n{}");
    client.send_body(r#"{"jsonrpc": "2.0", "id": 999, "result": null}"#);
    client.notify("textDocument/didOpen", json!({"textDocument": 1}));
    client.notify("textDocument/hover", json!({}));
    assert_eq!(client.pull("Instrs.td"), NONE);

    let body = r#"{"jsonrpc": "2.0", "id": 50, "method": "shutdown"}"#;
    let header = "Content-Type: application/vscode-jsonrpc; charset=utf-8\r\ncontent-length";
    client.send_bytes(format!("{header}: {}\r\n\r\n{body}", body.len()).as_bytes());
    assert_eq!(client.response(50), json!({"jsonrpc": "2.0", "id": 50, "result": null}));
}

#[test]
fn unknown_methods() {
    let mut client = Client::start(&[], json!({}));
    for method in ["$/unknown", "unknown", "textDocument/moniker"] {
        let mut params = client.document("A.td");
        params["position"] = json!({"line": 0, "character": 0});
        client.notify(method, params.clone());
        assert_eq!(client.error_code(method, params), -32601, "{method}");
    }
    assert_eq!(client.log.iter().filter(|message| message["error"].is_object()).count(), 3);
}

#[test]
fn out_of_bounds_ranges_are_clamped() {
    let mut client = Client::opening("Instrs.td", PROJECT, json!({}));
    client.edit("Instrs.td", (0, 999), (0, u32::MAX), " def A : Absent;");
    client.edit("Instrs.td", (50, 7), (u32::MAX, u32::MAX), "def B : Absent2;");
    assert_eq!(client.pushed("Instrs.td"), ["0:29 unknown-class", "1:8 unknown-class"]);
    assert_eq!(client.ask("hover", "Instrs.td", (u32::MAX, u32::MAX)), Value::Null);
}

#[test]
fn unopened_document_is_read_from_disk() {
    let mut client = Client::start(PROJECT, pulling());
    let document = json!({"uri": client.uri("Instrs.td"), "version": 2});
    let change = json!({"textDocument": document, "contentChanges": [{"text": "}"}]});
    client.notify("textDocument/didChange", change);
    client.notify("textDocument/didSave", client.document("Instrs.td"));
    client.notify("textDocument/didClose", client.document("Instrs.td"));
    assert_eq!(client.pull("Instrs.td"), NONE);
    assert_eq!(client.ask("definition", "Instrs.td", (0, 12))[0]["uri"], client.uri("Formats.td"));
    assert_eq!(client.pull("Absent.td"), NONE);
}

#[test]
fn untitled_document_finds_workspace_headers() {
    let mut client = Client::start(&[("include/toy/Base.td", "class Base;")], json!({}));
    let name = "untitled:Untitled-1";
    client.open_with(name, "include \"toy/Base.td\"\ndef A : Base;\ndef B : Bass;\n");
    assert_eq!(client.pushed(name), ["2:8 unknown-class"]);
    assert_eq!(client.ask("definition", name, (1, 9))[0]["uri"], client.uri("include/toy/Base.td"));
    client.notify("textDocument/didClose", client.document(name));
    client.expect_push(name, &[]);
}

#[test]
fn unusual_uris_round_trip() {
    let mut client = Client::start(PROJECT, json!({}));
    for uri in [
        client.uri("Instrs.td").replace("Instrs", "%49nstrs"),
        client.uri("[a] #1 ?100%.td"),
        client.uri("Formats.td").replace("file:", "git:") + "?%7B%22ref%22%3A%22HEAD%22%7D",
        client.uri("") + "nul%00.td",
        client.uri(""),
        "file:///c%3A/Toy/Toy.td".to_owned(),
        "memory:/../..".to_owned(),
    ] {
        client.open_with(&uri, "}");
        assert_eq!(client.pushed(&uri), ["0:0 syntax-error"], "{uri}");
    }
}

#[test]
fn columns_are_utf16_unless_the_client_offers_utf8() {
    for (encodings, column) in [(json!(["utf-16"]), 18), (json!(["utf-16", "utf-8"]), 21)] {
        let mut client =
            Client::start(PROJECT, json!({"general": {"positionEncodings": encodings}}));
        client.open_with("Instrs.td", "\r\n/* é𝄞 */ def A : Format<4>;\r\n");
        client.edit("Instrs.td", (1, column), (1, column + 1), "N");
        assert_eq!(client.pushed("Instrs.td"), [format!("1:{column} unknown-class")]);
    }
}

#[test]
fn lone_surrogate_keeps_text_in_sync() {
    let mut client = Client::start(&[], json!({}));
    client.open_with("A.td", "/**/ def A : B;");
    let at = json!({"line": 0, "character": 2});
    let params = json!({
        "textDocument": {"uri": client.uri("A.td"), "version": 1},
        "contentChanges": [{"range": {"start": at, "end": at}, "text": "HALF"}],
    });
    let message = json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params});
    client.send_body(&message.to_string().replace("HALF", r"\ud834"));
    client.edit("A.td", (0, 11), (0, 15), " }");
    assert_eq!(client.pushed("A.td"), ["0:12 syntax-error"]);
}

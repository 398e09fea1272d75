//! What the server does while an analysis is still running.

use serde_json::json;

use crate::client::Client;
use crate::{NONE, PROJECT, SLOW_LINE, pulling};

#[test]
fn syntax_errors_and_the_outline_do_not_wait() {
    for capabilities in [json!({}), pulling()] {
        let root = format!("{SLOW_LINE}include \"Part.td\"\n");
        let part = "#ifndef PART\ndef A : Absent;\n#endif\n";
        let mut client =
            Client::opening("Part.td", &[("Root.td", &root), ("Part.td", part)], capabilities);
        client.edit("Part.td", (2, 0), (2, 0), "}\n");
        assert_eq!(client.pushed("Part.td"), ["2:0 syntax-error"]);
        let outline = client.request("textDocument/documentSymbol", client.document("Part.td"));
        assert_eq!(outline[0]["name"], "A");
        client.edit("Part.td", (2, 0), (3, 0), "");
        client.expect_push("Part.td", &[]);
    }
}

#[test]
fn preliminary_report_retains_earlier_errors() {
    let mut client = Client::start(PROJECT, json!({}));
    client.open_with("Instrs.td", "def A : Absent;\n");
    assert_eq!(client.pushed("Instrs.td"), ["0:8 unknown-class"]);
    client.edit("Instrs.td", (0, 0), (0, 0), &format!("{SLOW_LINE}}}\n"));
    assert_eq!(client.pushed("Instrs.td"), ["1:0 syntax-error", "2:8 unknown-class"]);
    client.edit("Instrs.td", (1, 0), (2, 0), "");
    assert_eq!(client.pushed("Instrs.td"), ["1:8 unknown-class"]);
}

#[test]
fn backend_error_persists_while_typing_above_it() {
    let tied = "def MAC : Inst<(outs), (ins GPR:$a, GPR:$b)> { let Constraints = \"$a = $b\"; }";
    let mut client = Client::on_target(&format!("\n{tied}"), json!({}), json!({}));
    assert_eq!(client.pushed("Toy.td"), ["2:66 tied-inputs"]);
    for (column, key) in (0..).zip("def N : Inst<(outs GPR:$d), (ins)> { let Size = 4; }".chars()) {
        client.edit("Toy.td", (1, column), (1, column), &key.to_string());
        let found = client.pushed("Toy.td");
        assert!(found.contains(&"2:66 tied-inputs".to_owned()), "at column {column}: {found:?}");
    }
}

#[test]
fn only_the_end_of_a_burst_is_published() {
    let mut client = Client::opening("A.td", &[("A.td", &format!("\n{SLOW_LINE}"))], json!({}));
    for n in 0..100 {
        client.edit("A.td", (0, 0), (0, 0), &format!("def A{n}; "));
    }
    client.edit("A.td", (1, 0), (2, 0), "");
    assert_eq!(client.pushed("A.td"), NONE);
    assert_eq!(client.history("A.td").len(), 1);
}

#[test]
fn slow_check_shows_progress() {
    let capabilities = json!({"window": {"workDoneProgress": true}});
    let mut client = Client::opening("A.td", &[("A.td", SLOW_LINE)], capabilities);
    let token = client.expect_call("window/workDoneProgress/create")["token"].take();
    let begin = json!({"kind": "begin", "title": "Checking", "message": "A.td"});
    assert_eq!(client.expect_call("$/progress"), json!({"token": token, "value": begin}));
    client.edit("A.td", (0, 0), (1, 0), "");
    let end = json!({"token": token, "value": {"kind": "end"}});
    client.expect_message(|message| message["params"] == end);
}

#[test]
fn edit_of_another_file_refreshes_hints() {
    let capabilities = json!({"workspace": {"inlayHint": {"refreshSupport": true}}});
    let mut client = Client::opening("Instrs.td", PROJECT, capabilities);
    client.open("Formats.td");
    client.edit("Formats.td", (0, 17), (0, 21), "width");
    client.expect_call("workspace/inlayHint/refresh");
}

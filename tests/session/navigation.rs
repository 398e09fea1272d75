//! Finding one's way, and renaming.

use serde_json::json;

use crate::PROJECT;
use crate::client::Client;

#[test]
fn the_outline_needs_no_root() {
    let mut client = Client::start(PROJECT, json!({}));
    client.open_with("untitled:new", "/* é */ class A : Unknown { int size; }");
    let outline = client.request("textDocument/documentSymbol", client.document("untitled:new"));
    assert_eq!(outline[0]["selectionRange"]["start"], json!({"line": 0, "character": 14}));
    assert_eq!(outline[0]["children"][0]["name"], "size");
}

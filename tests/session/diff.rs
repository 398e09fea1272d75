//! `tablegen/diff`

use serde_json::{Value, json};

use crate::PROJECT;
use crate::client::Client;
use crate::folder::Folder;

fn start() -> Client {
    let mut client = Client::spawn_in(Folder::committed(PROJECT), &[]);
    client.initialize(json!({}), Value::Null);
    client.open("Instrs.td");
    client
}

fn changes(client: &mut Client) -> String {
    let page = client.request("tablegen/diff", client.document("Instrs.td"));
    page["text"].as_str().unwrap().to_owned()
}

#[test]
fn unsaved_text_is_compared_with_head() {
    let mut client = start();
    assert_eq!(changes(&mut client), "no change\n");
    client.edit("Instrs.td", (0, 17), (0, 18), "8");
    assert!(changes(&mut client).contains("ADD: Size 4 → 8"));
    client.edit("Instrs.td", (0, 17), (0, 18), "\"\"");
    assert!(changes(&mut client).starts_with("error: cannot compare `Root.td`"));
}

#[test]
fn typing_goes_on_meanwhile() {
    let mut client = start();
    client.edit("Instrs.td", (0, 17), (0, 18), "8");
    let request = client.send_request("tablegen/diff", client.document("Instrs.td"));
    for _ in 0..50 {
        client.edit("Instrs.td", (1, 0), (1, 0), " ");
    }
    let response = client.response(request);
    assert!(response["result"]["text"].as_str().unwrap().contains("Size 4 → 8"), "{response}");
}

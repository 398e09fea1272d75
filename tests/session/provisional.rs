//! What the server does while the uses of an edited class are still being evaluated.

use serde_json::{Value, json};

use crate::client::{Client, range};
use crate::{NONE, pulling};

/// With `Rounds` at 999, the uses take minutes to evaluate.
const TEXT: &str = "\
class Base<int size> { int Size = size; int Rounds = 1; }
def Limits : Base<4>;
def Standing : Absent;
def Large { list<int> All = !range(900000); }
foreach i = !range(Limits.Rounds) in foreach j = !range(Limits.Rounds) in \
def E#i#_#j { int N = !foldl(0, !range(200), sum, k, !add(sum, !mul(i, j, k))); }
def Last : Base<8> { string Text = \"word\"; }
";
const STANDING: &str = "2:15 unknown-class";

fn busy(capabilities: Value) -> Client {
    let mut client = Client::opening("A.td", &[("A.td", TEXT)], capabilities);
    assert_eq!(client.pull("A.td"), [STANDING]);
    client.edit("A.td", (0, 53), (0, 54), "999");
    client
}

#[test]
fn mistake_in_a_class_does_not_wait_for_its_uses() {
    let mut client = busy(json!({}));
    client.edit("A.td", (0, 34), (0, 38), "sise");
    client.expect_push("A.td", &["0:34 unknown-name", STANDING]);
    client.edit("A.td", (0, 34), (0, 38), "size");
    client.expect_push("A.td", &[STANDING]);
    assert!(client.history("A.td").iter().all(|it| it.contains(&STANDING.to_owned())));
}

#[test]
fn client_that_pulls_gets_that_mistake_by_push() {
    let mut client = busy(pulling());
    client.edit("A.td", (0, 34), (0, 38), "sise");
    client.expect_push("A.td", &["0:34 unknown-name"]);
    client.edit("A.td", (0, 53), (0, 56), "1");
    assert_eq!(client.pull("A.td"), ["0:34 unknown-name", STANDING]);
    client.expect_push("A.td", &NONE);
}

#[test]
fn requests_do_not_wait_and_point_into_the_new_text() {
    let mut client = busy(json!({}));
    client.edit("A.td", (0, 0), (0, 0), "\n");
    let hover = client.ask("hover", "A.td", (6, 5));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("Size = 8"), "{hover}");
    assert_eq!(client.ask("definition", "A.td", (6, 12))[0]["range"], range((1, 6), (1, 10)));
}

#[test]
fn waiting_requests_hold_up_no_hover() {
    let mut client = busy(json!({}));
    for _ in 0..30 {
        client.send_request("textDocument/diagnostic", client.document("A.td"));
    }
    assert!(client.ask("hover", "A.td", (5, 5)).is_object());
}

#[test]
fn hover_on_a_word_in_a_string_does_not_wait() {
    assert_eq!(busy(json!({})).ask("hover", "A.td", (5, 38)), Value::Null);
}

#[test]
fn provisional_hints_are_refreshed() {
    let mut client = busy(json!({"workspace": {"inlayHint": {"refreshSupport": true}}}));
    client.ask_with("inlayHint", "A.td", json!({"range": range((0, 0), (6, 0))}));
    client.edit("A.td", (0, 53), (0, 56), "2");
    client.expect_call("workspace/inlayHint/refresh");
}

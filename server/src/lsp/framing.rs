//! Message framing: a `Content-Length` header, an empty line and JSON.

use std::io::{self, BufRead, Read, Write};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

/// `None` at the end of the input. After an error, the next message can still be read.
pub(super) fn read(input: &mut impl BufRead) -> Option<serde_json::Result<Value>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_lowercase();
        // The body of a message with no length runs into the header of the next.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = Some(number.trim().parse().unwrap_or(0));
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok().filter(|&it| it as u64 == length)?;
            return Some(serde_json::from_slice(&body).or_else(|_| parse_leniently(&body)));
        }
    }
}

/// Replaces lone surrogates, which JavaScript strings can hold. Rejecting such an edit would leave
/// our text out of sync with the client's.
fn parse_leniently(body: &[u8]) -> serde_json::Result<Value> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("a valid regex")
    });
    let replace =
        |escape: &Captures<'_>| escape.get(1).map_or(&escape[0], |_| "\u{fffd}").to_owned();
    serde_json::from_str(&ESCAPE.replace_all(&String::from_utf8_lossy(body), replace))
}

pub(super) fn write(output: &mut impl Write, body: &str) -> io::Result<()> {
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}

//! Sanitizes control characters, so that a file's text cannot inject terminal escapes.

use std::io::{self, IsTerminal, Write};

/// `text` on one line, with a visible symbol for each control character.
pub(super) fn line(text: &str) -> String {
    text.chars().map(visible).collect()
}

/// As [`line`], but line ends and tabs stay.
pub(super) fn lines(text: &str) -> String {
    let keep_layout = |c: char| if matches!(c, '\n' | '\t') { c } else { visible(c) };
    text.replace("\r\n", "\n").chars().map(keep_layout).collect()
}

fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\t' => ' ',
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(c)).expect("a control picture"),
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// Standard output, unchanged in a file or a pipe and sanitized by [`lines`] on a terminal.
pub(super) fn stdout() -> Box<dyn Write + Send> {
    if io::stdout().is_terminal() { Box::new(Sanitized) } else { Box::new(io::stdout()) }
}

struct Sanitized;

impl Write for Sanitized {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write_all(lines(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

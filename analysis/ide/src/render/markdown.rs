//! Keeps the user's text from being read as Markdown, or as a terminal's escapes.

pub(crate) fn code_block(code: &str) -> String {
    fenced("tablegen", code)
}

pub(crate) fn c_block(code: &str) -> String {
    fenced("c", code)
}

pub(crate) fn text_block(text: &str) -> String {
    fenced("text", text)
}

/// The fence is longer than any run of backticks in the code.
fn fenced(language: &str, code: &str) -> String {
    let fence = "`".repeat((longest_backtick_run(code) + 1).max(3));
    format!("{fence}{language}\n{}\n{fence}", printable(code.trim_end()))
}

pub(crate) fn code_span(code: &str) -> String {
    let code = printable(&code.replace(['\r', '\n', '\t'], " "));
    match longest_backtick_run(&code) {
        // Two backticks would open a span that the next text ends.
        0 if code.is_empty() => "` `".to_owned(),
        0 => format!("`{code}`"),
        run => format!("{fence} {code} {fence}", fence = "`".repeat(run + 1)),
    }
}

/// A message, in which backticks quote code and nothing else is markup.
pub(crate) fn prose(message: &str) -> String {
    let mut markdown = String::new();
    for (index, part) in message.split('`').enumerate() {
        if index % 2 == 1 && !part.is_empty() {
            markdown += &code_span(part);
        } else {
            markdown += &escaped(part);
        }
    }
    markdown
}

/// Text in which nothing is markup.
pub(crate) fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for character in text.chars() {
        if r"\`*_[]<>&#~|!@$".contains(character) {
            markdown.push('\\');
        }
        markdown.push(if character.is_control() { ' ' } else { character });
    }
    // An address needs no brackets to become a link.
    markdown.replace("://", r"\://").replace("www.", r"www\.")
}

pub(crate) fn link(text: &str, uri: &str) -> String {
    let mut target = String::new();
    for character in uri.chars() {
        match character.is_ascii_control() || r#" "&'()<>[\]`|"#.contains(character) {
            true => target += &format!("%{:02X}", u32::from(character)),
            false => target.push(character),
        }
    }
    format!("[{}]({target})", escaped(text))
}

/// Spells out each control character but for newlines and tabs, as in `\u{1b}`.
pub(crate) fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character.is_control() && !matches!(character, '\n' | '\t') {
            true => printable.extend(character.escape_default()),
            false => printable.push(character),
        }
    }
    printable
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::{code_span, prose};

    #[test]
    fn markup_stays_text() {
        assert_eq!(prose("<b>*a*</b> in `x_*`"), r"\<b\>\*a\*\</b\> in `x_*`");
        assert_eq!(code_span("`a`\nb"), "`` `a` b ``");
    }
}

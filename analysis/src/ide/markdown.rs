//! Keeps the user's text from being read as Markdown.

/// The fence is longer than any run of backticks in the code.
pub(super) fn code_block(code: &str) -> String {
    let fence = "`".repeat((longest_backtick_run(code) + 1).max(3));
    format!("{fence}tablegen\n{}\n{fence}", code.trim_end())
}

pub(super) fn code_span(code: &str) -> String {
    let code = code.replace(['\r', '\n'], " ");
    match longest_backtick_run(&code) {
        0 => format!("`{code}`"),
        run => format!("{fence} {code} {fence}", fence = "`".repeat(run + 1)),
    }
}

/// A message, in which backticks quote code and nothing else is markup.
pub(super) fn prose(message: &str) -> String {
    let mut markdown = String::new();
    for (index, part) in message.split('`').enumerate() {
        if index % 2 == 1 && !part.is_empty() {
            markdown += &code_span(part);
            continue;
        }
        for character in part.chars() {
            if r"\*_[]<>&#~|!".contains(character) {
                markdown.push('\\');
            }
            markdown.push(if character.is_control() { ' ' } else { character });
        }
    }
    markdown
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

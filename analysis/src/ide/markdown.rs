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

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}

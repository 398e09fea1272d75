//! The text of one control comment.

use records::wording::nearest;
use records::{Code, Severity};
use syntax::{TextRange, TextSize};

pub(crate) const MARKER: &str = "tablegen-analyzer:";
pub(crate) const ALLOW: &str = "allow";
pub(crate) const ALLOW_FILE: &str = "allow-file";

pub(super) struct Allow {
    pub(super) is_for_file: bool,
    pub(super) keyword: TextRange,
    pub(super) codes: Vec<Code>,
}

pub(crate) struct Problem {
    pub(crate) range: TextRange,
    pub(crate) message: String,
    /// The codes that a misspelt one may stand for, the likeliest first.
    pub(crate) nearest: Vec<&'static str>,
}

impl Problem {
    pub(super) fn new(range: TextRange, message: impl Into<String>) -> Problem {
        Problem { range, message: message.into(), nearest: Vec::new() }
    }
}

/// `None` for an ordinary comment, even if it mentions the marker later on.
pub(crate) fn after_marker(comment: &str) -> Option<&str> {
    Some(comment.trim_start_matches(['/', '*']).trim_start().strip_prefix(MARKER)?.trim_start())
}

/// `start` is the comment's offset. Whatever follows the `)` is a reason, for people.
pub(super) fn parse(
    comment: &str,
    start: TextSize,
    known: &[Code],
    problems: &mut Vec<Problem>,
) -> Option<Allow> {
    let range_of = |part: &str| {
        let offset = part.as_ptr().addr() - comment.as_ptr().addr();
        TextRange::at(start + TextSize::new(offset as u32), TextSize::of(part))
    };
    let text = after_marker(comment)?.trim_end();
    // These are the formatter's.
    if matches!(Vec::from_iter(text.split_whitespace().take(2))[..], ["format", "off" | "on"]) {
        return None;
    }
    let mut refuse = |message: &str| {
        problems.push(Problem::new(range_of(comment.trim_end()), message));
        None
    };
    if comment.starts_with("/*") {
        return refuse("a control comment starts with `//`");
    }
    let parts = text.split_once('(').and_then(|(word, rest)| Some((word, rest.split_once(')')?.0)));
    let Some((keyword @ (ALLOW | ALLOW_FILE), list)) = parts.map(|it| (it.0.trim_end(), it.1))
    else {
        return refuse("expected `allow(CODE, …)` or `allow-file(CODE, …)`");
    };
    let names = Vec::from_iter(list.split([',', ' ', '\t']).filter(|name| !name.is_empty()));
    if names.is_empty() {
        return refuse("expected the code of a warning between the parentheses");
    }
    let code = |name| code(name, range_of(name), known).map_err(|it| problems.push(it)).ok();
    let codes = names.into_iter().filter_map(code).collect();
    Some(Allow { is_for_file: keyword == ALLOW_FILE, keyword: range_of(keyword), codes })
}

fn code(name: &str, range: TextRange, known: &[Code]) -> Result<Code, Problem> {
    match known.iter().find(|code| code.name() == name) {
        Some(code) if code.severity() == Severity::Error => {
            Err(Problem::new(range, format!("`{name}` is an error, which no comment silences")))
        }
        Some(&code) => Ok(code),
        None => {
            let allowable = known.iter().filter(|code| code.severity() != Severity::Error);
            let near = nearest(name, allowable.map(|code| code.name()));
            let advice = near.first().map(|it| format!("; did you mean `{it}`?"));
            let message =
                format!("there is no diagnostic code `{name}`{}", advice.unwrap_or_default());
            Err(Problem { range, message, nearest: near })
        }
    }
}

//! CMake's one type. Lists and paths are text, and two control characters stand for what only a
//! configuration can tell, so they survive pasting and passing.

use std::path::Path;

/// Stands for any text.
pub(super) const UNKNOWN: &str = "\u{1}";
pub(super) const BUILD_FOLDER: &str = "/\u{2}";
/// A longer value is unknown.
pub(super) const MAX_TEXT_BYTES: usize = 1 << 20;

pub(super) fn is_known(text: &str) -> bool {
    !text.as_bytes().contains(&1)
}

/// The length that the text has at least.
pub(super) fn known_len(text: &str) -> usize {
    text.bytes().filter(|&byte| byte != 1).count()
}

pub(super) fn or_unknown(text: Option<String>) -> String {
    text.unwrap_or_else(|| UNKNOWN.to_owned())
}

/// Whether `count` copies of `text` stay within reason.
pub(super) fn can_repeat(text: &str, count: usize) -> bool {
    text.len().saturating_mul(count) <= 16 * MAX_TEXT_BYTES
}

/// The elements of a list, empty ones too.
pub(super) fn elements(list: &str) -> impl Iterator<Item = &str> {
    let bytes = list.as_bytes();
    let separators =
        memchr::memchr_iter(b';', bytes).filter(move |&at| at == 0 || bytes[at - 1] != b'\\');
    let ends = separators.chain((!list.is_empty()).then_some(list.len()));
    ends.scan(0, move |start, end| Some(&list[std::mem::replace(start, end + 1)..end]))
}

/// The word after `keyword`.
pub(super) fn after<'a>(words: &[&'a str], keyword: &str) -> Option<&'a str> {
    words.iter().skip_while(|word| **word != keyword).nth(1).copied()
}

pub(super) fn from_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub(super) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || Path::new(path).is_absolute()
}

/// Whether the disk can say what is at this absolute path.
pub(super) fn is_source(path: &str) -> bool {
    is_known(path) && !path.starts_with(BUILD_FOLDER)
}

/// `path` from `base`, without `.` and `..`.
pub(super) fn absolute(base: &str, path: &str) -> String {
    let base = if is_absolute(path) || path.starts_with(UNKNOWN) { None } else { Some(base) };
    let mut all = base.into_iter().chain([path]).flat_map(|it| it.split('/'));
    let mut parts = Vec::from_iter(all.next());
    for part in all {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| last.contains(char::is_control)) => {
                parts.push(UNKNOWN);
            }
            ".." => parts.truncate(parts.len().max(2) - 1),
            _ => parts.push(part),
        }
    }
    if parts == [""] { "/".to_owned() } else { parts.join("/") }
}

/// The rest of `path`, if it is `folder` or lies below it.
pub(super) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// The folder and the name.
pub(super) fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

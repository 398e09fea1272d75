//! Small pieces of English that many messages need.

use std::fmt::Display;

/// `1 part`, `2 parts`, `2 indices`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    match (number, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "index") => format!("{number} indices"),
        _ => format!("{number} {noun}s"),
    }
}

/// `` `a`, `b` or `c` ``, with `conjunction` before the last.
pub(crate) fn quoted_list(items: impl IntoIterator<Item: Display>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| format!("`{item}`")).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

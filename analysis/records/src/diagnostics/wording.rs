//! Small pieces of English that many messages need.

use std::collections::BTreeSet;
use std::fmt::Display;

/// `1 part`, `2 parts`, `2 indices`.
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "index") => format!("{number} indices"),
        _ => format!("{number} {noun}s"),
    }
}

/// `` `a`, `b` or `c` ``, with `conjunction` before the last.
pub fn quoted_list(items: impl IntoIterator<Item: Display>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| format!("`{item}`")).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// As [`quoted_list`] with `and`, but a long list ends in `and 12 more`.
pub fn abridged_list(items: impl IntoIterator<Item: Display>) -> String {
    const MAX_SHOWN: usize = 8;
    let items: Vec<_> = items.into_iter().collect();
    if items.len() <= MAX_SHOWN {
        return quoted_list(items, "and");
    }
    let shown: Vec<_> = items[..MAX_SHOWN].iter().map(|item| format!("`{item}`")).collect();
    format!("{} and {} more", shown.join(", "), items.len() - MAX_SHOWN)
}

/// ``2 operands (`$a` and `$b`)``, or `no operands`.
pub fn counted_list(items: impl ExactSizeIterator<Item: Display>, noun: &str) -> String {
    match items.len() {
        0 => format!("no {noun}s"),
        number => format!("{} ({})", count(number, noun), quoted_list(items, "and")),
    }
}

/// The few candidates that `name` may be a misspelling of, the likeliest first.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const MAX_OFFERED: usize = 3;
    let max_distance = name.len().div_ceil(4).min(2);
    // A typo rarely changes both ends, and testing them spares most of the comparisons.
    let lowercase = |byte: u8| byte.to_ascii_lowercase();
    let ends = |text: &str| [text.bytes().next(), text.bytes().last()].map(|it| it.map(lowercase));
    let [first, last] = ends(name);
    let is_alike = |other: &&str| {
        other.len().abs_diff(name.len()) <= max_distance
            && (ends(other)[0] == first || ends(other)[1] == last)
    };
    let distance = |other: &str| {
        if other.eq_ignore_ascii_case(name) { 0 } else { strsim::osa_distance(name, other) }
    };
    let alike = candidates.into_iter().filter(is_alike).filter(|&other| other != name);
    let ranked = alike.map(|other| (distance(other), other));
    let near: BTreeSet<_> = ranked.filter(|&(distance, _)| distance <= max_distance).collect();
    near.into_iter().take(MAX_OFFERED).map(|(_, other)| other).collect()
}

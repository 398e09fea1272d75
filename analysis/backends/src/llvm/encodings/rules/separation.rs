//! Whether the disassembler can tell the encodings of one table apart.
//!
//! It sorts them into ever smaller groups by the value of some bits that it has not read yet.
//! Patterns may overlap, as a special case overlaps its general form, and distinct patterns may
//! still defeat it, so the result depends on the bits that it picks.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::llvm::encodings::{BitPattern, Mask};

/// Indices of patterns, in their first order, that agree on the bits that have been read.
struct Group {
    members: Vec<usize>,
    read: Mask,
}

/// The groups that no bits divide. With `stops_at_shortest`, a group is read only as far as its
/// first member goes, so the patterns must be sorted by width.
pub(super) fn inseparable(patterns: &[&BitPattern], stops_at_shortest: bool) -> Vec<Vec<usize>> {
    let widest = patterns.iter().map(|pattern| pattern.width).max().unwrap_or(0);
    let mut pending = vec![Group { members: (0..patterns.len()).collect(), read: Mask::default() }];
    let mut stuck = Vec::new();
    while let Some(Group { members, read }) = pending.pop() {
        let [first, _, ..] = members[..] else { continue };
        let width = if stops_at_shortest { patterns[first].width } else { widest };
        let group: Vec<_> = members.iter().map(|&index| patterns[index]).collect();
        let Some(bits) = next_bits(&group, &Mask::span(0..width).without(&read)) else {
            stuck.push(members);
            continue;
        };
        let mut values: Vec<_> =
            members.into_iter().map(|index| (value(patterns[index], &bits), index)).collect();
        values.sort_unstable();
        let parts = values.chunk_by(|left, right| left.0 == right.0).filter(|part| part.len() > 1);
        pending.extend(parts.map(|part| Group {
            members: part.iter().map(|&(_, index)| index).collect(),
            // Those that leave some of the bits open may yet differ in the others.
            read: if part[0].0.is_some() { read.or(&bits) } else { read.clone() },
        }));
    }
    stuck
}

fn next_bits(group: &[&BitPattern], unread: &Mask) -> Option<Mask> {
    let fixed_in_all = group.iter().fold(unread.clone(), |bits, it| bits.and(&it.fixed));
    if !fixed_in_all.is_empty() {
        return Some(fixed_in_all);
    }
    // Then a whole run of bits that some fix: the lowest of those that have the most values.
    let fixed_in_some =
        group.iter().fold(Mask::default(), |bits, it| bits.or(&it.fixed)).and(unread);
    let runs = fixed_in_some.runs().map(|run| {
        let values: FxHashSet<_> = group.iter().filter_map(|it| value(it, &run)).collect();
        (values.len(), run)
    });
    match runs.min_by_key(|&(values, _)| Reverse(values)) {
        Some((1.., run)) => Some(run),
        // Only a group of exactly three gets one more try.
        _ if group.len() == 3 => group.iter().find_map(|it| it.fixed.and(unread).runs().next()),
        _ => None,
    }
}

/// `None` if the pattern leaves one of the bits open.
fn value(pattern: &BitPattern, bits: &Mask) -> Option<Mask> {
    bits.without(&pattern.fixed).is_empty().then(|| pattern.ones.and(bits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stuck(texts: &[&str], stops_at_shortest: bool) -> Vec<Vec<usize>> {
        let bit = |digit: char| digit.to_digit(2).map(|digit| digit == 1);
        let patterns: Vec<BitPattern> =
            texts.iter().map(|text| text.chars().rev().map(bit).collect()).collect();
        inseparable(&patterns.iter().collect::<Vec<_>>(), stops_at_shortest)
    }

    #[test]
    fn special_case_is_separable() {
        assert!(stuck(&["....01", "..0001", "000001", "....10"], false).is_empty());
    }

    #[test]
    fn split_run_separates_only_three() {
        assert_eq!(stuck(&["..00", "11.."], false), [[0, 1]]);
        assert_eq!(stuck(&["..00", "..01", "11..", "10.."], false), [[0, 1, 2, 3]]);
        assert!(stuck(&["..00", "..01", "11.."], false).is_empty());
    }

    #[test]
    fn stops_at_shortest_pattern() {
        assert!(stuck(&["11", "0011"], false).is_empty());
        assert_eq!(stuck(&["11", "0011"], true), [[0, 1]]);
    }

    #[test]
    fn equal_patterns_are_inseparable() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let width = random.usize(1..150);
            let bit = |_| (random.u8(..4) > 0).then(|| random.bool());
            let bits: Vec<_> = (0..width * 6).map(bit).collect();
            let patterns: Vec<BitPattern> =
                bits.chunks(width).map(|bits| bits.iter().copied().collect()).collect();
            let table: Vec<_> = patterns.iter().chain(&patterns[..1]).collect();
            let groups = inseparable(&table, false);
            assert!(groups.iter().any(|group| group.contains(&0) && group.contains(&6)));
        }
    }
}

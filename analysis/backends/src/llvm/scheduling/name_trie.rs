//! Runs a regular expression on all names at once.
//!
//! A target has thousands of patterns, each run once, so compiling them would cost the most. A
//! pattern's tree is instead walked along a trie, which visits only the names that can still match.

use std::iter::successors;

use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};
use rustc_hash::FxHashSet;

/// How many nodes one pattern may visit. Only repetitions within repetitions come near.
pub(super) const MAX_STEPS: usize = 20_000_000;

/// The byte of the leaf that ends each name.
const END: u8 = 0;

#[derive(PartialEq)]
pub(super) struct NameTrie<T> {
    /// In preorder. The last is a sentinel, which ends the ranges of the others.
    nodes: Vec<TrieNode>,
    /// In the order of their names.
    values: Vec<T>,
}

#[derive(PartialEq)]
struct TrieNode {
    byte: u8,
    /// The first node after its descendants.
    end: u32,
    first_value: u32,
}

pub(super) struct TooManySteps;

impl<T: Copy> NameTrie<T> {
    pub(super) fn new(mut entries: Vec<(impl AsRef<str>, T)>) -> NameTrie<T> {
        entries.sort_unstable_by(|(left, _), (right, _)| left.as_ref().cmp(right.as_ref()));
        let mut nodes = vec![TrieNode { byte: END, end: 0, first_value: 0 }];
        let (mut open, mut previous) = (vec![0], "");
        for ((name, _), first_value) in entries.iter().zip(0..) {
            let name = name.as_ref();
            let shared = name.bytes().zip(previous.bytes()).take_while(|(a, b)| a == b).count();
            let end = nodes.len() as u32;
            open.drain(shared + 1..).for_each(|node: usize| nodes[node].end = end);
            for byte in name.bytes().skip(shared).chain([END]) {
                open.push(nodes.len());
                nodes.push(TrieNode { byte, end: 0, first_value });
            }
            previous = name;
        }
        let end = nodes.len() as u32;
        open.into_iter().for_each(|node| nodes[node].end = end);
        nodes.push(TrieNode { byte: END, end, first_value: entries.len() as u32 });
        NameTrie { nodes, values: entries.into_iter().map(|(_, value)| value).collect() }
    }

    /// The names that start with `prefix`, and in whose remainder `pattern` finds a match.
    pub(super) fn search(&self, prefix: &str, pattern: &Hir) -> Result<Vec<T>, TooManySteps> {
        let Some(start) = self.follow(0, prefix.as_bytes()) else { return Ok(Vec::new()) };
        let is_anchored = pattern.properties().look_set_prefix().contains(Look::Start);
        let starts = start..if is_anchored { start + 1 } else { self.node(start).end };
        let mut ends =
            TrieSearch { trie: self, start, steps: 0 }.advance(pattern, starts.collect())?;
        ends.sort_unstable();
        let (mut found, mut done) = (Vec::new(), 0);
        for index in ends {
            if index >= done {
                done = self.node(index).end;
                let (first, last) = (self.node(index).first_value, self.node(done).first_value);
                found.extend_from_slice(&self.values[first as usize..last as usize]);
            }
        }
        Ok(found)
    }

    /// In the order of their names.
    pub(super) fn values(&self) -> &[T] {
        &self.values
    }

    fn node(&self, index: u32) -> &TrieNode {
        &self.nodes[index as usize]
    }

    fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let end = self.node(parent).end;
        successors(Some(parent + 1), |&child| Some(self.node(child).end))
            .take_while(move |&child| child < end)
    }

    fn follow(&self, from: u32, bytes: &[u8]) -> Option<u32> {
        bytes.iter().try_fold(from, |node, &byte| {
            self.children(node).find(|&child| self.node(child).byte == byte)
        })
    }
}

struct TrieSearch<'t, T> {
    trie: &'t NameTrie<T>,
    start: u32,
    steps: usize,
}

impl<T: Copy> TrieSearch<'_, T> {
    /// The nodes at which a match of `pattern` ends that begins at one of `from`.
    fn advance(&mut self, pattern: &Hir, from: Vec<u32>) -> Result<Vec<u32>, TooManySteps> {
        self.steps += from.len();
        if self.steps > MAX_STEPS {
            return Err(TooManySteps);
        }
        let (trie, nodes) = (self.trie, from.iter().copied());
        Ok(match pattern.kind() {
            _ if from.is_empty() => from,
            HirKind::Empty => from,
            HirKind::Literal(text) => nodes.filter_map(|node| trie.follow(node, &text.0)).collect(),
            HirKind::Class(class) => (nodes.flat_map(|node| trie.children(node)))
                .filter(|&child| contains(class, trie.node(child).byte))
                .collect(),
            HirKind::Look(Look::Start) => nodes.filter(|&node| node == self.start).collect(),
            HirKind::Look(_) => {
                let is_leaf = |&node: &u32| trie.node(node).end == node + 1;
                let ends = nodes.map(|node| trie.follow(node, &[END]).unwrap_or(node));
                distinct(ends.filter(is_leaf).collect())
            }
            HirKind::Capture(group) => self.advance(&group.sub, from)?,
            HirKind::Concat(parts) => {
                parts.iter().try_fold(from, |from, part| self.advance(part, from))?
            }
            HirKind::Alternation(branches) => {
                let mut ends = Vec::new();
                for branch in branches {
                    ends.extend(self.advance(branch, from.clone())?);
                }
                distinct(ends)
            }
            HirKind::Repetition(repetition) => self.repeat(repetition, from)?,
        })
    }

    fn repeat(&mut self, it: &Repetition, mut from: Vec<u32>) -> Result<Vec<u32>, TooManySteps> {
        let (mut ends, mut seen) = (Vec::new(), FxHashSet::default());
        for rounds in 0.. {
            if rounds >= it.min {
                from.retain(|&node| seen.insert(node));
                ends.extend(&from);
            }
            if from.is_empty() || Some(rounds) == it.max {
                break;
            }
            from = self.advance(&it.sub, from)?;
        }
        Ok(ends)
    }
}

fn distinct(mut nodes: Vec<u32>) -> Vec<u32> {
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

fn contains(class: &Class, byte: u8) -> bool {
    byte != END
        && match class {
            Class::Bytes(class) => class.iter().any(|it| (it.start()..=it.end()).contains(&byte)),
            Class::Unicode(class) => {
                class.iter().any(|it| (it.start()..=it.end()).contains(&byte.into()))
            }
        }
}

#[cfg(test)]
mod tests {
    use records::posix_regex::{compile, parse};

    use super::NameTrie;

    #[test]
    fn agrees_with_a_regex_engine() {
        const PIECES: &[&str] = &[
            "a", "b", "c", "ab", ".", "[ab]", "[^a]", "(a|bc)", "(b|c$)", "(a*b)", "*", "+", "?",
            "{2}", "{1,2}", "|", "$",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        let mut text = |pieces: &[&str]| -> String {
            (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect()
        };
        let mut names: Vec<_> = (0..80).map(|_| text(&["a", "b", "c"])).collect();
        names.sort();
        names.dedup();
        let trie = NameTrie::new(names.iter().map(|name| (name, name)).collect());
        for round in 0..500 {
            let prefix = ["", "a", "bc"][round % 3];
            let pattern = format!("{}{}", ["^", ""][round % 2], text(PIECES));
            let Ok(matcher) = compile(&pattern) else { continue };
            let matches = |name: &&String| {
                name.strip_prefix(prefix).is_some_and(|rest| matcher.is_match(rest.as_bytes()))
            };
            let expected: Vec<_> = names.iter().filter(matches).collect();
            let found = trie.search(prefix, &parse(&pattern).unwrap()).ok();
            assert_eq!(found, Some(expected), "{pattern} after {prefix:?}");
        }
    }
}

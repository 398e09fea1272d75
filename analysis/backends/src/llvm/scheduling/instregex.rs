//! The instructions whose names an `instregex` pattern matches.

use std::sync::Arc;

use dashmap::DashMap;
use records::{Finding, Place, Record, RecordId, Records, posix_regex};
use regex_syntax::hir::{Hir, Look};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::instructions::scheduled;
use super::name_trie::{MAX_STEPS, NameTrie};
use crate::llvm::Target;
use crate::llvm::scheduling::SchedulingCode::*;
use crate::{Checked, Context, Release, release, td};

const SPECIAL: &[char] = &['(', ')', '[', ']', '{', '}', '^', '$', '|', '*', '+', '?', '.', '\\'];

/// The instructions that any of the patterns matches, in the order of their names. `None` if a
/// pattern is malformed or past the limit.
pub fn instregex_matches(cx: &Context<'_>, patterns: &[&str]) -> Option<Vec<RecordId>> {
    let instructions = cx.records.derived_from(td::Instruction);
    let matcher = InstregexMatcher::new(cx, &instructions);
    let mut found = FxHashSet::default();
    for pattern in FxHashSet::from_iter(patterns) {
        cx.check_cancelled();
        match matcher.search(pattern) {
            Ok(matches) => found.extend(matches.iter().copied()),
            Err(MatchError::Unmatched) => {}
            Err(MatchError::Malformed(_) | MatchError::TooManySteps) => return None,
        }
    }
    Some(instructions.iter().map(|it| it.id()).filter(|id| found.contains(id)).collect())
}

pub(super) struct InstregexMatcher<'w> {
    records: Records<'w>,
    trie: Arc<NameTrie<RecordId>>,
    /// Models are written by copying one another, so most patterns come many times.
    cache: DashMap<&'w str, Result<Arc<[RecordId]>, MatchError>, FxBuildHasher>,
    release: Release,
}

#[derive(Clone, Copy)]
enum MatchError {
    Malformed(&'static str),
    Unmatched,
    TooManySteps,
}

impl<'w> InstregexMatcher<'w> {
    pub(super) fn new(cx: &Context<'w>, instructions: &[Record<'w>]) -> Self {
        Self::with_trie(cx, trie_of(instructions))
    }

    /// For all that a model can schedule. Its readers depend only on their names.
    pub(super) fn of_target(target: &Target<'w>) -> Self {
        let trie = target.stable(target.record(), |it, _| trie_of(&scheduled(it.records)));
        Self::with_trie(target, trie.clone())
    }

    fn with_trie(cx: &Context<'w>, trie: Arc<NameTrie<RecordId>>) -> Self {
        InstregexMatcher {
            records: cx.records,
            trie,
            cache: DashMap::default(),
            release: cx.release(),
        }
    }

    /// It is an error if there are none.
    pub(super) fn matches(&self, pattern: &'w str, place: &Place) -> Checked<Arc<[RecordId]>> {
        let cached = self.cache.get(pattern).map(|found| found.clone());
        let found = cached.unwrap_or_else(|| {
            let found = self.search(pattern);
            self.cache.insert(pattern, found.clone());
            found
        });
        found.map_err(|error| self.explain(error, pattern, place).into())
    }

    /// For a matcher of one instruction, which has this `name`. Most patterns fail before parsing.
    pub(super) fn has_match(&self, pattern: &str, name: &str) -> bool {
        let mut letters = name.bytes();
        name.starts_with(self.split(pattern).0)
            && required_letters(pattern).into_iter().all(|wanted| letters.any(|it| it == wanted))
            && self.search(pattern).is_ok()
    }

    fn search(&self, pattern: &str) -> Result<Arc<[RecordId]>, MatchError> {
        let (prefix, rest) = self.split(pattern);
        let tree = match rest {
            "" => Ok(Hir::look(Look::Start)),
            "$" => Ok(Hir::concat(vec![Hir::look(Look::Start), Hir::look(Look::End)])),
            // An explicit anchor binds only to the first alternative.
            _ if rest.starts_with('^') && prefix.is_empty() => posix_regex::parse(rest),
            _ if pattern.starts_with('^') => posix_regex::parse(&format!("^{rest}")),
            _ => posix_regex::parse(&format!("^({rest})")),
        };
        let tree = tree.map_err(MatchError::Malformed)?;
        let mut found = self.trie.search(prefix, &tree).map_err(|_| MatchError::TooManySteps)?;
        if posix_regex::has_back_reference(pattern) {
            let exact = self.backtrack(prefix, &tree)?;
            found.retain(|id| exact.contains(id));
        }
        if found.is_empty() { Err(MatchError::Unmatched) } else { Ok(found.into()) }
    }

    /// The trie lets a back-reference match anything.
    fn backtrack(&self, prefix: &str, tree: &Hir) -> Result<FxHashSet<RecordId>, MatchError> {
        let (mut found, mut steps) = (FxHashSet::default(), 0);
        for &instruction in self.trie.values() {
            let name = self.records.record(instruction).name();
            let Some(rest) = name.strip_prefix(prefix) else { continue };
            let verdict = posix_regex::backtrack(tree, rest.as_bytes());
            steps += verdict.steps;
            let is_match = verdict.is_match.filter(|_| steps <= MAX_STEPS);
            found.extend(is_match.ok_or(MatchError::TooManySteps)?.then_some(instruction));
        }
        Ok(found)
    }

    /// The literal prefix and the rest. LLVM reads the rest as a pattern of its own, so it matters
    /// where the cut falls.
    fn split<'p>(&self, pattern: &'p str) -> (&'p str, &'p str) {
        let skips_anchor = self.release.has(release::INSTREGEX_PREFIX_SKIPS_ANCHOR);
        let omits_repeated = self.release.has(release::INSTREGEX_PREFIX_OMITS_REPEATED_CHARACTER);
        let text = pattern.strip_prefix('^').filter(|_| skips_anchor).unwrap_or(pattern);
        let mut cut = text.find(SPECIAL).unwrap_or(text.len());
        if has_outer_choice(text) {
            cut = 0;
        } else if omits_repeated && text[cut..].starts_with(['*', '+']) {
            cut = text[..cut].char_indices().next_back().map_or(0, |(last, _)| last);
        }
        text.split_at(cut)
    }

    fn explain(&self, error: MatchError, pattern: &str, place: &Place) -> Finding {
        let (code, problem) = match error {
            MatchError::Malformed(reason) => {
                let reason = match posix_regex::parse(pattern) {
                    Err(of_whole_pattern) => of_whole_pattern,
                    Ok(_) if self.split(pattern).1.starts_with(['{', '*', '+']) => {
                        "the character that it repeats must stand in parentheses"
                    }
                    Ok(_) => reason,
                };
                (InvalidInstregex, &*format!("is not a valid pattern: {reason}"))
            }
            MatchError::Unmatched => (
                UnmatchedInstregex,
                "matches no instruction; a pattern must match from the start of a name",
            ),
            MatchError::TooManySteps => {
                (InstregexLimit, "takes too long to match; nest fewer repetitions")
            }
        };
        Finding::new(code, place.clone(), format!("`{pattern}` {problem}"))
    }
}

fn trie_of(instructions: &[Record<'_>]) -> Arc<NameTrie<RecordId>> {
    Arc::new(NameTrie::new(instructions.iter().map(|it| (it.name(), it.id())).collect()))
}

/// Some letters and digits that every match holds, in this order.
fn required_letters(pattern: &str) -> Vec<u8> {
    let (mut letters, mut depth, mut is_plain) = (Vec::new(), 0isize, true);
    let mut bytes = pattern.bytes().peekable();
    while let Some(byte) = bytes.next() {
        depth += isize::from(byte == b'(') - isize::from(byte == b')');
        is_plain &= !matches!(byte, b'[' | b'{' | b'\\');
        let is_optional = matches!(bytes.peek(), Some(b'?' | b'*' | b'{'));
        match byte {
            b'|' if depth <= 0 => return Vec::new(),
            _ if is_plain && depth == 0 && byte.is_ascii_alphanumeric() && !is_optional => {
                letters.push(byte);
            }
            _ => {}
        }
    }
    letters
}

/// Whether a `|` or `?` stands outside all parentheses.
fn has_outer_choice(pattern: &str) -> bool {
    let mut depth = 0isize;
    pattern.bytes().any(|byte| {
        depth += isize::from(byte == b'(') - isize::from(byte == b')');
        depth == 0 && matches!(byte, b'|' | b'?')
    })
}

#[cfg(test)]
mod tests {
    use super::required_letters;

    #[test]
    fn optional_letters_are_not_required() {
        for (pattern, letters) in [
            ("^(V?)ADD(PS|PD)Y?rr$", "ADDrr"),
            ("AB*C{0,2}D", "A"),
            ("LD[RP]x", "LD"),
            ("ADD[01]|SUB", ""),
        ] {
            assert_eq!(required_letters(pattern), letters.as_bytes(), "{pattern}");
        }
    }
}

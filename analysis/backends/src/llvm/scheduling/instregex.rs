//! The instructions whose names an `instregex` pattern matches.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use records::{Finding, Place, RecordId, posix_regex};
use regex_syntax::hir::{Hir, Look};
use rustc_hash::FxBuildHasher;

use super::InstructionFacts;
use super::name_trie::NameTrie;
use crate::Version;
use crate::llvm::Target;
use crate::llvm::scheduling::SchedulingCode;

const SPECIAL: &[char] = &['(', ')', '[', ']', '{', '}', '^', '$', '|', '*', '+', '?', '.', '\\'];

pub(super) struct Patterns<'i, 'w> {
    instructions: &'i [InstructionFacts<'w>],
    trie: OnceLock<NameTrie<RecordId>>,
    /// Models are written by copying one another, so most patterns come many times.
    known: DashMap<&'w str, Result<Arc<[RecordId]>, Failure>, FxBuildHasher>,
    is_llvm_16: bool,
}

#[derive(Clone, Copy)]
enum Failure {
    Malformed(&'static str),
    Unmatched,
    TooManySteps,
}

impl<'i, 'w> Patterns<'i, 'w> {
    pub(super) fn new(target: &Target<'w>, instructions: &'i [InstructionFacts<'w>]) -> Self {
        let writes = target.records.class("ProcWriteResources");
        let is_llvm_16 = target.version() == Version::Llvm16
            && !writes.is_some_and(|class| class.has_field("StartAtCycles"));
        Patterns { instructions, trie: OnceLock::new(), known: DashMap::default(), is_llvm_16 }
    }

    /// Never empty.
    pub(super) fn matches(
        &self,
        pattern: &'w str,
        place: &Place,
    ) -> Result<Arc<[RecordId]>, Box<Finding>> {
        let known = self.known.get(pattern).map(|known| known.clone());
        let found = known.unwrap_or_else(|| {
            let found = self.search(pattern);
            self.known.insert(pattern, found.clone());
            found
        });
        found.map_err(|failure| Box::new(self.explain(failure, pattern, place)))
    }

    /// Where `name` is that of the only instruction. Most patterns are ruled out unparsed.
    pub(super) fn has_match(&self, pattern: &str, name: &str) -> bool {
        let mut letters = name.bytes();
        name.starts_with(self.split(pattern).0)
            && required_letters(pattern).into_iter().all(|wanted| letters.any(|it| it == wanted))
            && self.search(pattern).is_ok()
    }

    fn search(&self, pattern: &str) -> Result<Arc<[RecordId]>, Failure> {
        let trie = self.trie.get_or_init(|| {
            let named = self.instructions.iter().map(|it| (it.record.name(), it.record.id()));
            NameTrie::new(named.collect())
        });
        let (prefix, rest) = self.split(pattern);
        let tree = match rest {
            "" => Ok(Hir::look(Look::Start)),
            "$" => Ok(Hir::concat(vec![Hir::look(Look::Start), Hir::look(Look::End)])),
            // An anchor of the author's binds only to the first alternative.
            _ if rest.starts_with('^') && prefix.is_empty() => posix_regex::parse(rest),
            _ if pattern.starts_with('^') => posix_regex::parse(&format!("^{rest}")),
            _ => posix_regex::parse(&format!("^({rest})")),
        };
        let tree = tree.map_err(Failure::Malformed)?;
        let found = trie.search(prefix, &tree).map_err(|_| Failure::TooManySteps)?;
        if found.is_empty() { Err(Failure::Unmatched) } else { Ok(found.into()) }
    }

    /// The literal start and the rest. LLVM reads the rest as a pattern of its own, so it matters
    /// where the cut falls.
    fn split<'p>(&self, pattern: &'p str) -> (&'p str, &'p str) {
        let text = pattern.strip_prefix('^').filter(|_| !self.is_llvm_16).unwrap_or(pattern);
        let mut cut = text.find(SPECIAL).unwrap_or(text.len());
        if has_outer_choice(text) {
            cut = 0;
        } else if !self.is_llvm_16 && text[cut..].starts_with(['*', '+']) {
            cut = text[..cut].char_indices().next_back().map_or(0, |(last, _)| last);
        }
        text.split_at(cut)
    }

    fn explain(&self, failure: Failure, pattern: &str, place: &Place) -> Finding {
        let (code, problem) = match failure {
            Failure::Malformed(reason) => {
                let reason = posix_regex::parse(pattern).err().unwrap_or(
                    match self.split(pattern).1.starts_with(['{', '*', '+']) {
                        true => "the character that it repeats must stand in parentheses",
                        false => reason,
                    },
                );
                (SchedulingCode::InvalidInstregex, format!("is not a valid pattern: {reason}"))
            }
            Failure::Unmatched => (
                SchedulingCode::UnmatchedInstregex,
                "matches no instruction; a pattern must match from the start of a name".to_owned(),
            ),
            Failure::TooManySteps => (
                SchedulingCode::InstregexLimit,
                "takes too long to match; nest fewer repetitions".to_owned(),
            ),
        };
        Finding::new(code, place.clone(), format!("`{pattern}` {problem}"))
    }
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
    fn no_letter_is_required_that_a_match_can_lack() {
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

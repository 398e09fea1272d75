//! Whether a macro can paste a name together from the words that it is given.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::SourceFile;
use super::macros::{Chain, Piece};
use super::words::Word;

/// The offsets in a name, as bits. Only the ends of a longer name are compared.
type Offsets = u128;

/// Calls `report` for each of `names` and each chain that can make it, and says whether a call of
/// its macro is in sight.
pub(super) fn find<'a, 'n>(
    files: &'a [Arc<SourceFile>],
    names: &[&'n str],
    mut report: impl FnMut(&'n str, &'a SourceFile, &'a Chain, bool),
) {
    let callers = OnceCell::new();
    for file in files {
        for chain in &file.macros.chains {
            let mut fitting = names.iter().filter(|name| has_ends_of(chain, name)).peekable();
            if fitting.peek().is_some() {
                let callers = callers.get_or_init(|| callers_by_macro(files));
                let words = arguments(callers, file, Word::new(&chain.macro_name));
                let made = fitting.filter(|name| can_make(chain, &words, name));
                made.for_each(|name| report(name, file, chain, !words.is_empty()));
            }
        }
    }
}

fn has_ends_of(chain: &Chain, name: &str) -> bool {
    !matches!(chain.pieces.first(), Some(Piece::Text(text)) if !name.starts_with(&**text))
        && !matches!(chain.pieces.last(), Some(Piece::Text(text)) if !name.ends_with(&**text))
}

type Callers<'a> = FxHashMap<Word, Vec<&'a SourceFile>>;

fn callers_by_macro(files: &[Arc<SourceFile>]) -> Callers<'_> {
    let mut callers = Callers::default();
    for file in files {
        for pairs in [&file.macros.arguments, &file.macros.forwarders] {
            for calls in pairs.chunk_by(|a, b| a.0 == b.0) {
                callers.entry(calls[0].0).or_default().push(file);
            }
        }
    }
    callers
}

/// The words that reach the macro `name` of `file`, directly or through other macros.
fn arguments(callers: &Callers<'_>, file: &SourceFile, name: Word) -> FxHashSet<Word> {
    let (mut words, mut pending) = (FxHashSet::default(), vec![(file, name)]);
    let mut seen = FxHashSet::default();
    while let Some((file, name)) = pending.pop() {
        let visible = callers.get(&name).into_iter().flatten();
        for &caller in visible.filter(|caller| file.shares_macros_with(caller)) {
            if seen.insert((std::ptr::from_ref(caller), name)) {
                words.extend(paired_with(&caller.macros.arguments, name));
                pending.extend(paired_with(&caller.macros.forwarders, name).map(|it| (caller, it)));
            }
        }
    }
    words
}

fn paired_with(pairs: &[(Word, Word)], first: Word) -> impl Iterator<Item = Word> {
    let from = &pairs[pairs.partition_point(|pair| pair.0 < first)..];
    from.iter().take_while(move |pair| pair.0 == first).map(|pair| pair.1)
}

fn can_make(chain: &Chain, words: &FxHashSet<Word>, name: &str) -> bool {
    let name = name.as_bytes();
    // With no call in sight, a generated file has the calls, and the fixed parts must tell.
    let is_distinctive = |piece: &Piece| matches!(piece, Piece::Text(text) if text.len() > 2);
    if words.is_empty() && !chain.pieces.iter().any(is_distinctive) {
        return false;
    }
    if name.len() >= Offsets::BITS as usize {
        return true;
    }
    let is_argument = |part| words.is_empty() || words.contains(&Word::of_bytes(part));
    let mut reached: Offsets = 1;
    for piece in &chain.pieces {
        let mut next = 0;
        for start in 0..=name.len() {
            if (reached >> start) & 1 == 0 {
                continue;
            }
            match piece {
                Piece::Text(text) if name[start..].starts_with(text.as_bytes()) => {
                    next |= 1 << (start + text.len());
                }
                Piece::Text(_) => {}
                // An argument may be empty, or itself pasted from several words.
                Piece::Parameter => {
                    let ends = (start + 1..=name.len()).filter(|&it| is_argument(&name[start..it]));
                    reached = ends.fold(reached, |reached, end| reached | 1 << end);
                    next = reached;
                }
            }
        }
        reached = next;
    }
    (reached >> name.len()) & 1 == 1
}

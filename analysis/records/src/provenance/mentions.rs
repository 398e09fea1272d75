//! Finds a name in the strings of an expression, as in `AllTypesMatch<["lhs", "rhs"]>`.
//!
//! Equal instances of a class are one record, so a path through its fields would lead to whichever
//! was written first.

use super::Mark;
use crate::hir::Expr;
use crate::store::{Site, Store};

/// The bytes of `word` in each string at or below `site` that is that word or holds `$word`.
pub(super) fn mentions(store: &Store, site: Site, word: &str) -> Vec<Mark> {
    let item = &store.items[site.item].hir;
    let (mut marks, mut pending) = (Vec::new(), vec![site.node]);
    while let Some(node) = pending.pop() {
        pending.extend(item[node].parts().into_iter().rev());
        let (Expr::String(text) | Expr::Code(text)) = &item[node] else { continue };
        let is_mention = |&start: &usize| {
            let continues = |next: char| next.is_alphanumeric() || next == '_';
            text == word
                || text[..start].ends_with('$')
                    && !text[start + word.len()..].starts_with(continues)
        };
        let starts = text.match_indices(word).map(|(start, _)| start).filter(is_mention);
        marks.extend(starts.map(|start| Mark {
            site: site.sibling(node),
            bytes: Some(start as u32..(start + word.len()) as u32),
        }));
    }
    marks
}

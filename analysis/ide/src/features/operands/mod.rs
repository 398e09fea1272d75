//! `$operand` names.
//!
//! The language gives them no scope. Two tokens name one operand if they go into the same record.

mod gather;
mod tokens;

use records::hir::{MemberKind, StatementKind, TypeKind};
use records::store::Site;
use rustc_hash::FxHashSet;
use syntax::TextSize;

use self::gather::Gatherer;
pub(super) use self::tokens::{Spelling, Token, dollar_names, tokens};
use super::partition::Partition;
use super::users::{all_shapes, shapes_under, statements};
use super::{Cursor, View};

/// The cursor may stand on its `$` too.
pub(super) fn token_at(view: &View<'_>, cursor: &Cursor<'_>) -> Option<Token> {
    let all = tokens(view, view.site_at(cursor)?.item, None);
    let at = |offset: TextSize| all.iter().find(|token| token.range.contains_inclusive(offset));
    at(cursor.offset).or_else(|| at(cursor.offset + TextSize::of('$'))).copied()
}

/// The tokens that share a record with the name at `site`. Those of its statement come first.
pub(super) fn neighbours(view: &View<'_>, site: Site, name: &str) -> Vec<Token> {
    let mut gatherer = Gatherer::new(view, name);
    let mut found = gatherer.written_beside(site);
    let Some(&start) = found.iter().find(|&&token| gatherer.tokens[token].site == site) else {
        return Vec::new();
    };
    let is_field = |token: &usize| gatherer.tokens[*token].spelling == Spelling::Field;
    found.retain(|token| is_field(token) == is_field(&start));
    found.sort_by_key(|&token| gatherer.tokens[token].range.start());
    let mut seen: FxHashSet<usize> = found.iter().copied().collect();
    for shape in shapes_under(view, site) {
        let group = gatherer.in_shape(shape);
        if group.contains(&start) {
            found.extend(group.into_iter().filter(|&token| seen.insert(token)));
        }
    }
    found.into_iter().map(|token| gatherer.tokens[token]).collect()
}

/// The neighbours of the names at `sites`, and theirs in turn: all that must be spelt alike.
pub(super) fn relatives(view: &View<'_>, sites: &[Site], name: &str) -> Vec<Token> {
    let mut gatherer = Gatherer::new(view, name);
    let mut partition = Partition::new();
    let mut join = |group: &[usize]| group.iter().for_each(|&it| partition.join(group[0], it));
    let mut starts = Vec::new();
    for &site in sites {
        let mut beside = gatherer.written_beside(site);
        starts.extend(beside.iter().filter(|&&token| gatherer.tokens[token].site == site));
        beside.retain(|&token| gatherer.tokens[token].spelling != Spelling::Field);
        join(&beside);
    }
    join(&starts);
    all_shapes(view).into_iter().for_each(|shape| join(&gatherer.in_shape(shape)));
    let leader = starts.first().map(|&start| partition.leader(start));
    let tokens = gatherer.tokens.into_iter().enumerate();
    tokens.filter(|&(index, _)| Some(partition.leader(index)) == leader).map(|it| it.1).collect()
}

/// The places in lists of operands, or else the first in a dag, as in a pattern.
pub(super) fn declarations(neighbours: &[Token]) -> Vec<Token> {
    let spelt = |spelling| neighbours.iter().copied().filter(move |it| it.spelling == spelling);
    let listed: Vec<Token> = spelt(Spelling::Listed).collect();
    if listed.is_empty() { spelt(Spelling::InDag).take(1).collect() } else { listed }
}

/// Whether a field is declared with a type that can encode an operand.
pub(super) fn may_be_encoded(view: &View<'_>, declaration: Site) -> bool {
    let statements = statements(&view.store.items[declaration.item].hir).into_iter();
    let mut members = statements.flat_map(|statement| match &statement.kind {
        StatementKind::Class { body, .. } | StatementKind::Def { body, .. } => &body.members[..],
        _ => &[],
    });
    members.any(|member| {
        matches!(&member.kind, MemberKind::Field { ty, name, .. }
            if name.node == declaration.node && matches!(ty.kind, TypeKind::Bit | TypeKind::Bits(_)))
    })
}

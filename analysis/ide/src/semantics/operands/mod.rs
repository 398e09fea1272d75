//! `$operand` names.
//!
//! The language gives them no scope. Two tokens name one operand if they go into the same record.

mod collect;
mod tokens;

use records::hir::{MemberKind, StatementKind, TypeKind};
use records::store::{RecordId, Site};
use rustc_hash::FxHashSet;
use syntax::TextSize;

use self::collect::TokenCollector;
pub(crate) use self::tokens::{OperandToken, Spelling, dollar_names, tokens};
use super::union_find::UnionFind;
use super::{Cursor, RootView, origins, statements};
use crate::semantics::dependents::{all_shapes, shapes_under};

/// The cursor may stand on its `$` too.
pub(crate) fn token_at(view: &RootView<'_>, cursor: &Cursor<'_>) -> Option<OperandToken> {
    let all = tokens(view, cursor.site(view)?.item, None);
    let at = |offset: TextSize| all.iter().find(|token| token.range.contains_inclusive(offset));
    at(cursor.offset).or_else(|| at(cursor.offset + TextSize::of('$'))).copied()
}

/// The tokens that share a record with the name at `site`. Those of its statement come first.
pub(crate) fn occurrences(view: &RootView<'_>, site: Site, name: &str) -> Vec<OperandToken> {
    let mut collector = TokenCollector::new(view, name);
    let mut found = collector.written_beside(site);
    let Some(&start) = found.iter().find(|&&token| collector.tokens[token].site == site) else {
        return Vec::new();
    };
    let is_field = |token: &usize| collector.tokens[*token].spelling == Spelling::Field;
    found.retain(|token| is_field(token) == is_field(&start));
    found.sort_by_key(|&token| collector.tokens[token].range.start());
    let mut seen: FxHashSet<usize> = found.iter().copied().collect();
    for shape in shapes_under(view, site) {
        let group = collector.in_shape(shape);
        if group.contains(&start) {
            found.extend(group.into_iter().filter(|&token| seen.insert(token)));
        }
    }
    found.into_iter().map(|token| collector.tokens[token]).collect()
}

/// The transitive closure of [`occurrences`]: all tokens that a rename must change together.
pub(crate) fn linked_occurrences(
    view: &RootView<'_>,
    sites: &[Site],
    name: &str,
) -> Vec<OperandToken> {
    let mut collector = TokenCollector::new(view, name);
    let mut sets = UnionFind::new();
    let mut join = |group: &[usize]| group.iter().for_each(|&it| sets.union(group[0], it));
    let mut starts = Vec::new();
    for &site in sites {
        let mut beside = collector.written_beside(site);
        starts.extend(beside.iter().filter(|&&token| collector.tokens[token].site == site));
        beside.retain(|&token| collector.tokens[token].spelling != Spelling::Field);
        join(&beside);
    }
    join(&starts);
    all_shapes(view).into_iter().for_each(|shape| join(&collector.in_shape(shape)));
    let Some(own) = starts.first().map(|&start| sets.find(start)) else { return Vec::new() };
    let tokens = collector.tokens.into_iter().enumerate();
    tokens.filter(|&(index, _)| sets.find(index) == own).map(|it| it.1).collect()
}

/// The places in lists of operands, or else the first in a dag, as in a pattern.
pub(crate) fn declarations(occurrences: &[OperandToken]) -> Vec<OperandToken> {
    let spelt = |spelling| occurrences.iter().copied().filter(move |it| it.spelling == spelling);
    let listed: Vec<OperandToken> = spelt(Spelling::Listed).collect();
    if listed.is_empty() { spelt(Spelling::InDag).take(1).collect() } else { listed }
}

/// Where a record's own statement, or else the nearest of its classes, lists an operand.
pub(crate) fn listed(view: &RootView<'_>, record: RecordId, name: &str) -> Option<OperandToken> {
    let store = view.store;
    let classes = view.records().record(record).superclasses().rev();
    let classes =
        classes.filter_map(|it| Some(store.class(store.find_class(it.name())?)?.signature.site));
    let sites = origins::sites(store, view.derivation(record)?).chain(classes);
    let mut all = sites.flat_map(|site| tokens(view, site.item, Some(name)));
    all.find(|token| token.spelling == Spelling::Listed)
}

/// Whether a field is declared with a type that can encode an operand.
pub(crate) fn may_be_encoded(view: &RootView<'_>, declaration: Site) -> bool {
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

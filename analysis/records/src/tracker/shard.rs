//! The reads that one thread has noted, as a linked list of readers for each dependency.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Dependency, Query, QueryKind};
use crate::store::Id;

const PAGE: usize = 64;

/// A query stays listed when it no longer reads something, until that changes.
#[derive(Default)]
pub(super) struct Shard {
    /// The latest reader of each record. Rules go through records in order, so a list beats a map.
    records: Vec<Option<Box<[Option<Link>; PAGE]>>>,
    /// The latest reader of all else.
    others: FxHashMap<Dependency, Option<Link>>,
    links: Vec<Link>,
    /// Fields are tracked for all queries of a kind at once.
    fields: FxHashSet<(Dependency, QueryKind)>,
}

#[derive(Clone, Copy)]
struct Link {
    query: Query,
    /// An index into [`Shard::links`], or [`Link::END`].
    earlier: u32,
}

impl Link {
    const END: u32 = u32::MAX;
}

impl Shard {
    pub(super) fn add(&mut self, dependency: Dependency, query: Query) {
        let Shard { records, others, links, .. } = self;
        let latest = match dependency {
            Dependency::Record(record) => {
                let page = record.index() / PAGE;
                if records.len() <= page {
                    records.resize(page + 1, None);
                }
                &mut records[page].get_or_insert_with(|| Box::new([None; PAGE]))
                    [record.index() % PAGE]
            }
            _ => others.entry(dependency).or_default(),
        };
        if latest.is_none_or(|it| it.query != query) {
            prepend(latest, query, links);
        }
    }

    pub(super) fn link_count(&self) -> usize {
        self.links.len()
    }

    pub(super) fn add_field(&mut self, field: Dependency, kind: QueryKind) {
        self.fields.insert((field, kind));
    }

    pub(super) fn kinds_that_read(&self, fields: &[Dependency]) -> impl Iterator<Item = QueryKind> {
        self.fields.iter().filter(|(field, _)| fields.contains(field)).map(|&(_, kind)| kind)
    }

    /// Moves the readers that `is_affected` picks to `taken`.
    pub(super) fn take(
        &mut self,
        dependency: Dependency,
        is_affected: impl Fn(Query) -> bool,
        taken: &mut Vec<Query>,
    ) {
        let latest = match dependency {
            Dependency::Record(record) => {
                let page = self.records.get_mut(record.index() / PAGE).and_then(Option::as_mut);
                page.map(|page| &mut page[record.index() % PAGE])
            }
            _ => self.others.get_mut(&dependency),
        };
        let Some(latest) = latest else { return };
        let mut next = latest.take();
        while let Some(Link { query, earlier }) = next {
            next = self.links.get(earlier as usize).copied();
            match is_affected(query) {
                true => taken.push(query),
                false => prepend(latest, query, &mut self.links),
            }
        }
    }

    /// Drops repeated readers, and the links that no list has any more.
    pub(super) fn compact(&mut self) {
        self.others.retain(|_, latest| latest.is_some());
        let (old, mut queries) = (std::mem::take(&mut self.links), Vec::new());
        let pages = self.records.iter_mut().flatten().flat_map(|page| page.iter_mut());
        for latest in pages.chain(self.others.values_mut()) {
            let all =
                std::iter::successors(latest.take(), |it| old.get(it.earlier as usize).copied());
            queries.extend(all.map(|it| it.query));
            queries.sort_unstable();
            queries.dedup();
            queries.drain(..).for_each(|query| prepend(latest, query, &mut self.links));
        }
    }
}

fn prepend(latest: &mut Option<Link>, query: Query, links: &mut Vec<Link>) {
    let earlier = if latest.is_some() { links.len() as u32 } else { Link::END };
    links.extend(latest.replace(Link { query, earlier }));
}

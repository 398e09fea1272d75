//! Chooses the one token that stands for many failing records.
//!
//! A failure has a chain of suspects: the token in a template, the arguments that fed it, the uses
//! around those. The innermost suspect takes the blame if most statements that pass through it
//! fail. If not, the template is fine, and the blame moves outward.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::trace::{Mark, Trail};
use crate::diagnostics::MOST_ERRORS;
use crate::hir::StatementKind;
use crate::replay::{Evaluation, Sources};
use crate::store::{Callee, ItemKey, Lineage, LineageId, Site, Store, Symbol};

pub(super) struct Suspect {
    pub(super) mark: Mark,
    role: Role,
    /// The `def` or `defm` that holds it, which matters inside a multiclass.
    holder: Site,
}

impl Suspect {
    pub(super) fn writes(&self) -> bool {
        self.role == Role::Writes
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Stands for the failing part itself.
    Writes,
    /// A use that gives values on which the failing part depends.
    Feeds,
    Uses,
}

pub(super) struct Failure {
    /// Never empty.
    pub(super) suspects: Vec<Suspect>,
    pub(super) statement: ItemKey,
    /// An operator that fails only for some values is no slip by itself.
    pub(super) blames_values: bool,
}

pub(super) fn suspects(store: &Store, trail: Trail, lineage: Option<LineageId>) -> Vec<Suspect> {
    let Trail { marks, calls } = trail;
    let calls: Vec<_> = calls.into_iter().map(|call| &store.history.calls[call]).collect();
    let (written, outside) =
        marks.last().map(|(mark, level)| (mark.site, *level)).expect("a trail has a mark");
    let holder = |level: usize| {
        let defm =
            calls.iter().take(level).rfind(|call| matches!(call.callee, Callee::Multiclass(_)));
        defm.map(|call| call.site)
            .or(lineage.map(|lineage| store.written_site(lineage)))
            .unwrap_or(written)
    };
    let mut suspects: Vec<_> = marks
        .into_iter()
        .map(|(mark, level)| Suspect { mark, role: Role::Writes, holder: holder(level) })
        .collect();
    let mut needed: Vec<Symbol> = store.values.variables(store.items.meaning(written));
    for (level, call) in calls.iter().enumerate().skip(outside) {
        let role = if needed.is_empty() { Role::Uses } else { Role::Feeds };
        let mut given = Vec::new();
        // A default can need only the arguments before it.
        for binding in call.bindings.iter().rev() {
            if needed.contains(&binding.name) {
                needed.retain(|&name| name != binding.name);
                needed.extend(store.values.variables(binding.value));
                given.extend((!binding.is_default).then_some(binding.written));
            }
        }
        if !matches!(call.callee, Callee::Round(_)) {
            let site = if let [only] = given[..] { only } else { call.site };
            suspects.push(Suspect { mark: site.into(), role, holder: holder(level + 1) });
        }
    }
    suspects
}

/// Some failures that one diagnostic reports, and which of their suspects it stands on.
pub(super) struct Verdict {
    pub(super) failures: Vec<usize>,
    pub(super) suspect: usize,
}

pub(super) struct Judge<'a> {
    evaluation: &'a Evaluation,
    sources: &'a Sources<'a>,
    failures: &'a [Failure],
    /// For each `def` and `defm` in a multiclass, how many statements expand it.
    expansions: OnceCell<FxHashMap<Site, usize>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        evaluation: &'a Evaluation,
        sources: &'a Sources<'a>,
        failures: &'a [Failure],
    ) -> Judge<'a> {
        Judge { evaluation, sources, failures, expansions: OnceCell::new() }
    }

    /// `group` has failures of one kind that share their suspects up to and including `suspect`.
    pub(super) fn verdicts(&self, group: Vec<usize>, suspect: usize) -> Vec<Verdict> {
        let next = |&failure: &usize| self.failures[failure].suspects.get(suspect + 1);
        if group.iter().any(|failure| next(failure).is_none()) {
            return vec![Verdict { failures: group, suspect }];
        }
        let parts =
            super::groups(group.iter().copied(), |failure| next(failure).map(|next| &next.mark));
        let first = &self.failures[group[0]];
        let statements: FxHashSet<ItemKey> =
            group.iter().map(|&index| self.failures[index].statement).collect();
        let is_one_value = parts.len() == 1
            && match first.suspects[suspect + 1].role {
                Role::Writes => true,
                Role::Feeds => first.blames_values,
                Role::Uses => false,
            };
        if is_one_value || !self.fails_mostly(&first.suspects[suspect], statements.len()) {
            let outer: Vec<_> =
                parts.into_iter().flat_map(|part| self.verdicts(part, suspect + 1)).collect();
            let is_authors =
                self.sources.is_authors(&self.evaluation.store, first.suspects[suspect].mark.site);
            if outer.len() <= MOST_ERRORS || !is_authors {
                return outer;
            }
        }
        vec![Verdict { failures: group, suspect }]
    }

    fn fails_mostly(&self, suspect: &Suspect, failing: usize) -> bool {
        let (store, site) = (&self.evaluation.store, suspect.mark.site);
        if failing <= MOST_ERRORS && !self.sources.is_authors(store, site) {
            return false;
        }
        let passing_through = match &store.items[site.item].hir.statement.kind {
            StatementKind::Class { name, .. } => {
                let members = self.evaluation.records().derived_unordered(&name.text).into_iter();
                members
                    .filter_map(|record| Some(store.body(record.id())?.item))
                    .collect::<FxHashSet<_>>()
                    .len()
            }
            StatementKind::Multiclass { .. } => self
                .expansions
                .get_or_init(|| self.count_expansions())
                .get(&suspect.holder)
                .copied()
                .unwrap_or(0),
            _ => 0,
        };
        2 * failing > passing_through
    }

    fn count_expansions(&self) -> FxHashMap<Site, usize> {
        let store = &self.evaluation.store;
        let mut counts: FxHashMap<Site, (usize, Option<ItemKey>)> = FxHashMap::default();
        for body in self.evaluation.all_records().filter_map(|record| store.body(record.id())) {
            for stage in store.stages(body.lineage) {
                let site = match stage {
                    Lineage::Written(recipe) => store.history.recipes[recipe].site,
                    Lineage::Expanded { call, .. }
                        if let Some(call) = store.call_chain(call).last() =>
                    {
                        store.history.calls[call].site
                    }
                    _ => continue,
                };
                // The records of a statement are consecutive.
                if site.item != body.item {
                    let (count, last) = counts.entry(site).or_default();
                    *count += usize::from(last.replace(body.item) != Some(body.item));
                }
            }
        }
        counts.into_iter().map(|(site, (count, _))| (site, count)).collect()
    }
}

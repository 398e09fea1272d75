//! Chooses the one token that stands for many failing records.
//!
//! A problem has a chain of candidates: the token in a template, the arguments that fed it, the
//! uses around those. The innermost candidate takes the blame if most statements that pass through
//! it fail. If not, the template is fine, and the blame moves outward.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::trace::{Mark, Trace};
use super::{groups, location, related};
use crate::diagnostics::{Code, Diagnostic, Family, MAX_ERRORS};
use crate::hir::StatementKind;
use crate::names::ClassName;
use crate::replay::{Evaluation, Sources};
use crate::store::{Callee, Derivation, DerivationId, ItemKey, Site, Store, Symbol};

/// One diagnostic for each blamed token, with the indices of the problems that it reports.
pub(super) fn blame(
    evaluation: &Evaluation,
    sources: &Sources<'_>,
    problems: &[Problem<'_>],
) -> Vec<(Diagnostic, Vec<usize>)> {
    let blamer = Blamer { evaluation, sources, problems, expansions: OnceCell::new() };
    let alike =
        groups(0..problems.len(), |&it| (problems[it].code, &problems[it].candidates[0].mark));
    let blamed = alike.into_iter().flat_map(|group| blamer.split(group, 0));
    blamed.map(|(group, depth)| (blamer.diagnostic(&problems[group[0]], depth), group)).collect()
}

/// An evaluation error or a finding, with the tokens that could take the blame for it.
pub(super) struct Problem<'a> {
    pub(super) code: Code,
    pub(super) message: &'a str,
    /// The innermost first. Never empty.
    pub(super) candidates: Vec<Candidate>,
    pub(super) statement: ItemKey,
    /// An operator that fails only for some values is no mistake by itself.
    pub(super) blames_values: bool,
}

pub(super) struct Candidate {
    mark: Mark,
    kind: CandidateKind,
    /// The `def` or `defm` that holds it, which matters inside a multiclass.
    holder: Site,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CandidateKind {
    /// Stands for the failing part itself.
    Writes,
    /// A use that gives values on which the failing part depends.
    Feeds,
    Uses,
}

pub(super) fn candidates(
    store: &Store,
    trace: Trace,
    derivation: Option<DerivationId>,
) -> Vec<Candidate> {
    let Trace { marks, calls } = trace;
    let calls: Vec<_> = calls.into_iter().map(|call| &store.history.calls[call]).collect();
    let (written, outside) =
        marks.last().map(|(mark, level)| (mark.site, *level)).expect("a trace has a mark");
    let holder = |level: usize| {
        let defm =
            calls.iter().take(level).rfind(|call| matches!(call.callee, Callee::Multiclass(_)));
        let def = derivation.map(|derivation| store.written_site(derivation));
        defm.map(|call| call.site).or(def).unwrap_or(written)
    };
    let writer =
        |(mark, level)| Candidate { mark, kind: CandidateKind::Writes, holder: holder(level) };
    let mut candidates: Vec<_> = marks.into_iter().map(writer).collect();
    let mut needed: Vec<Symbol> = store.values.variables(store.items.meaning(written));
    for (level, call) in calls.iter().enumerate().skip(outside) {
        let kind = if needed.is_empty() { CandidateKind::Uses } else { CandidateKind::Feeds };
        let mut given = Vec::new();
        // A default can need only the arguments before it.
        for binding in call.bindings.iter().rev() {
            if needed.contains(&binding.name) {
                needed.retain(|&name| name != binding.name);
                needed.extend(store.values.variables(binding.value));
                given.extend((!binding.is_default).then_some(binding.written));
            }
        }
        if !matches!(call.callee, Callee::Iteration(_)) {
            let site = if let [only] = given[..] { only } else { call.site };
            candidates.push(Candidate { mark: site.into(), kind, holder: holder(level + 1) });
        }
    }
    candidates
}

struct Blamer<'a> {
    evaluation: &'a Evaluation,
    sources: &'a Sources<'a>,
    problems: &'a [Problem<'a>],
    /// For each `def` and `defm` in a multiclass, how many statements expand it.
    expansions: OnceCell<FxHashMap<Site, usize>>,
}

impl Blamer<'_> {
    /// Splits problems that share their candidates up to and including `depth` into groups, each
    /// with the depth of the candidate that takes the blame.
    fn split(&self, group: Vec<usize>, depth: usize) -> Vec<(Vec<usize>, usize)> {
        let next = |&problem: &usize| self.problems[problem].candidates.get(depth + 1);
        if group.iter().any(|problem| next(problem).is_none()) {
            return vec![(group, depth)];
        }
        let parts = groups(group.iter().copied(), |problem| next(problem).map(|next| &next.mark));
        let first = &self.problems[group[0]];
        let statements: FxHashSet<ItemKey> =
            group.iter().map(|&index| self.problems[index].statement).collect();
        let is_one_value = parts.len() == 1
            && match first.candidates[depth + 1].kind {
                CandidateKind::Writes => true,
                CandidateKind::Feeds => first.blames_values,
                CandidateKind::Uses => false,
            };
        if is_one_value || !self.fails_mostly(&first.candidates[depth], statements.len()) {
            let outer: Vec<_> =
                parts.into_iter().flat_map(|it| self.split(it, depth + 1)).collect();
            // A tree that builds may hold many unrelated mistakes behind one class.
            let is_lint = first.code.family() == Family::Lints;
            if is_lint
                || outer.len() <= MAX_ERRORS
                || !self.is_in_user_code(&first.candidates[depth])
            {
                return outer;
            }
        }
        vec![(group, depth)]
    }

    /// Links the templates inside the blamed token, and the first failing use outside it.
    fn diagnostic(&self, problem: &Problem<'_>, depth: usize) -> Diagnostic {
        let Problem { code, message, candidates, .. } = problem;
        let at = |it: usize| location(&self.evaluation.store, self.sources, &candidates[it].mark);
        // A header that merely passes the user's value on explains nothing.
        let explains = |&index: &usize| {
            candidates[depth].kind != CandidateKind::Writes
                || self.is_in_user_code(&candidates[index])
        };
        let note = |index| if index == 0 { "it fails here" } else { "it is passed on here" };
        let inside = (0..depth).rev().filter(explains).map(|it| related(at(it), note(it)));
        let last = candidates.len() - 1;
        let outside = (depth < last).then(|| related(at(last), "for this use"));
        let related = inside.chain(outside).collect();
        Diagnostic { related, ..Diagnostic::new(*code, at(depth), message.to_string()) }
    }

    fn is_in_user_code(&self, candidate: &Candidate) -> bool {
        self.sources.is_user_code(&self.evaluation.store, candidate.mark.site)
    }

    fn fails_mostly(&self, candidate: &Candidate, failing: usize) -> bool {
        if failing <= MAX_ERRORS && !self.is_in_user_code(candidate) {
            return false;
        }
        let store = &self.evaluation.store;
        let passing_through = match &store.items[candidate.mark.site.item].hir.statement.kind {
            StatementKind::Class { name, .. } => {
                let members = self.evaluation.records().derived_unordered(ClassName(&name.text));
                let statements = members.iter().filter_map(|it| Some(store.body(it.id())?.item));
                statements.collect::<FxHashSet<_>>().len()
            }
            StatementKind::Multiclass { .. } => {
                let expansions = self.expansions.get_or_init(|| self.count_expansions());
                expansions.get(&candidate.holder).copied().unwrap_or(0)
            }
            _ => 0,
        };
        2 * failing > passing_through
    }

    fn count_expansions(&self) -> FxHashMap<Site, usize> {
        let store = &self.evaluation.store;
        let mut counts: FxHashMap<Site, (usize, Option<ItemKey>)> = FxHashMap::default();
        for body in self.evaluation.all_records().filter_map(|record| store.body(record.id())) {
            for stage in store.stages(body.derivation) {
                let site = match stage {
                    Derivation::Written(recipe) => store.history.recipes[recipe].site,
                    Derivation::Expanded { call, .. }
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

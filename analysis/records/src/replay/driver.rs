//! One walk over a program's top-level statements.

use std::sync::Arc;

use super::cache::{CachedStatement, ScopeKey, StatementCache};
use super::pausing::{Outlook, Pausing, is_template};
use crate::eval::{
    DatedError, EvalError, EvalInput, EvaluationCode, Evaluator, LostNames, ROOT_WORK, ScopeEffect,
    SideEffects,
};
use crate::hir::{self, ItemTree, StatementKind};
use crate::store::{BodyId, FileKey, Id, ItemKey, RecordId, Site, Store, Symbols};

/// A root that gets this far is most likely an LLVM target.
const WORK_OF_A_TARGET: u64 = 200_000;

#[derive(Default)]
pub(super) struct RunResult {
    pub(super) records: Vec<(RecordId, BodyId)>,
    pub(super) statements: Vec<ItemKey>,
    /// The statements that an error has touched, and those that enclose them.
    pub(super) failed: Vec<ItemKey>,
    pub(super) errors: Vec<(ItemKey, EvalError)>,
    pub(super) dated_errors: Vec<DatedError>,
    lost: Vec<LostNames>,
    outrun_lets: Vec<ItemKey>,
    pub(super) is_damaged: bool,
    pub(super) evaluated: usize,
    pub(super) reused: usize,
    pub(super) work: u64,
    /// That of the statements that were evaluated although they were not edited.
    work_of_dependents: u64,
    pub(super) edited: Vec<ItemKey>,
    /// An edited class or multiclass has an error.
    pub(super) has_broken_template: bool,
    pub(super) is_paused: bool,
}

type IncludeOpener<'a> = dyn FnMut(&str) -> Option<(FileKey, Arc<hir::File>)> + 'a;

pub(super) struct Driver<'a> {
    evaluator: Evaluator<'a>,
    input: EvalInput<'a>,
    cache: &'a mut StatementCache,
    scope: ScopeKey,
    /// The statement that was met last.
    previous: ItemKey,
    /// Opens the included files in a speculative run, which has no program yet.
    ahead: Option<&'a mut IncludeOpener<'a>>,
    pausing: Option<&'a Pausing<'a>>,
    run: RunResult,
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        store: &'a mut Store,
        input: EvalInput<'a>,
        cache: &'a mut StatementCache,
        check_cancelled: &'a (dyn Fn() + Sync),
    ) -> Driver<'a> {
        let evaluator = Evaluator::new(store, input, check_cancelled);
        let (scope, run) = Default::default();
        let previous = ItemKey::from_raw(0);
        Driver { evaluator, input, cache, scope, previous, ahead: None, pausing: None, run }
    }

    pub(super) fn run(mut self, pausing: Option<&'a Pausing<'a>>) -> RunResult {
        self.pausing = pausing;
        self.file(0);
        self.run.is_damaged |= !self.run.lost.is_empty();
        RunResult { records: self.evaluator.defined, ..self.run }
    }

    pub(super) fn speculate(
        mut self,
        file: FileKey,
        hir: &hir::File,
        open: &'a mut IncludeOpener<'a>,
    ) {
        self.ahead = Some(open);
        self.items((0, file), &hir.items);
    }

    fn file(&mut self, inclusion: usize) {
        let EvalInput { program, files } = self.input;
        self.items((inclusion, files[inclusion]), &program.inclusions[inclusion].hir.items);
    }

    fn items(&mut self, (inclusion, file): (usize, FileKey), items: &[ItemTree]) {
        for tree in items {
            let is_wrong_guess = self.ahead.is_some() && !self.run.errors.is_empty();
            if self.run.work > ROOT_WORK || is_wrong_guess || self.run.is_paused {
                return;
            }
            let items = &mut self.evaluator.store.items;
            let next = items.after(self.previous, file, &tree.item);
            if let Some(item) = next.filter(|&item| self.cache.get(item).is_some()) {
                self.statement(inclusion, item, tree);
            } else if let StatementKind::Include { path, occurrence } = &tree.item.statement.kind {
                self.include(inclusion, path, *occurrence);
            } else {
                let item = items.key(file, &tree.item);
                self.statement(inclusion, item, tree);
            }
        }
    }

    fn include(&mut self, from: usize, path: &hir::Name, occurrence: u32) {
        match (&mut self.ahead, self.input.included(from, path, occurrence)) {
            (Some(open), _) => {
                if let Some((file, hir)) = open(&path.text) {
                    self.items((0, file), &hir.items);
                }
            }
            (None, Some(included)) => self.file(included),
            (None, None) => self.run.lost.push(LostNames::Everything),
        }
    }

    fn statement(&mut self, inclusion: usize, item: ItemKey, tree: &ItemTree) {
        self.previous = item;
        let added = self.pausing.and_then(|it| it.edits.added_to(inclusion));
        let is_edited = added.is_some_and(|added| added.contains(&tree.item.id));
        let is_replayed = self.replay(item);
        match self.pausing {
            _ if is_replayed => {}
            Some(pausing) if !is_edited && self.run.edited.len() == pausing.edited => {
                if self.evaluate_dependent(pausing, inclusion, item).is_none() {
                    self.run.is_paused = true;
                    return;
                }
            }
            _ => self.evaluate(inclusion, item),
        }
        let Some(cached) = self.cache.get(item) else { return };
        if is_edited {
            self.run.edited.push(item);
            self.run.has_broken_template |= is_template(&tree.item.statement.kind)
                && cached.side_effects.as_ref().is_some_and(|it| it.has_failed());
        } else if !is_replayed {
            self.run.work_of_dependents += cached.work;
        }
        let (records, bodies) = self.cache.records(cached);
        self.evaluator.defined.extend(records.iter().copied().zip(bodies.iter().copied()));
        self.run.work += cached.work;
        self.run.statements.push(item);
        if let Some(side_effects) = &cached.side_effects {
            self.evaluator.collect(side_effects);
            self.run.add_side_effects(item, side_effects, &self.evaluator.store.symbols);
        }
        if self.run.work > ROOT_WORK {
            self.run.give_up(Site { item, node: tree.item.statement.keyword });
        }
        if let Some(effect) = cached.side_effects.as_ref().and_then(|it| it.effect.clone()) {
            let file = self.evaluator.store.items[item].file;
            let rest = self.apply(effect, (item, cached.serial), (inclusion, file), &tree.children);
            self.items((inclusion, file), rest);
        }
    }

    /// Returns the statements that an unclosed `let` has turned out not to cover.
    fn apply<'b>(
        &mut self,
        effect: ScopeEffect,
        (item, serial): (ItemKey, u32),
        file: (usize, FileKey),
        mut body: &'b [ItemTree],
    ) -> &'b [ItemTree] {
        let (outer, failed) = (self.scope, self.run.failed.len());
        self.evaluator.enter(&effect);
        match effect {
            ScopeEffect::Local(..) => self.scope.variables = serial,
            ScopeEffect::Lets { .. } | ScopeEffect::Defset(_) => self.scope.enclosure = serial,
        }
        while !self.run.outrun_lets.contains(&item)
            && let Some(first) = body.split_off(..1)
        {
            self.items(file, first);
        }
        // A `defset` must not get just some of its members.
        if self.run.is_paused {
            return &[];
        }
        if self.run.failed.len() > failed {
            self.run.failed.push(item);
        }
        self.run.outrun_lets.retain(|&it| it != item);
        self.evaluator.leave_statement(&effect);
        self.scope.enclosure = outer.enclosure;
        if let ScopeEffect::Lets { is_scope: true, .. } = effect {
            self.scope = outer;
        }
        body
    }

    fn replay(&mut self, item: ItemKey) -> bool {
        let is_valid = self.cache.get(item).is_some_and(
            |CachedStatement { log, scope, side_effects, .. }| {
                *scope == self.scope
                    && side_effects.as_ref().is_none_or(|it| self.evaluator.has_same_members(it))
                    && self.evaluator.store.environment.replay(log)
            },
        );
        self.run.reused += usize::from(is_valid);
        is_valid
    }

    /// `None` if the walk pauses instead, which leaves the statement as it was.
    fn evaluate_dependent(
        &mut self,
        pausing: &Pausing<'_>,
        inclusion: usize,
        item: ItemKey,
    ) -> Option<()> {
        let RunResult { work_of_dependents: work, has_broken_template, .. } = self.run;
        let outlook = Outlook { position: self.run.statements.len(), work, has_broken_template };
        let known = &mut self.evaluator.store.items[item];
        let nodes = (std::mem::take(&mut known.meanings), std::mem::take(&mut known.referents));
        let cached = self.cache.slot(item).take();
        // One that was cancelled midway may well be large.
        let estimate = cached.as_ref().map_or(ROOT_WORK, |cached| cached.work);
        let outcome = pausing.attempt(outlook, estimate, || self.evaluate(inclusion, item));
        if outcome.is_none() {
            let known = &mut self.evaluator.store.items[item];
            (known.meanings, known.referents) = nodes;
            *self.cache.slot(item) = cached;
        }
        outcome
    }

    fn evaluate(&mut self, inclusion: usize, item: ItemKey) {
        // Evaluation rewrites what the store knows of the item, and it may be cancelled midway.
        *self.cache.slot(item) = None;
        let earlier_work = self.cache.work;
        self.cache.insert(item, self.scope, self.evaluator.evaluate(inclusion, item));
        self.run.evaluated += 1;
        if (earlier_work..self.cache.work).contains(&WORK_OF_A_TARGET) {
            self.evaluator.store.reserve_for_a_target();
        }
    }
}

impl RunResult {
    fn add_side_effects(&mut self, item: ItemKey, side_effects: &SideEffects, symbols: &Symbols) {
        self.is_damaged |= side_effects.is_damaged;
        self.failed.extend(side_effects.has_failed().then_some(item));
        // A statement's own lost records must not hide the error that lost them.
        let own = side_effects
            .lost
            .iter()
            .filter(|lost| !matches!(lost, LostNames::RecordsContaining(_)));
        let lost = self.lost.iter().chain(own);
        let is_new = |error: &&EvalError| !lost.clone().any(|lost| lost.explains(error, symbols));
        self.errors.extend(side_effects.errors.iter().filter(is_new).map(|it| (item, it.clone())));
        self.lost.extend_from_slice(&side_effects.lost);
        self.dated_errors.extend_from_slice(&side_effects.dated_errors);
        // One inside the statement itself has ended already.
        self.outrun_lets.extend(side_effects.outrun_lets.iter().filter(|&&it| it != item));
    }

    fn give_up(&mut self, statement: Site) {
        let message = format!(
            "evaluation stops here, at tablegen-analyzer's limit of {ROOT_WORK} steps for a root"
        );
        let error = EvalError::new(EvaluationCode::LimitExceeded, statement, message);
        self.errors.push((statement.item, error));
        self.failed.push(statement.item);
        self.is_damaged = true;
    }
}

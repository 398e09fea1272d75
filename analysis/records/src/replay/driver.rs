//! One walk over a program's top-level statements.

use std::sync::Arc;

use super::kept::{Context, Evaluated, Kept};
use crate::eval::{
    Effect, EvalError, EvaluationCode, Evaluator, Input, Lost, ROOT_WORK, SideEffects,
};
use crate::hir;
use crate::hir::{ItemTree, StatementKind};
use crate::store::{BodyId, FileKey, Id, ItemKey, RecordId, Site, Store, Symbols};

/// A root that gets this far is most likely an LLVM target.
const WORK_OF_A_TARGET: u64 = 200_000;

#[derive(Default)]
pub(super) struct Run {
    pub(super) records: Vec<(RecordId, BodyId)>,
    pub(super) faults: Vec<(ItemKey, EvalError)>,
    lost: Vec<Lost>,
    pub(super) is_damaged: bool,
    pub(super) evaluated: usize,
    pub(super) reused: usize,
    pub(super) work: u64,
}

type Opener<'a> = dyn FnMut(&str) -> Option<(FileKey, Arc<hir::File>)> + 'a;

pub(super) struct Driver<'a> {
    evaluator: Evaluator<'a>,
    input: Input<'a>,
    kept: &'a mut Kept,
    context: Context,
    /// The statement that was met last.
    previous: ItemKey,
    /// Follows the includes in a run ahead of the program.
    ahead: Option<&'a mut Opener<'a>>,
    run: Run,
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        store: &'a mut Store,
        input: Input<'a>,
        kept: &'a mut Kept,
        check_cancelled: &'a (dyn Fn() + Sync),
    ) -> Driver<'a> {
        let evaluator = Evaluator::new(store, input, check_cancelled);
        let (context, run) = Default::default();
        let previous = ItemKey::from_raw(0);
        Driver { evaluator, input, kept, context, previous, ahead: None, run }
    }

    pub(super) fn run(mut self) -> Run {
        self.file(0);
        self.run.is_damaged |= !self.run.lost.is_empty();
        Run { records: self.evaluator.defined, ..self.run }
    }

    pub(super) fn run_ahead(mut self, file: FileKey, hir: &hir::File, open: &'a mut Opener<'a>) {
        self.ahead = Some(open);
        self.items((0, file), &hir.items);
    }

    fn file(&mut self, inclusion: usize) {
        let program = self.input.program;
        self.items(
            (inclusion, self.input.files[inclusion]),
            &program.inclusions[inclusion].hir.items,
        );
    }

    fn items(&mut self, (inclusion, file): (usize, FileKey), items: &[ItemTree]) {
        for tree in items {
            let has_gone_astray = self.ahead.is_some() && !self.run.faults.is_empty();
            if self.run.work > ROOT_WORK || has_gone_astray {
                return;
            }
            let items = &mut self.evaluator.store.items;
            let next = items.after(self.previous, file, &tree.item);
            if let Some(item) = next.filter(|&item| self.kept.get(item).is_some()) {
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
                open(&path.text)
                    .into_iter()
                    .for_each(|(file, hir)| self.items((0, file), &hir.items));
            }
            (None, Some(included)) => self.file(included),
            (None, None) => self.run.lost.push(Lost::Everything),
        }
    }

    fn statement(&mut self, inclusion: usize, item: ItemKey, tree: &ItemTree) {
        self.previous = item;
        if !self.replay(item) {
            self.evaluate(inclusion, item);
        }
        let Some(kept) = self.kept.get(item) else { return };
        let (records, bodies) = self.kept.records(kept);
        self.evaluator.defined.extend(records.iter().copied().zip(bodies.iter().copied()));
        self.run.work += kept.work;
        if let Some(side_effects) = &kept.side_effects {
            self.evaluator.collect(side_effects);
            self.run.take_in(item, side_effects, &self.evaluator.store.symbols);
        }
        if self.run.work > ROOT_WORK {
            self.run.give_up(Site { item, node: tree.item.statement.keyword });
        }
        if let Some(effect) = kept.side_effects.as_ref().and_then(|it| it.effect.clone()) {
            let file = self.evaluator.store.items[item].file;
            self.apply(effect, kept.serial, (inclusion, file), &tree.children);
        }
    }

    fn apply(
        &mut self,
        effect: Effect,
        serial: u64,
        place: (usize, FileKey),
        enclosed: &[ItemTree],
    ) {
        let outer = self.context;
        self.evaluator.enter(&effect);
        match effect {
            Effect::Local(..) => self.context.variables = serial,
            Effect::Lets { .. } | Effect::Defset(_) => self.context.enclosure = serial,
        }
        self.items(place, enclosed);
        self.evaluator.leave_statement(&effect);
        self.context.enclosure = outer.enclosure;
        if let Effect::Lets { is_scope: true, .. } = effect {
            self.context = outer;
        }
    }

    fn replay(&mut self, item: ItemKey) -> bool {
        let holds =
            self.kept.get(item).is_some_and(|Evaluated { log, context, side_effects, .. }| {
                *context == self.context
                    && side_effects.as_ref().is_none_or(|it| self.evaluator.has_same_members(it))
                    && self.evaluator.store.environment.replay(log)
            });
        self.run.reused += usize::from(holds);
        holds
    }

    fn evaluate(&mut self, inclusion: usize, item: ItemKey) {
        // Evaluation rewrites what the store knows of the unit, and it may be cancelled midway.
        self.kept.forget(item);
        let outcome = self.evaluator.evaluate(inclusion, item);
        self.run.evaluated += 1;
        if (self.kept.work..self.kept.work + outcome.work).contains(&WORK_OF_A_TARGET) {
            self.evaluator.store.reserve_for_a_target();
            self.kept.reserve(2 * Store::ITEMS_OF_A_TARGET);
        }
        self.kept.keep(item, self.context, outcome);
    }
}

impl Run {
    fn take_in(&mut self, item: ItemKey, side_effects: &SideEffects, symbols: &Symbols) {
        self.is_damaged |= side_effects.is_damaged;
        // A statement's own loss can follow from the very fault that it would explain.
        let own =
            side_effects.lost.iter().filter(|lost| !matches!(lost, Lost::RecordsContaining(_)));
        let lost = self.lost.iter().chain(own);
        let is_news = |fault: &&EvalError| !lost.clone().any(|lost| lost.explains(fault, symbols));
        self.faults.extend(side_effects.faults.iter().filter(is_news).map(|it| (item, it.clone())));
        self.lost.extend_from_slice(&side_effects.lost);
    }

    fn give_up(&mut self, statement: Site) {
        let message = format!(
            "evaluation stops here, at tablegen-analyzer's limit of {ROOT_WORK} steps for a root"
        );
        let fault = EvalError::new(EvaluationCode::LimitExceeded, statement, message);
        self.faults.push((statement.item, fault));
        self.is_damaged = true;
    }
}

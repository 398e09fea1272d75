//! One walk over a program's top-level statements.

use crate::diagnostics::codes::EvaluationCode;
use crate::eval::{Effect, Evaluator, Fault, Input, Lost, Outcome, ROOT_WORK};
use crate::hir::{Item, StatementKind};
use crate::store::{BodyId, Id, RecordId, Site, Store, UnitKey};

/// The outcome of each statement when it was last evaluated.
#[derive(Default)]
pub(super) struct Kept {
    outcomes: Vec<Option<Box<Evaluated>>>,
    pub(super) evaluations: u64,
    /// Of all evaluations so far.
    pub(super) work: u64,
}

struct Evaluated {
    outcome: Outcome,
    context: Context,
    /// Tells this evaluation from every other.
    serial: u64,
}

/// The surroundings of a statement, as the evaluations that made them. A statement that is
/// evaluated again thereby outdates all that it encloses.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Context {
    /// The innermost `let` or `defset`.
    enclosure: u64,
    /// The latest local `defvar` in scope.
    variables: u64,
}

impl Kept {
    pub(super) fn outcome(&self, unit: UnitKey) -> Option<&Outcome> {
        Some(&self.outcomes.get(unit.index())?.as_ref()?.outcome)
    }
}

#[derive(Default)]
pub(super) struct Run {
    pub(super) records: Vec<(RecordId, BodyId)>,
    pub(super) faults: Vec<(UnitKey, Fault)>,
    pub(super) is_damaged: bool,
    pub(super) evaluated: usize,
    pub(super) reused: usize,
    pub(super) work: u64,
}

pub(super) struct Driver<'a> {
    evaluator: Evaluator<'a>,
    input: Input<'a>,
    kept: &'a mut Kept,
    context: Context,
    lost: Vec<Lost>,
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
        let (context, lost, run) = Default::default();
        Driver { evaluator, input, kept, context, lost, run }
    }

    pub(super) fn run(mut self) -> Run {
        self.file(0);
        self.run.is_damaged |= !self.lost.is_empty();
        self.run
    }

    fn file(&mut self, inclusion: usize) {
        let program = self.input.program;
        self.items(inclusion, &program.inclusions[inclusion].hir.items);
    }

    fn items(&mut self, inclusion: usize, items: &[Item]) {
        for item in items {
            match &item.unit.statement.kind {
                _ if self.run.work > ROOT_WORK => return,
                StatementKind::Include { path, occurrence } => {
                    match self.input.included(inclusion, path, *occurrence) {
                        Some(included) => self.file(included),
                        None => self.lost.push(Lost::Everything),
                    }
                }
                _ => self.statement(inclusion, item),
            }
        }
    }

    fn statement(&mut self, inclusion: usize, item: &Item) {
        let unit = self.evaluator.store.units.key(self.input.files[inclusion], &item.unit);
        let evaluated = self.reused(unit).unwrap_or_else(|| {
            self.run.evaluated += 1;
            self.kept.evaluations += 1;
            let outcome = self.evaluator.evaluate(inclusion, unit);
            self.kept.work += outcome.work;
            Box::new(Evaluated { outcome, context: self.context, serial: self.kept.evaluations })
        });
        self.account(Site { unit, node: item.unit.statement.keyword }, &evaluated.outcome);
        let (effect, serial) = (evaluated.outcome.effect.clone(), evaluated.serial);
        self.kept.outcomes[unit.index()] = Some(evaluated);

        let Some(effect) = effect else { return };
        let outer = self.context;
        self.evaluator.enter(&effect);
        match effect {
            Effect::Local(..) => self.context.variables = serial,
            Effect::Lets { .. } | Effect::Defset(_) => self.context.enclosure = serial,
        }
        self.items(inclusion, &item.children);
        self.evaluator.leave_statement(&effect);
        self.context.enclosure = outer.enclosure;
        if let Effect::Lets { is_scope: true, .. } = effect {
            self.context = outer;
        }
    }

    fn reused(&mut self, unit: UnitKey) -> Option<Box<Evaluated>> {
        if self.kept.outcomes.len() <= unit.index() {
            self.kept.outcomes.resize_with(unit.index() + 1, || None);
        }
        let memory = &mut self.evaluator.store.memory;
        let kept = self.kept.outcomes[unit.index()].take();
        let kept =
            kept.filter(|kept| kept.context == self.context && memory.replay(&kept.outcome.log));
        self.run.reused += usize::from(kept.is_some());
        kept
    }

    fn account(&mut self, statement: Site, outcome: &Outcome) {
        self.evaluator.collect(outcome);
        let with_body = |&record| Some((record, self.evaluator.store.body_id(record)?));
        self.run.records.extend(outcome.records.iter().filter_map(with_body));
        self.run.is_damaged |= outcome.is_damaged;
        let symbols = &self.evaluator.store.symbols;
        // A statement's own loss can follow from the very fault that it would explain.
        let own = outcome.lost.iter().filter(|lost| !matches!(lost, Lost::RecordsContaining(_)));
        let lost = self.lost.iter().chain(own);
        let is_news = |fault: &&Fault| !lost.clone().any(|lost| lost.explains(fault, symbols));
        self.run.faults.extend(
            outcome.faults.iter().filter(is_news).map(|fault| (statement.unit, fault.clone())),
        );
        self.lost.extend_from_slice(&outcome.lost);
        self.run.work += outcome.work;
        if self.run.work > ROOT_WORK {
            let message = format!(
                "evaluation stops here, at tablegen-analyzer's limit of {ROOT_WORK} steps for a root"
            );
            self.run.faults.push((
                statement.unit,
                Fault::new(EvaluationCode::LimitExceeded, statement, message),
            ));
            self.run.is_damaged = true;
        }
    }
}

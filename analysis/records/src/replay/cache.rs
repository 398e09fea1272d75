//! The outcome of each statement when it was last evaluated.
//!
//! Every update goes through all of these, so they are small and stored in order.

use std::ops::Range;
use std::sync::Arc;

use crate::eval::{Outcome, SideEffects};
use crate::store::{BodyId, ChunkedArena, Id, ItemKey, Log, RecipeId, RecordId, Store};
use crate::writes::{Fact, Survey};

#[derive(Clone, Default)]
pub(super) struct StatementCache {
    statements: ChunkedArena<ItemKey, Option<CachedStatement>>,
    records: Vec<RecordId>,
    /// One for each of `records`.
    bodies: Vec<BodyId>,
    pub(super) evaluations: u32,
    /// The work of all evaluations so far.
    pub(super) work: u64,
}

#[derive(Clone)]
pub(super) struct CachedStatement {
    pub(super) log: Log,
    pub(super) scope: ScopeKey,
    /// Unique to this evaluation of the statement. The store starts afresh long before they run out.
    pub(super) serial: u32,
    pub(super) work: u64,
    records: Range<u32>,
    recipes: Range<u32>,
    /// Most statements have none.
    pub(super) side_effects: Option<Box<SideEffects>>,
    /// Worked out when a lint first asks.
    writes: Option<Arc<[Fact]>>,
}

/// The scopes around a statement, as the serials of the evaluations that made them. A statement
/// that is evaluated again thereby outdates all that it encloses.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct ScopeKey {
    /// The innermost `let` or `defset`.
    pub(super) enclosure: u32,
    /// The latest local `defvar` in scope.
    pub(super) variables: u32,
}

impl StatementCache {
    pub(super) fn get(&self, item: ItemKey) -> Option<&CachedStatement> {
        (item.index() < self.statements.len()).then(|| self.statements[item].as_ref())?
    }

    pub(super) fn records(&self, statement: &CachedStatement) -> (&[RecordId], &[BodyId]) {
        let range = statement.records.start as usize..statement.records.end as usize;
        (&self.records[range.clone()], &self.bodies[range])
    }

    pub(super) fn writes(&self, item: ItemKey) -> Option<&[Fact]> {
        self.get(item)?.writes.as_deref()
    }

    pub(super) fn survey(&self, store: &Store, item: ItemKey) -> Option<Survey> {
        let statement = self.get(item)?;
        let recipes = statement.recipes.clone().map(RecipeId::from_raw);
        Some(Survey::new(store, item, recipes, self.records(statement).0))
    }

    pub(super) fn settle(&mut self, store: &mut Store, survey: Survey) {
        let item = survey.item;
        let facts = self.get(item).map(|it| survey.into_facts(store, self.records(it).0));
        if let Some(statement) = self.slot(item) {
            statement.writes = facts;
        }
    }

    pub(super) fn slot(&mut self, item: ItemKey) -> &mut Option<CachedStatement> {
        while self.statements.len() <= item.index() {
            self.statements.push(None);
        }
        &mut self.statements[item]
    }

    /// Takes the side effects out of `outcome`.
    pub(super) fn insert(&mut self, item: ItemKey, scope: ScopeKey, outcome: &mut Outcome) {
        let &mut Outcome { log, ref records, ref recipes, ref mut side_effects, work } = outcome;
        let first = self.records.len() as u32;
        self.records.extend(records.iter().map(|&(record, _)| record));
        self.bodies.extend(records.iter().map(|&(_, body)| body));
        self.evaluations += 1;
        self.work += work;
        *self.slot(item) = Some(CachedStatement {
            log,
            scope,
            serial: self.evaluations,
            work,
            records: first..self.records.len() as u32,
            recipes: recipes.clone(),
            writes: None,
            side_effects: (!side_effects.is_empty())
                .then(|| Box::new(std::mem::take(side_effects))),
        });
    }
}

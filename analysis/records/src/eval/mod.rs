//! Runs one statement at a time against the store.
//!
//! TableGen has no interpreter in the usual sense. A class or a multiclass is evaluated once, to
//! values that still hold its variables, and each use substitutes into those. Operators fold as
//! soon as their operands allow. The order of both decides which anonymous records exist, so it
//! is that of `llvm-tblgen`.

mod arguments;
mod assertions;
mod assign;
mod class;
mod codes;
mod complete;
mod error;
mod expand;
mod expr;
mod fold;
mod globals;
mod instance;
mod instance_index;
mod limits;
mod multiclass;
mod record;
mod recursion;
mod scope;
mod scratch;
mod statement;
mod substitute;
#[cfg(test)]
mod tests;
mod typing;
mod unresolved;

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::codes::EvaluationCode;
use self::complete::Completion;
pub use self::error::{Cause, EvalError, Namespace};
pub(crate) use self::error::{DatedError, LostNames};
use self::instance_index::InstanceIndex;
pub(crate) use self::limits::{ROOT_WORK, WORK_BETWEEN_POLLS};
use self::scope::ScopeStack;
use self::scratch::Origin;
pub use self::scratch::Scratch;
pub(crate) use self::statement::ScopeEffect;
use crate::diagnostics::{Code, Severity};
use crate::hir::{self, NodeId};
use crate::posix_regex::Matcher;
use crate::program::Program;
use crate::store::{
    BodyId, ClassId, Draft, Entry, FileKey, Focus, Id, ItemKey, Kind, Log, Multiclass, RecipeId,
    RecordId, Referent, Signature, Site, Store, Symbol, Ty, ValueId, Variable,
};

type Parts = SmallVec<[ValueId; 16]>;
type Bits = SmallVec<[ValueId; 64]>;

/// The result of one top-level statement.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) log: Log,
    /// Every record that it defined, in order.
    pub(crate) records: Vec<(RecordId, BodyId)>,
    /// Those of its classes, `def`s and `defm`s.
    pub(crate) recipes: Range<u32>,
    pub(crate) side_effects: SideEffects,
    pub(crate) work: u64,
}

/// What a statement leaves besides its records and its log.
#[derive(Clone, Default)]
pub(crate) struct SideEffects {
    pub(crate) effect: Option<ScopeEffect>,
    /// The records that an enclosing `defset` collects.
    members: Vec<ValueId>,
    /// The classes that it gave to `!instances`, each with a digest of its records.
    listed_classes: Vec<(ClassId, u64)>,
    pub(crate) errors: Vec<EvalError>,
    pub(crate) dated_errors: Vec<DatedError>,
    pub(crate) lost: Vec<LostNames>,
    /// The unfinished `let`s whose fields one of its records lacks, and which so must end above it.
    pub(crate) outrun_lets: Vec<ItemKey>,
    /// An error has dropped or broken one of its records.
    pub(crate) is_damaged: bool,
}

impl SideEffects {
    /// Whether the statement has an error, or depends on one.
    pub(crate) fn has_failed(&self) -> bool {
        let is_error = |it: &EvalError| Code::from(it.code).severity() == Severity::Error;
        self.is_damaged || !self.lost.is_empty() || self.errors.iter().any(is_error)
    }

    pub(crate) fn is_empty(&self) -> bool {
        let listed = self.members.len() + self.listed_classes.len() + self.outrun_lets.len();
        let failed = self.errors.len() + self.dated_errors.len() + self.lost.len();
        self.effect.is_none() && listed + failed == 0 && !self.is_damaged
    }
}

/// The files that a run evaluates.
#[derive(Clone, Copy)]
pub(crate) struct EvalInput<'a> {
    pub(crate) program: &'a Program,
    /// One for each of the program's inclusions.
    pub(crate) files: &'a [FileKey],
}

impl EvalInput<'_> {
    pub(crate) fn included(self, from: usize, path: &hir::Name, occurrence: u32) -> Option<usize> {
        self.program.inclusions.get(from)?.includes.get(&(path.text.clone(), occurrence)).copied()
    }
}

pub struct Evaluator<'a> {
    pub store: &'a mut Store,
    /// Absent while provenance looks into a finished run, when nothing may be defined.
    input: Option<EvalInput<'a>>,
    /// Present if the store is a scratch store.
    origin: Option<Box<Origin<'a>>>,
    check_cancelled: &'a (dyn Fn() + Sync),
    outcome: Outcome,
    inclusion: usize,
    /// The current item. Each expression clones this handle, which is why it is no `Arc`.
    item: Option<(ItemKey, Rc<HeldItem>)>,
    /// The statement that is being read, and the node in it on whose behalf values now fold.
    site: Site,
    /// What is being substituted into, if the values come from elsewhere than `site`.
    focus: Option<Focus>,
    owner: Owner,

    /// The records of the statements so far, in order.
    pub(crate) defined: Vec<(RecordId, BodyId)>,
    instance_indices: FxHashMap<ClassId, InstanceIndex>,
    enclosing: ScopeStack,
    /// The variables of the operators around the expression that is being read.
    binders: Vec<(Symbol, Variable)>,
    /// The initial value of the latest declaration.
    initializer: Option<Site>,
    /// The class or def whose body is being read.
    record: Option<(Draft, RecipeId)>,
    class: Option<(ClassId, Signature)>,
    multiclass: Option<Multiclass>,
    /// What each enclosing loop or branch has collected.
    blocks: Vec<Vec<Entry>>,
    /// Records whose fields are being resolved against each other. One can instantiate another.
    completions: Vec<Completion>,
    /// How often resolving a field has led back to it.
    cycles_met: u64,
    instantiating: Vec<ClassId>,

    /// How many anonymous names this statement has taken.
    draws: u32,
    depth: usize,
    /// Errors are dropped while this is set.
    is_muted: bool,
    /// Inside an arm of `!cond` that is known not to count.
    is_in_dead_arm: bool,
    is_exhausted: bool,
    /// An expansion has dropped entries, as poison hid their names or their number.
    has_dropped_entries: bool,
    /// Counts muted errors too.
    error_count: usize,
    buffer: String,
    referents: Vec<(NodeId, Referent)>,
    regexes: FxHashMap<Symbol, Result<Rc<Matcher>, &'static str>>,
}

struct HeldItem(Arc<hir::Item>);

/// The record on whose behalf an operator folds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    None,
    Draft,
    /// The last of [`Evaluator::completions`].
    Completing,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(
        store: &'a mut Store,
        input: EvalInput<'a>,
        check_cancelled: &'a (dyn Fn() + Sync),
    ) -> Evaluator<'a> {
        Evaluator { input: Some(input), check_cancelled, is_muted: false, ..Self::inspector(store) }
    }

    /// An evaluator that computes values again, but defines and reports nothing.
    pub fn inspector(store: &'a mut Store) -> Evaluator<'a> {
        store.environment.begin_statement();
        Evaluator {
            store,
            input: None,
            origin: None,
            check_cancelled: &|| (),
            outcome: Outcome::default(),
            inclusion: 0,
            item: None,
            site: Site { item: ItemKey::from_raw(0), node: NodeId(0) },
            focus: None,
            owner: Owner::None,
            defined: Vec::new(),
            instance_indices: FxHashMap::default(),
            enclosing: ScopeStack::default(),
            binders: Vec::new(),
            initializer: None,
            record: None,
            class: None,
            multiclass: None,
            blocks: Vec::new(),
            completions: Vec::new(),
            cycles_met: 0,
            instantiating: Vec::new(),
            draws: 0,
            depth: 0,
            is_muted: true,
            is_in_dead_arm: false,
            is_exhausted: false,
            has_dropped_entries: false,
            error_count: 0,
            buffer: String::new(),
            referents: Vec::new(),
            regexes: FxHashMap::default(),
        }
    }

    /// Evaluates a top-level statement. Its effect on what it encloses or precedes is not applied.
    pub(crate) fn evaluate(&mut self, inclusion: usize, item: ItemKey) -> &mut Outcome {
        (self.check_cancelled)();
        self.store.environment.begin_statement();
        self.outcome.records.clear();
        if !self.outcome.side_effects.is_empty() {
            self.outcome.side_effects = SideEffects::default();
        }
        (self.outcome.work, self.draws, self.is_exhausted) = (0, 0, false);
        let hir = self.enter_item(inclusion, item);
        self.spend(hir.nodes.len() * limits::NODE_WORK);
        // Filling a buffer and copying it is quicker than growing a list for each item.
        self.store.items[item].referents = std::mem::take(&mut self.referents);
        let first_recipe = self.store.history.recipes.len() as u32;
        self.outcome.side_effects.effect = self.statement(&hir.statement);
        self.outcome.recipes = first_recipe..self.store.history.recipes.len() as u32;
        let referents = &mut self.store.items[item].referents;
        self.referents = std::mem::replace(referents, referents.to_vec());
        self.referents.clear();
        self.outcome.log = self.store.environment.end_statement();
        &mut self.outcome
    }

    fn enter_item(&mut self, inclusion: usize, item: ItemKey) -> Arc<hir::Item> {
        let known = &mut self.store.items[item];
        // Another core has most likely parsed it. This waits for all its memory at once.
        std::hint::black_box(
            known.hir.nodes.iter().filter(|it| matches!(it, hir::Expr::Mark)).count(),
        );
        known.meanings = vec![ValueId::POISON; known.hir.nodes.len()].into();
        known.referents.clear();
        self.inclusion = inclusion;
        self.site = Site { item, node: known.hir.statement.keyword };
        known.hir.clone()
    }

    fn current_item(&mut self) -> Rc<HeldItem> {
        let key = self.site.item;
        self.item.take_if(|(last, _)| *last != key);
        let hold = || (key, Rc::new(HeldItem(self.store.items[key].hir.clone())));
        self.item.get_or_insert_with(hold).1.clone()
    }

    fn site_of(&self, node: NodeId) -> Site {
        self.site.sibling(node)
    }

    fn note_referent(&mut self, node: NodeId, referent: Referent) {
        self.store.items[self.site.item].referents.push((node, referent));
    }

    fn symbol(&mut self, text: &str) -> Symbol {
        self.store.symbols.intern(text)
    }

    fn string(&mut self, text: &str) -> ValueId {
        ValueId::text(self.symbol(text), false)
    }

    fn text(&self, value: ValueId) -> Option<&str> {
        value.symbol().map(|symbol| &self.store.symbols[symbol])
    }

    fn ty(&self, value: ValueId) -> Ty {
        self.store.values.ty(value)
    }

    fn kind(&self, value: ValueId) -> Kind {
        self.store.values.kind(value)
    }

    /// `None` unless the value has a list type.
    fn element_type(&self, value: ValueId) -> Option<Ty> {
        self.store.types.element(self.ty(value))
    }

    /// Runs `work` on behalf of a record whose values were written elsewhere.
    fn focused<T>(&mut self, focus: Focus, owner: Owner, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.focus.replace(focus), std::mem::replace(&mut self.owner, owner));
        let result = work(self);
        (self.focus, self.owner) = outer;
        result
    }

    fn muted_if<T>(&mut self, condition: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_muted;
        self.is_muted |= condition;
        let result = work(self);
        self.is_muted = outer;
        result
    }
}

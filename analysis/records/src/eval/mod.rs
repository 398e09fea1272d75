//! Runs one statement at a time against the store.
//!
//! TableGen has no interpreter in the usual sense. A class or a multiclass is evaluated once, to
//! values that still hold its variables, and each use substitutes into those. Operators fold as
//! soon as their operands allow. The order of both decides which anonymous records exist, so it
//! is the reference's.

mod arguments;
mod assertions;
mod assign;
mod census;
mod class;
mod codes;
mod complete;
mod expand;
mod expr;
mod fault;
mod fold;
mod globals;
mod instance;
mod limits;
mod multiclass;
mod record;
mod scope;
mod statement;
mod substitute;
#[cfg(test)]
mod tests;
mod typing;
mod unresolved;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::census::Census;
pub use self::codes::EvaluationCode;
use self::complete::Completion;
pub use self::fault::{Cause, EvalError, Lost, Namespace};
pub use self::limits::ROOT_WORK;
use self::scope::Surroundings;
pub use self::statement::Effect;
use crate::hir;
use crate::hir::NodeId;
use crate::program::Program;
use crate::store::{
    BodyId, ClassId, Draft, Entry, FileKey, Focus, Id, ItemKey, Log, Multiclass, RecipeId,
    RecordId, Referent, Signature, Site, Store, Symbol, Ty, ValueId, Variable,
};

type Parts = SmallVec<[ValueId; 16]>;

/// All that came of one top-level statement.
#[derive(Default)]
pub struct Outcome {
    pub log: Log,
    /// Every record that it defined, in order.
    pub records: SmallVec<[(RecordId, BodyId); 8]>,
    pub side_effects: SideEffects,
    pub work: u64,
}

/// What a statement leaves besides its records and its log.
#[derive(Default)]
pub struct SideEffects {
    pub effect: Option<Effect>,
    /// The records that an enclosing `defset` collects.
    members: Vec<ValueId>,
    /// The classes whose records it listed, each with a digest of those.
    censuses: Vec<(ClassId, u64)>,
    pub faults: Vec<EvalError>,
    pub lost: Vec<Lost>,
    /// An error cost it a record, or spoilt one.
    pub is_damaged: bool,
}

impl SideEffects {
    pub fn is_empty(&self) -> bool {
        let SideEffects { effect, members, censuses, faults, lost, is_damaged } = self;
        let listed = members.len() + censuses.len() + faults.len() + lost.len();
        effect.is_none() && listed == 0 && !is_damaged
    }
}

/// The files of a run.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub program: &'a Program,
    /// One for each of the program's inclusions.
    pub files: &'a [FileKey],
}

impl Input<'_> {
    pub fn included(self, from: usize, path: &hir::Name, occurrence: u32) -> Option<usize> {
        self.program.inclusions.get(from)?.includes.get(&(path.text.clone(), occurrence)).copied()
    }
}

pub struct Evaluator<'a> {
    pub store: &'a mut Store,
    /// Absent while provenance looks into a finished run, when nothing may be defined.
    input: Option<Input<'a>>,
    check_cancelled: &'a (dyn Fn() + Sync),
    outcome: Outcome,
    inclusion: usize,
    /// The unit that was last asked for. Each expression takes a handle, so it is not an atomic one.
    item: Option<(ItemKey, Rc<HeldItem>)>,
    /// The statement that is being read, and the node in it on whose behalf values now fold.
    site: Site,
    /// What is being substituted into, if the values come from elsewhere than `site`.
    focus: Option<Focus>,
    owner: Owner,

    /// By the statements so far, in order.
    pub defined: Vec<(RecordId, BodyId)>,
    censuses: FxHashMap<ClassId, Census>,
    surroundings: Surroundings,
    /// The variables of the operators around the expression that is being read.
    binders: Vec<(Symbol, Variable)>,
    /// The value of the declaration that was begun last.
    initializer: Option<Site>,
    /// The class or def whose body is being read.
    record: Option<(Draft, RecipeId)>,
    class: Option<(ClassId, Signature)>,
    multiclass: Option<Multiclass>,
    /// What each enclosing loop or branch has collected.
    blocks: Vec<Vec<Entry>>,
    /// Records whose fields are being resolved against each other. One can instantiate another.
    completions: Vec<Completion>,
    instantiating: Vec<ClassId>,

    /// How many anonymous names this statement has drawn.
    draws: u32,
    depth: usize,
    /// Faults are dropped while this is set.
    is_muted: bool,
    /// Inside an arm of `!cond` that is known not to count.
    is_in_dead_arm: bool,
    is_exhausted: bool,
    /// An expansion has dropped something that poison left nameless or uncounted.
    has_dropped_entries: bool,
    /// Counts dropped errors too.
    errors: usize,
    buffer: String,
    referents: Vec<(NodeId, Referent)>,
    regexes: FxHashMap<Symbol, Result<regex::bytes::Regex, &'static str>>,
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
    pub fn new(
        store: &'a mut Store,
        input: Input<'a>,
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
            check_cancelled: &|| (),
            outcome: Outcome::default(),
            inclusion: 0,
            item: None,
            site: Site { item: ItemKey::from_raw(0), node: NodeId(0) },
            focus: None,
            owner: Owner::None,
            defined: Vec::new(),
            censuses: FxHashMap::default(),
            surroundings: Surroundings::default(),
            binders: Vec::new(),
            initializer: None,
            record: None,
            class: None,
            multiclass: None,
            blocks: Vec::new(),
            completions: Vec::new(),
            instantiating: Vec::new(),
            draws: 0,
            depth: 0,
            is_muted: true,
            is_in_dead_arm: false,
            is_exhausted: false,
            has_dropped_entries: false,
            errors: 0,
            buffer: String::new(),
            referents: Vec::new(),
            regexes: FxHashMap::default(),
        }
    }

    /// Evaluates a top-level statement. Its effect on what it encloses or precedes is not applied.
    pub fn evaluate(&mut self, inclusion: usize, item: ItemKey) -> Outcome {
        (self.check_cancelled)();
        self.store.environment.begin_statement();
        (self.outcome, self.draws, self.is_exhausted) = (Outcome::default(), 0, false);
        let hir = self.enter_item(inclusion, item);
        self.spend(hir.nodes.len() * limits::NODE_WORK);
        // Filling a buffer and copying it is quicker than growing a list for each unit.
        self.store.items[item].referents = std::mem::take(&mut self.referents);
        self.outcome.side_effects.effect = self.statement(&hir.statement);
        let referents = &mut self.store.items[item].referents;
        self.referents = std::mem::replace(referents, referents.to_vec());
        self.referents.clear();
        self.outcome.log = self.store.environment.end_statement();
        std::mem::take(&mut self.outcome)
    }

    fn enter_item(&mut self, inclusion: usize, item: ItemKey) -> Arc<hir::Item> {
        let known = &mut self.store.items[item];
        known.meanings = vec![ValueId::POISON; known.hir.nodes.len()];
        known.referents.clear();
        self.inclusion = inclusion;
        self.site = Site { item, node: known.hir.statement.keyword };
        known.hir.clone()
    }

    fn current_item(&mut self) -> Rc<HeldItem> {
        let key = self.site.item;
        self.item.take_if(|(last, _)| *last != key);
        self.item
            .get_or_insert_with(|| (key, Rc::new(HeldItem(self.store.items[key].hir.clone()))))
            .1
            .clone()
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

//! The data that evaluation makes and everything else reads: values, types, classes and records.

mod arena;
mod constant_names;
mod definitions;
mod environment;
mod history;
mod items;
mod layout;
mod lookalikes;
mod numbered;
mod order;
mod positions;
mod print;
mod symbols;
mod types;
mod values;

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::arena::id;
pub use self::arena::{Arena, ChunkedArena, Id, Interner};
use self::constant_names::ConstantNames;
pub use self::definitions::*;
pub(crate) use self::environment::{Cell, Environment, Log, SavedCells};
pub use self::history::*;
pub use self::items::{FileKey, ItemKey, Items};
pub use self::layout::{Field, Layout, Layouts};
pub(crate) use self::lookalikes::Lookalikes;
pub(crate) use self::numbered::may_spell_a_number;
pub(crate) use self::positions::Positions;
pub use self::print::Printer;
pub use self::symbols::{Symbol, Symbols};
pub use self::types::{Classes, Ty, Type, Types};
pub(crate) use self::values::Triggers;
pub use self::values::{Kind, ValueId, Values};

pub const ANONYMOUS_PREFIX: &str = "anonymous_";

/// The key of a cell of the environment that belongs to no record or class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Global {
    Multiclass(Symbol),
    Variable(Symbol),
    /// Holds a [`Variable`] whose value has the aliased type.
    TypeAlias(Symbol),
    /// Where an open `Class<…>` was first written.
    InstanceSite(ValueId),
    /// Filled once a class derives from this one while it is a forward declaration.
    HasEarlySubclass(ClassId),
    /// Filled once a def has spelt out a name that an anonymous record may get later.
    HasSpeltNumber,
}

/// What identifies a record, whatever number it is given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum RecordKey {
    Named(Symbol),
    /// By the template of a name with anonymous numbers in it.
    Numbered(Symbol),
    /// The nth anonymous name that an item took.
    Drawn(ItemKey, u32),
    Instance(ValueId),
}

/// Only the environment says what is defined now. The rest only grows, so ids stay valid.
#[derive(Clone, Default)]
pub struct Store {
    /// Up to that release, a slice such as `l[1...1]` is an element and no list.
    pub(crate) is_llvm_16: bool,
    pub symbols: Symbols,
    pub types: Types,
    pub values: Values,
    pub layouts: Layouts,
    pub history: History,
    pub(crate) environment: Environment,
    pub items: Items,
    pub(crate) lookalikes: Lookalikes,
    constant_names: ConstantNames,
    pub records: Arena<RecordId, RecordIdentity>,
    pub(crate) bodies: ChunkedArena<BodyId, Body>,
    pub classes: Arena<ClassId, ClassIdentity>,
    pub(crate) class_definitions: Arena<ClassDefinitionId, Arc<Class>>,
    pub(crate) multiclasses: Arena<MulticlassId, Arc<Multiclass>>,
    pub parents: Interner<ParentsId, Parents>,
    pub(crate) ancestries: Interner<AncestryId, Ancestry>,
    pub(crate) variables: Interner<VariableId, Variable>,
    pub(crate) sites: Interner<SiteId, Site>,
    /// By symbol. These and the anonymous records of items are too many to hash, and have lists
    /// of one type.
    named_records: SmallVec<[Option<RecordId>; 2]>,
    other_records: FxHashMap<RecordKey, RecordId>,
    class_ids: FxHashMap<Symbol, ClassId>,
    longer_parents: FxHashMap<(ParentsId, ClassId), ParentsId>,
    global_cells: FxHashMap<Global, Cell>,
}

impl Store {
    pub fn new() -> Store {
        let mut store = Store::default();
        let none = store.parents.intern(Parents { classes: Classes::new(), ty: Ty::ANY_RECORD });
        assert_eq!(none, ParentsId::NONE);
        store
    }

    /// Spares the largest tables their growing.
    pub(crate) fn reserve_for_a_target(&mut self) {
        self.symbols.reserve_for_a_target();
        self.values.reserve_for_a_target();
        self.environment.reserve_for_a_target();
    }

    /// A record that is only looked up gets an id too, so that the miss can be logged.
    pub(crate) fn record_id(&mut self, key: RecordKey) -> RecordId {
        let new = || {
            let name = if let RecordKey::Named(name) = key { Some(name) } else { None };
            let template = if let RecordKey::Numbered(it) = key { Some(it) } else { None };
            self.environment.add_row(self.records.len() as u32);
            self.records.push(RecordIdentity { name, template })
        };
        let (list, index) = match key {
            RecordKey::Named(name) => (&mut self.named_records, name.index()),
            RecordKey::Drawn(item, nth) => (&mut self.items[item].drawn, nth as usize),
            _ if let Some(&known) = self.other_records.get(&key) => return known,
            _ => return *self.other_records.entry(key).or_insert_with(new),
        };
        list.resize(list.len().max(index + 1), None);
        *list[index].get_or_insert_with(new)
    }

    pub(crate) fn class_id(&mut self, name: Symbol) -> ClassId {
        *self.class_ids.entry(name).or_insert_with(|| {
            let id = ClassId::from_raw(self.classes.len() as u32);
            self.classes.push(ClassIdentity {
                name,
                ty: self.types.record(Classes::from_slice(&[id])),
                definition: self.environment.allocate(),
                ancestry: self.environment.allocate(),
            })
        })
    }

    pub(crate) fn with_parent(&mut self, earlier: ParentsId, class: ClassId) -> ParentsId {
        *self.longer_parents.entry((earlier, class)).or_insert_with(|| {
            let mut classes = self.parents[earlier].classes.clone();
            classes.push(class);
            let ty = self.types.record(classes.clone());
            self.parents.intern(Parents { classes, ty })
        })
    }

    pub(crate) fn global_cell(&mut self, global: Global) -> Cell {
        *self.global_cells.entry(global).or_insert_with(|| self.environment.allocate())
    }
}

/// Lookups that log nothing, for reading a finished run.
impl Store {
    pub fn find_record(&self, name: &str) -> Option<RecordId> {
        let named = || *self.named_records.get(self.symbols.find(name)?.index())?;
        let defined = |record: &RecordId| self.body(*record).is_some();
        named().filter(defined).or_else(|| self.numbered_records(name).find(defined))
    }

    pub fn body(&self, record: RecordId) -> Option<&Body> {
        self.body_id(record).map(|body| &self.bodies[body])
    }

    pub(crate) fn body_id(&self, record: RecordId) -> Option<BodyId> {
        self.environment.peek(record.body())
    }

    pub(crate) fn reference_to(&self, record: RecordId) -> Option<ValueId> {
        self.environment.peek(record.reference())
    }

    /// Each `Class<…>` of a class that was ever evaluated, with its record, in no order.
    pub(crate) fn instances_of(&self, class: ClassId) -> impl Iterator<Item = (ValueId, RecordId)> {
        self.other_records.iter().filter_map(move |(&key, &record)| {
            let RecordKey::Instance(instance) = key else { return None };
            (self.values.kind(instance) == Kind::Instance(class)).then_some((instance, record))
        })
    }

    pub(crate) fn fields_of(&self, body: &Body) -> impl Iterator<Item = (Field, ValueId)> {
        self.layouts.fields(body.layout).iter().copied().zip(body.values.iter().copied())
    }

    pub(crate) fn is_member(&self, record: RecordId, class: ClassId) -> bool {
        self.body(record).is_some_and(|body| self.derives(body.parents, class))
    }

    fn record_number(&self, record: RecordId) -> Option<AnonymousNumber> {
        self.environment.peek(record.number())
    }

    pub fn record_name(&self, record: RecordId) -> Cow<'_, str> {
        match self.records[record] {
            RecordIdentity { name: Some(name), .. } => self.symbols[name].into(),
            RecordIdentity { template: Some(template), .. } => self.spell(template).into(),
            _ => self.anonymous_name(record).into(),
        }
    }

    pub fn find_class(&self, name: &str) -> Option<ClassId> {
        let &class = self.class_ids.get(&self.symbols.find(name)?)?;
        self.class(class).map(|_| class)
    }

    pub fn class(&self, class: ClassId) -> Option<&Class> {
        let id: ClassDefinitionId = self.environment.peek(self.classes[class].definition)?;
        Some(&self.class_definitions[id])
    }

    pub fn class_name(&self, class: ClassId) -> &str {
        &self.symbols[self.classes[class].name]
    }

    /// The classes of a record type. Its own order is that in which the store has met them.
    pub(crate) fn classes_by_name(&self, ty: Ty) -> Option<Classes> {
        let mut classes = Classes::from_slice(self.types.classes(ty)?);
        classes.sort_by_key(|&class| self.class_name(class));
        Some(classes)
    }

    pub fn defined_classes(&self) -> impl Iterator<Item = ClassId> {
        self.classes.ids().filter(|&class| self.class(class).is_some())
    }

    pub fn multiclass(&self, name: Symbol) -> Option<&Multiclass> {
        let &cell = self.global_cells.get(&Global::Multiclass(name))?;
        self.environment.peek(cell).map(|id: MulticlassId| &*self.multiclasses[id])
    }

    /// A top-level variable, a `defset` or a type alias.
    pub fn variable(&self, global: Global) -> Option<Variable> {
        let id: VariableId = self.environment.peek(*self.global_cells.get(&global)?)?;
        Some(self.variables[id])
    }

    pub fn defined_globals(&self) -> impl Iterator<Item = Global> {
        let defined = |(&global, &cell)| self.environment.peek::<VariableId>(cell).map(|_| global);
        self.global_cells.iter().filter_map(defined)
    }

    pub fn derives(&self, parents: ParentsId, ancestor: ClassId) -> bool {
        self.parents[parents].classes.iter().any(|&parent| {
            let ancestry = self.environment.peek::<AncestryId>(self.classes[parent].ancestry);
            parent == ancestor || ancestry.is_some_and(|id| self.ancestries[id].contains(ancestor))
        })
    }

    /// Each base before its child. A class that is reached twice is listed twice.
    pub fn superclasses(&self, parents: ParentsId, into: &mut Vec<ClassId>) {
        // Stacked diamonds double the list with each level.
        const LIMIT: usize = 1_000_000;
        for &parent in &self.parents[parents].classes {
            if into.len() >= LIMIT {
                return;
            }
            if let Some(class) = self.class(parent) {
                self.superclasses(class.draft.parents, into);
            }
            into.push(parent);
        }
    }
}

/// Widens a stored hash to the bits that a hash table looks at.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

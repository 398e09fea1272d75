//! Hashes of records and values that are equal for equal contents, in any two evaluations.
//!
//! A record with a name is known by that name. One without is known by its contents, also where a
//! string spells its number.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::mem::discriminant;
use std::sync::LazyLock;

use records::store::{
    ANONYMOUS_PREFIX, Derivation, Kind, Layout, ParentsId, RecordId, Store, Symbol, ValueId,
};
use regex::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\w*anonymous_\d\w*").expect("a valid regex"));
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)anonymous_\d+").expect("a valid regex"));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digest {
    /// Of the values alone.
    pub(crate) values: u64,
    /// With the classes of each record that is known by its contents.
    pub(crate) whole: u64,
}

impl Digest {
    fn of(leaf: u64) -> Digest {
        Digest { values: leaf, whole: leaf }
    }

    fn then(self, next: Digest) -> Digest {
        Digest { values: mix(self.values, next.values), whole: mix(self.whole, next.whole) }
    }
}

/// The memos of one store.
#[derive(Default)]
pub(crate) struct Digests {
    /// `None` while it is being computed.
    records: FxHashMap<RecordId, Option<Digest>>,
    values: FxHashMap<ValueId, Digest>,
    /// Where the fields of each layout start in `columns`.
    layouts: FxHashMap<Layout, usize>,
    columns: Vec<Column>,
    names: FxHashMap<Symbol, u64>,
    classes: FxHashMap<ParentsId, u64>,
    /// The values that lead back to an unfinished record. Their memos hold only within it.
    provisional: FxHashSet<ValueId>,
    cycles: usize,
}

/// One field of one layout.
#[derive(Clone, Copy)]
struct Column {
    name: u64,
    /// Most fields are the same in one record as in the next.
    last: Option<(ValueId, Digest)>,
}

impl Digests {
    /// Neither its name nor the order of its fields plays a part.
    pub(crate) fn record(&mut self, store: &Store, record: RecordId) -> Digest {
        if let Some(&known) = self.records.get(&record) {
            self.cycles += usize::from(known.is_none());
            return known.unwrap_or_default();
        }
        let Some(body) = store.body(record) else { return Digest::default() };
        self.records.insert(record, None);
        let outer = std::mem::take(&mut self.provisional);
        let mut sum = Digest::default();
        for (column, &value) in (self.first_column(store, body.layout)..).zip(&body.values) {
            let field = self.field(store, column, value);
            sum.values = sum.values.wrapping_add(field.values);
            sum.whole = sum.whole.wrapping_add(field.whole);
        }
        sum.whole = mix(sum.whole, self.classes(store, body.parents));
        for value in std::mem::replace(&mut self.provisional, outer) {
            self.values.remove(&value);
        }
        self.records.insert(record, Some(sum));
        sum
    }

    fn first_column(&mut self, store: &Store, layout: Layout) -> usize {
        if let Some(&first) = self.layouts.get(&layout) {
            return first;
        }
        let first = self.columns.len();
        for field in store.layouts.fields(layout) {
            let name = self.name(store, field.name);
            self.columns.push(Column { name, last: None });
        }
        self.layouts.insert(layout, first);
        first
    }

    fn field(&mut self, store: &Store, column: usize, value: ValueId) -> Digest {
        let (Column { name, last }, cycles) = (self.columns[column], self.cycles);
        if let Some((_, digest)) = last.filter(|&(last, _)| last == value) {
            return digest;
        }
        let digest = self.value(store, value).then(Digest::of(name));
        self.columns[column].last = (self.cycles == cycles).then_some((value, digest));
        digest
    }

    fn name(&mut self, store: &Store, name: Symbol) -> u64 {
        *self.names.entry(name).or_insert_with(|| hash(&store.symbols[name]))
    }

    /// As in `-dump-json`, a bit equals an integer, and code a string.
    pub(crate) fn value(&mut self, store: &Store, value: ValueId) -> Digest {
        let kind = store.values.kind(value);
        match kind {
            Kind::Bit(set) => return Digest::of(mix(1, set.into())),
            Kind::Int => return Digest::of(mix(1, store.values.number(value) as u64)),
            _ => {}
        }
        if let Some(&known) = self.values.get(&value) {
            self.cycles += usize::from(self.provisional.contains(&value));
            return known;
        }
        let cycles = self.cycles;
        let head =
            Digest::of(FxBuildHasher.hash_one(discriminant(&kind))).then(self.head(store, kind));
        let parts = store.values.parts(value).iter();
        let digest = parts.fold(head, |digest, &part| digest.then(self.value(store, part)));
        if self.cycles != cycles {
            self.provisional.insert(value);
        }
        self.values.insert(value, digest);
        digest
    }

    fn head(&mut self, store: &Store, kind: Kind) -> Digest {
        Digest::of(match kind {
            Kind::Text(text) => return self.text(store, &store.symbols[text]),
            Kind::Record(it) if is_nameless(store, it) => return self.record(store, it),
            Kind::Record(record) => hash(store.record_name(record)),
            Kind::Variable(name) | Kind::Field(name) => self.name(store, name),
            Kind::Instance(class) => hash(store.class_name(class)),
            Kind::Operation(operator, ty) => hash((operator, store.type_text(ty))),
            Kind::BitOf(index) => index.into(),
            _ => 0,
        })
    }

    fn text(&mut self, store: &Store, text: &str) -> Digest {
        if !text.contains(ANONYMOUS_PREFIX) && !text.contains('\r') {
            return Digest::of(hash(text));
        }
        let named = NUMBERED.find_iter(text).filter_map(|word| store.find_record(word.as_str()));
        let words = Digest::of(hash(without_numbers(text).replace("\r\n", "\n")));
        named.fold(words, |digest, record| digest.then(self.record(store, record)))
    }

    pub(crate) fn classes(&mut self, store: &Store, parents: ParentsId) -> u64 {
        *self.classes.entry(parents).or_insert_with(|| hash(class_names(store, parents)))
    }
}

/// All that a record derives from, sorted.
pub(crate) fn class_names(store: &Store, parents: ParentsId) -> Vec<&str> {
    let mut classes = Vec::new();
    store.superclasses(parents, &mut classes);
    let mut names = Vec::from_iter(classes.into_iter().map(|class| store.class_name(class)));
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether its name is, or holds, an anonymous number.
pub(crate) fn is_nameless(store: &Store, record: RecordId) -> bool {
    store.records[record].name.is_none_or(|name| is_numbered(&store.symbols[name]))
}

pub(crate) fn is_numbered(name: &str) -> bool {
    name.contains(ANONYMOUS_PREFIX) && NUMBER.is_match(name)
}

/// Whether it is the record of a `Class<…>` in a value.
pub(crate) fn is_instance(store: &Store, record: RecordId) -> bool {
    let derivation = store.body(record).map(|body| store.history.derivations[body.derivation]);
    matches!(derivation, Some(Derivation::Instance { .. }))
}

pub(crate) fn without_numbers(text: &str) -> String {
    NUMBER.replace_all(text, "<nameless>").into_owned()
}

/// Equal hashes are taken for equal contents, so `FxHasher` would be too weak.
pub(crate) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A round of SplitMix64. It runs for each field of each record, where [`hash`] is too slow.
fn mix(state: u64, next: u64) -> u64 {
    let mut bits = state.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ next;
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

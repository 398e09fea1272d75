//! Hash-consed values. Equal values have equal ids, and none knows where it was written.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxHashSet, FxHasher};

use super::{ClassId, Id, Interner, Positions, RecordId, Symbol, Ty, id, spread};
use crate::hir::Operator;

id! {
    /// Strings and small integers live in the id itself. The rest indexes a large integer or a node.
    pub ValueId
}
id!(LargeInt);

const TAG_SHIFT: u32 = 29;
const PAYLOAD: u32 = (1 << TAG_SHIFT) - 1;
const CLOSED: u32 = 0;
const SMALL_INT: u32 = 1;
const STRING: u32 = 2;
const CODE: u32 = 3;
const OPEN: u32 = 4;
const LARGE_INT: u32 = 5;

impl ValueId {
    pub const UNSET: ValueId = ValueId(0);
    /// The result of a reported error. A value that would contain it is poison too, and it fits
    /// every type, so one mistake gives one error.
    pub(crate) const POISON: ValueId = ValueId(1);

    pub(crate) fn bit(set: bool) -> ValueId {
        ValueId(2 + u32::from(set))
    }

    pub(crate) fn text(symbol: Symbol, is_code: bool) -> ValueId {
        ValueId::tagged(if is_code { CODE } else { STRING }, symbol.raw())
    }

    /// Whether some part still waits for a variable, or can never be computed.
    pub fn is_open(self) -> bool {
        self.tag() == OPEN
    }

    pub fn is_poison(self) -> bool {
        self == ValueId::POISON
    }

    /// Whether it stands for each of its bits, as `?`, poison and a known bit do.
    pub(crate) fn is_own_bit(self) -> bool {
        self <= ValueId::bit(true)
    }

    pub(crate) fn is_code(self) -> bool {
        self.tag() == CODE
    }

    pub fn symbol(self) -> Option<Symbol> {
        matches!(self.tag(), STRING | CODE).then(|| Symbol::from_raw(self.0 & PAYLOAD))
    }

    fn tagged(tag: u32, payload: u32) -> ValueId {
        ValueId(tag << TAG_SHIFT | payload)
    }

    fn tag(self) -> u32 {
        self.0 >> TAG_SHIFT
    }

    fn node(self) -> Option<usize> {
        matches!(self.tag(), CLOSED | OPEN).then_some((self.0 & PAYLOAD) as usize)
    }

    /// Takes no branch. The node of `?` has no size, depth or triggers.
    fn node_or_unset(self) -> u32 {
        (self.0 & PAYLOAD) * u32::from(matches!(self.tag(), CLOSED | OPEN))
    }
}

/// What a value is. The comments give the meaning of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Unset,
    Poison,
    Bit(bool),
    /// Its [number](Values::number) would make a kind too large for a register.
    Int,
    Text(Symbol),
    /// The lowest bit first.
    Bits,
    List,
    /// Pairs of a value and its name or `?`, the operator's first.
    Dag,
    Record(RecordId),
    /// A field, a loop variable, or a template argument under its qualified name.
    Variable(Symbol),
    /// The name of an anonymous record, which becomes text only once that record is complete.
    AnonymousName(RecordId),
    /// One bit of its part.
    BitOf(u32),
    /// A field of its part.
    Field(Symbol),
    /// `Class<…>`: pairs of a key (a position or a qualified name) and an argument.
    Instance(ClassId),
    /// The operands, with the variables that it binds as strings. The type is the one in angle
    /// brackets.
    Operation(Operator, Ty),
    /// `list[index]`
    Element,
    /// `list[indices]`
    Slice,
    /// `first...last`
    Span,
}

/// What could change an open value: a Bloom filter of its variables, and a few exact flags.
/// A substitution skips every value with which it shares nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Triggers(u64);

impl Triggers {
    const ARGUMENT_BITS: u32 = 32;
    const PLAIN_BITS: u32 = 28;

    pub(crate) const NONE: Triggers = Triggers(0);
    /// Any field or loop variable.
    pub(crate) const PLAIN: Triggers = Self(((1 << Self::PLAIN_BITS) - 1) << Self::ARGUMENT_BITS);
    /// Any variable, or an anonymous name.
    pub(crate) const VARIABLES: Triggers = Triggers((1 << 61) - 1);
    pub(crate) const ANONYMOUS_NAME: Triggers = Triggers(1 << 60);
    /// Has an operator that binds a variable, so not every variable in it is free.
    pub(crate) const BINDER: Triggers = Triggers(1 << 61);
    /// Is resolved when its record is complete.
    pub(crate) const COMPLETION: Triggers = Triggers(1 << 62);
    /// Collapses under any substitution at all.
    pub(crate) const ANY: Triggers = Triggers(1 << 63);

    /// Template arguments have bits of their own, so that binding them never visits a value that
    /// only waits for fields. Symbols are numbered as they are met, which spreads a class's
    /// arguments evenly.
    pub(crate) fn variable(name: Symbol, is_argument: bool) -> Triggers {
        Triggers(match is_argument {
            true => 1 << (name.raw() % Self::ARGUMENT_BITS),
            false => 1 << (Self::ARGUMENT_BITS + name.raw() % Self::PLAIN_BITS),
        })
    }

    pub(crate) fn meets(self, other: Triggers) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Triggers {
    type Output = Triggers;

    fn bitor(self, other: Triggers) -> Triggers {
        Triggers(self.0 | other.0)
    }
}

const INLINE_PARTS: usize = 5;

/// Fills one cache line.
#[derive(Clone)]
#[repr(align(64))]
struct Node {
    kind: Kind,
    ty: Ty,
    len: u32,
    /// The parts, or if they do not fit, first where they start in [`Values::parts`].
    inline: [ValueId; INLINE_PARTS],
    /// Parts at every depth, shared ones counted each time.
    size: u32,
    depth: u32,
    /// See [`Values::anchor`].
    first_parent: ValueId,
    /// What the substitution with this stamp made of the value.
    memo: (u32, ValueId),
    triggers: Triggers,
}

const _: () = assert!(size_of::<Node>() == 64);

impl Node {
    fn new(kind: Kind, ty: Ty, len: u32, triggers: Triggers) -> Node {
        let (inline, first_parent) = ([ValueId::UNSET; INLINE_PARTS], ValueId::UNSET);
        let memo = (0, ValueId::UNSET);
        Node { kind, ty, len, inline, size: len, depth: 0, first_parent, memo, triggers }
    }

    #[inline]
    fn parts<'a>(&'a self, all: &'a [ValueId]) -> &'a [ValueId] {
        let len = self.len as usize;
        self.inline.get(..len).unwrap_or_else(|| &all[self.inline[0].0 as usize..][..len])
    }
}

/// What identifies a node.
#[derive(Clone, Copy)]
struct Shape<'a> {
    kind: Kind,
    ty: Ty,
    len: usize,
    /// Filled up with `?` to at least [`INLINE_PARTS`].
    parts: &'a [ValueId],
}

impl Shape<'_> {
    #[inline(always)]
    fn hash(self) -> u32 {
        let (mut hasher, (pairs, rest)) = (FxHasher::default(), self.parts.as_chunks());
        (self.kind, self.ty, rest).hash(&mut hasher);
        pairs.iter().for_each(|[a, b]| hasher.write_u64(u64::from(a.0) | u64::from(b.0) << 32));
        hasher.finish() as u32
    }
}

pub struct Values {
    nodes: Vec<Node>,
    parts: Vec<ValueId>,
    /// Two for each record. See [`Values::anchor`].
    of_records: Vec<ValueId>,
    table: HashTable<(ValueId, u32)>,
    large_ints: Interner<LargeInt, i64>,
    last_stamp: u32,
}

impl Default for Values {
    fn default() -> Values {
        // In the order of their ids.
        let constants = [
            (Kind::Unset, Ty::UNKNOWN),
            (Kind::Poison, Ty::UNKNOWN),
            (Kind::Bit(false), Ty::BIT),
            (Kind::Bit(true), Ty::BIT),
        ];
        let nodes = constants.map(|(kind, ty)| Node::new(kind, ty, 0, Triggers::NONE)).into();
        let (parts, of_records, table, large_ints) = Default::default();
        Values { nodes, parts, of_records, table, large_ints, last_stamp: 0 }
    }
}

/// Keeps the room that was reserved.
impl Clone for Values {
    fn clone(&self) -> Values {
        fn with_room<T: Clone>(items: &Vec<T>) -> Vec<T> {
            let mut clone = Vec::with_capacity(items.capacity());
            clone.extend_from_slice(items);
            clone
        }
        Values {
            nodes: with_room(&self.nodes),
            parts: with_room(&self.parts),
            of_records: self.of_records.clone(),
            table: self.table.clone(),
            large_ints: self.large_ints.clone(),
            last_stamp: self.last_stamp,
        }
    }
}

impl Values {
    /// A list that grows leaves its old copies behind, whereas room that is never touched takes no
    /// memory.
    pub(super) fn reserve_for_a_target(&mut self) {
        self.nodes.reserve(400_000);
        self.parts.reserve(3_000_000);
        let more = 100_000_usize.saturating_sub(self.table.len());
        self.table.reserve(more, |&(_, hash)| spread(hash));
    }

    pub(crate) fn int(&mut self, value: i64) -> ValueId {
        match u32::try_from(value) {
            Ok(small) if small <= PAYLOAD => ValueId::tagged(SMALL_INT, small),
            _ => ValueId::tagged(LARGE_INT, self.large_ints.intern(value).raw()),
        }
    }

    /// Poison if its type is unknown.
    pub(crate) fn variable(&mut self, name: Symbol, is_argument: bool, ty: Ty) -> ValueId {
        if ty == Ty::UNKNOWN {
            return ValueId::POISON;
        }
        self.intern_with(Kind::Variable(name), ty, &[], Triggers::variable(name, is_argument))
    }

    /// Not for bits, integers, strings or variables, which have constructors of their own.
    pub(crate) fn intern(&mut self, kind: Kind, ty: Ty, parts: &[ValueId]) -> ValueId {
        self.intern_with(kind, ty, parts, Triggers::NONE)
    }

    /// Poison if a part is.
    fn intern_with(&mut self, kind: Kind, ty: Ty, parts: &[ValueId], own: Triggers) -> ValueId {
        if parts.len() > INLINE_PARTS {
            return self.intern_parts(Shape { kind, ty, len: parts.len(), parts }, own);
        }
        // With a fixed number of parts no loop is left, whose end the CPU could mispredict.
        let padded: [_; INLINE_PARTS] =
            std::array::from_fn(|index| *parts.get(index).unwrap_or(&ValueId::UNSET));
        self.intern_parts(Shape { kind, ty, len: parts.len(), parts: &padded }, own)
    }

    #[inline(always)]
    fn intern_parts(&mut self, shape: Shape<'_>, own: Triggers) -> ValueId {
        if shape.parts.iter().fold(false, |any, part| any | part.is_poison()) {
            return ValueId::POISON;
        }
        let newest = shape.parts.iter().map(|part| part.node_or_unset()).fold(0, u32::max);
        let (first, mut hash) = (*self.anchor(shape.kind, newest), None);
        if first != ValueId::UNSET {
            if self.is(first, shape) {
                return first;
            }
            let wanted = *hash.insert(shape.hash());
            let is_it = |&(id, other): &(ValueId, u32)| other == wanted && self.is(id, shape);
            if let Some(&(id, _)) = self.table.find(spread(wanted), is_it) {
                return id;
            }
        }
        let id = self.push(shape, own);
        match hash {
            Some(hash) => _ = self.table.insert_unique(spread(hash), (id, hash), |it| spread(it.1)),
            None => *self.anchor(shape.kind, newest) = id,
        }
        id
    }

    #[inline(always)]
    fn is(&self, value: ValueId, Shape { kind, ty, len, parts }: Shape<'_>) -> bool {
        let node = &self.nodes[(value.0 & PAYLOAD) as usize];
        let own = || if len > INLINE_PARTS { node.parts(&self.parts) } else { &node.inline };
        (node.ty, node.len as usize) == (ty, len)
            && own().iter().zip(parts).fold(0, |any, (a, b)| any | a.0 ^ b.0) == 0
            && node.kind == kind
    }

    /// Where a value is kept if it is the first around its record or its newest part, and `?`
    /// until there is one. That place was most likely just written, whereas a lookup in the hash
    /// table misses the CPU's cache.
    #[inline(always)]
    fn anchor(&mut self, kind: Kind, newest_part: u32) -> &mut ValueId {
        let index = match kind {
            Kind::Record(record) => 2 * record.index(),
            Kind::AnonymousName(record) => 2 * record.index() + 1,
            _ => return &mut self.nodes[newest_part as usize].first_parent,
        };
        self.of_records.resize(self.of_records.len().max(index + 1), ValueId::UNSET);
        &mut self.of_records[index]
    }

    #[inline(always)]
    fn push(&mut self, Shape { kind, ty, len, parts }: Shape<'_>, own: Triggers) -> ValueId {
        let mut node = Node::new(kind, ty, len as u32, own | self.own_triggers(kind, parts));
        match parts.try_into() {
            Ok(few) => node.inline = few,
            Err(_) => {
                node.inline[0] = ValueId(self.parts.len() as u32);
                self.parts.extend_from_slice(parts);
            }
        }
        for part in parts.iter().map(|part| &self.nodes[part.node_or_unset() as usize]) {
            node.size = node.size.saturating_add(part.size);
            node.depth = node.depth.max(part.depth);
            node.triggers = node.triggers | part.triggers;
        }
        node.depth += 1;
        let is_open = match kind {
            // In `llvm-tblgen` a record may keep a `!cond` that is stuck on a constant, like `?`.
            Kind::Bits | Kind::List | Kind::Dag | Kind::Operation(Operator::Cond, _) => {
                parts.iter().fold(false, |any, part| any | part.is_open())
            }
            Kind::Record(_) => false,
            _ => true,
        };
        self.nodes.push(node);
        ValueId::tagged(if is_open { OPEN } else { CLOSED }, self.nodes.len() as u32 - 1)
    }

    fn own_triggers(&self, kind: Kind, parts: &[ValueId]) -> Triggers {
        use Operator::*;
        match kind {
            Kind::AnonymousName(_) => Triggers::ANONYMOUS_NAME | Triggers::COMPLETION,
            Kind::Operation(Cast | Exists | Instances, _) if parts[0].symbol().is_some() => {
                Triggers::COMPLETION
            }
            Kind::Operation(Foreach | Filter | Foldl | Sort, _) => Triggers::BINDER,
            Kind::Operation(And, _) if self.to_int(parts[0]) == Some(0) => Triggers::ANY,
            Kind::Operation(Or, _) if self.to_int(parts[0]) == Some(-1) => Triggers::ANY,
            _ => Triggers::NONE,
        }
    }

    #[inline]
    pub fn kind(&self, value: ValueId) -> Kind {
        let payload = value.0 & PAYLOAD;
        match value.tag() {
            SMALL_INT | LARGE_INT => Kind::Int,
            STRING | CODE => Kind::Text(Symbol::from_raw(payload)),
            _ => self.nodes[payload as usize].kind,
        }
    }

    #[inline]
    pub fn ty(&self, value: ValueId) -> Ty {
        match value.tag() {
            SMALL_INT | LARGE_INT => Ty::INT,
            STRING | CODE => Ty::STRING,
            _ => self.nodes[(value.0 & PAYLOAD) as usize].ty,
        }
    }

    #[inline]
    pub fn parts(&self, value: ValueId) -> &[ValueId] {
        self.node(value).map_or(&[], |node| node.parts(&self.parts))
    }

    /// A copy of the parts, if there are few, and their number. It needs no call of `memcpy`.
    #[inline]
    pub(crate) fn few_parts(&self, value: ValueId) -> Option<([ValueId; INLINE_PARTS], usize)> {
        let node = self.node(value).filter(|node| node.len as usize <= INLINE_PARTS)?;
        Some((node.inline, node.len as usize))
    }

    /// The parts of a value, if it is of that kind.
    #[inline]
    pub fn parts_of(&self, kind: Kind, value: ValueId) -> Option<&[ValueId]> {
        (self.kind(value) == kind).then(|| self.parts(value))
    }

    /// The number that an integer, a bit or a string of known bits stands for.
    #[inline]
    pub fn to_int(&self, value: ValueId) -> Option<i64> {
        self.exact_int(value).or_else(|| match self.node(value)?.kind {
            Kind::Bit(set) => Some(set.into()),
            Kind::Bits => number_of(self.parts(value)),
            _ => None,
        })
    }

    /// As [`Values::to_int`], where the language converts nothing.
    #[inline]
    pub fn exact_int(&self, value: ValueId) -> Option<i64> {
        match value.tag() {
            SMALL_INT => Some((value.0 & PAYLOAD).into()),
            LARGE_INT => Some(self.large_ints[LargeInt(value.0 & PAYLOAD)]),
            _ => None,
        }
    }

    /// Of a [`Kind::Int`].
    #[inline]
    pub fn number(&self, value: ValueId) -> i64 {
        self.exact_int(value).expect("the value is an integer")
    }

    #[inline]
    pub(crate) fn triggers(&self, value: ValueId) -> Triggers {
        match value.is_open() {
            true => self.nodes[(value.0 & PAYLOAD) as usize].triggers,
            false => Triggers::NONE,
        }
    }

    /// The values that a substitution could change.
    pub(crate) fn triggered(&self, values: &[ValueId], by: Triggers) -> Positions {
        let is_met = |at: usize| self.nodes[(values[at].0 & PAYLOAD) as usize].triggers.meets(by);
        Positions::of(values, ValueId::is_open).retain(is_met)
    }

    /// The variables that a value mentions, bound within it or not.
    pub fn variables(&self, value: ValueId) -> Vec<Symbol> {
        let (mut found, mut seen, mut rest) = (Vec::new(), FxHashSet::default(), vec![value]);
        while let Some(value) = rest.pop() {
            if !self.triggers(value).meets(Triggers::VARIABLES) || !seen.insert(value) {
                continue;
            }
            match self.kind(value) {
                Kind::Variable(name) => found.push(name),
                _ => rest.extend(self.parts(value)),
            }
        }
        found
    }

    pub(crate) fn size(&self, value: ValueId) -> usize {
        self.node(value).map_or(0, |node| node.size as usize)
    }

    pub(crate) fn depth(&self, value: ValueId) -> usize {
        self.node(value).map_or(1, |node| node.depth as usize)
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// A key for [`Values::remember`] under which nothing is remembered yet.
    pub(crate) fn new_stamp(&mut self) -> u32 {
        if self.last_stamp == u32::MAX {
            self.nodes.iter_mut().for_each(|node| node.memo.0 = 0);
            self.last_stamp = 0;
        }
        self.last_stamp += 1;
        self.last_stamp
    }

    /// Keeps one result for an open value, until another stamp replaces it.
    pub(crate) fn remember(&mut self, value: ValueId, stamp: u32, result: ValueId) {
        self.nodes[(value.0 & PAYLOAD) as usize].memo = (stamp, result);
    }

    #[inline]
    pub(crate) fn recall(&self, value: ValueId, stamp: u32) -> Option<ValueId> {
        let (stored, result) = self.nodes[(value.0 & PAYLOAD) as usize].memo;
        (stored == stamp).then_some(result)
    }

    #[inline]
    fn node(&self, value: ValueId) -> Option<&Node> {
        value.node().map(|index| &self.nodes[index])
    }
}

fn number_of(bits: &[ValueId]) -> Option<i64> {
    bits.iter().zip(0..).try_fold(0, |sum, (&bit, index)| {
        let set = bit == ValueId::bit(true);
        (set || bit == ValueId::bit(false)).then(|| sum | i64::from(set).wrapping_shl(index))
    })
}

//! Which record of the old side is which of the new one.

use std::ops::Range;

use records::store::{Kind, ValueId};
use records::{Record, RecordId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::side::Side;
use crate::semantics::digests::{hash, is_instance, is_nameless};

pub(super) struct Matching {
    pub(super) pairs: Vec<[RecordId; 2]>,
    /// The removed records and the added ones.
    pub(super) unpaired: [Vec<RecordId>; 2],
}

impl Matching {
    /// A name decides. Nameless records are paired by ever weaker likeness.
    pub(super) fn new(sides: [&Side<'_>; 2]) -> Matching {
        let [old, new] = sides.map(|side| {
            let all = side.view.evaluation.all_records().map(Record::id);
            all.partition::<Vec<_>, _>(|&record| is_nameless(side.store, record))
        });
        let mut matching = Matching { pairs: Vec::new(), unpaired: [old.0, new.0] };
        let this = &mut matching;
        this.pair_by(sides, |side, it| [hash((side.digest(it), statement(side, it)))]);
        this.pair_by(sides, |side, it| [side.digest(it).whole]);
        this.pair_by(sides, |side, it| [hash((side.digest(it).values, kind(side, it)))]);
        this.pair_by(sides, |side, it| by_dags(side, it, 0..usize::MAX));
        this.pair_in_order(sides, statement);
        this.pair_by(sides, without_each_field);
        this.pair_by(sides, |side, it| by_dags(side, it, 0..1));
        this.pair_by(sides, |side, it| by_dags(side, it, 1..2));

        let namesake = |from: usize, record| {
            sides[1 - from].store.find_record(&sides[from].store.record_name(record))
        };
        for record in new.1 {
            match namesake(1, record) {
                Some(before) => matching.pairs.push([before, record]),
                None => matching.unpaired[1].push(record),
            }
        }
        matching.unpaired[0].extend(old.1.into_iter().filter(|&it| namesake(0, it).is_none()));
        matching
            .pairs
            .sort_by_cached_key(|&[_, it]| sides[1].view.records().rank(sides[1].record(it)));
        matching
    }

    /// Gives each new record the first old one that shares a key with it.
    fn pair_by<K: IntoIterator<Item = u64>>(
        &mut self,
        [old_side, new_side]: [&Side<'_>; 2],
        keys: impl Fn(&Side<'_>, RecordId) -> K,
    ) {
        let [old, new] = &mut self.unpaired;
        if old.is_empty() || new.is_empty() {
            return;
        }
        // Stacks, with the first record on top. Most keys have only one.
        let mut index = FxHashMap::<u64, SmallVec<[usize; 2]>>::default();
        index.reserve(old.len());
        for (at, &record) in old.iter().enumerate().rev() {
            keys(old_side, record)
                .into_iter()
                .for_each(|key| index.entry(key).or_default().push(at));
        }
        let mut free = Vec::from_iter(old.drain(..).map(Some));
        new.retain(|&record| {
            let partner = keys(new_side, record).into_iter().find_map(|key| {
                let stack = index.get_mut(&key)?;
                std::iter::from_fn(|| stack.pop()).find_map(|at| free[at].take())
            });
            self.pairs.extend(partner.map(|partner| [partner, record]));
            partner.is_none()
        });
        old.extend(free.into_iter().flatten());
    }

    /// As [`Matching::pair_by`], for the keys that both sides have equally often.
    fn pair_in_order(&mut self, sides: [&Side<'_>; 2], key: fn(&Side<'_>, RecordId) -> u64) {
        let mut surplus = FxHashMap::<u64, isize>::default();
        for ((side, records), step) in sides.into_iter().zip(&self.unpaired).zip([1, -1]) {
            records.iter().for_each(|&it| *surplus.entry(key(side, it)).or_default() += step);
        }
        self.pair_by(sides, |side, it| Some(key(side, it)).filter(|key| surplus[key] == 0));
    }
}

fn kind<'a>(side: &Side<'a>, record: RecordId) -> (&'a str, bool) {
    (side.base_class(record), is_instance(side.store, record))
}

/// Equal for like records of statements that are written alike, whatever their templates hold.
fn statement(side: &Side<'_>, record: RecordId) -> u64 {
    hash((kind(side, record), side.store.items[side.body(record).item].hir.id))
}

/// A pattern is told by its source or its result, and more surely by both.
fn by_dags(side: &Side<'_>, record: RecordId, which: Range<usize>) -> Option<u64> {
    let values = &side.store.values;
    let is_dag = |&value: &ValueId| values.kind(value) == Kind::Dag;
    let holds_dags =
        |value: &ValueId| is_dag(value) || values.parts(*value).first().is_some_and(is_dag);
    let dags = side
        .body(record)
        .values
        .iter()
        .filter(|it| holds_dags(it))
        .take(which.end)
        .skip(which.start);
    let dags = Vec::from_iter(dags.map(|&dag| side.value_digest(dag).values));
    (!dags.is_empty()).then(|| hash((kind(side, record), dags)))
}

/// Two records share one of these if they differ in one field, which may be absent from one.
fn without_each_field(side: &Side<'_>, record: RecordId) -> Vec<u64> {
    let fields = side.fields(record).map(|(name, value)| (name, side.value_digest(value).values));
    let fields = Vec::from_iter(fields.map(hash));
    let sum = fields.iter().fold(hash(kind(side, record)), |sum, &field| sum.wrapping_add(field));
    // From the last, since the first fields tend to say what a record is about.
    [0].iter().chain(fields.iter().rev()).map(|&field| sum.wrapping_sub(field)).collect()
}

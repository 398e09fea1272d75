//! A pattern is never selected if one with the same source is always tried before it.

use std::hash::{Hash, Hasher};

use records::{Finding, Proviso, Record, RecordId};
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::llvm::patterns::PatternLint::ShadowedPattern;
use crate::llvm::patterns::forms::Priority;
use crate::llvm::patterns::site::place_of_source;
use crate::llvm::patterns::{Inference, NodeId, Selection, TypeSet};
use crate::{fields, release, td};

/// Of the patterns with one source, only the first so many may shadow others.
const MAX_RIVALS: usize = 64;

/// A record's pattern. Its trees are hashed, as each keystroke compares all patterns.
pub(in crate::llvm::patterns) struct Contender {
    record: RecordId,
    /// Those that selection tests. Sorted, without repeats.
    predicates: SmallVec<[RecordId; 4]>,
    alternatives: SmallVec<[Alternative; 1]>,
}

struct Alternative {
    /// With its types in each mode in which it can match.
    source: u64,
    result: u64,
    priority: Priority,
    depends_on_mode: bool,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    /// Among the contenders.
    position: usize,
    contender: &'a Contender,
    alternative: &'a Alternative,
}

pub(super) fn check(selection: &Selection<'_, '_>, contenders: &[&Contender]) -> Vec<Finding> {
    let mut losses = Vec::new();
    let mut entries = with_common_sources(contenders);
    entries
        .sort_unstable_by_key(|it| (it.alternative.source, it.alternative.priority, it.position));
    for rivals in entries.chunk_by(|a, b| a.alternative.source == b.alternative.source) {
        for &loser in rivals {
            let winners = rivals.iter().take(MAX_RIVALS).filter(|it| it.hides(loser, selection));
            // Of several, the one that the matcher picks. It may give the same result.
            let winner = winners.reduce(|a, b| if b.precedes(*a, selection) { b } else { a });
            let winner = winner.filter(|it| it.alternative.result != loser.alternative.result);
            losses.extend(winner.map(|&winner| (loser, winner)));
        }
    }
    losses.sort_by_key(|(loser, _)| loser.position);
    let by_loser = losses.chunk_by(|a, b| a.0.position == b.0.position);
    let total = by_loser.filter(|losses| losses.len() == losses[0].0.contender.alternatives.len());
    let pairs = total.map(|losses| losses[0]);
    let pairs = pairs.filter(|&(loser, winner)| is_meant_to_match(selection, loser, winner));
    pairs.map(|(loser, winner)| finding(selection, loser, winner)).collect()
}

/// An instruction's own pattern may only document what C++ selects. It counts if nothing else sets
/// the instruction apart from the winner, as with one that was copied and kept its node.
fn is_meant_to_match(selection: &Selection<'_, '_>, loser: Entry<'_>, winner: Entry<'_>) -> bool {
    let [ours, theirs] = [loser, winner].map(|it| selection.records.record(it.contender.record));
    let fields = fields![td::Instruction: OutOperandList, InOperandList, Defs];
    !ours.is_a(td::Instruction)
        || loser.contender.predicates == winner.contender.predicates
            && fields.iter().all(|&field| ours.value_id(field) == theirs.value_id(field))
}

/// Leaves out most alternatives whose source is unique, which is cheaper than to sort them.
fn with_common_sources<'a>(contenders: &[&'a Contender]) -> Vec<Entry<'a>> {
    let entries = contenders.iter().enumerate().flat_map(|(position, &contender)| {
        contender.alternatives.iter().map(move |it| Entry { position, contender, alternative: it })
    });
    let mut counts = vec![0_u8; (8 * contenders.len()).next_power_of_two()];
    let mask = counts.len() - 1;
    let bucket = |entry: &Entry<'_>| entry.alternative.source as usize & mask;
    for entry in entries.clone() {
        counts[bucket(&entry)] = counts[bucket(&entry)].saturating_add(1);
    }
    entries.filter(|entry| counts[bucket(entry)] > 1).collect()
}

impl Entry<'_> {
    /// Whether this is tried first, and is on whenever the other is.
    fn hides(self, other: Self, selection: &Selection<'_, '_>) -> bool {
        self.position != other.position
            && self.contender.predicates.iter().all(|it| other.contender.predicates.contains(it))
            && self.precedes(other, selection)
    }

    /// As [`Selection::in_matcher_order`] sorts them.
    fn precedes(self, other: Self, selection: &Selection<'_, '_>) -> bool {
        let copies = selection.target.release().has(release::MATCHER_COPIES_PATTERNS_BY_MODE);
        let age = |entry: Self| {
            let record = selection.records.record(entry.contender.record);
            let is_copy = copies && entry.alternative.depends_on_mode;
            let is_by_name = is_copy && record.is_a(td::Pattern);
            (is_copy, is_by_name.then_some(entry.position), selection.records.rank(record))
        };
        let by_priority = self.alternative.priority.cmp(&other.alternative.priority);
        by_priority.then_with(|| age(self).cmp(&age(other))).is_lt()
    }
}

fn finding(selection: &Selection<'_, '_>, loser: Entry<'_>, winner: Entry<'_>) -> Finding {
    let (ours, theirs) = (loser.alternative.priority, winner.alternative.priority);
    let reason = match () {
        () if theirs.complexity != ours.complexity => "has a higher `AddedComplexity`",
        () if theirs.cost != ours.cost => "has a cheaper result",
        () if theirs.size != ours.size => "has a smaller `CodeSize`",
        () => "comes first",
    };
    let is_general = winner.contender.predicates.len() < loser.contender.predicates.len();
    let (predicates, advice) = match is_general {
        true => (
            "fewer predicates",
            "raise this one's `AddedComplexity`, or exclude its case from the other",
        ),
        false => ("the same predicates", "correct the source of one, or remove one"),
    };
    let message = format!(
        "this pattern is never selected: another with the same source and {predicates} {reason}; \
         {advice}"
    );
    let [loser, winner] = [loser, winner].map(|it| it.contender.record);
    let place = |id| place_of_source(selection.records.record(id));
    let mut finding = Finding::new(ShadowedPattern, place(loser), message)
        .with_note(place(winner), "this pattern is selected instead");
    // A multiclass or a loop often makes a few patterns too many, a file may override another, and
    // an instruction may have a pattern just because its class does.
    let is_instruction = selection.records.record(loser).is_a(td::Instruction);
    finding.provisos.push(Proviso::FromTwoStatements(loser, winner));
    finding.provisos.extend((!is_general).then_some(Proviso::InOneFile(loser, winner)));
    finding.provisos.extend(is_instruction.then_some(Proviso::WrittenInPlace));
    finding
}

impl Inference<'_, '_> {
    /// `None` if the record selects nothing, or one of its predicates has an error.
    pub(super) fn contender(&self, matches: &[(NodeId, NodeId)]) -> Option<Contender> {
        let predicates = || self.record.records(td::Pattern::Predicates);
        if matches.is_empty() || predicates().any(Record::is_broken) {
            return None;
        }
        let tested = predicates().filter(|it| it.get(td::Predicate::CondString) != Some(""));
        let mut predicates = SmallVec::from_iter(tested.map(Record::id));
        predicates.sort_unstable();
        predicates.dedup();
        let alternatives = matches.iter().map(|&(source, result)| self.alternative(source, result));
        let alternatives = alternatives.collect::<Option<_>>()?;
        Some(Contender { record: self.record.id(), predicates, alternatives })
    }

    /// Names count by their order in the source, so that they may be spelt differently.
    fn alternative(&self, source: NodeId, result: NodeId) -> Option<Alternative> {
        let (arena, forms) = (&self.arena, self.forms_of(source, result));
        let form = *forms.first()?;
        let names =
            SmallVec::<[_; 8]>::from_iter(arena.walk(source).filter_map(|id| arena[id].name));
        let number = |id: NodeId| names.iter().position(|&name| Some(name) == arena[id].name);
        let [mut matched, mut made] = [FxHasher::default(), FxHasher::default()];
        forms.iter().for_each(|it| it.depends_on_mode.then_some(it.mode).hash(&mut matched));
        for id in arena.walk(source) {
            let operands = arena.children(id).len();
            (arena[id].head, operands, number(id), arena.predicates(id)).hash(&mut matched);
            let types = forms.iter().flat_map(|form| self.types_in(id, form.mode));
            types.map(TypeSet::only).for_each(|ty| ty.hash(&mut matched));
        }
        for id in arena.walk(result) {
            let head = arena[id].name.is_none().then_some(arena[id].head);
            (head, arena.children(id).len(), number(id)).hash(&mut made);
        }
        Some(Alternative {
            source: matched.finish(),
            result: made.finish(),
            priority: self.priority(form),
            depends_on_mode: form.depends_on_mode,
        })
    }
}

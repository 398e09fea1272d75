//! A pattern is never selected if one with the same source is always tried before it.

use std::hash::{Hash, Hasher};

use records::{Finding, Proviso, Record, RecordId};
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::llvm::patterns::PatternLint::ShadowedPattern;
use crate::llvm::patterns::forms::Priority;
use crate::llvm::patterns::selected::Selected;
use crate::llvm::patterns::site::place_of_source;
use crate::llvm::patterns::{Inference, NodeId, Selection};
use crate::{Generator, Model, fields, release, td};

/// Of the patterns with one source, only so many are compared.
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
}

/// One alternative of a contender.
#[derive(Clone, Copy)]
struct Entry<'a> {
    source: u64,
    /// Among the contenders.
    position: usize,
    /// Among the contender's alternatives.
    index: usize,
    contender: &'a Contender,
}

/// The least is tried first, as in [`Selection::in_matcher_order`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    priority: Priority,
    is_copy: bool,
    /// The copies of a `Pattern` for each mode come in the order of names.
    position: Option<usize>,
    rank: usize,
}

type Ranked<'a> = (Entry<'a>, Turn);

pub(super) fn check(selection: &Selection<'_, '_>, contenders: &[&Contender]) -> Vec<Finding> {
    let mut entries = with_common_sources(contenders);
    entries.sort_unstable_by_key(|it| (it.source, it.position, it.index));
    let groups = entries.chunk_by(|a, b| a.source == b.source).filter(|it| it.len() > 1);
    let mut losses = Vec::new();
    for rivals in groups.map(|it| &it[..it.len().min(MAX_RIVALS)]) {
        let conflict = |a: &Entry<'_>, b: &Entry<'_>| a.result() != b.result() && a.covers(b);
        if rivals.iter().any(|a| rivals.iter().any(|b| conflict(a, b))) {
            losses.extend(losses_among(selection, rivals));
        }
    }
    losses.sort_by_key(|(loser, _)| loser.0.position);
    let by_loser = losses.chunk_by(|a, b| a.0.0.position == b.0.0.position);
    let pairs = by_loser.filter_map(|losses| {
        let (loser, winner) = losses[0];
        let is_total = losses.len() == loser.0.contender.alternatives.len();
        (is_total && is_meant_to_match(selection, loser.0, winner.0)).then_some((loser, winner))
    });
    pairs.map(|(loser, winner)| finding(selection, loser, winner)).collect()
}

/// Each that is never reached, with the one that gives another result in its place.
fn losses_among<'a>(
    selection: &Selection<'_, '_>,
    rivals: &[Entry<'a>],
) -> Vec<(Ranked<'a>, Ranked<'a>)> {
    let mut ranked =
        Vec::from_iter(rivals.iter().filter_map(|&it| Some((it, it.turn(selection)?))));
    ranked.sort_by_key(|it| it.1);
    let losses = ranked.iter().enumerate().filter_map(|(place, &loser)| {
        let winner = *ranked[..place].iter().find(|it| it.0.covers(&loser.0))?;
        (winner.0.result() != loser.0.result()).then_some((loser, winner))
    });
    losses.collect()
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
        let alternatives = contender.alternatives.iter().enumerate();
        alternatives.map(move |(index, it)| Entry { source: it.source, position, index, contender })
    });
    let mut counts = vec![0_u8; (8 * contenders.len()).next_power_of_two()];
    let mask = counts.len() - 1;
    let bucket = |entry: &Entry<'_>| entry.source as usize & mask;
    for entry in entries.clone() {
        counts[bucket(&entry)] = counts[bucket(&entry)].saturating_add(1);
    }
    entries.filter(|entry| counts[bucket(entry)] > 1).collect()
}

impl Entry<'_> {
    fn result(&self) -> u64 {
        self.contender.alternatives[self.index].result
    }

    /// Whether this is another record's, and is on whenever the other is.
    fn covers(&self, other: &Self) -> bool {
        self.position != other.position
            && self.contender.predicates.iter().all(|it| other.contender.predicates.contains(it))
    }

    /// This infers the record again, as few ever have a rival.
    fn turn(&self, selection: &Selection<'_, '_>) -> Option<Turn> {
        let record = selection.records.record(self.contender.record);
        let forms = selection.of_record(record, |selection, record| {
            let mut inference = Inference::like_the_build(selection, record);
            let matches = inference.select().unwrap_or_default().matches.into_iter();
            let forms =
                matches.filter_map(|(source, result)| inference.forms_of(source, result).pop());
            Vec::from_iter(forms.map(|form| (inference.priority(form), form.depends_on_mode)))
        });
        let &(priority, depends_on_mode) = forms.get(self.index)?;
        let is_copy = depends_on_mode
            && selection.target.release().has(release::MATCHER_COPIES_PATTERNS_BY_MODE);
        let position = (is_copy && record.is_a(td::Pattern)).then_some(self.position);
        Some(Turn { priority, is_copy, position, rank: selection.records.rank(record) })
    }
}

fn finding(selection: &Selection<'_, '_>, loser: Ranked<'_>, winner: Ranked<'_>) -> Finding {
    let (ours, theirs) = (loser.1.priority, winner.1.priority);
    let (loser, winner) = (loser.0, winner.0);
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
    pub(super) fn contender(
        &self,
        Selected { matches, modes, .. }: &Selected,
    ) -> Option<Contender> {
        let listed = SmallVec::<[_; 4]>::from_iter(self.record.records(td::Pattern::Predicates));
        if matches.is_empty() || listed.iter().any(|it| it.is_broken()) {
            return None;
        }
        let tested = listed.into_iter().filter(|it| it.get(td::Predicate::CondString) != Some(""));
        let mut predicates = SmallVec::from_iter(tested.map(Record::id));
        predicates.sort_unstable();
        predicates.dedup();
        let alternatives = matches.iter().zip(modes);
        let alternatives = alternatives.map(|(&it, modes)| self.alternative(it, modes)).collect();
        Some(Contender { record: self.record.id(), predicates, alternatives })
    }

    /// Names count by their first place in the source, so that they may be spelt differently.
    fn alternative(&self, (source, result): (NodeId, NodeId), modes: &[usize]) -> Alternative {
        let arena = &self.arena;
        let nodes = SmallVec::<[_; 32]>::from_iter(arena.walk(source));
        let number = |id: NodeId| {
            let name = arena[id].name?;
            nodes.iter().position(|&it| arena[it].name == Some(name))
        };
        let [mut matched, mut made] = [FxHasher::default(), FxHasher::default()];
        (modes, self.bank_of(result)).hash(&mut matched);
        for &id in &nodes {
            let operands = arena.children(id).len();
            (arena[id].head, operands, number(id), arena.predicates(id)).hash(&mut matched);
            for &mode in modes {
                self.types_in(id, mode).for_each(|types| types.only().hash(&mut matched));
            }
        }
        for id in arena.walk(result) {
            let head = arena[id].name.is_none().then_some(arena[id].head);
            (head, arena.children(id).len(), number(id)).hash(&mut made);
        }
        Alternative { source: matched.finish(), result: made.finish() }
    }

    /// The class of the first output, if GlobalISel may choose between equal sources by its bank.
    fn bank_of(&self, result: NodeId) -> Option<RecordId> {
        let root = self.term(result).filter(|_| self.cx.target.runs(Generator::GlobalIsel))?;
        Some(self.cx.target.instructions().get(root.record)?.outputs().first()?.record.id())
    }
}

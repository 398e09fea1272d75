//! The result of analysing one record, which depends only on that record and the [`Selection`].

use records::{Finding, Record, RecordId};
use smallvec::SmallVec;

use super::error::PossibleCause;
use super::fast::FastEntry;
use super::lints::Linted;
use super::operators::Signature;
use super::selected::Selected;
use super::{Effects, InferError, Inference, Operator, PatternCode, Selection};
use crate::{Generator, release};

pub struct PatternSummary {
    pub(super) record: RecordId,
    /// False if it has an error, or depends on something that has.
    pub(super) is_error_free: bool,
    /// The error, or a warning about an error-free record.
    pub(super) finding: Option<Box<Finding>>,
    pub(super) causes: Box<[PossibleCause]>,
    /// What each alternative of the source does, of those that can match, without repeats.
    pub effects: SmallVec<[Effects; 2]>,
    /// Each instruction of the result.
    pub instructions: SmallVec<[Emitted; 2]>,
    /// The records that its dags name, without repeats.
    pub(super) mentions: SmallVec<[RecordId; 8]>,
    /// Whether the build imports patterns into GlobalISel, and would fail if it got through this one.
    pub(super) may_fail_import: bool,
    /// What it adds to FastISel's table, if the build makes one.
    pub(super) fast_entries: Box<[FastEntry]>,
    pub(super) linted: Linted,
}

#[derive(Clone, Copy)]
pub struct Emitted {
    pub id: RecordId,
    /// Its value for each of [`FLAGS`](super::operators::FLAGS), if it sets one.
    pub(super) stated: [Option<bool>; 3],
}

impl<'w> Selection<'_, 'w> {
    /// Analyses a `Pattern`, an instruction's own pattern, or an operand's defaults.
    pub fn summarize_pattern(&self, record: Record<'w>) -> PatternSummary {
        let mut inference = Inference::new(self, record);
        let mut outcome = inference.select();
        let mut finding = None;
        if let Err(InferError::Conflict) = outcome
            && let Some(explanation) = self.explain_conflict(record)
        {
            finding = Some(explanation.finding);
            if self.drops_conflicts() {
                inference = Inference::like_the_build(self, record);
                outcome = inference.select();
            }
            inference.causes = explanation.causes;
        }
        let is_error_free = outcome.is_ok();
        if let Some(conflict) = finding.as_mut().filter(|_| is_error_free) {
            conflict.code = PatternCode::PatternNeverMatches.into();
            conflict.message.insert_str(0, "this pattern never matches: ");
        }
        let mut selected = outcome.unwrap_or_else(|error| {
            if let InferError::Own(error) = error {
                finding.get_or_insert(*error);
            }
            Selected::default()
        });

        let arena = &inference.arena;
        let mut effects = SmallVec::new();
        for one in selected.matches.iter().map(|&(source, _)| inference.effects(source)) {
            if !effects.contains(&one) {
                effects.push(one);
            }
        }
        let result =
            selected.matches.first().into_iter().flat_map(|&(_, result)| arena.walk(result));
        let instructions = result.filter_map(|id| match inference.operator(id)? {
            &Operator::Instruction(Signature { stated, .. }) => {
                Some(Emitted { id: arena[id].head.record()?, stated })
            }
            _ => None,
        });
        let written = arena.ids().filter(|&id| arena[id].via.is_none());
        let mut mentions: SmallVec<_> = written.filter_map(|id| arena[id].head.record()).collect();
        mentions.sort_unstable();
        mentions.dedup();
        let finding = finding.or(selected.warning.take()).map(Box::new);
        let fast = if self.target.runs(Generator::FastIsel) { &selected.matches[..] } else { &[] };
        let fast = fast.iter().filter_map(|&(source, result)| inference.fast_entry(source, result));
        let is_linted = finding.is_none() && self.target.runs(Generator::DagIsel);
        PatternSummary {
            linted: if is_linted { inference.lint(&selected) } else { Linted::Skipped },
            fast_entries: fast.collect(),
            record: record.id(),
            is_error_free,
            finding,
            effects,
            instructions: instructions.collect(),
            mentions,
            may_fail_import: self.target.runs(Generator::GlobalIsel)
                && selected.matches.iter().any(|&it| inference.may_fail_import(it)),
            causes: inference.causes.into(),
        }
    }

    pub(super) fn drops_conflicts(&self) -> bool {
        self.target.release().has(release::DROPS_PATTERNS_WITH_TYPE_CONFLICTS)
    }
}

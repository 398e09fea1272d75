//! The judgement on one record, which depends on nothing but that record and the [`Selection`].

use records::{Finding, Place, Record, RecordId};
use smallvec::SmallVec;

use super::Selection;
use super::forest::NodeId;
use super::inference::{Fallible, Inference, Stop};
use super::operators::Effects;
use super::terms::Operator;
use crate::llvm::patterns::PatternCode;
use crate::{Generator, Version};

pub struct Verdict {
    pub record: RecordId,
    /// False if it is faulty, or depends on something that is.
    pub is_error_free: bool,
    /// The error, or a warning about a sound record.
    pub finding: Option<Box<Finding>>,
    pub suspects: Vec<Suspect>,
    /// What each alternative of the source does, of those that can match, without repeats.
    pub effects: SmallVec<[Effects; 2]>,
    /// Each instruction of the result.
    pub instructions: SmallVec<[Emitted; 2]>,
    /// The records that its dags name, without repeats.
    pub mentions: SmallVec<[RecordId; 8]>,
}

#[derive(Clone, Copy)]
pub struct Emitted {
    pub id: RecordId,
    /// What it says of each of [`Emitted::FLAGS`].
    pub stated: [Option<bool>; 3],
}

impl Emitted {
    pub const FLAGS: [&str; 3] = ["hasSideEffects", "mayStore", "mayLoad"];
}

/// A definition that takes part in a fault. If most of its users fail, it is the likelier cause.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Suspect {
    pub record: RecordId,
    pub place: Place,
}

/// What a sound record selects.
#[derive(Default)]
pub(super) struct Selected {
    /// Each source that can match, with its result.
    pub(super) matches: SmallVec<[(NodeId, NodeId); 2]>,
    warning: Option<Finding>,
}

impl<'w> Selection<'_, 'w> {
    /// Judges a `Pattern`, an instruction's own pattern, or an operand's defaults.
    pub fn judge(&self, record: Record<'w>) -> Verdict {
        let mut inference = Inference::new(self, record);
        let mut outcome = inference.select();
        let mut finding = None;
        if let Err(Stop::Conflict) = outcome
            && let Some(explanation) = self.explain_conflict(record)
        {
            finding = Some(explanation.finding);
            if self.drops_conflicts() {
                inference = Inference::new(self, record).lenient();
                outcome = inference.select();
            }
            inference.suspects = explanation.suspects;
        }
        let (is_error_free, selected) = match outcome {
            Ok(selected) => {
                finding = finding.map(|conflict| Finding {
                    code: PatternCode::PatternNeverMatches.into(),
                    message: format!("this pattern never matches: {}", conflict.message),
                    ..conflict
                });
                (true, selected)
            }
            Err(Stop::ReadError(fault)) => {
                finding = finding.or(Some(*fault));
                (false, Selected::default())
            }
            Err(Stop::Silent | Stop::Conflict) => (false, Selected::default()),
        };

        let forest = &inference.forest;
        let mut effects = SmallVec::new();
        for one in selected.matches.iter().map(|&(source, _)| inference.effects(source)) {
            if !effects.contains(&one) {
                effects.push(one);
            }
        }
        let result =
            selected.matches.first().into_iter().flat_map(|&(_, result)| forest.walk(result));
        let instructions =
            result.filter(|&id| matches!(inference.operator(id), Some(Operator::Instruction(_))));
        let emitted = |id| Emitted {
            id,
            stated: Emitted::FLAGS.map(|flag| self.records.record(id).flag(flag)),
        };
        let written = forest.ids().filter(|&id| forest[id].via.is_none());
        let mut mentions: SmallVec<_> = written.filter_map(|id| forest[id].head.record()).collect();
        mentions.sort_unstable();
        mentions.dedup();
        Verdict {
            record: record.id(),
            is_error_free,
            finding: finding.or(selected.warning).map(Box::new),
            effects,
            instructions: instructions
                .filter_map(|id| forest[id].head.record())
                .map(emitted)
                .collect(),
            mentions,
            suspects: inference.suspects,
        }
    }

    /// A release build of LLVM 16 leaves out a pattern whose types conflict, and carries on.
    pub(super) fn drops_conflicts(&self) -> bool {
        self.target.version() <= Version::Llvm16
    }

    pub(super) fn finding(&self, record: Record<'w>, stop: Stop) -> Option<Box<Finding>> {
        match stop {
            Stop::Silent => None,
            Stop::ReadError(finding) => Some(finding),
            Stop::Conflict => self.explain_conflict(record).map(|it| Box::new(it.finding)),
        }
    }
}

impl Inference<'_, '_> {
    pub(super) fn select(&mut self) -> Fallible<Selected> {
        let mut selected = Selected::default();
        let Some(typed) = self.run()?.filter(|typed| self.is_possible(typed.result)) else {
            return Ok(selected);
        };
        let (result, builds_matcher) = (typed.result, self.cx.target.runs(Generator::DagIsel));
        for source in typed.alternatives {
            if !self.is_possible(source) {
                continue;
            }
            if let Some(warning) = self.misplaced_constant(source) {
                selected.warning = Some(warning);
                continue;
            }
            self.check_root(source)?;
            self.check_names(source, result)?;
            let modes: SmallVec<[usize; 4]> = self.modes_of(source, result).collect();
            if modes.is_empty() {
                continue;
            }
            if builds_matcher {
                self.check_leaves(source, &mut SmallVec::new())?;
                if !self.cx.drops_conflicts() {
                    self.check_legality(source, &modes)?;
                }
            }
            selected.matches.push((source, result));
        }
        if builds_matcher && !selected.matches.is_empty() {
            self.check_emitted(result)?;
        }
        Ok(selected)
    }
}

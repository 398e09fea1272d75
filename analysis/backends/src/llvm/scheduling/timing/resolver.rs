//! What a read or write stands for in one model, a step at a time.

use records::{Record, Records};
use rustc_hash::FxHashSet;

use crate::llvm::scheduling::{ByRecord, SchedModel, by_field};
use crate::td::{self, ReadAdvance, SchedAlias, SchedVar, SchedVariant, WriteRes, WriteSequence};

pub struct Resolver<'w> {
    /// Each `WriteRes` and `ReadAdvance`, by what it describes.
    descriptions: ByRecord<'w>,
    /// Each `SchedAlias`, by its `MatchRW`.
    aliases: ByRecord<'w>,
}

pub enum Resolution<'w> {
    Alias {
        alias: Record<'w>,
        target: Record<'w>,
    },
    Sequence {
        steps: Vec<Record<'w>>,
        repeat: i64,
    },
    /// Its `SchedVar`s, in the order in which they are tried.
    Variant(Vec<Record<'w>>),
    /// By this `ProcWriteResources` or `ProcReadAdvance`, which may be the access itself.
    Described(Record<'w>),
    Undescribed,
}

impl<'w> Resolver<'w> {
    pub(super) fn new(records: Records<'w>) -> Resolver<'w> {
        let mut descriptions = by_field(records.derived_unordered(WriteRes), WriteRes::WriteType);
        descriptions
            .extend(by_field(records.derived_unordered(ReadAdvance), ReadAdvance::ReadType));
        let aliases = by_field(records.derived_unordered(SchedAlias), SchedAlias::MatchRW);
        Resolver { descriptions, aliases }
    }

    pub fn resolve(&self, model: Record<'w>, access: Record<'w>) -> Resolution<'w> {
        let applies = |it: &Record<'w>| it.get(SchedModel).is_none_or(|owner| owner == model);
        let [alias, description] = [&self.aliases, &self.descriptions]
            .map(|all| all.get(&Some(access)).into_iter().flatten().copied().find(applies));
        if let Some(alias) = alias
            && let Some(target) = alias.get(SchedAlias::AliasRW)
        {
            Resolution::Alias { alias, target }
        } else if access.is_a(td::SchedWriteRes) || access.is_a(td::SchedReadAdvance) {
            Resolution::Described(access)
        } else if access.is_a(WriteSequence) {
            let steps = access.records(WriteSequence::Writes).collect();
            Resolution::Sequence { steps, repeat: access.get(WriteSequence::Repeat).unwrap_or(1) }
        } else if access.is_a(SchedVariant) && applies(&access) {
            Resolution::Variant(access.records(SchedVariant::Variants).collect())
        } else {
            description.map_or(Resolution::Undescribed, Resolution::Described)
        }
    }

    pub(super) fn has_variant(&self, model: Record<'w>, mut pending: Vec<Record<'w>>) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(access) = pending.pop() {
            match seen.insert(access).then(|| self.resolve(model, access)) {
                Some(Resolution::Variant(_)) => return true,
                Some(Resolution::Alias { target, .. }) => pending.push(target),
                Some(Resolution::Sequence { steps, .. }) => pending.extend(steps),
                _ => {}
            }
        }
        false
    }

    /// The predicate of a `SchedVar`. `None` for one that always holds, as `NoSchedPred` does.
    pub fn condition(alternative: Record<'w>) -> Option<Record<'w>> {
        alternative.get(SchedVar::Predicate).filter(|predicate| {
            predicate.get(td::MCSchedPredicate::Pred).is_none_or(|it| it.given_name() != "TruePred")
        })
    }
}

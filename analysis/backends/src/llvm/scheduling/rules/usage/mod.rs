//! Follows every list of reads and writes that applies to a model to what describes them there.
//!
//! A list goes one of two ways. If a variant lies in it, its sequences and variants are unfolded
//! first (`variants`). What comes out of that, or else the list as it stands, is then looked up
//! among the model's aliases and descriptions (`lookup`).

mod lookup;
mod variants;

use records::{Finding, Record, Records};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Generator;
use crate::llvm::Target;
use crate::llvm::scheduling::{
    AccessId, Accesses, Alias, Mention, ModelId, Owner, Schedule, SchedulingCode,
};

/// What the target's instructions use of one model.
pub(super) struct Usage<'w> {
    pub(super) model: ModelId,
    /// A model that says nothing about any write is asked for nothing.
    pub(super) describes_writes: bool,
    pub(super) findings: Vec<Finding>,
    /// The `WriteRes`, `ReadAdvance` and their like that are in use, each with its first use.
    pub(super) descriptions: Vec<(Record<'w>, Mention)>,
    pub(super) undescribed: Vec<Mention>,
    /// What a variant selects or an `ItinRW` names. These bring their resources into the model.
    pub(super) adopted: Vec<AccessId>,
    /// The `SchedVar` that can be chosen.
    pub(super) alternatives: Vec<Record<'w>>,
}

impl<'w> Usage<'w> {
    pub(super) fn of(cx: &Target<'w>, schedule: &Schedule<'w>, model: ModelId) -> Usage<'w> {
        cx.check_cancelled();
        let mut mappings = FxHashMap::default();
        let mut describes_writes = !schedule.models[model].writes.is_empty();
        for mapping in schedule.mappings.iter().filter(|it| it.owner == Owner::Model(model)) {
            describes_writes = true;
            for &itinerary in &mapping.itineraries {
                mappings.entry(Some(itinerary)).or_insert(&mapping.accesses[..]);
            }
        }
        let mut walk = Walk::new(cx, schedule, model, describes_writes);

        let mut varying = FxHashSet::default();
        for itinerary in schedule.signatures.iter().map(|signature| signature.itinerary) {
            let Some(list) = mappings.get(&itinerary) else { continue };
            walk.usage.adopted.extend(list.iter().map(|mention| mention.access));
            if walk.unfold_if_varying(list) {
                varying.insert(itinerary);
            }
        }
        // A varying `ItinRW` hides a fixed list, and a fixed one stands in for a list with no write.
        let look_up = |walk: &mut Walk<'_, 'w>, list: &[Mention], itinerary| {
            if !varying.contains(&itinerary) {
                walk.look_up_list(list);
                if !schedule.accesses.has_write(list) {
                    walk.look_up_list(mappings.get(&itinerary).copied().unwrap_or_default());
                }
            }
        };
        // An instruction's own list counts even where an `InstRW` overrides it.
        for signature in &schedule.signatures {
            if !(signature.has_write && walk.unfold_if_varying(&signature.accesses)) {
                look_up(&mut walk, &signature.accesses, signature.itinerary);
            }
        }
        let overrides = schedule.overrides.all.iter();
        for it in overrides.filter(|it| it.owner == Owner::Model(model) && !it.decided.is_empty()) {
            if !walk.unfold_if_varying(&it.accesses) {
                let deciding = if mappings.is_empty() { &it.decided[..1] } else { &it.decided };
                for &member in deciding {
                    let signature = &schedule.signatures[schedule.instructions[member].signature];
                    look_up(&mut walk, &it.accesses, signature.itinerary);
                }
            }
        }
        walk.usage
    }
}

/// What some reads or writes amount to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Nothing,
    Something,
    /// The model marks one `Unsupported`, or one is faulty. What follows it is not looked at.
    Unsupported,
}

#[derive(Clone, Copy)]
enum Progress<T> {
    Untouched,
    Open,
    Done(T),
}

struct Walk<'s, 'w> {
    records: Records<'w>,
    accesses: &'s Accesses<'w>,
    model: Record<'w>,
    /// Whether descriptions are looked up at all.
    has_tables: bool,
    /// The model's `WriteRes` and `ReadAdvance`.
    described: FxHashMap<AccessId, Record<'w>>,
    // One entry for each read or write.
    varies: Vec<Progress<bool>>,
    unfolded: Vec<Progress<Outcome>>,
    looked_up: Vec<Progress<Outcome>>,
    /// The variants that are being unfolded, each with the predicate that is taken to hold.
    assumptions: Vec<(AccessId, Record<'w>)>,
    chosen: FxHashMap<(AccessId, Record<'w>), Outcome>,
    usage: Usage<'w>,
}

impl<'s, 'w> Walk<'s, 'w> {
    fn new(
        cx: &Target<'w>,
        schedule: &'s Schedule<'w>,
        id: ModelId,
        describes_writes: bool,
    ) -> Walk<'s, 'w> {
        let (model, accesses) = (&schedule.models[id], &schedule.accesses);
        let writes = model.writes.iter().map(|&it| (it.record("WriteType"), it));
        let reads = model.reads.iter().map(|&it| (it.record("ReadType"), it));
        // Backwards, so that the first of two stays.
        let described = writes.chain(reads).rev();
        Walk {
            records: cx.records,
            accesses,
            model: model.record,
            has_tables: describes_writes && cx.runs(Generator::Subtarget),
            described: described.filter_map(|(of, it)| Some((accesses.id(of?)?, it))).collect(),
            varies: vec![Progress::Untouched; accesses.len()],
            unfolded: vec![Progress::Untouched; accesses.len()],
            looked_up: vec![Progress::Untouched; accesses.len()],
            assumptions: Vec::new(),
            chosen: FxHashMap::default(),
            usage: Usage {
                model: id,
                describes_writes,
                findings: Vec::new(),
                descriptions: Vec::new(),
                undescribed: Vec::new(),
                adopted: Vec::new(),
                alternatives: Vec::new(),
            },
        }
    }

    /// Does `work` once for each read or write. `None` for one that leads back to itself.
    fn once<T: Copy>(
        &mut self,
        mention: Mention,
        table: fn(&mut Self) -> &mut Vec<Progress<T>>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let index = mention.access.index();
        match table(self)[index] {
            Progress::Done(result) => Some(result),
            Progress::Open => {
                let access = &self.accesses[mention.access];
                let message = format!(
                    "the {} `{}` leads back to itself here, so it would never resolve",
                    access.noun(),
                    access.record
                );
                self.fail(Finding::new(SchedulingCode::SchedulingCycle, mention.place(), message));
                None
            }
            Progress::Untouched => {
                table(self)[index] = Progress::Open;
                let result = work(self);
                table(self)[index] = Progress::Done(result);
                Some(result)
            }
        }
    }

    /// Visits the steps of one operand.
    fn in_turn(&mut self, steps: &[Mention], visit: fn(&mut Self, Mention) -> Outcome) -> Outcome {
        steps.iter().fold(Outcome::Nothing, |so_far, &step| match so_far {
            Outcome::Unsupported => so_far,
            _ => so_far.max(visit(self, step)),
        })
    }

    /// Each write is an operand of its own, but an unsupported read ends all reads.
    fn each_operand(&mut self, list: &[Mention], visit: fn(&mut Self, Mention) -> Outcome) {
        let mut reads_go_on = true;
        for &mention in list {
            if self.accesses[mention.access].is_write {
                visit(self, mention);
            } else if reads_go_on {
                reads_go_on = visit(self, mention) != Outcome::Unsupported;
            }
        }
    }

    fn fail(&mut self, finding: Finding) -> Outcome {
        self.usage.findings.push(finding);
        Outcome::Unsupported
    }

    fn aliased_twice(&self, subject: AccessId, mut both: [&Alias<'w>; 2]) -> Finding {
        both.sort_by_key(|alias| self.records.rank(alias.record));
        let [first, second] = both;
        let (subject, model) = (self.accesses[subject].record, self.model);
        let foreign = both.into_iter().find(|alias| !alias.owner.admits(self.usage.model));
        let advice = match foreign {
            Some(alias) => format!(
                "an alias to `{}` counts there too, unless that is defined under another model",
                self.accesses[alias.target.access].record
            ),
            None => "expected only one".to_owned(),
        };
        let message = format!("`{subject}` has two aliases in `{model}`; {advice}");
        let place = |alias: &Alias<'_>| alias.record.place().field("MatchRW");
        Finding::new(SchedulingCode::DuplicateSchedAlias, place(second), message)
            .with_note(place(first), "the first alias is here")
    }
}

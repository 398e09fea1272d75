//! Follows every list of reads and writes that applies to a model to what describes them there.
//!
//! A list goes one of two ways. If a variant lies in it, its sequences and variants are unfolded
//! first (`variants`). What comes out of that, or else the list as it stands, is then looked up
//! among the model's aliases and descriptions (`lookup`).

mod lookup;
mod variants;

use records::{Finding, Record, Records};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ScheduleContext;
use crate::llvm::scheduling::SchedulingCode::*;
use crate::llvm::scheduling::accesses::{AccessAlias, AccessId, AccessRef, Accesses};
use crate::llvm::scheduling::{ModelId, Owner, Schedule};
use crate::{Context, Generator, td};

pub(super) fn check(cx: &ScheduleContext<'_>) -> Vec<Finding> {
    cx.usages.iter().flat_map(|usage| &usage.findings).cloned().collect()
}

/// What the target's instructions use of one model.
#[derive(Default)]
pub(super) struct ModelUsage<'w> {
    pub(super) model: ModelId,
    /// A model that describes no write at all needs no descriptions.
    pub(super) describes_writes: bool,
    findings: Vec<Finding>,
    /// The descriptions (`WriteRes`, `ReadAdvance`, …) that are in use, each with its first use.
    pub(super) descriptions: Vec<(Record<'w>, AccessRef)>,
    pub(super) undescribed: Vec<AccessRef>,
    /// What a variant selects or an `ItinRW` names. These bring their resources into the model.
    pub(super) adopted: Vec<AccessId>,
    /// The `SchedVar` that can be chosen.
    pub(super) alternatives: Vec<Record<'w>>,
}

impl<'w> ModelUsage<'w> {
    pub(super) fn of(cx: &Context<'w>, schedule: &Schedule<'w>, model: ModelId) -> ModelUsage<'w> {
        cx.check_cancelled();
        let mut mappings = FxHashMap::default();
        let mut describes_writes = !schedule.models[model].writes.is_empty();
        for mapping in schedule.mappings.iter().filter(|it| it.owner == Owner::Model(model)) {
            describes_writes = true;
            for &itinerary in &mapping.itineraries {
                mappings.entry(Some(itinerary)).or_insert(&mapping.accesses[..]);
            }
        }
        let usage = ModelUsage { model, describes_writes, ..ModelUsage::default() };
        let mut resolver = Resolver::new(cx, schedule, usage);

        let mut varying = FxHashSet::default();
        for itinerary in schedule.classes.iter().map(|class| class.itinerary) {
            let Some(list) = mappings.get(&itinerary) else { continue };
            resolver.usage.adopted.extend(list.iter().map(|reference| reference.access));
            if resolver.unfold_if_varying(list) {
                varying.insert(itinerary);
            }
        }
        // A varying `ItinRW` hides a fixed list, and a fixed one replaces a list with no write.
        let look_up = |resolver: &mut Resolver<'_, 'w>, list: &[AccessRef], itinerary| {
            if !varying.contains(&itinerary) {
                resolver.look_up_list(list);
                if !schedule.accesses.has_write(list) {
                    resolver.look_up_list(mappings.get(&itinerary).copied().unwrap_or_default());
                }
            }
        };
        // An instruction's own list counts even where an `InstRW` overrides it.
        for class in &schedule.classes {
            if !(class.has_write && resolver.unfold_if_varying(&class.accesses)) {
                look_up(&mut resolver, &class.accesses, class.itinerary);
            }
        }
        let overrides = schedule.overrides.all.iter();
        for it in overrides.filter(|it| it.owner == Owner::Model(model) && !it.claimed.is_empty()) {
            if !resolver.unfold_if_varying(&it.accesses) {
                let deciding = if mappings.is_empty() { &it.claimed[..1] } else { &it.claimed };
                for &member in deciding {
                    let class = &schedule.classes[schedule.instructions[member].class];
                    look_up(&mut resolver, &it.accesses, class.itinerary);
                }
            }
        }
        resolver.usage
    }
}

/// What some reads or writes resolve to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Resolved {
    Nothing,
    Something,
    /// The model marks one `Unsupported`, or one is invalid. What follows it is skipped.
    Unsupported,
}

#[derive(Clone, Copy)]
enum VisitState<T> {
    Unvisited,
    InProgress,
    Done(T),
}

type Visit<R> = fn(&mut R, AccessRef) -> Resolved;

struct Resolver<'s, 'w> {
    records: Records<'w>,
    accesses: &'s Accesses<'w>,
    model: Record<'w>,
    /// Whether descriptions are looked up at all.
    has_tables: bool,
    /// The model's `WriteRes` and `ReadAdvance`.
    described: FxHashMap<AccessId, Record<'w>>,
    // One entry for each read or write.
    varies: Vec<VisitState<bool>>,
    unfolded: Vec<VisitState<Resolved>>,
    looked_up: Vec<VisitState<Resolved>>,
    /// The variants that are being unfolded, each with the predicate that is taken to hold.
    assumptions: Vec<(AccessId, Record<'w>)>,
    chosen: FxHashMap<(AccessId, Record<'w>), Resolved>,
    usage: ModelUsage<'w>,
}

impl<'s, 'w> Resolver<'s, 'w> {
    fn new(cx: &Context<'w>, schedule: &'s Schedule<'w>, usage: ModelUsage<'w>) -> Self {
        let (model, accesses) = (&schedule.models[usage.model], &schedule.accesses);
        let writes = model.writes.iter().map(|&it| (it.get(td::WriteRes::WriteType), it));
        let reads = model.reads.iter().map(|&it| (it.get(td::ReadAdvance::ReadType), it));
        // Backwards, so that the first of two wins.
        let described = writes.chain(reads).rev();
        Resolver {
            records: cx.records,
            accesses,
            model: model.record,
            has_tables: usage.describes_writes && cx.runs(Generator::Subtarget),
            described: described.filter_map(|(of, it)| Some((accesses.id(of?)?, it))).collect(),
            varies: vec![VisitState::Unvisited; accesses.len()],
            unfolded: vec![VisitState::Unvisited; accesses.len()],
            looked_up: vec![VisitState::Unvisited; accesses.len()],
            assumptions: Vec::new(),
            chosen: FxHashMap::default(),
            usage,
        }
    }

    /// Memoizes `visit` for each read or write. `None` for one that leads back to itself.
    fn once<T: Copy>(
        &mut self,
        reference: AccessRef,
        table: fn(&mut Self) -> &mut Vec<VisitState<T>>,
        visit: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let index = reference.access.index();
        match table(self)[index] {
            VisitState::Done(result) => Some(result),
            VisitState::InProgress => {
                let access = &self.accesses[reference.access];
                let message =
                    format!("{access} leads back to itself here, so it would never resolve");
                self.fail(Finding::new(SchedulingCycle, reference.place(), message));
                None
            }
            VisitState::Unvisited => {
                table(self)[index] = VisitState::InProgress;
                let result = visit(self);
                table(self)[index] = VisitState::Done(result);
                Some(result)
            }
        }
    }

    /// Visits the steps of one operand.
    fn in_turn(&mut self, steps: &[AccessRef], visit: Visit<Self>) -> Resolved {
        steps.iter().fold(Resolved::Nothing, |so_far, &step| match so_far {
            Resolved::Unsupported => so_far,
            _ => so_far.max(visit(self, step)),
        })
    }

    /// Each write is an operand of its own, but an unsupported read ends all reads.
    fn each_operand(&mut self, list: &[AccessRef], visit: Visit<Self>) {
        let mut reads_go_on = true;
        for &reference in list {
            if self.accesses[reference.access].is_write {
                visit(self, reference);
            } else if reads_go_on {
                reads_go_on = visit(self, reference) != Resolved::Unsupported;
            }
        }
    }

    fn fail(&mut self, finding: Finding) -> Resolved {
        self.usage.findings.push(finding);
        Resolved::Unsupported
    }

    fn aliased_twice(&self, subject: AccessId, mut both: [&AccessAlias<'w>; 2]) -> Finding {
        both.sort_by_key(|alias| self.records.rank(alias.record));
        let [first, second] = both;
        let (subject, model) = (self.accesses[subject].record, self.model);
        let foreign = both.into_iter().find(|alias| !alias.owner.applies_to(self.usage.model));
        let advice = match foreign {
            Some(alias) => format!(
                "an alias to `{}` counts there too, unless that is defined under another model",
                self.accesses[alias.target.access].record
            ),
            None => "expected only one".to_owned(),
        };
        let message = format!("`{subject}` has two aliases in `{model}`; {advice}");
        Finding::new(DuplicateSchedAlias, second.place(), message)
            .with_note(first.place(), "the first alias is here")
    }
}

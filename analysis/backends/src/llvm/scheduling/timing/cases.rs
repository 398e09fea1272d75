//! Expands a list of writes into one case for each way in which its variants can be decided.

use records::{Record, grouped};
use rustc_hash::FxHashSet;

use super::resolver::{Resolution, Resolver};
use crate::td::ProcWriteResources::{
    AcquireAtCycles, Latency, NumMicroOps, ProcResources, ReleaseAtCycles, ResourceCycles,
    StartAtCycles, Unsupported,
};
use crate::td::{self, SchedVar, SchedVariant};

const MAX_STEPS: usize = 100_000;
const MAX_DEPTH: usize = 100;

#[derive(Clone, Default)]
pub struct Case<'w> {
    /// The predicates that hold.
    pub conditions: Vec<Record<'w>>,
    /// Those that were tried, and do not.
    refuted: Vec<Record<'w>>,
    /// For each written operand, the `ProcWriteResources` that follow one another.
    operands: Vec<Vec<Record<'w>>>,
    has_unsupported_read: bool,
}

/// The cycles in which an instruction holds a resource.
pub struct Reservation<'w> {
    pub resource: Record<'w>,
    pub acquire: i64,
    pub release: i64,
}

impl<'w> Case<'w> {
    /// The case of one `ProcWriteResources`.
    pub fn of(description: Record<'w>) -> Case<'w> {
        Case { operands: vec![vec![description]], ..Case::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.operands.is_empty()
    }

    pub fn is_supported(&self) -> bool {
        !self.has_unsupported_read && !self.writes().any(is_unsupported)
    }

    /// One for each written operand.
    pub fn latencies(&self) -> Vec<i64> {
        let latency =
            |writes: &Vec<Record<'w>>| sum(writes.iter().filter_map(|it| it.get(Latency)));
        self.operands.iter().map(latency).collect()
    }

    pub fn micro_ops(&self) -> i64 {
        sum(self.writes().filter_map(|it| it.get(NumMicroOps)))
    }

    /// Writes that name the same resource use it one after the other.
    pub fn reservations(&self) -> Vec<Reservation<'w>> {
        let groups = grouped(self.writes().flat_map(reservations), |it| it.resource).into_iter();
        let joined = groups.map(|(resource, all)| Reservation {
            resource,
            acquire: all[0].acquire,
            release: sum(all.iter().map(|it| it.release)),
        });
        joined.collect()
    }

    fn writes(&self) -> impl Iterator<Item = Record<'w>> {
        self.operands.iter().flatten().copied()
    }
}

fn reservations(write: Record<'_>) -> impl Iterator<Item = Reservation<'_>> {
    let acquire = write.get(AcquireAtCycles).or(write.get(StartAtCycles));
    let release = write.get(ReleaseAtCycles).or(write.get(ResourceCycles));
    write.records(ProcResources).enumerate().map(move |(at, resource)| {
        let [acquire, release] = [acquire, release].map(|list| list?.get(at)?.as_int());
        Reservation { resource, acquire: acquire.unwrap_or(0), release: release.unwrap_or(1) }
    })
}

fn is_unsupported(description: Record<'_>) -> bool {
    description.get(Unsupported) == Some(true)
}

fn sum(numbers: impl Iterator<Item = i64>) -> i64 {
    numbers.fold(0, i64::saturating_add)
}

/// In the order in which they are tried. `None` past the limits, which a cycle reaches too.
pub(super) fn expand<'w>(
    resolver: &Resolver<'w>,
    model: Record<'w>,
    accesses: &[Record<'w>],
) -> Option<Vec<Case<'w>>> {
    let (writes, reads): (Vec<Record<'w>>, Vec<Record<'w>>) =
        accesses.iter().copied().partition(|it| it.is_a(td::SchedWrite));
    let has_unsupported_read = reads.into_iter().any(|read| match resolver.resolve(model, read) {
        Resolution::Described(it) | Resolution::Alias { target: it, .. } => is_unsupported(it),
        _ => false,
    });
    let mut expander = Expander { resolver, model, steps_left: MAX_STEPS };
    let start = Case { has_unsupported_read, ..Case::default() };
    let mut cases = expander.operands(start, &[], &writes, 0)?;
    for case in &mut cases {
        case.operands.retain(|writes| !writes.is_empty());
    }
    Some(cases)
}

/// The cases of two lists that are tried in turn. Of those that always hold, only the last counts.
pub(super) fn in_turn<'w>((first, second): (Vec<Case<'w>>, Vec<Case<'w>>)) -> Vec<Case<'w>> {
    let (mut cases, mut otherwise) = (Vec::new(), None);
    let mut tried = FxHashSet::default();
    for case in first.into_iter().chain(second) {
        if case.conditions.is_empty() {
            otherwise = Some(case);
        } else if !case.conditions.iter().any(|&it| tried.contains(&vec![it]))
            && tried.insert(case.conditions.clone())
        {
            cases.push(case);
        }
    }
    cases.extend(otherwise);
    cases
}

struct Expander<'r, 'w> {
    resolver: &'r Resolver<'w>,
    model: Record<'w>,
    steps_left: usize,
}

impl<'w> Expander<'_, 'w> {
    /// Adds an operand for each write. Each starts with `prefix`.
    fn operands(
        &mut self,
        case: Case<'w>,
        prefix: &[Record<'w>],
        writes: &[Record<'w>],
        depth: usize,
    ) -> Option<Vec<Case<'w>>> {
        let mut cases = vec![case];
        for &write in writes {
            self.spend(cases.len() * (prefix.len() + 1))?;
            for case in &mut cases {
                case.operands.push(prefix.to_vec());
            }
            cases = self.sequence(cases, &[write], depth)?;
        }
        Some(cases)
    }

    /// Adds the writes to the last operand of each case.
    fn sequence(
        &mut self,
        mut cases: Vec<Case<'w>>,
        writes: &[Record<'w>],
        depth: usize,
    ) -> Option<Vec<Case<'w>>> {
        self.spend(1).filter(|()| depth < MAX_DEPTH)?;
        for &write in writes {
            for case in std::mem::take(&mut cases) {
                cases.extend(self.write(case, write, depth + 1)?);
            }
        }
        Some(cases)
    }

    fn write(
        &mut self,
        mut case: Case<'w>,
        write: Record<'w>,
        depth: usize,
    ) -> Option<Vec<Case<'w>>> {
        self.spend(1)?;
        match self.resolver.resolve(self.model, write) {
            Resolution::Alias { target, .. } => self.sequence(vec![case], &[target], depth),
            Resolution::Sequence { steps, repeat } => {
                (0..repeat).try_fold(vec![case], |cases, _| self.sequence(cases, &steps, depth))
            }
            Resolution::Variant(alternatives) => self.variant(case, write, &alternatives, depth),
            Resolution::Described(description) => {
                if let Some(operand) = case.operands.last_mut() {
                    operand.push(description);
                }
                Some(vec![case])
            }
            Resolution::Undescribed => Some(vec![case]),
        }
    }

    /// A predicate that an earlier variant has decided is not open again.
    fn variant(
        &mut self,
        mut rest: Case<'w>,
        variant: Record<'w>,
        alternatives: &[Record<'w>],
        depth: usize,
    ) -> Option<Vec<Case<'w>>> {
        let mut cases = Vec::new();
        for &alternative in alternatives {
            self.spend(1 + rest.writes().count() + rest.conditions.len() + rest.refuted.len())?;
            let open = Resolver::condition(alternative).filter(|it| !rest.conditions.contains(it));
            if open.is_some_and(|it| rest.refuted.contains(&it)) {
                continue;
            }
            let mut case = rest.clone();
            case.conditions.extend(open);
            let selected = Vec::from_iter(alternative.records(SchedVar::Selected));
            cases.extend(if variant.get(SchedVariant::Variadic) == Some(true) {
                let prefix = case.operands.pop().unwrap_or_default();
                self.operands(case, &prefix, &selected, depth)?
            } else {
                self.sequence(vec![case], &selected, depth)?
            });
            let Some(open) = open else { break };
            rest.refuted.push(open);
        }
        Some(cases)
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }
}

//! The resources of each model: units, their supers, and groups of them.

use fixedbitset::FixedBitSet;
use records::{Finding, Place, Record, grouped, wording};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_NOTES, ModelUsage, ScheduleContext, elements, unset, with_notes};
use crate::llvm::scheduling::SchedulingCode::*;
use crate::llvm::scheduling::{AccessKind, MachineModel, SchedModel};
use crate::td::ProcResGroup::Resources;
use crate::td::ProcResourceUnits::{Kind, NumUnits, Super};
use crate::td::ProcWriteResources::ProcResources;
use crate::{Generator, fields, td};

pub(super) fn check(cx: &ScheduleContext<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (usage, adopted) in cx.usages.iter().zip(adopted_writes(cx)) {
        let model = &cx.schedule.models[usage.model];
        let mut resources = ResourceTable::new(model);
        model.writes.iter().for_each(|&write| resources.add_resources_of(write, true));
        adopted.iter().for_each(|&write| resources.add_resources_of(write, false));
        findings.extend(overlapping_groups(cx, model));
        if cx.runs(Generator::Subtarget) {
            if usage.describes_writes {
                resources.check_references(usage);
            } else if adopted.is_empty() {
                findings.extend(without_writes(model));
            }
        }
        findings.extend(resources.finish());
    }
    findings
}

/// For each model, the `SchedWriteRes` of other models whose resources it adopts.
fn adopted_writes<'w>(cx: &ScheduleContext<'w>) -> Vec<Vec<Record<'w>>> {
    let mut adopted = vec![Vec::new(); cx.schedule.models.len()];
    let roots = cx.usages.iter().flat_map(|it| it.adopted.iter().map(|&id| (id, it.model)));
    let (mut pending, mut seen) = (Vec::from_iter(roots), FxHashSet::default());
    while let Some((id, model)) = pending.pop() {
        let access = &cx.schedule.accesses[id];
        if !access.is_write || !seen.insert((id, model)) {
            continue;
        }
        match &access.kind {
            AccessKind::Described if access.owner.model() != Some(model) => {
                adopted[model.index()].push(access.record)
            }
            AccessKind::Sequence(steps) => {
                pending.extend(steps.iter().map(|it| (it.access, model)))
            }
            _ => {}
        }
        let aliases = access.aliases.iter();
        pending.extend(aliases.map(|it| (it.target.access, it.owner.model().unwrap_or(model))));
    }
    adopted
}

/// What ends up in a model's table: its own resources, and any units that its writes consume.
struct ResourceTable<'s, 'w> {
    model: &'s MachineModel<'w>,
    listed: FxHashSet<Record<'w>>,
    units: Vec<Record<'w>>,
    /// The units whose supers have been listed.
    with_supers: FxHashSet<Record<'w>>,
    /// Resources that the model refers to and does not have, with the references.
    foreign: Vec<(Record<'w>, Place)>,
    findings: Vec<Finding>,
}

impl<'s, 'w> ResourceTable<'s, 'w> {
    fn new(model: &'s MachineModel<'w>) -> Self {
        ResourceTable {
            model,
            listed: model.units.iter().chain(&model.groups).copied().collect(),
            units: model.units.clone(),
            with_supers: FxHashSet::default(),
            foreign: Vec::new(),
            findings: Vec::new(),
        }
    }

    fn add_resources_of(&mut self, write: Record<'w>, is_own: bool) {
        for (at, resource) in elements(write, ProcResources) {
            let place = || write.place().field(ProcResources).element(at);
            if self.with_supers.contains(&resource) {
                continue;
            } else if resource.is_a(td::ProcResourceUnits) {
                self.add_units(resource);
            } else if !is_own || self.listed.contains(&resource) {
                continue;
            } else if resource.is_a(td::ProcResGroup) {
                self.foreign.push((resource, place()));
            } else {
                self.add_kind(resource, place());
            }
        }
        if is_own {
            self.findings.extend(unset(write, &[ProcResources.name()]));
        }
    }

    fn add_units(&mut self, units: Record<'w>) {
        let mut next = Some(units);
        while let Some(units) = next.filter(|&units| self.with_supers.insert(units)) {
            if self.listed.insert(units) {
                self.units.push(units);
            }
            next = super_of(units);
        }
    }

    fn add_kind(&mut self, kind: Record<'w>, place: Place) {
        let MachineModel { record: name, units, .. } = self.model;
        let mut all = units.iter().filter(|units| units.get(Kind) == Some(kind));
        let message = match (all.next(), all.next()) {
            (Some(&units), None) => return self.add_units(units),
            (Some(first), Some(second)) => format!(
                "`{name}` has both `{first}` and `{second}` as the units of `{kind}`; expected one"
            ),
            _ => {
                format!("`{name}` has no units of `{kind}`; expected a `ProcResource` of the model")
            }
        };
        self.listed.insert(kind);
        self.findings.push(Finding::new(ResourceKindUnits, place, message));
    }

    fn check_references(&mut self, usage: &ModelUsage<'w>) {
        for &group in &self.model.groups {
            self.findings.extend(unset(group, fields![td::ProcResGroup: BufferSize, Resources]));
            for (at, member) in elements(group, Resources) {
                if member.get(NumUnits) != Some(0) && !self.listed.contains(&member) {
                    self.foreign.push((member, group.place().field(Resources).element(at)));
                }
            }
        }
        for &units in &self.units {
            let fields = fields![td::ProcResourceUnits: BufferSize, NumUnits];
            self.findings.extend(unset(units, fields));
            let Some(parent) = units.get(Super).filter(|it| !it.is_broken()) else { continue };
            if !parent.is_a(td::ProcResourceUnits) {
                self.findings.push(invalid_super(units, parent));
            } else if !self.listed.contains(&parent) {
                self.foreign.push((parent, units.place().field(Super)));
            }
        }
        let mut visited = FxHashSet::default();
        for &(write, reference) in &usage.descriptions {
            for (at, resource) in elements(write, ProcResources) {
                if !visited.insert(resource) {
                    continue;
                }
                if !self.listed.contains(&resource) {
                    let place = write.place().field(ProcResources).element(at);
                    if !resource.is_a(td::ProcResourceUnits) && !resource.is_a(td::ProcResGroup) {
                        self.findings.push(consumed_kind(resource, place));
                    } else if write.get(SchedModel) == Some(self.model.record) {
                        self.foreign.push((resource, place));
                    } else {
                        self.foreign.push((write, reference.place()));
                    }
                }
                self.findings.extend(super_cycle(resource, &mut visited));
            }
        }
    }

    fn finish(mut self) -> Vec<Finding> {
        let model = self.model.record;
        for (resource, references) in grouped(self.foreign, |&(resource, _)| resource) {
            let owner = resource.get(SchedModel);
            let owner = owner.map_or("no model".to_owned(), |owner| format!("`{owner}`"));
            let message = format!(
                "`{resource}` belongs to {owner}, so `{model}` cannot use it; \
                 expected one that is defined under `let SchedModel = {model} in`"
            );
            let finding = Finding::new(ForeignResource, references[0].1.clone(), message);
            self.findings.push(finding.with_note(resource.place(), "it is defined here"));
        }
        self.findings
    }
}

fn super_of(units: Record<'_>) -> Option<Record<'_>> {
    units.get(Super).filter(|parent| !parent.is_broken() && parent.is_a(td::ProcResourceUnits))
}

fn consumed_kind(kind: Record<'_>, place: Place) -> Finding {
    let message = format!(
        "`{kind}` is only a kind of resource, which a write in use cannot consume; \
         expected a `ProcResource` or a `ProcResGroup`"
    );
    Finding::new(ResourceKindUnits, place, message)
}

fn invalid_super(units: Record<'_>, parent: Record<'_>) -> Finding {
    let what = if parent.is_a(td::ProcResGroup) { "a group" } else { "only a kind of resource" };
    let message = format!(
        "the `Super` of `{units}` is `{parent}`, which is {what}; expected a `ProcResource`"
    );
    Finding::new(InvalidSuperResource, units.place().field(Super), message)
}

/// Follows `Super` up to a resource that is already `visited`.
fn super_cycle<'w>(start: Record<'w>, visited: &mut FxHashSet<Record<'w>>) -> Option<Finding> {
    let mut chain = vec![start];
    let (mut last, mut parent) = (start, super_of(start)?);
    while visited.insert(parent) {
        chain.push(parent);
        (last, parent) = (parent, super_of(parent)?);
    }
    chain.contains(&parent).then(|| {
        let message = format!("the `Super` of `{last}` leads back to `{last}` itself");
        Finding::new(SchedulingCycle, last.place().field(Super), message)
    })
}

fn without_writes(model: &MachineModel<'_>) -> Option<Finding> {
    let resource = model.units.iter().chain(&model.groups).next()?;
    let message = format!(
        "`{}` has resources, but describes no write; add a `WriteRes` or a `SchedWriteRes`",
        model.record
    );
    let finding = Finding::new(ResourcesWithoutWrites, model.record.place(), message);
    Some(finding.with_note(resource.place(), format!("`{resource}` is one of its resources")))
}

/// One missing group leaves many pairs uncovered, so only the group with the most is reported.
fn overlapping_groups(cx: &ScheduleContext<'_>, model: &MachineModel<'_>) -> Option<Finding> {
    let groups = &model.groups;
    let mut others = vec![Vec::new(); groups.len()];
    for (left, right) in uncovered_pairs(cx, groups) {
        others[left].push(groups[right]);
        others[right].push(groups[left]);
    }
    let (group, others) = groups.iter().zip(others).max_by_key(|(_, others)| others.len())?;
    let other = others.first()?;
    let members = grouped([other, group].iter().flat_map(|it| it.records(Resources)), |&it| it);
    let message = format!(
        "`{group}` shares units with `{other}`, but no group of `{}` holds both; add one with {}",
        model.record,
        wording::abridged_list(members.iter().map(|(member, _)| member))
    );
    let finding = Finding::new(OverlappingResourceGroups, group.place(), message);
    Some(with_notes(finding, others.iter().map(|it| (it.place(), format!("it overlaps `{it}`")))))
}

/// The pairs of groups that share a unit, and that no group holds both of.
fn uncovered_pairs(cx: &ScheduleContext<'_>, groups: &[Record<'_>]) -> Vec<(usize, usize)> {
    let empty = FixedBitSet::with_capacity(groups.len());
    let mut groups_of = FxHashMap::default();
    for (index, group) in groups.iter().enumerate() {
        for unit in group.records(Resources) {
            groups_of.entry(unit).or_insert_with(|| empty.clone()).insert(index);
        }
    }
    // For each group, those that hold any of its units, and those that hold all.
    let related = groups.iter().map(|group| {
        let (mut any, mut all) = (empty.clone(), empty.clone());
        all.insert_range(..);
        for unit in group.records(Resources) {
            any.union_with(&groups_of[&unit]);
            all.intersect_with(&groups_of[&unit]);
        }
        (any, all)
    });
    let related: Vec<_> = related.collect();
    let mut pairs = Vec::new();
    for (left, (overlapping, supergroups)) in related.iter().enumerate() {
        cx.check_cancelled();
        let earlier = overlapping.ones().take_while(|&right| right < left);
        let uncovered = earlier.filter(|&right| supergroups.is_disjoint(&related[right].1));
        pairs.extend(uncovered.take(MAX_NOTES).map(|right| (left, right)));
    }
    pairs
}

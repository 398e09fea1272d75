//! The resources of each model: units, their supers, and groups of them.

use fixedbitset::FixedBitSet;
use records::{Finding, Place, Record, wording};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MOST_NOTES, Usage, elements, grouped, unset};
use crate::Generator;
use crate::llvm::Target;
use crate::llvm::scheduling::{Form, Mention, Model, Schedule, SchedulingCode};

pub(super) fn check<'w>(
    cx: &Target<'w>,
    schedule: &Schedule<'w>,
    usages: &[Usage<'w>],
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (usage, adopted) in usages.iter().zip(adopted_writes(schedule, usages)) {
        let model = &schedule.models[usage.model];
        let mut resources = Resources::new(model);
        model.writes.iter().for_each(|&write| resources.add_those_of(write, true));
        adopted.iter().for_each(|&write| resources.add_those_of(write, false));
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

/// For each model, the `SchedWriteRes` of other models whose resources it may take in.
fn adopted_writes<'w>(schedule: &Schedule<'w>, usages: &[Usage<'w>]) -> Vec<Vec<Record<'w>>> {
    let mut adopted = vec![Vec::new(); schedule.models.len()];
    let mut pending: Vec<_> =
        usages.iter().flat_map(|it| it.adopted.iter().map(|&access| (access, it.model))).collect();
    let mut seen = FxHashSet::default();
    while let Some((id, model)) = pending.pop() {
        let access = &schedule.accesses[id];
        if !access.is_write || !seen.insert((id, model)) {
            continue;
        }
        match &access.form {
            Form::Described if access.owner.model() != Some(model) => {
                adopted[model.index()].push(access.record)
            }
            Form::Sequence(steps) => pending.extend(steps.iter().map(|step| (step.access, model))),
            _ => {}
        }
        let aliases = access.aliases.iter();
        pending.extend(aliases.map(|it| (it.target.access, it.owner.model().unwrap_or(model))));
    }
    adopted
}

/// What ends up in a model's table: its own resources, and any units that its writes consume.
struct Resources<'s, 'w> {
    model: &'s Model<'w>,
    listed: FxHashSet<Record<'w>>,
    units: Vec<Record<'w>>,
    /// The units whose supers have been listed.
    climbed: FxHashSet<Record<'w>>,
    /// Resources that the model refers to and does not have, with the references.
    foreign: Vec<(Record<'w>, Place)>,
    findings: Vec<Finding>,
}

impl<'s, 'w> Resources<'s, 'w> {
    fn new(model: &'s Model<'w>) -> Resources<'s, 'w> {
        Resources {
            model,
            listed: model.units.iter().chain(&model.groups).copied().collect(),
            units: model.units.clone(),
            climbed: FxHashSet::default(),
            foreign: Vec::new(),
            findings: Vec::new(),
        }
    }

    fn add_those_of(&mut self, write: Record<'w>, is_own: bool) {
        for (at, resource) in elements(write, "ProcResources") {
            let place = || write.place().field("ProcResources").element(at);
            if self.climbed.contains(&resource) {
                continue;
            } else if resource.is_a("ProcResourceUnits") {
                self.add_units(resource);
            } else if !is_own || self.listed.contains(&resource) {
                continue;
            } else if resource.is_a("ProcResGroup") {
                self.foreign.push((resource, place()));
            } else {
                self.add_kind(resource, place());
            }
        }
        if is_own {
            self.findings.extend(unset(write, &["ProcResources"]));
        }
    }

    fn add_units(&mut self, units: Record<'w>) {
        let mut next = Some(units);
        while let Some(units) = next.filter(|&units| self.climbed.insert(units)) {
            if self.listed.insert(units) {
                self.units.push(units);
            }
            next = super_of(units);
        }
    }

    fn add_kind(&mut self, kind: Record<'w>, place: Place) {
        let model = self.model;
        let mut all = model.units.iter().filter(|units| units.record("Kind") == Some(kind));
        let name = model.record;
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
        self.findings.push(Finding::new(SchedulingCode::ResourceKindUnits, place, message));
    }

    fn check_references(&mut self, usage: &Usage<'w>) {
        for &group in &self.model.groups {
            self.findings.extend(unset(group, &["BufferSize", "Resources"]));
            for (at, member) in elements(group, "Resources") {
                if member.int("NumUnits") != Some(0) && !self.listed.contains(&member) {
                    self.foreign.push((member, group.place().field("Resources").element(at)));
                }
            }
        }
        for &units in &self.units {
            self.findings.extend(unset(units, &["BufferSize", "NumUnits"]));
            let Some(parent) = units.record("Super").filter(|it| !it.is_broken()) else { continue };
            if !parent.is_a("ProcResourceUnits") {
                self.findings.push(invalid_super(units, parent));
            } else if !self.listed.contains(&parent) {
                self.foreign.push((parent, units.place().field("Super")));
            }
        }
        let mut visited = FxHashSet::default();
        for &(write, mention) in &usage.descriptions {
            for (at, resource) in elements(write, "ProcResources") {
                if visited.insert(resource) {
                    self.check_consumed(write, at, resource, mention);
                    self.findings.extend(super_cycle(resource, &mut visited));
                }
            }
        }
    }

    fn check_consumed(&mut self, write: Record<'w>, at: usize, it: Record<'w>, mention: Mention) {
        let place = write.place().field("ProcResources").element(at);
        if self.listed.contains(&it) {
            return;
        }
        if !it.is_a("ProcResourceUnits") && !it.is_a("ProcResGroup") {
            let message = format!(
                "`{it}` is only a kind of resource, which a write in use cannot consume; \
                 expected a `ProcResource` or a `ProcResGroup`"
            );
            self.findings.push(Finding::new(SchedulingCode::ResourceKindUnits, place, message));
        } else if write.record("SchedModel") == Some(self.model.record) {
            self.foreign.push((it, place));
        } else {
            self.foreign.push((write, mention.place()));
        }
    }

    fn finish(mut self) -> Vec<Finding> {
        let model = self.model.record;
        for (stranger, references) in grouped(self.foreign, |&(stranger, _)| stranger) {
            let owner = stranger.record("SchedModel");
            let owner = owner.map_or("no model".to_owned(), |owner| format!("`{owner}`"));
            let message = format!(
                "`{stranger}` belongs to {owner}, so `{model}` cannot use it; \
                 expected one that is defined under `let SchedModel = {model} in`"
            );
            let place = references[0].1.clone();
            let finding = Finding::new(SchedulingCode::ForeignResource, place, message);
            self.findings.push(finding.with_note(stranger.place(), "it is defined here"));
        }
        self.findings
    }
}

fn super_of(units: Record<'_>) -> Option<Record<'_>> {
    units.record("Super").filter(|parent| !parent.is_broken() && parent.is_a("ProcResourceUnits"))
}

fn invalid_super(units: Record<'_>, parent: Record<'_>) -> Finding {
    let what = if parent.is_a("ProcResGroup") { "a group" } else { "only a kind of resource" };
    let message = format!(
        "the `Super` of `{units}` is `{parent}`, which is {what}; expected a `ProcResource`"
    );
    Finding::new(SchedulingCode::InvalidSuperResource, units.place().field("Super"), message)
}

/// Climbs until it meets a resource that an earlier climb has `visited`.
fn super_cycle<'w>(start: Record<'w>, visited: &mut FxHashSet<Record<'w>>) -> Option<Finding> {
    let mut chain = vec![start];
    let (last, parent) = loop {
        let last = *chain.last()?;
        match super_of(last)? {
            parent if visited.insert(parent) => chain.push(parent),
            parent => break (last, parent),
        }
    };
    chain.contains(&parent).then(|| {
        let message = format!("the `Super` of `{last}` leads back to `{last}` itself");
        Finding::new(SchedulingCode::SchedulingCycle, last.place().field("Super"), message)
    })
}

fn without_writes(model: &Model<'_>) -> Option<Finding> {
    let resource = model.units.iter().chain(&model.groups).next()?;
    let message = format!(
        "`{}` has resources, but describes no write; add a `WriteRes` or a `SchedWriteRes`",
        model.record
    );
    let finding =
        Finding::new(SchedulingCode::ResourcesWithoutWrites, model.record.place(), message);
    Some(finding.with_note(resource.place(), format!("`{resource}` is one of its resources")))
}

/// One missing group leaves many pairs without a home, so only the worst offender is reported.
fn overlapping_groups(cx: &Target<'_>, model: &Model<'_>) -> Option<Finding> {
    let groups = &model.groups;
    let homeless = homeless_pairs(cx, groups);
    let mut rivals = vec![Vec::new(); groups.len()];
    for (left, right) in homeless {
        rivals[left].push(groups[right]);
        rivals[right].push(groups[left]);
    }
    let (group, rivals) = groups.iter().zip(rivals).max_by_key(|(_, rivals)| rivals.len())?;
    let rival = rivals.first()?;
    let members = grouped([rival, group].iter().flat_map(|it| it.records("Resources")), |&it| it);
    let message = format!(
        "`{group}` shares units with `{rival}`, but no group of `{}` holds both; add one with {}",
        model.record,
        wording::abridged_list(members.iter().map(|(member, _)| member))
    );
    let finding = Finding::new(SchedulingCode::OverlappingResourceGroups, group.place(), message);
    Some(rivals.iter().take(MOST_NOTES).fold(finding, |finding, rival| {
        finding.with_note(rival.place(), format!("it overlaps `{rival}`"))
    }))
}

/// The pairs of groups that share a unit, and that no group holds both of.
fn homeless_pairs(cx: &Target<'_>, groups: &[Record<'_>]) -> Vec<(usize, usize)> {
    let empty = FixedBitSet::with_capacity(groups.len());
    let mut holders = FxHashMap::default();
    for (index, group) in groups.iter().enumerate() {
        for unit in group.records("Resources") {
            holders.entry(unit).or_insert_with(|| empty.clone()).insert(index);
        }
    }
    // For each group, those that hold any of its units, and those that hold all.
    let related = groups.iter().map(|group| {
        let (mut any, mut all) = (empty.clone(), empty.clone());
        all.insert_range(..);
        for unit in group.records("Resources") {
            any.union_with(&holders[&unit]);
            all.intersect_with(&holders[&unit]);
        }
        (any, all)
    });
    let related: Vec<_> = related.collect();
    let mut pairs = Vec::new();
    for (left, (overlapping, supergroups)) in related.iter().enumerate() {
        cx.check_cancelled();
        let earlier = overlapping.ones().take_while(|&right| right < left);
        let homeless = earlier.filter(|&right| supergroups.is_disjoint(&related[right].1));
        pairs.extend(homeless.take(MOST_NOTES).map(|right| (left, right)));
    }
    pairs
}

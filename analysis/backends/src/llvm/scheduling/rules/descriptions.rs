//! `WriteRes` and `ReadAdvance`: one for each write and read in use, with valid cycle lists.

use records::{FieldName, Finding, Fix, Record, grouped, wording};
use rustc_hash::FxHashSet;

use super::{MAX_NOTES, ModelUsage, ScheduleContext, definition_note, elements, unset};
use crate::llvm::scheduling::SchedulingCode::*;
use crate::llvm::scheduling::{AccessRef, MachineModel, SchedModel};
use crate::td::ProcReadAdvance::ValidWrites;
use crate::td::ProcWriteResources::*;
use crate::td::{ReadAdvance, WriteRes};
use crate::{Model, fields, release, repeats, td};

const EMITTED_WRITE_FIELDS: &[FieldName<'_>] = fields![td::ProcWriteResources:
    AcquireAtCycles, BeginGroup, EndGroup, Latency, NumMicroOps, ReleaseAtCycles, ResourceCycles,
    RetireOOO, SingleIssue, StartAtCycles, Unsupported,
];
const EMITTED_READ_FIELDS: &[FieldName<'_>] =
    fields![td::ProcReadAdvance: CycleTunables, Cycles, Unsupported, ValidWrites];

pub(super) fn check(cx: &ScheduleContext<'_>) -> Vec<Finding> {
    let mut findings = undescribed(cx);
    let used = cx.usages.iter().flat_map(|usage| &usage.descriptions).map(|it| it.0.id());
    let mut own =
        cx.cx.each(&Vec::from_iter(used), |_, description| check_alone(description)).into_iter();
    for usage in &cx.usages {
        let model = &cx.schedule.models[usage.model];
        findings.extend(described_twice(cx, usage));
        findings.extend(own.by_ref().take(usage.descriptions.len()).flatten().cloned());
        if cx.release().has(release::VALID_WRITES_MUST_BE_USED) {
            findings.extend(model.reads.iter().flat_map(|&read| unused_valid_writes(cx, read)));
        }
    }
    findings
}

fn check_alone(description: Record<'_>) -> Box<[Finding]> {
    let unset = unset(description, &[EMITTED_WRITE_FIELDS, EMITTED_READ_FIELDS].concat());
    unset.into_iter().chain(invalid_cycles(description)).collect()
}

/// All that the same models lack is one error.
fn undescribed(cx: &ScheduleContext<'_>) -> Vec<Finding> {
    let gaps = cx.usages.iter().flat_map(|usage| {
        usage.undescribed.iter().map(|&it| (cx.schedule.models[usage.model].record, it))
    });
    let by_access = grouped(gaps, |(_, reference)| reference.access)
        .into_iter()
        .map(|(_, gaps)| (Vec::from_iter(gaps.iter().map(|&(model, _)| model)), gaps[0].1));
    let by_models = grouped(by_access, |(models, _)| models.clone()).into_iter();
    let findings = by_models.map(|(models, gaps)| {
        missing(cx, &models, &Vec::from_iter(gaps.into_iter().map(|(_, reference)| reference)))
    });
    findings.collect()
}

fn missing(cx: &ScheduleContext<'_>, models: &[Record<'_>], uses: &[AccessRef]) -> Finding {
    let accesses = || uses.iter().map(|reference| &cx.schedule.accesses[reference.access]);
    let fix = match (accesses().any(|it| it.is_write), accesses().all(|it| it.is_write)) {
        (_, true) => "a `WriteRes`",
        (false, _) => "a `ReadAdvance`",
        _ => "a `WriteRes`, a `ReadAdvance`",
    };
    let message = format!(
        "{} {} not describe {}; add {fix} or a `SchedAlias` for {}",
        wording::abridged_list(models),
        if models.len() == 1 { "does" } else { "do" },
        wording::abridged_list(accesses().map(|it| it.record)),
        if uses.len() == 1 { "it" } else { "each" },
    );
    // If one model lacks what all use, report the model. Otherwise the use is likely the new part.
    let user = cx.records.record(uses[0].user);
    let is_models_own = user.get(SchedModel).is_some() || user.is_a(td::SchedVar);
    let is_on_model = models.len() == 1 && (uses.len() > 1 || !is_models_own);
    let descriptions = Fix::AddSchedInfo {
        models: models.iter().map(|it| it.name().into()).collect(),
        accesses: accesses().map(|it| it.record.name().into()).collect(),
    };
    let models = models.iter().copied().map(definition_note);
    let uses = uses.iter().zip(accesses());
    let uses = uses.map(|(at, it)| (at.place(), format!("`{}` is used here", it.record)));
    let (models, uses) = (models.take(MAX_NOTES), uses.take(MAX_NOTES));
    let mut places: Vec<_> =
        if is_on_model { models.chain(uses).collect() } else { uses.chain(models).collect() };
    let (place, _) = places.remove(0);
    let finding = Finding::new(UndescribedReadWrite, place, message);
    Finding { notes: places, fixes: vec![descriptions], ..finding }
}

fn described_twice<'w>(cx: &ScheduleContext<'w>, usage: &ModelUsage<'w>) -> Vec<Finding> {
    let MachineModel { record: model, writes, reads, .. } = &cx.schedule.models[usage.model];
    let mut used = FxHashSet::default();
    if cx.release().has(release::REJECTS_DUPLICATES_OF_USED_DESCRIPTIONS) {
        used.extend(usage.descriptions.iter().map(|&(it, _)| it));
    }
    let mut findings = Vec::new();
    for (all, class, field) in
        [(writes, WriteRes, WriteRes::WriteType), (reads, ReadAdvance, ReadAdvance::ReadType)]
    {
        findings.extend(all.iter().flat_map(|&description| unset(description, &[field.name()])));
        for (first, second) in repeats(all.iter().copied(), |it| it.get(field)) {
            let Some(subject) = second.get(field) else { continue };
            if cx.release().has(release::REJECTS_DUPLICATE_DESCRIPTIONS) || used.contains(&first) {
                let message =
                    format!("`{model}` already has a `{class}` for `{subject}`; expected only one");
                let finding =
                    Finding::new(DuplicateDescription, second.place().field(field), message);
                findings.push(finding.with_note(first.place().field(field), "the first is here"));
            }
        }
    }
    findings
}

fn unused_valid_writes<'w>(cx: &ScheduleContext<'w>, read: Record<'w>) -> Vec<Finding> {
    let unused =
        elements(read, ValidWrites).filter(|&(_, it)| cx.schedule.accesses.id(it).is_none());
    let findings = unused.map(|(at, write)| {
        let message = format!(
            "no instruction uses `{write}`, so no read can advance on it; use it, or remove it here"
        );
        Finding::new(UnusedValidWrite, read.place().field(ValidWrites).element(at), message)
            .with_note(write.place(), "the write is defined here")
    });
    findings.collect()
}

fn invalid_cycles(write: Record<'_>) -> Option<Finding> {
    let resources = write.get(ProcResources)?;
    // LLVM 18 renamed both fields.
    let list = |field| Some((field, write.get(field)?));
    let release = list(ReleaseAtCycles).or_else(|| list(ResourceCycles));
    let acquire = list(AcquireAtCycles).or_else(|| list(StartAtCycles));
    let subject = || write.get(WriteRes::WriteType).unwrap_or(write);
    for (field, cycles) in release.into_iter().chain(acquire) {
        if !cycles.is_empty() && cycles.len() != resources.len() {
            let message = format!(
                "`{}` has {} but {} in `{field}`; expected one for each resource, or none",
                subject(),
                wording::count(resources.len(), "resource"),
                wording::count(cycles.len(), "number"),
            );
            let finding = Finding::new(CycleListLength, write.place().field(field), message);
            let resources = write.place().field(ProcResources);
            return Some(finding.with_note(resources, "the resources are listed here"));
        }
    }
    let ((release_field, releases), (acquire_field, acquisitions)) = (release?, acquire?);
    resources.iter().enumerate().find_map(|(at, resource)| {
        let acquired = acquisitions.get(at).map_or(Some(0), |cycle| cycle.as_int())?;
        let released = releases.get(at).map_or(Some(1), |cycle| cycle.as_int())?;
        let problem = match acquired {
            ..0 => "; expected 0 or more".to_owned(),
            _ if acquired > released => format!(", after it releases it at cycle {released}"),
            _ => return None,
        };
        let message = format!("`{}` acquires `{resource}` at cycle {acquired}{problem}", subject());
        let field = if acquisitions.is_empty() { release_field } else { acquire_field };
        Some(Finding::new(InvalidAcquireCycle, write.place().field(field).element(at), message))
    })
}

//! `WriteRes` and `ReadAdvance`: one for each write and read in use, with sound cycle lists.

use records::{Finding, Fix, Record, Records, wording};
use rustc_hash::FxHashSet;

use super::{MOST_NOTES, Usage, elements, grouped, repeats, unset};
use crate::Version;
use crate::llvm::Target;
use crate::llvm::scheduling::{Mention, Model, Schedule, SchedulingCode};

/// Each under its names in LLVM 18 and later, and before.
const RELEASE_FIELDS: [&str; 2] = ["ReleaseAtCycles", "ResourceCycles"];
const ACQUIRE_FIELDS: [&str; 2] = ["AcquireAtCycles", "StartAtCycles"];

#[rustfmt::skip]
const EMITTED_FIELDS: &[&str] = &[
    "AcquireAtCycles", "BeginGroup", "CycleTunables", "Cycles", "EndGroup", "Latency", "NumMicroOps",
    "ReleaseAtCycles", "ResourceCycles", "RetireOOO", "SingleIssue", "StartAtCycles", "Unsupported",
    "ValidWrites",
];

pub(super) fn check<'w>(
    cx: &Target<'w>,
    schedule: &Schedule<'w>,
    usages: &[Usage<'w>],
) -> Vec<Finding> {
    let mut findings = undescribed(cx.records, schedule, usages);
    // LLVM 18 and 19 share a version here, and only 19 has this class.
    let judges_producers =
        cx.version() > Version::Llvm19 || cx.records.class("SubRegRangeByHwMode").is_some();
    for usage in usages {
        let model = &schedule.models[usage.model];
        findings.extend(described_twice(cx.version(), model, usage));
        for &(description, _) in &usage.descriptions {
            findings.extend(unset(description, EMITTED_FIELDS));
            findings.extend(cycles(description));
        }
        for &read in model.reads.iter().filter(|_| judges_producers) {
            findings.extend(unused_producers(schedule, read));
        }
    }
    findings
}

/// What one model lacks is one error, and so is what several lack alike.
fn undescribed<'w>(
    records: Records<'w>,
    schedule: &Schedule<'w>,
    usages: &[Usage<'w>],
) -> Vec<Finding> {
    let gaps = usages.iter().flat_map(|usage| {
        usage.undescribed.iter().map(|&mention| (schedule.models[usage.model].record, mention))
    });
    let by_access = grouped(gaps, |(_, mention)| mention.access)
        .into_iter()
        .map(|(_, gaps)| (Vec::from_iter(gaps.iter().map(|&(model, _)| model)), gaps[0].1));
    let by_models = grouped(by_access, |(models, _)| models.clone()).into_iter();
    let findings = by_models.map(|(models, gaps)| {
        let uses: Vec<_> = gaps.into_iter().map(|(_, mention)| mention).collect();
        report_undescribed(records, schedule, &models, &uses)
    });
    findings.collect()
}

fn report_undescribed<'w>(
    records: Records<'w>,
    schedule: &Schedule<'w>,
    models: &[Record<'w>],
    uses: &[Mention],
) -> Finding {
    let accesses = || uses.iter().map(|mention| &schedule.accesses[mention.access]);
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
    // Where other models describe what all use, the one model is at fault. Else the use is newer.
    let user = records.record(uses[0].holder);
    let is_models_own = user.record("SchedModel").is_some() || user.is_a("SchedVar");
    let stands_on_model = models.len() == 1 && (uses.len() > 1 || !is_models_own);
    let descriptions = Fix::Describe {
        models: models.iter().map(|it| it.name().into()).collect(),
        accesses: accesses().map(|it| it.record.name().into()).collect(),
    };
    let models = models.iter().map(|it| (it.place(), format!("`{it}` is defined here")));
    let uses = uses.iter().zip(accesses());
    let uses = uses.map(|(mention, it)| (mention.place(), format!("`{}` is used here", it.record)));
    let (models, uses) = (models.take(MOST_NOTES), uses.take(MOST_NOTES));
    let mut places: Vec<_> =
        if stands_on_model { models.chain(uses).collect() } else { uses.chain(models).collect() };
    let (place, _) = places.remove(0);
    let finding = Finding::new(SchedulingCode::UndescribedReadWrite, place, message);
    Finding { notes: places, fixes: vec![descriptions], ..finding }
}

/// LLVM 16 minds only where the first is in use, and 19 not at all.
fn described_twice<'w>(version: Version, model: &Model<'w>, usage: &Usage<'w>) -> Vec<Finding> {
    let used: FxHashSet<_> = match version {
        Version::Llvm16 => usage.descriptions.iter().map(|&(it, _)| it).collect(),
        _ => FxHashSet::default(),
    };
    let mut findings = Vec::new();
    for (all, class, field) in
        [(&model.writes, "WriteRes", "WriteType"), (&model.reads, "ReadAdvance", "ReadType")]
    {
        findings.extend(all.iter().flat_map(|&description| unset(description, &[field])));
        for (first, second) in repeats(all.iter().copied(), |it| it.record(field)) {
            let Some(subject) = second.record(field) else { continue };
            if version >= Version::Llvm21 || used.contains(&first) {
                let message = format!(
                    "`{}` already has a `{class}` for `{subject}`; expected only one",
                    model.record
                );
                let place = second.place().field(field);
                let finding = Finding::new(SchedulingCode::DuplicateDescription, place, message);
                findings.push(finding.with_note(first.place().field(field), "the first is here"));
            }
        }
    }
    findings
}

fn unused_producers<'w>(schedule: &Schedule<'w>, read: Record<'w>) -> Vec<Finding> {
    let unused =
        elements(read, "ValidWrites").filter(|&(_, it)| schedule.accesses.id(it).is_none());
    let findings = unused.map(|(at, write)| {
        let message = format!(
            "no instruction uses `{write}`, so no read can advance on it; use it, or remove it here"
        );
        let place = read.place().field("ValidWrites").element(at);
        Finding::new(SchedulingCode::UnusedValidWrite, place, message)
            .with_note(write.place(), "the write is defined here")
    });
    findings.collect()
}

fn cycles(write: Record<'_>) -> Option<Finding> {
    let resources = write.list("ProcResources")?;
    let list =
        |names: [&'static str; 2]| names.into_iter().find_map(|it| Some((it, write.list(it)?)));
    let (release, acquire) = (list(RELEASE_FIELDS), list(ACQUIRE_FIELDS));
    let subject = || write.record("WriteType").unwrap_or(write);
    for (field, cycles) in release.into_iter().chain(acquire) {
        if !cycles.is_empty() && cycles.len() != resources.len() {
            let message = format!(
                "`{}` has {} but {} in `{field}`; expected one for each resource, or none",
                subject(),
                wording::count(resources.len(), "resource"),
                wording::count(cycles.len(), "number"),
            );
            let place = write.place().field(field);
            let finding = Finding::new(SchedulingCode::CycleListLength, place, message);
            let resources = write.place().field("ProcResources");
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
        let place = write.place().field(field).element(at);
        Some(Finding::new(SchedulingCode::InvalidAcquireCycle, place, message))
    })
}

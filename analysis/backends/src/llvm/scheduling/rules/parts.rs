//! A model's own settings, register files, retire control unit and memory queues.

use records::{Finding, Record};

use super::{repeats, unset};
use crate::Generator;
use crate::llvm::Target;
use crate::llvm::scheduling::{Schedule, SchedulingCode};

#[rustfmt::skip]
const EMITTED_SETTINGS: &[&str] = &[
    "EnableIntervals", "HighLatency", "IssueWidth", "LoadLatency", "LoopMicroOpBufferSize",
    "MicroOpBufferSize", "MispredictPenalty", "PostRAScheduler",
];

#[rustfmt::skip]
const REGISTER_FILE_FIELDS: &[&str] = &[
    "AllowZeroMoveEliminationOnly", "MaxMovesEliminatedPerCycle", "NumPhysRegs", "RegClasses",
    "RegCosts",
];

/// What a model has at most one of, with the fields that are emitted.
const SINGLE_PARTS: &[(&str, &[&str])] = &[
    ("RetireControlUnit", &["ReorderBufferSize", "MaxRetirePerCycle"]),
    ("LoadQueue", &["QueueDescriptor"]),
    ("StoreQueue", &["QueueDescriptor"]),
];

pub(super) fn check<'w>(cx: &Target<'w>, schedule: &Schedule<'w>) -> Vec<Finding> {
    let is_emitted = cx.runs(Generator::Subtarget);
    let mut findings = Vec::new();
    for (_, model) in schedule.models.iter() {
        findings.extend(unset(model.record, &["CompleteModel", "UnsupportedFeatures"]));
        findings.extend(unset(model.record, if is_emitted { EMITTED_SETTINGS } else { &[] }));
    }
    for file in cx.records.error_free_members("RegisterFile") {
        findings.extend(unset(file, REGISTER_FILE_FIELDS));
        findings.extend(empty_register_file(file));
    }
    for &(class, fields) in SINGLE_PARTS {
        let parts = cx.records.error_free_members(class);
        findings.extend(parts.iter().filter(|_| is_emitted).flat_map(|&part| unset(part, fields)));
        let twice = repeats(parts, |part| part.record("SchedModel"));
        findings.extend(twice.filter_map(|(first, second)| second_part(class, first, second)));
    }
    findings
}

fn empty_register_file(file: Record<'_>) -> Option<Finding> {
    (file.int("NumPhysRegs")? == 0).then(|| {
        let message = format!("`{file}` has no physical registers; expected 1 or more");
        Finding::new(SchedulingCode::EmptyRegisterFile, file.place().field("NumPhysRegs"), message)
    })
}

fn second_part(class: &str, first: Record<'_>, second: Record<'_>) -> Option<Finding> {
    let model = second.record("SchedModel")?;
    let message = format!("`{model}` already has a `{class}`; expected only one");
    let finding = Finding::new(SchedulingCode::DuplicateModelPart, second.place(), message);
    Some(finding.with_note(first.place(), "the first is defined here"))
}

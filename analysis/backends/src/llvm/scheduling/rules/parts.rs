//! A model's own settings, register files, retire control unit and memory queues.

use records::{ClassName, FieldName, Finding, Record};

use super::unset;
use crate::llvm::scheduling::SchedulingCode::*;
use crate::llvm::scheduling::{MachineModels, SchedModel};
use crate::td::RegisterFile::NumPhysRegs;
use crate::{Context, Generator, fields, repeats, td};

const MODEL_FIELDS: &[FieldName<'_>] =
    fields![td::SchedMachineModel: CompleteModel, UnsupportedFeatures];

/// Only `-gen-subtarget` reads these.
const EMITTED_MODEL_FIELDS: &[FieldName<'_>] = fields![td::SchedMachineModel:
    EnableIntervals, HighLatency, IssueWidth, LoadLatency, LoopMicroOpBufferSize,
    MicroOpBufferSize, MispredictPenalty, PostRAScheduler,
];

const REGISTER_FILE_FIELDS: &[FieldName<'_>] = fields![td::RegisterFile:
    AllowZeroMoveEliminationOnly, MaxMovesEliminatedPerCycle, NumPhysRegs, RegClasses, RegCosts,
];

/// What a model has at most one of, with the fields that are emitted.
const SINGLE_PARTS: &[(ClassName<'_>, &[FieldName<'_>])] = &[
    (td::RetireControlUnit, fields![td::RetireControlUnit: ReorderBufferSize, MaxRetirePerCycle]),
    (td::LoadQueue, fields![td::MemoryQueue: QueueDescriptor]),
    (td::StoreQueue, fields![td::MemoryQueue: QueueDescriptor]),
];

pub(super) fn check(cx: &Context<'_>, models: &MachineModels<'_>) -> Vec<Finding> {
    let is_emitted = cx.runs(Generator::Subtarget);
    let mut findings = Vec::new();
    for (_, model) in models.iter() {
        findings.extend(unset(model.record, MODEL_FIELDS));
        findings.extend(unset(model.record, if is_emitted { EMITTED_MODEL_FIELDS } else { &[] }));
    }
    for file in cx.records.error_free_members(td::RegisterFile) {
        findings.extend(unset(file, REGISTER_FILE_FIELDS));
        findings.extend(empty_register_file(file));
    }
    for &(class, fields) in SINGLE_PARTS {
        let parts = cx.records.error_free_members(class);
        findings.extend(parts.iter().filter(|_| is_emitted).flat_map(|&part| unset(part, fields)));
        let twice = repeats(parts, |part| part.get(SchedModel));
        findings.extend(twice.filter_map(|(first, second)| second_part(class, first, second)));
    }
    findings
}

fn empty_register_file(file: Record<'_>) -> Option<Finding> {
    (file.get(NumPhysRegs)? == 0).then(|| {
        let message = format!("`{file}` has no physical registers; expected 1 or more");
        Finding::new(EmptyRegisterFile, file.place().field(NumPhysRegs), message)
    })
}

fn second_part(class: ClassName<'_>, first: Record<'_>, second: Record<'_>) -> Option<Finding> {
    let model = second.get(SchedModel)?;
    let message = format!("`{model}` already has a `{class}`; expected only one");
    let finding = Finding::new(DuplicateModelPart, second.place(), message);
    Some(finding.with_note(first.place(), "the first is defined here"))
}

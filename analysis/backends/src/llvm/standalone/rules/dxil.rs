//! The operations of DXIL.

use records::{Finding, Record};

use super::listed;
use crate::llvm::standalone::StandaloneCode::*;
use crate::schema::llvm::dxil::DXILOp;
use crate::schema::llvm::dxil::DXILOp::{OpClass, OpCode, stages};
use crate::schema::llvm::dxil::Stages::shader_stages;
use crate::{Context, repeats};

pub(super) fn incomplete<'w>(_: &Context<'w>, operation: Record<'w>) -> Vec<Finding> {
    let mut lacks = Vec::new();
    if operation.get(OpClass).is_some_and(|it| it.given_name() == "UnknownOpClass") {
        lacks.push((operation.place().field(OpClass), "a class other than `UnknownOpClass`"));
    }
    if operation.get(stages).is_some_and(|it| it.is_empty()) {
        lacks.push((operation.place().field(stages), "at least one `Stages`"));
    }
    for (entry, place) in listed(operation, stages) {
        if entry.get(shader_stages).is_some_and(|it| it.is_empty()) {
            lacks.push((place, "a shader stage in each `Stages`, if only `removed`"));
        }
    }
    let findings = lacks.into_iter().map(|(place, lack)| {
        Finding::new(IncompleteDxilOperation, place, format!("`{operation}` needs {lack}"))
    });
    findings.collect()
}

pub(super) fn duplicate_opcodes(cx: &Context<'_>) -> Vec<Finding> {
    let operations = cx.records.error_free_members(DXILOp);
    let findings = repeats(operations, |it| it.get(OpCode)).map(|(first, second)| {
        let message = format!("`{first}` already has this opcode; each operation needs its own");
        Finding::new(DuplicateDxilOpcode, second.place().field(OpCode), message)
            .with_note(first.place().field(OpCode), format!("the opcode of `{first}`"))
    });
    findings.collect()
}

pub(super) fn misnamed_selector<'w>(_: &Context<'w>, selector: Record<'w>) -> Vec<Finding> {
    const PREFIX: &str = "IntrinArgSelect_";
    let message = format!("the name of an `IntrinArgSelectType` must start with `{PREFIX}`");
    let is_misnamed = !selector.given_name().starts_with(PREFIX);
    Vec::from_iter(is_misnamed.then(|| Finding::new(MisnamedRecord, selector.place(), message)))
}

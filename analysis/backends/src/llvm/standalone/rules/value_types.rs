//! The table of value types.

use records::{Finding, Record, Value};

use crate::llvm::standalone::StandaloneCode::*;
use crate::{Context, fields, repeats, td};

pub(super) fn unset_fields<'w>(_: &Context<'w>, ty: Record<'w>) -> Vec<Finding> {
    let mut read = fields![td::ValueType: LLVMName, Value, Size, NF, isNormalValueType].to_vec();
    read.extend(fields![td::ValueType: isInteger, isFP, isVector, isScalable, isOverloaded]);
    if ty.value(td::ValueType::isVector).and_then(Value::as_flag) == Some(true) {
        read.extend(fields![td::ValueType: ElementType, nElem]);
    }
    crate::unset_fields(ty, &read, UnsetGeneratorField)
}

pub(super) fn duplicate_numbers(cx: &Context<'_>) -> Vec<Finding> {
    let (types, number) = (cx.records.error_free_members(td::ValueType), td::ValueType::Value);
    let findings = repeats(types, |ty| ty.get(number)).map(|(first, second)| {
        let message = format!("`{first}` has this number too, so only one of them is generated");
        Finding::new(DuplicateTypeNumber, second.place().field(number), message)
            .with_note(first.place().field(number), format!("the number of `{first}`"))
    });
    findings.collect()
}

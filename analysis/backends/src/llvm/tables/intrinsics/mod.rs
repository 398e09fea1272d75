//! Intrinsics, which every backend that reads selection patterns reads too.

mod names;
mod properties;
mod signature;

use records::{Class, Finding, Record, in_parallel};

use self::names::Name;
use self::signature::Signatures;
use super::{faults, require_values};
use crate::{Checked, Context, Generator, Version};

const FIELDS: &[&str] = &["LLVMName", "TargetPrefix", "RetTypes", "ParamTypes", "IntrProperties"];

struct Intrinsic<'w> {
    record: Record<'w>,
    name: Name<'w>,
    is_overloaded: bool,
}

pub(super) fn check<'w>(cx: &Context<'w>) -> Vec<Finding> {
    let records = cx.records;
    // Clang has several classes of this name.
    let is_llvms = |class: Class<'_>| FIELDS.iter().all(|f| class.has_field(f));
    let readers = [
        Generator::IntrinsicEnums,
        Generator::IntrinsicImpl,
        Generator::InstrInfo,
        Generator::DagIsel,
    ];
    if !records.class("Intrinsic").is_some_and(is_llvms)
        || !readers.into_iter().any(|backend| cx.runs(backend))
    {
        return Vec::new();
    }
    let defined = records.error_free_members("Intrinsic");
    let signatures = Signatures::new(records);
    let read = |&record: &Record<'w>| -> Checked<Intrinsic<'w>> {
        require_values(record, FIELDS)?;
        let name = Name::read(record)?;
        let is_overloaded = signatures.count_overloads(record)? > 0;
        properties::check(record)?;
        Ok(Intrinsic { record, name, is_overloaded })
    };
    let results = in_parallel(&defined, read);
    cx.check_cancelled();

    let intrinsics: Vec<_> = results.iter().flatten().collect();
    let mut findings = Vec::new();
    if Version::of(records) >= Version::Llvm21 {
        findings.extend(names::conflicts(&intrinsics));
    }
    if cx.runs(Generator::IntrinsicImpl) {
        findings.extend(names::duplicate_builtins(&intrinsics));
    }
    findings.extend(faults(results));
    findings
}

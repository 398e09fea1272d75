//! Intrinsics, which every backend that reads selection patterns reads too.

mod names;
mod properties;
mod signature;

use self::names::Name;
use self::signature::Signatures;
use super::{faults, require_values};
use crate::checks::Request;
use crate::diagnostics::Finding;
use crate::records::{Class, Record, Records};
use crate::reuse::in_parallel;
use crate::target::{Backend, Checked, Version};

const FIELDS: &[&str] = &["LLVMName", "TargetPrefix", "RetTypes", "ParamTypes", "IntrProperties"];

struct Intrinsic<'w> {
    record: Record<'w>,
    name: Name<'w>,
    is_overloaded: bool,
}

pub(in crate::checks) fn check<'w>(records: Records<'w>, request: &Request<'_>) -> Vec<Finding> {
    // Clang has several classes of this name.
    let is_llvms = |class: Class<'_>| FIELDS.iter().all(|f| class.has_field(f));
    let readers =
        [Backend::IntrinsicEnums, Backend::IntrinsicImpl, Backend::InstrInfo, Backend::DagIsel];
    if !records.class("Intrinsic").is_some_and(is_llvms)
        || !readers.into_iter().any(|backend| request.may_run(backend))
    {
        return Vec::new();
    }
    let defined = records.sound_members("Intrinsic");
    let signatures = Signatures::new(records);
    let read = |&record: &Record<'w>| -> Checked<Intrinsic<'w>> {
        require_values(record, FIELDS)?;
        let name = Name::read(record)?;
        let is_overloaded = signatures.count_overloads(record)? > 0;
        properties::check(record)?;
        Ok(Intrinsic { record, name, is_overloaded })
    };
    let results = in_parallel(&defined, read);
    (request.check_cancelled)();

    let intrinsics: Vec<_> = results.iter().flatten().collect();
    let mut findings = Vec::new();
    if Version::of(records) >= Version::Llvm21 {
        findings.extend(names::conflicts(&intrinsics));
    }
    if request.may_run(Backend::IntrinsicImpl) {
        findings.extend(names::duplicate_builtins(&intrinsics));
    }
    findings.extend(faults(results));
    findings
}

//! Intrinsics, which every backend that reads selection patterns reads too.

mod attributes;
mod defaults;
mod names;
mod prefix;
mod properties;
mod signature;

use std::collections::hash_map::Entry;

use records::{Class, Field, FieldName, Finding, Record, kind};
use rustc_hash::FxHashMap;

pub(super) use self::attributes::too_many_sets;
use self::names::IntrinsicName;
pub(super) use self::prefix::{missing_intrinsics, missing_prefix};
use self::signature::Signatures;
use crate::llvm::tables::TableCode::*;
use crate::{Checked, Context, Generator, fields, findings_of, release, require_values, td};

const FIELDS: &[FieldName<'_>] =
    fields![td::Intrinsic: LLVMName, TargetPrefix, RetTypes, ParamTypes, IntrProperties];

const LISTS: [Field<kind::list>; 3] =
    [td::Intrinsic::RetTypes, td::Intrinsic::ParamTypes, td::Intrinsic::IntrProperties];

const BUILTIN_FIELDS: &[FieldName<'_>] =
    &[td::ClangBuiltin::ClangBuiltinName.name(), td::MSBuiltin::MSBuiltinName.name()];

struct Intrinsic<'w> {
    record: Record<'w>,
    name: IntrinsicName<'w>,
    is_overloaded: bool,
}

pub(super) fn check<'w>(cx: &Context<'w>) -> Vec<Finding> {
    let records = cx.records;
    // Clang has several classes of this name.
    let is_llvms = |class: Class<'_>| FIELDS.iter().all(|&field| class.has_field(field));
    if !records.class(td::Intrinsic).is_some_and(is_llvms) {
        return Vec::new();
    }
    let defined = records.error_free_members(td::Intrinsic);
    let signatures = Signatures::new(cx);
    let unknown = properties::unknown(cx, &defined);
    let needs_builtin_names = cx.release().has(release::BUILTIN_NAMES_MUST_BE_SET);
    // Whether each valid triple of lists is overloaded. Many intrinsics have the same.
    let mut valid = FxHashMap::default();
    let read = |&record: &Record<'w>| -> Checked<Intrinsic<'w>> {
        if record.lacking_fields().next().is_some() {
            require_values(record, FIELDS, UnsetTableField)?;
            require_values(record, fields![td::Intrinsic: TargetFeatures], UnsetTableField)?;
            if needs_builtin_names {
                require_values(record, BUILTIN_FIELDS, UnsetTableField)?;
            }
        }
        let name = IntrinsicName::read(record)?;
        let is_overloaded = match valid.entry(LISTS.map(|list| record.value_id(list))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let is_overloaded = signatures.count_overloads(record)? > 0;
                properties::check(record, &unknown)?;
                defaults::check(record, is_overloaded)?;
                *new.insert(is_overloaded)
            }
        };
        Ok(Intrinsic { record, name, is_overloaded })
    };
    let results = Vec::from_iter(defined.iter().map(read));
    cx.check_cancelled();

    let intrinsics: Vec<_> = results.iter().flatten().collect();
    let mut findings = Vec::new();
    if cx.release().has(release::REJECTS_CONFLICTING_INTRINSIC_NAMES) {
        findings.extend(names::conflicts(&intrinsics));
    }
    if cx.runs(Generator::IntrinsicImpl) {
        findings.extend(names::duplicate_builtins(&intrinsics));
        findings.extend(intrinsics.iter().filter_map(|it| attributes::without_argument(it.record)));
    }
    findings.extend(findings_of(results));
    findings
}

//! The rules of `mlir-tblgen`, and of the C++ that it writes.
//!
//! A dialect spreads its generators over many roots, so they all count as run. A record gets one
//! error at a time, and warnings only when it has none.

mod builders;
mod cpp;
mod definitions;
mod enums;
mod formats;
mod operations;
mod rewrites;
#[cfg(test)]
mod tests;
mod traits;

use rustc_hash::FxHashMap;

use super::Request;
use crate::diagnostics::codes::MlirCode;
use crate::diagnostics::wording::{abridged_list, nearest};
use crate::diagnostics::{Finding, Place, Remedy};
use crate::mlir::{DEFINITION, Members, OPERATION, Operation, Version};
use crate::records::{Record, Records};

pub(super) fn check(records: Records<'_>, request: &Request<'_>) -> Vec<Finding> {
    let Some(version) = Version::of(records) else { return Vec::new() };
    let check_cancelled = request.check_cancelled;
    let sound = |class| records.sound_members(class).into_iter().inspect(|_| check_cancelled());
    let mut findings = Vec::new();

    findings.extend(sound("Dialect").filter_map(operations::check_dialect));
    findings.extend(sound("InterfaceMethod").filter_map(builders::invalid_method_parameter));
    let enum_class = if version < Version::Mlir21 { "EnumAttrInfo" } else { "EnumInfo" };
    findings.extend(sound(enum_class).flat_map(enums::check));

    for record in sound(DEFINITION) {
        let members = Members::of_definition(record);
        if members.are_sound() && record.records("builders").all(|it| !it.is_broken()) {
            match definitions::check(record, &members, version) {
                Some(finding) => findings.push(finding),
                None => findings.extend(cpp::invalid_member_name(record, &members)),
            }
        }
    }
    let mut valid = FxHashMap::default();
    for op in sound(OPERATION).map(|it| Operation::new(records, it)).filter(Operation::is_sound) {
        match operations::check(&op, version) {
            Some(finding) => findings.push(finding),
            None => {
                findings.extend(cpp::check_operation(&op));
                valid.insert(op.record, op);
            }
        }
    }
    for class in [OPERATION, "TypeDef", "AttrDef"] {
        findings.extend(cpp::duplicates(&records.sound_members(class)));
    }
    findings.extend(sound("Pattern").flat_map(|it| rewrites::check(it, &valid, version)));
    findings
}

/// Ends `problem` with the name that was likely meant, or else with all that there are.
fn unknown_name(
    code: MlirCode,
    place: Place,
    problem: String,
    (sigil, name): (&str, &str),
    known: Vec<&str>,
) -> Finding {
    let similar = nearest(name, known.iter().copied());
    let advice = match similar.first() {
        Some(similar) => format!("; did you mean `{sigil}{similar}`?"),
        None if known.is_empty() => String::new(),
        None => {
            format!("; it has {}", abridged_list(known.iter().map(|it| format!("{sigil}{it}"))))
        }
    };
    Finding::new(code, place, problem + &advice).with_remedies(Remedy::respellings(name, similar))
}

/// The first of `fields` that is `?`, or whose list holds one.
fn unset_field(record: Record<'_>, fields: &[&str]) -> Option<Finding> {
    crate::target::unset_fields(record, fields, MlirCode::UnsetField).into_iter().next()
}

/// The first item whose key an earlier one has, after that one.
fn first_repeat<T: Copy, K: std::hash::Hash + Eq>(
    items: impl IntoIterator<Item = (K, T)>,
) -> Option<(T, T)> {
    let mut seen = FxHashMap::default();
    items.into_iter().find_map(|(key, item)| Some((seen.insert(key, item)?, item)))
}

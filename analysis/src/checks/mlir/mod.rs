//! The rules of `mlir-tblgen`, and of the C++ that it writes.
//!
//! A dialect spreads its generators over many roots, so they all count as run. A record gets one
//! error at a time, and warnings only when it has none.

mod builders;
mod cpp;
mod definitions;
mod enums;
mod fields;
mod formats;
mod operations;
mod rewrites;
#[cfg(test)]
mod tests;
mod traits;

use rustc_hash::FxHashMap;

use super::Root;
use crate::diagnostics::codes::MlirCode;
use crate::diagnostics::wording::{abridged_list, nearest};
use crate::diagnostics::{Finding, Place, Remedy};
use crate::mlir::{DEFINITION, Members, OPERATION, Operation, Version};
use crate::records::{Record, RecordId, Records};
use crate::reuse::Views;

/// What the jobs of this family share.
struct Dialects<'c, 'w> {
    root: Root<'c, 'w>,
    operations: Operations<'w>,
}

/// Each operation with its first error. `None` for one that an error of the language has touched.
struct Operations<'w> {
    records: Records<'w>,
    judged: Views<Option<(Operation<'w>, Option<Finding>)>>,
}

pub(super) fn check(root: Root<'_, '_>) -> Vec<Finding> {
    let records = root.records;
    let Some(version) = Version::of(records) else { return Vec::new() };
    let cx = Dialects { root, operations: Operations { records, judged: Views::new(records) } };
    let enum_class = if version < Version::Mlir21 { "EnumAttrInfo" } else { "EnumInfo" };
    let findings = [
        cx.each("Dialect", |_, dialect, _| operations::check_dialect(dialect)),
        cx.each("Interface", |_, interface, _| fields::unset_in_interface(interface)),
        cx.each("InterfaceMethod", |_, method, _| builders::invalid_method_parameter(method)),
        cx.each(enum_class, |_, enumeration, _| enums::check(enumeration)),
        cx.each(DEFINITION, |_, definition, version| check_definition(definition, version)),
        cx.each(OPERATION, |all, op, _| match all.judged(op) {
            Some((op, None)) => cpp::check_operation(op).collect(),
            Some((_, Some(error))) => vec![error.clone()],
            None => Vec::new(),
        }),
        root.once(|records, _| {
            let classes = [OPERATION, "TypeDef", "AttrDef"];
            classes.map(|class| cpp::duplicates(&records.sound_members(class))).concat()
        }),
        cx.each("Pattern", |all, pattern, version| {
            rewrites::check(pattern, &|op| all.valid(op), version)
        }),
    ];
    findings.concat()
}

fn check_definition(record: Record<'_>, version: Version) -> Vec<Finding> {
    let members = Members::of_definition(record);
    if !members.are_sound() || record.records("builders").any(Record::is_broken) {
        return Vec::new();
    }
    match definitions::check(record, &members, version) {
        Some(error) => vec![error],
        None => cpp::invalid_member_name(record, &members).into_iter().collect(),
    }
}

impl<'w> Dialects<'_, 'w> {
    /// One job for each sound record of a class.
    fn each<T: IntoIterator<Item = Finding>>(
        &self,
        class: &str,
        rule: impl Fn(&Operations<'w>, Record<'w>, Version) -> T + Sync + 'static,
    ) -> Vec<Finding> {
        let Root { records, memos, .. } = self.root;
        let found = memos.each(self, &records.member_ids(class), move |cx, id| {
            (cx.root.request.check_cancelled)();
            let record = Some(cx.root.records.record(id)).filter(|record| !record.is_broken());
            let subject = record.zip(Version::of(cx.root.records)).into_iter();
            subject.flat_map(|(it, version)| rule(&cx.operations, it, version)).collect::<Vec<_>>()
        });
        found.into_iter().flatten().cloned().collect()
    }
}

impl<'w> Operations<'w> {
    fn judged(&self, record: Record<'w>) -> &Option<(Operation<'w>, Option<Finding>)> {
        self.judged.get(record.id(), || {
            let op = Some(Operation::new(self.records, record)).filter(Operation::is_sound)?;
            let error = operations::check(&op, Version::of(self.records)?);
            Some((op, error))
        })
    }

    /// `None` if it has an error.
    fn valid(&self, id: RecordId) -> Option<&Operation<'w>> {
        self.judged(self.records.record(id))
            .as_ref()
            .filter(|(_, error)| error.is_none())
            .map(|(op, _)| op)
    }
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

/// The first item whose key an earlier one has, after that one.
fn first_repeat<T: Copy, K: std::hash::Hash + Eq>(
    items: impl IntoIterator<Item = (K, T)>,
) -> Option<(T, T)> {
    let mut seen = FxHashMap::default();
    items.into_iter().find_map(|(key, item)| Some((seen.insert(key, item)?, item)))
}

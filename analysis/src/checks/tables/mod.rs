//! The smaller backends, each of which turns the records of one class into a table or a function.

mod compression;
mod conventions;
mod entries;
mod expansions;
mod features;
mod fusions;
mod intrinsics;
mod mappings;
mod searchable;
#[cfg(test)]
mod tests;

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Request};
use crate::diagnostics::Finding;
use crate::diagnostics::codes::TableCode;
use crate::records::{Record, Records};
use crate::target::{Backend, Checked, Fault, unset_fields};

pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    let rules: [(Backend, super::Check); 6] = [
        (Backend::Subtarget, features::check),
        (Backend::CallingConv, conventions::check),
        (Backend::InstrInfo, mappings::check),
        (Backend::PseudoLowering, expansions::check),
        (Backend::CompressInst, compression::check),
        (Backend::MacroFusion, fusions::check),
    ];
    let rules = rules.iter().filter(|&&(backend, _)| cx.request.may_run(backend));
    rules.flat_map(|(_, check)| check(cx)).collect()
}

/// The rules that also hold in a root that defines no `Target`.
pub(super) fn check_any_root(records: Records<'_>, request: &Request<'_>) -> Vec<Finding> {
    let (mut findings, more) =
        rayon::join(|| intrinsics::check(records, request), || searchable::check(records, request));
    findings.extend(more);
    findings
}

fn require_values(record: Record<'_>, fields: &[&str]) -> Checked<()> {
    let first = unset_fields(record, fields, TableCode::UnsetTableField).into_iter().next();
    first.map_or(Ok(()), |finding| Err(finding.into()))
}

fn faults<T>(results: impl IntoIterator<Item = Checked<T>>) -> Vec<Finding> {
    results.into_iter().filter_map(Result::err).filter_map(Fault::into_finding).collect()
}

/// Keeps one finding of each code at a place.
fn distinct(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = FxHashSet::default();
    findings.retain(|finding| seen.insert((finding.code, finding.place.clone())));
    findings
}

/// Each item whose key an earlier one has, after that earlier one.
fn repeats<T: Copy, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(T) -> Option<K>,
) -> impl Iterator<Item = (T, T)> {
    let mut firsts = FxHashMap::default();
    items.into_iter().filter_map(move |item| match firsts.entry(key(item)?) {
        Entry::Occupied(first) => Some((*first.get(), item)),
        Entry::Vacant(vacant) => {
            vacant.insert(item);
            None
        }
    })
}

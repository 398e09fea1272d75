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

pub(super) use self::intrinsics::check as check_intrinsics;
pub(super) use self::searchable::check as check_searchable;
use super::Context;
use crate::diagnostics::Finding;
use crate::diagnostics::codes::TableCode;
use crate::records::Record;
use crate::target::{Backend, Checked, Fault, unset_fields};

pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    let rules: [(Backend, super::Rule); 6] = [
        (Backend::Subtarget, |cx| cx.once(features::check)),
        (Backend::CallingConv, |cx| cx.once(conventions::check)),
        (Backend::InstrInfo, |cx| cx.once(mappings::check)),
        (Backend::PseudoLowering, |cx| cx.once(expansions::check)),
        (Backend::CompressInst, |cx| cx.once(compression::check)),
        (Backend::MacroFusion, |cx| cx.once(fusions::check)),
    ];
    let rules = rules.iter().filter(|&&(backend, _)| cx.request.may_run(backend));
    rules.flat_map(|(_, check)| check(cx)).collect()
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

//! `dump --patterns`, in the notation of the comments of `-gen-dag-isel`.

mod key;

use std::fmt::Write as _;
use std::io::{self, Write};

use records::{Record, RecordId, in_parallel};
use rustc_hash::{FxHashMap, FxHashSet};

use self::key::MatcherKey;
use super::{Inference, NodeId, Operator, Selection};
use crate::llvm::Target;
use crate::{Context, td};

/// Prints each error-free pattern, once for each alternative and mode that reads differently. As in
/// LLVM's table, one that only repeats the last of its shape and priority is left out.
pub fn dump(cx: Context<'_>, out: &mut dyn Write) -> io::Result<()> {
    let Some(target) = Target::new(cx) else { return Ok(()) };
    let records = cx.records;
    let Some(selection) = Selection::new(&target) else { return Ok(()) };
    let intrinsics = selection.intrinsic_numbers();
    let mut patterns = records.derived_unordered(td::Pattern);
    patterns.extend(selection.instructions_with_patterns().iter().map(|&id| records.record(id)));
    patterns.sort_by_key(|&pattern| records.rank(pattern));

    let mut latest = FxHashMap::default();
    for batch in patterns.chunks(BATCH) {
        for entries in in_parallel(batch, |&it| selection.entries(it, &intrinsics)) {
            let mut printed = FxHashSet::default();
            for (text, matcher_key) in entries {
                let is_repeat = matcher_key.is_some_and(|MatcherKey { shape, action }| {
                    latest.insert(shape, action.clone()) == Some(action)
                });
                if !is_repeat && printed.insert(text.clone()) {
                    out.write_all(text.as_bytes())?;
                }
            }
        }
    }
    Ok(())
}

/// How many records' text is held in memory at once.
const BATCH: usize = 1024;

impl<'w> Selection<'_, 'w> {
    fn entries(
        &self,
        record: Record<'w>,
        intrinsics: &FxHashMap<RecordId, usize>,
    ) -> Vec<(String, Option<MatcherKey<'w>>)> {
        let mut inference = Inference::like_the_build(self, record);
        let mut entries = Vec::new();
        for (source, result) in inference.select().unwrap_or_default().matches {
            for mode in inference.modes_of(source, result) {
                let mut printer =
                    TreePrinter { inference: &inference, intrinsics, mode, text: "Src: ".into() };
                printer.node(source);
                printer.text.push_str("\nDst: ");
                printer.node(result);
                printer.text.push('\n');
                entries.push((printer.text, inference.matcher_key(source, result, mode)));
            }
        }
        entries
    }

    /// Intrinsics are numbered from 1, by target and then by their names in LLVM's IR.
    fn intrinsic_numbers(&self) -> FxHashMap<RecordId, usize> {
        let mut intrinsics = self.records.derived_unordered(td::Intrinsic);
        intrinsics.sort_by_cached_key(|&record| {
            let name = match record.get(td::Intrinsic::LLVMName).filter(|name| !name.is_empty()) {
                Some(name) => name.to_owned(),
                None => record.name().replacen("int", "llvm", 1).replace('_', "."),
            };
            (record.get(td::Intrinsic::TargetPrefix), name, self.records.rank(record))
        });
        intrinsics.into_iter().map(Record::id).zip(1..).collect()
    }
}

struct TreePrinter<'p, 's, 'w> {
    inference: &'p Inference<'s, 'w>,
    intrinsics: &'p FxHashMap<RecordId, usize>,
    mode: usize,
    text: String,
}

impl TreePrinter<'_, '_, '_> {
    fn node(&mut self, id: NodeId) {
        let (inference, arena) = (self.inference, &self.inference.arena);
        let (operator, term) = (inference.operator(id), inference.term(id));
        let mut separator = " ";
        if operator.is_some() {
            self.text.push('(');
        }
        match (operator, term) {
            (Some(Operator::Intrinsic(intrinsic)), _) => {
                self.text.push_str(match (intrinsic.results.len(), intrinsic.has_chain) {
                    (0, _) => "intrinsic_void",
                    (_, true) => "intrinsic_w_chain",
                    (_, false) => "intrinsic_wo_chain",
                });
            }
            (_, Some(term)) => self.text.push_str(&term.record.name()),
            (_, None) => self.text.push_str(&inference.head_text(id)),
        }
        for types in arena.vars(id).filter_map(|var| arena.types(var)[self.mode]) {
            let names: Vec<_> = types.iter().map(|ty| &*inference.cx.table.info[ty].name).collect();
            _ = write!(self.text, ":{{ *:[{}] }}", names.join(" "));
        }
        if let Some(number) = term.and_then(|term| self.intrinsics.get(&term.record.id())) {
            _ = write!(self.text, " {number}:{{ *:[iPTR] }}");
            separator = ", ";
        }
        for &child in arena.children(id) {
            self.text.push_str(std::mem::replace(&mut separator, ", "));
            self.node(child);
        }
        if operator.is_some() {
            self.text.push(')');
        }
        if let Some(name) = arena[id].name {
            _ = write!(self.text, ":${name}");
        }
    }
}

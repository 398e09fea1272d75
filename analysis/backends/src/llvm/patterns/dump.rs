//! `dump --patterns`, in the notation of the comments of `-gen-dag-isel`.

use std::fmt::Write as _;
use std::io;
use std::io::Write;

use records::{Record, RecordId, in_parallel};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Selection;
use super::forest::NodeId;
use super::inference::Inference;
use super::meaning::Meaning;
use super::terms::Operator;
use crate::Context;
use crate::llvm::Target;

/// Each sound pattern, once for each of its alternatives and modes that reads differently. As in
/// the reference's table, one that only repeats the last of its shape and priority is left out.
pub fn dump(cx: Context<'_>, out: &mut dyn Write) -> io::Result<()> {
    let Some(target) = Target::new(cx) else { return Ok(()) };
    let records = cx.records;
    let Some(selection) = Selection::new(&target) else { return Ok(()) };
    let intrinsics = selection.intrinsic_numbers();
    let mut patterns = records.derived_unordered("Pattern");
    patterns.extend(selection.selecting_instructions().iter().map(|&id| records.record(id)));
    patterns.sort_by_key(|&pattern| records.rank(pattern));

    let mut latest = FxHashMap::default();
    for batch in patterns.chunks(BATCH) {
        for entries in in_parallel(batch, |&it| selection.entries(it, &intrinsics)) {
            let mut printed = FxHashSet::default();
            for Entry { text, meaning } in entries {
                let is_repeat = meaning.is_some_and(|Meaning { shape, action }| {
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

struct Entry<'w> {
    text: String,
    meaning: Option<Meaning<'w>>,
}

impl<'w> Selection<'_, 'w> {
    fn entries(
        &self,
        record: Record<'w>,
        intrinsics: &FxHashMap<RecordId, usize>,
    ) -> Vec<Entry<'w>> {
        let mut inference = Inference::new(self, record);
        inference.is_lenient = self.drops_conflicts();
        let mut entries = Vec::new();
        for (source, result) in inference.select().unwrap_or_default().matches {
            for mode in inference.modes_of(source, result) {
                let mut printer =
                    Printer { inference: &inference, intrinsics, mode, text: "Src: ".into() };
                printer.node(source);
                printer.text.push_str("\nDst: ");
                printer.node(result);
                printer.text.push('\n');
                entries.push(Entry {
                    text: printer.text,
                    meaning: inference.meaning(source, result, mode),
                });
            }
        }
        entries
    }

    /// They count from 1, by target and then by their names in LLVM's IR.
    fn intrinsic_numbers(&self) -> FxHashMap<RecordId, usize> {
        let mut intrinsics = self.records.derived_unordered("Intrinsic");
        intrinsics.sort_by_cached_key(|&record| {
            let name = match record.str("LLVMName").filter(|name| !name.is_empty()) {
                Some(name) => name.to_owned(),
                None => record.name().replacen("int", "llvm", 1).replace('_', "."),
            };
            (record.str("TargetPrefix"), name, self.records.rank(record))
        });
        intrinsics.into_iter().map(Record::id).zip(1..).collect()
    }
}

struct Printer<'p, 's, 'w> {
    inference: &'p Inference<'s, 'w>,
    intrinsics: &'p FxHashMap<RecordId, usize>,
    mode: usize,
    text: String,
}

impl Printer<'_, '_, '_> {
    fn node(&mut self, id: NodeId) {
        let (inference, forest) = (self.inference, &self.inference.forest);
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
        for types in forest.slots(id).filter_map(|slot| forest.types(slot)[self.mode]) {
            let names: Vec<_> =
                types.iter().map(|ty| &*inference.cx.universe.shapes[ty].name).collect();
            _ = write!(self.text, ":{{ *:[{}] }}", names.join(" "));
        }
        if let Some(number) = term.and_then(|term| self.intrinsics.get(&term.record.id())) {
            _ = write!(self.text, " {number}:{{ *:[iPTR] }}");
            separator = ", ";
        }
        for &child in forest.children(id) {
            self.text.push_str(std::mem::replace(&mut separator, ", "));
            self.node(child);
        }
        if operator.is_some() {
            self.text.push(')');
        }
        if let Some(name) = forest[id].name {
            _ = write!(self.text, ":${name}");
        }
    }
}

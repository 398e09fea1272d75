//! `dump --patterns`, in the notation of the comments of `-gen-dag-isel`.

use std::fmt::Write as _;
use std::io::{self, Write};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Selection;
use super::forest::NodeId;
use super::inference::Inference;
use super::terms::Operator;
use crate::records::{Record, RecordId, Records};
use crate::target::Target;

/// How many records' text is held in memory at once.
const BATCH: usize = 1024;

/// Each sound pattern, once for each of its alternatives and modes that reads differently.
pub(crate) fn dump(records: Records<'_>, out: &mut dyn Write) -> io::Result<()> {
    let Some(target) = Target::new(records) else { return Ok(()) };
    let Some(selection) = Selection::new(&target, &|| ()) else { return Ok(()) };
    let intrinsics = selection.intrinsic_numbers();
    for batch in selection.patterns().chunks(BATCH) {
        let texts: Vec<_> =
            batch.par_iter().map(|&record| selection.print(record, &intrinsics)).collect();
        texts.iter().flatten().try_for_each(|text| out.write_all(text.as_bytes()))?;
    }
    Ok(())
}

impl<'w> Selection<'_, 'w> {
    fn print(&self, record: Record<'w>, intrinsics: &FxHashMap<RecordId, usize>) -> Vec<String> {
        let mut inference = Inference::new(self, record);
        inference.is_lenient = self.drops_conflicts();
        let mut texts = Vec::new();
        for (source, result) in inference.select().unwrap_or_default().matches {
            let first = texts.len();
            for mode in inference.modes_of(source, result) {
                let mut printer =
                    Printer { inference: &inference, intrinsics, mode, text: "Src: ".into() };
                printer.node(source);
                printer.text.push_str("\nDst: ");
                printer.node(result);
                printer.text.push('\n');
                if !texts[first..].contains(&printer.text) {
                    texts.push(printer.text);
                }
            }
        }
        texts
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

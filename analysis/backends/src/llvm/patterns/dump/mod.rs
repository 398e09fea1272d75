//! `dump --patterns`, in the notation of the comments of `-gen-dag-isel`.

mod key;

use std::fmt::Write as _;
use std::io::{self, Write};

use records::{Record, RecordId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Inference, NodeId, Operator, Selection};
use crate::llvm::Target;
use crate::{Context, td};

/// Prints each form of each error-free pattern, in the matcher's order. As in LLVM's table, one that
/// only repeats the last of its shape and priority is left out.
pub fn dump(cx: Context<'_>, out: &mut dyn Write) -> io::Result<()> {
    let Some(target) = Target::new(cx) else { return Ok(()) };
    let Some(selection) = Selection::new(&target) else { return Ok(()) };
    let intrinsics = &selection.intrinsic_numbers();
    let entries = selection.in_matcher_order(&selection.patterns(), |inference, form, priority| {
        let mut printer =
            TreePrinter { inference, intrinsics, mode: form.mode, text: "Src: ".into() };
        printer.node(form.source);
        _ = write!(printer.text, " - Complexity = {}\nDst: ", priority.complexity.0);
        printer.node(form.result);
        printer.text.push('\n');
        (inference.record, printer.text.into_boxed_str(), inference.matcher_key(form, priority))
    });
    let (mut latest, mut printed) = (FxHashMap::default(), FxHashSet::default());
    for (record, text, key) in &entries {
        let is_repeat = key.is_some_and(|it| latest.insert(it.shape, it.action) == Some(it.action));
        // Several modes may give the same types.
        if !is_repeat && printed.insert((record, text)) {
            out.write_all(text.as_bytes())?;
        }
    }
    Ok(())
}

impl Selection<'_, '_> {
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
            (Some(Operator::Intrinsic(it)), _) => self.text.push_str(it.node_name()),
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
        let name_of = |id| inference.cx.records.record(id).name();
        for &fragment in arena.predicates(id) {
            _ = write!(self.text, "<<P:Predicate_{}>>", name_of(fragment));
        }
        if let Some(transform) = arena[id].transform {
            _ = write!(self.text, "<<X:{}>>", name_of(transform));
        }
        if let Some(name) = arena[id].name {
            _ = write!(self.text, ":${name}");
        }
    }
}

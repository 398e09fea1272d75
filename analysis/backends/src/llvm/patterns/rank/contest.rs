//! The matcher's order around a few patterns, to compare it with that of another revision.

use records::{Record, RecordId, grouped};
use rustc_hash::FxHashSet;

use super::{Candidate, written_source};
use crate::llvm::patterns::Selection;

/// The forms of some patterns and of all that start with the same nodes. A form is known by its
/// position in the matcher's order.
pub struct Contest<'s, 't, 'w> {
    selection: &'s Selection<'t, 'w>,
    forms: Vec<Candidate<'w>>,
}

impl<'s, 't, 'w> Contest<'s, 't, 'w> {
    pub fn around(selection: &'s Selection<'t, 'w>, patterns: &[Record<'w>]) -> Self {
        let roots = patterns.iter().map(|&it| selection.root_opcodes(written_source(it)?));
        let opcodes = roots
            .collect::<Option<Vec<_>>>()
            .map(|roots| Vec::from_iter(FxHashSet::from_iter(roots.into_iter().flatten())));
        Contest { selection, forms: selection.candidates(opcodes.as_deref()) }
    }

    /// The record of each form.
    pub fn records(&self) -> impl Iterator<Item = RecordId> {
        self.forms.iter().map(|form| form.record.id())
    }

    /// The forms of each node, in order.
    pub fn by_node(&self) -> Vec<Vec<usize>> {
        let entries = self.forms.iter().enumerate().flat_map(|(position, form)| {
            self.selection.opcodes(form.root).into_iter().map(move |opcode| (opcode, position))
        });
        let groups = grouped(entries, |&(opcode, _)| opcode).into_iter();
        groups.map(|(_, group)| group.into_iter().map(|(_, position)| position).collect()).collect()
    }

    /// Whether some code might match both forms.
    pub fn are_rivals(&self, left: usize, right: usize) -> bool {
        self.selection.are_rivals(&self.forms[left], &self.forms[right])
    }
}

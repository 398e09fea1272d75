//! A name can only be used below its definition, in the order in which includes are read.

use std::iter::successors;

use records::store::Site;
use syntax::TextSize;

use crate::semantics::{RootView, includes};

const WHOLE: TextSize = TextSize::new(u32::MAX);

pub(super) struct Visibility<'a> {
    view: &'a RootView<'a>,
    /// For each inclusion, how much of it is read before the cursor.
    limits: Vec<TextSize>,
}

impl<'a> Visibility<'a> {
    pub(super) fn new(view: &'a RootView<'a>, inclusion: usize, offset: TextSize) -> Self {
        let count = view.loaded.parsed_files.len();
        let mut includers = vec![None; count];
        for outer in 0..count {
            for (range, inner) in includes(view.loaded, outer) {
                includers[inner] = Some((outer, range.start()));
            }
        }
        let mut open = vec![None; count];
        for (index, limit) in successors(Some((inclusion, offset)), |it| includers[it.0]) {
            open[index] = Some(limit);
        }
        // A file comes after the one that includes it.
        let mut limits: Vec<TextSize> = Vec::new();
        for (open, includer) in open.into_iter().zip(includers) {
            let is_read = includer.is_some_and(|(outer, at)| at < limits[outer]);
            limits.push(open.unwrap_or(if is_read { WHOLE } else { TextSize::new(0) }));
        }
        Visibility { view, limits }
    }

    /// Less for a file that was read later, and 0 for one that is still open. `None` for a
    /// definition that follows the cursor.
    pub(super) fn distance(&self, definition: Site) -> Option<usize> {
        let inclusion = self.view.sources.inclusion(self.view.store, definition);
        match self.limits[inclusion] {
            WHOLE => Some(self.limits.len() - inclusion),
            limit => (self.view.range(definition).start() < limit).then_some(0),
        }
    }
}

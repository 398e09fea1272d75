//! A name can only be used below its definition, in the order in which includes are read.

use records::store::Site;
use syntax::TextSize;

use crate::features::View;

const WHOLE: TextSize = TextSize::new(u32::MAX);

pub(super) struct Horizon<'a> {
    view: View<'a>,
    /// For each inclusion, how much of it is read before the cursor.
    limits: Vec<TextSize>,
}

impl<'a> Horizon<'a> {
    pub(super) fn new(view: View<'a>, inclusion: usize, offset: TextSize) -> Horizon<'a> {
        let inclusions = &view.loaded.program.inclusions;
        let mut includers = vec![None; inclusions.len()];
        for (index, (outer, parsed)) in inclusions.iter().zip(&view.loaded.parsed_files).enumerate()
        {
            for include in parsed.includes() {
                let key = (include.path.as_str().into(), include.occurrence);
                if let Some(&inner) = outer.includes.get(&key) {
                    includers[inner] = Some((index, include.range.start()));
                }
            }
        }
        let mut open = vec![None; inclusions.len()];
        for (index, limit) in std::iter::successors(Some((inclusion, offset)), |it| includers[it.0])
        {
            open[index] = Some(limit);
        }
        // A file comes after the one that includes it.
        let mut limits: Vec<TextSize> = Vec::new();
        for (open, includer) in open.into_iter().zip(includers) {
            let is_read = includer.is_some_and(|(outer, at)| at < limits[outer]);
            limits.push(open.unwrap_or(if is_read { WHOLE } else { TextSize::new(0) }));
        }
        Horizon { view, limits }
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

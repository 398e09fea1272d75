//! A name can only be used below its definition, in the order in which includes are read.

use syntax::TextSize;

use crate::ide::View;
use crate::store::Site;

pub(super) struct Horizon<'a> {
    view: View<'a>,
    /// For each inclusion, how much of it is read before the cursor.
    limits: Vec<TextSize>,
}

impl<'a> Horizon<'a> {
    pub(super) fn new(view: View<'a>, inclusion: usize, offset: TextSize) -> Horizon<'a> {
        let inclusions = &view.loaded.program.inclusions;
        let mut includers = vec![None; inclusions.len()];
        for (index, (outer, reading)) in inclusions.iter().zip(&view.loaded.readings).enumerate() {
            for include in reading.includes() {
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
            limits.push(open.unwrap_or(TextSize::new(if is_read { u32::MAX } else { 0 })));
        }
        Horizon { view, limits }
    }

    pub(super) fn precedes(&self, definition: Site) -> bool {
        let limit = self.limits[self.view.sources.inclusion(self.view.store, definition)];
        limit == TextSize::new(u32::MAX) || self.view.range(definition).start() < limit
    }
}

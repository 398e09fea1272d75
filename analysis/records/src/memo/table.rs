//! The results of one kind of query.

use std::any::Any;

use rustc_hash::FxHashMap;

use super::slots::Slots;

/// What the owner of a stable query needs to run it again.
pub type Rerun = dyn Any + Send + Sync;

pub(super) struct Table<T> {
    pub(super) results: Slots<T>,
    stable: Option<Stable<T>>,
}

struct Stable<T> {
    rerun: Box<Rerun>,
    is_same: fn(&T, &T) -> bool,
    /// The outdated results that readers still rely on, by subject.
    suspects: FxHashMap<u32, T>,
}

impl<T> Table<T> {
    pub(super) fn new(subjects: usize) -> Table<T> {
        Table { results: Slots::new(subjects), stable: None }
    }

    pub(super) fn stable(subjects: usize, rerun: Box<Rerun>) -> Table<T>
    where
        T: PartialEq,
    {
        let stable = Stable { rerun, is_same: T::eq, suspects: FxHashMap::default() };
        Table { stable: Some(stable), ..Table::new(subjects) }
    }
}

pub(super) trait AnyTable: Any + Send + Sync {
    fn reserve(&mut self, subjects: usize);

    /// Drops a result, and says whether its readers are outdated with it. Those of a stable query
    /// are not yet, as it becomes a suspect.
    fn outdate(&mut self, subject: u32) -> bool;

    fn suspects(&self) -> Vec<(&Rerun, u32)>;

    /// Clears all suspects, and returns those that have not come out the same again.
    fn settle(&mut self) -> Vec<u32>;
}

impl<T: Send + Sync + 'static> AnyTable for Table<T> {
    fn reserve(&mut self, subjects: usize) {
        self.results.reserve(subjects);
    }

    fn outdate(&mut self, subject: u32) -> bool {
        match (self.results.take(subject as usize), &mut self.stable) {
            // It has two results after a cancelled rerun, and a reader may rely on either.
            (Some(result), Some(stable)) => stable.suspects.insert(subject, result).is_some(),
            (None, Some(stable)) => !stable.suspects.contains_key(&subject),
            (_, None) => true,
        }
    }

    fn suspects(&self) -> Vec<(&Rerun, u32)> {
        let Some(Stable { rerun, suspects, .. }) = &self.stable else { return Vec::new() };
        suspects.keys().map(|&subject| (&**rerun, subject)).collect()
    }

    fn settle(&mut self) -> Vec<u32> {
        let Some(Stable { is_same, suspects, .. }) = &mut self.stable else { return Vec::new() };
        let changed = suspects.drain().filter(|(subject, former)| {
            self.results.get(*subject as usize).is_none_or(|result| !is_same(former, result))
        });
        changed.map(|(subject, _)| subject).collect()
    }
}

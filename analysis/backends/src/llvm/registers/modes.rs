//! Hardware modes, and values that depend on them.

use records::{Record, Records};
use smallvec::{SmallVec, smallvec};

use crate::td;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mode(u32);

impl Mode {
    pub(crate) const DEFAULT: Mode = Mode(0);

    /// The number that the backends give it.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Modes<'w> {
    /// All but the default, in the order of their names.
    named: Vec<Record<'w>>,
}

impl<'w> Modes<'w> {
    pub(crate) fn new(records: Records<'w>) -> Modes<'w> {
        let mut named = records.derived_from(td::HwMode);
        named.retain(|mode| mode.given_name() != "DefaultMode");
        Modes { named }
    }

    #[cfg(test)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Mode> + use<> {
        (0..=self.named.len() as u32).map(Mode)
    }

    /// `None` for the default.
    pub(crate) fn record(&self, mode: Mode) -> Option<Record<'w>> {
        self.named.get(mode.index().checked_sub(1)?).copied()
    }

    pub fn describe(&self, mode: Mode) -> String {
        self.record(mode).map_or("the default mode".to_owned(), |record| format!("mode `{record}`"))
    }

    /// The `Objects` of a `HwModeSelect`, or `None` if it is invalid. Of two for one mode, the
    /// first counts.
    pub(crate) fn select(&self, selection: Record<'w>) -> Option<ByMode<Record<'w>>> {
        let (modes, objects) =
            (selection.get(td::HwModeSelect::Modes)?, selection.get(td::HwModeSelect::Objects)?);
        if selection.is_broken() || modes.len() != objects.len() {
            return None;
        }
        let pairs = modes.iter().zip(objects.iter());
        pairs.map(|(mode, it)| Some((self.id(mode.as_record()?), it.as_record()?))).collect()
    }

    fn id(&self, record: Record<'w>) -> Mode {
        let position = self.named.iter().position(|&mode| mode == record);
        position.map_or(Mode::DEFAULT, |position| Mode(position as u32 + 1))
    }
}

/// A value for each of some modes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ByMode<T>(SmallVec<[(Mode, T); 2]>);

impl<T> ByMode<T> {
    pub(crate) fn always(value: T) -> ByMode<T> {
        ByMode(smallvec![(Mode::DEFAULT, value)])
    }

    /// The modes that were written, in order.
    pub fn entries(&self) -> &[(Mode, T)] {
        &self.0
    }

    /// A mode that was left out has the default's value.
    pub fn get(&self, mode: Mode) -> Option<&T> {
        let entry = |wanted| self.0.iter().find(|&&(mode, _)| mode == wanted);
        entry(mode).or_else(|| entry(Mode::DEFAULT)).map(|(_, value)| value)
    }

    /// The value, if only the default mode was written.
    pub(crate) fn single(&self) -> Option<&T> {
        if let [(Mode::DEFAULT, value)] = &self.0[..] { Some(value) } else { None }
    }

    pub(crate) fn try_map<U>(&self, convert: impl Fn(Mode, &T) -> Option<U>) -> Option<ByMode<U>> {
        self.0.iter().map(|(mode, value)| Some((*mode, convert(*mode, value)?))).collect()
    }
}

impl<T> FromIterator<(Mode, T)> for ByMode<T> {
    fn from_iter<I: IntoIterator<Item = (Mode, T)>>(entries: I) -> ByMode<T> {
        let mut entries: SmallVec<[(Mode, T); 2]> = entries.into_iter().collect();
        entries.sort_by_key(|&(mode, _)| mode);
        entries.dedup_by_key(|&mut (mode, _)| mode);
        ByMode(entries)
    }
}

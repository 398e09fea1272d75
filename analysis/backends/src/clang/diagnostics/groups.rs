//! What kind a diagnostic is, and the groups whose flags control it.

use records::{Record, Records};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::schema::clang::diagnostics::{DiagGroup, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Note,
    Remark,
    Warning,
    Extension,
    Error,
}

impl Kind {
    pub fn of(diagnostic: Record<'_>) -> Option<Kind> {
        Some(match diagnostic.get(Diagnostic::Class)?.given_name() {
            "CLASS_NOTE" => Kind::Note,
            "CLASS_REMARK" => Kind::Remark,
            "CLASS_WARNING" => Kind::Warning,
            "CLASS_EXTENSION" => Kind::Extension,
            "CLASS_ERROR" => Kind::Error,
            _ => return None,
        })
    }
}

/// For each group, those that list it in `SubGroups`.
pub struct Hierarchy<'w>(FxHashMap<Record<'w>, Vec<Record<'w>>>);

impl<'w> Hierarchy<'w> {
    pub fn new(records: Records<'w>) -> Hierarchy<'w> {
        let mut parents = FxHashMap::<_, Vec<_>>::default();
        for group in records.error_free_members(DiagGroup) {
            for child in group.records(DiagGroup::SubGroups) {
                parents.entry(child).or_default().push(group);
            }
        }
        Hierarchy(parents)
    }

    /// These groups and all that contain one of them, the nearest first.
    pub fn enclosing(&self, groups: impl IntoIterator<Item = Record<'w>>) -> Vec<Record<'w>> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::from_iter(groups.into_iter().filter(|&it| seen.insert(it)));
        let mut next = 0;
        while let Some(group) = found.get(next) {
            let parents = self.0.get(group).into_iter().flatten();
            found.extend(parents.filter(|&&it| seen.insert(it)));
            next += 1;
        }
        found
    }
}

//! The statements that evaluation has met, with what their nodes meant.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Arena, RecordId, Referent, Site, ValueId, id};
use crate::hir::{self, NodeId};

id! {
    /// The nth inclusion of a path.
    FileKey
}
id! {
    /// A unit of one inclusion of a file.
    UnitKey
}

pub(crate) struct KnownUnit {
    pub(crate) hir: Arc<hir::Unit>,
    pub(crate) file: FileKey,
    /// The value of each node, in terms of the variables that are unbound where it stands.
    pub(crate) meanings: Vec<ValueId>,
    pub(crate) referents: Vec<(NodeId, Referent)>,
    /// For each anonymous name that it has drawn.
    pub(super) drawn: Vec<Option<RecordId>>,
}

#[derive(Default)]
pub(crate) struct Units {
    units: Arena<UnitKey, KnownUnit>,
    keys: FxHashMap<(FileKey, hir::UnitId), UnitKey>,
}

impl Units {
    pub(super) fn reserve(&mut self, units: usize) {
        self.units.reserve(2 * units);
        self.keys.reserve(units);
    }

    /// Two units can have one id, if their hashes collide.
    pub(crate) fn key(&mut self, file: FileKey, unit: &Arc<hir::Unit>) -> UnitKey {
        if let Some(key) = self.find(file, unit.id) {
            let known = &mut self.units[key].hir;
            if Arc::ptr_eq(known, unit) {
                return key;
            } else if known == unit {
                *known = unit.clone();
                return key;
            }
        }
        let (meanings, referents, drawn) = Default::default();
        let key =
            self.units.push(KnownUnit { hir: unit.clone(), file, meanings, referents, drawn });
        self.keys.insert((file, unit.id), key);
        key
    }

    /// The key of a unit that was first met right after `previous`, which most were. This is far
    /// quicker than [`Units::key`], as it looks at no scattered memory.
    pub(crate) fn after(
        &self,
        previous: UnitKey,
        file: FileKey,
        unit: &Arc<hir::Unit>,
    ) -> Option<UnitKey> {
        let key =
            Some(UnitKey(previous.0 + 1)).filter(|key| (key.0 as usize) < self.units.len())?;
        (self[key].file == file && Arc::ptr_eq(&self[key].hir, unit)).then_some(key)
    }

    pub(crate) fn find(&self, file: FileKey, unit: hir::UnitId) -> Option<UnitKey> {
        self.keys.get(&(file, unit)).copied()
    }

    pub(crate) fn meaning(&self, site: Site) -> ValueId {
        self[site.unit].meanings.get(site.node.0 as usize).copied().unwrap_or(ValueId::POISON)
    }

    pub(crate) fn referent(&self, site: Site) -> Option<Referent> {
        let referents = &self[site.unit].referents;
        referents.iter().find(|&&(node, _)| node == site.node).map(|&(_, referent)| referent)
    }
}

impl Index<UnitKey> for Units {
    type Output = KnownUnit;

    fn index(&self, key: UnitKey) -> &KnownUnit {
        &self.units[key]
    }
}

impl IndexMut<UnitKey> for Units {
    fn index_mut(&mut self, key: UnitKey) -> &mut KnownUnit {
        &mut self.units[key]
    }
}

//! The statements that evaluation has met, with the values and referents of their nodes.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ChunkedArena, Id, RecordId, Referent, Site, ValueId, id};
use crate::hir::{self, NodeId};

id! {
    /// The nth inclusion of a path.
    pub FileKey
}
id! {
    /// An item of one inclusion of a file.
    pub ItemKey
}

#[derive(Clone)]
pub struct KnownItem {
    pub hir: Arc<hir::Item>,
    pub file: FileKey,
    /// The value of each node, in terms of the variables that are unbound where it stands.
    pub(crate) meanings: Box<[ValueId]>,
    pub referents: Vec<(NodeId, Referent)>,
    /// The record of each anonymous name that it has taken.
    pub(super) drawn: SmallVec<[Option<RecordId>; 2]>,
}

#[derive(Clone, Default)]
pub struct Items {
    items: ChunkedArena<ItemKey, KnownItem>,
    /// One map for each [`FileKey`], which stays in the CPU's cache while its file is evaluated.
    keys: Vec<FxHashMap<hir::ItemId, ItemKey>>,
}

impl Items {
    /// Two items can have one id, if their hashes collide.
    pub(crate) fn key(&mut self, file: FileKey, item: &Arc<hir::Item>) -> ItemKey {
        if let Some(key) = self.find(file, item.id) {
            let known = &self.items[key].hir;
            if Arc::ptr_eq(known, item) {
                return key;
            } else if known == item {
                self.items[key].hir = item.clone();
                return key;
            }
        }
        let (meanings, referents, drawn) = Default::default();
        let key =
            self.items.push(KnownItem { hir: item.clone(), file, meanings, referents, drawn });
        self.keys.resize_with(self.keys.len().max(file.index() + 1), FxHashMap::default);
        self.keys[file.index()].insert(item.id, key);
        key
    }

    /// The key of an item that was first met right after `previous`, which most were. This is far
    /// quicker than [`Items::key`], as it needs no hash lookup.
    pub(crate) fn after(
        &self,
        previous: ItemKey,
        file: FileKey,
        item: &Arc<hir::Item>,
    ) -> Option<ItemKey> {
        let key =
            Some(ItemKey(previous.0 + 1)).filter(|key| (key.0 as usize) < self.items.len())?;
        (self[key].file == file && Arc::ptr_eq(&self[key].hir, item)).then_some(key)
    }

    pub(crate) fn find(&self, file: FileKey, item: hir::ItemId) -> Option<ItemKey> {
        self.keys.get(file.index())?.get(&item).copied()
    }

    /// Grows with each new item, whose key is the count before it.
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub fn meaning(&self, site: Site) -> ValueId {
        self[site.item].meanings.get(site.node.0 as usize).copied().unwrap_or(ValueId::POISON)
    }

    pub fn referent(&self, site: Site) -> Option<Referent> {
        let referents = &self[site.item].referents;
        referents.iter().find(|&&(node, _)| node == site.node).map(|&(_, referent)| referent)
    }
}

impl Index<ItemKey> for Items {
    type Output = KnownItem;

    fn index(&self, key: ItemKey) -> &KnownItem {
        &self.items[key]
    }
}

impl IndexMut<ItemKey> for Items {
    fn index_mut(&mut self, key: ItemKey) -> &mut KnownItem {
        &mut self.items[key]
    }
}

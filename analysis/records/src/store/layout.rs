//! The names and types of a record's fields, shared by all records that have the same ones.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Arena, Symbol, Ty, id};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Symbol,
    pub ty: Ty,
    /// Declared with the `field` keyword.
    pub(crate) may_stay_open: bool,
}

id!(TableId);

/// A prefix of a table of fields, so that declaring one more field rarely copies any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    table: TableId,
    len: u32,
}

impl Layout {
    pub const EMPTY: Layout = Layout { table: TableId(0), len: 0 };
}

#[derive(Clone, Default)]
struct FieldTable {
    fields: Vec<Field>,
    slots: FxHashMap<Symbol, u32>,
}

/// A layout with a parent's fields added.
pub(crate) struct MergedLayout {
    pub(crate) layout: Layout,
    /// The new slot of each of the parent's fields, and whether it has another type there.
    pub(crate) slots: Box<[(u32, bool)]>,
}

#[derive(Clone)]
pub struct Layouts {
    tables: Arena<TableId, FieldTable>,
    branches: FxHashMap<(Layout, Field), Layout>,
    merges: FxHashMap<(Layout, Layout), Arc<MergedLayout>>,
}

impl Default for Layouts {
    fn default() -> Layouts {
        let mut tables = Arena::default();
        tables.push(FieldTable::default());
        Layouts { tables, branches: FxHashMap::default(), merges: FxHashMap::default() }
    }
}

impl Layouts {
    pub fn fields(&self, layout: Layout) -> &[Field] {
        &self.tables[layout.table].fields[..layout.len as usize]
    }

    pub fn slot(&self, layout: Layout, name: Symbol) -> Option<usize> {
        let &slot = self.tables[layout.table].slots.get(&name)?;
        (slot < layout.len).then_some(slot as usize)
    }

    pub fn field(&self, layout: Layout, name: Symbol) -> Option<Field> {
        self.slot(layout, name).map(|slot| self.fields(layout)[slot])
    }

    /// Adds a field that `layout` does not have.
    pub(crate) fn extend(&mut self, layout: Layout, field: Field) -> Layout {
        let table = &mut self.tables[layout.table];
        match table.fields.get(layout.len as usize) {
            None => {
                table.fields.push(field);
                table.slots.insert(field.name, layout.len);
            }
            Some(&next) if next == field => {}
            Some(_) => return self.branch(layout, field),
        }
        Layout { len: layout.len + 1, ..layout }
    }

    fn branch(&mut self, layout: Layout, field: Field) -> Layout {
        if let Some(&known) = self.branches.get(&(layout, field)) {
            return known;
        }
        let fields = [self.fields(layout), &[field]].concat();
        let slots = fields.iter().map(|field| field.name).zip(0..).collect();
        let branch =
            Layout { table: self.tables.push(FieldTable { fields, slots }), len: layout.len + 1 };
        self.branches.insert((layout, field), branch);
        branch
    }

    pub(crate) fn merge(&mut self, own: Layout, parent: Layout) -> Arc<MergedLayout> {
        if let Some(known) = self.merges.get(&(own, parent)) {
            return known.clone();
        }
        let mut layout = own;
        let mut slots = Vec::new();
        for field in self.fields(parent).to_vec() {
            slots.push(match self.slot(layout, field.name) {
                Some(slot) => (slot as u32, self.fields(layout)[slot].ty != field.ty),
                None => {
                    layout = self.extend(layout, field);
                    (layout.len - 1, false)
                }
            });
        }
        let merged = Arc::new(MergedLayout { layout, slots: slots.into() });
        self.merges.insert((own, parent), merged.clone());
        merged
    }
}

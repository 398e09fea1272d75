//! The fields in which two versions of a record differ. A new field in a base class changes all its
//! records in the same way, so the layouts are compared only once.

use super::Value;
use crate::store::{Body, Layout, Store, Symbol};
use crate::tracker::{Dependency, NameHash};

pub(super) struct LayoutChange {
    /// The fields that both declare alike, each with its old slot and its new one.
    kept: Vec<(Symbol, [usize; 2])>,
    /// The slots of the other fields, in the old layout and in the new one.
    others: [Vec<usize>; 2],
    /// What differs, whatever the values are.
    declarations: Vec<Dependency>,
}

impl LayoutChange {
    pub(super) fn new(store: &Store, layouts: [Layout; 2]) -> LayoutChange {
        let fields = layouts.map(|it| store.layouts.fields(it));
        let kept = fields[0].iter().enumerate().filter_map(|(before, field)| {
            let after = store.layouts.slot(layouts[1], field.name)?;
            (fields[1][after] == *field).then_some((field.name, [before, after]))
        });
        let kept = Vec::from_iter(kept);
        let mut declarations = vec![Dependency::AllFields];
        if !kept.is_sorted_by_key(|&(_, [_, after])| after) {
            declarations.push(Dependency::UnsetFields);
        }
        let others = [0, 1].map(|side| {
            let mut slots = Vec::from_iter(0..fields[side].len());
            slots.retain(|&slot| {
                let field = fields[side][slot];
                store.layouts.field(layouts[1 - side], field.name) != Some(field)
            });
            for name in slots.iter().map(|&slot| fields[side][slot].name) {
                let unknown = Dependency::UnknownField(NameHash::of(&store.symbols[name]));
                declarations.extend([Dependency::Field(name), unknown]);
            }
            slots
        });
        LayoutChange { kept, others, declarations }
    }

    /// The bodies must have the two layouts.
    pub(super) fn fields(&self, store: &Store, old: &Body, new: &Body) -> Vec<Dependency> {
        let is_lacking = |body: &Body, slot: usize| Value::is_lacking(store, body.values[slot]);
        let mut fields = self.declarations.clone();
        let mut sides = [old, new].into_iter().zip(&self.others);
        let mut lacks = sides.any(|(body, slots)| slots.iter().any(|&it| is_lacking(body, it)));
        for &(name, [before, after]) in &self.kept {
            if old.values[before] != new.values[after] {
                fields.push(Dependency::Field(name));
                lacks |= is_lacking(old, before) || is_lacking(new, after);
            }
        }
        fields.extend(lacks.then_some(Dependency::UnsetFields));
        fields
    }
}

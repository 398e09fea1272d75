//! Fields whose names differ only in case, and whether anything reads them.

use rustc_hash::FxHashMap;

use super::{Id, ItemKey, Layout, Referent, Site, Store, Symbol};
use crate::hir::{Expr, NodeId};

/// Layouts and the text of items never change, so nothing here is ever outdated.
#[derive(Clone, Default)]
pub(crate) struct Lookalikes {
    lowercase: FxHashMap<Symbol, Symbol>,
    pairs: FxHashMap<Layout, Vec<[Symbol; 2]>>,
    /// How many items were searched for each name, and where it stands in them.
    mentions: FxHashMap<Symbol, (usize, Vec<Site>)>,
}

impl Store {
    /// The pairs of fields that have one type, and one name but for case.
    pub(crate) fn lookalike_fields(&mut self, layout: Layout) -> &[[Symbol; 2]] {
        let Store { lookalikes: Lookalikes { lowercase, pairs, .. }, layouts, symbols, .. } = self;
        let find = || {
            let fields = layouts.fields(layout);
            let mut seen = FxHashMap::with_capacity_and_hasher(fields.len(), Default::default());
            let pairs = fields.iter().filter_map(|field| {
                let fold = || symbols.intern(&symbols[field.name].to_ascii_lowercase());
                let folded = *lowercase.entry(field.name).or_insert_with(fold);
                Some([seen.insert((folded, field.ty), field.name)?, field.name])
            });
            pairs.collect()
        };
        pairs.entry(layout).or_insert_with(find)
    }

    /// Whether one of `statements` may read a field: in a value, or through a string as a table's
    /// columns do.
    pub(crate) fn may_read_field(&mut self, statements: &[ItemKey], field: Symbol) -> bool {
        let (searched, found) = self.lookalikes.mentions.entry(field).or_default();
        let name = &self.symbols[field];
        for item in (std::mem::replace(searched, self.items.len())..self.items.len())
            .map(|it| ItemKey::from_raw(it as u32))
        {
            let nodes = self.items[item].hir.nodes.iter().zip(0..);
            let nodes = nodes.filter(|(node, _)| match node {
                Expr::Name(text) | Expr::String(text) => text == name,
                Expr::Field { field, .. } => field.text == name,
                _ => false,
            });
            found.extend(nodes.map(|(_, node)| Site { item, node: NodeId(node) }));
        }
        found.iter().any(|&site| {
            let is_other = matches!(
                self.items.referent(site),
                Some(Referent::Declaration { .. } | Referent::Record(_))
            );
            !is_other && statements.contains(&site.item)
        })
    }
}

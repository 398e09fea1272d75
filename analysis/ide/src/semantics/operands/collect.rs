//! The tokens of one name that go into a record: those in its `def`, its classes, the `defm`s and
//! `let`s around it, and the variables and fields that any of these read.

use std::rc::Rc;

use backends::td;
use records::hir::{Expr, NodeId, StatementKind};
use records::store::{
    Action, Callee, Derivation, DerivationId, ItemKey, RecipeId, Referent, Site, Ty, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{OperandToken, Spelling, tokens};
use crate::semantics::dependents::RecordShape;
use crate::semantics::{RootView, mlir, statements};

pub(super) struct TokenCollector<'a> {
    view: &'a RootView<'a>,
    name: &'a str,
    /// Those of the items that were read so far. The rest refers to them by index.
    pub(super) tokens: Vec<OperandToken>,
    items: FxHashMap<ItemKey, Rc<[StatementTokens]>>,
    collected: FxHashMap<Source, Rc<[usize]>>,
    nothing: Rc<[usize]>,
}

/// A statement without those nested in it.
struct StatementTokens {
    keyword: NodeId,
    tokens: Vec<usize>,
    reads: Vec<Source>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// The statement that holds this.
    Text(Site),
    Recipe(RecipeId),
    Record(DerivationId),
}

impl<'a> TokenCollector<'a> {
    pub(super) fn new(view: &'a RootView<'a>, name: &'a str) -> TokenCollector<'a> {
        let (tokens, items, collected, nothing) = Default::default();
        TokenCollector { view, name, tokens, items, collected, nothing }
    }

    /// The tokens in the statement around a site.
    pub(super) fn written_beside(&mut self, site: Site) -> Vec<usize> {
        let holders = self.holders(site.item);
        holders[holder_of(&holders, site.node)].tokens.clone()
    }

    /// May list a token twice.
    pub(super) fn in_shape(&mut self, shape: RecordShape) -> Vec<usize> {
        let mut found = Vec::new();
        self.add_stages(shape.derivation, &mut found);
        if !found.is_empty() && !self.is_encoded(shape) {
            found.retain(|&token| self.tokens[token].spelling != Spelling::Field);
        }
        found
    }

    fn is_encoded(&self, shape: RecordShape) -> bool {
        let store = self.view.store;
        let field =
            store.symbols.find(self.name).and_then(|it| store.layouts.field(shape.layout, it));
        let instruction = store.find_class(td::Instruction.0);
        field.is_some_and(|field| matches!(store.types[field.ty], Type::Bit | Type::Bits(_)))
            && instruction.is_some_and(|it| store.derives(shape.parents, it))
    }

    fn add(&mut self, source: Source, found: &mut Vec<usize>) {
        if let Some(known) = self.collected.get(&source) {
            return found.extend_from_slice(known);
        }
        // A class may read a field of its own type.
        self.collected.insert(source, self.nothing.clone());
        let mut own = Vec::new();
        match source {
            Source::Text(site) => self.add_statement(site, &mut own),
            Source::Recipe(recipe) => self.add_recipe(recipe, &mut own),
            Source::Record(derivation) => self.add_stages(derivation, &mut own),
        }
        if !own.is_empty() {
            own.sort_unstable();
            own.dedup();
            found.extend_from_slice(&own);
            self.collected.insert(source, own.into());
        }
    }

    fn add_statement(&mut self, site: Site, found: &mut Vec<usize>) {
        let holders = self.holders(site.item);
        let holder = &holders[holder_of(&holders, site.node)];
        if site.node != holder.keyword {
            return self.add(Source::Text(site.sibling(holder.keyword)), found);
        }
        found.extend_from_slice(&holder.tokens);
        holder.reads.iter().for_each(|&source| self.add(source, found));
    }

    fn add_recipe(&mut self, recipe: RecipeId, found: &mut Vec<usize>) {
        let history = &self.view.store.history;
        self.add_statement(history.recipes[recipe].site, found);
        for &action in &history.recipes[recipe].actions {
            match action {
                Action::Inherit(call) => self.add_class(history.calls[call].callee, found),
                Action::Assign(id) => self.add_statement(history.assignments[id].name, found),
            }
        }
    }

    fn add_class(&mut self, callee: Callee, found: &mut Vec<usize>) {
        if let Callee::Class(_, recipe) = callee {
            self.add(Source::Recipe(recipe), found);
        }
    }

    fn add_stages(&mut self, derivation: DerivationId, found: &mut Vec<usize>) {
        let store = self.view.store;
        for stage in store.stages(derivation) {
            match stage {
                Derivation::Written(recipe) | Derivation::Amended { recipe, .. } => {
                    self.add(Source::Recipe(recipe), found);
                }
                Derivation::Instance { call, .. } => {
                    self.add_class(store.history.calls[call].callee, found);
                }
                Derivation::Expanded { call, .. } => {
                    for call in store.call_chain(call) {
                        self.add(Source::Text(store.history.calls[call].site), found);
                    }
                }
            }
        }
    }

    fn holders(&mut self, item: ItemKey) -> Rc<[StatementTokens]> {
        if let Some(known) = self.items.get(&item) {
            return known.clone();
        }
        let statements = statements(&self.view.store.items[item].hir).into_iter();
        let mut holders: Vec<StatementTokens> = statements
            .map(|it| StatementTokens {
                keyword: it.keyword,
                tokens: Vec::new(),
                reads: Vec::new(),
            })
            .collect();
        for token in tokens(self.view, item, Some(self.name)).into_iter().chain(self.fields(item)) {
            let holder = holder_of(&holders, token.site.node);
            holders[holder].tokens.push(self.tokens.len());
            self.tokens.push(token);
        }
        for (node, source) in self.reads(item) {
            let holder = holder_of(&holders, node);
            holders[holder].reads.push(source);
        }
        self.items.entry(item).or_insert(holders.into()).clone()
    }

    fn fields(&self, item: ItemKey) -> Vec<OperandToken> {
        let known = &self.view.store.items[item];
        let own = known.referents.iter().filter(|(_, it)| matches!(it, Referent::OwnField(_)));
        let mut nodes: Vec<NodeId> = own.map(|&(node, _)| node).collect();
        if let StatementKind::Let { assignments, .. } = self.view.statement(item) {
            nodes.extend(assignments.iter().map(|assignment| assignment.field.node));
        }
        let (source, ranges) = self.view.source(item);
        let token = |node: NodeId| OperandToken {
            site: Site { item, node },
            range: ranges[node.0 as usize],
            spelling: Spelling::Field,
        };
        nodes.into_iter().map(token).filter(|token| source[token.range] == *self.name).collect()
    }

    /// Where the names of an item take values from that may hold operands.
    fn reads(&self, item: ItemKey) -> Vec<(NodeId, Source)> {
        let store = self.view.store;
        let may_hold_operands = |node: NodeId| {
            let ty = store.values.ty(store.items.meaning(Site { item, node }));
            matches!(store.types.element(ty).unwrap_or(ty), Ty::STRING | Ty::DAG)
        };
        let field_name = |(expr, node): (&Expr, u32)| match expr {
            Expr::Field { field, .. } if may_hold_operands(NodeId(node)) => Some(field.node),
            _ => None,
        };
        let nodes = store.items[item].hir.nodes.iter().zip(0..);
        let fields: FxHashSet<NodeId> = nodes.filter_map(field_name).collect();
        let mut reads = Vec::new();
        let of_record = |record| self.view.derivation(record).map(Source::Record);
        let of_class = |class| store.class(class).map(|it| Source::Recipe(it.recipe));
        for &(node, referent) in &store.items[item].referents {
            let mut add = |source: Option<Source>| reads.extend(source.map(|it| (node, it)));
            match referent {
                Referent::Declaration { name, .. } => add(Some(Source::Text(name))),
                Referent::FieldOfRecord(record) if fields.contains(&node) => add(of_record(record)),
                Referent::FieldOfType(ty) if fields.contains(&node) => {
                    store.types.classes(ty).into_iter().flatten().for_each(|&it| add(of_class(it)));
                }
                Referent::Record(it) if mlir::shares_names(store, Site { item, node }) => {
                    add(of_record(it))
                }
                Referent::Class(it) if mlir::takes_names(store, store.class_name(it)) => {
                    add(of_class(it))
                }
                _ => {}
            }
        }
        reads
    }
}

fn holder_of(holders: &[StatementTokens], node: NodeId) -> usize {
    holders.partition_point(|holder| holder.keyword <= node).saturating_sub(1)
}

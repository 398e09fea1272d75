//! Turns text into items and their source map.

mod statements;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use smol_str::SmolStr;
use syntax::ast::AstNode;
use syntax::{
    Directive, Edit, ExternalMacros, Include, ParseSummary, Reader, TextRange, TextSize, Tokens,
    ast,
};

use super::{Expr, File, Item, ItemId, ItemTree, Name, NodeId, SourceMap};

pub(crate) struct Lowered {
    pub(crate) file: File,
    pub(crate) map: SourceMap,
    pub(crate) summary: ParseSummary,
    /// The includes that are no statements, as they stand inside one.
    pub(crate) inner_includes: Vec<Include>,
    /// Only of a text that has been edited, as they are large.
    pub(crate) tokens: Option<Tokens>,
}

/// An earlier text of the same file, whose items are reused where the two texts agree.
#[derive(Clone, Copy)]
pub(crate) struct OldParse<'a> {
    pub(crate) text: &'a str,
    pub(crate) map: &'a SourceMap,
    pub(crate) summary: &'a ParseSummary,
    pub(crate) tokens: Option<&'a Tokens>,
}

pub(crate) fn lower(text: &str, macros: &ExternalMacros, old: Option<OldParse<'_>>) -> Lowered {
    let earlier = old.map(|old| (old, Edit::between(old.text, text)));
    let edited =
        earlier.as_ref().and_then(|(old, edit)| Reader::after_edit(text, old.tokens?, edit));
    let reader = edited.unwrap_or_else(|| Reader::new(text, macros));
    let includes = reader.directives().iter().filter_map(|directive| match directive {
        Directive::Include(include) => Some((include.range.start(), include.clone())),
        Directive::Define { .. } | Directive::Test { .. } => None,
    });
    let mut lowering = Lowering { includes: includes.collect(), ..Lowering::default() };
    let known = earlier.iter().flat_map(|(earlier, edit)| {
        earlier.summary.reusable.iter().filter_map(|&range| edit.forward(range))
    });
    let mut items = Vec::new();
    let summary = reader.read(&known.collect::<Vec<_>>(), &mut |piece| {
        items.push(lowering.piece(piece, earlier.as_ref()));
    });
    lowering.map.finish();
    let inner_includes = lowering.includes.into_values().collect();
    let tokens = old.map(|_| reader.into_tokens());
    Lowered { file: File { items }, map: lowering.map, summary, inner_includes, tokens }
}

#[derive(Default)]
struct Lowering {
    /// Those that no statement has claimed, by the offset of the path.
    includes: BTreeMap<TextSize, Include>,
    /// How many items so far had each hash of their contents.
    equal_items: FxHashMap<u64, u32>,
    map: SourceMap,
    /// The nodes of the item being lowered, with their `ranges`.
    nodes: Vec<Expr>,
    ranges: Vec<TextRange>,
}

impl Lowering {
    fn piece(&mut self, piece: ast::Piece<'_>, old: Option<&(OldParse<'_>, Edit)>) -> ItemTree {
        let statement = match piece {
            ast::Piece::Statement(statement) => statement,
            ast::Piece::Known(range) => {
                let (OldParse { map, .. }, edit) =
                    old.expect("only an earlier text has known pieces");
                self.map.reuse_extents(map, edit.back(range), range.start());
                return self.reuse(map, &mut map.position_of(edit.back(range)), range.start());
            }
        };
        let enclosed = match statement {
            ast::Statement::Let(it) => it.block(),
            ast::Statement::Defset(it) => it.block(),
            _ => None,
        };
        let lowered = self.statement(statement, Enclosed::Omitted);
        let hash = FxBuildHasher.hash_one((&lowered, &self.nodes));
        let id = self.item_id(hash);
        let item = Arc::new(Item { id, statement: lowered, nodes: self.nodes.drain(..).collect() });
        self.map.push(item.clone(), (id, hash), statement.range(), self.ranges.drain(..));
        let children = enclosed.into_iter().flat_map(ast::Block::pieces);
        ItemTree { item, children: children.map(|child| self.piece(child, old)).collect() }
    }

    /// Reuses the item at `next` with those inside it, and moves `next` past them.
    fn reuse(&mut self, earlier: &SourceMap, next: &mut usize, start: TextSize) -> ItemTree {
        let old = &earlier.entries()[*next];
        let moved = |range: TextRange| range - old.statement.start() + start;
        let id = self.item_id(old.hash);
        let item = match id == old.id {
            true => old.item.clone(),
            false => Arc::new(Item { id, ..Item::clone(&old.item) }),
        };
        let ranges = earlier.ranges_of(old).iter().copied().map(moved);
        self.map.push(item.clone(), (id, old.hash), moved(old.statement), ranges);
        *next += 1;
        let mut children = Vec::new();
        while let Some(inner) = earlier.entries().get(*next)
            && inner.statement.start() < old.statement.end()
        {
            children.push(self.reuse(earlier, next, moved(inner.statement).start()));
        }
        ItemTree { item, children }
    }

    fn item_id(&mut self, hash: u64) -> ItemId {
        let count = self.equal_items.entry(hash).or_default();
        *count += 1;
        ItemId(FxBuildHasher.hash_one((hash, *count)))
    }

    fn push(&mut self, expr: Expr, range: TextRange) -> NodeId {
        self.nodes.push(expr);
        self.ranges.push(range);
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn mark(&mut self, range: TextRange) -> NodeId {
        self.push(Expr::Mark, range)
    }

    fn name(&mut self, token: Option<ast::Token<'_>>, owner: ast::Node<'_>) -> Name {
        match token {
            Some(token) => Name { text: token.text().into(), node: self.mark(token.range()) },
            None => Name { text: SmolStr::default(), node: self.mark(gap_in(owner)) },
        }
    }
}

/// Whether what a `let` or `defset` encloses is part of the item, or becomes items of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Enclosed {
    Included,
    Omitted,
}

/// Allocates once, where collecting would allocate, grow and shrink.
fn boxed<T>(items: impl Iterator<Item = T>) -> Box<[T]> {
    let mut gathered = SmallVec::<[T; 8]>::new();
    items.for_each(|item| gathered.push(item));
    let mut exact = Vec::with_capacity(gathered.len());
    exact.extend(gathered.drain(..));
    exact.into()
}

/// Stands in for the range of a part that the user has left out.
fn gap_in(owner: ast::Node<'_>) -> TextRange {
    TextRange::empty(owner.range().start())
}

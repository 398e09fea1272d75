//! Turns a syntax tree into units and their source map.

mod statements;
#[cfg(test)]
mod tests;
mod values;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};
use smol_str::SmolStr;
use syntax::ast::{self, AstNode};
use syntax::{Directive, Parse, SyntaxKind, TextRange, TextSize};

use super::{Expr, File, Item, Name, NodeId, SourceMap, Unit, UnitId};

pub(crate) fn lower(parse: &Parse) -> (File, SourceMap) {
    let includes = parse.directives().iter().filter_map(|directive| match directive {
        Directive::Include(include) => Some((include.range.start(), include.occurrence)),
        Directive::Define { .. } | Directive::Test { .. } => None,
    });
    let mut lowering = Lowering { include_occurrences: includes.collect(), ..Lowering::default() };
    let items = parse.file().statements().map(|statement| lowering.item(statement)).collect();
    (File { items }, lowering.map)
}

#[derive(Default)]
struct Lowering {
    /// By where the path starts.
    include_occurrences: FxHashMap<TextSize, u32>,
    /// How many units so far had each hash of their tokens.
    equal_units: FxHashMap<u64, u32>,
    map: SourceMap,
    /// Of the unit being lowered, as are `ranges`.
    nodes: Vec<Expr>,
    ranges: Vec<TextRange>,
}

impl Lowering {
    fn item(&mut self, statement: ast::Statement<'_>) -> Item {
        let enclosed = match statement {
            ast::Statement::Let(it) => it.block(),
            ast::Statement::Defset(it) => it.block(),
            _ => None,
        };
        let id = self.unit_id(statement, enclosed.is_some());
        let lowered = self.statement(statement, Enclosed::Omitted);
        let unit = Unit { id, statement: lowered, nodes: self.nodes.drain(..).collect() };
        self.map.push(id, statement.range(), self.ranges.drain(..).collect());
        let children = enclosed.into_iter().flat_map(ast::Block::statements);
        Item { unit: Arc::new(unit), children: children.map(|child| self.item(child)).collect() }
    }

    fn unit_id(&mut self, statement: ast::Statement<'_>, header_only: bool) -> UnitId {
        let mut hasher = FxHasher::default();
        let except = header_only.then_some(SyntaxKind::Block);
        statement.node().visit_tokens(except, &mut |token| token.text().hash(&mut hasher));
        let count = self.equal_units.entry(hasher.finish()).or_default();
        count.hash(&mut hasher);
        *count += 1;
        UnitId(hasher.finish())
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

/// Whether what a `let` or `defset` encloses is part of the unit, or becomes units of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Enclosed {
    Included,
    Omitted,
}

/// Stands in for the range of a part that the author has left out.
fn gap_in(owner: ast::Node<'_>) -> TextRange {
    TextRange::empty(owner.range().start())
}

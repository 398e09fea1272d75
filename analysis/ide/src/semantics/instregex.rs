//! The instructions that the `instregex` under the cursor matches.

use backends::llvm::scheduling::instregex_matches;
use backends::td::InstRW::Instrs;
use records::RecordId;
use records::hir::{Expr, NodeId};
use records::store::Site;
use syntax::TextRange;

use super::{Cursor, RootView, dependents};

pub(crate) struct Matches {
    /// The pattern, or the word `instregex` for all of its patterns.
    pub(crate) range: TextRange,
    pub(crate) is_operator: bool,
    /// In the order of their names.
    pub(crate) instructions: Vec<RecordId>,
}

pub(crate) fn at(cursor: &Cursor<'_>) -> Option<Matches> {
    let (site, arguments) = cursor.read(|view| {
        let site = cursor.site(view)?;
        Some((site, arguments_of_dag(view, site)?))
    })?;
    let config = cursor.config();
    cursor.read(|view| {
        let range = view.range(site);
        let holds_cursor = |&it: &NodeId| view.range(site.sibling(it)).contains_range(range);
        let position = arguments.iter().position(holds_cursor)?;
        let wanted = if position == 0 { 1..arguments.len() } else { position..position + 1 };
        let patterns = wanted.map(|at| patterns(view, site, &arguments, at));
        let patterns = patterns.collect::<Option<Vec<_>>>()?.concat();
        let owned = view.context(cursor.db, config);
        let instructions = instregex_matches(&owned.context(), &patterns)?;
        Some(Matches { range, is_operator: position == 0, instructions })
    })
}

/// The operator and the arguments of the `instregex` in which a string or the operator stands.
fn arguments_of_dag(view: &RootView<'_>, site: Site) -> Option<Vec<NodeId>> {
    let item = &view.store.items[site.item].hir;
    let is_operator = |node: NodeId| matches!(&item[node], Expr::Name(it) if it == "instregex");
    if !matches!(item[site.node], Expr::String(_)) && !is_operator(site.node) {
        return None;
    }
    (0..item.nodes.len() as u32).map(NodeId).find_map(|node| {
        let Expr::Dag(arguments) = &item[node] else { return None };
        let is_meant = is_operator(arguments.first()?.value?)
            && view.range(site.sibling(node)).contains_range(view.range(site));
        is_meant.then(|| arguments.iter().filter_map(|it| it.value).collect())
    })
}

/// What an argument evaluates to. A computed one is read off the `InstRW`s that it goes into.
fn patterns<'w>(
    view: &RootView<'w>,
    site: Site,
    arguments: &[NodeId],
    at: usize,
) -> Option<Vec<&'w str>> {
    let store = view.store;
    if let Expr::String(text) = &store.items[site.item].hir[arguments[at]] {
        return Some(vec![text.as_str()]);
    }
    let records = dependents::records_under(view, &[site]).concat();
    let dags = records.into_iter().filter_map(|it| view.records().record(it).get(Instrs));
    let dags = dags.filter(|dag| {
        let operator = dag.operator().as_record();
        dag.len() + 1 == arguments.len()
            && operator.is_some_and(|it| it.given_name() == "instregex")
    });
    let patterns = Vec::from_iter(dags.filter_map(|dag| dag.argument(at - 1)?.value.as_str()));
    (!patterns.is_empty()).then_some(patterns)
}

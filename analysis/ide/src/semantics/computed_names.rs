//! Records that are looked up by a name that is a string: by `!cast` and `!exists`.
//!
//! The evaluator keeps no trace of a lookup, so each use of a template is evaluated again.

use records::eval::Scratch;
use records::hir::{Expr, Item, NodeId, Operator};
use records::store::{CallId, Callee, Kind, RecordId, Referent, Site, Store, Ty, ValueId};
use rustc_hash::FxHashSet;

use super::dependents::{calls_around, records_under};
use super::{Cursor, RootView};

/// The records that the text at the cursor helps to name, in any use of its template.
pub(crate) fn records_at(cursor: &Cursor<'_>) -> Vec<RecordId> {
    let Some((name, is_looked_up)) = cursor.read(|view| name_around(view, cursor.site(view)?))
    else {
        return Vec::new();
    };
    let mut records = Vec::new();
    evaluate(cursor, &[name], |_, _, _, record| records.push(record));
    records.sort_unstable();
    records.dedup();
    // A string such as a mnemonic may equal a record's name by chance.
    if !is_looked_up && !lookups(cursor, &records, None).contains(&name) {
        records.clear();
    }
    records
}

/// The operands that look these records up, and the arguments that give them their whole text.
/// `within` limits the operands to one inclusion.
pub(super) fn lookups(
    cursor: &Cursor<'_>,
    records: &[RecordId],
    within: Option<usize>,
) -> FxHashSet<Site> {
    let mut found = FxHashSet::default();
    if records.is_empty() {
        return found;
    }
    let candidates = cursor.read(|view| candidates(view, records, within));
    let wanted: FxHashSet<RecordId> = records.iter().copied().collect();
    evaluate(cursor, &candidates, |store, name, calls, record| {
        if wanted.contains(&record) {
            found.extend([name, origin(store, name, calls)]);
        }
    });
    found
}

/// The operand of the lookup around a site, or else the whole string that it is a part of.
fn name_around(view: &RootView<'_>, mut site: Site) -> Option<(Site, bool)> {
    let item = &view.store.items[site.item].hir;
    let lookup =
        operations_around(item, site.node).find_map(|it| lookup(view.store, site.sibling(it)));
    if let Some((name, _)) = lookup {
        return Some((name, true));
    }
    for (expr, node) in item.nodes.iter().zip(0..).skip(site.node.0 as usize) {
        if let Expr::Paste { operands, .. }
        | Expr::Operation { operator: Operator::StrConcat, operands, .. } = expr
            && operands.contains(&site.node)
        {
            site.node = NodeId(node);
        }
    }
    (view.store.values.ty(view.store.items.meaning(site)) == Ty::STRING).then_some((site, false))
}

/// The innermost first. The nodes of an operation run from its operator token to itself.
fn operations_around(item: &Item, node: NodeId) -> impl Iterator<Item = NodeId> {
    let later = (node.0..item.nodes.len() as u32).map(NodeId);
    later
        .filter(move |&outer| matches!(item[outer], Expr::Operation { token, .. } if token <= node))
}

/// The name that an operation looks up, and the type that it requires.
fn lookup(store: &Store, site: Site) -> Option<(Site, Ty)> {
    let Expr::Operation { operator, operands, .. } = &store.items[site.item].hir[site.node] else {
        return None;
    };
    let ty_of = |site: Site| store.values.ty(store.items.meaning(site));
    let required = match operator {
        Operator::Cast => ty_of(site),
        Operator::Exists => Ty::ANY_RECORD,
        _ => return None,
    };
    let name = site.sibling(*operands.first()?);
    (ty_of(name) == Ty::STRING && store.types.classes(required).is_some())
        .then_some((name, required))
}

/// The operands of the lookups that may find one of these records.
fn candidates(view: &RootView<'_>, records: &[RecordId], within: Option<usize>) -> Vec<Site> {
    let store = view.store;
    let mut records: Vec<_> =
        records.iter().filter_map(|&id| Some((store.record_name(id), store.body(id)?))).collect();
    // Most lookups paste a known ending on, and the names that have it then stand together.
    let backwards = |a: &str, b: &str| a.bytes().rev().cmp(b.bytes().rev());
    records.sort_unstable_by(|(a, _), (b, _)| backwards(a, b));
    let mut found = Vec::new();
    for item in view.items(within) {
        for (expr, node) in store.items[item].hir.nodes.iter().zip(0..) {
            if let Expr::Operation { operator: Operator::Cast | Operator::Exists, .. } = expr
                && let Some((name, ty)) = lookup(store, Site { item, node: NodeId(node) })
            {
                let pattern = NamePattern::new(store, store.items.meaning(name));
                let classes = store.types.classes(ty).unwrap_or_default();
                let ending = pattern.ending();
                let first = records.partition_point(|(name, _)| backwards(name, ending).is_lt());
                let mut near = records[first..].iter().take_while(|(it, _)| it.ends_with(ending));
                let may_find = near.any(|(name, body)| {
                    classes.iter().all(|&it| store.derives(body.parents, it)) && pattern.fits(name)
                });
                found.extend(may_find.then_some(name));
            }
        }
    }
    found
}

/// Calls `visit` with each record that a name evaluates to, and the calls that bind its variables.
fn evaluate(
    cursor: &Cursor<'_>,
    names: &[Site],
    mut visit: impl FnMut(&Store, Site, &[CallId], RecordId),
) {
    if names.is_empty() {
        return;
    }
    let dependents = cursor.read(|view| {
        let is_open = |name: &Site| view.store.items.meaning(*name).is_open();
        let (open, closed): (Vec<Site>, Vec<Site>) = names.iter().copied().partition(is_open);
        let dependents = records_under(view, &open);
        let closed = closed.into_iter().map(|name| (name, Vec::new()));
        open.into_iter().zip(dependents).chain(closed).collect::<Vec<_>>()
    });
    cursor.trace(|scratch| {
        let store = scratch.finished();
        for (name, dependents) in dependents {
            let mut seen = FxHashSet::default();
            let with_calls =
                |id| Some((calls_around(store, name.item, store.body(id)?.derivation), Some(id)));
            let mut uses: Vec<_> = dependents.into_iter().filter_map(with_calls).collect();
            uses.retain(|(calls, _)| seen.insert(calls.clone()));
            if uses.is_empty() {
                uses.push((Vec::new(), None));
            }
            for (calls, dependent) in uses {
                for record in records_named(scratch, name, &calls, dependent) {
                    visit(store, name, &calls, record);
                }
            }
        }
    });
}

fn records_named(
    scratch: &mut Scratch<'_>,
    name: Site,
    calls: &[CallId],
    dependent: Option<RecordId>,
) -> Vec<RecordId> {
    let finished = scratch.finished();
    let value_at = |scratch: &mut Scratch<'_>, site| {
        scratch.value_in(finished.items.meaning(site), calls.iter().copied(), dependent, &[])
    };
    let value = value_at(scratch, name);
    if let Some(text) = value.symbol() {
        return Vec::from_iter(finished.find_record(&scratch.store().symbols[text]));
    }
    // It has the variable of an operator in it, so look at what that operator gives.
    let item = &finished.items[name.item].hir;
    let binds = |&node: &NodeId| {
        matches!(item[node], Expr::Operation { operator: Operator::Foreach | Operator::Foldl, .. })
    };
    let Some(binder) = operations_around(item, name.node).filter(binds).last() else {
        return Vec::new();
    };
    let mut pending = vec![value_at(scratch, name.sibling(binder))];
    let store = scratch.store();
    let pattern = NamePattern::new(store, value);
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(part) = pending.pop() {
        match scratch.original(part) {
            Some(record) if pattern.fits(&finished.record_name(record)) => found.push(record),
            _ => pending.extend(store.values.parts(part).iter().filter(|&&it| seen.insert(it))),
        }
    }
    found
}

/// Follows a variable to where its value was written.
fn origin(store: &Store, mut site: Site, calls: &[CallId]) -> Site {
    let mut calls = calls.iter().map(|&call| &store.history.calls[call]);
    loop {
        if let Some(Referent::Declaration { name, value: Some(value) }) = store.items.referent(site)
        {
            site = name.sibling(value);
            continue;
        }
        let Kind::Variable(name) = store.values.kind(store.items.meaning(site)) else {
            return site;
        };
        let bound = calls.find_map(|call| {
            Some((call.callee, call.bindings.iter().find(|it| it.name == name)?.written))
        });
        site = match bound {
            None => return site,
            Some((Callee::Iteration(index), list)) => {
                match &store.items[list.item].hir[list.node] {
                    Expr::List { elements, .. }
                        if let Some(&element) = elements.get(index as usize) =>
                    {
                        list.sibling(element)
                    }
                    _ => return site,
                }
            }
            Some((_, argument)) => argument,
        };
    }
}

/// The literal parts of a string, with anything between them.
struct NamePattern {
    /// Never empty.
    literals: Vec<String>,
}

impl NamePattern {
    /// Parts are shared, so a string can have exponentially many.
    const MAX_PARTS: usize = 64;

    fn new(store: &Store, value: ValueId) -> NamePattern {
        let (mut literals, mut literal) = (Vec::new(), String::new());
        let (mut pending, mut parts) = (vec![value], 0);
        while let Some(part) = pending.pop() {
            parts += 1;
            match store.values.kind(part) {
                Kind::Text(text) => literal.push_str(&store.symbols[text]),
                Kind::Operation(Operator::StrConcat, _) if parts < Self::MAX_PARTS => {
                    pending.extend(store.values.parts(part).iter().rev());
                }
                _ => literals.push(std::mem::take(&mut literal)),
            }
        }
        literals.push(literal);
        NamePattern { literals }
    }

    fn ending(&self) -> &str {
        &self.literals[self.literals.len() - 1]
    }

    fn fits(&self, name: &str) -> bool {
        let [first, between @ .., last] = &self.literals[..] else {
            return self.literals[0] == name;
        };
        let inside = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        let pass = |rest, literal: &String| Some(str::split_once(rest, literal)?.1);
        inside.and_then(|inside| between.iter().try_fold(inside, pass)).is_some()
    }
}

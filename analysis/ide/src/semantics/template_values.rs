//! The values that a name in a class, a multiclass or a loop takes in the records that it goes into.

use records::eval::Scratch;
use records::hir::{Expr, NodeId, Operator, StatementKind};
use records::store::{Kind, RecordId, Site, Store, Symbol, ValueId};

use super::dependents::calls_around;
use super::tally::spread;
use super::{Definition, RootView, statements};

const MAX_RECORDS: usize = 5_000;
/// In the evaluator's steps.
const MAX_WORK: u64 = 2_000_000;

/// Something whose value depends on the use of its template.
pub(crate) struct Subject {
    /// A name, or a whole read of a field.
    pub(crate) site: Site,
    source: Source,
    /// The variable and the list of each operator that it depends on, the outermost first.
    binders: Vec<(Symbol, Site)>,
}

enum Source {
    Expression(Site),
    /// For a declaration, which has no value of its own.
    Variable(Symbol),
}

pub(crate) struct Values {
    /// Holds the values.
    pub(crate) store: Store,
    /// Each with the index of its record.
    pub(crate) found: Vec<(usize, ValueId)>,
    pub(crate) examined: usize,
}

impl Subject {
    /// `definition` is what the name at `site` refers to.
    pub(crate) fn at(
        view: &RootView<'_>,
        mut site: Site,
        definition: Option<&Definition>,
    ) -> Option<Subject> {
        let items = &view.store.items;
        let hir = &items[site.item].hir;
        let is_read =
            |it: &Expr| matches!(it, Expr::Field { field, .. } if field.node == site.node);
        let source = match (definition, hir.nodes.iter().position(is_read)) {
            (_, Some(read)) => {
                site.node = NodeId(read as u32);
                Source::Expression(site)
            }
            (Some(&Definition::Variable { name, value }), _) if name == site => match value {
                Some(value) => Source::Expression(site.sibling(value)),
                None => Source::Variable(variable_declared_at(view, site)?),
            },
            _ if matches!(hir[site.node], Expr::Name(_)) => Source::Expression(site),
            _ => return None,
        };
        let mentioned = match source {
            Source::Expression(it) if !items.meaning(it).is_open() => return None,
            Source::Expression(it) => view.store.values.variables(items.meaning(it)),
            Source::Variable(name) => vec![name],
        };
        Some(Subject { site, source, binders: binders(view, site, mentioned)? })
    }

    /// `label` names the records without a name among the values.
    pub(crate) fn values(
        &self,
        finished: &Store,
        records: &[RecordId],
        label: impl Fn(RecordId) -> String,
        check_cancelled: &(dyn Fn() + Sync),
    ) -> Values {
        let (mut store, mut found, mut examined) = (Store::new(), Vec::new(), 0);
        let mut scratch = Scratch::new(&mut store, finished, check_cancelled);
        // A loop further in may declare the same name again.
        let statements = statements(&finished.items[self.site.item].hir);
        let next = statements.iter().map(|it| it.keyword).find(|&it| it > self.site.node);
        let next = next.filter(|_| matches!(self.source, Source::Variable(_)));
        let is_further_in =
            |call: Site| call.item == self.site.item && next.is_some_and(|it| call.node >= it);
        for index in spread(records.len()).take(MAX_RECORDS) {
            check_cancelled();
            let Some(body) = finished.body(records[index]) else { continue };
            let mut calls = calls_around(finished, self.site.item, body.derivation);
            calls.retain(|&call| !is_further_in(finished.history.calls[call].site));
            scratch.enter(records[index], calls);
            let mut values = Vec::new();
            if self.evaluate(&mut scratch, &mut Vec::new(), &mut values).is_none() {
                break;
            }
            found.extend(values.into_iter().map(|value| (index, value)));
            examined += 1;
        }
        scratch.label_records(label);
        drop(scratch);
        Values { store, found, examined }
    }

    /// For each element of each binder that has no entry in `locals` yet. `None` past the limit.
    fn evaluate(
        &self,
        scratch: &mut Scratch<'_>,
        locals: &mut Vec<(Symbol, ValueId)>,
        values: &mut Vec<ValueId>,
    ) -> Option<()> {
        if scratch.work() > MAX_WORK {
            return None;
        }
        if let Some(&(name, list)) = self.binders.get(locals.len()) {
            let list = scratch.value(list, locals);
            let elements = scratch.store().values.parts_of(Kind::List, list).unwrap_or_default();
            for element in Vec::from(elements) {
                locals.push((name, element));
                self.evaluate(scratch, locals, values)?;
                locals.pop();
            }
            return Some(());
        }
        let value = match (&self.source, locals.last()) {
            (&Source::Expression(site), _) => scratch.value(site, locals),
            (Source::Variable(_), Some(&(_, element))) => element,
            (&Source::Variable(name), None) => scratch.variable(name),
        };
        // An encoding keeps the names of its operands.
        let is_known = !value.is_open() || scratch.store().values.kind(value) == Kind::Bits;
        values.extend((is_known && !value.is_poison()).then_some(value));
        Some(())
    }
}

/// A template argument by its qualified name, or the variable of a loop or an operator.
fn variable_declared_at(view: &RootView<'_>, name: Site) -> Option<Symbol> {
    let store = view.store;
    let signature = match view.statement(name.item) {
        StatementKind::Class { name, .. } => {
            Some(&store.class(store.find_class(&name.text)?)?.signature)
        }
        StatementKind::Multiclass { name, .. } => {
            Some(&store.multiclass(store.symbols.find(&name.text)?)?.signature)
        }
        StatementKind::Defset { .. } | StatementKind::Deftype { .. } => return None,
        _ => None,
    };
    let mut parameters = signature.into_iter().flat_map(|it| &it.parameters);
    let parameter = parameters.find(|it| it.node == name.node);
    parameter.map(|it| it.qualified).or_else(|| store.symbols.find(view.text(name)))
}

/// `None` if it depends on an accumulator, which must not be taken for a namesake further out.
fn binders(
    view: &RootView<'_>,
    site: Site,
    mut mentioned: Vec<Symbol>,
) -> Option<Vec<(Symbol, Site)>> {
    use Operator::{Filter, Foldl, Foreach, Sort};
    let (store, mut found) = (view.store, Vec::new());
    // An operator's node comes after those of its operands.
    for expr in &store.items[site.item].hir.nodes {
        let Expr::Operation { operator, operands, .. } = expr else { continue };
        let ((Foreach | Filter | Sort, &[variable, list, body])
        | (Foldl, &[_, list, _, variable, body])) = (operator, &operands[..])
        else {
            continue;
        };
        let [variable, list, body] = [variable, list, body].map(|node| site.sibling(node));
        let is_in_body = view.range(body).contains_range(view.range(site));
        let needed = |variable: Site| {
            let name = store.symbols.find(view.text(variable))?;
            ((is_in_body || variable == site) && mentioned.contains(&name)).then_some(name)
        };
        if matches!(operator, Foldl) && needed(site.sibling(operands[2])).is_some() {
            return None;
        }
        if let Some(name) = needed(variable) {
            mentioned.extend(store.values.variables(store.items.meaning(list)));
            found.push((name, list));
        }
    }
    found.reverse();
    Some(found)
}

//! What the user may have meant by a name that is not defined.

use crate::diagnostics::Fix;
use crate::diagnostics::wording::nearest;
use crate::eval::{EvalError, Namespace};
use crate::hir::{Expr, NodeId, StatementKind};
use crate::replay::Evaluation;
use crate::store::{Global, Site, Store, Symbol};

pub(super) struct Hint {
    /// For the end of the message.
    pub(super) remark: String,
    /// The definition that it is about.
    pub(super) site: Option<Site>,
    pub(super) fixes: Vec<Fix>,
}

pub(super) fn hint(
    evaluation: &Evaluation,
    error: &EvalError,
    namespace: Namespace,
    name: Symbol,
) -> Option<Hint> {
    let store = &evaluation.store;
    let text = &store.symbols[name];
    let record = store.find_record(text).and_then(|record| store.body(record));
    let record = record.map(|body| store.outermost_site(body.derivation));
    let class = store.find_class(text).and_then(|class| Some(store.class(class)?.signature.site));
    let multiclass = store.multiclass(name).map(|multiclass| multiclass.signature.site);
    let later = "its definition comes only later";
    let is_def = (record, "it is a def");
    let known: &[_] = match namespace {
        Namespace::Values => {
            &[(record, later), (class, "it is a class, and a value of one is written `Class<…>`")]
        }
        Namespace::Classes => {
            &[(class, later), (multiclass, "it is a multiclass, which needs `defm`"), is_def]
        }
        Namespace::Multiclasses => &[
            (multiclass, later),
            (class, "it is a class, which a `def` takes, or a `defm` after all its multiclasses"),
            is_def,
        ],
        Namespace::Fields => &[],
    };
    if let Some(&(site, remark)) = known.iter().find(|(site, _)| site.is_some()) {
        return Some(Hint { remark: remark.to_owned(), site, fixes: Vec::new() });
    }
    let near = nearest(text, visible_names(evaluation, error, namespace));
    let remark = format!("did you mean `{}`?", near.first()?);
    Some(Hint { remark, site: None, fixes: Fix::renames(text, near) })
}

fn visible_names<'a>(
    evaluation: &'a Evaluation,
    error: &EvalError,
    namespace: Namespace,
) -> Vec<&'a str> {
    let store = &evaluation.store;
    let globals = store.defined_globals().filter_map(|global| match (global, namespace) {
        (Global::Variable(name), Namespace::Values)
        | (Global::TypeAlias(name), Namespace::Classes)
        | (Global::Multiclass(name), Namespace::Multiclasses) => Some(name),
        _ => None,
    });
    let records = evaluation.all_records().filter_map(|record| store.records[record.id()].name);
    let classes = store.defined_classes().map(|class| store.classes[class].name);
    let fields = error.candidates.iter().flat_map(|&layout| store.layouts.fields(layout));
    let symbols: Vec<Symbol> = match namespace {
        Namespace::Values => globals.chain(records).collect(),
        Namespace::Classes => globals.chain(classes).collect(),
        Namespace::Multiclasses => globals.collect(),
        Namespace::Fields => fields.map(|field| field.name).collect(),
    };
    let mut names: Vec<&str> = symbols.into_iter().map(|symbol| &store.symbols[symbol]).collect();
    if namespace == Namespace::Values {
        names.extend(local_names(store, error.site));
    }
    names
}

/// The arguments of a statement, and the variables that it uses.
fn local_names(store: &Store, site: Site) -> impl Iterator<Item = &str> {
    let item = &store.items[site.item].hir;
    let parameters = match &item.statement.kind {
        StatementKind::Class { parameters, .. } | StatementKind::Multiclass { parameters, .. } => {
            &parameters[..]
        }
        _ => &[],
    };
    let used = item.nodes.iter().zip(0..).filter_map(move |(expr, node)| match expr {
        Expr::Name(name) if store.items.meaning(site.sibling(NodeId(node))).is_open() => {
            Some(name.as_str())
        }
        _ => None,
    });
    parameters.iter().map(|parameter| parameter.name.text.as_str()).chain(used)
}

//! Strings in MLIR's traits that name the members of an operation.

use backends::ods;
use records::ClassName;
use records::hir::{ClassRef, Expr, Item, NodeId, StatementKind};
use records::store::{Site, Store};

use crate::semantics::statements;

/// Classes whose string arguments can name the members of an operation without a `$`.
const NAMING_CLASSES: [ClassName<'_>; 5] =
    [ods::PredTrait, ods::Pred, ods::StrFunc, ods::TraitList, ods::VariadicOfVariadic];

/// Whether a class takes the names of members, as in `AllTypesMatch<["lhs", "rhs"]>`.
pub(crate) fn takes_names(store: &Store, class: &str) -> bool {
    let Some(own) = store.find_class(class).and_then(|id| store.class(id)) else { return false };
    let derives_from = |base: &str| {
        store.find_class(base).is_some_and(|base| store.derives(own.draft.parents, base))
    };
    // The one argument of a `CPred` is C++.
    class != ods::CPred.0
        && store.find_class(ods::Dialect.0).is_some()
        && NAMING_CLASSES.iter().any(|base| base.0 == class || derives_from(base.0))
}

/// The strings of a statement that may name a member of an operation.
pub(super) fn bare_names(store: &Store, item: &Item) -> Vec<NodeId> {
    let parents = statements(item).into_iter().flat_map(|statement| match &statement.kind {
        StatementKind::Class { body, .. } | StatementKind::Def { body, .. } => &body.parents[..],
        _ => &[],
    });
    let instances = item.nodes.iter().filter_map(|expr| match expr {
        Expr::Instance(reference) => Some(&**reference),
        _ => None,
    });
    let naming =
        parents.chain(instances).filter(|it: &&ClassRef| takes_names(store, &it.name.text));
    let mut pending: Vec<_> = naming.flat_map(|it| &it.arguments).map(|it| it.value).collect();
    let mut names = Vec::new();
    while let Some(node) = pending.pop() {
        match &item[node] {
            Expr::List { elements, .. } => pending.extend(elements),
            Expr::String(text) if is_name(text) => names.push(node),
            _ => {}
        }
    }
    names
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether the `$names` in the definition of a value are those of the operation that has it.
pub(super) fn shares_names(store: &Store, site: Site) -> bool {
    let classes = store.types.classes(store.values.ty(store.items.meaning(site)));
    classes.unwrap_or_default().iter().any(|&class| takes_names(store, store.class_name(class)))
}

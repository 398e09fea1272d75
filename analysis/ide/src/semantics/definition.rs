//! What the name under the cursor refers to.

use records::Record;
use records::hir::{Expr, NodeId};
use records::store::{ClassId, RecipeId, RecordId, Referent, Site, Store, Symbol, Type};
use syntax::TextRange;

use super::origins::records_defined_at;
use super::{Cursor, Declaration, RootView, declarations, includes, origins, substitutions};

pub(crate) enum Definition {
    Record(RecordId),
    /// The name in a `def` or `defm`, which may make any number of records.
    DefSite(Site),
    Class(ClassId),
    Multiclass(Symbol),
    /// Also a template argument, a `defset` or a type alias.
    Variable {
        name: Site,
        value: Option<NodeId>,
    },
    Field {
        declaration: Site,
        owner: Option<RecordId>,
    },
    /// An index into the program's inclusions.
    File(usize),
}

pub(crate) fn definition_at(
    view: &RootView<'_>,
    cursor: &Cursor<'_>,
) -> Option<(Definition, TextRange)> {
    let mut includes = includes(cursor.loaded, cursor.inclusion);
    if let Some((range, file)) = includes.find(|(range, _)| range.contains_inclusive(cursor.offset))
    {
        return Some((Definition::File(file), range));
    }
    if let Some((record, range)) = substitutions::at(view, cursor) {
        return Some((Definition::Record(record), range));
    }
    let site = cursor.site(view)?;
    match view.store.items.referent(site) {
        Some(referent) => Some((referred(view, site, referent)?, view.range(site))),
        None => bound(view, site).or_else(|| declared(view, site)),
    }
}

impl Definition {
    /// The name in its declaration. A record can have several, and a file has none.
    pub(crate) fn site(&self, store: &Store) -> Option<Site> {
        match *self {
            Definition::Class(class) => Some(store.class(class)?.signature.site),
            Definition::Multiclass(name) => Some(store.multiclass(name)?.signature.site),
            Definition::DefSite(name) | Definition::Variable { name, .. } => Some(name),
            Definition::Field { declaration, .. } => Some(declaration),
            Definition::Record(_) | Definition::File(_) => None,
        }
    }
}

fn referred(view: &RootView<'_>, site: Site, referent: Referent) -> Option<Definition> {
    let store = view.store;
    let field = |recipes: Vec<RecipeId>, owner: Option<RecordId>| {
        let name = store.symbols.find(view.text(site))?;
        let declaration = origins::field_declaration(store, recipes, name)?;
        Some(Definition::Field { declaration, owner })
    };
    match referent {
        Referent::Record(record) => Some(Definition::Record(record)),
        Referent::Class(class) => Some(Definition::Class(class)),
        Referent::Multiclass(name) => Some(Definition::Multiclass(name)),
        Referent::Declaration { name, value } => Some(Definition::Variable { name, value }),
        Referent::OwnField(recipe) => {
            let defined = records_defined_at(view, store.history.recipes[recipe].site);
            match defined[..] {
                [only] => field(origins::all_recipes(store, only.id()), Some(only.id())),
                // A `defm` inherits nothing itself: its records do.
                [first, ..] => field(origins::all_recipes(store, first.id()), None),
                [] => field(vec![recipe], None),
            }
        }
        Referent::FieldOfRecord(record) => field(origins::all_recipes(store, record), Some(record)),
        Referent::FieldOfType(ty) => {
            let Type::Record(classes) = &store.types[ty] else { return None };
            field(classes.iter().filter_map(|&id| Some(store.class(id)?.recipe)).collect(), None)
        }
    }
}

/// The variable of an operator such as `!foreach` looks like any operand, until it is used.
fn bound(view: &RootView<'_>, site: Site) -> Option<(Definition, TextRange)> {
    let item = &view.store.items[site.item];
    let mut referents = item.referents.iter().map(|&(_, referent)| referent);
    let is_bound = matches!(item.hir[site.node], Expr::Name(_))
        && referents.any(|it| it == Referent::Declaration { name: site, value: None });
    is_bound.then(|| (Definition::Variable { name: site, value: None }, view.range(site)))
}

fn declared(view: &RootView<'_>, site: Site) -> Option<(Definition, TextRange)> {
    let store = view.store;
    let is_here = |name: Site| view.range(name).contains_range(view.range(site));
    let declaration =
        declarations(&store.items[site.item].hir).into_iter().find(|declaration| {
            matches!(*declaration, Declaration::Records { keyword, .. } if keyword == site.node)
                || is_here(site.sibling(declaration.node()))
        })?;
    let name = site.sibling(declaration.node());
    let definition = match declaration {
        Declaration::Assignment(field) => let_field(view, name, &field.text)?,
        Declaration::Records { .. } => Definition::DefSite(name),
        Declaration::Variable(_, value) => Definition::Variable { name, value },
        Declaration::Field(_) => Definition::Field { declaration: name, owner: None },
    };
    Some((definition, view.range(if is_here(name) { name } else { site })))
}

/// The field that a `let` statement sets is known only from the records under it.
fn let_field(view: &RootView<'_>, site: Site, field: &str) -> Option<Definition> {
    let store = view.store;
    let field = store.symbols.find(field)?;
    let is_set_here =
        |recipe: RecipeId| origins::assignments(store, recipe).any(|it| it.name == site);
    let is_covered = |&id: &RecordId| {
        view.derivation(id).is_some_and(|it| origins::recipes(store, it).any(is_set_here))
    };
    let classes = store.defined_classes().filter_map(|class| Some(store.class(class)?.recipe));
    let recipes = match view.evaluation.all_records().map(Record::id).find(is_covered) {
        Some(record) => origins::all_recipes(store, record),
        None => classes.filter(|&recipe| is_set_here(recipe)).collect(),
    };
    let declaration = origins::field_declaration(store, recipes, field)?;
    Some(Definition::Field { declaration, owner: None })
}

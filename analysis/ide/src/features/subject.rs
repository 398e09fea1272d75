//! What the name under the cursor stands for.

use records::Record;
use records::hir::{Expr, NodeId};
use records::store::{ClassId, RecipeId, RecordId, Referent, Site, Symbol, Type};
use syntax::TextRange;

use super::declarations::{Declaration, declarations};
use super::{Cursor, View, origins};

pub(super) enum Subject {
    Record(RecordId),
    /// The name in a `def` or `defm`, which may make any number of records.
    Maker(Site),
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

pub(super) fn subject_at(view: &View<'_>, cursor: &Cursor<'_>) -> Option<(Subject, TextRange)> {
    if let Some(file) = included_file(cursor) {
        return Some(file);
    }
    let (item, node) = cursor.parsed_file().source_map.node_at(cursor.offset)?;
    let site = Site { item: view.evaluation.item(cursor.inclusion, item)?, node };
    match view.store.items.referent(site) {
        Some(referent) => Some((referred(view, site, referent)?, view.range(site))),
        None => bound(view, site).or_else(|| declared(view, site)),
    }
}

fn included_file(cursor: &Cursor<'_>) -> Option<(Subject, TextRange)> {
    let include =
        cursor.parsed_file().includes().find(|it| it.range.contains_inclusive(cursor.offset))?;
    let followed = &cursor.loaded.program.inclusions[cursor.inclusion].includes;
    let &file = followed.get(&(include.path.as_str().into(), include.occurrence))?;
    Some((Subject::File(file), include.range))
}

fn referred(view: &View<'_>, site: Site, referent: Referent) -> Option<Subject> {
    let store = view.store;
    let field = |recipes: Vec<RecipeId>, owner: Option<RecordId>| {
        let name = store.symbols.find(view.text(site))?;
        Some(Subject::Field {
            declaration: origins::field_declaration(store, recipes, name)?,
            owner,
        })
    };
    match referent {
        Referent::Record(record) => Some(Subject::Record(record)),
        Referent::Class(class) => Some(Subject::Class(class)),
        Referent::Multiclass(name) => Some(Subject::Multiclass(name)),
        Referent::Declaration { name, value } => Some(Subject::Variable { name, value }),
        Referent::OwnField(recipe) => {
            let made = records_made_at(view, store.history.recipes[recipe].site);
            match made[..] {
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
fn bound(view: &View<'_>, site: Site) -> Option<(Subject, TextRange)> {
    let item = &view.store.items[site.item];
    let mut referents = item.referents.iter().map(|&(_, referent)| referent);
    let is_bound = matches!(item.hir[site.node], Expr::Name(_))
        && referents.any(|it| it == Referent::Declaration { name: site, value: None });
    is_bound.then(|| (Subject::Variable { name: site, value: None }, view.range(site)))
}

fn declared(view: &View<'_>, site: Site) -> Option<(Subject, TextRange)> {
    let store = view.store;
    let is_here = |name: Site| view.range(name).contains_range(view.range(site));
    let declaration =
        declarations(&store.items[site.item].hir.statement).into_iter().find(|declaration| {
            matches!(*declaration, Declaration::Records { keyword, .. } if keyword == site.node)
                || is_here(site.sibling(declaration.node()))
        })?;
    let name = site.sibling(declaration.node());
    let subject = match declaration {
        Declaration::Setting(field) => let_field(view, name, &field.text)?,
        Declaration::Records { .. } => Subject::Maker(name),
        Declaration::Variable(_, value) => Subject::Variable { name, value },
        Declaration::Field(_) => Subject::Field { declaration: name, owner: None },
    };
    Some((subject, view.range(if is_here(name) { name } else { site })))
}

/// The field that a `let` statement sets is known only from the records under it.
fn let_field(view: &View<'_>, site: Site, field: &str) -> Option<Subject> {
    let store = view.store;
    let field = store.symbols.find(field)?;
    let is_set_here =
        |recipe: RecipeId| origins::assignments(store, recipe).any(|it| it.name == site);
    let lineage = |record: Record<'_>| store.body(record.id()).map(|body| body.lineage);
    let classes = store.defined_classes().filter_map(|class| Some(store.class(class)?.recipe));
    let recipes = match view.evaluation.all_records().find(|&record| {
        lineage(record).is_some_and(|lineage| origins::recipes(store, lineage).any(is_set_here))
    }) {
        Some(record) => origins::all_recipes(store, record.id()),
        None => classes.filter(|&recipe| is_set_here(recipe)).collect(),
    };
    Some(Subject::Field {
        declaration: origins::field_declaration(store, recipes, field)?,
        owner: None,
    })
}

/// The records that came through the `def` or `defm` of this name, in the order of definition.
pub(super) fn records_made_at<'a>(view: &View<'a>, name: Site) -> Vec<Record<'a>> {
    let made = origins::made_at(view, &[name]).into_iter();
    let mut records: Vec<_> = made.map(|(_, record)| record).collect();
    records.dedup();
    records
}

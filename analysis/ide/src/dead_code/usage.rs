//! What one root uses of the declarations in its own files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use backends::BuildFacts;
use backends::lookups::{self, PassiveKind};
use project::{Db, RootId};
use records::hir::{Expr, StatementKind};
use records::store::{self, Global, ItemKey, RecordId, Referent, Site};
use records::{Family, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use super::declaration::{Declaration, Key, Kind};
use super::graph::Graph;
use crate::queries;
use crate::semantics::RootView;
use crate::unused::unread::{inactive_text, mentions, words};

#[derive(Default)]
pub(super) struct Usage {
    /// If so, uses may have been lost, and no declarations are listed.
    pub(super) has_errors: bool,
    /// Whether a generator that we do not know reads it.
    pub(super) is_opaque: bool,
    /// All that it reads.
    pub(super) files: Vec<PathBuf>,
    pub(super) used: Vec<Key>,
    pub(super) unused: Vec<Declaration>,
}

impl Usage {
    pub(super) fn of(db: &dyn Db, root: RootId<'_>) -> Usage {
        let loaded = project::load(db, root);
        let build = project::build_facts(db, root.root(db));
        // Later inclusions of a file are mostly inactive, behind its guard.
        let mut read = FxHashSet::default();
        let firsts = Vec::from_iter(loaded.files().filter(|&(path, _)| read.insert(path)));
        let problems = queries::diagnostics(db, root, vec![Family::Language]);
        let usage = Usage {
            has_errors: problems.iter().any(|it| it.code.severity() == Severity::Error),
            is_opaque: lookups::opaque_step(&build).is_some(),
            files: firsts.iter().map(|it| it.0.to_owned()).collect(),
            ..Usage::default()
        };
        if usage.has_errors {
            return usage;
        }
        let is_own = |path: &Path| !project::is_library_header(db, root.root(db), db.file(path));
        let own = Vec::from_iter(firsts.into_iter().filter(|it| is_own(it.0)));
        let skipped = project::included_files(db, root).filter(|it| !read.contains(it.path(db)));
        let mut unread = Vec::from_iter(skipped.map(|file| &**file.text(db)));
        unread.extend(own.iter().flat_map(|it| inactive_text(it.1)));

        let (own, check_cancelled) = (own.iter().map(|it| it.0).collect(), db.cancellation_check());
        RootView::read(db, root, |view| {
            let mut collector = Collector::new(view, &own, usage.is_opaque);
            check_cancelled();
            collector.add_uses();
            check_cancelled();
            let Collector { declarations, entries, .. } = collector;
            let mut graph = Graph::new(&declarations);
            graph.mark_keys(&entries);
            graph.mark_named(unread.into_iter().flat_map(mentions));
            check_cancelled();
            mark_found_by_generators(&mut graph, view, &build);
            // With no def to read, a generator can only be listing the classes.
            if usage.is_opaque && !has_records(view) {
                graph.mark(|_| true);
            }

            let is_unused = Vec::from_iter(declarations.iter().map(|it| graph.is_unused(&it.key)));
            let mut usage = usage;
            for (declaration, is_unused) in declarations.into_iter().zip(is_unused) {
                if is_unused {
                    usage.unused.push(declaration)
                } else {
                    usage.used.push(declaration.key)
                }
            }
            usage
        })
    }
}

fn has_records(view: &RootView<'_>) -> bool {
    view.items(None).into_iter().any(|item| !view.evaluation.records_of(item).is_empty())
}

/// By their own names, or by their classes.
fn mark_found_by_generators(graph: &mut Graph<'_>, view: &RootView<'_>, build: &BuildFacts) {
    fn names(declaration: &Declaration) -> impl Iterator<Item = &str> {
        let classes = declaration.classes.iter().filter(|it| !lookups::is_passive_class(it));
        classes.chain([&declaration.name]).map(String::as_str)
    }
    let wanted = Vec::from_iter(FxHashSet::from_iter(graph.unused().flat_map(names)));
    let mut all = lookups::lookups(view.records(), build, &wanted);
    all.retain(|lookup| lookup.found > 0);
    let mut found = FxHashSet::from_iter(all.iter().map(|lookup| &*lookup.name));
    found.extend(wanted.iter().copied().filter(|name| lookups::is_read_by_class(name)));
    graph.mark(|declaration| names(declaration).any(|name| found.contains(name)));
}

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Entity {
    Class(store::ClassId),
    Multiclass(store::Symbol),
    Variable(Site),
    Record(RecordId),
}

struct Collector<'a> {
    view: &'a RootView<'a>,
    declarations: Vec<Declaration>,
    /// What the statements that are no declarations use.
    entries: Vec<Key>,
    /// Indices into `declarations`. A class has two if it is declared ahead.
    by_entity: FxHashMap<Entity, Vec<usize>>,
    by_item: FxHashMap<ItemKey, usize>,
}

impl<'a> Collector<'a> {
    /// With the declarations of the `own` files.
    fn new(view: &'a RootView<'a>, own: &FxHashSet<&Path>, is_opaque: bool) -> Collector<'a> {
        let (declarations, entries, by_entity, by_item) = Default::default();
        let mut this = Collector { view, declarations, entries, by_entity, by_item };
        let inclusions = view.loaded.files().enumerate().filter(|(_, it)| own.contains(it.0));
        for (inclusion, (path, _)) in inclusions {
            let path = Arc::<Path>::from(path);
            for item in view.items(Some(inclusion)) {
                let Some((entity, kind, site, name)) = declared_by(view, item) else { continue };
                let mut classes = match kind {
                    Kind::Class | Kind::Multiclass => Vec::new(),
                    Kind::Variable | Kind::Record(_) => classes_of_records(view, item),
                };
                // A generator of the project's own may list even the fragments.
                classes.retain(|class| is_opaque || !lookups::is_passive_class(class));
                let key = Key { path: path.clone(), range: view.range(site) };
                this.by_entity.entry(entity).or_default().push(this.declarations.len());
                this.by_item.insert(item, this.declarations.len());
                this.declarations.push(Declaration { key, name, kind, classes, uses: Vec::new() });
            }
        }
        this
    }

    fn add_uses(&mut self) {
        let (view, mut written) = (self.view, FxHashSet::default());
        let items = view.items(None);
        for &item in &items {
            let referents = view.store.items[item].referents.iter();
            for entity in referents.filter_map(|&(_, referent)| entity_of(referent)) {
                if self.by_entity.contains_key(&entity) && written.insert((item, entity)) {
                    self.add_use(Some(item), entity);
                }
            }
        }
        // The statement that computes a name first may share the result with others, so it does
        // not matter whether it is used itself.
        let records = Vec::from_iter(self.by_entity.keys().filter_map(|entity| match *entity {
            Entity::Record(record) => Some(record),
            _ => None,
        }));
        for (item, record) in view.evaluation.lookups(&items, records.into_iter()) {
            let is_own = view.store.body(record).is_some_and(|body| body.item == item);
            if !is_own && !written.contains(&(item, Entity::Record(record))) {
                self.add_use(None, Entity::Record(record));
            }
        }
        members_of_defsets(view).for_each(|record| self.add_use(None, Entity::Record(record)));
        self.add_uses_in_code(&items);
    }

    /// C++ in a string may use what is generated for a record.
    fn add_uses_in_code(&mut self, items: &[ItemKey]) {
        let mut by_name = FxHashMap::<String, Vec<Entity>>::default();
        for (&entity, indices) in &self.by_entity {
            for name in self.declarations[indices[0]].cpp_names() {
                by_name.entry(name).or_default().push(entity);
            }
        }
        for &item in items {
            for expr in &self.view.store.items[item].hir.nodes {
                let (Expr::String(text) | Expr::Code(text)) = expr else { continue };
                if lookups::CPP_MARKERS.iter().any(|marker| text.contains(marker)) {
                    let named = words(text).filter_map(|word| by_name.get(word)).flatten();
                    named.for_each(|&entity| self.add_use(Some(item), entity));
                }
            }
        }
    }

    fn add_use(&mut self, user: Option<ItemKey>, entity: Entity) {
        let user = user.and_then(|item| self.by_item.get(&item).copied());
        for &used in self.by_entity.get(&entity).into_iter().flatten() {
            let key = self.declarations[used].key.clone();
            user.map_or(&mut self.entries, |user| &mut self.declarations[user].uses).push(key);
        }
    }
}

fn declared_by(view: &RootView<'_>, item: ItemKey) -> Option<(Entity, Kind, Site, String)> {
    let store = view.store;
    let (entity, kind, name) = match view.statement(item) {
        StatementKind::Class { name, .. } => {
            (Entity::Class(store.find_class(&name.text)?), Kind::Class, &**name)
        }
        StatementKind::Multiclass { name, .. } => {
            (Entity::Multiclass(store.symbols.find(&name.text)?), Kind::Multiclass, &**name)
        }
        StatementKind::Defvar(records::hir::Defvar { name, .. }) if !name.text.starts_with('_') => {
            let global = store.variable(Global::Variable(store.symbols.find(&name.text)?))?;
            let site = Some(global.name).filter(|site| site.item == item)?;
            (Entity::Variable(site), Kind::Variable, name)
        }
        &StatementKind::Def { name: Some(node), .. } => {
            let mut records = view.evaluation.records_of(item).iter();
            let def = records
                .find_map(|&id| Some(view.records().record(id)).filter(|it| !it.is_anonymous()))?;
            let kind = Kind::Record(PassiveKind::of(def)?);
            return Some((Entity::Record(def.id()), kind, Site { item, node }, def.name().into()));
        }
        _ => return None,
    };
    Some((entity, kind, Site { item, node: name.node }, name.text.to_string()))
}

fn entity_of(referent: Referent) -> Option<Entity> {
    match referent {
        Referent::Class(class) => Some(Entity::Class(class)),
        Referent::Multiclass(name) => Some(Entity::Multiclass(name)),
        Referent::Declaration { name, .. } => Some(Entity::Variable(name)),
        Referent::Record(record) => Some(Entity::Record(record)),
        Referent::OwnField(_) | Referent::FieldOfRecord(_) | Referent::FieldOfType(_) => None,
    }
}

/// Also of those that a `Class<…>` in the item makes.
fn classes_of_records(view: &RootView<'_>, item: ItemKey) -> Vec<String> {
    let records = view.evaluation.records_of(item).iter().map(|&id| view.records().record(id));
    let classes =
        FxHashSet::from_iter(records.flat_map(|it| it.superclasses()).map(|it| it.name()));
    classes.into_iter().map(String::from).collect()
}

fn members_of_defsets<'a>(view: &RootView<'a>) -> impl Iterator<Item = RecordId> + use<'a> {
    let store = view.store;
    let variables = store.defined_globals().filter(|it| matches!(it, Global::Variable(_)));
    let sets = variables.filter_map(|it| store.variable(it)).filter(|it| it.written.is_none());
    sets.flat_map(|set| store.values.parts(set.value)).filter_map(|&member| {
        if let store::Kind::Record(record) = store.values.kind(member) {
            Some(record)
        } else {
            None
        }
    })
}

//! What a class, a multiclass or a record derives from, and what derives from it.

use std::path::Path;

use records::hir::{ClassRef, StatementKind};
use records::store::{ANONYMOUS_PREFIX, ClassId, ItemKey};
use records::{ClassName, Record};
use syntax::TextSize;

use crate::semantics::{Cursor, Definition, RootView, definition_at, records_defined_at};
use crate::{Analysis, Cancellable, NameKind, NavigationTarget};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Parents,
    Children,
}

impl Analysis {
    /// The class, the multiclass or the records at a position.
    pub fn hierarchy_at(
        &self,
        path: &Path,
        offset: TextSize,
    ) -> Cancellable<Vec<NavigationTarget>> {
        self.run(|db| {
            let cursor = Cursor::new(db, path, offset)?;
            cursor.read(|view| match definition_at(view, &cursor)?.0 {
                Definition::Class(id) => Some(vec![class(view, id)?]),
                Definition::Multiclass(it) => {
                    Some(vec![multiclass(view, &view.store.symbols[it])?])
                }
                Definition::Record(id) => Some(vec![NavigationTarget::of_record(view, id)?]),
                Definition::DefSite(name) => Some(named(view, records_defined_at(view, name))),
                _ => None,
            })
        })
        .map(Option::unwrap_or_default)
    }

    /// The direct relatives of an earlier answer, in the root of the file that was asked about.
    pub fn relatives(
        &self,
        path: &Path,
        kind: NameKind,
        name: &str,
        relation: Relation,
    ) -> Cancellable<Vec<NavigationTarget>> {
        self.run(|db| {
            RootView::read(db, project::root_of(db, db.file(path))?, |view| match relation {
                Relation::Parents => parents(view, kind, name),
                Relation::Children => children(view, kind, name),
            })
        })
        .map(Option::unwrap_or_default)
    }
}

fn parents(view: &RootView<'_>, kind: NameKind, name: &str) -> Option<Vec<NavigationTarget>> {
    let store = view.store;
    let parents = match kind {
        NameKind::Class => store.class(store.find_class(name)?)?.draft.parents,
        NameKind::Multiclass => {
            let item = store.multiclass(store.symbols.find(name)?)?.signature.site.item;
            let names = multiclass_in(view, item)?.1.iter().map(|parent| &parent.name.text);
            return Some(names.filter_map(|name| multiclass(view, name)).collect());
        }
        _ => store.body(store.find_record(name)?)?.parents,
    };
    Some(store.parents[parents].classes.iter().filter_map(|&id| class(view, id)).collect())
}

/// Classes come before records.
fn children(view: &RootView<'_>, kind: NameKind, name: &str) -> Option<Vec<NavigationTarget>> {
    let store = view.store;
    match kind {
        NameKind::Class => {
            let parent = store.find_class(name)?;
            let parents_of =
                |id| store.class(id).map(|it| &store.parents[it.draft.parents].classes);
            let is_child = |&id: &ClassId| parents_of(id).is_some_and(|it| it.contains(&parent));
            let classes = store.defined_classes().filter(is_child).filter_map(|id| class(view, id));
            let mut records = view.records().derived_unordered(ClassName(name));
            records.retain(|record| record.parents().any(|parent| parent.name() == name));
            Some(classes.chain(named(view, records)).collect())
        }
        NameKind::Multiclass => {
            let all = view.items(None).into_iter().filter_map(|item| multiclass_in(view, item));
            let children = all.filter(|(_, parents)| parents.iter().any(|it| it.name.text == name));
            Some(children.filter_map(|(name, _)| multiclass(view, name)).collect())
        }
        _ => None,
    }
}

fn multiclass_in<'a>(view: &RootView<'a>, item: ItemKey) -> Option<(&'a str, &'a [ClassRef])> {
    match view.statement(item) {
        StatementKind::Multiclass { name, parents, .. } => Some((&name.text, parents)),
        _ => None,
    }
}

fn class(view: &RootView<'_>, id: ClassId) -> Option<NavigationTarget> {
    let site = view.store.class(id)?.signature.site;
    Some(NavigationTarget::new(view, view.store.class_name(id), NameKind::Class, site))
}

fn multiclass(view: &RootView<'_>, name: &str) -> Option<NavigationTarget> {
    let site = view.store.multiclass(view.store.symbols.find(name)?)?.signature.site;
    Some(NavigationTarget::new(view, name, NameKind::Multiclass, site))
}

fn named(view: &RootView<'_>, records: Vec<Record<'_>>) -> Vec<NavigationTarget> {
    let named = records.into_iter().filter(|record| !record.name().contains(ANONYMOUS_PREFIX));
    named.filter_map(|record| NavigationTarget::of_record(view, record.id())).collect()
}

#[cfg(test)]
mod tests {
    use super::Relation;
    use crate::fixture::Fixture;

    #[track_caller]
    fn check(text: &str, parents: &[&str], children: &[&str]) {
        let fixture = Fixture::new(text);
        let (path, offset) = fixture.cursor.clone().unwrap();
        let item = fixture.analysis().hierarchy_at(&path, offset).unwrap().remove(0);
        for (relation, expected) in [(Relation::Parents, parents), (Relation::Children, children)] {
            let found = fixture.analysis().relatives(&path, item.kind, &item.name, relation);
            assert_eq!(found.unwrap().iter().map(|it| &it.name).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn only_direct_relatives_with_names_are_listed() {
        let text = "class A; class B; class C : A, B; class D : C; def E : D; def : C;
                    multiclass M { def r : C; } multiclass N : M; defm X : N;";
        check(&format!("{text} def F : $0C;"), &["A", "B"], &["D", "Xr", "F"]);
        check(&format!("{text} defvar v = $0Xr;"), &["C"], &[]);
        check(&format!("{text} multiclass O : $0N;"), &["M"], &["O"]);
    }
}

//! The names that a root defines, generated records included.

use std::borrow::Cow;

use backends::cpp_names::CppName;
use project::{Db, RootId};
use records::Location;
use records::hir::{Expr, StatementKind};
use records::store::{ANONYMOUS_PREFIX, ItemKey, RecordId, Site};

use crate::NameKind;
use crate::render::fields;
use crate::semantics::RootView;
use crate::semantics::generated::table;

/// Something with a name, to which an editor can jump.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavigationTarget {
    pub name: String,
    pub kind: NameKind,
    /// A record's parents.
    pub detail: String,
    /// Of the name, or of that of the outermost `defm`.
    pub location: Location,
}

/// A [`NavigationTarget`] that is not yet located.
pub(super) enum Named<'a> {
    Record(RecordId),
    Cpp(&'a CppName),
    Statement(&'a str, NameKind, Site),
}

impl Named<'_> {
    pub(super) fn locate(self, view: &RootView<'_>) -> Option<NavigationTarget> {
        match self {
            Named::Record(record) => NavigationTarget::of_record(view, record),
            Named::Cpp(it) => {
                let name = format!("{}::{}", it.scope, it.identifier);
                Some(NavigationTarget { name, ..NavigationTarget::of_record(view, it.record)? })
            }
            Named::Statement(name, kind, site) => {
                Some(NavigationTarget::new(view, name, kind, site))
            }
        }
    }
}

pub(super) fn names<'a>(view: &RootView<'a>) -> impl Iterator<Item = (Cow<'a, str>, Named<'a>)> {
    let statements = view.items(None).into_iter().filter_map(|item| declared_by(view, item));
    let statements =
        statements.map(|(name, kind, site)| (name.into(), Named::Statement(name, kind, site)));
    let records = view.evaluation.all_records().filter(|record| !record.is_anonymous());
    let records = records.map(|record| (record.name(), Named::Record(record.id())));
    statements.chain(records.filter(|(name, _)| !name.contains(ANONYMOUS_PREFIX)))
}

/// Those of operands would outnumber all others.
pub(super) fn cpp_names<'db>(
    db: &'db dyn Db,
    root: RootId<'db>,
) -> impl Iterator<Item = &'db CppName> {
    table(db, root).all().iter().filter(|it| it.part.is_none())
}

fn declared_by<'a>(view: &RootView<'a>, item: ItemKey) -> Option<(&'a str, NameKind, Site)> {
    let hir = &view.store.items[item].hir;
    let (name, kind) = match &hir.statement.kind {
        StatementKind::Class { name, .. } => (&**name, NameKind::Class),
        StatementKind::Multiclass { name, .. } => (&**name, NameKind::Multiclass),
        StatementKind::Defset { name, .. } => (name, NameKind::Defset),
        StatementKind::Deftype { name, .. } => (name, NameKind::TypeAlias),
        StatementKind::Defvar(defvar) => (&defvar.name, NameKind::Variable),
        &StatementKind::Defm { name: Some(node), .. } if let Expr::Name(name) = &hir[node] => {
            return Some((name, NameKind::Defm, Site { item, node }));
        }
        _ => return None,
    };
    (!name.text.is_empty()).then_some((&name.text, kind, Site { item, node: name.node }))
}

impl NavigationTarget {
    pub(crate) fn new(view: &RootView<'_>, name: &str, kind: NameKind, site: Site) -> Self {
        let (name, location) = (name.to_owned(), view.location(site));
        NavigationTarget { name, kind, detail: String::new(), location }
    }

    pub(crate) fn of_record(view: &RootView<'_>, record: RecordId) -> Option<NavigationTarget> {
        let site = view.outermost_site(record)?;
        let record = view.records().record(record);
        let detail = fields::parent_names(record);
        let target = NavigationTarget::new(view, &record.name(), NameKind::Record, site);
        Some(NavigationTarget { detail, ..target })
    }
}

//! What `list` prints: the records with a class or a value, or that use another record.

mod cells;
mod filter;
#[cfg(test)]
mod tests;

use std::path::Path;

use backends::llvm::Target;
use backends::llvm::scheduling::Timings;
use backends::td;
use project::{Root, RootId};
use records::{ClassName, FieldName, Location, Record, Records};

pub use self::cells::Cell;
pub use self::filter::ListQuery;
use super::explain::{find_cpu, no_target};
use crate::render::label;
use crate::semantics::RootView;
use crate::{Analysis, Cancellable, UnknownName, queries};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// In the order of their names.
    pub records: Vec<Listed>,
    /// The predicates whose C++ may test the feature in a way that we cannot read.
    pub unread_predicates: Vec<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listed {
    /// The name, or `Class<…>` for a record without one. A processor's has its CPU.
    pub label: String,
    pub is_named: bool,
    /// The name in its outermost `defm`, or else in its `def`.
    pub location: Location,
    /// The next record on the way to the one that it uses, unless it refers to that directly.
    pub through: Option<String>,
    /// Each that was asked for, with no cell if the record lacks it.
    pub fields: Vec<(String, Option<Cell>)>,
    pub timing: Option<Cell>,
}

impl Analysis {
    pub fn list(
        &self,
        root: &Root,
        query: &ListQuery<'_>,
    ) -> Cancellable<Result<Listing, UnknownName>> {
        self.run(|db| {
            let id = RootId::new(db, root.clone());
            let config = queries::config(db, id);
            RootView::read(db, id, |view| -> Result<Listing, UnknownName> {
                let unread_predicates = filter::unread_predicates(view.records(), query);
                let found = filter::select(view, query)?.into_iter();
                let Some(cpu) = query.cpu else {
                    let records = found.filter_map(|it| listed(view, query, it, None)).collect();
                    return Ok(Listing { records, unread_predicates });
                };
                let owned = view.context(db, config);
                let target = Target::new(owned.context()).ok_or_else(|| no_target(root))?;
                let (_, model) = find_cpu(target.records, cpu)?;
                let timings = Timings::of_all(&target);
                let instructions = found.filter(|(it, _)| it.is_a(td::Instruction));
                let with_timing = instructions.filter_map(|it| {
                    listed(view, query, it, Some(cells::timing(&timings.get(&model, it.0))))
                });
                Ok(Listing { records: with_timing.collect(), unread_predicates })
            })
        })
    }

    /// The first root in a folder that has what a query names. Failing that, one with its class,
    /// in which [`Analysis::list`] can say what may have been meant.
    pub fn root_to_list(
        &self,
        folder: &Path,
        query: &ListQuery<'_>,
    ) -> Cancellable<Result<Root, UnknownName>> {
        let has_members = |records: Records<'_>| {
            query.class.is_none_or(|it| !records.derived_unordered(ClassName(it)).is_empty())
        };
        let has_all = |records: Records<'_>| {
            has_members(records)
                && query.uses.is_none_or(|it| records.def(it).is_some())
                && query.cpu.is_none_or(|it| find_cpu(records, it).is_ok())
        };
        let tests: [&(dyn Fn(Records<'_>) -> bool + Sync); 3] = [&has_all, &has_members, &|_| true];
        for is_wanted in tests {
            if let Some(root) = self.first_root(folder, is_wanted)? {
                return Ok(Ok(root));
            }
        }
        Ok(Err(UnknownName(format!("there is no root in `{}`", folder.display()))))
    }
}

fn listed(
    view: &RootView<'_>,
    query: &ListQuery<'_>,
    (record, through): (Record<'_>, Option<Record<'_>>),
    timing: Option<Cell>,
) -> Option<Listed> {
    let field = |name: &String| (name.clone(), cells::field(view.store, record, FieldName(name)));
    let cpu = record.get(td::Processor::Name).filter(|_| record.is_a(td::Processor));
    Some(Listed {
        label: match cpu {
            Some(cpu) => label(record).replace('…', &format!("{cpu:?}, …")),
            None => label(record),
        },
        is_named: !record.given_name().is_empty(),
        location: view.location(view.outermost_site(record.id())?),
        through: through.map(label),
        fields: query.fields.iter().map(field).collect(),
        timing,
    })
}

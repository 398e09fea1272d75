//! Where a record, or the value of one of its fields, comes from.

mod expand;
mod table;
#[cfg(test)]
mod tests;
mod timing;
mod unknown;

use std::collections::BTreeSet;
use std::path::Path;

use project::{Root, RootId};
use records::eval::Scratch;
use records::program::LoadedProgram;
use records::replay::Evaluation;
use records::store::{RecordId, Site};
use records::wording::count;
use records::{FieldName, Record, Records, provenance};
use syntax::TextSize;

pub use self::table::LinkedText;
use self::table::{MAX_ROWS, Table};
pub(crate) use self::timing::find_cpu;
pub use self::unknown::UnknownName;
pub(crate) use self::unknown::{no_record, no_target, spelling_hint};
use crate::latest::Latest;
use crate::render::{Row, fields, printable};
use crate::semantics::{
    Cursor, Definition, FieldHistory, InstantiationTrace, RootView, definition_at, dependents,
};
use crate::{Analysis, Cancellable, queries};

const MAX_VALUE_LENGTH: usize = 4000;

/// Text to show on its own. It holds no control character but newlines and tabs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    pub title: String,
    pub text: String,
    /// What `text` has before its tables.
    lead: String,
    tables: Vec<Table>,
}

impl Explanation {
    fn new(title: &str, lead: &str, tables: Vec<Table>, base: &Path) -> Explanation {
        let rows: String = tables.iter().map(|table| table.wide(base)).collect();
        let (title, lead) = (printable(title), printable(lead));
        Explanation { title, text: lead.clone() + &printable(&rows), lead, tables }
    }

    /// The same as `text`, for an editor's pane.
    pub fn narrow(&self) -> LinkedText {
        let mut linked = LinkedText { text: self.lead.clone(), links: Vec::new() };
        self.tables.iter().for_each(|table| table.append_narrow(&mut linked));
        linked
    }
}

impl Analysis {
    /// `name` is `RECORD` or `RECORD.FIELD`. Paths under `base` are given relative to it.
    pub fn explain(
        &self,
        root: &Root,
        name: &str,
        base: &Path,
    ) -> Cancellable<Result<Explanation, UnknownName>> {
        self.run(|db| {
            let root = RootId::new(db, root.clone());
            let (evaluation, loaded) = (Latest::of(db, root), project::load(db, root));
            let (record, field) = look_up(&evaluation.read(), name)?;
            let explanation = Explainer { evaluation, loaded, base }.explain(record, field);
            explanation.ok_or_else(|| UnknownName(format!("there is no `{name}`")))
        })
    }

    /// The first root in a folder that has the record of `name`, or else its only one.
    pub fn root_with(&self, folder: &Path, name: &str) -> Cancellable<Result<Root, UnknownName>> {
        let owner = name.rsplit_once('.').map_or(name, |(owner, _)| owner);
        let found = self.first_root(folder, &|records| {
            [name, owner].iter().any(|name| records.def(name).is_some())
        })?;
        Ok(found
            .ok_or_else(|| UnknownName(format!("no root in `{}` has `{name}`", folder.display()))))
    }

    /// The first root in a folder whose records are wanted, or else its only one.
    pub(crate) fn first_root(
        &self,
        folder: &Path,
        is_wanted: &(dyn Fn(Records<'_>) -> bool + Sync),
    ) -> Cancellable<Option<Root>> {
        self.run(|db| {
            let files = project::files_at(db, folder).into_iter();
            let roots: BTreeSet<_> =
                files.filter_map(|file| Some(project::root_of(db, file)?.root(db))).collect();
            let has_it = |root: &&&Root| {
                // The roots of a folder may not all fit in memory at once.
                let db = db.scratch();
                let evaluation = queries::records(&db, RootId::new(&db, (**root).clone())).read();
                is_wanted(evaluation.records())
            };
            roots.iter().find(|root| roots.len() == 1 || has_it(root)).map(|&root| root.clone())
        })
    }

    /// As [`Analysis::explain`], for the record or field at a position, or else its statement.
    pub fn explain_at(
        &self,
        path: &Path,
        offset: TextSize,
        base: &Path,
    ) -> Cancellable<Option<Explanation>> {
        self.run(|db| explain_at(&Cursor::anywhere(db, path, offset)?, base))
    }

    /// The records that the statement at a position makes, as `llvm-tblgen` prints them.
    pub fn expand(&self, path: &Path, offset: TextSize) -> Cancellable<Option<Explanation>> {
        self.run(|db| expand::expand(&Cursor::anywhere(db, path, offset)?))
    }
}

/// A title, a lead and tables.
type Parts = (String, String, Vec<Table>);

/// A record's name may itself hold a dot.
fn look_up<'n>(
    evaluation: &Evaluation,
    name: &'n str,
) -> Result<(RecordId, Option<&'n str>), UnknownName> {
    let records = evaluation.records();
    if let Some(record) = records.def(name) {
        return Ok((record.id(), None));
    }
    let Some((owner, field)) = name.rsplit_once('.') else {
        return Err(no_record(evaluation, name));
    };
    let record = records.def(owner).ok_or_else(|| no_record(evaluation, owner))?;
    if record.value(FieldName(field)).is_some() {
        return Ok((record.id(), Some(field)));
    }
    let hint = spelling_hint(field, record.fields().map(|(name, _)| name).collect());
    Err(UnknownName(format!("`{owner}` has no field `{field}`{hint}")))
}

fn explain_at(cursor: &Cursor<'_>, base: &Path) -> Option<Explanation> {
    let evaluation = cursor.evaluation.read();
    let view = RootView::new(&evaluation, cursor.loaded);
    let first_assigned = || dependents::assigned_records(&view, cursor)?.1.first().copied();
    let (record, field) = match definition_at(&view, cursor) {
        Some((Definition::Record(record), _)) => (record, None),
        Some((Definition::Field { declaration, owner, .. }, _))
            if let Some(record) = owner.or_else(first_assigned) =>
        {
            (record, Some(view.text(declaration).to_owned()))
        }
        _ => match expand::statement_records(&view, cursor)? {
            (_, made) if let [only] = made[..] => (only.id(), None),
            (title, made) => return Some(listing(&view, base, title, &made)),
        },
    };
    drop(evaluation);
    Explainer { evaluation: cursor.evaluation, loaded: cursor.loaded, base }
        .explain(record, field.as_deref())
}

/// The records of a statement that makes several, each at its `def`.
fn listing(view: &RootView<'_>, base: &Path, title: String, records: &[Record<'_>]) -> Explanation {
    let rows = records.iter().filter_map(|record| {
        let derivation = view.derivation(record.id())?;
        Some(Row::new(&record.name(), view.store.written_site(derivation)))
    });
    let table = Table::new(view, "Records", &rows.collect::<Vec<_>>());
    let lead = format!("{title} makes {}\n", count(records.len(), "record"));
    Explanation::new(&title, &lead, vec![table], base)
}

struct Explainer<'a> {
    evaluation: Latest<'a>,
    loaded: &'a LoadedProgram,
    base: &'a Path,
}

impl Explainer<'_> {
    fn explain(&self, record: RecordId, field: Option<&str>) -> Option<Explanation> {
        let (title, lead, tables) = match field {
            Some(field) => self.field(record, FieldName(field))?,
            None => self.record(record)?,
        };
        Some(Explanation::new(&title, &lead, tables, self.base))
    }

    fn record(&self, record: RecordId) -> Option<Parts> {
        let evaluation = self.evaluation.read();
        let trace = Scratch::with(&evaluation.store, |it| InstantiationTrace::of(it, record))?;
        let written = written_fields(&evaluation, record);
        let view = RootView::new(&evaluation, self.loaded);
        let record = view.records().record(record);
        let assignment = |(name, site): (String, Site)| {
            let value = fields::value_text(view.store, record, FieldName(&name));
            Row::new(&format!("{name} = {value}"), site)
        };
        let assignments: Vec<_> = written.into_iter().map(assignment).collect();
        let parts: Vec<_> = trace.name.iter().map(|(text, site)| Row::new(text, *site)).collect();
        let tables = vec![
            Table::new(&view, "Name", if parts.len() > 1 { &parts } else { &[] }),
            Table::new(&view, "Made by", &trace.rows(&view, record)),
            Table::new(&view, "Fields, but for those at their defaults", &assignments),
        ];
        Some((record.label(), fields::header(record) + "\n", tables))
    }

    fn field(&self, record: RecordId, field: FieldName<'_>) -> Option<Parts> {
        let evaluation = self.evaluation.read();
        let history = Scratch::with(&evaluation.store, |it| FieldHistory::of(it, record, field))?;
        let view = RootView::new(&evaluation, self.loaded);
        let record = view.records().record(record);
        let title = format!("{record}.{field}");
        let value = fields::value_of_length(view.store, record, field, MAX_VALUE_LENGTH);
        let table = Table::new(&view, "Set by, the latest first", &history.rows(&view, record));
        let lead = format!("{} {title} = {value}\n", record.field_type(field)?);
        Some((title, lead, vec![table]))
    }
}

/// The fields that are not at their defaults, each with the place where its value was written.
fn written_fields(evaluation: &Evaluation, record: RecordId) -> Vec<(String, Site)> {
    let record = evaluation.records().record(record);
    let names: Vec<_> =
        fields::non_default(&evaluation.store, record).iter().map(FieldName::to_string).collect();
    let place = record.place();
    Scratch::with(&evaluation.store, |scratch| {
        let trace = |name: String| {
            let mut trail = provenance::trace(scratch, &place.field(FieldName(&name)))?;
            Some((name, trail.marks.pop()?.0.site))
        };
        // One more than is shown makes the table say that it is cut.
        names.into_iter().take(MAX_ROWS + 1).filter_map(trace).collect()
    })
}

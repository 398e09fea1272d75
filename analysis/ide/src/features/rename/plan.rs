//! What is renamed, and the tokens that must change with it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use records::Location;
use records::hir::Expr;
use records::store::{RecordId, Site};
use records::wording::quoted_list;
use rustc_hash::FxHashMap;
use syntax::{TextRange, TextSize};

use super::{Refusal, file_name};
use crate::features::field_uses::field_uses;
use crate::features::operands::Spelling;
use crate::features::references::{Role, of_written, uses_of_records};
use crate::features::subject::{Subject, records_made_at, subject_at};
use crate::features::{Cursor, Replacement, View, computed, operands, origins};

pub(super) struct Renamed {
    target: Target,
    old: String,
    /// Of the token at the cursor.
    pub(super) range: TextRange,
    /// Where other roots find the same name.
    pub(super) declaration: Location,
}

enum Target {
    Operand(Site),
    Field(Site),
    /// One word in the name of this `def` or `defm`.
    Maker(Site),
    /// A class, a multiclass or a variable.
    Written(Subject),
}

pub(super) fn renamed_at(cursor: &Cursor<'_>) -> Result<Renamed, Refusal> {
    if let Some(outcome) = cursor.read(|view| spelt_at(view, cursor)) {
        return outcome;
    }
    let records = computed::records_at(cursor);
    cursor.read(|view| {
        let site = view.site_at(cursor).ok_or_else(Refusal::no_name)?;
        match (&records[..], view.plain_string(site)) {
            ([], _) => Err(Refusal::no_name()),
            (&[only], Some(range))
                if view.parsed_file(site).text[range] == *view.store.record_name(only) =>
            {
                record(view, only, range)
            }
            (&[first, ..], _) => Err(Refusal(format!(
                "this is only a part of a computed name, such as `{}`",
                view.store.record_label(first)
            ))),
        }
    })
}

fn spelt_at(view: &View<'_>, cursor: &Cursor<'_>) -> Option<Result<Renamed, Refusal>> {
    if let Some(token) = operands::token_at(view, cursor) {
        let declaration = view.location_in(token.site, token.range);
        return Some(Ok(renamed(
            view,
            Target::Operand(token.site),
            token.range,
            (token.site, declaration),
        )));
    }
    let (site, store) = (view.site_at(cursor)?, view.store);
    let range = view.plain_string(site).unwrap_or_else(|| view.range(site));
    let (target, declaration) = match subject_at(view, cursor)?.0 {
        Subject::Record(id) => return Some(record(view, id, range)),
        Subject::Maker(name) if is_word_of_name(view, site) => (Target::Maker(name), site),
        Subject::Field { declaration, .. } => (Target::Field(declaration), declaration),
        it @ Subject::Class(class) => (Target::Written(it), store.class(class)?.signature.site),
        it @ Subject::Multiclass(name) => {
            (Target::Written(it), store.multiclass(name)?.signature.site)
        }
        it @ Subject::Variable { name, .. } => (Target::Written(it), name),
        _ => return Some(Err(Refusal::no_name())),
    };
    Some(Ok(renamed(view, target, range, word_at(view, declaration))))
}

/// Only a record whose `def` spells its whole name can be renamed from a use.
fn record(view: &View<'_>, record: RecordId, range: TextRange) -> Result<Renamed, Refusal> {
    let lineage = view.store.body(record).ok_or_else(Refusal::no_name)?.lineage;
    let (makers, name) =
        (Vec::from_iter(origins::sites(view.store, lineage)), view.store.record_name(record));
    if let [only] = makers[..]
        && is_word_of_name(view, only)
    {
        return Ok(renamed(view, Target::Maker(only), range, word_at(view, only)));
    }
    let place = view.location(makers[0]);
    let line =
        view.parsed_file(makers[0]).text[..place.range.start().into()].matches('\n').count() + 1;
    Err(Refusal(format!(
        "`{name}` is computed from {}; rename one of its parts, from {}:{line} on",
        quoted_list(makers.iter().map(|&maker| view.text(maker)), "and"),
        file_name(&place.path)
    )))
}

fn is_word_of_name(view: &View<'_>, site: Site) -> bool {
    match &view.store.items[site.item].hir[site.node] {
        Expr::Name(word) => word != "NAME" && view.store.items.referent(site).is_none(),
        Expr::String(_) => view.plain_string(site).is_some(),
        _ => false,
    }
}

fn word_at(view: &View<'_>, site: Site) -> (Site, Location) {
    (site, view.location_in(site, view.plain_string(site).unwrap_or_else(|| view.range(site))))
}

fn renamed(
    view: &View<'_>,
    target: Target,
    range: TextRange,
    (site, declaration): (Site, Location),
) -> Renamed {
    let old = view.parsed_file(site).text[declaration.range].to_owned();
    Renamed { target, old, range, declaration }
}

/// How the records may differ afterwards.
#[derive(Default)]
pub(super) struct Change {
    pub(super) old: String,
    pub(super) new: String,
    pub(super) is_operand: bool,
    /// The new name of each record that gets one, and of the `defm` that gives it.
    pub(super) records: FxHashMap<String, String>,
}

impl Change {
    pub(super) fn allows(&self, was: &str, is: &str) -> bool {
        was == is || was == self.old && is == self.new
    }
}

pub(super) struct Plan {
    pub(super) change: Change,
    edits: BTreeMap<PathBuf, BTreeMap<TextSize, (TextRange, String)>>,
}

impl Plan {
    pub(super) fn new(renamed: &Renamed, new: &str) -> Plan {
        let change = Change { old: renamed.old.clone(), new: new.to_owned(), ..Change::default() };
        Plan { change, edits: BTreeMap::new() }
    }

    /// Adds the edits that one root needs.
    pub(super) fn extend(&mut self, cursor: &Cursor<'_>, renamed: &Renamed) {
        self.respell([renamed.declaration.clone()]);
        match renamed.target {
            Target::Operand(site) => cursor.read(|view| self.operand(view, &[site])),
            Target::Field(site) => cursor.read(|view| self.field(view, site)),
            Target::Maker(name) => self.records(cursor, name),
            Target::Written(ref subject) => {
                let found = cursor.read(|view| of_written(view, subject, None));
                self.respell(found.into_iter().map(|reference| reference.location));
            }
        }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.edits.keys().map(PathBuf::as_path)
    }

    pub(super) fn replacements(&self) -> Vec<Replacement> {
        let files = self.edits.iter();
        let edits = files.flat_map(|(path, edits)| edits.values().map(move |edit| (path, edit)));
        edits
            .map(|(path, (range, text))| Replacement {
                location: Location { path: path.clone(), range: *range },
                text: text.clone(),
            })
            .collect()
    }

    fn respell(&mut self, locations: impl IntoIterator<Item = Location>) {
        locations.into_iter().for_each(|it| self.replace(it, self.change.new.clone()));
    }

    fn replace(&mut self, Location { path, range }: Location, text: String) {
        self.edits.entry(path).or_default().insert(range.start(), (range, text));
    }

    fn field(&mut self, view: &View<'_>, declaration: Site) {
        let sites = self.fields(view, &[declaration]);
        if operands::may_be_encoded(view, declaration) {
            self.operand(view, &sites);
        }
    }

    fn fields(&mut self, view: &View<'_>, starts: &[Site]) -> Vec<Site> {
        let sites: Vec<Site> = field_uses(view, starts).into_iter().map(|(site, _)| site).collect();
        self.respell(sites.iter().map(|&site| view.location(site)));
        sites
    }

    fn operand(&mut self, view: &View<'_>, starts: &[Site]) {
        let tokens = operands::relatives(view, starts, &self.change.old).into_iter();
        let (fields, names): (Vec<_>, Vec<_>) =
            tokens.partition(|it| it.spelling == Spelling::Field);
        if !names.is_empty() {
            self.change.is_operand = true;
            self.respell(names.iter().map(|token| view.location_in(token.site, token.range)));
            self.fields(view, &fields.iter().map(|token| token.site).collect::<Vec<_>>());
        }
    }

    fn records(&mut self, cursor: &Cursor<'_>, maker: Site) {
        let Change { old, new, records: names, .. } = &mut self.change;
        names.insert(old.clone(), new.clone());
        let mut records = Vec::new();
        cursor.read(|view| {
            for record in records_made_at(view, maker).into_iter().filter(|it| !it.is_anonymous()) {
                let (name, lineage) =
                    (record.name(), view.store.body(record.id()).map(|it| it.lineage));
                // The outer parts of a name nearly always come first. The trial catches the rest.
                let is_outermost = lineage.is_some_and(|it| view.store.outermost_site(it) == maker);
                let parts =
                    if is_outermost { name.split_once(&*old) } else { name.rsplit_once(&*old) };
                if let Some((before, after)) = parts {
                    names.insert(name.to_string(), format!("{before}{new}{after}"));
                    records.push(record.id());
                }
            }
        });
        let uses = uses_of_records(cursor, &records, None);
        let files = cursor.loaded.program.inclusions.iter().zip(&cursor.loaded.parsed_files);
        let texts: FxHashMap<_, _> = files.map(|(file, it)| (&file.path, &*it.text)).collect();
        for spelt in uses.into_iter().filter(|it| it.role == Role::Use).map(|it| it.location) {
            if let Some(name) = self.change.records.get(&texts[&spelt.path][spelt.range]) {
                self.replace(spelt, name.clone());
            }
        }
    }
}

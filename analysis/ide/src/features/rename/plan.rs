//! What is renamed, and the tokens that must change with it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use project::{Database, Db};
use records::Location;
use records::hir::Expr;
use records::store::{RecordId, Site};
use records::wording::quoted_list;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{TextRange, TextSize};

use super::{RenameError, file_name};
use crate::semantics::{
    Cursor, Definition, RootView, Spelling, computed_names, definition_at, operands, origins,
    records_defined_at, substitutions, usages,
};
use crate::{ReferenceKind, Replacement};

pub(super) struct RenameTarget {
    kind: RenameKind,
    pub(super) old: String,
    /// Of the token at the cursor.
    pub(super) range: TextRange,
    declaration: Location,
}

enum RenameKind {
    Operand(Site),
    Field(Site),
    /// One word in the name of this `def` or `defm`.
    DefSite(Site),
    /// A class, a multiclass or a variable.
    Written(Definition),
}

pub(super) fn target_at(cursor: &Cursor<'_>) -> Result<RenameTarget, RenameError> {
    if let Some(outcome) = cursor.read(|view| written_name_at(view, cursor)) {
        return outcome;
    }
    let records = computed_names::records_at(cursor);
    cursor.read(|view| {
        let site = cursor.site(view).ok_or_else(RenameError::no_name)?;
        match (&records[..], view.plain_string(site)) {
            ([], _) => Err(RenameError::no_name()),
            (&[only], Some(range))
                if view.parsed_file(site).text[range] == *view.store.record_name(only) =>
            {
                record(view, only, range)
            }
            (&[first, ..], _) => Err(RenameError(format!(
                "this is only a part of a computed name, such as `{}`",
                view.store.record_label(first)
            ))),
        }
    })
}

fn written_name_at(
    view: &RootView<'_>,
    cursor: &Cursor<'_>,
) -> Option<Result<RenameTarget, RenameError>> {
    if let Some(token) = operands::token_at(view, cursor) {
        let (old, declaration) = (token.name(view).to_owned(), token.location(view));
        let kind = RenameKind::Operand(token.site);
        return Some(Ok(RenameTarget { kind, old, range: token.range, declaration }));
    }
    if let Some((id, range)) = substitutions::at(view, cursor) {
        return Some(record(view, id, range));
    }
    let site = cursor.site(view)?;
    let range = view.name_location(site).range;
    let (declaration, kind) = match definition_at(view, cursor)?.0 {
        Definition::Record(id) => return Some(record(view, id, range)),
        Definition::DefSite(name) if is_word_of_name(view, site) => {
            (site, RenameKind::DefSite(name))
        }
        Definition::DefSite(_) | Definition::File(_) => return Some(Err(RenameError::no_name())),
        Definition::Field { declaration, .. } => (declaration, RenameKind::Field(declaration)),
        other => (other.site(view.store)?, RenameKind::Written(other)),
    };
    Some(Ok(renamed(view, kind, range, declaration)))
}

/// Only a record whose `def` spells its whole name can be renamed from a use.
fn record(
    view: &RootView<'_>,
    record: RecordId,
    range: TextRange,
) -> Result<RenameTarget, RenameError> {
    let derivation = view.derivation(record).ok_or_else(RenameError::no_name)?;
    let (def_sites, name) =
        (Vec::from_iter(origins::sites(view.store, derivation)), view.store.record_name(record));
    if let [only] = def_sites[..]
        && is_word_of_name(view, only)
    {
        return Ok(renamed(view, RenameKind::DefSite(only), range, only));
    }
    let (path, line, _) = view.position(def_sites[0]);
    Err(RenameError(format!(
        "`{name}` is computed from {}; rename one of its parts, from {}:{line} on",
        quoted_list(def_sites.iter().map(|&def_site| view.text(def_site)), "and"),
        file_name(path)
    )))
}

fn is_word_of_name(view: &RootView<'_>, site: Site) -> bool {
    match &view.store.items[site.item].hir[site.node] {
        Expr::Name(word) => word != "NAME" && view.store.items.referent(site).is_none(),
        Expr::String(_) => view.plain_string(site).is_some(),
        _ => false,
    }
}

fn renamed(view: &RootView<'_>, kind: RenameKind, range: TextRange, site: Site) -> RenameTarget {
    let declaration = view.name_location(site);
    let old = view.parsed_file(site).text[declaration.range].to_owned();
    RenameTarget { kind, old, range, declaration }
}

/// How the records may differ afterwards.
#[derive(Default)]
pub(super) struct Change {
    pub(super) old: String,
    pub(super) new: String,
    pub(super) is_operand: bool,
    /// The new name of each record that gets one, and of the `defm` that gives it.
    pub(super) records: FxHashMap<String, String>,
    /// The records and fields whose strings name what is renamed.
    pub(super) strings: FxHashSet<(String, String)>,
}

impl Change {
    pub(super) fn allows(&self, was: &str, is: &str) -> bool {
        was == is || was == self.old && is == self.new
    }

    pub(super) fn new_name(&self, old: &str) -> Option<&str> {
        if old == self.old { Some(&self.new) } else { self.records.get(old).map(String::as_str) }
    }

    /// The old names, then the new ones.
    pub(super) fn names(&self) -> Vec<&str> {
        let mut pairs = BTreeMap::from_iter(&self.records);
        pairs.insert(&self.old, &self.new);
        pairs.keys().chain(pairs.values()).map(|name| name.as_str()).collect()
    }
}

pub(super) struct Plan {
    pub(super) change: Change,
    pub(super) is_class_or_field: bool,
    edits: BTreeMap<PathBuf, BTreeMap<TextSize, Replacement>>,
}

impl Plan {
    pub(super) fn new(renamed: &RenameTarget, new: &str) -> Plan {
        let change = Change { old: renamed.old.clone(), new: new.to_owned(), ..Change::default() };
        let is_class_or_field = matches!(
            renamed.kind,
            RenameKind::Field(_) | RenameKind::Written(Definition::Class(_))
        );
        Plan { change, is_class_or_field, edits: BTreeMap::new() }
    }

    /// Adds the edits that one root needs.
    pub(super) fn extend(&mut self, cursor: &Cursor<'_>, renamed: &RenameTarget) {
        self.respell([renamed.declaration.clone()]);
        match renamed.kind {
            RenameKind::Operand(site) => cursor.read(|view| self.operand(view, &[site])),
            RenameKind::Field(site) => cursor.read(|view| self.field(view, site)),
            RenameKind::DefSite(name) => self.records(cursor, name),
            RenameKind::Written(ref definition) => {
                let found = cursor.read(|view| usages::of_written(view, definition, None));
                self.respell(found.into_iter().map(|reference| reference.location));
            }
        }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.edits.keys().map(PathBuf::as_path)
    }

    pub(super) fn replacements(&self) -> Vec<Replacement> {
        self.edits.values().flat_map(BTreeMap::values).cloned().collect()
    }

    /// The edited tokens that spell the old name itself, and no name that is made from it.
    pub(super) fn spellings(&self) -> impl Iterator<Item = &Location> {
        let edits = self.edits.values().flat_map(BTreeMap::values);
        edits.filter(|edit| edit.text == self.change.new).map(|edit| &edit.location)
    }

    /// A copy of the database, with the edits so far.
    pub(super) fn edited(&self, db: &dyn Db) -> Database {
        let mut copy = db.scratch();
        for (path, edits) in &self.edits {
            let source = db.file(path).text(db);
            let (mut text, mut done) = (String::new(), 0);
            for Replacement { location, text: name } in edits.values() {
                text.extend([&source[done..location.range.start().into()], name]);
                done = location.range.end().into();
            }
            copy.set_unsaved_text(path, Some((text + &source[done..]).into()));
        }
        copy
    }

    fn respell(&mut self, locations: impl IntoIterator<Item = Location>) {
        locations.into_iter().for_each(|it| self.replace(it, self.change.new.clone()));
    }

    pub(super) fn replace(&mut self, location: Location, text: String) {
        let edits = self.edits.entry(location.path.clone()).or_default();
        edits.insert(location.range.start(), Replacement { location, text });
    }

    fn field(&mut self, view: &RootView<'_>, declaration: Site) {
        let sites = self.fields(view, &[declaration]);
        if operands::may_be_encoded(view, declaration) {
            self.operand(view, &sites);
        }
    }

    fn fields(&mut self, view: &RootView<'_>, starts: &[Site]) -> Vec<Site> {
        let sites: Vec<Site> =
            usages::field_uses(view, starts).into_iter().map(|(site, _)| site).collect();
        self.respell(sites.iter().map(|&site| view.location(site)));
        sites
    }

    fn operand(&mut self, view: &RootView<'_>, starts: &[Site]) {
        let tokens = operands::linked_occurrences(view, starts, &self.change.old).into_iter();
        let (fields, names): (Vec<_>, Vec<_>) =
            tokens.partition(|it| it.spelling == Spelling::Field);
        if !names.is_empty() {
            self.change.is_operand = true;
            self.respell(names.iter().map(|token| token.location(view)));
            self.fields(view, &fields.iter().map(|token| token.site).collect::<Vec<_>>());
        }
    }

    fn records(&mut self, cursor: &Cursor<'_>, def_site: Site) {
        let Change { old, new, records: names, .. } = &mut self.change;
        names.insert(old.clone(), new.clone());
        let mut records = Vec::new();
        cursor.read(|view| {
            let defined = records_defined_at(view, def_site);
            for record in defined.into_iter().filter(|it| !it.is_anonymous()) {
                let name = record.name();
                // The outer parts of a name nearly always come first. `verify` catches the rest.
                let is_outermost = view.outermost_site(record.id()) == Some(def_site);
                let parts =
                    if is_outermost { name.split_once(&*old) } else { name.rsplit_once(&*old) };
                if let Some((before, after)) = parts {
                    names.insert(name.to_string(), format!("{before}{new}{after}"));
                    records.push(record.id());
                }
            }
        });
        let uses = usages::uses_of_records(cursor, &records, None);
        let texts: FxHashMap<_, _> = cursor.loaded.files().collect();
        let written = uses.into_iter().filter(|it| it.kind == ReferenceKind::Use);
        for spelt in written.map(|it| it.location) {
            if let Some(name) = self.change.records.get(&texts[&*spelt.path].text[spelt.range]) {
                self.replace(spelt, name.clone());
            }
        }
    }
}

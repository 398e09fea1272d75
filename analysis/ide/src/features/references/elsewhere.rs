//! References in other roots than the cursor's.

use std::path::PathBuf;

use project::{Db, RootId};
use records::Location;
use records::hir::StatementKind;
use regex::Regex;
use rustc_hash::FxHashSet;

use crate::other_roots::{MAX_ROOTS, in_scratch};
use crate::semantics::{Cursor, Definition, RootView, definition_at, open_roots, usages};
use crate::{Reference, ReferenceKind};

/// `own` are the references in the cursor's root.
pub(super) fn references(
    cursor: &Cursor<'_>,
    own: &[Reference],
    open: &[PathBuf],
) -> Vec<Reference> {
    let db = cursor.db;
    let Some(name) = cursor.read(|view| Name::at(view, cursor, own)) else { return Vec::new() };
    let mut found = Vec::new();
    let mut searched = FxHashSet::from_iter(cursor.loaded.files().map(|it| it.0.to_owned()));
    for root in open_roots(db, open).into_iter().filter(|&root| root != cursor.root) {
        found.extend(name.references(db, root, &mut searched));
    }
    if name.words.is_empty() {
        return found;
    }
    let roots = project::roots_of(db, db.file(&name.declaration.path));
    // A record's name may be computed, but to evaluate all the roots of a library takes too long.
    let may_be_computed = name.record.is_some() && roots.len() <= MAX_ROOTS;
    for root in roots {
        let mut is_needed = false;
        for file in project::included_files(db, root) {
            if searched.contains(file.path(db)) {
                continue;
            } else if may_be_computed || name.words.iter().all(|it| it.is_match(file.text(db))) {
                is_needed = true;
            } else {
                searched.insert(file.path(db).to_owned());
            }
        }
        if is_needed {
            let root = root.root(db).clone();
            found.extend(in_scratch(db, |db| {
                name.references(db, RootId::new(db, root), &mut searched)
            }));
        }
    }
    found
}

/// A definition, in terms that hold in any root.
struct Name {
    declaration: Location,
    /// The declaration of a generated record declares others too.
    record: Option<String>,
    /// What a file must spell to refer to it. Empty if no other file can.
    words: Vec<Regex>,
}

impl Name {
    fn at(view: &RootView<'_>, cursor: &Cursor<'_>, own: &[Reference]) -> Option<Name> {
        let (definition, range) = definition_at(view, cursor)?;
        let word =
            |text: &str| Regex::new(&format!(r"(?-u:\b){}(?-u:\b)", regex::escape(text))).ok();
        let written = &cursor.parsed_file().text[range];
        let words = match definition {
            Definition::Record(record) => {
                let name = view.records().record(record).name().into_owned();
                let declaration = view.location(view.outermost_site(record)?);
                return Some(Name { declaration, words: vec![word(&name)?], record: Some(name) });
            }
            // The names of its records only contain it.
            Definition::DefSite(_) => {
                vec![Regex::new(&regex::escape(written.trim_matches('"'))).ok()?]
            }
            Definition::Variable { name, .. } => match view.statement(name.item) {
                StatementKind::Class { name: template, .. }
                | StatementKind::Multiclass { name: template, .. } => {
                    let argument = Regex::new(&format!(r"[<,]\s*{}\s*=", regex::escape(written)));
                    vec![word(&template.text)?, argument.ok()?]
                }
                StatementKind::Defvar(_)
                | StatementKind::Defset { .. }
                | StatementKind::Deftype { .. } => vec![word(written)?],
                _ => Vec::new(),
            },
            _ => vec![word(written)?],
        };
        let declaration = own.iter().find(|it| it.kind == ReferenceKind::Declaration)?;
        Some(Name { declaration: declaration.location.clone(), record: None, words })
    }

    fn references(
        &self,
        db: &dyn Db,
        root: RootId<'_>,
        searched: &mut FxHashSet<PathBuf>,
    ) -> Vec<Reference> {
        let Location { path, range } = &self.declaration;
        let Some(cursor) = Cursor::in_root(db, root, path, range.start()) else {
            return Vec::new();
        };
        searched.extend(cursor.loaded.files().map(|(path, _)| path.to_owned()));
        let Some(name) = &self.record else { return usages::at(&cursor, None) };
        let record = cursor.read(|view| {
            let record = view.records().def(name)?.id();
            (view.location(view.outermost_site(record)?) == self.declaration).then_some(record)
        });
        usages::uses_of_records(&cursor, record.as_slice(), None)
    }
}

//! From generated names to the C++ that uses them.

use std::path::Path;

use backends::cpp_names::{CppKind, CppLookup};
use cpp::{FileOccurrences, Occurrence, Role, Sources};
use project::{Db, File, RootId, Supplier};
use records::Location;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{TextRange, TextSize};

use super::literals::{Literal, is_same};
use super::mention::{Certainty, Code, is_made_by, split_class};
use super::names::Declared;
use super::words::{spells_namespace, spells_stem};
use crate::semantics::{Cursor, parsed_alone};

pub(crate) struct CppUse<'n> {
    pub(crate) location: Location,
    pub(crate) declared: &'n Declared,
    pub(crate) certainty: Certainty,
}

/// Those of `sources` that may have a likely use: they spell the namespace or the class too.
pub(crate) fn narrowed(sources: &Sources, names: &[Declared]) -> Sources {
    let scopes = FxHashSet::from_iter(names.iter().map(|it| split_class(&it.name.scope).1));
    if scopes.contains("") || scopes.contains("mlir") {
        return sources.clone();
    }
    let paths = FxHashSet::from_iter(scopes.into_iter().flat_map(|it| sources.files_with(it)));
    sources.filter(|path| paths.contains(path))
}

pub(crate) fn uses_in_cpp<'n>(
    db: &dyn Db,
    sources: &Sources,
    names: &'n [Declared],
) -> Vec<CppUse<'n>> {
    let (by_identifier, mut uses) = (by_identifier(names), Vec::new());
    let identifiers = Vec::from_iter(by_identifier.keys().copied());
    for FileOccurrences { path, text, occurrences } in sources.occurrences(&identifiers) {
        db.cancellation_check()();
        let code = Code::new(&text);
        let is_local = |it: &&Occurrence| it.role != Role::Use && it.scope.is_in_function;
        let locals = FxHashSet::from_iter(occurrences.iter().filter(is_local).map(|it| &it.name));
        let mut ceilings = FxHashMap::default();
        for found in &occurrences {
            let is_bare = found.qualifier.is_empty() && !found.is_member_access;
            let judged = by_identifier[found.name.as_str()].iter().filter_map(|&declared| {
                let inherited = || inherited(db, &path, &code, found, declared);
                let mut certainty = code.certainty(found, &declared.name).or_else(inherited)?;
                if is_bare && locals.contains(&found.name) {
                    certainty = certainty.min(Certainty::Possible("may be a local variable"));
                }
                let key = (&declared.path, declared.name.kind, &declared.name.identifier);
                let ceiling = ceilings.entry(key).or_insert_with(|| ceiling(db, &path, declared));
                match (*ceiling)? {
                    Certainty::Certain => Some((certainty, declared)),
                    // One doubt on top of another is no use.
                    lower => (certainty == Certainty::Certain).then_some((lower, declared)),
                }
            });
            uses.extend(best(judged, &path, found.range));
        }
    }
    uses
}

/// A hand-written class, such as `ConstantIntOp`, may derive from a generated one.
fn inherited(
    db: &dyn Db,
    path: &Path,
    code: &Code<'_>,
    found: &Occurrence,
    declared: &Declared,
) -> Option<Certainty> {
    if declared.name.kind != CppKind::Accessor {
        return None;
    }
    let class = code.class_of(found).filter(|class| class.name.ends_with("Op"))?;
    let mut suppliers = project::suppliers(db, db.file(path)).iter();
    let is_generated = suppliers.any(|&it| spells_stem(db, it, &class.name));
    (!is_generated).then_some(Certainty::Possible("may be inherited by a hand-written class"))
}

/// Whether a C++ file includes the generated code that has the name, or lies beside its root.
pub(crate) fn is_supplied(db: &dyn Db, path: &Path, declared: &Declared) -> bool {
    let source = db.file(&declared.path);
    suppliers_of(db, path, declared.name.kind).any(|it| it.sources(db).contains(&source))
}

fn suppliers_of(db: &dyn Db, path: &Path, kind: CppKind) -> impl Iterator<Item = Supplier> {
    project::suppliers(db, db.file(path)).iter().copied().filter(move |&it| is_made_by(kind, it))
}

/// How certain a use in this file can be. `None` if the name means something else there.
fn ceiling(db: &dyn Db, path: &Path, declared: &Declared) -> Option<Certainty> {
    const UNSEEN: &str = "stands in a file that is not seen to include its generated code";
    let name = &declared.name;
    if is_supplied(db, path, declared) {
        return Some(Certainty::Certain);
    }
    let scope = split_class(&name.scope).1;
    let is_rival = |supplier| match name.kind.lookup() {
        _ if name.kind == CppKind::Option => true,
        CppLookup::Member => spells_stem(db, supplier, scope),
        _ => {
            spells_stem(db, supplier, &name.identifier)
                && (scope.is_empty() || spells_namespace(db, supplier, scope))
        }
    };
    match name.kind.lookup() {
        CppLookup::SubtargetMember => None,
        _ if suppliers_of(db, path, name.kind).any(is_rival) => None,
        CppLookup::Scoped if scope.is_empty() => Some(Certainty::Possible(UNSEEN)),
        _ => Some(Certainty::Likely(UNSEEN)),
    }
}

/// In those `.td` files of `roots` that are not yet `searched`. Only the cursor's is evaluated.
pub(crate) fn uses_in_literals<'db, 'n>(
    cursor: &Cursor<'db>,
    roots: impl IntoIterator<Item = RootId<'db>>,
    names: &'n [Declared],
) -> Vec<CppUse<'n>> {
    let (db, by_identifier) = (cursor.db, by_identifier(names));
    // Too many names for one regex are too many for it to save any work.
    let any_name = Regex::new(&Vec::from_iter(by_identifier.keys().copied()).join("|"));
    let any_name = any_name.or_else(|_| Regex::new(r"\w+")).expect("a valid regex");
    let roots = [cursor.root].into_iter().chain(roots);
    let files = FxHashSet::<File>::from_iter(roots.flat_map(|it| project::included_files(db, it)));
    let mut uses = Vec::new();
    for file in files {
        let (path, mut done) = (file.path(db), TextSize::default());
        for hit in any_name.find_iter(file.text(db)) {
            let offset = TextSize::new(hit.start() as u32);
            if offset < done {
                continue;
            }
            let inside = Cursor::in_root(db, cursor.root, path, offset);
            let parsed = inside.map_or_else(|| parsed_alone(db, path), |it| it.parsed_file());
            let Some(mut literal) = Literal::at(path, parsed, offset) else { continue };
            done = literal.range.end();
            if let Some(inside) = inside.filter(|_| names[0].name.kind == CppKind::Accessor) {
                inside.read(|view| inside.site(view).map(|site| literal.find_owners(view, site)));
            }
            for found in cpp::occurrences(literal.text, |it| by_identifier.contains_key(it)) {
                let namesakes = &by_identifier[found.name.as_str()];
                let is_named =
                    |owner: &String| namesakes.iter().any(|it| is_same(owner, &it.name.scope));
                let ceiling =
                    match literal.owners.iter().all(is_named) || !literal.is_of_owner(&found) {
                        true => Certainty::Certain,
                        false => Certainty::Likely("stands in code that other classes share"),
                    };
                let judged = (namesakes.iter())
                    .filter_map(|&it| Some((literal.certainty(&found, it)?.min(ceiling), it)));
                uses.extend(best(judged, path, found.range + literal.range.start()));
            }
        }
    }
    uses
}

fn by_identifier(names: &[Declared]) -> FxHashMap<&str, Vec<&Declared>> {
    records::grouped(names, |it| it.name.identifier.as_str()).into_iter().collect()
}

fn best<'n>(
    judged: impl Iterator<Item = (Certainty, &'n Declared)>,
    path: &Path,
    range: TextRange,
) -> Option<CppUse<'n>> {
    let (certainty, declared) = judged.max_by_key(|&(certainty, _)| certainty)?;
    Some(CppUse { location: Location { path: path.to_owned(), range }, declared, certainty })
}

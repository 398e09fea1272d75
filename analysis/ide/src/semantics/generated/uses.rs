//! From generated names to the C++ that uses them.

use std::path::Path;

use backends::cpp_names::{CppKind, CppLookup};
use cpp::{FileOccurrences, Occurrence, Role, Sources};
use project::{Db, File, RootId, Supplier};
use records::Location;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::TextSize;

use super::literals::{Literal, is_same};
use super::mention::{Certainty, Code, is_bare, is_local, is_made_by, split_class};
use super::names::Declared;
use super::words::{spells_namespace, spells_stem};
use crate::semantics::{Cursor, parsed_alone};

pub(crate) struct CppUse<'n> {
    pub(crate) location: Location,
    pub(crate) declared: &'n Declared,
    pub(crate) certainty: Certainty,
    /// With no qualifier and no object.
    pub(crate) is_bare: bool,
}

/// Lookup reaches the generated name, unless it stops at a hand-written one.
pub(crate) const REDEFINED: Certainty = Certainty::Possible("is also defined in its file");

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
        let names_of = |is_wanted: fn(&Occurrence) -> bool| {
            FxHashSet::from_iter(occurrences.iter().filter(|it| is_wanted(it)).map(|it| &it.name))
        };
        let locals = names_of(is_local);
        let defined = names_of(|it| it.role == Role::Definition && is_bare(it));
        let mut ceilings = FxHashMap::default();
        for found in &occurrences {
            let is_bare = is_bare(found);
            let judged = by_identifier[found.name.as_str()].iter().filter_map(|&declared| {
                let inherited = || inherited(db, &path, &code, found, declared);
                let mut certainty = code.certainty(found, &declared.name).or_else(inherited)?;
                if is_bare && locals.contains(&found.name) {
                    certainty = certainty.min(Certainty::Possible("may be a local variable"));
                } else if is_bare
                    && certainty == Certainty::Certain
                    && declared.name.kind.lookup() == CppLookup::Scoped
                    && defined.contains(&found.name)
                {
                    certainty = REDEFINED;
                }
                let key = (&declared.path, declared.name.kind, &declared.name.identifier);
                let ceiling = ceilings.entry(key).or_insert_with(|| ceiling(db, &path, declared));
                match (*ceiling)? {
                    Certainty::Certain => Some((certainty, declared)),
                    // One doubt on top of another is no use.
                    lower => (certainty == Certainty::Certain).then_some((lower, declared)),
                }
            });
            uses.extend(best(judged, &path, found, TextSize::default()));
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

/// In the `.td` files of the cursor's root and of `roots`. Only the cursor's is evaluated.
pub(crate) fn uses_in_literals<'db, 'n>(
    cursor: &Cursor<'db>,
    roots: impl IntoIterator<Item = RootId<'db>>,
    names: &'n [Declared],
) -> Vec<CppUse<'n>> {
    let roots = [cursor.root].into_iter().chain(roots);
    in_files(cursor, roots.flat_map(|it| project::included_files(cursor.db, it)).collect(), names)
}

/// A `.td` file can name a class, as in `HasParent<"scf::ForOp">`, and not include its record.
pub(crate) fn uses_in_other_roots<'n>(
    cursor: &Cursor<'_>,
    names: &'n [Declared],
) -> Vec<CppUse<'n>> {
    const ELSEWHERE: Certainty =
        Certainty::Likely("stands in a file that does not include its record");
    let Some(first) = names.first() else { return Vec::new() };
    let scoped = names.iter().map(|it| &it.name).filter(|it| !it.scope.is_empty());
    let marks = FxHashSet::from_iter(scoped.map(|it| match it.kind.lookup() {
        CppLookup::Member => split_class(&it.scope).1.to_owned(),
        _ => format!("{}::", split_class(&it.scope).1),
    }));
    let db = cursor.db;
    let mut files = FxHashSet::from_iter(project::files_around(db, db.file(&first.path)));
    project::included_files(db, cursor.root).for_each(|it| _ = files.remove(&it));
    files.retain(|file| {
        file.path(db).parent() == first.path.parent()
            || marks.iter().any(|it| file.text(db).contains(it.as_str()))
    });
    let uses = in_files(cursor, files, names).into_iter().filter(|it| it.certainty.is_likely());
    uses.map(|it| CppUse { certainty: ELSEWHERE, ..it }).collect()
}

fn in_files<'n>(
    cursor: &Cursor<'_>,
    files: FxHashSet<File>,
    names: &'n [Declared],
) -> Vec<CppUse<'n>> {
    let (db, by_identifier) = (cursor.db, by_identifier(names));
    // Too many names for one regex are too many for it to save any work.
    let any_name = Regex::new(&Vec::from_iter(by_identifier.keys().copied()).join("|"));
    let any_name = any_name.or_else(|_| Regex::new(r"\w+")).expect("a valid regex");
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
                uses.extend(best(judged, path, &found, literal.range.start()));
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
    found: &Occurrence,
    start: TextSize,
) -> Option<CppUse<'n>> {
    let (certainty, declared) = judged.max_by_key(|&(certainty, _)| certainty)?;
    let location = Location { path: path.to_owned(), range: found.range + start };
    Some(CppUse { location, declared, certainty, is_bare: is_bare(found) })
}

//! The methods that records name, as in `PrintMethod = "printMemory"`.

use std::path::Path;

use backends::llvm::methods::Method;
use backends::td;
use cpp::{InMacro, Occurrence, Role, Sources};
use records::{Location, provenance};
use rustc_hash::FxHashSet;

use super::{best, locations};
use crate::semantics::Cursor;
use crate::semantics::dependents::records_under;
use crate::{latest, queries};

/// A part that is pasted into more names leads to the first ones only.
const MAX_METHODS: usize = 200;

/// The methods whose name is `word`, or is made from it.
pub(super) fn named_at<'db>(cursor: &Cursor<'db>, word: &Occurrence) -> Vec<&'db Method> {
    latest::require_exact();
    let all = queries::named_methods(cursor.db, cursor.root).iter();
    let mut candidates = Vec::from_iter(all.filter(|it| it.stem().contains(&*word.name)));
    let Some(site) = cursor.read(|view| cursor.site(view)).filter(|_| !candidates.is_empty())
    else {
        return Vec::new();
    };
    let around = cursor.read(|view| records_under(view, &[site]).concat());
    let (around, mut seen) = (FxHashSet::from_iter(around), FxHashSet::default());
    let namesake = candidates.iter().copied().find(|it| it.name == word.name);
    candidates.retain(|it| around.contains(&it.record) && seen.insert((&it.name, it.generator())));
    candidates.truncate(MAX_METHODS);
    cursor.trace(|scratch| {
        candidates.retain(|method| {
            let place = method.place_of(&word.name);
            let trace = place.and_then(|place| provenance::trace(scratch, &place));
            trace.is_some_and(|it| it.marks.iter().any(|(mark, _)| mark.site == site))
        })
    });
    // No record lies under a `let` at the top level, or a `defvar` there.
    if candidates.is_empty() { Vec::from_iter(namesake) } else { candidates }
}

pub(super) fn definitions(cursor: &Cursor<'_>, methods: &[&Method]) -> Vec<Location> {
    let (db, root) = (cursor.db, cursor.root.root(cursor.db).path());
    let folder = root.parent().unwrap_or(root);
    let target = cursor.read(|view| {
        let targets = view.records().derived_from(td::Target);
        targets.first().map_or("", |it| it.given_name()).to_owned()
    });
    let found = search(&project::cpp_sources_in(db, folder), &target, methods);
    if !found.is_empty() {
        return found;
    }
    // The folders beside a target's are those of other targets.
    let is_of_other_target = |path: &Path| {
        let targets = folder.parent().filter(|it| it.ends_with("Target"));
        targets.is_some_and(|targets| path.starts_with(targets))
    };
    search(&project::cpp_sources(db, root).filter(|it| !is_of_other_target(it)), &target, methods)
}

fn search(sources: &Sources, target: &str, methods: &[&Method]) -> Vec<Location> {
    let files = sources.occurrences(&Vec::from_iter(methods.iter().map(|it| it.name.as_str())));
    let mut all = Vec::new();
    for method in methods {
        // `printOperand` is a method of two classes, and one folder can hold two targets.
        let callers = sources.files_with(method.landmark());
        let rank = |path: &Path, found: &Occurrence| {
            let is_in_macro = matches!(found.in_macro, Some(InMacro::Argument(_)));
            let is_declared = found.role != Role::Use && !found.is_variable;
            let may_declare = is_declared || is_in_macro || found.role == Role::Definition;
            let is_wanted = found.name == method.name && !found.scope.is_in_function;
            let shares = |part: fn(&Path) -> Option<&std::ffi::OsStr>| {
                callers.iter().any(|caller| part(caller) == part(path))
            };
            let shares_folder = callers.iter().any(|caller| caller.parent() == path.parent());
            let is_named = path.file_name()?.as_encoded_bytes().starts_with(target.as_bytes());
            let nearness = (shares(Path::file_stem), shares_folder, is_named);
            (is_wanted && may_declare).then_some((nearness, found.role))
        };
        let found = locations(best(&files, rank));
        let pastes = found.is_empty().then(|| sources.pastes(&method.name)).into_iter().flatten();
        for location in pastes.map(|it| Location { path: it.path, range: it.range }).chain(found) {
            if !all.contains(&location) {
                all.push(location);
            }
        }
    }
    all
}

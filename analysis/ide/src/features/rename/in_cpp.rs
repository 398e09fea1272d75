//! Follows a rename into the C++ that uses the generated names.

use std::iter;
use std::path::PathBuf;

use backends::cpp_names::{self, CppKind, CppName};
use backends::mlir::is_cpp_keyword;
use cpp::Sources;
use project::{Db, Root, RootId};
use records::Location;
use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::defs;
use super::guesses::{self, Guess};
use super::headers::is_llvms_header;
use super::{Doubt, RenameError, Renaming, position, positions};
use crate::Replacement;
use crate::semantics::generated::{
    Certainty, Declared, REDEFINED, declared, is_supplied, uses_in_cpp, uses_in_literals,
    uses_in_other_roots,
};
use crate::semantics::{Cursor, RootView};

/// It gives a table's options another prefix than `OPT_`.
const OPTION_PREFIX_MACRO: &str = "LLVM_MAKE_OPT_ID_WITH_ID_PREFIX";

/// A generated name that changes.
pub(super) struct Respelling {
    old: Declared,
    new: CppName,
    /// Another record still gives the old name.
    is_shared: bool,
}

/// For two roots with the same records. The error ends the sentence "renaming would …".
pub(super) fn respellings(
    old: &RootView<'_>,
    new: &RootView<'_>,
) -> Result<Vec<Respelling>, String> {
    let [was, is] = [old, new].map(|view| {
        let records = view.records();
        cpp_names::of_records(records, defs(view).into_iter().map(|it| records.record(it)))
    });
    if was.len() != is.len() {
        return Err("change which C++ names are generated".to_owned());
    }
    let is_kept = |(was, is): &(&CppName, &CppName)| was.identifier == is.identifier;
    let (kept, changed): (Vec<_>, Vec<_>) = iter::zip(&was, &is).partition(is_kept);
    let kept = FxHashSet::from_iter(kept.iter().map(|(_, it)| (&it.scope, &it.identifier)));
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for (was, is) in changed.into_iter().filter(|(it, _)| seen.insert((&it.scope, &it.identifier)))
    {
        if is.kind != CppKind::NamedOperand && kept.contains(&(&is.scope, &is.identifier)) {
            return Err(format!("generate the C++ name `{is}` twice"));
        }
        let is_shared = kept.contains(&(&was.scope, &was.identifier));
        found.extend(declared(old, was).map(|old| Respelling { old, new: is.clone(), is_shared }));
    }
    Ok(found)
}

/// Adds the edits in C++ files and in code blocks, of which only those of the `roots` are certain.
pub(super) fn follow<'r>(
    cursor: &Cursor<'_>,
    roots: impl Iterator<Item = &'r Root>,
    respellings: &[Respelling],
    guesses: &[Guess],
    renaming: &mut Renaming,
) -> Result<(), RenameError> {
    let known = respellings.first().map(|it| &it.old.path);
    let Some(near) = known.or(guesses.first().map(|it| &it.source)) else { return Ok(()) };
    let sources = project::fresh_cpp_sources(cursor.db, near);
    if !sources.is_complete() {
        return Err(RenameError("the name may be used in C++ that could not be searched".into()));
    }
    if known.is_some() {
        respell(cursor, roots, &sources, respellings, renaming)?;
    }
    let edits = renaming.certain.iter().chain(renaming.doubts.iter().map(|it| &it.replacement));
    let mut edited = FxHashSet::from_iter(edits.map(|it| it.location.clone()));
    let doubts = guesses::doubts(cursor.db, &sources, guesses).into_iter();
    renaming.doubts.extend(doubts.filter(|it| edited.insert(it.replacement.location.clone())));
    Ok(())
}

fn respell<'r>(
    cursor: &Cursor<'_>,
    roots: impl Iterator<Item = &'r Root>,
    sources: &Sources,
    respellings: &[Respelling],
    renaming: &mut Renaming,
) -> Result<(), RenameError> {
    let db = cursor.db;
    check_macros(db, sources, respellings)?;
    let with_new_name = check_clashes(db, sources, respellings)?;

    let by_name = FxHashMap::from_iter(
        respellings.iter().map(|it| ((&it.old.name.scope, &it.old.name.identifier), it)),
    );
    let names = Vec::from_iter(by_name.values().map(|it| it.old.clone()));
    let mut uses = uses_in_literals(cursor, roots.map(|it| RootId::new(db, it.clone())), &names);
    // The code of a header cannot know of the records that are made from it.
    uses.retain(|it| !is_llvms_header(db, &it.location.path, cursor.root.root(db)));
    uses.extend(uses_in_other_roots(cursor, &names));
    uses.extend(uses_in_cpp(db, sources, &names));
    let mut edited = FxHashSet::from_iter(renaming.certain.iter().map(|it| it.location.clone()));
    for found in uses.into_iter().filter(|it| edited.insert(it.location.clone())) {
        let old = &found.declared.name;
        let Respelling { new, is_shared, .. } = by_name[&(&old.scope, &old.identifier)];
        if new.identifier.starts_with(|it: char| it.is_ascii_digit())
            || is_cpp_keyword(&new.identifier)
        {
            let (name, place) = (&new.identifier, position(db, &found.location));
            return Err(RenameError(format!(
                "`{name}` is no name in C++, which uses it at {place}"
            )));
        }
        let may_be_hidden = found.is_bare && with_new_name.contains(&found.location.path);
        let replacement =
            Replacement { location: found.location, text: new.identifier.to_string() };
        let reason = match found.certainty {
            Certainty::Possible(reason) | Certainty::Likely(reason) => reason,
            Certainty::Certain if *is_shared => "is also generated from what is not renamed",
            Certainty::Certain if may_be_hidden => {
                "has no namespace, and its file has the new name already"
            }
            Certainty::Certain => {
                renaming.certain.push(replacement);
                continue;
            }
        };
        let reason = format!("`{}` {reason}", old.identifier);
        renaming.doubts.push(Doubt { replacement, reason });
    }
    Ok(())
}

/// A name that a macro pastes together is written nowhere, so no edit can change it.
fn check_macros(db: &dyn Db, sources: &Sources, all: &[Respelling]) -> Result<(), RenameError> {
    let pasted = sources.pasted(&Vec::from_iter(all.iter().map(|it| &*it.old.name.identifier)));
    for old in all.iter().map(|it| &it.old) {
        let identifier = &*old.name.identifier;
        let pastes = pasted.contains(identifier).then(|| sources.pastes(identifier));
        // A macro that only generated code calls is given the new name.
        let pastes = pastes.into_iter().flatten().filter(|it| it.is_called).filter(|it| {
            match it.qualifier.last() {
                Some(namespace) if !old.name.scope.is_empty() => {
                    old.name.scope.rsplit("::").next() == Some(namespace)
                }
                _ => is_supplied(db, &it.path, old),
            }
        });
        let mut places =
            Vec::from_iter(pastes.map(|it| Location { path: it.path, range: it.range }));
        if old.name.kind == CppKind::Option {
            let files = sources.occurrences(&[OPTION_PREFIX_MACRO]).into_iter();
            places.extend(files.filter(|it| is_supplied(db, &it.path, old)).filter_map(|it| {
                Some(Location { range: it.occurrences.first()?.range, path: it.path })
            }));
        }
        if !places.is_empty() {
            let (name, places) = (&old.name, positions(db, places.iter()));
            return Err(RenameError(format!("a macro may paste `{name}` together, at {places}")));
        }
    }
    Ok(())
}

/// Gives the files where a new name stands alone for something else, which may hide it.
fn check_clashes(
    db: &dyn Db,
    sources: &Sources,
    all: &[Respelling],
) -> Result<FxHashSet<PathBuf>, RenameError> {
    let new = all.iter().filter(|it| it.new.kind != CppKind::NamedOperand);
    let new = Vec::from_iter(new.map(|it| Declared { name: it.new.clone(), ..it.old.clone() }));
    let uses = uses_in_cpp(db, sources, &new);
    let Some(clash) =
        uses.iter().find(|it| [Certainty::Certain, REDEFINED].contains(&it.certainty))
    else {
        return Ok(uses
            .iter()
            .filter(|it| it.is_bare)
            .map(|it| it.location.path.clone())
            .collect());
    };
    let (name, place) = (&clash.declared.name, position(db, &clash.location));
    Err(RenameError(format!("C++ already has the name `{name}`, at {place}")))
}

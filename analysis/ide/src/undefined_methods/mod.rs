//! Warns of a method that generated code will call, and that the project's C++ lacks.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::iter;
use std::path::Path;

use backends::llvm::methods::{self, Method};
use backends::{Generator, OwnedContext, td};
use cpp::{Role, Sources};
use project::{Db, MethodCode, RootId};
use records::wording::nearest;
use records::{Diagnostic, Family, Finding, Fix, provenance};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::queries;

/// No query, since it reads the C++ sources. The whole project is indexed only for a name that the
/// root's own folder lacks.
pub(crate) fn check(db: &dyn Db, root: RootId<'_>, families: &[Family]) -> Vec<Diagnostic> {
    let path = root.root(db).path();
    let is_on = || {
        let code = records::Code::from(MethodCode::UndefinedMethod).name();
        project::settings_for(db, db.file(path)).levels.get(code) != Some(&None)
    };
    if !families.contains(&Family::Lints) || !is_on() || queries::named_methods(db, root).is_empty()
    {
        return Vec::new();
    }
    let own = project::known_cpp_sources_in(db, path.parent().unwrap_or(path));
    let mut missing = Vec::from_iter(queries::named_methods(db, root));
    let landmarks = own.occurring(&distinct(missing.iter().map(|it| it.landmark())));
    missing.retain(|it| landmarks.contains(it.landmark()));
    // Any mention will do, as a macro may make a definition of it.
    remove_found(&mut missing, |names| own.occurring(names));
    remove_found(&mut missing, |names| own.pasted(names));
    if !missing.is_empty() {
        missing = still_needed(db, root, &missing);
    }
    if missing.is_empty() || !own.is_complete() {
        return Vec::new();
    }
    let all = project::cpp_sources(db, path);
    if !all.is_complete() {
        return Vec::new();
    }
    remove_found(&mut missing, |names| all.occurring(names));

    let mut by_landmark = BTreeMap::<_, Vec<_>>::new();
    missing.into_iter().for_each(|it| by_landmark.entry(it.landmark()).or_default().push(it));
    let mut findings = Vec::new();
    for (landmark, mut missing) in by_landmark {
        let callers = own.files_with(landmark);
        if missing[0].generator() == Generator::CallingConv && !includes_conventions(&own, &callers)
        {
            continue;
        }
        let Some(visible) = with_headers(&all, &callers) else { continue };
        remove_found(&mut missing, |names| visible.pasted(names));
        let functions = functions_near(&own, &callers);
        findings.extend(missing.into_iter().map(|it| finding(it, &functions)));
    }
    locate(db, root, &findings)
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    FxHashSet::from_iter(names).into_iter().collect()
}

fn remove_found<'m>(
    methods: &mut Vec<&'m Method>,
    find: impl Fn(&[&'m str]) -> FxHashSet<&'m str>,
) {
    let found = find(&distinct(methods.iter().map(|&it| it.name.as_str())));
    methods.retain(|it| !found.contains(it.name.as_str()));
}

/// Those that are called, and that no generator defines.
fn still_needed<'m>(db: &dyn Db, root: RootId<'_>, missing: &[&'m Method]) -> Vec<&'m Method> {
    let (config, evaluation) = (queries::config(db, root), queries::records(db, root).read());
    let records = evaluation.records();
    let context = OwnedContext::new(records, config, db.cancellation_check());
    let mut called = methods::called(context.context(), missing);
    called.retain(|it| !records.def(&it.name).is_some_and(|def| def.is_a(td::CallingConv)));
    called
}

/// Many files have a `CCState`, so there the landmark does not tell that the caller is present.
fn includes_conventions(sources: &Sources, files: &[&Path]) -> bool {
    let mut texts = files.iter().filter_map(|path| sources.text(path));
    texts.any(|text| cpp::includes(&text).any(|it| it.contains("CallingConv.inc")))
}

/// The files and all that they include. `None` if one that could define a method is missing.
fn with_headers(sources: &Sources, files: &[&Path]) -> Option<Sources> {
    let mut seen = FxHashSet::from_iter(files.iter().copied());
    let mut pending = files.to_vec();
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    sources.paths().for_each(|path| by_name.entry(file_name(path)).or_default().push(path));
    while let Some(includer) = pending.pop() {
        let text = sources.text(includer)?;
        for name in cpp::includes(&text).filter_map(own_file_name) {
            let is_generated = name.ends_with(".inc") && name.contains("Gen");
            let namesakes = by_name.get(name).map_or(&[][..], Vec::as_slice);
            if namesakes.is_empty() && !is_generated {
                return None;
            }
            // Other projects of the checkout have headers that are named after the target too.
            let nearness = |it: &Path| iter::zip(it, includer).take_while(|(a, b)| a == b).count();
            let most = namesakes.iter().map(|it| nearness(it)).max();
            let nearest = namesakes.iter().copied().filter(|it| Some(nearness(it)) == most);
            pending.extend(nearest.filter(|it| seen.insert(it)));
        }
    }
    Some(sources.filter(|path| seen.contains(path)))
}

/// `None` for a header of LLVM or of the standard library, which defines no method of a target.
fn own_file_name(include: &str) -> Option<&str> {
    let path = include.trim_matches(['"', '<', '>']);
    let is_standard =
        include.starts_with('<') && !path.contains(|it: char| it == '/' || it.is_uppercase());
    path.rsplit('/').next().filter(|_| !is_standard && !path.starts_with("llvm"))
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

/// The functions that these files and their headers declare.
fn functions_near(sources: &Sources, files: &[&Path]) -> Vec<String> {
    let is_near = |path: &&Path| files.iter().any(|it| it.file_stem() == path.file_stem());
    let texts = sources.paths().filter(is_near).filter_map(|path| sources.text(path));
    let found = texts.flat_map(|text| cpp::occurrences(&text, |_| true));
    let functions = found.filter(|it| it.is_call && it.role != Role::Use && !it.is_variable);
    functions.map(|it| it.name.into()).collect()
}

fn finding(method: &Method, functions: &[String]) -> Finding {
    let (name, generator, (prefix, suffix)) = (&method.name, method.generator(), method.affixes());
    let alike = functions.iter().filter(|it| it.starts_with(prefix) && it.ends_with(suffix));
    let near = nearest(name, alike.map(String::as_str));
    let advice = near.first().map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
    let message = format!(
        "no C++ of the project defines `{name}`, which the output of `-{}` calls{advice}",
        generator.name()
    );
    let place = method.place();
    // A record's own name has other uses, so it takes a rename.
    let stems = near.iter().filter_map(|it| it.strip_prefix(prefix)?.strip_suffix(suffix));
    let fixes = Fix::renames(method.stem(), stems.filter(|_| place.field.is_some()));
    Finding::new(MethodCode::UndefinedMethod, place, message).with_fixes(fixes)
}

fn locate(db: &dyn Db, root: RootId<'_>, findings: &[Finding]) -> Vec<Diagnostic> {
    if findings.is_empty() {
        return Vec::new();
    }
    let loaded = project::load(db, root);
    let mut found = provenance::locate(&queries::records(db, root).read(), findings, loaded);
    found.retain(|it| it.code == MethodCode::UndefinedMethod.into());
    found
}

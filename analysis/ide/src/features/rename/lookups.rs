//! Generators find classes, fields and defs by name. They must find the same after a rename.

use std::iter;

use backends::lookups::{self, Lookup};
use project::{Db, Root, RootId};
use records::eval::Scratch;
use records::{Location, Place, provenance};

use super::plan::{Change, Plan};
use super::{RenameError, position};
use crate::queries;
use crate::semantics::RootView;

/// Refuses what a generator whose names we do not have is likely to look for.
pub(super) fn check_opaque_steps(db: &dyn Db, root: &Root, plan: &Plan) -> Result<(), RenameError> {
    let build = project::build_facts(db, root);
    let Some(step) = lookups::opaque_step(&build) else { return Ok(()) };
    let evaluation = queries::records(db, RootId::new(db, root.clone())).read();
    let is_marker = |name: &&String| evaluation.records().def(name).is_some_and(lookups::is_marker);
    let marker = plan.change.records.keys().filter(is_marker).min();
    match plan.is_class_or_field.then_some(&plan.change.old).or(marker) {
        None => Ok(()),
        Some(name) => Err(RenameError(format!(
            "the build runs `-{step}`, which may look for `{name}` by its name"
        ))),
    }
}

/// Refuses a name that the sources of a generator list, or may list where we cannot see them.
pub(super) fn check_listed(db: &dyn Db, root: &Root, plan: &Plan) -> Result<(), RenameError> {
    let mark = RootView::read(db, RootId::new(db, root.clone()), |view| {
        let defs = plan.change.records.keys().filter_map(|name| view.records().def(name));
        defs.filter_map(lookups::mark_of_listing_generator).next()
    });
    let Some(mark) = mark else { return Ok(()) };
    let sources = project::fresh_cpp_sources(db, root.path());
    let homes = sources.in_strings(mark);
    let generator = sources.filter(|path| homes.iter().any(|(it, _)| it.parent() == path.parent()));
    let names = plan.change.names();
    let listed = || {
        let file = generator.occurrences(&names).into_iter().next()?;
        Some((file.path, file.occurrences.first()?.range))
    };
    let quoted = || {
        let likely = generator.occurring_in_strings(&names);
        let names = names.iter().filter(|it| likely.contains(*it));
        names.flat_map(|name| generator.in_strings(name)).next()
    };
    let effect = match listed().or_else(quoted) {
        Some((path, range)) => {
            let place = position(db, &Location { path, range });
            format!("affect a generator, which has one of the names at {place}")
        }
        None if generator.is_empty() => {
            "need the sources of `llvm-tblgen`, which list such records by name".to_owned()
        }
        None => return Ok(()),
    };
    Err(RenameError::would(&plan.change, &effect))
}

/// Adds the strings that name what is renamed, such as the `RowFields` of a mapping.
pub(super) fn follow_strings(db: &dyn Db, root: &Root, plan: &mut Plan) {
    let before = lookups_in(db, root, &plan.change);
    if before.iter().all(|lookup| lookup.string.is_none()) {
        return;
    }
    let after = lookups_in(&plan.edited(db), root, &plan.change);
    let id = RootId::new(db, root.clone());
    for (was, is) in iter::zip(before, after) {
        if let Some(place) = was.string.filter(|_| is.found < was.found && is.name == was.name)
            && let Some(new) = plan.change.new_name(&was.name).map(str::to_owned)
            && let Some(location) = literal(db, id, &place, &was.name)
        {
            let record =
                RootView::read(db, id, |view| view.store.record_name(place.record).into_owned());
            plan.change.strings.extend(place.field.map(|field| (record, field.into())));
            plan.replace(location, new);
        }
    }
}

/// The end of "renaming would …", if a generator would find something else.
pub(super) fn first_changed(
    [before, after]: [&dyn Db; 2],
    root: &Root,
    change: &Change,
) -> Option<String> {
    let mut pairs = iter::zip(lookups_in(before, root, change), lookups_in(after, root, change));
    let (Lookup { reader, name, .. }, _) = pairs.find(|(was, is)| was.found != is.found)?;
    Some(format!("affect {reader}, which looks for the name `{name}`"))
}

fn lookups_in(db: &dyn Db, root: &Root, change: &Change) -> Vec<Lookup> {
    let build = project::build_facts(db, root);
    let evaluation = queries::records(db, RootId::new(db, root.clone())).read();
    lookups::lookups(evaluation.records(), &build, &change.names())
}

/// Where a string is written, if it is not computed.
fn literal(db: &dyn Db, root: RootId<'_>, place: &Place, text: &str) -> Option<Location> {
    RootView::read(db, root, |view| {
        let trace = Scratch::with(view.store, |scratch| provenance::trace(scratch, place))?;
        let mut sites = trace.marks.iter().map(|(mark, _)| mark.site);
        let site = sites.rfind(|&site| {
            view.plain_string(site).is_some_and(|it| view.parsed_file(site).text[it] == *text)
        })?;
        Some(view.name_location(site))
    })
}

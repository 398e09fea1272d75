//! Verifies a rename by applying it to a copy of a root.

use std::mem::discriminant;

use backends::llvm::Target;
use backends::llvm::combiners::CombinerCode::UnfinishedCombineRule;
use backends::llvm::scheduling::Schedule;
use backends::lookups::opaque_step;
use backends::{Config, OwnedContext};
use project::{Db, Root, RootId};
use records::store::{Referent, Site};
use records::{Code, Diagnostic, Family, Severity};
use rustc_hash::FxHashSet;

use super::comparison::first_difference;
use super::guesses::{self, Guess};
use super::in_cpp::{Respelling, respellings};
use super::plan::Plan;
use super::{lookups, position};
use crate::queries;
use crate::semantics::RootView;

/// Gives the C++ names that do or may change. The error ends the sentence "renaming would …".
pub(super) fn verify(
    before: &dyn Db,
    root: &Root,
    plan: &Plan,
) -> Result<(Vec<Respelling>, Vec<Guess>), String> {
    let (after, change): (&dyn Db, _) = (&plan.edited(before), &plan.change);
    if let Some(effect) = lookups::first_changed([before, after], root, change) {
        return Err(effect);
    }
    // The backends look records up by name too, as in `(sequence "R%u", 0, 7)`.
    let key = |db, error: &Diagnostic| (error.code, position(db, &error.location));
    let known: FxHashSet<_> = errors(before, root).map(|error| key(before, &error)).collect();
    if let Some(error) = errors(after, root).find(|error| !known.contains(&key(after, error))) {
        let place = position(after, &error.location);
        return Err(format!("cause an error at {place}: {}", error.message));
    }
    let configs = [before, after].map(|db| queries::config(db, RootId::new(db, root.clone())));
    let [(old, old_text), (new, new_text)] = [before, after].map(|db| {
        let root = RootId::new(db, root.clone());
        (queries::records(db, root).read(), project::load(db, root))
    });
    let (old, new) = (RootView::new(&old, old_text), RootView::new(&new, new_text));
    if let Some(site) = first_captured(&old, &new) {
        let place = position(after, &new.location(site));
        return Err(format!("give the `{}` at {place} another meaning", new.text(site)));
    }
    let difference = first_difference(&old, &new, change).or_else(|| {
        let renames_records = !change.records.is_empty();
        let site = renames_records.then(|| first_rescheduled(before, [&old, &new], configs))??;
        Some((site, "change which instructions an `instregex` matches".to_owned()))
    });
    if let Some((site, difference)) = difference {
        return Err(format!("{difference} (see {})", position(before, &old.location(site))));
    }
    let is_opaque = opaque_step(&project::build_facts(before, root)).is_some();
    Ok((respellings(&old, &new)?, guesses::collect([&old, &new], change, is_opaque)))
}

fn errors(db: &dyn Db, root: &Root) -> impl Iterator<Item = Diagnostic> {
    // At their own levels: an error that is shown as a warning may still break the build.
    let all = queries::diagnostics(db, RootId::new(db, root.clone()), Family::ALL.to_vec());
    // A combine rule must stay whole even if no combiner uses it yet.
    let breaks =
        |code: Code| code.severity() == Severity::Error || code == UnfinishedCombineRule.into();
    all.iter().filter(move |diagnostic| breaks(diagnostic.code)).cloned()
}

/// A name of `new` that stands for something else than it did, although no record may show it yet.
fn first_captured(old: &RootView<'_>, new: &RootView<'_>) -> Option<Site> {
    let outline = |&(node, referent): &(_, Referent)| match referent {
        Referent::Declaration { name, .. } => (node, discriminant(&referent), Some(name.node)),
        _ => (node, discriminant(&referent), None),
    };
    old.items(None).into_iter().zip(new.items(None)).find_map(|(old_item, item)| {
        let (was, is) = (&old.store.items[old_item].referents, &new.store.items[item].referents);
        let same = was.iter().zip(is).take_while(|(a, b)| outline(a) == outline(b)).count();
        is.get(same).map(|&(node, _)| Site { item, node })
    })
}

/// The first `InstRW` of `old` that covers more or fewer instructions, which is no error.
fn first_rescheduled(
    db: &dyn Db,
    [old, new]: [&RootView<'_>; 2],
    [old_config, new_config]: [&Config; 2],
) -> Option<Site> {
    let [was, is] = [(old, old_config), (new, new_config)].map(|(view, config)| {
        let records = view.records();
        let owned = OwnedContext::new(records, config, db.cancellation_check());
        let schedule = Schedule::new(&Target::new(owned.context())?)?;
        let mut overrides = schedule.overrides.all;
        overrides.sort_by_key(|it| records.rank(it.record));
        let counts =
            overrides.iter().map(|it| (it.record.id(), it.claimed.len() + it.overlapping.len()));
        Some(counts.collect::<Vec<_>>())
    });
    let ((record, _), _) = was?.into_iter().zip(is?).find(|(was, is)| was.1 != is.1)?;
    old.outermost_site(record)
}

//! Joins the groups of all roots, so that a change that they share is told once.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use records::grouped;
use rustc_hash::FxHashSet;

use super::report::{Cause, Event, Group, Line};

pub(super) struct Section<'a> {
    pub(super) roots: Vec<&'a Path>,
    pub(super) entries: Vec<Entry>,
}

/// One group, or several edits of the same records.
pub(super) struct Entry {
    pub(super) groups: Vec<Group>,
    pub(super) causes: Vec<Cause>,
}

pub(super) fn sections(roots: &[(PathBuf, Vec<Group>)]) -> Vec<Section<'_>> {
    let all =
        roots.iter().flat_map(|(root, groups)| groups.iter().map(move |it| (root.as_path(), it)));
    let key = |&(root, group): &(&Path, &Group)| {
        (group.event.clone(), matches!(group.event, Event::Root(_)).then(|| root.to_owned()))
    };
    let shared = grouped(all, key).into_iter().map(|(_, parts)| join(&parts));
    let sections = grouped(shared, |(roots, _)| roots.clone()).into_iter();
    let mut sections = Vec::from_iter(sections.map(|(roots, groups)| {
        let folder = roots[0].parent().unwrap_or(roots[0]);
        Section { entries: entries(groups.into_iter().map(|(_, group)| group), folder), roots }
    }));
    sections.sort_by_key(|it| {
        (it.entries.iter().all(|it| it.groups[0].event == Event::Values), Reverse(it.roots.len()))
    });
    sections
}

/// A record that several roots have counts once.
fn join<'a>(parts: &[(&'a Path, &Group)]) -> (Vec<&'a Path>, Group) {
    let mut joined =
        Group { event: parts[0].1.event.clone(), members: Vec::new(), causes: Vec::new() };
    let mut seen = FxHashSet::default();
    for (_, Group { members, causes, .. }) in parts {
        joined.members.extend(members.iter().filter(|it| !seen.contains(&it.0.id)).cloned());
        joined.causes.extend(causes.iter().cloned());
        seen.extend(members.iter().map(|it| it.0.id));
    }
    let mut roots = Vec::from_iter(parts.iter().map(|&(root, _)| root));
    roots.dedup();
    (roots, joined)
}

/// What lies in the root's own folder comes before what its headers have.
fn entries(groups: impl Iterator<Item = Group>, folder: &Path) -> Vec<Entry> {
    let is_header = |line: &Line| !line.path.starts_with(folder);
    let groups = groups.map(|mut group| {
        group.members.sort_by_cached_key(|it| is_header(&it.0.line));
        group
    });
    let key = |group: &Group| {
        let mut ids = Vec::from_iter(group.members.iter().map(|it| it.0.id));
        ids.sort_unstable();
        (ids, Some(group.event.clone()).filter(|it| !matches!(it, Event::Edited(..))))
    };
    let mut entries = Vec::from_iter(grouped(groups, key).into_iter().map(|(_, groups)| {
        let mut causes = Vec::from_iter(groups.iter().flat_map(|it| &it.causes));
        if causes.iter().any(|it| it.kind.is_some()) {
            causes.retain(|it| it.kind.is_some());
        }
        let mut causes = grouped(causes, |&it| it);
        causes.sort_by_key(|(cause, all)| (is_header(&cause.line), Reverse(all.len())));
        let causes = causes.into_iter().map(|(cause, _)| cause.clone()).collect();
        Entry { groups, causes }
    }));
    entries.sort_by_cached_key(|entry| {
        let first = &entry.groups[0];
        let rank = match &first.event {
            Event::Edited(aspect, _) => (1, aspect.is_classes(), None),
            Event::Removed(_) => (0, false, Some(Event::Removed(String::new()))),
            Event::Added(_) => (0, false, Some(Event::Added(String::new()))),
            other => (0, false, Some(other.clone())),
        };
        (
            first.event == Event::Values,
            is_header(&first.members[0].0.line),
            rank,
            Reverse(first.members.len()),
        )
    });
    entries
}

//! Groups, each of which is a flag such as `-Wunused`.

use records::{Code, Finding, Record, Severity, grouped};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Generator::DiagDocs;
use crate::clang::diagnostics::ClangDiagnosticCode::*;
use crate::clang::diagnostics::groups::{Hierarchy, Kind};
use crate::schema::clang::diagnostics::DiagGroup::{CategoryName, GroupName, SubGroups};
use crate::schema::clang::diagnostics::Diagnostic::Group;
use crate::schema::clang::diagnostics::{CATEGORY, DiagGroup, Diagnostic};
use crate::{Context, Model, repeats, requirements};

const SIGNS_IN_NAMES: &str = "!@#$%^*-+=:?";

pub(super) fn membership<'w>(_: &Context<'w>, diagnostic: Record<'w>) -> Vec<Finding> {
    let (code, place, advice) = match (Kind::of(diagnostic), diagnostic.get(Group)) {
        (Some(Kind::Error), Some(_)) => (
            ErrorInGroup,
            diagnostic.place().field(Group),
            "an error, which no flag can turn off; make it a `Warning` with `DefaultError`",
        ),
        (Some(Kind::Note), Some(_)) => (
            NoteInGroup,
            diagnostic.place().field(Group),
            "a note, which is shown with the diagnostic before it, and cannot be in a group",
        ),
        (Some(Kind::Remark), None) => (
            RemarkWithoutGroup,
            diagnostic.place(),
            "a remark, which only a flag can turn on; add `InGroup<…>`",
        ),
        _ => return Vec::new(),
    };
    vec![Finding::new(code, place, format!("`{diagnostic}` is {advice}"))]
}

pub(super) fn name<'w>(_: &Context<'w>, group: Record<'w>) -> Vec<Finding> {
    let name = group.get(GroupName).unwrap_or_default();
    let mut invalid =
        name.match_indices(|it: char| !it.is_ascii_alphanumeric() && !SIGNS_IN_NAMES.contains(it));
    Vec::from_iter(invalid.next().map(|(start, sign)| {
        let message = format!(
            "the name of a group cannot hold `{sign}`; expected letters, digits and `{SIGNS_IN_NAMES}`"
        );
        let place = group.place().field(GroupName).text(start..start + sign.len());
        Finding::new(InvalidGroupName, place, message)
    }))
}

pub(super) fn unset_category<'w>(_: &Context<'w>, diagnostic: Record<'w>) -> Vec<Finding> {
    let first_asked = diagnostic.get(Group).unwrap_or(diagnostic);
    requirements::unset(first_asked, CATEGORY, UnsetDiagnosticField.into())
}

/// The generator climbs from a diagnostic's group until it finds a category.
pub(super) fn recursion<'w>(cx: &Context<'w>, group: Record<'w>) -> Vec<Finding> {
    let Some(index) = group.records(SubGroups).position(|it| it == group) else {
        return Vec::new();
    };
    let (used, categorized) = cx.once_with(&(), |cx, ()| {
        let hierarchy = Hierarchy::new(cx.records);
        let used = hierarchy.enclosing(groups_of(cx, |_| true));
        let mut categorized = cx.records.error_free_members(DiagGroup);
        categorized.retain(|it| it.get(CategoryName) != Some(""));
        let mut below = FxHashSet::default();
        while let Some(group) = categorized.pop() {
            if below.insert(group.id()) {
                categorized.extend(group.records(SubGroups));
            }
        }
        (FxHashSet::from_iter(used.into_iter().map(Record::id)), below)
    });
    let is_fatal = used.contains(&group.id()) && !categorized.contains(&group.id());
    let code = Code::from(RecursiveGroup);
    let code = if is_fatal { code } else { code.with_severity(Severity::Warning) };
    let place = group.place().field(SubGroups).element(index);
    vec![Finding::new(code, place, format!("`{group}` cannot be among its own subgroups"))]
}

/// The generator prints an error for these, and then succeeds.
pub(super) fn duplicates(cx: &Context<'_>) -> Vec<Finding> {
    let groups = repeats(cx.records.error_free_members(DiagGroup), |it| it.get(GroupName));
    let groups = groups.map(|(first, second)| {
        let name = second.get(GroupName).unwrap_or_default();
        let message = format!("there is already a group named `{name}`; refer to its `def`");
        Finding::new(DuplicateGroup, second.place().field(GroupName), message)
            .with_note(first.place().field(GroupName), "the first is here")
    });
    let diagnostics = cx.records.error_free_members(Diagnostic);
    let inline = repeats(diagnostics, |it| it.get(Group).filter(|it| it.is_anonymous()));
    let inline = inline.map(|(first, second)| {
        let message = format!("`{first}` defines this group too; give it a `def` for both to use");
        Finding::new(DuplicateGroup, second.place().field(Group), message)
            .with_note(first.place().field(Group), "the first is here")
    });
    groups.chain(inline).collect()
}

/// The manual names a group either `-R…` or `-W…`. Reports the innermost that would be both.
pub(super) fn mixed(cx: &Context<'_>) -> Vec<Finding> {
    let Some(step) = cx.config.steps_of(&[DiagDocs]).next() else { return Vec::new() };
    let hierarchy = Hierarchy::new(cx.records);
    let is_remark = |it| Kind::of(it) == Some(Kind::Remark);
    let warning = FxHashSet::from_iter(hierarchy.enclosing(groups_of(cx, |it| !is_remark(it))));
    let mut mixed = hierarchy.enclosing(groups_of(cx, is_remark));
    mixed.retain(|it| warning.contains(it));
    let all = FxHashSet::from_iter(mixed.iter().copied());
    mixed.retain(|group| !group.records(SubGroups).any(|it| all.contains(&it)));
    let mut members = cx.records.error_free_members(Diagnostic);
    members.retain(|it| it.get(Group).is_some_and(|it| all.contains(&it)));
    let members = FxHashMap::from_iter(grouped(members, |it| it.get(Group)));
    let findings = mixed.into_iter().map(|group| {
        let own = members.get(&Some(group)).into_iter().flatten().copied();
        let (remarks, others): (Vec<_>, Vec<_>) = own.partition(|&it| is_remark(it));
        let sides = [remarks, others].into_iter().filter(|it| !it.is_empty());
        let odd_one = sides.min_by_key(Vec::len).and_then(|it| it.last().copied());
        let place =
            odd_one.map_or_else(|| group.place().field(SubGroups), |it| it.place().field(Group));
        let name = group.get(GroupName).unwrap_or_default();
        let message = format!("the group `{name}` cannot hold both remarks and other diagnostics");
        Finding::new(cx.config.code_for(step, MixedGroup), place, message)
    });
    findings.collect()
}

fn groups_of<'w>(cx: &Context<'w>, is_wanted: impl Fn(Record<'w>) -> bool) -> Vec<Record<'w>> {
    let diagnostics = cx.records.error_free_members(Diagnostic).into_iter();
    diagnostics.filter(|&it| is_wanted(it)).filter_map(|it| it.get(Group)).collect()
}

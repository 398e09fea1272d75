//! Removes an unused variable, or an unused template argument with what its users give for it.

use std::iter::successors;

use project::{Db, RootId, UnusedCode};
use records::store::{Referent, Site};
use records::{ClassName, Diagnostic, FieldName, Record, Records};
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::{Comment, Whitespace};
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize};

use super::{FileSpan, QuickFix, Replacement};
use crate::semantics::{RootView, calls};
use crate::unused::unread::{inactive_text, mentions};

/// `None` unless every record stays the same.
pub(super) fn remove_unused(
    db: &dyn Db,
    root: RootId<'_>,
    diagnostic: &Diagnostic,
) -> Option<QuickFix> {
    let name = || FileSpan::at(project::load(db, root), &diagnostic.location);
    if diagnostic.code == UnusedCode::UnusedLocalVariable.into() {
        remove_variable(name()?)
    } else if diagnostic.code == UnusedCode::UnusedTemplateArgument.into() {
        remove_argument(db, root, name()?)
    } else {
        None
    }
}

fn remove_variable(name: FileSpan<'_>) -> Option<QuickFix> {
    let statement = name.ancestors().find(|it| it.kind() == SyntaxKind::Defvar)?;
    let block = statement.parent()?;
    // A multiclass, and a branch without braces, cannot be empty.
    let is_needed = block.kind() == SyntaxKind::Block && block.children().count() == 1;
    if is_needed || defines_record(&statement) {
        return None;
    }
    let replacements =
        vec![delete(name, with_its_line(&name.parsed.text, statement.text_range()))?];
    Some(QuickFix { title: format!("Remove the variable `{}`", name.text()), replacements })
}

fn remove_argument(db: &dyn Db, root: RootId<'_>, name: FileSpan<'_>) -> Option<QuickFix> {
    let parameter = name.ancestors().find(|it| it.kind() == SyntaxKind::Parameter)?;
    let position = parameter.parent()?.children().position(|it| it == parameter)?;
    let template = calls::name_of(&parameter.parent()?.parent()?)?;
    if has_unseen_users(db, root, name, template.text()) {
        return None;
    }
    let mut replacements = vec![remove_element(name, &parameter)?];
    RootView::read(db, root, |view| {
        let declared = FileSpan { range: template.text_range(), ..name };
        let mut has_instances = false;
        for user in users(view, declared)? {
            let call = user.ancestors().next().filter(|it| it.kind() == SyntaxKind::ClassRef);
            has_instances |= call.as_ref().is_some_and(is_instance);
            let mut given = call.iter().flat_map(calls::arguments).enumerate();
            let found = given.find(|(index, it)| {
                calls::argument_name(it).map_or(*index == position, |it| it == name.text())
            });
            if let Some((_, argument)) = found {
                replacements.push(remove_element(user, &argument)?);
            }
        }
        (!has_instances || !has_twins(view.records(), template.text())).then_some(())
    })?;
    drop_nested(&mut replacements);
    let title = match replacements.len() - 1 {
        0 => format!("Remove the argument `{}`", name.text()),
        1 => format!("Remove the argument `{}`, here and in 1 use", name.text()),
        uses => format!("Remove the argument `{}`, here and in {uses} uses", name.text()),
    };
    Some(QuickFix { title, replacements })
}

/// Whether text that this root does not evaluate may use the template, or another project may.
fn has_unseen_users(db: &dyn Db, root: RootId<'_>, name: FileSpan<'_>, template: &str) -> bool {
    let file = db.file(name.path);
    let names_it = |text: &str| text.contains(template) && mentions(text).any(|it| it == template);
    let mut seen = FxHashSet::default();
    for (path, parsed) in project::load(db, root).files() {
        let is_new = seen.insert(db.file(path)) && parsed.text.contains(template);
        if is_new && inactive_text(parsed).into_iter().any(names_it) {
            return true;
        }
    }
    let roots = project::dependent_roots(db, file, file).chain([root]);
    let others = roots.flat_map(|root| project::included_files(db, root));
    let others = others.chain(project::rootless_dependents(db, file, file));
    let mut others = others.chain(project::unbuilt_files(db, file));
    project::is_library_header(db, root.root(db), file)
        || others.any(|other| seen.insert(other) && names_it(other.text(db)))
}

/// Where the root names a class or multiclass. `None` if an error may hide such a place.
fn users<'a>(view: &RootView<'a>, declared: FileSpan<'_>) -> Option<Vec<FileSpan<'a>>> {
    let is_multiclass = declared.ancestors().next()?.kind() == SyntaxKind::Multiclass;
    let wanted = match is_multiclass {
        true => Referent::Multiclass(view.store.symbols.find(declared.text())?),
        false => Referent::Class(view.store.find_class(declared.text())?),
    };
    let sites = view.items(None).into_iter().flat_map(|item| {
        let naming = view.store.items[item].referents.iter().filter(move |it| it.1 == wanted);
        naming.map(move |&(node, _)| FileSpan::of(view, Site { item, node }))
    });
    view.records().is_complete().then(|| sites.collect())
}

/// Whether two `Class<…>` give equal records, which the argument alone may keep from being one.
fn has_twins(records: Records<'_>, class: &str) -> bool {
    let values =
        |it: Record<'_>| Vec::from_iter(it.fields().map(|field| it.value_id(FieldName(field.0))));
    let mut all = records.derived_unordered(ClassName(class));
    all.retain(|it| it.is_anonymous() && it.parents().all(|parent| parent.name() == class));
    FxHashSet::from_iter(all.iter().copied().map(values)).len() < all.len()
}

/// Removes a parameter or an argument with its comma, or the last one with its brackets.
fn remove_element(file: FileSpan<'_>, element: &SyntaxNode) -> Option<Replacement> {
    let (list, own) = (element.parent()?, with_comments(element));
    let is_in_value = list.parent().is_some_and(|call| {
        call.kind() == SyntaxKind::ClassRef
            && call.parent().is_some_and(|it| it.kind() != SyntaxKind::ParentList)
    });
    let mut kept = String::new();
    let range = match (element.prev_sibling(), element.next_sibling()) {
        (_, Some(next)) => TextRange::new(own.start(), with_comments(&next).start()),
        (Some(previous), None) => {
            kept = comments_between(&previous, own.start());
            TextRange::new(previous.text_range().end(), own.end())
        }
        // Without its brackets, a class in a value would be taken for a def.
        (None, None) if is_in_value => own,
        (None, None) => list.text_range(),
    };
    let deletion = delete(file, range).filter(|_| !defines_record(element))?;
    Some(Replacement { text: kept, ..deletion })
}

/// An element with the comments above it, and with a label such as `/*size=*/`.
fn with_comments(element: &SyntaxNode) -> TextRange {
    let tokens = successors(element.first_token(), SyntaxToken::prev_token).skip(1);
    let mut gap = Vec::from_iter(tokens.take_while(|it| matches!(it.kind(), Whitespace | Comment)));
    // What ends the line before is about that line.
    let line_end = gap.iter().rposition(|it| it.kind() == Whitespace && it.text().contains('\n'));
    gap.truncate(line_end.unwrap_or(gap.len()));
    let comments = gap.iter().filter(|it| it.kind() == Comment);
    comments.fold(element.text_range(), |all, it| all.cover(it.text_range()))
}

/// What follows an element up to `end`, without the comma. Empty if that has no comment.
fn comments_between(element: &SyntaxNode, end: TextSize) -> String {
    let tokens = successors(element.last_token(), SyntaxToken::next_token).skip(1);
    let gap = tokens.take_while(|it| it.text_range().end() <= end);
    let gap = gap.filter(|it| it.kind().is_trivia());
    let text = String::from_iter(gap.map(|it| it.text().to_owned()));
    if text.trim().is_empty() { String::new() } else { text }
}

fn defines_record(node: &SyntaxNode) -> bool {
    node.descendants().any(|it| is_instance(&it))
}

/// A `Class<…>` is a record, which a generator may find, unless it only serves to compute a field.
fn is_instance(node: &SyntaxNode) -> bool {
    let is_value =
        |it: SyntaxNode| !matches!(it.kind(), SyntaxKind::FieldAccess | SyntaxKind::ParentList);
    node.kind() == SyntaxKind::ClassRef && node.parent().is_none_or(is_value)
}

/// `None` if that would take a part of a conditional along.
fn delete(file: FileSpan<'_>, range: TextRange) -> Option<Replacement> {
    let text = &file.parsed.text[range];
    let has_directive = ["#if", "#else", "#endif", "#define"].iter().any(|it| text.contains(it));
    (!has_directive).then(|| file.replace(range, ""))
}

/// The whole lines of `range`, if nothing else stands on them.
fn with_its_line(text: &str, range: TextRange) -> TextRange {
    let before = text[..range.start().into()].trim_end_matches([' ', '\t']);
    let after = text[range.end().into()..].trim_start_matches([' ', '\t']);
    let until = |rest: &str| TextSize::of(text) - TextSize::of(rest);
    match after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n')) {
        Some(next) if before.ends_with('\n') => TextRange::new(TextSize::of(before), until(next)),
        Some(_) => TextRange::new(TextSize::of(before), range.end()),
        None => TextRange::new(range.start(), until(after)),
    }
}

/// One use may stand in the argument of another, and a file may be included twice.
fn drop_nested(replacements: &mut Vec<Replacement>) {
    replacements.sort_by_key(|it| (it.location.path.clone(), it.location.range.start()));
    replacements.dedup_by(|inner, outer| {
        let (inner, outer) = (&inner.location, &outer.location);
        inner.path == outer.path && outer.range.contains_range(inner.range)
    });
}

//! An attribute's subjects, and the rules by which `#pragma clang attribute` matches them.

use std::sync::Arc;

use records::{Finding, Place, Record, RecordId};
use rustc_hash::FxHashSet;

use super::scope::Scope;
use crate::clang::attributes::codes::AttributeCode::*;
use crate::clang::attributes::subject::subject_wording;
use crate::clang::links::{lineage, listed};
use crate::schema::clang::ast::decls::DeclNode;
use crate::schema::clang::attr::{
    Attr, AttrSubjectMatcherAggregateRule, AttrSubjectMatcherRule, SubjectList, SubsetSubject,
};
use crate::{Context, Model, repeats};

fn subject_list<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Option<Record<'w>> {
    attribute.get(Attr::Subjects).filter(|it| !it.is_broken() && Scope::Handled.has(cx, attribute))
}

pub(super) fn unfit<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let Some(list) = subject_list(cx, attribute) else { return Vec::new() };
    let needs_wording = list.get(SubjectList::CustomDiag) == Some("");
    let subjects = listed(list, SubjectList::Subjects);
    let (mut findings, mut unworded) = (Vec::new(), Vec::new());
    for (subject, place) in subjects {
        let bases = lineage(subject, SubsetSubject::Base);
        if bases.iter().any(|it| it.is_broken()) {
            continue;
        }
        if subject.is_a(SubsetSubject)
            && let Some(problem) = base_problem(subject)
        {
            let place = subject.place().field(SubsetSubject::Base);
            findings.push(Finding::new(InvalidAttributeSubject, place, problem));
        } else if needs_wording && subject_wording(subject).is_none() {
            unworded.push((subject, place));
        }
    }
    // One text for the list fixes all of these.
    findings.extend(unworded.into_iter().next().map(|(subject, place)| {
        let message = format!(
            "`{subject}` has no words for the message about a misplaced attribute; give the \
             `SubjectList` a text as its third argument"
        );
        Finding {
            causes: vec![subject.place()],
            ..Finding::new(InvalidAttributeSubject, place, message)
        }
    }));
    findings
}

fn base_problem(subset: Record<'_>) -> Option<String> {
    let Some(base) = subset.get(SubsetSubject::Base) else {
        return Some(format!("`{subset}` needs the node that it is a subset of"));
    };
    base.is_a(SubsetSubject).then(|| {
        format!("`{base}` is itself a subset; name its node, and repeat its check in `{subset}`")
    })
}

pub(super) fn unmatched_by_pragma<'w>(cx: &Context<'w>, attribute: Record<'w>) -> Vec<Finding> {
    let is_forced = attribute.get(Attr::PragmaAttributeSupport) == Some(true);
    let Some(list) = subject_list(cx, attribute).filter(|_| is_forced) else { return Vec::new() };
    let is_declaration = |subject| {
        let mut bases = lineage(subject, SubsetSubject::Base).into_iter();
        bases.any(|it| it.is_a(DeclNode) || it.given_name() == "DeclBase")
    };
    let matched = cx.once(matched_ids);
    let unmatched = listed(list, SubjectList::Subjects).filter(|&(subject, _)| {
        is_declaration(subject) && !matched.contains(&subject.id()) && cx.records.is_complete()
    });
    let findings = unmatched.map(|(subject, place)| {
        let message = format!(
            "`{attribute}` sets `PragmaAttributeSupport`, but no `AttrSubjectMatcherRule` matches \
             `{subject}`"
        );
        Finding {
            causes: vec![subject.place()],
            ..Finding::new(InvalidAttributeSubject, place, message)
        }
    });
    findings.take(1).collect()
}

pub(super) fn matched_twice(cx: &Context<'_>) -> Vec<Finding> {
    let matched = matched(cx);
    let repeated = repeats(&matched, |&(subject, _)| Some(subject));
    let findings = repeated.map(|((_, first), (subject, place))| {
        let message = format!("a rule already matches `{subject}`, and only one can");
        Finding::new(InvalidAttributeSubject, place.clone(), message)
            .with_note(first.clone(), "first matched here")
    });
    findings.collect()
}

fn matched_ids(cx: &Context<'_>) -> Arc<FxHashSet<RecordId>> {
    Arc::new(matched(cx).iter().map(|(subject, _)| subject.id()).collect())
}

/// The subjects of all rules, sub-rules and aggregates.
fn matched<'w>(cx: &Context<'w>) -> Vec<(Record<'w>, Place)> {
    let rules = cx.records.error_free_members(AttrSubjectMatcherRule).into_iter();
    let rules = rules.flat_map(|rule| {
        [rule].into_iter().chain(rule.records(AttrSubjectMatcherRule::Constraints))
    });
    let aggregates = cx.records.error_free_members(AttrSubjectMatcherAggregateRule).into_iter();
    let field = AttrSubjectMatcherAggregateRule::Subject;
    let aggregated = aggregates.filter_map(|it| Some((it.get(field)?, it.place().field(field))));
    rules.flat_map(|it| listed(it, AttrSubjectMatcherRule::Subjects)).chain(aggregated).collect()
}

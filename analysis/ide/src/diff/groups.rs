//! Joins the records of one root that have changed alike.

use std::cmp::Reverse;
use std::sync::Arc;

use records::{RecordId, grouped};
use rustc_hash::FxHashMap;

use super::cause::{Causes, Question};
use super::changes::{Change, Sides};
use super::report::{Aspect, Cause, ChangeKind, Event, Group, Line, Subject};
use super::spelling;
use crate::semantics::digests::{hash, is_instance, is_nameless};

/// If a field changes in more ways, only the commonest get an entry each.
const MAX_WAYS: usize = 24;
const MAX_COMMON_WAYS: usize = 4;
/// If one line changes a field in more ways, they are one entry.
const MAX_WAYS_OF_A_LINE: usize = 3;
/// How many records of a group are traced to a line.
const MAX_TRACED: usize = 12;

#[derive(Clone)]
pub(super) struct Member {
    subject: Arc<Subject>,
    remark: Option<String>,
    question: Question,
}

/// A group that still lacks its causes.
pub(super) type Draft = (Event, Vec<Member>);

pub(super) fn draft(sides: Sides<'_, '_>, changes: &[Change<'_>]) -> Vec<Draft> {
    let renames = renames(sides, changes);
    let mut events = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        let (side, record) = change.latest(sides);
        let subject = Arc::new(subject(sides, change));
        let question = Question { records: change.records, field: None, inner: None };
        let member = Member { subject: subject.clone(), remark: None, question };
        let event = match (change.kind(), renames.get(&index)) {
            (kind, _) if sides.iter().any(Option::is_none) => Event::Root(kind),
            _ if is_instance(side.store, record) => Event::Values,
            (ChangeKind::Removed, None) => Event::Removed(subject.noun.clone()),
            (ChangeKind::Added, None) => Event::Added(subject.noun.clone()),
            (ChangeKind::Removed, Some(_)) => continue,
            (ChangeKind::Added, Some(&old)) => {
                let (side, record) = changes[old].latest(sides);
                let remark = Some(format!("{} → {}", side.record(record), subject.line.text));
                events.push((Event::Renamed, Member { remark, ..member }));
                continue;
            }
            (ChangeKind::Changed, _) => {
                events.extend(edits(change, &member));
                continue;
            }
        };
        let remark = (event == Event::Values)
            .then(|| side.record(record).parents().map(|it| it.name()).collect());
        events.push((event, Member { remark, ..member }));
    }
    let groups = grouped(events, |(event, _)| event.clone()).into_iter();
    let groups = groups.map(|(event, all)| (event, all.into_iter().map(|(_, it)| it).collect()));
    grouped(groups, aspect).into_iter().flat_map(|(aspect, ways)| abridged(aspect, ways)).collect()
}

pub(super) fn with_causes(drafts: Vec<Draft>, causes: &mut Causes<'_>) -> Vec<Group> {
    let traced = drafts.into_iter().map(|draft: Draft| {
        let sample = draft.1.iter().step_by(draft.1.len().div_ceil(MAX_TRACED));
        let sample = sample.filter(|_| !matches!(draft.0, Event::Root(_) | Event::Values));
        (Vec::from_iter(sample.filter_map(|member| causes.of(&member.question))), draft)
    });
    let sole_cause = |(causes, draft): &(Vec<Cause>, Draft)| {
        let first = causes
            .first()
            .filter(|&first| first.kind.is_some() && causes.iter().all(|it| it == first));
        aspect(draft).zip(first.cloned())
    };
    let mut groups = Vec::new();
    for (key, mut ways) in grouped(traced, sole_cause) {
        if let Some((aspect, cause)) = key.filter(|_| ways.len() > MAX_WAYS_OF_A_LINE) {
            ways = vec![(vec![cause], varied(aspect, ways.into_iter().map(|(_, draft)| draft)))];
        }
        groups.extend(ways.into_iter().map(|(causes, (event, members))| {
            let members = members.into_iter().map(|it| (it.subject, it.remark)).collect();
            Group { event, members, causes }
        }));
    }
    groups
}

fn subject(sides: Sides<'_, '_>, change: &Change<'_>) -> Subject {
    let (side, record) = change.latest(sides);
    let (path, number) = side.line_of(record);
    let line = Line { path, number, text: spelling::label(side, record) };
    let forms = [0, 1].map(|at| {
        let (side, record) = sides[at].zip(change.records[at])?;
        is_nameless(side.store, record).then(|| spelling::form(side, record))
    });
    Subject {
        id: hash((&line, side.digest(record))),
        noun: spelling::noun(side, record),
        line,
        forms,
    }
}

fn edits(change: &Change<'_>, member: &Member) -> Vec<(Event, Member)> {
    let fields = change.fields.iter().map(|edit| {
        let inner = edit.description.inner.map(|(records, field)| (records, field.to_owned()));
        let question =
            Question { records: change.records, field: Some(edit.name.to_owned()), inner };
        let event =
            Event::Edited(Aspect::Field(edit.name.to_owned()), Some(edit.description.text()));
        (event, Member { question, ..member.clone() })
    });
    let others = [(Aspect::Classes, &change.classes), (Aspect::Order, &change.order)].into_iter();
    let others = others.filter(|(_, text)| text.is_some());
    fields
        .chain(others.map(|(aspect, text)| (Event::Edited(aspect, text.clone()), member.clone())))
        .collect()
}

/// The positions of a removed and an added name whose contents no other of them has, both ways.
fn renames(sides: Sides<'_, '_>, changes: &[Change<'_>]) -> FxHashMap<usize, usize> {
    let named = changes.iter().enumerate().filter_map(|(index, change)| {
        let (side, record): (_, RecordId) = change.latest(sides);
        let counts = change.kind() != ChangeKind::Changed && !is_nameless(side.store, record);
        counts.then(|| (side.digest(record), change.kind(), index))
    });
    let pairs = grouped(named, |it| it.0).into_iter().filter_map(|(_, alike)| match alike[..] {
        [(_, ChangeKind::Removed, old), (_, ChangeKind::Added, new)] => {
            Some([(old, new), (new, old)])
        }
        _ => None,
    });
    pairs.flatten().collect()
}

fn aspect((event, _): &Draft) -> Option<Aspect> {
    if let Event::Edited(aspect, _) = event { Some(aspect.clone()) } else { None }
}

fn abridged(aspect: Option<Aspect>, mut ways: Vec<Draft>) -> Vec<Draft> {
    let Some(aspect) = aspect.filter(|_| ways.len() > MAX_WAYS) else { return ways };
    ways.sort_by_key(|(_, members)| Reverse(members.len()));
    let total: usize = ways.iter().map(|(_, members)| members.len()).sum();
    let common = ways.partition_point(|(_, members)| members.len() * 10 >= total);
    let rest = ways.split_off(common.min(MAX_COMMON_WAYS));
    ways.push(varied(aspect, rest.into_iter()));
    ways
}

/// The first record of each way leads, so that the examples differ.
fn varied(aspect: Aspect, ways: impl Iterator<Item = Draft>) -> Draft {
    let (mut firsts, mut others) = (Vec::new(), Vec::new());
    for (event, members) in ways {
        let edit = if let Event::Edited(_, edit) = event { edit } else { None };
        let mut members = members.into_iter().map(|it| {
            let remark = edit.as_ref().map(|edit| format!("{}: {edit}", it.subject.line.text));
            Member { remark: remark.or(it.remark), ..it }
        });
        firsts.extend(members.next());
        others.extend(members);
    }
    firsts.extend(others);
    (Event::Edited(aspect, None), firsts)
}

//! Filters the candidates by what is typed, ranks them, and describes the best.

use std::borrow::Cow;

use records::Record;
use records::replay::Evaluation;
use records::store::{Signature, Site, Store};
use rustc_hash::FxHashSet;
use syntax::{TextRange, TextSize};

use super::visibility::Visibility;
use super::{Completion, CompletionKind, Completions};
use crate::render::{fields, glossary, short_label};
use crate::semantics::calls;

/// Editors slow down on more, and ask again as the word grows.
const MAX_ITEMS: usize = 200;
const MAX_DETAIL_BYTES: usize = 120;

/// Among names that match equally well, the likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Local,
    Global,
    Inherited,
    Class,
    /// It does not fit as it stands, but one of its parts may.
    Remote,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MatchKind {
    Prefix,
    Substring,
    /// The same first letter, and the others in order.
    Subsequence,
}

/// Only the few that are shown are described.
pub(super) enum Candidate<'a> {
    Record(Record<'a>),
    Template { signature: &'a Signature, kind: CompletionKind, needs_arguments: bool },
    Documented(CompletionKind, glossary::Entry),
    Plain(CompletionKind, String),
}

impl Candidate<'_> {
    fn kind(&self) -> CompletionKind {
        match *self {
            Candidate::Record(_) => CompletionKind::Record,
            Candidate::Template { kind, .. }
            | Candidate::Documented(kind, _)
            | Candidate::Plain(kind, _) => kind,
        }
    }
}

struct Match<'a> {
    match_kind: MatchKind,
    rank: Rank,
    distance: usize,
    label: Cow<'a, str>,
    candidate: Candidate<'a>,
}

pub(super) struct Completer<'a> {
    pub(super) evaluation: &'a Evaluation,
    pub(super) store: &'a Store,
    /// `None` in a file that has no root.
    visibility: Option<&'a Visibility<'a>>,
    /// The text that a label replaces.
    pub(super) typed: String,
    /// The definitions around the cursor, which cannot use themselves there.
    pub(super) unfinished: Vec<(CompletionKind, String)>,
    /// The worst match that is accepted.
    pub(super) loosest: MatchKind,
    matches: Vec<Match<'a>>,
    pub(super) is_incomplete: bool,
}

impl<'a> Completer<'a> {
    pub(super) fn new(
        evaluation: &'a Evaluation,
        visibility: Option<&'a Visibility<'a>>,
        typed: &str,
    ) -> Self {
        let (store, typed) = (&evaluation.store, typed.to_owned());
        let (loosest, (unfinished, matches, is_incomplete)) =
            (MatchKind::Subsequence, Default::default());
        Completer {
            evaluation,
            store,
            visibility,
            typed,
            unfinished,
            loosest,
            matches,
            is_incomplete,
        }
    }

    pub(super) fn matches(&self, label: &str) -> bool {
        self.match_kind(label).is_some()
    }

    fn match_kind(&self, label: &str) -> Option<MatchKind> {
        match_kind(&self.typed, label).filter(|&match_kind| match_kind <= self.loosest)
    }

    pub(super) fn has_exact_match(&self) -> bool {
        self.matches.iter().any(|it| it.label == self.typed)
    }

    /// Whether something is typed that no label starts with.
    pub(super) fn lacks_prefix_match(&self) -> bool {
        !self.typed.is_empty() && self.matches.iter().all(|it| it.match_kind != MatchKind::Prefix)
    }

    pub(super) fn add(&mut self, label: impl Into<Cow<'a, str>>, rank: Rank, it: Candidate<'a>) {
        self.push(0, label.into(), rank, it);
    }

    pub(super) fn is_visible(&self, definition: Site) -> bool {
        self.visibility.is_some_and(|visible| visible.distance(definition).is_some())
    }

    /// Leaves out what is defined below the cursor. Of two equal matches, the nearer comes first.
    pub(super) fn add_from(&mut self, site: Site, label: &'a str, rank: Rank, it: Candidate<'a>) {
        if let Some(distance) = self.visibility.and_then(|visible| visible.distance(site))
            && !self.unfinished.iter().any(|(kind, name)| name == label && *kind == it.kind())
        {
            self.push(distance, label.into(), rank, it);
        }
    }

    fn push(&mut self, distance: usize, label: Cow<'a, str>, rank: Rank, candidate: Candidate<'a>) {
        if let Some(match_kind) = self.match_kind(&label) {
            self.matches.push(Match { match_kind, rank, distance, label, candidate });
        }
    }

    pub(super) fn finish(mut self, cursor: TextSize) -> Completions {
        let typed = self.typed.as_str();
        let order = |a: &Match<'_>, b: &Match<'_>| {
            let key = |it: &Match<'_>| {
                let length = if typed.is_empty() { 0 } else { it.label.len() };
                // An editor that accepts the first item must leave a finished word as it is.
                let differs = it.label != typed;
                let differs_in_case = !it.label.starts_with(typed);
                (differs, it.match_kind, it.rank, differs_in_case, length, it.distance)
            };
            key(a).cmp(&key(b)).then_with(|| a.label.cmp(&b.label))
        };
        if self.matches.len() > MAX_ITEMS {
            self.matches.select_nth_unstable_by(MAX_ITEMS, order);
            self.matches.truncate(MAX_ITEMS);
            self.is_incomplete = true;
        }
        self.matches.sort_by(order);
        let mut items: Vec<_> =
            self.matches.into_iter().map(|it| describe(self.store, it)).collect();
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert((item.label.clone(), item.kind as u8)));
        let range = TextRange::new(cursor - TextSize::of(typed), cursor);
        Completions { range, items, is_incomplete: self.is_incomplete }
    }
}

fn match_kind(typed: &str, label: &str) -> Option<MatchKind> {
    let (typed, label) = (typed.as_bytes(), label.as_bytes());
    let mut letters = label.iter();
    if !typed.iter().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(wanted))) {
        None
    } else if label[..typed.len()].eq_ignore_ascii_case(typed) {
        Some(MatchKind::Prefix)
    } else if label.windows(typed.len()).any(|part| part.eq_ignore_ascii_case(typed)) {
        Some(MatchKind::Substring)
    } else {
        label[0].eq_ignore_ascii_case(&typed[0]).then_some(MatchKind::Subsequence)
    }
}

fn describe(store: &Store, found: Match<'_>) -> Completion {
    let (mut markdown, mut arguments) = (None, Vec::new());
    let (kind, detail) = match found.candidate {
        Candidate::Record(record) => (CompletionKind::Record, fields::parent_names(record)),
        Candidate::Template { signature: Signature { parameters, .. }, kind, needs_arguments } => {
            let last_required = parameters.iter().rposition(|it| it.default.is_none());
            if let Some(last) = last_required.filter(|_| needs_arguments) {
                arguments =
                    parameters[..=last].iter().map(|it| store.symbols[it.name].into()).collect();
            }
            let all: Vec<_> = parameters.iter().map(|it| calls::declaration(store, it)).collect();
            (kind, if all.is_empty() { String::new() } else { format!("<{}>", all.join(", ")) })
        }
        Candidate::Documented(kind, entry) => {
            markdown = Some(entry.markdown());
            (kind, if kind == CompletionKind::Operator { entry.signature } else { "" }.to_owned())
        }
        Candidate::Plain(kind, detail) => (kind, detail),
    };
    let detail = short_label(&detail, MAX_DETAIL_BYTES);
    Completion { label: found.label.into_owned(), kind, detail, markdown, arguments }
}

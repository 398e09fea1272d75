//! Filters the candidates by what is typed, ranks them, and describes the best.

use std::borrow::Cow;

use records::Record;
use records::store::{Signature, Store};
use rustc_hash::FxHashSet;
use syntax::{TextRange, TextSize};

use super::{Completion, CompletionKind, Completions};
use crate::features::calls;
use crate::features::glossary::Entry;

/// Editors slow down on more, and ask again as the word grows.
const MOST_ITEMS: usize = 200;
const MOST_DETAIL_BYTES: usize = 120;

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
enum Likeness {
    Start,
    Part,
    /// The same first letter, and the others in order.
    Letters,
}

/// Describing waits until the few that are shown are known.
pub(super) enum Candidate<'a> {
    Record(Record<'a>),
    Template { signature: &'a Signature, kind: CompletionKind, needs_arguments: bool },
    Word(CompletionKind, Entry),
    Plain(CompletionKind, String),
}

struct Offer<'a> {
    likeness: Likeness,
    rank: Rank,
    distance: usize,
    label: Cow<'a, str>,
    candidate: Candidate<'a>,
}

pub(super) struct Offers<'a> {
    store: &'a Store,
    typed: String,
    /// The least that a label needs.
    loosest: Likeness,
    offers: Vec<Offer<'a>>,
    pub(super) is_incomplete: bool,
}

impl<'a> Offers<'a> {
    pub(super) fn new(store: &'a Store, typed: &str) -> Offers<'a> {
        Offers {
            store,
            typed: typed.to_owned(),
            loosest: Likeness::Letters,
            offers: Vec::new(),
            is_incomplete: false,
        }
    }

    pub(super) fn matches(&self, label: &str) -> bool {
        self.likeness(label).is_some()
    }

    /// From here on, a label must start with what is typed.
    pub(super) fn be_strict(&mut self) {
        self.loosest = Likeness::Start;
    }

    fn likeness(&self, label: &str) -> Option<Likeness> {
        likeness(&self.typed, label).filter(|&likeness| likeness <= self.loosest)
    }

    /// Whether something is typed that no label starts with.
    pub(super) fn is_at_a_loss(&self) -> bool {
        !self.typed.is_empty() && self.offers.iter().all(|offer| offer.likeness != Likeness::Start)
    }

    pub(super) fn add(
        &mut self,
        label: impl Into<Cow<'a, str>>,
        rank: Rank,
        candidate: Candidate<'a>,
    ) {
        self.add_from(Some(0), label, rank, candidate);
    }

    /// Of two names that are as good, the nearer comes first. With no distance, it is out of sight.
    pub(super) fn add_from(
        &mut self,
        distance: Option<usize>,
        label: impl Into<Cow<'a, str>>,
        rank: Rank,
        candidate: Candidate<'a>,
    ) {
        let label = label.into();
        if let Some((distance, likeness)) = distance.zip(self.likeness(&label)) {
            self.offers.push(Offer { likeness, rank, distance, label, candidate });
        }
    }

    pub(super) fn finish(mut self, cursor: TextSize) -> Completions {
        let typed = self.typed.as_str();
        let order = |a: &Offer<'_>, b: &Offer<'_>| {
            let key = |Offer { likeness, rank, distance, label, .. }: &Offer<'_>| {
                let length = if typed.is_empty() { 0 } else { label.len() };
                (*likeness, *rank, !label.starts_with(typed), length, *distance)
            };
            key(a).cmp(&key(b)).then_with(|| a.label.cmp(&b.label))
        };
        if self.offers.len() > MOST_ITEMS {
            self.offers.select_nth_unstable_by(MOST_ITEMS, order);
            self.offers.truncate(MOST_ITEMS);
            self.is_incomplete = true;
        }
        self.offers.sort_by(order);
        let mut items: Vec<_> =
            self.offers.into_iter().map(|it| describe(self.store, it)).collect();
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert((item.label.clone(), item.kind as u8)));
        let range = TextRange::new(cursor - TextSize::of(typed), cursor);
        Completions { range, items, is_incomplete: self.is_incomplete }
    }
}

fn likeness(typed: &str, label: &str) -> Option<Likeness> {
    let (typed, label) = (typed.as_bytes(), label.as_bytes());
    let mut letters = label.iter();
    if !typed.iter().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(wanted))) {
        None
    } else if label[..typed.len()].eq_ignore_ascii_case(typed) {
        Some(Likeness::Start)
    } else if label.windows(typed.len()).any(|part| part.eq_ignore_ascii_case(typed)) {
        Some(Likeness::Part)
    } else {
        label[0].eq_ignore_ascii_case(&typed[0]).then_some(Likeness::Letters)
    }
}

fn describe(store: &Store, offer: Offer<'_>) -> Completion {
    let (mut markdown, mut arguments) = (None, Vec::new());
    let (kind, detail) = match offer.candidate {
        Candidate::Record(record) => {
            let parents: Vec<_> = record.parents().map(|parent| parent.name()).collect();
            (CompletionKind::Record, parents.join(", "))
        }
        Candidate::Template { signature: Signature { parameters, .. }, kind, needs_arguments } => {
            let last_required = parameters.iter().rposition(|it| it.default.is_none());
            if let Some(last) = last_required.filter(|_| needs_arguments) {
                arguments
                    .extend(parameters[..=last].iter().map(|it| store.symbols[it.name].into()));
            }
            let all: Vec<_> = parameters.iter().map(|it| calls::declaration(store, it)).collect();
            (kind, if all.is_empty() { String::new() } else { format!("<{}>", all.join(", ")) })
        }
        Candidate::Word(kind, entry) => {
            markdown = Some(entry.markdown());
            (kind, if kind == CompletionKind::Operator { entry.signature } else { "" }.to_owned())
        }
        Candidate::Plain(kind, detail) => (kind, detail),
    };
    let detail = calls::one_line(&detail, MOST_DETAIL_BYTES);
    Completion { label: offer.label.into_owned(), kind, detail, markdown, arguments }
}

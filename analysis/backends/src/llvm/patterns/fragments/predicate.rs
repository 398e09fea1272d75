//! What a fragment's predicate tests.

use records::{Field, Record, Value, kind};

use crate::td::PatFrags::*;
use crate::td::PatLeaf::GISelLeafPredicateCode;

/// Longer C++ is cut short.
const MAX_CODE_LENGTH: usize = 160;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Load,
    Store,
    Atomic,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extension {
    None,
    Any,
    Sign,
    Zero,
}

pub(crate) struct Predicate<'w> {
    pub(crate) access: Option<Access>,
    pub(crate) extension: Option<Extension>,
    pub(crate) is_truncating: Option<bool>,
    pub(crate) is_unindexed: bool,
    pub(crate) memory_type: Option<Record<'w>>,
    element_type: Option<Record<'w>>,
    pub(crate) address_spaces: Vec<i64>,
    pub(crate) alignment: Option<i64>,
    /// In words.
    pub(crate) orderings: Vec<&'static str>,
    pub(crate) has_no_use: bool,
    pub(crate) has_one_use: bool,
    /// C++ that tests a SelectionDAG node.
    pub(crate) node_code: Option<&'w str>,
    /// C++ that tests a constant, in either selector.
    pub(crate) immediate_code: Option<&'w str>,
    /// Whether it has C++ that tests a generic instruction.
    pub(crate) has_instruction_code: bool,
    /// Whether it has C++ that tests an operand of one.
    pub(crate) has_operand_code: bool,
}

const ORDERINGS: [(Field<kind::bit>, bool, &str); 9] = [
    (IsAtomicOrderingMonotonic, true, "monotonic"),
    (IsAtomicOrderingAcquire, true, "acquire"),
    (IsAtomicOrderingRelease, true, "release"),
    (IsAtomicOrderingAcquireRelease, true, "acquire-release"),
    (IsAtomicOrderingSequentiallyConsistent, true, "sequentially consistent"),
    (IsAtomicOrderingAcquireOrStronger, true, "acquire or stronger"),
    (IsAtomicOrderingAcquireOrStronger, false, "weaker than acquire"),
    (IsAtomicOrderingReleaseOrStronger, true, "release or stronger"),
    (IsAtomicOrderingReleaseOrStronger, false, "weaker than release"),
];

impl<'w> Predicate<'w> {
    pub(super) fn new(fragment: Record<'w>) -> Predicate<'w> {
        let is = |flag| fragment.get(flag) == Some(true);
        let code = |field: Field<kind::string>| fragment.get(field).filter(|it| !it.is_empty());
        let accesses =
            [(IsLoad, Access::Load), (IsStore, Access::Store), (IsAtomic, Access::Atomic)];
        let extensions = [
            (IsNonExtLoad, Extension::None),
            (IsAnyExtLoad, Extension::Any),
            (IsSignExtLoad, Extension::Sign),
            (IsZeroExtLoad, Extension::Zero),
        ];
        let spaces = fragment.get(AddressSpaces).into_iter().flat_map(|list| list.iter());
        let orderings = ORDERINGS.iter().filter(|it| fragment.get(it.0) == Some(it.1));
        Predicate {
            access: accesses.into_iter().find(|it| is(it.0)).map(|it| it.1),
            extension: extensions.into_iter().find(|it| is(it.0)).map(|it| it.1),
            is_truncating: fragment.get(IsTruncStore),
            is_unindexed: is(IsUnindexed),
            memory_type: fragment.get(MemoryVT),
            element_type: fragment.get(ScalarMemoryVT),
            address_spaces: spaces.filter_map(Value::as_int).collect(),
            alignment: fragment.get(MinAlignment).filter(|&bytes| bytes > 0),
            orderings: orderings.map(|it| it.2).collect(),
            has_no_use: is(HasNoUse),
            has_one_use: is(HasOneUse),
            node_code: code(PredicateCode),
            immediate_code: code(ImmediateCode),
            has_instruction_code: code(GISelPredicateCode).is_some(),
            has_operand_code: fragment.get(GISelLeafPredicateCode).is_some(),
        }
    }

    /// Whether no node can pass both, to judge by their built-in tests.
    pub(crate) fn excludes(&self, other: &Predicate<'w>) -> bool {
        fn differ<T: PartialEq>(left: Option<T>, right: Option<T>) -> bool {
            left.zip(right).is_some_and(|(left, right)| left != right)
        }
        let (ours, theirs) = (&self.address_spaces, &other.address_spaces);
        differ(self.extension, other.extension)
            || differ(self.is_truncating, other.is_truncating)
            || differ(self.memory_type, other.memory_type)
            || differ(self.element_type, other.element_type)
            || !ours.is_empty() && !theirs.is_empty() && !ours.iter().any(|it| theirs.contains(it))
    }

    /// What these demand of one node, each to follow "must": `be a zero-extending load of i1`.
    pub(crate) fn in_words(all: &[&Predicate<'w>]) -> Vec<String> {
        let mut demands = Vec::from_iter(access_in_words(all));
        for predicate in all {
            demands.extend(predicate.has_no_use.then(|| "have no use".to_owned()));
            demands.extend(predicate.has_one_use.then(|| "have just one use".to_owned()));
            let code = predicate.immediate_code.or(predicate.node_code);
            demands.extend(code.map(|code| format!("pass the test `{}`", excerpt(code))));
        }
        demands
    }
}

fn access_in_words(all: &[&Predicate<'_>]) -> Option<String> {
    let access = all.iter().find_map(|it| it.access)?;
    let kind = match (
        all.iter().find_map(|it| it.extension),
        all.iter().find_map(|it| it.is_truncating),
    ) {
        (Some(Extension::None), _) => "a non-extending",
        (Some(Extension::Any), _) => "an any-extending",
        (Some(Extension::Sign), _) => "a sign-extending",
        (Some(Extension::Zero), _) => "a zero-extending",
        (None, Some(true)) => "a truncating",
        (None, Some(false)) => "a non-truncating",
        (None, None) if access == Access::Atomic => "an",
        (None, None) => "a",
    };
    let mut text = match access {
        Access::Load => format!("be {kind} load"),
        Access::Store => format!("be {kind} store"),
        Access::Atomic => format!("be {kind} atomic access"),
    };
    text.extend(all.iter().find_map(|it| it.memory_type).map(|ty| format!(" of {ty}")));
    text.extend(all.iter().find_map(|it| it.element_type).map(|ty| format!(" of {ty} elements")));
    for predicate in all {
        let spaces = Vec::from_iter(predicate.address_spaces.iter().map(i64::to_string));
        text.extend(
            (!spaces.is_empty()).then(|| format!(", in address space {}", spaces.join(" or "))),
        );
        text.extend(predicate.alignment.map(|bytes| format!(", aligned to {bytes} bytes")));
        text.extend(predicate.orderings.iter().map(|it| format!(", whose ordering is {it}")));
    }
    text.extend(all.iter().any(|it| it.is_unindexed).then_some(", not indexed"));
    Some(text)
}

/// On one line, without comments, and fit to stand between backticks.
fn excerpt(code: &str) -> String {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let text = Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ").replace('`', "'");
    match text.char_indices().nth(MAX_CODE_LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

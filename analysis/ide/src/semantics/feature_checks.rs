//! The subtarget features that a predicate without an assembler condition tests in C++, as
//! `Subtarget->hasAVX() && !Subtarget->hasAVX2()` does.

use backends::td::{self, Predicate, SubtargetFeature};
use records::{Record, RecordId, Records};
use rustc_hash::{FxHashMap, FxHashSet};

/// A longer condition is not read.
const MAX_TOKENS: usize = 1_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FeatureCheck {
    pub(crate) feature: RecordId,
    /// Whether the predicate holds only without the feature.
    pub(crate) is_negated: bool,
}

pub(crate) struct FeatureChecks<'w> {
    by_predicate: FxHashMap<RecordId, Vec<FeatureCheck>>,
    /// The predicates with a term that may test any feature, in the order of their names.
    unread: Vec<Record<'w>>,
}

impl<'w> FeatureChecks<'w> {
    pub(crate) fn new(records: Records<'w>) -> FeatureChecks<'w> {
        let getters = getters(records);
        let mut checks = FeatureChecks { by_predicate: FxHashMap::default(), unread: Vec::new() };
        let predicates = records.derived_from(Predicate).into_iter();
        for predicate in predicates.filter(|it| it.get(Predicate::AssemblerCondDag).is_none()) {
            let (mut found, mut is_read) = (Vec::new(), true);
            for call in conjunction(predicate.get(Predicate::CondString).unwrap_or_default()) {
                match call.and_then(|call| Some((call, getters.get(call.getter)?))) {
                    Some((call, tested)) => found.extend(tested.iter().map(|&it| FeatureCheck {
                        is_negated: it.is_negated != call.is_negated,
                        ..it
                    })),
                    None => is_read = false,
                }
            }
            checks.by_predicate.insert(predicate.id(), found);
            checks.unread.extend((!is_read).then_some(predicate));
        }
        checks
    }

    pub(crate) fn of(&self, predicate: RecordId) -> &[FeatureCheck] {
        self.by_predicate.get(&predicate).map_or(&[], Vec::as_slice)
    }

    /// The predicates of these instructions whose C++ is not wholly understood.
    pub(crate) fn unread_in(mut self, instructions: &[Record<'w>]) -> Vec<Record<'w>> {
        let used = instructions.iter().flat_map(|it| it.records(td::Instruction::Predicates));
        let used = FxHashSet::from_iter(used);
        self.unread.retain(|it| used.contains(it));
        self.unread
    }
}

/// `-gen-subtarget` names the getter of a flag after its field. By convention, the getter for a
/// level of an enum, such as `AVX2`, is `hasAVX2`.
fn getters(records: Records<'_>) -> FxHashMap<String, Vec<FeatureCheck>> {
    let [mut flags, mut levels]: [FxHashMap<_, Vec<_>>; 2] = Default::default();
    for feature in records.derived_unordered(SubtargetFeature) {
        let field = feature.get(SubtargetFeature::FieldName);
        let field = field.or(feature.get(SubtargetFeature::Attribute)).unwrap_or_default();
        let value = feature.get(SubtargetFeature::Value).unwrap_or_default();
        let getter = match (value, field.split_at_checked(1)) {
            ("true" | "false", Some((first, rest))) => flags.entry(first.to_lowercase() + rest),
            _ => levels.entry(format!("has{}", value.rsplit("::").next().unwrap_or(value))),
        };
        getter
            .or_default()
            .push(FeatureCheck { feature: feature.id(), is_negated: value == "false" });
    }
    levels.extend(flags);
    levels
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Call<'t> {
    getter: &'t str,
    is_negated: bool,
}

/// The terms that must all hold, with `None` for each that is no plain call.
fn conjunction(condition: &str) -> Vec<Option<Call<'_>>> {
    let words = Vec::from_iter(cpp::tokenize(condition).map(|token| &condition[token.range]));
    if words.len() > MAX_TOKENS { vec![None] } else { terms(&words) }
}

fn terms<'t>(words: &[&'t str]) -> Vec<Option<Call<'t>>> {
    let (mut depth, mut ands) = (0, Vec::new());
    for (at, &word) in words.iter().enumerate() {
        match (word, depth) {
            ("(", _) => depth += 1,
            // These bind less tightly than `&&`.
            (")" | "||" | "or" | "?" | ",", 0) => return vec![None],
            (")", _) => depth -= 1,
            ("&&", 0) => ands.push(at),
            _ => {}
        }
    }
    if !ands.is_empty() {
        let starts = [0].into_iter().chain(ands.iter().map(|at| at + 1));
        let ranges = starts.zip(ands.iter().copied().chain([words.len()]));
        return ranges.flat_map(|(start, end)| terms(&words[start..end])).collect();
    }
    match *words {
        [] | ["true" | "false"] => Vec::new(),
        [_, "->" | ".", getter, "(", ")"] => vec![Some(Call { getter, is_negated: false })],
        ["!", _, "->" | ".", getter, "(", ")"] => vec![Some(Call { getter, is_negated: true })],
        ["(", ref inner @ .., ")"] => terms(inner),
        _ => vec![None],
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn read(condition: &str) -> String {
        let text = |call: Option<Call<'_>>| match call {
            Some(Call { getter, is_negated: true }) => format!("!{getter}"),
            Some(Call { getter, .. }) => getter.to_owned(),
            None => "?".to_owned(),
        };
        Vec::from_iter(conjunction(condition).into_iter().map(text)).join(" ")
    }

    #[test]
    fn only_terms_that_must_hold_are_read() {
        assert_eq!(read("(S->a() && !S.b()) && (S->c() || S->d())"), "a !b ?");
        assert_eq!(read("S->a() && S->b() || S->c()"), "?");
        assert_eq!(read("S->a() && S->b() ? x : y"), "?");
        assert_eq!(read("!(S->a() && S->b())"), "?");
        assert_eq!(read("(S->a()) == (S->b())"), "?");
        assert_eq!(read("true"), "");
    }

    #[test]
    fn any_text_is_safe_to_read() {
        let pieces = ["S->a()", "!", "(", ")", "&&", "||", "é", "\"", "true"];
        let mut rng = Rng::with_seed(20);
        for _ in 0..2_000 {
            let piece = |_| pieces[rng.usize(..pieces.len())];
            let text = Vec::from_iter((0..8).map(piece)).join(" ");
            assert!(conjunction(&text).iter().flatten().all(|it| it.getter == "a"), "{text}");
        }
        assert_eq!(read(&format!("{}S->a(){}", "(".repeat(9_999), ")".repeat(9_999))), "?");
    }
}

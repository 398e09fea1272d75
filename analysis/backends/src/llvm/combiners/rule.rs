//! A `GICombineRule`, with the fragments that it uses.

use records::{Dag, Finding, Place, Record};
use rustc_hash::FxHashMap;

use super::codes::CombinerCode::*;
use super::fragment::Fragment;
use super::operand::{Position, arguments, keyword};
use super::pattern::{Pattern, PatternKind};
use super::reader::{check_size, expect_operator, read_list};
use super::report::{Report, fail};
use super::scope::{Scope, Types};
use crate::llvm::Target;
use crate::td::GICombineRule::{Action0, Action1, Apply, Defs, Match};
use crate::{Checked, ReadError, error_free, release, repeats, required, td};

pub(super) struct CombineRule<'w> {
    pub(super) record: Record<'w>,
    pub(super) root_name: &'w str,
    pub(super) root_at: Position,
    pub(super) match_data: Vec<MatchData<'w>>,
    pub(super) matched: Scope<'w>,
    pub(super) applied: Scope<'w>,
    pub(super) types: Types<'w>,
    fragments: FxHashMap<Record<'w>, Option<Fragment<'w>>>,
}

/// A C++ variable that the code in `match` passes to that in `apply`.
pub(super) struct MatchData<'w> {
    pub(super) name: &'w str,
    pub(super) cpp_type: &'w str,
    pub(super) at: Position,
}

impl<'w> CombineRule<'w> {
    pub(super) fn read(
        target: &Target<'w>,
        record: Record<'w>,
        report: &mut Report,
    ) -> Option<CombineRule<'w>> {
        let defs = report.keep(read_defs(record));
        let mut fragments = FxHashMap::default();
        let lists = report.passes(|report| {
            let [mut matched, applied] = read_actions(target, record, report)?;
            check_lists(&matched, &applied, report);
            if target.release().has(release::COMBINE_PATTERNS_ONLY_NAME_OPERANDS)
                && let Some(extra) = applied.iter().find(|it| !it.is_code()).or(applied.get(1))
            {
                let message = "in LLVM 17, `apply` holds one piece of C++ code and nothing else";
                report.add(InvalidCombineRewrite, extra.place(), message);
            }
            for call in &mut matched {
                let PatternKind::Fragment(used) = call.kind else { continue };
                // A fragment reports its own faults.
                let read = || Fragment::read(target, used, &mut Report::default());
                let fragment = fragments.entry(used).or_insert_with(read).as_ref();
                report.keep(fragment.ok_or(ReadError::Inherited).and_then(|it| it.fit_use(call)));
            }
            Some([matched, applied])
        })??;
        let (matched, applied, types) = report.passes(|report| {
            let [matched, applied] = lists.map(|patterns| Scope::new(patterns, report));
            let types = Types::new(&[&matched, &applied], report);
            (matched, applied, types)
        })?;
        let (root_name, root_at, match_data) = defs?;
        Some(CombineRule {
            record,
            root_name,
            root_at,
            match_data,
            matched,
            applied,
            types,
            fragments,
        })
    }

    /// The index of the matched pattern that has the root's name, or has it as a result.
    pub(super) fn root(&self) -> Option<usize> {
        self.matched.pattern_named(self.root_name).or_else(|| self.matched.definer(self.root_name))
    }

    pub(super) fn fragment(&self, call: &Pattern<'w>) -> Option<&Fragment<'w>> {
        let PatternKind::Fragment(record) = call.kind else { return None };
        self.fragments[&record].as_ref()
    }

    /// Whether a matched instruction has this operand, whichever alternatives of the fragments match.
    pub(super) fn always_matches(&self, name: &str) -> bool {
        self.matched.patterns.iter().any(|pattern| {
            let mut is_named = pattern.operands.iter().map(|it| it.name == Some(name));
            let Some(fragment) = self.fragment(pattern) else { return is_named.any(|it| it) };
            let pairs = fragment.parameters.iter().zip(is_named);
            let given: Vec<_> = pairs.filter_map(|(it, named)| named.then_some(it.name)).collect();
            fragment.alternatives.iter().all(|scope| given.iter().any(|it| scope.has_operand(it)))
        })
    }

    pub(super) fn applies_only_code(&self) -> bool {
        self.applied.patterns.iter().all(Pattern::is_code)
    }
}

/// The fields that hold the patterns, which were renamed when `combine` came.
pub(super) fn action_fields(record: Record<'_>) -> [records::Field<records::kind::dag>; 2] {
    if record.value(Action0).is_some() { [Action0, Action1] } else { [Match, Apply] }
}

fn read_defs(record: Record<'_>) -> Checked<(&str, Position, Vec<MatchData<'_>>)> {
    let (defs, place) = (required(record, Defs, UnsetCombineField)?, record.place().field(Defs));
    expect_operator(defs, &place, "defs")?;
    check_size(record, [defs])?;
    let (mut root, mut match_data) = (None::<(&str, Position)>, Vec::new());
    for (entry, at) in arguments(defs, &place) {
        let (kind, name) = (entry.value.as_record().map(error_free).transpose()?, entry.name);
        if let Some(data) = kind.filter(|it| it.is_a(td::GIDefMatchData)) {
            let cpp_type = required(data, td::GIDefMatchData::Type, UnsetCombineField)?;
            match_data.push(MatchData { name: name.unwrap_or_default(), cpp_type, at });
        } else if keyword(entry.value) != "root" {
            let message = "`defs` holds only `root:$name` and a `GIDefMatchData` for each C++ \
                           variable; the operands of patterns need no declaration";
            return fail(MalformedCombineRule, at.whole(), message);
        } else if let Some((_, first)) = root {
            let message = format!("`{record}` has two roots; a rule has exactly one");
            let finding = Finding::new(InvalidCombineRoot, at.whole(), message);
            return Err(finding.with_note(first.whole(), "the first is here").into());
        } else if let Some(name) = name {
            root = Some((name, at));
        } else {
            return fail(InvalidCombineRoot, at.value(), "the root needs a name: `root:$name`");
        }
    }
    let Some((name, at)) = root else {
        let message = format!(
            "`{record}` has no root; add `root:$name`, with the name of a matched instruction or \
             of its result"
        );
        return fail(InvalidCombineRoot, place.operator(), message);
    };
    Ok((name, at, match_data))
}

/// The patterns to match, and those to apply.
fn read_actions<'w>(
    target: &Target<'w>,
    record: Record<'w>,
    report: &mut Report,
) -> Option<[Vec<Pattern<'w>>; 2]> {
    let lists = action_fields(record).map(|field| {
        Some((
            report.keep(required(record, field, UnsetCombineField))?,
            record.place().field(field),
        ))
    });
    let [Some((first, first_place)), Some((second, second_place))] = lists else { return None };
    report.keep(check_size(record, [first, second]))?;
    let mut read = |list: Dag<'w>, place: &Place, operator: &str| {
        report.keep(expect_operator(list, place, operator))?;
        report.passes(|report| read_list(target, list, place, report))
    };
    let (place, message) = match [first, second].map(|list| keyword(list.operator())) {
        ["combine", "empty_action"] => {
            let patterns = read(first, &first_place, "combine")?.into_iter();
            let (code, matched): (Vec<_>, Vec<_>) = patterns.partition(Pattern::is_code);
            if code.is_empty() {
                (first_place, "`combine` matches all its patterns, so it needs C++ code to rewrite")
            } else if matched.is_empty() {
                (first_place, "`combine` needs a pattern to match besides its C++ code")
            } else {
                return Some([matched, code]);
            }
        }
        ["combine", _] => (second_place, "no list can follow `combine`, which matches and applies"),
        ["match", "empty_action"] => (first_place, "an `apply` list must follow this `match`"),
        [_, "empty_action"] => {
            (first_place, "expected `match` and `apply` lists, or one `combine`")
        }
        _ => {
            let matched = read(first, &first_place, "match");
            let applied = read(second, &second_place, "apply");
            return Some([matched?, applied?]);
        }
    };
    report.add(MalformedCombineRule, place.operator(), message);
    None
}

fn check_lists(matched: &[Pattern<'_>], applied: &[Pattern<'_>], report: &mut Report) {
    for (first, second) in [matched, applied].into_iter().flat_map(|it| repeats(it, |it| it.name)) {
        let name = first.name.unwrap_or_default();
        let message = format!("`${name}` names {first} already; each pattern needs its own name");
        let finding = Finding::new(DuplicateCombineName, second.at.name(), message);
        report.push(finding.with_note(first.at.name(), "the first is here"));
    }
    for builtin in matched.iter().filter(|it| it.is_builtin()) {
        let message = format!("{builtin} rewrites, so it can only be used in `apply`");
        report.add(InvalidCombinePattern, builtin.place(), message);
    }
    for pattern in applied {
        if let PatternKind::AnyOpcode | PatternKind::Fragment(_) = pattern.kind {
            let message = format!("{pattern} can only be matched, so it cannot be used in `apply`");
            report.add(InvalidCombinePattern, pattern.place(), message);
        }
    }
}

//! The `$names` of a combine rule, and the combiners that use it.

use backends::llvm::Target;
use backends::llvm::combiners::{NameMeaning, NameRole, meaning_of};
use backends::{OwnedContext, td};
use records::{Record, Records};
use rustc_hash::FxHashSet;
use syntax::TextRange;

use super::renderer::{code_list, paragraphs};
use crate::render::{code_span, prose};
use crate::semantics::combines::name_at;
use crate::semantics::{Cursor, Definition, RootView, definition_at, patterns, records_defined_at};

const MAX_COMBINERS: usize = 8;
/// A template can have many rules, of which the first that can be read stands for all.
const MAX_RECORDS: usize = 24;

pub(super) fn text(cursor: &Cursor<'_>) -> Option<(String, TextRange)> {
    let config = cursor.config();
    cursor.read(|view| {
        view.records().class(td::GICombineRule)?;
        let Some((token, node)) = name_at(view, cursor) else { return users(view, cursor) };
        let owned = OwnedContext::new(view.records(), config, cursor.db.cancellation_check());
        let (target, name) = (Target::new(owned.context())?, token.name(view));
        let mut records =
            patterns::enclosing_records(view, cursor, &node)?.into_iter().take(MAX_RECORDS);
        let meaning = records.find_map(|record| meaning_of(&target, record, name))?;
        Some((name_text(name, meaning), token.range.cover_offset(cursor.offset)))
    })
}

fn name_text(name: &str, NameMeaning { role, is_root, ty, cpp_type }: NameMeaning) -> String {
    let role = match role {
        NameRole::MatchData => "match data, which `match` passes to `apply`".to_owned(),
        NameRole::Matched(pattern) => format!("the matched {pattern}"),
        NameRole::MatchedResult(pattern) => format!("a result of the matched {pattern}"),
        NameRole::MatchedInput(pattern) => format!("an input of the matched {pattern}"),
        NameRole::New(pattern) => format!("the new {pattern}"),
        NameRole::NewResult(pattern) => format!("a new register, the result of {pattern}"),
        NameRole::Parameter => "a parameter of the fragment".to_owned(),
    };
    let root = if is_root { ", and the root" } else { "" };
    let ty = ty.map(|ty| format!(" Its type is {}.", code_span(&ty))).unwrap_or_default();
    let in_code =
        cpp_type.map(|it| format!("In C++, `${{{name}}}` has the type {}.", code_span(&it)));
    paragraphs([format!("`${name}` is {}{root}.{ty}", prose(&role)), in_code.unwrap_or_default()])
}

/// On the name of a rule or a group.
fn users(view: &RootView<'_>, cursor: &Cursor<'_>) -> Option<(String, TextRange)> {
    let (record, range) = match definition_at(view, cursor)? {
        (Definition::Record(id), range) => (view.records().record(id), range),
        (Definition::DefSite(name), range) if view.range(name) == range => {
            let [only] = records_defined_at(view, name)[..] else { return None };
            (only, range)
        }
        _ => return None,
    };
    let records = view.records();
    records
        .class(td::GICombiner)
        .filter(|&it| record.is_a(td::GICombine) && !record.derives_from(it))?;
    let text = match &combiners_of(records, record)[..] {
        [] if !records.is_complete() => return None,
        [] => "No combiner of this root uses it.".to_owned(),
        combiners => format!("It runs in {}.", code_list(combiners, MAX_COMBINERS)),
    };
    Some((text, range))
}

fn combiners_of<'w>(records: Records<'w>, rule: Record<'w>) -> Vec<Record<'w>> {
    let mut combiners = records.derived_from(td::GICombiner);
    combiners.retain(|&combiner| {
        let (mut pending, mut seen) = (vec![combiner], FxHashSet::default());
        while let Some(group) = pending.pop() {
            pending.extend(group.records(td::GICombine::Rules).filter(|&it| seen.insert(it)));
        }
        seen.contains(&rule)
    });
    combiners
}

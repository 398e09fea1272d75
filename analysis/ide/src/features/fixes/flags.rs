//! Sets the flag that a pattern contradicts, without touching other instructions if it can.

use std::collections::BTreeMap;

use records::store::{Derivation, DerivationId, Site, Store, Symbol};
use records::wording::{abridged_list, count};
use records::{Record, RecordId};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{SyntaxKind, SyntaxNode, TextSize};

use super::{FileSpan, QuickFix, Replacement};
use crate::semantics::{RootView, calls, origins, records_defined_at};

pub(super) fn set(
    view: &RootView<'_>,
    primary: FileSpan<'_>,
    instructions: &[String],
    field: &str,
    value: bool,
) -> Option<QuickFix> {
    let title = format!("Set `{field} = {value}` on {}", abridged_list(instructions));
    if let Some(text) = flipped(primary.text(), value) {
        return Some(QuickFix { title, replacements: vec![primary.replace(primary.range, text)] });
    }
    let (store, field) = (view.store, view.store.symbols.find(field)?);
    let wanted: FxHashSet<_> = instructions.iter().filter_map(|it| store.find_record(it)).collect();
    let mut also_affected = FxHashMap::<Site, Vec<RecordId>>::default();
    let mut chosen = BTreeMap::new();
    for &instruction in &wanted {
        let derivation = store.body(instruction)?.derivation;
        let count_others = |&statement: &Site| {
            let made = || records_defined_at(view, statement).into_iter().map(Record::id);
            let others = || made().filter(|it| !wanted.contains(it)).collect();
            also_affected.entry(statement).or_insert_with(others).len()
        };
        let statements = deciding_statements(store, derivation, field).into_iter().rev();
        chosen.insert(statements.min_by_key(count_others)?, derivation);
    }
    let others: FxHashSet<_> = chosen.keys().flat_map(|it| &also_affected[it]).collect();
    let title = match others.len() {
        0 => title,
        number => format!("{title}, and with it on {}", count(number, "other record")),
    };
    let edits =
        chosen.into_iter().map(|(name, derivation)| set_in(view, name, derivation, field, value));
    Some(QuickFix { title, replacements: edits.collect::<Option<_>>()? })
}

/// The `defm`s and the `def` of a record that could still set a field, the outermost first. What a
/// `defm` sets overrides all inside it.
fn deciding_statements(store: &Store, derivation: DerivationId, field: Symbol) -> Vec<Site> {
    let winner = |derivation| store.winning_assignment(derivation, field, None).map(|(id, _)| id);
    let overriding = store.stages(derivation).find_map(|stage| match stage {
        Derivation::Amended { inner, recipe } if winner(inner) != winner(derivation) => {
            Some(store.history.recipes[recipe].site)
        }
        _ => None,
    });
    let outer = origins::sites(store, derivation).take_while(|&site| Some(site) != overriding);
    outer.chain(overriding).collect()
}

/// `value` in the style of a literal that says the opposite.
fn flipped(literal: &str, value: bool) -> Option<&'static str> {
    match (literal, value) {
        ("0", true) => Some("1"),
        ("1", false) => Some("0"),
        ("false", true) => Some("true"),
        ("true", false) => Some("false"),
        _ => None,
    }
}

/// `name` is that of a `def` or a `defm`.
fn set_in(
    view: &RootView<'_>,
    name: Site,
    derivation: DerivationId,
    field: Symbol,
    value: bool,
) -> Option<Replacement> {
    let (store, span) = (view.store, FileSpan::of(view, name));
    let statement =
        span.ancestors().find(|it| matches!(it.kind(), SyntaxKind::Def | SyntaxKind::Defm))?;

    let old = store.winning_assignment(derivation, field, None);
    let old = old.map(|(id, _)| &store.history.assignments[id]);
    let old = old.and_then(|it| Some(FileSpan::of(view, it.name.sibling(it.value?))));
    let text = old.and_then(|old| flipped(old.text(), value)).map_or(value.to_string(), Into::into);
    if let Some(old) = old.filter(|old| old.path == span.path && is_private(*old, &statement)) {
        return Some(old.replace(old.range, text));
    }
    let assignment = format!("let {} = {text}", &store.symbols[field]);
    let (start, end) = (statement.text_range().start(), statement.text_range().end());
    let indentation = span.indentation(start);
    if statement.kind() == SyntaxKind::Defm {
        return Some(span.insert(start, format!("{assignment} in\n{indentation}")));
    }
    let Some(body) = calls::child(&statement, SyntaxKind::Body) else {
        let semicolon = statement.last_token()?.text_range();
        let body = format!(" {{\n{indentation}  {assignment};\n{indentation}}}");
        return Some(span.replace(semicolon, body));
    };
    Some(match body.last_child().map(|member| member.text_range()) {
        Some(last) if body.text().contains_char('\n') => {
            let line = format!("\n{}{assignment};", span.indentation(last.start()));
            span.insert(span.past_comment(last.end()), line)
        }
        Some(last) => span.insert(last.end(), format!(" {assignment};")),
        None => span.insert(end - TextSize::of('}'), format!(" {assignment}; ")),
    })
}

/// Whether a `let`'s value concerns no statement but this one.
fn is_private(value: FileSpan<'_>, statement: &SyntaxNode) -> bool {
    use SyntaxKind::{Class, Def, Let};
    let mut covered = value.ancestors().find(|it| matches!(it.kind(), Let | Def | Class));
    while let Some(outer) = covered.take_if(|it| it.kind() == Let) {
        let block = calls::child(&outer, SyntaxKind::Block);
        covered = block.filter(|it| it.children().count() == 1).and_then(|it| it.first_child());
    }
    covered.is_some_and(|it| it.text_range() == statement.text_range())
}

//! Sets the flag that a pattern contradicts, without touching other instructions if it can.

use syntax::{SyntaxKind, SyntaxNode, TextSize};

use super::{Fix, Replacement, Spot};
use crate::diagnostics::wording::abridged_list;
use crate::ide::{View, calls};
use crate::store::{Lineage, LineageId};

pub(super) fn set(
    view: &View<'_>,
    blamed: Spot<'_>,
    instructions: &[String],
    field: &str,
    value: bool,
) -> Option<Fix> {
    let mut replacements = Vec::new();
    if let Some(text) = flipped(blamed.text(), value) {
        replacements.push(blamed.replace(blamed.range, text));
    } else {
        for name in instructions {
            let lineage = view.store.body(view.store.find_record(name)?)?.lineage;
            replacements.push(set_in(view, lineage, field, value)?);
        }
        replacements.sort_by_cached_key(|it| (it.location.path.clone(), it.location.range.start()));
        replacements.dedup();
    }
    let title = format!("Set `{field} = {value}` on {}", abridged_list(instructions));
    Some(Fix { title, replacements })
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

fn set_in(view: &View<'_>, lineage: LineageId, field: &str, value: bool) -> Option<Replacement> {
    let store = view.store;
    let symbol = store.symbols.find(field)?;
    let winner = |lineage| store.winning_assignment(lineage, symbol, None).map(|(id, _)| id);
    let won = winner(lineage);

    // What a `defm` sets overrides the body of the `def`.
    let overriding = store.stages(lineage).find_map(|stage| match stage {
        Lineage::Amended { inner, recipe } if winner(inner) != won => {
            Some(store.history.recipes[recipe].site)
        }
        _ => None,
    });
    let spot = Spot::of(view, overriding.unwrap_or_else(|| store.written_site(lineage)));
    let statement =
        spot.ancestors().find(|it| matches!(it.kind(), SyntaxKind::Def | SyntaxKind::Defm))?;

    let old = won.map(|id| &store.history.assignments[id]);
    let old = old.and_then(|it| Some(Spot::of(view, it.name.sibling(it.value?))));
    let text = old.and_then(|old| flipped(old.text(), value)).map_or(value.to_string(), Into::into);
    if let Some(old) = old.filter(|old| old.path == spot.path && is_private(*old, &statement)) {
        return Some(old.replace(old.range, text));
    }
    let setting = format!("let {field} = {text}");
    let (start, end) = (statement.text_range().start(), statement.text_range().end());
    let indentation = spot.indentation(start);
    if statement.kind() == SyntaxKind::Defm {
        return Some(spot.insert(start, format!("{setting} in\n{indentation}")));
    }
    let Some(body) = calls::child(&statement, SyntaxKind::Body) else {
        let semicolon = statement.last_token()?.text_range();
        let body = format!(" {{\n{indentation}  {setting};\n{indentation}}}");
        return Some(spot.replace(semicolon, body));
    };
    Some(match body.last_child().map(|member| member.text_range()) {
        Some(last) if body.text().contains_char('\n') => {
            let line = format!("\n{}{setting};", spot.indentation(last.start()));
            spot.insert(spot.past_comment(last.end()), line)
        }
        Some(last) => spot.insert(last.end(), format!(" {setting};")),
        None => spot.insert(end - TextSize::of('}'), format!(" {setting}; ")),
    })
}

/// Whether a `let`'s value concerns no statement but this one.
fn is_private(value: Spot<'_>, statement: &SyntaxNode) -> bool {
    let mut covered = value
        .ancestors()
        .find(|it| matches!(it.kind(), SyntaxKind::Let | SyntaxKind::Def | SyntaxKind::Class));
    while let Some(outer) = covered.take_if(|it| it.kind() == SyntaxKind::Let) {
        let block = calls::child(&outer, SyntaxKind::Block);
        covered = block.filter(|it| it.children().count() == 1).and_then(|it| it.first_child());
    }
    covered.is_some_and(|it| it.text_range() == statement.text_range())
}

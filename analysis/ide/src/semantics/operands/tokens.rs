//! The places in a statement that spell the name of an operand.

use std::ops::Range;

use records::Location;
use records::hir::{Expr, Item, NodeId, Operator};
use records::store::{ItemKey, Site};
use syntax::{TextRange, TextSize};

use crate::semantics::{RootView, is_word_char, mlir};

/// The operators of the dags that introduce names.
const LISTS: [&str; 5] = ["ins", "outs", "ops", "region", "successor"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OperandToken {
    pub(crate) site: Site,
    /// Without the `$`.
    pub(crate) range: TextRange,
    pub(crate) spelling: Spelling,
}

impl OperandToken {
    pub(crate) fn location(self, view: &RootView<'_>) -> Location {
        view.location_in(self.site, self.range)
    }

    pub(crate) fn name<'a>(self, view: &RootView<'a>) -> &'a str {
        &view.parsed_file(self.site).text[self.range]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// In a list of operands.
    Listed,
    /// In any other dag.
    InDag,
    /// `$name` or `${name}` in a string or in code.
    InText,
    /// A whole string, with no `$`.
    Bare,
    /// The field that an instruction encodes the operand in.
    Field,
}

/// The tokens of one name, or of all. Fields are not among them.
pub(crate) fn tokens(view: &RootView<'_>, item: ItemKey, name: Option<&str>) -> Vec<OperandToken> {
    let hir = &view.store.items[item].hir;
    let is_wanted = |text: &str| name.is_none_or(|name| name == text);
    let (mut found, mut may_be_bare) = (Vec::new(), false);
    for (expr, node) in hir.nodes.iter().zip(0..) {
        let site = Site { item, node: NodeId(node) };
        match expr {
            Expr::Dag(arguments) => {
                let names = arguments.iter().filter_map(|argument| argument.name);
                for name in names.filter(|&name| is_wanted(hir.label(name))) {
                    let spelling = match arguments[0].value.map(|operator| &hir[operator]) {
                        Some(Expr::Name(it)) if LISTS.contains(&it.as_str()) => Spelling::Listed,
                        _ => Spelling::InDag,
                    };
                    let site = site.sibling(name);
                    let whole = view.range(site);
                    let range = TextRange::new(whole.start() + TextSize::of('$'), whole.end());
                    found.push(OperandToken { site, range, spelling });
                }
            }
            Expr::String(text) | Expr::Code(text) if text.contains('$') => {
                let (source, start) = (view.text(site), view.range(site).start());
                for bytes in dollar_names(source).filter(|it| is_wanted(&source[it.clone()])) {
                    let at = |offset: usize| start + TextSize::new(offset as u32);
                    let range = TextRange::new(at(bytes.start), at(bytes.end));
                    found.push(OperandToken { site, range, spelling: Spelling::InText });
                }
            }
            Expr::String(text) => may_be_bare |= is_wanted(text),
            _ => {}
        }
    }
    for node in if may_be_bare { bare_names(view, item) } else { Vec::new() } {
        let site = Site { item, node };
        if let Some(range) = view.plain_string(site)
            && matches!(&hir[node], Expr::String(text) if is_wanted(text))
        {
            found.push(OperandToken { site, range, spelling: Spelling::Bare });
        }
    }
    found
}

/// The values that name an operand without its `$`, if they are strings.
fn bare_names(view: &RootView<'_>, item: ItemKey) -> Vec<NodeId> {
    let hir = &view.store.items[item].hir;
    let in_operations = hir.nodes.iter().flat_map(|expr| names_in_operation(hir, expr));
    in_operations.copied().chain(mlir::bare_names(view.store, hir)).collect()
}

fn names_in_operation<'h>(item: &'h Item, expr: &'h Expr) -> &'h [NodeId] {
    let Expr::Operation { operator, operands, .. } = expr else { return &[] };
    match (operator, &operands[..]) {
        (Operator::Dag, &[_, _, names]) if let Expr::List { elements, .. } = &item[names] => {
            elements
        }
        (Operator::GetDagArg | Operator::SetDagArg, [_, key, ..]) => std::slice::from_ref(key),
        (Operator::SetDagName, [_, key_and_name @ ..]) => key_and_name,
        _ => &[],
    }
}

/// The name of each `$name` and `${name…}`. `$$` and `\$` stand for a dollar sign.
pub(crate) fn dollar_names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        loop {
            let dollar = done + text[done..].find('$')?;
            done = dollar + 1;
            if text[..dollar].ends_with('\\') {
                continue;
            } else if text[done..].starts_with('$') {
                done += 1;
                continue;
            }
            let start = done + usize::from(text[done..].starts_with('{'));
            if text[start..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
                done =
                    text[start..].find(|c| !is_word_char(c)).map_or(text.len(), |end| start + end);
                return Some(start..done);
            }
        }
    })
}

//! The cast for a value of a pattern whose type is open.

use syntax::{SyntaxKind, SyntaxNode};

use super::{FileSpan, QuickFix};

/// `primary` is the operator of a dag or a leaf, unless a template was handed it.
pub(super) fn cast(primary: FileSpan<'_>, ty: &str) -> Option<QuickFix> {
    let token = primary.ancestors().take_while(|node| node.text_range() == primary.range).last()?;
    let written = with_name(token);
    let dag = written.parent().filter(|parent| parent.kind() == SyntaxKind::Dag)?;
    let value = if written.prev_sibling().is_none() { with_name(dag) } else { written };
    let range = value.text_range();
    let replacements =
        vec![primary.insert(range.start(), format!("({ty} ")), primary.insert(range.end(), ")")];
    Some(QuickFix { title: format!("Cast to `{ty}`"), replacements })
}

/// A cast cannot have a `$name`, so that stays inside it.
fn with_name(value: SyntaxNode) -> SyntaxNode {
    value.parent().filter(|parent| parent.kind() == SyntaxKind::NamedDagArgument).unwrap_or(value)
}

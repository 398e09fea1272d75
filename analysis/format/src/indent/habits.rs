//! What a whole file shows of its author's habits.

use syntax::SyntaxKind::*;

use super::blocks::may_be_flush;
use super::{INDENT, old_margin};
use crate::layout::Layout;
use crate::source::{Group, GroupKind, TokenId};

/// Fewer are no habit.
const MIN_EXAMPLES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Habits {
    /// Without any indentation where some is needed, a line in column 0 shows no intent.
    pub(super) is_indented: bool,
    /// Most bodies are indented twice as far, and so are code literals, which cannot move.
    pub(super) has_wide_bodies: bool,
    /// Its lines are so long that aligned parents would often not fit.
    pub(super) hangs_parents: bool,
    pub(super) hangs_arguments: bool,
}

impl Habits {
    /// `lengths` has that of each group's longest line.
    pub(super) fn of(layout: &Layout<'_>, lengths: &[u32]) -> Habits {
        let source = layout.source;
        let indent = |token: TokenId| source.tokens[source.line_start(token)].column;
        let lines = || (0..source.lines.len()).filter_map(|line| source.first_code(line));
        let needs_indentation =
            |it: TokenId| !may_be_flush(source.groups[source.tokens[it].group].kind);
        let groups = |kind: GroupKind| {
            let groups = source.groups.iter().zip(lengths);
            groups.filter(move |(group, _)| group.kind == kind && !group.lines.is_empty())
        };
        let is_wide = |(body, _): (&Group, _)| {
            old_margin(source, body) == indent(body.statement) + 2 * INDENT
        };
        let overflows = |(group, length): (&Group, &u32)| {
            Some(source.tokens[source.leading_item(group)?].column + length > layout.width)
        };
        let arguments = groups(GroupKind::Brackets(ArgumentList));
        Habits {
            is_indented: lines().any(|it| indent(it) > 0) || !lines().any(needs_indentation),
            has_wide_bodies: is_common(50, groups(GroupKind::Block(Def)).map(is_wide))
                && source.tokens.iter().any(|it| it.kind == Code && it.is_multiline),
            hangs_parents: is_common(25, groups(GroupKind::Parents).filter_map(overflows)),
            hangs_arguments: is_common(50, arguments.filter_map(overflows)),
        }
    }
}

fn is_common(percent: usize, cases: impl Iterator<Item = bool>) -> bool {
    let (examples, all) =
        cases.fold((0, 0), |(examples, all), it| (examples + usize::from(it), all + 1));
    examples >= MIN_EXAMPLES && 100 * examples > percent * all
}

//! The margin of the lines that continue a list of arguments, parents or values.
//!
//! They are *aligned* under the first item, or else *hang* from the start of a line.

use std::iter;

use syntax::SyntaxKind::*;

use super::{INDENT, Indenter};
use crate::source::{Group, GroupId, GroupKind, Role, TokenId};

pub(super) const HANGING: &[u32] = &[INDENT, 2 * INDENT];
/// Also seen where there is no first item to align with, or where that is far right.
const DEEPLY_HANGING: &[u32] = &[INDENT, 2 * INDENT, 3 * INDENT, 4 * INDENT];
/// How many of the groups around a line, and of the lines above it, it may take its column from.
const MAX_ENCLOSING: usize = 6;
const MAX_LINES_ABOVE: usize = 3;

impl Indenter<'_, '_> {
    /// `old` is the author's column.
    pub(super) fn continuation_margin(&self, id: GroupId, old: u32) -> u32 {
        let (source, group) = (self.source, &self.source.groups[id]);
        let kept = self.layout.moved_with(source.line_start(group.opener), old);
        let fits = |column: u32| column + self.lengths[id] <= self.layout.width;
        let (hanging, least) = (self.hanging(group), self.new_indent(group.statement) + 1);
        let usual = self.aligned(group).unwrap_or(hanging);
        if old <= self.old_indent(group.statement) {
            // A long message is pushed as far left as it takes.
            let is_message =
                self.habits.is_indented && source.tokens[group.lines[0]].kind == Quoted;
            if is_message && !fits(hanging) {
                kept
            } else if self.should_hang(group, fits(usual)) {
                hanging
            } else {
                usual
            }
        } else if let Some(column) = self.intended(group, old) {
            column
        } else if group.lines.iter().any(|&it| source.tokens[it].is_multiline) {
            // The other lines of a code literal cannot move.
            old.max(least)
        } else if fits(usual) || usual <= kept {
            usual
        } else {
            kept.max(least)
        }
    }

    /// For lines that are not indented at all, and that would or would not fit if aligned.
    fn should_hang(&self, group: &Group, fits: bool) -> bool {
        let closes_on_own_line = group.closer.is_some_and(|it| self.source.tokens[it].starts_line);
        let leaves_no_room = !fits && self.aligned(group) > Some(self.layout.width * 3 / 4);
        match group.kind {
            GroupKind::Parents => self.habits.hangs_parents || !fits,
            GroupKind::Brackets(ArgumentList) => {
                self.habits.hangs_arguments || closes_on_own_line || leaves_no_room
            }
            _ => leaves_no_room,
        }
    }

    fn aligned(&self, group: &Group) -> Option<u32> {
        self.source.leading_item(group).map(|it| self.layout.columns[it])
    }

    fn hanging(&self, group: &Group) -> u32 {
        match group.kind {
            GroupKind::Parents => self.new_indent(group.statement) + INDENT,
            GroupKind::Brackets(ParameterList) => self.new_indent(group.opener) + 2 * INDENT,
            _ => self.new_indent(group.opener) + INDENT,
        }
    }

    /// The new margin, if the author's is aligned with something or hangs from it.
    fn intended(&self, group: &Group, old: u32) -> Option<u32> {
        let from = |(anchor, offsets): (TokenId, &[u32])| {
            let offset = old.checked_sub(self.old(anchor)).filter(|it| offsets.contains(it))?;
            Some(self.layout.columns[anchor] + offset)
        };
        let first = self.source.leading_item(group);
        // The line that the group opens on may have moved past an anchor further out.
        let stays_inside = |&column: &u32| {
            let indent = self.new_indent(group.opener);
            let is_unmoved = column == indent && column == old && first.is_none();
            column > indent || is_unmoved || old <= self.old_indent(group.opener)
        };
        let line = group.lines[0];
        let is_right_aligned = self.old(line) == old && self.is_right_aligned(line);
        let by_first = first.and_then(|first| match is_right_aligned {
            true => Some(self.layout.moved_with(first, old)),
            false => from((first, &[0])),
        });
        let by_others = self.anchors(group).filter_map(from);
        let by_item = iter::once_with(|| self.under_item(line, old)).flatten();
        by_first.or_else(|| by_others.chain(by_item).find(stays_inside))
    }

    /// The tokens that upstream indents such lines from, and by how much. The likeliest are first.
    fn anchors(&self, group: &Group) -> impl Iterator<Item = (TokenId, &'static [u32])> {
        let source = self.source;
        let first = source.leading_item(group);
        let is_dag = group.kind == GroupKind::Brackets(Dag);
        let is_far = first.is_none_or(|it| self.old(it) > self.layout.width / 2);
        let hanging = if is_far { DEEPLY_HANGING } else { HANGING };
        let mut anchors = vec![
            (source.line_start(group.statement), HANGING),
            (source.line_start(group.opener), hanging),
        ];
        if group.kind == GroupKind::Parents {
            anchors.push((group.statement + 1, &[0, INDENT]));
        }
        if is_dag || first.is_none() {
            anchors.push((group.opener, &[1, INDENT]));
        }
        if is_dag && first.is_none() {
            // Where an argument after `ins` or `outs` would start.
            anchors.push((group.opener + 1, &[4, 5]));
        }
        let enclosing = iter::successors(Some(group), |it| Some(&source.groups[it.parent]));
        for outer in enclosing.take_while(|it| !it.kind.holds_statements()).take(MAX_ENCLOSING) {
            let start = outer.value_start();
            anchors.push((start, if start < outer.opener { &[0, 2, 4] } else { HANGING }));
            anchors.extend(source.leading_item(outer).map(|it| (it, &[0][..])));
            if group.kind == GroupKind::Chain {
                anchors.push((source.tokens[outer.opener].item, &[0]));
            }
        }
        anchors.into_iter()
    }

    /// The new column of an item that starts at `old`: the one before this, or one just above.
    pub(super) fn under_item(&self, token: TokenId, old: u32) -> Option<u32> {
        let source = self.source;
        let previous = source.previous_code(token).map(|it| source.tokens[it].item);
        let above = (0..source.tokens[token].line).rev().take(MAX_LINES_ABOVE);
        let mut candidates = previous.into_iter().chain(above.flat_map(|it| source.code(it)));
        let found = candidates.find(|&it| {
            let token = &source.tokens[it];
            token.column == old && token.role == Role::StartsItem && !token.starts_line
        });
        found.map(|it| self.layout.columns[it])
    }

    /// Whether a word ends where the first of its group does, or that of the line above or below.
    pub(super) fn is_right_aligned(&self, id: TokenId) -> bool {
        let tokens = &self.source.tokens;
        let group = &self.source.groups[tokens[id].group];
        let index = group.lines.partition_point(|&it| it < id);
        let around = group.lines.iter().skip(index.saturating_sub(1)).take(3).copied();
        let is_cell = |it: TokenId| {
            matches!(tokens[it].kind, Integer | Identifier) && tokens[it + 1].kind == Comma
        };
        let mut others = around.chain(group.first_item).filter(|&it| is_cell(it));
        is_cell(id)
            && others.any(|it| tokens[it].end == tokens[id].end && self.old(it) != self.old(id))
    }
}

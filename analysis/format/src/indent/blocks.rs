//! Statements and members.

use syntax::SyntaxKind::*;

use super::{INDENT, Indenter};
use crate::source::{Group, GroupKind, TokenId, advance, split_lines};

/// How far above a `def` its base is looked for, and among how many of its tokens.
const MAX_SIBLINGS: usize = 400;
const MAX_HEADER: usize = 16;
/// In lines.
const LONG_BLOCK: u32 = 150;

/// Whether upstream also writes such a body in the column of its statement.
pub(super) fn may_be_flush(kind: GroupKind) -> bool {
    matches!(kind, GroupKind::Block(File | Let | Defset) | GroupKind::Unbraced(_))
}

impl Indenter<'_, '_> {
    /// `old` is the author's column.
    pub(super) fn block_margin(&self, group: &Group, old: u32) -> u32 {
        let base = self.new_indent(group.statement);
        let after_brace = group.first_item.filter(|&it| !self.source.tokens[it].starts_line);
        let is_wide = self.habits.has_wide_bodies && old == base + 2 * INDENT;
        if let Some(first) = after_brace.filter(|&it| self.old(it) == old) {
            self.layout.columns[first]
        } else if is_wide || old > base && self.is_held_by_code(group, old) {
            old
        } else if may_be_flush(group.kind) && self.is_flush(group, old) {
            base
        } else {
            base + INDENT
        }
    }

    fn is_flush(&self, group: &Group, old: u32) -> bool {
        if !self.habits.is_indented {
            return self.is_usually_flush(group);
        }
        // If the statement alone stood in a wrong column, its body need not move.
        let base = self.new_indent(group.statement);
        let moved = self.margins[group.parent].map(|it| (old + it.new).saturating_sub(it.old));
        match moved.and_then(|it| it.checked_sub(base)) {
            Some(0) => true,
            Some(INDENT) => false,
            _ => old <= self.old_indent(group.statement),
        }
    }

    /// Upstream treats a long `let` as C++ does a namespace, above all if a comment marks its end.
    fn is_usually_flush(&self, group: &Group) -> bool {
        let (tokens, outer) = (&self.source.tokens, self.source.groups[group.parent].kind);
        let Some(closer) = group.closer else {
            return group.kind == GroupKind::Unbraced(Let);
        };
        let is_long = tokens[closer].row - tokens[group.opener].row > LONG_BLOCK;
        let is_marked = tokens[closer + 1].kind == Comment && !tokens[closer + 1].starts_line;
        is_marked || is_long && matches!(outer, GroupKind::Block(File | Let))
    }

    /// Whether a member ends in a `}]` under its first token. That line cannot move along.
    fn is_held_by_code(&self, group: &Group, old: u32) -> bool {
        let source = self.source;
        let lines = group.lines.iter().filter(|&&it| self.old(it) == old);
        let tokens = lines.flat_map(|&it| source.lines[source.tokens[it].line].clone());
        tokens.filter(|&it| source.tokens[it].kind == Code).any(|code| {
            let (last, _) = split_lines(source.token_text(code)).skip(1).last().unwrap_or_default();
            last.trim_start() == "}]" && advance(0, last) == old + 2
        })
    }

    /// Clang draws a hierarchy by indenting each `def` below an earlier one that it refers to.
    pub(super) fn under_base(&self, id: TokenId, margin: u32) -> Option<u32> {
        let (source, old) = (self.source, self.old(id));
        let token = &source.tokens[id];
        if token.kind != DefKw || old <= margin {
            return None;
        }
        let siblings = &source.groups[token.group].lines;
        let earlier = siblings[..siblings.partition_point(|&it| it < id)].iter().rev();
        let &base = earlier.take(MAX_SIBLINGS).find(|&&it| self.old(it) < old)?;
        let header = (id + 2..source.tokens.len()).take(MAX_HEADER);
        let mut header =
            header.take_while(|&it| !matches!(source.tokens[it].kind, Semicolon | LBrace));
        let is_child = source.tokens[base].kind == DefKw
            && self.old(base) + INDENT == old
            && source.tokens[base + 1].kind == Identifier
            && header.any(|it| source.token_text(it) == source.token_text(base + 1));
        is_child.then(|| self.layout.columns[base] + INDENT)
    }

    pub(super) fn closing_brace_column(&self, id: TokenId) -> u32 {
        let group = &self.source.groups[self.source.tokens[id].group];
        self.new_indent(group.statement)
    }
}

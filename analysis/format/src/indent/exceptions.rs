//! The continuation lines that do not stand at their group's margin.

use syntax::SyntaxKind::*;

use super::continuations::HANGING;
use super::{INDENT, Indenter, Margin};
use crate::source::{GroupKind, Role, TokenId};

impl Indenter<'_, '_> {
    /// Many write `Requires<…>` under the arguments of the parent before it.
    pub(super) fn under_arguments(&self, id: TokenId) -> Option<u32> {
        let (source, old) = (self.source, self.old_indent(id));
        let parents = &source.groups[source.tokens[id].group];
        let offset = old.saturating_sub(self.old_indent(parents.statement));
        let is_aligned = source.leading_item(parents).is_some_and(|it| self.old(it) == old);
        if parents.kind != GroupKind::Parents || is_aligned || offset == 0 {
            return None;
        }
        let comma = source.previous_code(id)?;
        let last = &source.tokens[source.previous_code(comma)?];
        let arguments = Some(&source.groups[last.group]).filter(|_| last.role == Role::Closes);
        let argument = arguments.and_then(|it| it.lines.last().copied().or(it.first_item));
        let above = Some(source.line_start(comma)).filter(|&it| it > parents.opener);
        let distance = |anchor: TokenId| self.old(anchor).abs_diff(old);
        let nearest = above.into_iter().chain(argument).min_by_key(|&it| distance(it))?;
        let slack = u32::from(!HANGING.contains(&offset));
        (distance(nearest) <= slack).then(|| self.layout.columns[nearest])
    }

    /// A line leaves the margin only if the author had a reason.
    pub(super) fn item_column(&self, id: TokenId, margin: Margin) -> u32 {
        let (source, old) = (self.source, self.old_indent(id));
        let token = &source.tokens[id];
        let group = &source.groups[token.group];
        let is_indented = old > self.old_indent(group.statement);
        let kept = self.layout.moved_with(source.line_start(group.opener), old);
        let overflows = || margin.new + self.layout.length(token.line) > self.layout.width;
        let is_message = self.habits.is_indented && token.kind == Quoted;
        // MLIR indents an operation's class less than the `Arguments` after it.
        let is_base_class = group.kind == GroupKind::Parents && group.first_item == Some(id);
        if old == margin.old {
            margin.new
        } else if is_base_class && old == self.old_indent(group.statement) + INDENT {
            self.new_indent(group.statement) + INDENT
        } else if token.is_multiline && is_indented {
            old
        } else if kept < margin.new && (is_indented || is_message) && overflows() {
            kept
        } else if is_indented && self.is_right_aligned(id) {
            (old + margin.new).saturating_sub(margin.old)
        } else {
            self.under_item(id, old).filter(|_| old > margin.old + 1).unwrap_or(margin.new)
        }
    }

    /// A bracket that starts a line goes under the line of its opener, or stays aligned.
    pub(super) fn closer_column(&self, id: TokenId) -> u32 {
        let (source, old) = (self.source, self.old_indent(id));
        let group = &source.groups[source.tokens[id].group];
        let usual = self.new_indent(group.opener);
        if !self.habits.is_indented {
            return usual;
        }
        // Its items may have stayed while the line of its opener moved right.
        let is_outdented = self.margins[source.tokens[id].group].is_some_and(|it| it.new <= usual);
        let (statement, last) = (source.line_start(group.statement), group.lines.last().copied());
        let line = if is_outdented { statement } else { source.line_start(group.opener) };
        let item = source.tokens[group.opener].item;
        let anchors = [line, statement, group.opener, group.value_start(), item].into_iter();
        let mut anchors = anchors.chain(source.leading_item(group)).chain(last);
        let anchor = (anchors.find(|&it| self.old(it) == old))
            .or(last.filter(|&it| self.old(it) == old + INDENT))
            .or(Some(statement).filter(|&it| self.old(it) + INDENT == old));
        let is_aligned = source.leading_item(group).is_some() && old > self.old(statement);
        let usual = if is_aligned { self.layout.columns[group.opener] } else { usual };
        anchor.map_or(usual, |it| self.layout.moved_with(it, old))
    }

    /// A break within an item, as after `=` or before `:`. Upstream indents these by any amount.
    pub(super) fn inner_column(&self, id: TokenId) -> u32 {
        let (source, old) = (self.source, self.old_indent(id));
        let token = &source.tokens[id];
        let group = &source.groups[token.group];
        let statement = if group.kind.holds_statements() { token.item } else { group.statement };
        let (start, indent) = (source.line_start(token.item), self.new_indent(token.item));
        match token.kind {
            ElseKw => indent,
            _ if old > self.old_indent(statement) => {
                self.layout.moved_with(start, old).max(self.new_indent(statement) + 1)
            }
            LBrace if matches!(token.parent, Block | Body) => indent,
            InKw | ThenKw | Semicolon => indent,
            Comma => indent.max(self.new_indent(statement) + INDENT),
            Colon if source.tokens[token.item].kind == DefKw => indent + 2 * INDENT,
            _ => indent + INDENT,
        }
    }
}

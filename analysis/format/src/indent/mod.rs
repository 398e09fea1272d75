//! The indentation of each line of code.
//!
//! The lines that start a group's items share a column, which is chosen at the first of them. The
//! author's column stays if it is one of upstream's habits, and moves with what it is aligned with.

mod blocks;
mod continuations;
mod exceptions;
mod habits;

use self::habits::Habits;
use crate::layout::Layout;
use crate::source::{Group, GroupId, GroupKind, Role, Source, TokenId};

pub(crate) const INDENT: u32 = 2;

pub(crate) fn indent(layout: &mut Layout<'_>) {
    Indenter::new(layout).run();
}

/// For a line that has just been started, and whose column so shows no intent.
pub(crate) fn indent_afresh(layout: &mut Layout<'_>) {
    let mut indenter = Indenter::new(layout);
    indenter.habits.is_indented = false;
    indenter.run();
}

struct Indenter<'l, 'a> {
    layout: &'l mut Layout<'a>,
    source: &'a Source<'a>,
    /// By group, from its first line on.
    margins: Vec<Option<Margin>>,
    /// By group: the length of the longest line that starts within it, from its margin.
    lengths: Vec<u32>,
    habits: Habits,
}

/// The column of a group's lines.
#[derive(Clone, Copy)]
struct Margin {
    /// Of most of them.
    old: u32,
    new: u32,
}

impl<'l, 'a> Indenter<'l, 'a> {
    fn new(layout: &'l mut Layout<'a>) -> Self {
        let (source, lengths) = (layout.source, lengths(layout));
        let habits = Habits::of(layout, &lengths);
        Indenter { layout, source, margins: vec![None; source.groups.len()], lengths, habits }
    }

    fn run(&mut self) {
        for line in 0..self.source.lines.len() {
            if let Some(token) = self.source.first_code(line) {
                let column = self.column(token);
                self.layout.place(line, column);
            }
        }
    }

    /// For the line whose code starts with this token.
    fn column(&mut self, id: TokenId) -> u32 {
        let token = &self.source.tokens[id];
        let group = &self.source.groups[token.group];
        match token.role {
            Role::StartsItem if group.kind.holds_statements() => {
                let margin = self.margin(token.group).new;
                self.under_base(id, margin).unwrap_or(margin)
            }
            Role::StartsItem => {
                let margin = self.margin(token.group);
                self.under_arguments(id).unwrap_or_else(|| self.item_column(id, margin))
            }
            Role::Closes if group.kind.holds_statements() => self.closing_brace_column(id),
            Role::Closes => self.closer_column(id),
            Role::InsideItem => self.inner_column(id),
        }
    }

    fn margin(&mut self, id: GroupId) -> Margin {
        if let Some(margin) = self.margins[id] {
            return margin;
        }
        let group = &self.source.groups[id];
        let old = old_margin(self.source, group);
        let new = match group.kind {
            GroupKind::Block(syntax::SyntaxKind::File) => 0,
            kind => self.pinned_margin(group).unwrap_or_else(|| match kind.holds_statements() {
                true => self.block_margin(group, old),
                false => self.continuation_margin(id, old),
            }),
        };
        *self.margins[id].insert(Margin { old, new })
    }

    /// When only some lines are formatted, they follow the others, if those are indented at all.
    fn pinned_margin(&self, group: &Group) -> Option<u32> {
        let pinned = group.lines.iter().filter(|&&it| self.source.tokens[it].is_pinned);
        let column = commonest(pinned.map(|&it| self.old(it)))?;
        let base = self.new_indent(group.statement);
        (column > base || column == base && blocks::may_be_flush(group.kind)).then_some(column)
    }

    fn old(&self, token: TokenId) -> u32 {
        self.source.tokens[token].column
    }

    /// Of the token's line.
    fn old_indent(&self, token: TokenId) -> u32 {
        self.old(self.source.line_start(token))
    }

    fn new_indent(&self, token: TokenId) -> u32 {
        self.layout.columns[self.source.line_start(token)]
    }
}

fn lengths(layout: &Layout<'_>) -> Vec<u32> {
    let source = layout.source;
    let mut ends = vec![0; source.groups.len()];
    for (line, tokens) in source.lines.iter().enumerate() {
        if let Some(first) = source.first_code(line) {
            let end = &mut ends[source.tokens[first].group];
            *end = (source.tokens[tokens.start].column + layout.length(line)).max(*end);
        }
    }
    for (id, group) in source.groups.iter().enumerate().rev() {
        ends[group.parent] = ends[group.parent].max(ends[id]);
    }
    let groups = source.groups.iter().zip(ends);
    groups.map(|(group, end)| end.saturating_sub(old_margin(source, group))).collect()
}

fn old_margin(source: &Source<'_>, group: &Group) -> u32 {
    commonest(group.lines.iter().map(|&it| source.tokens[it].column)).unwrap_or(0)
}

/// Of equally common columns, the first.
fn commonest(columns: impl Iterator<Item = u32>) -> Option<u32> {
    let mut columns = Vec::from_iter(columns.zip(0_usize..));
    columns.sort_unstable();
    let runs = columns.chunk_by(|a, b| a.0 == b.0);
    runs.max_by_key(|run| (run.len(), std::cmp::Reverse(run[0].1))).map(|run| run[0].0)
}

//! Flattens the syntax tree into tokens and groups.

use rowan::{NodeOrToken, WalkEvent};
use syntax::SyntaxKind::{self, *};
use syntax::{SyntaxNode, TextRange, TextSize};

use super::{Group, GroupId, GroupKind, Role, Source, Token, TokenId, advance, split_lines};

/// Also returns the ranges of the statements and members that hold an error.
pub(super) fn build<'a>(text: &'a str, file: &SyntaxNode) -> (Source<'a>, Vec<TextRange>) {
    let source = Source { text, tokens: vec![], lines: vec![], groups: vec![], errors: vec![] };
    let mut builder = Builder { source, nodes: vec![], open: vec![], chains: vec![], row: 0 };
    let mut broken = Vec::new();
    for event in file.preorder_with_tokens() {
        match event {
            WalkEvent::Enter(NodeOrToken::Node(node)) => {
                if node.kind() == Error {
                    broken.extend(node.ancestors().find(is_statement).map(|it| it.text_range()));
                }
                builder.enter(&node);
            }
            WalkEvent::Leave(NodeOrToken::Node(node)) if node.kind() != File => builder.leave(),
            WalkEvent::Enter(NodeOrToken::Token(token)) if token.kind() != Whitespace => {
                builder.token(token.kind(), token.text_range());
            }
            _ => {}
        }
    }
    builder.push(EndOfFile, TextRange::empty(TextSize::of(text)), Role::InsideItem);
    (builder.source, broken)
}

fn is_statement(node: &SyntaxNode) -> bool {
    node.parent().is_some_and(|parent| matches!(parent.kind(), File | Block | Body))
}

struct Builder<'a> {
    source: Source<'a>,
    /// The nodes around the next token.
    nodes: Vec<SyntaxKind>,
    open: Vec<OpenGroup>,
    /// The depths of the chains that the next token starts.
    chains: Vec<usize>,
    /// The line on which the last token ends.
    row: u32,
}

struct OpenGroup {
    id: GroupId,
    /// That of its node, whose children are its items.
    depth: usize,
    item: TokenId,
    items: usize,
    awaits_item: bool,
}

impl Builder<'_> {
    fn enter(&mut self, node: &SyntaxNode) {
        let (kind, owner) = (node.kind(), self.node(0));
        let follows_colon = self.source.tokens.last().is_some_and(|it| it.kind == Colon);
        if kind == Block {
            self.close(GroupKind::Assignments);
        }
        if let Some(open) = self.open.last_mut().filter(|it| it.depth == self.nodes.len()) {
            open.awaits_item = kind != Error && !(owner == Operation && follows_colon);
        }
        self.nodes.push(kind);
        let (depth, children) = (self.nodes.len(), node.green());
        let starts_with_node = children.children().next().is_some_and(|it| it.as_node().is_some());
        match kind {
            File => self.open(GroupKind::Block(File), depth),
            Block if starts_with_node => self.open(GroupKind::Unbraced(owner), depth),
            Paste | Literal if children.children().len() > 1 => self.chains.push(depth),
            _ => {}
        }
    }

    fn leave(&mut self) {
        while self.open.pop_if(|it| it.depth == self.nodes.len()).is_some() {}
        self.chains.pop_if(|it| *it == self.nodes.len());
        self.nodes.pop();
    }

    fn token(&mut self, kind: SyntaxKind, range: TextRange) {
        if kind.is_trivia() {
            return self.push(kind, range, Role::InsideItem);
        }
        if kind == InKw {
            self.close(GroupKind::Assignments);
        }
        let role = self.role(kind);
        self.push(kind, range, role);
        if role == Role::Closes {
            self.open.pop();
        }
        for depth in std::mem::take(&mut self.chains) {
            self.open(GroupKind::Chain, depth);
        }
        let opened = match (kind, self.node(0)) {
            (_, Error | Unparsed) => return,
            (LBrace, Block | Body) => GroupKind::Block(self.node(1)),
            (LParen | LBracket | LBrace | LAngle, node) => GroupKind::Brackets(node),
            (Colon, ParentList) => GroupKind::Parents,
            (LetKw, Let) => GroupKind::Assignments,
            _ => return,
        };
        self.open(opened, self.nodes.len());
    }

    /// Also enters the next token in its group.
    fn role(&mut self, kind: SyntaxKind) -> Role {
        let id = self.source.tokens.len();
        let open = self.open.last_mut().expect("the file is open");
        let group = &mut self.source.groups[open.id];
        let has_brackets = matches!(group.kind, GroupKind::Block(_) | GroupKind::Brackets(_));
        let is_closer = matches!(kind, RParen | RBracket | RBrace | RAngle);
        if is_closer && has_brackets && open.depth == self.nodes.len() && open.id != 0 {
            group.closer = Some(id);
            return Role::Closes;
        }
        let is_link = group.kind == GroupKind::Chain && open.depth == self.nodes.len();
        if !std::mem::take(&mut open.awaits_item) && !is_link {
            return Role::InsideItem;
        }
        if open.items == usize::from(group.kind == GroupKind::Brackets(Dag)) {
            group.first_item.get_or_insert(id);
        }
        (open.item, open.items) = (id, open.items + 1);
        Role::StartsItem
    }

    fn push(&mut self, kind: SyntaxKind, range: TextRange, role: Role) {
        let (parent, source) = (self.node(0), &mut self.source);
        let (id, previous) = (source.tokens.len(), source.tokens.last());
        let start = previous.map_or(TextSize::of(source.byte_order_mark()), |it| it.range.end());
        let after = previous.map_or(0, |it| it.end);
        let (breaks, column) = travel(after, &source.text[TextRange::new(start, range.start())]);
        let (inner_breaks, end) = travel(column, &source.text[range]);
        let starts_line = breaks > 0 || id == 0 || kind == EndOfFile;
        match source.lines.last_mut() {
            Some(line) if !starts_line => line.end += 1,
            _ => source.lines.push(id..id + 1),
        }
        let open = self.open.last().expect("the file is open");
        source.tokens.push(Token {
            kind,
            parent,
            range,
            row: self.row + breaks,
            line: source.lines.len() - 1,
            column,
            end,
            space: if starts_line { column } else { column - after },
            starts_line,
            is_multiline: inner_breaks > 0,
            group: open.id,
            role,
            item: open.item,
            is_pinned: false,
            is_verbatim: false,
        });
        self.row += breaks + inner_breaks;
        if role == Role::StartsItem {
            let start = source.with_labels(id);
            if source.tokens[start].starts_line {
                source.groups[open.id].lines.push(start);
            }
        }
    }

    /// Opens a group after the last token.
    fn open(&mut self, kind: GroupKind, depth: usize) {
        let groups = &mut self.source.groups;
        let opener = self.source.tokens.iter().rposition(Token::is_code).unwrap_or(0);
        let (parent, statement) = self.open.last().map_or((0, 0), |outer| {
            let group = &groups[outer.id];
            (outer.id, if group.kind.holds_statements() { outer.item } else { group.statement })
        });
        let first_item = (kind == GroupKind::Chain).then_some(opener);
        let id = groups.len();
        groups.push(Group {
            kind,
            parent,
            opener,
            closer: None,
            statement,
            first_item,
            lines: vec![],
        });
        self.open.push(OpenGroup { id, depth, item: opener, items: 0, awaits_item: false });
    }

    fn close(&mut self, kind: GroupKind) {
        self.open.pop_if(|it| self.source.groups[it.id].kind == kind);
    }

    /// The kind of the node so many levels above the innermost.
    fn node(&self, levels: usize) -> SyntaxKind {
        self.nodes.iter().nth_back(levels).copied().unwrap_or(File)
    }
}

/// The line breaks in a text that starts at `column`, and the column after it.
fn travel(column: u32, text: &str) -> (u32, u32) {
    let (breaks, (last, _)) = split_lines(text).enumerate().last().unwrap_or_default();
    (breaks as u32, advance(if breaks == 0 { column } else { 0 }, last))
}

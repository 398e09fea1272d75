//! Builds the green tree.
//!
//! rowan's own builder hashes every token and every small node to share them. This one hashes
//! only tokens without a fixed spelling, and shares only nodes of a single token.

use rowan::{GreenNode, GreenToken, NodeOrToken};
use rustc_hash::FxHashMap;

use crate::SyntaxKind;

/// Where a node may later turn out to have started.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint(usize);

pub(super) struct TreeBuilder<'a> {
    open: Vec<(SyntaxKind, Checkpoint)>,
    children: Vec<NodeOrToken<GreenNode, GreenToken>>,
    /// By kind, for the kinds that have one spelling.
    fixed_tokens: Vec<Option<GreenToken>>,
    space: GreenToken,
    tokens: FxHashMap<(SyntaxKind, &'a str), GreenToken>,
    leaves: FxHashMap<&'a str, GreenNode>,
}

impl<'a> TreeBuilder<'a> {
    pub(super) fn new() -> Self {
        let fixed = |kind: &SyntaxKind| Some(GreenToken::new(kind.raw(), kind.spelling()?));
        TreeBuilder {
            open: Vec::new(),
            children: Vec::new(),
            fixed_tokens: SyntaxKind::ALL.iter().map(fixed).collect(),
            space: GreenToken::new(SyntaxKind::Whitespace.raw(), " "),
            tokens: FxHashMap::default(),
            leaves: FxHashMap::default(),
        }
    }

    pub(super) fn token(&mut self, kind: SyntaxKind, text: &'a str) {
        let token = match &self.fixed_tokens[kind as usize] {
            Some(token) if token.text().len() == text.len() => token,
            _ if kind == SyntaxKind::Whitespace && text == " " => &self.space,
            _ => {
                self.tokens.entry((kind, text)).or_insert_with(|| GreenToken::new(kind.raw(), text))
            }
        };
        self.children.push(NodeOrToken::Token(token.clone()));
    }

    /// For a text that is unlikely to repeat.
    pub(super) fn unshared_token(&mut self, kind: SyntaxKind, text: &str) {
        self.children.push(NodeOrToken::Token(GreenToken::new(kind.raw(), text)));
    }

    /// The node that was finished last, while none is open.
    pub(super) fn take_node(&mut self) -> GreenNode {
        self.children.pop().and_then(NodeOrToken::into_node).expect("a node was finished")
    }

    /// A node of one token, whose text decides both kinds.
    pub(super) fn leaf(&mut self, node: SyntaxKind, token: SyntaxKind, text: &'a str) {
        let leaf = self.leaves.entry(text).or_insert_with(|| {
            GreenNode::new(node.raw(), [NodeOrToken::Token(GreenToken::new(token.raw(), text))])
        });
        self.children.push(NodeOrToken::Node(leaf.clone()));
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.children.len())
    }

    pub(super) fn start(&mut self, kind: SyntaxKind) {
        self.start_at(self.checkpoint(), kind);
    }

    pub(super) fn start_at(&mut self, checkpoint: Checkpoint, kind: SyntaxKind) {
        self.open.push((kind, checkpoint));
    }

    pub(super) fn finish(&mut self) {
        let (kind, Checkpoint(first)) = self.open.pop().expect("a node is open");
        let node = GreenNode::new(kind.raw(), self.children.drain(first..));
        self.children.push(NodeOrToken::Node(node));
    }

    pub(super) fn into_file(self) -> GreenNode {
        GreenNode::new(SyntaxKind::File.raw(), self.children)
    }
}

//! Follows braces, parentheses and `using` through a run of tokens.

use std::sync::Arc;

use smol_str::SmolStr;

use super::role::{Context, role};
use super::tokens::Tokens;
use crate::occurrence::{Role, Scope};

/// Deeper blocks count as the one around them.
const MAX_DEPTH: usize = 128;
/// Further namespaces and `using`s in one scope are ignored, as each copies the scope.
const MAX_NAMES: usize = 256;

#[derive(Clone)]
pub(super) struct Nesting {
    block: Block,
    outer: Vec<Block>,
    /// How many blocks are open beyond [`MAX_DEPTH`].
    excess: usize,
}

#[derive(Clone)]
struct Block {
    scope: Arc<Scope>,
    context: Context,
    parentheses: usize,
    /// What the next `{` opens, if the statement has told.
    head: Option<Head>,
    /// After `=` or `return`.
    is_in_expression: bool,
}

#[derive(Clone)]
struct Head {
    context: Context,
    names: Vec<SmolStr>,
}

impl Block {
    fn new(scope: Arc<Scope>, context: Context) -> Block {
        Block { scope, context, parentheses: 0, head: None, is_in_expression: false }
    }
}

impl Nesting {
    pub(super) fn new(scope: Arc<Scope>) -> Nesting {
        Nesting { block: Block::new(scope, Context::Declarations), outer: Vec::new(), excess: 0 }
    }

    pub(super) fn scope(&self) -> &Arc<Scope> {
        &self.block.scope
    }

    pub(super) fn context(&self) -> Context {
        match self.block.context {
            Context::Enumerators if self.block.parentheses == 0 => Context::Enumerators,
            Context::Declarations if !self.block.is_in_expression => Context::Declarations,
            _ => Context::Code,
        }
    }

    /// Passes the token at `index`.
    pub(super) fn advance(&mut self, tokens: &Tokens<'_>, index: usize) {
        let block = &mut self.block;
        match tokens.at(index) {
            "{" => self.open(),
            "}" => self.close(),
            "(" => block.parentheses += 1,
            ")" => block.parentheses = block.parentheses.saturating_sub(1),
            ";" => *block = Block::new(block.scope.clone(), block.context),
            _ if block.parentheses > 0 => {}
            "=" if tokens.before(index) == "operator" || is_default_type(tokens, index) => {}
            "=" | "return" | "if" | "case" => block.is_in_expression = true,
            "namespace" => self.namespace(tokens, index),
            "using" => self.using(tokens, index),
            "extern" if tokens.at(index + 2) == "{" => self.expect(Context::Declarations, vec![]),
            "enum" => self.expect(Context::Enumerators, Vec::new()),
            "class" | "struct" | "union" if !matches!(tokens.before(index), "enum" | "<" | ",") => {
                self.expect(Context::Declarations, Vec::new());
            }
            _ if tokens.is_identifier(index) => self.name(tokens, index),
            _ => {}
        }
    }

    fn expect(&mut self, context: Context, names: Vec<SmolStr>) {
        self.block.head = Some(Head { context, names });
    }

    /// Notes the name of a function or a type whose body follows.
    fn name(&mut self, tokens: &Tokens<'_>, index: usize) {
        let (context, after) = (self.context(), tokens.at(index + 1));
        let is_function = after == "(" && context == Context::Declarations;
        let is_type = matches!(after, "{" | ":" | "final")
            && self.block.head.as_ref().is_some_and(|it| it.context != Context::Code);
        if !is_function && !is_type {
            return;
        }
        let (mut names, start) = tokens.qualifier(index);
        if role(tokens, start, index, context) != Role::Definition {
            return;
        }
        match &mut self.block.head {
            Some(head) if is_type && head.names.is_empty() => {
                names.push(tokens.at(index).into());
                head.names = names;
            }
            _ if is_function => self.expect(Context::Code, names),
            _ => {}
        }
    }

    fn namespace(&mut self, tokens: &Tokens<'_>, index: usize) {
        let (names, end) = tokens.path(index + 1);
        if tokens.at(end) == "=" {
            self.add_alias(names.last(), tokens.path(end + 1).0);
        } else if tokens.before(index) != "using" {
            // A macro before it may have left an expression open.
            self.block.is_in_expression = false;
            self.expect(Context::Declarations, names);
        }
    }

    fn using(&mut self, tokens: &Tokens<'_>, index: usize) {
        if matches!(tokens.at(index + 1), "namespace" | "enum") {
            if self.scope().using_namespaces.len() < MAX_NAMES {
                let scope = Arc::make_mut(&mut self.block.scope);
                scope.using_namespaces.push(tokens.path(index + 2).0);
            }
            return;
        }
        let (names, end) = tokens.path(index + 1);
        let (target, end) = match tokens.at(end) {
            "=" => tokens.path(end + 1),
            _ => (names.clone(), end),
        };
        if tokens.at(end) == ";" {
            self.add_alias(names.last(), target);
        }
    }

    fn add_alias(&mut self, name: Option<&SmolStr>, target: Vec<SmolStr>) {
        let has_room = self.scope().aliases.len() < MAX_NAMES;
        if let Some(name) = name.filter(|_| has_room && !target.is_empty()) {
            Arc::make_mut(&mut self.block.scope).aliases.push((name.clone(), target));
        }
    }

    fn open(&mut self) {
        if self.outer.len() == MAX_DEPTH {
            self.excess += 1;
            return;
        }
        let block = &mut self.block;
        let is_initializer = block.is_in_expression || block.parentheses > 0;
        let head = block.head.take_if(|_| block.parentheses == 0);
        let Head { context, names } =
            head.unwrap_or(Head { context: Context::Code, names: vec![] });
        let mut scope = block.scope.clone();
        if !names.is_empty() && scope.enclosing.len() < MAX_NAMES {
            Arc::make_mut(&mut scope).enclosing.extend(names);
        }
        if context == Context::Code && !is_initializer && !scope.is_in_function {
            Arc::make_mut(&mut scope).is_in_function = true;
        }
        self.outer.push(std::mem::replace(block, Block::new(scope, context)));
    }

    fn close(&mut self) {
        if self.excess > 0 {
            self.excess -= 1;
        } else if let Some(outer) = self.outer.pop() {
            self.block = outer;
            self.block.is_in_expression &= self.block.parentheses > 0;
        }
    }
}

/// The `=` of `template <typename T = int>` or `template <bool B = false>`.
fn is_default_type(tokens: &Tokens<'_>, index: usize) -> bool {
    let before = |distance| tokens.at(index.wrapping_sub(distance));
    matches!(before(1), "typename" | "class") || matches!(before(3), "<" | ",")
}

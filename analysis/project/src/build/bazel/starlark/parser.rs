//! Lowers tree-sitter's tree to the AST.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use smol_str::SmolStr;
use syntax::{TextRange, TextSize};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::ast::{Argument, Clause, Expr, Function, Module, Operator, Statement};

const MAX_BYTES: usize = 4 << 20;
const MAX_NESTING: usize = 100;

pub(crate) fn parse(text: &str, check_cancelled: &dyn Fn()) -> Module {
    let Some(tree) = (text.len() <= MAX_BYTES).then(|| tree(text, check_cancelled)).flatten()
    else {
        return Module {
            statements: Vec::new(),
            error: Some((TextRange::default(), "it is too long")),
        };
    };
    let mut lowering = Lowering { text, depth: 0, error: None };
    if tree.root_node().has_error() {
        lowering.fail(first_error(tree.root_node()), "this is not Starlark");
    }
    let intact = children(tree.root_node()).into_iter().filter(|node| !node.has_error());
    let statements = intact.filter_map(|node| lowering.statement(node)).collect();
    Module { statements, error: lowering.error }
}

fn tree(text: &str, check_cancelled: &dyn Fn()) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_starlark::LANGUAGE.into()).expect("the versions agree");
    // Unwinding must not pass through C.
    let mut cancellation = None;
    let mut progress = |_: &ParseState| {
        cancellation =
            cancellation.take().or_else(|| catch_unwind(AssertUnwindSafe(check_cancelled)).err());
        if cancellation.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut read = |start: usize, _| text.as_bytes().get(start..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    cancellation.map_or(tree, |payload| resume_unwind(payload))
}

fn first_error(mut node: Node<'_>) -> Node<'_> {
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    node
}

/// Without punctuation and comments.
fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

struct Lowering<'a> {
    text: &'a str,
    depth: usize,
    error: Option<(TextRange, &'static str)>,
}

impl<'a> Lowering<'a> {
    fn fail(&mut self, node: Node<'_>, reason: &'static str) {
        let start = TextSize::new(self.text.floor_char_boundary(node.start_byte()) as u32);
        self.error.get_or_insert((TextRange::empty(start), reason));
    }

    fn nested<T>(
        &mut self,
        node: Node<'_>,
        lower: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if self.depth == MAX_NESTING {
            self.fail(node, "it nests too deeply");
            return None;
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn name(&self, node: Node<'_>, field: &str) -> Option<SmolStr> {
        Some(self.text(node.child_by_field_name(field)?).into())
    }

    fn block(&mut self, node: Node<'_>, field: &str) -> Option<Vec<Statement>> {
        let statements = children(node.child_by_field_name(field)?).into_iter();
        self.nested(node, |this| Some(statements.filter_map(|it| this.statement(it)).collect()))
    }

    fn statement(&mut self, node: Node<'_>) -> Option<Statement> {
        Some(match node.kind() {
            "expression_statement" => return self.statement(*children(node).first()?),
            "assignment" => Statement::Assign {
                target: self.field(node, "left"),
                value: self.field(node, "right"),
            },
            "augmented_assignment" => Statement::Update {
                target: self.field(node, "left"),
                operator: operator(self.name(node, "operator")?.trim_end_matches('=')),
                value: self.field(node, "right"),
            },
            "if_statement" => {
                let mut cursor = node.walk();
                let others = node.children_by_field_name("alternative", &mut cursor);
                let arms = [node].into_iter().chain(others).map(|arm| match arm.kind() {
                    "else_clause" => Some((Expr::Bool(true), self.block(arm, "body")?)),
                    _ => Some((self.field(arm, "condition"), self.block(arm, "consequence")?)),
                });
                Statement::If(arms.flatten().collect())
            }
            "for_statement" => Statement::For {
                target: self.field(node, "left"),
                items: self.field(node, "right"),
                body: self.block(node, "body")?,
            },
            "function_definition" => Statement::Def(self.function(node)?),
            "return_statement" => {
                Statement::Return(children(node).first().map_or(Expr::None, |&it| self.expr(it)))
            }
            "break_statement" => Statement::Break,
            "continue_statement" => Statement::Continue,
            _ => Statement::Expr(self.expr(node)),
        })
    }

    fn function(&mut self, node: Node<'_>) -> Option<Function> {
        let (mut parameters, mut more_positional, mut more_named) = (Vec::new(), None, None);
        for parameter in children(node.child_by_field_name("parameters")?) {
            let name = children(parameter).first().copied().unwrap_or(parameter);
            let name = SmolStr::from(self.text(name));
            match parameter.kind() {
                "list_splat_pattern" => more_positional = Some(name),
                "dictionary_splat_pattern" => more_named = Some(name),
                _ => parameters.push((name, self.field(parameter, "value"))),
            }
        }
        let (name, body) = (self.name(node, "name")?, self.block(node, "body")?);
        Some(Function { name, parameters, more_positional, more_named, body })
    }

    fn field(&mut self, node: Node<'_>, field: &str) -> Expr {
        node.child_by_field_name(field).map_or(Expr::Unknown, |child| self.expr(child))
    }

    fn parts(&mut self, node: Node<'_>) -> Vec<Expr> {
        children(node).into_iter().map(|child| self.expr(child)).collect()
    }

    fn exactly<const N: usize>(&mut self, node: Node<'_>) -> Option<Box<[Expr; N]>> {
        self.parts(node).try_into().ok()
    }

    fn expr(&mut self, node: Node<'_>) -> Expr {
        self.nested(node, |this| this.known_expr(node)).unwrap_or(Expr::Unknown)
    }

    fn known_expr(&mut self, node: Node<'_>) -> Option<Expr> {
        Some(match node.kind() {
            "none" => Expr::None,
            "true" | "false" => Expr::Bool(node.kind() == "true"),
            "integer" | "unary_operator" => Expr::Int(self.text(node).parse().ok()?),
            "string" => Expr::Str(string(self.text(node))?),
            "identifier" => Expr::Name(self.text(node).into()),
            "parenthesized_expression" => self.parts(node).pop()?,
            "list" | "tuple" | "pair" | "expression_list" | "pattern_list" | "tuple_pattern"
            | "list_pattern" => Expr::List(self.parts(node)),
            "dictionary" => Expr::Dict(Expr::List(self.parts(node)).into()),
            "list_comprehension" => self.comprehension(node),
            "dictionary_comprehension" => Expr::Dict(self.comprehension(node).into()),
            "attribute" => {
                Expr::Attribute(self.field(node, "object").into(), self.name(node, "attribute")?)
            }
            "subscript" => self.subscript(node)?,
            "call" => {
                let arguments = children(node.child_by_field_name("arguments")?).into_iter();
                let arguments = arguments.filter_map(|it| self.argument(it)).collect();
                Expr::Call(self.field(node, "function").into(), arguments)
            }
            "not_operator" => Expr::Not(self.field(node, "argument").into()),
            "binary_operator" | "boolean_operator" => {
                Expr::Binary(operator(&self.name(node, "operator")?), self.exactly(node)?)
            }
            "comparison_operator" => self.comparison(node)?,
            "conditional_expression" => Expr::Conditional(self.exactly(node)?),
            _ => return None,
        })
    }

    fn argument(&mut self, node: Node<'_>) -> Option<Argument> {
        Some(match node.kind() {
            "keyword_argument" => {
                Argument::Named(self.name(node, "name")?, self.field(node, "value"))
            }
            "list_splat" => Argument::AllPositional(self.parts(node).pop()?),
            "dictionary_splat" => Argument::AllNamed(self.parts(node).pop()?),
            _ => Argument::Positional(self.expr(node)),
        })
    }

    fn comprehension(&mut self, node: Node<'_>) -> Expr {
        let clauses = children(node).into_iter().filter_map(|clause| match clause.kind() {
            "for_in_clause" => Some(Clause::For {
                target: self.field(clause, "left"),
                items: self.field(clause, "right"),
            }),
            "if_clause" => self.parts(clause).pop().map(Clause::If),
            _ => None,
        });
        let clauses = clauses.collect();
        Expr::Comprehension(self.field(node, "body").into(), clauses)
    }

    fn subscript(&mut self, node: Node<'_>) -> Option<Expr> {
        let slice = node.child_by_field_name("subscript")?;
        if slice.kind() != "slice" {
            return Some(Expr::Binary(Operator::Index, self.exactly(node)?));
        }
        let (mut parts, mut position) = ([self.field(node, "value"), Expr::None, Expr::None], 1);
        for child in slice.children(&mut slice.walk()).filter(|child| !child.is_extra()) {
            match child.kind() {
                ":" => position += 1,
                _ => *parts.get_mut(position)? = self.expr(child),
            }
        }
        Some(Expr::Slice(parts.into()))
    }

    /// In terms of `==`, `<` and `in`.
    fn comparison(&mut self, node: Node<'_>) -> Option<Expr> {
        let sign = node.child_by_field_name("operators")?.kind();
        let mut operands = self.exactly::<2>(node)?;
        if matches!(sign, ">" | "<=") {
            operands.reverse();
        }
        let comparison = Expr::Binary(operator(sign), operands);
        let is_negated = matches!(sign, "!=" | "not in" | "<=" | ">=");
        Some(if is_negated { Expr::Not(comparison.into()) } else { comparison })
    }
}

fn operator(sign: &str) -> Operator {
    match sign {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "%" => Operator::Percent,
        "|" => Operator::Union,
        "and" => Operator::And,
        "or" => Operator::Or,
        "==" | "!=" => Operator::Equal,
        "<" | ">" | "<=" | ">=" => Operator::Less,
        "in" | "not in" => Operator::In,
        _ => Operator::Other,
    }
}

/// `None` for an escape that no path or flag needs.
fn string(literal: &str) -> Option<SmolStr> {
    let quoted = literal.trim_start_matches('r');
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|it| quoted.starts_with(it))?;
    let body = quoted.strip_prefix(quote)?.strip_suffix(quote)?;
    if literal.starts_with('r') || !body.contains('\\') {
        return Some(body.into());
    }
    let mut characters = body.chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        match if character == '\\' { (true, characters.next()?) } else { (false, character) } {
            (true, 'n') => text.push('\n'),
            (true, 't') => text.push('\t'),
            (true, '\n') => {}
            (false, plain) | (true, plain @ ('\\' | '"' | '\'')) => text.push(plain),
            _ => return None,
        }
    }
    Some(text.into())
}

//! The local names at a place in the tree, and the shape of a value there.

use records::store::{Draft, Field, Global, Store, Ty};
use rustc_hash::FxHashSet;
use syntax::{Operator, SyntaxKind, SyntaxNode};

use super::CompletionKind;
use super::completer::Completer;
use super::shape::Shape;
use crate::semantics::calls;

/// How many variables and operators a shape is followed through.
const MAX_STEPS: usize = 32;

pub(super) struct Local {
    pub(super) name: String,
    pub(super) kind: CompletionKind,
    source: Source,
}

enum Source {
    Typed(Ty),
    /// A node with a `Type` in it.
    Declared(SyntaxNode),
    Value(SyntaxNode),
    ElementOf(SyntaxNode),
}

impl Local {
    pub(super) fn shape(&self, store: &Store) -> Shape {
        self.shape_within(store, MAX_STEPS).unwrap_or(Shape::Unknown)
    }

    /// Empty unless it is declared.
    pub(super) fn type_text(&self, store: &Store) -> String {
        match &self.source {
            Source::Typed(ty) => store.type_text(*ty),
            Source::Declared(node) => {
                calls::child(node, SyntaxKind::Type).map(|ty| ty.to_string()).unwrap_or_default()
            }
            Source::Value(_) | Source::ElementOf(_) => String::new(),
        }
    }

    fn shape_within(&self, store: &Store, steps: usize) -> Option<Shape> {
        match &self.source {
            Source::Typed(ty) => Some(Shape::of(store, *ty)),
            Source::Declared(node) => Shape::declared_in(store, node),
            Source::Value(value) => shape_within(store, value, steps),
            Source::ElementOf(list) => shape_within(store, list, steps).map(Shape::element),
        }
    }
}

/// The innermost first.
pub(super) fn locals(store: &Store, place: &SyntaxNode) -> Vec<Local> {
    use SyntaxKind::*;
    let variable =
        |name: &str, source| Local { name: name.into(), kind: CompletionKind::Variable, source };
    let declared = |node: SyntaxNode| {
        let name = calls::name_of(&node)?;
        match node.kind() {
            Defvar => Some(variable(name.text(), Source::Value(node.first_child()?))),
            Parameter => Some(variable(name.text(), Source::Declared(node))),
            FieldDeclaration => own_field(node),
            _ => None,
        }
    };
    let mut locals = Vec::new();
    for (inner, outer) in place.ancestors().zip(place.ancestors().skip(1)) {
        let earlier = std::iter::successors(inner.prev_sibling(), SyntaxNode::prev_sibling);
        match outer.kind() {
            Body | Block | ParameterList => locals.extend(earlier.filter_map(declared)),
            Class | Multiclass => {
                let parameters = earlier.filter(|it| it.kind() == ParameterList);
                locals.extend(parameters.flat_map(|list| list.children()).filter_map(declared));
                locals.push(variable("NAME", Source::Typed(Ty::STRING)));
            }
            Foreach if inner.kind() == Block => {
                let list = calls::child(&outer, RangePiece).filter(|it| it.children().count() == 1);
                let list = list.and_then(|it| it.first_child()).filter(|it| it.kind() != Literal);
                let source = list.map_or(Source::Typed(Ty::INT), Source::ElementOf);
                locals.extend(calls::name_of(&outer).map(|name| variable(name.text(), source)));
            }
            Operation => {
                let bound = bound_in(&outer, &inner).into_iter();
                locals.extend(bound.map(|(name, source)| variable(&name.to_string(), source)));
            }
            _ => {}
        }
        if inner.kind() == Body {
            locals.extend(inherited_fields(store, &outer));
        }
    }
    locals
}

/// The definitions that a name cannot mean, since it is a part of them. A class may be the type of
/// its own arguments and fields, and its body may recurse.
pub(super) fn unfinished_definitions(name: &SyntaxNode) -> Vec<(CompletionKind, String)> {
    use SyntaxKind::{Class, Def, Multiclass, NameRef, ParameterList, ParentList, Type};
    let definition = |(part, statement): (SyntaxNode, SyntaxNode)| {
        let (kind, named) = match (statement.kind(), part.kind()) {
            (Class, ParameterList | ParentList) if name.kind() != Type => {
                (CompletionKind::Class, statement)
            }
            // In a multiclass, its name gets a prefix.
            (Def, ParentList) if statement.ancestors().all(|it| it.kind() != Multiclass) => {
                (CompletionKind::Record, calls::child(&statement, NameRef)?)
            }
            (Multiclass, _) => (CompletionKind::Multiclass, statement),
            _ => return None,
        };
        Some((kind, calls::name_of(&named)?.text().to_owned()))
    };
    name.ancestors().zip(name.ancestors().skip(1)).filter_map(definition).collect()
}

/// The variables that an operator binds in one of its operands.
fn bound_in(operation: &SyntaxNode, operand: &SyntaxNode) -> Vec<(SyntaxNode, Source)> {
    use Operator::{Filter, Foldl, Foreach, Sort};
    let operands: Vec<_> = calls::operands(operation).collect();
    match (calls::operator(operation), &operands[..]) {
        (Some(Filter | Foreach | Sort), [name, list, body]) if body == operand => {
            vec![(name.clone(), Source::ElementOf(list.clone()))]
        }
        (Some(Foldl), [first, list, result, element, body]) if body == operand => vec![
            (result.clone(), Source::Value(first.clone())),
            (element.clone(), Source::ElementOf(list.clone())),
        ],
        _ => Vec::new(),
    }
}

/// The record that holds a place, or else all that a `let` statement around it covers. A `let`
/// that covers nothing yet is taken to be like the statements around it.
pub(super) fn record_scope(place: &SyntaxNode) -> Option<SyntaxNode> {
    use SyntaxKind::{Class, Def, Defm, Let, Multiclass};
    let statement =
        place.ancestors().find(|it| matches!(it.kind(), Class | Def | Defm | Let | Multiclass))?;
    if statement.kind() != Let {
        return Some(statement);
    }
    covered_block(&statement).or_else(|| place.ancestors().last())
}

/// The block of a `let` statement, if it has records. Until `in` is typed, it only has the
/// statement that happens to follow.
fn covered_block(statement: &SyntaxNode) -> Option<SyntaxNode> {
    statement.children_with_tokens().find(|it| it.kind() == SyntaxKind::InKw)?;
    let block = calls::child(statement, SyntaxKind::Block)?;
    block.descendants().any(|it| it.kind() == SyntaxKind::ParentList).then_some(block)
}

/// For an `Assignment` of a `let` that covers nothing yet, the fields of all classes.
pub(super) fn possible_fields(cx: &Completer<'_>, assignment: &SyntaxNode) -> Vec<Local> {
    let owner = assignment
        .ancestors()
        .find(|it| matches!(it.kind(), SyntaxKind::Let | SyntaxKind::FieldLet));
    if !owner.is_some_and(|it| it.kind() == SyntaxKind::Let && covered_block(&it).is_none()) {
        return Vec::new();
    }
    let classes = cx.store.defined_classes().filter_map(|id| cx.store.class(id));
    let visible = classes.filter(|class| cx.is_visible(class.signature.site));
    fields_of(cx.store, visible.map(|class| &class.draft))
}

/// The fields that an `Assignment` can set.
pub(super) fn assignable_fields(store: &Store, assignment: &SyntaxNode) -> Vec<Local> {
    let Some(scope) = record_scope(assignment) else { return Vec::new() };
    let mut fields = inherited_fields(store, &scope);
    // A `let` statement applies before the body declares anything.
    if let Some(member) = assignment.parent().filter(|it| it.kind() == SyntaxKind::FieldLet) {
        let earlier = std::iter::successors(member.prev_sibling(), SyntaxNode::prev_sibling);
        let declarations = earlier.filter(|it| it.kind() == SyntaxKind::FieldDeclaration);
        fields.extend(declarations.filter_map(own_field));
    }
    fields
}

fn own_field(declaration: SyntaxNode) -> Option<Local> {
    let name = calls::name_of(&declaration)?.text().to_owned();
    Some(Local { name, kind: CompletionKind::Field, source: Source::Declared(declaration) })
}

fn inherited_fields(store: &Store, statements: &SyntaxNode) -> Vec<Local> {
    fields_of(store, inherited_drafts(store, statements).into_iter())
}

fn fields_of<'s>(store: &'s Store, drafts: impl Iterator<Item = &'s Draft>) -> Vec<Local> {
    let (mut layouts, mut names) = (FxHashSet::default(), FxHashSet::default());
    let fields = drafts
        .filter(|it| layouts.insert(it.layout))
        .flat_map(|it| store.layouts.fields(it.layout));
    let local = |field: &Field| Local {
        name: store.symbols[field.name].to_owned(),
        kind: CompletionKind::Field,
        source: Source::Typed(field.ty),
    };
    fields.filter(|field| names.insert(field.name)).map(local).collect()
}

/// What the records in some statements start from.
pub(super) fn inherited_drafts<'s>(store: &'s Store, statements: &SyntaxNode) -> Vec<&'s Draft> {
    let mut seen = FxHashSet::default();
    let lists = statements.descendants().filter(|it| it.kind() == SyntaxKind::ParentList);
    let parents = lists.flat_map(|list| list.children());
    let parents =
        parents.filter(|it| seen.insert(calls::name_of(it).map(|name| name.text().to_owned())));
    parents.flat_map(|parent| calls::drafts_of(store, &parent)).collect()
}

pub(super) fn shape_of(store: &Store, value: &SyntaxNode) -> Shape {
    shape_within(store, value, MAX_STEPS).unwrap_or(Shape::Unknown)
}

fn shape_within(store: &Store, value: &SyntaxNode, steps: usize) -> Option<Shape> {
    let steps = steps.checked_sub(1)?;
    let part = |index: usize| shape_within(store, &calls::operands(value).nth(index)?, steps);
    let name = calls::name_of(value);
    Some(match (value.kind(), name.as_ref().map(|name| name.text())) {
        (SyntaxKind::NameRef, Some(name)) => {
            if let Some(local) = locals(store, value).into_iter().find(|it| it.name == name) {
                return local.shape_within(store, steps);
            } else if let Some(record) = store.find_record(name) {
                return Some(Shape::of_record(store, record));
            }
            let global = store.variable(Global::Variable(store.symbols.find(name)?))?;
            Shape::of_value(store, global.value)
        }
        (SyntaxKind::ClassRef, Some(name)) => Shape::of_class(store.find_class(name)?),
        (SyntaxKind::FieldAccess, Some(name)) => {
            let name = store.symbols.find(name)?;
            Shape::of(store, part(0)?.fields(store).find(|field| field.name == name)?.ty)
        }
        (SyntaxKind::Subscript, _) => part(0)?.element(),
        (SyntaxKind::List, _) => {
            // The first element stands for all.
            Shape::declared_in(store, value).or_else(|| part(0)).unwrap_or(Shape::Unknown).list()
        }
        (SyntaxKind::Paste, _) => {
            part(0).filter(|it| matches!(it, Shape::List(_))).unwrap_or(Shape::Text)
        }
        (SyntaxKind::Dag, _) => Shape::Dag,
        (SyntaxKind::Bits | SyntaxKind::BitSelection, _) => Shape::Number,
        (SyntaxKind::Literal, _) => match value.first_token()?.kind() {
            SyntaxKind::Quoted | SyntaxKind::Code => Shape::Text,
            SyntaxKind::Question => Shape::Unknown,
            _ => Shape::Number,
        },
        (SyntaxKind::Operation, _) => {
            use Operator::*;
            match calls::operator(value)? {
                Cast | GetDagArg | GetDagOp => Shape::declared_in(store, value)?,
                Instances => Shape::declared_in(store, value)?.list(),
                Foldl | ListConcat | ListRemove | Tail => part(0)?,
                Cond | Filter | If | Sort => part(1)?,
                Head => part(0)?.element(),
                Foreach => part(2)?.list(),
                other => Shape::result_of(other),
            }
        }
        _ => return None,
    })
}

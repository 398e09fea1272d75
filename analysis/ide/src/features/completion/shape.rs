//! Types as far as they narrow a list of names. Making one adds nothing to the store.

use records::RecordId;
use records::store::{ClassId, Classes, Field, Global, Kind, Layout, Store, Ty, Type, ValueId};
use syntax::{Operator, SyntaxKind, SyntaxNode};

#[derive(Clone)]
pub(super) enum Shape {
    Unknown,
    Number,
    Text,
    Dag,
    List(Box<Shape>),
    /// A def has a layout of its own.
    Record(Classes, Option<Layout>),
}

impl Shape {
    pub(super) fn of(store: &Store, ty: Ty) -> Shape {
        match &store.types[ty] {
            Type::Unknown => Shape::Unknown,
            Type::Bit | Type::Int | Type::Bits(_) => Shape::Number,
            Type::String => Shape::Text,
            Type::Dag => Shape::Dag,
            Type::List(element) => Shape::of(store, *element).list(),
            Type::Record(classes) => Shape::Record(classes.clone(), None),
        }
    }

    pub(super) fn of_class(class: ClassId) -> Shape {
        Shape::Record(Classes::from_slice(&[class]), None)
    }

    pub(super) fn of_record(store: &Store, record: RecordId) -> Shape {
        store.body(record).map_or(Shape::Unknown, |body| {
            Shape::Record(store.parents[body.parents].classes.clone(), Some(body.layout))
        })
    }

    pub(super) fn of_value(store: &Store, value: ValueId) -> Shape {
        match store.values.kind(value) {
            Kind::Record(record) => Shape::of_record(store, record),
            _ => Shape::of(store, store.values.ty(value)),
        }
    }

    /// Of the `Type` that is written directly in a node.
    pub(super) fn declared_in(store: &Store, node: &SyntaxNode) -> Option<Shape> {
        let ty = node.children().find(|child| child.kind() == SyntaxKind::Type)?;
        let word = ty.first_token()?;
        Some(match word.kind() {
            SyntaxKind::BitKw | SyntaxKind::BitsKw | SyntaxKind::IntKw => Shape::Number,
            SyntaxKind::StringKw | SyntaxKind::CodeKw => Shape::Text,
            SyntaxKind::DagKw => Shape::Dag,
            SyntaxKind::ListKw => Shape::declared_in(store, &ty).unwrap_or(Shape::Unknown).list(),
            _ if let Some(class) = store.find_class(word.text()) => Shape::of_class(class),
            _ => {
                let alias = store.variable(Global::TypeAlias(store.symbols.find(word.text())?))?;
                Shape::of_value(store, alias.value)
            }
        })
    }

    /// Unknown where it depends on the operands.
    pub(super) fn result_of(operator: Operator) -> Shape {
        use Operator::*;
        match operator {
            Add | And | Div | Empty | Eq | Exists | Find | Ge | Gt | Initialized | IsA | Le
            | LogTwo | Lt | Match | Mul | Ne | Not | Or | Shl | Size | Sra | Srl | Sub | Xor => {
                Shape::Number
            }
            GetDagName | GetDagOpName | Interleave | Repr | StrConcat | Substr | ToLower
            | ToUpper => Shape::Text,
            Con | Dag | SetDagArg | SetDagName | SetDagOp | SetDagOpName => Shape::Dag,
            Filter | Instances | ListConcat | ListFlatten | ListRemove | ListSplat | Sort
            | Tail => Shape::Unknown.list(),
            Range => Shape::Number.list(),
            Cast | Cond | Foldl | Foreach | GetDagArg | GetDagOp | Head | If | Subst | Switch => {
                Shape::Unknown
            }
        }
    }

    pub(super) fn list(self) -> Shape {
        Shape::List(Box::new(self))
    }

    pub(super) fn element(self) -> Shape {
        if let Shape::List(element) = self { *element } else { Shape::Unknown }
    }

    pub(super) fn fits(&self, wanted: &Shape, store: &Store) -> bool {
        match (self, wanted) {
            (Shape::Unknown, _) | (_, Shape::Unknown) => true,
            (Shape::List(own), Shape::List(wanted)) => own.fits(wanted, store),
            (Shape::Record(..), Shape::Record(bases, _)) => {
                bases.iter().all(|&base| self.derives_from(base, store))
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(wanted),
        }
    }

    pub(super) fn derives_from(&self, base: ClassId, store: &Store) -> bool {
        let Shape::Record(classes, _) = self else { return false };
        let inherits =
            |class| store.class(class).is_some_and(|it| store.derives(it.draft.parents, base));
        classes.iter().any(|&class| class == base || inherits(class))
    }

    pub(super) fn fields<'s>(&self, store: &'s Store) -> impl Iterator<Item = &'s Field> + use<'s> {
        let layouts: Vec<Layout> = match self {
            Shape::Record(_, Some(layout)) => vec![*layout],
            Shape::Record(classes, None) => {
                classes.iter().filter_map(|&class| Some(store.class(class)?.draft.layout)).collect()
            }
            _ => Vec::new(),
        };
        layouts.into_iter().flat_map(|layout| store.layouts.fields(layout))
    }
}

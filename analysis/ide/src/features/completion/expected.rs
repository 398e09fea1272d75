//! The type that a place in the tree asks for.

use syntax::{Operator, SyntaxKind, SyntaxNode};

use super::completer::Completer;
use super::scope::{Local, assignable_fields, possible_fields, shape_of};
use super::shape::Shape;
use crate::semantics::calls;

pub(super) fn expected(cx: &Completer<'_>, value: &SyntaxNode) -> Shape {
    known(cx, value).unwrap_or(Shape::Unknown)
}

fn known(cx: &Completer<'_>, value: &SyntaxNode) -> Option<Shape> {
    use SyntaxKind::*;
    let (store, outer) = (cx.store, value.parent()?);
    match outer.kind() {
        Assignment => {
            let name = calls::name_of(&outer)?;
            let find = |fields: Vec<Local>| fields.into_iter().find(|it| it.name == name.text());
            let field = find(assignable_fields(store, &outer));
            Some(field.or_else(|| find(possible_fields(cx, &outer)))?.shape(store))
        }
        FieldDeclaration | Parameter => Shape::declared_in(store, &outer),
        ArgumentList => Some(Shape::of(store, calls::parameter_of(store, value)?.ty)),
        NamedArgument => known(cx, &outer),
        List => Shape::declared_in(store, &outer).or_else(|| Some(known(cx, &outer)?.element())),
        // Anything can be pasted to text.
        Paste => known(cx, &outer).filter(|shape| matches!(shape, Shape::List(_))),
        RangePiece if outer.parent()?.kind() == Foreach => None,
        RangePiece | Bits | If => Some(Shape::Number),
        Assert if value.prev_sibling().is_none() => Some(Shape::Number),
        Assert => Some(Shape::Text),
        Operation => operand(cx, &outer, calls::operands(&outer).position(|it| it == *value)?),
        _ => None,
    }
}

fn operand(cx: &Completer<'_>, operation: &SyntaxNode, index: usize) -> Option<Shape> {
    use Operator::*;
    let whole = || known(cx, operation);
    let first = || Some(shape_of(cx.store, &calls::operands(operation).next()?));
    Some(match (calls::operator(operation)?, index) {
        (Add | And | Div | LogTwo | Mul | Not | Or | Shl | Sra | Srl | Sub | Xor, _)
        | (If, 0)
        | (Filter, 2)
        | (ListSplat | GetDagName, 1)
        | (Substr, 1..)
        | (Find, 2) => Shape::Number,
        (Cond, _) if index.is_multiple_of(2) => Shape::Number,
        (StrConcat | ToLower | ToUpper | Match | Find | Substr | Exists | Instances, _)
        | (Interleave, 1) => Shape::Text,
        (Con | GetDagOp | GetDagOpName, _)
        | (GetDagArg | GetDagName | SetDagArg | SetDagName | SetDagOp | SetDagOpName, 0) => {
            Shape::Dag
        }
        (If | Cond, _) | (Foldl, 0 | 4) => whole()?,
        (ListConcat | ListRemove | Tail, _) | (Filter | Sort, 1) => {
            whole().unwrap_or(Shape::Unknown).element().list()
        }
        (Head | ListFlatten, _) => whole().unwrap_or(Shape::Unknown).list(),
        (Interleave, 0) | (Foldl, 1) => Shape::Unknown.list(),
        (Foreach, 2) | (ListSplat, 0) => whole()?.element(),
        // A def that is compared need not have all the parents of the other.
        (Eq | Ne | Lt | Le | Gt | Ge, 1) => {
            first().filter(|it| !matches!(it, Shape::Record(_, Some(_))))?
        }
        _ => return None,
    })
}

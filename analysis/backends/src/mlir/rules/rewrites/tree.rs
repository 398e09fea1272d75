//! The dags of a pattern, as trees with resolved operators.

use records::{ClassName, Field, Place, Record, Value, kind};

use super::fail;
use crate::mlir::rules::Dialects;
use crate::mlir::{MlirCode, Operation, elements};
use crate::{Checked, ReadError, error_free, ods};

/// Dags can share their parts, so a short text may stand for a vast tree.
const MAX_NODES: usize = 10_000;
const MAX_DEPTH: usize = 256;

#[derive(Clone, Copy)]
pub(super) enum Operator<'a> {
    Op(&'a Operation<'a>),
    Native(Record<'a>),
    ReplaceWithValue,
    Location,
    ReturnType,
    Either,
    Variadic,
}

pub(super) struct Node<'a> {
    pub(super) operator: Operator<'a>,
    /// The operator as it is written.
    pub(super) label: Value<'a>,
    /// The `name` of `(operator:$name …)`.
    pub(super) name: Option<&'a str>,
    pub(super) arguments: Vec<Argument<'a>>,
    pub(super) place: Place,
}

pub(super) enum Argument<'a> {
    Node(Node<'a>),
    Leaf(Leaf<'a>),
}

pub(super) struct Leaf<'a> {
    pub(super) value: Value<'a>,
    pub(super) name: Option<&'a str>,
    pub(super) place: Place,
    pub(super) name_place: Place,
}

impl<'a> Node<'a> {
    pub(super) fn children(&self) -> impl Iterator<Item = &Node<'a>> {
        self.arguments.iter().filter_map(Argument::as_node)
    }

    /// `location` or `returnType`, the directives that can end the arguments of a node.
    pub(super) fn is_trailer(&self) -> bool {
        matches!(self.operator, Operator::Location | Operator::ReturnType)
    }

    /// The arguments before the trailers.
    pub(super) fn inputs(&self) -> &[Argument<'a>] {
        let last =
            self.arguments.iter().rposition(|it| !it.as_node().is_some_and(Node::is_trailer));
        &self.arguments[..last.map_or(0, |index| index + 1)]
    }

    /// Its `returnType` directive.
    pub(super) fn return_type(&self) -> Option<&Node<'a>> {
        self.trailers().find(|it| matches!(it.operator, Operator::ReturnType))
    }

    pub(super) fn trailers(&self) -> impl Iterator<Item = &Node<'a>> {
        self.arguments[self.inputs().len()..].iter().filter_map(Argument::as_node)
    }

    pub(super) fn fail<T>(&self, code: MlirCode, message: impl Into<String>) -> Checked<T> {
        fail(code, self.place.operator(), message)
    }
}

impl<'a> Argument<'a> {
    pub(super) fn as_node(&self) -> Option<&Node<'a>> {
        if let Argument::Node(node) = self { Some(node) } else { None }
    }
}

impl Leaf<'_> {
    pub(super) fn is_a(&self, class: ClassName<'static>) -> bool {
        self.value.as_record().is_some_and(|record| record.is_a(class))
    }

    pub(super) fn fail<T>(&self, code: MlirCode, message: impl Into<String>) -> Checked<T> {
        fail(code, self.place.clone(), message)
    }
}

pub(super) struct TreeReader<'a, 'w> {
    pub(super) dialects: &'a Dialects<'w>,
    pub(super) pattern: Record<'w>,
    /// How many have been read.
    pub(super) nodes: usize,
}

impl<'a, 'w> TreeReader<'a, 'w> {
    pub(super) fn read_list(&mut self, field: Field<kind::list>) -> Checked<Vec<Node<'a>>> {
        let place = self.pattern.place().field(field);
        let values = elements(self.pattern, field).enumerate();
        values.map(|(index, value)| self.read(value, place.element(index))).collect()
    }

    pub(super) fn read(&mut self, value: Value<'w>, place: Place) -> Checked<Node<'a>> {
        let dag = value.as_dag().ok_or(ReadError::Inherited)?;
        self.nodes += 1 + dag.len();
        if self.nodes > MAX_NODES || place.path.len() > MAX_DEPTH {
            let limits = format!("{MAX_NODES} nodes or {MAX_DEPTH} levels");
            let message = format!("this pattern is not checked, as it has more than {limits}");
            return fail(MlirCode::Limit, self.pattern.place(), message);
        }
        let operator = self.operator(dag.operator(), &place)?;
        let mut arguments = Vec::new();
        for (index, argument) in dag.arguments().enumerate() {
            let (value, name) = (argument.value, argument.name);
            value.as_record().map(error_free).transpose()?;
            let (name_place, place) = (place.argument_name(index), place.argument(index));
            arguments.push(match value {
                Value::Dag(_) => Argument::Node(self.read(value, place)?),
                _ => Argument::Leaf(Leaf { value, name, place, name_place }),
            });
        }
        Ok(Node { operator, label: dag.operator(), name: dag.operator_name(), arguments, place })
    }

    fn operator(&self, value: Value<'w>, place: &Place) -> Checked<Operator<'a>> {
        let record = value.as_record().map(error_free).transpose()?;
        Ok(match (record, record.map(Record::given_name)) {
            (Some(op), _) if op.is_a(ods::Op) => {
                Operator::Op(self.dialects.operation_in_pattern(op)?)
            }
            (Some(call), _) if call.is_a(ods::NativeCodeCall) => Operator::Native(call),
            (_, Some("replaceWithValue")) => Operator::ReplaceWithValue,
            (_, Some("location")) => Operator::Location,
            (_, Some("returnType")) => Operator::ReturnType,
            (_, Some("either")) => Operator::Either,
            (_, Some("variadic")) => Operator::Variadic,
            _ => {
                let message = format!(
                    "`{value}` cannot head a dag in a pattern; expected an op, a `NativeCodeCall` \
                     or a directive such as `replaceWithValue`"
                );
                return fail(MlirCode::RewriteOperator, place.operator(), message);
            }
        })
    }
}

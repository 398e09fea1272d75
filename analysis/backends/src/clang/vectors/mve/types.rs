//! Resolves MVE's type expressions, such as `VecOf<DoubleSize<Scalar>>`, for one variant.

use std::fmt;

use records::{Finding, Place, Record, Value};
use rustc_hash::FxHashSet;

use crate::clang::unlisted::unlisted;
use crate::clang::vectors::budget::{Budget, Walker};
use crate::clang::vectors::codes::VectorCode::*;
use crate::clang::vectors::dags::Node;
use crate::clang::vectors::letters::field;
use crate::schema::clang::mve::{
    self, CTO_ScaleSize, ComplexType, Immediate, Intrinsic, PrimitiveType, unpromoted,
};
use crate::{Checked, Context, Model, ReadError, error_free, required};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Void,
    Scalar(Scalar),
    Vector,
    Tuple,
    Predicate,
    Pointer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scalar {
    /// `s`, `u` or `f`.
    pub(super) kind: char,
    bits: i64,
}

pub(super) struct Types<'a, 'w> {
    pub(super) cx: &'a Context<'w>,
    pub(super) intrinsic: Record<'w>,
    /// The entry of `params` that `Scalar` stands for.
    pub(super) parameter: Type,
    pub(super) budget: Budget,
}

impl Walker for Types<'_, '_> {
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

impl<'w> Types<'_, 'w> {
    /// `usage` is where the intrinsic names it. A type that fails only for some variants fails there.
    pub(super) fn resolve(&mut self, value: Value<'w>, usage: &Place) -> Checked<Type> {
        self.resolve_at(value, usage, usage)
    }

    pub(super) fn parameter(&self, usage: &Place) -> Checked<Type> {
        match self.parameter {
            Type::Void => Err(self.impossible(
                usage,
                "this needs the element type, but `params` gives `Void`".into(),
            )),
            parameter => Ok(parameter),
        }
    }

    fn resolve_at(&mut self, value: Value<'w>, place: &Place, usage: &Place) -> Checked<Type> {
        let record = match value {
            Value::Dag(dag) => return self.apply(&Node::new(dag, place.clone())?, usage),
            Value::Record(record) => error_free(record)?,
            Value::Poison => return Err(ReadError::Inherited),
            _ => return Err(not_a_type(value, place)),
        };
        let record = error_free(match record {
            _ if record.is_a(mve::Immediate) => {
                required(record, Immediate::r#type, UnsetVectorField)?
            }
            _ if record.is_a(mve::unpromoted) => {
                required(record, unpromoted::underlying_type, UnsetVectorField)?
            }
            _ => record,
        })?;
        if record.given_name() == "Void" {
            Ok(Type::Void)
        } else if record.is_a(mve::PrimitiveType) {
            Scalar::of(record).map(Type::Scalar)
        } else if record.is_a(mve::ComplexType) {
            let spec = required(record, ComplexType::spec, UnsetVectorField)?;
            self.apply(&Node::new(spec, record.place().field(ComplexType::spec))?, usage)
        } else {
            Err(not_a_type(Value::Record(record), place))
        }
    }

    fn apply(&mut self, node: &Node<'w>, usage: &Place) -> Checked<Type> {
        let operator = node.operator;
        self.descend(node.dag.len(), |this| match operator.given_name() {
            "CTO_Parameter" => this.parameter(usage),
            "CTO_Vec" => {
                this.scalar(node, 0, usage)?;
                if node.dag.len() > 1 {
                    this.operand(node, 1, usage)?;
                }
                Ok(Type::Vector)
            }
            "CTO_Pred" => match this.operand(node, 0, usage)? {
                Type::Void => {
                    Err(this.impossible(usage, "`Void` has no lanes for a predicate".into()))
                }
                _ => Ok(Type::Predicate),
            },
            "CTO_CopyKind" => {
                let (size, kind) = (this.scalar(node, 0, usage)?, this.scalar(node, 1, usage)?);
                this.existing(Scalar { kind: kind.kind, bits: size.bits }, usage)
            }
            _ if operator.is_a(mve::CTO_Tuple) => {
                required(operator, mve::CTO_Tuple::n, UnsetVectorField)?;
                this.operand(node, 0, usage).map(|_| Type::Tuple)
            }
            _ if operator.is_a(mve::CTO_Pointer) => {
                this.operand(node, 0, usage).map(|_| Type::Pointer)
            }
            _ if operator.is_a(mve::CTO_ScaleSize) => {
                let scalar = this.scalar(node, 0, usage)?;
                let times = required(operator, CTO_ScaleSize::num, UnsetVectorField)?;
                let over = required(operator, CTO_ScaleSize::denom, UnsetVectorField)?;
                let bits = scalar.bits.saturating_mul(times).checked_div(over).unwrap_or(0);
                this.existing(Scalar { bits, ..scalar }, usage)
            }
            _ => {
                let code = match operator.is_a(mve::ComplexTypeOp) {
                    true => unlisted(this.cx.release(), ImpossibleVectorType),
                    false => ImpossibleVectorType.into(),
                };
                let message =
                    format!("`{operator}` builds no type; expected an operator such as `CTO_Vec`");
                Err(Finding::new(code, node.place.operator(), message).into())
            }
        })
    }

    fn operand(&mut self, node: &Node<'w>, index: usize, usage: &Place) -> Checked<Type> {
        node.takes(index + 1.., if index == 0 { "a type" } else { "two types" })?;
        self.resolve_at(node.value(index), &node.place.argument(index), usage)
    }

    fn scalar(&mut self, node: &Node<'w>, index: usize, usage: &Place) -> Checked<Scalar> {
        match self.operand(node, index, usage)? {
            Type::Scalar(scalar) => Ok(scalar),
            other => {
                let message =
                    format!("`{}` is {other}, where a scalar type is expected", node.value(index));
                Err(Finding::new(MisreadVectorField, node.place.argument(index), message).into())
            }
        }
    }

    fn existing(&self, scalar: Scalar, usage: &Place) -> Checked<Type> {
        let defined = self.cx.once_with(&(), |cx, ()| {
            let primitives = cx.records.derived_unordered(mve::PrimitiveType).into_iter();
            primitives.map(|it| Scalar::of(it).ok()).collect::<Option<FxHashSet<_>>>()
        });
        match defined {
            Some(defined) if defined.contains(&scalar) => Ok(Type::Scalar(scalar)),
            Some(_) if self.cx.records.is_complete() => {
                let variant = match self.parameter {
                    Type::Scalar(parameter) => format!("for `{parameter}` "),
                    _ => String::new(),
                };
                Err(self.impossible(
                    usage,
                    format!("{variant}this needs the type `{scalar}`, and there is none"),
                ))
            }
            _ => Err(ReadError::Inherited),
        }
    }

    fn impossible(&self, usage: &Place, message: String) -> ReadError {
        let params = self.intrinsic.place().field(Intrinsic::params);
        let finding = Finding::new(ImpossibleVectorType, usage.clone(), message);
        let finding = Finding { causes: vec![params.clone()], ..finding };
        finding.with_note(params, "the element types").into()
    }
}

fn not_a_type(value: Value<'_>, place: &Place) -> ReadError {
    let message = format!("expected a type such as `Vector` or `u32`, not `{value}`");
    Finding::new(ImpossibleVectorType, place.clone(), message).into()
}

impl Scalar {
    fn of(primitive: Record<'_>) -> Checked<Scalar> {
        let kind = field(primitive, PrimitiveType::kind)?.chars().next().unwrap_or('s');
        Ok(Scalar { kind, bits: field(primitive, PrimitiveType::size)? })
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind, self.bits)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Type::Scalar(scalar) => return write!(f, "the scalar `{scalar}`"),
            Type::Void => "void",
            Type::Vector => "a vector",
            Type::Tuple => "a tuple of vectors",
            Type::Predicate => "a predicate",
            Type::Pointer => "a pointer",
        })
    }
}

//! The `codegen` dag of an MVE intrinsic, which tells the IR that it lowers to.

use records::{Finding, Place, Record, Value};

use super::types::{Type, Types};
use crate::clang::unlisted::unlisted;
use crate::clang::vectors::budget::{Budget, Walker};
use crate::clang::vectors::codes::VectorCode::*;
use crate::clang::vectors::dags::Node;
use crate::schema::clang::mve::{self, IRIntBase, Intrinsic, strictFPAlt};
use crate::{Checked, Generator, error_free, fields, require_values, required, required_records};

pub(super) struct Lowering<'t, 'a, 'w> {
    types: &'t mut Types<'a, 'w>,
    /// The arguments, and then the named steps of each `seq` that we are in.
    variables: Vec<&'w str>,
}

impl Walker for Lowering<'_, '_, '_> {
    fn budget(&mut self) -> &mut Budget {
        &mut self.types.budget
    }
}

impl<'t, 'a, 'w> Lowering<'t, 'a, 'w> {
    pub(super) fn new(types: &'t mut Types<'a, 'w>, arguments: Vec<&'w str>) -> Self {
        Lowering { types, variables: arguments }
    }

    pub(super) fn check(&mut self, code: &Node<'w>) -> Checked<()> {
        if !code.operator.is_a(mve::CustomCodegen) {
            return self.expression(code);
        }
        required(code.operator, mve::CustomCodegen::r#type, UnsetVectorField)?;
        let is_setting = |&index: &usize| {
            code.name(index).is_some() && matches!(code.value(index), Value::Int(_) | Value::Str(_))
        };
        let other = (0..code.dag.len()).find(|index| !is_setting(index));
        other.map_or(Ok(()), |index| {
            Err(code.unexpected(index, "a number or a string with a `$name`"))
        })
    }

    fn expression(&mut self, node: &Node<'w>) -> Checked<()> {
        self.descend(node.dag.len(), |this| match node.operator.given_name() {
            "seq" => this.sequence(node),
            _ if node.operator.is_a(mve::Type) => this.cast(node),
            "address" => this.address(node),
            "unsignedflag" | "bitsize" => {
                node.takes(1..=1, "one scalar type")?;
                let ty = node.value(0).as_record().filter(|it| it.is_a(mve::Type));
                let ty = ty.ok_or_else(|| node.unexpected(0, "a scalar type"))?;
                match this.types.resolve(Value::Record(ty), &node.place.argument(0))? {
                    Type::Scalar(_) => Ok(()),
                    other => mistyped(node.place.argument(0), ty, other, "expected a scalar type"),
                }
            }
            _ => {
                this.builder(node)?;
                (0..node.dag.len()).try_for_each(|index| this.operand(node, index))
            }
        })
    }

    fn sequence(&mut self, node: &Node<'w>) -> Checked<()> {
        let outer = self.variables.len();
        for index in 0..node.dag.len() {
            self.expression(&node.child(index, "an operation in parentheses")?)?;
            self.variables.extend(node.name(index));
        }
        self.variables.truncate(outer);
        Ok(())
    }

    fn cast(&mut self, node: &Node<'w>) -> Checked<()> {
        node.takes(1..=1, "one value to convert")?;
        match self.types.resolve(Value::Record(node.operator), &node.place.operator())? {
            Type::Scalar(scalar) if scalar.kind != 'f' => self.operand(node, 0),
            Type::Pointer => self.operand(node, 0),
            other => mistyped(
                node.place.operator(),
                node.operator,
                other,
                "a cast gives only an integer or a pointer",
            ),
        }
    }

    fn address(&mut self, node: &Node<'w>) -> Checked<()> {
        const POINTER: &str = "a cast to a pointer";
        node.takes(2..=2, "a cast to a pointer and an alignment")?;
        self.operand(node, 0)?;
        let cast = node.child(0, POINTER)?;
        if !cast.operator.is_a(mve::Type)
            || self.types.resolve(Value::Record(cast.operator), &cast.place)? != Type::Pointer
        {
            return Err(node.unexpected(0, POINTER));
        }
        match node.value(1) {
            Value::Int(_) => Ok(()),
            _ => Err(node.unexpected(1, "a number")),
        }
    }

    fn builder(&mut self, node: &Node<'w>) -> Checked<()> {
        let operator = node.operator;
        if operator.is_a(mve::IRBuilderBase) || operator.is_a(mve::IRIntBase) {
            return self.plain_builder(operator, node);
        }
        if operator.is_a(mve::strictFPAlt) {
            return [strictFPAlt::standard, strictFPAlt::strictfp].into_iter().try_for_each(|it| {
                self.plain_builder(error_free(required(operator, it, UnsetVectorField)?)?, node)
            });
        }
        let message = format!(
            "`{operator}` is not an operation; expected an `IRBuilder`, an `IRInt`, a type or `seq`"
        );
        let code = unlisted(self.types.cx.release(), InvalidVectorOperation);
        Err(Finding::new(code, node.place.operator(), message).into())
    }

    fn plain_builder(&mut self, builder: Record<'w>, node: &Node<'w>) -> Checked<()> {
        if builder.is_a(mve::IRBuilderBase) {
            return require_values(
                builder,
                fields![mve::IRBuilderBase: prefix, special_params],
                UnsetVectorField,
            );
        }
        require_values(builder, fields![mve::IRIntBase: intname, appendKind], UnsetVectorField)?;
        let overloads = required_records(builder, IRIntBase::params, UnsetVectorField)?;
        self.budget().spend(overloads.len())?;
        overloads.into_iter().try_for_each(|ty| self.ir_type(ty, node.place.operator()))
    }

    fn operand(&mut self, node: &Node<'w>, index: usize) -> Checked<()> {
        const EXPECTED: &str = "a variable, a number, a type or an operation";
        self.types.budget.spend(self.variables.len() / 16)?;
        match (node.variable(index)?, node.value(index)) {
            (Some(name), _) if self.variables.contains(&name) => Ok(()),
            (Some(_), _) => {
                let arguments = self.types.intrinsic.place().field(Intrinsic::args);
                let mut finding = node.unknown_variable(index, self.variables.iter().copied());
                finding.causes.push(arguments.clone());
                Err(finding.with_note(arguments, "the arguments").into())
            }
            (None, Value::Int(_) | Value::Bit(_)) => Ok(()),
            (None, Value::Record(ty)) if ty.is_a(mve::Type) => {
                self.ir_type(ty, node.place.argument(index))
            }
            (None, _) => self.expression(&node.child(index, EXPECTED)?),
        }
    }

    /// A type that the generated code has to name.
    fn ir_type(&mut self, record: Record<'w>, place: Place) -> Checked<()> {
        let Types { cx, intrinsic, .. } = *self.types;
        let is_written = (cx.runs(Generator::MveBuiltinCodegen)
            || cx.runs(Generator::CdeBuiltinCodegen))
            && intrinsic.get(Intrinsic::headerOnly) == Some(false);
        match self.types.resolve(Value::Record(record), &place)? {
            ty @ (Type::Void | Type::Tuple) if is_written => {
                mistyped(place, record, ty, "the IR has no type for that")
            }
            _ => Ok(()),
        }
    }
}

fn mistyped(place: Place, record: Record<'_>, ty: Type, reason: &str) -> Checked<()> {
    Err(Finding::new(VectorOperandType, place, format!("`{record}` is {ty}; {reason}")).into())
}

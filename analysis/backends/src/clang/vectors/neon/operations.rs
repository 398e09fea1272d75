//! Types the operation of an intrinsic, once for each of its variants.

use std::ops::Range;

use records::{Finding, Place, Record, RecordId, Severity};
use rustc_hash::FxHashMap;

use super::calls::Call;
use super::masks::lane_count;
use super::types::{Kind, Type};
use super::variants::{Variant, variants};
use crate::clang::unlisted::unlisted;
use crate::clang::vectors::budget::{Budget, Walker};
use crate::clang::vectors::codes::VectorCode::*;
use crate::clang::vectors::dags::Node;
use crate::clang::vectors::letters::field;
use crate::schema::clang::neon::{Inst, Operation};
use crate::{Checked, Context, ReadError, error_free};

pub(super) struct Outcome {
    pub(super) operation: RecordId,
    pub(super) failure: Option<Failure>,
}

pub(super) struct Failure {
    pub(super) finding: Finding,
    /// The bytes of `Types` for which it fails first.
    pub(super) spec: Range<usize>,
    /// Whether it fails for every variant.
    pub(super) is_total: bool,
}

/// `None` for an intrinsic that has no operation, or whose fault is reported elsewhere.
pub(super) fn evaluate<'w>(cx: &Context<'w>, intrinsic: Record<'w>) -> Option<Outcome> {
    let variants = variants(cx, intrinsic).as_ref().ok()?;
    let operation = error_free(intrinsic.get(Inst::Operation)?).ok()?;
    operation.get(Operation::Ops).filter(|it| !it.is_empty())?;
    let (mut budget, mut failures) = (Budget::new(intrinsic), Vec::new());
    for variant in variants {
        let parameters = variant.parameters().enumerate();
        let variables = parameters.map(|(index, ty)| (format!("p{index}"), ty)).collect();
        let budget = &mut budget;
        let mut typer = Typer { cx, intrinsic, variant, variables, budget, doubt: None };
        if let Err(error) = typer.body(operation) {
            failures.push((error.into_finding()?, variant.spec.clone()));
        }
    }
    let is_total = failures.len() == variants.len();
    let first = failures.into_iter().min_by_key(|it| it.0.code.severity() != Severity::Error);
    let failure = first.map(|(finding, spec)| Failure { finding, spec, is_total });
    Some(Outcome { operation: operation.id(), failure })
}

struct Typer<'a, 'w> {
    cx: &'a Context<'w>,
    intrinsic: Record<'w>,
    variant: &'w Variant,
    variables: FxHashMap<String, Type>,
    budget: &'a mut Budget,
    /// The first mistake that the generator passes over.
    doubt: Option<Finding>,
}

impl Walker for Typer<'_, '_> {
    fn budget(&mut self) -> &mut Budget {
        self.budget
    }
}

impl<'w> Typer<'_, 'w> {
    fn body(&mut self, operation: Record<'w>) -> Checked<()> {
        let place = operation.place().field(Operation::Ops);
        let mut statements = field(operation, Operation::Ops)?.iter().enumerate();
        let result = statements.try_for_each(|(index, statement)| {
            let dag = statement.as_dag().ok_or(ReadError::Inherited)?;
            self.expression(&Node::new(dag, place.element(index))?).map(drop)
        });
        match (result, self.doubt.take()) {
            (Ok(()), Some(doubt)) => Err(doubt.into()),
            // The doubt is the likely cause, but another release may know the word that raised it.
            (Err(ReadError::Own(error)), Some(doubt)) => {
                Err(Finding { code: unlisted(self.cx.release(), error.code), ..doubt }.into())
            }
            (result, _) => result,
        }
    }

    fn expression(&mut self, node: &Node<'w>) -> Checked<Type> {
        self.descend(node.dag.len(), |this| match node.operator.given_name() {
            "op" => this.operator(node),
            "call" => this.call(node, false),
            "call_mangled" => this.call(node, true),
            "cast" | "bitcast" => this.cast(node),
            "dup" => {
                node.takes(1..=1, "one scalar")?;
                this.scalar(node, 0)?;
                vector(this.variant.base, node.place.operator())
            }
            "dup_typed" => {
                node.takes(2..=2, "a vector or its type, and a scalar")?;
                this.scalar(node, 1)?;
                let ty = match node.value(0).as_str() {
                    Some(name) => this.named_type(name, node.place.argument(0)),
                    None => this.operand(node, 0)?,
                };
                vector(ty, node.place.named_argument(0))
            }
            "splat" => {
                node.takes(2..=2, "a vector and a lane")?;
                this.operand(node, 0)?;
                this.scalar(node, 1).map(|()| this.variant.base)
            }
            "shuffle" => this.shuffle(node),
            "save_temp" => this.save(node),
            "name_replace" => this.replaced_name(node).map(|_| Type::default()),
            "literal" => {
                node.takes(2.., "a type and a value")?;
                this.c_code(node, 1, "a value");
                Ok(this.named_type(node.string(0, "a type in quotes")?, node.place.argument(0)))
            }
            _ => {
                let message = format!(
                    "`{}` is not an operation; expected `op`, `call`, `call_mangled`, `cast`, \
                     `bitcast`, `dup`, `dup_typed`, `shuffle`, `save_temp` or `literal`",
                    node.operator
                );
                let code = unlisted(this.cx.release(), InvalidVectorOperation);
                Err(Finding::new(code, node.place.operator(), message).into())
            }
        })
    }

    fn operand(&mut self, node: &Node<'w>, index: usize) -> Checked<Type> {
        match node.variable(index)? {
            Some(name) => self.variable(node, index, name),
            None => self.expression(&node.child(index, "a variable or an operation")?),
        }
    }

    fn variable(&self, node: &Node<'w>, index: usize, name: &str) -> Checked<Type> {
        let unknown = || node.unknown_variable(index, self.variables.keys().map(String::as_str));
        Ok(*self.variables.get(name).ok_or_else(unknown)?)
    }

    fn scalar(&mut self, node: &Node<'w>, index: usize) -> Checked<()> {
        let ty = self.operand(node, index)?;
        let message = || format!("`{}` takes a scalar here, not `{ty}`", node.operator);
        ensure(ty.is_scalar(), || node.place.named_argument(index), message)
    }

    /// The type of two operands in a row, which must agree.
    fn pair(&mut self, node: &Node<'w>, first: usize) -> Checked<Type> {
        let (left, right) = (self.operand(node, first)?, self.operand(node, first + 1)?);
        let message = || format!("this operand is `{right}`, but the one before it is `{left}`");
        ensure(left == right, || node.place.named_argument(first + 1), message).map(|()| left)
    }

    fn operator(&mut self, node: &Node<'w>) -> Checked<Type> {
        node.takes(2.., "a C operator and one or two operands")?;
        self.c_code(node, 0, "an operator");
        if node.dag.len() > 3 {
            self.doubt(
                node.place.named_argument(3),
                "`op` ignores operands after the second".into(),
            );
        }
        if node.dag.len() == 2 { self.operand(node, 1) } else { self.pair(node, 1) }
    }

    fn call(&mut self, node: &Node<'w>, is_mangled: bool) -> Checked<Type> {
        node.takes(1.., "the name of an intrinsic and its arguments")?;
        let arguments = (1..node.dag.len()).map(|index| self.operand(node, index));
        let arguments = arguments.collect::<Checked<_>>()?;
        let mut name = self.callee(node)?;
        let own_name = field(self.intrinsic, Inst::Name)?;
        if is_mangled && self.intrinsic.get(Inst::isLaneQ).unwrap_or(own_name.contains("laneq")) {
            name.push('q');
        }
        let full_name = is_mangled.then(|| self.variant.full_name(&name)).flatten();
        let call = Call { name, full_name, arguments, place: node.place.argument(0) };
        let callee = call.resolve(self.cx, self.budget)?;
        if std::ptr::eq(callee, self.variant) {
            self.doubt(
                call.place,
                format!("`{own_name}` calls itself, so the header leaves it out"),
            );
        }
        Ok(callee.result())
    }

    fn callee(&self, node: &Node<'w>) -> Checked<String> {
        const EXPECTED: &str = "a name in quotes or a `name_replace`";
        if let Some(name) = node.value(0).as_str() {
            return Ok(name.to_owned());
        }
        let inner = node.child(0, EXPECTED)?;
        match inner.operator.given_name() {
            "name_replace" => self.replaced_name(&inner),
            "literal" => inner.string(1, "a name in quotes").map(str::to_owned),
            _ => Err(node.unexpected(0, EXPECTED)),
        }
    }

    fn replaced_name(&self, node: &Node<'w>) -> Checked<String> {
        node.takes(2..=2, "a part of the intrinsic's name and what replaces it")?;
        let (old, new) = (node.string(0, "a string")?, node.string(1, "a string")?);
        let name = field(self.intrinsic, Inst::Name)?;
        if name.contains(old) {
            return Ok(name.replacen(old, new, 1));
        }
        let message = format!("the name `{name}` has no `{old}` to replace");
        Err(Finding::new(UnresolvedNeonCall, node.place.argument(0), message).into())
    }

    /// The arguments before the value change its type in turn.
    fn cast(&mut self, node: &Node<'w>) -> Checked<Type> {
        node.takes(1.., "a type and a value")?;
        let last = node.dag.len() - 1;
        let mut ty = self.operand(node, last)?;
        for index in 0..last {
            let place = node.place.argument(index);
            if let Some(name) = node.name(index) {
                ty = self.variable(node, index, name)?;
                continue;
            }
            match node.string(index, "a variable or a type in quotes")? {
                "R" => ty = self.variant.result(),
                "U" => ty.kind = Kind::Unsigned,
                "S" => ty.kind = Kind::Signed,
                "H" => ty = resized(ty, 64, place)?,
                "D" => ty = resized(ty, 128, place)?,
                "8" => (ty.kind, ty.bits) = (Kind::Signed, 8),
                "32" => {
                    ensure(
                        ty.width > 32,
                        || place,
                        || format!("`{ty}` is too narrow for 32-bit lanes"),
                    )?;
                    ty.bits = 32;
                }
                name => ty = self.named_type(name, place),
            }
        }
        Ok(ty)
    }

    fn shuffle(&mut self, node: &Node<'w>) -> Checked<Type> {
        node.takes(3.., "two vectors and a mask")?;
        let (ty, place) = (self.pair(node, 0)?, node.place.argument(2));
        let count = lane_count(self.cx, node.value(2), &place, ty)?;
        self.budget.spend(count)?;
        match ty.lanes() as usize {
            lanes if count == lanes => Ok(ty),
            lanes if count == lanes * 2 => resized(ty, 128, place),
            lanes if count == lanes / 2 => resized(ty, 64, place),
            lanes => {
                let message = format!(
                    "the mask picks {count} lanes of `{ty}`; expected {lanes}, half or twice as many"
                );
                Err(Finding::new(VectorOperandType, place, message).into())
            }
        }
    }

    fn save(&mut self, node: &Node<'w>) -> Checked<Type> {
        node.takes(2..=2, "a new variable and its value")?;
        let ty = self.operand(node, 1)?;
        let message = || "this has no value to save".to_owned();
        ensure(ty.kind != Kind::Void, || node.place.named_argument(1), message)?;
        let name = node.name(0).ok_or_else(|| node.unexpected(0, "a new variable"))?;
        if self.variables.insert(name.to_owned(), ty).is_some() {
            let message = format!("`${name}` is already defined");
            return Err(
                Finding::new(InvalidVectorOperation, node.place.argument_name(0), message).into()
            );
        }
        Ok(Type::default())
    }

    fn named_type(&mut self, name: &str, place: Place) -> Type {
        Type::named(name).unwrap_or_else(|| {
            self.doubt(place, format!("`{name}` is not the name of a type, as `int8x8_t` is"));
            Type::misnamed(name)
        })
    }

    /// The generator copies this argument into the header, whatever it is.
    fn c_code(&mut self, node: &Node<'w>, index: usize, noun: &str) {
        if node.value(index).as_str().is_none() {
            let message = format!("`{}` takes {noun} in quotes here", node.operator);
            self.doubt(node.place.named_argument(index), message);
        }
    }

    fn doubt(&mut self, place: Place, message: String) {
        self.doubt.get_or_insert_with(|| Finding::new(MisreadVectorField, place, message));
    }
}

fn vector(ty: Type, place: Place) -> Checked<Type> {
    ensure(
        ty.is_vector(),
        || place,
        || format!("`{ty}` is not a vector, so it has no lanes to fill"),
    )?;
    Ok(ty)
}

/// With half or twice the lanes, in a register of this width.
fn resized(mut ty: Type, width: u32, place: Place) -> Checked<Type> {
    let change = if width == 64 { "halved" } else { "doubled" };
    let message = || format!("`{ty}` cannot be {change}, as a vector has 64 or 128 bits");
    ensure(ty.width != width, || place, message)?;
    ty.width = width;
    Ok(ty)
}

fn ensure(
    holds: bool,
    place: impl FnOnce() -> Place,
    message: impl FnOnce() -> String,
) -> Checked<()> {
    if holds { Ok(()) } else { Err(Finding::new(VectorOperandType, place(), message()).into()) }
}

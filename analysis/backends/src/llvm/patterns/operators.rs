//! Summaries of what can head a dag: nodes, intrinsics, instructions and complex patterns.

use std::ops::BitOr;

use records::{Finding, Place, Record, Value};

use super::Selection;
use super::demand::{Demand, Kind};
use super::inference::{Fallible, Stop};
use super::read::mentions_null_frag;
use super::type_set::TypeSet;
use super::universe::Types;
use crate::llvm::patterns::PatternCode;

/// What selecting a tree must preserve.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Effects {
    pub loads: bool,
    pub stores: bool,
    pub has_side_effects: bool,
}

impl BitOr for Effects {
    type Output = Effects;

    fn bitor(self, other: Effects) -> Effects {
        Effects {
            loads: self.loads || other.loads,
            stores: self.stores || other.stores,
            has_side_effects: self.has_side_effects || other.has_side_effects,
        }
    }
}

/// An `SDNode`.
pub(super) struct Profile<'w> {
    pub(super) record: Record<'w>,
    pub(super) results: usize,
    /// `None` for any number.
    pub(super) operands: Option<usize>,
    pub(super) constraints: Vec<Constraint>,
    pub(super) effects: Effects,
    pub(super) is_commutative: bool,
}

/// Its values count the node's results and then its operands.
pub(super) struct Constraint {
    pub(super) value: i64,
    pub(super) other: i64,
    pub(super) requirement: Requirement,
}

pub(super) enum Requirement {
    Is(Types),
    HasElement(Types),
    /// The value is the name of a type, which is narrower than the other value.
    NamesNarrower,
    Plain(Demand<'static>),
}

impl Requirement {
    pub(super) fn demand(&self) -> Demand<'_> {
        match self {
            Requirement::Is(types) => Demand::Is(types),
            Requirement::HasElement(types) => Demand::HasElement(types),
            Requirement::NamesNarrower => Demand::Narrower,
            Requirement::Plain(demand) => *demand,
        }
    }
}

pub(super) struct Intrinsic {
    pub(super) results: Vec<Types>,
    pub(super) parameters: Vec<Types>,
    pub(super) effects: Effects,
    pub(super) is_commutative: bool,
    pub(super) has_chain: bool,
}

/// How an instruction's operands divide into the results and the operands of a dag.
pub(super) struct Signature {
    pub(super) results: usize,
    /// If the instruction has a pattern, only what that sets is an output.
    pub(super) first_input: usize,
    /// The first of `Defs` is one more result, if it has just one type.
    pub(super) implicit_result: Option<Types>,
}

pub(super) struct Complex {
    pub(super) types: Types,
    /// As an operator, one declared `untyped` takes any type.
    pub(super) is_untyped: bool,
    pub(super) parts: usize,
    pub(super) effects: Effects,
    pub(super) has_roots: bool,
}

const SHARED_PROPERTIES: [&str; 7] = [
    "SDNPHasChain",
    "SDNPOptInGlue",
    "SDNPMayLoad",
    "SDNPMayStore",
    "SDNPSideEffect",
    "SDNPMemOperand",
    "SDNPVariadic",
];
const NODE_PROPERTIES: [&str; 4] =
    ["SDNPCommutative", "SDNPAssociative", "SDNPInGlue", "SDNPOutGlue"];
/// Until LLVM 19. Later trees do not define them.
const COMPLEX_PROPERTIES: [&str; 2] = ["SDNPWantRoot", "SDNPWantParent"];

impl<'w> Selection<'_, 'w> {
    pub(super) fn profile(&self, node: Record<'w>) -> Fallible<Profile<'w>> {
        let record = required(node, "TypeProfile", Value::as_record)?;
        let effects = effects_of(node, &NODE_PROPERTIES, "a node")?;
        if node.value("TSFlags").is_some() {
            required(node, "TSFlags", Value::as_int)?;
        }
        let list = required(record, "Constraints", Value::as_list)?;
        let constraints = list.iter().enumerate().map(|(index, constraint)| {
            self.constraint(constraint, || record.place().field("Constraints").element(index))
        });
        let results = required(record, "NumResults", Value::as_int)?;
        let Ok(results) = u16::try_from(results) else {
            let message = format!("a node cannot have {results} results");
            let place = record.place().field("NumResults");
            return Err(Finding::new(PatternCode::InvalidTypeConstraint, place, message).into());
        };
        Ok(Profile {
            record,
            results: results.into(),
            operands: required(record, "NumOperands", Value::as_int)?.try_into().ok(),
            constraints: constraints.collect::<Fallible<_>>()?,
            effects,
            is_commutative: has(node, "Properties", "SDNPCommutative"),
        })
    }

    fn constraint(&self, value: Value<'w>, place: impl Fn() -> Place) -> Fallible<Constraint> {
        let invalid = |message: String| {
            Stop::from(Finding::new(PatternCode::InvalidTypeConstraint, place(), message))
        };
        let unknown = || invalid(format!("`{value}` is none of the built-in type constraints"));
        let record = value.as_record().ok_or_else(unknown)?;
        let universe = &self.universe;
        let value = required(record, "OperandNum", Value::as_int)?;
        let on_one = |requirement| Ok(Constraint { value, other: value, requirement });

        if record.is_a("SDTCisVT") {
            let types = self.types_in(record, "VT")?;
            if Some(&types) == universe.named("isVoid").as_ref() {
                return Err(invalid("no value can be `isVoid`; give the node no result".into()));
            }
            return on_one(Requirement::Is(types));
        }
        if record.is_a("SDTCVecEltisVT") {
            let types = self.types_in(record, "VT")?;
            let numbers = (universe.integers | universe.floats) - universe.any_wildcard;
            let scalars = numbers - universe.vectors;
            if types.iter().flatten().any(|&set| !(set - scalars).is_empty()) {
                let ty = required(record, "VT", Value::as_record)?;
                return Err(invalid(format!(
                    "`SDTCVecEltisVT` takes the type of one element, such as `i32`, not `{ty}`"
                )));
            }
            return on_one(Requirement::HasElement(types));
        }
        if record.is_a("SDTCisPtrTy") {
            return on_one(Requirement::Is(universe.in_every_mode(universe.pointers)));
        }
        let kinds =
            [("SDTCisInt", Kind::Integer), ("SDTCisFP", Kind::Float), ("SDTCisVec", Kind::Vector)];
        if let Some(&(_, kind)) = kinds.iter().find(|(class, _)| record.is_a(class)) {
            return on_one(Requirement::Plain(Demand::IsKind(kind)));
        }
        let relations = [
            ("SDTCisSameAs", "OtherOperandNum", Requirement::Plain(Demand::Same)),
            ("SDTCisVTSmallerThanOp", "OtherOperandNum", Requirement::NamesNarrower),
            ("SDTCisOpSmallerThanOp", "BigOperandNum", Requirement::Plain(Demand::Narrower)),
            ("SDTCisEltOfVec", "OtherOpNum", Requirement::Plain(Demand::ElementOf)),
            ("SDTCisSubVecOfVec", "OtherOpNum", Requirement::Plain(Demand::SubvectorOf)),
            ("SDTCisSameNumEltsAs", "OtherOperandNum", Requirement::Plain(Demand::SameLanes)),
            ("SDTCisSameSizeAs", "OtherOperandNum", Requirement::Plain(Demand::SameSize)),
        ];
        let (_, field, requirement) =
            relations.into_iter().find(|(class, ..)| record.is_a(class)).ok_or_else(unknown)?;
        Ok(Constraint { value, other: required(record, field, Value::as_int)?, requirement })
    }

    pub(super) fn intrinsic(&self, record: Record<'w>) -> Fallible<Intrinsic> {
        let declared: Vec<_> =
            record.records("RetTypes").chain(record.records("ParamTypes")).collect();
        let is_overloaded = |ty: &&Record<'w>| {
            let id = ty.record("VT").and_then(|ty| self.target.types().id(ty));
            id.is_some_and(|id| self.target.types()[id].is_overloaded)
        };
        // A type that is derived from an overloaded one gets its kind, but is not tied to it.
        let types_of = |&ty: &Record<'w>| {
            let mut source = ty;
            if ty.record("VT").is_some_and(|ty| ty.given_name() == "OtherVT")
                && let Some(nth) = ty.int("Number").or_else(|| ty.int("OverloadIndex"))
            {
                let mut overloaded = declared.iter().filter(is_overloaded);
                source = *overloaded.nth(nth as usize).ok_or(Stop::Silent)?;
            }
            self.types_in(source, "VT")
        };
        let mut results = declared.iter().map(types_of).collect::<Fallible<Vec<_>>>()?;
        let parameters = results.split_off(record.records("RetTypes").count());

        let is = |property| has(record, "IntrProperties", property);
        let is_confined = ["IntrArgMemOnly", "IntrInaccessibleMemOnly"].into_iter().any(is)
            || is("IntrInaccessibleMemOrArgMemOnly")
            || record.records("IntrProperties").any(|property| property.value("MemLoc").is_some());
        let loads = !is("IntrNoMem") && !is("IntrWriteMem");
        let stores = !is("IntrNoMem") && !is("IntrReadMem");
        let has_side_effects = is("IntrHasSideEffects") || (loads && stores && !is_confined);
        Ok(Intrinsic {
            results,
            parameters,
            effects: Effects { loads, stores, has_side_effects }
                | effects_of(record, &NODE_PROPERTIES, "an intrinsic")?,
            is_commutative: is("Commutative"),
            has_chain: loads || stores || has_side_effects,
        })
    }

    pub(super) fn signature(&self, record: Record<'w>) -> Fallible<Signature> {
        let instruction = self.target.instructions().get(record).ok_or(Stop::Silent)?;
        let mut implicit_result = None;
        if let Some(register) = instruction.implicit_defs().next()
            && let [only] = &self.target.register_types(register).ok_or(Stop::Silent)?[..]
            && let Some(&ty) = only.single()
            && self.universe.shapes[ty.index()].name != "Other"
        {
            implicit_result = Some(self.universe.in_every_mode(TypeSet::single(ty.index())));
        }
        let outputs = instruction.outputs().iter().filter(|output| !has_default(output.record));
        let first_input = count_set_operands(record).unwrap_or(instruction.output_count);
        Ok(Signature {
            results: outputs.count() + usize::from(implicit_result.is_some()),
            first_input: first_input.min(instruction.operands.len()),
            implicit_result,
        })
    }

    pub(super) fn complex(&self, record: Record<'w>) -> Fallible<Complex> {
        let types = self.types_in(record, "Ty")?;
        Ok(Complex {
            is_untyped: Some(&types) == self.universe.named("Untyped").as_ref(),
            types,
            parts: required(record, "NumOperands", Value::as_int)?.try_into().unwrap_or(0),
            effects: effects_of(record, &COMPLEX_PROPERTIES, "a `ComplexPattern`")?,
            has_roots: !required(record, "RootNodes", Value::as_list)?.is_empty(),
        })
    }

    pub(super) fn types_in(&self, record: Record<'w>, field: &str) -> Fallible<Types> {
        let ty = required(record, field, Value::as_record)?;
        self.universe.of_record(self.target, ty).ok_or(Stop::Silent)
    }
}

/// A field that the selection backend cannot do without.
pub(super) fn required<'w, T>(
    record: Record<'w>,
    field: &str,
    read: impl Fn(Value<'w>) -> Option<T>,
) -> Fallible<T> {
    let value = record.value(field).filter(|_| !record.is_broken()).ok_or(Stop::Silent)?;
    read(value).ok_or_else(|| {
        let lack = if value.is_unset() { "has no value" } else { "is not fully known" };
        let message = format!("`{field}` of `{record}` {lack}, but instruction selection needs it");
        Finding::new(PatternCode::UnsetPatternField, record.place().field(field), message).into()
    })
}

/// Patterns may leave such an operand out.
pub(super) fn has_default(operand: Record<'_>) -> bool {
    operand.dag("DefaultOps").is_some_and(|defaults| !defaults.is_empty())
        && operand.is_a("OperandWithDefaultOps")
}

fn has(record: Record<'_>, field: &str, property: &str) -> bool {
    record.records(field).any(|other| other.given_name() == property)
}

fn effects_of(record: Record<'_>, allowed: &[&str], what: &str) -> Fallible<Effects> {
    for (index, value) in required(record, "Properties", Value::as_list)?.iter().enumerate() {
        let name = value.to_string();
        if !SHARED_PROPERTIES.contains(&&*name) && !allowed.contains(&&*name) {
            let place = record.place().field("Properties").element(index);
            let message = format!("`{name}` is not a property that {what} can have");
            return Err(Finding::new(PatternCode::InvalidNodeProperty, place, message).into());
        }
    }
    let is = |property| has(record, "Properties", property);
    Ok(Effects {
        loads: is("SDNPMayLoad"),
        stores: is("SDNPMayStore"),
        has_side_effects: is("SDNPSideEffect"),
    })
}

/// How many of its operands an instruction's pattern sets. `None` if it has no pattern in force.
fn count_set_operands(instruction: Record<'_>) -> Option<usize> {
    let forms = instruction.list("Pattern").filter(|forms| !forms.is_empty())?;
    if forms.iter().any(mentions_null_frag) {
        return None;
    }
    let is_set =
        |operator: Value<'_>| operator.as_record().is_some_and(|it| it.given_name() == "set");
    let sets = forms.iter().filter_map(Value::as_dag).filter(|form| is_set(form.operator()));
    let destinations = sets.flat_map(|set| set.arguments().rev().skip(1));
    Some(destinations.filter(|destination| !is_register(destination.value)).count())
}

/// Also under a cast.
fn is_register(mut value: Value<'_>) -> bool {
    while let Some(inner) = value.as_dag().and_then(|cast| cast.argument(0)) {
        value = inner.value;
    }
    value.as_record().is_some_and(|record| record.is_a("Register"))
}

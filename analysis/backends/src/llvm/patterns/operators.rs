//! Summaries of what can head a dag: nodes, intrinsics, instructions and complex patterns.

use std::ops::BitOr;

use records::{Field, Finding, Place, Record, Value, kind};

use super::PatternCode::*;
use super::constraint::TypeKind;
use super::error::{require, require_as};
use super::scan::enabled_pattern;
use super::type_table::ModeTypes;
use super::{Constraint, Fallible, InferError, Selection, TypeSet};
use crate::llvm::tables::MemoryAccess;
use crate::td;
use crate::td::Instruction::{hasSideEffects, mayLoad, mayStore};
use crate::td::Intrinsic::{IntrProperties, ParamTypes, RetTypes};
use crate::td::LLVMMatchType::{Number, OverloadIndex};
use crate::td::SDTCisEltOfVec::OtherOpNum;
use crate::td::SDTCisOpSmallerThanOp::BigOperandNum;
use crate::td::SDTCisSameAs::OtherOperandNum;
use crate::td::SDTypeProfile::{Constraints, NumOperands, NumResults};

/// Those with which an instruction states its [`Effects`].
pub(super) const FLAGS: [Field<kind::bit>; 3] = [hasSideEffects, mayStore, mayLoad];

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
    pub(super) constraints: Vec<ProfileEntry>,
    pub(super) effects: Effects,
    pub(super) is_commutative: bool,
}

/// An `SDTypeConstraint`. `value` and `other` number the node's results, then its operands.
pub(super) struct ProfileEntry {
    pub(super) value: i64,
    pub(super) other: i64,
    pub(super) requirement: Requirement,
}

pub(super) enum Requirement {
    Is(ModeTypes),
    HasElement(ModeTypes),
    /// The value is the name of a type, which is narrower than the other value.
    NamesNarrower,
    Plain(Constraint<'static>),
}

impl Requirement {
    pub(super) fn constraint(&self) -> Constraint<'_> {
        match self {
            Requirement::Is(types) => Constraint::Is(types),
            Requirement::HasElement(types) => Constraint::HasElement(types),
            Requirement::NamesNarrower => Constraint::Narrower,
            Requirement::Plain(constraint) => *constraint,
        }
    }
}

pub(super) struct Intrinsic<'w> {
    pub(super) record: Record<'w>,
    pub(super) results: Vec<ModeTypes>,
    pub(super) parameters: Vec<ModeTypes>,
    /// The positions of the parameters that are `ImmArg`s.
    pub(super) immediates: Vec<usize>,
    pub(super) effects: Effects,
    pub(super) is_commutative: bool,
    pub(super) has_chain: bool,
}

impl Intrinsic<'_> {
    /// The node that has the intrinsic's number as its first operand.
    pub(super) fn node_name(&self) -> &'static str {
        match (self.results.len(), self.has_chain) {
            (0, _) => "intrinsic_void",
            (_, true) => "intrinsic_w_chain",
            (_, false) => "intrinsic_wo_chain",
        }
    }
}

/// How an instruction's operands divide into the results and the operands of a dag.
pub(super) struct Signature {
    pub(super) results: usize,
    /// If the instruction has a pattern, only what that sets is an output.
    pub(super) first_input: usize,
    /// The first of `Defs` is one more result, if it has just one type.
    pub(super) implicit_result: Option<ModeTypes>,
    /// Its value for each of [`FLAGS`], if it sets one.
    pub(super) stated: [Option<bool>; 3],
}

pub(super) struct Complex {
    pub(super) types: ModeTypes,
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
        let record = require(node, td::SDNode::TypeProfile)?;
        let effects = effects_of(node, &NODE_PROPERTIES, "a node")?;
        if node.value(td::SDNode::TSFlags).is_some() {
            require_as(node, td::SDNode::TSFlags, Value::as_int)?;
        }
        let list = require(record, Constraints)?;
        let constraints = list.iter().enumerate().map(|(index, entry)| {
            self.profile_entry(entry, || record.place().field(Constraints).element(index))
        });
        let results = require(record, NumResults)?;
        let Ok(results) = u16::try_from(results) else {
            let message = format!("a node cannot have {results} results");
            let place = record.place().field(NumResults);
            return Err(Finding::new(InvalidTypeConstraint, place, message).into());
        };
        Ok(Profile {
            record,
            results: results.into(),
            operands: require(record, NumOperands)?.try_into().ok(),
            constraints: constraints.collect::<Fallible<_>>()?,
            effects,
            is_commutative: has(node, td::SDNode::Properties, "SDNPCommutative"),
        })
    }

    fn profile_entry(&self, value: Value<'w>, place: impl Fn() -> Place) -> Fallible<ProfileEntry> {
        let invalid = |text: String| Finding::new(InvalidTypeConstraint, place(), text);
        let unknown = || invalid(format!("`{value}` is none of the built-in type constraints"));
        let record = value.as_record().ok_or_else(unknown)?;
        let table = &self.table;
        let value = require(record, td::SDTypeConstraint::OperandNum)?;
        let on_one = |requirement| Ok(ProfileEntry { value, other: value, requirement });

        if record.is_a(td::SDTCisVT) {
            let types = self.types_in(record, td::SDTCisVT::VT)?;
            if Some(&types) == table.named("isVoid").as_ref() {
                return Err(
                    invalid("no value can be `isVoid`; give the node no result".into()).into()
                );
            }
            return on_one(Requirement::Is(types));
        }
        if record.is_a(td::SDTCVecEltisVT) {
            let types = self.types_in(record, td::SDTCVecEltisVT::VT)?;
            let numbers = (table.integers | table.floats) - table.any_wildcard;
            let scalars = numbers - table.vectors;
            if types.iter().flatten().any(|&set| !(set - scalars).is_empty()) {
                let ty = require(record, td::SDTCVecEltisVT::VT)?;
                let message = format!(
                    "`SDTCVecEltisVT` takes the type of one element, such as `i32`, not `{ty}`"
                );
                return Err(invalid(message).into());
            }
            return on_one(Requirement::HasElement(types));
        }
        if record.is_a(td::SDTCisPtrTy) {
            return on_one(Requirement::Is(table.in_every_mode(table.pointers)));
        }
        let kinds = [
            (td::SDTCisInt, TypeKind::Integer),
            (td::SDTCisFP, TypeKind::Float),
            (td::SDTCisVec, TypeKind::Vector),
        ];
        if let Some(&(_, kind)) = kinds.iter().find(|it| record.is_a(it.0)) {
            return on_one(Requirement::Plain(Constraint::IsKind(kind)));
        }
        let relations = [
            (td::SDTCisSameAs, OtherOperandNum, Requirement::Plain(Constraint::Same)),
            (td::SDTCisVTSmallerThanOp, OtherOperandNum, Requirement::NamesNarrower),
            (td::SDTCisOpSmallerThanOp, BigOperandNum, Requirement::Plain(Constraint::Narrower)),
            (td::SDTCisEltOfVec, OtherOpNum, Requirement::Plain(Constraint::ElementOf)),
            (td::SDTCisSubVecOfVec, OtherOpNum, Requirement::Plain(Constraint::SubvectorOf)),
            (td::SDTCisSameNumEltsAs, OtherOperandNum, Requirement::Plain(Constraint::SameLanes)),
            (td::SDTCisSameSizeAs, OtherOperandNum, Requirement::Plain(Constraint::SameSize)),
        ];
        let (_, field, requirement) =
            relations.into_iter().find(|it| record.is_a(it.0)).ok_or_else(unknown)?;
        Ok(ProfileEntry { value, other: require(record, field)?, requirement })
    }

    pub(super) fn intrinsic(&self, record: Record<'w>) -> Fallible<Intrinsic<'w>> {
        let declared: Vec<_> = record.records(RetTypes).chain(record.records(ParamTypes)).collect();
        let is_overloaded = |ty: &&Record<'w>| {
            ty.get(td::LLVMType::VT).is_some_and(|ty| self.target.is_overloaded(ty))
                || ty.is_a(td::LLVMPartiallyDependentType)
        };
        // A type that is derived from an overloaded one gets its kind, but is not tied to it.
        let types_of = |&ty: &Record<'w>| {
            let mut source = ty;
            if ty.get(td::LLVMType::VT).is_some_and(|ty| ty.given_name() == "OtherVT")
                && let Some(nth) = ty.get(Number).or_else(|| ty.get(OverloadIndex))
            {
                let mut overloaded = declared.iter().filter(is_overloaded);
                source = *overloaded.nth(nth as usize).ok_or(InferError::Inherited)?;
            }
            self.types_in(source, td::LLVMType::VT)
        };
        let mut results = declared.iter().map(types_of).collect::<Fallible<Vec<_>>>()?;
        let parameters = results.split_off(record.records(RetTypes).count());

        let is = |property| has(record, IntrProperties, property);
        let access = MemoryAccess::of(record);
        let (loads, stores) = (access.reads(), access.writes());
        let has_side_effects = is("IntrHasSideEffects") || access == MemoryAccess::ANY;
        let immediates = record.records(IntrProperties).filter(|it| it.is_a(td::ImmArg));
        // Number 0 is the result.
        let position =
            |it: Record<'_>| usize::try_from(it.get(td::ImmArg::ArgNo)?).ok()?.checked_sub(1);
        Ok(Intrinsic {
            record,
            results,
            parameters,
            immediates: immediates.filter_map(position).collect(),
            effects: Effects { loads, stores, has_side_effects }
                | effects_of(record, &NODE_PROPERTIES, "an intrinsic")?,
            is_commutative: is("Commutative"),
            has_chain: loads || stores || has_side_effects,
        })
    }

    pub(super) fn signature(&self, record: Record<'w>) -> Fallible<Signature> {
        let instruction = self.target.instructions().get(record).ok_or(InferError::Inherited)?;
        let mut implicit_result = None;
        if let Some(register) = instruction.implicit_defs().next()
            && let [only] = &self.target.register_types(register).ok_or(InferError::Inherited)?[..]
            && let Some(&ty) = only.single()
            && self.table.info[ty.index()].name != "Other"
        {
            implicit_result = Some(self.table.in_every_mode(TypeSet::single(ty.index())));
        }
        let outputs = instruction.outputs().iter().filter(|output| !has_default(output.record));
        let first_input = count_set_operands(record).unwrap_or(instruction.output_count);
        Ok(Signature {
            results: outputs.count() + usize::from(implicit_result.is_some()),
            first_input: first_input.min(instruction.operands.len()),
            implicit_result,
            stated: FLAGS.map(|flag| record.get(flag)),
        })
    }

    pub(super) fn complex(&self, record: Record<'w>) -> Fallible<Complex> {
        let types = self.types_in(record, td::ComplexPattern::Ty)?;
        Ok(Complex {
            is_untyped: Some(&types) == self.table.named("Untyped").as_ref(),
            types,
            parts: require(record, td::ComplexPattern::NumOperands)?.try_into().unwrap_or(0),
            effects: effects_of(record, &COMPLEX_PROPERTIES, "a `ComplexPattern`")?,
            has_roots: !require(record, td::ComplexPattern::RootNodes)?.is_empty(),
        })
    }

    pub(super) fn types_in(
        &self,
        record: Record<'w>,
        field: Field<kind::record>,
    ) -> Fallible<ModeTypes> {
        self.table.of_record(self.target, require(record, field)?).ok_or(InferError::Inherited)
    }
}

/// Patterns may leave such an operand out.
pub(super) fn has_default(operand: Record<'_>) -> bool {
    operand.get(td::OperandWithDefaultOps::DefaultOps).is_some_and(|defaults| !defaults.is_empty())
        && operand.is_a(td::OperandWithDefaultOps)
}

fn has(record: Record<'_>, field: Field<kind::list>, property: &str) -> bool {
    record.records(field).any(|other| other.given_name() == property)
}

fn effects_of(record: Record<'_>, allowed: &[&str], what: &str) -> Fallible<Effects> {
    for (index, value) in require(record, td::SDNode::Properties)?.iter().enumerate() {
        let name = value.as_record().map_or("", Record::given_name);
        if !SHARED_PROPERTIES.contains(&name) && !allowed.contains(&name) {
            let place = record.place().field(td::SDNode::Properties).element(index);
            let message = format!("`{value}` is not a property that {what} can have");
            return Err(Finding::new(InvalidNodeProperty, place, message).into());
        }
    }
    let is = |property| has(record, td::SDNode::Properties, property);
    Ok(Effects {
        loads: is("SDNPMayLoad"),
        stores: is("SDNPMayStore"),
        has_side_effects: is("SDNPSideEffect"),
    })
}

/// How many of its operands an instruction's pattern sets. `None` if it has no enabled pattern.
fn count_set_operands(instruction: Record<'_>) -> Option<usize> {
    let dags = enabled_pattern(instruction)?;
    let is_set =
        |operator: Value<'_>| operator.as_record().is_some_and(|it| it.given_name() == "set");
    let sets = dags.iter().filter_map(Value::as_dag).filter(|dag| is_set(dag.operator()));
    let destinations = sets.flat_map(|set| set.arguments().rev().skip(1));
    Some(destinations.filter(|destination| !is_register(destination.value)).count())
}

/// Looks through casts.
fn is_register(mut value: Value<'_>) -> bool {
    while let Some(inner) = value.as_dag().and_then(|cast| cast.argument(0)) {
        value = inner.value;
    }
    value.as_record().is_some_and(|record| record.is_a(td::Register))
}

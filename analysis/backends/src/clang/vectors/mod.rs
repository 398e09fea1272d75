//! Vector intrinsics: Arm's NEON, SVE and SME, MVE and CDE, and RISC-V's.
//!
//! One record stands for an intrinsic at each of several element types, its *variants*.

mod budget;
mod codes;
mod dags;
mod immediates;
mod letters;
mod mve;
mod neon;
mod riscv;
mod sve;
#[cfg(test)]
mod tests;

use self::codes::VectorCode::*;
use crate::schema::clang as schema;
use crate::vector_generators::*;
use crate::{Generator, RootRule};

#[rustfmt::skip]
pub(crate) static RULES: &[RootRule] = &[
    RootRule::requires(schema::neon::Inst, &schema::neon::INST)
        .enforced_by(NEON).reports(&[&UnsetVectorField]),
    RootRule::each(schema::neon::Inst, neon::check).enforced_by(NEON).reports(&[
        &UnknownTypeLetter, &MalformedVectorPrototype, &ImpossibleVectorType, &InvalidVectorName,
        &MisreadVectorField, &VectorWorkLimit,
    ]),
    RootRule::root(neon::check_operations).enforced_by(NEON_HEADERS).reports(&[
        &InvalidVectorOperation, &UnknownVectorVariable, &VectorOperandType, &UnresolvedNeonCall,
        &MisreadVectorField, &VectorWorkLimit,
    ]),

    RootRule::requires(schema::sve::Inst, &schema::sve::INST)
        .enforced_by(SVE_INTRINSICS).reports(&[&UnsetVectorField]),
    RootRule::requires(schema::sve::FlagType, &schema::sve::ENUMERATOR)
        .enforced_by(SVE).reports(&[&UnsetVectorField]),
    RootRule::requires(schema::sve::MergeType, &schema::sve::ENUMERATOR)
        .enforced_by(SVE).reports(&[&UnsetVectorField]),
    RootRule::requires(schema::sve::EltType, &schema::sve::ENUMERATOR)
        .enforced_by(SVE).reports(&[&UnsetVectorField]),
    RootRule::requires(schema::sve::MemEltType, &schema::sve::ENUMERATOR)
        .enforced_by(SVE).reports(&[&UnsetVectorField]),
    RootRule::requires(schema::immediates::ImmCheckType, &schema::immediates::KIND)
        .enforced_by(SVE).reports(&[&UnsetVectorField]),
    RootRule::each(schema::sve::Inst, sve::check).enforced_by(SVE_INTRINSICS).reports(&[
        &UnknownTypeLetter, &MalformedVectorPrototype, &ImpossibleVectorType, &InvalidVectorName,
        &MisreadVectorField,
    ]),
    RootRule::each(schema::sve::Inst, sve::runtime_mode)
        .enforced_by(&[Generator::SveStreamingAttrs, Generator::SmeStreamingAttrs])
        .reports(&[&RuntimeModeMismatch]),

    RootRule::requires(schema::mve::Intrinsic, &schema::mve::INTRINSIC)
        .enforced_by(MVE).reports(&[&UnsetVectorField]),
    RootRule::requires(schema::mve::PrimitiveType, &schema::mve::PRIMITIVE)
        .enforced_by(MVE).reports(&[&UnsetVectorField]),
    RootRule::requires(schema::mve::FunctionMacro, &schema::mve::MACRO)
        .enforced_by(CDE).reports(&[&UnsetVectorField]),
    RootRule::each(schema::mve::Intrinsic, mve::check).enforced_by(MVE).reports(&[
        &UnsetVectorField, &ImpossibleVectorType, &InvalidVectorName, &InvalidVectorOperation,
        &UnknownVectorVariable, &VectorOperandType, &MisreadVectorField, &VectorWorkLimit,
    ]),

    RootRule::requires(schema::rvv::RVVHeader, &schema::rvv::HEADER)
        .enforced_by(&[Generator::RvvHeader]).reports(&[&UnsetVectorField]),
    RootRule::requires(schema::rvv::RVVBuiltin, &schema::rvv::BUILTIN)
        .enforced_by(RVV).reports(&[&UnsetVectorField]),
    RootRule::each(schema::rvv::RVVBuiltin, riscv::check).enforced_by(RVV).reports(&[
        &UnknownTypeLetter, &MalformedVectorPrototype, &ImpossibleVectorType, &MisreadVectorField,
    ]),
    RootRule::root(riscv::conflicting_declarations).enforced_by(RVV_DECLARATIONS)
        .reports(&[&ConflictingVectorBuiltins]),
    RootRule::root(riscv::conflicting_lowerings).enforced_by(RVV_LOWERINGS)
        .reports(&[&ConflictingVectorBuiltins]),
];

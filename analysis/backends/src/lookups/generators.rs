//! The generators whose names we do not have, such as Clang's and those of a project's own.

use records::Record;

use crate::{BuildFacts, Step};

/// These read only names that LLVM's or MLIR's headers declare, or that `built_in` has. To be a
/// `Generator` is not enough, as the schema has just the names that rules read. Nor do those belong
/// here whose classes stand beside their root, such as `gen-attrs`.
const FULLY_KNOWN: &str = "\
    gen-arm-target-def gen-asm-matcher gen-asm-writer gen-automata gen-callingconv \
    gen-compress-inst-emitter gen-ctags gen-dag-isel gen-dfa-packetizer gen-directive-decl \
    gen-directive-impl gen-disassembler gen-emitter gen-exegesis gen-fast-isel gen-global-isel \
    gen-global-isel-combiner gen-global-isel-combiner-matchtable gen-instr-docs gen-instr-info \
    gen-intrinsic-enums gen-intrinsic-impl gen-macro-fusion-pred gen-opt-parser-defs gen-opt-rst \
    gen-pseudo-lowering gen-register-bank gen-register-info gen-riscv-target-def gen-sd-node-info \
    gen-searchable-tables gen-subtarget gen-target-features gen-x86-EVEX2VEX-tables \
    gen-x86-compress-evex-tables gen-x86-fold-tables gen-x86-instr-mapping gen-x86-mnemonic-tables \
    \
    gen-attr-constraint-decls gen-attr-constraint-defs gen-attr-interface-decls \
    gen-attr-interface-defs gen-attr-interface-docs gen-attrdef-decls gen-attrdef-defs \
    gen-attrdef-doc gen-avail-interface-decls gen-avail-interface-defs gen-bytecode \
    gen-convertible-llvmir-intrinsics gen-dialect-decls gen-dialect-defs gen-dialect-doc \
    gen-dialect-interface-decls gen-enum-decls gen-enum-defs gen-enum-doc \
    gen-enum-from-llvmir-conversions gen-enum-to-llvmir-conversions \
    gen-intr-from-llvmir-conversions gen-llvmir-conversions gen-llvmir-intrinsics gen-op-decls \
    gen-op-defs gen-op-doc gen-op-from-llvmir-conversions gen-op-interface-decls \
    gen-op-interface-defs gen-op-interface-docs gen-openmp-clause-ops gen-pass-capi-header \
    gen-pass-capi-impl gen-pass-decls gen-pass-doc gen-python-enum-bindings gen-python-op-bindings \
    gen-rewriters gen-spirv-attr-utils gen-spirv-avail-impls gen-spirv-capability-implication \
    gen-spirv-enum-avail-decls gen-spirv-enum-avail-defs gen-spirv-serialization \
    gen-tosa-avail-impls gen-type-constraint-decls gen-type-constraint-defs \
    gen-type-interface-decls gen-type-interface-defs gen-type-interface-docs gen-typedef-decls \
    gen-typedef-defs gen-typedef-doc \
    \
    null-backend print-detailed-records print-records print-sets";

/// A step that may read any class or field by its name.
pub fn opaque_step(build: &BuildFacts) -> Option<&Step> {
    build.steps.iter().find(|step| is_opaque(step))
}

pub(super) fn is_opaque(step: &Step) -> bool {
    !FULLY_KNOWN.split(' ').any(|name| name == step.name())
}

/// Whether only its name can tell a generator what a def means, as with the operator of a dag or
/// the case of an enumeration. Other defs are found by their class and read by their fields.
pub fn is_marker(def: Record<'_>) -> bool {
    def.parents().next().is_none() || def.fields().next().is_none()
}

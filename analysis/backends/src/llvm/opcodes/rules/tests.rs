use crate::fixture::check;

#[test]
fn only_opcodes_of_the_namespace_must_agree() {
    check(
        r#"// RUN: -gen-sd-node-info -sdnode-namespace=TN
include "tiny.td"
def a : SDNode<"TinyISD::A", SDTIntBinOp>;
def b : SDNode<"TinyISD::A", SDTIntBinOp, [SDNPHasChain]>;
def c : SDNode<"TN::C", SDTIntBinOp>;
def d : SDNode<"TN::C", SDTIntBinOp, [SDNPCommutative]>;
def e : SDNode<"TN::C", SDTIntBinOp, [SDNPHasChain]>;
            // ^^^^^^^ inconsistent-node-opcode"#,
    );
}

#[test]
fn mnemonic_is_part_of_a_name() {
    check(
        r#"// RUN: -gen-x86-mnemonic-tables
include "tiny-x86.td"
def A : X86Inst<1, RawFrm> { let AsmString = "set${cond}{l| x}\teax, 1"; }
def B : X86Inst<2, RawFrm> { let AsmString = "rep movs"; let isCodeGenOnly = true; }
def C : X86Inst<3, RawFrm> { let AsmString = "mix.w\teax"; }
                                              // ^ invalid-x86-mnemonic"#,
    );
}

#[test]
fn variant_of_an_instruction_that_sets_no_flags() {
    check(
        r#"// RUN: -gen-x86-instr-mapping
include "tiny-x86.td"
def MIX_ND : X86Inst<1, RawFrm>;
 // ^^^^^^ inconsistent-flag-variant
def MIX_NF_ND : X86Inst<2, RawFrm>;"#,
    );
}

#[test]
fn opcode_needs_a_namespace_and_a_name() {
    check(
        r#"
// RUN: -gen-sd-node-info
include "tiny.td"
def a : SDNode<"::A", SDTIntBinOp>;
            // ^^^^^ unqualified-node-opcode
def b : SDNode<"Other::B", SDTIntBinOp>;
"#,
    );
}

#[test]
fn skipped_nodes_may_be_intended() {
    check(
        r#"
// RUN: -gen-sd-node-info -warn-on-skipped-nodes=false
include "tiny.td"
def a : SDNode<"", SDTIntBinOp>;
"#,
    );
}

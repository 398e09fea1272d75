use crate::fixture;

const COMMON: &str = r#"include "tiny.td"
def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
class Class<dag members, list<ValueType> types = [i32]> : RegisterClass<"Tiny", types, 32, members>;
class Compound<list<Register> parts, list<SubRegIndex> indices> : Reg<""> {
  let SubRegs = parts;
  let SubRegIndices = indices;
}"#;

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{COMMON}{text}"));
}

#[test]
fn duplicate_target() {
    check(
        r#"
def Other : Target { let InstructionSet = TinyInstrInfo; }
 // ^^^^^ duplicate-target
"#,
    );
}

#[test]
fn incomplete_target() {
    fixture::check(
        r#"
include "prelude.td"
def Bare : Target { let InstructionSet = InstrInfo<>; let AssemblyWriters = []; }
 // ^^^^ incomplete-target
                                                                         // ^^ incomplete-target
def NOP : Instruction { let Namespace = "Bare"; let OutOperandList = (outs); let InOperandList = (ins); }
def GPR : RegisterClass<"Bare", [i32], 32, (add Register<"r0">)> { let isAllocatable = false; }
"#,
    );
}

#[test]
fn unset_fields() {
    check(
        r#"
def SP : Reg<"sp"> { let DwarfNumbers = [1, ?]; }
                                         // ^ unset-register-field
def A : Class<(add R0)> { let Alignment = ?; }
                                       // ^ unset-register-field
"#,
    );
}

#[test]
fn mode_count() {
    check(
        r#"
def Wide : HwMode<"+wide">;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32]>;
                                               // ^^^^^ mode-count
def A : Class<(add R0), [Word]>;
"#,
    );
}

#[test]
fn modes_and_costs_in_llvm_22() {
    check(
        r#"
class RegClassByHwMode;
def Wide : HwMode<"+wide">;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def Twice : ValueTypeByHwMode<[Wide, Wide], [i32, i64]>;
                                  // ^^^^ duplicate-mode
def Nested : ValueTypeByHwMode<[Wide], [Word]>;
                                     // ^^^^ invalid-class-types
def A : Class<(add R0), [i32, Twice, Nested]> { let CopyCost = 256; }
                                                            // ^^^ class-field-range
def B : Class<(add R0), [Word]>;
                      // ^^^^ unknown-register-size
"#,
    );
}

#[test]
fn class_types_in_llvm_16() {
    fixture::check(
        r#"
class ValueType<int size, int value> { int Size = size; int Value = value; }
def i32 : ValueType<32, 1>;
def nxv2i32 : ValueType<64, 2>;
def untyped : ValueType<8, 3>;
class HwMode;
def Wide : HwMode;
class HwModeSelect<list<HwMode> modes> { list<HwMode> Modes = modes; }
def Word : HwModeSelect<[Wide]>, ValueType<0, 0> { list<ValueType> Objects = [i32]; }
                     // ^^^^^^ invalid-class-types
def add;
class Register { list<Register> SubRegs = []; }
def R0 : Register;
class RegisterClass<list<ValueType> types> {
  list<ValueType> RegTypes = types;
  dag MemberList = (add R0);
  list<dag> AltOrders = [];
  int Size = 0;
  int Alignment = 32;
}
def A : RegisterClass<[i32, Word]>;
def B : RegisterClass<[nxv2i32]>;
                    // ^^^^^^^ unknown-register-size
def C : RegisterClass<[untyped]>;
                    // ^^^^^^^ unknown-register-size
class Instruction { string Namespace = "Old"; }
def NOP : Instruction;
class Target { int InstructionSet = 0; }
def Old : Target;
"#,
    );
}

#[test]
fn modes_and_costs_in_llvm_21() {
    check(
        r#"
def Wide : HwMode<"+wide">;
def Twice : ValueTypeByHwMode<[Wide, Wide], [i32, i64]>;
def A : Class<(add R0), [Twice]> { let CopyCost = 256; }
"#,
    );
}

#[test]
fn invalid_set_elements() {
    check(
        r#"
def A : Class<(add R0, [R1], "R2")>;
                          // ^^^^ invalid-set-element
def B : Class<(ops GPR, FPR)>;
            // ^^^ unknown-set-operator
def C : Class<(add R0, NOP)>;
                    // ^^^ not-a-register
def D : Class<(sub GPR, NOP)>;
def Saved : CalleeSavedRegs<(add R0)> { let OtherPreserved = (add i32); }
                                                               // ^^^ not-a-register
"#,
    );
}

#[test]
fn set_operator_arguments() {
    check(
        r#"
def A : Class<(trunc GPR)>;
           // ^^^^^^^^^^^ set-operator-arguments
def B : Class<(shl GPR, -1)>;
                     // ^^ set-operator-arguments
def C : Class<(decimate GPR, 0)>;
                          // ^ set-operator-arguments
def D : Class<(sequence "R%u", 0, 3, 0)>;
                                  // ^ set-operator-arguments
def E : Class<(sequence "R%u", R0, 3)>;
                            // ^^ set-operator-arguments
"#,
    );
}

#[test]
fn unknown_sequence_members() {
    check(
        r#"
def A : Class<(sequence "R%u", 2, 4)>;
                               // ^ unknown-sequence-member
def B : Class<(sequence "R%u", 7, 0)>;
                            // ^ unknown-sequence-member
def C : Class<(sequence "X%u", 0, 3)>;
                     // ^^^^^ unknown-sequence-member
"#,
    );
}

#[test]
fn invalid_set_is_reported_once() {
    check(
        r#"
def A : Class<(add NOP)>;
                // ^^^ not-a-register
def B : Class<(add A, R0)> { let AltOrders = [(add R1)]; }
def Pairs : RegisterTuples<[lo, hi], [(add B), (add B)]>;
"#,
    );
}

#[test]
fn set_size_limit() {
    check(
        r#"
foreach i = 1...2000 in def X#i : Reg<"">;
def Many : Class<(sequence "X%u", 1, 2000)>;
def A : Class<!foldl((trunc Many, 0), !range(15), set, i, (add set, set))>;
 // ^ set-size-limit
"#,
    );
}

#[test]
fn class_without_types_or_size() {
    check(
        r#"
def A : Class<(add R0), []>;
                     // ^^ invalid-class-types
def B : Class<(add V0), [nxv4i32]>;
                      // ^^^^^^^ unknown-register-size
def C : Class<(add V0), [nxv4i32]> { let Size = 128; }
"#,
    );
}

#[test]
fn priority_out_of_range() {
    check(
        r#"
def A : Class<(add R0)> { let AllocationPriority = 32; }
                                                // ^^ class-field-range
"#,
    );
}

#[test]
fn order_outside_class() {
    check(
        r#"
def A : Class<(add R2, R3)> { let AltOrders = [(rotl A, 1), (add R3, R1)]; }
                                                                  // ^^ order-outside-class
"#,
    );
}

#[test]
fn empty_categories_and_banks() {
    check(
        r#"
def Empty : Class<(add)>;
def All : RegisterCategory<[GPR, Empty]>;
                              // ^^^^^ empty-register-group
def A : RegisterBank<"a", [Empty]>;
                        // ^^^^^ empty-register-group
def B : RegisterBank<"b", []>;
                       // ^^ empty-register-group
"#,
    );
}

#[test]
fn tuple_shapes_and_names() {
    check(
        r#"
def A : RegisterTuples<[lo], [(add R0)]>;
                    // ^^^^ tuple-shape
def B : RegisterTuples<[lo, hi], [(add R0), (add R1), (add R2)]>;
                              // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ tuple-shape
def C : RegisterTuples<[lo, hi], [(add R0, R2), (add R1, R3)], ["p0"]>;
                                                            // ^^^^^^ unnamed-tuple
"#,
    );
}

#[test]
fn duplicate_tuple() {
    check(
        r#"
def A : RegisterTuples<[lo, hi], [(add GPR), (shl GPR, 1)]>;
def B : RegisterTuples<[lo, hi], [(add R3, R0), (add R0, R1)]>;
                              // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ duplicate-tuple
"#,
    );
}

#[test]
fn subregisters_and_their_indices() {
    check(
        r#"
def A : Compound<[F0, F1], [lo]>;
              // ^^^^^^^^ subregister-count
def B : Compound<[F0, F1], [lo, lo]>;
                             // ^^ duplicate-subregister-index
def C : Compound<[F0, F0], [lo, hi]>;
                   // ^^ ambiguous-subregister
def Pairs : RegisterTuples<[hi, hi], [(add GPR), (add FPR)]>;
                             // ^^ duplicate-subregister-index
"#,
    );
}

#[test]
fn subregister_cycle() {
    check(
        r#"
def A : Reg<"a"> { let SubRegs = [!cast<Register>("A")]; let SubRegIndices = [lo]; }
                               // ^^^^^^^^^^^^^^^^^^^^ subregister-cycle
"#,
    );
}

#[test]
fn overlapping_subregisters() {
    check(
        r#"
def D0 : Compound<[F0, F1], [lo, hi]>;
def D1 : Compound<[F2, F3], [lo, hi]>;
def Middle : Compound<[F1, F2], [lo, hi]>;
def Apart : Compound<[D0, D1], [lo, hi]>;
def upper : SubRegIndex<64, 64>;
def lower : SubRegIndex<64>;
def Overlapping : Compound<[D0, Middle], [lower, upper]>;
                             // ^^^^^^ ambiguous-subregister
"#,
    );
}

#[test]
fn invalid_index_compositions() {
    check(
        r#"
def a : SubRegIndex<16> { let ComposedOf = [hi]; }
                                        // ^^^^ invalid-index-composition
def b : ComposedSubRegIndex<hi, lo>;
def c : SubRegIndex<16> { let ComposedOf = [hi, lo]; }
                                        // ^^^^^^^^ invalid-index-composition
def d : SubRegIndex<32> { let CoveringSubRegIndices = [lo]; }
                                                   // ^^^^ invalid-index-composition
"#,
    );
}

#[test]
fn index_cycle() {
    check(
        r#"
def a : SubRegIndex<64> { let CoveringSubRegIndices = [lo, !cast<SubRegIndex>("a")]; }
 // ^ invalid-index-composition
"#,
    );
}

#[test]
fn too_many_lanes() {
    check(
        r#"
foreach i = 1...63 in def lane#i : SubRegIndex<1>;
def last : SubRegIndex<1>;
 // ^^^^ too-many-lanes
"#,
    );
}

#[test]
fn missing_alternative_name() {
    check(
        r#"
def ABI : RegAltNameIndex;
def A : Reg<"a"> { let RegAltNameIndices = [ABI]; }
                                         // ^^^ missing-alternative-name
def B : Reg<"b"> { let RegAltNameIndices = [ABI]; let AltNames = ["sp"]; }
"#,
    );
}

#[test]
fn duplicate_names_need_an_assembler() {
    check(r#"def SP : Reg<"r0">;"#);
    check(
        r#"
def Parser : AsmParser;
def SP : Reg<"r0">;
          // ^^^^ duplicate-register-name
"#,
    );
}

#[test]
fn class_connects_register_with_its_part() {
    check(
        r#"
def D0 : Compound<[R0, R1], [lo, hi]>;
def D1 : Compound<[F0, F1], [lo, hi]>;
def Pairs : Class<(add D0, D1, R3), [i64]>;
                            // ^^ runaway-register-weights
"#,
    );
}

#[test]
fn artificial_half_weighs_nothing() {
    check(
        r#"
def HIGH : Reg<""> { let isArtificial = true; }
def D0 : Compound<[R0, HIGH], [lo, hi]>;
def Mixed : Class<(add D0, R0), [i64]>;
"#,
    );
}

#[test]
fn repeated_mode_in_type_of_operand() {
    check(
        r#"
// RELEASE: 22
def Wide : HwMode<"+wide">;
def Unused : ValueTypeByHwMode<[DefaultMode, Wide, Wide], [i32, i32, i32]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide, Wide], [i32, i32, i32]>;
                                              // ^^^^ duplicate-mode
def word : Operand<Word>;
def LI : Inst<(outs GPR:$rd), (ins word:$value)>;
def : Pat<(i32 imm:$value), (LI imm:$value)>;
"#,
    );
}

#[test]
fn registers_disagree_on_a_composition() {
    check(
        r#"
def mid : SubRegIndex<32>;
def H0 : Compound<[R0], [lo]>;
def W0 : Compound<[H0], [mid]>;
def X0 : Compound<[R1, W0], [lo, hi]>;
                         // ^^^^^^^^ ambiguous-index-composition
"#,
    );
}

#[test]
fn declaration_settles_a_composition() {
    check(
        r#"
def inner : ComposedSubRegIndex<hi, lo>;
def W0 : Compound<[R0], [lo]>;
def X0 : Compound<[W0], [hi]>;
def X1 : Compound<[R1, W0], [lo, hi]>;
"#,
    );
}

#[test]
fn index_past_its_register() {
    check(
        r#"
def past : SubRegIndex<32, 64>;
                        // ^^ index-past-register
def unknown_offset : SubRegIndex<128, -1>;
def X0 : Compound<[R0, R1], [lo, past]>;
def X1 : Compound<[R2], [unknown_offset]>;
def X2 : Compound<[R3], [hi]>;
def Y0 : Compound<[F0, F1], [lo, hi]>;
                              // ^^ index-past-register
def Pairs : Class<(add X0, X1, X2), [i64]>;
def Singles : Class<(add X2, Y0)>;
"#,
    );
}

#[test]
fn register_named_like_a_tuple() {
    check(
        r#"
def Pairs : RegisterTuples<[lo, hi], [(add R0), (add R1)]>;
def R0_R1 : Reg<"wide">;
 // ^^^^^ register-named-like-tuple
def R1_R0 : Reg<"other">;
"#,
    );
}

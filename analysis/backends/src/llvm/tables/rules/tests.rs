use crate::fixture;

const MAPPED: &str = r#"
class Paired<string base, string form> : Inst<(outs), (ins)> {
  string Base = base;
  string Form = form;
  bit IsWide = false;
}
class Mapping<list<string> fields, list<string> key, list<list<string>> values> : InstrMapping {
  let FilterClass = "Paired";
  let RowFields = ["Base"];
  let ColFields = fields;
  let KeyCol = key;
  let ValueCols = values;
}
def RET : Paired<"ret", "plain">;
def RET_T : Paired<"ret", "true">;"#;

const EXPANDED: &str = r#"
def LOAD : Inst<(outs GPR:$rd), (ins mem:$address)>;
class Pseudo<dag result>
  : Inst<(outs GPR:$rd), (ins mem:$from, simm12:$imm)>, PseudoInstExpansion<result>;"#;

const COMPRESSED: &str = r#"
def Low : RegisterClass<"Tiny", [i32], 32, (add R0, R1)>;
def uimm : Operand<i32>, ImmLeaf<i32, [{ return true; }]> { let MCOperandPredicate = [{ return true; }]; }
let Size = 4 in {
  def ADD : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$b)>;
  def ADDI : Inst<(outs GPR:$rd), (ins GPR:$rs, uimm:$imm)>;
}
let Size = 2, Constraints = "$rd = $a" in
def C_ADD : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$b)>;
let Size = 2 in
def C_MOV : Inst<(outs GPR:$rd), (ins GPR:$rs)>;"#;

const TABULATED: &str = r#"
class Unit;
def ALU : Unit;
def Units : GenericEnum { let FilterClass = "Unit"; }
class Row<bits<8> number> {
  bits<8> Number = number;
  string Name = "row";
  bits<65> Mask = 0;
  Unit Where = ALU;
  Instruction Opcode = NOP;
  bit IsListed = true;
}
def First : Row<1>;
class Rows<list<string> fields> : GenericTable { let FilterClass = "Row"; let Fields = fields; }"#;

#[track_caller]
fn check(text: &str) {
    check_with("", text);
}

#[track_caller]
fn check_with(common: &str, text: &str) {
    fixture::check(&format!("include \"tiny.td\"{common}{text}"));
}

#[test]
fn duplicate_feature_name() {
    check(
        r#"
class Feature<string name> : SubtargetFeature<name, "Has", "true", "">;
def A : Feature<"a">;
def B : Feature<"a">;
             // ^^^ duplicate-feature-name
def Hidden : Feature<"">;
def AlsoHidden : Feature<"">;
"#,
    );
}

#[test]
fn nested_convention_actions() {
    check(
        r#"
def CC : CallingConv<[
  CCIfType<[i32], CCIfType<[i32], CCAssignToRegWithShadow<[R0], []>>>,
                                                             // ^^ shadow-register-count
  CCAssignToRegWithShadow<[R0, R1], []>,
  CCPromoteToUpperBitsInType<v4f32>,
                          // ^^^^^ invalid-convention-type
  CCAssignToRegTuple<["R0", "GPR"]>,
                         // ^^^^^ unknown-convention-register
]>;
"#,
    );
}

#[test]
fn custom_convention_is_skipped() {
    check(
        r#"
def Odd : CCAction;
def Handwritten : CallingConv<[Odd]> { let Custom = true; }
def Generated : CallingConv<[Odd]>;
                          // ^^^ unknown-convention-action
"#,
    );
}

#[test]
fn mapping_with_ambiguous_cell() {
    check_with(
        MAPPED,
        r#"
def CALL_T : Paired<"call", "true">;
def CALL_F : Paired<"call", "true">;
def RET_F : Paired<"ret", "true">;
 // ^^^^^ ambiguous-mapping
def map : Mapping<["Form", "IsWide"], ["plain", "0"], [["true", "0"]]>;
"#,
    );
}

#[test]
fn mapping_with_ambiguous_rows() {
    check_with(
        MAPPED,
        r#"
def CALL_T : Paired<"call", "true">;
def JUMP_T : Paired<"jump", "true">;
def map : Mapping<["Form"], ["plain"], [["true"]]> { let RowFields = ["IsWide"]; }
                                                                  // ^^^^^^^^^^ ambiguous-mapping
"#,
    );
}

#[test]
fn mapping_column_lengths() {
    check_with(
        MAPPED,
        r#"
def short : Mapping<["Form", "IsWide"], ["plain"], [["true", "0"]]>;
                                     // ^^^^^^^^^ mapping-column-count
def long : Mapping<["Form"], ["plain", "0"], [["true"]]>;
def unknown_field : Mapping<["Sense"], ["plain"], [["true"]]>;
                          // ^^^^^^^ unknown-entry-field
"#,
    );
}

#[test]
fn expansion_operands() {
    check_with(
        EXPANDED,
        r#"
def A : Pseudo<(LOAD GPR:$rd, mem:$from)>;
def B : Pseudo<(LOAD R0, (ops zero_reg, simm12:$imm))>;
def C : Pseudo<(LOAD GPR:$rd, (ops R0))>;
                           // ^^^^^^^^ expansion-operand-count
def D : Pseudo<(LOAD GPR:$rd, (ops R0, i32imm:$imm))>;
                                    // ^^^^^^ expansion-operand-mismatch
def E : Pseudo<(LOAD GPR:$rd, mem:$imm)>;
                           // ^^^^^^^^ expansion-operand-mismatch
def F : Pseudo<(LOAD GPR:$rs, 0)>;
                      // ^^^ unknown-expansion-operand
def G : Pseudo<(GPR R0)>;
             // ^^^ invalid-expansion-result
"#,
    );
}

#[test]
fn expansion_to_invalid_instruction_is_skipped() {
    check_with(
        EXPANDED,
        r#"
def BAD : Inst<(ops), (ins)>;
             // ^^^ operand-list-operator
def A : Pseudo<(BAD R0)>;
"#,
    );
}

#[test]
fn compression_omits_tied_inputs() {
    check_with(
        COMPRESSED,
        r#"
def : CompressPat<(ADD Low:$rd, Low:$rd, GPR:$b), (C_ADD Low:$rd, GPR:$b)>;
def : CompressPat<(ADD GPR:$rd, Low:$rd, GPR:$b), (C_ADD GPR:$rd, GPR:$b)>;
                             // ^^^ compression-operand-mismatch
def : CompressPat<(ADD GPR:$rd, GPR:$rd, GPR:$b), (C_ADD GPR:$rd)>;
                                               // ^^^^^^^^^^^^^^^ compression-operand-count
"#,
    );
}

#[test]
fn compression_with_fixed_operands() {
    check_with(
        COMPRESSED,
        r#"
def : CompressPat<(ADDI GPR:$rd, R0, 0), (C_MOV GPR:$rd, R0)>;
def : CompressPat<(ADDI GPR:$rd, F0, 0), (C_MOV GPR:$rd, R0)>;
                              // ^^ compression-operand-mismatch
def : CompressPat<(ADDI GPR:$rd, 1, 0), (C_MOV GPR:$rd, R0)>;
                              // ^ compression-operand-mismatch
def : CompressPat<(ADDI GPR:$rd, R0, R1), (C_MOV GPR:$rd, R0)>;
                                  // ^^ compression-operand-mismatch
"#,
    );
}

#[test]
fn misspelt_compression_name_is_one_error() {
    check_with(
        COMPRESSED,
        r#"
def : CompressPat<(ADDI GPR:$rd, GPR:$rs, 0), (C_MOV GPR:$rd, GPR:$rt)>;
                                                               // ^^^ unmatched-compression-name
"#,
    );
}

#[test]
fn record_column_needs_enum() {
    check_with(
        TABULATED,
        r#"
def Typed : Rows<["Opcode", "Where"]> { string TypeOf_Where = "Units"; }
def Untyped : Rows<["Opcode", "Where"]>;
                           // ^^^^^^^ invalid-column-type
def Mistyped : Rows<["Where"]> { string TypeOf_Where = "Unit"; }
                                                    // ^^^^^^ invalid-column-type
"#,
    );
}

#[test]
fn filtered_out_entries_may_be_unset() {
    check_with(
        TABULATED,
        r#"
def Unlisted : Row<2> { let IsListed = false; let Name = ?; }
def Listed : Rows<["Name"]> { let FilterClassField = "IsListed"; }
def Odd : Rows<["Name"]> { let FilterClassField = "Number"; }
                                               // ^^^^^^^^ invalid-column-type
"#,
    );
}

#[test]
fn invalid_table_keys() {
    check_with(
        TABULATED,
        r#"
def All : Rows<["Number", "Name", "Mask"]>;
class Index<list<string> key> : SearchIndex { let Table = All; let Key = key; let EarlyOut = true; }
def a : Index<["Number", "Name"]>;
def b : Index<["Name", "Number"]>;
            // ^^^^^^ invalid-table-key
def c : Index<["Mask"]>;
            // ^^^^^^ invalid-table-key
def d : Index<["Where"]>;
            // ^^^^^^^ invalid-table-key
"#,
    );
}

#[test]
fn searchable_table_class() {
    check(
        r#"
class Hint<string name> : SearchableTable {
  let SearchableFields = ["Name", "Code"];
                               // ^^^^^^ invalid-table-key
  string Name = name;
}
def Yield : Hint<"yield"> { int Extra = 1; }
"#,
    );
}

#[test]
fn conflicting_intrinsic_names() {
    check(
        r#"
let TargetPrefix = "tiny" in
def int_tiny_halt : Intrinsic<[]>;
def int_tiny_wait : Intrinsic<[]>;
 // ^^^^^^^^^^^^^ conflicting-intrinsic-names
def int_sum : Intrinsic<[llvm_anyint_ty]>;
def int_sum_pairs : Intrinsic<[]>;
def int_sum_v2i8 : Intrinsic<[]>;
 // ^^^^^^^^^^^^ conflicting-intrinsic-names
def int_total : Intrinsic<[], [], [], "llvm.sum.pairs">;
                                   // ^^^^^^^^^^^^^^^^ conflicting-intrinsic-names
"#,
    );
}

#[test]
fn conflicting_memory_properties() {
    check(
        r#"
def int_a : Intrinsic<[], [], [IntrReadMem, IntrNoMem]>;
def int_b : Intrinsic<[], [], [IntrNoMem, IntrReadMem]>;
                                       // ^^^^^^^^^^^ invalid-intrinsic-property
"#,
    );
}

#[test]
fn root_without_target() {
    fixture::check(
        r#"
include "prelude.td"
def halt : Intrinsic<[]>;
 // ^^^^ invalid-intrinsic-name
def Units : GenericEnum { let FilterClass = "Unit"; }
                                         // ^^^^^^ unknown-filter-class
"#,
    );
}

#[test]
fn rules_follow_build_steps() {
    check(
        r#"
def CC : CallingConv<[CCPromoteToUpperBitsInType<f64>]>;
                                              // ^^^ invalid-convention-type
def Units : GenericEnum { let FilterClass = "Unit"; }
def CLEAR : Inst<(outs), (ins)>, PseudoInstExpansion<(NOP R0)>;
// RUN: -gen-callingconv
"#,
    );
}

#[test]
fn vararg_comes_last_after_22() {
    check(
        r#"
// RELEASE: 24git
def llvm_vararg_ty : LLVMType<isVoid>;
def int_a : Intrinsic<[], [llvm_i32_ty, llvm_vararg_ty]>;
def int_b : Intrinsic<[], [llvm_vararg_ty, llvm_i32_ty]>;
                        // ^^^^^^^^^^^^^^ invalid-intrinsic-signature
"#,
    );
}

#[test]
fn dependent_types_count_the_partly_dependent() {
    check(
        r#"
class Same<int index> : LLVMType<OtherVT> { int OverloadIndex = index; }
class LLVMPartiallyDependentType<int index> : Same<index>;
def Pointers : LLVMPartiallyDependentType<0>;
def int_a : Intrinsic<[llvm_anyint_ty], [Pointers, llvm_anyint_ty, Same<2>]>;
def int_b : Intrinsic<[llvm_anyint_ty], [Pointers, Same<1>]>;
                                                // ^^^^^^^ invalid-intrinsic-signature
def int_c : Intrinsic<[llvm_anyint_ty], [Same<1>]>;
                                      // ^^^^^^^ invalid-intrinsic-signature
"#,
    );
}

#[test]
fn default_arguments_of_intrinsics() {
    check(
        r#"
class DefaultValue<int value> { int Value = value; }
class D<int at, int value> : ImmArg<!add(at, 1)> { DefaultValue Default = DefaultValue<value>; }
class Two<list<IntrinsicProperty> all> : Intrinsic<[], [llvm_i32_ty, llvm_i32_ty], all>;
def int_a : Two<[D<1, 7>, D<0, 7>]>;
def int_b : Two<[D<0, 7>]>;
              // ^^^^^^^ invalid-intrinsic-property
def int_c : Two<[D<1, 0x100000000>]>;
              // ^^^^^^^^^^^^^^^^^ invalid-intrinsic-property
def int_d : Intrinsic<[], [llvm_float_ty], [D<0, 7>]>;
                                         // ^^^^^^^ invalid-intrinsic-property
"#,
    );
}

#[test]
fn sparse_table_needs_distinct_keys() {
    check_with(
        TABULATED,
        r#"
class Keyed<bit is_dense> : Rows<["Number"]> {
  let PrimaryKey = ["Number"];
  let PrimaryKeyName = "lookup";
  bit DisallowSparseTable = is_dense;
}
def Sparse : Keyed<false>;
def Dense : Keyed<true>;
def Second : Row<1>;
              // ^ invalid-table-key
"#,
    );
}

#[test]
fn compression_with_register_by_mode() {
    check_with(
        COMPRESSED,
        r#"
def Wide : HwMode<"+wide">;
class RegisterByHwMode<list<Register> all> : HwModeSelect<[DefaultMode, Wide]> {
  list<Register> Objects = all;
}
def Fits : RegisterByHwMode<[R0, R1]>;
def Strays : RegisterByHwMode<[R0, F0]>;
def : CompressPat<(ADDI GPR:$rd, Fits, 0), (C_MOV GPR:$rd, R0)>;
def : CompressPat<(ADDI GPR:$rd, Strays, 0), (C_MOV GPR:$rd, R0)>;
                              // ^^^^^^ compression-operand-mismatch
"#,
    );
}

#[test]
fn searchable_table_class_without_entries() {
    let classes = r#"
class Port : SearchableTable { let SearchableFields = ["Name"]; string Name = "p"; }
def : Port;
class Pin : SearchableTable;
   // ^^^ empty-table
class WidePort : Port;
"#;
    check(&format!("\n// RELEASE: 20{classes}"));
    check(&format!("\n// RELEASE: 21{classes}   // ^^^^^^^^ empty-table\n"));
}

#[test]
fn own_intrinsic_property_needs_a_stated_release() {
    let text = r#"
def int_a : Intrinsic<[], [], [IntrNoMem]>;
def IntrStrictFP : IntrinsicProperty;
let TargetPrefix = "t" in def int_t_a : Intrinsic<[], [], [IntrStrictFP]>;
def Own : IntrinsicProperty;
def int_b : Intrinsic<[], [], [Own]>;
"#;
    let mark = "                            // ^^^ unknown-intrinsic-property\n";
    check(&format!("\n// RELEASE: 21{text}{mark}"));
    check(&format!("\n// RELEASE: 21git{text}"));
}

#[test]
fn attribute_sets_fit_a_byte() {
    let count = |release, sets| {
        let text = format!(
            "// RELEASE: {release}
            include \"prelude.td\"
            class Align<int bytes> : IntrinsicProperty {{ int ArgNo = 0; int Bytes = bytes; }}
            foreach i = 1...{sets} in {{
              def int_a#i : Intrinsic<[llvm_i32_ty], [], [Align<i>]>;
              def int_b#i : Intrinsic<[llvm_i32_ty], [], [IntrNoMem, Align<i>]>;
            }}"
        );
        fixture::diagnostics(&text).len()
    };
    assert_eq!([count(21, 256), count(21, 257), count(22, 257)], [0, 1, 0]);
}

//! The generators of `llvm-tblgen`, `mlir-tblgen` and `clang-tblgen`.

use records::{ClassName, Record, Records};

/// Without this in the root, a generator fails in every release.
#[derive(Clone, Copy)]
pub(crate) enum Input {
    Class(ClassName<'static>),
    /// A record of this class.
    Def(ClassName<'static>),
}

impl Input {
    pub(crate) fn is_in(self, records: Records<'_>) -> bool {
        match self {
            Input::Class(class) => records.class(class).is_some(),
            Input::Def(class) => !records.member_ids(class).is_empty(),
        }
    }
}

macro_rules! generators {
    (@input) => { None };
    (@input class $class:ident) => { Some(Input::Class(ClassName(stringify!($class)))) };
    (@input def $class:ident) => { Some(Input::Def(ClassName(stringify!($class)))) };
    ($($variant:ident = $name:literal $(needs $kind:ident $class:ident)?,)*) => {
        /// A generator that enforces some of the rules that we know.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Generator {
            $($variant,)*
        }

        impl Generator {
            pub const ALL: &[Generator] = &[$(Generator::$variant,)*];

            /// Its flag, without the dash.
            pub fn name(self) -> &'static str {
                match self {
                    $(Generator::$variant => $name,)*
                }
            }

            pub(crate) fn input(self) -> Option<Input> {
                match self {
                    $(Generator::$variant => generators!(@input $($kind $class)?),)*
                }
            }
        }
    };
}

generators! {
    RegisterInfo = "gen-register-info" needs def Target,
    RegisterBank = "gen-register-bank" needs def Target,
    InstrInfo = "gen-instr-info" needs def Target,
    DagIsel = "gen-dag-isel" needs def Target,
    Subtarget = "gen-subtarget" needs def Target,
    AsmWriter = "gen-asm-writer" needs def Target,
    AsmMatcher = "gen-asm-matcher" needs def Target,
    Emitter = "gen-emitter" needs def Target,
    Disassembler = "gen-disassembler" needs def Target,
    CallingConv = "gen-callingconv" needs class CallingConv,
    PseudoLowering = "gen-pseudo-lowering" needs def Target,
    CompressInst = "gen-compress-inst-emitter" needs def Target,
    MacroFusion = "gen-macro-fusion-pred" needs def Target,
    SearchableTables = "gen-searchable-tables" needs class GenericEnum,
    IntrinsicEnums = "gen-intrinsic-enums" needs class Intrinsic,
    IntrinsicImpl = "gen-intrinsic-impl" needs class Intrinsic,
    FastIsel = "gen-fast-isel" needs def Target,
    GlobalIsel = "gen-global-isel" needs def Target,
    GlobalIselCombiner = "gen-global-isel-combiner" needs def Target,
    GlobalIselCombinerMatchTable = "gen-global-isel-combiner-matchtable" needs def Target,
    SdNodeInfo = "gen-sd-node-info" needs def Target,
    DfaPacketizer = "gen-dfa-packetizer" needs def Target,
    Exegesis = "gen-exegesis" needs def Target,
    InstrDocs = "gen-instr-docs" needs def Target,
    X86FoldTables = "gen-x86-fold-tables" needs def Target,
    X86InstrMapping = "gen-x86-instr-mapping" needs def Target,
    X86MnemonicTables = "gen-x86-mnemonic-tables" needs def Target,

    AttrClasses = "gen-clang-attr-classes" needs class Attr,
    AttrImpl = "gen-clang-attr-impl" needs class Attr,
    AttrList = "gen-clang-attr-list" needs class Attr,
    AttrDocTable = "gen-clang-attr-doc-table" needs class Attr,
    AttrPchRead = "gen-clang-attr-pch-read" needs class Attr,
    AttrPchWrite = "gen-clang-attr-pch-write" needs class Attr,
    AttrAstVisitor = "gen-clang-attr-ast-visitor" needs class Attr,
    AttrTextDump = "gen-clang-attr-text-node-dump" needs class Attr,
    AttrTraverse = "gen-clang-attr-node-traverse" needs class Attr,
    AttrInstantiate = "gen-clang-attr-template-instantiate" needs class Attr,
    AttrIsTypeDependent = "gen-clang-attr-is-type-dependent" needs class Attr,
    AttrParserSwitches = "gen-clang-attr-parser-string-switches" needs class Attr,
    AttrSpellingIndex = "gen-clang-attr-spelling-index" needs class Attr,
    AttrSpellingList = "gen-attribute-spelling-list" needs class Attr,
    HasAttributeImpl = "gen-clang-attr-has-attribute-impl" needs class Attr,
    KeywordAttrInfo = "gen-clang-regular-keyword-attr-info" needs class Attr,
    Cxx11AttrInfo = "gen-cxx11-attribute-info" needs class Attr,
    ParsedAttrList = "gen-clang-attr-parsed-attr-list" needs class Attr,
    ParsedAttrImpl = "gen-clang-attr-parsed-attr-impl" needs class Attr,
    ParsedAttrKinds = "gen-clang-attr-parsed-attr-kinds" needs class Attr,
    AttrDocs = "gen-attr-docs" needs class Attr,
    AttrMatchRuleList = "gen-clang-attr-subject-match-rule-list" needs class AttrSubjectMatcherRule,
    AttrMatchRuleSwitches = "gen-clang-attr-subject-match-rules-parser-string-switches"
        needs class AttrSubjectMatcherRule,
    Checkers = "gen-clang-sa-checkers" needs class Checker,
    DeclNodes = "gen-clang-decl-nodes" needs def DeclNode,
    StmtNodes = "gen-clang-stmt-nodes" needs def StmtNode,
    CommentNodes = "gen-clang-comment-nodes" needs def CommentNode,
    TypeNodes = "gen-clang-type-nodes" needs def TypeNode,
    TypeReader = "gen-clang-type-reader" needs class Property,
    TypeWriter = "gen-clang-type-writer" needs class Property,
    BasicReader = "gen-clang-basic-reader" needs class Property,
    BasicWriter = "gen-clang-basic-writer" needs class Property,
    CommentCommandInfo = "gen-clang-comment-command-info" needs class Command,
    CommentCommandList = "gen-clang-comment-command-list" needs class Command,
    HtmlTags = "gen-clang-comment-html-tags" needs class Tag,
    HtmlTagProperties = "gen-clang-comment-html-tags-properties" needs class Tag,
    HtmlCharacters = "gen-clang-comment-html-named-character-references" needs class NCR,
    Opcodes = "gen-clang-opcodes" needs class Opcode,
    OpenClBuiltins = "gen-clang-opencl-builtins" needs class GenericType,
    SyntaxNodeClasses = "gen-clang-syntax-node-classes" needs class NodeType,
    CirLowering = "gen-cir-lowering" needs class CIR_Op,

    ClangDiagsDefs = "gen-clang-diags-defs" needs class TextSubstitution,
    ClangDiagsEnums = "gen-clang-diags-enums" needs class TextSubstitution,
    ClangDiagsCompatIds = "gen-clang-diags-compat-ids" needs class CompatWarningId,
    ClangDiagsIface = "gen-clang-diags-iface",
    ClangDiagsIndexName = "gen-clang-diags-index-name" needs class Diagnostic,
    ClangDiagsStableIds = "gen-clang-diags-stable-ids" needs class Diagnostic,
    ClangDiagGroups = "gen-clang-diag-groups" needs class DiagGroup,
    DiagDocs = "gen-diag-docs" needs class DiagGroup,
    ClangBuiltins = "gen-clang-builtins" needs class AtomicBuiltin,
    ClangBuiltinTemplates = "gen-clang-builtin-templates" needs class BuiltinTemplate,
    BuiltinDocs = "gen-builtin-docs" needs class Builtin,

    OptParserDefs = "gen-opt-parser-defs" needs class OptionGroup,
    OptDocs = "gen-opt-docs" needs class OptionGroup,
    LldbOptionDefs = "gen-lldb-option-defs" needs class Option,
    LldbPropertyDefs = "gen-lldb-property-defs" needs class Property,
    LldbPropertyEnumDefs = "gen-lldb-property-enum-defs" needs class Property,

    ArmTargetDef = "gen-arm-target-def" needs class Extension,
    RiscvTargetDef = "gen-riscv-target-def",
    TargetFeatures = "gen-target-features" needs def Target,
    DirectiveDecl = "gen-directive-decl" needs def DirectiveLanguage,
    DirectiveImpl = "gen-directive-impl" needs def DirectiveLanguage,
    RuntimeLibcalls = "gen-runtime-libcalls" needs class RuntimeLibcall,
    TargetLibraryInfo = "gen-target-library-info" needs class TargetLibCall,
    Attrs = "gen-attrs" needs class CompatRule,
    ValueTypes = "gen-vt" needs class ValueType,
    DxilOperation = "gen-dxil-operation",
    OffloadApi = "gen-api",

    Neon = "gen-arm-neon" needs class Inst,
    NeonFp16 = "gen-arm-fp16" needs class Inst,
    NeonBf16 = "gen-arm-bf16" needs class Inst,
    NeonSema = "gen-arm-neon-sema" needs class Inst,
    SveHeader = "gen-arm-sve-header" needs class EltType,
    SveBuiltins = "gen-arm-sve-builtins" needs class EltType,
    SveBuiltinsJson = "gen-arm-sve-builtins-json" needs class EltType,
    SveBuiltinCodegen = "gen-arm-sve-builtin-codegen" needs class EltType,
    SveSemaRangechecks = "gen-arm-sve-sema-rangechecks" needs class EltType,
    SveStreamingAttrs = "gen-arm-sve-streaming-attrs" needs class EltType,
    SmeHeader = "gen-arm-sme-header" needs class EltType,
    SmeBuiltins = "gen-arm-sme-builtins" needs class EltType,
    SmeBuiltinsJson = "gen-arm-sme-builtins-json" needs class EltType,
    SmeBuiltinCodegen = "gen-arm-sme-builtin-codegen" needs class EltType,
    SmeSemaRangechecks = "gen-arm-sme-sema-rangechecks" needs class EltType,
    SmeStreamingAttrs = "gen-arm-sme-streaming-attrs" needs class EltType,
    SmeBuiltinZaState = "gen-arm-sme-builtin-za-state" needs class EltType,
    SveTypeFlags = "gen-arm-sve-typeflags" needs class EltType,
    ImmCheckTypes = "gen-arm-immcheck-types" needs class EltType,
    MveHeader = "gen-arm-mve-header" needs class PrimitiveType,
    MveBuiltinDef = "gen-arm-mve-builtin-def" needs class PrimitiveType,
    MveBuiltinSema = "gen-arm-mve-builtin-sema" needs class PrimitiveType,
    MveBuiltinCodegen = "gen-arm-mve-builtin-codegen" needs class PrimitiveType,
    MveBuiltinAliases = "gen-arm-mve-builtin-aliases" needs class PrimitiveType,
    CdeHeader = "gen-arm-cde-header" needs class PrimitiveType,
    CdeBuiltinDef = "gen-arm-cde-builtin-def" needs class PrimitiveType,
    CdeBuiltinSema = "gen-arm-cde-builtin-sema" needs class PrimitiveType,
    CdeBuiltinCodegen = "gen-arm-cde-builtin-codegen" needs class PrimitiveType,
    CdeBuiltinAliases = "gen-arm-cde-builtin-aliases" needs class PrimitiveType,
    RvvHeader = "gen-riscv-vector-header" needs class RVVHeader,
    RvvBuiltins = "gen-riscv-vector-builtins" needs class RVVBuiltin,
    RvvBuiltinCodegen = "gen-riscv-vector-builtin-codegen" needs class RVVBuiltin,
    RvvBuiltinSema = "gen-riscv-vector-builtin-sema" needs class RVVBuiltin,
    SifiveBuiltins = "gen-riscv-sifive-vector-builtins" needs class RVVBuiltin,
    SifiveBuiltinCodegen = "gen-riscv-sifive-vector-builtin-codegen" needs class RVVBuiltin,
    SifiveBuiltinSema = "gen-riscv-sifive-vector-builtin-sema" needs class RVVBuiltin,
    AndesBuiltins = "gen-riscv-andes-vector-builtins" needs class RVVBuiltin,
    AndesBuiltinCodegen = "gen-riscv-andes-vector-builtin-codegen" needs class RVVBuiltin,
    AndesBuiltinSema = "gen-riscv-andes-vector-builtin-sema" needs class RVVBuiltin,

    DialectDecls = "gen-dialect-decls" needs class Dialect,
    DialectDefs = "gen-dialect-defs" needs class Dialect,
    OpDecls = "gen-op-decls" needs class Op,
    OpDefs = "gen-op-defs" needs class Op,
    TypeDefDecls = "gen-typedef-decls",
    TypeDefDefs = "gen-typedef-defs",
    AttrDefDecls = "gen-attrdef-decls",
    AttrDefDefs = "gen-attrdef-defs",
    EnumDecls = "gen-enum-decls",
    EnumDefs = "gen-enum-defs",
    OpInterfaceDecls = "gen-op-interface-decls" needs class OpInterface,
    OpInterfaceDefs = "gen-op-interface-defs" needs class OpInterface,
    TypeInterfaceDecls = "gen-type-interface-decls" needs class TypeInterface,
    TypeInterfaceDefs = "gen-type-interface-defs" needs class TypeInterface,
    AttrInterfaceDecls = "gen-attr-interface-decls" needs class AttrInterface,
    AttrInterfaceDefs = "gen-attr-interface-defs" needs class AttrInterface,
    DialectInterfaceDecls = "gen-dialect-interface-decls" needs class DialectInterface,
    Rewriters = "gen-rewriters" needs class Pattern,
    DialectDoc = "gen-dialect-doc" needs def Dialect,
    OpDoc = "gen-op-doc" needs class Op,
    TypeDefDoc = "gen-typedef-doc" needs class TypeDef,
    AttrDefDoc = "gen-attrdef-doc" needs class AttrDef,
    EnumDoc = "gen-enum-doc",
    OpInterfaceDocs = "gen-op-interface-docs" needs class OpInterface,
    TypeInterfaceDocs = "gen-type-interface-docs" needs class TypeInterface,
    AttrInterfaceDocs = "gen-attr-interface-docs" needs class AttrInterface,
    PythonOpBindings = "gen-python-op-bindings",
    PythonEnumBindings = "gen-python-enum-bindings",
    TypeConstraintDefs = "gen-type-constraint-defs",
    AttrConstraintDefs = "gen-attr-constraint-defs",
    PassDecls = "gen-pass-decls" needs class PassBase,
    PassDoc = "gen-pass-doc" needs class PassBase,
    PassCapiHeader = "gen-pass-capi-header" needs class PassBase,
    PassCapiImpl = "gen-pass-capi-impl" needs class PassBase,
    Bytecode = "gen-bytecode" needs class DialectAttributes,
    OpToLlvmIr = "gen-llvmir-conversions" needs class LLVM_OpBase,
    OpFromLlvmIr = "gen-op-from-llvmir-conversions" needs class LLVM_OpBase,
    IntrinsicFromLlvmIr = "gen-intr-from-llvmir-conversions" needs class LLVM_IntrOpBase,
    ConvertibleIntrinsics = "gen-convertible-llvmir-intrinsics" needs class LLVM_IntrOpBase,
    EnumToLlvmIr = "gen-enum-to-llvmir-conversions" needs class LLVM_EnumAttr,
    EnumFromLlvmIr = "gen-enum-from-llvmir-conversions" needs class LLVM_EnumAttr,
    AvailInterfaceDecls = "gen-avail-interface-decls" needs class Availability,
    AvailInterfaceDefs = "gen-avail-interface-defs" needs class Availability,
    SpirvSerialization = "gen-spirv-serialization" needs class SPIRV_Op,
    SpirvAvailImpls = "gen-spirv-avail-impls" needs class SPIRV_Op,
    SpirvEnumAvailDecls = "gen-spirv-enum-avail-decls",
    SpirvEnumAvailDefs = "gen-spirv-enum-avail-defs",
    SpirvAttrUtils = "gen-spirv-attr-utils",
    SpirvCapabilityImplication = "gen-spirv-capability-implication" needs def EnumAttr,
    TosaAvailImpls = "gen-tosa-avail-impls" needs class Tosa_Op,
    OpenMpClauseOps = "gen-openmp-clause-ops" needs class OpenMP_Clause,
    VerifyOpenMpOps = "verify-openmp-ops" needs class OpenMP_Op,
}

/// They read each `Attr` of Clang's.
pub(crate) const READERS_OF_ATTRIBUTES: &[Generator] = &[
    Generator::AttrClasses,
    Generator::AttrImpl,
    Generator::AttrList,
    Generator::AttrDocTable,
    Generator::AttrPchRead,
    Generator::AttrPchWrite,
    Generator::AttrAstVisitor,
    Generator::AttrTextDump,
    Generator::AttrTraverse,
    Generator::AttrInstantiate,
    Generator::AttrIsTypeDependent,
    Generator::AttrParserSwitches,
    Generator::AttrSpellingIndex,
    Generator::AttrSpellingList,
    Generator::HasAttributeImpl,
    Generator::KeywordAttrInfo,
    Generator::Cxx11AttrInfo,
    Generator::ParsedAttrList,
    Generator::ParsedAttrImpl,
    Generator::ParsedAttrKinds,
    Generator::AttrDocs,
];

/// `llvm-tblgen` picks the generator of the disassembler by the target's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Disassembler {
    Common,
    X86,
    WebAssembly,
}

impl Disassembler {
    pub(crate) fn of(target: Record<'_>) -> Disassembler {
        match target.given_name() {
            "X86" => Disassembler::X86,
            "WebAssembly" => Disassembler::WebAssembly,
            _ => Disassembler::Common,
        }
    }
}

//! The names that are written in the source of `llvm-tblgen` and `mlir-tblgen`.

use records::{ClassName, FieldName, Record, Records};

use super::{Lookup, count_with_field};
use crate::schema::{ClassEntry, ods, td};

const LLVM: &str = "`llvm-tblgen`";
const MLIR: &str = "`mlir-tblgen`";

/// What a target or a dialect declares for a generator, besides what the schema has.
struct Vocabulary {
    reader: &'static str,
    /// The rest applies only where the first of these is defined.
    classes: &'static str,
    /// Of any of the classes.
    fields: &'static str,
    defs: &'static str,
}

const VOCABULARIES: &[Vocabulary] = &[
    Vocabulary {
        reader: LLVM,
        classes: "RegisterCategory ProcessorAlias",
        fields: "Name Alias",
        defs: "ArgumentRegisters FixedRegisters GeneralPurposeRegisters",
    },
    Vocabulary {
        reader: LLVM,
        classes: "X86Inst X86Reg X86MemOperand BranchTargetOperand",
        fields: "EVEX2VEXOverride EVEX_W1_VEX_W0 FoldGenRegForm Size VectSize CD8_Scale \
                 checkVEXPredicate hasEVEX_RC hasLockPrefix hasNoTrackPrefix \
                 hasTwoConditionalOps isMemoryFoldable notEVEX2VEXConvertible",
        defs: "X86 EFLAGS",
    },
    Vocabulary {
        reader: LLVM,
        classes: "WebAssemblyInst",
        fields: "IsCanonical",
        defs: "WebAssembly",
    },
    Vocabulary {
        reader: LLVM,
        classes: "Architecture64 Extension ExtensionWithMArch FMVExtension",
        fields: "ArchExtKindSpelling ArchFeatureName BackendFeature BackendFeatures Bit \
                 DefaultExts FeatureBit Major Minor Name Priority PriorityBit Profile \
                 UserVisibleAlias UserVisibleName",
        defs: "HasV8_0aOps",
    },
    Vocabulary {
        reader: LLVM,
        classes: "RISCVExtension RISCVExtensionBitmask RISCVProcessorModel RISCVProfile \
                  RISCVTuneFeature RISCVTuneProcessorModel",
        fields: "BitPos ConfigurableTuneFeatures DefaultMarch Experimental GroupID MArchID MImpID \
                 MVendorID MajorVersion MinorVersion NegativeDirectiveName PositiveDirectiveName",
        defs: "",
    },
    Vocabulary {
        reader: MLIR,
        classes: "LLVM_OpBase LLVM_IntrOpBase LLVM_CEnumAttr LLVM_EnumAttr LLVM_EnumAttrCase",
        fields: "llvmArgIndices llvmBuilder llvmClassName llvmEnumName llvmEnumerant \
                 llvmInstName mlirBuilder unsupported",
        defs: "",
    },
    Vocabulary {
        reader: MLIR,
        classes: "OpenMP_Op OpenMP_Clause",
        fields: "arguments assemblyFormat clauseList description extraClassDeclaration ignoreArgs \
                 ignoreAsmFormat ignoreDesc ignoreExtraDecl ignoreTraits optAssemblyFormat \
                 reqAssemblyFormat traits",
        defs: "",
    },
    Vocabulary {
        reader: MLIR,
        classes: "Availability SPIRV_Op SPIRV_ExtInstOp SPIRV_BitEnumAttr SPIRV_I32EnumAttr \
                  SPIRV_I32EnumAttrCase SPIRV_BitEnumAttrCase Tosa_Op",
        fields: "autogenAvailability autogenSerialization availability cppNamespace \
                 extendedInstOpcode extendedInstSetName hasOpcode implies initializer instance \
                 instancePreparation instanceType interfaceDescription interfaceName mergeAction \
                 opcode queryFnName queryFnRetType spirvOpName",
        defs: "SPIRV_CapabilityAttr",
    },
];

/// X86's generators have tables of the names of these.
const NAMED_IN_X86: &[ClassName<'_>] = &[td::DAGOperand, td::PointerLikeRegClass];
/// The disassembler finds these in the names of predicates.
const X86_MODES: &[&str] = &["In32Bit", "In64Bit", "Not64Bit"];

pub(super) fn lookups(records: Records<'_>, names: &[&str]) -> Vec<Lookup> {
    let has =
        |class, field: FieldName<'_>| records.class(class).is_some_and(|it| it.has_field(field));
    let is_llvm = has(td::Instruction, td::Instruction::InOperandList.name())
        || has(td::Intrinsic, td::Intrinsic::RetTypes.name());
    let is_mlir = has(ods::Constraint, ods::Constraint::predicate.name())
        || has(ods::Dialect, ods::Dialect::cppNamespace.name());
    let is_x86 = records.class(td::X86Inst).is_some();

    let mut all = Vec::new();
    for &name in names {
        let found = |applies, parts| if applies { in_schema(records, parts, name) } else { 0 };
        all.push(Lookup::new(name, LLVM, found(is_llvm, td::PARTS)));
        all.push(Lookup::new(name, MLIR, found(is_mlir, &[ods::CLASSES])));
        all.extend(
            VOCABULARIES.iter().map(|it| Lookup::new(name, it.reader, it.find(records, name))),
        );
        let is_listed = |def: Record<'_>| NAMED_IN_X86.iter().any(|&class| def.is_a(class));
        all.push(Lookup::new(name, LLVM, is_x86 && records.def(name).is_some_and(is_listed)));
    }
    let predicates = if is_x86 { records.derived_unordered(td::Predicate) } else { Vec::new() };
    all.extend(X86_MODES.iter().map(|mode| {
        Lookup::new(mode, LLVM, predicates.iter().filter(|it| it.name().contains(mode)).count())
    }));
    if let [old, new] = names {
        let encoded = count_encoded(records, old) + count_encoded(records, new);
        all.push(Lookup::new(new, "the matching of operands to encoding fields", encoded));
    }
    all
}

fn in_schema(records: Records<'_>, parts: &[&[ClassEntry]], name: &str) -> usize {
    let found = parts.iter().copied().flatten().map(|class| {
        let members =
            if class.has_field(name) { count_with_field(records, class.name.0, name) } else { 0 };
        members + usize::from(class.name.0 == name && records.class(class.name).is_some())
    });
    found.sum()
}

impl Vocabulary {
    fn find(&self, records: Records<'_>, name: &str) -> usize {
        let is_class = |name| records.class(ClassName(name)).is_some();
        let is_in = |words: &str| words.split(' ').any(|word| word == name);
        if !self.classes.split(' ').next().is_some_and(is_class) {
            return 0;
        }
        let owners = self.classes.split(' ').filter(|_| is_in(self.fields));
        owners.map(|class| count_with_field(records, class, name)).sum::<usize>()
            + usize::from(is_in(self.classes) && is_class(name))
            + usize::from(is_in(self.defs) && records.def(name).is_some())
    }
}

/// The instructions that have both an operand and a field of this name.
fn count_encoded(records: Records<'_>, name: &str) -> usize {
    let has_operand = |instruction: &Record<'_>| {
        let lists = [td::Instruction::OutOperandList, td::Instruction::InOperandList];
        let lists = lists.into_iter().filter_map(|list| instruction.get(list));
        lists.flat_map(|list| list.arguments()).any(|operand| operand.name == Some(name))
    };
    let instructions = records.derived_unordered(td::Instruction).into_iter();
    instructions.filter(|it| it.value_id(FieldName(name)).is_some()).filter(has_operand).count()
}

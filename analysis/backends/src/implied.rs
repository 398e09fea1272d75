//! Which generators a build that we cannot see would run, to judge by a root's records.

use std::cell::OnceCell;

use records::{ClassName, FieldName, Record, RecordId, Records};

use crate::generator::{Disassembler, Generator, READERS_OF_ATTRIBUTES};
use crate::schema::clang::checkers::Checker;
use crate::schema::clang::properties::PropertyType;
use crate::schema::clang::tables::characters::NCR;
use crate::schema::clang::tables::commands::Command;
use crate::schema::clang::tables::opcodes::Opcode;
use crate::schema::clang::tables::opencl;
use crate::schema::clang::tables::syntax_tree::NodeType;
use crate::schema::clang::tables::tags::Tag;
use crate::schema::clang::{ast, attr, mve, neon, rvv, sve};
use crate::schema::lldb::{commands, properties};
use crate::schema::llvm::{aarch64, counters, directives, dxil, offload, riscv};
use crate::schema::mlir::availability::Availability;
use crate::schema::mlir::bytecode::Bytecode;
use crate::schema::mlir::passes::PassBase;
use crate::schema::mlir::spirv::SPIRV_Op;
use crate::schema::{opt, td};
use crate::vector_generators::{MVE, NEON, RVV, SVE};

const MATCH_RULES: &[Generator] = &[Generator::AttrMatchRuleList, Generator::AttrMatchRuleSwitches];

pub(crate) struct Evidence<'w> {
    records: Records<'w>,
    target: Option<Record<'w>>,
    has_assembler: OnceCell<bool>,
}

impl<'w> Evidence<'w> {
    pub(crate) fn new(records: Records<'w>, target: Option<RecordId>) -> Evidence<'w> {
        let target = target.map(|id| records.record(id));
        Evidence { records, target, has_assembler: OnceCell::new() }
    }

    pub(crate) fn implies(&self, generator: Generator) -> bool {
        if generator.input().is_some_and(|input| !input.is_in(self.records)) {
            return false;
        }
        match generator {
            Generator::RegisterBank => self.defines(td::RegisterBank),
            Generator::GlobalIselCombiner => self.defines(td::GICombine),
            // Anybody's class may be named `Option` or `Property`.
            Generator::OptParserDefs => self.declares(opt::OptionKind),
            Generator::LldbOptionDefs => self.declares(commands::GroupRange),
            Generator::LldbPropertyDefs | Generator::LldbPropertyEnumDefs => {
                self.declares(properties::DefaultEnumValue)
            }
            // The manuals are optional, and `-gen-clang-diags-defs` reads all that the others do.
            Generator::ClangDiagsIface
            | Generator::ClangDiagsIndexName
            | Generator::ClangDiagsStableIds
            | Generator::AttrDocs
            | Generator::DiagDocs
            | Generator::BuiltinDocs
            | Generator::OptDocs => false,
            Generator::AsmMatcher => self.has_assembler(),
            Generator::Emitter => !self.is_x86() && self.has_assembler() && self.has_encodings(),
            Generator::Disassembler => {
                (self.has_assembler() || self.has_decoders())
                    && (self.is_x86() || self.has_encodings())
            }
            // Anybody may give a class the name that these need, so a field tells Clang's.
            _ if READERS_OF_ATTRIBUTES.contains(&generator) || MATCH_RULES.contains(&generator) => {
                self.class_has(attr::Attr, attr::Attr::SemaHandler)
            }
            _ if NEON.contains(&generator) => {
                self.class_has(neon::Inst, neon::Inst::CartesianProductWith)
            }
            _ if SVE.contains(&generator) => self.class_has(sve::Inst, sve::Inst::MergeSuffix),
            _ if MVE.contains(&generator) => {
                self.class_has(mve::Intrinsic, mve::Intrinsic::polymorphicOnly)
            }
            _ if RVV.contains(&generator) => {
                self.class_has(rvv::RVVBuiltin, rvv::RVVBuiltin::TypeRange)
            }
            Generator::Checkers => self.class_has(Checker, Checker::CheckerOptions),
            Generator::DeclNodes
            | Generator::StmtNodes
            | Generator::CommentNodes
            | Generator::TypeNodes => self.declares(ast::types::AttrSubject),
            Generator::BasicReader | Generator::BasicWriter => {
                self.class_has(PropertyType, PropertyType::PackOptional)
            }
            Generator::TypeReader | Generator::TypeWriter => {
                self.implies(Generator::BasicReader) && self.implies(Generator::TypeNodes)
            }
            Generator::CommentCommandInfo | Generator::CommentCommandList => {
                self.class_has(Command, Command::EndCommandName)
            }
            Generator::HtmlTags | Generator::HtmlTagProperties => {
                self.class_has(Tag, Tag::EndTagForbidden)
            }
            Generator::HtmlCharacters => self.class_has(NCR, NCR::CodePoint),
            Generator::Opcodes => self.class_has(Opcode, Opcode::HasCustomEval),
            Generator::OpenClBuiltins => self.class_has(opencl::Builtin, opencl::Builtin::IsConv),
            Generator::SyntaxNodeClasses => self.class_has(NodeType, NodeType::documentation),
            Generator::CompressInst => self.any(td::CompressPat, |it| !it.is_broken()),
            Generator::ArmTargetDef => self.declares(aarch64::Architecture64),
            Generator::RiscvTargetDef => self.declares(riscv::RISCVProcessorModel),
            Generator::Exegesis => self.defines(counters::ProcPfmCounters),
            Generator::DirectiveDecl | Generator::DirectiveImpl => {
                self.declares(directives::VersionedClause)
            }
            Generator::DxilOperation => self.declares(dxil::DXILOp),
            Generator::OffloadApi => self.declares(offload::FptrTypedef),
            // Intrinsics and targets only use the types.
            Generator::ValueTypes => {
                self.class_has(td::ValueType, td::ValueType::LLVMName)
                    && !self.declares(td::SDPatternOperator)
            }
            Generator::PassDecls => self.class_has(PassBase, PassBase::dependentDialects),
            Generator::Bytecode => self.class_has(Bytecode, Bytecode::printerPredicate),
            Generator::AvailInterfaceDecls | Generator::AvailInterfaceDefs => {
                self.class_has(Availability, Availability::queryFnName)
            }
            Generator::SpirvEnumAvailDecls
            | Generator::SpirvEnumAvailDefs
            | Generator::SpirvAttrUtils
            | Generator::SpirvCapabilityImplication => self.declares(SPIRV_Op),
            // Many dialects that have the records for these do not run them, and could not.
            Generator::PythonEnumBindings
            | Generator::PassDoc
            | Generator::OpFromLlvmIr
            | Generator::IntrinsicFromLlvmIr => false,
            // Few targets run these, and the usual generators read all that they do.
            Generator::FastIsel
            | Generator::GlobalIsel
            | Generator::GlobalIselCombinerMatchTable
            | Generator::DfaPacketizer
            | Generator::SdNodeInfo
            | Generator::TargetFeatures
            | Generator::X86FoldTables
            | Generator::X86InstrMapping
            | Generator::X86MnemonicTables => false,
            _ => true,
        }
    }

    fn has_assembler(&self) -> bool {
        *self.has_assembler.get_or_init(|| {
            self.any(td::AsmParser, |it| it.given_name() != "DefaultAsmParser")
                || [td::InstAlias, td::MnemonicAlias, td::TokenAlias]
                    .into_iter()
                    .any(|class| self.defines(class))
        })
    }

    /// Its encodings are written in C++, so its many instructions need no search for an `Inst`.
    fn is_x86(&self) -> bool {
        self.target.map(Disassembler::of) == Some(Disassembler::X86)
    }

    fn has_encodings(&self) -> bool {
        self.any(td::Instruction, |it| it.value(td::Instruction::Inst).is_some())
    }

    /// Targets with no disassembler have `Inst` and `DecoderNamespace` too, but never this.
    fn has_decoders(&self) -> bool {
        self.any(td::Instruction, |it| {
            it.get(td::InstructionEncoding::DecoderMethod).is_some_and(|name| !name.is_empty())
        })
    }

    fn class_has<'n>(&self, class: ClassName<'_>, field: impl Into<FieldName<'n>>) -> bool {
        self.records.class(class).is_some_and(|it| it.has_field(field))
    }

    fn declares(&self, class: ClassName<'_>) -> bool {
        self.records.class(class).is_some()
    }

    fn defines(&self, class: ClassName<'_>) -> bool {
        self.any(class, |_| true)
    }

    fn any(&self, class: ClassName<'_>, test: impl Fn(Record<'_>) -> bool) -> bool {
        self.records.iter_derived(class).any(test)
    }
}

//! Targets, instructions, their operands and their encodings.

schema! {
    class Target {
        record InstructionSet;
        list AssemblyParsers;
        list AssemblyParserVariants;
        list AssemblyWriters;
    }
    class InstrInfo {
        bit isLittleEndianEncoding;
        bit guessInstructionProperties;
        bit useDeprecatedPositionallyEncodedOperands [16];
        bit decodePositionallyEncodedOperands [16];
    }
    class Instruction {
        string Namespace;
        dag OutOperandList;
        dag InOperandList;
        string AsmString;
        string AsmVariantName;
        string AsmMatchConverter;
        string TwoOperandAliasConstraint;
        string Constraints;
        string DisableEncoding [16..=21];
        list Pattern;
        list Predicates;
        list Uses;
        list Defs;
        int Size;
        int CodeSize;
        int AddedComplexity;
        record EncodingInfos;
        string PostEncoderMethod;
        bits TSFlags;
        record Itinerary;
        list SchedRW;

        bit isPseudo;
        bit isCodeGenOnly;
        bit isAsmParserOnly;
        bit hasSideEffects;
        bit mayLoad;
        bit mayStore;

        bit FastISelShouldIgnore;
        bit UseLogicalOperandMappings;
        bit UseNamedOperandTable;
        bit canFoldAsLoad;
        bit hasCtrlDep;
        bit hasDelaySlot;
        bit hasExtraDefRegAllocReq;
        bit hasExtraSrcRegAllocReq;
        bit hasNoSchedulingInfo;
        bit hasPostISelHook;
        bit isAdd;
        bit isAsCheapAsAMove;
        bit isAuthenticated;
        bit isBarrier;
        bit isBitcast;
        bit isBranch;
        bit isCall;
        bit isCommutable;
        bit isCompare;
        bit isConvergent;
        bit isConvertibleToThreeAddress;
        bit isEHScopeReturn;
        bit isExtractSubreg;
        bit isIndirectBranch;
        bit isInsertSubreg;
        bit isMeta;
        bit isMoveImm;
        bit isMoveReg;
        bit isNotDuplicable;
        bit isPreISelOpcode;
        bit isPredicable;
        bit isReMaterializable;
        bit isRegSequence;
        bit isReturn;
        bit isSelect;
        bit isTerminator;
        bit isTrap;
        bit isUnpredicable;
        bit mayRaiseFPException;
        bit usesCustomInserter;
        bit variadicOpsAreDefs;

        /// `bits`, or a `dag` where the length varies.
        any Inst by_target;
    }
    /// Mixed into an `Instruction`.
    class ComplexDeprecationPredicate {
        string ComplexDeprecationPredicate;
    }
    class TargetSpecializedStandardPseudoInstruction [22..] {
        record Instruction;
    }
    class DAGOperand {
        string OperandNamespace;
        string DecoderMethod;
    }
    class Operand {
        record Type;
        dag MIOperandInfo;
        string OperandType;
        string OperandNamespace;
        string PrintMethod;
        string EncoderMethod;
        string DecoderMethod;
        string MCOperandPredicate;
        record ParserMatchClass;
    }
    class RegisterOperand {
        record RegClass;
        string OperandType;
        string OperandNamespace;
        string PrintMethod;
        string EncoderMethod;
        record ParserMatchClass;
    }
    class OperandWithDefaultOps {
        dag DefaultOps;
    }
    class OptionalDefOperand {}
    class PointerLikeRegClass {}
    class unknown_class {}
    class InstructionEncoding {
        int Size;
        string DecoderNamespace;
        string DecoderMethod;
        bit hasCompleteDecoder;
        any Inst by_target;
        any SoftFail by_target;
    }
    class AdditionalEncoding {
        record AliasOf;
    }
    class EncodingByHwMode {}
    class X86Inst by_target {
        bits Opcode;
        record Form;
        bits FormBits;
        record OpMap;
        bits OpMapBits;
        record OpEnc;
        bits OpEncBits;
        record OpPrefix;
        bits OpPrefixBits;
        bits explicitOpPrefixBits [18..];
        bits OpSizeBits;
        bits AdSizeBits;
        record ImmT;
        bit ForceDisassemble;
        bit hasREX_W;
        bit HasVEX_W [16];
        bit IgnoresW [17..];
        bit IgnoresVEX_W [16];
        bit hasVEX_4V;
        bit hasVEX_L;
        bit ignoresVEX_L;
        bit hasEVEX_B;
        bit hasEVEX_K;
        bit hasEVEX_L2;
        bit hasEVEX_NF [18..];
        bit hasEVEX_U [20..];
        bit hasEVEX_Z;
    }
    class WebAssemblyInst by_target {
        bits Inst;
        bit StackBased;
    }
}

// Instructions and their operands.

// The operators of operand lists.
def outs;
def ins;
def ops;

// Stands for any number of further operands.
def variable_ops;

// An operand of which nothing is said.
class unknown_class;
def unknown : unknown_class;

// A register of the class that holds pointers.
class PointerLikeRegClass<int kind> {
  int RegClassKind = kind;
}
def ptr_rc : PointerLikeRegClass<0>;

// How the assembler recognises an operand.
class AsmOperandClass {
  string Name = ?;
  list<AsmOperandClass> SuperClasses = [];
  bit IsOptional = false;
  // Methods in C++. Unless set, the first two are `isName` and `addNameOperands`.
  string PredicateMethod = ?;
  string RenderMethod = ?;
  string ParserMethod = ?;
  string DefaultMethod = ?;
}
let Name = "Imm" in def ImmAsmOperand : AsmOperandClass;

// An operand that is not just a register.
class Operand<ValueType type> : DAGOperand {
  ValueType Type = type;
  dag MIOperandInfo = (ops); // Its parts, if it has several: `(ops GPR:$base, i32imm:$offset)`.
  string PrintMethod = "printOperand";
  string EncoderMethod = "";
  AsmOperandClass ParserMatchClass = ImmAsmOperand;
  code MCOperandPredicate; // Tells in C++ whether an assembled value fits.
  string OperandType = "OPERAND_UNKNOWN";
}

def i8imm : Operand<i8>;
def i16imm : Operand<i16>;
def i32imm : Operand<i32>;
def i64imm : Operand<i64>;
def f32imm : Operand<f32>;

// A register that is printed, parsed or encoded in a way of its own.
class RegisterOperand<RegisterClass registers, string printer = "printOperand"> : DAGOperand {
  RegisterClass RegClass = registers;
  string PrintMethod = printer;
  string EncoderMethod = "";
  AsmOperandClass ParserMatchClass = ?;
  string OperandType = "OPERAND_REGISTER";
}

// Patterns may leave out an operand that has defaults.
class OperandWithDefaultOps<ValueType type, dag defaults> : Operand<type> {
  dag DefaultOps = defaults;
}

class PredicateOp;
class PredicateOperand<ValueType type, dag parts, dag always>
    : OperandWithDefaultOps<type, always>, PredicateOp {
  let MIOperandInfo = parts;
}

class OptionalDefOperand<ValueType type, dag parts, dag defaults>
    : OperandWithDefaultOps<type, defaults> {
  let MIOperandInfo = parts;
}

// Placeholders in the result of a pattern.
def zero_reg;
def undef_tied_input;

class InstructionEncoding {
  int Size = 0; // In bytes.
  string DecoderNamespace = "";
  string DecoderMethod = "";
  list<Predicate> Predicates = [];
  bit hasCompleteDecoder = true;
}

class Instruction : InstructionEncoding {
  string Namespace = "";
  dag OutOperandList;
  dag InOperandList;
  string AsmString = "";
  list<dag> Pattern;

  // Such as "$source = $result" or "@earlyclobber $result", with commas between.
  string Constraints = "";
  string DisableEncoding = "";
  HwModeSelect EncodingInfos; // An `EncodingByHwMode`, if its bits depend on the mode.

  string AsmVariantName = "";    // The one syntax that has it, if not all do.
  string AsmMatchConverter = ""; // A C++ function that builds it from the parsed operands.
  // With "$a = $rd", assembly may leave `$a` out where it equals `$rd`.
  string TwoOperandAliasConstraint = "";

  // The registers that it writes and reads without naming them.
  list<Register> Defs = [];
  list<Register> Uses = [];

  // Left open, these three follow from the patterns.
  bit mayLoad = ?;
  bit mayStore = ?;
  bit hasSideEffects = ?;

  bit isBarrier = false;
  bit isBranch = false;
  bit isCall = false;
  bit isCommutable = false;
  bit isReturn = false;
  bit isTerminator = false;

  bit isPseudo = false;        // It has no encoding.
  bit isCodeGenOnly = false;   // The assembler does not know it.
  bit isAsmParserOnly = false; // The disassembler does not know it.

  list<SchedReadWrite> SchedRW = ?;
  InstrItinClass Itinerary = NoItinerary;
  bit hasNoSchedulingInfo = false;

  int AddedComplexity = 0;
  bits<64> TSFlags = 0; // For the target's own use.

  // These need a value, and no rule cares which.
  int CodeSize = 0;
  string PostEncoderMethod = "";
  bit FastISelShouldIgnore = false;
  bit UseLogicalOperandMappings = false;
  bit UseNamedOperandTable = false;
  bit canFoldAsLoad = false;
  bit hasCtrlDep = false;
  bit hasDelaySlot = false;
  bit hasExtraDefRegAllocReq = false;
  bit hasExtraSrcRegAllocReq = false;
  bit hasPostISelHook = false;
  bit isAdd = false;
  bit isAsCheapAsAMove = false;
  bit isAuthenticated = false;
  bit isBitcast = false;
  bit isCompare = false;
  bit isConvergent = false;
  bit isConvertibleToThreeAddress = false;
  bit isEHScopeReturn = false;
  bit isExtractSubreg = false;
  bit isIndirectBranch = false;
  bit isInsertSubreg = false;
  bit isMeta = false;
  bit isMoveImm = false;
  bit isMoveReg = false;
  bit isNotDuplicable = false;
  bit isPreISelOpcode = false;
  bit isPredicable = false;
  bit isReMaterializable = false;
  bit isRegSequence = false;
  bit isSelect = false;
  bit isTrap = false;
  bit isUnpredicable = false;
  bit mayRaiseFPException = false;
  bit usesCustomInserter = false;
  bit variadicOpsAreDefs = false;
}

// Names a C++ function that decides whether an instruction is deprecated.
class ComplexDeprecationPredicate<string function> {
  string ComplexDeprecationPredicate = function;
}

// The instructions that every target has.
class StandardPseudoInstruction<dag inputs> : Instruction {
  let Namespace = "TargetOpcode";
  let OutOperandList = (outs unknown:$result);
  let InOperandList = inputs;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
  let isPseudo = true;
  let isCodeGenOnly = true;
  let hasNoSchedulingInfo = true;
}

def IMPLICIT_DEF : StandardPseudoInstruction<(ins)>;
def COPY : StandardPseudoInstruction<(ins unknown:$value)>;
def COPY_TO_REGCLASS : StandardPseudoInstruction<(ins unknown:$value, i32imm:$registers)>;
def EXTRACT_SUBREG : StandardPseudoInstruction<(ins unknown:$whole, i32imm:$index)>;
def INSERT_SUBREG : StandardPseudoInstruction<(ins unknown:$whole, unknown:$part, i32imm:$index)>;
def SUBREG_TO_REG : StandardPseudoInstruction<(ins unknown:$rest, unknown:$part, i32imm:$index)>;
def REG_SEQUENCE : StandardPseudoInstruction<(ins unknown:$registers, variable_ops)>;

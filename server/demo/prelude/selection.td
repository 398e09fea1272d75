// Selection nodes, and the patterns that turn them into instructions.

// Constraints number a node's results first and its operands after them.
class SDTypeConstraint<int value> {
  int OperandNum = value;
}

class SDTCisInt<int value> : SDTypeConstraint<value>;
class SDTCisFP<int value> : SDTypeConstraint<value>;
class SDTCisVec<int value> : SDTypeConstraint<value>;
class SDTCisPtrTy<int value> : SDTypeConstraint<value>;
class SDTCisVT<int value, ValueType type> : SDTypeConstraint<value> { ValueType VT = type; }
class SDTCVecEltisVT<int value, ValueType type> : SDTypeConstraint<value> { ValueType VT = type; }

class SDTCisSameAs<int a, int b> : SDTypeConstraint<a> { int OtherOperandNum = b; }
class SDTCisSameSizeAs<int a, int b> : SDTypeConstraint<a> { int OtherOperandNum = b; }
class SDTCisSameNumEltsAs<int a, int b> : SDTypeConstraint<a> { int OtherOperandNum = b; }
class SDTCisOpSmallerThanOp<int a, int b> : SDTypeConstraint<a> { int BigOperandNum = b; }
class SDTCisEltOfVec<int a, int b> : SDTypeConstraint<a> { int OtherOpNum = b; }
class SDTCisSubVecOfVec<int a, int b> : SDTypeConstraint<a> { int OtherOpNum = b; }
// Here `a` is no value but the name of a type, such as the `i8` of `(sext_inreg GPR:$x, i8)`.
class SDTCisVTSmallerThanOp<int a, int b> : SDTypeConstraint<a> { int OtherOperandNum = b; }

// With -1 operands, a node takes any number.
class SDTypeProfile<int results, int operands, list<SDTypeConstraint> constraints> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = constraints;
}

class SDNodeProperty;
foreach name = ["Commutative", "Associative", "HasChain", "InGlue", "OptInGlue", "OutGlue",
                "MayLoad", "MayStore", "SideEffect", "MemOperand", "Variadic"] in
  def SDNP#name : SDNodeProperty;

// Whatever can head a dag in the source of a pattern.
class SDPatternOperator {
  list<SDNodeProperty> Properties = [];
}

class SDNode<string opcode, SDTypeProfile profile, list<SDNodeProperty> properties = [],
             string cppClass = "SDNode"> : SDPatternOperator {
  let Properties = properties;
  string Opcode = opcode;
  string SDClass = cppClass;
  SDTypeProfile TypeProfile = profile;
  bits<32> TSFlags = 0;
  bit IsStrictFP = false;
}

def set;      // Assigns an instruction's outputs.
def node;     // An operand of a fragment.
def srcvalue; // Matches anything.
def null_frag : SDPatternOperator; // Turns off the pattern that mentions it.
def immAllZerosV : SDPatternOperator;
def immAllOnesV : SDPatternOperator;

// A node whose result and operands all have one type.
class UniformProfile<int operands, SDTypeConstraint kind>
    : SDTypeProfile<1, operands, !foreach(i, !range(operands), SDTCisSameAs<0, !add(i, 1)>) # [kind]>;

def SDTIntLeaf : UniformProfile<0, SDTCisInt<0>>;
def SDTFPLeaf : UniformProfile<0, SDTCisFP<0>>;
def SDTIntUnaryOp : UniformProfile<1, SDTCisInt<0>>;
def SDTFPUnaryOp : UniformProfile<1, SDTCisFP<0>>;
def SDTIntBinOp : UniformProfile<2, SDTCisInt<0>>;
def SDTFPBinOp : UniformProfile<2, SDTCisFP<0>>;
def SDTIntShiftOp : SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisInt<0>, SDTCisInt<2>]>;

// A conversion, lane by lane.
class LanewiseProfile<list<SDTypeConstraint> constraints>
    : SDTypeProfile<1, 1, constraints # [SDTCisSameNumEltsAs<0, 1>]>;

def SDTIntExtendOp : LanewiseProfile<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<1, 0>]>;
def SDTIntTruncOp : LanewiseProfile<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<0, 1>]>;

def imm : SDNode<"ISD::Constant", SDTIntLeaf, [], "ConstantSDNode">;
def timm : SDNode<"ISD::TargetConstant", SDTIntLeaf, [], "ConstantSDNode">;
def fpimm : SDNode<"ISD::ConstantFP", SDTFPLeaf, [], "ConstantFPSDNode">;
def bb : SDNode<"ISD::BasicBlock", SDTypeProfile<1, 0, [SDTCisVT<0, OtherVT>]>>;
def frameindex
    : SDNode<"ISD::FrameIndex", SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>, [], "FrameIndexSDNode">;

foreach name = ["add", "mul", "and", "or", "xor"] in
  def name : SDNode<"ISD::" # !toupper(name), SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
foreach name = ["shl", "srl", "sra", "rotl", "rotr"] in
  def name : SDNode<"ISD::" # !toupper(name), SDTIntShiftOp>;
foreach name = ["fadd", "fmul"] in
  def name : SDNode<"ISD::" # !toupper(name), SDTFPBinOp, [SDNPCommutative]>;
def sub : SDNode<"ISD::SUB", SDTIntBinOp>;
def abs : SDNode<"ISD::ABS", SDTIntUnaryOp>;
def fsub : SDNode<"ISD::FSUB", SDTFPBinOp>;
def fneg : SDNode<"ISD::FNEG", SDTFPUnaryOp>;
def smullohi : SDNode<"ISD::SMUL_LOHI", SDTypeProfile<2, 2,
  [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>, SDTCisInt<0>]>, [SDNPCommutative]>;

def sext : SDNode<"ISD::SIGN_EXTEND", SDTIntExtendOp>;
def zext : SDNode<"ISD::ZERO_EXTEND", SDTIntExtendOp>;
def trunc : SDNode<"ISD::TRUNCATE", SDTIntTruncOp>;
def sint_to_fp : SDNode<"ISD::SINT_TO_FP", LanewiseProfile<[SDTCisFP<0>, SDTCisInt<1>]>>;
def fp_to_sint : SDNode<"ISD::FP_TO_SINT", LanewiseProfile<[SDTCisInt<0>, SDTCisFP<1>]>>;
def bitconvert : SDNode<"ISD::BITCAST", SDTypeProfile<1, 1, []>>;
def sext_inreg : SDNode<"ISD::SIGN_EXTEND_INREG", SDTypeProfile<1, 2,
  [SDTCisSameAs<0, 1>, SDTCisInt<0>, SDTCisVTSmallerThanOp<2, 1>]>>;

def extractelt : SDNode<"ISD::EXTRACT_VECTOR_ELT",
  SDTypeProfile<1, 2, [SDTCisEltOfVec<0, 1>, SDTCisPtrTy<2>]>>;
def extract_subvector : SDNode<"ISD::EXTRACT_SUBVECTOR",
  SDTypeProfile<1, 2, [SDTCisSubVecOfVec<0, 1>, SDTCisInt<2>]>>;

def br : SDNode<"ISD::BR", SDTypeProfile<0, 1, [SDTCisVT<0, OtherVT>]>, [SDNPHasChain]>;
def trap : SDNode<"ISD::TRAP", SDTypeProfile<0, 0, []>, [SDNPHasChain, SDNPSideEffect]>;
def ld : SDNode<"ISD::LOAD", SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>,
                [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
def st : SDNode<"ISD::STORE", SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>,
                [SDNPHasChain, SDNPMayStore, SDNPMemOperand]>;

// The predicates of GlobalISel's comparisons that it stands for, if any.
class CondCode {
  string ICmpPredicate = "";
  string FCmpPredicate = "";
}
foreach name = ["SETEQ", "SETNE", "SETLT", "SETGE"] in def name : CondCode;
def setcc : SDNode<"ISD::SETCC",
  SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisSameAs<1, 2>, SDTCisVT<3, OtherVT>]>>;

// C++ that computes an operand of the result from a matched constant.
class SDNodeXForm<SDNode matched, code body> {
  SDNode Opcode = matched;
  code XFormFunction = body;
}
def NOOP_SDNodeXForm : SDNodeXForm<imm, [{}]>;

// A name for any one of several trees, with an optional test of their root.
class PatFrags<dag operands, list<dag> alternatives, code test = [{}],
               SDNodeXForm transform = NOOP_SDNodeXForm> : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = alternatives;
  SDNodeXForm OperandTransform = transform;

  code PredicateCode = test;
  bit PredicateCodeUsesOperands = false;
  code ImmediateCode = [{}];
  code GISelPredicateCode = [{}];

  // Built-in tests: one kind of memory access, and what else must be true of it.
  bit IsLoad = ?;
  bit IsStore = ?;
  bit IsAtomic = ?;

  ValueType MemoryVT = ?;
  ValueType ScalarMemoryVT = ?;
  list<int> AddressSpaces = ?;
  int MinAlignment = ?;
  bit IsUnindexed = ?;
  bit IsTruncStore = ?;
  bit IsNonExtLoad = ?;
  bit IsAnyExtLoad = ?;
  bit IsSignExtLoad = ?;
  bit IsZeroExtLoad = ?;
  bit IsAtomicOrderingMonotonic = ?;
  bit IsAtomicOrderingAcquire = ?;
  bit IsAtomicOrderingRelease = ?;
  bit IsAtomicOrderingAcquireRelease = ?;
  bit IsAtomicOrderingSequentiallyConsistent = ?;
  bit IsAtomicOrderingAcquireOrStronger = ?;
  bit IsAtomicOrderingReleaseOrStronger = ?;
  bit HasNoUse = ?;
  bit HasOneUse = ?;
}

class PatFrag<dag operands, dag tree, code test = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrags<operands, [tree], test, transform>;

// A fragment for results.
class OutPatFrag<dag operands, dag tree> : PatFrag<operands, tree>;

class PatLeaf<dag tree, code test = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrag<(ops), tree, test, transform> {
  code GISelLeafPredicateCode = ?;
}

// A constant that passes a test of `Imm`.
class ImmLeaf<ValueType type, code test, SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrag<(ops), (type imm), [{}], transform> {
  let ImmediateCode = test;
  bit FastIselShouldIgnore = false;
  bit IsAPInt = false;
  bit IsAPFloat = false;
}

def not : PatFrag<(ops node:$value), (xor node:$value, -1)>;
def load : PatFrag<(ops node:$address), (ld node:$address)> {
  let IsLoad = true;
  let IsNonExtLoad = true;
}
def store : PatFrag<(ops node:$value, node:$address), (st node:$value, node:$address)> {
  let IsStore = true;
  let IsTruncStore = false;
}

// A match written in C++, which yields `parts` operands.
class ComplexPattern<ValueType type, int parts, string function, list<SDNode> roots = [],
                     list<SDNodeProperty> properties = []> {
  ValueType Ty = type;
  int NumOperands = parts;
  string SelectFunc = function;
  list<SDNode> RootNodes = roots;
  int Complexity = -1; // By default, 3 for each part.
  list<SDNodeProperty> Properties = properties;
}

class LLVMType<ValueType type> { ValueType VT = type; }
// The type that was chosen for the intrinsic's nth overloaded type.
class LLVMMatchType<int nth> : LLVMType<OtherVT> { int Number = nth; }
def llvm_i32_ty : LLVMType<i32>;
def llvm_float_ty : LLVMType<f32>;
def llvm_anyint_ty : LLVMType<iAny>;
def llvm_anyvector_ty : LLVMType<vAny>;

// Unless these say otherwise, an intrinsic may do anything.
class IntrinsicProperty;
foreach name = ["IntrNoMem", "IntrReadMem", "IntrWriteMem", "IntrHasSideEffects"] in
  def name : IntrinsicProperty;
class ImmArg<int position> : IntrinsicProperty { int ArgNo = position; }

// Headers with these classes work out the signatures of intrinsics themselves.
class IIT_Base;
class TypeInfoGen;

class Intrinsic<list<LLVMType> results, list<LLVMType> parameters = [],
                list<IntrinsicProperty> properties = [], string name = ""> : SDPatternOperator {
  string LLVMName = name; // If empty, `int_a_b` is called `llvm.a.b`.
  string TargetPrefix = "";
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = parameters;
  list<IntrinsicProperty> IntrProperties = properties;
  bit DisableDefaultAttributes = true;
}

class Pattern<dag source, list<dag> results> {
  dag PatternToMatch = source;
  list<dag> ResultInstrs = results;
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
  bit GISelShouldIgnore = false;
}

class Pat<dag source, dag result> : Pattern<source, [result]>;

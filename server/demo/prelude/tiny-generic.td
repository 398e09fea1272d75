// The tiny target, with the words of combine rules and a few generic instructions.

include "tiny.td"

def defs;
def root;
def match;
def apply;
def combine;
def pattern;
def wip_match_opcode;
def gi_mo;
def gi_imm;
def MIFlags;

def GIReplaceReg : GIBuiltinInst;
def GIEraseRoot : GIBuiltinInst;
def FmNsz : MIFlagEnum<"FmNsz">;
def NoSWrap : MIFlagEnum<"NoSWrap">;

def type0 : TypedOperand<"OPERAND_GENERIC_0">;
def type1 : TypedOperand<"OPERAND_GENERIC_1">;

class Binary : GenericInstruction<(outs type0:$result), (ins type0:$left, type0:$right)>;
class Conversion : GenericInstruction<(outs type0:$result), (ins type1:$value)>;

def G_ADD : Binary;
def G_SUB : Binary;
def G_MUL : Binary;
def G_SEXT : Conversion;
def G_ZEXT : Conversion;
def G_TRUNC : Conversion;
def G_FNEG : GenericInstruction<(outs type0:$result), (ins type0:$value)>;
def G_CONSTANT : GenericInstruction<(outs type0:$result), (ins unknown:$value)>;
def G_STORE : GenericInstruction<(outs), (ins type0:$value, type1:$address)>;
def G_UNMERGE_VALUES : GenericInstruction<(outs type0:$part, variable_ops), (ins type1:$whole)>;
let variadicOpsType = type1 in
def G_BUILD_VECTOR : GenericInstruction<(outs type0:$vector), (ins type1:$lane, variable_ops)>;

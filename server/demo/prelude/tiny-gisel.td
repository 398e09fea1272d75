// The tiny target, with a few generic instructions and the nodes that they stand for.

include "tiny.td"

def type0 : TypedOperand<"OPERAND_GENERIC_0">;
def type1 : TypedOperand<"OPERAND_GENERIC_1">;
let IsPointer = true in def ptype1 : TypedOperand<"OPERAND_GENERIC_1">;

foreach name = ["G_ADD", "G_SUB", "G_SHL"] in
  def name : GenericInstruction<(outs type0:$result), (ins type0:$left, type0:$right)>;
def G_TRUNC : GenericInstruction<(outs type0:$result), (ins type1:$value)>;
def G_CONSTANT : GenericInstruction<(outs type0:$result), (ins unknown:$value)>;
def G_LOAD : GenericInstruction<(outs type0:$result), (ins ptype1:$address)>;

def : GINodeEquiv<G_ADD, add>;
def : GINodeEquiv<G_SHL, shl>;
def : GINodeEquiv<G_TRUNC, trunc>;
def : GINodeEquiv<G_CONSTANT, imm>;
def : GINodeEquiv<G_LOAD, ld>;

def IntBank : RegisterBank<"int", [GPR]>;

def LI : Inst<(outs GPR:$rd), (ins i32imm:$value)>;
def ADD : Inst<(outs GPR:$rd), (ins GPR:$left, GPR:$right)>;
def ADDI : Inst<(outs GPR:$rd), (ins GPR:$left, i32imm:$right)>;

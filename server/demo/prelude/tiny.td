// The smallest useful target, for examples and tests to build on.

include "prelude.td"

def TinyInstrInfo : InstrInfo;
def TinyWriter : AsmWriter { let PassSubtarget = 1; }
def Tiny : Target { let InstructionSet = TinyInstrInfo; let AssemblyWriters = [TinyWriter]; }

class Reg<string name> : Register<name> { let Namespace = "Tiny"; }

foreach i = 0...3 in {
  def R#i : Reg<"r"#i>;
  def F#i : Reg<"f"#i>;
  def V#i : Reg<"v"#i>;
}
def FLAGS : Reg<"flags">;

def GPR : RegisterClass<"Tiny", [i32], 32, (sequence "R%u", 0, 3)>;
def FPR : RegisterClass<"Tiny", [f32], 32, (sequence "F%u", 0, 3)>;
def VR : RegisterClass<"Tiny", [v4i32, v4f32, v8i16], 128, (sequence "V%u", 0, 3)>;
def CCR : RegisterClass<"Tiny", [i32], 32, (add FLAGS)> { let isAllocatable = false; }

def simm12 : Operand<i32>, ImmLeaf<i32, [{ return isInt<12>(Imm); }]>;
def mem : Operand<i32> { let MIOperandInfo = (ops GPR:$base, simm12:$offset); }

class Inst<dag outputs, dag inputs, string asm = "", list<dag> pattern = []> : Instruction {
  let Namespace = "Tiny";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = asm;
  let Pattern = pattern;
}

def NOP : Inst<(outs), (ins), "nop">;

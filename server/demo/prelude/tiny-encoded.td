// A target with an assembler and 16-bit instructions, for examples and tests of encodings.

include "prelude.td"

def TinyInstrInfo : InstrInfo;
def TinyAsmParser : AsmParser;
def Tiny : Target {
  let InstructionSet = TinyInstrInfo;
  let AssemblyParsers = [TinyAsmParser];
}

let Namespace = "Tiny" in
foreach i = 0...3 in def R#i : Register<"r"#i>;
def GPR : RegisterClass<"Tiny", [i32], 32, (sequence "R%u", 0, 3)>;

def MemAsmOperand : AsmOperandClass { let Name = "Mem"; }
class Address : Operand<i32> {
  let MIOperandInfo = (ops GPR:$base, i8imm:$offset);
  let ParserMatchClass = MemAsmOperand;
}
def mem : Address;

class Inst<dag outputs, dag inputs> : Instruction {
  let Namespace = "Tiny";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = "op";
}

class Inst16<bits<8> opcode, dag outputs = (outs), dag inputs = (ins)> : Inst<outputs, inputs> {
  bits<16> Inst;
  bits<16> SoftFail = 0;
  let Size = 2;
  let Inst{7...0} = opcode;
}

class FormatRR<bits<8> opcode, dag outputs, dag inputs> : Inst16<opcode, outputs, inputs> {
  bits<4> rd;
  bits<4> rs;
  let Inst{11...8} = rd;
  let Inst{15...12} = rs;
}

class VariableInst<dag inputs, dag encoding> : Inst<(outs), inputs> {
  dag Inst = encoding;
}

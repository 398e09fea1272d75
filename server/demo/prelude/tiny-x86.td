// The disassembler has rules of its own for a target of this name. These are the fields it reads.

include "prelude.td"
def Instructions : InstrInfo;
def Parser : AsmParser;
def X86 : Target { let InstructionSet = Instructions; }

let Namespace = "X86" in def EAX : Register<"eax">;
def GR32 : RegisterClass<"X86", [i32], 32, (add EAX)>;
def i32mem : Operand<i32> {
  let MIOperandInfo = (ops GR32, i8imm, GR32, i32imm, GR32);
}
def In64BitMode : Predicate<"">;
def Not64BitMode : Predicate<"">;

class Format;
foreach name = ["RawFrm", "AddRegFrm", "MRMSrcReg", "MRMSrcMem", "MRM0r", "MRM0m", "MRM_C1"] in
  def ""#name : Format;
class Map;
def OB : Map;

class X86Inst<bits<8> opcode, Format form, dag outputs = (outs), dag inputs = (ins)> : Instruction {
  let Namespace = "X86";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = "op";
  bits<8> Opcode = opcode;
  Format Form = form;
  Map OpMap = OB;
  bits<2> OpEncBits = 0;    // 1 for VEX, 3 for EVEX.
  bits<3> OpPrefixBits = 0; // 1 for PD, 2 for XS, 3 for XD, 4 for PS.
  bit hasREX_W = false;
  bit hasVEX_4V = false;
  bit hasVEX_L = false;
  bit hasEVEX_L2 = false;
}

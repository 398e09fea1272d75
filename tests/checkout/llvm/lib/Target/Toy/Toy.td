include "llvm/Target/prelude.td"
include "ToyRegisterInfo.td"
include "ToyInstrInfo.td"

def ToyInstrInfo : InstrInfo;

def Toy : Target {
  let InstructionSet = ToyInstrInfo;
}

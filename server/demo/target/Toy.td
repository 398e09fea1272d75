// A toy processor with a few mistakes, each marked `Mistake`. Open ToyInstrInfo.td in an editor,
// fix them, and watch the errors go. This file is the root: the one that a build would compile.

include "prelude.td"
include "ToyRegisterInfo.td"
include "ToyInstrInfo.td"

def ToyInstrInfo : InstrInfo;

def Toy : Target {
  let InstructionSet = ToyInstrInfo;
}

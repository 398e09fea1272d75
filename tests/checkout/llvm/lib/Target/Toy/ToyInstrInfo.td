class Binary<string mnemonic, DAGOperand right> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = (outs GPR:$rd);
  let InOperandList = (ins GPR:$lhs, right:$rhs);
  let AsmString = mnemonic # " $rd, $lhs, $rhs";
}

multiclass Arithmetic<string mnemonic> {
  def rr : Binary<mnemonic, GPR>;
  def ri : Binary<mnemonic # "i", simm12>;
}

defm ADD : Arithmetic<"add">;
defm SHL : Arithmetic<"shl">;

def : Pat<(shl GPR:$a, simm12:$count), (SHLri $a, $count)>;
def : Pat<(add GPR:$a, /* größer */ GPR:$b), (ADDrr $a, $b)>;

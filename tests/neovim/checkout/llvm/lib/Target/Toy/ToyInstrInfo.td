class Binary<string mnemonic> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = (outs GPR:$rd);
  let InOperandList = (ins GPR:$lhs, GPR:$rhs);
  let AsmString = mnemonic # " $rd, $lhs, $rhs";
}

def ADD : Binary<"add">;

/* größe */ def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $b)>;

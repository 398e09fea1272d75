def simm12 : Operand<i32>, ImmLeaf<i32, [{ return isInt<12>(Imm); }]>;

class ToyInst<bits<4> opcode, dag outputs, dag inputs, string asm, list<dag> pattern = []>
    : Instruction {
  let Namespace = "Toy";
  let Size = 4;
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = asm;
  let Pattern = pattern;
  bits<4> Opcode = opcode;
}

multiclass Arithmetic<bits<4> opcode, string name, SDNode op> {
  def rr : ToyInst<opcode, (outs GPR:$rd), (ins GPR:$a, GPR:$b), name # " $rd, $a, $b",
                   [(set GPR:$rd, (op GPR:$a, GPR:$b))]>;
  def ri : ToyInst<opcode, (outs GPR:$rd), (ins GPR:$a, simm12:$b), name # "i $rd, $a, $b",
                   [(set GPR:$rd, (op GPR:$a, simm12:$b))]>;
}

defm ADD : Arithmetic<0, "add", add>;
defm SUB : Arithmetic<1, "sub", sub>;
defm AND : Arithmetic<2, "and", and>;

def RET : ToyInst<3, (outs), (ins), "ret"> {
  // Mistake: the field is `isReturn`.
  let isRetrun = true;
}

// Mistake: the input is `$src`.
def MOV : ToyInst<4, (outs GPR:$rd), (ins GPR:$src), "mov $rd, $rs">;

def MAC : ToyInst<5, (outs GPR:$rd), (ins GPR:$sum, GPR:$a, GPR:$b), "mac $rd, $a, $b"> {
  // Mistake: `$sum` should share its register with the result, `$rd`.
  let Constraints = "$sum = $a";
}

def SHL : ToyInst<6, (outs GPR:$rd), (ins GPR:$a, GPR:$count), "shl $rd, $a, $count">;

// Mistake: `$a` should be an integer, in `GPR`.
def : Pat<(shl FPR:$a, GPR:$count), (SHL $a, $count)>;

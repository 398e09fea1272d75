let Namespace = "Toy" in foreach i = 0...3 in {
  def R#i : Register<"r"#i>;
  def F#i : Register<"f"#i>;
}

def GPR : RegisterClass<"Toy", [i32], 32, (sequence "R%u", 0, 3)>;
def FPR : RegisterClass<"Toy", [f32], 32, (sequence "F%u", 0, 3)>;

def simm12 : Operand<i32>, ImmLeaf<i32, [{ return isInt<12>(Imm); }]>;

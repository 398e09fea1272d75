class ToyReg<string name, bits<4> number> : Register<name> {
  let Namespace = "Toy";
  let HWEncoding{3...0} = number;
}

foreach i = 0...15 in {
  def R#i : ToyReg<"r"#i, i>;
  def F#i : ToyReg<"f"#i, i>;
}

def GPR : RegisterClass<"Toy", [i32], 32, (sequence "R%u", 0, 15)>;
def FPR : RegisterClass<"Toy", [f32], 32, (sequence "F%u", 0, 15)>;

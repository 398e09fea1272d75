// The smallest useful target with a scheduling model, for examples and tests to build on.

include "tiny.td"

def WriteALU : SchedWrite;
def WriteMul : SchedWrite;
def ReadALU : SchedRead;

def ADD : Inst<(outs GPR:$rd), (ins GPR:$a), "add $rd, $a">, Sched<[WriteALU, ReadALU]>;
def ADDI : Inst<(outs GPR:$rd), (ins simm12:$a), "addi $rd, $a">, Sched<[WriteALU]>;
def MUL : Inst<(outs GPR:$rd), (ins GPR:$a), "mul $rd, $a">, Sched<[WriteMul, ReadALU]>;

def Fast : SchedMachineModel { let CompleteModel = false; }
def : ProcessorModel<"fast", Fast, []>;

let SchedModel = Fast in {
  def ALU : ProcResource<2>;
  def MDU : ProcResource<1>;

  def : WriteRes<WriteALU, [ALU]>;
  def : WriteRes<WriteMul, [MDU]> { let Latency = 3; }
  def : ReadAdvance<ReadALU, 0>;
}

// How long instructions take, and what they occupy meanwhile.

class Instruction;
class SubtargetFeature;

// Itineraries: the stages that each class of instructions goes through.

class FuncUnit;
class Bypass;
class InstrItinClass;
def NoItinerary : InstrItinClass;

class InstrStage<int cycles, list<FuncUnit> units> {
  int Cycles = cycles;
  list<FuncUnit> Units = units;
  int TimeInc = -1;
}

class InstrItinData<InstrItinClass itinerary, list<InstrStage> stages> {
  InstrItinClass TheClass = itinerary;
  list<InstrStage> Stages = stages;
  list<int> OperandCycles = [];
  list<Bypass> Bypasses = [];
  int NumMicroOps = 1;
}

class ProcessorItineraries<list<FuncUnit> units, list<Bypass> bypasses,
                           list<InstrItinData> entries> {
  list<FuncUnit> FU = units;
  list<Bypass> BP = bypasses;
  list<InstrItinData> IID = entries;
}
def NoItineraries : ProcessorItineraries<[], [], []>;

// Models.

class SchedMachineModel {
  int IssueWidth = -1;
  ProcessorItineraries Itineraries = NoItineraries;
  bit CompleteModel = true; // It knows every instruction that it supports.
  list<Predicate> UnsupportedFeatures = [];
  bit FullInstRWOverlapCheck = true;
  int MicroOpBufferSize = -1;
  int LoopMicroOpBufferSize = -1;
  int LoadLatency = -1;
  int HighLatency = -1;
  int MispredictPenalty = -1;
  bit PostRAScheduler = false;
  bit EnableIntervals = false;
}
def NoSchedModel : SchedMachineModel { let CompleteModel = false; }

class Processor<string name, ProcessorItineraries itineraries, list<SubtargetFeature> features> {
  string Name = name;
  SchedMachineModel SchedModel = NoSchedModel;
  ProcessorItineraries ProcItin = itineraries;
  list<SubtargetFeature> Features = features;
  list<SubtargetFeature> TuneFeatures = [];
}

class ProcessorModel<string name, SchedMachineModel model, list<SubtargetFeature> features>
    : Processor<name, NoItineraries, features> {
  let SchedModel = model;
}

// What is defined under `let SchedModel = … in`.
class InModel {
  SchedMachineModel SchedModel = ?;
}

// Resources.

class ProcResourceKind;

class ProcResourceUnits<ProcResourceKind kind, int count> : InModel {
  ProcResourceKind Kind = kind;
  int NumUnits = count;
  ProcResourceKind Super = ?; // The larger resource that this is a part of.
  int BufferSize = -1;
}

class ProcResource<int count>
    : ProcResourceKind, ProcResourceUnits<!cast<ProcResourceKind>(NAME), count>;

class ProcResGroup<list<ProcResource> members> : ProcResourceKind, InModel {
  list<ProcResource> Resources = members;
  int BufferSize = -1;
}

class RegisterFile<int size> : InModel {
  int NumPhysRegs = size;
  list<RegisterClass> RegClasses = [];
  list<int> RegCosts = [];
  int MaxMovesEliminatedPerCycle = 0;
  bit AllowZeroMoveEliminationOnly = false;
}
class RetireControlUnit<int size, int rate> : InModel {
  int ReorderBufferSize = size;
  int MaxRetirePerCycle = rate;
}
class MemoryQueue<ProcResourceKind entries> : InModel {
  ProcResourceKind QueueDescriptor = entries;
}
class LoadQueue<ProcResourceKind entries> : MemoryQueue<entries>;
class StoreQueue<ProcResourceKind entries> : MemoryQueue<entries>;

// An instruction names a write for each result and a read for each input.

class SchedReadWrite;
class SchedWrite : SchedReadWrite;
class SchedRead : SchedReadWrite;
def ReadDefault : SchedRead;

class Sched<list<SchedReadWrite> accesses> {
  list<SchedReadWrite> SchedRW = accesses;
}

class WriteSequence<list<SchedWrite> steps, int times = 1> : SchedWrite, InModel {
  list<SchedWrite> Writes = steps;
  int Repeat = times;
}

// A model says what each of them means.

class ProcWriteResources<list<ProcResourceKind> resources> : InModel {
  list<ProcResourceKind> ProcResources = resources;
  list<int> AcquireAtCycles = [];
  list<int> ReleaseAtCycles = [];
  int Latency = 1;
  bit Unsupported = false;
  int NumMicroOps = 1;
  bit BeginGroup = false;
  bit EndGroup = false;
  bit SingleIssue = false;
  bit RetireOOO = false;
}
class WriteRes<SchedWrite write, list<ProcResourceKind> resources>
    : ProcWriteResources<resources> {
  SchedWrite WriteType = write;
}
class SchedWriteRes<list<ProcResourceKind> resources> : SchedWrite, ProcWriteResources<resources>;

class ProcReadAdvance<int cycles, list<SchedWrite> producers> : InModel {
  int Cycles = cycles;
  list<SchedWrite> ValidWrites = producers;
  bit Unsupported = false;
  list<int> CycleTunables = [];
}
class ReadAdvance<SchedRead read, int cycles, list<SchedWrite> producers = []>
    : ProcReadAdvance<cycles, producers> {
  SchedRead ReadType = read;
}
class SchedReadAdvance<int cycles, list<SchedWrite> producers = []>
    : SchedRead, ProcReadAdvance<cycles, producers>;

class SchedAlias<SchedReadWrite subject, SchedReadWrite target> : InModel {
  SchedReadWrite MatchRW = subject;
  SchedReadWrite AliasRW = target;
}

// A model can also give instructions, or classes of them, a list of its own.

def instrs;
def instregex;

class InstRW<list<SchedReadWrite> accesses, dag instructions> : InModel {
  list<SchedReadWrite> OperandReadWrites = accesses;
  dag Instrs = instructions;
}

class ItinRW<list<SchedReadWrite> accesses, list<InstrItinClass> classes> : InModel {
  list<SchedReadWrite> OperandReadWrites = accesses;
  list<InstrItinClass> MatchedItinClasses = classes;
}

// Tests on an instruction, and the functions that are made of them.

class MCInstPredicate;
class MCTrue : MCInstPredicate;
def TruePred : MCTrue;
class CheckNot<MCInstPredicate test> : MCInstPredicate { MCInstPredicate Pred = test; }
class CheckOpcode<list<Instruction> opcodes> : MCInstPredicate {
  list<Instruction> ValidOpcodes = opcodes;
}
class CheckNumOperands<int count> : MCInstPredicate { int NumOps = count; }
class CheckPredicateSequence<list<MCInstPredicate> tests> : MCInstPredicate {
  list<MCInstPredicate> Predicates = tests;
}
class CheckSameRegOperand<int first, int second> : MCInstPredicate {
  int FirstIndex = first;
  int SecondIndex = second;
}

class MCOperandPredicate<int operand> : MCInstPredicate { int OpIndex = operand; }
class CheckOperandBase<int operand> : MCOperandPredicate<operand>;
class CheckRegOperand<int operand, Register reg> : CheckOperandBase<operand> { Register Reg = reg; }
class CheckImmOperand<int operand, int value> : CheckOperandBase<operand> { int ImmVal = value; }
class CheckImmOperand_s<int operand, string value> : CheckOperandBase<operand> {
  string ImmVal = value;
}

// These three are written in C++.
class CheckNonPortable<string test> : MCInstPredicate { string CodeBlock = test; }
class CheckFunctionPredicate<string forMC, string forCodeGen> : MCInstPredicate {
  string MCInstFnName = forMC;
  string MachineInstrFnName = forCodeGen;
}
class CheckFunctionPredicateWithTII<string forMC, string forCodeGen> : MCInstPredicate {
  string MCInstFnName = forMC;
  string MachineInstrFnName = forCodeGen;
  string TIIPtrName = "TII";
}

class MCStatement;
class MCReturnStatement<MCInstPredicate test> : MCStatement { MCInstPredicate Pred = test; }
class MCOpcodeSwitchCase<list<Instruction> opcodes, MCStatement action> {
  list<Instruction> Opcodes = opcodes;
  MCStatement CaseStmt = action;
}
class MCOpcodeSwitchStatement<list<MCOpcodeSwitchCase> cases, MCStatement otherwise> : MCStatement {
  list<MCOpcodeSwitchCase> Cases = cases;
  MCStatement DefaultCase = otherwise;
}

class TIIPredicate<string name, MCStatement body> : MCInstPredicate {
  string FunctionName = name;
  MCStatement Body = body;
}

class STIPredicateDecl<string name> {
  string Name = name;
  MCInstPredicate DefaultReturnValue = TruePred;
  list<STIPredicateDecl> Delegates = [];
  bit ExpandForMC = false;
  bit OverridesBaseClassMember = false;
  bit UpdatesOpcodeMask = false;
}
class InstructionEquivalenceClass<list<Instruction> opcodes, MCInstPredicate test> {
  list<Instruction> Opcodes = opcodes;
  MCInstPredicate Predicate = test;
  list<int> OperandIndices = [];
}
class STIPredicate<STIPredicateDecl function, list<InstructionEquivalenceClass> classes> : InModel {
  STIPredicateDecl Declaration = function;
  list<InstructionEquivalenceClass> Classes = classes;
}

// Variants: the first alternative whose predicate holds is chosen.

class PredicateProlog<code text> { code Code = text; }
class SchedPredicateBase;
class SchedPredicate<code condition> : SchedPredicateBase, InModel { code Predicate = condition; }
class MCSchedPredicate<MCInstPredicate test> : SchedPredicateBase, InModel {
  MCInstPredicate Pred = test;
}
def NoSchedPred : MCSchedPredicate<TruePred>;

class SchedVar<SchedPredicateBase condition, list<SchedReadWrite> accesses> : InModel {
  SchedPredicateBase Predicate = condition;
  list<SchedReadWrite> Selected = accesses;
}

class SchedVariant<list<SchedVar> alternatives> : InModel {
  list<SchedVar> Variants = alternatives;
  bit Variadic = false; // What it selects is one operand each, not one sequence.
}
class SchedWriteVariant<list<SchedVar> alternatives> : SchedWrite, SchedVariant<alternatives>;
class SchedReadVariant<list<SchedVar> alternatives> : SchedRead, SchedVariant<alternatives>;

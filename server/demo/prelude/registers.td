// Registers, their parts, and the sets that they form.

// Names a part of a register, such as its lower half.
class SubRegIndex<int size, int offset = 0> {
  string Namespace = "";
  int Size = size;
  int Offset = offset;
  // `[a, b]` says that this is part `b` of part `a`.
  list<SubRegIndex> ComposedOf = [];
  // The smaller parts that together make up this one.
  list<SubRegIndex> CoveringSubRegIndices = [];
  SubRegRangeByHwMode SubRegRanges = ?;
}

class ComposedSubRegIndex<SubRegIndex outer, SubRegIndex inner>
    : SubRegIndex<inner.Size, !add(outer.Offset, inner.Offset)> {
  let ComposedOf = [outer, inner];
}

// A second way to spell registers in assembly, such as by their role in the ABI.
class RegAltNameIndex {
  string Namespace = "";
}
def NoRegAltName : RegAltNameIndex;

class Register<string name, list<string> otherNames = []> {
  string Namespace = "";
  string AsmName = name;
  list<string> AltNames = otherNames; // One for each of `RegAltNameIndices`.
  list<RegAltNameIndex> RegAltNameIndices = [];
  list<Register> SubRegs = [];
  list<SubRegIndex> SubRegIndices = []; // One for each of `SubRegs`.
  bit CoveredBySubRegs = false;
  bit isArtificial = false; // It only fills a gap in a larger register.
  list<int> DwarfNumbers = [];
  bits<16> HWEncoding = 0;
  list<Register> Aliases = [];
  list<int> CostPerUse = [0];
  int PositionOrder = 0;
  bit isConstant = false;
}

// Shares the DWARF numbers of another register.
class DwarfRegAlias<Register other> { Register DwarfAlias = other; }

// What an instruction can take as an operand.
class DAGOperand {
  string DecoderMethod = "";
  string OperandNamespace = "MCOI";
}

// The registers that can stand in for each other, and the types that they hold.
class RegisterClass<string namespace, list<ValueType> types, int alignment, dag members>
    : DAGOperand {
  string Namespace = namespace;
  list<ValueType> RegTypes = types;
  dag MemberList = members;
  int Alignment = alignment;
  int Size = 0; // 0 takes the size of the first type.
  RegInfoByHwMode RegInfos = ?;
  int CopyCost = 1;
  bit isAllocatable = true;
  int AllocationPriority = 0;
  list<dag> AltOrders = [];
  code AltOrderSelect = [{}];
  bit GlobalPriority = false;
  bit GeneratePressureSet = true;
}

// Makes registers by pairing the nth members of several sets.
class RegisterTuples<list<SubRegIndex> indices, list<dag> sets, list<string> names = []> {
  list<SubRegIndex> SubRegIndices = indices;
  list<dag> SubRegs = sets;
  list<string> RegAsmNames = names;
}

class RegisterCategory<list<RegisterClass> classes> {
  list<RegisterClass> Classes = classes;
}

// The classes between which GlobalISel copies freely.
class RegisterBank<string name, list<RegisterClass> classes> {
  string Name = name;
  list<RegisterClass> RegisterClasses = classes;
}

// The registers that a call leaves unchanged.
class CalleeSavedRegs<dag saved> {
  dag SaveList = saved;
  dag OtherPreserved = ?;
}

// Operators on sets. `add`, `sub`, `and`, `shl`, `trunc`, `rotl` and `rotr` are such operators
// too, and are defined with the selection nodes of those names.
def sequence;
def decimate;
def interleave;

// What GlobalISel needs to import the patterns of SelectionDAG.

class GINodeEquiv<Instruction opcode, SDNode subject> {
  Instruction I = opcode;
  SDNode Node = subject;
  bit CheckMMOIsAtomic = false;
  bit CheckMMOIsNonAtomic = false;

  // Other opcodes, for some uses of the node.
  Instruction IfSignExtend = ?;
  Instruction IfZeroExtend = ?;
  Instruction IfFloatingPoint = ?;
  Instruction IfConvergent = ?;
}

class LLT;
def s32 : LLT;
def s64 : LLT;

// One record derives from both classes of a pair.
class GIComplexOperandMatcher<LLT type, string function> { LLT Type = type; string MatcherFn = function; }
class GIComplexPatternEquiv<ComplexPattern subject> { ComplexPattern SelDAGEquivalent = subject; }

class GICustomOperandRenderer<string function> { string RendererFn = function; }
class GISDNodeXFormEquiv<SDNodeXForm subject> { SDNodeXForm SelDAGEquivalent = subject; }

// GlobalISel's combiners, which rewrite machine instructions.

// A rule, or a group if it has `Rules`.
class GICombine { list<GICombine> Rules = ?; }
class GICombineGroup<list<GICombine> members> : GICombine { let Rules = members; }

// The build names one with `-combiners=`.
class GICombiner<string cppClass, list<GICombine> members> : GICombineGroup<members> {
  string Classname = cppClass;
  string CombineAllMethodName = "tryCombineAll";
}

// Takes `(defs …), (match …), (apply …)`, or `(defs …), (combine …)`.
def empty_action;
class GICombineRule<dag names, dag first, dag second = (empty_action)> : GICombine {
  dag Defs = names;
  dag Action0 = first;
  dag Action1 = second;
  list<Predicate> Predicates = [];
  int MaxPermutations = 16; // How far the alternatives of its fragments may multiply.
}

// A C++ variable that the code in `match` passes to that in `apply`.
class GIDefMatchData<string cppType> { string Type = cppType; }

// Matches any one of several `(pattern …)` lists.
class GICombinePatFrag<dag outputs, dag inputs, list<dag> choices> {
  dag OutOperands = outputs;
  dag InOperands = inputs;
  list<dag> Alternatives = choices;
}

class GISpecialType;
// The type of a matched operand, as in `GITypeOf<"$x">`.
class GITypeOf<string operand> : GISpecialType { string OpName = operand; }
// Stands for all remaining operands. A maximum of 0 is none.
class GIVariadic<int fewest = 1, int most = 0> : GISpecialType {
  int MinArgs = fewest;
  int MaxArgs = most;
}

class GIBuiltinInst;
class MIFlagEnum<string cppName> { string EnumName = cppName; }

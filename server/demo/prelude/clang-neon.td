// A stand-in for the classes of Clang's NEON intrinsics.

include "clang-immediates.td"

foreach operator = ["op", "call", "call_mangled", "cast", "dup", "dup_typed", "literal",
                    "name_replace", "save_temp", "shuffle", "add", "highhalf", "rev"] in
  def !tolower(operator);

class MaskExpand;
foreach operand = [0, 1] in def mask # operand : MaskExpand;

class Operation<list<dag> statements = []> {
  bit Unavailable = false;
  list<dag> Ops = statements;
}
class Op<dag expression> : Operation<[expression]>;
def Builtin : Operation;

class Inst<string name, string prototype, string types, Operation body = Builtin> {
  string Name = name;
  string Prototype = prototype;
  string Types = types;
  string CartesianProductWith = "";
  Operation Operation = body;
  list<ImmCheck> ImmChecks = [];
  string ArchGuard = "";
  string TargetGuard = "";
  bit BigEndianSafe = false;
}
class VInst<string name, string prototype, string types> : Inst<name, prototype, types>;

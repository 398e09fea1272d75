// A stand-in for the classes of Clang's SVE and SME intrinsics.

include "clang-immediates.td"

class Enumerator<int id> { int Value = id; }
class MergeType<int id> : Enumerator<id>;
class EltType<int id> : Enumerator<id>;
class MemEltType<int id> : Enumerator<id>;
class FlagType<int mask> : Enumerator<mask>;
def VerifyRuntimeMode : FlagType<1>;

class Inst<string name, string prototype, string types, list<FlagType> flags = []> {
  string Name = name;
  string Prototype = prototype;
  string Types = types;
  list<FlagType> Flags = flags;
  list<ImmCheck> ImmChecks = [];
  string LLVMIntrinsic = "";
  string SVETargetGuard = "sve";
  string SMETargetGuard = "";
  string MergeSuffix = "";
  int Merge = 0;
  int MemEltType = 0;
}

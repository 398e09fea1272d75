// A small stand-in for LLVM's `RuntimeLibcallsImpl.td` and `TargetLibraryInfoImpl.td`.

def add;
def sub;

class RuntimeLibcall;
class RuntimeLibcallImpl<RuntimeLibcall call> {
  RuntimeLibcall Provides = call;
  string LibCallFuncName = NAME;
  bit IsDefault = false;
}

class RuntimeLibcallPredicate<code test> { code Cond = test; }
def AlwaysAvailable : RuntimeLibcallPredicate<"">;
class LibcallCallingConv;
def DefaultCC : LibcallCallingConv;

class LibcallImpls<dag members, RuntimeLibcallPredicate predicate = AlwaysAvailable> {
  dag MemberList = members;
  RuntimeLibcallPredicate AvailabilityPredicate = predicate;
  LibcallCallingConv CallingConv;
}
class SystemRuntimeLibrary<RuntimeLibcallPredicate triple, dag members> {
  RuntimeLibcallPredicate TriplePred = triple;
  LibcallImpls MemberList = LibcallImpls<members>;
  LibcallCallingConv DefaultLibcallCallingConv = DefaultCC;
}

class FuncArgType;
class TargetLibCall<string symbol, list<FuncArgType> arguments> {
  string String = symbol;
  list<FuncArgType> ArgumentTypes = arguments;
}

def MIX : RuntimeLibcall;
def __mix : RuntimeLibcallImpl<MIX>;
def isTiny : RuntimeLibcallPredicate<"TT.isTiny()">;
def isHosted : RuntimeLibcallPredicate<"TT.isHosted()">;

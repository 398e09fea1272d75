// Small stand-ins for the headers of MLIR's dialects that have generators of their own.
include "ods.td"

// LLVM IR

class LLVM_OpBase<string mnemonic> : Op<Toy, mnemonic> {
  string llvmBuilder = "";
  string mlirBuilder = "";
  list<int> llvmArgIndices = [];
}
class LLVM_IntrOpBase<string mnemonic> : LLVM_OpBase<mnemonic> { string llvmEnumName = mnemonic; }
class LLVM_EnumAttrCase<string name, int number> : EnumCase<name, number> {
  string llvmEnumerant = name;
}
class LLVM_EnumAttr<string name, list<EnumCase> cases> : EnumInfo<cases> {
  string llvmClassName = name;
}
class LLVM_CEnumAttr;

// SPIR-V and TOSA

class Availability {
  string cppNamespace;
  string interfaceName;
  string queryFnRetType;
  string queryFnName;
  string mergeAction;
  string initializer;
  string instanceType;
  string instance;
}
class MinVersion<int version> : Availability {
  let cppNamespace = "::toy";
  let interfaceName = "QueryVersion";
  let queryFnRetType = "int";
  let queryFnName = "getVersion";
  let mergeAction = "$overall = max($overall, $instance)";
  let initializer = "0";
  let instanceType = "int";
  let instance = !cast<string>(version);
}
class Versioned {
  list<Availability> availability = [];
  bit autogenAvailability = true;
}
class Tosa_Op<string mnemonic> : Op<Toy, mnemonic>, Versioned;
class SPIRV_Op<string mnemonic> : Op<Toy, mnemonic>, Versioned {
  bit autogenSerialization = true;
  bit hasOpcode = true;
}
class I32EnumAttrCase<string name, int number> : EnumCase<name, number>;
class SPIRV_BitEnumAttr : Attr;
class SPIRV_I32EnumAttr : Attr;

// OpenMP

class OpenMP_Clause {
  dag arguments;
  string description = "";
  string reqAssemblyFormat = "";
  string optAssemblyFormat = "";
  string extraClassDeclaration = "";
  bit ignoreArgs = false;
  bit ignoreAsmFormat = false;
  bit ignoreDesc = false;
  bit ignoreExtraDecl = false;
}
class OpenMP_Op<string mnemonic, list<OpenMP_Clause> clauses> : Op<Toy, mnemonic> {
  list<OpenMP_Clause> clauseList = clauses;
  string clausesDescription = !interleave(!foreach(it, clauses, it.description), "");
  string extraClassDeclaration = "";
}

// A small stand-in for the classes of LLVM's `DXIL.td`.

class Version;
def DXIL1_0 : Version;
class InVersion { Version dxil_version = DXIL1_0; }

class DXILOpParamType;
def FloatTy : DXILOpParamType;
class DXILOpClass;
def unary : DXILOpClass;
def UnknownOpClass : DXILOpClass;
class DXILShaderStage;
def pixel : DXILShaderStage;
class DXILAttribute;

class Overloads<list<DXILOpParamType> all> : InVersion { list<DXILOpParamType> overload_types = all; }
class Stages<list<DXILShaderStage> all> : InVersion { list<DXILShaderStage> shader_stages = all; }
class Attributes<list<DXILAttribute> all> : InVersion { list<DXILAttribute> fn_attrs = all; }

class IntrinArgSelectType;
class IntrinArgSelect { IntrinArgSelectType type; int value; }
class IntrinSelect { list<IntrinArgSelect> arg_selects = []; }

class DXILOp<int opcode, DXILOpClass shape> {
  int OpCode = opcode;
  DXILOpClass OpClass = shape;
  string Doc = "";
  DXILOpParamType result = FloatTy;
  list<DXILOpParamType> arguments = [];
  list<Overloads> overloads = [];
  list<Stages> stages = [Stages<[pixel]>];
  list<Attributes> attributes = [];
  list<IntrinSelect> intrinsics = [];
}

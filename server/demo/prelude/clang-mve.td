// A stand-in for the classes of Clang's MVE and CDE intrinsics.

class Type;
def Void : Type;
class PrimitiveType<string letter, int width> : Type {
  string kind = letter;
  int size = width;
  string nameOverride = "";
}
def s16 : PrimitiveType<"s", 16>;
def s32 : PrimitiveType<"s", 32>;
def f32 : PrimitiveType<"f", 32>;

class ComplexTypeOp;
foreach stem = ["Parameter", "Vec", "Pred", "CopyKind"] in def CTO_ # stem : ComplexTypeOp;
class CTO_Tuple : ComplexTypeOp { int n = 2; }
class CTO_Pointer : ComplexTypeOp;
class CTO_ScaleSize<int times> : ComplexTypeOp { int num = times; int denom = 1; }
class ComplexType<dag expression> : Type { dag spec = expression; }
def Scalar : ComplexType<(CTO_Parameter)>;
def Vector : ComplexType<(CTO_Vec Scalar)>;
def Wide : ComplexType<(CTO_ScaleSize<2> Scalar)>;
def Pair : ComplexType<(CTO_Tuple<> Vector)>;
def Pointer : ComplexType<(CTO_Pointer<> Scalar)>;
class unpromoted<Type inner> : Type { Type underlying_type = inner; }

class Bounds;
class IB_ConstRange<int least, int most> : Bounds { int lo = least; int hi = most; }
class IB_EltBit : Bounds { int base = 0; Type type = Scalar; }
def IB_LaneIndex : Bounds;
class Immediate<Bounds range> : Type { Type type = s32; Bounds bounds = range; }

foreach operator = ["args", "seq", "address", "unsignedflag"] in def !tolower(operator);
class Builder;
class IRBuilderBase<string call> : Builder { string prefix = call; list<int> special_params = []; }
class IRIntBase<string name, list<Type> overloads> : Builder {
  string intname = name;
  list<Type> params = overloads;
  bit appendKind = false;
}
class strictFPAlt<Builder usual, Builder strict> : Builder {
  Builder standard = usual;
  Builder strictfp = strict;
}
class CustomCodegen<string name> { string type = name; }
def add : IRBuilderBase<"add(">;

class PolymorphicNameType<int dropped> { int NumTypeSuffixesToDiscard = dropped; }
class NameOverride<string name> { string basename = name; }
class Intrinsic<list<Type> elements, Type result, dag parameters, dag lowering> {
  list<Type> params = elements;
  Type ret = result;
  dag args = parameters;
  dag codegen = lowering;
  PolymorphicNameType pnt = PolymorphicNameType<1>;
  string overrideKindLetter = "";
  string builtinExtension = "";
  bit polymorphicOnly = false;
  bit nonEvaluating = false;
  bit headerOnly = false;
}

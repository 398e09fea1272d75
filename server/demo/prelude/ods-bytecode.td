// A small stand-in for MLIR's header of bytecode.

def attr;

class Bytecode<string cppType = ""> {
  string cType = cppType;
  string cBuilder = "";
  string cParser = "";
  string cPrinter = "";
  string printerPredicate = "";
}
class WithType<string cppType, Bytecode base> : Bytecode<cppType>;
class WithGetter<string getter, Bytecode base> : Bytecode<base.cType>;
class CompositeBytecode<string cppType = ""> : Bytecode<cppType>;
class Array<Bytecode element> { Bytecode elemT = element; }
class AttributeKind : Bytecode;
class TypeKind : Bytecode;
def Attribute : AttributeKind;
def VarInt : Bytecode<"uint64_t">;

class DialectAttrOrType<dag parts> { dag members = parts; }
class DialectAttribute<dag parts> : DialectAttrOrType<parts>, AttributeKind;
def ReservedOrDead : DialectAttrOrType<(attr)>;

class DialectAttributes<string owner> {
  string dialect = owner;
  list<DialectAttrOrType> elems;
}
class DialectTypes<string owner> {
  string dialect = owner;
  list<DialectAttrOrType> elems;
}

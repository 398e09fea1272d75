// A small stand-in for MLIR's headers, with a dialect called `Toy`.
#ifndef ODS_TD
#define ODS_TD

// These classes tell the release, as in the real headers.
#ifndef MLIR_16
class CppDeprecated;
class ValueSemanticsContainerOf;
class PropConstraint;
class IntValidAlignment;
#endif

def ins;
def outs;
def region;
def successor;

class Dialect<string prefix> {
  string name = prefix;
  string cppNamespace = "::" # prefix;
  list<string> dependentDialects = [];
  dag discardableAttrs = (ins);
  bit usePropertiesForAttributes = true;
}
def Toy : Dialect<"toy">;

// Constraints

class CPred<string test> { string predExpr = test; }
class Constraint<CPred test = CPred<"true">> { CPred predicate = test; }

class TypeConstraint : Constraint { string cppType = "::mlir::Type"; }
class Type<string build = ""> : TypeConstraint { string builderCall = build; }
class Optional<Type type> : TypeConstraint { Type baseType = type; }
class Variadic<Type type> : TypeConstraint { Type baseType = type; }
class VariadicOfVariadic<Type type, string sizes> : Variadic<type> {
  string segmentAttrName = sizes;
}
def AnyType : Type;
def I32 : Type<"i32()">;

class AttrConstraint : Constraint;
class Attr<string storage = "", string build = ""> : AttrConstraint {
  string storageType = storage;
  string constBuilderCall = build;
  string convertFromStorage = "$_self";
  string defaultValue = "";
  Type valueType = ?;
  bit isOptional = false;
}
class OptionalAttr<Attr base> : Attr<base.storageType> { let isOptional = true; }
class DefaultValuedOptionalAttr<Attr base, string value> : OptionalAttr<base> {
  let constBuilderCall = base.constBuilderCall;
  let defaultValue = value;
}
class DerivedAttr : Attr;
class ConstantAttr<Attr base, string text> : AttrConstraint {
  Attr attr = base;
  string value = text;
}
def AnyAttr : Attr;
def UnitAttr : OptionalAttr<Attr<"UnitAttr">>;
def I32Attr : Attr<"IntegerAttr", "i32Attr($0)"> { let valueType = I32; }

class Property<string default = ""> : Constraint {
  string defaultValue = default;
  string optionalParser = "";
}
def I32Prop : Property;

class RegionConstraint : Constraint;
class VariadicRegion<RegionConstraint base> : RegionConstraint;
def AnyRegion : RegionConstraint;

class SuccessorConstraint : Constraint;
class VariadicSuccessor<SuccessorConstraint base> : SuccessorConstraint;
def AnySuccessor : SuccessorConstraint;

class OpVariable<Constraint base> { Constraint constraint = base; }
class Arg<Constraint base, string text = ""> : OpVariable<base> { string summary = text; }

// Traits

class Trait;
class TraitList<list<Trait> members> : Trait { list<Trait> traits = members; }
class NativeTypeTrait<string name> : Trait {
  string trait = name;
  string cppNamespace = "::mlir::TypeTrait";
}
class NativeOpTrait<string name, list<Trait> needs = []> : Trait {
  string trait = name;
  string cppNamespace = "::mlir::OpTrait";
  list<Trait> dependentTraits = needs;
}
foreach name = ["AttrSizedOperandSegments", "AttrSizedResultSegments", "SameVariadicOperandSize",
                "SameVariadicResultSize", "SameTypeOperands", "SameOperandsAndResultType",
                "FirstAttrDerivedResultType", "Elementwise"] in
  def name : NativeOpTrait<name>;
def Scalarizable : NativeOpTrait<"Scalarizable", [Elementwise]>;

class PredTrait<string text, CPred test> : Trait {
  string summary = text;
  CPred predicate = test;
}
class PredOpTrait<string text, CPred test> : PredTrait<text, test> {
  list<Trait> dependentTraits = [];
}
class AllTypesMatch<list<string> names>
    : PredOpTrait<"types match", CPred<"same($" # !interleave(names, ", $") # ")">> {
  list<string> values = names;
}
class TypesMatchWith<string text, string from, string to, string transform>
    : PredOpTrait<text, CPred<"$" # to # " == " # !subst("$_self", "$" # from, transform)>> {
  string lhs = from;
  string rhs = to;
}

class InterfaceMethod<string text, string result, string method, dag parameters = (ins)> {
  string name = method;
  dag arguments = parameters;
}
class Interface<string name, list<Interface> bases> {
  string cppInterfaceName = name;
  list<InterfaceMethod> methods = [];
  list<Interface> baseInterfaces = bases;
}
class OpInterface<string name, list<Interface> bases = []>
    : Interface<name, bases>, NativeOpTrait<name # "::Trait"> {
  let cppNamespace = "::mlir";
}
class DeclareOpInterfaceMethods<OpInterface base, list<string> names = []>
    : OpInterface<base.cppInterfaceName, base.baseInterfaces> {
  list<string> alwaysOverriddenMethods = names;
  let methods = base.methods;
}
def InferTypeOpInterface : OpInterface<"InferTypeOpInterface">;

// Operations

class CArg<string cppType, string default = ""> {
  string type = cppType;
  string defaultValue = default;
}
class OpBuilder<dag parameters> { dag dagParams = parameters; }

class Op<Dialect dialect, string mnemonic, list<Trait> given = []> {
  Dialect opDialect = dialect;
  string opName = mnemonic;
  string cppNamespace = dialect.cppNamespace;
  string summary = "";
  string description = "";
  dag arguments = (ins);
  dag results = (outs);
  dag regions = (region);
  dag successors = (successor);
  list<Trait> traits = given;
  list<OpBuilder> builders = ?;
  bit skipDefaultBuilders = false;
  string assemblyFormat = ?;
  bit hasCustomAssemblyFormat = false;
}
class Arguments<dag entries> { dag arguments = entries; }
class Results<dag entries> { dag results = entries; }

// Types and enums

class AttrOrTypeParameter<string type, string default = ""> {
  string cppType = type;
  string defaultValue = default;
  string comparator = ?;
}
class OptionalParameter<string type> : AttrOrTypeParameter<type, "{}">;
class AttributeSelfTypeParameter<string type> : AttrOrTypeParameter<type>;
class TypeBuilder<dag parameters> : OpBuilder<parameters> { bit hasInferredContextParam = false; }

class AttrOrTypeDef<Dialect owner, string class_name, list<Trait> given> {
  Dialect dialect = owner;
  string cppClassName = class_name;
  list<Trait> traits = given;
  dag parameters = (ins);
  string mnemonic = ?;
  string assemblyFormat = ?;
  bit hasCustomAssemblyFormat = false;
  list<TypeBuilder> builders = ?;
  bit skipDefaultBuilders = false;
  bit genAccessors = true;
  bit genStorageClass = true;
}
class TypeDef<Dialect owner, string name, list<Trait> given = []>
    : Type, AttrOrTypeDef<owner, name # "Type", given>;
class AttrDef<Dialect owner, string name, list<Trait> given = []>
    : Attr, AttrOrTypeDef<owner, name # "Attr", given>;

class EnumCase<string name, int number, string spelling = name> {
  string symbol = name;
  int value = number;
  string str = spelling;
}
class EnumInfo<list<EnumCase> cases> { list<EnumCase> enumerants = cases; }
class I32Enum<string name, string text, list<EnumCase> cases> : EnumInfo<cases>;
class I32BitEnum<string name, string text, list<EnumCase> cases> : EnumInfo<cases> {
  int validBits = !foldl(0, cases, all, case, !or(all, case.value));
  bit printBitEnumQuoted = false;
}

// Rewrite patterns

foreach name = ["addBenefit", "either", "location", "replaceWithValue", "returnType", "variadic"] in
  def name;

class NativeCodeCall<string call, int values = 1> {
  string expression = call;
  int numReturns = values;
}
class Pattern<dag source, list<dag> results, list<dag> conditions = [], list<dag> more = [],
              dag benefit = (addBenefit 0)> {
  dag sourcePattern = source;
  list<dag> resultPatterns = results;
  list<dag> constraints = conditions;
  list<dag> supplementalPatterns = more;
  dag benefitDelta = benefit;
}
class Pat<dag source, dag result, list<dag> conditions = []>
    : Pattern<source, [result], conditions>;

def NegOp : Op<Toy, "neg">, Arguments<(ins I32:$value)>, Results<(outs I32:$result)>;
def SubOp : Op<Toy, "sub">, Arguments<(ins I32:$lhs, I32:$rhs)>, Results<(outs I32:$result)>;
def ShiftOp : Op<Toy, "shift">, Arguments<(ins I32:$value, I32Attr:$amount)>,
              Results<(outs I32:$result)>;
def SumOp : Op<Toy, "sum">, Arguments<(ins Variadic<I32>:$terms)>, Results<(outs I32:$result)>;
def SplitOp : Op<Toy, "split">, Arguments<(ins I32:$value)>, Results<(outs I32:$low, I32:$high)>;

#endif

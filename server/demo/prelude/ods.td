// A small stand-in for MLIR's headers, with a dialect called `Toy`.
#ifndef ODS_TD
#define ODS_TD

// These classes tell the release, as in the real headers.
#ifndef MLIR_16
class CppDeprecated;
class ValueSemanticsContainerOf;
class OptionalTypesMatchWith;
class ConfinedProp;
class PropConstraint { string interfaceType = ""; }
class IntValidAlignment;
#endif

class Deprecated<string reason> { string odsDeprecated = reason; }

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
  string summary = "";
  string description = "";
  string extraClassDeclaration = "";
  bit hasCanonicalizer = false;
  bit hasConstantMaterializer = false;
  bit hasNonDefaultDestructor = false;
  bit hasOperationAttrVerify = false;
  bit hasOperationInterfaceFallback = false;
  bit hasRegionArgAttrVerify = false;
  bit hasRegionResultAttrVerify = false;
  bit isExtensible = false;
  bit useDefaultAttributePrinterParser = false;
  bit useDefaultTypePrinterParser = false;
}
def Toy : Dialect<"toy">;

// Constraints

class Pred;
class CPred<string test> : Pred { string predExpr = test; }
class CombinedPred<list<Pred> parts> : Pred { list<Pred> children = parts; }
class Concat<string head, Pred part, string tail> : CombinedPred<[part]> {
  string prefix = head;
  string suffix = tail;
}
class SubstLeaves<string old, string new, Pred part> : CombinedPred<[part]> {
  string pattern = old;
  string replacement = new;
}
class StrFunc;

class Constraint<Pred test = CPred<"true">> {
  Pred predicate = test;
  string summary = "";
}

class TypeConstraint : Constraint {
  string cppType = "::mlir::Type";
  string cppFunctionName = "";
}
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
  string returnType = storage;
  string constBuilderCall = build;
  string convertFromStorage = "$_self";
  string defaultValue = "";
  Type valueType = ?;
  Attr baseAttr = ?;
  bit isOptional = false;
}
class OptionalAttr<Attr base> : Attr<base.storageType> {
  let baseAttr = base;
  let isOptional = true;
}
class DefaultValuedOptionalAttr<Attr base, string value> : OptionalAttr<base> {
  let constBuilderCall = base.constBuilderCall;
  let defaultValue = value;
}
class DefaultValuedAttr<Attr base, string value> : Attr<base.storageType, base.constBuilderCall> {
  let baseAttr = base;
  let defaultValue = value;
}
class DerivedAttr<string type = "", string body = "", string convert = "$_self"> : Attr {
  let convertFromStorage = convert;
}
class TypedArrayAttrBase<Attr element> : Attr<"ArrayAttr"> { Attr elementAttr = element; }
class ElementsAttrBase : Attr<"ElementsAttr">;
class IntElementsAttrBase : ElementsAttrBase;
class FloatElementsAttr : ElementsAttrBase;
class RankedFloatElementsAttr : ElementsAttrBase;
class DenseArrayAttrBase : ElementsAttrBase;
class TypeAttrBase : Attr;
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
  string storageType = "int32_t";
  string interfaceType = "int32_t";
}
class ConstantProp : Property;
def I32Prop : Property;

class RegionConstraint : Constraint;
class VariadicRegion<RegionConstraint base> : RegionConstraint;
def AnyRegion : RegionConstraint;

class SuccessorConstraint : Constraint;
class VariadicSuccessor<SuccessorConstraint base> : SuccessorConstraint;
def AnySuccessor : SuccessorConstraint;

class OpVariable<Constraint base, string text> {
  Constraint constraint = base;
  string summary = text;
}
class Arg<Constraint base, string text = ""> : OpVariable<base, text>;

// Traits

class Trait;
class TraitList<list<Trait> members> : Trait { list<Trait> traits = members; }
class NativeTrait<string name, string kind> : Trait {
  string trait = name;
  string cppNamespace = "::mlir::" # kind # "Trait";
}
class NativeTypeTrait<string name> : NativeTrait<name, "Type">;
class NativeOpTrait<string name, list<Trait> needs = []> : NativeTrait<name, "Op"> {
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
class ShapedTypeMatchesElementCountAndTypes<string whole, string parts>
    : PredOpTrait<"elements match", CPred<"fits($" # whole # ", $" # parts # ")">> {
  string shaped = whole;
  string elements = parts;
}

class InterfaceMethod<string text, string result, string method, dag parameters = (ins)> {
  string name = method;
  string description = text;
  string returnType = result;
  dag arguments = parameters;
  string body = "";
  string defaultBody = "";
}
class Interface<string name, list<Interface> bases> {
  string cppInterfaceName = name;
  list<InterfaceMethod> methods = [];
  list<Interface> baseInterfaces = bases;
  string cppNamespace = "";
  string extraClassDeclaration = "";
  string extraSharedClassDeclaration = "";
  string extraClassOf = "";
}
class OpInterface<string name, list<Interface> bases = []>
    : Interface<name, bases>, NativeOpTrait<name # "::Trait"> {
  let cppNamespace = "::mlir";
}
class TypeInterface<string name> : Interface<name, []>;
class AttrInterface<string name> : Interface<name, []>;
class DialectInterface<string name> : Interface<name, []>;
class DeclareInterfaceMethods<list<string> names> { list<string> alwaysOverriddenMethods = names; }
class DeclareOpInterfaceMethods<OpInterface base, list<string> names = []>
    : DeclareInterfaceMethods<names>, OpInterface<base.cppInterfaceName, base.baseInterfaces> {
  let methods = base.methods;
}
def InferTypeOpInterface : OpInterface<"InferTypeOpInterface">;

// Operations

class CArg<string cppType, string default = ""> {
  string type = cppType;
  string defaultValue = default;
}
class OpBuilder<dag parameters> { dag dagParams = parameters; }
class OpDocGroup {
  string summary;
  string description;
}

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
  bit hasVerifier = false;
  bit hasRegionVerifier = false;
  bit hasCanonicalizer = false;
  bit hasCanonicalizeMethod = false;
  bit hasFolder = false;
  OpDocGroup opDocGroup = ?;
}
class Arguments<dag entries> { dag arguments = entries; }
class Results<dag entries> { dag results = entries; }

// Types and enums

class AttrOrTypeParameter<string type, string default = ""> {
  string cppType = type;
  string defaultValue = default;
  string comparator = ?;
  string summary = "";
}
class OptionalParameter<string type> : AttrOrTypeParameter<type, "{}">;
class AttributeSelfTypeParameter<string type> : AttrOrTypeParameter<type>;
class AttrOrTypeBuilder<dag parameters> : OpBuilder<parameters> {
  bit hasInferredContextParam = false;
}
class TypeBuilder<dag parameters> : AttrOrTypeBuilder<parameters>;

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
  bit genMnemonicAlias = false;
  bit genVerifyDecl = false;
  string description = "";
  string cppBaseClassName = "";
  string extraClassDeclaration = "";
  string extraClassDefinition = "";
}
class TypeDef<Dialect owner, string name, list<Trait> given = []>
    : Type, AttrOrTypeDef<owner, name # "Type", given> {
  string typeName = owner.name # "." # name;
}
class AttrDef<Dialect owner, string name, list<Trait> given = []>
    : Attr, AttrOrTypeDef<owner, name # "Attr", given> {
  string attrName = owner.name # "." # name;
}

class EnumCase<string name, int number, string spelling = name> {
  string symbol = name;
  int value = number;
  string str = spelling;
}
class EnumInfo<list<EnumCase> cases> {
  string className = "Enum";
  string cppNamespace = "";
  list<EnumCase> enumerants = cases;
  string underlyingType = "uint32_t";
  string stringToSymbolFnName = "symbolize" # className;
  string symbolToStringFnName = "stringify" # className;
  string symbolToStringFnRetType = "::llvm::StringRef";
}
class I32Enum<string name, string text, list<EnumCase> cases> : EnumInfo<cases>;
class EnumAttrInfo<list<EnumCase> cases> : EnumInfo<cases> { bit genSpecializedAttr = true; }
class BitEnumBase<list<EnumCase> cases> {
  int validBits = !foldl(0, cases, all, case, !or(all, case.value));
  bit printBitEnumQuoted = false;
}
class I32BitEnum<string name, string text, list<EnumCase> cases>
    : EnumInfo<cases>, BitEnumBase<cases>;
class BitEnumAttr<list<EnumCase> cases> : EnumAttrInfo<cases>, BitEnumBase<cases>;
class EnumAttr<Dialect owner, EnumInfo info, string name> : AttrDef<owner, name> {
  EnumInfo enum = info;
  let mnemonic = name;
  let parameters = (ins "Enum":$value);
  let assemblyFormat = "$value";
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

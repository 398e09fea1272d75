//! MLIR's dialects, operations, types, attributes, interfaces and rewrite patterns.

use super::RequiredFields;

schema! {
    class Dialect {
        string name;
        string summary;
        string description;
        string cppNamespace;
        list dependentDialects;
        dag discardableAttrs [19..];
        string extraClassDeclaration;
        /// Only tells the releases that are too old to judge.
        int emitAccessorPrefix [15];
        bit hasCanonicalizer;
        bit hasConstantMaterializer;
        bit hasNonDefaultDestructor;
        bit hasOperationAttrVerify;
        bit hasOperationInterfaceFallback;
        bit hasRegionArgAttrVerify;
        bit hasRegionResultAttrVerify;
        bit isExtensible;
        bit useDefaultAttributePrinterParser;
        bit useDefaultTypePrinterParser;
        bit usePropertiesForAttributes [17..=22];
    }
    class Op {
        record opDialect;
        string opName;
        string cppNamespace;
        string summary;
        string description;
        dag arguments;
        dag results;
        dag regions;
        dag successors;
        list traits;
        list builders;
        bit skipDefaultBuilders;
        string assemblyFormat;
        bit hasCustomAssemblyFormat;
        bit hasVerifier;
        bit hasRegionVerifier;
        bit hasCanonicalizer;
        bit hasCanonicalizeMethod;
        bit hasFolder;
        record opDocGroup [17..];
    }
    class OpDocGroup [17..] {
        string summary;
        string description;
    }
    class OpVariable {
        record constraint;
        string summary;
    }
    class OpBuilder {
        dag dagParams;
    }
    class CArg {
        string r#type;
        string defaultValue;
    }
    class AttrOrTypeDef {
        string mnemonic;
        string description;
        string cppBaseClassName;
        dag parameters;
        list traits;
        list builders;
        bit skipDefaultBuilders;
        string assemblyFormat;
        bit hasCustomAssemblyFormat;
        bit genAccessors;
        bit genMnemonicAlias [21..];
        bit genStorageClass;
        bit genVerifyDecl;
        string extraClassDeclaration;
        string extraClassDefinition;
    }
    class TypeDef {
        record dialect;
        string cppClassName;
        string typeName [18..];
        string summary;
    }
    class AttrDef {
        record dialect;
        string cppClassName;
        string attrName [18..];
        string summary;
    }
    class AttrOrTypeBuilder {
        dag dagParams;
        bit hasInferredContextParam;
    }
    class AttrOrTypeParameter {
        string cppType;
        string summary;
        string comparator;
        string defaultValue;
    }
    class AttributeSelfTypeParameter {}
    class Constraint {
        record predicate;
        string summary;
    }
    class TypeConstraint {
        string cppType [20..];
        string cppClassName [16..=19];
        string cppFunctionName [20..];
    }
    class Type {
        string builderCall;
    }
    class Variadic {
        record baseType;
    }
    class VariadicOfVariadic {
        string segmentAttrName;
    }
    class Optional {
        record baseType;
    }
    class AttrConstraint {}
    class Attr {
        string storageType;
        string returnType;
        string convertFromStorage;
        string constBuilderCall;
        string defaultValue;
        record valueType;
        record baseAttr;
        bit isOptional;
    }
    class OptionalAttr {}
    class TypeAttrBase {}
    class TypedArrayAttrBase {
        record elementAttr;
    }
    class ElementsAttrBase {}
    class IntElementsAttrBase {}
    class FloatElementsAttr {}
    class RankedFloatElementsAttr {}
    class DenseArrayAttrBase {}
    class EnumAttr {
        record r#enum;
    }
    class DerivedAttr {}
    class ConstantAttr {
        record attr;
    }
    class PropConstraint [21..] {
        string interfaceType;
    }
    class Property [17..] {
        string storageType;
        string interfaceType;
        string defaultValue;
        string optionalParser [20..];
    }
    class ConstantProp [21..] {}
    class RegionConstraint {}
    class VariadicRegion {}
    class SuccessorConstraint {}
    class VariadicSuccessor {}
    class Pred {}
    class CPred {
        string predExpr;
    }
    class CombinedPred {
        list children;
    }
    class Concat {
        string prefix;
        string suffix;
    }
    class SubstLeaves {
        string pattern;
        string replacement;
    }
    class StrFunc {}
    class EnumInfo [21..] {
        string className;
        string cppNamespace;
        list enumerants;
        string underlyingType;
        string stringToSymbolFnName;
        string symbolToStringFnName;
        string symbolToStringFnRetType;
    }
    class EnumAttrInfo {
        bit genSpecializedAttr;
        list enumerants;
        string underlyingType;
        string symbolToStringFnRetType;
    }
    class EnumCase [21..] {
        string symbol;
        string str;
        int value;
    }
    class EnumAttrCaseInfo [16..=20] {
        string symbol;
        string str;
        int value;
    }
    class BitEnumBase [21..] {
        int validBits;
        bit printBitEnumQuoted;
    }
    class BitEnumAttr {
        int validBits;
    }
    class TraitList {
        list traits;
    }
    class NativeTrait {
        string r#trait;
        string cppNamespace;
    }
    /// Stands for every trait of an op: each kind declares `dependentTraits` itself.
    class NativeOpTrait {
        list dependentTraits;
    }
    class PredTrait {
        record predicate;
    }
    class AllTypesMatch {
        list values;
    }
    class TypesMatchWith {
        string lhs;
        string rhs;
    }
    class ShapedTypeMatchesElementCountAndTypes [21..] {
        string shaped;
        string elements;
    }
    class Interface {
        string cppInterfaceName;
        string cppNamespace;
        list methods;
        list baseInterfaces;
        string extraClassDeclaration;
        string extraSharedClassDeclaration;
        string extraClassOf;
    }
    class InterfaceMethod {
        string name;
        string description;
        string returnType;
        dag arguments;
        string body;
        string defaultBody;
    }
    class DeclareInterfaceMethods {
        list alwaysOverriddenMethods;
    }
    class OpInterface {}
    class TypeInterface {}
    class AttrInterface {}
    class DialectInterface [22..] {}
    class Pattern {
        dag sourcePattern;
        list resultPatterns;
        list supplementalPatterns [18..];
        list constraints;
        dag benefitDelta;
    }
    class NativeCodeCall {
        string expression;
        int numReturns;
    }
    class Deprecated {
        string odsDeprecated;
    }
    /// This and the next two only tell the release.
    class CppDeprecated [17..] {}
    class ValueSemanticsContainerOf [19..] {}
    class OptionalTypesMatchWith [18..] {}
    class ConfinedProp [20..] {}
    class IntValidAlignment [22..] {}
}

pub(crate) static DOC_GROUP: RequiredFields =
    required_fields![self::OpDocGroup: summary, description];

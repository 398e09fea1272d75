//! Features, calling conventions, mappings, compression, fusions, searchable tables and intrinsics.

schema! {
    class SubtargetFeature {
        string Name;
        string FieldName [17..];
        string Attribute [16];
        string Value;
        string Desc;
        record InlineBehavior [23..];
        list Implies;
    }
    class Processor {
        string Name;
        record SchedModel;
        record ProcItin;
        list Features;
        list TuneFeatures;
    }
    class ProcessorModel {}
    class CallingConv {
        list Actions;
        bit Custom;
    }
    class CCPredicateAction {
        record SubAction;
    }
    class CCIf {
        string Predicate;
    }
    class CCIfType {
        list VTs;
    }
    class CCAssignToReg {
        list RegList;
    }
    class CCAssignToRegTuple [21..] {
        list RegList;
    }
    class CCAssignToRegWithShadow {
        list RegList;
        list ShadowRegList;
    }
    class CCAssignToStack {
        int Size;
        int Align;
    }
    class CCAssignToStackWithShadow {
        int Size;
        int Align;
        list ShadowRegList;
    }
    class CCPassByVal {
        int Size;
        int Align;
    }
    class CCPromoteToType {
        record DestTy;
    }
    class CCPromoteToUpperBitsInType {
        record DestTy;
    }
    class CCBitConvertToType {
        record DestTy;
    }
    class CCTruncToType {
        record DestTy;
    }
    class CCPassIndirect {
        record DestTy;
    }
    class CCDelegateTo {
        record CC;
    }
    class CCCustom {
        string FuncName;
    }
    class InstrMapping {
        string FilterClass;
        list RowFields;
        list ColFields;
        list KeyCol;
        list ValueCols;
    }
    class PseudoInstExpansion {
        dag ResultInst;
    }
    class CompressPat {
        dag Input;
        dag Output;
        list Predicates;
        bit isCompressOnly;
    }
    class Fusion [18..] {
        list Predicates;
    }
    class FusionPredicate [18..] {
        record Target;
    }
    class FusionPredicateWithCode [18..] {
        string Predicate;
    }
    class FusionPredicateWithMCInstPredicate [18..] {
        record Predicate;
    }
    class BothFusionPredicateWithMCInstPredicate [18..] {}
    class WildcardPred [18..] {}
    class OneUsePred [18..] {}
    class TieReg [18..] {
        int FirstOpIdx;
        int SecondOpIdx;
    }
    class SameReg [19..=20] {}
    class FirstInstHasSameReg [21..] {}
    class SecondInstHasSameReg [21..] {}
    class GenericEnum {
        string FilterClass;
        string NameField;
        string ValueField;
    }
    class GenericTable {
        string FilterClass;
        string FilterClassField [18..];
        list Fields;
        list PrimaryKey;
        string PrimaryKeyName;
        bit PrimaryKeyEarlyOut;
        bit PrimaryKeyReturnRange [19..];
        bit DisallowSparseTable [23..];
    }
    class SearchIndex {
        record Table;
        list Key;
        bit EarlyOut;
    }
    class SearchableTable {
        list SearchableFields;
        string EnumNameField;
        string EnumValueField;
    }
    class IIT_Base [17..] {}
    class LLVMHalfElementsVectorType [16..=20] {}
    class Intrinsic {
        string LLVMName;
        string TargetPrefix;
        string TargetFeatures [23..];
        list RetTypes;
        list ParamTypes;
        list IntrProperties;
        bit DisableDefaultAttributes;
    }
    class IntrinsicProperty {}
    /// Mixed into an `Intrinsic`, as is `MSBuiltin`.
    class ClangBuiltin {
        string ClangBuiltinName;
    }
    class MSBuiltin {
        string MSBuiltinName;
    }
    class LLVMType {
        record VT;
    }
    class LLVMMatchType {
        int Number [16..=22];
        int OverloadIndex [23..];
    }
    class LLVMPartiallyDependentType [23..] {}
    class TypeInfoGen [17..] {}
    /// Stands for every property of one argument: each declares `ArgNo` itself.
    class ImmArg {
        int ArgNo;
        record Default [23..];
    }
    class DefaultValue [23..] {
        int Value;
    }
    class ArgInfo [22..] {}
    class IntrinsicMemoryLocation [22..] {}
    class IntrWrite [22..] {
        list MemLoc;
    }
    class IntrRead [22..] {
        list MemLoc;
    }
}

// The records that the smaller backends turn into tables and functions.

// Calling conventions.

class CCAction;
class CallingConv<list<CCAction> actions> {
  list<CCAction> Actions = actions;
  bit Custom = false; // It is written in C++.
}

class CCPredicateAction<CCAction action> : CCAction { CCAction SubAction = action; }
class CCIf<string test, CCAction action> : CCPredicateAction<action> { string Predicate = test; }
class CCIfType<list<ValueType> types, CCAction action> : CCPredicateAction<action> {
  list<ValueType> VTs = types;
}
class CCAssignToReg<list<Register> registers> : CCAction { list<Register> RegList = registers; }
class CCAssignToRegTuple<list<string> names> : CCAction { list<string> RegList = names; }
class CCAssignToRegWithShadow<list<Register> registers, list<Register> shadows> : CCAction {
  list<Register> RegList = registers;
  list<Register> ShadowRegList = shadows;
}
class CCOnStack<int size, int alignment> : CCAction {
  int Size = size;
  int Align = alignment;
}
class CCAssignToStack<int size, int alignment> : CCOnStack<size, alignment>;
class CCAssignToStackWithShadow<int size, int alignment, list<Register> shadows>
    : CCOnStack<size, alignment> {
  list<Register> ShadowRegList = shadows;
}
class CCPassByVal<int size, int alignment> : CCOnStack<size, alignment>;
class CCDelegateTo<CallingConv other> : CCAction { CallingConv CC = other; }
class CCCustom<string function> : CCAction { string FuncName = function; }
class CCPromoteToType<ValueType type> : CCAction { ValueType DestTy = type; }
class CCPromoteToUpperBitsInType<ValueType type> : CCAction { ValueType DestTy = type; }
class CCBitConvertToType<ValueType type> : CCAction { ValueType DestTy = type; }
class CCTruncToType<ValueType type> : CCAction { ValueType DestTy = type; }
class CCPassIndirect<ValueType type> : CCAction { ValueType DestTy = type; }

// Relations between instructions.

// Maps each instruction in the key column to those of its row in the value columns.
class InstrMapping {
  string FilterClass;
  list<string> RowFields = [];
  list<string> ColFields = [];
  list<string> KeyCol = [];
  list<list<string>> ValueCols = [];
}

class PseudoInstExpansion<dag result> {
  dag ResultInst = result;
  bit isPseudo = true;
}

class CompressPat<dag full, dag compressed, list<Predicate> predicates = []> {
  dag Input = full;
  dag Output = compressed;
  list<Predicate> Predicates = predicates;
  bit isCompressOnly = false;
}

// Searchable tables. Each collects the records of its `FilterClass`.

class GenericEnum {
  string FilterClass;
  string NameField;
  string ValueField;
}

class GenericTable {
  string FilterClass;
  string FilterClassField = ?; // A bit that an entry must set to be in the table.
  list<string> Fields;
  list<string> PrimaryKey;
  string PrimaryKeyName;
  bit PrimaryKeyEarlyOut = false;
  bit PrimaryKeyReturnRange = false;
}

class SearchIndex {
  GenericTable Table;
  list<string> Key;
  bit EarlyOut = false;
}

// In the older style, each direct subclass of this is a table of all its fields.
class SearchableTable {
  list<string> SearchableFields;
  string EnumNameField = "Name";
  string EnumValueField;
}

// The function that stands for an intrinsic in C.
class ClangBuiltin<string name> { string ClangBuiltinName = name; }
class MSBuiltin<string name> { string MSBuiltinName = name; }

// Pairs of instructions that a processor runs as one.

class FusionTarget;
foreach which = ["first", "second", "both"] in
  def which#_fusion_target : FusionTarget;

class FusionPredicate<FusionTarget subject> { FusionTarget Target = subject; }
class FusionPredicateWithCode<code test> : FusionPredicate<both_fusion_target> {
  code Predicate = test;
}
class FusionPredicateWithMCInstPredicate<FusionTarget subject, MCInstPredicate test>
    : FusionPredicate<subject> {
  MCInstPredicate Predicate = test;
}
class BothFusionPredicateWithMCInstPredicate<MCInstPredicate test>
    : FusionPredicateWithMCInstPredicate<both_fusion_target, test>;
class WildcardPred : FusionPredicate<first_fusion_target>;
class OneUsePred : FusionPredicate<first_fusion_target>;
class FirstInstHasSameReg : FusionPredicate<first_fusion_target>;
class SecondInstHasSameReg : FusionPredicate<second_fusion_target>;
class TieReg<int first, int second> : FusionPredicate<both_fusion_target> {
  int FirstOpIdx = first;
  int SecondOpIdx = second;
}
class Fusion<list<FusionPredicate> predicates> { list<FusionPredicate> Predicates = predicates; }

// A stand-in for the classes of Clang's small tables.

// Documentation comments
class Command<string word> {
  string Name = word;
  string EndCommandName = "";
  int NumArgs = 0;
  bit IsBlockCommand = false;
  bit IsBriefCommand = false;
  bit IsDeclarationCommand = false;
  bit IsDeprecatedCommand = false;
  bit IsEmptyParagraphAllowed = false;
  bit IsFunctionDeclarationCommand = false;
  bit IsHeaderfileCommand = false;
  bit IsInlineCommand = false;
  bit IsParCommand = false;
  bit IsParamCommand = false;
  bit IsRecordLikeDeclarationCommand = false;
  bit IsRecordLikeDetailCommand = false;
  bit IsReturnsCommand = false;
  bit IsTParamCommand = false;
  bit IsThrowsCommand = false;
  bit IsVerbatimBlockCommand = false;
  bit IsVerbatimBlockEndCommand = false;
  bit IsVerbatimLineCommand = false;
}
class VerbatimBlockCommand<string word> : Command<word>;
class Tag<string word> {
  string Spelling = word;
  bit EndTagForbidden = false;
  bit EndTagOptional = false;
}
class NCR<string word, int character> {
  string Spelling = word;
  int CodePoint = character;
}

// OpenCL
class Type<string word> {
  string Name = word;
  string AccessQualifier = "";
  string AddrSpace = "";
  int VecWidth = 1;
}
class TypeList<list<Type> all> { list<Type> List = all; }
class IntList<string word, list<int> all> {
  string Name = word;
  list<int> List = all;
}
class GenericType<string word, TypeList elements, IntList sizes> : Type<word> {
  TypeList TypeList = elements;
  IntList VectorList = sizes;
}
class FunctionExtension<string word> { string ExtName = word; }
class Version;
class Builtin<string word, list<Type> types> {
  string Name = word;
  list<Type> Signature = types;
  FunctionExtension Extension = FunctionExtension<"">;
  Version MinVersion = Version<>;
  Version MaxVersion = Version<>;
  bit IsConst = false;
  bit IsConv = false;
  bit IsPure = false;
}
def Float : Type<"float">;

// The constant interpreter
class ArgType {
  string Name;
  bit AsRef = false;
}
class TypeClass { list<Type> Types; }
class Opcode {
  string Name = "";
  list<ArgType> Args = [];
  list<TypeClass> Types = [];
  bit CanReturn = false;
  bit ChangesPC = false;
  bit HasCustomEval = false;
  bit HasCustomLink = false;
  bit HasGroup = false;
}
class AluOpcode : Opcode;

// The syntax tree
class NodeType<NodeType parent> {
  NodeType base = parent;
  string documentation;
}
class External<NodeType parent> : NodeType<parent>;
class Unconstrained<NodeType parent> : NodeType<parent>;
class Role<string word, NodeType child> {
  string role = word;
  NodeType syntax = child;
}
class Sequence<NodeType parent> : NodeType<parent> { list<Role> children; }
def Node : External<?>;

// CIR
class LoweringConstructor;
class CIR_Op {
  bit hasCXXABILowering = false;
  bit hasLLVMLowering = true;
  string llvmOp = "";
  LoweringConstructor customLLVMLoweringConstructorDecl;
}

// Syntaxes of assembly, and other ways to spell an instruction.

class AsmParserVariant {
  string Name = "";
  int Variant = 0; // Which alternative of `{first|second}` it reads.
  string CommentDelimiter = "";
  string RegisterPrefix = "";
  string SeparatorCharacters = " \t,";  // Each divides two words.
  string TokenizingCharacters = "[]*!"; // Each is a word by itself.
  string BreakCharacters = "";          // Each starts a new word.
}
def DefaultAsmParserVariant : AsmParserVariant;

class SubtargetFeature<string name, string member, string value, string description,
                       list<SubtargetFeature> implied = []> {
  string Name = name;
  string FieldName = member;
  string Value = value;
  string Desc = description;
  list<SubtargetFeature> Implies = implied;
}

// Lets the assembler test a `Predicate`: `(all_of FeatureA, (not FeatureB))`.
class AssemblerPredicate<dag condition, string name = ""> {
  bit AssemblerMatcherPredicate = true;
  dag AssemblerCondDag = condition;
  string PredicateName = name;
}
def all_of;
def any_of;

// Text that assembles to `result`. With a priority above 0, the instruction is printed so too.
class InstAlias<string text, dag result, int priority = 1, string syntax = ""> {
  string AsmString = text;
  dag ResultInst = result;
  int EmitPriority = priority;
  string AsmVariantName = syntax;
  list<Predicate> Predicates = [];
  bit UseInstAsmMatchConverter = true;
}

class MnemonicAlias<string from, string to, string syntax = ""> {
  string FromMnemonic = from;
  string ToMnemonic = to;
  string AsmVariantName = syntax;
  list<Predicate> Predicates = [];
}

// The word `from` is accepted wherever an assembly string has `to`.
class TokenAlias<string from, string to> {
  string FromToken = from;
  string ToToken = to;
}

// A stand-in for the classes of command-line options.

class OptionKind<string name, int precedence = 0> {
  string Name = name;
  int Precedence = precedence;
  bit Sentinel = false;
}
def KIND_FLAG : OptionKind<"Flag">;
def KIND_JOINED : OptionKind<"Joined", 1>;
def KIND_SEPARATE : OptionKind<"Separate">;

class OptionFlag;
class OptionVisibility;
def DefaultVis : OptionVisibility;

class OptionGroup<string name> {
  string Name = name;
  list<OptionFlag> Flags = [];
  list<OptionVisibility> Visibility = [];
}

class HelpTextVariant {
  string Text;
  list<OptionVisibility> Visibilities;
}

class Option<list<string> prefixes, string name, OptionKind kind> {
  list<string> Prefixes = prefixes;
  string Name = name;
  OptionKind Kind = kind;
  int NumArgs = 0;
  string EnumName;
  OptionGroup Group;
  list<OptionFlag> Flags = [];
  list<OptionVisibility> Visibility = [DefaultVis];

  Option Alias;
  list<string> AliasArgs = [];

  string HelpText;
  list<HelpTextVariant> HelpTextsForVariants = [];
  string MetaVarName;
  string Values;
  string ValuesCode;

  string KeyPath;
  string DefaultValue = "0";
  list<string> NormalizedValues;
  string NormalizedValuesScope = "";
  string Normalizer = "";
  string Denormalizer = "";
  string ValueMerger = "";
  string ValueExtractor = "";
  string ImpliedCheck = "";
  string MacroPrefix = "";
  string ShouldParse = "";
  bit ShouldAlwaysEmit = false;
}

class Flag<list<string> prefixes, string name> : Option<prefixes, name, KIND_FLAG>;
class Joined<list<string> prefixes, string name> : Option<prefixes, name, KIND_JOINED>;
class Separate<list<string> prefixes, string name> : Option<prefixes, name, KIND_SEPARATE>;

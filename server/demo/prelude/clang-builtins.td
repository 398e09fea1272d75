// A stand-in for the classes of Clang's builtin functions.

class Attribute<string letter> { string Mangling = letter; }
def NoThrow : Attribute<"n">;

class NamePrefix<string text> { string Spelling = text; }

class DocumentationCategory<string name> { string Name = name; }
class Documentation { DocumentationCategory Category = DocumentationCategory<"General">; }

class Builtin {
  list<string> Spellings;
  string Prototype;
  list<string> ArgNames = [];
  list<Attribute> Attributes = [];
  list<Documentation> Documentation = [Documentation<>];
  string Namespace;
  NamePrefix RequiredNamePrefix;
  bit EnableOpenCLLong = false;
  bit RequiresUndef = false;
}

class AtomicBuiltin : Builtin;
class LangBuiltin<string languages> : Builtin { string Languages = languages; }
class TargetBuiltin : Builtin { string Features = ""; }
class TargetLibBuiltin : TargetBuiltin { string Header; }

class LibBuiltin<string header> : Builtin {
  string Header = header;
  string Languages = "ALL_LANGUAGES";
  bit AddBuiltinPrefixedAlias = false;
}

class Template<list<string> types, list<string> affixes> {
  list<string> Substitutions = types;
  list<string> Affixes = affixes;
  bit AsPrefix = false;
}

// Not one of Clang's: a builtin that is spelt as its record.
class Function<string prototype> : Builtin {
  let Spellings = [NAME];
  let Prototype = prototype;
}

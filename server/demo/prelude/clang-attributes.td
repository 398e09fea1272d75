// A stand-in for the classes of Clang's attributes.
include "clang-nodes.td"

class DocumentationCategory<string title> { string Name = title; }
def DocCatFunction : DocumentationCategory<"Function Attributes">;
class Documentation {
  DocumentationCategory Category;
  code Content;
  string Heading = "";
  string Label = "";
}
def InternalOnly : Documentation { let Category = DocumentationCategory<"InternalOnly">; }
let Category = DocumentationCategory<"Undocumented">, Content = "" in
def Undocumented : Documentation;

class Spelling<string word, string syntax, int date = 1> {
  string Name = word;
  string Variety = syntax;
  int Version = date;
}
class GNU<string word> : Spelling<word, "GNU">;
class Declspec<string word> : Spelling<word, "Declspec">;
class HLSLAnnotation<string word> : Spelling<word, "HLSLAnnotation">;
class Pragma<string scope, string word> : Spelling<word, "Pragma"> { string Namespace = scope; }
class CXX11<string scope, string word, int date = 1> : Spelling<word, "CXX11", date> {
  string Namespace = scope;
}
class GCC<string word, bit inC = true> : Spelling<word, "GCC"> { bit AllowInC = inC; }
class Clang<string word, bit inC = true> : Spelling<word, "Clang"> { bit AllowInC = inC; }
class Accessor<string method, list<Spelling> picked> {
  string Name = method;
  list<Spelling> Spellings = picked;
}

class Argument<string key, bit isOptional = false> {
  string Name = key;
  bit Optional = isOptional;
  bit Fake = false;
}
class IntArgument<string key, bit isOptional = false> : Argument<key, isOptional>;
class DefaultIntArgument<string key, int value> : IntArgument<key, true> { int Default = value; }
class DeclArgument<DeclNode node, string key> : Argument<key> { DeclNode Kind = node; }
class TypeArgument<string key> : Argument<key>;
class VariadicExprArgument<string key> : Argument<key, true>;
class EnumArgument<string key, string enum, list<string> words, list<string> enumerators>
    : Argument<key> {
  string Type = enum;
  list<string> Values = words;
  list<string> Enums = enumerators;
  bit IsExternalType = false;
  bit IsCovered = true;
  bit IsString = false;
}

class SubsetSubject<AttrSubject of, code test, string wording> : AttrSubject {
  AttrSubject Base = of;
  code CheckCode = test;
  string DiagSpelling = wording;
}
class SubjectDiag;
def WarnDiag : SubjectDiag;
class SubjectList<list<AttrSubject> all, SubjectDiag severity = WarnDiag, string wording = ""> {
  list<AttrSubject> Subjects = all;
  SubjectDiag Diag = severity;
  string CustomDiag = wording;
}
class AttrSubjectMatcherRule<string word, list<AttrSubject> matched> {
  string Name = word;
  list<AttrSubject> Subjects = matched;
  list<AttrSubjectMatcherRule> Constraints = [];
}
class AttrSubjectMatcherAggregateRule<AttrSubject matched> { AttrSubject Subject = matched; }
def MatchFunction : AttrSubjectMatcherRule<"function", [Function]>;

class LangOpt<string option, code test = ""> {
  string Name = option;
  code CustomCode = test;
}
class TargetSpec<list<string> names> {
  list<string> Arches = names;
  code CustomCode = "";
}
class TargetSpecificSpelling<TargetSpec only, list<Spelling> picked> {
  TargetSpec Target = only;
  list<Spelling> Spellings = picked;
}
class TargetSpecificAttr<TargetSpec only> {
  TargetSpec Target = only;
  string ParseKind;
}
class LateAttrParseKind<int number> { int Kind = number; }
def LateAttrParseNever : LateAttrParseKind<0>;

class Attr {
  list<Spelling> Spellings;
  list<Documentation> Documentation;
  SubjectList Subjects;
  bit PragmaAttributeSupport;

  list<Accessor> Accessors = [];
  list<Argument> Args = [];
  list<LangOpt> LangOpts = [];
  list<TargetSpecificSpelling> TargetSpecificSpellings = [];
  code AdditionalMembers = "";
  LateAttrParseKind LateParsed = LateAttrParseNever;

  bit ASTNode = true;
  bit Clone = true;
  bit SemaHandler = true;

  bit AcceptsExprPack = false;
  bit HasCustomParsing = false;
  bit HasCustomSerialization = false;
  bit Ignored = false;
  bit IsTypeDependent = false;
  bit MeaningfulToClassTemplateDefinition = false;
  bit ParseArgumentsAsUnevaluated = false;
  bit SimpleHandler = false;
  bit StrictEnumParameters = false;
  bit TemplateDependent = false;
}
class InheritableAttr : Attr { bit InheritEvenIfAlreadyPresent = false; }
class MutualExclusions<list<Attr> all> { list<Attr> Exclusions = all; }

// Keeps examples short.
class Spelt<list<Spelling> all> : InheritableAttr {
  let Spellings = all;
  let Documentation = [Undocumented];
}

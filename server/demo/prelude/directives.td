// A small stand-in for LLVM's `DirectiveBase.td`, with a language that has its defaults.

class DirectiveLanguage {
  string name;
  string cppNamespace = "";
  string directivePrefix = "";
  string clausePrefix = "";
}

class Versions<int first, int last> { int minVersion = first; int maxVersion = last; }
class Spelling<string text> : Versions<0, 99> { string spelling = text; }
class Spelt<list<Spelling> all> { list<Spelling> spellings = all; bit isDefault = false; }

class EnumVal<int number> { int value = number; bit isDefault = false; }
class Clause<list<Spelling> all> : Spelt<all> {
  string clangClass = "";
  string flangClass = "";
  string enumClauseValue = "";
  list<EnumVal> allowedClauseValues = [];
  bit isImplicit = false;
}
class VersionedClause<Clause used, int first = 1, int last = 99> : Versions<first, last> {
  Clause clause = used;
}

class Association;
foreach name = ["None", "Block", "Declaration", "LoopNest", "FromLeaves"] in
  def AS_#name : Association;
class Category;
def CA_Executable : Category;
class SourceLanguage;

class Directive<list<Spelling> all> : Spelt<all> {
  list<VersionedClause> allowedClauses = [];
  list<VersionedClause> allowedOnceClauses = [];
  list<VersionedClause> allowedExclusiveClauses = [];
  list<VersionedClause> requiredClauses = [];
  list<Directive> leafConstructs = [];
  list<SourceLanguage> languages = [];
  Association association = AS_FromLeaves;
  Category category;
}

def Tiny : DirectiveLanguage { let name = "Tiny"; }
class Executable<string name, Association applied = AS_FromLeaves> : Directive<[Spelling<name>]> {
  let association = applied;
  let category = CA_Executable;
}
def UnknownDirective : Executable<"unknown", AS_None> { let isDefault = true; }
def UnknownClause : Clause<[Spelling<"unknown">]> { let isDefault = true; }
def Width : Clause<[Spelling<"width">]>;

// A stand-in for the classes of Clang's diagnostics.

class Severity<string name> { string Name = name; }
foreach name = ["Ignored", "Warning", "Error", "Fatal"] in def SEV_#name : Severity<name>;

class DiagClass;
foreach name = ["NOTE", "REMARK", "WARNING", "EXTENSION", "ERROR"] in def CLASS_#name : DiagClass;

class SFINAEResponse;
def SFINAE_Suppress : SFINAEResponse;

class DiagGroup<string flag, list<DiagGroup> members = []> {
  string GroupName = flag;
  list<DiagGroup> SubGroups = members;
  string CategoryName = "";
}

class TextSubstitution<string text> {
  string Substitution = text;
  string Component = "";
}

class Diagnostic<string text, DiagClass kind, Severity severity> {
  string Summary = text;
  DiagClass Class = kind;
  Severity DefaultSeverity = severity;
  DiagGroup Group;
  // Clang's has no default.
  string Component = "Sema";
  string CategoryName = "";
  SFINAEResponse SFINAE = SFINAE_Suppress;
  bit Deferrable = false;
  bit ShowInSystemHeader = false;
  bit ShowInSystemMacro = true;
  bit WarningNoWerror = false;
}

class Error<string text> : Diagnostic<text, CLASS_ERROR, SEV_Error>;
class Extension<string text> : Diagnostic<text, CLASS_EXTENSION, SEV_Ignored>;
class Note<string text> : Diagnostic<text, CLASS_NOTE, SEV_Fatal>;
class Remark<string text> : Diagnostic<text, CLASS_REMARK, SEV_Ignored>;
class Warning<string text> : Diagnostic<text, CLASS_WARNING, SEV_Warning>;

class InGroup<DiagGroup group> { DiagGroup Group = group; }
class DefaultError { Severity DefaultSeverity = SEV_Error; }

class CompatWarningId {
  string Component;
  string Name;
  string Diag;
  string DiagPre;
  int Std;
}

// A small stand-in for MLIR's header of passes.

class Option<string variable, string flag, string cppType, string default, string help> {
  string cppName = variable;
  string argument = flag;
  string type = cppType;
  string defaultValue = default;
  string description = help;
  string additionalOptFlags = "";
}
class Statistic<string variable, string label, string help> {
  string cppName = variable;
  string name = label;
  string description = help;
}
class PassBase<string flag> {
  string argument = flag;
  string baseClass = "::mlir::Pass";
  string summary = "";
  string description = "";
  string constructor = "";
  list<string> dependentDialects = [];
  list<Option> options = [];
  list<Statistic> statistics = [];
}
class Pass<string flag> : PassBase<flag>;

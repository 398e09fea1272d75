// A stand-in for the classes of Clang's RISC-V vector builtins.

class PolicyScheme<int id> { int Value = id; }
class RVVHeader { string HeaderCode; }

class RVVBuiltin<string suffix, string prototype, string elements> {
  string Name = NAME;
  string Suffix = suffix;
  string Prototype = prototype;
  string TypeRange = elements;
  list<int> Log2LMUL = [0, 1];
  string OverloadedName = "";
  string OverloadedSuffix = "";

  string IRName = Name;
  string MaskedIRName = Name;
  string ManualCodegen = "";
  list<int> IntrinsicTypes = [];
  list<string> RequiredFeatures = [];
  PolicyScheme MaskedPolicyScheme = PolicyScheme<2>;
  PolicyScheme UnMaskedPolicyScheme = PolicyScheme<0>;
  int NF = 1;
  int TWiden = 0;

  bit HasMasked = true;
  bit HasMaskedOffOperand = true;
  bit HasVL = true;
  bit HasTailPolicy = true;
  bit HasMaskPolicy = true;
  bit HasBuiltinAlias = true;
  bit SupportOverloading = true;
  bit IsTuple = false;
  bit HasFRMRoundModeOp = false;
  bit AltFmt = false;
}

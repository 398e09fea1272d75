// The classes that `-gen-riscv-target-def` reads of RISC-V.

include "tiny.td"

class RISCVExtension<int major, int minor> : SubtargetFeature<NAME, "Has"#NAME, "true", ""> {
  int MajorVersion = major;
  int MinorVersion = minor;
  bit Experimental = false;
}
class RISCVExtensionBitmask<int group, int position> { int GroupID = group; int BitPos = position; }
class RISCVProfile<list<SubtargetFeature> implied>
    : SubtargetFeature<NAME, "Has"#NAME, "true", "", implied>;
class RISCVTuneFeature<string directive> {
  string PositiveDirectiveName = directive;
  string NegativeDirectiveName = "no-"#directive;
}
class RISCVProcessorModel<string name, list<SubtargetFeature> features>
    : ProcessorModel<name, NoSchedModel, features> {
  string DefaultMarch = "";
  int MVendorID = 0;
  int MArchID = 0;
  int MImpID = 0;
}

def Feature32Bit : SubtargetFeature<"32bit", "Is32Bit", "true", "">;
def Feature64Bit : SubtargetFeature<"64bit", "Is64Bit", "true", "">;

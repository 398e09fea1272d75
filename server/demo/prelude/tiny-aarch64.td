// The classes that `-gen-arm-target-def` reads of AArch64.

include "tiny.td"

class Extension<string name, list<SubtargetFeature> implied = []>
    : SubtargetFeature<name, "Has"#NAME, "true", "", implied> {
  string ArchExtKindSpelling = "AEK_"#name;
  string ArchFeatureName = "";
  string UserVisibleName = "";
  string UserVisibleAlias = "";
}
class ExtensionWithMArch<string name, list<SubtargetFeature> implied = []> : Extension<name, implied>;
class FMVExtension { string Name; string BackendFeature; string FeatureBit = ""; string PriorityBit; }

class Architecture64<int major, string profile, list<SubtargetFeature> implied,
                     list<Extension> defaults>
    : SubtargetFeature<"v"#major#profile, "Has"#NAME, "true", "", implied> {
  int Major = major;
  int Minor = 0;
  string Profile = profile;
  list<Extension> DefaultExts = defaults;
}
class ProcessorAlias<string name, string processor> { string Name = name; string Alias = processor; }

def CRC : ExtensionWithMArch<"crc">;
def V8 : Architecture64<8, "a", [], []>;

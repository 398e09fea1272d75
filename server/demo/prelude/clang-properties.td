// A stand-in for the header by which Clang serializes its types.
include "clang-nodes.td"

class PropertyType<string spelling = ""> {
  string CXXName = spelling;
  string PackOptional = "";
  string UnpackOptional = "";
}
class Array<PropertyType of> : PropertyType { PropertyType Element = of; }
class Optional<PropertyType of> : PropertyType { PropertyType Element = of; }
def Bool : PropertyType<"bool">;
let PackOptional = "pack(value)", UnpackOptional = "unpack(value)" in
def UInt32 : PropertyType<"uint32_t">;

class NodePart { HasProperties Class; }
class Property<string key, PropertyType of> : NodePart {
  string Name = key;
  PropertyType Type = of;
  code Read;
  code Conditional = "";
}
class Creator<code body> : NodePart { code Create = body; }
class ReadHelper<code body> : NodePart { code Code = body; }
class Override : NodePart { list<string> IgnoredProperties = []; }

class PropertyTypeKind<PropertyType of, PropertyType tag, code getter> {
  PropertyType Type = of;
  PropertyType KindType = tag;
  string KindPropertyName = "kind";
  code Read = getter;
}
class PropertyTypeCase<PropertyType of, string key> : HasProperties {
  PropertyType Type = of;
  string Name = key;
}

// A stand-in for the classes of LLDB's settings.

class Property<string name, string type> {
  string Definition;
  string Name = name;
  string Type = type;
}

class DefaultEnumValue { bit HasDefaultEnumValue = true; }
class DefaultStringValue { bit HasDefaultStringValue = true; }
class DefaultUnsignedValue { bit HasDefaultUnsignedValue = true; }
class DefaultTrue : DefaultUnsignedValue { bit HasDefaultBooleanValue = true; }
class ElementType { bit HasElementType = true; }

// A small stand-in for LLVM's `llvm/IR/Attributes.td`.

class AttrProperty;
foreach name = ["Preserve", "And", "Min"] in def Intersect#name : AttrProperty;

class Attr<string text, AttrProperty intersection = IntersectPreserve> {
  string AttrString = text;
  list<AttrProperty> Properties = [intersection];
}
class EnumAttr<string text, AttrProperty intersection> : Attr<text, intersection>;
class IntAttr<string text, AttrProperty intersection> : Attr<text, intersection>;
class TypeAttr<string text, AttrProperty intersection> : Attr<text, intersection>;
class ConstantRangeAttr<string text> : Attr<text>;
class ConstantRangeListAttr<string text> : Attr<text>;
class StrBoolAttr<string text> : Attr<text>;
class ComplexStrAttr<string text> : Attr<text>;

class CompatRule<string function> { string CompatFunc = function; string AttrName = ""; }
class MergeRule<string function> { string MergeFunc = function; }

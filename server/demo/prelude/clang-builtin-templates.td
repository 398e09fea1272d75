// A stand-in for the classes of Clang's builtin templates.

class TemplateArg<string name> { string Name = name; }
class Class<string name> : TemplateArg<name> { bit IsVariadic = false; }
class NTTP<string type, string name> : TemplateArg<name> { string TypeName = type; }
class BuiltinNTTP<string type> : TemplateArg<""> { string TypeName = type; }
class Template<list<TemplateArg> head, string name> : TemplateArg<name> {
  list<TemplateArg> Args = head;
}

class BuiltinTemplate<list<TemplateArg> head> { list<TemplateArg> TemplateHead = head; }

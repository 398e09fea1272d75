//! The classes of `BuiltinsBase.td`.

use crate::schema::RequiredFields;
use crate::schema::clang::builtins;

schema! {
    class AtomicBuiltin {}
    class Builtin {
        list Spellings;
        list Attributes;
        string Prototype;
        string Namespace;
        bit RequiresUndef;
        bit EnableOpenCLLong [20..];
        record RequiredNamePrefix [21..];
        list ArgNames [24..];
        list Documentation [24..];
    }
    class Attribute {
        string Mangling;
        int Index by_target;
        list Indices by_target;
    }
    class NamePrefix [21..] {
        string Spelling;
    }
    class LibBuiltin {
        string Header;
        string Languages;
        bit AddBuiltinPrefixedAlias;
    }
    class LangBuiltin {
        string Languages;
    }
    class TargetBuiltin {
        string Features;
    }
    class TargetLibBuiltin [20..] {}
    class Template {
        list Substitutions;
        list Affixes;
        bit AsPrefix;
    }
    class Documentation [24..] {
        record Category;
    }
    class DocumentationCategory [24..] {
        string Name;
    }
}

static ATTRIBUTE: RequiredFields = required_fields![builtins::Attribute: Mangling, Index, Indices];
static PREFIX: RequiredFields = required_fields![builtins::NamePrefix: Spelling];
pub(crate) static BUILTIN: RequiredFields = required_fields![builtins::Builtin: Spellings];
/// Read for each function that a builtin declares.
pub(crate) static FUNCTION: RequiredFields = required_fields![builtins::Builtin:
    Prototype, EnableOpenCLLong, Attributes => ATTRIBUTE, [RequiredNamePrefix] => PREFIX,
];
pub(crate) static LIBRARY: RequiredFields =
    required_fields![builtins::LibBuiltin: Header, Languages, AddBuiltinPrefixedAlias];
pub(crate) static LANGUAGE: RequiredFields = required_fields![builtins::LangBuiltin: Languages];
static DOCUMENTATION: RequiredFields = required_fields![builtins::Documentation: Category];
pub(crate) static DOCUMENTED: RequiredFields =
    required_fields![builtins::Builtin: Documentation => DOCUMENTATION];
pub(crate) static ATOMIC: RequiredFields = required_fields![builtins::Builtin: RequiresUndef];
/// Not read of a `TargetLibBuiltin`.
pub(crate) static TARGET: RequiredFields = required_fields![builtins::TargetBuiltin: Features];
/// Read only of a template that is a builtin too.
pub(crate) static TEMPLATE: RequiredFields =
    required_fields![builtins::Template: Substitutions, Affixes, AsPrefix];

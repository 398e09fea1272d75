//! Clang's `Attr.td`.

use crate::schema::RequiredFields;
use crate::schema::clang::attr;

schema! {
    class AttrSubjectMatcherRule { string Name; list Subjects; list Constraints; }
    class AttrSubjectMatcherAggregateRule { record Subject; }
    class Attr {
        list Spellings;
        record Subjects;
        list Args;
        list Accessors;
        list TargetSpecificSpellings [18..];
        /// A `bit` up to 18, and then a `LateAttrParseKind`.
        any LateParsed;
        bit Clone;
        bit TemplateDependent;
        bit ASTNode;
        bit SemaHandler;
        bit SimpleHandler;
        bit Ignored;
        bit HasCustomParsing;
        bit HasCustomSerialization [21..];
        bit ParseArgumentsAsUnevaluated;
        bit ParseArgsInFunctionScope [24..];
        bit MeaningfulToClassTemplateDefinition;
        bit PragmaAttributeSupport;
        bit AcceptsExprPack;
        bit StrictEnumParameters [21..];
        bit IsTypeDependent [22..];
        list LangOpts;
        string AdditionalMembers;
        list Documentation;
    }
    class InheritableAttr { bit InheritEvenIfAlreadyPresent; }
    class TargetSpecificAttr { record Target; string ParseKind; }
    class TargetSpec { list Arches; string CustomCode; }
    class MutualExclusions { list Exclusions; }
    class LangOpt { string Name; string CustomCode; }
    class LateAttrParseKind [21..] { int Kind; }

    class Spelling { string Name; string Variety; }
    class CXX11 { string Namespace; int Version; }
    class Clang { bit AllowInC; }
    class Accessor { string Name; list Spellings; }

    class Argument { string Name; bit Optional; bit Fake; }
    class EnumArgument {
        string Type;
        list Values;
        list Enums;
        bit IsExternalType [18..];
        bit IsCovered [21..];
        bit IsString [21..];
    }
    class DefaultIntArgument { int Default; }
    class DeclArgument { record Kind; }

    class SubjectList { list Subjects; record Diag; string CustomDiag; }
    class SubsetSubject { record Base; string CheckCode; string DiagSpelling; }

    class Documentation { record Category; string Content; string Heading; string Label [21..]; }
    class DocumentationCategory { string Name; }
}

pub(crate) static NODE_FLAG: RequiredFields = required_fields![attr::Attr: ASTNode];
pub(crate) static HANDLER_FLAG: RequiredFields = required_fields![attr::Attr: SemaHandler];
pub(crate) static IGNORED_FLAG: RequiredFields = required_fields![attr::Attr: Ignored];
pub(crate) static CLONE_FLAG: RequiredFields = required_fields![attr::Attr: Clone];
pub(crate) static DEPENDENCE_FLAG: RequiredFields = required_fields![attr::Attr: IsTypeDependent];
pub(crate) static SERIALIZATION_FLAG: RequiredFields =
    required_fields![attr::Attr: HasCustomSerialization];
pub(crate) static INSTANTIATION: RequiredFields =
    required_fields![attr::Attr: TemplateDependent, MeaningfulToClassTemplateDefinition];
pub(crate) static DOCUMENTATION: RequiredFields = required_fields![attr::Attr: Documentation];
pub(crate) static SPELLINGS: RequiredFields = required_fields![attr::Attr:
    Spellings => SPELLING, [Spellings] => NAMESPACE, [Spellings] => LANGUAGES];
pub(crate) static ARGUMENTS: RequiredFields = required_fields![attr::Attr:
    AcceptsExprPack, Args => ARGUMENT, [Args] => ENUM, [Args] => DEFAULT, [Args] => DECL_KIND];
pub(crate) static CLASS_MEMBERS: RequiredFields =
    required_fields![attr::Attr: Accessors => ACCESSOR, AdditionalMembers];
pub(crate) static LATE_PARSING: RequiredFields = required_fields![attr::Attr: LateParsed];
pub(crate) static INHERITANCE: RequiredFields =
    required_fields![attr::InheritableAttr: InheritEvenIfAlreadyPresent];
pub(crate) static PARSING: RequiredFields = required_fields![attr::Attr:
    Args => STRING_ENUM, LateParsed, StrictEnumParameters, ParseArgsInFunctionScope];
pub(crate) static ARGUMENT_PARSING: RequiredFields =
    required_fields![attr::Attr: ParseArgumentsAsUnevaluated, AcceptsExprPack];
pub(crate) static HANDLING: RequiredFields = required_fields![attr::Attr:
    Args => ARGUMENT, HasCustomParsing, AcceptsExprPack, SimpleHandler, LangOpts, [Subjects] => SUBJECT_LIST,
    TargetSpecificSpellings => SPELLINGS, [TargetSpecificSpellings] => TARGET];
pub(crate) static TARGET: RequiredFields =
    required_fields![attr::TargetSpecificAttr: Target => TARGET_SPEC];
pub(crate) static VERSIONS: RequiredFields = required_fields![attr::Attr: [Spellings] => VERSION];
pub(crate) static EXCLUSIONS: RequiredFields = required_fields![attr::MutualExclusions: Exclusions];
pub(crate) static MATCH_RULE: RequiredFields =
    required_fields![attr::AttrSubjectMatcherRule: Name, Subjects, Constraints => MATCH_RULE];
pub(crate) static CATEGORY: RequiredFields = required_fields![attr::Documentation: Category];
pub(crate) static SECTION: RequiredFields =
    required_fields![attr::Documentation: Content, Heading, Label];

static SPELLING: RequiredFields = required_fields![attr::Spelling: Name, Variety];
static NAMESPACE: RequiredFields = required_fields![attr::CXX11: Namespace];
static VERSION: RequiredFields = required_fields![attr::CXX11: Version];
static LANGUAGES: RequiredFields = required_fields![attr::Clang: AllowInC];
static ACCESSOR: RequiredFields = required_fields![attr::Accessor: Name, Spellings => SPELLING];
static ARGUMENT: RequiredFields = required_fields![attr::Argument: Name, Optional, Fake];
static ENUM: RequiredFields =
    required_fields![attr::EnumArgument: Type, Values, Enums, IsExternalType, IsCovered];
static STRING_ENUM: RequiredFields = required_fields![attr::EnumArgument: IsString];
static DEFAULT: RequiredFields = required_fields![attr::DefaultIntArgument: Default];
static DECL_KIND: RequiredFields = required_fields![attr::DeclArgument: Kind];
static SUBJECT_LIST: RequiredFields =
    required_fields![attr::SubjectList: Subjects => SUBSET, Diag, CustomDiag];
static SUBSET: RequiredFields = required_fields![attr::SubsetSubject: CheckCode];
static TARGET_SPEC: RequiredFields = required_fields![attr::TargetSpec: Arches, CustomCode];

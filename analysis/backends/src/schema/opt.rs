//! The classes of `OptParser.td`.

use crate::schema::{RequiredFields, opt};

schema! {
    class OptionKind {
        string Name;
        int Precedence;
        bit Sentinel;
    }
    class OptionGroup {
        string Name;
        list Flags;
        list Visibility [18..];
    }
    class Option {
        string EnumName;
        list Prefixes;
        string Name;
        record Kind;
        int NumArgs;
        string HelpText;
        list HelpTextsForVariants [19..];
        string MetaVarName;
        string Values;
        string ValuesCode;
        list Flags;
        list Visibility [18..];
        record Group;
        record Alias;
        list AliasArgs;
        string MacroPrefix;
        string KeyPath;
        string DefaultValue;
        string ImpliedCheck;
        string ShouldParse;
        bit ShouldAlwaysEmit;
        string NormalizedValuesScope;
        string Normalizer;
        string Denormalizer;
        string ValueMerger [16..=22];
        string ValueExtractor [16..=22];
        list NormalizedValues;
        list SubCommands [22..];
    }
    class HelpTextVariant [19..] {
        list Visibilities;
        string Text;
    }
    class SubCommand [22..] {
        string Name;
        string HelpText;
        string Usage;
    }
    /// A def that Clang and Flang write themselves, to say which options their manuals show.
    class GlobalDocumentation by_target {
        string Intro;
        string Program;
        list VisibilityMask;
        list IgnoreFlags;
    }
}

static KIND: RequiredFields = required_fields![opt::OptionKind: Name, Precedence, Sentinel];
static INHERITED: RequiredFields = required_fields![opt::OptionGroup: Flags, Visibility];
static HELP: RequiredFields = required_fields![opt::HelpTextVariant: Visibilities, Text];
pub(crate) static OPTION: RequiredFields = required_fields![opt::Option:
    Prefixes, Name, NumArgs, Flags, Visibility, AliasArgs, SubCommands,
    Kind => KIND, [Group] => INHERITED, HelpTextsForVariants => HELP,
];
/// Read only of an option with a `KeyPath`.
pub(crate) static MARSHALLING: RequiredFields = required_fields![opt::Option:
    MacroPrefix, DefaultValue, ImpliedCheck, ShouldParse, ShouldAlwaysEmit, NormalizedValuesScope,
    Normalizer, Denormalizer, ValueMerger, ValueExtractor,
];
pub(crate) static GROUP: RequiredFields = required_fields![opt::OptionGroup: Name];
pub(crate) static SUBCOMMAND: RequiredFields =
    required_fields![opt::SubCommand: Name, HelpText, Usage];
pub(crate) static MANUAL: RequiredFields =
    required_fields![opt::GlobalDocumentation: Intro, Program, VisibilityMask, IgnoreFlags];

//! The directives and clauses of OpenMP and OpenACC.

use crate::schema::RequiredFields;
use crate::schema::llvm::directives;

schema! {
    class DirectiveLanguage {
        string name;
        string cppNamespace;
        string directivePrefix;
        string clausePrefix;
    }
    class Directive {
        list spellings [21..];
        list allowedClauses;
        list allowedOnceClauses;
        list allowedExclusiveClauses;
        list requiredClauses;
        list leafConstructs [19..];
        record association [19..];
        record category [19..];
        list languages [21..];
        bit isDefault;
    }
    class Clause {
        list spellings [21..];
        string clangClass;
        string flangClass;
        string enumClauseValue;
        list allowedClauseValues;
        bit isImplicit;
        bit isDefault;
    }
    class VersionedClause {
        record clause;
        int minVersion;
        int maxVersion;
    }
    class Spelling [21..] {
        string spelling;
        int minVersion;
        int maxVersion;
    }
    class EnumVal [21..] {
        int value;
    }
}

pub(crate) static LANGUAGE: RequiredFields = required_fields![directives::DirectiveLanguage: name, cppNamespace, directivePrefix, clausePrefix];

/// What the declarations read.
pub(crate) static DIRECTIVE: RequiredFields = required_fields![directives::Directive:
    spellings => SPELLING, allowedClauses => USE, allowedOnceClauses => USE,
    allowedExclusiveClauses => USE, requiredClauses => USE, leafConstructs,
];
pub(crate) static CLAUSE: RequiredFields = required_fields![directives::Clause:
    spellings => SPELLING, allowedClauseValues => VALUE,
];
static USE: RequiredFields = required_fields![directives::VersionedClause: clause];
static VALUE: RequiredFields = required_fields![directives::EnumVal: value];
static SPELLING: RequiredFields =
    required_fields![directives::Spelling: spelling, minVersion, maxVersion];

/// What the implementation reads besides.
pub(crate) static IMPLEMENTED_DIRECTIVE: RequiredFields = required_fields![directives::Directive:
    association, category, languages, [allowedClauses] => VERSIONS,
    [allowedOnceClauses] => VERSIONS, [allowedExclusiveClauses] => VERSIONS,
];
pub(crate) static IMPLEMENTED_CLAUSE: RequiredFields =
    required_fields![directives::Clause: clangClass, flangClass, isImplicit];
static VERSIONS: RequiredFields =
    required_fields![directives::VersionedClause: minVersion, maxVersion];

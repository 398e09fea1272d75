//! The classes of `Diagnostic.td`.

use crate::schema::RequiredFields;
use crate::schema::clang::diagnostics as diag;

schema! {
    class DiagGroup {
        string GroupName;
        list SubGroups;
        string CategoryName;
    }
    class Diagnostic {
        string Component;
        string Summary [18..];
        string Text [16];
        record Class;
        record SFINAE;
        bit WarningNoWerror;
        bit ShowInSystemHeader;
        bit ShowInSystemMacro;
        bit Deferrable;
        record DefaultSeverity;
        record Group;
        string CategoryName;
        string StableId [24..];
        list LegacyStableIds [24..];
    }
    class Severity {
        string Name;
    }
    class TextSubstitution {
        string Substitution;
    }
    class CompatWarningId [21..] {
        string Component;
        string Name;
        string Diag;
        string DiagPre;
        int Std;
    }
}

/// Read of a diagnostic's group, or else of the diagnostic.
pub(crate) static CATEGORY: RequiredFields = required_fields![diag::DiagGroup: CategoryName];
static SEVERITY: RequiredFields = required_fields![diag::Severity: Name];
pub(crate) static DIAGNOSTIC: RequiredFields = required_fields![diag::Diagnostic:
    Summary, Text, Class, SFINAE, WarningNoWerror, ShowInSystemHeader, ShowInSystemMacro, Deferrable,
    DefaultSeverity => SEVERITY,
];
pub(crate) static STABLE_IDS: RequiredFields =
    required_fields![diag::Diagnostic: StableId, LegacyStableIds];
pub(crate) static GROUP: RequiredFields = required_fields![diag::DiagGroup: GroupName, SubGroups];
pub(crate) static SUBSTITUTION: RequiredFields =
    required_fields![diag::TextSubstitution: Substitution];
pub(crate) static COMPAT_ID: RequiredFields =
    required_fields![diag::CompatWarningId: Component, Name, Diag, DiagPre, Std];

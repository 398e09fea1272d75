//! The static analyzer's `CheckerBase.td`.

use crate::schema::RequiredFields;
use crate::schema::clang::checkers;

schema! {
    class CmdLineOption { bits Type; string CmdFlag; bit Hidden; }
    class Package { string PackageName; list PackageOptions; record ParentPackage; bit Hidden; }
    class Checker {
        string CheckerName;
        list CheckerOptions;
        list Dependencies;
        list WeakDependencies;
        bits Documentation;
        record ParentPackage;
        bit Hidden;
    }
}

pub(crate) static CHECKER: RequiredFields = required_fields![checkers::Checker:
    CheckerName, Hidden, [CheckerOptions] => OPTION];
pub(crate) static PACKAGE: RequiredFields =
    required_fields![checkers::Package: PackageName, [PackageOptions] => OPTION];
static OPTION: RequiredFields = required_fields![checkers::CmdLineOption: Hidden];

//! Passes, with their options and statistics.

use crate::schema::RequiredFields;

schema! {
    class PassBase {
        string argument;
        string baseClass;
        string summary;
        string description;
        string constructor;
        list dependentDialects;
        list options;
        list statistics;
    }
    class Option {
        string cppName;
        string argument;
        string r#type;
        string defaultValue;
        string description;
        string additionalOptFlags;
    }
    class Statistic {
        string cppName;
        string name;
        string description;
    }
}

pub(crate) static LISTS: RequiredFields =
    required_fields![self::PassBase: dependentDialects, options, statistics];
pub(crate) static CONSTRUCTOR: RequiredFields = required_fields![self::PassBase: constructor];
pub(crate) static DESCRIPTION: RequiredFields = required_fields![self::PassBase: description];

/// What `--help` and the manual both show.
pub(crate) static HELP: RequiredFields = required_fields![self::PassBase:
    argument, summary, [options] => OPTION_HELP, [statistics] => STATISTIC_HELP];
static OPTION_HELP: RequiredFields = required_fields![self::Option: argument, description];
static STATISTIC_HELP: RequiredFields = required_fields![self::Statistic: name, description];

/// What only the pass's C++ class needs.
pub(crate) static CPP: RequiredFields = required_fields![self::PassBase:
    baseClass, [options] => OPTION_CPP, [statistics] => STATISTIC_CPP];
static OPTION_CPP: RequiredFields =
    required_fields![self::Option: cppName, r#type, defaultValue, additionalOptFlags];
static STATISTIC_CPP: RequiredFields = required_fields![self::Statistic: cppName];

//! The classes of `OptionsBase.td`.

use crate::schema::RequiredFields;
use crate::schema::lldb::commands;

schema! {
    class GroupRange {
    }
    class Option {
        string FullName;
        string ShortName;
        string Command;
        list Groups by_target;
        string Validator by_target;
        list Completions by_target;
    }
}

pub(crate) static OPTION: RequiredFields = required_fields![commands::Option: FullName, ShortName, Command, Groups, Validator, Completions];

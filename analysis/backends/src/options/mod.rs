//! Command-line options, and the options and settings of LLDB's commands.

mod codes;
pub(crate) mod rules;

use records::{Field, Record, kind};

pub use self::codes::OptionCode;
use crate::read::strings;
use crate::schema::opt;

/// Its name after each of its prefixes.
pub fn spellings(option: Record<'_>) -> Vec<String> {
    let name = option.get(opt::Option::Name).unwrap_or_default();
    strings(option, opt::Option::Prefixes).map(|prefix| format!("{prefix}{name}")).collect()
}

/// The option that the parser reports in its place.
pub fn unaliased(option: Record<'_>) -> Record<'_> {
    option.get(opt::Option::Alias).unwrap_or(option)
}

/// Its own flags or visibilities, and then those of its group.
pub fn with_inherited(
    option: Record<'_>,
    field: Field<kind::list>,
) -> impl Iterator<Item = Record<'_>> {
    [option].into_iter().chain(option.get(opt::Option::Group)).flat_map(move |it| it.records(field))
}

/// The words that its argument may be.
pub fn values(option: Record<'_>) -> Option<Vec<&str>> {
    Some(option.get(opt::Option::Values)?.split(',').filter(|it| !it.is_empty()).collect())
}

//! The names by which generators find classes, fields and defs, and of which the language knows nothing.

mod built_in;
mod generators;
mod options;
mod passive;
mod strings;
mod x86;

use records::{ClassName, FieldName, Place, Records};

pub use self::generators::{is_marker, opaque_step};
pub use self::passive::{
    CPP_MARKERS, OPERAND_TYPES, PassiveKind, is_passive_class, is_read_by_class,
};
pub use self::x86::mark_of_listing_generator;
use crate::BuildFacts;

/// One search by name.
pub struct Lookup {
    pub name: String,
    /// Who searches, as the subject of a sentence.
    pub reader: String,
    /// The string that gives the name, if a record has it.
    pub string: Option<Place>,
    /// How many records or classes it finds.
    pub found: usize,
}

impl Lookup {
    fn new(name: &str, reader: impl Into<String>, found: impl Into<usize>) -> Lookup {
        Lookup { name: name.to_owned(), reader: reader.into(), string: None, found: found.into() }
    }
}

/// All lookups that may find one of `names`: those that a rename takes away, then those that it
/// gives. The program has the same lookups before and after it, in the same order.
pub fn lookups(records: Records<'_>, build: &BuildFacts, names: &[&str]) -> Vec<Lookup> {
    let mut all = built_in::lookups(records, names);
    all.extend(x86::lookups(records));
    all.extend(options::lookups(records, build, names));
    all.extend(strings::lookups(records, names));
    all
}

fn count_with_field(records: Records<'_>, class: &str, field: &str) -> usize {
    let members = records.derived_unordered(ClassName(class)).into_iter();
    members.filter(|record| record.value_id(FieldName(field)).is_some()).count()
}

//! Holds the schema against headers. A name that they lack would turn its rule off in silence.

use records::Records;

use super::ClassEntry;

/// A line for each class or field that the headers of this release lack, or give another type.
pub(crate) fn mismatches(records: Records<'_>, parts: &[&[ClassEntry]], number: u8) -> Vec<String> {
    let classes = parts.iter().copied().flatten().filter(|class| (class.is_in_headers)(number));
    classes.flat_map(|class| mismatches_in(records, class, number)).collect()
}

fn mismatches_in(records: Records<'_>, entry: &ClassEntry, number: u8) -> Vec<String> {
    let Some(class) = records.class(entry.name) else {
        return vec![format!("release {number} lacks class `{}`", entry.name)];
    };
    let fields = entry.fields.iter().filter(|field| (field.is_in_headers)(number));
    let mismatches = fields.filter_map(|field| {
        let name = format!("`{}.{}`", entry.name, field.name);
        match class.field_type(field.name) {
            None => Some(format!("release {number} lacks {name}")),
            Some(declared) if field.kind == "any" || field.kind == kind_of(&declared) => None,
            Some(declared) => {
                Some(format!("{name} has the type `{declared}`, not `{}`", field.kind))
            }
        }
    });
    mismatches.collect()
}

fn kind_of(declared: &str) -> &str {
    match declared.split('<').next() {
        Some(kind @ ("bit" | "int" | "bits" | "string" | "list" | "dag")) => kind,
        Some("code") => "string",
        _ => "record",
    }
}

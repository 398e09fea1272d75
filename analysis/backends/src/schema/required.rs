//! The fields that a generator needs a value in. [`required_fields!`](crate::required_fields) lists them.

use records::FieldName;

pub(crate) type RequiredFields = &'static [Required];

pub(crate) struct Required {
    pub(crate) field: FieldName<'static>,
    pub(crate) is_optional: bool,
    /// Of the record in the field, or of those in its list. By reference, as a list may name itself.
    pub(crate) within: &'static RequiredFields,
}

impl Required {
    pub(crate) const fn new(field: FieldName<'static>, within: &'static RequiredFields) -> Self {
        Required { field, is_optional: false, within }
    }

    pub(crate) const fn optional(
        field: FieldName<'static>,
        within: &'static RequiredFields,
    ) -> Self {
        Required { field, is_optional: true, within }
    }
}

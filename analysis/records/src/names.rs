//! Names of classes and fields. Rules take theirs from a schema, so that none is misspelt.

use std::fmt;
use std::marker::PhantomData;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassName<'a>(pub &'a str);

/// The name of a field of any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldName<'a>(pub &'a str);

/// A field whose type is `K`, one of [`kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field<K>(&'static str, PhantomData<K>);

/// The types of fields, as TableGen spells them.
#[expect(non_camel_case_types)]
pub mod kind {
    macro_rules! kinds {
        ($($kind:ident)*) => {
            $(#[derive(Clone, Copy, Debug, PartialEq, Eq)] pub enum $kind {})*
        };
    }

    kinds!(bit int bits string list dag record any);
}

impl<K> Field<K> {
    pub const fn new(name: &'static str) -> Field<K> {
        Field(name, PhantomData)
    }

    pub const fn name(&self) -> FieldName<'static> {
        FieldName(self.0)
    }
}

impl<K> From<Field<K>> for FieldName<'_> {
    fn from(field: Field<K>) -> Self {
        field.name()
    }
}

/// A [`Field`] or a [`FieldName`].
pub trait AnyField<'n>: Copy + Into<FieldName<'n>> {
    /// The name, if it is a constant, which is quicker to look up.
    fn constant(self) -> Option<&'static str>;
}

impl<K: Copy> AnyField<'_> for Field<K> {
    fn constant(self) -> Option<&'static str> {
        Some(self.0)
    }
}

impl<'n> AnyField<'n> for FieldName<'n> {
    fn constant(self) -> Option<&'static str> {
        None
    }
}

impl fmt::Display for ClassName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl fmt::Display for FieldName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl<K> fmt::Display for Field<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

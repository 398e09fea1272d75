//! What a rule reports: a problem in terms of records, with no position yet.

use std::ops::Range;

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Code, Fix};
use crate::names::{ClassName, FieldName};
use crate::store::RecordId;

/// Findings of one code that trace back to one token become one diagnostic, which gives the count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub code: Code,
    pub place: Place,
    pub message: String,
    pub notes: Vec<(Place, String)>,
    /// Definitions that may be what is really wrong. Many diagnostics that share one become one.
    pub causes: Vec<Place>,
    /// Any one of these would fix it. The likeliest comes first.
    pub fixes: Vec<Fix>,
    /// It counts only if these hold.
    pub provisos: Vec<Proviso>,
    /// See [`Finding::on_class`].
    pub class: Option<SmolStr>,
}

impl Finding {
    pub fn new(code: impl Into<Code>, place: Place, message: impl Into<String>) -> Finding {
        let (code, message) = (code.into(), message.into());
        let (notes, causes, fixes, provisos) = Default::default();
        Finding { code, place, message, notes, causes, fixes, provisos, class: None }
    }

    /// For a generator that passes over included files.
    pub fn if_in_root_file(mut self, record: RecordId) -> Finding {
        self.provisos.push(Proviso::InRootFile(record));
        self
    }

    /// For a class that no record leads to: it stands on the class's name instead of its place.
    pub fn on_class(self, ClassName(name): ClassName<'_>) -> Finding {
        Finding { class: Some(name.into()), ..self }
    }

    pub fn with_fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Finding {
        self.fixes.extend(fixes);
        self
    }

    pub fn with_note(mut self, place: Place, message: impl Into<String>) -> Finding {
        self.notes.push((place, message.into()));
        self
    }
}

/// Where records must be written. A rule cannot ask that, as a `def` can move without a change to
/// its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proviso {
    /// Its `def` is in the root itself.
    InRootFile(RecordId),
    /// The statements that make them are in one file.
    InOneFile(RecordId, RecordId),
    /// No single `defm` or loop makes both.
    FromTwoStatements(RecordId, RecordId),
    /// The finding's place is spelt out in its record's own statement, and not in a template.
    WrittenInPlace,
}

/// A record, or a part of one of its evaluated fields. Provenance finds the token that wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub record: RecordId,
    pub field: Option<SmolStr>,
    pub path: SmallVec<[PathStep; 4]>,
    /// Narrows it to a string that is this word or holds it as `$word`, if it is written with one.
    pub word: Option<SmolStr>,
}

/// From a value to a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PathStep {
    Element(u32),
    Operator,
    /// The `$name` of a dag's operator.
    OperatorName,
    Argument(u32),
    /// The `$name` of a dag's argument.
    ArgumentName(u32),
    /// A dag's argument with its `$name`.
    NamedArgument(u32),
    /// Bytes of a string.
    Text {
        start: u32,
        end: u32,
    },
    Bit(u32),
}

impl Place {
    pub fn new(record: RecordId) -> Place {
        Place { record, field: None, path: SmallVec::new(), word: None }
    }

    pub fn field<'n>(&self, name: impl Into<FieldName<'n>>) -> Place {
        Place { field: Some(name.into().0.into()), ..Place::new(self.record) }
    }

    pub fn then(&self, step: PathStep) -> Place {
        let mut place = self.clone();
        place.path.push(step);
        place
    }

    pub fn element(&self, index: usize) -> Place {
        self.then(PathStep::Element(index as u32))
    }

    pub fn operator(&self) -> Place {
        self.then(PathStep::Operator)
    }

    pub fn operator_name(&self) -> Place {
        self.then(PathStep::OperatorName)
    }

    pub fn argument(&self, index: usize) -> Place {
        self.then(PathStep::Argument(index as u32))
    }

    pub fn argument_name(&self, index: usize) -> Place {
        self.then(PathStep::ArgumentName(index as u32))
    }

    pub fn named_argument(&self, index: usize) -> Place {
        self.then(PathStep::NamedArgument(index as u32))
    }

    pub fn text(&self, bytes: Range<usize>) -> Place {
        self.then(PathStep::Text { start: bytes.start as u32, end: bytes.end as u32 })
    }

    pub fn word(&self, word: &str) -> Place {
        Place { word: Some(word.into()), ..self.clone() }
    }

    pub fn bit(&self, index: usize) -> Place {
        self.then(PathStep::Bit(index as u32))
    }
}

//! What a check reports: a problem in terms of records, with no position yet.

use std::ops::Range;

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Code, Remedy};
use crate::store::RecordId;

/// Findings of one code that trace back to one token become one diagnostic, which gives the count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub(crate) code: Code,
    pub(crate) place: Place,
    pub(crate) message: String,
    pub(crate) notes: Vec<(Place, String)>,
    /// Definitions that may be what is really wrong. Many diagnostics that share one become one.
    pub(crate) causes: Vec<Place>,
    /// Any one of these would mend it. The likeliest comes first.
    pub(crate) remedies: Vec<Remedy>,
}

impl Finding {
    pub(crate) fn new(code: impl Into<Code>, place: Place, message: impl Into<String>) -> Finding {
        let (code, message) = (code.into(), message.into());
        Finding {
            code,
            place,
            message,
            notes: Vec::new(),
            causes: Vec::new(),
            remedies: Vec::new(),
        }
    }

    pub(crate) fn with_remedies(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Finding {
        self.remedies.extend(remedies);
        self
    }

    pub(crate) fn with_note(mut self, place: Place, message: impl Into<String>) -> Finding {
        self.notes.push((place, message.into()));
        self
    }
}

/// A record, or a part of one of its evaluated fields. Provenance finds the token that wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) record: RecordId,
    pub(crate) field: Option<SmolStr>,
    pub(crate) path: SmallVec<[Step; 4]>,
    /// Narrows it to a string that is this word or holds it as `$word`, if it is written with one.
    pub(crate) word: Option<SmolStr>,
}

/// From a value to a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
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
    pub(crate) fn new(record: RecordId) -> Place {
        Place { record, field: None, path: SmallVec::new(), word: None }
    }

    pub(crate) fn field(&self, name: &str) -> Place {
        Place { field: Some(name.into()), ..Place::new(self.record) }
    }

    pub(crate) fn then(&self, step: Step) -> Place {
        let mut place = self.clone();
        place.path.push(step);
        place
    }

    pub(crate) fn element(&self, index: usize) -> Place {
        self.then(Step::Element(index as u32))
    }

    pub(crate) fn operator(&self) -> Place {
        self.then(Step::Operator)
    }

    pub(crate) fn operator_name(&self) -> Place {
        self.then(Step::OperatorName)
    }

    pub(crate) fn argument(&self, index: usize) -> Place {
        self.then(Step::Argument(index as u32))
    }

    pub(crate) fn argument_name(&self, index: usize) -> Place {
        self.then(Step::ArgumentName(index as u32))
    }

    pub(crate) fn named_argument(&self, index: usize) -> Place {
        self.then(Step::NamedArgument(index as u32))
    }

    pub(crate) fn text(&self, bytes: Range<usize>) -> Place {
        self.then(Step::Text { start: bytes.start as u32, end: bytes.end as u32 })
    }

    pub(crate) fn word(&self, word: &str) -> Place {
        Place { word: Some(word.into()), ..self.clone() }
    }

    pub(crate) fn bit(&self, index: usize) -> Place {
        self.then(Step::Bit(index as u32))
    }
}

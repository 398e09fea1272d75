//! What evaluation has to report, before it has a position.

use std::ops::RangeInclusive;

use super::Evaluator;
use super::limits::ERRORS_PER_STATEMENT;
use crate::diagnostics::{Code, Severity};
use crate::eval::EvaluationCode;
use crate::hir::NodeId;
use crate::store::{CallId, Focus, Layout, Site, Symbol, Symbols, Ty, ValueId};

#[derive(Clone)]
pub struct EvalError {
    pub code: EvaluationCode,
    pub(crate) message: String,
    /// Where the evaluator was: the offending token, or the use of a template that failed.
    pub site: Site,
    /// The failing part of that template, if it is no field.
    pub(crate) written: Option<Site>,
    pub(crate) focus: Option<Focus>,
    /// The `defm` or iteration that was being expanded, which matters where there is no record.
    pub(crate) call: Option<CallId>,
    pub cause: Option<Cause>,
    pub(crate) note: Option<(Site, String)>,
    /// The fields that a misspelt one may have meant.
    pub(crate) candidates: Option<Layout>,
}

/// An error in some releases only. Evaluation knows no release, and goes on as if it were none.
#[derive(Clone)]
pub(crate) struct DatedError {
    pub(crate) code: EvaluationCode,
    pub(crate) site: Site,
    pub(crate) message: String,
    /// The major versions that accept it.
    pub(crate) releases: RangeInclusive<u8>,
}

/// What errors in many places may have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    Undefined(Namespace, Symbol),
    /// A template argument that its uses do not fit.
    Parameter(Site),
    /// A field that its `let`s do not fit.
    Field(Symbol),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Values,
    Classes,
    Multiclasses,
    Fields,
}

/// Names that a failed statement may have meant to define. Their uses are not reported as unknown.
#[derive(Clone)]
pub(crate) enum LostNames {
    Everything,
    StartingWith(String),
    RecordsContaining(String),
}

impl LostNames {
    pub(crate) fn explains(&self, error: &EvalError, symbols: &Symbols) -> bool {
        let Some(Cause::Undefined(namespace, name)) = error.cause else { return false };
        match self {
            LostNames::Everything => true,
            LostNames::StartingWith(start) => {
                namespace != Namespace::Fields && symbols[name].starts_with(start.as_str())
            }
            LostNames::RecordsContaining(part) => {
                namespace == Namespace::Values && symbols[name].contains(part.as_str())
            }
        }
    }
}

impl EvalError {
    pub(crate) fn new(code: EvaluationCode, site: Site, message: String) -> EvalError {
        let (written, focus, call, cause, note, candidates) = Default::default();
        EvalError { code, message, site, written, focus, call, cause, note, candidates }
    }

    pub(super) fn caused_by(self, cause: Cause) -> EvalError {
        EvalError { cause: Some(cause), ..self }
    }

    pub(super) fn written_at(self, site: Site) -> EvalError {
        EvalError { written: Some(site), ..self }
    }

    pub(super) fn with_note(self, site: Site, message: impl Into<String>) -> EvalError {
        EvalError { note: Some((site, message.into())), ..self }
    }
}

impl Evaluator<'_> {
    /// An error in the statement that is being read.
    pub(super) fn error_at(&self, node: NodeId, code: EvaluationCode, text: String) -> EvalError {
        EvalError::new(code, self.site_of(node), text)
    }

    /// An error in whatever is being folded.
    pub(super) fn fold_error(&self, code: EvaluationCode, message: impl Into<String>) -> EvalError {
        EvalError { focus: self.focus, ..EvalError::new(code, self.site, message.into()) }
    }

    /// Returns poison, to stand for the value that failed.
    pub(super) fn report(&mut self, error: EvalError) -> ValueId {
        self.error_count += usize::from(Code::from(error.code).severity() == Severity::Error);
        let is_wanted = !self.is_muted && !self.is_exhausted;
        if is_wanted && self.outcome.side_effects.errors.len() < ERRORS_PER_STATEMENT {
            self.outcome.side_effects.errors.push(error);
        }
        ValueId::POISON
    }

    pub(super) fn fail_at(&mut self, node: NodeId, code: EvaluationCode, text: String) -> ValueId {
        self.report(self.error_at(node, code, text))
    }

    /// Records an error of all but these releases. Evaluation goes on as if it were none.
    pub(super) fn fail_outside(
        &mut self,
        releases: RangeInclusive<u8>,
        (node, code): (NodeId, EvaluationCode),
        message: String,
    ) {
        let error = DatedError { code, site: self.site_of(node), message, releases };
        self.outcome.side_effects.dated_errors.extend((!self.is_muted).then_some(error));
    }

    pub(super) fn fail(&mut self, code: EvaluationCode, message: impl Into<String>) -> ValueId {
        self.report(self.fold_error(code, message))
    }

    /// Reports a limit, even where errors are muted, and ends the statement's work.
    pub(super) fn give_up_with(&mut self, error: EvalError) -> ValueId {
        if !self.is_exhausted {
            self.outcome.side_effects.errors.push(error);
            self.outcome.side_effects.is_damaged = true;
            self.is_exhausted = true;
        }
        ValueId::POISON
    }

    pub(super) fn lose(&mut self, names: LostNames) {
        self.outcome.side_effects.is_damaged = true;
        self.outcome.side_effects.lost.push(names);
    }

    pub(super) fn name(&self, symbol: Symbol) -> &str {
        &self.store.symbols[symbol]
    }

    pub(super) fn excerpt(&self, value: ValueId) -> String {
        self.store.excerpt(value)
    }

    /// "`1` is an `int`"
    pub(super) fn describe(&self, value: ValueId) -> String {
        match self.ty(value) {
            Ty::UNKNOWN => "this is `?`, which has no type".to_owned(),
            ty => format!("`{}` is {}", self.excerpt(value), self.describe_type(ty)),
        }
    }

    /// "a `string`, but `1` is an `int`"
    pub(super) fn mismatch(&self, expected: Ty, value: ValueId) -> String {
        format!("{}, but {}", self.describe_type(expected), self.describe(value))
    }

    /// "an `int`"
    pub(super) fn describe_type(&self, ty: Ty) -> String {
        let text = self.store.type_text(ty);
        match self.store.types.classes(ty) {
            Some([]) => "a record".to_owned(),
            Some([_]) => format!("a record of class `{text}`"),
            Some(_) => format!("a record of the classes `{}`", &text[1..text.len() - 1]),
            None if ty == Ty::INT => "an `int`".to_owned(),
            None => format!("a `{text}`"),
        }
    }
}

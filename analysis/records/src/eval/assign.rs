//! `let`: setting a field, some bits of it, or one end of it.

use smallvec::SmallVec;

use super::EvaluationCode::*;
use super::{Bits, Cause, EvalError, EvaluationCode, Evaluator, Namespace};
use crate::hir::{self, AssignmentMode, Operator};
use crate::store::{Assignment, AssignmentId, Draft, Health, Kind, Site, Symbol, Ty, ValueId};

/// An evaluated `let`.
#[derive(Clone, Copy)]
pub(crate) struct Let {
    pub(super) assignment: AssignmentId,
    pub(super) value: ValueId,
    /// Its statement has a syntax error, so it may not be meant for all that it covers.
    pub(super) is_broken: bool,
}

impl Evaluator<'_> {
    /// Outside a body a `let` does not know its field, and so expects no type.
    pub(super) fn read_let(&mut self, assignment: &hir::Assignment, field: Option<Ty>) -> Let {
        let bits = self.bit_positions(&assignment.bits);
        let expected = match (&bits, field) {
            (None, _) => Some(Ty::UNKNOWN),
            (Some(bits), Some(ty)) if !bits.is_empty() && self.store.types.width(ty).is_some() => {
                Some(self.store.types.bits(bits.len()))
            }
            _ => field,
        };
        let value = self.value(assignment.value, expected);
        let value = if bits.is_none() || self.is_muted { ValueId::POISON } else { value };
        let is_in_body = field.is_some();
        let field = self.symbol(&assignment.field.text);
        let assignment = self.store.history.assignments.push(Assignment {
            field,
            name: self.site_of(assignment.field.node),
            value: Some(assignment.value),
            bits: bits.unwrap_or_default().into(),
            mode: assignment.mode,
            declares: false,
            is_in_body,
        });
        Let { assignment, value, is_broken: false }
    }

    pub(super) fn assign(&mut self, draft: &mut Draft, Let { assignment, value, is_broken }: Let) {
        let Assignment { field, name, value: node, mode, ref bits, .. } =
            self.store.history.assignments[assignment];
        let written = node.map_or(name, |node| name.sibling(node));
        let bits = SmallVec::<[u32; 16]>::from_slice(bits);
        let Some(slot) = self.store.layouts.slot(draft.layout, field) else {
            let outrun = &mut self.outcome.side_effects.outrun_lets;
            if !is_broken {
                self.report_unknown_field(draft, field, name);
            } else if draft.health != Health::Incomplete && !outrun.contains(&name.item) {
                outrun.push(name.item);
            }
            return;
        };
        let (ty, old) = (self.store.layouts.fields(draft.layout)[slot].ty, draft.values[slot]);
        draft.values[slot] = match mode {
            _ if !bits.is_empty() => self.assign_bits((field, name), old, &bits, (value, written)),
            AssignmentMode::Replace => match self.fit(value, ty) {
                Some(fitted) if self.kind(value) != Kind::Variable(field) => fitted,
                _ => self.checked_for_field(value, (field, field), ty, written),
            },
            _ => self.extend_field((field, ty), old, mode, (value, written)),
        };
    }

    fn report_unknown_field(&mut self, draft: &mut Draft, field: Symbol, name: Site) {
        let class = self.store.parents[draft.parents].classes.first();
        let owner = match (self.text(draft.name), class.map(|&it| self.store.class_name(it))) {
            (Some(own), _) => format!("`{own}`"),
            (None, Some(class)) => format!("this record of class `{class}`"),
            (None, None) => "this record".to_owned(),
        };
        let message = format!("{owner} has no field `{}`", self.name(field));
        let error = EvalError::new(UnknownField, name, message);
        let mut error = error.caused_by(Cause::Undefined(Namespace::Fields, field));
        error.candidates = Some(draft.layout);
        let is_outer = name.item != self.site.item;
        if is_outer {
            let record = self.store.written_site(draft.derivation);
            error = error.with_note(record, "the `let` covers this record");
        }
        // A record of the wrong class lacks the fields of all the lets around it.
        let tolerated = if is_outer { Health::ErrorFree } else { Health::Broken };
        self.muted_if(draft.health > tolerated, |this| this.report(error));
        draft.health = draft.health.max(Health::Broken);
    }

    /// The value as a field or a default holds it, or poison after reporting why it does not fit.
    /// `variable` is how values refer to `name`, which for a template argument is qualified.
    pub(super) fn checked_for_field(
        &mut self,
        value: ValueId,
        (name, variable): (Symbol, Symbol),
        ty: Ty,
        written: Site,
    ) -> ValueId {
        if self.kind(value) == Kind::Variable(variable) {
            let message = format!("`{}` cannot be set to itself", self.name(name));
            return self.report(EvalError::new(SelfReference, written, message));
        }
        self.fit(value, ty).unwrap_or_else(|| {
            let message = format!("`{}` must be {}", self.name(name), self.mismatch(ty, value));
            let error = EvalError::new(TypeMismatch, written, message);
            self.report(error.caused_by(Cause::Field(variable)))
        })
    }

    fn assign_bits(
        &mut self,
        (field, name): (Symbol, Site),
        old: ValueId,
        positions: &[u32],
        (value, written): (ValueId, Site),
    ) -> ValueId {
        if old.is_poison() || value.is_poison() {
            return ValueId::POISON;
        }
        let reject = |this: &mut Self, site: Site, code: EvaluationCode, problem: String| {
            let error = EvalError::new(code, site, format!("`{}` {problem}", this.name(field)));
            this.report(error.caused_by(Cause::Field(field)))
        };
        let Some(bits) = self.store.values.parts_of(Kind::Bits, old) else {
            let problem = "is no `bits` field, so it cannot be set in part".to_owned();
            return reject(self, name, InvalidBitRange, problem);
        };
        let mut bits = Bits::from_slice(bits);
        let part = self.store.types.bits(positions.len());
        let Some(value) = self.cast(value, part) else {
            let problem =
                format!("gets {} bits here, but {}", positions.len(), self.describe(value));
            return reject(self, written, TypeMismatch, problem);
        };
        let mut is_set = SmallVec::<[bool; 64]>::from_elem(false, bits.len());
        for (&position, index) in positions.iter().zip(0..) {
            let problem =
                match is_set.get_mut(position as usize).map(|set| std::mem::replace(set, true)) {
                    None => format!("is {} bits wide, so it has no bit {position}", bits.len()),
                    Some(true) => format!("gets its bit {position} twice"),
                    Some(false) => {
                        bits[position as usize] = self.bit(value, index);
                        continue;
                    }
                };
            return reject(self, name, InvalidBitRange, problem);
        }
        self.make(Kind::Bits, self.ty(old), &bits)
    }

    /// `let append` and `let prepend`.
    fn extend_field(
        &mut self,
        (field, ty): (Symbol, Ty),
        old: ValueId,
        mode: AssignmentMode,
        (value, written): (ValueId, Site),
    ) -> ValueId {
        let operator = match ty {
            Ty::UNKNOWN => return ValueId::POISON,
            Ty::STRING => Operator::StrConcat,
            Ty::DAG => Operator::Con,
            _ if self.store.types.element(ty).is_some() => Operator::ListConcat,
            _ => {
                let (text, ty) = (self.name(field), self.describe_type(ty));
                let message =
                    format!("only a list, a string or a dag can be extended, but `{text}` is {ty}");
                return self.report(EvalError::new(TypeMismatch, written, message));
            }
        };
        let value = self.checked_for_field(value, (field, field), ty, written);
        if old == ValueId::UNSET {
            return value;
        }
        let operands = if mode == AssignmentMode::Append { [old, value] } else { [value, old] };
        let outer = std::mem::replace(&mut self.site, written);
        let joined = self.operate(operator, ty, &operands);
        self.site = outer;
        joined
    }
}

//! `let`: setting a field, some bits of it, or one end of it.

use smallvec::SmallVec;

use super::{Cause, EvalError, Evaluator, Namespace};
use crate::eval::EvaluationCode;
use crate::hir;
use crate::hir::{AssignmentMode, Operator};
use crate::store::{Assignment, AssignmentId, Draft, Health, Kind, Site, Symbol, Ty, ValueId};

/// An evaluated `let`.
#[derive(Clone, Copy)]
pub struct Let {
    pub(super) assignment: AssignmentId,
    pub(super) value: ValueId,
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
        let field = self.symbol(&assignment.field.text);
        let assignment = self.store.history.assignments.push(Assignment {
            field,
            name: self.site_of(assignment.field.node),
            value: Some(assignment.value),
            bits: bits.unwrap_or_default().into(),
            mode: assignment.mode,
            declares: false,
        });
        Let { assignment, value }
    }

    pub(super) fn assign(&mut self, draft: &mut Draft, Let { assignment, value }: Let) {
        let Assignment { field, name, value: node, mode, ref bits, .. } =
            self.store.history.assignments[assignment];
        let written = node.map_or(name, |node| name.sibling(node));
        let bits = SmallVec::<[u32; 16]>::from_slice(bits);
        let Some(slot) = self.store.layouts.slot(draft.layout, field) else {
            return self.report_unknown_field(draft, field, name);
        };
        let (ty, old) = (self.store.layouts.fields(draft.layout)[slot].ty, draft.values[slot]);
        draft.values[slot] = match mode {
            _ if !bits.is_empty() => self.assign_bits((field, name), old, &bits, (value, written)),
            AssignmentMode::Replace => match self.fit(value, ty) {
                Some(fitted) if self.store.values.kind(value) != Kind::Variable(field) => fitted,
                _ => {
                    let text = self.name(field).to_owned();
                    self.checked_for_field(value, &text, field, ty, written)
                }
            },
            _ => self.extend_field((field, ty), old, mode, (value, written)),
        };
    }

    fn report_unknown_field(&mut self, draft: &mut Draft, field: Symbol, name: Site) {
        let owner = match (self.text(draft.name), self.store.parents[draft.parents].classes.first())
        {
            (Some(own), _) => format!("`{own}`"),
            (None, Some(&class)) => {
                format!("this record of class `{}`", self.store.class_name(class))
            }
            (None, None) => "this record".to_owned(),
        };
        let message = format!("{owner} has no field `{}`", self.name(field));
        let fault = EvalError::new(EvaluationCode::UnknownField, name, message);
        let mut fault = fault.caused_by(Cause::Undefined(Namespace::Fields, field));
        fault.candidates = Some(draft.layout);
        let is_outer = name.item != self.site.item;
        if is_outer {
            fault = fault
                .with_note(self.store.written_site(draft.lineage), "the `let` covers this record");
        }
        // A record of the wrong class lacks the fields of all the lets around it.
        let tolerated = if is_outer { Health::ErrorFree } else { Health::Broken };
        self.muted_if(draft.health > tolerated, |this| this.report(fault));
        draft.health = draft.health.max(Health::Broken);
    }

    /// The value as a field or a default holds it, or poison once it has been told why not.
    pub(super) fn checked_for_field(
        &mut self,
        value: ValueId,
        text: &str,
        variable: Symbol,
        ty: Ty,
        written: Site,
    ) -> ValueId {
        if self.store.values.kind(value) == Kind::Variable(variable) {
            let message = format!("`{text}` cannot be set to itself");
            return self.report(EvalError::new(EvaluationCode::SelfReference, written, message));
        }
        self.fit(value, ty).unwrap_or_else(|| {
            let message = format!(
                "`{text}` must be {}, but {}",
                self.describe_type(ty),
                self.describe(value)
            );
            let fault = EvalError::new(EvaluationCode::TypeMismatch, written, message);
            self.report(fault.caused_by(Cause::Field(variable)))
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
        let refuse = |this: &mut Self, site: Site, code: EvaluationCode, problem: String| {
            let fault = EvalError::new(code, site, format!("`{}` {problem}", this.name(field)));
            this.report(fault.caused_by(Cause::Field(field)))
        };
        let Some(bits) = self.store.values.parts_of(Kind::Bits, old) else {
            let problem = "is no `bits` field, so it cannot be set in part".to_owned();
            return refuse(self, name, EvaluationCode::InvalidBitRange, problem);
        };
        let mut bits = SmallVec::<[ValueId; 64]>::from_slice(bits);
        let part = self.store.types.bits(positions.len());
        let Some(value) = self.cast(value, part) else {
            let problem =
                format!("gets {} bits here, but {}", positions.len(), self.describe(value));
            return refuse(self, written, EvaluationCode::TypeMismatch, problem);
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
            return refuse(self, name, EvaluationCode::InvalidBitRange, problem);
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
        let text = self.name(field).to_owned();
        let operator = match ty {
            Ty::UNKNOWN => return ValueId::POISON,
            Ty::STRING => Operator::StrConcat,
            Ty::DAG => Operator::Con,
            _ if self.store.types.element(ty).is_some() => Operator::ListConcat,
            _ => {
                let ty = self.describe_type(ty);
                let message =
                    format!("only a list, a string or a dag can be extended, but `{text}` is {ty}");
                return self.report(EvalError::new(EvaluationCode::TypeMismatch, written, message));
            }
        };
        let value = self.checked_for_field(value, &text, field, ty, written);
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

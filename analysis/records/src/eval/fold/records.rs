//! Operators that look at records or look them up.

use super::Folded;
use crate::eval::EvaluationCode::*;
use crate::eval::{Cause, Evaluator, Namespace, Owner, Parts};
use crate::store::{Kind, Symbol, Ty, ValueId};

impl Evaluator<'_> {
    pub(super) fn fold_field(&mut self, base: ValueId, name: Symbol) -> Folded {
        let Kind::Record(record) = self.kind(base) else { return None };
        let (layout, values) = match self.body(record) {
            Some(body) => (self.store.bodies[body].layout, &self.store.bodies[body].values[..]),
            None if self.origin.is_some() => return self.original_field(record, name),
            None if self.owning_completion().is_some_and(|own| own.record == Some(record)) => {
                let name = self.name(name);
                let message = format!(
                    "a record cannot read its own field through its name; write just `{name}`"
                );
                return Some(self.fail(SelfReference, message));
            }
            None => {
                let draft = &self.completions.iter().find(|c| c.record == Some(record))?.draft;
                (draft.layout, &draft.values[..])
            }
        };
        let value = values[self.store.layouts.slot(layout, name)?];
        (!value.is_open()).then_some(value)
    }

    pub(super) fn fold_cast(&mut self, value: ValueId, to: Ty, is_final: bool) -> Folded {
        match self.kind(value) {
            Kind::Record(record) if to == Ty::STRING => Some(self.record_name(record)),
            _ if to == Ty::STRING
                && let Some(number) = self.store.values.to_int(value) =>
            {
                Some(self.string(&number.to_string()))
            }
            Kind::Text(name) if self.store.types.classes(to).is_some() => {
                self.cast_name(name, to, is_final)
            }
            _ => self.convert(value, to),
        }
    }

    fn cast_name(&mut self, name: Symbol, to: Ty, is_final: bool) -> Folded {
        let Some(record) = self.named_record(name, is_final) else {
            return is_final.then(|| {
                let message =
                    format!("`!cast` finds no record named `{}` at this point", self.name(name));
                let error = self.fold_error(UnknownName, message);
                self.report(error.caused_by(Cause::Undefined(Namespace::Values, name)))
            });
        };
        if record.is_poison() || self.is_subtype(self.ty(record), to) {
            return Some(record);
        }
        Some(self.fail(TypeMismatch, format!("`!cast` asks for {}", self.mismatch(to, record))))
    }

    /// `None` unless the cast succeeds without the digits of the anonymous names in `name`.
    pub(crate) fn cast_by_template(&mut self, name: ValueId, to: Ty) -> Folded {
        self.store.types.classes(to)?;
        let record = self.record_by_template(name)?;
        self.reference(record).filter(|&it| it.is_poison() || self.is_subtype(self.ty(it), to))
    }

    /// A record can find itself, but only once all its parents are known.
    fn named_record(&mut self, name: Symbol, is_final: bool) -> Folded {
        let (record, reference) = self.lookup_record(name);
        reference.or_else(|| self.original_record(name)).or_else(|| {
            let own =
                self.owning_completion().filter(|own| is_final && own.record == Some(record))?;
            let ty = self.store.parents[own.draft.parents].ty;
            Some(self.make(Kind::Record(record), ty, &[]))
        })
    }

    pub(super) fn fold_exists(&mut self, name: ValueId, class: Ty, is_final: bool) -> Folded {
        let exists = match self.named_record(name.symbol()?, is_final) {
            Some(ValueId::POISON) => return Some(ValueId::POISON),
            Some(record) => self.is_subtype(self.ty(record), class),
            None if is_final => false,
            None => return None,
        };
        Some(self.int_of(exists))
    }

    pub(super) fn fold_instances(&mut self, pattern: ValueId, class: Ty, is_final: bool) -> Folded {
        let pattern = pattern.symbol().filter(|_| is_final || self.owner == Owner::None)?;
        let Some(regex) = self.regex(pattern) else { return Some(ValueId::POISON) };
        let mut members = match self.store.types.classes(class) {
            Some(&[class]) => self.members(class),
            _ => Vec::new(),
        };
        members.retain(|&record| {
            !self.is_exhausted && {
                let verdict = regex.run(self.store.record_name(record).as_bytes());
                self.accept_verdict(verdict) == Some(true)
            }
        });
        let members = self.store.sort_by_name(members.into_iter());
        let references: Parts = members.into_iter().filter_map(|id| self.reference(id)).collect();
        Some(self.make_list(class, &references))
    }

    pub(super) fn fold_isa(&mut self, value: ValueId, class: Ty) -> Folded {
        if value == ValueId::UNSET {
            return None;
        }
        let holds = self.is_convertible(self.ty(value), class);
        let may_yet_hold = value.is_open() && self.store.types.classes(class).is_some();
        (holds || !may_yet_hold).then(|| self.int_of(holds))
    }
}

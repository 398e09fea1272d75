//! Replaces variables in values, and folds whatever that makes computable.

use smallvec::SmallVec;

use super::EvaluationCode::*;
use super::{Bits, Evaluator, Owner, Parts};
use crate::hir::Operator::*;
use crate::store::{
    Binding, Call, CallId, Callee, Draft, Focus, Kind, Positions, RecordId, Symbol, Triggers, Ty,
    ValueId, Values,
};

/// Values for some variables. It remembers its results, so sharing one among records saves work.
pub(super) struct Substitution {
    bindings: SmallVec<[Bound; 12]>,
    /// Variables are the fields of the record that is being completed, and `bindings` is empty.
    reads_fields: bool,
    /// Variables that an enclosing operator has bound anew.
    hidden: SmallVec<[Symbol; 4]>,
    /// Of the innermost `Class<…>` whose arguments are being substituted into.
    instance: InstanceWalk,
    pass: Pass,
}

#[derive(Clone, Copy, Default)]
struct InstanceWalk {
    /// Entries of `hidden` from here on are bound inside the arguments.
    hidden_from: usize,
    /// An operator has folded an unknown away.
    has_dropped_unknown: bool,
}

struct Bound {
    name: Symbol,
    value: ValueId,
    state: BoundState,
}

/// A default may mention earlier arguments, so bound values are themselves substituted into, when
/// they are first needed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BoundState {
    Raw,
    InProgress,
    Ready,
}

/// How a substitution treats the part of a value that it is now in.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    triggers: Triggers,
    stamp: u32,
    /// This is the last chance for names to be looked up.
    is_final: bool,
    /// A reference to an unset bit stays a reference, which is how encodings name operands.
    keeps_unset_bits: bool,
    /// In the arguments of a `Class<…>`.
    is_in_instance: bool,
    /// Entries of `hidden` before this belong to another value.
    hidden_from: u32,
}

impl Substitution {
    pub(super) fn new(values: &mut Values) -> Substitution {
        let pass = Pass {
            triggers: Triggers::ANY,
            stamp: values.new_stamp(),
            is_final: false,
            keeps_unset_bits: false,
            is_in_instance: false,
            hidden_from: 0,
        };
        let (bindings, hidden, instance) = Default::default();
        Substitution { bindings, reads_fields: false, hidden, instance, pass }
    }

    pub(super) fn of_arguments(values: &mut Values, arguments: &[Binding]) -> Substitution {
        let mut substitution = Substitution::new(values);
        arguments.iter().for_each(|binding| substitution.bind(binding.name, true, binding.value));
        substitution
    }

    pub(super) fn of_fields(values: &mut Values) -> Substitution {
        let mut substitution = Substitution::new(values).finalizing();
        substitution.reads_fields = true;
        substitution.pass.keeps_unset_bits = true;
        substitution.pass.triggers = substitution.pass.triggers | Triggers::PLAIN;
        substitution
    }

    pub(super) fn finalizing(mut self) -> Substitution {
        self.pass.is_final = true;
        self.pass.triggers = self.pass.triggers | Triggers::COMPLETION;
        self
    }

    pub(super) fn bind_call(&mut self, call: &Call) {
        let is_argument = !matches!(call.callee, Callee::Iteration(_));
        call.bindings.iter().for_each(|it| self.bind(it.name, is_argument, it.value));
    }

    /// A later binding of a name hides an earlier one.
    pub(super) fn bind(&mut self, name: Symbol, is_argument: bool, value: ValueId) {
        self.pass.triggers = self.pass.triggers | Triggers::variable(name, is_argument);
        self.bindings.push(Bound { name, value, state: BoundState::Raw });
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn substitute(&mut self, value: ValueId, with: &mut Substitution) -> ValueId {
        let pass = with.pass;
        self.walk(value, with, &pass)
    }

    /// Substitutes into a record's name, fields and checks.
    pub(super) fn substitute_draft(&mut self, draft: &mut Draft, with: &mut Substitution) {
        self.spend(draft.values.len() / 2);
        let derivation = draft.derivation;
        self.focused(Focus { derivation, field: None }, Owner::Draft, |this| {
            draft.name = this.substitute(draft.name, with);
            for start in (0..draft.values.len()).step_by(Positions::COUNT) {
                let changing =
                    this.store.values.triggered(&draft.values[start..], with.pass.triggers);
                for slot in changing.map(|position| start + position) {
                    let field = this.store.layouts.fields(draft.layout)[slot];
                    this.focus = Some(Focus { derivation, field: Some(field.name) });
                    draft.values[slot] = this.substitute_field(draft.values[slot], field.ty, with);
                }
            }
            this.focus = Some(Focus { derivation, field: None });
            draft.checks.iter_mut().for_each(|check| this.substitute_check(check, with));
        });
    }

    pub(super) fn substitute_field(
        &mut self,
        value: ValueId,
        ty: Ty,
        with: &mut Substitution,
    ) -> ValueId {
        let result = self.substitute(value, with);
        if result == value {
            return value;
        }
        self.fit(result, ty).unwrap_or_else(|| {
            self.fail(TypeMismatch, format!("the field needs {}", self.mismatch(ty, result)))
        })
    }

    /// The result, for a finished record, of a value that was written inside these calls.
    pub fn value_in(
        &mut self,
        mut value: ValueId,
        calls: &[CallId],
        record: Option<RecordId>,
    ) -> ValueId {
        let name = record.map(|record| self.record_name(record));
        for &call in calls {
            let call = &self.store.history.calls[call];
            let mut with = Substitution::new(&mut self.store.values);
            with.bind_call(call);
            if let (Callee::Class(class, _), Some(name)) = (call.callee, name)
                && let Some(class) = self.store.class(class)
            {
                with.bind(class.signature.own_name, true, name);
            }
            value = self.substitute(value, &mut with);
        }
        let mut fields = Substitution::new(&mut self.store.values).finalizing();
        if let Some(body) = record.and_then(|it| self.store.body(it)).filter(|_| value.is_open()) {
            self.store.fields_of(body).for_each(|(field, it)| fields.bind(field.name, false, it));
        }
        self.substitute(value, &mut fields)
    }

    #[inline(always)]
    fn walk(&mut self, value: ValueId, with: &mut Substitution, pass: &Pass) -> ValueId {
        if !self.store.values.triggers(value).meets(pass.triggers) {
            return value;
        }
        match self.store.values.recall(value, pass.stamp) {
            Some(known) => known,
            None => self.walk_unknown(value, with, pass),
        }
    }

    #[inline(never)]
    fn walk_unknown(&mut self, value: ValueId, with: &mut Substitution, pass: &Pass) -> ValueId {
        let cycles = self.cycles_met;
        let result = self.nested(
            #[inline(always)]
            |this| this.walk_node(value, with, pass),
        );
        // In a dead arm, the result may be poison whose error was muted. In a cycle, it depends
        // on where that was entered.
        if !self.is_in_dead_arm && self.cycles_met == cycles {
            self.store.values.remember(value, pass.stamp, result);
        }
        result
    }

    /// The cases with large frames are kept out of line, as most calls are for a variable or a
    /// field of one.
    #[inline(always)]
    fn walk_node(&mut self, value: ValueId, with: &mut Substitution, pass: &Pass) -> ValueId {
        match self.kind(value) {
            Kind::Variable(name) => self.variable(name, with, pass).unwrap_or(value),
            Kind::AnonymousName(record) if with.reads_fields => {
                self.final_name(record, pass.is_final).unwrap_or(value)
            }
            Kind::AnonymousName(record) if pass.is_final => self.record_name(record),
            Kind::BitOf(index) => {
                let base = self.store.values.parts(value)[0];
                match self.walk(base, with, pass) {
                    same if same == base => value,
                    changed => self.bit(changed, index),
                }
            }
            kind @ Kind::Field(_) => {
                let base = self.store.values.parts(value)[0];
                match self.walk(base, with, pass) {
                    same if same == base => value,
                    changed => self.apply(kind, self.ty(value), &[changed]),
                }
            }
            Kind::Bits => self.walk_bits(value, with, pass),
            Kind::Instance(_) => self.walk_instance(value, with, pass),
            _ => match self.store.values.few_parts(value) {
                Some((mut few, len)) => self.walk_parts(value, &mut few[..len], with, pass),
                None => self.walk_many_parts(value, with, pass),
            },
        }
    }

    #[inline(never)]
    fn variable(&mut self, name: Symbol, with: &mut Substitution, pass: &Pass) -> Option<ValueId> {
        if with.hidden[pass.hidden_from as usize..].contains(&name) {
            return None;
        }
        let unhidden = Pass { hidden_from: with.hidden.len() as u32, ..with.pass };
        if with.reads_fields {
            return self.with_field(name, |this, value| this.walk(value, with, &unhidden));
        }
        let index = with.bindings.iter().rposition(|bound| bound.name == name)?;
        let Bound { value, state, .. } = with.bindings[index];
        let may_change = self.store.values.triggers(value).meets(unhidden.triggers);
        match state {
            BoundState::InProgress => None,
            BoundState::Raw if may_change && with.bindings.len() > 1 => {
                with.bindings[index].state = BoundState::InProgress;
                let stamp = self.store.values.new_stamp();
                let value = self.walk(value, with, &Pass { stamp, ..unhidden });
                with.bindings[index].state = BoundState::Raw;
                if !(self.is_in_dead_arm && value.is_poison()) {
                    with.bindings[index] = Bound { name, value, state: BoundState::Ready };
                }
                Some(value)
            }
            BoundState::Raw | BoundState::Ready => Some(value),
        }
    }

    #[inline(never)]
    fn walk_bits(&mut self, value: ValueId, with: &mut Substitution, pass: &Pass) -> ValueId {
        let mut bits = Bits::from_slice(self.store.values.parts(value));
        let mut has_changed = false;
        // Neighbours are mostly bits of one value.
        let mut last = (ValueId::UNSET, ValueId::UNSET);
        for bit in bits.iter_mut().filter(|bit| bit.is_open()) {
            let resolved = match self.kind(*bit) {
                Kind::BitOf(index) => {
                    let base = self.store.values.parts(*bit)[0];
                    if base != last.0 {
                        last = (base, self.walk(base, with, pass));
                    }
                    if base == last.1 {
                        continue;
                    }
                    self.bit(last.1, index)
                }
                _ => self.walk(*bit, with, pass),
            };
            let new = self.bit(resolved, 0);
            if new != *bit && !(new == ValueId::UNSET && pass.keeps_unset_bits) {
                (*bit, has_changed) = (new, true);
            }
        }
        if has_changed { self.make(Kind::Bits, self.ty(value), &bits) } else { value }
    }

    #[inline(never)]
    fn walk_instance(&mut self, value: ValueId, with: &mut Substitution, pass: &Pass) -> ValueId {
        // Names in the arguments are resolved later, in the new record.
        let pass = &Pass { is_in_instance: true, ..self.non_final(pass) };
        let mut parts = Parts::from_slice(self.store.values.parts(value));
        let own = InstanceWalk { hidden_from: with.hidden.len(), has_dropped_unknown: false };
        let outer = std::mem::replace(&mut with.instance, own);
        self.walk_each(&mut parts, with, pass);
        let own = std::mem::replace(&mut with.instance, outer);
        if parts[..] == *self.store.values.parts(value) {
            return value;
        }
        let site = self.instance_site(value, self.site);
        let instance = self.make(self.kind(value), self.ty(value), &parts);
        // `llvm-tblgen` waits for every unknown that it has met, even one that is gone by now.
        if own.has_dropped_unknown { instance } else { self.instantiate_if_ready(instance, site) }
    }

    fn non_final(&mut self, pass: &Pass) -> Pass {
        if !pass.is_final {
            return *pass;
        }
        let stamp = self.store.values.new_stamp();
        Pass { stamp, is_final: false, keeps_unset_bits: false, ..*pass }
    }

    #[inline(never)]
    fn walk_many_parts(&mut self, value: ValueId, with: &mut Substitution, pass: &Pass) -> ValueId {
        let mut parts = Parts::from_slice(self.store.values.parts(value));
        self.walk_parts(value, &mut parts, with, pass)
    }

    /// `parts` starts as a copy of the value's.
    #[inline(never)]
    fn walk_parts(
        &mut self,
        value: ValueId,
        mut parts: &mut [ValueId],
        with: &mut Substitution,
        pass: &Pass,
    ) -> ValueId {
        let (kind, mut is_final) = (self.kind(value), false);
        match kind {
            Kind::Dag => {
                self.walk_each(&mut parts[2..], with, pass);
                self.walk_each(&mut parts[..1], with, pass);
            }
            Kind::Operation(operator @ (If | And | Or), _) => {
                parts[0] = self.walk(parts[0], with, pass);
                match (operator, self.store.values.to_int(parts[0])) {
                    _ if parts[0].is_poison() => return ValueId::POISON,
                    (If, Some(0)) => return self.walk(parts[2], with, pass),
                    (If, Some(_)) => return self.walk(parts[1], with, pass),
                    (And, Some(n @ 0)) | (Or, Some(n @ -1)) => return self.store.values.int(n),
                    _ => self.walk_each(&mut parts[1..], with, pass),
                }
            }
            Kind::Operation(Cast, class)
                if pass.is_final
                    && let Some(record) = self.cast_by_template(parts[0], class) =>
            {
                return record;
            }
            Kind::Operation(Cond, _) => parts = self.walk_arms(parts, with, pass),
            Kind::Operation(Foreach | Filter | Sort, _) => {
                parts[1] = self.walk(parts[1], with, pass);
                parts[2] = self.walk_hiding(&parts[..1], parts[2], with, pass);
            }
            Kind::Operation(Foldl, _) => {
                self.walk_each(&mut parts[..2], with, pass);
                parts[4] = self.walk_hiding(&parts[2..4], parts[4], with, pass);
            }
            _ => {
                is_final =
                    pass.is_final && matches!(kind, Kind::Operation(Cast | Exists | Instances, _));
                self.walk_each(parts, with, pass);
            }
        }
        if !is_final && *parts == *self.store.values.parts(value) {
            return value;
        }
        let result = self.apply_with(kind, self.ty(value), parts, is_final);
        if pass.is_in_instance && !result.is_open() && parts.iter().any(|part| part.is_open()) {
            self.note_dropped_unknown(kind, parts, with);
        }
        result
    }

    /// For an operation that has folded although some of its parts are open.
    #[inline(never)]
    fn note_dropped_unknown(&mut self, kind: Kind, mut parts: &[ValueId], with: &mut Substitution) {
        if let Kind::Operation(Cond, _) = kind
            && let Some(arm) = parts.chunks(2).position(|arm| self.truth(arm[0]) == Some(true))
        {
            parts = &parts[..2 * arm + 2];
        }
        let mut bound = with.hidden[with.instance.hidden_from..].to_vec();
        with.instance.has_dropped_unknown |=
            !self.is_in_dead_arm && self.parts_have_free_variables(kind, parts, &mut bound);
    }

    #[inline(always)]
    fn walk_each(&mut self, parts: &mut [ValueId], with: &mut Substitution, pass: &Pass) {
        for part in parts {
            *part = self.walk(*part, with, pass);
        }
    }

    /// Up to LLVM 22 the arms after a true condition are evaluated, and use up anonymous numbers.
    /// Later they are not, so what goes wrong in them is no error.
    fn walk_arms<'p>(
        &mut self,
        arms: &'p mut [ValueId],
        with: &mut Substitution,
        pass: &Pass,
    ) -> &'p mut [ValueId] {
        let mut live = 0;
        while live < arms.len() {
            self.walk_each(&mut arms[live..live + 2], with, pass);
            live += 2;
            if self.store.values.to_int(arms[live - 2]).is_some_and(|test| test != 0) {
                break;
            }
        }
        let outer = (std::mem::replace(&mut self.is_in_dead_arm, true), self.error_count);
        self.muted_if(true, |this| this.walk_each(&mut arms[live..], with, pass));
        (self.is_in_dead_arm, self.error_count) = outer;
        if arms[live..].contains(&ValueId::POISON) { &mut arms[..live] } else { arms }
    }

    fn walk_hiding(
        &mut self,
        variables: &[ValueId],
        body: ValueId,
        with: &mut Substitution,
        pass: &Pass,
    ) -> ValueId {
        let outer = with.hidden.len();
        with.hidden.extend(variables.iter().filter_map(|name| name.symbol()));
        let hides = |&name: &Symbol| Triggers::variable(name, false).meets(pass.triggers);
        let stamp = match pass.keeps_unset_bits || with.hidden[outer..].iter().any(hides) {
            true => self.store.values.new_stamp(),
            false => pass.stamp,
        };
        let result = self.walk(body, with, &Pass { stamp, keeps_unset_bits: false, ..*pass });
        with.hidden.truncate(outer);
        result
    }

    /// Whether a value mentions a variable that no operator within it binds.
    pub(super) fn has_free_variables(&mut self, value: ValueId, bound: &mut Vec<Symbol>) -> bool {
        let values = &self.store.values;
        let triggers = values.triggers(value);
        if !triggers.meets(Triggers::VARIABLES) {
            return false;
        }
        if bound.is_empty() && !triggers.meets(Triggers::BINDER) {
            return true;
        }
        let parts = Parts::from_slice(values.parts(value));
        self.parts_have_free_variables(values.kind(value), &parts, bound)
    }

    fn parts_have_free_variables(
        &mut self,
        kind: Kind,
        parts: &[ValueId],
        bound: &mut Vec<Symbol>,
    ) -> bool {
        let variables = match kind {
            Kind::Variable(name) => return !bound.contains(&name),
            Kind::AnonymousName(_) => return true,
            Kind::Operation(Foreach | Filter | Sort, _) => &parts[..1],
            Kind::Operation(Foldl, _) => &parts[2..4],
            _ => &[],
        };
        let Some((&last, rest)) = parts.split_last() else { return false };
        if !self.spend(1) || rest.iter().any(|&part| self.has_free_variables(part, bound)) {
            return true;
        }
        let outer = bound.len();
        bound.extend(variables.iter().filter_map(|name| name.symbol()));
        let found = self.has_free_variables(last, bound);
        bound.truncate(outer);
        found
    }
}
